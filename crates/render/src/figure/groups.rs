//! What bar charts and box plots share: a group of bars or boxes for each category, in panels one above another.

use plotters::prelude::*;

use super::chart::{self, Look, Scale, widest_word};
use super::series::{Keys, Series};
use super::{Axis, strings};
use crate::draw::{Drawn, Legend, Point, Sheet, palette};

/// The least distance between bars at which their values can be written, reading upward.
pub(super) const LABELLED_PITCH: f64 = 11.0;

/// A group of bars or boxes for each category, in panels set one above another.
#[derive(Clone, Debug)]
pub struct Grouped<T> {
    categories: Vec<String>,
    category_label: String,
    pub(super) panels: Vec<Panel<T>>,
}

/// The bars or boxes of one quantity.
#[derive(Clone, Debug)]
pub struct Panel<T> {
    pub(super) axis: Axis,
    pub(super) series: Vec<Series<T>>,
    /// Only bars have their values written, and reference lines.
    pub(super) digits: usize,
    pub(super) references: Vec<(String, f64)>,
}

impl<T> Panel<T> {
    /// The series stand side by side in each category.
    pub fn new(axis: Axis, series: impl IntoIterator<Item = Series<T>>) -> Self {
        Self { axis, series: series.into_iter().collect(), digits: 1, references: Vec::new() }
    }
}

impl<T> Grouped<T> {
    /// Series of one name have one colour in every panel.
    pub fn new(
        categories: impl IntoIterator<Item = impl Into<String>>,
        panels: impl IntoIterator<Item = Panel<T>>,
    ) -> Self {
        Self { categories: strings(categories), category_label: String::new(), panels: panels.into_iter().collect() }
    }

    /// Says what the categories are, under them.
    #[must_use]
    pub fn category_label(mut self, label: impl Into<String>) -> Self {
        self.category_label = label.into();
        self
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Option<T>> {
        self.panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.values)
    }

    /// The layout in which no bar or box gets less than `narrowest` pixels.
    pub(super) fn lay_out(&self, narrowest: f64) -> Drawn<Groups<'_>> {
        let series: Vec<_> = self.panels.iter().flat_map(|panel| &panel.series).collect();
        series.iter().try_for_each(|series| series.check(self.categories.len(), "categories"))?;
        let count = self.categories.len().max(1) as f64;
        let members = self.panels.iter().map(|panel| panel.series.len()).max().unwrap_or(0).max(1) as f64;
        let least = (620.0 / count).min((members + 1.5) * 44.0).max(300.0 / count).max((members + 1.0) * narrowest);
        // The plot grows, within reason, to give values and names the room to be read.
        let flat = self.categories.iter().map(|name| widest_word(name) + 4.0).fold(0.0, f64::max);
        let wishes = [(members + 1.0) * LABELLED_PITCH, flat].into_iter().filter(|wish| wish * count <= 860.0);
        let slot = wishes.fold(least.max(16.0), f64::max);
        let pitch = (slot / (members + if members > 1.0 { 1.0 } else { 0.4 })).min(48.0);
        Ok(Groups { keys: Keys::new(&series, []), scale: Scale::new(0.0..count, count * slot), slot, pitch })
    }

    /// Draws the axis of the categories under all the panels, as a chart without height. Returns the legend so far.
    pub(super) fn draw_categories(&self, sheet: &Sheet, groups: &Groups) -> Drawn<Legend> {
        let x = groups.scale.clone().names(Look::Bare, &self.categories, 0.5, 1).title(&self.category_label);
        chart::draw(sheet, (0.0, sheet.bounds().bottom - 4.0), x, Scale::new(0.0..1.0, 0.0))?;
        Ok(groups.keys.legend(|index| Rectangle::new(Legend::SQUARE, palette::series(index).filled()).into_dyn()))
    }
}

/// Where the members of the groups stand and how they look, the same in every panel.
pub(super) struct Groups<'a> {
    pub(super) keys: Keys<'a>,
    /// A category is 1 wide on it.
    pub(super) scale: Scale,
    /// The pixels of a category, and those between the members of its group.
    pub(super) slot: f64,
    pub(super) pitch: f64,
}

impl Groups<'_> {
    /// The middle of the `index`th of `members` in a category.
    pub(super) fn x(&self, category: usize, index: usize, members: usize) -> f64 {
        category as f64 + 0.5 + (index as f64 - (members - 1) as f64 / 2.0) * self.pitch / self.slot
    }

    /// The line from `low` to `high`, with caps that reach `cap` pixels to each side. plotters' `ErrorBar` adds a disc
    /// as wide as its caps, which would hide a short interval and be read as a mark.
    pub(super) fn whisker(&self, x: f64, (low, high): (f64, f64), cap: f64) -> [Point; 6] {
        let (left, right) = (x - cap / self.slot, x + cap / self.slot);
        [(left, low), (right, low), (x, low), (x, high), (left, high), (right, high)]
    }
}
