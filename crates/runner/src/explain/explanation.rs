//! What [`explain`](crate::explain) returns.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use serde::Serialize;
use suitelab_model::details::Outcome;

use crate::printable::{printable, shell_word};
use crate::server::PROGRAM_NAME;
use crate::{Ending, Limits, Test};

/// One test on the original, and perhaps on one mutant or seeded fault.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The test's name.
    pub test: String,
    /// Its line in the universe file; empty for any other test.
    pub universe: String,
    /// How it is run. There is no way if its line of the universe cannot be read.
    pub invocation: Option<Invocation>,
    /// The mutant or seeded fault.
    pub change: Option<Change>,
    /// What is compared, unless the test is set aside.
    pub oracle: Option<TestOracle>,
    /// What the program did, if the test can be run.
    pub runs: Option<Runs>,
    /// How a measurement counts it.
    pub finding: Finding,
}

impl Explanation {
    pub(super) fn new(test: &str, finding: Finding) -> Self {
        let (universe, invocation, change, oracle, runs) = Default::default();
        Self { test: test.to_owned(), universe, invocation, change, oracle, runs, finding }
    }
}

/// How a measurement counts a test or a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Finding {
    /// No faulty version was named, and the test is measured.
    Kept,
    /// The test is in no matrix.
    TestSetAside {
        /// As in `details/set_aside.csv`.
        reason: String,
    },
    /// The seeded fault is in no matrix.
    FaultSetAside {
        /// As in `details/set_aside.csv`.
        reason: String,
    },
    /// The mutant does not compile.
    Invalid {
        /// The first lines of what the compiler or the linker says of it.
        message: String,
    },
    /// The mutant has the original's object code, and no test kills it.
    Equivalent,
    /// The mutant has the object code of an earlier one, and the same tests kill both.
    Duplicate {
        /// The earlier mutant.
        of: String,
    },
    /// The original never comes to the mutant on this test, so the cell is not run.
    NotReached,
    /// The cell is run, and compared with the original.
    Judged {
        /// As in `details/mutant_outcomes.csv` or `details/fault_outcomes.csv`.
        outcome: Outcome,
        /// The channels of the oracle that differ. None is compared after a new crash, or where a limit was passed.
        differences: Vec<&'static str>,
        /// The channels that differ and are not in the oracle.
        ignored: Vec<&'static str>,
        /// Whether the run that is shown, which is a further one, has this outcome too.
        repeats: bool,
    },
}

impl Finding {
    /// The cell's outcome, if the dataset has the cell.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Judged { outcome, .. } => Some(*outcome),
            Self::NotReached => Some(Outcome::NotReached),
            Self::Kept
            | Self::TestSetAside { .. }
            | Self::FaultSetAside { .. }
            | Self::Invalid { .. }
            | Self::Equivalent
            | Self::Duplicate { .. } => None,
        }
    }
}

/// What a test gives the program.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// The test's own variables, the program's name and its arguments, as a shell needs them typed.
    pub command: String,
    /// The standard input.
    pub stdin: Vec<u8>,
    /// The folder that the run starts in, from the top of the working folder.
    pub cwd: String,
    /// The files in the working folder, from its top.
    pub files: Vec<String>,
    /// What the original must print.
    pub expect: Option<String>,
}

impl Invocation {
    pub(super) fn of(test: &Test) -> Self {
        let assignment = |(name, value): (&String, &String)| {
            format!("{}={}", printable(name.as_bytes()), shell_word(OsStr::new(value)))
        };
        let call = [PROGRAM_NAME.to_owned()].into_iter().chain(test.args.iter().map(|arg| shell_word(arg)));
        let words: Vec<String> = test.conditions.env.iter().map(assignment).chain(call).collect();
        let fixtures = test.fixtures.files.iter().filter(|(_, content)| !content.is_folder());
        let own = test.files.iter().map(|(name, _)| test.in_cwd(name));
        Self {
            command: test.launch.as_ref().map_or_else(|| words.join(" "), |launch| launch.command.clone()),
            stdin: test.stdin.clone(),
            cwd: test.conditions.cwd.clone().unwrap_or_default(),
            files: own.chain(fixtures.map(|(path, _)| path.clone())).collect(),
            expect: test.expect.clone(),
        }
    }
}

/// How a faulty version differs from the original.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    /// A mutant.
    Mutant {
        /// Its name.
        name: String,
        /// The source file, relative to the subject.
        file: String,
        /// The line, from 1.
        line: u32,
        /// The enclosing function.
        function: String,
        /// That line of the source, if the file can be read.
        source: Option<String>,
        /// The preprocessed text that is replaced.
        original: String,
        /// What replaces it.
        replacement: String,
    },
    /// A seeded fault.
    Fault {
        /// Its name.
        name: String,
        /// A unified diff of the sources and headers that it changes.
        diff: String,
    },
}

/// What a test's faulty versions are compared in. Channels are named `stdout`, `stderr`, `status`, `files`,
/// `temporary-files` and `verdict`.
#[derive(Clone, Debug, Serialize)]
pub struct TestOracle {
    /// The channels that count.
    pub channels: Vec<&'static str>,
    /// Those that have left it, because runs of the original differ in them.
    pub unsteady: Vec<&'static str>,
    /// The names of the files whose content does not count, for the same reason.
    pub unsteady_files: Vec<String>,
}

/// The runs that there are to show.
#[derive(Clone, Debug)]
pub enum Runs {
    /// The original alone.
    Original(Observed),
    /// Two runs of the original on a flaky test, which differ.
    Repeated([Observed; 2]),
    /// The original and a faulty version.
    Compared {
        /// The original's run.
        original: Observed,
        /// The faulty version's.
        faulty: Observed,
        /// What the faulty version was allowed.
        limits: Limits,
    },
}

/// What one run did.
#[derive(Clone, Debug)]
pub struct Observed {
    /// How it ended.
    pub ending: Ending,
    /// Its steps, unless its build counts none.
    pub steps: Option<u64>,
    /// It is empty if the run was stopped.
    pub stdout: Vec<u8>,
    /// Only its end if the run was stopped.
    pub stderr: Vec<u8>,
    /// The files that it wrote or that the other run has otherwise. Paths start at the working folder or with `/tmp/`.
    pub files: BTreeMap<String, FileLeft>,
}

/// A file, a link or a folder that a run has left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileLeft {
    /// Its type and its permissions, as `stat` gives them.
    pub mode: u32,
    /// Its size in bytes.
    pub size: u64,
    /// Its content, or a link's target. Beyond 64 MiB for all files of a run, it is cut.
    pub content: Vec<u8>,
}
