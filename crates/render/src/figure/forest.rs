//! Forest plots: estimates and their intervals, one row a claim.

use suitelab_model::{Result, distinct};

use super::axis::{Axis, Scale};
use super::values::{bounded, finite, one_each, position, strings};
use crate::draw::palette::{self, GREY, GRID, INK};
use crate::draw::text::{self, LARGE, NORMAL, SMALL};
use crate::draw::{Anchor, Canvas, Legend, Stroke, Swatch, symbol};

/// Blocks of rows, one under another. Series of one name look alike in all of them.
#[derive(Clone, Debug)]
pub struct Forest {
    blocks: Vec<ForestBlock>,
}

impl Forest {
    /// Each block has a scale of its own.
    pub fn new(blocks: impl IntoIterator<Item = ForestBlock>) -> Self {
        Self { blocks: blocks.into_iter().collect() }
    }
}

/// Rows of estimates, in panels side by side on one scale, each with a line at zero.
#[derive(Clone, Debug)]
pub struct ForestBlock {
    axis: Axis,
    rows: Vec<String>,
    panels: Vec<(String, Vec<ForestSeries>)>,
    marks: Vec<(String, Vec<Option<f64>>)>,
}

impl ForestBlock {
    /// Rows without a panel yet. The axis's label heads the block.
    pub fn new(axis: Axis, rows: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { axis, rows: strings(rows), panels: Vec::new(), marks: Vec::new() }
    }

    /// Adds a panel at the right. Its series lie one under another in each row.
    #[must_use]
    pub fn panel(mut self, title: impl Into<String>, series: impl IntoIterator<Item = ForestSeries>) -> Self {
        self.panels.push((title.into(), series.into_iter().collect()));
        self
    }

    /// Adds a hollow mark in each row of every panel, such as a printed value.
    #[must_use]
    pub fn marks(mut self, label: impl Into<String>, values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        self.marks.push((label.into(), finite(values)));
        self
    }
}

/// One estimate in each row.
#[derive(Clone, Debug)]
pub struct ForestSeries {
    name: String,
    estimates: Vec<Option<f64>>,
    intervals: Option<Vec<Option<(f64, f64)>>>,
}

impl ForestSeries {
    /// One estimate for each row. `None` and values that are not finite are shown as missing.
    pub fn new(name: impl Into<String>, estimates: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        Self { name: name.into(), estimates: finite(estimates), intervals: None }
    }

    /// The low and high end of an interval for each row.
    #[must_use]
    pub fn intervals(mut self, intervals: impl IntoIterator<Item = impl Into<Option<(f64, f64)>>>) -> Self {
        self.intervals = Some(bounded(intervals));
        self
    }
}

/// The room for a row's name. With one narrow panel it fits a phone.
const NAME_WIDTH: f64 = 140.0;
/// The width of a panel where all stand alone, and where some stand side by side.
const PANEL_WIDTHS: [f64; 2] = [460.0, 200.0];
/// The space after a panel, in which missing values are noted.
const GAP: f64 = 44.0;
/// The height that a series, or a kind of mark, takes of a row.
const LANE: f64 = 11.0;

/// The distinct names in a plot, whose positions choose their colours and shapes.
struct Keys<'a> {
    series: Vec<&'a str>,
    marks: Vec<&'a str>,
}

impl Forest {
    pub(super) fn draw(&self) -> Result<Canvas> {
        self.blocks.iter().try_for_each(ForestBlock::check)?;
        let keys = Keys {
            series: distinct(self.blocks.iter().flat_map(ForestBlock::series).map(|series| series.name.as_str())),
            marks: distinct(self.blocks.iter().flat_map(|block| &block.marks).map(|(label, _)| label.as_str())),
        };
        let mut plot = Canvas::default();
        let width = PANEL_WIDTHS[usize::from(self.blocks.iter().any(|block| block.panels.len() > 1))];
        self.blocks.iter().for_each(|block| plot.stack(block.draw(&keys, width), 18.0));

        let mut legend = Legend::default();
        keys.series.iter().enumerate().for_each(|(index, name)| legend.add(name, Swatch::Symbol(index, None)));
        keys.marks.iter().enumerate().for_each(|(index, label)| legend.add(label, Swatch::Marker(index)));
        let mut canvas = legend.above(Canvas::default(), NAME_WIDTH + PANEL_WIDTHS[1]);
        canvas.stack(plot, 14.0);
        Ok(canvas)
    }
}

impl ForestBlock {
    fn series(&self) -> impl Iterator<Item = &ForestSeries> {
        self.panels.iter().flat_map(|(_, series)| series)
    }

    fn check(&self) -> Result<()> {
        for series in self.series() {
            let lengths = series.intervals.iter().map(Vec::len).chain([series.estimates.len()]);
            one_each(&series.name, lengths, self.rows.len(), "rows")?;
        }
        self.marks.iter().try_for_each(|(label, values)| one_each(label, [values.len()], self.rows.len(), "rows"))
    }

    /// `width` is that of each panel.
    fn draw(&self, keys: &Keys, width: f64) -> Canvas {
        let left = |panel: usize| NAME_WIDTH + 8.0 + panel as f64 * (width + GAP);
        let right = left(self.panels.len().max(1)) - GAP;
        let names: Vec<_> = self.rows.iter().map(|name| text::wrap(name, NORMAL, NAME_WIDTH, 6)).collect();
        let most_series = self.panels.iter().map(|(_, series)| series.len()).max().unwrap_or(0);
        let lanes = (most_series + self.marks.len()) as f64;
        let lines = names.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let pitch = (lanes * LANE).max(lines * text::leading(NORMAL)) + 8.0;
        let height = pitch * names.len().max(1) as f64;
        let middle = |row: usize| (row as f64 + 0.5) * pitch;
        let lane = |row, index: usize| middle(row) + (index as f64 - (lanes - 1.0) / 2.0) * LANE;

        let mut plot = Canvas::default();
        for top in (0..names.len()).step_by(2).map(|row| row as f64 * pitch) {
            plot.rectangle((-4.0, top), (right, top + pitch), palette::tint(GRID, 0.65));
        }
        names.iter().enumerate().for_each(|(row, name)| plot.lines(name, (0.0, middle(row)), NORMAL, Anchor::Start));
        for (panel, (title, series)) in self.panels.iter().enumerate() {
            let marks = self.marks.iter().flat_map(|(_, values)| values).flatten().copied();
            let values = self.series().flat_map(ForestSeries::extent).chain(marks);
            let scale = self.axis.scale(values, left(panel), left(panel) + width);
            plot.text(&text::shorten(title, NORMAL, width), (left(panel) + width / 2.0, -10.0), NORMAL, Anchor::Middle);
            scale.draw_below(&mut plot, height);
            plot.line([(scale.at(0.0), 0.0), (scale.at(0.0), height)], Stroke::solid(GREY, 1.2));
            for row in 0..names.len() {
                for (index, series) in series.iter().enumerate() {
                    let place = (left(panel) + width, lane(row, index));
                    series.draw(&mut plot, &scale, row, position(&keys.series, &series.name), place);
                }
                for (index, (label, values)) in self.marks.iter().enumerate() {
                    let Some(value) = values[row] else { continue };
                    plot.marker(
                        (scale.at(value), lane(row, most_series + index)),
                        position(&keys.marks, label),
                        3.5,
                        INK,
                    );
                }
            }
        }
        let mut canvas = Canvas::default();
        canvas.lines(&text::wrap(self.axis.label(), LARGE, right, 3), (0.0, 0.0), LARGE, Anchor::Start);
        canvas.stack(plot, 6.0);
        canvas
    }
}

impl ForestSeries {
    /// Every value that the axis must hold.
    fn extent(&self) -> impl Iterator<Item = f64> {
        let ends = self.intervals.iter().flatten().flatten().flat_map(|&(low, high)| [low, high]);
        self.estimates.iter().flatten().copied().chain(ends)
    }

    /// Draws a row's estimate at the height `y`, in a panel that ends at `right`.
    fn draw(&self, canvas: &mut Canvas, scale: &Scale, row: usize, index: usize, (right, y): (f64, f64)) {
        let colour = palette::series(index);
        if let Some((low, high)) = self.intervals.as_ref().and_then(|intervals| intervals[row]) {
            let (low, high, top, bottom) = (scale.at(low), scale.at(high), y - 3.0, y + 3.0);
            let whisker = [(low, top), (low, bottom), (low, y), (high, y), (high, top), (high, bottom)];
            canvas.line(whisker, Stroke::solid(colour, 1.5));
        }
        match self.estimates[row] {
            Some(value) => canvas.polygon(symbol::outline(index, (scale.at(value), y), 3.5), colour),
            // Beside the plot, where it cannot be read as a value.
            None => {
                canvas.polygon(symbol::outline(index, (right + 8.0, y), 2.5), colour);
                canvas.text("n/a", (right + 14.0, y), SMALL, Anchor::Start);
            }
        }
    }
}
