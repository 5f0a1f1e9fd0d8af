//! Means of scores. Trials on one subject are not independent, and nor are the subjects of one program, so a mean is
//! taken in three steps: over each subject's trials, over each program's subjects, and over the programs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use suitelab_frames::{Mean, Means};
use suitelab_model::{FaultSet, Metric, Trial};

use crate::{Design, Hypothesis, Programs, Results, Subject};

/// The trials that are averaged, as one or more series. A series is usually one technique.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selection {
    design: Option<Arc<str>>,
    set: Option<FaultSet>,
    metric: Metric,
    subjects: Vec<Arc<str>>,
    /// The labels of each series.
    series: Vec<Vec<String>>,
    suites: Vec<String>,
    shared: Option<Metric>,
}

impl Selection {
    /// A metric on all suites of these subjects, with no series yet.
    pub fn new<'a>(
        design: &Design,
        set: Option<FaultSet>,
        metric: Metric,
        subjects: impl IntoIterator<Item = &'a Subject>,
    ) -> Self {
        let subjects = subjects.into_iter().map(|subject| subject.name.clone()).collect();
        Self {
            design: design.name.clone(),
            set,
            metric,
            subjects,
            series: Vec::new(),
            suites: Vec::new(),
            shared: None,
        }
    }

    /// Adds one series, which pools the trials of the techniques with these labels.
    #[must_use]
    pub fn series(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.series.push(labels.into_iter().map(|label| label.as_ref().to_owned()).collect());
        self
    }

    /// Keeps the suites of these names; all, if none is named.
    #[must_use]
    pub fn suites(self, names: &[String]) -> Self {
        Self { suites: names.to_vec(), ..self }
    }

    /// Keeps the suites on which every technique has this metric as well as the one that is averaged, so that a
    /// missing trial favours none of them.
    #[must_use]
    pub fn shared(self, metric: Metric) -> Self {
        Self { shared: Some(metric), ..self }
    }

    fn value(&self, trial: &Trial) -> Option<f64> {
        let is_named = self.suites.is_empty() || self.suites.iter().any(|name| **name == *trial.suite);
        let has_shared = self.shared.is_none_or(|metric| trial.scores.get(metric).is_some());
        trial.scores.get(self.metric).filter(|_| is_named && has_shared)
    }
}

/// The means of some series at each step. Series and subjects are known by their places in what was selected.
#[derive(Debug)]
pub struct Averages {
    subjects: Means<2>,
    programs: Means<2>,
    series: Means<1>,
    /// The suites that were left out because only some of the techniques have a value.
    pub unshared_suites: usize,
}

impl Averages {
    /// Averages values, each with the place of its series and of its subject.
    pub fn new(programs: &Programs, subjects: &[&str], values: impl IntoIterator<Item = ([usize; 2], f64)>) -> Self {
        let places: HashMap<&str, usize> = programs.among(subjects.iter().copied()).into_iter().zip(0..).collect();
        let by_subject = Means::of(values);
        let by_program = by_subject.regroup(|[series, subject]| [series, places[programs.of(subjects[subject])]]);
        let by_series = by_program.regroup(|[series, _]| [series]);
        Self { subjects: by_subject, programs: by_program, series: by_series, unshared_suites: 0 }
    }

    /// The mean over a subject's trials.
    pub fn of_subject(&self, series: usize, subject: usize) -> Option<Mean> {
        self.subjects.get([series, subject])
    }

    /// The mean of each program that has one, in order: the sample of a test or an interval.
    pub fn of_programs(&self, series: usize) -> Vec<f64> {
        self.programs.under(series).map(|(_, mean)| mean.value).collect()
    }

    /// The mean over the programs.
    pub fn mean(&self, series: usize) -> Option<f64> {
        self.series.get([series]).map(|mean| mean.value)
    }

    /// How many programs that mean is over.
    pub fn count(&self, series: usize) -> usize {
        self.series.get([series]).map_or(0, |mean| mean.count)
    }
}

/// The two sides of a hypothesis, one value a [program](crate::Programs).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paired {
    /// The programs that have both values.
    pub subjects: Vec<Arc<str>>,
    /// The technique's means.
    pub technique: Vec<f64>,
    /// The baseline's means.
    pub baseline: Vec<f64>,
    /// The mean of the technique's means.
    pub technique_mean: Option<f64>,
    /// The mean of the baseline's means.
    pub baseline_mean: Option<f64>,
    /// Programs left out, as no suite of theirs has a value on both sides.
    pub dropped: usize,
}

/// Many tables and figures of a report show the same means, so each selection is averaged once.
#[derive(Debug, Default)]
pub(crate) struct Remembered(Mutex<HashMap<Selection, Arc<Averages>>>);

impl Results {
    /// The means of the selected trials.
    pub fn averages(&self, selection: Selection) -> Arc<Averages> {
        let remembered = || self.averages.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(averages) = remembered().get(&selection) {
            return averages.clone();
        }
        // The lock is free meanwhile: a thread that waits for polars takes up other work, which may come here too.
        let averages = Arc::new(self.average(&selection));
        remembered().insert(selection, averages.clone());
        averages
    }

    fn average(&self, selection: &Selection) -> Averages {
        let Selection { design, set, metric, subjects, series, shared, .. } = selection;
        let design = self.study.design(design.as_deref()).expect("a selection is of one of the study's designs");
        let subjects: Vec<&str> = subjects.iter().map(|name| &**name).collect();
        let labels = || series.iter().enumerate().flat_map(|(at, labels)| labels.iter().map(move |label| (at, label)));
        // For each technique and subject, its value on each suite.
        let mut columns: Vec<([usize; 2], Vec<Option<f64>>)> = Vec::new();
        let mut unshared_suites = 0;
        for (subject, name) in subjects.iter().enumerate() {
            let first = columns.len();
            for (series, label) in labels() {
                let trials = self.trials_for(design, name, label, *set, shared.unwrap_or(*metric));
                columns.push(([series, subject], trials.map(|trial| selection.value(trial)).collect()));
            }
            if shared.is_some() {
                unshared_suites += clear_unshared(&mut columns[first..]);
            }
        }
        // Keys in order are grouped fastest.
        columns.sort_by_key(|&(key, _)| key);
        let values = columns.iter().flat_map(|(key, values)| values.iter().flatten().map(|&value| (*key, value)));
        Averages { unshared_suites, ..Averages::new(&self.study.programs, &subjects, values) }
    }

    /// A technique's mean over the subject's suites that have the metric.
    pub fn subject_mean(
        &self,
        design: &Design,
        subject: &str,
        label: &str,
        set: Option<FaultSet>,
        metric: Metric,
    ) -> Option<Mean> {
        self.averages(Selection::new(design, set, metric, self.subject(subject).ok()).series([label])).of_subject(0, 0)
    }

    /// Both sides of a hypothesis, over the suites on which every technique of both sides has a value.
    pub fn paired(&self, hypothesis: &Hypothesis, design: &Design, set: Option<FaultSet>) -> Paired {
        let all = Selection::new(design, set, hypothesis.metric, &self.subjects).shared(hypothesis.metric);
        let averages = self.averages(all.series(&hypothesis.technique).series(&hypothesis.baseline));
        let programs = self.study.programs.among(self.subjects.iter().map(|subject| &*subject.name));
        Paired {
            subjects: averages.programs.under(0).map(|([_, program], _)| programs[program].into()).collect(),
            technique: averages.of_programs(0),
            baseline: averages.of_programs(1),
            technique_mean: averages.mean(0),
            baseline_mean: averages.mean(1),
            dropped: programs.len() - averages.count(0),
        }
    }
}

/// Clears each suite's values where only some of one subject's columns have one, and counts those suites.
fn clear_unshared(columns: &mut [([usize; 2], Vec<Option<f64>>)]) -> usize {
    let mut cleared = 0;
    for suite in 0..columns.first().map_or(0, |(_, values)| values.len()) {
        let scored = columns.iter().filter(|(_, values)| values[suite].is_some()).count();
        if (1..columns.len()).contains(&scored) {
            columns.iter_mut().for_each(|(_, values)| values[suite] = None);
            cleared += 1;
        }
    }
    cleared
}
