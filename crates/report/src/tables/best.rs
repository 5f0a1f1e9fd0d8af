//! The best settings of a sweep, and how the techniques that are not swept fare against it.

use suitelab_model::Result;
use suitelab_render::Cell;

use super::headed;
use crate::piece::Piece;
use crate::scope::Scope;
use crate::scores::{ROUNDING, Score};
use crate::sweep::{self, Entry, Sweep};
use crate::words::{counted, list};

kinds! {
    /// The best settings of a sweep, and those that no other beats on every score.
    Kind::table("sweep-best", Once(draw)).takes(SCORES).needs(Needs::Sweep).printed(None);
}

/// A short Pareto front is filled up to this many rows with the settings that fewest others beat.
const FEWEST_ROWS: usize = 10;

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    sweep::each(scope, |sweep| Ok(vec![table(sweep)]))
}

/// An entry's scores, signed so that higher is better.
fn merits(sweep: &Sweep, entry: &Entry) -> Vec<f64> {
    sweep.ranked().filter_map(|(column, score)| Some(score.sign() * entry.means[column]?)).collect()
}

fn beats(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a - b >= -ROUNDING) && !ties(a, b)
}

fn ties(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= ROUNDING)
}

fn table(sweep: &Sweep) -> Piece {
    let all: Vec<Vec<f64>> = sweep.settings.iter().map(|entry| merits(sweep, entry)).collect();
    let tally = |relation: fn(&[f64], &[f64]) -> bool, own: &[f64]| all.iter().filter(|it| relation(it, own)).count();
    let beaten: Vec<usize> = all.iter().map(|own| tally(beats, own)).collect();
    let mut shown: Vec<usize> = (0..all.len()).filter(|&at| !all[..at].iter().any(|it| ties(it, &all[at]))).collect();
    let first = |at: usize| all[at].first().copied().unwrap_or(0.0);
    shown.sort_by(|&a, &b| beaten[a].cmp(&beaten[b]).then(first(b).total_cmp(&first(a))));
    let front = shown.iter().filter(|&&at| beaten[at] == 0).count();
    shown.truncate(front.max(FEWEST_ROWS));

    let further = sweep.columns.iter().map(Score::heading).chain(["Beaten by".into(), "Tied with".into()]);
    let mut table = headed(&["Setting"], further);
    let mut add = |name: String, entry: &Entry| {
        let (own, swept) = (merits(sweep, entry), !entry.technique.grid.is_empty());
        let cell = |(column, score): (usize, &Score)| {
            let is_best = swept && !score.is_baseline() && better(sweep, column, entry) == Some(0);
            Cell::number(entry.means[column], 2).emphasised(is_best && shown.len() > 1)
        };
        let counts = [tally(beats, &own), tally(ties, &own) - usize::from(swept)].map(Cell::from);
        table.row([Cell::text(name)].into_iter().chain(sweep.columns.iter().enumerate().map(cell)).chain(counts));
    };
    sweep.rivals.iter().for_each(|rival| add(rival.technique.label.to_string(), rival));
    for &at in &shown {
        let values: Vec<&str> = sweep.settings[at].technique.grid.iter().map(|(_, value)| value.as_str()).collect();
        add(values.join(", "), &sweep.settings[at]);
    }

    let optimal = beaten.iter().filter(|&&by| by == 0).count();
    let settings = counted(all.len(), "setting");
    let mut findings = vec![format!(
        "Of {settings}, {optimal} {} Pareto-optimal: no other does as well on every score and better on one.",
        if optimal == 1 { "is" } else { "are" },
    )];
    for rival in &sweep.rivals {
        let own = merits(sweep, rival);
        let standing = |(column, score): (usize, &Score)| {
            let value = sweep.quote(column, |column| rival.means[column]);
            Some(format!("{} is {value}, bettered by {}", score.phrase(), better(sweep, column, rival)?))
        };
        findings.push(format!(
            "{} is beaten in this sense by {} of the {settings}, and beats {}. Its {}.",
            rival.technique.label,
            tally(beats, &own),
            tally(|setting, own| beats(own, setting), &own),
            sweep.ranked().filter_map(standing).collect::<Vec<_>>().join("; its "),
        ));
    }
    let reading = format!(
        "A setting gives {}. The last two columns count the settings that beat it and those with the same scores, for \
         which the first stands. Bold marks the best of all settings. {} The best were picked on these very trials, \
         so expect less of them elsewhere.{}",
        list(&sweep.keys.iter().map(|key| key.name).collect::<Vec<_>>()),
        sweep.basis,
        sweep.scored.legend(),
    );
    Piece { findings, ..Piece::table("The best settings", reading, table) }
}

/// How many settings do better than the entry in a column.
fn better(sweep: &Sweep, column: usize, entry: &Entry) -> Option<usize> {
    let (own, sign) = (entry.means[column]?, sweep.columns[column].sign());
    Some(sweep.settings.iter().filter_map(|it| it.means[column]).filter(|mean| sign * (mean - own) > ROUNDING).count())
}
