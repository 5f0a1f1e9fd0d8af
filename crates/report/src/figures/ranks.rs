//! Critical-difference diagrams, where Friedman's test justifies them.

use suitelab_model::Result;
use suitelab_render::CriticalDifference;

use crate::piece::Piece;
use crate::ranking::{self, Ranking};
use crate::scope::Scope;
use crate::words::sentences;

kinds! {
    /// Mean ranks across the subjects, with Nemenyi's critical difference.
    Kind::figure("critical-difference", Once(draw)).takes(SCORES);
}

const TITLE: &str = "Critical differences";
const MOST_TECHNIQUES: usize = 40;

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    ranking::each(scope, TITLE, |scored, score, ranking| {
        let Ranking { techniques, averages, friedman, nemenyi, alpha, unit } = ranking;
        if let Some(reason) = ranking.objection() {
            return Err(reason);
        }
        if techniques.len() > MOST_TECHNIQUES {
            return Err(format!("a diagram holds {MOST_TECHNIQUES} techniques, not {}", techniques.len()));
        }
        let ranks = techniques.iter().map(|technique| &*technique.label).zip(nemenyi.mean_ranks.iter().copied());
        let label = format!("Mean rank by {}", score.phrase());
        let figure = CriticalDifference::new(ranks, nemenyi.critical_difference).label(label);
        let mut reading = format!(
            "Mean ranks over {} {unit}s; 1 is best. Friedman's test rejects that all are alike ({}). A bar joins \
             techniques between which Nemenyi's test detects no difference at the {alpha} level.",
            friedman.n,
            ranking.p(),
        );
        reading += &sentences(score.metric.definition().ranking_note);
        Ok(Piece::figure(TITLE, reading + &scored.left_out(averages, score), figure))
    })
}
