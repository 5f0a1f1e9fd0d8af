use super::{Definition, Judges, Metric, Over, Shown};
use crate::Scorer;

pub(super) const METRIC: Definition = Definition {
    name: "expected_fdl",
    title: "Random FDL",
    spelt_out: None,
    meaning: "Random FDL is the exact expectation for as many random tests as were kept, not a sample.",
    legend: Some("Random FDL is the loss expected of as many random tests as were kept."),
    ranking_note: None,
    higher_is_better: false,
    highest: 100.0,
    judges: Judges::Parts,
    over: Over::FaultSet,
    needs: None,
    shown: Shown::AsChanceOf(Metric::Fdl),
    compute: |chosen| chosen.scorer.expected_fdl(chosen.tests.len()),
};

impl Scorer<'_> {
    /// The mean FDL over all subsets of `kept` tests: a fault is missed with chance C(n − k, s) / C(n, s).
    pub fn expected_fdl(&self, kept: usize) -> Option<f64> {
        let dropped = self.suite().len().checked_sub(kept)?;
        // The chance that all k detectors are dropped; k only grows, so the product carries on.
        let (mut detectors, mut chance) = (0, 1.0);
        let missed = self.mean_over_faults(|k| {
            for next in detectors..k {
                chance *= dropped.saturating_sub(next) as f64 / (self.suite().len() - next) as f64;
            }
            detectors = k;
            chance
        })?;
        Some(100.0 * missed)
    }
}
