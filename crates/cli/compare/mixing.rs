//! Guards against a mean over rows that measure different things.

use std::collections::{BTreeSet, HashMap, HashSet};

use suitelab_formats::is_missing;
use suitelab_model::words::{counted, first_few, shell_word};
use suitelab_model::{Error, Result};

use super::observations::{Observation, Observations, cells};
use super::source::{Row, values};

/// Columns whose values are different experiments, in any table that has them, with where they must not differ.
const CONDITIONS: [(&str, Within); 5] = [
    ("design", Within::Table),
    ("fault_set", Within::Table),
    // A reducer may be compared with a prioritizer.
    ("task", Within::Group),
    ("technique", Within::Group),
    ("subject", Within::Mean),
];
/// Lists in messages are cut after this many names.
const LISTED: usize = 5;

enum Within {
    Table,
    Group,
    Mean,
}

/// Refuses rows that differ in a condition which no argument names, other than the `harmless` column.
pub(super) fn check_conditions(found: &Observations, harmless: Option<usize>) -> Result<()> {
    let (mut mixed, mut columns, mut filters) = (Vec::new(), Vec::new(), Vec::new());
    let example = found.all.iter().find(|seen| seen.value.is_some()).unwrap_or(&found.all[0]).row;
    for (name, within) in CONDITIONS.into_iter().filter(|(name, _)| found.source.has(name)) {
        let column = found.source.column(name)?;
        if !found.has_part(column) && Some(column) != harmless && varies(found, column, &within) {
            mixed.push(format!("{name} ({})", short_list(values(found.all.iter().map(|seen| seen.row), column))));
            filters.push(format!("--where {name}={}", shell_word(example.cell(column))));
            columns.push(name);
        }
    }
    if mixed.is_empty() {
        return Ok(());
    }
    let error = Error::input(format!("the rows differ in {}, and must not be mixed", mixed.join(" and in ")));
    let otherwise = match found.by.is_empty() {
        true => String::new(),
        false => format!("; to average over them all the same, add --over {}", columns.join(",")),
    };
    Err(error.in_file(found.source.path).help(format!("choose, as in {}{otherwise}", filters.join(" "))))
}

fn varies(found: &Observations, column: usize, within: &Within) -> bool {
    let mut first = HashMap::new();
    found.all.iter().any(|seen| {
        let part = match within {
            Within::Table => (0, 0),
            Within::Group => (0, seen.group),
            Within::Mean => (seen.subject, seen.group),
        };
        *first.entry(part).or_insert(seen.row.cell(column)) != seen.row.cell(column)
    })
}

/// Refuses two rows for one run of a subject and group, where `--over` says what tells runs apart.
pub(super) fn check_runs(found: &Observations) -> Result<()> {
    let mut earlier = HashMap::new();
    for seen in found.all.iter().filter(|_| !found.over.is_empty()) {
        let Some(twin) = earlier.insert((seen.subject, seen.group, cells(seen.row, &found.over)), seen.row) else {
            continue;
        };
        let differing = others(found, seen).filter(|&column| twin.cell(column) != seen.row.cell(column));
        let help = match &differing.collect::<Vec<_>>()[..] {
            [] => "remove one of the two".to_owned(),
            columns => format!("they differ in {}: choose with --where, or add to --over", found.names(columns)),
        };
        let (group, subject) = (&found.groups[seen.group], found.subject(seen.subject));
        let run = format!("{} {}", found.names(&found.over), cells(seen.row, &found.over).join(", "));
        return Err(seen.row.error(format!("\"{group}\" has a second row for {subject} and {run}")).help(help));
    }
    Ok(())
}

/// The columns that play no part. Where the groups are columns, other numbers are just other groups.
fn others<'a>(found: &'a Observations, seen: &'a Observation) -> impl Iterator<Item = usize> {
    let unused = (0..found.source.header().len()).filter(|&column| !found.has_part(column));
    unused.filter(|&column| found.group.is_some() || seen.row.is_text(column))
}

/// Without `--over`, nothing says that the rows of a mean are repeated runs, and not other settings.
pub(super) fn unexplained(found: &Observations) -> Option<String> {
    let columns =
        others(found, &found.all[0]).filter(|&column| found.over.is_empty() && varies(found, column, &Within::Mean));
    let columns: Vec<&str> = columns.map(|column| found.source.header()[column].as_str()).collect();
    (!columns.is_empty()).then(|| {
        format!(
            "averaged rows that differ in {}; choose among settings with --where, and name the column of repeated \
             runs with --over",
            short_list(columns)
        )
    })
}

/// A subject that is spelt in two ways counts twice.
pub(super) fn respelt(found: &Observations) -> Option<String> {
    let mut earlier = HashMap::new();
    (0..found.subjects.len()).map(|place| found.subject(place)).find_map(|name| {
        let twin = earlier.insert(name.to_lowercase(), name.clone())?;
        Some(format!("took \"{twin}\" and \"{name}\" for two subjects; spell them alike if they are one"))
    })
}

/// A mark for a missing name would gather the rows of any subjects into one.
pub(super) fn unnamed(found: &Observations) -> Option<String> {
    let is_mark = |name: &String| is_missing(name);
    let name = (0..found.subjects.len()).map(|place| found.subject(place)).find(is_mark)?;
    Some(format!("took \"{name}\" for one subject; if it marks a missing name, fill in or remove those rows"))
}

/// The subjects that have rows in the file, and none that passes the filters.
pub(super) fn filtered_out(found: &Observations, rows: &[Row]) -> Result<Option<String>> {
    let (all, name) = (found.source.all_rows()?, |row: &Row| cells(row, &found.by).join(", "));
    let kept: HashSet<String> = rows.iter().map(name).collect();
    let lost: BTreeSet<String> = all.iter().map(name).filter(|name| !kept.contains(name)).collect();
    let subjects = counted(lost.len(), "subject");
    Ok((!lost.is_empty()).then(|| format!("--where leaves out {subjects}: {}", short_list(lost.iter().collect()))))
}

pub(super) fn short_list(names: Vec<impl AsRef<str>>) -> String {
    let names = names.iter().map(|name| if name.as_ref().is_empty() { "none" } else { name.as_ref() });
    first_few(&Vec::from_iter(names), LISTED)
}
