//! Builds schemata and single mutants with the system's compiler, and runs them.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use suitelab_analysis::{Language, Scope, Unit};
use suitelab_mutation::Schemata;
use tempfile::TempDir;

pub(crate) const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/behaviour/programs");

pub(crate) struct Subject {
    dir: TempDir,
    compiler: &'static str,
    language: Language,
    pub(crate) units: Vec<Unit>,
}

/// A run that ended by itself has its output and steps; a stopped one has only its status.
#[derive(Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) output: String,
    pub(crate) steps: Option<usize>,
}

pub(crate) struct Built {
    pub(crate) binary: PathBuf,
    pub(crate) dropped: BTreeSet<usize>,
}

impl Subject {
    /// Headers are written but not compiled. An empty `functions` measures all.
    pub(crate) fn new(compiler: &'static str, files: &[(&str, &str)], functions: &[&str]) -> Self {
        let language = if files[0].0.ends_with(".cpp") { Language::Cpp } else { Language::C };
        let mut subject = Self { dir: TempDir::new().unwrap(), compiler, language, units: Vec::new() };
        let root = subject.dir.path().to_owned();
        files.iter().for_each(|(name, text)| fs::write(root.join(name), text).unwrap());
        let scope = Scope { root, functions: functions.iter().map(|&name| name.into()).collect(), ..Scope::default() };
        for (name, _) in files.iter().filter(|(name, _)| !name.ends_with(".h")) {
            let text = subject.compile(&["-E", name]).unwrap();
            subject.units.push(Unit::parse(text, language, &scope).unwrap());
        }
        subject.compile(&["-c", &format!("{FILES}/runtime.c")]).unwrap();
        subject
    }

    fn compile(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(self.compiler);
        command.current_dir(self.dir.path()).env("LC_ALL", "C").args(["-w", "-O0", "-fwrapv"]);
        command.arg(if self.language == Language::Cpp { "-std=c++17" } else { "-std=gnu89" });
        command.args(self.compiler.contains("clang").then_some("-ferror-limit=0"));
        let output = command.args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    pub(crate) fn build(&self, name: &str, sources: &[String]) -> Result<PathBuf, String> {
        let extension = if self.language == Language::Cpp { "ii" } else { "i" };
        let files: Vec<String> = (0..sources.len()).map(|index| format!("{name}-{index}.{extension}")).collect();
        files.iter().zip(sources).for_each(|(file, text)| fs::write(self.dir.path().join(file), text).unwrap());
        let arguments: Vec<&str> = files.iter().map(String::as_str).chain(["runtime.o", "-o", name]).collect();
        self.compile(&arguments).map(|_| self.dir.path().join(name))
    }

    pub(crate) fn build_schemata(&self, schemata: &Schemata) -> Built {
        let mut dropped = BTreeSet::new();
        loop {
            let sources: Vec<String> = (0..self.units.len()).map(|unit| schemata.source(unit, &dropped)).collect();
            match self.build("schemata", &sources) {
                Ok(binary) => return Built { binary, dropped },
                Err(stderr) => {
                    assert!(!schemata.blamed(&stderr).is_subset(&dropped), "{stderr}");
                    dropped.extend(schemata.blamed(&stderr));
                }
            }
        }
    }
}

/// Runs the mutant of that index, or the original, and returns also the mutants marked as reached.
pub(crate) fn run(binary: &Path, mutant: Option<usize>, input: &str) -> (Run, BTreeSet<usize>) {
    let mut command = Command::new(binary);
    command.env("MUTANT", mutant.map_or(0, |index| index + 1).to_string());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program may end without reading.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let ended = child.wait_with_output().unwrap();
    let report = String::from_utf8_lossy(&ended.stderr);
    let mut numbers = report.split(' ').map_while(|number| number.parse().ok());
    let steps = numbers.next();
    let output = steps.map_or(String::new(), |_| String::from_utf8_lossy(&ended.stdout).into_owned());
    (Run { status: ended.status.code(), output, steps }, numbers.collect())
}
