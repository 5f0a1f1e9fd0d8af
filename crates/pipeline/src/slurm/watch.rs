//! Waiting for jobs, telling the caller of them, and cancelling them when it asks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use suitelab_model::{Error, Progress};

use super::queue::{Queue, Task};
use crate::shard::Round;

/// The controller serves everyone, so the pause between questions grows from one tick to this many.
const MOST_TICKS: u32 = 300;
const TICK: Duration = Duration::from_millis(100);
/// How many questions in a row may fail, as while the controller restarts.
const PATIENCE: usize = 10;

/// The caller's side of a run on a cluster.
pub struct Watcher<'a> {
    /// Follows the tasks.
    pub progress: &'a dyn Progress,
    /// Is told what the user should know before the run ends.
    pub notify: &'a dyn Fn(Notice),
    /// Set it, as on Ctrl-C, to cancel the jobs.
    pub interrupted: &'a AtomicBool,
}

/// A step of a run on a cluster.
#[derive(Clone, Debug)]
pub enum Notice {
    /// An earlier run of the study is still going, and this one waits for it.
    EarlierRun {
        /// Its tasks that have not ended.
        tasks: usize,
    },
    /// A part is of no use, and is removed.
    Outdated {
        /// Its name.
        file: String,
        /// Completes a sentence that begins with the name.
        problem: String,
    },
    /// A job array is submitted.
    Shards {
        /// Slurm's id.
        job: String,
        /// The work of its tasks.
        round: Round,
        /// How many shards it runs.
        shards: usize,
        /// How many the study has.
        of: usize,
    },
    /// The merge is submitted.
    Merge {
        /// Slurm's id.
        job: String,
    },
}

/// Why a run on a cluster gave no results.
#[derive(Debug)]
pub enum Stop {
    /// The caller asked for it. The jobs are cancelled, and finished parts are kept.
    Interrupted,
    /// Something went wrong.
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Watcher<'_> {
    pub(super) fn obey_interrupt(&self, queue: &Queue) -> Result<(), Stop> {
        if !self.interrupted.load(Ordering::SeqCst) {
            return Ok(());
        }
        queue.cancel()?;
        Err(Stop::Interrupted)
    }

    /// Waits until the `total` tasks that `is_awaited` picks have ended. Returns those that Slurm still lists.
    pub(super) fn wait(
        &self,
        queue: &Queue,
        stage: &str,
        total: usize,
        is_awaited: impl Fn(&Task) -> bool,
    ) -> Result<Vec<Task>, Stop> {
        let (mut ticks, mut failures) = (0, 0);
        loop {
            self.obey_interrupt(queue)?;
            match queue.tasks() {
                Ok(mut tasks) => {
                    tasks.retain(&is_awaited);
                    let live = tasks.iter().filter(|task| !task.has_ended()).count();
                    if live == 0 {
                        return Ok(tasks);
                    }
                    let queued = tasks.iter().filter(|task| task.state == "PENDING").count();
                    self.progress.start(&format!("{stage}: {} running, {queued} queued", live - queued), total as u64);
                    self.progress.advance(total.saturating_sub(live) as u64);
                    failures = 0;
                }
                Err(error) if failures == PATIENCE => {
                    return Err(error
                        .help(format!("run this again to go on waiting; {}", queue.how_to_cancel()))
                        .into());
                }
                Err(_) => failures += 1,
            }
            ticks = MOST_TICKS.min(ticks + 1 + ticks / 8);
            for _ in 0..ticks {
                self.obey_interrupt(queue)?;
                self.progress.advance(0);
                sleep(TICK);
            }
        }
    }
}
