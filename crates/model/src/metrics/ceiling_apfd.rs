use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Definition, Judges, Metric, Over, Shown};
use crate::Scorer;

pub(super) const METRIC: Definition = Definition {
    name: "ceiling_apfd",
    title: "Ceiling APFD",
    spelt_out: None,
    meaning: "Ceiling APFD is the APFD of always running the test that detects most new faults.",
    legend: Some("Ceiling APFD is that of an order that is greedy on the faults themselves."),
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::WholeOrders,
    over: Over::FaultSet,
    needs: None,
    shown: Shown::AsCeilingOf(Metric::Apfd),
    compute: |chosen| chosen.scorer.ceiling_apfd(),
};

impl Scorer<'_> {
    /// The APFD of always taking the test that detects most new faults, the earliest of equals.
    pub fn ceiling_apfd(&self) -> Option<f64> {
        *self.ceiling.get_or_init(|| {
            let (mut found, mut order) = (vec![false; self.faults().width()], Vec::new());
            let row = |position: usize| self.faults().row(self.suite()[position]);
            let mut queue: BinaryHeap<_> =
                (0..self.suite().len()).map(|position| (row(position).len(), Reverse(position))).collect();
            while let Some((bound @ 1.., Reverse(position))) = queue.pop() {
                let gain = row(position).iter().filter(|&&fault| !found[fault as usize]).count();
                if gain < bound {
                    queue.push((gain, Reverse(position)));
                } else {
                    row(position).iter().for_each(|&fault| found[fault as usize] = true);
                    order.push(self.suite()[position]);
                }
            }
            self.area(&order, self.suite().len())
        })
    }
}
