//! Which scores an exhibit shows, and their means.

use std::collections::HashMap;

use suitelab_experiment::{Results, Subject, Technique};
use suitelab_model::{Error, FaultSet, Metric, Result, Task, Trial, distinct};
use suitelab_stats::mean;

use crate::piece::one_of;
use crate::scope::Scope;
use crate::words;

/// What an exhibit shows where neither it nor the study names metrics.
pub(crate) const USUAL: &[Metric] =
    &[Metric::Ssr, Metric::Gap, Metric::Fdl, Metric::Apfd, Metric::Apfdc, Metric::Napfd];

/// Scores closer than this are equal.
pub(crate) const ROUNDING: f64 = 1e-9;

/// A metric on one fault set.
#[derive(Clone)]
pub(crate) struct Score {
    pub metric: Metric,
    pub set: Option<FaultSet>,
    /// The set's name, where the study has others that would give another value.
    pub on: Option<String>,
}

impl Score {
    /// The metric on each of `sets`, or on the first alone where all give the same.
    pub(crate) fn on_sets(results: &Results, metric: Metric, sets: &[Option<FaultSet>]) -> Vec<Self> {
        if !metric.depends_on_faults() {
            return vec![Self { metric, set: sets[0], on: None }];
        }
        let all = results.fault_sets();
        sets.iter().map(|&set| Self { metric, set, on: one_of(&all, words::fault_set(set)) }).collect()
    }

    /// What chance would score in its place.
    pub(crate) fn baseline(&self) -> Option<Self> {
        let metric = match self.metric {
            Metric::Fdl => Metric::ExpectedFdl,
            Metric::Apfd => Metric::ExpectedApfd,
            _ => return None,
        };
        Some(Self { metric, ..self.clone() })
    }

    /// What it always stands beside: chance and, for an order, the ceiling.
    pub(crate) fn references(&self) -> Vec<Self> {
        let ceiling = (self.metric == Metric::Apfd).then(|| Self { metric: Metric::CeilingApfd, ..self.clone() });
        self.baseline().into_iter().chain(ceiling).collect()
    }

    /// 1 if higher is better, else −1.
    pub(crate) fn sign(&self) -> f64 {
        if self.metric.higher_is_better() { 1.0 } else { -1.0 }
    }

    /// Its name in a sentence.
    pub(crate) fn phrase(&self) -> String {
        self.metric.title().to_owned() + &self.on.as_ref().map_or(String::new(), |set| format!(" on {set}"))
    }

    pub(crate) fn is_baseline(&self) -> bool {
        matches!(self.metric, Metric::ExpectedFdl | Metric::ExpectedApfd | Metric::CeilingApfd)
    }

    pub(crate) fn heading(&self) -> String {
        match &self.on {
            Some(set) => format!("{}, {set} (%)", self.metric.title()),
            None => format!("{} (%)", self.metric.title()),
        }
    }
}

/// Whether the technique returns all of the suite, in some order.
pub(crate) fn orders_all(technique: &Technique) -> bool {
    technique.task() == Task::Prioritize && technique.budget.is_none()
}

/// Whether the metric can tell such techniques apart.
pub(crate) fn judges(metric: Metric, technique: &Technique) -> bool {
    match metric {
        Metric::Napfd => true,
        Metric::Gap => technique.task() == Task::Reduce && technique.configured.info().reads_coverage(),
        Metric::Apfd | Metric::Apfdc | Metric::ExpectedApfd | Metric::CeilingApfd => orders_all(technique),
        _ => !orders_all(technique),
    }
}

/// Whether the technique competes on the score. A ceiling never does.
pub(crate) fn is_ranked(technique: &Technique, score: &Score) -> bool {
    !technique.configured.info().ceiling && judges(score.metric, technique) && !score.is_baseline()
}

/// The techniques and scores of an exhibit.
pub(crate) struct Scored<'a> {
    pub scope: &'a Scope<'a>,
    pub techniques: Vec<&'a Technique>,
    pub scores: Vec<Score>,
}

impl<'a> Scored<'a> {
    /// The exhibit's metrics, else the study's, else `usual`, as far as they fit the techniques and have values.
    pub(crate) fn new(scope: &'a Scope<'a>, usual: &[Metric]) -> Result<Self> {
        let study = &scope.results.study;
        let asked = [scope.metrics, &study.metrics, usual].into_iter().find(|list| !list.is_empty()).unwrap_or(usual);
        let mut techniques = scope.techniques_or(|it| asked.iter().any(|&metric| judges(metric, it)));
        if techniques.is_empty() {
            techniques = scope.techniques_or(|_| true);
        }
        // The mutation score of an order is its suite's: no way to compare orders, yet worth a column.
        let fits = |metric: Metric| match metric {
            _ if !scope.metrics.is_empty() => true,
            Metric::MutationScore => true,
            Metric::Gap if study.gap.is_none() => false,
            // Of a whole order it is the APFD again.
            Metric::Napfd if study.metrics.is_empty() => {
                techniques.iter().any(|it| it.task() == Task::Prioritize && it.budget.is_some())
            }
            _ => techniques.iter().any(|technique| judges(metric, technique)),
        };
        let metrics = distinct(asked.iter().copied().filter(|&metric| fits(metric)));
        let mut scored = Self { scope, techniques, scores: Vec::new() };
        let scores = metrics.iter().flat_map(|&metric| Score::on_sets(scope.results, metric, &scope.sets));
        let (present, absent): (Vec<Score>, _) = scores.partition(|score| scored.has_values(score));
        scored.scores = if present.is_empty() { absent } else { present };
        if scored.scores.is_empty() {
            return Err(Error::input("none of the study's metrics fits these techniques").help("name some in metrics"));
        }
        // A baseline stands beside its metric already.
        let beside: Vec<Metric> = scored.scores.iter().flat_map(Score::references).map(|it| it.metric).collect();
        scored.scores.retain(|score| !beside.contains(&score.metric));
        Ok(scored)
    }

    fn has_values(&self, score: &Score) -> bool {
        self.techniques.iter().any(|technique| !self.subject_means(technique, score).is_empty())
    }

    /// The scores, each followed by its references.
    pub(crate) fn with_baselines(&self) -> Vec<Score> {
        self.scores.iter().flat_map(|score| [score.clone()].into_iter().chain(score.references())).collect()
    }

    /// The technique's trials on the selected suites of the subject, in the order of the suites.
    pub(crate) fn trials(&self, subject: &Subject, technique: &Technique, score: &Score) -> Vec<&'a Trial> {
        let Scope { results, design, suites, .. } = *self.scope;
        let trials = results.trials_for(design, &subject.name, &technique.label, score.set, score.metric);
        trials.filter(|trial| suites.is_empty() || suites.iter().any(|name| **name == *trial.suite)).collect()
    }

    /// One value for each selected suite of the subject that has one.
    pub(crate) fn suite_values(&self, subject: &Subject, technique: &Technique, score: &Score) -> Vec<f64> {
        self.trials(subject, technique, score).iter().filter_map(|trial| trial.scores.get(score.metric)).collect()
    }

    /// The value of each selected suite of the subject that has one, by the suite's name.
    pub(crate) fn by_suite(&self, subject: &Subject, technique: &Technique, score: &Score) -> HashMap<&'a str, f64> {
        let trials = self.trials(subject, technique, score).into_iter();
        trials.filter_map(|trial| Some((&*trial.suite, trial.scores.get(score.metric)?))).collect()
    }

    /// One mean for each [unit](crate::units) that has a value.
    pub(crate) fn subject_means(&self, technique: &Technique, score: &Score) -> Vec<f64> {
        self.scope.unit_means(|subject| mean(&self.suite_values(subject, technique, score)))
    }

    /// What the baselines and ceilings among these are.
    pub(crate) fn legend(&self) -> String {
        self.legend_of(&self.scores)
    }

    /// As [`legend`](Self::legend), for a piece that shows only some of the scores.
    pub(crate) fn legend_of(&self, scores: &[Score]) -> String {
        let shows = |metric| {
            scores.iter().any(|score| score.metric == metric || score.references().iter().any(|it| it.metric == metric))
        };
        let on_mutants = |score: &Score| {
            score.metric.is_adequacy()
                || score.metric.depends_on_faults() && score.set.is_some_and(|set| set != FaultSet::Seeded)
        };
        let sentences = [
            (
                self.scope.subjects.iter().any(|subject| subject.split.is_some()) && scores.iter().any(on_mutants),
                " Mutants are those of the held-out half.",
            ),
            (shows(Metric::Gap), " The gap is how far a cover exceeds the proved optimum; lower is better."),
            (shows(Metric::ExpectedFdl), " Random FDL is the loss expected of as many random tests as were kept."),
            (shows(Metric::ExpectedApfd), " Random APFD is what a random order is expected to score."),
            (shows(Metric::CeilingApfd), " Ceiling APFD is that of an order that is greedy on the faults themselves."),
            (shows(Metric::Apfdc), " APFDc weighs each test by its cost."),
            (shows(Metric::Napfd), " NAPFD is the area over the tests that ran, so compare it at equal budgets."),
            (
                self.techniques.iter().any(|technique| technique.configured.info().ceiling),
                " A ceiling reads the faults that it is scored on, and is not ranked with the others.",
            ),
        ];
        sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
    }
}
