use super::{Chosen, Definition, Judges, Needs, Over, Shown};
use crate::CoverCosts;

pub(super) const METRIC: Definition = Definition {
    name: "gap",
    title: "Gap to the optimum",
    spelt_out: None,
    meaning: "A reducer's gap is the percentage by which its tests exceed the optimum that covers the same, on those \
              of its criteria that it covers in full. Only a proved optimum counts. A reducer that reads no coverage \
              has no gap.",
    legend: Some("The gap is how far a cover exceeds the proved optimum; lower is better."),
    ranking_note: None,
    higher_is_better: false,
    highest: f64::INFINITY,
    judges: Judges::Covers,
    over: Over::Tests,
    needs: Some(Needs::Optimum),
    shown: Shown::Usually,
    compute: gap,
};

fn gap(chosen: &Chosen) -> Option<f64> {
    let CoverCosts { own, optimum } = chosen.cover_costs.filter(|costs| costs.optimum > 0.0)?;
    // Equal costs summed in another order differ in the last bits.
    Some(if own <= optimum * (1.0 + 1e-12) { 0.0 } else { 100.0 * (own - optimum) / optimum })
}
