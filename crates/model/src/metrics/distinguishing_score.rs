use super::{Definition, Judges, Over, Shown};

pub(super) const METRIC: Definition = Definition {
    name: "distinguishing_score",
    title: "Distinguishing score",
    spelt_out: None,
    meaning: "The distinguishing score is the number of distinct sets of killing tests among the mutants and the \
              original, which no test kills, over the number of mutants plus one.",
    legend: None,
    ranking_note: None,
    higher_is_better: true,
    highest: 100.0,
    judges: Judges::Parts,
    over: Over::Mutants,
    needs: None,
    shown: Shown::InSummaries,
    compute: |chosen| chosen.mutants?.distinguisher.score(chosen.tests),
};
