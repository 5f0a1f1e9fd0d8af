//! The plain way to a kill matrix: one compile per mutant and one process per test.
//!
//! It shares the mutants' texts with the engine, and nothing that builds, runs or judges them.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use suitelab_analysis::{Language, Scope, Unit};
use suitelab_model::details::Outcome;
use suitelab_mutation::{Schemata, with_steps};
use suitelab_runner::Subject;
use tempfile::TempDir;

const OVER_BUDGET: i32 = 99;
const STEP_COUNTER: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
static unsigned long long steps, limit;
extern "C" void __sl_step() { if (++steps > limit) _exit(99); }
__attribute__((constructor(101))) static void start() {
    const rlimit memory = {256 << 20, 256 << 20}, core = {1, 1};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CORE, &core);
    limit = strtoull(getenv("STEP_LIMIT"), 0, 10);
}
__attribute__((destructor(101))) static void report() { fprintf(stderr, "%llu", steps); }
"#;

/// The folders of the bundled subjects under the workspace's `root`.
pub(crate) fn bundled_subjects(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root.join("subjects")).unwrap().map(|entry| entry.unwrap().path());
    let mut dirs: Vec<PathBuf> = entries.filter(|dir| dir.join("subject.toml").is_file()).collect();
    dirs.sort();
    dirs
}

/// A subject of one C++ file that reads stdin, with its original already run.
pub(crate) struct Naive {
    pub(crate) subject: Subject,
    pub(crate) schemata: Schemata,
    folder: TempDir,
    flags: Vec<String>,
    original: Vec<Output>,
}

impl Naive {
    pub(crate) fn new(dir: &Path) -> Self {
        let subject = Subject::load(dir).unwrap();
        let folder = TempDir::new().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("steps.cpp"), STEP_COUNTER).unwrap();
        assert!(compiler(folder.path()).args(["-O1", "-c", "steps.cpp"]).status().unwrap().success());
        for (index, test) in subject.tests.iter().enumerate() {
            fs::write(at(&format!("stdin{index}")), &test.stdin).unwrap();
        }
        let mut flags = subject.flags.clone();
        flags.extend(
            ["-O0", "-w", "-fwrapv", "-ffp-contract=off", "-D_GLIBCXX_ASSERTIONS", "-pipe", "-s"].map(String::from),
        );
        let unit = parse(&subject, &flags, &dir.join(&subject.sources[0]));
        let mut schemata = Schemata::plan(std::slice::from_ref(&unit), &subject.operators).unwrap();
        schemata.locate(std::slice::from_ref(&unit), |file| fs::read(subject.dir.join(file)).ok());
        let mut naive = Self { subject, schemata, folder, flags, original: Vec::new() };
        // The engine's own aids to speed, as far as the compiler has them.
        let original = with_steps(&unit);
        for extra in [&["-ftrivial-auto-var-init=zero", "-static", "-fuse-ld=gold"][..], &["-static"], &[]] {
            naive.flags.extend(extra.iter().map(|flag| flag.to_string()));
            if let Some(program) = naive.build(&original) {
                naive.original =
                    (0..naive.subject.tests.len()).map(|test| naive.run(&program, test, u64::MAX)).collect();
                return naive;
            }
            naive.flags.truncate(naive.flags.len() - extra.len());
        }
        panic!("{} does not build", dir.display());
    }

    /// Each test's outcome on the program with this text, or `None` if it does not compile.
    pub(crate) fn column(&self, text: &str) -> Option<Vec<Outcome>> {
        let program = self.build(text)?;
        let judge = |(test, original): (usize, &Output)| {
            let steps: u64 = String::from_utf8_lossy(&original.stderr).parse().unwrap();
            let run = self.run(&program, test, 10 * steps + 10_000);
            if run.status.code() == Some(OVER_BUDGET) || run.stdout.len() > 10 * original.stdout.len() + 10_000 {
                Outcome::OverBudget
            } else if run.status.signal().is_some() {
                Outcome::Crash
            } else if (run.status, &run.stdout) == (original.status, &original.stdout) {
                Outcome::Same
            } else {
                Outcome::Different
            }
        };
        Some(self.original.iter().enumerate().map(judge).collect())
    }

    /// The text, with steps, of another source for the subject.
    #[allow(dead_code, reason = "the benchmark builds no seeded fault")]
    pub(crate) fn prepare(&self, source: &str) -> String {
        let file = tempfile::Builder::new().suffix(".cpp").tempfile_in(&self.folder).unwrap();
        fs::write(&file, source).unwrap();
        with_steps(&parse(&self.subject, &self.flags, file.path()))
    }

    fn build(&self, text: &str) -> Option<TempDir> {
        let program = TempDir::new_in(&self.folder).unwrap();
        fs::write(program.path().join("version.ii"), text).unwrap();
        let mut command = compiler(program.path());
        command.args(&self.flags).args(["version.ii", "../steps.o"]).args(&self.subject.libs);
        command.output().unwrap().status.success().then_some(program)
    }

    fn run(&self, program: &TempDir, test: usize, step_limit: u64) -> Output {
        let stdin = File::open(self.folder.path().join(format!("stdin{test}"))).unwrap();
        let mut command = Command::new(program.path().join("a.out"));
        command.args(&self.subject.tests[test].args).env_clear().env("STEP_LIMIT", step_limit.to_string());
        command.stdin(stdin).output().unwrap()
    }
}

fn compiler(dir: &Path) -> Command {
    let words = std::env::var("CXX").unwrap_or_else(|_| "c++".into());
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("c++"));
    command.args(words).current_dir(dir);
    command
}

fn parse(subject: &Subject, flags: &[String], source: &Path) -> Unit {
    let output = compiler(&subject.dir).args(flags).arg("-E").arg(source.canonicalize().unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let root = subject.dir.canonicalize().unwrap();
    let scope = Scope { root, files: subject.files.clone(), functions: subject.functions.clone(), ..Scope::default() };
    Unit::parse(String::from_utf8(output.stdout).unwrap(), Language::Cpp, &scope).unwrap()
}
