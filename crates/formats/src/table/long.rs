//! A table with a row for each cell: the test, the item, and perhaps a value.

use std::collections::{HashMap, HashSet};

use suitelab_model::Result;
use suitelab_model::details::Requirement;

use super::marks::{Mark, blanks_warning, mark};
use super::{Contents, MAX_CELLS, Table, header};
use crate::Row;
use crate::cells::{Cells, Names};

/// Reads the table from these of its columns.
pub(super) fn read(table: &Table, columns: &[usize]) -> Result<Contents> {
    let (sheet, mut places, mut warnings) = (&table.sheet, Vec::new(), Vec::from_iter(table.passed_over(columns)));
    let header::Long { file, item, value } = header::long_columns(table, columns)?;
    let (mut tests, mut cells, mut listed) = (Names::default(), Cells::default(), HashMap::new());
    let is_zero = |row: &Row| value.is_some_and(|value| matches!(mark(row.cell(value)), Some(Mark::Zero)));
    let (has_zeros, mut blanks) = (value.is_some() && sheet.rows().flatten().any(|row| is_zero(&row)), 0);
    for row in sheet.rows() {
        let row = row?;
        // Files that were put end to end repeat their header.
        if [0, item].iter().all(|&at| row.cell(at).trim_start_matches('\u{feff}') == sheet.header()[at]) {
            continue;
        }
        let test = tests.number(table.name(&row)?);
        let state = value.map(|value| long_value(&row, value)).transpose()?;
        if ["", "-"].contains(&row.cell(item)) {
            if state.is_some_and(|state| state != Some(false)) {
                return Err(row.error("the row has a value but no item").help("name the item, or remove the row"));
            }
            continue;
        }
        let place = file.map(|file| place(&row, file, item)).transpose()?;
        let name = place.as_ref().map_or(row.cell(item), |place| place.requirement.as_str()).to_owned();
        let is_missing = has_zeros && value.is_some_and(|value| row.cell(value).is_empty());
        blanks += usize::from(is_missing);
        let (column, state) = (cells.columns.number(&name), state.unwrap_or(Some(true)).filter(|_| !is_missing));
        if column as usize == places.len() {
            places.extend(place);
        }
        if listed.insert((test, column), state).is_some_and(|earlier| earlier != state) {
            let error = row.error(format!("\"{}\" and \"{name}\" had another value above", row.cell(0)));
            return Err(error.help("keep one row a pair"));
        }
        match state {
            Some(true) => cells.set(test, column),
            Some(false) => {}
            None => cells.set_unknown(test, column),
        }
    }
    let tests = tests.into_vec();
    warnings.extend(blanks_warning(blanks));

    // A table that spells its zeros out says nothing of the pairs that it leaves out.
    let items = listed.keys().map(|&(_, column)| column).collect::<HashSet<_>>().len();
    let absent = tests.len() * items - listed.len();
    if absent > 0 && listed.values().any(|&state| state == Some(false)) {
        if absent > MAX_CELLS {
            let error = sheet.header_error(format!("the table lists zeros, yet leaves out over {MAX_CELLS} pairs"));
            return Err(error.help("remove the rows with 0, so that every pair left out is 0"));
        }
        let pairs = (0..tests.len() as u32).flat_map(|test| (0..items as u32).map(move |column| (test, column)));
        pairs.filter(|pair| !listed.contains_key(pair)).for_each(|(test, column)| cells.set_unknown(test, column));
        warnings.push(format!("the table lists zeros, so the pairs that it leaves out are unknown: {absent}"));
    }
    let matrix = cells.into_matrix(tests.len());
    let lists_only_ones = listed.values().all(|&state| state == Some(true));
    Ok(Contents { tests, matrix, places, lists_only_ones, warnings })
}

/// A line of a file, named as the coverage importers name it.
fn place(row: &Row, file: usize, line: usize) -> Result<Requirement> {
    let (file, line) = (row.cell(file), row.cell(line));
    // pandas writes a column of numbers so once it has had a gap.
    match line.strip_suffix(".0").unwrap_or(line).parse() {
        Ok(line) if !file.is_empty() => {
            Ok(Requirement { requirement: format!("{file}:{line}"), file: file.into(), line, ..Requirement::default() })
        }
        _ => Err(row.error(format!("\"{file}:{line}\" is no line of a file")).help("give a file and one line number")),
    }
}

/// A mark or a count of hits; nothing for a cell that was never run.
fn long_value(row: &Row, column: usize) -> Result<Option<bool>> {
    let cell = row.cell(column);
    match mark(cell) {
        Some(Mark::Zero | Mark::Blank) => Ok(Some(false)),
        Some(Mark::One) => Ok(Some(true)),
        Some(Mark::Unknown) => Ok(None),
        None => match row.number(column) {
            Ok(Some(count)) if count >= 0.0 && count.fract() == 0.0 => Ok(Some(count > 0.0)),
            _ => {
                Err(row.error(format!("the value is \"{cell}\"")).help("write 0, 1, a plain count, or ? for never run"))
            }
        },
    }
}
