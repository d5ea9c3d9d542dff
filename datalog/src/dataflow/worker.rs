//! The thread that runs a dataflow. Between commits it blocks on a channel.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::fixpoint::Fixpoint;
use super::fused::Fused;
use super::limits::{Halt, Limits};
use super::{Changes, Shared};
use crate::plan::{NodeId, Plan};
use crate::record::{Diff, Overflow, to_record};
use crate::{EngineError, Options, Program, RelationId, Symbols, Value};

type Facts = FxHashMap<NodeId, Changes>;

/// The outputs' changes of counts in one commit.
type Outcome = Vec<(RelationId, Changes)>;

/// An outcome, or what the thread unwound with.
type Reply = Result<Outcome, Box<dyn Any + Send>>;

pub struct Worker {
    shared: Arc<Shared>,
    commits: Sender<Facts>,
    /// The lock only makes the receiver `Sync`.
    replies: Mutex<Receiver<Reply>>,
    unsent: Facts,
}

impl Worker {
    pub fn start(plan: Plan, symbols: Arc<dyn Symbols>, options: &Options) -> Self {
        let limits = Limits::new(options, &plan, symbols.clone());
        let shared = Arc::new(Shared { plan, symbols, overflow: Overflow::default(), limits });
        let ((commits, received), (reply, replies)) = (channel(), channel());
        let (its_own, expects_changes) = (shared.clone(), options.expects_changes);
        std::thread::spawn(move || {
            let fused = Fused::new(&its_own, expects_changes);
            if let Err(cause) = panic::catch_unwind(AssertUnwindSafe(|| serve(&its_own, fused, &received, &reply))) {
                reply.send(Err(cause)).ok();
            }
        });
        Self { shared, commits, replies: Mutex::new(replies), unsent: Facts::default() }
    }

    pub fn update(&mut self, input: RelationId, row: &[Value], diff: Diff) {
        if let Some(node) = self.shared.plan.graph.input(input) {
            self.unsent.entry(node).or_default().push((to_record(row), diff));
        }
    }

    /// Each record comes once.
    pub fn commit(&mut self, program: &Program) -> Result<Outcome, EngineError> {
        self.shared.limits.start_commit();
        // A thread that is gone has left its reason among the replies.
        self.commits.send(std::mem::take(&mut self.unsent)).ok();
        let replies = self.replies.get_mut().unwrap_or_else(PoisonError::into_inner);
        replies.recv().expect("the thread replies before it ends").map_err(|cause| match cause.downcast_ref() {
            Some(&Halt(limit, node)) => self.shared.limits.error(limit, node, &self.shared.plan, program),
            None => panic::resume_unwind(cause),
        })
    }
}

/// Ends when the engine is dropped, which does not wait for the dataflow to be freed.
fn serve(shared: &Arc<Shared>, mut fused: Fused, commits: &Receiver<Facts>, reply: &Sender<Reply>) {
    let allocator = timely::communication::Allocator::Thread(Default::default());
    let mut worker = timely::worker::Worker::new(timely::WorkerConfig::default(), allocator, None);
    let mut fixpoints: Vec<_> = shared.plan.graph.recursions().into_iter().map(Fixpoint::new).collect();
    for facts in commits {
        facts.into_iter().for_each(|(input, changes)| fused.receive(input, changes));
        let mut start = 0;
        for fixpoint in &mut fixpoints {
            fused.run(start..fixpoint.plan.end.0);
            fixpoint.update(&mut worker, shared, &mut fused);
            start = fixpoint.plan.end.0;
        }
        fused.run(start..shared.plan.graph.entries.len());
        let outcome = shared.plan.outputs.iter().map(|&(relation, node)| (relation, fused.net_changes(node)));
        reply.send(Ok(outcome.collect())).ok();
        fused.end_commit();
    }
}
