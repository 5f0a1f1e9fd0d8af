use super::{Definition, Judges, Over, Shown};
use crate::percent;

pub(super) const METRIC: Definition = Definition {
    name: "ssr",
    title: "SSR",
    spelt_out: Some("suite size reduction"),
    meaning: "SSR is the share of a suite's tests that a reducer drops.",
    legend: None,
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::Parts,
    over: Over::Tests,
    needs: None,
    shown: Shown::Usually,
    compute: |chosen| ssr(chosen.scorer.suite().len(), chosen.tests.len()),
};

/// Suite size reduction: the share of `size` tests that were dropped.
pub fn ssr(size: usize, kept: usize) -> Option<f64> {
    percent(size.checked_sub(kept)?, size)
}
