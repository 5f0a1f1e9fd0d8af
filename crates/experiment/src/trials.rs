//! The trials of one subject.

use std::sync::Arc;

use rayon::prelude::*;
use suitelab_model::{CoverCosts, FaultSet, Matrix, Progress, Result, Scorer, Seed, Task, Trial};
use suitelab_optimizers::Input;
use suitelab_stats::FdlRange;

use crate::gap::Optima;
use crate::run::Plan;
use crate::{Study, Subject, Suite, Technique, caveats};

const NOTHING_COVERED: &str = "the suite covers no requirement";
const NOTHING_KILLED: &str = "the suite kills no training mutant";

/// A trial, with the tests that it chose where those are kept.
pub(crate) type Done = (Trial, Option<Vec<usize>>);

/// A suite and a technique, by their indices.
pub(crate) type Place = (usize, usize);

/// The tests that a technique chose, or why the trial is missing.
type Choice = Result<Vec<usize>, Arc<str>>;

/// What the trials of one suite share.
struct Shared<'a> {
    study: &'a Study,
    plan: &'a Plan<'a>,
    suite: &'a Suite,
    scorers: Vec<Scorer<'a>>,
    /// Like the scorers, one for each fault set.
    fdl_ranges: Vec<Option<FdlRange<'a>>>,
    optima: Option<Optima<'a>>,
}

/// The trials at the wanted places, in order.
pub(crate) fn run_trials(
    study: &Study,
    plan: &Plan,
    is_wanted: impl Fn(Place) -> bool + Sync,
    progress: &dyn Progress,
) -> Result<Vec<(Place, Vec<Done>)>> {
    let run_suite = |(at, suite): (usize, &Suite)| {
        let places = (0..study.techniques.len()).map(|technique| (at, technique));
        let places: Vec<Place> = places.filter(|&place| is_wanted(place)).collect();
        if places.is_empty() {
            return Vec::new();
        }
        let shared = Shared {
            study,
            plan,
            suite,
            scorers: plan.fault_sets.iter().map(|(_, faults)| Scorer::new(faults, &suite.tests)).collect(),
            fdl_ranges: plan.fault_sets.iter().map(|(_, faults)| FdlRange::new(faults, &suite.tests)).collect(),
            optima: study.gap.map(|objective| Optima::new(&plan.subject.dataset, &suite.tests, objective)),
        };
        let run = |place: Place| {
            let technique = &study.techniques[place.1];
            let done = shared.trials(technique);
            progress.advance(shared.scorers.len() as u64);
            Ok((place, done.map_err(|error| error.context(&plan.subject.name).at(study.file.path(), technique.line))?))
        };
        places.into_par_iter().map(run).collect()
    };
    let done: Vec<Vec<Result<_>>> = plan.suites.par_iter().enumerate().map(run_suite).collect();
    done.into_iter().flatten().collect()
}

/// A trial that has no result yet.
pub(crate) fn blank_trial(plan: &Plan, suite: &Suite, technique: &Technique, fault_set: Option<FaultSet>) -> Trial {
    let (subject, label) = (plan.subject.name.clone(), technique.label.clone());
    let mut trial = Trial::new(subject, suite.name.clone(), technique.task(), label, suite.tests.len());
    (trial.design, trial.fault_set) = (suite.design.clone(), fault_set);
    trial
}

/// What a technique is given in its trial on a suite.
pub(crate) fn input<'a>(study: &Study, subject: &'a Subject, suite: &'a Suite, technique: &Technique) -> Input<'a> {
    let seed = Seed::new(study.seed).derive(&subject.name).derive("trials");
    let input = Input::new(&subject.dataset, &suite.tests, seed.derive(&suite.name).derive(&technique.label));
    subject.split.as_ref().map_or(input, |split| input.trained_on(&split.training))
}

impl Shared<'_> {
    /// One trial for each fault set.
    fn trials(&self, technique: &Technique) -> Result<Vec<Done>> {
        // Only a ceiling sees the faults; any other choice is made once and scored on every set.
        let shared = (!technique.configured.info().ceiling).then(|| self.choose(technique, None)).transpose()?;
        let cover_costs = match &shared {
            Some(Ok(tests)) => self.cover_costs(technique, tests)?,
            _ => None,
        };
        let mut done = Vec::with_capacity(self.scorers.len());
        for (at, (fault_set, faults)) in self.plan.fault_sets.iter().enumerate() {
            let choice = shared.clone().map_or_else(|| self.choose(technique, Some(faults)), Ok)?;
            let mut trial = blank_trial(self.plan, self.suite, technique, *fault_set);
            match &choice {
                Ok(tests) => {
                    trial.kept = Some(tests.len());
                    trial.scores = self.plan.judge.scores(&self.scorers[at], trial.task, tests, cover_costs);
                    let range = self.fdl_ranges[at].as_ref().and_then(|range| range.of(tests));
                    trial.note = range.and_then(caveats::of_fdl_range).map(Arc::from);
                }
                Err(note) => trial.note = Some(note.clone()),
            }
            done.push((trial, choice.ok().filter(|_| !self.suite.is_random)));
        }
        Ok(done)
    }

    fn choose(&self, technique: &Technique, faults: Option<&Matrix>) -> Result<Choice> {
        let (subject, suite) = (self.plan.subject, self.suite);
        if let Some(lack) = self.study.skip_inapplicable.then(|| technique.inapplicable_to(subject)).flatten() {
            return Ok(Err(lack.into()));
        }
        let mut input = input(self.study, subject, suite, technique);
        if let Some(faults) = faults {
            input = input.scored_on(faults);
        }
        let name = if technique.command.is_some() { "the command" } else { technique.configured.info().name };
        let mut tests = match technique.configured.run_as(name, &input) {
            Ok(Some(selection)) => selection.tests,
            Ok(None) if technique.configured.trains() && !technique.configured.info().reads_coverage() => {
                return Ok(Err(NOTHING_KILLED.into()));
            }
            Ok(None) => return Ok(Err(NOTHING_COVERED.into())),
            // A user's command may fail on one suite and work on the next.
            Err(error) if technique.command.is_some() => return Ok(Err(error.to_string().into())),
            Err(error) => return Err(error),
        };
        if let Some(budget) = technique.budget {
            budget.cut(&subject.dataset, suite.tests.len(), &mut tests);
        }
        Ok(Ok(tests))
    }

    fn cover_costs(&self, technique: &Technique, tests: &[usize]) -> Result<Option<CoverCosts>> {
        match &self.optima {
            Some(optima) if technique.task() == Task::Reduce => {
                optima.cover_costs(&technique.configured.criteria(&self.plan.subject.dataset)?, tests)
            }
            _ => Ok(None),
        }
    }
}
