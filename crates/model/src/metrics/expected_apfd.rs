use super::{Definition, Judges, Metric, Over, Shown};
use crate::Scorer;

pub(super) const METRIC: Definition = Definition {
    name: "expected_apfd",
    title: "Random APFD",
    spelt_out: None,
    meaning: "Random APFD is the exact expectation for a random order, not a sample.",
    legend: Some("Random APFD is what a random order is expected to score."),
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::WholeOrders,
    over: Over::FaultSet,
    needs: None,
    shown: Shown::AsChanceOf(Metric::Apfd),
    compute: |chosen| chosen.scorer.expected_apfd(),
};

impl Scorer<'_> {
    /// The mean APFD over all orders: a fault that k tests detect is first found at (n + 1) / (k + 1).
    pub fn expected_apfd(&self) -> Option<f64> {
        let n = self.suite().len() as f64;
        let position = self.mean_over_faults(|k| (n + 1.0) / (k + 1) as f64)?;
        Some(100.0 * (1.0 - position / n + 0.5 / n))
    }
}
