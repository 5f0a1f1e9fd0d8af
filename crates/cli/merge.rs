//! `suitelab merge`.

use clap::Args;
use suitelab_model::{Progress, Result};
use suitelab_pipeline::folder::Tally;

use crate::output::Output;
use crate::tally::closing_lines;
use crate::target::{Target, in_shards};

#[derive(Args)]
pub(crate) struct Merge {
    #[command(flatten)]
    target: Target,
}

impl Merge {
    pub(crate) fn execute(&self, progress: &dyn Progress) -> Result<Output> {
        let run = self.target.load()?;
        let out = run.out.clone();
        let results = in_shards(run)?.merge(progress)?;
        Ok(closing_lines(Tally::of(&[results]), &out))
    }
}
