//! A study on a Slurm cluster: each round of shards as a job array, and then the merge.

mod executor;
mod queue;
mod watch;

pub use executor::execute;
pub use watch::{Notice, Stop, Watcher};
