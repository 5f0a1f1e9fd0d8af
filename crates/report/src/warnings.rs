//! What a reader must know before trusting the numbers.

use std::collections::BTreeMap;

use suitelab_experiment::{Design, Objective, Results, Subject, Technique};
use suitelab_model::details::Outcome;
use suitelab_model::{Metric, Trial};

use crate::comparison::Comparison;
use crate::scores::judges;
use crate::units;
use crate::words::{self, count, short_list};

/// With fewer subjects than this, a paired test detects only very large differences.
const FEW_SUBJECTS: usize = 5;

pub(crate) fn all(results: &Results) -> Vec<String> {
    let commands = results.study.techniques.iter().filter(|technique| technique.command.is_some());
    let mut warnings: Vec<String> = commands.flat_map(|technique| failed_command(results, technique)).collect();
    warnings.extend(outdated(results));
    warnings.extend(missing_trials(results));
    warnings.extend(missing_gaps(results));
    warnings.extend(split(results));
    warnings.extend(inapplicable(results));
    warnings.extend(units::absent(results));
    warnings.extend(results.study.designs.iter().flat_map(|design| missing_values(results, design)));
    warnings.extend(unknown_cells(results));
    warnings.extend(timed_out(results));
    warnings.extend(caveats(results));
    warnings.extend(results.subjects.iter().filter_map(skipped));
    warnings.extend(thin_tests(results));
    warnings
}

/// "a (2) and b (1)", for the subjects of which anything is counted.
fn tally(results: &Results, counted: impl Fn(&Subject) -> usize) -> Option<(usize, String)> {
    let counts: Vec<_> = results.subjects.iter().map(|it| (&it.name, counted(it))).filter(|it| it.1 > 0).collect();
    let entries: Vec<String> = counts.iter().map(|(name, count)| format!("{name} ({count})")).collect();
    (!counts.is_empty()).then(|| (counts.iter().map(|it| it.1).sum(), short_list(&entries)))
}

fn outdated(results: &Results) -> Option<String> {
    let changes = results.outdated.join("; ");
    (!changes.is_empty())
        .then(|| format!("An earlier release ran this study, and running it again gives other results: {changes}."))
}

/// Names once each technique that some subjects do not allow.
fn inapplicable(results: &Results) -> Vec<String> {
    let (mut nowhere, mut warnings) = (Vec::new(), Vec::new());
    for technique in results.study.techniques.iter().filter(|_| results.study.skip_inapplicable) {
        let Some(lack) = results.subjects.iter().find_map(|it| technique.inapplicable_to(it)) else { continue };
        let allowing: Vec<_> = results.subjects_allowing(technique).iter().map(|it| it.name.to_string()).collect();
        if allowing.is_empty() {
            nowhere.push(format!("{} ({lack})", technique.label));
        } else {
            let (label, allowing) = (&technique.label, short_list(&allowing));
            warnings.push(format!("Only {allowing} allow {label}. Its trials on the other subjects are missing."));
        }
    }
    if !nowhere.is_empty() {
        let (number, lacks) = (count(nowhere.len(), "technique"), nowhere.join("; "));
        warnings.push(format!("Tables, figures and rankings leave out {number} that no subject allows: {lacks}."));
    }
    warnings
}

/// How many of the trials are missing on each subject, by reason.
fn by_reason<'a>(trials: impl Iterator<Item = &'a Trial>) -> BTreeMap<&'a str, BTreeMap<&'a str, usize>> {
    let mut by_reason: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for trial in trials.filter(|trial| trial.kept.is_none()) {
        let reason = trial.note.as_deref().unwrap_or("no reason is recorded");
        *by_reason.entry(reason).or_default().entry(&trial.subject).or_default() += 1;
    }
    by_reason
}

fn failed_command(results: &Results, technique: &Technique) -> Vec<String> {
    /// A reason may name a test, so there can be as many as trials.
    const LISTED: usize = 5;
    let trials = || results.trials.iter().filter(|trial| trial.technique == technique.label);
    let all = count(trials().count(), "trial");
    let mut reasons: Vec<_> = by_reason(trials()).into_iter().collect();
    reasons.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.values().sum::<usize>()));
    let (listed, others) = reasons.split_at(reasons.len().min(LISTED));
    let warning = |reasons: &[(&str, BTreeMap<&str, usize>)]| {
        let (missing, places) = tally(results, |it| reasons.iter().filter_map(|(_, n)| n.get(&*it.name)).sum())?;
        let why = match reasons {
            [(reason, _)] => format!("Reason: {reason}"),
            _ => format!("trials.csv gives these {} further reasons.", reasons.len()),
        };
        let label = &technique.label;
        Some(format!("{label} has no result for {missing} of {all}, which means leave out: {places}. {why}"))
    };
    listed.chunks(1).chain([others]).filter_map(warning).collect()
}

fn missing_gaps(results: &Results) -> Option<String> {
    let study = &results.study;
    let uncosted = if study.gap? == Objective::Cost { ", or the tests have no costs" } else { "" };
    let judged = study.techniques.iter().filter(|technique| judges(Metric::Gap, technique));
    let mut counts: BTreeMap<&str, usize> = judged.map(|technique| (&*technique.label, 0)).collect();
    let mut all = 0;
    for trial in results.trials.iter().filter(|trial| trial.kept.is_some()) {
        if let Some(missing) = counts.get_mut(&*trial.technique) {
            *missing += usize::from(trial.scores.get(Metric::Gap).is_none());
            all += 1;
        }
    }
    let entries: Vec<String> =
        counts.iter().filter(|it| *it.1 > 0).map(|(label, n)| format!("{label} ({n})")).collect();
    (!entries.is_empty()).then(|| {
        format!(
            "No gap for {} of {} that reduce by coverage, as the optimum was not proved, or the result covers no \
             criterion in full{uncosted}: {}. Means leave them out.",
            counts.values().sum::<usize>(),
            count(all, "trial"),
            short_list(&entries),
        )
    })
}

fn split(results: &Results) -> Vec<String> {
    let warning = |by_location: bool| {
        let halves = |subject: &Subject| {
            let split = subject.split.as_ref().filter(|split| split.by_location == by_location)?;
            Some(format!("{} ({} and {})", subject.name, split.training.width(), split.held_out.width()))
        };
        let halves: Vec<String> = results.subjects.iter().filter_map(halves).collect();
        let (how, risk) = match by_location {
            true => ("source line", ""),
            false => {
                ("column", " Their lines are unknown, so one line may be in both halves, which flatters training.")
            }
        };
        (!halves.is_empty()).then(|| {
            format!(
                "Some techniques train on mutants, so all are scored on a held-out half. Training and held-out \
                 mutants, split by {how}: {}.{risk}",
                words::list(&halves)
            )
        })
    };
    [true, false].into_iter().filter_map(warning).collect()
}

/// Those of a user's command have warnings of their own.
fn missing_trials(results: &Results) -> Vec<String> {
    let mut allowed = std::collections::HashSet::new();
    for technique in results.study.techniques.iter().filter(|technique| technique.command.is_none()) {
        allowed.extend(results.subjects_allowing(technique).into_iter().map(|it| (&technique.label, &it.name)));
    }
    let missing = results.trials.iter().filter(|it| it.kept.is_none());
    let by_reason = by_reason(missing.filter(|it| allowed.contains(&(&it.technique, &it.subject))));
    let warning = |(reason, counts): (&str, BTreeMap<&str, usize>)| {
        let (missing, places) = tally(results, |subject| counts.get(&*subject.name).copied().unwrap_or(0))?;
        let all = count(results.trials.len(), "trial");
        Some(format!("No result for {missing} of {all}, as {reason}: {places}. Means leave them out."))
    };
    by_reason.into_iter().filter_map(warning).collect()
}

fn missing_values(results: &Results, design: &Design) -> Vec<String> {
    let warning = |set| {
        let (suites, places) = tally(results, |subject| {
            let trials =
                results.study.techniques.iter().flat_map(|it| results.trials_of(design, &subject.name, &it.label, set));
            let blind = trials.filter(|trial| trial.kept.is_some() && trial.scores.get(Metric::Fdl).is_none());
            blind.map(|trial| &trial.suite).collect::<std::collections::HashSet<_>>().len()
        })?;
        let of_design = design.name.as_ref().map_or(String::new(), |name| format!(" of the {name} design"));
        let suites = count(suites, "suite") + &of_design;
        Some(match set {
            None => format!("No FDL or APFD for {suites} of subjects with neither faults nor mutants: {places}."),
            set => format!(
                "No FDL or APFD for {suites} in which no test detects any of the {}: {places}. Means leave them out.",
                words::fault_set(set)
            ),
        })
    };
    results.fault_sets().into_iter().filter_map(warning).collect()
}

fn unknown_cells(results: &Results) -> Option<String> {
    let (cells, places) = tally(results, |subject| {
        let dataset = &subject.dataset;
        let matrices = dataset.criteria.values().chain(&dataset.faults).chain(&dataset.kills);
        matrices.filter_map(|matrix| matrix.unknown()).map(|unknown| unknown.ones()).sum()
    })?;
    Some(format!("The matrices have {}, taken as not covered or not detected: {places}.", count(cells, "unknown cell")))
}

fn timed_out(results: &Results) -> Option<String> {
    let (runs, places) = tally(results, |subject| {
        let details = &subject.dataset.details;
        let outcomes = details.fault_outcomes.iter().chain(&details.mutant_outcomes).flatten();
        outcomes.filter(|&&outcome| outcome == Outcome::TimedOut).count()
    })?;
    let runs = count(runs, "run");
    Some(format!("The clock stopped {runs}: {places}. Each counts as a detection; another machine may differ."))
}

fn caveats(results: &Results) -> Vec<String> {
    let mut shared: Vec<(&String, Vec<String>)> = Vec::new();
    for subject in &results.subjects {
        for caveat in &subject.dataset.caveats {
            match shared.iter_mut().find(|(other, _)| *other == caveat) {
                Some((_, subjects)) => subjects.push(subject.name.to_string()),
                None => shared.push((caveat, vec![subject.name.to_string()])),
            }
        }
    }
    shared.into_iter().map(|(caveat, subjects)| format!("{}: {caveat}", short_list(&subjects))).collect()
}

fn skipped(subject: &Subject) -> Option<String> {
    let place = |skipped: &suitelab_model::details::Skipped| {
        format!("{} {}:{} ({})", skipped.function, skipped.file, skipped.line, skipped.reason).trim().to_owned()
    };
    let places: Vec<String> = subject.dataset.details.skipped.iter().map(place).collect();
    let number = count(places.len(), "place");
    (!places.is_empty())
        .then(|| format!("{}: code was not measured in {number}: {}.", subject.name, short_list(&places)))
}

fn thin_tests(results: &Results) -> Option<String> {
    let sets = results.fault_sets();
    let is_thin = |hypothesis: &&_| {
        let designs = results.study.designs.iter();
        let mut comparisons = designs.flat_map(|design| Comparison::on_sets(results, hypothesis, design, &sets));
        comparisons.any(|comparison| comparison.paired.subjects.len() < FEW_SUBJECTS)
    };
    let names: Vec<String> = results.study.hypotheses.iter().filter(is_thin).map(|it| it.name.clone()).collect();
    let unit = units::noun(results);
    (!names.is_empty()).then(|| {
        format!(
            "Fewer than {FEW_SUBJECTS} {unit}s stand behind {}. The {unit} is the unit of a test, so add {unit}s, \
             not suites.",
            short_list(&names)
        )
    })
}
