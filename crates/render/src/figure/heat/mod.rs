//! Heat maps: a matrix of numbers on a colour scale, or of classes.

mod plot;

use super::series::finite;
use super::strings;

/// A matrix with a colour for each cell. Rows and columns too close to be named all are named at even steps.
#[derive(Clone, Debug)]
pub struct HeatMap {
    rows: Vec<String>,
    columns: Vec<String>,
    row_label: String,
    column_label: String,
    cells: Cells,
    range: Option<(f64, f64)>,
    missing: String,
}

#[derive(Clone, Debug)]
enum Cells {
    Numbers { label: String, values: Vec<Vec<Option<f64>>> },
    Classes { names: Vec<String>, values: Vec<Vec<Option<usize>>> },
}

impl HeatMap {
    /// Numbers on a sequential scale named `label`, row by row. They are also written where they fit. `None` and
    /// values that are not finite are shown as missing.
    pub fn numbers(
        rows: impl IntoIterator<Item = impl Into<String>>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        label: impl Into<String>,
        values: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Option<f64>>>>,
    ) -> Self {
        let values = values.into_iter().map(finite).collect();
        Self::new(strings(rows), strings(columns), Cells::Numbers { label: label.into(), values })
    }

    /// Indices into `classes`, row by row. The first class is the pale ground, such as "not killed". `None` is shown
    /// as missing.
    pub fn classes(
        rows: impl IntoIterator<Item = impl Into<String>>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        classes: impl IntoIterator<Item = impl Into<String>>,
        values: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Option<usize>>>>,
    ) -> Self {
        let values = values.into_iter().map(|row| row.into_iter().map(Into::into).collect()).collect();
        Self::new(strings(rows), strings(columns), Cells::Classes { names: strings(classes), values })
    }

    fn new(rows: Vec<String>, columns: Vec<String>, cells: Cells) -> Self {
        let (row_label, column_label) = Default::default();
        Self { rows, columns, row_label, column_label, cells, range: None, missing: "no value".to_owned() }
    }

    /// Says what the rows and the columns are.
    #[must_use]
    pub fn labels(mut self, rows: impl Into<String>, columns: impl Into<String>) -> Self {
        (self.row_label, self.column_label) = (rows.into(), columns.into());
        self
    }

    /// Runs the scale of numbers at least from `low` to `high`, such as 0 to 1 for a similarity.
    #[must_use]
    pub fn range(mut self, low: f64, high: f64) -> Self {
        self.range = Some((low, high));
        self
    }

    /// The legend's entry for missing cells, such as "not run".
    #[must_use]
    pub fn missing(mut self, label: impl Into<String>) -> Self {
        self.missing = label.into();
        self
    }
}
