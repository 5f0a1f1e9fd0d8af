//! Mean ranks across the subjects.

use suitelab_model::Result;
use suitelab_render::Cell;

use super::{headed, row};
use crate::piece::Piece;
use crate::ranking::{self, Ranking};
use crate::scope::Scope;
use crate::scores::{Score, Scored};
use crate::words::sentences;

kinds! {
    /// Mean ranks across the subjects, with Friedman's test and Nemenyi's.
    Kind::table("ranking", Once(draw)).takes(SCORES).printed(None);
}

const TITLE: &str = "Ranking across subjects";

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    ranking::each(scope, TITLE, |scored, score, ranking| Ok(table(scored, score, ranking)))
}

fn table(scored: &Scored, score: &Score, ranking: &Ranking) -> Piece {
    let Ranking { techniques, averages, friedman, nemenyi, alpha, unit } = ranking;
    let scores = score.with_references();
    let means: Vec<_> = scores.iter().map(|score| scored.on_shared_suites(techniques, score, score.metric)).collect();
    let objection = ranking.objection();
    let against = objection.is_none().then(|| "p against the first".to_owned());
    let mut table = headed(&["Technique", "Mean rank"], scores.iter().map(Score::heading).chain(against));
    let first = nemenyi.order[0];
    for &at in &nemenyi.order {
        let values = [Some(nemenyi.mean_ranks[at])].into_iter().chain(means.iter().map(|means| means.mean(at)));
        let p = objection.is_none().then(|| Cell::p_value((at != first).then(|| nemenyi.p(first, at))));
        table.row(row(&[&techniques[at].label], values.map(|value| Cell::number(value, 2)).chain(p)));
    }

    let mut reading = format!(
        "Each of {} {unit}s ranks the techniques by their means; 1 is best, and ties share their ranks. Friedman's \
         test: χ² = {:.2}, {} degrees of freedom, {}.",
        friedman.n,
        friedman.chi_square,
        friedman.df,
        ranking.p(),
    );
    reading += &match objection {
        Some(reason) => format!(" No pair is compared, as {reason}."),
        None => format!(
            " By Nemenyi's test, which allows for all pairs, mean ranks more than {:.2} apart differ at the {alpha} level.",
            nemenyi.critical_difference
        ),
    };
    reading += &sentences(score.metric.definition().ranking_note);
    let fewer = scored.scope.fewer_units([(score.phrase(), friedman.n)]);
    Piece::table(TITLE, reading + &scored.left_out(averages, score) + &scored.legend_of(&scores), table).caveats(fewer)
}
