//! A wide table: one row a subject, and one column a technique.

use std::collections::HashSet;

use suitelab_model::{Error, Result};

use super::options::Compare;
use super::source::{Row, Source, values};
use super::summary_rows::{Record, without_summaries};
use super::table::{Table, check_compared};

pub(super) fn read(options: &Compare, source: &Source) -> Result<Table> {
    let (columns, names) = compared_columns(options, source)?;
    let mut warnings = Vec::new();
    let (rows, labels) = (source.rows(&options.filters, &mut warnings)?, source.label_columns(&columns));
    if source.is_trials() && values(&rows, source.column("subject")?).len() < rows.len() {
        let error = Error::input("trials on one subject are not independent").in_file(source.path);
        return Err(error.help("add --by subject to average them"));
    }
    let records = rows.iter().enumerate().map(|(place, row)| record(place, row, &columns, &labels)).collect();
    let records = without_summaries(records, columns.len(), &mut warnings);
    warnings.extend(repeated_subject(&records));
    let rows = records.into_iter().map(|record| record.values).collect::<Result<_>>()?;
    Ok(Table { names, rows, averaged: None, warnings })
}

/// The columns that `--a` and `--b` or `--columns` name, and how the header spells them.
pub(super) fn compared_columns(options: &Compare, source: &Source) -> Result<(Vec<usize>, Vec<String>)> {
    let column = |name: &str| match source.column(name) {
        Err(error) if source.is_trials() && !source.has(name) => {
            Err(error.help("to compare techniques, add --by subject --group technique --value METRIC"))
        }
        found => found,
    };
    let columns: Vec<usize> =
        options.compared(|name| source.has(name)).into_iter().map(column).collect::<Result<_>>()?;
    let names: Vec<&str> = columns.iter().map(|&column| source.header()[column].as_str()).collect();
    check_compared("column", &names)?;
    Ok((columns, names.into_iter().map(String::from).collect()))
}

fn record<'a>(place: usize, row: &'a Row, columns: &[usize], labels: &[usize]) -> Record<'a> {
    Record::new(place, row, labels, columns.iter().map(|&column| row.number(column)).collect())
}

/// Trials on one subject are not independent, and counting each as a pair makes p too small.
fn repeated_subject(records: &[Record]) -> Option<String> {
    let mut seen = HashSet::new();
    let repeat = records.iter().find(|record| record.labels.first().is_some_and(|first| !seen.insert(first)))?;
    Some(repeat.remark(format!(
        "\"{}\" names several rows, and each counts as a subject; to average them, name its column with --by",
        repeat.labels[0]
    )))
}
