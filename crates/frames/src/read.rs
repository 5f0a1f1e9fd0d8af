use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use polars_core::prelude::*;
use polars_io::prelude::*;
use suitelab_formats::{from_text, read_text};
use suitelab_model::{Error, Metric, Result, Trial};

use crate::{DESIGN, FAULT_SET, KEPT, NOTE, SIZE, SUBJECT, SUITE, TASK, TECHNIQUE};

/// Reads what [`trials_csv`](crate::trials_csv) wrote. A metric without a column is missing.
pub fn read_trials(path: &Path) -> Result<Vec<Trial>> {
    let damaged = |error: Error| error.in_file(path).help("keep the file as it was written, or run the study again");
    // All columns are read as text: a suite named 007 is not the number 7.
    let options = CsvReadOptions::default().with_infer_schema_length(Some(0));
    let frame = options.into_reader_with_file_handle(Cursor::new(read_text(path)?)).finish();
    let frame = frame.map_err(|error| damaged(Error::input(error)))?;
    let column = |name: &str| frame.column(name).and_then(Column::str).ok();
    let mut names: HashMap<&str, Arc<str>> = HashMap::new();

    let [subject, design, suite, task, technique, fault_set, size, kept, note] =
        [SUBJECT, DESIGN, SUITE, TASK, TECHNIQUE, FAULT_SET, SIZE, KEPT, NOTE].map(|name| (name, column(name)));
    let scores: Vec<_> = Metric::ALL.iter().map(|&metric| (metric, (metric.name(), column(metric.name())))).collect();
    let mut trial = |row: usize| -> Result<Trial> {
        let mut name = |text| names.entry(text).or_insert_with(|| from_text(text).into()).clone();
        let mut trial = Trial::new(
            name(required(subject, row)?),
            name(required(suite, row)?),
            required(task, row)?.parse()?,
            name(required(technique, row)?),
            number(size, row)?.ok_or_else(|| missing(SIZE))?,
        );
        trial.design = cell(design, row).map(&mut name);
        trial.fault_set = cell(fault_set, row).map(str::parse).transpose()?;
        trial.kept = number(kept, row)?;
        trial.note = cell(note, row).map(name);
        for &(metric, column) in &scores {
            trial.scores.set(metric, number(column, row)?);
        }
        Ok(trial)
    };
    (0..frame.height()).map(|row| trial(row).map_err(|error| damaged(error.at(path, row + 2)))).collect()
}

type Named<'a> = (&'a str, Option<&'a StringChunked>);

fn cell<'a>((_, column): Named<'a>, row: usize) -> Option<&'a str> {
    column?.get(row)
}

fn missing(column: &str) -> Error {
    Error::input(format!("the trial has no \"{column}\""))
}

fn required<'a>(column: Named<'a>, row: usize) -> Result<&'a str> {
    cell(column, row).ok_or_else(|| missing(column.0))
}

fn number<T: std::str::FromStr>(column: Named, row: usize) -> Result<Option<T>> {
    let parse =
        |text: &str| text.parse().map_err(|_| Error::input(format!("\"{text}\" is no value of \"{}\"", column.0)));
    cell(column, row).map(parse).transpose()
}
