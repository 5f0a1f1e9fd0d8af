//! Lays out a table whose cells have a paper's values beside them.

use crate::{Cell, Table};

/// With more printed columns than this, a table would grow too wide to read, and its rows are doubled instead.
const MOST_COLUMNS: usize = 6;

impl Table {
    /// Whether any cell has a value from [`Cell::set_beside`].
    pub fn has_printed(&self) -> bool {
        self.rows.iter().flatten().any(|cell| cell.beside.is_some())
    }

    /// The table with each value from [`Cell::set_beside`] in a cell of its own: in a column before ours or, where
    /// that would take too many, in a row under ours. Such a row repeats the first `names` cells, which name it.
    #[must_use]
    pub fn with_printed(&self, names: usize) -> Self {
        let has_printed = |&column: &usize| self.rows.iter().any(|row| printed(row, column).is_some());
        let columns: Vec<usize> = (0..self.header.len()).filter(has_printed).collect();
        if columns.len() <= MOST_COLUMNS { self.in_columns(&columns) } else { self.in_rows(names) }
    }

    fn in_columns(&self, with_printed: &[usize]) -> Self {
        // Each of the new columns is one of the old, and whether it shows the printed values.
        let mut columns = Vec::new();
        for column in 0..self.header.len() {
            let has_printed = with_printed.contains(&column);
            let has_ours = !has_printed || self.rows.iter().any(|row| !row[column].shown().is_empty());
            columns
                .extend(has_printed.then_some((column, true)).into_iter().chain(has_ours.then_some((column, false))));
        }
        let name = |&(column, is_printed): &(usize, bool)| match is_printed {
            true => format!("{}, printed", self.header[column]),
            false => self.header[column].clone(),
        };
        let mut table = Self::new(columns.iter().map(name));
        for row in &self.rows {
            let cell =
                |&(column, is_printed): &_| if is_printed { printed_or_blank(row, column) } else { ours(row, column) };
            table.row(columns.iter().map(cell));
        }
        table
    }

    fn in_rows(&self, first: usize) -> Self {
        let (names, values) = (0..first, first..self.header.len());
        let mut header = self.header.clone();
        header.insert(first, "Values".into());
        let mut table = Self::new(header);
        for row in &self.rows {
            let named = |whose| names.clone().map(|column| ours(row, column)).chain([Cell::text(whose)]);
            table.row(named("ours").chain(values.clone().map(|column| ours(row, column))));
            if values.clone().any(|column| printed(row, column).is_some()) {
                let cells = values.clone().map(|column| printed_or_blank(row, column));
                table.row(named("printed").map(Cell::printed).chain(cells));
            }
        }
        table
    }
}

fn ours(row: &[Cell], column: usize) -> Cell {
    Cell { beside: None, ..row[column].clone() }
}

fn printed(row: &[Cell], column: usize) -> Option<&Cell> {
    row.get(column)?.beside.as_deref()
}

fn printed_or_blank(row: &[Cell], column: usize) -> Cell {
    printed(row, column).cloned().unwrap_or_else(|| Cell::text("").printed())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Row `a` has a printed value beside each of ours, and row `b` has none.
    fn csv(columns: usize) -> String {
        let mut table = Table::new(["Test".to_owned()].into_iter().chain((1..=columns).map(|n| format!("c{n}"))));
        let beside = |n| {
            let mut cell = Cell::from(n);
            cell.set_beside(Cell::from(10 * n));
            cell
        };
        table.row([Cell::text("a")].into_iter().chain((1..=columns).map(beside)));
        table.row([Cell::text("b")].into_iter().chain((1..=columns).map(Cell::from)));
        String::from_utf8(table.with_printed(1).to_csv().unwrap()).unwrap()
    }

    #[test]
    fn no_value_of_ours_stands_in_a_printed_row() {
        let mut table = Table::new(["Test", "Ours alone"]);
        table.row([Cell::text("a"), 7usize.into()]);
        for number in 1..=7 {
            let column = table.blank_column(format!("P{number}"));
            table.rows_mut().for_each(|row| row[column].set_beside(1usize.into()));
        }
        let csv = String::from_utf8(table.with_printed(1).to_csv().unwrap()).unwrap();
        assert!(csv.ends_with("\na,ours,7,,,,,,,\na,printed,,1,1,1,1,1,1,1\n"), "{csv}");
    }

    #[test]
    fn few_printed_columns_stand_before_ours_and_many_go_under_them() {
        assert_eq!(csv(2), "Test,\"c1, printed\",c1,\"c2, printed\",c2\na,10,1,20,2\nb,,1,,2\n");
        let rows = "a,ours,1,2,3,4,5,6,7\na,printed,10,20,30,40,50,60,70\nb,ours,1,2,3,4,5,6,7\n";
        assert_eq!(csv(7), format!("Test,Values,c1,c2,c3,c4,c5,c6,c7\n{rows}"));
    }
}
