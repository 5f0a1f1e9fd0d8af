use super::{Chosen, Definition, Judges, Over, Shown};
use crate::mutation_score;

pub(super) const METRIC: Definition = Definition {
    name: "subsuming_score",
    title: "Subsuming score",
    spelt_out: None,
    meaning: "The subsuming score is the mutation score over the mutants that subsume the others.",
    legend: None,
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::Parts,
    over: Over::Mutants,
    needs: None,
    shown: Shown::InSummaries,
    compute: subsuming_score,
};

fn subsuming_score(chosen: &Chosen) -> Option<f64> {
    let (mutants, killed) = (chosen.mutants?, chosen.mutation_score()?);
    // Tests that kill all that the pool kills also kill the subsuming mutants, so those need not be found.
    if killed > 0.0 && Some(killed) == mutants.of_pool {
        return Some(100.0);
    }
    mutation_score(mutants.subsuming(), chosen.tests)
}
