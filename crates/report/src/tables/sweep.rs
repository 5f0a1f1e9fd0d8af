//! What the keys of a sweep do to its scores.

use suitelab_model::Result;
use suitelab_render::Cell;

use super::{headed, row};
use crate::piece::Piece;
use crate::scope::Scope;
use crate::scores::{ROUNDING, Score};
use crate::sweep::{self, Key, Sweep};
use crate::words::{counted, list};

kinds! {
    /// Mean scores for each value of each swept key.
    Kind::table("sweep-means", Once(means)).takes(SCORES).needs(Needs::Sweep).printed(None);
    /// How much each swept key moves the scores.
    Kind::table("sweep-effects", Once(effects)).takes(SCORES).needs(Needs::Sweep).printed(None);
}

const DIGITS: usize = 2;

fn means(scope: &Scope) -> Result<Vec<Piece>> {
    sweep::each(scope, |sweep| {
        let mut table = headed(&["Key", "Value"], sweep.columns.iter().map(Score::heading));
        for key in &sweep.keys {
            let extremes: Vec<_> = (0..sweep.columns.len()).map(|column| extremes(sweep, key, column)).collect();
            for value in &key.values {
                let cell = |(column, score): (usize, &Score)| {
                    let mean = key.mean(column, value);
                    let best = extremes[column].as_ref().filter(|it| it.spread() > ROUNDING && !score.is_baseline());
                    let is_best = best.zip(mean).is_some_and(|(it, mean)| (it.best.1 - mean).abs() <= ROUNDING);
                    Cell::number(mean, DIGITS).emphasised(is_best)
                };
                table.row(row(&[key.name, value], sweep.columns.iter().enumerate().map(cell)));
            }
        }
        for rival in &sweep.rivals {
            let cells = rival.means.iter().map(|&mean| Cell::number(mean, DIGITS));
            table.row(row(&["not swept", &rival.technique.label], cells));
        }
        let reading = format!(
            "A row is the mean of those of the {} that have its value. {} Bold marks a key's best value, significant \
             or not.{}",
            counted(sweep.settings.len(), "setting"),
            sweep.basis,
            sweep.scored.legend(),
        );
        Ok(vec![Piece::table("Mean scores by the value of each key", reading, table)])
    })
}

/// The values of a key that score best and worst, with their means.
struct Extremes<'a> {
    best: (&'a str, f64),
    worst: (&'a str, f64),
}

impl Extremes<'_> {
    fn spread(&self) -> f64 {
        (self.best.1 - self.worst.1).abs()
    }
}

fn extremes<'a>(sweep: &Sweep, key: &Key<'a>, column: usize) -> Option<Extremes<'a>> {
    let sign = sweep.columns[column].sign();
    let mean = |&value: &&'a str| Some((value, key.mean(column, value)?));
    let mut means: Vec<_> = key.values.iter().filter_map(mean).collect();
    means.sort_by(|a, b| (sign * b.1).total_cmp(&(sign * a.1)));
    Some(Extremes { best: *means.first()?, worst: *means.last()? })
}

fn effects(scope: &Scope) -> Result<Vec<Piece>> {
    sweep::each(scope, |sweep| {
        let headings = |(_, score): (usize, &Score)| {
            [format!("{}: spread", score.phrase()), format!("{}: share (%)", score.phrase())]
        };
        let mut table = headed(&["Key"], sweep.ranked().flat_map(headings));
        for key in &sweep.keys {
            let cells = |(column, _)| {
                let spread = extremes(sweep, key, column).map(|it| it.spread());
                [Cell::number(spread, DIGITS), Cell::number(sweep.share(key, column), 1)]
            };
            table.row(row(&[key.name], sweep.ranked().flat_map(cells)));
        }
        // Only in a full grid do the shares add up.
        if sweep.settings.len() == sweep.keys.iter().map(|key| key.values.len()).product::<usize>() {
            let cells = |(column, _)| {
                let explained: Option<f64> = sweep.keys.iter().map(|key| sweep.share(key, column)).sum();
                [Cell::missing(), Cell::number(explained.map(|sum| (100.0 - sum).max(0.0)), 1)]
            };
            table.row(row(&["interactions"], sweep.ranked().flat_map(cells)));
        }
        let reading = format!(
            "The spread is the gap in points between a key's best and worst value, with the other keys averaged out. \
             The share is the part of the variance between the {} that the key explains alone (η²). Both depend on \
             the values that were tried, and neither is a test. {}",
            counted(sweep.settings.len(), "setting"),
            sweep.basis,
        );
        let findings = sweep.ranked().filter_map(|(column, score)| finding(sweep, column, score)).collect();
        Ok(vec![Piece { findings, ..Piece::table("How much each key matters", reading, table) }])
    })
}

/// Which key moves a score most, and how far the others do.
fn finding(sweep: &Sweep, column: usize, score: &Score) -> Option<String> {
    let effect = |key| Some((key, sweep.share(key, column).unwrap_or(0.0), extremes(sweep, key, column)?));
    let mut effects: Vec<_> = sweep.keys.iter().map(effect).collect::<Option<_>>()?;
    effects.sort_by(|a, b| b.1.total_cmp(&a.1));
    let ((key, share, ends), others) = effects.split_first()?;
    if ends.spread() <= ROUNDING {
        return Some(format!("No key alone changes {}.", score.phrase()));
    }
    let at = |value: &str| format!("{} with {value}", sweep.quote(column, |column| key.mean(column, value)));
    let mut text = format!(
        "{} depends most on {}, which explains {share:.0}% of the variance between settings: from {} to {}.",
        score.phrase(),
        key.name,
        at(ends.best.0),
        at(ends.worst.0),
    );
    if !others.is_empty() {
        let moves: Vec<String> = others.iter().map(|it| format!("{:.2} for {}", it.2.spread(), it.0.name)).collect();
        text += &format!(" That is a spread of {:.2} points, against {}.", ends.spread(), list(&moves));
    }
    Some(text)
}
