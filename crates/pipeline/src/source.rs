//! Where a subject's data comes from. A new kind of input is a variant here.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use suitelab_efsm::{MODEL_FILE, Model};
use suitelab_experiment::{SourceEntry, SourceKey, Study, Subject, TraceSource};
use suitelab_formats::read_dataset;
use suitelab_model::{Dataset, Error, Progress, Result};
use suitelab_runner::{Subject as Program, build_file, has_sir_layout, is_of_the_system};

use crate::Engine;

const SUBJECT_FILE: &str = "subject.toml";
/// These show a project whose build and tests suitelab cannot guess.
const OTHER_BUILDS: [&str; 5] = ["Makefile", "makefile", "GNUmakefile", "configure", "configure.ac"];

/// A source whose kind is known. Those that are quick to make hold their dataset already.
#[derive(Clone, Debug)]
pub enum Source {
    /// A C or C++ program: its folder, or its `subject.toml`.
    Program(PathBuf),
    /// A state machine, run on its tests.
    Model(Arc<Dataset>),
    /// A folder of matrices.
    Dataset(Arc<Dataset>),
    /// The trace of a test run: its file, and how to search it for repeats.
    Trace(PathBuf, TraceSource),
}

impl Source {
    /// What a study's entry names.
    pub fn of(study: &Study, entry: &SourceEntry) -> Result<Self> {
        let path = if entry.path.as_os_str().is_empty() { Path::new(".") } else { &entry.path };
        let at_entry = |error: Error| error.at(study.file.path(), entry.line);
        match &entry.key {
            SourceKey::Subjects | SourceKey::Datasets if !path.is_dir() => {
                let error = Error::input(format!("there is no folder {}", path.display()));
                Err(at_entry(error.help("paths are relative to the study's file")))
            }
            SourceKey::Subjects => Self::to_measure(path).map_err(at_entry),
            SourceKey::Datasets => Ok(Self::Dataset(read_dataset(path)?.into())),
            SourceKey::Traces(search) => {
                // A pipe may be opened only once.
                path.metadata().map_err(|error| unreadable(path, &error))?;
                Ok(Self::Trace(path.to_owned(), search.clone()))
            }
        }
    }

    /// The program or the model at a path, which is a folder or the file that describes it.
    pub fn to_measure(path: &Path) -> Result<Self> {
        let program = || Ok(Self::Program(path.to_owned()));
        let model = |folder| Ok(Self::Model(Model::load(folder)?.measure()?.into()));
        if path.ends_with(SUBJECT_FILE) {
            return program();
        }
        if let Some(folder) = path.parent().filter(|_| path.ends_with(MODEL_FILE)) {
            return model(folder);
        }
        let refuse = |problem: &str, help| Err(Error::input(format!("{} {problem}", path.display())).help(help));
        match [SUBJECT_FILE, MODEL_FILE].map(|name| path.join(name).is_file()) {
            [true, false] => program(),
            [false, true] => model(path),
            [true, true] => refuse("has both a subject.toml and a model.toml", "move one to a folder of its own"),
            [false, false] if has_sir_layout(path) || build_file(path).is_some() => program(),
            [false, false] if OTHER_BUILDS.iter().any(|name| path.join(name).is_file()) => refuse(
                "has no subject.toml to say how it is built",
                "write one with three lines such as:\n    [project]\n    build = \"make tests\"\n    programs = [\"tests/*_test\"]",
            ),
            [false, false] => refuse(
                "has no subject.toml or model.toml, and no CMakeLists.txt or meson.build",
                "name a folder with one of them; in a study, a folder of matrices belongs in datasets = […]",
            ),
        }
    }

    /// Makes it a subject of that name: measures a program, or searches a trace.
    pub fn load(&self, name: &str, engine: &Engine, progress: &dyn Progress) -> Result<Subject> {
        match self {
            Self::Program(path) => {
                let dataset = engine.measure(std::slice::from_ref(path), progress)?.remove(0).dataset;
                Ok(Subject::new(name, dataset))
            }
            Self::Model(dataset) | Self::Dataset(dataset) => Ok(Subject::new(name, dataset.clone())),
            Self::Trace(file, search) => {
                tracing::info!("{name}: searching {} for repeats", file.display());
                search.subject(name, file)
            }
        }
    }

    /// Its path, if it is a program. Several programs are faster measured together than [loaded](Self::load) in turn.
    pub(crate) fn program(&self) -> Option<&PathBuf> {
        match self {
            Self::Program(path) => Some(path),
            Self::Model(_) | Self::Dataset(_) | Self::Trace(..) => None,
        }
    }

    /// Its dataset, if it takes no more work to get it.
    pub(crate) fn dataset(&self) -> Option<&Arc<Dataset>> {
        match self {
            Self::Model(dataset) | Self::Dataset(dataset) => Some(dataset),
            Self::Program(_) | Self::Trace(..) => None,
        }
    }

    /// Changes whenever it does. Of a program it covers the description and the tests, and not the files they read.
    pub fn digest(&self) -> Result<String> {
        match self {
            Self::Program(path) => Ok(Program::load(path)?.digest()),
            Self::Trace(file, _) => digest_file(file),
            Self::Model(dataset) | Self::Dataset(dataset) => {
                let mut hasher = BufWriter::new(blake3::Hasher::new());
                write!(hasher, "{dataset:?}").and_then(|()| hasher.flush()).map_err(Error::system)?;
                Ok(hasher.get_ref().finalize().to_string())
            }
        }
    }

    /// A guess at the work of loading it, beside others of its kind. It needs no compiler.
    pub fn weight(&self) -> Result<u128> {
        let bytes = |path: &Path| path.metadata().map_or(0, |file| u128::from(file.len()));
        match self {
            Self::Program(path) => {
                let program = Program::load(path)?;
                if program.is_project() {
                    // Its size is not known until it is built, but it outweighs any plain program.
                    return Ok(u32::MAX.into());
                }
                let files: BTreeSet<&Path> = program.sources.iter().chain(&program.files).map(Path::new).collect();
                let own = files.into_iter().filter(|file| !is_of_the_system(file));
                Ok(own.map(|file| bytes(&program.dir.join(file))).sum::<u128>() * program.tests.len() as u128)
            }
            Self::Trace(file, _) => Ok(bytes(file)),
            Self::Model(_) | Self::Dataset(_) => Ok(0),
        }
    }
}

pub(crate) fn digest_file(path: &Path) -> Result<String> {
    let digest = File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    digest.map(|digest| digest.to_string()).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    suitelab_formats::unreadable(path, error).help("paths are relative to the study's file")
}
