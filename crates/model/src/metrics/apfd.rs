use super::{Definition, Judges, Over, Shown};
use crate::{Rows, Scorer};

pub(super) const METRIC: Definition = Definition {
    name: "apfd",
    title: "APFD",
    spelt_out: Some("average percentage of faults detected"),
    meaning: "APFD is the area under an order's curve of faults detected.",
    legend: None,
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::WholeOrders,
    over: Over::FaultSet,
    needs: None,
    shown: Shown::Usually,
    compute: |chosen| chosen.scorer.apfd(chosen.tests),
};

/// Average percentage of faults detected by a whole suite in the given order.
pub fn apfd(faults: &Rows, order: &[usize]) -> Option<f64> {
    Scorer::new(faults, order).apfd(order)
}

impl Scorer<'_> {
    /// The APFD of an order of the whole suite.
    pub fn apfd(&self, order: &[usize]) -> Option<f64> {
        self.napfd(order).filter(|_| order.len() == self.suite().len())
    }
}
