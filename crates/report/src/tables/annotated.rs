//! Source files with their coverage and mutants beside each line.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use suitelab_model::details::{Mutant, Outcome};
use suitelab_model::{Criterion, Dataset, Result, Rows};
use suitelab_render::{Cell, Listing, ListingLine, Note, NoteKind};

use super::{headed, row, unmeasured};
use crate::piece::Piece;
use crate::scope::Scope;
use crate::words::counted;

kinds! {
    /// The measured files, each with a page of its lines, their coverage and their surviving mutants.
    Kind::table("annotated-source", Once(draw)).takes(&[Key::Subjects, Key::Suites]);
}

const HOW_TO_READ: &str = "Tests counts the tests that run the line, and is empty where the line has no measured \
    code. Killed counts its killed and its valid mutants. A surviving mutant is reached by a test and still not \
    killed. A note opens to its mutants or branches, which are shown with macros expanded.";

/// Where the counts of mutants stand among a file's [`totals`].
const OF_MUTANTS: Range<usize> = 4..8;

/// What one suite does on one line.
#[derive(Default)]
struct Facts<'a> {
    /// The tests that run it, if it has measured code.
    tests: Option<BTreeSet<u32>>,
    branches: usize,
    untaken: Vec<&'a str>,
    killed: usize,
    survived: Vec<&'a Mutant>,
    not_reached: Vec<&'a Mutant>,
    skipped: Vec<String>,
}

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    let coverage = ["Subject", "Suite", "File", "Lines", "Covered", "Branches", "Taken"];
    let mut table = headed(&coverage, ["Mutants", "Killed", "Survived", "Not reached", "Skipped"]);
    for &subject in &scope.subjects {
        let dataset = &subject.dataset;
        if dataset.details.sources.is_empty() {
            return Err(unmeasured("source text").context(&subject.name));
        }
        for (suite, tests) in scope.named_suites_or_pool(subject)? {
            let facts = gather(dataset, &tests);
            // Another tool may name the files differently, and then a count of 0 would be untrue.
            let has_places = |(&(file, _), facts): (&(&str, u32), &Facts)| {
                facts.mutants() > 0 && dataset.details.sources.contains_key(file)
            };
            let knows_mutants = facts.iter().any(has_places);
            for (file, text) in &dataset.details.sources {
                let on_line = |line| facts.get(&(file.as_str(), line));
                let all: Vec<&Facts> = (1..=text.len() as u32).filter_map(on_line).collect();
                let totals = totals(&all);
                let [lines, covered, branches, taken, mutants, killed, survived, not_reached, _] = totals;
                let mut summary = format!(
                    "Suite: {suite}, {}. Lines covered: {covered} of {lines}. Branches taken: {taken} of {branches}.",
                    counted(tests.len(), "test")
                );
                let mut counts = totals.map(Cell::from);
                if knows_mutants {
                    summary += &format!(
                        " Mutants killed: {killed} of {mutants}; survived: {survived}; not reached: {not_reached}."
                    );
                } else {
                    counts[OF_MUTANTS].fill(Cell::missing());
                }
                let lines = text.iter().zip(1..).map(|(text, line)| annotate(text, on_line(line))).collect();
                let listing =
                    Listing::new(format!("{}: {file}", subject.name), vec![summary, HOW_TO_READ.into()], lines);
                let cells = [Cell::text(file).listing(listing)].into_iter().chain(counts);
                table.row(row(&[&subject.name, &suite], cells));
            }
        }
    }
    let reading = "Each file's name leads to its annotated source. Lines are those with measured code, and mutants \
                   the valid ones. A mutant that survived was reached by a test. Skipped counts the pieces of code \
                   that could not be measured.";
    Ok(vec![Piece::table("Annotated source", reading, table)])
}

fn gather<'a>(dataset: &'a Dataset, tests: &[usize]) -> HashMap<(&'a str, u32), Facts<'a>> {
    let details = &dataset.details;
    let mut facts: HashMap<_, Facts> = HashMap::new();
    for criterion in [Criterion::Line, Criterion::Branch] {
        let Some(matrix) = dataset.criteria.get(criterion.name()) else { continue };
        let covering = Rows::select_rows(matrix, tests).transpose();
        let columns: HashMap<&String, usize> = matrix.columns().iter().zip(0..).collect();
        for requirement in details.requirements.iter().filter(|it| it.criterion == criterion) {
            let Some(&column) = columns.get(&requirement.requirement) else { continue };
            let line = facts.entry((requirement.file.as_str(), requirement.line)).or_default();
            if criterion == Criterion::Line {
                line.tests.get_or_insert_default().extend(covering.row(column));
            } else {
                line.branches += 1;
                line.untaken.extend(covering.row(column).is_empty().then_some(requirement.text.as_str()));
            }
        }
    }
    if let Some(kills) = &dataset.kills {
        let killers = Rows::select_rows(kills, tests).column_counts();
        let columns: HashMap<&String, usize> = kills.columns().iter().zip(0..).collect();
        for mutant in &details.mutants {
            let Some(&column) = columns.get(&mutant.mutant) else { continue };
            let line = facts.entry((mutant.file.as_str(), mutant.line)).or_default();
            let misses = |&test: &usize| {
                details.mutant_outcomes.get(test).and_then(|row| row.get(column)) == Some(&Outcome::NotReached)
            };
            match killers[column] {
                0 if tests.iter().all(misses) => line.not_reached.push(mutant),
                0 => line.survived.push(mutant),
                _ => line.killed += 1,
            }
        }
    }
    for skipped in &details.skipped {
        let function = if skipped.function.is_empty() { String::new() } else { format!(" ({})", skipped.function) };
        let line = facts.entry((skipped.file.as_str(), skipped.line)).or_default();
        line.skipped.push(format!("Not measured{function}: {}", skipped.reason));
    }
    facts
}

impl Facts<'_> {
    fn mutants(&self) -> usize {
        self.killed + self.survived.len() + self.not_reached.len()
    }
}

/// A file's counts, in the order of the table's columns.
fn totals(lines: &[&Facts]) -> [usize; 9] {
    let sum = |part: fn(&Facts) -> usize| lines.iter().map(|line| part(line)).sum();
    [
        sum(|it| it.tests.is_some().into()),
        sum(|it| it.tests.as_ref().is_some_and(|tests| !tests.is_empty()).into()),
        sum(|it| it.branches),
        sum(|it| it.branches - it.untaken.len()),
        sum(|it| it.mutants()),
        sum(|it| it.killed),
        sum(|it| it.survived.len()),
        sum(|it| it.not_reached.len()),
        sum(|it| it.skipped.len()),
    ]
}

fn annotate(text: &str, facts: Option<&Facts>) -> ListingLine {
    let mut line = ListingLine { text: text.into(), ..ListingLine::default() };
    let Some(facts) = facts else { return line };
    line.tests = facts.tests.as_ref().map(BTreeSet::len);
    (line.killed, line.mutants) = (facts.killed, facts.mutants());
    // That a line which never runs takes no branch goes without saying.
    if !facts.untaken.is_empty() && line.tests != Some(0) {
        let summary = format!("{} of {} branches taken", facts.branches - facts.untaken.len(), facts.branches);
        let untaken = facts.untaken.iter().map(|text| format!("Never: {text}")).collect();
        line.notes.push(Note::new(NoteKind::Branches, summary, untaken));
    }
    let diff = |it: &&Mutant| format!("{}, column {}\n− {}\n+ {}", it.operator, it.column, it.original, it.replacement);
    let alive =
        [(NoteKind::Survived, &facts.survived, "survived"), (NoteKind::NotReached, &facts.not_reached, "not reached")];
    for (kind, mutants, fate) in alive.into_iter().filter(|it| !it.1.is_empty()) {
        let summary = format!("{} {fate}", counted(mutants.len(), "mutant"));
        line.notes.push(Note::new(kind, summary, mutants.iter().map(diff).collect()));
    }
    line.notes.extend(facts.skipped.iter().map(|reason| Note::new(NoteKind::Skipped, reason, Vec::new())));
    line
}
