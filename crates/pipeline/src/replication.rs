//! The replication of the thesis: several studies, under a front page and an audit of the printed tables.
//!
//! `experiments` is the project's folder of that name, with its `index.toml`, its studies and `printed/`.

use std::path::Path;

use rayon::prelude::*;
use suitelab_audit::audit;
use suitelab_experiment::{Results, Study};
use suitelab_formats::{Files, TomlFile};
use suitelab_model::{Progress, Result};
use suitelab_report::{Index, overview};

use crate::folder::{self, Origin};
use crate::{Engine, run_all};

const STORED_INDEX: &str = "stored/index.toml";

/// Runs every study of the index, each into a subfolder of `out`.
pub fn run(experiments: &Path, out: &Path, engine: &Engine, progress: &dyn Progress) -> Result<Vec<Results>> {
    Files::check_writable(out)?;
    let index_file = TomlFile::read(experiments.join("index.toml"))?;
    let index: Index = index_file.parse()?;
    let load = |name| Study::load(experiments.join(format!("{name}.toml")));
    let results = run_all(index.studies.iter().map(load).collect::<Result<_>>()?, engine, progress)?;
    let studies: Vec<(String, Results)> = index.studies.iter().cloned().zip(results).collect();

    tracing::info!("drawing the reports in {}", out.display());
    progress.start("Drawing the reports", studies.len() as u64);
    let origin =
        Origin { command: "suitelab reproduce".into(), parent: Some(index.title.clone()), audits: index.audits("../") };
    let folders = studies.par_iter().map(|(_, results)| folder::files(results, &origin));
    let folders = || folders.inspect(|_| progress.advance(1)).collect::<Result<Vec<Files>>>();
    let (folders, top) = rayon::join(folders, || top_pages(&index, experiments, &studies));
    let (folders, mut top) = (folders?, top?);
    top.add(STORED_INDEX, index_file.text());

    for ((name, _), files) in studies.iter().zip(folders) {
        files.write_to(out.join(name))?;
    }
    top.write_to(out)?;
    Ok(studies.into_iter().map(|(_, results)| results).collect())
}

/// Whether [`run`] wrote this folder.
pub fn is_stored_in(folder: &Path) -> bool {
    folder.join(STORED_INDEX).is_file()
}

/// Draws every report of such a folder again.
pub fn redraw(experiments: &Path, out: &Path) -> Result<Vec<Results>> {
    let index: Index = TomlFile::read(out.join(STORED_INDEX))?.parse()?;
    let redraw = |name: &String| Ok((name.clone(), folder::redraw(&out.join(name))?));
    let studies: Vec<(String, Results)> = index.studies.iter().map(redraw).collect::<Result<_>>()?;
    top_pages(&index, experiments, &studies)?.replace_in(out, folder::is_drawn)?;
    Ok(studies.into_iter().map(|(_, results)| results).collect())
}

/// The overview and the audit.
fn top_pages(index: &Index, experiments: &Path, studies: &[(String, Results)]) -> Result<Files> {
    let mut files = overview(index, studies)?;
    files.nest("audit", audit(&experiments.join("printed"), studies)?);
    Ok(files)
}
