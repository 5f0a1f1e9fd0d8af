//! Techniques' scores on exactly the same suites, so that a missing trial favours none of them.

use suitelab_experiment::Technique;
use suitelab_model::Metric;
use suitelab_stats::mean;

use crate::scores::{Score, Scored};
use crate::words::count;

/// Each [unit](crate::units)'s means over the suites on which every technique has the score.
pub(crate) struct Blocks {
    /// For each technique, one mean for each unit that has such a suite.
    pub values: Vec<Vec<f64>>,
    /// Subjects without such a suite.
    dropped_subjects: usize,
    /// Suites on which only some of the techniques have the score.
    dropped_suites: usize,
}

impl Blocks {
    pub(crate) fn new(scored: &Scored, techniques: &[&Technique], score: &Score) -> Self {
        Self::beside(scored, techniques, score, score.metric)
    }

    /// The means of a metric that every trial with the score has, over the same suites as the score's.
    pub(crate) fn beside(scored: &Scored, techniques: &[&Technique], score: &Score, metric: Metric) -> Self {
        let mut blocks = Self { values: Vec::new(), dropped_subjects: 0, dropped_suites: 0 };
        let mut means = vec![Vec::new(); techniques.len()];
        for subject in &scored.scope.subjects {
            let column = |technique: &&Technique| -> Vec<Option<f64>> {
                let trials = scored.trials(subject, technique, score).into_iter();
                trials.map(|trial| trial.scores.get(score.metric).and(trial.scores.get(metric))).collect()
            };
            let columns: Vec<_> = techniques.iter().map(column).collect();
            let scored_on = |suite: &usize| columns.iter().filter(|column| column[*suite].is_some()).count();
            let suites = (0..columns.first().map_or(0, Vec::len)).filter(|suite| scored_on(suite) > 0);
            let (complete, partial): (Vec<usize>, _) = suites.partition(|suite| scored_on(suite) == columns.len());
            blocks.dropped_suites += partial.len();
            blocks.dropped_subjects += usize::from(complete.is_empty());
            for (means, column) in means.iter_mut().zip(&columns) {
                let values: Vec<f64> = complete.iter().filter_map(|&suite| column[suite]).collect();
                means.push((&*subject.name, mean(&values)));
            }
        }
        blocks.values = means.into_iter().map(|means| scored.scope.results.study.programs.means(means)).collect();
        blocks
    }

    pub(crate) fn subjects(&self) -> usize {
        self.values.first().map_or(0, Vec::len)
    }

    /// Each technique's mean across the subjects.
    pub(crate) fn means(&self) -> Vec<Option<f64>> {
        self.values.iter().map(|values| mean(values)).collect()
    }

    /// A sentence, after a space, that counts what was left out; empty if nothing was.
    pub(crate) fn dropped(&self, score: &Score) -> String {
        let counts = [(self.dropped_subjects, "subject"), (self.dropped_suites, "suite")];
        let counts: Vec<String> =
            counts.iter().filter(|it| it.0 > 0).map(|&(number, noun)| count(number, noun)).collect();
        if counts.is_empty() {
            return String::new();
        }
        format!(" {} leaves out {} on which not every technique has a value.", score.phrase(), counts.join(" and "))
    }
}
