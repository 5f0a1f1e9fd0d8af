//! The settings of a swept technique, and what each key does to their scores.

use suitelab_experiment::Technique;
use suitelab_model::{Error, Result};
use suitelab_stats::mean;

use crate::blocks::Blocks;
use crate::piece::{Piece, one_of};
use crate::scope::Scope;
use crate::scores::{ROUNDING, Score, Scored, judges, orders_all};

/// A swept key, with its values in the order of the study.
pub(crate) struct Key<'a> {
    pub name: &'a str,
    pub values: Vec<&'a str>,
}

/// A technique with its mean for each of the sweep's columns.
pub(crate) struct Entry<'a> {
    pub technique: &'a Technique,
    pub means: Vec<Option<f64>>,
}

/// One swept table of the study. All means are over the same suites.
pub(crate) struct Sweep<'a> {
    pub name: &'a str,
    pub scored: Scored<'a>,
    /// The scores, each followed by its references.
    pub columns: Vec<Score>,
    pub keys: Vec<Key<'a>>,
    pub settings: Vec<Entry<'a>>,
    /// The selected techniques of the same kind that are not swept.
    pub rivals: Vec<Entry<'a>>,
    /// What the means are over, and what they leave out.
    pub basis: String,
    /// The counts of the means that are not over all subjects.
    fewer_units: Option<String>,
}

/// Whether two neighbouring techniques are settings of one sweep.
pub(crate) fn same_table(a: &Technique, b: &Technique) -> bool {
    let same_keys = a.grid.iter().map(|(key, _)| key).eq(b.grid.iter().map(|(key, _)| key));
    a.family == b.family && a.task() == b.task() && same_keys
}

pub(crate) fn none_swept() -> Error {
    let error = Error::input("this kind shows a sweep, and none of its techniques is swept");
    error.help("give an option a list of values, as in options = { threshold = [0.2, 0.4] }")
}

/// Draws each selected sweep. Ceilings take no part.
pub(crate) fn each(scope: &Scope, draw: impl Fn(&Sweep) -> Result<Vec<Piece>>) -> Result<Vec<Piece>> {
    let scored = Scored::new(scope)?;
    let ranked = scored.techniques.iter().copied().filter(|technique| !technique.configured.info().ceiling);
    let (fixed, swept): (Vec<&Technique>, Vec<_>) = ranked.partition(|technique| technique.grid.is_empty());
    let families: Vec<_> = swept.chunk_by(|a, b| same_table(a, b)).collect();
    if families.is_empty() {
        return Err(none_swept());
    }
    let mut pieces = Vec::new();
    for settings in &families {
        let sweep = Sweep::new(&scored, settings, &fixed);
        let mark = |piece: Piece| piece.about(one_of(&families, sweep.name)).caveats(sweep.fewer_units.clone());
        pieces.extend(draw(&sweep)?.into_iter().map(mark));
    }
    Ok(pieces)
}

impl<'a> Sweep<'a> {
    fn new(all: &Scored<'a>, settings: &[&'a Technique], fixed: &[&'a Technique]) -> Self {
        let first = settings[0];
        let rivals = fixed.iter().filter(|technique| orders_all(technique) == orders_all(first));
        let techniques: Vec<&Technique> = settings.iter().chain(rivals).copied().collect();
        let scores = all.scores.iter().filter(|score| judges(score.metric, first)).cloned().collect();
        let scored = Scored { scope: all.scope, techniques, scores };
        let columns = scored.with_baselines();
        let blocks: Vec<Blocks> = columns.iter().map(|it| Blocks::new(&scored, &scored.techniques, it)).collect();
        let means: Vec<_> = blocks.iter().map(Blocks::means).collect();
        let entry =
            |(at, &technique)| Entry { technique, means: means.iter().map(|column: &Vec<_>| column[at]).collect() };
        let mut entries: Vec<Entry> = scored.techniques.iter().enumerate().map(entry).collect();

        let mut keys: Vec<Key> = first.grid.iter().map(|(name, _)| Key { name, values: Vec::new() }).collect();
        for technique in settings {
            for (key, (_, value)) in keys.iter_mut().zip(&technique.grid) {
                if !key.values.contains(&value.as_str()) {
                    key.values.push(value);
                }
            }
        }
        let dropped = columns.iter().zip(&blocks).filter(|(score, _)| !score.is_baseline());
        let counts = dropped.clone().map(|(score, blocks)| (score.phrase(), blocks.subjects()));
        let fewer_units = all.scope.fewer_units(counts);
        let basis = format!(
            "A setting's score is its mean over {}{}.{}",
            if fewer_units.is_some() { "up to " } else { "" },
            all.scope.averaged_units(),
            dropped.map(|(score, blocks)| blocks.dropped(score)).collect::<String>(),
        );
        let rivals = entries.split_off(settings.len());
        Self { name: &first.family, scored, columns, keys, settings: entries, rivals, basis, fewer_units }
    }

    /// The columns on which settings compete, with their places.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = (usize, &Score)> {
        self.columns.iter().enumerate().filter(|(_, score)| !score.is_baseline())
    }

    /// A column's values over the settings that have all of these keys' values.
    fn values(&self, column: usize, having: &[(&str, &str)]) -> Vec<f64> {
        let has = |entry: &Entry, pair: &(&str, &str)| entry.technique.grid.iter().any(|it| (&*it.0, &*it.1) == *pair);
        let settings = self.settings.iter().filter(|entry| having.iter().all(|pair| has(entry, pair)));
        settings.filter_map(|entry| entry.means[column]).collect()
    }

    /// A column's mean at these keys' values, with the other keys averaged out.
    pub(crate) fn mean(&self, column: usize, having: &[(&str, &str)]) -> Option<f64> {
        mean(&self.values(column, having))
    }

    /// The percentage of the variance between settings that the key explains alone (η²), unless all settings tie.
    pub(crate) fn share(&self, key: &Key, column: usize) -> Option<f64> {
        let all = self.values(column, &[]);
        let grand = mean(&all)?;
        let total: f64 = all.iter().map(|value| (value - grand).powi(2)).sum();
        let squares = |value: &&str| {
            let values = self.values(column, &[(key.name, value)]);
            Some(values.len() as f64 * (mean(&values)? - grand).powi(2))
        };
        (total.sqrt() > ROUNDING).then(|| 100.0 * key.values.iter().filter_map(squares).sum::<f64>() / total)
    }

    /// A column's value in a sentence, with those of its references, which `value` also gives.
    pub(crate) fn quote(&self, column: usize, value: impl Fn(usize) -> Option<f64>) -> String {
        let shown = |column| value(column).map_or("no value".into(), |value| format!("{value:.2}"));
        let references = self.columns[column].references().into_iter().zip(column + 1..);
        let references: Vec<String> =
            references.map(|(it, at)| format!("{} {}", it.metric.title(), shown(at))).collect();
        if references.is_empty() { shown(column) } else { format!("{} ({})", shown(column), references.join(", ")) }
    }
}
