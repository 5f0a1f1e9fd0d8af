//! `suitelab export`.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;
use suitelab_formats::{export, read_dataset};
use suitelab_model::words::counted;
use suitelab_model::{Error, Result};

use crate::output::Output;

#[derive(Args)]
pub(crate) struct Export {
    /// The dataset folder
    dataset: PathBuf,
    /// What to write
    #[arg(long)]
    format: Format,
    /// The file to write, which must not exist [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The mutants, as the JSON of mutation-testing-report-schema that Stryker's viewer reads
    Stryker,
}

impl Export {
    pub(crate) fn execute(&self) -> Result<Output> {
        let dataset = read_dataset(&self.dataset)?;
        let (report, left_out) = match self.format {
            Format::Stryker => export::stryker(&dataset).map_err(|error| error.in_file(&self.dataset))?,
        };
        let output = match &self.out {
            None => Output::new(vec![report.to_string()], report),
            Some(path) => {
                write_new(path, &format!("{report}\n"))?;
                let (mutants, out) = (dataset.details.mutants.len() - left_out, path.display().to_string());
                let line = format!("{} in {out}", counted(mutants, "mutant"));
                Output::new(vec![line], json!({ "mutants": mutants, "out": out }))
            }
        };
        let warning = || format!("left out {} whose source line the dataset lacks", counted(left_out, "mutant"));
        Ok(output.with_warnings((left_out > 0).then(warning)))
    }
}

/// Written aside and then named, so that the file is whole or absent.
fn write_new(path: &Path, text: &str) -> Result<()> {
    let refused = |error: io::Error| {
        let error = Error::input(format!("cannot create it: {}", error.kind()));
        error.in_file(path).help("name a new file in an existing folder")
    };
    // The user's umask decides who may read it, as for any new file.
    let aside =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(path.parent().unwrap_or(path));
    let mut file = aside.map_err(refused)?;
    file.as_file_mut().write_all(text.as_bytes()).and_then(|()| file.as_file().sync_all()).map_err(|error| {
        Error::system(format!("cannot write it: {error}"))
            .in_file(path)
            .help("free some space or choose another folder")
    })?;
    file.persist_noclobber(path).map(drop).map_err(|failure| refused(failure.error))
}
