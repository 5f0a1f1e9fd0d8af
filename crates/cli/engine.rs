//! The options of every command that measures.

use clap::Args;
use suitelab_pipeline::Engine;

#[derive(Args)]
pub(crate) struct EngineArguments {
    /// Measure again, and neither read nor write the cache ($SUITELAB_CACHE, else ~/.cache/suitelab)
    #[arg(long)]
    no_cache: bool,
}

impl EngineArguments {
    pub(crate) fn engine(&self) -> Engine {
        let mut engine = Engine::default();
        if self.no_cache {
            engine.options.cache = None;
        }
        engine
    }
}
