//! Finds the cell of a finished table beside which each printed value belongs.

use std::collections::{HashMap, HashSet};

use suitelab_experiment::{Paper, PrintedRow, PrintedValues, Study};
use suitelab_model::{Error, Result};
use suitelab_render::{Cell, Table};

use super::cell;

/// What became of a file's rows.
#[derive(Default)]
pub(super) struct Placed {
    /// How many of the table's first columns name its rows.
    pub names: usize,
    /// The names of the printed rows that have no place in the table.
    pub unplaced: Vec<String>,
}

/// The text of each of a column's cells.
fn texts(table: &Table, column: usize) -> Vec<String> {
    table.rows().iter().map(|row| row[column].shown()).collect()
}

/// The columns that hold only text.
pub(super) fn text_columns(table: &Table) -> Vec<usize> {
    (0..table.header().len()).filter(|&column| table.rows().iter().all(|row| row[column].is_text())).collect()
}

/// The rows that have the printed names, one in each of the columns.
fn rows_named(columns: &[Vec<String>], printed: &[&str], paper: &Paper) -> Vec<usize> {
    let own = columns.iter().zip(printed).map(|(texts, name)| Some(&texts[paper.position(name, texts)?]));
    let Some(own) = own.collect::<Option<Vec<&String>>>() else { return Vec::new() };
    (0..columns[0].len()).filter(|&row| columns.iter().zip(&own).all(|(texts, &name)| texts[row] == *name)).collect()
}

fn cells<'a>(row: &'a PrintedRow, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|&column| &*row.texts[column]).collect()
}

fn repeated(row: &PrintedRow) -> Error {
    row.error("an earlier row has the same name").help("keep one of them")
}

/// A row is named by the table's first columns of text that the file has too: as many of them as it takes to tell the
/// file's rows apart. Each other column stands beside ours of the same name, or after all of ours.
pub(super) fn by_row(table: &mut Table, values: &PrintedValues, paper: &Paper) -> Result<Placed> {
    let ours: Vec<Option<usize>> = values.columns.iter().map(|name| paper.position(name, table.header())).collect();
    if let Some(at) = (0..ours.len()).find(|&at| ours[at].is_some() && ours[..at].contains(&ours[at])) {
        let error = Error::input(format!("{} has a second column for \"{}\"", values.name, values.columns[at]));
        return Err(error.help("keep one of them"));
    }
    let of_text = text_columns(table);
    let mut keys: Vec<usize> =
        of_text.iter().filter_map(|&own| ours.iter().position(|&column| column == Some(own))).collect();
    keys.truncate(ours.len() - 1);
    if keys.is_empty() {
        let names: Vec<&str> = of_text.iter().map(|&column| &*table.header()[column]).collect();
        let error = Error::input(format!("no column of {} names the rows", values.name));
        return Err(error.help(format!("give it one of the columns {}", names.join(", "))));
    }
    let are_distinct = |&count: &usize| {
        let mut seen = HashSet::new();
        values.rows.iter().all(|row| seen.insert(cells(row, &keys[..count])))
    };
    keys.truncate((1..keys.len()).find(are_distinct).unwrap_or(keys.len()));
    let key_columns: Vec<usize> = keys.iter().filter_map(|&key| ours[key]).collect();
    let names: Vec<Vec<String>> = key_columns.iter().map(|&column| texts(table, column)).collect();
    let column = |at: usize| (at, ours[at].unwrap_or_else(|| table.blank_column(&values.columns[at])));
    let columns: Vec<(usize, usize)> = (0..ours.len()).filter(|at| !keys.contains(at)).map(column).collect();

    let mut placed =
        Placed { names: (0..).take_while(|column| key_columns.contains(column)).count(), unplaced: Vec::new() };
    let (mut rows, mut taken): (Vec<_>, _) = (table.rows_mut().collect(), HashSet::new());
    for printed in &values.rows {
        let name = cells(printed, &keys);
        match rows_named(&names, &name, paper)[..] {
            [] => placed.unplaced.push(name.join(" ")),
            [row] if !taken.insert(row) => return Err(repeated(printed)),
            [row] => columns.iter().for_each(|&(from, to)| rows[row][to].set_beside(cell(printed, from))),
            _ => {
                let error = printed.error("several rows of the table have this name");
                return Err(error.help("give the file the columns that tell the table's rows apart"));
            }
        }
    }
    Ok(placed)
}

/// The columns of a file of pairs.
pub(super) struct PairColumns {
    tests: [usize; 2],
    /// What is compared, such as the criterion.
    layer: Option<usize>,
    value: usize,
}

impl PairColumns {
    pub(super) fn of(values: &PrintedValues, paper: &Paper) -> Result<Self> {
        let column = |name: &str| values.column(name, paper);
        let named = [column("a"), column("b"), column("printed").or(column("value"))];
        let mut others = (0..values.columns.len()).filter(|&at| !named.contains(&Some(at)));
        match (named, others.next(), others.next()) {
            ([Some(a), Some(b), Some(value)], layer, None) => Ok(Self { tests: [a, b], layer, value }),
            _ => Err(Self::misfit(values)),
        }
    }

    fn misfit(values: &PrintedValues) -> Error {
        Error::input(format!("{} has the columns {}", values.name, values.columns.join(", "))).help(
            "give it a and b for the two tests, and value; and one more for the criterion or metric if, and only if, \
             the table has such a column",
        )
    }
}

/// The table is the upper triangle of tests × tests. If it `is_layered`, its second column says what is compared.
pub(super) fn by_pair(table: &mut Table, is_layered: bool, values: &PrintedValues, paper: &Paper) -> Result<Placed> {
    let PairColumns { tests: [a, b], layer, value: of_value } = PairColumns::of(values, paper)?;
    if layer.is_some() != is_layered {
        return Err(PairColumns::misfit(values));
    }
    let mut placed = Placed { names: 1 + usize::from(is_layered), unplaced: Vec::new() };
    let names: Vec<Vec<String>> = (0..placed.names).map(|column| texts(table, column)).collect();
    let header = table.header().to_vec();
    let (mut rows, mut taken): (Vec<_>, _) = (table.rows_mut().collect(), HashMap::new());
    for printed in &values.rows {
        let with_layer = |tests: &[usize]| cells(printed, &[tests, layer.as_slice()].concat());
        let place = |(first, second): (usize, usize)| {
            let [row] = rows_named(&names, &with_layer(&[first]), paper).try_into().ok()?;
            let column = paper.position(&printed.texts[second], &header)?;
            (!rows[row][column].shown().is_empty()).then_some((row, column))
        };
        let Some((row, column)) = [(a, b), (b, a)].into_iter().find_map(place) else {
            placed.unplaced.push(with_layer(&[a, b]).join(" "));
            continue;
        };
        // A paper may print both halves of its matrix.
        if *taken.entry((row, column)).or_insert(&printed.texts[of_value]) != &printed.texts[of_value] {
            return Err(printed.error("an earlier row has another value for this pair").help("keep one of them"));
        }
        rows[row][column].set_beside(cell(printed, of_value));
    }
    Ok(placed)
}

/// A printed row names one of our columns, and lists what stands down that column. The table's first column counts
/// its rows. One file may hold the lists of several tables.
pub(super) fn by_list(table: &mut Table, values: &PrintedValues, study: &Study) -> Result<Placed> {
    let [Some(technique), Some(pairs)] = ["technique", "pairs"].map(|name| values.column(name, &study.paper)) else {
        let error = Error::input(format!("{} has the columns {}", values.name, values.columns.join(", ")));
        return Err(error.help("give it the columns technique and pairs"));
    };
    let (width, mut taken) = (table.header().len(), HashSet::new());
    for printed in &values.rows {
        let Some(column) = study.paper.position(&printed.texts[technique], table.header()) else { continue };
        if !taken.insert(column) {
            return Err(repeated(printed));
        }
        // The space in "(T1, T7)" parts no pairs.
        let list = printed.texts[pairs].replace(", ", ",");
        let items: Vec<&str> = list.split_whitespace().collect();
        for number in table.rows().len() + 1..=items.len() {
            table.row((0..width).map(|at| if at == 0 { number.to_string() } else { String::new() }));
        }
        table.rows_mut().zip(items).for_each(|(row, item)| row[column].set_beside(Cell::text(item)));
    }
    let labels: Vec<&str> = study.techniques.iter().map(|technique| &*technique.label).collect();
    let named = values.rows.iter().map(|row| row.texts[technique].clone());
    Ok(Placed { names: 1, unplaced: named.filter(|name| study.paper.position(name, &labels).is_none()).collect() })
}
