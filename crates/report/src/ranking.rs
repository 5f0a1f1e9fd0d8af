//! Techniques ranked on each subject, after Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets".

use std::sync::Arc;

use suitelab_experiment::{Averages, Technique};
use suitelab_model::Result;
use suitelab_stats::{Better, Friedman, Nemenyi};

use crate::piece::Piece;
use crate::scope::Scope;
use crate::scores::{Score, Scored, is_ranked};
use crate::units;
use crate::words::counted;

/// Two techniques are a matter for a paired test.
pub(crate) const FEWEST_TECHNIQUES: usize = 3;
/// With fewer, the χ² approximation of Friedman's test is too rough to draw conclusions from.
pub(crate) const FEWEST_SUBJECTS: usize = 5;

/// Friedman's and Nemenyi's tests of one score.
pub(crate) struct Ranking<'a> {
    pub techniques: Vec<&'a Technique>,
    pub averages: Arc<Averages>,
    pub friedman: Friedman,
    pub nemenyi: Nemenyi,
    pub alpha: f64,
    /// What a block is.
    pub unit: &'static str,
}

impl<'a> Ranking<'a> {
    /// The ranking, or why there is none.
    fn new(scored: &Scored<'a>, score: &Score) -> Result<Self, String> {
        let techniques: Vec<_> = scored.techniques.iter().copied().filter(|it| is_ranked(it, score)).collect();
        if techniques.len() < FEWEST_TECHNIQUES {
            let found = techniques.len();
            return Err(format!("a ranking takes {FEWEST_TECHNIQUES} techniques that are no ceilings, not {found}"));
        }
        let averages = scored.on_shared_suites(&techniques, score, score.metric);
        let unit = units::noun(scored.scope.results);
        if averages.count(0) < 2 {
            return Err(format!("every technique has a value on only {}", counted(averages.count(0), unit)));
        }
        let alpha = scored.scope.results.study.statistics.alpha;
        let better = if score.metric.higher_is_better() { Better::Higher } else { Better::Lower };
        let samples: Vec<_> = (0..techniques.len()).map(|technique| averages.of_programs(technique)).collect();
        let friedman = Friedman::new(&samples, better).map_err(|reason| reason.to_string())?;
        let nemenyi = Nemenyi::new(&friedman, alpha).map_err(|reason| reason.to_string())?;
        Ok(Self { techniques, averages, friedman, nemenyi, alpha, unit })
    }

    /// Why pairs of techniques are not compared, if they are not.
    pub(crate) fn objection(&self) -> Option<String> {
        if self.friedman.n < FEWEST_SUBJECTS {
            return Some(format!("Friedman's test needs {FEWEST_SUBJECTS} {}s and has {}", self.unit, self.friedman.n));
        }
        (self.friedman.p >= self.alpha).then(|| format!("Friedman's test detects no difference ({})", self.p()))
    }

    /// Friedman's p-value as a sentence gives it.
    pub(crate) fn p(&self) -> String {
        if self.friedman.p < 0.0001 { "p < 0.0001".into() } else { format!("p = {:.4}", self.friedman.p) }
    }
}

/// One piece for each score: what `draw` makes of its ranking, or the reason that there is none.
pub(crate) fn each(
    scope: &Scope,
    title: &str,
    draw: impl Fn(&Scored, &Score, &Ranking) -> Result<Piece, String>,
) -> Result<Vec<Piece>> {
    let scored = Scored::new(scope)?;
    let piece = |score: &Score| {
        let drawn = Ranking::new(&scored, score).and_then(|ranking| draw(&scored, score, &ranking));
        let piece = drawn.unwrap_or_else(|reason| Piece::withheld(title, reason));
        piece.about(score.on.clone()).about(Some(score.metric.title()))
    };
    Ok(scored.scores.iter().map(piece).collect())
}
