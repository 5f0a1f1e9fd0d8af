//! The folder of one study's results: writing it, reading it, and drawing its report again.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use suitelab_experiment::Results;
use suitelab_formats::{Files, FolderLock, TomlFile};
use suitelab_frames::{read_trials, trials_csv, trials_parquet};
use suitelab_model::{Error, Result};
use suitelab_report::{Context, report, warnings};

const TRIALS: &str = "trials.csv";
const ORIGIN: &str = "stored/origin.toml";

/// How the results were made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// The command that remakes them.
    pub(crate) command: String,
    /// The title of the page above theirs.
    pub(crate) parent: Option<String>,
    /// For a number such as "Table 4.2", the link to its audit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) audits: BTreeMap<String, String>,
}

impl Origin {
    /// That of a study which stands alone. Its report quotes the command that makes it again.
    pub fn new(command: String) -> Self {
        Self { command, parent: None, audits: BTreeMap::new() }
    }
}

/// Writes a study's trials, its report and all that the report is drawn from.
pub fn write(results: &Results, origin: &Origin, folder: &Path) -> Result<()> {
    tracing::info!("drawing the report in {}", folder.display());
    files(results, origin)?.write_to(folder)
}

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

/// Reads the results that this or an earlier release wrote.
pub fn read(folder: &Path) -> Result<Results> {
    check_stored(folder)?;
    Results::load(folder, read_trials(&folder.join(TRIALS))?)
}

/// Draws a study's report again, and leaves what it is drawn from as it is.
pub fn redraw(folder: &Path) -> Result<Results> {
    check_stored(folder)?;
    let _lock = FolderLock::new(folder)?;
    let results = read(folder)?;
    let origin = TomlFile::read(folder.join(ORIGIN))?.parse()?;
    tracing::info!("drawing the report in {} again", folder.display());
    draw(&results, &origin)?.replace_in(folder, is_drawn)?;
    Ok(results)
}

fn check_stored(folder: &Path) -> Result<()> {
    if Results::is_stored_in(folder) {
        return Ok(());
    }
    let error = Error::input("this folder holds no stored results").in_file(folder);
    Err(error.help("name a folder that `suitelab run` or `suitelab reproduce` wrote"))
}

/// Whether a file of a result folder belongs to the report, and not to its data.
pub(crate) fn is_drawn(path: &str) -> bool {
    !path.starts_with("stored/") && !path.starts_with("trials.")
}

/// How a run went. `suitelab merge --json` prints these keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// All trials.
    pub trials: usize,
    /// Those without a result.
    pub missing: usize,
    /// The warnings of the reports.
    pub warnings: Vec<String>,
}

impl Tally {
    /// Adds up the studies. Where there are several, each warning begins with the title of the first that has it.
    pub fn of(studies: &[Results]) -> Self {
        let (mut tally, mut seen) = (Self::default(), HashSet::new());
        for results in studies {
            tally.trials += results.trials.len();
            tally.missing += results.trials.iter().filter(|trial| trial.kept.is_none()).count();
            let whose = if studies.len() > 1 { format!("{}: ", results.study.title) } else { String::new() };
            let new = warnings(results).into_iter().filter(|warning| seen.insert(warning.clone()));
            tally.warnings.extend(new.map(|warning| format!("{whose}{warning}")));
        }
        tally
    }
}
