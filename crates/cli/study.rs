//! `suitelab run`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use suitelab_experiment::{Results, Shard, Source, Study, Subject};
use suitelab_formats::{Files, read_dataset};
use suitelab_model::{Dataset, Error, Progress, Result};

use crate::measure::{Engine, Kind};
use crate::output::{Output, shell_word};
use crate::result_folder::{self, Origin};
use crate::shard::{self, Division, Name, Round};
use crate::slurm;

#[derive(Args)]
pub(crate) struct Run {
    #[command(flatten)]
    target: Target,
    /// Do only part K of N, from 1, into the folder DIR.parts; `suitelab merge` joins the parts
    #[arg(long, value_name = "K/N", conflicts_with = "executor")]
    shard: Option<Shard>,
    /// The optional second round: this shard's trials on the programs that several shards measured
    #[arg(long, requires = "shard")]
    trials: bool,
    /// Where to run
    #[arg(long, value_enum, default_value = "local")]
    executor: Executor,
    #[command(flatten)]
    engine: Engine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Executor {
    /// On this machine
    Local,
    /// On a cluster, as the study's `slurm` table asks
    Slurm,
}

/// The arguments that say which results are meant.
#[derive(Args)]
pub(crate) struct Target {
    /// The study's TOML file
    study: PathBuf,
    /// The folder to write [default: results/NAME beside the study's file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run on each subfolder of DIR, in place of the study's subjects and datasets
    #[arg(long, value_name = "DIR")]
    datasets: Option<PathBuf>,
    /// Use this seed and not the study's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// A [`Target`], read.
pub(crate) struct Setup {
    pub study: Study,
    pub out: PathBuf,
    pub origin: Origin,
    /// The target's arguments, as a shell needs them typed.
    pub words: String,
}

impl Target {
    pub(crate) fn load(&self) -> Result<Setup> {
        if self.study.is_dir() {
            let error = Error::input("this is a folder").in_file(&self.study);
            return Err(error.help("name the study's TOML file, and the folder of its results with --out"));
        }
        let mut study = match &self.datasets {
            Some(folder) => Study::load_on(&self.study, folder)?,
            None => Study::load(&self.study)?,
        };
        study.seed = self.seed.unwrap_or(study.seed);
        let beside = || self.study.with_file_name("results").join(self.study.file_stem().unwrap_or_default());
        let out = self.out.clone().unwrap_or_else(beside);

        let name = self.study.file_name().unwrap_or_default().to_string_lossy();
        // Names alone, so that a report gives away no path of the machine that it was made on.
        let datasets = self.datasets.as_ref().map_or(String::new(), |folder| {
            format!(" --datasets {}", shell_word(&folder.file_name().unwrap_or("DIR".as_ref()).to_string_lossy()))
        });
        let command = format!("suitelab run {}{datasets} --seed {}", shell_word(&name), study.seed);
        Ok(Setup { study, out, origin: Origin { command, parent: None, audits: BTreeMap::new() }, words: self.words() })
    }

    fn words(&self) -> String {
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

impl Run {
    pub(crate) fn execute(&self, progress: &dyn Progress) -> Result<Output> {
        let setup = self.target.load()?;
        match (self.shard, self.executor) {
            (Some(shard), _) => {
                let round = if self.trials { Round::Second } else { Round::First };
                shard::execute(&Division::new(setup)?, Name { round, shard }, &self.engine, progress)
            }
            (None, Executor::Slurm) => slurm::execute(&Division::new(setup)?, &self.engine, progress),
            (None, Executor::Local) => {
                Files::check_writable(&setup.out)?;
                write(&run_all(vec![setup.study], &self.engine, progress)?[0], &setup.origin, &setup.out)
            }
        }
    }
}

/// Writes a study's folder, and gives the closing lines.
pub(crate) fn write(results: &Results, origin: &Origin, out: &Path) -> Result<Output> {
    result_folder::files(results, origin)?.write_to(out)?;
    Ok(result_folder::tally(&[results], out))
}

/// Runs the studies, reading or measuring each of their folders once.
pub(crate) fn run_all(studies: Vec<Study>, engine: &Engine, progress: &dyn Progress) -> Result<Vec<Results>> {
    let mut datasets: BTreeMap<(PathBuf, bool), Arc<Dataset>> = BTreeMap::new();
    let mut programs: Vec<PathBuf> = Vec::new();
    for study in &studies {
        suitelab_report::check(study)?;
        for source in study.sources.iter().filter(|source| source.trace.is_none()) {
            check_folder(source).map_err(|error| error.at(study.file.path(), source.line))?;
            if !source.is_program {
                datasets.insert((source.path.clone(), false), read_dataset(&source.path)?.into());
            } else if !programs.contains(&source.path) {
                programs.push(source.path.clone());
            }
        }
    }
    if !programs.is_empty() {
        let measured = engine.measure(&programs, progress)?;
        datasets.extend(programs.into_iter().zip(measured).map(|(path, dataset)| ((path, true), dataset.into())));
    }
    let run = |study: Study| {
        let subject = |source: &Source| match &source.trace {
            Some(trace) => trace.subject(&source.name, &source.path),
            None => Ok(Subject::new(&source.name, datasets[&(source.path.clone(), source.is_program)].clone())),
        };
        let subjects = study.sources.iter().map(subject).collect::<Result<_>>()?;
        suitelab_experiment::run(study, subjects, progress)
    };
    let mut results: Vec<Results> = studies.into_iter().map(run).collect::<Result<_>>()?;
    suitelab_experiment::relate(&mut results);
    Ok(results)
}

pub(crate) fn check_folder(source: &Source) -> Result<()> {
    let folder: &Path = if source.path.as_os_str().is_empty() { Path::new(".") } else { &source.path };
    if !folder.is_dir() {
        let error = Error::input(format!("there is no folder {}", folder.display()));
        return Err(error.help("paths are relative to the study's file"));
    }
    if source.is_program {
        Kind::of(folder)?;
    }
    Ok(())
}
