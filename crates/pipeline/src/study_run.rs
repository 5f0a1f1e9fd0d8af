//! One study, with the folder that its results go to.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use suitelab_experiment::{Results, Study};
use suitelab_formats::Files;
use suitelab_model::words::shell_word;
use suitelab_model::{Error, Progress, Result};

use crate::folder::{self, Origin};
use crate::{Engine, run_all};

/// Which results are meant, as the arguments of `suitelab run` say it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The study's TOML file.
    pub study: PathBuf,
    /// The folder to write; by default `results/NAME` beside the study's file.
    pub out: Option<PathBuf>,
    /// A folder whose subfolders take the place of the study's subjects and datasets.
    pub datasets: Option<PathBuf>,
    /// Takes the place of the study's seed.
    pub seed: Option<u64>,
}

impl Request {
    /// The study as its file has it.
    pub fn new(study: impl Into<PathBuf>) -> Self {
        Self { study: study.into(), out: None, datasets: None, seed: None }
    }

    /// It as arguments of `run` and `merge`, as a shell needs them typed.
    pub(crate) fn arguments(&self) -> String {
        let word = |path: &PathBuf| {
            let path = path.to_string_lossy();
            shell_word(&format!("{}{path}", if path.starts_with('-') { "./" } else { "" }))
        };
        let options = [
            ("out", self.out.as_ref().map(word)),
            ("datasets", self.datasets.as_ref().map(word)),
            ("seed", self.seed.map(|seed| seed.to_string())),
        ];
        let options = options.into_iter().filter_map(|(name, value)| Some(format!(" --{name} {}", value?)));
        word(&self.study) + &options.collect::<String>()
    }
}

/// A study that is read and ready to run.
#[derive(Debug)]
pub struct StudyRun {
    /// The study. Give it your own techniques with [`Study::supply`].
    pub study: Study,
    /// The result folder.
    pub out: PathBuf,
    /// The command that makes the results again, which the report quotes. By default it is `suitelab run`, and for a
    /// study with a `custom` technique the name of this program.
    pub command: String,
    pub(crate) request: Request,
}

impl StudyRun {
    /// Reads and checks the study's file.
    pub fn load(request: Request) -> Result<Self> {
        let file = &request.study;
        if file.is_dir() {
            let error = Error::input("this is a folder").in_file(file);
            return Err(error.help("name the study's TOML file, and the folder of its results with --out"));
        }
        let mut study = match &request.datasets {
            Some(folder) => Study::load_on(file, folder)?,
            None => Study::load(file)?,
        };
        study.seed = request.seed.unwrap_or(study.seed);
        let beside = || file.with_file_name("results").join(file.file_stem().unwrap_or_default());
        Ok(Self { out: request.out.clone().unwrap_or_else(beside), command: command(&study, &request), study, request })
    }

    /// Measures or reads the sources, runs the trials, and writes the result folder with its report.
    pub fn execute(self, engine: &Engine, progress: &dyn Progress) -> Result<Results> {
        Files::check_writable(&self.out)?;
        let results = run_all(vec![self.study], engine, progress)?.remove(0);
        folder::write(&results, &Origin::new(self.command), &self.out)?;
        Ok(results)
    }
}

/// It holds names alone, so that a report gives away no path of the machine that it was made on.
fn command(study: &Study, request: &Request) -> String {
    let name = |path: &Path| shell_word(&path.file_name().map_or(Cow::from("DIR"), |name| name.to_string_lossy()));
    if study.techniques.iter().any(|technique| technique.custom.is_some()) {
        return name(&std::env::current_exe().unwrap_or_else(|_| "PROGRAM".into()));
    }
    let datasets = request.datasets.as_deref().map_or(String::new(), |folder| format!(" --datasets {}", name(folder)));
    format!("suitelab run {}{datasets} --seed {}", name(&request.study), study.seed)
}
