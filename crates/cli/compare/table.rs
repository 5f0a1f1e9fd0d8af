//! The numbers in a table's chosen columns.

use std::collections::HashSet;
use std::path::Path;

use suitelab_formats::{Row, Sheet};
use suitelab_model::{Error, Result};

use super::findings::Findings;
use super::summary_rows::{Record, without_summaries};
use crate::output::counted;

pub(super) struct Table<'a> {
    path: &'a Path,
    /// The chosen columns, as the header spells them.
    pub names: Vec<String>,
    rows: Vec<Vec<Option<f64>>>,
    pub warnings: Vec<String>,
}

impl<'a> Table<'a> {
    /// With `lists`, a name that is no column's is a list of names with commas between.
    pub(super) fn read(path: &'a Path, names: &[&str], lists: bool) -> Result<Self> {
        let has = |header: &[String], name: &str| header.iter().any(|it| it.to_lowercase() == name.to_lowercase());
        let wanted = |header: &[String]| -> Vec<&str> {
            let parts = |name: &&str| if lists && !has(header, name) { usize::MAX } else { 1 };
            names.iter().flat_map(|name| name.splitn(parts(name), ',')).map(str::trim).collect()
        };
        let expected = "the names of the columns";
        // The second reading only serves to name the column that is not there.
        let sheet = Sheet::read(path, expected, |header| wanted(header).iter().all(|name| has(header, name)))
            .or_else(|_| Sheet::read(path, expected, |header| wanted(header).iter().any(|name| has(header, name))))
            .or_else(|_| Sheet::read(path, expected, |_| true))?;
        let mut columns = Vec::new();
        for name in wanted(sheet.header()) {
            let unknown = || Error::unknown("column", name, sheet.header()).in_file(path);
            let column = sheet.column(name).ok_or_else(unknown)?;
            if columns.contains(&column) {
                return Err(Error::input(format!("column \"{name}\" is named twice")).help("name different columns"));
            }
            columns.push(column);
        }
        if columns.len() < 2 {
            return Err(Error::input("--columns names one column").help("name two or more, such as A,B,C"));
        }
        // A row's name stands before its numbers, if anything does; what follows them may be notes.
        let end = columns.iter().copied().min().filter(|&first| first > 0).unwrap_or(sheet.header().len());
        let others: Vec<usize> = (0..end).filter(|column| !columns.contains(column)).collect();
        let records = sheet.rows().map(|row| Ok(record(row?, &columns, &others))).collect::<Result<_>>()?;
        let mut warnings = Vec::new();
        let records = without_summaries(records, columns.len(), &mut warnings);
        warnings.extend(repeated_subject(&records));
        let names = columns.iter().map(|&column| sheet.header()[column].clone()).collect();
        let rows = records.into_iter().map(|record| record.values).collect::<Result<_>>()?;
        Ok(Self { path, names, rows, warnings })
    }

    /// Each column's values in the rows that lack none.
    pub(super) fn complete_rows(&self, findings: &mut Findings) -> Result<Vec<Vec<f64>>> {
        let complete: Vec<Vec<f64>> = self.rows.iter().filter_map(|row| row.iter().copied().collect()).collect();
        let (n, dropped) = (complete.len(), self.rows.len() - complete.len());
        if n == 0 {
            return Err(self.empty("no row has a number in each of the columns"));
        }
        findings.set("n", n);
        findings.set("dropped", dropped);
        findings.line("Rows", format!("{n} used, {dropped} dropped for a missing value"));
        Ok((0..self.names.len()).map(|column| complete.iter().map(|row| row[column]).collect()).collect())
    }

    /// Each column's values, whatever the others hold.
    pub(super) fn samples(&self, findings: &mut Findings) -> Result<Vec<Vec<f64>>> {
        let values = |column: usize| self.rows.iter().filter_map(|row| row[column]).collect();
        let samples: Vec<Vec<f64>> = (0..self.names.len()).map(values).collect();
        if let Some(column) = samples.iter().position(Vec::is_empty) {
            return Err(self.empty(&format!("column \"{}\" has no number", self.names[column])));
        }
        let dropped: usize = samples.iter().map(|values| self.rows.len() - values.len()).sum();
        findings.set("dropped", dropped);
        let (a, b) = (samples[0].len(), samples[1].len());
        findings.line("Values", format!("{a} and {b} used, {} dropped", counted(dropped, "empty cell")));
        Ok(samples)
    }

    fn empty(&self, message: &str) -> Error {
        Error::input(message).in_file(self.path).help("give each subject a row, and each technique a column of numbers")
    }
}

fn record<'a>(row: Row<'a>, columns: &[usize], others: &[usize]) -> Record<'a> {
    let is_text = |column| row.cell(column).contains(char::is_alphabetic) && row.number(column).is_err();
    let labels = others.iter().filter(|&&column| is_text(column)).map(|&column| row.cell(column).to_owned()).collect();
    Record { labels, values: columns.iter().map(|&column| row.number(column)).collect(), row }
}

/// Trials on one subject are not independent, and counting each as a pair makes p too small.
fn repeated_subject(records: &[Record]) -> Option<String> {
    let mut seen = HashSet::new();
    let repeat = records.iter().find(|record| record.labels.first().is_some_and(|first| !seen.insert(first)))?;
    Some(repeat.remark(format!(
        "\"{}\" names several rows, and each counts as a subject; average the trials on one subject first",
        repeat.labels[0]
    )))
}
