//! The threads that run a dataflow. Between commits they block on a channel.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};

use differential_dataflow::consolidation::consolidate;
use rustc_hash::FxHashMap;
use timely::communication::{Allocator, initialize};
use timely::worker::Worker;
use timely::{CommunicationConfig, WorkerConfig};

use super::build::{self, Ports};
use super::limits::{Halt, Limits};
use super::{Epoch, Shared, Updates};
use crate::plan::Plan;
use crate::record::{Diff, Overflow, Record, to_record};
use crate::{EngineError, Options, Program, RelationId, Symbols, Value};

/// Facts go to the workers in batches of this size, so that sorting them overlaps with gathering more.
const BATCH: usize = 1024;

enum Command {
    Facts(RelationId, Updates<Epoch>),
    Commit,
}

type Changes = Vec<((RelationId, Record), Diff)>;

/// A worker's changes in one commit, or what it unwound with.
type Reply = Result<Changes, Box<dyn Any + Send>>;

pub struct Workers {
    shared: Arc<Shared>,
    threads: Vec<(Thread, Sender<Command>)>,
    /// The lock only makes the receiver `Sync`.
    replies: Mutex<Receiver<Reply>>,
    unsent: FxHashMap<RelationId, Updates<Epoch>>,
    batches_sent: usize,
    epoch: Epoch,
}

impl Workers {
    pub fn start(plan: Plan, symbols: Arc<dyn Symbols>, options: &Options) -> Self {
        let limits = Limits::new(options, &plan);
        let shared = Arc::new(Shared { plan, symbols, overflow: Overflow::default(), limits });
        let config = if options.workers > 1 {
            CommunicationConfig::Process(options.workers)
        } else {
            CommunicationConfig::Thread
        };
        let (reply, replies) = channel();
        let (senders, receivers): (Vec<_>, Vec<_>) = (0..options.workers.max(1)).map(|_| channel()).unzip();
        let receivers: Vec<_> = receivers.into_iter().map(Mutex::new).collect();
        let for_workers = shared.clone();
        let guards = initialize(config, move |allocator| {
            let commands = receivers[allocator.index()].lock().unwrap_or_else(PoisonError::into_inner);
            work(allocator, &for_workers, &commands, &reply);
        });
        let guards = guards.expect("the system can start threads");
        let threads = guards.guards().iter().map(|guard| guard.thread().clone()).zip(senders).collect();
        // Dropping the guards waits for the workers, which the engine's owner should never have to do.
        thread::spawn(move || drop(guards));
        Self { shared, threads, replies: Mutex::new(replies), unsent: FxHashMap::default(), batches_sent: 0, epoch: 0 }
    }

    pub fn update(&mut self, input: RelationId, row: &[Value], diff: Diff) {
        if !self.shared.plan.graph.reads(input) {
            return;
        }
        let batch = self.unsent.entry(input).or_default();
        batch.push((to_record(row), self.epoch, diff));
        if batch.len() == BATCH {
            let batch = std::mem::take(batch);
            self.send_facts(input, batch);
        }
    }

    fn send_facts(&mut self, input: RelationId, batch: Updates<Epoch>) {
        self.batches_sent += 1;
        self.send(self.batches_sent % self.threads.len(), Command::Facts(input, batch));
    }

    fn send(&self, worker: usize, command: Command) {
        // A worker that is gone has left its reason among the replies.
        self.threads[worker].1.send(command).ok();
    }

    /// The outputs' changes of counts, each record once.
    pub fn commit(&mut self, program: &Program) -> Result<Changes, EngineError> {
        for (input, batch) in std::mem::take(&mut self.unsent) {
            self.send_facts(input, batch);
        }
        self.shared.limits.start_commit();
        (0..self.threads.len()).for_each(|worker| self.send(worker, Command::Commit));
        self.epoch += 1;
        let mut changes = Vec::new();
        for _ in 0..self.threads.len() {
            let replies = self.replies.get_mut().unwrap_or_else(PoisonError::into_inner);
            match replies.recv().expect("a worker replies before it ends") {
                Ok(part) if changes.is_empty() => changes = part,
                Ok(part) => changes.extend(part),
                Err(cause) => {
                    self.cancel();
                    let Some(&Halt::Passed(limit, node)) = cause.downcast_ref() else { panic::resume_unwind(cause) };
                    return Err(self.shared.limits.error(limit, node, &self.shared.plan, program));
                }
            }
        }
        consolidate(&mut changes);
        Ok(changes)
    }

    fn cancel(&self) {
        self.shared.limits.cancel();
        self.threads.iter().for_each(|(thread, _)| thread.unpark());
    }
}

impl Drop for Workers {
    /// Does not wait: the threads free the dataflow by themselves.
    fn drop(&mut self) {
        self.cancel();
    }
}

fn work(allocator: Allocator, shared: &Arc<Shared>, commands: &Receiver<Command>, reply: &Sender<Reply>) {
    let mut worker = Worker::new(WorkerConfig::default(), allocator, None);
    if let Err(cause) = panic::catch_unwind(AssertUnwindSafe(|| serve(&mut worker, shared, commands, reply))) {
        reply.send(Err(cause)).ok();
    }
}

fn serve(worker: &mut Worker, shared: &Arc<Shared>, commands: &Receiver<Command>, reply: &Sender<Reply>) {
    let Ports { mut inputs, mut unit, outbox } = worker.dataflow(|scope| build::build(scope, shared));
    if let Some(unit) = unit.as_mut().filter(|_| worker.index() == 0) {
        unit.send((Record::default(), 0, 1));
    }
    let mut epoch = 0;
    worker.step();
    for command in commands {
        match command {
            Command::Facts(input, mut batch) => {
                let is_full = batch.len() == BATCH;
                inputs.get_mut(&input).expect("only facts that the plan reads are sent").send_batch(&mut batch);
                if is_full {
                    worker.step();
                }
            }
            Command::Commit => {
                epoch += 1;
                inputs.values_mut().chain(&mut unit).for_each(|input| input.advance_to(epoch));
                while outbox.borrow().open_epoch < epoch {
                    shared.limits.halt_if_cancelled();
                    worker.step_or_park(None);
                }
                reply.send(Ok(std::mem::take(&mut outbox.borrow_mut().changes))).ok();
            }
        }
    }
}
