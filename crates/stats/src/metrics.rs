use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::OnceLock;

use suitelab_model::{Metric, Rows, Scores, Task};

pub(crate) fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

/// Suite size reduction: the share of `size` tests that were dropped.
pub fn ssr(size: usize, kept: usize) -> Option<f64> {
    percent(size.checked_sub(kept)?, size)
}

/// Fault detection loss: the share of the faults that `suite` detects which `kept`, a part of it, misses.
pub fn fdl(faults: &Rows, suite: &[usize], kept: &[usize]) -> Option<f64> {
    Scorer::new(faults, suite).fdl(kept)
}

/// Average percentage of faults detected by a whole suite in the given order.
pub fn apfd(faults: &Rows, order: &[usize]) -> Option<f64> {
    Scorer::new(faults, order).apfd(order)
}

/// The share of the kill matrix's mutants that the tests kill.
pub fn mutation_score(kills: &Rows, tests: &[usize]) -> Option<f64> {
    let killed = match *tests {
        // A table of each test's score would otherwise pass over all mutants for each test.
        [test] => kills.row(test).len(),
        _ => first_detections(kills, tests).count(),
    };
    percent(killed, kills.width())
}

/// For each fault that the tests detect, the position from 1 of the first that does.
fn first_detections(faults: &Rows, order: &[usize]) -> impl Iterator<Item = usize> {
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
    size: usize,
    ceiling: OnceLock<Option<f64>>,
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
        Self { faults, suite: suite.to_vec(), size: suite.len(), ceiling: OnceLock::new(), detected, by_detectors }
    }

    /// The scores that apply to a task's result.
    pub fn scores(&self, task: Task, tests: &[usize]) -> Scores {
        let mut scores = Scores::default();
        scores.set(Metric::Ssr, ssr(self.size, tests.len()));
        scores.set(Metric::Fdl, self.fdl(tests));
        scores.set(Metric::ExpectedFdl, self.expected_fdl(tests.len()));
        scores.set(Metric::Napfd, self.napfd(tests));
        if task == Task::Prioritize && tests.len() == self.size {
            scores.set(Metric::Apfd, self.apfd(tests));
            scores.set(Metric::ExpectedApfd, self.expected_apfd());
            scores.set(Metric::CeilingApfd, self.ceiling_apfd());
        }
        scores
    }

    /// The FDL of a part of the suite.
    pub fn fdl(&self, kept: &[usize]) -> Option<f64> {
        percent(self.detected.checked_sub(first_detections(self.faults, kept).count())?, self.detected)
    }

    /// The APFD of an order of the whole suite.
    pub fn apfd(&self, order: &[usize]) -> Option<f64> {
        self.napfd(order).filter(|_| order.len() == self.size)
    }

    /// The normalized APFD of a part of the suite, in order: n counts the tests that run.
    pub fn napfd(&self, order: &[usize]) -> Option<f64> {
        self.area(order, order.len().max(1))
    }

    /// p − ΣTF / nm + p / 2n, over one denominator so that it rounds once.
    fn area(&self, order: &[usize], n: usize) -> Option<f64> {
        let halves = first_detections(self.faults, order).map(|position| 2 * (n - position) + 1);
        percent(halves.sum(), 2 * n * self.detected)
    }

    /// The cost-cognizant APFD of an order of the whole suite, all faults being equally severe.
    /// `costs` has one for each row of the faults.
    pub fn apfdc(&self, order: &[usize], costs: &[f64]) -> Option<f64> {
        let mut from = vec![0.0; order.len() + 1];
        for (position, &test) in order.iter().enumerate().rev() {
            from[position] = from[position + 1] + costs[test];
        }
        let area: f64 = first_detections(self.faults, order).map(|first| (from[first - 1] + from[first]) / 2.0).sum();
        let whole = from[0] * self.detected as f64;
        (order.len() == self.size && whole > 0.0).then(|| 100.0 * area / whole)
    }

    /// The APFD of always taking the test that detects most new faults, the earliest of equals.
    pub fn ceiling_apfd(&self) -> Option<f64> {
        *self.ceiling.get_or_init(|| {
            let (mut found, mut order) = (vec![false; self.faults.width()], Vec::new());
            let row = |position: usize| self.faults.row(self.suite[position]);
            let mut queue: BinaryHeap<_> =
                (0..self.size).map(|position| (row(position).len(), Reverse(position))).collect();
            while let Some((bound @ 1.., Reverse(position))) = queue.pop() {
                let gain = row(position).iter().filter(|&&fault| !found[fault as usize]).count();
                if gain < bound {
                    queue.push((gain, Reverse(position)));
                } else {
                    row(position).iter().for_each(|&fault| found[fault as usize] = true);
                    order.push(self.suite[position]);
                }
            }
            self.area(&order, self.size)
        })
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

    /// The mean APFD over all orders: a fault that k tests detect is first found at (n + 1) / (k + 1).
    pub fn expected_apfd(&self) -> Option<f64> {
        let n = self.size as f64;
        let position = self.mean_over_faults(|k| (n + 1.0) / (k + 1) as f64)?;
        Some(100.0 * (1.0 - position / n + 0.5 / n))
    }

    /// The mean FDL over all subsets of `kept` tests: a fault is missed with chance C(n − k, s) / C(n, s).
    pub fn expected_fdl(&self, kept: usize) -> Option<f64> {
        let dropped = self.size.checked_sub(kept)?;
        // The chance that all k detectors are dropped; k only grows, so the product carries on.
        let (mut detectors, mut chance) = (0, 1.0);
        let missed = self.mean_over_faults(|k| {
            for next in detectors..k {
                chance *= dropped.saturating_sub(next) as f64 / (self.size - next) as f64;
            }
            detectors = k;
            chance
        })?;
        Some(100.0 * missed)
    }

    fn mean_over_faults(&self, mut value: impl FnMut(usize) -> f64) -> Option<f64> {
        let sum: f64 = self.by_detectors.iter().map(|(&k, &faults)| faults as f64 * value(k)).sum();
        (self.detected > 0).then(|| sum / self.detected as f64)
    }
}
