//! The options of every command that measures.

use std::path::Path;

use clap::Args;
use suitelab_experiment::Shard;
use suitelab_pipeline::Engine;

#[derive(Args)]
pub(crate) struct EngineArguments {
    /// Measure again, and neither read nor write the cache ($SUITELAB_CACHE, else ~/.cache/suitelab)
    #[arg(long)]
    no_cache: bool,
    /// Build anew, and keep the build folders with the log of their commands
    #[arg(long)]
    keep: bool,
}

impl EngineArguments {
    /// The engine for work, or for one shard of it, whose result goes to `out`.
    pub(crate) fn engine(&self, out: &Path, shard: Option<Shard>) -> Engine {
        let mut engine = Engine { keeps_builds: self.keep, ..Engine::default() }.logging_beside(out, shard);
        if self.no_cache {
            engine.options.cache = None;
        }
        engine
    }
}
