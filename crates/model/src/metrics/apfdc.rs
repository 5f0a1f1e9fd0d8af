use super::{Definition, Judges, Needs, Over, Shown};
use crate::Scorer;
use crate::scoring::first_detections;

pub(super) const METRIC: Definition = Definition {
    name: "apfdc",
    title: "APFDc",
    spelt_out: Some("cost-cognizant average percentage of faults detected"),
    meaning: "APFDc is the area under an order's curve of faults detected against the cost of its tests.",
    legend: Some("APFDc weighs each test by its cost."),
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::WholeOrders,
    over: Over::FaultSet,
    needs: Some(Needs::Costs),
    shown: Shown::Usually,
    compute: |chosen| chosen.scorer.apfdc(chosen.tests, chosen.dataset.costs.as_ref()?),
};

impl Scorer<'_> {
    /// The cost-cognizant APFD of an order of the whole suite, all faults being equally severe.
    /// `costs` has one for each row of the faults.
    pub fn apfdc(&self, order: &[usize], costs: &[f64]) -> Option<f64> {
        let mut from = vec![0.0; order.len() + 1];
        for (position, &test) in order.iter().enumerate().rev() {
            from[position] = from[position + 1] + costs[test];
        }
        let area: f64 = first_detections(self.faults(), order).map(|first| (from[first - 1] + from[first]) / 2.0).sum();
        let whole = from[0] * self.detected() as f64;
        (order.len() == self.suite().len() && whole > 0.0).then(|| 100.0 * area / whole)
    }
}
