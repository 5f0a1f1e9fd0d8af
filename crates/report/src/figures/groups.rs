//! The values behind each bar or box.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use suitelab_experiment::Averages;
use suitelab_experiment::exhibit::{Grouping, Key};
use suitelab_frames::Means;
use suitelab_model::{FaultSet, Metric, Trial};

use crate::printed::PrintedScores;
use crate::scores::{Score, Scored};
use crate::{units, words};

/// The keys of a kind that groups its scores.
pub(super) const KEYS: &[Key] = &[Key::Subjects, Key::Suites, Key::Techniques, Key::Metrics, Key::FaultSet, Key::By];
/// Sizes of suites are put into at most this many ranges.
const SIZE_RANGES: usize = 8;

/// The values behind one bar or box, and their mean.
pub(super) struct Sample {
    pub values: Vec<f64>,
    pub mean: Option<f64>,
}

/// An exhibit's trials, grouped into categories.
pub(super) struct Groups<'a> {
    scored: &'a Scored<'a>,
    by: Grouping,
    suites: Vec<String>,
    sizes: Vec<RangeInclusive<usize>>,
    pub categories: Vec<String>,
    /// For each score and reference, a sample for each series and category, in that order.
    samples: HashMap<(Metric, Option<FaultSet>), Vec<Sample>>,
}

impl<'a> Groups<'a> {
    pub(super) fn new(scored: &'a Scored<'a>, by: Grouping) -> Self {
        let scope = scored.scope;
        let suites = scope.suite_names();
        let sizes = if by == Grouping::Size { size_ranges(scored) } else { Vec::new() };
        let categories = match by {
            Grouping::Subject => words::names(scope.subjects.iter().copied()),
            Grouping::Suite => suites.clone(),
            Grouping::Size => sizes.iter().map(words::range).collect(),
            Grouping::Technique => scored.techniques.iter().map(|technique| words::label(technique)).collect(),
        };
        let mut groups = Self { scored, by, suites, sizes, categories, samples: HashMap::new() };
        let grouped = |score: &Score| ((score.metric, score.set), groups.group(score));
        groups.samples = scored.with_baselines().iter().map(grouped).collect();
        groups
    }

    /// What the categories are, where their names do not say.
    pub(super) fn label(&self) -> &'static str {
        if self.by == Grouping::Size { "Tests in the suite" } else { "" }
    }

    fn over_subjects(&self) -> bool {
        self.by != Grouping::Subject && self.scored.scope.subjects.len() > 1
    }

    /// Whether the values are a sample. Fixed suites are no sample of anything.
    pub(super) fn is_sampled(&self) -> bool {
        let random = self.scored.scope.design.suites.is_random();
        self.over_subjects() || (self.by != Grouping::Suite && self.suites.len() > 1 && random)
    }

    /// What the values of a group are, unless each is one trial.
    pub(super) fn unit(&self) -> Option<String> {
        let scope = self.scored.scope;
        match (self.over_subjects(), self.by, &self.suites[..]) {
            (true, Grouping::Size, _) => {
                Some(format!("the {}s, each by the mean of its suites of that size", units::noun(scope.results)))
            }
            (true, ..) if self.fewer_units().is_some() => Some(format!("up to {}", scope.units())),
            (true, ..) => Some(scope.units()),
            (_, Grouping::Suite, _) | (.., [_]) => None,
            (_, Grouping::Size, _) => Some("the suites of that size".into()),
            _ if self.has_all_suites() => Some(format!("a subject's {} suites", self.suites.len())),
            _ => Some("a subject's suites".into()),
        }
    }

    /// Suites from files may differ between subjects.
    fn has_all_suites(&self) -> bool {
        let Scored { scope, techniques, scores } = self.scored;
        let suites = |subject| self.scored.trials(subject, techniques[0], &scores[0]).len();
        scope.subjects.iter().all(|subject| suites(subject) == self.suites.len())
    }

    /// A sentence, after a space, with the count of each group that is not over all subjects.
    pub(super) fn fewer_units(&self) -> Option<String> {
        let mut counts = Vec::new();
        for score in self.scored.scores.iter().filter(|_| self.over_subjects()) {
            let groups = self.samples(score).flat_map(|(series, samples)| {
                self.categories.iter().zip(samples).map(move |(category, Sample { values, .. })| match self.by {
                    Grouping::Technique => (category.clone(), values.len()),
                    Grouping::Subject | Grouping::Suite | Grouping::Size => {
                        (format!("{series} at {category}"), values.len())
                    }
                })
            });
            counts.extend(units::named_counts(&score.phrase(), groups));
        }
        Some(format!(" {}", self.scored.scope.fewer_units(counts)?))
    }

    /// Over several subjects a sample has one mean for each unit, and otherwise it has the trials' own values.
    fn group(&self, score: &Score) -> Vec<Sample> {
        let Scored { scope, techniques, .. } = self.scored;
        let suites: HashMap<&str, usize> = self.suites.iter().map(String::as_str).zip(0..).collect();
        let width = if self.by == Grouping::Technique { 1 } else { self.categories.len() };
        let category = |subject: usize, trial: &Trial| match self.by {
            Grouping::Technique => Some(0),
            Grouping::Subject => Some(subject),
            Grouping::Suite => suites.get(&*trial.suite).copied(),
            Grouping::Size => self.sizes.iter().position(|sizes| sizes.contains(&trial.size)),
        };
        let mut rows = Vec::new();
        for (first, technique) in techniques.iter().enumerate().map(|(at, technique)| (at * width, technique)) {
            for (at, subject) in scope.subjects.iter().enumerate() {
                let values = self.scored.values(subject, technique, score);
                rows.extend(values.filter_map(|(trial, value)| Some(([first + category(at, trial)?, at], value))));
            }
        }
        // Keys in order are grouped fastest.
        rows.sort_by_key(|&(key, _)| key);
        let samples = 0..techniques.len() * width;
        if self.over_subjects() {
            let subjects: Vec<&str> = scope.subjects.iter().map(|subject| &*subject.name).collect();
            let averages = Averages::new(&scope.results.study.programs, &subjects, rows);
            return samples.map(|at| Sample { values: averages.of_programs(at), mean: averages.mean(at) }).collect();
        }
        let means = Means::of(rows.iter().map(|&([at, _], value)| ([at], value)));
        let mut samples: Vec<_> =
            samples.map(|at| Sample { values: Vec::new(), mean: means.get([at]).map(|mean| mean.value) }).collect();
        rows.into_iter().for_each(|([at, _], value)| samples[at].values.push(value));
        samples
    }

    /// For each series, its name and its sample in each category.
    pub(super) fn samples(&self, score: &Score) -> impl Iterator<Item = (String, &[Sample])> {
        let names = match self.by == Grouping::Technique {
            true => vec![score.metric.title().into()],
            false => self.scored.techniques.iter().map(|technique| words::label(technique)).collect(),
        };
        let (samples, width) = (&self.samples[&(score.metric, score.set)], self.categories.len());
        names.into_iter().enumerate().map(move |(series, name)| (name, &samples[series * width..][..width]))
    }

    /// For each series, the paper's value in each category.
    pub(super) fn printed(&self, printed: &PrintedScores, score: &Score) -> Vec<Vec<Option<f64>>> {
        let value = |category: usize, technique| {
            let (subject, suite) = match self.by {
                Grouping::Subject => (Some(&*self.categories[category]), None),
                Grouping::Suite => (None, Some(&*self.categories[category])),
                Grouping::Size => return None,
                Grouping::Technique => (None, None),
            };
            printed.get(technique, [subject, suite], score.metric)
        };
        let techniques = self.scored.techniques.iter();
        if self.by == Grouping::Technique {
            return vec![techniques.enumerate().map(|(at, technique)| value(at, technique)).collect()];
        }
        techniques.map(|technique| (0..self.categories.len()).map(|at| value(at, technique)).collect()).collect()
    }

    /// For each series, its mean in each category.
    pub(super) fn means(&self, score: &Score) -> Vec<Vec<Option<f64>>> {
        self.samples(score).map(|(_, samples)| samples.iter().map(|sample| sample.mean).collect()).collect()
    }
}

/// Each size of a selected suite or, if there are too many, the ranges of equal width that hold one.
fn size_ranges(scored: &Scored) -> Vec<RangeInclusive<usize>> {
    let cells =
        scored.scope.subjects.iter().flat_map(|subject| scored.scores.iter().map(move |score| (subject, score)));
    let trials = cells.flat_map(|(subject, score)| scored.trials(subject, scored.techniques[0], score));
    let sizes: BTreeSet<usize> = trials.map(|trial| trial.size).collect();
    let Some((&least, &most)) = sizes.first().zip(sizes.last()) else { return Vec::new() };
    let width = if sizes.len() <= SIZE_RANGES { 1 } else { (most - least + 1).div_ceil(SIZE_RANGES) };
    let ranges = (least..=most).step_by(width).map(|from| from..=most.min(from + width - 1));
    ranges.filter(|range| sizes.iter().any(|size| range.contains(size))).collect()
}
