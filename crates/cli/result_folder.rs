//! The folder of one study's results, and `suitelab report`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;
use suitelab_experiment::Results;
use suitelab_formats::{Files, FolderLock, TomlFile};
use suitelab_frames::{read_trials, trials_csv, trials_parquet};
use suitelab_model::{Error, Result};
use suitelab_report::{Context, report, warnings};

use crate::bundled;
use crate::output::{Output, counted};

const TRIALS: &str = "trials.csv";
const ORIGIN: &str = "stored/origin.toml";

/// How the results were made.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The command that remakes them.
    pub command: String,
    /// The title of the page above theirs.
    pub parent: Option<String>,
    /// For a number such as "Table 4.2", the link to its audit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub audits: BTreeMap<String, String>,
}

/// Everything in a study's folder.
pub(crate) fn files(results: &Results, origin: &Origin) -> Result<Files> {
    let mut files = draw(results, origin)?;
    files.nest("", results.stored_files()?);
    files.add(TRIALS, trials_csv(&results.trials)?);
    files.add("trials.parquet", trials_parquet(&results.trials)?);
    files.add(ORIGIN, toml::to_string(origin).map_err(Error::system)?);
    Ok(files)
}

fn draw(results: &Results, origin: &Origin) -> Result<Files> {
    let Origin { command, parent, audits } = origin.clone();
    report(results, &Context { command, parent, audits })
}

/// Draws a study's report again, and leaves what it is drawn from as it is.
pub(crate) fn redraw(folder: &Path) -> Result<Results> {
    if !Results::is_stored_in(folder) {
        let error = Error::input("this folder holds no stored results").in_file(folder);
        return Err(error.help("name a folder that `suitelab run` or `suitelab reproduce` wrote"));
    }
    let _lock = FolderLock::new(folder)?;
    let results = Results::load(folder, read_trials(&folder.join(TRIALS))?)?;
    let origin = TomlFile::read(folder.join(ORIGIN))?.parse()?;
    draw(&results, &origin)?.replace_in(folder, is_drawn)?;
    Ok(results)
}

/// Whether a file of a result folder belongs to the report, and not to its data.
pub(crate) fn is_drawn(path: &str) -> bool {
    !path.starts_with("stored/") && !path.starts_with("trials.")
}

/// The closing lines of a run, with the warnings of its report.
pub(crate) fn tally(studies: &[&Results], folder: &Path) -> Output {
    let trials = || studies.iter().flat_map(|results| &results.trials);
    let (all, missing) = (trials().count(), trials().filter(|trial| trial.kept.is_none()).count());
    let warnings = studies.iter().flat_map(|results| {
        let whose = if studies.len() > 1 { format!("{}: ", results.study.title) } else { String::new() };
        warnings(results).into_iter().map(move |warning| format!("{whose}{warning}"))
    });
    closing_lines(all, missing, folder).with_warnings(warnings)
}

pub(crate) fn closing_lines(all: usize, missing: usize, folder: &Path) -> Output {
    let report = folder.join("index.html").to_string_lossy().into_owned();
    let lines =
        vec![format!("{}: {} finished, {missing} missing", counted(all, "trial"), all - missing), report.clone()];
    Output::new(lines, json!({ "trials": all, "missing": missing, "report": report })).with_warnings_key()
}

#[derive(Args)]
pub(crate) struct Report {
    /// A folder that `run` or `reproduce` wrote
    folder: PathBuf,
}

impl Report {
    pub(crate) fn execute(&self) -> Result<Output> {
        if bundled::is_stored_in(&self.folder) {
            return bundled::redraw(&self.folder);
        }
        Ok(tally(&[&redraw(&self.folder)?], &self.folder))
    }
}
