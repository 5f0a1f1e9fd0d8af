//! What a study's report knows of its trials, and their table alone does not say.

use std::cmp::Reverse;

use indexmap::IndexMap;
use suitelab_formats::TomlFile;
use suitelab_model::words::counted;
use suitelab_model::{Result, distinct};

use super::mixing::short_list;
use super::observations::{Observation, Observations};
use super::options::Compare;
use super::source::{Row, Source, values};

/// A note may give one trial's own numbers, so there can be as many sentences as trials.
const MOST_SENTENCES: usize = 30;

/// A trial has a row for each fault set. For a metric that none of them changes, this keeps only the first, as the
/// report does, and returns the column of the fault sets.
pub(super) fn merge_fault_sets(options: &Compare, source: &Source, rows: &mut Vec<Row>) -> Result<Option<usize>> {
    if !source.is_trials() || options.metric().is_none_or(|metric| metric.depends_on_faults()) {
        return Ok(None);
    }
    let fault_set = source.column("fault_set")?;
    let named = [&options.by[..], &options.over, options.group.as_slice()].concat();
    if source.columns(&named)?.contains(&fault_set) {
        return Ok(None);
    }
    let key = ["subject", "design", "suite", "technique"].into_iter().filter(|name| source.has(name));
    let key: Vec<usize> = key.map(|name| source.column(name)).collect::<Result<_>>()?;
    // Rows that repeat a trial on the same fault set stay, and are refused as twins.
    let mut first_sets = IndexMap::new();
    rows.retain(|row| {
        let trial: Vec<String> = key.iter().map(|&column| row.cell(column).to_owned()).collect();
        first_sets.entry(trial).or_insert_with(|| row.cell(fault_set).to_owned()) == row.cell(fault_set)
    });
    Ok(Some(fault_set))
}

pub(super) fn warnings(found: &Observations, used: &[&Observation]) -> Result<Vec<String>> {
    let (source, mut warnings) = (found.source, Vec::new());
    let subject = source.column("subject")?;
    let subjects = values(used.iter().map(|seen| seen.row), subject).len();
    if subjects > 1 && found.subjects.len() > subjects && found.by != [subject] {
        warnings.push("trials on one subject are not independent, so p is too small; use --by subject".to_owned());
    }
    let study = TomlFile::read(source.path.with_file_name("stored").join("study.toml"));
    if study.and_then(|file| file.parse::<serde_json::Value>()).is_ok_and(|study| study["programs"].is_object()) {
        warnings.push("the study's report counts each of its [programs] once, and this counts each subject".to_owned());
    }
    if source.has("note") {
        let note = source.column("note")?;
        let notes = used.iter().map(|seen| (seen.row.cell(subject), seen.row.cell(note)));
        warnings.extend(caveats(distinct(notes)));
    }
    Ok(warnings)
}

/// Each sentence of the subjects' notes once, after the names of the subjects that it concerns.
fn caveats(notes: Vec<(&str, &str)>) -> Vec<String> {
    let mut sentences: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for (subject, note) in notes {
        note.split_inclusive(". ").for_each(|sentence| sentences.entry(sentence.trim()).or_default().push(subject));
    }
    let further = sentences.len().saturating_sub(MOST_SENTENCES);
    if further > 0 {
        sentences.sort_by_key(|_, notes| Reverse(notes.len()));
        sentences.truncate(MOST_SENTENCES);
    }
    let mut by_subjects: IndexMap<Vec<&str>, Vec<&str>> = IndexMap::new();
    for (sentence, subjects) in sentences {
        by_subjects.entry(distinct(subjects)).or_default().push(sentence);
    }
    let caveats = by_subjects.into_iter().map(|(names, said)| format!("{}: {}", short_list(names), said.join(" ")));
    let rest = (further > 0).then(|| format!("the column note has {}", counted(further, "further sentence")));
    caveats.chain(rest).collect()
}
