//! Grouped bar charts, in one or more panels over the same categories.

mod plot;

use super::Axis;
use super::groups::Marks;
use super::values::{bounded, finite, strings};

/// A group of bars for each category, in panels set one above another.
#[derive(Clone, Debug)]
pub struct BarChart {
    categories: Vec<String>,
    category_label: String,
    panels: Vec<BarPanel>,
}

impl BarChart {
    /// Series of one name have one colour in every panel.
    pub fn new(
        categories: impl IntoIterator<Item = impl Into<String>>,
        panels: impl IntoIterator<Item = BarPanel>,
    ) -> Self {
        Self { categories: strings(categories), category_label: String::new(), panels: panels.into_iter().collect() }
    }

    /// Says what the categories are, under them.
    #[must_use]
    pub fn category_label(mut self, label: impl Into<String>) -> Self {
        self.category_label = label.into();
        self
    }
}

/// The bars of one quantity.
#[derive(Clone, Debug)]
pub struct BarPanel {
    axis: Axis,
    series: Vec<BarSeries>,
    digits: usize,
    references: Vec<(String, f64)>,
}

impl BarPanel {
    /// A panel whose value labels have one decimal.
    pub fn new(axis: Axis, series: impl IntoIterator<Item = BarSeries>) -> Self {
        Self { axis, series: series.into_iter().collect(), digits: 1, references: Vec::new() }
    }

    /// The decimals of the value labels.
    #[must_use]
    pub fn digits(mut self, digits: usize) -> Self {
        self.digits = digits;
        self
    }

    /// Adds a dashed line across the panel, named in the legend.
    #[must_use]
    pub fn reference(mut self, label: impl Into<String>, value: f64) -> Self {
        self.references.push((label.into(), value));
        self
    }
}

/// One bar in each category.
#[derive(Clone, Debug)]
pub struct BarSeries {
    name: String,
    values: Vec<Option<f64>>,
    intervals: Option<Vec<Option<(f64, f64)>>>,
    marks: Marks,
}

impl BarSeries {
    /// One value for each category. `None` and values that are not finite are shown as missing.
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        Self { name: name.into(), values: finite(values), intervals: None, marks: Vec::new() }
    }

    /// The low and high end of a whisker for each category.
    #[must_use]
    pub fn intervals(mut self, intervals: impl IntoIterator<Item = impl Into<Option<(f64, f64)>>>) -> Self {
        self.intervals = Some(bounded(intervals));
        self
    }

    /// Adds a mark on each bar, such as its random baseline. Marks of one label have one shape and legend entry.
    #[must_use]
    pub fn marks(mut self, label: impl Into<String>, values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        self.marks.push((label.into(), finite(values)));
        self
    }
}
