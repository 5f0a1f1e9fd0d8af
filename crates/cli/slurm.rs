//! `suitelab run --executor slurm`: what it prints on the way, and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};
use suitelab_model::words::counted;
use suitelab_model::{Error, Progress, Result};
use suitelab_pipeline::Engine;
use suitelab_pipeline::folder::Tally;
use suitelab_pipeline::shard::{Round, ShardedRun};
use suitelab_pipeline::slurm::{self, Notice, Stop, Watcher};

use crate::output::to_stderr;

/// Ctrl-C cancels the jobs. Other signals leave them running.
pub(crate) fn execute(run: &ShardedRun, engine: &Engine, progress: &dyn Progress) -> Result<Tally> {
    let interrupted = Arc::new(AtomicBool::new(false));
    // In this order, the first Ctrl-C sets the flag, and a second one ends the process at once.
    flag::register_conditional_default(SIGINT, interrupted.clone()).map_err(Error::system)?;
    flag::register(SIGINT, interrupted.clone()).map_err(Error::system)?;

    let watcher = Watcher { progress, notify: &|notice| to_stderr(&describe(notice)), interrupted: &interrupted };
    let suitelab = std::env::current_exe().map_err(Error::system)?;
    slurm::execute(run, &suitelab, engine, &watcher).map_err(|stop| match stop {
        Stop::Failed(error) => error,
        Stop::Interrupted => {
            to_stderr("\ncancelled the jobs; the same command goes on from the finished parts");
            // A shell expects the process to end by the signal.
            let _ = low_level::emulate_default_handler(SIGINT);
            Error::system("interrupted")
        }
    })
}

fn describe(notice: Notice) -> String {
    match notice {
        Notice::EarlierRun { tasks } => {
            format!("waiting for {} of an earlier run; Ctrl-C cancels", counted(tasks, "task"))
        }
        Notice::Outdated { file, problem } => format!("{file} {problem}"),
        Notice::Shards { job, round: Round::First, shards, of } => format!("job {job}: {shards} of {of} shards"),
        Notice::Shards { job, round: Round::Second, shards, of } => {
            format!("job {job}: {shards} of {of} shards of the second round")
        }
        Notice::Merge { job } => format!("job {job}: the merge"),
    }
}
