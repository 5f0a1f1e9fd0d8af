//! A subject as its folder describes it: the sources, the pool of tests and the seeded faults.

mod conditions;
mod database;
mod faults;
mod fixtures;
mod flags;
mod generate;
mod generated;
mod load;
mod manifest;
mod mutants;
mod paths;
mod pool;
mod program;
mod project;
mod revert;
mod several_mains;
mod shell;
mod sir;
mod template;
#[cfg(test)]
mod tests;
mod universe;
mod values;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use suitelab_model::Result;

use crate::project::{Launch, Project};
use crate::{Aside, ChangedLines, Channels};

pub use conditions::Conditions;
pub(crate) use faults::CODE;
pub use fixtures::Fixtures;
pub(crate) use fixtures::{Content, WRITTEN_BY_SUITELAB};
pub(crate) use flags::is_dropped;
pub use mutants::{MutantSettings, SampleSize};
pub(crate) use paths::{has_extension, matches};
pub use project::build_file;
pub(crate) use project::{ProjectSettings, TEST_MARK};
pub use sir::has_sir_layout;

/// A program with its tests and seeded faults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subject {
    /// Its name; by default the folder's.
    pub name: String,
    /// What the program does.
    pub description: String,
    /// The folder, as an absolute path. The subject's other paths are relative to it.
    pub dir: PathBuf,
    /// The `subject.toml`, as messages name it.
    pub manifest: PathBuf,
    /// The files to compile; at least one. A project's are not known until it is built.
    pub sources: Vec<String>,
    /// Arguments for the compiler, such as `-std=c++17`, without those about warnings, optimization and outputs.
    pub flags: Vec<String>,
    /// The arguments that `compile_commands` gives each source, before `flags`.
    pub source_flags: BTreeMap<String, Vec<String>>,
    /// Arguments for the linker, such as `-lm`.
    pub libs: Vec<String>,
    /// The compiler, where the default will not do.
    pub compiler: Option<String>,
    /// The compiler that `compile_commands` names.
    pub database_compiler: Option<String>,
    /// The files, folders and patterns to measure; empty for all but system headers.
    pub files: Vec<String>,
    /// The files, folders and patterns not to measure.
    pub exclude: Vec<String>,
    /// The functions to measure; empty for all.
    pub functions: Vec<String>,
    /// The mutation operators; empty for all.
    pub operators: Vec<String>,
    /// Which mutants are run.
    pub mutants: MutantSettings,
    /// Whether every build has the address and undefined-behaviour sanitizers, whose reports count as crashes.
    pub sanitize: bool,
    /// The pool: the listed tests, the universe, the generated ones. Names are distinct, and there is at least one.
    /// A project's are not known until it is built.
    pub tests: Vec<Test>,
    /// The seeded faults, with distinct names.
    pub faults: Vec<Fault>,
    /// The lines of the universe and the faulty versions that could not be read.
    pub set_aside: Vec<Aside>,
    /// What a user must know about how it was read.
    pub caveats: Vec<String>,
    /// The only lines to mutate, if not all.
    pub(crate) changed: Option<ChangedLines>,
    /// How it is built and tested, if it is a project.
    pub(crate) project: Option<ProjectSettings>,
    pub(crate) built: Option<Arc<Project>>,
}

/// One run of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// Its name.
    pub name: String,
    /// The arguments, without the program's name.
    pub args: Vec<OsString>,
    /// The standard input.
    pub stdin: Vec<u8>,
    /// Its own files, by their paths from the run's current folder. No path leads out of that folder.
    pub files: Vec<(String, Vec<u8>)>,
    /// The subject's files of which the run gets a copy.
    pub fixtures: Fixtures,
    /// How it is run and judged.
    pub conditions: Conditions,
    /// Its line in the universe file, as typed; empty for any other test.
    pub universe: String,
    /// The paths in the real /tmp that the original has been seen to look for.
    pub(crate) sought: Vec<String>,
    /// The names of the files whose content differs between runs of the original, by the digests of their paths.
    pub(crate) unsteady_files: BTreeMap<u64, String>,
    /// How it starts, if it is a project's.
    pub(crate) launch: Option<Arc<Launch>>,
    /// What the original must print.
    pub expect: Option<String>,
    /// The line of `subject.toml` where the test, its universe or its template starts.
    pub line: usize,
}

impl Test {
    pub(crate) fn oracle(&self) -> Channels {
        self.conditions.oracle.unwrap_or(Channels::OUTPUTS)
    }

    /// The path, from the top of the working folder, of a file in the run's current folder.
    pub(crate) fn in_cwd(&self, name: &str) -> String {
        Path::new(self.conditions.cwd.as_deref().unwrap_or_default()).join(name).to_string_lossy().into_owned()
    }
}

/// A seeded fault: one replacement on one line, or whole faulty files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Its name.
    pub name: String,
    /// Its kind, in the subject's words; may be empty.
    pub kind: String,
    /// The source file or header.
    pub file: String,
    /// The line of that file, from 1.
    pub line: usize,
    /// The text to replace.
    pub find: String,
    /// What replaces it.
    pub replace: String,
    /// Whole faulty files, each by the path of the one that it replaces. If there is any, the fields above only
    /// describe the first change.
    pub files: Vec<(String, Vec<u8>)>,
    /// Whether it undoes a commit, whose changes to tests must stay.
    pub(crate) is_revert: bool,
    /// The line of `subject.toml` where the fault starts.
    pub manifest_line: usize,
}

impl Subject {
    /// Reads and checks the `subject.toml` in `dir`, and generates its tests. The file's own path serves too,
    /// and so does a folder in [SIR's layout](has_sir_layout) or with a [build file](build_file).
    pub fn load(dir: &Path) -> Result<Self> {
        load::subject(dir)
    }

    /// Whether it has a build and tests of its own.
    pub fn is_project(&self) -> bool {
        self.project.is_some()
    }

    pub(crate) fn built(&self) -> Option<&Project> {
        self.built.as_deref()
    }
}
