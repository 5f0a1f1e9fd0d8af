use super::{Definition, Judges, Over, Shown};
use crate::scoring::first_detections;
use crate::{Rows, percent};

pub(super) const METRIC: Definition = Definition {
    name: "mutation_score",
    title: "Mutation score",
    spelt_out: None,
    meaning: "The mutation score is the share of all valid mutants that the kept tests kill.",
    legend: None,
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::Parts,
    over: Over::Mutants,
    needs: None,
    shown: Shown::InEverySummary,
    compute: |chosen| chosen.mutation_score(),
};

/// The share of the kill matrix's mutants that the tests kill.
pub fn mutation_score(kills: &Rows, tests: &[usize]) -> Option<f64> {
    let killed = match *tests {
        // A table of each test's score would otherwise pass over all mutants for each test.
        [test] => kills.row(test).len(),
        _ => first_detections(kills, tests).count(),
    };
    percent(killed, kills.width())
}
