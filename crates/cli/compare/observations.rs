//! The values of a long table, each with its subject and its group.

use std::collections::HashMap;

use suitelab_model::{Error, Result, first_repeated};

use super::options::Compare;
use super::source::{Row, Source, left_out_twins, values};
use super::summary_rows::is_summary_name;
use super::table::check_compared;
use super::wide::compared_columns;

pub(super) struct Observation<'a> {
    pub row: &'a Row<'a>,
    /// The row's place among those that passed the filters.
    pub place: usize,
    /// A place in [`Observations::subjects`].
    pub subject: usize,
    /// A place in [`Observations::groups`].
    pub group: usize,
    pub value: Option<f64>,
}

/// The values of the compared groups, and the part that each column plays.
pub(super) struct Observations<'a> {
    pub source: &'a Source<'a>,
    pub by: Vec<usize>,
    /// Without it, the groups are columns.
    pub group: Option<usize>,
    /// The columns of the values.
    pub numbers: Vec<usize>,
    /// The columns that tell a subject's runs apart.
    pub over: Vec<usize>,
    pub groups: Vec<String>,
    /// Each subject's first row. Without `by`, each row is a subject.
    pub subjects: Vec<&'a Row<'a>>,
    pub all: Vec<Observation<'a>>,
    pub warnings: Vec<String>,
    places: HashMap<Vec<&'a str>, usize>,
}

impl<'a> Observations<'a> {
    pub(super) fn new(options: &Compare, source: &'a Source, rows: &'a [Row]) -> Result<Self> {
        let mut found = Self {
            source,
            by: source.columns(&options.by)?,
            group: options.group.as_ref().map(|name| source.column(name)).transpose()?,
            numbers: options.value.iter().map(|name| source.column(name)).collect::<Result<_>>()?,
            over: source.columns(&options.over)?,
            groups: Vec::new(),
            subjects: Vec::new(),
            all: Vec::new(),
            warnings: Vec::new(),
            places: HashMap::new(),
        };
        if found.group.is_none() {
            (found.numbers, found.groups) = compared_columns(options, source)?;
        }
        found.check_parts()?;
        if source.is_trials() {
            let suite = source.column("suite")?;
            if !found.has_part(suite) {
                found.over.push(suite);
            }
        }
        match found.group {
            Some(column) => found.add_groups(options, column, rows)?,
            None => found.add_columns(rows)?,
        }
        found.check_values()?;
        Ok(found)
    }

    /// Whether the column names subjects, groups or runs, or holds the values.
    pub(super) fn has_part(&self, column: usize) -> bool {
        self.parts().any(|part| part == column)
    }

    fn parts(&self) -> impl Iterator<Item = usize> {
        self.by.iter().chain(&self.group).chain(&self.numbers).chain(&self.over).copied()
    }

    /// The names of columns, with commas between.
    pub(super) fn names(&self, columns: &[usize]) -> String {
        columns.iter().map(|&column| self.source.header()[column].as_str()).collect::<Vec<_>>().join(", ")
    }

    /// The name of the subject at that place.
    pub(super) fn subject(&self, place: usize) -> String {
        if self.by.is_empty() { (place + 1).to_string() } else { cells(self.subjects[place], &self.by).join(", ") }
    }

    fn check_parts(&self) -> Result<()> {
        match first_repeated(self.parts()) {
            Some(column) => Err(Error::input(format!("column \"{}\" is named twice", self.names(&[column])))
                .help("give each column one part: subject, group, value or run")),
            None => Ok(()),
        }
    }

    fn add_columns(&mut self, rows: &'a [Row]) -> Result<()> {
        for (place, row) in rows.iter().enumerate() {
            for group in 0..self.numbers.len() {
                self.add(place, row, group, self.numbers[group])?;
            }
        }
        Ok(())
    }

    fn add_groups(&mut self, options: &Compare, column: usize, rows: &'a [Row]) -> Result<()> {
        let mut labels = values(rows, column);
        labels.retain(|label| !label.is_empty());
        let names = options.compared(|name| self.source.value(column, &labels, name).is_ok());
        let chosen: Vec<&str> =
            names.iter().map(|name| self.source.value(column, &labels, name)).collect::<Result<_>>()?;
        check_compared("group", &chosen)?;
        self.groups = chosen.iter().map(|&name| name.to_owned()).collect();
        self.warnings.extend(left_out_twins(&labels, &chosen));
        for (place, row) in rows.iter().enumerate() {
            match chosen.iter().position(|&name| name == row.cell(column)) {
                Some(group) => self.add(place, row, group, self.numbers[0])?,
                None if row.cell(column).is_empty() => self.pass_over(row, column, self.numbers[0])?,
                None => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, place: usize, row: &'a Row, group: usize, column: usize) -> Result<()> {
        let name = cells(row, &self.by);
        if let Some(&first) = self.by.first().filter(|&&first| row.cell(first).is_empty()) {
            return self.pass_over(row, first, column);
        }
        let next = self.subjects.len();
        let subject = if self.by.is_empty() { next } else { *self.places.entry(name).or_insert(next) };
        if subject == next {
            self.subjects.push(row);
        }
        self.all.push(Observation { row, place, subject, group, value: row.number(column)? });
        Ok(())
    }

    /// A row with a `blank` subject or group may be a note or a total. Any other would be a value that is lost.
    fn pass_over(&mut self, row: &Row, blank: usize, value: usize) -> Result<()> {
        if row.cell(value).is_empty() {
            return Ok(());
        }
        match self.by.iter().chain(&self.group).map(|&column| row.cell(column)).find(|name| is_summary_name(name)) {
            Some(name) if !self.groups.iter().any(|group| group == name) => {
                self.warnings.push(row.error(format!("left out the row \"{name}\" as a summary")).to_string());
                Ok(())
            }
            _ => Err(row
                .error(format!("the row has a value and no {}", self.names(&[blank])))
                .help("fill the cell in every row, as merged cells are saved empty, or remove the row")),
        }
    }

    fn check_values(&self) -> Result<()> {
        let has_value = |group: usize| self.all.iter().any(|seen| seen.group == group && seen.value.is_some());
        let Some(group) = (0..self.groups.len()).find(|&group| !has_value(group)) else { return Ok(()) };
        let what = if self.group.is_some() { self.names(&self.numbers) } else { "number".to_owned() };
        let error = Error::input(format!("\"{}\" has no {what} in any row", self.groups[group]));
        Err(error.in_file(self.source.path).help("compare something else, or choose other rows with --where"))
    }
}

pub(super) fn cells<'a>(row: &'a Row, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|&column| row.cell(column)).collect()
}
