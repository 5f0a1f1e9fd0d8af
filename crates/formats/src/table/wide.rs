//! A table with a row for each test and a column for each item, or the other way round.

use std::collections::HashSet;

use suitelab_model::{Matrix, Result, Rows};

use super::marks::{Mark, blanks_warning, mark};
use super::{Contents, Origin, Table, header, sums};
use crate::Row;
use crate::sheet::is_plain_name;

/// `is_confirmed` says that the user has named the layout, and so knows which way the table lies.
pub(super) fn read(table: &Table, is_confirmed: bool) -> Result<Contents> {
    let sheet = &table.sheet;
    let places: Vec<usize> = table.columns.iter().copied().filter(|&place| !header::is_aside(table, place)).collect();
    let mut warnings = Vec::from_iter(table.passed_over(&places));
    if places.is_empty() && !table.columns.is_empty() {
        let help = format!("for costs, {}", table.origin.pass("--as costs"));
        return Err(sheet.header_error("the table has only notes or costs").help(help));
    }
    check_columns(table, &places)?;
    let columns: Vec<String> = places.iter().map(|&place| sheet.header()[place].clone()).collect();
    let (rows, cells) = match plain_cells(table, &places) {
        Some(plain) => plain,
        None => any_cells(table, &places, &mut warnings)?,
    };
    let (ones, unknown): (Vec<Vec<u32>>, Vec<Vec<u32>>) = cells.into_iter().unzip();
    let (tests, matrix) = if table.is_turned {
        let [ones, unknown] = [ones, unknown].map(|cells| Rows::new(columns.len(), cells).transpose());
        let lists = |cells: &Rows| cells.iter().map(<[u32]>::to_vec).collect::<Vec<_>>();
        (columns, Matrix::new(rows, lists(&ones)).with_unknown(lists(&unknown)))
    } else {
        (rows, Matrix::new(columns, ones).with_unknown(unknown))
    };
    // A folder has no options, so there the exact header confirms the layout.
    let is_confirmed = is_confirmed || table.origin != Origin::Import && sheet.header()[0] == "test";
    if !is_confirmed && !header::look_like_tests(&tests) {
        warnings.extend(check_direction(table, matrix.columns())?);
    }
    Ok(Contents { tests, matrix, places: Vec::new(), lists_only_ones: false, warnings })
}

/// The rows' names, and for each row its columns that are 1 and those that are unknown.
type Cells = (Vec<String>, Vec<(Vec<u32>, Vec<u32>)>);

fn any_cells(table: &Table, places: &[usize], warnings: &mut Vec<String>) -> Result<Cells> {
    let sheet = &table.sheet;
    let is_zero = |row: &Row, place: usize| matches!(mark(row.cell(place)), Some(Mark::Zero));
    let has_zeros = sheet.rows().flatten().any(|row| places.iter().any(|&place| is_zero(&row, place)));
    let mut blanks = 0;
    let cells = table.named_rows(|row| {
        let (mut ones, mut unknown) = (Vec::new(), Vec::new());
        for (column, &place) in (0..).zip(places) {
            match mark(row.cell(place)) {
                Some(Mark::Blank) if has_zeros => {
                    unknown.push(column);
                    blanks += 1;
                }
                Some(Mark::Zero | Mark::Blank) => {}
                Some(Mark::One) => ones.push(column),
                Some(Mark::Unknown) => unknown.push(column),
                None => {
                    let error = row.error(format!("column \"{}\" has \"{}\"", sheet.header()[place], row.cell(place)));
                    let ignore = table.origin.pass("--ignore-column NAME");
                    return Err(error.help(format!("a cell is 0, 1, or ? for never run; for other columns, {ignore}")));
                }
            }
        }
        Ok((ones, unknown))
    })?;
    warnings.extend(blanks_warning(blanks));
    Ok(cells)
}

/// As [`any_cells`] but many times as fast, if each row is like `name,0,1` as suitelab writes it. A dataset's large
/// tables are so, and all are read even where a study uses one.
fn plain_cells(table: &Table, places: &[usize]) -> Option<Cells> {
    let body = table.sheet.plain_body().filter(|_| places.len() + 1 == table.sheet.header().len())?;
    let (mut seen, mut names, mut cells) = (HashSet::new(), Vec::new(), Vec::new());
    let mut ones = vec![0; places.len()];
    for line in body.lines() {
        let (name, marks) = line.split_at_checked(line.len().checked_sub(2 * places.len())?)?;
        let marks = marks.as_bytes().as_chunks::<2>().0;
        let are_marks = marks.iter().fold(true, |are, &[comma, mark]| are & (comma == b',') & (mark | 1 == b'1'));
        if !are_marks || !is_plain_name(name) || sums::is_total(name) || !seen.insert(table.origin.key(name)) {
            return None;
        }
        // A 1 is hard to predict, so each column is written, and stays only if it has one.
        let mut count = 0;
        for (column, &[_, mark]) in (0..).zip(marks) {
            ones[count] = column;
            count += usize::from(mark == b'1');
        }
        names.push(name.to_owned());
        cells.push((ones[..count].to_vec(), Vec::new()));
    }
    Some((names, cells))
}

fn check_columns(table: &Table, places: &[usize]) -> Result<()> {
    let (sheet, mut seen) = (&table.sheet, HashSet::new());
    for &place in places {
        let name = &sheet.header()[place];
        if name.is_empty() {
            return Err(sheet.header_error(format!("column {} has no name", place + 1)).help("name it or remove it"));
        }
        if table.origin != Origin::Written && sums::is_total(name) {
            return Err(sheet.header_error(format!("the column \"{name}\" seems to be a sum")).help(sums::HELP));
        }
        if !seen.insert(table.origin.key(name)) {
            return Err(sheet.header_error(format!("two columns are named \"{name}\"")).help("rename one"));
        }
    }
    Ok(())
}

/// For a table whose tests do not look like tests: refuses it if its items do, and warns if nothing tells.
fn check_direction(table: &Table, items: &[String]) -> Result<Option<String>> {
    if !header::look_like_tests(items) {
        let is_unnamed = !table.is_turned && table.sheet.header()[0].is_empty();
        let warning = "the first column has no name and is read as the tests; see --tests-in-columns";
        return Ok((is_unnamed && table.origin == Origin::Import).then(|| warning.to_owned()));
    }
    let (place, turn) = match table.is_turned {
        true => ("rows", "leave out --tests-in-columns".to_owned()),
        false => ("columns", table.origin.pass("--tests-in-columns")),
    };
    let keep = if table.origin == Origin::Import { "pass --layout wide" } else { "head the first column \"test\"" };
    let error = table.sheet.header_error(format!("the {place}, such as \"{}\", look like the tests", items[0]));
    Err(error.help(format!("if they are, {turn}; if not, {keep}")))
}
