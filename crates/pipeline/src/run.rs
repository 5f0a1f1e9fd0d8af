//! From studies to their trials, on this machine.

use suitelab_experiment::{Results, SourceEntry, Study, Subject};
use suitelab_model::{Progress, Result};

use crate::{Engine, Source};

/// Runs the studies. A source that several of them name is measured or read once.
pub fn run_all(studies: Vec<Study>, engine: &Engine, progress: &dyn Progress) -> Result<Vec<Results>> {
    let mut sources: Vec<(&SourceEntry, Source)> = Vec::new();
    // For each study, where its sources stand in that list.
    let mut places: Vec<Vec<usize>> = Vec::new();
    for study in &studies {
        check(study)?;
        let mut own = Vec::new();
        for entry in &study.sources {
            let known = sources.iter().position(|(other, _)| is_same(entry, other));
            own.push(known.unwrap_or(sources.len()));
            if known.is_none() {
                sources.push((entry, Source::of(study, entry)?));
            }
        }
        places.push(own);
    }
    let subjects = load_all(&sources, engine, progress)?;

    let run = |(study, places): (Study, Vec<usize>)| {
        tracing::info!("running the trials of \"{}\" with seed {}", study.title, study.seed);
        suitelab_experiment::run(study, places.into_iter().map(|place| subjects[place].clone()).collect(), progress)
    };
    let mut results: Vec<Results> = studies.into_iter().zip(places).map(run).collect::<Result<_>>()?;
    suitelab_experiment::relate(&mut results);
    Ok(results)
}

/// Finds what is wrong with a study before anything is measured for it.
pub(crate) fn check(study: &Study) -> Result<()> {
    study.check_supplied()?;
    suitelab_report::check(study)
}

fn is_same(entry: &SourceEntry, other: &SourceEntry) -> bool {
    entry.name == other.name && entry.path == other.path && entry.key == other.key
}

fn load_all(sources: &[(&SourceEntry, Source)], engine: &Engine, progress: &dyn Progress) -> Result<Vec<Subject>> {
    let programs: Vec<_> = sources.iter().filter_map(|(_, source)| source.program().cloned()).collect();
    let mut measured = engine.measure(&programs, progress)?.into_iter();
    let load = |(entry, source): &(&SourceEntry, Source)| match source.program().and_then(|_| measured.next()) {
        Some(measurement) => Ok(Subject::new(&entry.name, measurement.dataset)),
        None => source.load(&entry.name, engine, progress),
    };
    sources.iter().map(load).collect()
}
