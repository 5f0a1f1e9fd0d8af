//! A matrix whose rows are the lengths of their runs. A test covers neighbouring requirements, so these are few.

use serde::{Deserialize, Serialize};
use suitelab_model::{Matrix, Rows, first_repeated};

/// Each row counts zeros, then ones, then zeros and so on, up to its last one.
#[derive(Serialize, Deserialize)]
pub(super) struct Runs {
    columns: Vec<String>,
    ones: Vec<Vec<u32>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unknown: Option<Vec<Vec<u32>>>,
}

impl Runs {
    pub(super) fn of(matrix: &Matrix) -> Self {
        let encode = |rows: &Rows| rows.iter().map(lengths).collect();
        Self { columns: matrix.columns().to_vec(), ones: encode(matrix), unknown: matrix.unknown().map(encode) }
    }

    /// The matrix, or what is wrong with it.
    pub(super) fn matrix(self, tests: usize) -> Result<Matrix, String> {
        if let Some(name) = first_repeated(&self.columns) {
            return Err(format!("two columns are named \"{name}\""));
        }
        let width = self.columns.len() as u64;
        for rows in std::iter::once(&self.ones).chain(&self.unknown) {
            if rows.len() != tests {
                return Err(format!("a matrix has {} rows for {tests} tests", rows.len()));
            }
            if rows.iter().any(|row| row.len() % 2 == 1 || row.iter().copied().map(u64::from).sum::<u64>() > width) {
                return Err(format!("a row does not fit its matrix of {width} columns"));
            }
        }
        let matrix = Matrix::new(self.columns, self.ones.iter().map(|row| columns(row)));
        Ok(self.unknown.iter().fold(matrix, |matrix, rows| matrix.with_unknown(rows.iter().map(|row| columns(row)))))
    }
}

fn lengths(columns: &[u32]) -> Vec<u32> {
    let (mut lengths, mut end) = (Vec::new(), 0);
    for run in columns.chunk_by(|a, b| a + 1 == *b) {
        lengths.extend([run[0] - end, run.len() as u32]);
        end = run[0] + run.len() as u32;
    }
    lengths
}

fn columns(lengths: &[u32]) -> impl Iterator<Item = u32> {
    let mut end = 0;
    lengths.chunks(2).flat_map(move |pair| {
        let start = end + pair[0];
        end = start + pair[1];
        start..end
    })
}
