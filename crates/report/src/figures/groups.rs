//! The values behind each bar or box.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use suitelab_experiment::exhibit::{Grouping, Key};
use suitelab_experiment::{Subject, Technique};
use suitelab_stats::mean;

use crate::check::suite_names;
use crate::printed::PrintedScores;
use crate::scores::{Score, Scored};
use crate::{units, words};

/// The keys of a kind that groups its scores.
pub(super) const KEYS: &[Key] = &[Key::Subjects, Key::Suites, Key::Techniques, Key::Metrics, Key::FaultSet, Key::By];
/// Sizes of suites are put into at most this many ranges.
const SIZE_RANGES: usize = 8;

/// An exhibit's trials, grouped into categories.
pub(super) struct Groups<'a> {
    scored: &'a Scored<'a>,
    by: Grouping,
    suites: Vec<String>,
    sizes: Vec<RangeInclusive<usize>>,
    pub categories: Vec<String>,
}

impl<'a> Groups<'a> {
    pub(super) fn new(scored: &'a Scored<'a>, by: Grouping) -> Self {
        let scope = scored.scope;
        let all = || suite_names(&scope.design.suites);
        let suites = if scope.suites.is_empty() { all() } else { scope.suites.to_vec() };
        let sizes = if by == Grouping::Size { size_ranges(scored) } else { Vec::new() };
        let categories = match by {
            Grouping::Subject => scope.subjects.iter().map(|subject| subject.name.to_string()).collect(),
            Grouping::Suite => suites.clone(),
            Grouping::Size => sizes.iter().map(words::range).collect(),
            Grouping::Technique => scored.techniques.iter().map(|technique| words::label(technique)).collect(),
        };
        Self { scored, by, suites, sizes, categories }
    }

    /// What the categories are, where their names do not say.
    pub(super) fn label(&self) -> Option<&'static str> {
        (self.by == Grouping::Size).then_some("Tests in the suite")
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
            let groups = self.samples(score).into_iter().flat_map(|(series, samples)| {
                self.categories.iter().zip(samples).map(move |(category, values)| match self.by {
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

    /// A technique's values on one subject, in each category of suites or sizes; else all in one list.
    fn on_subject(&self, subject: &Subject, technique: &Technique, score: &Score) -> Vec<Vec<f64>> {
        if self.by == Grouping::Suite {
            let values = self.scored.by_suite(subject, technique, score);
            return self.suites.iter().map(|suite| values.get(&**suite).into_iter().copied().collect()).collect();
        }
        if self.by != Grouping::Size {
            return vec![self.scored.suite_values(subject, technique, score)];
        }
        let trials = self.scored.trials(subject, technique, score);
        let of = |sizes: &RangeInclusive<usize>| {
            let sized = trials.iter().filter(|trial| sizes.contains(&trial.size));
            sized.filter_map(|trial| trial.scores.get(score.metric)).collect()
        };
        self.sizes.iter().map(of).collect()
    }

    /// A technique's values in each category, or in its own where the categories are the techniques.
    fn sample(&self, technique: &Technique, score: &Score) -> Vec<Vec<f64>> {
        let scope = self.scored.scope;
        let subjects: Vec<_> =
            scope.subjects.iter().map(|subject| self.on_subject(subject, technique, score)).collect();
        if !self.over_subjects() {
            return subjects.concat();
        }
        let names = || scope.subjects.iter().map(|subject| &*subject.name);
        let means = |category: usize| {
            scope.results.study.programs.means(names().zip(subjects.iter().map(|values| mean(&values[category]))))
        };
        (0..subjects[0].len()).map(means).collect()
    }

    /// For each series, its name and its values in each category.
    pub(super) fn samples(&self, score: &Score) -> Vec<(String, Vec<Vec<f64>>)> {
        let techniques = self.scored.techniques.iter();
        if self.by == Grouping::Technique {
            let groups = techniques.flat_map(|technique| self.sample(technique, score));
            return vec![(score.metric.title().into(), groups.collect())];
        }
        techniques.map(|technique| (words::label(technique), self.sample(technique, score))).collect()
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
        self.samples(score).iter().map(|(_, groups)| groups.iter().map(|values| mean(values)).collect()).collect()
    }
}

/// Each size of a selected suite or, if there are too many, the ranges of equal width that hold one.
fn size_ranges(scored: &Scored) -> Vec<RangeInclusive<usize>> {
    let cells = scored.scope.subjects.iter().flat_map(|subject| scored.scores.iter().map(move |it| (subject, it)));
    let trials = cells.flat_map(|(subject, score)| scored.trials(subject, scored.techniques[0], score));
    let sizes: BTreeSet<usize> = trials.map(|trial| trial.size).collect();
    let Some((&least, &most)) = sizes.iter().min().zip(sizes.iter().max()) else { return Vec::new() };
    let width = if sizes.len() <= SIZE_RANGES { 1 } else { (most - least + 1).div_ceil(SIZE_RANGES) };
    let ranges = (least..=most).step_by(width).map(|from| from..=most.min(from + width - 1));
    ranges.filter(|range| sizes.iter().any(|size| range.contains(size))).collect()
}
