//! Tables of how well suites kill all of a subject's mutants, split or not.

use std::collections::HashMap;

use suitelab_experiment::Subject;
use suitelab_experiment::exhibit::Grouping;
use suitelab_model::details::{Mutant, MutantStatus, Outcome};
use suitelab_model::{
    Criterion, Dataset, Distinguisher, Error, Matrix, Metric, Result, mutation_score, subsuming_columns,
};
use suitelab_render::{Cell, Table};

use super::{headed, row};
use crate::piece::{Piece, one_of};
use crate::scope::Scope;
use crate::words::counted;

kinds! {
    /// The mutants that each suite and each test kills, with their scores.
    Kind::table("adequacy", Once(adequacy)).takes(&[Key::Subjects, Key::Suites, Key::By]).printed(None);
    /// The mutants that a suite does not kill.
    Kind::table("survivors", EachSubject(survivors)).takes(&[Key::Suites]);
}

const SCORES: [Metric; 3] = [Metric::MutationScore, Metric::SubsumingScore, Metric::DistinguishingScore];
const UNCOUNTED: [MutantStatus; 3] = [MutantStatus::Invalid, MutantStatus::Duplicate, MutantStatus::Equivalent];

/// The text of the statements on each line of each file.
type Statements<'a> = HashMap<(&'a str, u32), Vec<&'a String>>;

pub(crate) fn kills(subject: &Subject) -> Result<&Matrix> {
    let none = || Error::input("it has no mutants").help("add kills.csv to the dataset, or name other subjects");
    subject.dataset.kills.as_ref().ok_or_else(none)
}

/// The selected suites by name; the pool stands in for random suites of which none is named.
fn suites<'a>(scope: &Scope<'a>, subject: &'a Subject) -> Result<Vec<(String, Vec<usize>)>> {
    if scope.design.suites.is_random() { scope.named_suites_or_pool(subject) } else { scope.named_suites(subject) }
}

fn with_scores(first: &[&str]) -> Table {
    headed(first, SCORES.map(|metric| format!("{} (%)", metric.title())))
}

fn adequacy(scope: &Scope) -> Result<Vec<Piece>> {
    if scope.exhibit.by.is_some_and(|by| by != Grouping::Suite) {
        return Err(Error::input("adequacy is shown by suite and by test").help("write by = \"suite\", or remove it"));
    }
    let counts = ["Generated", "Invalid", "Duplicate", "Equivalent", "Valid", "Killed", "Uniquely killed"];
    let mut by_suite = with_scores(&[&["Subject", "Suite", "Tests"], &counts[..]].concat());
    let mut by_test = Vec::new();
    for &subject in &scope.subjects {
        let kills = kills(subject).map_err(|error| error.context(&subject.name))?;
        let (subsuming, distinguisher) = (kills.select_columns(&subsuming_columns(kills)), Distinguisher::new(kills));
        let scores = |tests: &[usize]| {
            [mutation_score(kills, tests), mutation_score(&subsuming, tests), distinguisher.score(tests)]
                .map(|score| Cell::number(score, 2))
        };
        let suites = suites(scope, subject)?;
        for (name, tests) in &suites {
            let killers = kills.select_rows(tests).column_counts();
            let mutants = |wanted: fn(&&u32) -> bool| killers.iter().filter(wanted).count();
            let killed = [kills.width(), mutants(|&&n| n > 0), mutants(|&&n| n == 1)].map(Cell::from);
            let cells = [tests.len().into()].into_iter().chain(generated(&subject.dataset)).chain(killed);
            by_suite.row(row(&[&subject.name, name], cells.chain(scores(tests))));
            if scope.exhibit.by.is_some() {
                continue;
            }

            let mut table = with_scores(&["Test", "Killed", "Uniquely killed"]);
            for &test in tests {
                let unique = kills.row(test).iter().filter(|&&mutant| killers[mutant as usize] == 1).count();
                let counts = [kills.row(test).len(), unique].map(Cell::from);
                table.row(row(&[&subject.dataset.tests[test]], counts.into_iter().chain(scores(&[test]))));
            }
            let reading = format!(
                "Each test alone, over all {}. No other test of the suite kills those that it kills uniquely. One \
                 test can only part the mutants that it kills from the rest, so its distinguishing score is low.",
                counted(kills.width(), "valid mutant")
            );
            let piece = Piece::table("Mutation adequacy", reading, table).about(Some("by test"));
            by_test.push(scope.of_subject(piece.about(one_of(&suites, name)), subject));
        }
    }
    let reading = "Over all valid mutants: those generated, less those that are invalid, duplicates or proved \
                   equivalent. A uniquely killed mutant is killed by one test of the suite. The subsuming score \
                   counts only the mutants that subsume the others over the whole pool. The distinguishing score is \
                   the number of distinct sets of killing tests, with the original's empty one, over the mutants \
                   plus one.";
    Ok([Piece::table("Mutation adequacy", reading, by_suite)].into_iter().chain(by_test).collect())
}

/// How many mutants were generated, and how many do not count for each reason; unknown unless they were measured.
fn generated(dataset: &Dataset) -> impl Iterator<Item = Cell> {
    let mutants = &dataset.details.mutants;
    let uncounted = UNCOUNTED.map(|status| mutants.iter().filter(|mutant| mutant.status == status).count());
    [mutants.len()].into_iter().chain(uncounted).map(|count| (!mutants.is_empty()).then_some(count).into())
}

fn survivors(scope: &Scope, subject: &Subject) -> Result<Vec<Piece>> {
    const TITLE: &str = "Surviving mutants";
    let (kills, details) = (kills(subject)?, &subject.dataset.details);
    let known: HashMap<&String, &Mutant> = details.mutants.iter().map(|mutant| (&mutant.mutant, mutant)).collect();
    let mut statements: Statements = HashMap::new();
    for statement in details.requirements.iter().filter(|requirement| requirement.criterion == Criterion::Statement) {
        statements.entry((&statement.file, statement.line)).or_default().push(&statement.text);
    }
    let in_pool = kills.column_counts();
    let suites = suites(scope, subject)?;
    let piece = |tests: &[usize]| {
        let cells = kills.select_rows(tests);
        let (killers, unknown) = (cells.column_counts(), cells.unknown().map(|cells| cells.column_counts()));
        let (alive, open): (Vec<usize>, Vec<usize>) = (0..kills.width())
            .filter(|&column| killers[column] == 0)
            .partition(|&column| unknown.as_ref().is_none_or(|unknown| unknown[column] == 0));
        if alive.is_empty() {
            let reason = if open.is_empty() { "the suite kills every mutant" } else { "no mutant is known to survive" };
            return Piece::withheld(TITLE, reason);
        }
        let mut table =
            Table::new(["Mutant", "Statement", "Original (−)", "Mutated (+)", "Reached", "Killers in the pool"]);
        for &column in &alive {
            let mutant = &kills.columns()[column];
            let change = known.get(mutant).map(|mutant| change(&statements, mutant));
            let change = change.unwrap_or_else(|| [mutant.into(), Cell::missing(), Cell::missing(), Cell::missing()]);
            let outcomes = tests.iter().map(|&test| details.mutant_outcomes.get(test)?.get(column));
            let outcomes: Option<Vec<&Outcome>> = outcomes.collect();
            let reached = outcomes.map(|all| all.iter().any(|&&outcome| outcome != Outcome::NotReached));
            table.row(change.into_iter().chain([reached.into(), (in_pool[column] as usize).into()]));
        }
        let mut reading = format!(
            "No test of the suite kills these {} of all {}. Each replaces the original text with the mutated \
             one at its file, line and column. One that is not reached needs a test that runs its code. One \
             that no test of the pool kills may be equivalent.",
            alive.len(),
            counted(kills.width(), "valid mutant"),
        );
        if !open.is_empty() {
            reading += &format!(" Left out: {} with no known killer and unknown cells.", counted(open.len(), "mutant"));
        }
        Piece::table(TITLE, reading, table)
    };
    Ok(suites.iter().map(|(name, tests)| piece(tests).about(one_of(&suites, name))).collect())
}

/// A mutant's place and operator, the statement that holds it, and its text before and after.
fn change(statements: &Statements, mutant: &Mutant) -> [Cell; 4] {
    let Mutant { file, line, column, operator, original, replacement, .. } = mutant;
    let on_line = statements.get(&(file.as_str(), *line)).into_iter().flatten().copied();
    let holders: Vec<&String> = on_line.filter(|text| text.contains(original)).collect();
    let statement = if let [only] = holders[..] { Some(only) } else { None };
    [format!("{file}:{line}:{column} {operator}").into(), statement.into(), original.into(), replacement.into()]
}
