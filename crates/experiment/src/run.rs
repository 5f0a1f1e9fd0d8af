use std::borrow::Cow;
use std::collections::HashSet;

use suitelab_model::{Error, FaultSet, Matrix, Progress, Result};

use crate::results::Chosen;
use crate::trials::run_trials;
use crate::{Judge, Portion, Results, Study, Subject, Suite, Technique, fault_sets};

const MAX_TRIALS: usize = 50_000_000;

/// One subject's share of the study, checked before any trial runs.
pub(crate) struct Plan<'a> {
    pub subject: &'a Subject,
    pub judge: Judge<'a>,
    pub suites: Vec<Suite>,
    pub fault_sets: Vec<(Option<FaultSet>, Cow<'a, Matrix>)>,
}

/// Runs every technique on every suite of the subjects, on rayon's current pool.
pub fn run(study: Study, subjects: Vec<Subject>, progress: &dyn Progress) -> Result<Results> {
    finish(study, subjects, Vec::new(), progress)
}

/// As [`run`], but takes the trials that the portions hold, which must be of this study and these subjects.
pub fn finish(
    study: Study,
    subjects: Vec<Subject>,
    mut portions: Vec<Portion>,
    progress: &dyn Progress,
) -> Result<Results> {
    let subjects: Vec<Subject> = subjects.into_iter().map(|subject| subject.in_study(&study)).collect();
    let plans: Vec<Plan> = subjects.iter().map(|subject| plan(&study, subject)).collect::<Result<_>>()?;
    let applies = |it: &Technique| subjects.iter().any(|subject| it.inapplicable_to(subject).is_none());
    if let Some(subject) = subjects.first().filter(|_| !study.techniques.iter().any(applies)) {
        let first = &study.techniques[0];
        let place =
            |error: Error| error.context("no technique applies to any dataset").at(study.file.path(), first.line);
        first.configured.check(&subject.dataset).map_err(place)?;
    }
    let total =
        plans.iter().map(|plan| plan.suites.len() * plan.fault_sets.len()).sum::<usize>() * study.techniques.len();
    if total > MAX_TRIALS {
        let error = Error::input(format!("the study has {total} trials, and the limit is {MAX_TRIALS}"));
        return Err(error.in_file(study.file.path()).help("draw fewer suites, or split the study"));
    }
    progress.start(&study.title, total.saturating_sub(portions.iter().map(Portion::trials).sum()) as u64);

    let (mut trials, mut chosen) = (Vec::with_capacity(total), Vec::new());
    for plan in &plans {
        let own = portions.extract_if(.., |portion| portion.subject == plan.subject.name);
        let mut done: Vec<_> = own.flat_map(|portion| portion.restore(&study, plan)).collect();
        let known: HashSet<_> = done.iter().map(|(place, _)| *place).collect();
        done.extend(run_trials(&study, plan, |place| !known.contains(&place), progress)?);
        done.sort_by_key(|(place, _)| *place);
        done.dedup_by_key(|(place, _)| *place);
        for (trial, tests) in done.into_iter().flat_map(|(_, done)| done) {
            chosen.extend(tests.map(|tests| Chosen::new(&trial, tests)));
            trials.push(trial);
        }
    }
    Ok(Results::new(study, subjects, trials, chosen))
}

pub(crate) fn plan<'a>(study: &Study, subject: &'a Subject) -> Result<Plan<'a>> {
    let place = |line| move |error: Error| error.context(&subject.name).at(study.file.path(), line);
    let dataset = &*subject.dataset;
    for technique in study.techniques.iter().filter(|_| !study.skip_inapplicable) {
        technique.configured.check(dataset).map_err(place(technique.line))?;
    }
    let faults = |set: Option<FaultSet>| match set {
        Some(name) => {
            Ok((set, fault_sets::matrix(dataset, subject.split.as_ref(), name).map_err(place(study.fault_sets_line))?))
        }
        None => Ok((None, Cow::Owned(fault_sets::empty(dataset)))),
    };
    Ok(Plan {
        subject,
        judge: Judge::new(dataset, subject.split.as_ref()),
        suites: study.suites(subject)?,
        fault_sets: fault_sets::of(dataset, &study.fault_sets).into_iter().map(faults).collect::<Result<_>>()?,
    })
}
