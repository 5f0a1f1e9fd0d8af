//! PIT's `mutations.xml`.

mod containers;
mod names;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use suitelab_model::Result;
use suitelab_model::details::{Mutant, MutantStatus};

use self::containers::{Listed, Lists};
use super::Imported;
use super::mutation_runs::{Extent, Run, Runs};
use crate::xml::{Element, Xml};

const FULL_MATRIX: &str = "run PIT with fullMutationMatrix=true and outputFormats=XML, and without history";

/// One `<mutation>`.
struct Mutation {
    mutant: Mutant,
    fate: Fate,
    lists: Lists,
    /// Whether it has the lists of a full matrix.
    is_full: bool,
    ran_no_test: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Killed,
    Survived,
    Uncovered,
    Stopped,
    NotRun,
}

/// Reads PIT reports, each a `mutations.xml` or the folder that holds it.
pub fn pit(paths: &[PathBuf]) -> Result<Imported> {
    let (mut runs, mut listed, mut reports) = (Runs::default(), Listed::default(), Vec::new());
    for path in paths {
        let path = if path.is_dir() { path.join("mutations.xml") } else { path.clone() };
        reports.push((read_report(&path, &mut listed, &mut runs)?, path));
    }
    // Only all the lists together show which tests a container holds.
    let warnings = listed.settle(reports.iter().flat_map(|(report, _)| report).map(|mutation| &mutation.lists));
    runs.warnings.extend(warnings);
    for (report, path) in reports {
        let mut tests = HashMap::new();
        for number in report.iter().flat_map(|mutation| mutation.lists.all()).filter(|&name| listed.is_test(name)) {
            tests.entry(number).or_insert_with(|| runs.test(listed.name(number)));
        }
        report.into_iter().for_each(|mutation| runs.add(run(mutation, &listed, &tests)));
        runs.end_report(FULL_MATRIX).map_err(|error| error.in_file(&path))?;
    }
    let mut imported = runs.finish(FULL_MATRIX)?;
    names::shorten(&mut imported.dataset.tests);
    Ok(imported)
}

fn read_report(path: &Path, listed: &mut Listed, runs: &mut Runs) -> Result<Vec<Mutation>> {
    let (mut xml, root) = Xml::open(path, &["mutations"], "PIT's mutations.xml")?;
    let (mut mutations, mut count) = (Vec::new(), 0);
    while let Some(element) = xml.child(&root)? {
        if element.name() == "mutation" {
            count += 1;
            let mut mutation = read_fields(&mut xml, &element, listed)?;
            mutation.mutant.mutant = format!("M{count}");
            match read_status(&xml, &element, &mut mutation) {
                Ok(()) => mutations.push(mutation),
                Err(problem) => runs.odd.add(problem),
            }
        }
    }
    Ok(mutations)
}

fn read_fields(xml: &mut Xml, element: &Element, listed: &mut Listed) -> Result<Mutation> {
    let (mut mutant, mut lists, mut is_full) = (Mutant::default(), Lists::default(), false);
    let (mut class, mut file) = (String::new(), String::new());
    while let Some(field) = xml.child(element)? {
        let text = xml.text(&field)?;
        let mut tests = || names::split(&text).into_iter().map(|name| listed.number(name)).collect::<Vec<_>>();
        match field.name() {
            "sourceFile" => file = text,
            "mutatedClass" => class = text,
            "mutatedMethod" => mutant.function = text,
            "mutator" => mutant.operator = text.rsplit('.').next().unwrap_or_default().to_owned(),
            "description" => mutant.replacement = text,
            // Generated code has a negative line. A dataset writes an unknown line as 0.
            "lineNumber" => mutant.line = text.parse().unwrap_or(0),
            "killingTest" if !text.is_empty() => lists.killers.push(listed.number(&text)),
            "killingTests" => (lists.killers, is_full) = (tests(), true),
            "succeedingTests" => lists.passed = tests(),
            "coveringTests" => lists.covering = tests(),
            _ => {}
        }
    }
    mutant.file = match class.rsplit_once('.') {
        Some((package, _)) => format!("{}/{file}", package.replace('.', "/")),
        None => file,
    };
    mutant.function = format!("{class}.{}", mutant.function);
    Ok(Mutation { mutant, fate: Fate::NotRun, lists, is_full, ran_no_test: false })
}

fn read_status(xml: &Xml, element: &Element, mutation: &mut Mutation) -> Result<()> {
    mutation.ran_no_test = xml.attribute(element, "numberOfTestsRun")?.is_some_and(|count| count == "0");
    let status = xml.attribute(element, "status")?.unwrap_or_default();
    match status.trim() {
        "SURVIVED" | "NO_COVERAGE" if !mutation.lists.killers.is_empty() => {
            return Err(xml.error(element, format!("the mutant has a killer and the status {status}")));
        }
        "KILLED" => mutation.fate = Fate::Killed,
        "SURVIVED" => mutation.fate = Fate::Survived,
        "NO_COVERAGE" => mutation.fate = Fate::Uncovered,
        "TIMED_OUT" | "MEMORY_ERROR" => mutation.fate = Fate::Stopped,
        "NOT_STARTED" | "STARTED" => mutation.fate = Fate::NotRun,
        "NON_VIABLE" | "RUN_ERROR" => mutation.mutant.status = MutantStatus::Invalid,
        "EQUIVALENT" => mutation.mutant.status = MutantStatus::Equivalent,
        _ => return Err(xml.error(element, format!("\"{status}\" is not a status of PIT's"))),
    }
    Ok(())
}

/// `tests` gives the dataset's number of each listed test that the mutant's report names.
fn run(mutation: Mutation, listed: &Listed, tests: &HashMap<u32, u32>) -> Run {
    let Mutation { mutant, fate, mut lists, is_full, ran_no_test } = mutation;
    let lists_covering = !lists.covering.is_empty();
    // A result that PIT takes from its history repeats a killer and runs nothing. Nor does a class that fails to start.
    let failed_to_start = lists_covering && lists.killers.iter().all(|&killer| listed.is_container(killer));
    let is_full = is_full && (!ran_no_test || failed_to_start);
    let inside = listed.open(&mut lists, ran_no_test);
    let ran: Vec<u32> = [&lists.killers[..], &lists.passed].concat();
    let known: HashSet<&u32> = ran.iter().chain(&inside.passed).collect();
    let extent = match fate {
        Fate::Killed if lists.killers.is_empty() => Extent::CutShort,
        Fate::Killed if !is_full => Extent::FirstKiller,
        Fate::Killed if lists.covering.iter().chain(&inside.unsure).any(|test| !known.contains(test)) => {
            Extent::CutShort
        }
        Fate::Killed | Fate::Survived | Fate::Uncovered => Extent::Complete,
        Fate::Stopped => Extent::CutShort,
        Fate::NotRun => Extent::NotRun,
    };
    let numbers = |lists: &[&[u32]]| lists.concat().iter().filter_map(|name| tests.get(name).copied()).collect();
    // PIT runs only the tests that cover a mutant.
    let knows_covering = fate == Fate::Uncovered || lists_covering || (is_full && extent == Extent::Complete);
    Run {
        mutant,
        extent,
        killers: numbers(&[&lists.killers]),
        passed: numbers(&[&lists.passed, &inside.passed]),
        covering: knows_covering.then(|| numbers(&[&lists.covering, &ran])),
        unsure: numbers(&[&inside.unsure]),
    }
}
