//! Tables with one row a test.

use std::borrow::Cow;
use std::iter::once;
use std::path::Path;

use suitelab_model::{Matrix, Result};

use crate::read_text;
use crate::sheet::{Row, Sheet, TITLE_ROWS, as_name, is_plain_name, write_rows};
use crate::table::header::test_column;
use crate::table::{Origin, Table};

/// Reads a table that suitelab wrote, whose first column names the tests, and each row through `read`.
pub(super) fn read_tests<T>(
    path: &Path,
    mut read: impl FnMut(&Sheet, &Row) -> Result<T>,
) -> Result<(Sheet, Vec<String>, Vec<T>)> {
    let table = Table::parse(path, read_text(path)?, Origin::Written)?;
    let (tests, rows) = table.named_rows(|row| read(&table.sheet, row))?;
    Ok((table.sheet, tests, rows))
}

/// Whether the text has a header between tabs, as a `.txt` file from a spreadsheet does.
pub(super) fn is_table(text: &str) -> bool {
    text.lines().take(TITLE_ROWS).filter(|line| line.trim().contains('\t')).any(|line| {
        let cells: Vec<String> = line.split('\t').map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        // Further along a line, `name` is more likely an id.
        test_column(&cells).is_some_and(|column| column == 0 || !cells[column].eq_ignore_ascii_case("name"))
    })
}

/// A table with one row a test.
pub(super) fn write_tests<'a>(
    tests: &'a [String],
    columns: impl IntoIterator<Item = &'a str>,
    cells: impl Fn(usize) -> Vec<&'a str>,
) -> Result<Vec<u8>> {
    let header: Vec<Cow<str>> = once("test").chain(columns).map(as_name).collect();
    let row =
        |(row, test): (usize, &'a String)| once(as_name(test)).chain(cells(row).into_iter().map(Cow::from)).collect();
    write_rows(once(header).chain(tests.iter().enumerate().map(row)))
}

pub(super) fn write(tests: &[String], matrix: &Matrix) -> Result<Vec<u8>> {
    if matrix.width() == 0 {
        return write_tests(tests, [], |_| Vec::new());
    }
    // No mark needs quotes, so only the names go through the CSV writer.
    let mut text = write_tests(&[], matrix.columns().iter().map(String::as_str), |_| Vec::new())?;
    let zeros = ",0".repeat(matrix.width()) + "\n";
    for (test, name) in tests.iter().enumerate() {
        if is_plain_name(name) {
            text.extend(name.as_bytes());
        } else {
            let line = write_rows([[as_name(name), "0".into()]])?;
            text.extend(&line[..line.len() - ",0\n".len()]);
        }
        let start = text.len();
        text.extend(zeros.as_bytes());
        let unknown = matrix.unknown().map_or(&[][..], |unknown| unknown.row(test));
        for (columns, mark) in [(unknown, b'?'), (matrix.row(test), b'1')] {
            columns.iter().for_each(|&column| text[start + 2 * column as usize + 1] = mark);
        }
    }
    Ok(text)
}
