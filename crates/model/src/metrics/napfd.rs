use super::{Definition, Judges, Over, Shown};
use crate::Scorer;

pub(super) const METRIC: Definition = Definition {
    name: "napfd",
    title: "NAPFD",
    spelt_out: Some("normalized average percentage of faults detected"),
    meaning: "NAPFD is the APFD of the tests that ran, over the faults that the whole suite detects.",
    legend: Some("NAPFD is the area over the tests that ran, so compare it at equal budgets."),
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::All,
    over: Over::FaultSet,
    needs: None,
    shown: Shown::WithBudgets,
    compute: |chosen| chosen.scorer.napfd(chosen.tests),
};

impl Scorer<'_> {
    /// The normalized APFD of a part of the suite, in order: n counts the tests that run.
    pub fn napfd(&self, order: &[usize]) -> Option<f64> {
        self.area(order, order.len().max(1))
    }
}
