//! The rows of a CSV or Parquet file, and the columns and values that the arguments name in it.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use suitelab_formats::Sheet;
use suitelab_frames::Parquet;
use suitelab_model::{Error, Result, distinct};

use super::options::{Compare, split};

/// The columns by which a study's `trials.csv` and `trials.parquet` are known.
const TRIAL_COLUMNS: [&str; 5] = ["subject", "suite", "task", "technique", "fault_set"];

pub(super) struct Source<'a> {
    pub path: &'a Path,
    format: Format,
}

enum Format {
    Csv(Sheet),
    Parquet(Parquet),
}

pub(super) enum Row<'a> {
    Csv(suitelab_formats::Row<'a>),
    Parquet { path: &'a Path, file: &'a Parquet, index: usize },
}

impl<'a> Source<'a> {
    pub(super) fn read(options: &'a Compare) -> Result<Self> {
        let path = &options.table;
        let format =
            if is_parquet(path) { Format::Parquet(Parquet::read(path)?) } else { Format::Csv(sheet(options)?) };
        Ok(Self { path, format })
    }

    pub(super) fn header(&self) -> &[String] {
        match &self.format {
            Format::Csv(sheet) => sheet.header(),
            Format::Parquet(file) => file.header(),
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        place(self.header(), name).is_some()
    }

    /// Whether these are the trials of a study.
    pub(super) fn is_trials(&self) -> bool {
        TRIAL_COLUMNS.iter().all(|name| self.has(name))
    }

    /// The column of that name, in any letter case.
    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let unknown = || Error::unknown("column", name, self.header()).in_file(self.path);
        let column = place(self.header(), name.trim()).ok_or_else(unknown)?;
        if let Format::Parquet(file) = &self.format {
            file.column(column)?;
        }
        Ok(column)
    }

    /// The columns in lists with commas between.
    pub(super) fn columns(&self, lists: &[String]) -> Result<Vec<usize>> {
        split(lists, |name| self.has(name)).into_iter().map(|name| self.column(name)).collect()
    }

    /// The columns that may hold the name of a row whose numbers stand in `numbers`.
    pub(super) fn label_columns(&self, numbers: &[usize]) -> Vec<usize> {
        let (all, first) = (self.header().len(), numbers.iter().copied().min().unwrap_or(0));
        let others = (0..all).filter(|column| !numbers.contains(column));
        match &self.format {
            // A row's name stands before its numbers, if anything does; what follows them may be notes.
            Format::Csv(_) => others.filter(|&column| first == 0 || column < first).collect(),
            // pandas stores the names last.
            Format::Parquet(file) => others.filter(|&column| file.is_text(column)).collect(),
        }
    }

    /// Every row.
    pub(super) fn all_rows(&self) -> Result<Vec<Row<'_>>> {
        Ok(match &self.format {
            Format::Csv(sheet) => sheet.rows().map(|row| row.map(Row::Csv)).collect::<Result<_>>()?,
            Format::Parquet(file) => {
                (0..file.rows()?).map(|index| Row::Parquet { path: self.path, file, index }).collect()
            }
        })
    }

    /// The rows that pass the filters, each of which is `COLUMN=VALUE`.
    pub(super) fn rows(&self, filters: &[String], warnings: &mut Vec<String>) -> Result<Vec<Row<'_>>> {
        let mut rows = self.all_rows()?;
        let mut wanted: Vec<(usize, String)> = Vec::new();
        for filter in filters {
            let malformed = || Error::input(format!("--where {filter} has no \"=\"")).help("write it as COLUMN=VALUE");
            let (name, value) = filter.split_once('=').ok_or_else(malformed)?;
            let column = self.column(name)?;
            wanted.push((column, self.value(column, &values(&rows, column), value.trim())?.to_owned()));
        }
        for column in distinct(wanted.iter().map(|&(column, _)| column)) {
            let chosen: Vec<&str> = wanted.iter().filter(|(at, _)| *at == column).map(|(_, value)| &**value).collect();
            warnings.extend(left_out_twins(&values(&rows, column), &chosen));
        }
        let allows = |row: &Row, column| wanted.iter().any(|(at, value)| *at == column && row.cell(column) == value);
        rows.retain(|row| wanted.iter().all(|&(column, _)| allows(row, column)));
        match (rows.is_empty(), filters.is_empty()) {
            (false, _) => Ok(rows),
            (true, true) => Err(Error::input("the table has no rows").in_file(self.path).help("name another file")),
            (true, false) => Err(Error::input("no row passes every --where").in_file(self.path).help("leave one out")),
        }
    }

    /// The one of a column's `values` that is `name`, or else is it in another letter case. Only a column that is stored
    /// as numbers is matched by number, because in text 1.1 and 1.10 may be two versions.
    pub(super) fn value<'v>(&self, column: usize, values: &[&'v str], name: &str) -> Result<&'v str> {
        let holds_numbers = matches!(&self.format, Format::Parquet(file) if !file.is_text(column));
        let is_meant =
            |value: &&&str| is_alike(value, name) && (holds_numbers || value.to_lowercase() == name.to_lowercase());
        let found = values.iter().find(|value| **value == name).or(values.iter().find(is_meant));
        found.copied().ok_or_else(|| Error::unknown(&self.header()[column], name, values).in_file(self.path))
    }
}

impl Row<'_> {
    /// A cell without the space around it. A column that cannot be read is empty, and [`Source::column`] refuses it.
    pub(super) fn cell(&self, column: usize) -> &str {
        match self {
            Self::Csv(row) => row.cell(column),
            Self::Parquet { file, index, .. } => file.column(column).map_or("", |cells| &cells[*index]),
        }
    }

    /// A finite number; nothing where it is missing.
    pub(super) fn number(&self, column: usize) -> Result<Option<f64>> {
        let (file, cell) = match self {
            Self::Csv(row) => return row.number(column),
            Self::Parquet { file, .. } => (file, self.cell(column)),
        };
        match cell.parse::<f64>() {
            _ if cell.is_empty() => Ok(None),
            Ok(number) if !number.is_infinite() => Ok(Some(number).filter(|number| !number.is_nan())),
            _ => {
                let error = self.error(format!("\"{cell}\" in column \"{}\" is not a number", file.header()[column]));
                Err(error.help("store finite numbers, and null where one is missing"))
            }
        }
    }

    /// Whether a cell holds words, and not a number or a mark for a missing one.
    pub(super) fn is_text(&self, column: usize) -> bool {
        self.cell(column).contains(char::is_alphabetic) && self.number(column).is_err()
    }

    /// An error at this row.
    pub(super) fn error(&self, message: impl Display) -> Error {
        match self {
            Self::Csv(row) => row.error(message),
            Self::Parquet { path, index, .. } => Error::input(format!("row {}: {message}", index + 1)).in_file(path),
        }
    }
}

/// Each value of a column once, in the order first met.
pub(super) fn values<'r>(rows: impl IntoIterator<Item = &'r Row<'r>>, column: usize) -> Vec<&'r str> {
    distinct(rows.into_iter().map(|row| row.cell(column)))
}

/// A warning for each of the `values` that is not chosen, and may be another spelling of one that is.
pub(super) fn left_out_twins(values: &[&str], chosen: &[&str]) -> Vec<String> {
    let warning = |other: &&str| {
        let name = chosen.iter().find(|name| is_alike(name, other))?;
        Some(format!("left out the rows of \"{other}\", which is not \"{name}\""))
    };
    values.iter().filter(|value| !chosen.contains(value)).filter_map(warning).collect()
}

/// Whether two names are the same but for letter case, or are the same number.
fn is_alike(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase() || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
}

fn place(header: &[String], name: &str) -> Option<usize> {
    let exact = header.iter().position(|column| column == name);
    exact.or_else(|| header.iter().position(|column| column.to_lowercase() == name.to_lowercase()))
}

fn is_parquet(path: &Path) -> bool {
    // The fifth byte opens the first page. Without it, a CSV whose first column is the score PAR10 would match.
    const START: [u8; 5] = *b"PAR1\x15";
    let mut start = [0; START.len()];
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && start == START || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("parquet"))
}

/// The table under the first row that has the columns which the arguments name.
fn sheet(options: &Compare) -> Result<Sheet> {
    let found = |header: &[String]| -> Vec<bool> {
        let has = |name: &str| place(header, name).is_some();
        let numbers = match (&options.group, &options.value) {
            (Some(group), Some(value)) => vec![group.trim(), value.trim()],
            _ => options.compared(has),
        };
        numbers.into_iter().chain(split(&options.by, has)).map(has).collect()
    };
    let (path, expected) = (&options.table, "the names of the columns");
    // The later readings only serve to name the column that is not there.
    Sheet::read(path, expected, |header| !found(header).contains(&false))
        .or_else(|_| Sheet::read(path, expected, |header| found(header).contains(&true)))
        .or_else(|_| Sheet::read(path, expected, |_| true))
}
