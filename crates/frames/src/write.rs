use std::borrow::Cow;

use polars_core::prelude::*;
use polars_io::prelude::*;
use suitelab_formats::as_text;
use suitelab_model::{Error, FaultSet, Metric, Result, Trial};

use crate::{DESIGN, FAULT_SET, KEPT, NOTE, SIZE, SUBJECT, SUITE, TASK, TECHNIQUE};

/// The trials as CSV. Missing values are empty, and numbers are not rounded.
pub fn trials_csv(trials: &[Trial]) -> Result<Vec<u8>> {
    let mut csv = Vec::new();
    CsvWriter::new(&mut csv).finish(&mut frame(trials, as_text)?).map_err(Error::system)?;
    Ok(csv)
}

/// The trials as Parquet, with the columns of the CSV.
pub fn trials_parquet(trials: &[Trial]) -> Result<Vec<u8>> {
    let mut parquet = Vec::new();
    let writer = ParquetWriter::new(&mut parquet).with_statistics(StatisticsOptions::empty());
    writer.finish(&mut frame(trials, |text| text.into())?).map_err(Error::system)?;
    Ok(parquet)
}

fn frame(trials: &[Trial], escape: fn(&str) -> Cow<str>) -> Result<DataFrame> {
    let text = |name: &str, cell: fn(&Trial) -> Option<&str>| {
        let cells = trials.iter().map(|trial| cell(trial).map(escape));
        StringChunked::from_iter_options(name.into(), cells).into_column()
    };
    let count = |name: &str, cell: fn(&Trial) -> Option<usize>| {
        let cells = trials.iter().map(|trial| cell(trial).map(|count| count as u64));
        UInt64Chunked::from_iter_options(name.into(), cells).into_column()
    };
    let score = |&metric: &Metric| {
        let cells = trials.iter().map(|trial| trial.scores.get(metric));
        Float64Chunked::from_iter_options(metric.name().into(), cells).into_column()
    };
    let mut columns = vec![
        text(SUBJECT, |trial| Some(&trial.subject)),
        text(SUITE, |trial| Some(&trial.suite)),
        text(TASK, |trial| Some(trial.task.name())),
        text(TECHNIQUE, |trial| Some(&trial.technique)),
        text(FAULT_SET, |trial| trial.fault_set.map(FaultSet::name)),
        count(SIZE, |trial| Some(trial.size)),
        count(KEPT, |trial| trial.kept),
    ];
    if trials.iter().any(|trial| trial.design.is_some()) {
        columns.insert(1, text(DESIGN, |trial| trial.design.as_deref()));
    }
    columns.extend(Metric::ALL.iter().map(score));
    columns.push(text(NOTE, |trial| trial.note.as_deref()));
    DataFrame::new(trials.len(), columns).map_err(Error::system)
}
