//! A long table, averaged into one value for each subject and group.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use suitelab_frames::Means;
use suitelab_model::Result;
use suitelab_model::words::counted;

use super::findings::Findings;
use super::observations::{Observation, Observations, cells};
use super::options::Compare;
use super::source::Source;
use super::summary_rows::{Record, without_summaries};
use super::table::{Averaged, Table};
use super::{mixing, trials};

pub(super) fn read(options: &Compare, source: &Source, findings: &mut Findings) -> Result<Table> {
    let mut warnings = Vec::new();
    let mut rows = source.rows(&options.filters, &mut warnings)?;
    let merged = trials::merge_fault_sets(options, source, &mut rows)?;
    let found = Observations::new(options, source, &rows)?;
    mixing::check_conditions(&found, merged)?;
    mixing::check_runs(&found)?;

    let scored: Vec<&Observation> = found.all.iter().filter(|seen| seen.value.is_some()).collect();
    let used = if has_paired_runs(options, &found) { shared_runs(&found, &scored) } else { scored.clone() };
    let means = Means::of(used.iter().filter_map(|seen| Some(([seen.subject, seen.group], seen.value?))));
    let row = |subject: usize| (0..found.groups.len()).map(|group| means.get([subject, group])).collect::<Vec<_>>();
    let values = |subject| row(subject).into_iter().map(|mean| Some(mean?.value)).collect::<Vec<_>>();
    let counts = |subject| row(subject).into_iter().map(|mean| mean.map_or(0, |mean| mean.count)).collect();

    warnings.extend(found.warnings.clone());
    if !options.filters.is_empty() {
        warnings.extend(mixing::filtered_out(&found, &rows)?);
    }
    let mut subjects: Vec<usize> = (0..found.subjects.len()).collect();
    if source.is_trials() {
        warnings.extend(trials::warnings(&found, &used)?);
    } else {
        warnings.extend(
            mixing::unexplained(&found).into_iter().chain(mixing::respelt(&found)).chain(mixing::unnamed(&found)),
        );
        let record = |&subject: &usize| Record::new(subject, found.subjects[subject], &found.by, Ok(values(subject)));
        if !found.by.is_empty() {
            let kept = without_summaries(subjects.iter().map(record).collect(), found.groups.len(), &mut warnings);
            subjects = kept.iter().map(|record| record.place).collect();
        }
    }
    let present: HashSet<[usize; 2]> = found.all.iter().map(|seen| [seen.subject, seen.group]).collect();
    let absent =
        |&subject: &usize| (0..found.groups.len()).filter(|&group| !present.contains(&[subject, group])).count();
    let averaged = Averaged {
        by: if found.by.is_empty() { "Row".to_owned() } else { found.names(&found.by) },
        subjects: subjects.iter().map(|&subject| (found.subject(subject), counts(subject))).collect(),
        absent: subjects.iter().map(absent).sum(),
    };
    if !options.unpaired {
        warnings.extend(uneven(&found, &averaged));
    }
    let rows: Vec<_> = subjects.into_iter().map(values).collect();
    if !found.by.is_empty() {
        describe(&found, &averaged, &rows, findings);
        let (missing, unshared) = (found.all.len() - scored.len(), scored.len() - used.len());
        findings.set("missing", missing);
        findings.set("unshared", unshared);
        if missing + unshared > 0 {
            let missing = counted(missing, "missing value");
            findings.left_out(format!("{missing}, and {unshared} of runs that another group lacks"));
        }
    }
    Ok(Table { names: found.groups.clone(), rows, averaged: Some(averaged), warnings })
}

/// Whether a run of one group has a counterpart in the others.
fn has_paired_runs(options: &Compare, found: &Observations) -> bool {
    let is_named = |name: &str| found.group.is_some() && found.group == found.source.column(name).ok();
    // A study numbers its suites anew for each design and subject, so equal names do not make them the same suite.
    let has_own_suites = options.over.is_empty() && (is_named("design") || is_named("subject"));
    !options.unpaired && (found.group.is_none() || !found.over.is_empty() && !has_own_suites)
}

/// The values of the runs that every group has, so that a missing one favours none of them. Where the groups are
/// columns, a run is a row.
fn shared_runs<'a>(found: &Observations, scored: &[&'a Observation<'a>]) -> Vec<&'a Observation<'a>> {
    let run = |seen: &'a Observation| {
        (seen.subject, found.group.is_none().then_some(seen.place), cells(seen.row, &found.over))
    };
    let mut groups: HashMap<_, usize> = HashMap::new();
    for seen in scored {
        *groups.entry(run(seen)).or_default() += 1;
    }
    scored.iter().copied().filter(|seen| groups[&run(seen)] == found.groups.len()).collect()
}

/// Warnings of subjects that lack a group, and of those whose groups are averaged over different runs.
fn uneven(found: &Observations, averaged: &Averaged) -> Vec<String> {
    let subjects = |is_odd: &dyn Fn(&[usize]) -> bool| {
        let odd: Vec<_> = averaged.subjects.iter().filter(|(_, counts)| is_odd(counts)).map(|(name, _)| name).collect();
        (!odd.is_empty()).then(|| mixing::short_list(odd))
    };
    let lacking = subjects(&|counts| counts.contains(&0));
    let unequal = subjects(&|counts| !counts.contains(&0) && counts.iter().any(|&count| count != counts[0]));
    let lacking = lacking.map(|names| format!("dropped, as not every group has a value: {names}"));
    let unequal = unequal.filter(|_| found.over.is_empty()).map(|names| {
        format!("the groups have unequal numbers of values on {names}; with --over, only the runs that all have count")
    });
    lacking.into_iter().chain(unequal).collect()
}

/// Adds the means with their counts: all of them to the JSON, and the range of the counts as a line.
fn describe(found: &Observations, averaged: &Averaged, rows: &[Vec<Option<f64>>], findings: &mut Findings) {
    let mut means = Vec::new();
    for ((subject, counts), values) in averaged.subjects.iter().zip(rows) {
        for ((group, count), mean) in found.groups.iter().zip(counts).zip(values) {
            means.push(json!({ "by": subject, "group": group, "mean": mean, "count": count }));
        }
    }
    findings.set("means", Value::from(means));
    let counts = || averaged.subjects.iter().flat_map(|(_, counts)| counts).copied().filter(|&count| count > 0);
    let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    let from = if least < most { format!("{least} to ") } else { String::new() };
    let group = found.group.map_or("column".to_owned(), |column| found.names(&[column]));
    findings.line("Averaged", format!("{from}{} for each {} and {group}", counted(most, "value"), averaged.by));
}
