//! CSV tables of typed rows, as suitelab writes them.

use std::path::Path;

use csv::StringRecord;
use serde::Serialize;
use serde::de::DeserializeOwned;
use suitelab_model::{Error, Result};

use crate::sheet::{Sheet, write_rows};

/// Rows as CSV, under a header of their fields' names.
pub fn write_records<T: Serialize>(rows: &[T]) -> Result<Vec<u8>> {
    write_rows(&to_cells(rows)?)
}

/// The header and the rows as text.
pub(crate) fn to_cells<T: Serialize>(rows: &[T]) -> Result<Vec<StringRecord>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row)).map_err(Error::system)?;
    let plain = writer.into_inner().map_err(Error::system)?;
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(plain.as_slice());
    reader.into_records().collect::<csv::Result<_>>().map_err(Error::system)
}

/// Reads a table whose header names the fields of `T`, and has the column `key`.
pub fn read_records<T: DeserializeOwned>(path: &Path, key: &str) -> Result<Vec<T>> {
    read_mapped(path, key, |cell| Ok(cell.to_owned()))
}

/// Like [`read_records`], with each cell of the column `key` passed through `map`.
pub(crate) fn read_mapped<T: DeserializeOwned>(
    path: &Path,
    key: &str,
    map: impl Fn(&str) -> Result<String, String>,
) -> Result<Vec<T>> {
    let has_key = |header: &[String]| header.iter().any(|name| name.eq_ignore_ascii_case(key));
    let sheet = Sheet::read(path, &format!("a header with the column \"{key}\""), has_key)?;
    let header: StringRecord = sheet.header().iter().map(|name| name.to_lowercase()).collect();
    let read = |row: Result<crate::Row>| {
        let row = row?;
        let mut cells = StringRecord::new();
        for (column, name) in header.iter().enumerate() {
            if name == key {
                // A test's name may begin or end with a space.
                let mapped = map(row.verbatim(column)).or_else(|_| map(row.cell(column)));
                cells.push_field(&mapped.map_err(|problem| row.error(problem))?);
            } else {
                cells.push_field(row.verbatim(column));
            }
        }
        cells.deserialize(Some(&header)).map_err(|error| row.error(error).help("mend the row, or write the file again"))
    };
    sheet.rows().map(read).collect()
}
