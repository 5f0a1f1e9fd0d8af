//! The arguments that say which results are meant.

use std::path::PathBuf;

use clap::Args;
use suitelab_model::Result;
use suitelab_pipeline::shard::ShardedRun;
use suitelab_pipeline::{Request, StudyRun};

#[derive(Args)]
pub(crate) struct Target {
    /// The study's TOML file
    study: PathBuf,
    /// The folder to write [default: results/NAME beside the study's file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run on each subfolder of DIR, in place of the study's subjects and datasets
    #[arg(long, value_name = "DIR")]
    datasets: Option<PathBuf>,
    /// Use this seed and not the study's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Target {
    pub(crate) fn load(&self) -> Result<StudyRun> {
        let mut request = Request::new(&self.study);
        (request.out, request.datasets, request.seed) = (self.out.clone(), self.datasets.clone(), self.seed);
        StudyRun::load(request)
    }
}

/// `build.rs` digests all of our code, so that parts from two builds merge only if those are the same.
pub(crate) fn in_shards(run: StudyRun) -> Result<ShardedRun> {
    ShardedRun::new(run, concat!(env!("CARGO_PKG_VERSION"), " (", env!("CODE_DIGEST"), ")"))
}
