//! What bar charts and box plots share: a group of bars or boxes for each category, in panels one above another.

use plotters::prelude::*;
use suitelab_model::distinct;

use super::chart::{self, Chart, Look, Scale, widest_word};
use super::values::position;
use crate::draw::{Drawn, Legend, Point, Sheet, mark, palette};

/// The least distance between bars at which their values can be written, reading upward.
pub(super) const LABELLED_PITCH: f64 = 11.0;

/// Values for comparison: each label, with a value for each category.
pub(super) type Marks = Vec<(String, Vec<Option<f64>>)>;

/// Where the members of the groups stand and how they look, the same in every panel. A category is 1 wide.
pub(super) struct Groups<'a> {
    categories: &'a [String],
    /// The distinct names of series and of marks, whose positions choose their colours and shapes.
    series: Vec<&'a str>,
    marks: Vec<&'a str>,
    /// The pixels of a category, and those between the members of its group.
    pub(super) slot: f64,
    pub(super) pitch: f64,
}

impl<'a> Groups<'a> {
    /// `panels` has the name and the marks of each series. No member gets less than `narrowest` pixels.
    pub(super) fn new(categories: &'a [String], panels: Vec<Vec<(&'a str, &'a Marks)>>, narrowest: f64) -> Self {
        let count = categories.len().max(1) as f64;
        let members = panels.iter().map(Vec::len).max().unwrap_or(0).max(1) as f64;
        let least = (620.0 / count).min((members + 1.5) * 44.0).max(300.0 / count).max((members + 1.0) * narrowest);
        // The plot grows, within reason, to give values and names the room to be read.
        let flat = categories.iter().map(|name| widest_word(name) + 4.0).fold(0.0, f64::max);
        let wishes = [(members + 1.0) * LABELLED_PITCH, flat].into_iter().filter(|wish| wish * count <= 860.0);
        let slot = wishes.fold(least.max(16.0), f64::max);
        let marks = panels.iter().flatten().flat_map(|&(_, marks)| marks);
        Self {
            categories,
            series: distinct(panels.iter().flatten().map(|&(name, _)| name)),
            marks: distinct(marks.map(|(label, _)| label.as_str())),
            slot,
            pitch: (slot / (members + if members > 1.0 { 1.0 } else { 0.4 })).min(48.0),
        }
    }

    pub(super) fn scale(&self) -> Scale {
        let count = self.categories.len().max(1) as f64;
        Scale::new(0.0..count, count * self.slot)
    }

    /// The middle of the `index`th of `members` in a category.
    pub(super) fn x(&self, category: usize, index: usize, members: usize) -> f64 {
        category as f64 + 0.5 + (index as f64 - (members - 1) as f64 / 2.0) * self.pitch / self.slot
    }

    pub(super) fn colour(&self, series: &str) -> RGBColor {
        palette::series(position(&self.series, series))
    }

    /// The line from `low` to `high`, with caps that reach `cap` pixels to each side. plotters' `ErrorBar` adds a disc
    /// as wide as its caps, which would hide a short interval and be read as a mark.
    pub(super) fn whisker(&self, x: f64, (low, high): (f64, f64), cap: f64) -> [Point; 6] {
        let (left, right) = (x - cap / self.slot, x + cap / self.slot);
        [(left, low), (right, low), (x, low), (x, high), (left, high), (right, high)]
    }

    /// Draws the marks of a series, which stands at `x` in each category.
    pub(super) fn draw_marks(&self, chart: &mut Chart, marks: &Marks, x: impl Fn(usize) -> f64, radius: f64) -> Drawn {
        for (label, values) in marks {
            let points = values.iter().enumerate().filter_map(|(category, &value)| Some((x(category), value?)));
            chart.draw_series(points.map(|at| mark::comparison(position(&self.marks, label), at, radius.min(3.5))))?;
        }
        Ok(())
    }

    /// Draws the axis of the categories under all the panels, as a chart without height.
    pub(super) fn draw_names(&self, sheet: &Sheet, title: &str) -> Drawn {
        let x = self.scale().names(Look::Bare, self.categories, 0.5, 1).title(title);
        chart::draw(sheet, (0.0, sheet.bounds().bottom - 5.0), x, Scale::new(0.0..1.0, 0.0)).map(drop)
    }

    pub(super) fn legend(&self) -> Legend {
        let mut legend = Legend::default();
        self.series.iter().for_each(|name| legend.add_fill(name, self.colour(name)));
        legend.add_comparisons(&self.marks);
        legend
    }
}
