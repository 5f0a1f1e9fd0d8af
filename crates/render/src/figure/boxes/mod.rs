//! Box plots, in one or more panels over the same categories.

mod plot;

use super::Axis;
use super::groups::Marks;
use super::values::{finite, strings};

/// A group of boxes for each category, in panels set one above another.
#[derive(Clone, Debug)]
pub struct BoxPlot {
    categories: Vec<String>,
    category_label: String,
    panels: Vec<BoxPanel>,
}

impl BoxPlot {
    /// Series of one name have one colour in every panel.
    pub fn new(
        categories: impl IntoIterator<Item = impl Into<String>>,
        panels: impl IntoIterator<Item = BoxPanel>,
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

/// The boxes of one quantity.
#[derive(Clone, Debug)]
pub struct BoxPanel {
    axis: Axis,
    series: Vec<BoxSeries>,
}

impl BoxPanel {
    /// The series stand side by side in each category.
    pub fn new(axis: Axis, series: impl IntoIterator<Item = BoxSeries>) -> Self {
        Self { axis, series: series.into_iter().collect() }
    }
}

/// One box in each category.
#[derive(Clone, Debug)]
pub struct BoxSeries {
    name: String,
    boxes: Vec<Option<BoxSummary>>,
    marks: Marks,
}

impl BoxSeries {
    /// One summary for each category. `None` is shown as missing.
    pub fn new(name: impl Into<String>, boxes: impl IntoIterator<Item = impl Into<Option<BoxSummary>>>) -> Self {
        Self { name: name.into(), boxes: boxes.into_iter().map(Into::into).collect(), marks: Vec::new() }
    }

    /// Adds a mark on each box, such as its mean or its random baseline. Marks of one label have one shape.
    #[must_use]
    pub fn marks(mut self, label: impl Into<String>, values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        self.marks.push((label.into(), finite(values)));
        self
    }
}

/// What one box shows.
#[derive(Clone, Debug)]
pub struct BoxSummary {
    five: [f64; 5],
    outliers: Vec<f64>,
}

impl BoxSummary {
    /// The end of the lower whisker, the first quartile, the median, the third quartile and the end of the upper whisker.
    pub fn new(five: [f64; 5]) -> Self {
        Self { five, outliers: Vec::new() }
    }

    /// The values beyond the whiskers.
    #[must_use]
    pub fn outliers(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.outliers = values.into_iter().collect();
        self
    }
}
