//! The JSON of mutation-testing-report-schema, which Stryker and other tools write.

mod schema;
mod suite;

use std::path::{Path, PathBuf};

use suitelab_model::{Error, Result};

use self::schema::{Entry, File, Record, Report, Status};
use self::suite::Tests;
use super::Imported;
use super::mutation_runs::{Extent, Run, Runs};
use crate::read_text;

const FULL_MATRIX: &str =
    "run StrykerJS with --disableBail --coverageAnalysis perTest, or Stryker.NET with --disable-bail";

/// Reads reports in mutation-testing-report-schema, versions 1 and 2.
pub fn stryker(paths: &[PathBuf]) -> Result<Imported> {
    let mut runs = Runs::default();
    for path in paths {
        add_report(&parse(path)?, path, &mut runs).map_err(|error| error.in_file(path))?;
    }
    runs.finish(FULL_MATRIX)
}

fn parse(path: &Path) -> Result<Report> {
    let report: Report = serde_json::from_str(&read_text(path)?).map_err(|error| {
        Error::input(format!("not a mutation testing report: {error}"))
            .at(path, error.line())
            .help("give the whole file of Stryker's json reporter")
    })?;
    if !matches!(report.schema_version.split('.').next(), Some("1" | "2")) {
        let error = Error::input(format!("schemaVersion is \"{}\", not 1 or 2", report.schema_version));
        return Err(error.in_file(path).help("use a later suitelab"));
    }
    Ok(report)
}

fn add_report(report: &Report, report_path: &Path, runs: &mut Runs) -> Result<()> {
    let mut tests = Tests::define(report, runs);
    let is_own = report.framework["name"] == "suitelab";
    let bails = !is_own && bails(report, runs);
    let (suite, mut ignored) = (WholeRuns::new(report, tests.numbers.len()), 0);
    for (path, file) in &report.files {
        let lines: Vec<&str> = file.source.iter().flat_map(|source| source.lines()).collect();
        let whole_run = suite.size(file);
        for Record(record) in &file.mutants {
            let entry = match record {
                Ok(entry) => entry,
                Err(problem) => {
                    runs.odd.add(Error::input(problem).in_file(report_path));
                    continue;
                }
            };
            let Some(status) = entry.validity() else {
                ignored += 1;
                continue;
            };
            let named = entry.killed_by.as_deref().unwrap_or_default();
            let killers: Vec<u32> = named.iter().filter_map(|id| tests.killer(id, runs)).collect();
            let covering = entry.covered_by.iter().flatten().map(|id| tests.number(id, runs));
            let covering: Vec<u32> = covering.chain(killers.iter().copied()).collect();
            let runs_all = suite.runs_all(entry);
            let is_whole = killers.len() == named.len() && !entry.stopped_early(whole_run.filter(|_| runs_all));
            let extent = match entry.status {
                Status::Survived | Status::NoCoverage => Extent::Complete,
                Status::Killed | Status::Timeout if killers.is_empty() => Extent::CutShort,
                Status::Killed if bails => Extent::FirstKiller,
                Status::Killed if is_whole => Extent::Complete,
                // suitelab stops one test, not the mutant's whole run.
                Status::Timeout if is_own => Extent::Complete,
                Status::Killed | Status::Timeout => Extent::CutShort,
                _ => Extent::NotRun,
            };
            let covering = match entry.status {
                Status::NoCoverage => Some(Vec::new()),
                _ => Some(covering).filter(|_| !runs_all),
            };
            runs.add(Run { mutant: entry.mutant(path, &lines, status), extent, killers, covering, ..Run::default() });
        }
    }
    tests.warn(runs);
    if ignored > 0 {
        runs.warnings.push(format!("mutants that the tool ignored are left out: {ignored}"));
    }
    runs.end_report(FULL_MATRIX)
}

/// The mutants on which the tool runs the whole suite, and not only the tests that cover them.
struct WholeRuns {
    ignores_static: bool,
    /// How many tests such a run completes if none is blocked.
    size: Option<f64>,
}

impl WholeRuns {
    fn new(report: &Report, defined: usize) -> Self {
        let mut whole = Self { ignores_static: report.config["ignoreStatic"] == true, size: None };
        // Jest runs only the test files that import the mutant's, and a hook that fails there fails each of its tests.
        if report.config["testRunner"] != "jest" {
            let entries = || report.files.values().flat_map(File::entries);
            let most = entries().filter_map(|entry| entry.tests_completed).fold(defined as f64, f64::max);
            whole.size = whole.completed_by_survivors(entries()).or(Some(most));
        }
        whole
    }

    /// A static mutant acts on every test, and an empty list means that coverage was not measured.
    fn runs_all(&self, entry: &Entry) -> bool {
        entry.is_static == Some(true) && !self.ignores_static || entry.covered_by.as_ref().is_none_or(Vec::is_empty)
    }

    /// A survivor shows the number best, as the report also defines tests that are skipped.
    fn completed_by_survivors<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Option<f64> {
        let survivors = entries.filter(|entry| entry.status == Status::Survived && self.runs_all(entry));
        survivors.filter_map(|entry| entry.tests_completed).reduce(f64::max)
    }

    fn size(&self, file: &File) -> Option<f64> {
        self.completed_by_survivors(file.entries()).or(self.size)
    }
}

/// Whether the tool stopped at a mutant's first killer. The schema has no field for it.
fn bails(report: &Report, runs: &mut Runs) -> bool {
    if let Some(disabled) = report.config["disableBail"].as_bool() {
        return !disabled;
    }
    let killed = || report.files.values().flat_map(File::entries).filter(|entry| entry.status == Status::Killed);
    let lists_several = killed().any(|entry| entry.killed_by.as_ref().is_some_and(|killers| killers.len() > 1));
    if !lists_several || killed().any(|entry| entry.stopped_early(None)) {
        return true;
    }
    let caveat = "The report does not say whether every test ran on each killed mutant. It lists several killers for \
                  some, so the lists are taken as complete.";
    if !runs.caveats.iter().any(|stated| stated == caveat) {
        runs.caveats.push(caveat.into());
    }
    false
}
