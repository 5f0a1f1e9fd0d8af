//! `suitelab reproduce`: the studies and subjects inside the binary.

use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, include_dir};
use rayon::prelude::*;
use suitelab_audit::audit;
use suitelab_experiment::{Results, Study};
use suitelab_formats::{Files, TomlFile};
use suitelab_model::{Error, Progress, Result};
use suitelab_report::{Index, overview};

use crate::measure::Engine;
use crate::output::Output;
use crate::result_folder::{self, Origin};
use crate::study::run_all;

static EXPERIMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/experiments");
pub(crate) static SUBJECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/subjects");
const STORED_INDEX: &str = "stored/index.toml";

#[derive(Args)]
pub(crate) struct Reproduce {
    /// The folder to write
    #[arg(long, default_value = "results", value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    engine: Engine,
}

impl Reproduce {
    pub(crate) fn execute(&self, progress: &dyn Progress) -> Result<Output> {
        Files::check_writable(&self.out)?;
        let unpacked = unpack()?;
        let experiments = unpacked.path().join("experiments");
        let index_file = TomlFile::read(experiments.join("index.toml"))?;
        let index: Index = index_file.parse()?;
        let load = |name| Study::load(experiments.join(format!("{name}.toml")));
        let results = run_all(index.studies.iter().map(load).collect::<Result<_>>()?, &self.engine, progress)?;
        let studies: Vec<(String, Results)> = index.studies.iter().cloned().zip(results).collect();

        progress.start("Drawing the reports", studies.len() as u64);
        let origin = Origin {
            command: "suitelab reproduce".into(),
            parent: Some(index.title.clone()),
            audits: index.audits("../"),
        };
        let folders = studies.par_iter().map(|(_, results)| result_folder::files(results, &origin));
        let folders = || folders.inspect(|_| progress.advance(1)).collect::<Result<Vec<Files>>>();
        let (folders, top) = rayon::join(folders, || top_pages(&index, &experiments, &studies));
        let (folders, mut top) = (folders?, top?);
        top.add(STORED_INDEX, index_file.text());

        for ((name, _), files) in studies.iter().zip(folders) {
            files.write_to(self.out.join(name))?;
        }
        top.write_to(&self.out)?;
        Ok(tally(&studies, &self.out))
    }
}

/// The overview and the audit.
fn top_pages(index: &Index, experiments: &Path, studies: &[(String, Results)]) -> Result<Files> {
    let mut files = overview(index, studies)?;
    files.nest("audit", audit(&experiments.join("printed"), studies)?);
    Ok(files)
}

fn unpack() -> Result<tempfile::TempDir> {
    let extract = || -> std::io::Result<_> {
        let folder = tempfile::tempdir()?;
        for (name, files) in [("experiments", &EXPERIMENTS), ("subjects", &SUBJECTS)] {
            std::fs::create_dir(folder.path().join(name))?;
            files.extract(folder.path().join(name))?;
        }
        Ok(folder)
    };
    extract().map_err(|error| {
        Error::system(format!("cannot unpack the studies: {error}")).help("free some space, or point $TMPDIR elsewhere")
    })
}

/// Whether `reproduce` wrote this folder.
pub(crate) fn is_stored_in(folder: &Path) -> bool {
    folder.join(STORED_INDEX).is_file()
}

/// Draws every report of a `reproduce` folder again.
pub(crate) fn redraw(folder: &Path) -> Result<Output> {
    let index: Index = TomlFile::read(folder.join(STORED_INDEX))?.parse()?;
    let redraw = |name: &String| Ok((name.clone(), result_folder::redraw(&folder.join(name))?));
    let studies: Vec<(String, Results)> = index.studies.iter().map(redraw).collect::<Result<_>>()?;
    let unpacked = unpack()?;
    top_pages(&index, &unpacked.path().join("experiments"), &studies)?.replace_in(folder, result_folder::is_drawn)?;
    Ok(tally(&studies, folder))
}

fn tally(studies: &[(String, Results)], folder: &Path) -> Output {
    result_folder::tally(&studies.iter().map(|(_, results)| results).collect::<Vec<_>>(), folder)
}
