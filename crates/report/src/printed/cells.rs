//! Finds the cell of a finished table beside which each printed value belongs.
//!
//! Each function gives the names of the printed rows that have no place in the table.

use std::collections::HashSet;

use suitelab_experiment::{Paper, PrintedRow, PrintedValues};
use suitelab_model::{Error, Result};
use suitelab_render::{Cell, Table};

use super::cell;

/// The text of each of a column's cells.
fn texts(table: &mut Table, column: usize) -> Vec<String> {
    table.rows_mut().map(|row| row[column].shown()).collect()
}

/// The rows that have the printed names, one in each of the columns.
fn rows_named(columns: &[Vec<String>], printed: &[&str], paper: &Paper) -> Vec<usize> {
    let own = columns.iter().zip(printed).map(|(texts, name)| Some(&texts[paper.position(name, texts)?]));
    let Some(own) = own.collect::<Option<Vec<&String>>>() else { return Vec::new() };
    (0..columns[0].len()).filter(|&row| columns.iter().zip(&own).all(|(texts, &name)| texts[row] == *name)).collect()
}

fn value(row: &PrintedRow, column: usize) -> Cell {
    cell(&row.texts[column], &row.numbers[column])
}

/// The file's first columns name a row: as many of them as it takes to tell its rows apart. Each other column stands
/// beside ours of the same name, or after all of ours.
pub(super) fn by_row(table: &mut Table, values: &PrintedValues, paper: &Paper) -> Result<Vec<String>> {
    let repeated = |keys: usize| {
        let mut seen = HashSet::new();
        values.rows.iter().find(|row| !seen.insert(&row.texts[..keys]))
    };
    let ours: Vec<Option<usize>> = values.columns.iter().map(|name| paper.position(name, table.header())).collect();
    // Only a column of text can name a row.
    let header = table.header().len();
    let is_text = |&column: &usize| table.rows_mut().all(|row| row[column].is_text());
    let texts_at: Vec<usize> = (0..header).filter(is_text).collect();
    let can_name = |column: &&Option<usize>| column.is_some_and(|column| texts_at.contains(&column));
    let most_keys = ours.iter().take(ours.len() - 1).take_while(can_name).count();
    if most_keys == 0 {
        let error =
            Error::unknown("column", &values.columns[0], texts_at.iter().map(|&column| &table.header()[column]));
        return Err(error.context(format!("the first column of {} must name the rows", values.name)));
    }
    let keys = (1..most_keys).find(|&keys| repeated(keys).is_none()).unwrap_or(most_keys);
    let names: Vec<Vec<String>> = ours[..keys].iter().flatten().map(|&column| texts(table, column)).collect();
    let column = |at: usize| (at, ours[at].unwrap_or_else(|| table.blank_column(&values.columns[at])));
    let columns: Vec<(usize, usize)> = (keys..ours.len()).map(column).collect();

    let (mut rows, mut unplaced): (Vec<_>, _) = (table.rows_mut().collect(), Vec::new());
    let mut placed = HashSet::new();
    for printed in &values.rows {
        let name: Vec<&str> = printed.texts[..keys].iter().map(String::as_str).collect();
        match rows_named(&names, &name, paper)[..] {
            [] => unplaced.push(name.join(" ")),
            [row] if !placed.insert(row) => {
                return Err(printed.error("an earlier row has the same name").help("keep one of them"));
            }
            [row] => columns.iter().for_each(|&(from, to)| rows[row][to].set_beside(value(printed, from))),
            _ => {
                let error = printed.error("several rows of the table have this name");
                return Err(error.help("start the file with the columns that tell the table's rows apart"));
            }
        }
    }
    Ok(unplaced)
}

/// A file of pairs has two tests, then what is compared if the table has several rows for a test, then the value.
pub(super) fn check_pairs(values: &PrintedValues) -> Result<()> {
    if !(3..=4).contains(&values.columns.len()) {
        let error = Error::input(format!("{} has {} columns", values.name, values.columns.len()));
        return Err(error.help("give it two tests, then the criterion or metric if there are several, then the value"));
    }
    let mut seen = std::collections::HashMap::new();
    for row in &values.rows {
        let (value, names) = (&row.texts[row.texts.len() - 1], &row.texts[..row.texts.len() - 1]);
        let pair = [&names[0], &names[1]];
        // A paper may print both halves of its matrix.
        if *seen.entry((pair[0].min(pair[1]), pair[0].max(pair[1]), names.get(2))).or_insert(value) != value {
            return Err(row.error("an earlier row has another value for this pair").help("keep one of them"));
        }
    }
    Ok(())
}

/// The table is the upper triangle of tests × tests.
pub(super) fn by_pair(table: &mut Table, values: &PrintedValues, paper: &Paper) -> Vec<String> {
    let last = values.columns.len() - 1;
    let names: Vec<Vec<String>> = (0..last - 1).map(|column| texts(table, column)).collect();
    let header = table.header().to_vec();
    let (mut rows, mut unplaced): (Vec<_>, _) = (table.rows_mut().collect(), Vec::new());
    for printed in &values.rows {
        let place = |(first, second): (usize, usize)| {
            let name: Vec<&str> = [first].into_iter().chain(2..last).map(|at| &*printed.texts[at]).collect();
            let ([row], column) =
                (rows_named(&names, &name, paper).try_into().ok()?, paper.position(&printed.texts[second], &header)?);
            (!rows[row][column].shown().is_empty()).then_some((row, column))
        };
        match [(0, 1), (1, 0)].into_iter().find_map(place) {
            Some((row, column)) => rows[row][column].set_beside(value(printed, last)),
            None => unplaced.push(printed.texts[..last].join(" ")),
        }
    }
    unplaced
}

/// A printed row names one of our columns, and its last cell lists what stands down that column. The table's first
/// column counts its rows.
pub(super) fn by_list(table: &mut Table, values: &PrintedValues, paper: &Paper) -> Vec<String> {
    let width = table.header().len();
    for printed in &values.rows {
        let Some(column) = paper.position(&printed.texts[0], table.header()) else { continue };
        let items: Vec<&str> = printed.texts[values.columns.len() - 1].split_whitespace().collect();
        for number in table.rows_mut().count() + 1..=items.len() {
            table.row((0..width).map(|at| if at == 0 { number.to_string() } else { String::new() }));
        }
        table.rows_mut().zip(items).for_each(|(row, item)| row[column].set_beside(Cell::text(item)));
    }
    // One file may hold the lists of several tables.
    Vec::new()
}
