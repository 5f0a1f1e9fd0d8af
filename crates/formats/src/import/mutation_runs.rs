//! What mutation tools report of each mutant, as a kill matrix that claims no more than they do.

use std::collections::{BTreeSet, HashMap, HashSet};

use suitelab_model::details::{Mutant, MutantStatus, Requirement};
use suitelab_model::words::first_few;
use suitelab_model::{Criterion, Dataset, Error, Result, canonical_name};

use super::Imported;
use super::cells::{Cells, Names};
use super::odd::Odd;

/// The criterion whose requirements are the mutants, each met by the tests that reach it.
const CRITERION: &str = Criterion::MutantCoverage.name();
/// Unknown cells are stored one by one, so a small file can ask for much memory.
const MAX_UNKNOWN: usize = 200_000_000;

/// How much of a mutant's column the tool knows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Extent {
    /// Every test that could kill it ran.
    Complete,
    /// The run stopped at a killer.
    FirstKiller,
    /// It was detected, by a time-out for example, and other tests may not have run.
    CutShort,
    #[default]
    NotRun,
}

/// One mutant's results. Tests are numbered by [`Runs::test`].
#[derive(Default)]
pub(super) struct Run {
    pub(super) mutant: Mutant,
    pub(super) extent: Extent,
    pub(super) killers: Vec<u32>,
    /// Tests that are known to pass, which matters where the run is not complete.
    pub(super) passed: Vec<u32>,
    /// The tests that reach it, if the tool says so.
    pub(super) covering: Option<Vec<u32>>,
    /// Further tests that may reach it.
    pub(super) unsure: Vec<u32>,
}

impl Run {
    /// A mutant that was detected, and that only one test can have detected, is that test's kill.
    fn credit_sole_candidate(&mut self) {
        let is_unclaimed = self.killers.is_empty() && matches!(self.extent, Extent::FirstKiller | Extent::CutShort);
        let Some(covering) = self.covering.as_ref().filter(|_| is_unclaimed) else { return };
        let mut candidates = covering.iter().chain(&self.unsure).filter(|test| !self.passed.contains(test));
        if let Some(&first) = candidates.next()
            && candidates.all(|&other| other == first)
        {
            (self.killers, self.extent) = (vec![first], Extent::Complete);
        }
    }
}

#[derive(Default)]
struct Report {
    /// Each with its first spelling.
    tests: HashMap<u32, String>,
    runs: Vec<Run>,
}

/// The runs of one or more reports, which share tests by name.
#[derive(Default)]
pub(super) struct Runs {
    tests: Names,
    done: Vec<Report>,
    current: Report,
    /// Names that a report also has in another Unicode form.
    respelled: BTreeSet<String>,
    /// Records of mutants that make no sense.
    pub(super) odd: Odd,
    pub(super) warnings: Vec<String>,
    pub(super) caveats: Vec<String>,
}

impl Runs {
    /// Makes a test part of the current report.
    pub(super) fn test(&mut self, name: &str) -> u32 {
        let test = self.tests.number(name);
        if self.current.tests.entry(test).or_insert_with(|| name.to_owned()) != name {
            self.respelled.insert(name.to_owned());
        }
        test
    }

    pub(super) fn add(&mut self, mut run: Run) {
        run.credit_sole_candidate();
        self.current.runs.push(run);
    }

    /// `help` says how to make the tool name its tests.
    pub(super) fn end_report(&mut self, help: &str) -> Result<()> {
        let mut report = std::mem::take(&mut self.current);
        if report.runs.is_empty()
            && let Some(problem) = self.odd.first()
        {
            return Err(problem.help("no mutant of the report can be read; check that it comes from this tool"));
        }
        if !report.runs.iter().any(|run| run.mutant.status == MutantStatus::Valid) {
            return Err(Error::input("the report holds no valid mutant").help("check what the tool was set to mutate"));
        }
        if report.tests.is_empty() {
            return Err(Error::input("the report names no test, so it cannot say which kill a mutant").help(help));
        }
        let (mut ids, mut renamed) = (Namesakes::default(), Vec::new());
        for Run { mutant, .. } in &mut report.runs {
            let id = ids.name(&mutant.mutant);
            if id != mutant.mutant {
                renamed.push(id.clone());
                mutant.mutant = id;
            }
        }
        if !renamed.is_empty() {
            self.warnings.push(format!("mutants that share an id were renamed: {}", some_of(&renamed)));
        }
        self.done.push(report);
        Ok(())
    }

    /// `full_matrix` says how to make the tool write every killer.
    pub(super) fn finish(mut self, full_matrix: &str) -> Result<Imported> {
        self.state_limits(full_matrix);
        let mut dataset = Dataset::new(self.tests.into_vec());
        let (tests, several) = (dataset.tests.len(), self.done.len() > 1);
        let covered = self.done.iter().flat_map(|report| &report.runs).any(|run| {
            run.mutant.status == MutantStatus::Valid && run.covering.as_ref().is_some_and(|tests| !tests.is_empty())
        });
        let (mut kills, mut coverage, mut unknown) = (Cells::default(), Cells::default(), 0);
        for (report, number) in self.done.into_iter().zip(1..) {
            let absent: Vec<u32> = (0..tests as u32).filter(|test| !report.tests.contains_key(test)).collect();
            let present: Vec<u32> = report.tests.into_keys().collect();
            for mut run in report.runs {
                if several {
                    run.mutant.mutant = format!("{number}:{}", run.mutant.mutant);
                }
                if run.mutant.status == MutantStatus::Valid {
                    let name = &run.mutant.mutant;
                    let passed: HashSet<&u32> = run.passed.iter().collect();
                    let open = run.covering.as_ref().unwrap_or(&present).iter().chain(&run.unsure);
                    let open =
                        open.take_while(|_| run.extent != Extent::Complete).filter(|test| !passed.contains(test));
                    unknown += add_column(&mut kills, name, &run.killers, open.chain(&absent));
                    if covered {
                        let (ones, open) = match &run.covering {
                            Some(covering) => (covering.clone(), &run.unsure[..]),
                            None => ([&run.killers[..], &run.passed].concat(), &present[..]),
                        };
                        unknown += add_column(&mut coverage, name, &ones, open.iter().chain(&absent));
                        dataset.details.requirements.push(requirement(&run.mutant));
                    }
                }
                if unknown > MAX_UNKNOWN {
                    let error = Error::input(format!("more cells are unknown than the limit of {MAX_UNKNOWN}"));
                    return Err(error.help(format!("import one module at a time, or {full_matrix}")));
                }
                dataset.details.mutants.push(run.mutant);
            }
        }
        dataset.kills = Some(kills.into_matrix(tests));
        if covered {
            dataset.criteria.insert(CRITERION.into(), coverage.into_matrix(tests));
        }
        dataset.caveats = self.caveats;
        Ok(Imported { warnings: self.warnings, ..dataset.into() })
    }

    fn state_limits(&mut self, full_matrix: &str) {
        let all = || self.done.iter().flat_map(|report| &report.runs);
        let valid = || all().filter(|run| run.mutant.status == MutantStatus::Valid);
        let count =
            |extent, named: bool| valid().filter(|run| run.extent == extent && run.killers.is_empty() != named).count();
        let total = valid().count();
        let mut caveat = |count: usize, what: &str| {
            if count > 0 {
                self.caveats.push(format!("For {count} of {total} mutants {what}."));
            }
        };
        let first = count(Extent::FirstKiller, true);
        caveat(
            first,
            "the tool stopped at the first killer, so this is not a kill matrix: other tests may kill them too, \
             and scores of a reduced or reordered suite are not reliable",
        );
        caveat(count(Extent::CutShort, true), "the run was cut short, so more tests may kill them than are listed");
        caveat(
            count(Extent::CutShort, false) + count(Extent::FirstKiller, false),
            "the tool reports a time-out or a kill but names no test, so no test gets the credit",
        );
        caveat(count(Extent::NotRun, false), "no test was run");

        let mut places = HashMap::new();
        let mut repeated = 0;
        for (number, report) in self.done.iter().enumerate() {
            for Run { mutant, .. } in report.runs.iter().filter(|run| run.mutant.status == MutantStatus::Valid) {
                let place =
                    (&mutant.file, mutant.line, mutant.column, &mutant.function, &mutant.operator, &mutant.replacement);
                repeated += usize::from(*places.entry(place).or_insert(number) != number);
            }
        }
        caveat(repeated, "an earlier report has the same change at the same place, so they count more than once");

        if self.odd.count > 0 {
            let (odd, all) = (self.odd.count, self.odd.count + all().count());
            self.caveats
                .push(format!("For {odd} of {all} mutants the tool's record makes no sense, so they are left out."));
        }
        self.warnings.extend(self.odd.warning("odd mutants are passed over"));
        if !self.respelled.is_empty() {
            let names = some_of(&Vec::from_iter(&self.respelled));
            self.warnings.push(format!("names that differ only in their Unicode form are one test: {names}"));
        }
        if first > 0 {
            self.warnings.push(format!("for a full kill matrix, {full_matrix}"));
        }
        let left_out = all().count() - total;
        if left_out > 0 {
            self.warnings.push(format!(
                "invalid, duplicate or equivalent mutants are in details/mutants.csv only: {left_out} of {}",
                left_out + total
            ));
        }
    }
}

/// Returns the number of `unknown` tests.
fn add_column<'a>(cells: &mut Cells, name: &str, ones: &[u32], unknown: impl Iterator<Item = &'a u32>) -> usize {
    let column = cells.columns.number(name);
    ones.iter().for_each(|&test| cells.set(test, column));
    unknown.fold(0, |count, &test| {
        cells.set_unknown(test, column);
        count + 1
    })
}

fn requirement(mutant: &Mutant) -> Requirement {
    Requirement {
        criterion: CRITERION.into(),
        requirement: mutant.mutant.clone(),
        file: mutant.file.clone(),
        line: mutant.line,
        function: mutant.function.clone(),
        text: format!("reach the {} mutant", mutant.operator),
    }
}

/// Lists of tests hold one name a line.
pub(super) fn one_line(name: &str) -> String {
    name.trim().replace("\r\n", " ").replace(['\r', '\n'], " ")
}

/// Tells equal names apart as `NAME`, `NAME #2`, ….
#[derive(Default)]
pub(super) struct Namesakes {
    /// The last count that was tried after each name given out.
    counts: HashMap<String, usize>,
}

impl Namesakes {
    pub(super) fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.counts.contains_key(&*canonical_name(&name)) {
            let count = self.counts.entry(canonical_name(wanted).into_owned()).or_default();
            *count += 1;
            name = format!("{wanted} #{count}");
        }
        self.counts.insert(canonical_name(&name).into_owned(), 1);
        name
    }
}

/// The first few names, for a warning.
pub(super) fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    const SHOWN: usize = 3;
    first_few(&Vec::from_iter(names.iter().map(|name| format!("\"{}\"", name.as_ref()))), SHOWN)
}
