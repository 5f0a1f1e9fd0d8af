//! Any Parquet file, as a table of text.

use std::cell::OnceCell;
use std::io::Cursor;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use polars_arrow::array::{Array, BinaryViewArray, Int128Array, Utf8ViewArray, get_display};
use polars_core::prelude::*;
use polars_io::parquet::read::_internal::to_deserializer;
use polars_io::prelude::*;
use suitelab_formats::unreadable;
use suitelab_model::{Error, Result};

/// A Parquet file whose columns are decoded when they are first asked for. Every cell is given as text, a number in
/// the shortest form that reads back as it, so that the table means what it would as CSV.
pub struct Parquet {
    path: PathBuf,
    bytes: Vec<u8>,
    metadata: FileMetadataRef,
    fields: Vec<ArrowField>,
    header: Vec<String>,
    columns: Vec<OnceCell<Result<Vec<String>>>>,
}

impl Parquet {
    /// Reads the file and its schema.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        let opened = guarded(|| {
            let mut reader = ParquetReader::new(Cursor::new(&bytes));
            Ok((reader.get_metadata()?.clone(), reader.schema()?))
        });
        let (metadata, schema) = opened.map_err(|error| damaged(path, "it", &error))?;
        let fields: Vec<ArrowField> = schema.iter_values().map(without_dictionary).collect();
        let header = fields.iter().map(|field| field.name.trim().to_owned()).collect();
        Ok(Self {
            path: path.to_owned(),
            bytes,
            metadata,
            columns: vec![OnceCell::new(); fields.len()],
            fields,
            header,
        })
    }

    /// The columns' names, trimmed.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The number of rows, once a column has borne it out.
    pub fn rows(&self) -> Result<usize> {
        let mut columns = (0..self.header.len()).map(|column| self.column(column).map(<[String]>::len));
        let first = columns.next().unwrap_or(Ok(0));
        first.or_else(|error| columns.find_map(Result::ok).ok_or(error))
    }

    /// Whether the column is stored as text or as categories.
    pub fn is_text(&self, column: usize) -> bool {
        self.fields[column].dtype == ArrowDataType::Utf8View
    }

    /// A column's cells, trimmed. A null is empty.
    pub fn column(&self, column: usize) -> Result<&[String]> {
        let field = &self.fields[column];
        let cells = self.columns[column].get_or_init(|| {
            let subject = format!("its column \"{}\"", field.name);
            guarded(|| self.decode(field)).map_err(|error| damaged(&self.path, &subject, &error))
        });
        cells.as_deref().map_err(Error::clone)
    }

    /// This works on Arrow's arrays, because polars is built without the series of small integers and dates.
    fn decode(&self, field: &ArrowField) -> PolarsResult<Vec<String>> {
        let mut cells = Vec::new();
        for group in self.metadata.row_groups.iter().filter(|group| group.num_rows() > 0) {
            let mut chunks = Vec::new();
            for chunk in group.columns_under_root_iter(&field.name).into_iter().flatten() {
                let range = chunk.byte_range();
                let bytes = self.bytes.get(range.start as usize..range.end as usize);
                let bytes = bytes.ok_or_else(|| polars_err!(ComputeError: "its data lies outside the file"))?;
                chunks.push((chunk, bytes.to_vec().into()));
            }
            for array in to_deserializer(chunks, field.clone(), None)?.0 {
                cells.extend(texts(&*array)?);
            }
        }
        let rows = self.metadata.num_rows;
        polars_ensure!(cells.len() == rows, ComputeError: "it has {} cells for {rows} rows", cells.len());
        Ok(cells)
    }
}

/// Arrow's own display lists a text's bytes, and drops the zeros after a decimal's point, so those two are done here.
fn texts(array: &dyn Array) -> PolarsResult<Vec<String>> {
    let any = array.as_any();
    if let Some(texts) = any.downcast_ref::<Utf8ViewArray>() {
        return Ok(texts.iter().map(|text| text.unwrap_or_default().trim().to_owned()).collect());
    }
    // Some writers do not mark their text as text.
    if let Some(texts) = any.downcast_ref::<BinaryViewArray>() {
        return texts.to_utf8view().and_then(|texts| self::texts(&texts));
    }
    if let (ArrowDataType::Decimal(_, scale), Some(decimals)) = (array.dtype(), any.downcast_ref::<Int128Array>()) {
        polars_ensure!(*scale <= 38, ComputeError: "its decimals have more than 38 digits");
        return Ok(decimals
            .iter()
            .map(|digits| digits.map_or_else(String::new, |&digits| decimal(digits, *scale)))
            .collect());
    }
    let is_plain = !array.dtype().is_nested() && !matches!(array.dtype(), ArrowDataType::Decimal256(..));
    polars_ensure!(is_plain, ComputeError: "it holds neither plain numbers nor text");
    let display = get_display(array, "");
    let text = |row: usize| {
        let mut text = String::new();
        display(&mut text, row).map(|()| text).map_err(|error| polars_err!(ComputeError: "{error}"))
    };
    (0..array.len()).map(text).collect()
}

/// `digits` / 10^`scale`, exactly and without trailing zeros. A float would merge long identifiers.
fn decimal(digits: i128, scale: usize) -> String {
    let padded = format!("{:0>width$}", digits.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = padded.split_at(padded.len() - scale);
    let (sign, fraction) = (if digits < 0 { "-" } else { "" }, fraction.trim_end_matches('0'));
    format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
}

/// Categories are read as their names.
fn without_dictionary(field: &ArrowField) -> ArrowField {
    match &field.dtype {
        ArrowDataType::Dictionary(_, names, _) => {
            ArrowField::new(field.name.clone(), (**names).clone(), field.is_nullable)
        }
        _ => field.clone(),
    }
}

fn damaged(path: &Path, subject: &str, error: &PolarsError) -> Error {
    let error = Error::input(format!("cannot read {subject} as Parquet: {error}")).in_file(path);
    error.help("copy or write the file again, or save the table as CSV")
}

/// polars panics on some damaged files. This turns the panic into an error, and keeps its message off the terminal.
fn guarded<T>(read: impl FnOnce() -> PolarsResult<T>) -> PolarsResult<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    panic::set_hook(hook);
    outcome.unwrap_or_else(|_| Err(polars_err!(ComputeError: "it is damaged, or uses a feature that is not supported")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_exact() {
        let texts = [(1050, 3), (-5, 2), (0, 2), (100, 0), (9_007_199_254_740_993, 0)]
            .map(|(digits, scale)| decimal(digits, scale));
        assert_eq!(texts, ["1.05", "-0.05", "0", "100", "9007199254740993"]);
    }
}
