//! What a measured dataset must say about itself.

use suitelab_model::details::{SetAside, SetAsideKind};
use suitelab_model::words::first_few;
use suitelab_model::{Dataset, distinct};

use crate::Aside;

/// A caveat names this many tests or faults.
const NAMED: usize = 10;
/// Up to this many reasons of one cause get a caveat each. More than that share one.
const QUOTED: usize = 3;

/// The first names, and how many more there are.
pub(crate) fn some_of(names: &[impl AsRef<str>]) -> String {
    first_few(names, NAMED)
}

/// Adds to a finished dataset what was set aside, and the caveats that follow from it all.
pub(crate) fn add_to(dataset: &mut Dataset, set_aside: Vec<Aside>) {
    let caveats = on_set_aside(dataset, &set_aside).into_iter().chain(on_idle_tests(dataset)).chain(on_audit(dataset));
    dataset.caveats.extend(caveats);
    dataset.details.set_aside = set_aside.into_iter().map(|aside| aside.entry).collect();
}

/// The caveats on the tests and faults that were set aside, by cause.
fn on_set_aside(dataset: &Dataset, set_aside: &[Aside]) -> Vec<String> {
    let kinds = [
        (SetAsideKind::Test, "tests", dataset.tests.len()),
        (SetAsideKind::Fault, "faults", dataset.details.faults.len()),
    ];
    let mut caveats = Vec::new();
    for (kind, noun, kept) in kinds {
        let mut rest: Vec<&Aside> = set_aside.iter().filter(|aside| aside.entry.kind == kind).collect();
        let total = kept + rest.len();
        let caveat = |entries: &[&SetAside], reason: &str| {
            let names: Vec<&str> = entries.iter().map(|entry| &*entry.name).collect();
            format!("Set aside {} of {total} {noun} ({}): {reason}.", names.len(), some_of(&names))
        };
        while let Some(&Aside { entry: first, cause }) = rest.first() {
            let alike: Vec<_> = rest.extract_if(.., |aside| aside.cause == *cause).map(|aside| &aside.entry).collect();
            let reasons = distinct(alike.iter().map(|entry| &entry.reason));
            if reasons.len() > QUOTED {
                let summary = format!("details/set_aside.csv has each reason; the first is that {}", first.reason);
                caveats.push(caveat(&alike, &summary));
                continue;
            }
            for reason in reasons {
                let same: Vec<_> = alike.iter().copied().filter(|entry| entry.reason == *reason).collect();
                caveats.push(caveat(&same, reason));
            }
        }
    }
    caveats
}

/// Names the tests whose coverage does not repeat. `varies` says that of each.
pub(crate) fn on_varying(dataset: &mut Dataset, varies: impl Iterator<Item = bool>) {
    let names: Vec<&String> =
        dataset.tests.iter().zip(varies).filter(|(_, varies)| *varies).map(|(name, _)| name).collect();
    dataset.caveats.extend((!names.is_empty()).then(|| {
        format!(
            "The code that {} of {} tests run differs from run to run, as with threads, clocks or random seeds: {}. \
             Their coverage and cost are those of one run, and their kills may differ in another measurement.",
            names.len(),
            dataset.tests.len(),
            some_of(&names)
        )
    }));
}

/// Names the tests that cover nothing, as one whose filter is misspelt does.
fn on_idle_tests(dataset: &Dataset) -> Option<String> {
    let is_idle = |test: &usize| dataset.criteria.values().all(|matrix| matrix.row(*test).is_empty());
    let idle = dataset.names(&(0..dataset.tests.len()).filter(is_idle).collect::<Vec<_>>());
    let (count, total) = (idle.len(), dataset.tests.len());
    (count > 0).then(|| format!("No measured code is reached by {count} of {total} tests: {}.", some_of(&idle)))
}

fn on_audit(dataset: &Dataset) -> Option<String> {
    let cells = &dataset.details.audit;
    let wrong: Vec<&str> = cells.iter().filter(|cell| !cell.agrees).map(|cell| &*cell.mutant).collect();
    (!wrong.is_empty()).then(|| {
        format!(
            "The audit failed: {} of {} cells of the kill matrix differ when their mutant is built alone ({}). \
             The usual cause is undefined behaviour, which `sanitize = true` makes a crash.",
            wrong.len(),
            cells.len(),
            some_of(&distinct(wrong.iter().copied()))
        )
    })
}
