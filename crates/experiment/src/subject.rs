use std::sync::Arc;

use suitelab_model::{Dataset, Seed};

use crate::{Findings, Split, Study};

/// A program in a study: the unit of its statistics.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// Its name in trials, which its seeds derive from.
    pub name: Arc<str>,
    /// What is known about its tests.
    pub dataset: Arc<Dataset>,
    /// Its mutants in two halves, once it is in a study where some technique trains on mutants.
    pub split: Option<Split>,
    /// Its repeats, if it is a trace.
    pub findings: Option<Arc<Findings>>,
}

impl Subject {
    /// Names a dataset.
    pub fn new(name: &str, dataset: impl Into<Arc<Dataset>>) -> Self {
        Self { name: name.into(), dataset: dataset.into(), split: None, findings: None }
    }

    pub(crate) fn in_study(mut self, study: &Study) -> Self {
        for caveat in study.suite_caveats(&self) {
            if !self.dataset.caveats.contains(&caveat) {
                Arc::make_mut(&mut self.dataset).caveats.push(caveat);
            }
        }
        let trains = study.techniques.iter().any(|technique| technique.configured.trains());
        let split = trains.then(|| Split::new(&self.dataset, Seed::new(study.seed).derive(&self.name))).flatten();
        Self { split, ..self }
    }
}
