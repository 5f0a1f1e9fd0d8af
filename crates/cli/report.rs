//! `suitelab report`.

use std::path::PathBuf;

use clap::Args;
use suitelab_model::Result;
use suitelab_pipeline::folder::{self, Tally};
use suitelab_pipeline::replication;

use crate::bundled::Unpacked;
use crate::output::Output;
use crate::tally::closing_lines;

#[derive(Args)]
pub(crate) struct Report {
    /// A folder that `run` or `reproduce` wrote
    folder: PathBuf,
}

impl Report {
    pub(crate) fn execute(&self) -> Result<Output> {
        let studies = if replication::is_stored_in(&self.folder) {
            replication::redraw(&Unpacked::new()?.experiments(), &self.folder)?
        } else {
            vec![folder::redraw(&self.folder)?]
        };
        Ok(closing_lines(Tally::of(&studies), &self.folder))
    }
}
