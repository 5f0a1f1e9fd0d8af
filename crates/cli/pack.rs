//! `suitelab pack`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use suitelab_formats::{packed_files, read_dataset};
use suitelab_model::words::counted;
use suitelab_model::{Error, Result};

use crate::output::Output;

#[derive(Args)]
pub(crate) struct Pack {
    /// The dataset folder
    dataset: PathBuf,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add a note to the provenance. Reports show description, package, version, licence and credit
    #[arg(long, value_name = "KEY=TEXT")]
    note: Vec<String>,
}

impl Pack {
    pub(crate) fn execute(&self) -> Result<Output> {
        let mut dataset = read_dataset(&self.dataset)?;
        if self.out.canonicalize().is_ok_and(|out| self.dataset.canonicalize().is_ok_and(|from| from == out)) {
            let error = Error::input("packing a dataset into its own folder would lose its source text");
            return Err(error.in_file(&self.out).help("choose another folder"));
        }
        for note in &self.note {
            let Some((key, text)) = note.split_once('=').filter(|(key, _)| !key.trim().is_empty()) else {
                return Err(Error::input(format!("the note \"{note}\" has no key")).help("write it as licence=MIT"));
            };
            dataset.provenance.insert(key.trim().to_owned(), text.trim().to_owned());
        }
        let files = packed_files(&dataset)?;
        files.write_to(&self.out)?;

        let (tests, bytes) = (dataset.tests.len(), files.iter().map(|(_, content)| content.len()).sum());
        let line = format!("{} in {}, {}", counted(tests, "test"), self.out.display(), counted(bytes, "byte"));
        Ok(Output::new(vec![line], json!({ "dataset": self.out.to_string_lossy(), "tests": tests, "bytes": bytes })))
    }
}
