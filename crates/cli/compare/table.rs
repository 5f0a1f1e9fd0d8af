//! The numbers that are compared: one row a subject, and one column a technique.

use suitelab_model::words::counted;
use suitelab_model::{Error, Result, first_repeated};

use super::findings::Findings;

pub(super) struct Table {
    /// The chosen columns or groups, as the file spells them.
    pub names: Vec<String>,
    pub rows: Vec<Vec<Option<f64>>>,
    /// Where the rows are means over a long table.
    pub averaged: Option<Averaged>,
    pub warnings: Vec<String>,
}

/// What stands behind the means of a long table.
pub(super) struct Averaged {
    /// The columns that name the subjects.
    pub by: String,
    /// For each row, its subject and the count of each mean.
    pub subjects: Vec<(String, Vec<usize>)>,
    /// The cells for which the file has no row at all.
    pub absent: usize,
}

/// Refuses a list of columns or groups that has nothing to compare.
pub(super) fn check_compared(what: &str, names: &[&str]) -> Result<()> {
    if let Some(name) = first_repeated(names) {
        return Err(Error::input(format!("{what} \"{name}\" is named twice")).help(format!("name different {what}s")));
    }
    if names.len() < 2 {
        return Err(Error::input(format!("--columns names one {what}")).help("name two or more, such as A,B,C"));
    }
    Ok(())
}

impl Table {
    /// Each column's values in the rows that lack none.
    pub(super) fn complete_rows(&self, findings: &mut Findings) -> Result<Vec<Vec<f64>>> {
        let complete: Vec<Vec<f64>> = self.rows.iter().filter_map(|row| row.iter().copied().collect()).collect();
        let (n, dropped) = (complete.len(), self.rows.len() - complete.len());
        if n == 0 {
            return Err(match self.averaged {
                None => empty("no row has a number in each of the columns"),
                Some(_) => Error::input("no subject has a value in every group, from runs that they share")
                    .help("check --by and --over, or take two groups as independent samples with --unpaired"),
            });
        }
        findings.set("n", n);
        findings.set("dropped", dropped);
        let title = if self.averaged.is_some() { "Subjects" } else { "Rows" };
        findings.line(title, format!("{n} used, {dropped} dropped for a missing value"));
        Ok((0..self.names.len()).map(|column| complete.iter().map(|row| row[column]).collect()).collect())
    }

    /// Each column's values, whatever the others hold.
    pub(super) fn samples(&self, findings: &mut Findings) -> Result<Vec<Vec<f64>>> {
        let values = |column: usize| self.rows.iter().filter_map(|row| row[column]).collect();
        let samples: Vec<Vec<f64>> = (0..self.names.len()).map(values).collect();
        if let Some(column) = samples.iter().position(Vec::is_empty) {
            return Err(empty(&format!("column \"{}\" has no number", self.names[column])));
        }
        let empty_cells: usize = samples.iter().map(|values| self.rows.len() - values.len()).sum();
        let dropped = empty_cells - self.averaged.as_ref().map_or(0, |averaged| averaged.absent);
        findings.set("dropped", dropped);
        let (a, b) = (samples[0].len(), samples[1].len());
        findings.line("Values", format!("{a} and {b} used, {} dropped", counted(dropped, "empty cell")));
        Ok(samples)
    }
}

fn empty(message: &str) -> Error {
    Error::input(message).help("give each subject a row, and each technique a column of numbers")
}
