use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::percent;
use crate::Rows;

/// For each fault that the tests detect, the position from 1 of the first that does.
pub(crate) fn first_detections(faults: &Rows, order: &[usize]) -> impl Iterator<Item = usize> {
    let mut first = vec![0; faults.width()];
    for (position, &test) in order.iter().enumerate().rev() {
        for &fault in faults.row(test) {
            first[fault as usize] = position + 1;
        }
    }
    first.into_iter().filter(|&position| position > 0)
}

/// Scores reductions and orders of one suite against the faults that it detects.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    faults: &'a Rows,
    suite: Vec<usize>,
    /// All orders of the suite share their ceiling, so it is found once.
    pub(crate) ceiling: OnceLock<Option<f64>>,
    detected: usize,
    /// How many faults are detected by exactly k of the suite's tests, for each k above 0.
    by_detectors: BTreeMap<usize, usize>,
}

impl<'a> Scorer<'a> {
    /// `suite` lists distinct rows of `faults`.
    pub fn new(faults: &'a Rows, suite: &[usize]) -> Self {
        let mut by_detectors = BTreeMap::new();
        for detectors in faults.select_rows(suite).column_counts().into_iter().filter(|&count| count > 0) {
            *by_detectors.entry(detectors as usize).or_default() += 1;
        }
        let detected = by_detectors.values().sum();
        Self { faults, suite: suite.to_vec(), ceiling: OnceLock::new(), detected, by_detectors }
    }

    /// Tests × faults.
    pub fn faults(&self) -> &'a Rows {
        self.faults
    }

    /// The suite's tests, in its order.
    pub fn suite(&self) -> &[usize] {
        &self.suite
    }

    /// How many faults the whole suite detects.
    pub fn detected(&self) -> usize {
        self.detected
    }

    /// The area under the curve of faults detected, over `n` tests: p − ΣTF / nm + p / 2n. It is taken over one
    /// denominator, so that it rounds once.
    pub(crate) fn area(&self, order: &[usize], n: usize) -> Option<f64> {
        let halves = first_detections(self.faults, order).map(|position| 2 * (n - position) + 1);
        percent(halves.sum(), 2 * n * self.detected)
    }

    /// The share of the faults found after each test of an order.
    pub fn curve(&self, order: &[usize]) -> Option<Vec<f64>> {
        let mut found = vec![0; order.len()];
        first_detections(self.faults, order).for_each(|position| found[position - 1] += 1);
        let totals = found.into_iter().scan(0, |total, new| {
            *total += new;
            Some(*total)
        });
        totals.map(|total| percent(total, self.detected)).collect()
    }

    /// The mean of a function of the number of the suite's tests that detect a fault. It is called with rising numbers.
    pub(crate) fn mean_over_faults(&self, mut value: impl FnMut(usize) -> f64) -> Option<f64> {
        let sum: f64 = self.by_detectors.iter().map(|(&k, &faults)| faults as f64 * value(k)).sum();
        (self.detected > 0).then(|| sum / self.detected as f64)
    }
}
