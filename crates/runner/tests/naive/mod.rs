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
void step(void) __asm__("__sl_step");
void step(void) { if (++steps > limit) _exit(99); }
__attribute__((constructor(101))) static void start(void) {
    const struct rlimit memory = {256 << 20, 256 << 20}, core = {1, 1};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CORE, &core);
    alarm(10);
    limit = strtoull(getenv("STEP_LIMIT"), 0, 10);
}
__attribute__((destructor(101))) static void report(void) { fprintf(stderr, "\n%llu", steps); }
"#;

/// The folders of the bundled subjects under the workspace's `root`.
#[allow(dead_code, reason = "one benchmark is given its subjects")]
pub(crate) fn bundled_subjects(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root.join("subjects")).unwrap().map(|entry| entry.unwrap().path());
    let mut dirs: Vec<PathBuf> = entries.filter(|dir| dir.join("subject.toml").is_file()).collect();
    dirs.sort();
    dirs
}

/// A subject in one language, with its original already run.
pub(crate) struct Naive {
    pub(crate) subject: Subject,
    pub(crate) schemata: Schemata,
    language: Language,
    folder: TempDir,
    flags: Vec<String>,
    original: Vec<Output>,
}

impl Naive {
    pub(crate) fn new(dir: &Path) -> Self {
        let (subject, folder) = (Subject::load(dir).unwrap(), TempDir::new().unwrap());
        let language = if subject.sources[0].ends_with(".c") { Language::C } else { Language::Cpp };
        for (index, test) in subject.tests.iter().enumerate() {
            let own = test.files.iter().map(|(name, bytes)| (format!("test{index}/{name}"), bytes));
            for (name, bytes) in own.chain([(format!("test{index}/.stdin"), &test.stdin)]) {
                let path = folder.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, bytes)).unwrap();
            }
        }
        let mut flags = subject.flags.clone();
        flags.extend(
            ["-O0", "-w", "-fwrapv", "-ffp-contract=off", "-D_GLIBCXX_ASSERTIONS", "-pipe", "-s"].map(String::from),
        );
        let units =
            Vec::from_iter(subject.sources.iter().map(|source| parse(&subject, language, &flags, &dir.join(source))));
        let mut schemata = Schemata::plan(&units, &subject.operators).unwrap();
        schemata.locate(&units, |file| fs::read(subject.dir.join(file)).ok());
        fs::write(folder.path().join("steps.c"), STEP_COUNTER).unwrap();
        assert!(compiler(language, folder.path()).args(["-O1", "-c", "steps.c"]).status().unwrap().success());
        let mut naive = Self { subject, schemata, language, folder, flags, original: Vec::new() };
        // The engine's own aids to speed, as far as the compiler has them.
        let original: Vec<(usize, String)> = units.iter().map(with_steps).enumerate().collect();
        for extra in [&["-ftrivial-auto-var-init=zero", "-static", "-fuse-ld=gold"][..], &["-static"], &[]] {
            naive.flags.extend(extra.iter().map(|flag| flag.to_string()));
            let sources = naive.write(naive.folder.path(), &original);
            compiler(language, naive.folder.path()).args(&naive.flags).arg("-c").args(sources).output().unwrap();
            if let Some(program) = naive.build(&[]) {
                naive.original =
                    (0..naive.subject.tests.len()).map(|test| naive.run(&program, test, u64::MAX)).collect();
                return naive;
            }
            naive.flags.truncate(naive.flags.len() - extra.len());
        }
        panic!("{} does not build", dir.display());
    }

    /// Each test's outcome on the program in which some units have these texts, or `None` if it does not compile.
    pub(crate) fn column(&self, changes: &[(usize, String)]) -> Option<Vec<Outcome>> {
        let program = self.build(changes)?;
        let judge = |(test, original): (usize, &Output)| {
            // An original that crashes reports none.
            let steps = String::from_utf8_lossy(&original.stderr).lines().last().and_then(|last| last.parse().ok());
            let run = self.run(&program, test, 10 * steps.unwrap_or(0u64) + 10_000);
            if run.status.code() == Some(OVER_BUDGET) || run.stdout.len() > 10 * original.stdout.len() + 10_000 {
                Outcome::OverBudget
            } else if (run.status, &run.stdout) == (original.status, &original.stdout) {
                Outcome::Same
            } else if run.status.signal().is_some() {
                Outcome::Crash
            } else {
                Outcome::Different
            }
        };
        Some(self.original.iter().enumerate().map(judge).collect())
    }

    /// The text, with steps, of another source for the subject.
    #[allow(dead_code, reason = "the benchmarks build no seeded fault")]
    pub(crate) fn prepare(&self, source: &str) -> String {
        let file = tempfile::Builder::new().suffix(".cpp").tempfile_in(&self.folder).unwrap();
        fs::write(&file, source).unwrap();
        with_steps(&parse(&self.subject, self.language, &self.flags, file.path()))
    }

    /// Writes some units into a folder, and returns their names.
    fn write(&self, folder: &Path, units: &[(usize, String)]) -> Vec<String> {
        let write = |(unit, text): &(usize, String)| {
            let name = format!("unit{unit}.{}", if self.language == Language::C { "i" } else { "ii" });
            fs::write(folder.join(&name), text).unwrap();
            name
        };
        units.iter().map(write).collect()
    }

    fn build(&self, changes: &[(usize, String)]) -> Option<TempDir> {
        let program = TempDir::new_in(&self.folder).unwrap();
        let unchanged = (0..self.subject.sources.len()).filter(|unit| changes.iter().all(|change| change.0 != *unit));
        let mut command = compiler(self.language, program.path());
        command.args(&self.flags).args(self.write(program.path(), changes));
        command.args(unchanged.map(|unit| format!("../unit{unit}.o"))).arg("../steps.o").args(&self.subject.libs);
        command.arg("-lm").output().unwrap().status.success().then_some(program)
    }

    fn run(&self, program: &TempDir, test: usize, step_limit: u64) -> Output {
        let folder = self.folder.path().join(format!("test{test}"));
        let mut command = Command::new(program.path().join("a.out"));
        command.args(&self.subject.tests[test].args).env_clear().env("STEP_LIMIT", step_limit.to_string());
        command.stdin(File::open(folder.join(".stdin")).unwrap()).current_dir(folder).output().unwrap()
    }
}

fn compiler(language: Language, dir: &Path) -> Command {
    let (variable, usual) = if language == Language::C { ("CC", "cc") } else { ("CXX", "c++") };
    let words = std::env::var(variable).unwrap_or_default();
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(usual));
    command.args(words).current_dir(dir);
    command
}

fn parse(subject: &Subject, language: Language, flags: &[String], source: &Path) -> Unit {
    let mut command = compiler(language, &subject.dir);
    let output = command.args(flags).arg("-E").arg(source.canonicalize().unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let root = subject.dir.canonicalize().unwrap();
    let scope = Scope { root, files: subject.files.clone(), functions: subject.functions.clone(), ..Scope::default() };
    Unit::parse(String::from_utf8_lossy(&output.stdout).into_owned(), language, &scope).unwrap()
}
