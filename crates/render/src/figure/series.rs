//! Series that have one value for each category or row, as bar charts, box plots and forest plots do.

use plotters::style::RGBColor;
use suitelab_model::distinct;

use super::chart::Chart;
use crate::draw::{Drawn, Element, Legend, Point, mark, palette};

/// A named value for each category. `None` is shown as missing.
#[derive(Clone, Debug)]
pub struct Series<T> {
    pub(super) name: String,
    pub(super) values: Vec<Option<T>>,
    pub(super) intervals: Vec<Option<(f64, f64)>>,
    /// Values for comparison.
    pub(super) marks: Vec<Series<f64>>,
}

impl Series<f64> {
    /// Values that are not finite are shown as missing too.
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        Self::of(name.into(), finite(values))
    }

    /// The low and high end of an interval for each value. Those that are not bounded are left out.
    #[must_use]
    pub fn intervals(mut self, intervals: impl IntoIterator<Item = impl Into<Option<(f64, f64)>>>) -> Self {
        let bounded = |(low, high): &(f64, f64)| low.is_finite() && high.is_finite();
        self.intervals = intervals.into_iter().map(|ends| ends.into().filter(bounded)).collect();
        self
    }

    /// Every value, mark and end of an interval, which is what an axis must hold.
    pub(super) fn extent(&self) -> impl Iterator<Item = f64> {
        let ends = self.intervals.iter().flatten().flat_map(|&(low, high)| [low, high]);
        self.values.iter().flatten().copied().chain(ends).chain(self.marked_values())
    }
}

impl<T> Series<T> {
    pub(super) fn of(name: String, values: Vec<Option<T>>) -> Self {
        Self { name, intervals: vec![None; values.len()], values, marks: Vec::new() }
    }

    /// Adds a mark on each value, such as its random baseline. Marks of one label have one shape and legend entry.
    #[must_use]
    pub fn marks(mut self, label: impl Into<String>, values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        self.marks.push(Series::<f64>::new(label, values));
        self
    }

    pub(super) fn marked_values(&self) -> impl Iterator<Item = f64> {
        self.marks.iter().flat_map(|marks| &marks.values).flatten().copied()
    }

    /// Refuses the series unless it has a value for each of `count` places, such as categories.
    pub(super) fn check(&self, count: usize, places: &str) -> Drawn {
        match [self.values.len(), self.intervals.len()].into_iter().find(|&length| length != count) {
            Some(length) => Err(format!("series \"{}\" has {length} values for {count} {places}", self.name).into()),
            None => self.marks.iter().try_for_each(|marks| marks.check(count, places)),
        }
    }
}

/// The distinct names of a figure's series and marks, whose positions choose their colours and shapes.
pub(super) struct Keys<'a> {
    series: Vec<&'a str>,
    marks: Vec<&'a str>,
}

impl<'a> Keys<'a> {
    /// `marks` are those that belong to no series.
    pub(super) fn new<T>(series: &[&'a Series<T>], marks: impl IntoIterator<Item = &'a Series<f64>>) -> Self {
        let marks = series.iter().flat_map(|series| &series.marks).chain(marks).map(|marks| marks.name.as_str());
        Self { series: distinct(series.iter().map(|series| series.name.as_str())), marks: distinct(marks) }
    }

    pub(super) fn index(&self, series: &str) -> usize {
        position(&self.series, series)
    }

    pub(super) fn colour(&self, series: &str) -> RGBColor {
        palette::series(self.index(series))
    }

    /// `at` gives the point of the `index`th value.
    pub(super) fn draw_marks(
        &self,
        chart: &mut Chart,
        marks: &Series<f64>,
        radius: f64,
        at: impl Fn(usize, f64) -> Point,
    ) -> Drawn {
        let points = marks.values.iter().enumerate().filter_map(|(index, &value)| Some(at(index, value?)));
        chart
            .draw_series(points.map(|at| mark::comparison(position(&self.marks, &marks.name), at, radius.min(3.5))))?;
        Ok(())
    }

    /// `sample` draws that of the `index`th series.
    pub(super) fn legend(&self, sample: impl Fn(usize) -> Element) -> Legend {
        let mut legend = Legend::default();
        self.series.iter().enumerate().for_each(|(index, name)| legend.add(name, [sample(index)]));
        for (index, label) in self.marks.iter().enumerate() {
            legend.add(label, [mark::comparison(index, Legend::CENTRE, 3.5)]);
        }
        legend
    }
}

/// `values`, with those that are not finite as missing.
pub(super) fn finite(values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Vec<Option<f64>> {
    values.into_iter().map(|value| value.into().filter(|value| value.is_finite())).collect()
}

pub(super) fn position(names: &[&str], name: &str) -> usize {
    names.iter().take_while(|&&other| other != name).count()
}
