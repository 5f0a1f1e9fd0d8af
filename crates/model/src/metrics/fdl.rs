use super::{Definition, Judges, Over, Shown};
use crate::scoring::first_detections;
use crate::{Rows, Scorer, percent};

pub(super) const METRIC: Definition = Definition {
    name: "fdl",
    title: "FDL",
    spelt_out: Some("fault detection loss"),
    meaning: "FDL is the share of the faults detected by the suite that the kept tests miss.",
    legend: None,
    ranking_note: Some("A technique can rank well by keeping more tests."),
    higher_is_better: false,
    highest: 100.0,
    judges: Judges::Parts,
    over: Over::FaultSet,
    needs: None,
    shown: Shown::Usually,
    compute: |chosen| chosen.scorer.fdl(chosen.tests),
};

/// Fault detection loss: the share of the faults that `suite` detects which `kept`, a part of it, misses.
pub fn fdl(faults: &Rows, suite: &[usize], kept: &[usize]) -> Option<f64> {
    Scorer::new(faults, suite).fdl(kept)
}

impl Scorer<'_> {
    /// The FDL of a part of the suite.
    pub fn fdl(&self, kept: &[usize]) -> Option<f64> {
        percent(self.detected().checked_sub(first_detections(self.faults(), kept).count())?, self.detected())
    }
}
