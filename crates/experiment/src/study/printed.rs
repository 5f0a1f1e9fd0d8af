//! What a paper prints for a hypothesis, a table or a figure that a study replicates.

use std::path::{Path, PathBuf};

use suitelab_formats::{Sheet, read_text};
use suitelab_model::{Error, Result};
use suitelab_stats::{PairedSummary, TTest};

use super::Paper;
use super::file::PrintedTable;

/// A paper's figures for a hypothesis. They are inputs, not results.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Printed {
    /// The technique's mean.
    pub technique: f64,
    /// The baseline's mean.
    pub baseline: f64,
    /// The paired summary, baseline first, where the paper prints one.
    pub summary: Option<PairedSummary>,
    /// Those of t, the one-tailed p and critical value, and the two-tailed p and critical value that it prints.
    /// Each is a number, or else text such as `<0.001`.
    pub statistics: [Option<Result<f64, String>>; 5],
    /// Whether the paper says that the hypothesis held.
    pub claimed: bool,
}

impl Printed {
    /// The two-tailed p that follows from the printed means, variances and correlation.
    pub fn p(&self) -> Option<f64> {
        TTest::from_summary(self.summary.as_ref()?).ok().map(|test| test.p_two_tail)
    }
}

/// A CSV file of a paper's values, to stand beside those of a table or a figure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PrintedValues {
    /// The path as the study has it.
    pub name: String,
    /// The names of its columns.
    pub columns: Vec<String>,
    /// Its rows.
    pub rows: Vec<PrintedRow>,
}

/// One row of [`PrintedValues`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PrintedRow {
    /// Each cell's text.
    pub texts: Vec<String>,
    /// Each cell as a number: nothing where it is blank, and an error where it is other text.
    pub numbers: Vec<Result<Option<f64>>>,
    place: Error,
}

impl PrintedRow {
    /// An error on this row's line.
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        self.place.clone().context(problem)
    }
}

impl PrintedValues {
    /// The column of that name, as the paper may [spell it](Paper::position).
    pub fn column(&self, name: &str, paper: &Paper) -> Option<usize> {
        self.columns.iter().position(|column| paper.position(column, &[name]).is_some())
    }
}

/// The tables that a study names, in order of first mention.
pub(super) struct Tables<'a> {
    /// Where a table is, from its place in that order and its path as typed.
    pub locate: &'a dyn Fn(usize, &str) -> PathBuf,
    /// Each path as typed, with the file's text.
    pub read: Vec<(String, String)>,
}

impl Tables<'_> {
    pub(super) fn printed(&mut self, keys: PrintedTable) -> Result<Printed> {
        let claimed = keys.accepted.unwrap_or(true);
        match (keys.table, keys.row, keys.technique, keys.baseline) {
            (None, None, Some(technique), Some(baseline)) if (technique - baseline).is_finite() => {
                Ok(Printed { technique, baseline, summary: None, statistics: Default::default(), claimed })
            }
            (Some(table), Some(row), None, None) => t_test(&self.path(table)?, &row, claimed),
            _ => Err(Error::input("\"printed\" gives no figures, or gives them twice")
                .help("give the means as technique and baseline, or name a table and its row")),
        }
    }

    pub(super) fn values(&mut self, name: &str) -> Result<PrintedValues> {
        /// Far more than a paper prints.
        const MAX_ROWS: usize = 100_000;
        let path = self.path(name.to_owned())?;
        let is_header = |header: &[String]| header.len() > 1 && header.iter().all(|name| !name.is_empty());
        let sheet = Sheet::read(&path, "a name for each of two or more columns", is_header)?;
        let (columns, mut rows) = (sheet.header().to_vec(), Vec::new());
        if sheet.rows().count() > MAX_ROWS {
            let error = Error::input(format!("the table has more than {MAX_ROWS} rows"));
            return Err(error.in_file(&path).help("keep the rows that the report shows"));
        }
        for row in sheet.rows() {
            let row = row?;
            rows.push(PrintedRow {
                texts: (0..columns.len()).map(|column| row.cell(column).to_owned()).collect(),
                numbers: (0..columns.len()).map(|column| row.number(column)).collect(),
                place: row.error("so the row cannot be used"),
            });
        }
        Ok(PrintedValues { name: name.to_owned(), columns, rows })
    }

    fn path(&mut self, table: String) -> Result<PathBuf> {
        let known = self.read.iter().position(|(name, _)| *name == table);
        let path = (self.locate)(known.unwrap_or(self.read.len()), &table);
        if known.is_none() {
            self.read.push((table, read_text(&path)?));
        }
        Ok(path)
    }
}

fn t_test(path: &Path, name: &str, claimed: bool) -> Result<Printed> {
    const COLUMNS: [&str; 6] = ["mean_a", "mean_b", "variance_a", "variance_b", "n", "pearson"];
    let is_header =
        |header: &[String]| COLUMNS.iter().all(|it| header.iter().any(|name| name.eq_ignore_ascii_case(it)));
    let sheet = Sheet::read(path, &format!("row names, then the columns {}", COLUMNS.join(", ")), is_header)?;
    let rows = sheet.rows().collect::<Result<Vec<_>>>()?;
    let row = rows.iter().find(|row| row.cell(0) == name);
    let row = row.ok_or_else(|| Error::unknown("row", name, rows.iter().map(|row| row.cell(0))))?;
    let figure = |column: &str, range: std::ops::RangeInclusive<f64>| {
        let value = sheet.column(column).map(|column| row.number(column)).transpose()?.flatten();
        let error = || row.error(format!("\"{column}\" is empty or impossible")).help("fill in the printed figure");
        value.filter(|value| range.contains(value)).ok_or_else(error)
    };
    let summary = PairedSummary {
        means: [figure("mean_a", f64::MIN..=f64::MAX)?, figure("mean_b", f64::MIN..=f64::MAX)?],
        variances: [figure("variance_a", 0.0..=f64::MAX)?, figure("variance_b", 0.0..=f64::MAX)?],
        n: figure("n", 1.0..=f64::MAX)? as usize,
        pearson: Some(figure("pearson", -1.0..=1.0)?),
    };
    let statistics = ["t", "p_one_tail", "critical_one_tail", "p_two_tail", "critical_two_tail"].map(|name| {
        let column = sheet.column(name)?;
        row.number(column).map_err(|_| row.cell(column).to_owned()).transpose()
    });
    let [baseline, technique] = summary.means;
    Ok(Printed { technique, baseline, summary: Some(summary), statistics, claimed })
}
