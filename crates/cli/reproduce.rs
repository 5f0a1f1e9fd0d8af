//! `suitelab reproduce`.

use std::path::PathBuf;

use clap::Args;
use suitelab_model::{Progress, Result};
use suitelab_pipeline::folder::Tally;
use suitelab_pipeline::replication;

use crate::bundled::Unpacked;
use crate::engine::EngineArguments;
use crate::output::Output;
use crate::tally::closing_lines;

#[derive(Args)]
pub(crate) struct Reproduce {
    /// The folder to write
    #[arg(long, default_value = "results", value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    engine: EngineArguments,
}

impl Reproduce {
    pub(crate) fn execute(&self, progress: &dyn Progress) -> Result<Output> {
        let (mut bundle, engine) = (Unpacked::new()?, self.engine.engine(&self.out, None));
        // The logged commands of kept builds start in the subjects' folders.
        if engine.keeps_builds {
            bundle.keep();
        }
        let studies = replication::run(&bundle.experiments(), &self.out, &engine, progress)?;
        Ok(closing_lines(Tally::of(&studies), &self.out))
    }
}
