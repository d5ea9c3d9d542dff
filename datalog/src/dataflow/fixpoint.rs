//! A recursion at run time. Its dataflow is built when it first has a row to start from, which most never have.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use timely::container::CapacityContainerBuilder;
use timely::dataflow::operators::{Inspect, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use super::fused::{Age, Fused};
use super::{Changes, Epoch, Shared, Updates, recursion};
use crate::plan::{NodeId, Recursion};

pub struct Fixpoint {
    pub plan: Recursion,
    dataflow: Option<Dataflow>,
}

struct Dataflow {
    inputs: BTreeMap<NodeId, InputHandle<Epoch, CapacityContainerBuilder<Updates<Epoch>>>>,
    /// Each variable, and how it has changed in this commit.
    outputs: Vec<(NodeId, Rc<RefCell<Changes>>)>,
    probe: ProbeHandle<Epoch>,
    /// It counts only the commits that send this recursion updates.
    epoch: Epoch,
}

impl Fixpoint {
    pub fn new(plan: Recursion) -> Self {
        Self { plan, dataflow: None }
    }

    /// Takes this commit's changes of the seeds and tables, and gives those of the variables back to `fused`.
    pub fn update(&mut self, worker: &mut Worker, shared: &Arc<Shared>, fused: &mut Fused) {
        let Recursion { seeds, tables, .. } = &self.plan;
        let age = if self.dataflow.is_some() { Age::Fresh } else { Age::Any };
        // Where edits follow, the tables are sorted now, so that no edit waits for that.
        if age == Age::Any && !fused.expects_changes && seeds.iter().all(|&seed| fused.changes(seed).next().is_none()) {
            return;
        }
        let dataflow = self.dataflow.get_or_insert_with(|| Dataflow::new(worker, shared, &self.plan));

        let (epoch, mut has_sent) = (dataflow.epoch, false);
        for (node, input) in &mut dataflow.inputs {
            let mut updates = Vec::new();
            match tables.contains(node) {
                true => fused.index(*node).read(age, |record, diff| updates.push((record, epoch, diff))),
                false => updates.extend(fused.changes(*node).map(|&(record, diff)| (record, epoch, diff))),
            }
            has_sent |= !updates.is_empty();
            input.send_batch(&mut updates);
        }
        if has_sent {
            dataflow.finish_epoch(worker);
            dataflow.outputs.iter().for_each(|(variable, changes)| fused.receive(*variable, changes.take()));
        }
    }
}

impl Dataflow {
    fn new(worker: &mut Worker, shared: &Arc<Shared>, plan: &Recursion) -> Self {
        let inputs = plan.seeds.iter().chain(&plan.tables).map(|&node| (node, InputHandle::new())).collect();
        let mut built = Self { inputs, outputs: Vec::new(), probe: ProbeHandle::new(), epoch: 0 };
        worker.dataflow(|scope| {
            let streams = built.inputs.iter_mut().map(|(node, input)| (*node, input.to_stream(scope))).collect();
            for (variable, stream) in recursion::build(scope, shared, plan, streams) {
                let changes = Rc::<RefCell<Changes>>::default();
                built.outputs.push((variable, changes.clone()));
                stream
                    .inspect(move |&(record, _, diff)| changes.borrow_mut().push((record, diff)))
                    .probe_with(&built.probe);
            }
        });
        built
    }

    fn finish_epoch(&mut self, worker: &mut Worker) {
        self.epoch += 1;
        self.inputs.values_mut().for_each(|input| input.advance_to(self.epoch));
        worker.step_while(|| self.probe.less_than(&self.epoch));
    }
}
