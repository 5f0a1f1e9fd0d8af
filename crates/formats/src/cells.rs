//! Gathering a matrix from cells that come by name and in any order.

use std::collections::HashMap;

use suitelab_model::{Matrix, canonical_name};

/// Names, numbered in the order in which they first come. Of spellings that are equal in Unicode, the first is kept.
#[derive(Default)]
pub(crate) struct Names {
    numbers: HashMap<String, u32>,
    names: Vec<String>,
}

impl Names {
    pub(crate) fn number(&mut self, name: &str) -> u32 {
        let key = canonical_name(name);
        if let Some(&number) = self.numbers.get(&*key) {
            return number;
        }
        let number = self.names.len() as u32;
        self.numbers.insert(key.into_owned(), number);
        self.names.push(name.to_owned());
        number
    }

    pub(crate) fn into_vec(self) -> Vec<String> {
        self.names
    }
}

/// One matrix in the making. Its tests are numbered by the caller, as several matrices share them.
#[derive(Default)]
pub(crate) struct Cells {
    pub(crate) columns: Names,
    ones: Vec<Vec<u32>>,
    unknown: Vec<Vec<u32>>,
}

impl Cells {
    pub(crate) fn set(&mut self, test: u32, column: u32) {
        push(&mut self.ones, test, column);
    }

    /// Marks a cell as never run, unless it is also set.
    pub(crate) fn set_unknown(&mut self, test: u32, column: u32) {
        push(&mut self.unknown, test, column);
    }

    pub(crate) fn into_matrix(mut self, tests: usize) -> Matrix {
        self.ones.resize(tests, Vec::new());
        self.unknown.resize(tests, Vec::new());
        let matrix = Matrix::new(self.columns.into_vec(), self.ones);
        for (test, row) in self.unknown.iter_mut().enumerate() {
            row.retain(|&column| !matrix.get(test, column as usize));
        }
        matrix.with_unknown(self.unknown)
    }
}

fn push(rows: &mut Vec<Vec<u32>>, test: u32, column: u32) {
    if rows.len() <= test as usize {
        rows.resize(test as usize + 1, Vec::new());
    }
    rows[test as usize].push(column);
}
