//! Forest plots: estimates and their intervals, one row for each claim.

use plotters::prelude::*;

use super::chart::{self, Chart, Scale};
use super::series::{Keys, Series};
use super::{Axis, strings};
use crate::draw::palette::{self, GREY, GRID};
use crate::draw::text::{self, HPos, LARGE, NORMAL, SMALL, font};
use crate::draw::{Drawn, Legend, Pen, Sheet, mark, units};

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
    marks: Vec<ForestSeries>,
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
        self.marks.push(ForestSeries::new(label, values));
        self
    }
}

/// One estimate in each row.
pub type ForestSeries = Series<f64>;

/// The room for a row's name. With one narrow panel it fits a phone.
const NAME_WIDTH: f64 = 140.0;
/// The width of a panel where all stand alone, and where some stand side by side.
const PANEL_WIDTHS: [f64; 2] = [460.0, 200.0];
/// The space after a panel, in which missing values are noted.
const GAP: f64 = 44.0;
/// The height that a series, or a kind of mark, takes of a row.
const LANE: f64 = 11.0;

impl Forest {
    pub(super) fn draw(&self, sheet: &Sheet) -> Drawn {
        let series: Vec<_> = self.blocks.iter().flat_map(ForestBlock::series).collect();
        let keys = Keys::new(&series, self.blocks.iter().flat_map(|block| &block.marks));
        let width = PANEL_WIDTHS[usize::from(self.blocks.iter().any(|block| block.panels.len() > 1))];
        self.blocks.iter().try_for_each(|block| block.draw(sheet, &keys, width))?;
        let legend = keys.legend(|index| mark::filled(index, Legend::CENTRE, 4.0, palette::series(index)));
        legend.draw(sheet, NAME_WIDTH + PANEL_WIDTHS[1])
    }
}

impl ForestBlock {
    fn series(&self) -> impl Iterator<Item = &ForestSeries> {
        self.panels.iter().flat_map(|(_, series)| series)
    }

    /// Draws the block under all that is on the sheet. `width` is that of each panel.
    fn draw(&self, sheet: &Sheet, keys: &Keys, width: f64) -> Drawn {
        self.series().chain(&self.marks).try_for_each(|series| series.check(self.rows.len(), "rows"))?;
        let left = |panel: usize| NAME_WIDTH + 8.0 + panel as f64 * (width + GAP);
        let right = left(self.panels.len().max(1)) - GAP;
        let heading = text::wrap(&self.axis.label, LARGE, right, 3);
        let y = sheet.bounds().bottom + 16.0 + text::height(&heading, LARGE) / 2.0;
        sheet.text(&heading, (0.0, y), font(LARGE, HPos::Left))?;
        let top = (sheet.bounds().bottom + 22.0).round();

        let names: Vec<_> = self.rows.iter().map(|name| text::wrap(name, NORMAL, NAME_WIDTH, 6)).collect();
        let most_series = self.panels.iter().map(|(_, series)| series.len()).max().unwrap_or(0);
        let lanes = (most_series + self.marks.len()) as f64;
        let pitch = names.iter().map(|name| text::height(name, NORMAL)).fold(lanes * LANE, f64::max) + 8.0;
        for (row, name) in names.iter().enumerate() {
            let y = top + row as f64 * pitch;
            let stripe = Rectangle::new([(-4.0, y), (right, y + pitch)], palette::tint(GRID, 0.65).filled());
            sheet.draw((row % 2 == 0).then(|| stripe.into_dyn()))?;
            sheet.text(name, (0.0, y + pitch / 2.0), font(NORMAL, HPos::Left))?;
        }

        let values = self.series().chain(&self.marks).flat_map(Series::extent);
        let (x, rows) = (self.axis.scale(values, width).title(""), names.len().max(1) as f64);
        let lane = |row: usize, index: usize| row as f64 + 0.5 + (index as f64 - (lanes - 1.0) / 2.0) * LANE / pitch;
        for (panel, (title, series)) in self.panels.iter().enumerate() {
            let title = text::shorten(title, NORMAL, width);
            sheet.text(&title, (left(panel) + width / 2.0, top - 10.0), font(NORMAL, HPos::Center))?;
            let mut chart = chart::draw(sheet, (left(panel), top), x.clone(), Scale::new(rows..0.0, rows * pitch))?;
            chart.draw_series(Pen::solid(GREY, 1.2).line([(0.0, 0.0), (0.0, rows)]))?;
            for (index, series) in series.iter().enumerate() {
                series.draw_estimates(sheet, &mut chart, keys, |row| lane(row, index))?;
            }
            for (index, marks) in self.marks.iter().enumerate() {
                keys.draw_marks(&mut chart, marks, 3.5, |row, x| (x, lane(row, most_series + index)))?;
            }
        }
        Ok(())
    }
}

impl ForestSeries {
    /// `lane` gives the series' place in a row.
    fn draw_estimates(&self, sheet: &Sheet, chart: &mut Chart, keys: &Keys, lane: impl Fn(usize) -> f64) -> Drawn {
        let (index, colour) = (keys.index(&self.name), keys.colour(&self.name));
        for (row, &estimate) in self.values.iter().enumerate() {
            let y = lane(row);
            if let Some((low, high)) = self.intervals[row] {
                let (style, cap) = (Pen::solid(colour, 1.5).style.filled(), units(5.0) as u32);
                chart.draw_series([ErrorBar::new_horizontal(y, low, estimate.unwrap_or(low), high, style, cap)])?;
            }
            if let Some(estimate) = estimate {
                chart.draw_series([mark::filled(index, (estimate, y), 3.5, colour)])?;
            } else {
                // Beside the plot, where it cannot be read as a value.
                let (right, y) = chart::pixel(chart, (chart.x_range().end, y));
                sheet.draw([mark::filled(index, (right + 8.0, y), 2.5, colour)])?;
                sheet.text("n/a", (right + 14.0, y), font(SMALL, HPos::Left))?;
            }
        }
        self.marks.iter().try_for_each(|marks| keys.draw_marks(chart, marks, 3.5, |row, x| (x, lane(row))))
    }
}
