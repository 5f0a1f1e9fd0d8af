//! Grouped bar charts, in one or more panels over the same categories.

use plotters::prelude::*;
use suitelab_model::distinct;

use super::chart::{self, Chart};
use super::groups::{Grouped, Groups, LABELLED_PITCH, Panel};
use super::series::{Series, position};
use crate::cell::fixed;
use crate::draw::palette::{GREY, INK};
use crate::draw::text::{self, HPos, SMALL, font};
use crate::draw::{Drawn, Legend, Pen, Sheet, mark};

/// A group of bars for each category.
pub type BarChart = Grouped<f64>;
/// The bars of one quantity.
pub type BarPanel = Panel<f64>;
/// One bar in each category.
pub type BarSeries = Series<f64>;

impl BarChart {
    pub(super) fn draw(&self, sheet: &Sheet) -> Drawn {
        let groups = self.lay_out(6.0)?;
        let references = distinct(self.panels.iter().flat_map(|panel| &panel.references).map(|(label, _)| &**label));
        let pen = |label: &str| Pen::dashed(INK, 1.2, position(&references, label));

        for panel in &self.panels {
            let mut chart = panel.draw(sheet, &groups, if self.panels.len() > 1 { 180.0 } else { 250.0 })?;
            panel.references.iter().try_for_each(|(label, value)| chart::draw_level(&mut chart, *value, pen(label)))?;
        }

        let mut legend = self.draw_categories(sheet, &groups)?;
        references.iter().for_each(|label| legend.add_line(label, pen(label), None));
        if groups.pitch < LABELLED_PITCH && self.values().any(Option::is_none) {
            legend.add("no value", [mark::missing(Legend::CENTRE, 3.0)]);
        }
        legend.draw(sheet, groups.scale.length)
    }
}

impl BarPanel {
    /// The decimals of the values that are written on the bars; one unless told.
    #[must_use]
    pub fn digits(mut self, digits: usize) -> Self {
        self.digits = digits;
        self
    }

    /// Adds a dashed line across the panel, named in the legend, if `value` is finite.
    #[must_use]
    pub fn reference(mut self, label: impl Into<String>, value: f64) -> Self {
        self.references.extend(value.is_finite().then(|| (label.into(), value)));
        self
    }

    /// Draws the panel under all that is on the sheet.
    fn draw(&self, sheet: &Sheet, groups: &Groups, height: f64) -> Drawn<Chart> {
        let labels = self.series.iter().flat_map(|series| &series.values).map(|&value| self.label(value));
        let (labelled, widest) = (groups.pitch >= LABELLED_PITCH, text::widest(labels, SMALL));
        let upward = labelled && widest > if self.series.len() == 1 { groups.slot - 2.0 } else { groups.pitch };
        // The gap is wide, so that a row of values above this panel is not read as belonging to the one before.
        let top = sheet.bounds().bottom + 34.0 + if upward { widest } else { SMALL };

        let references = self.references.iter().map(|(_, value)| *value);
        let y = self.axis.scale(self.series.iter().flat_map(Series::extent).chain(references), height);
        let mut chart = chart::draw(sheet, (0.0, top.round()), groups.scale.clone(), y)?;
        chart::draw_level(&mut chart, 0.0, Pen::solid(GREY, 1.0))?;
        // A value would be read as a mark's beside it, and a reference line would strike it through. So with
        // either, the values move to a row above the plot.
        let in_row = !self.references.is_empty() || self.series.iter().flat_map(Series::marked_values).count() > 0;

        for (index, series) in self.series.iter().enumerate() {
            let x = |category| groups.x(category, index, self.series.len());
            for (category, (&value, &interval)) in series.values.iter().zip(&series.intervals).enumerate() {
                let bar = Bar { x: x(category), value, interval };
                bar.draw(sheet, &mut chart, groups, groups.keys.colour(&series.name))?;
                if labelled {
                    bar.write(sheet, &chart, &self.label(value), in_row, upward)?;
                }
            }
            for marks in &series.marks {
                groups.keys.draw_marks(&mut chart, marks, groups.pitch * 0.36, |category, y| (x(category), y))?;
            }
        }
        Ok(chart)
    }

    fn label(&self, value: Option<f64>) -> String {
        match value {
            None => "n/a".to_owned(),
            Some(0.0) => "0".to_owned(),
            Some(value) if value.abs() >= 1e9 => format!("{value:.2e}"),
            Some(value) => fixed(value, self.digits),
        }
    }
}

struct Bar {
    x: f64,
    value: Option<f64>,
    interval: Option<(f64, f64)>,
}

impl Bar {
    fn draw(&self, sheet: &Sheet, chart: &mut Chart, groups: &Groups, colour: RGBColor) -> Drawn {
        let (half, (x, zero)) = (groups.pitch * 0.45, chart::pixel(chart, (self.x, 0.0)));
        match self.value {
            // A bar too flat to see is a stroke on the baseline, so that it differs from no bar.
            Some(value) if (chart::pixel(chart, (self.x, value)).1 - zero).abs() < 1.0 => {
                sheet.draw(Pen::solid(colour, 2.0).line([(x - half, zero), (x + half, zero)]))?
            }
            Some(value) => {
                let corners = [(self.x - half / groups.slot, 0.0), (self.x + half / groups.slot, value)];
                chart.draw_series([Rectangle::new(corners, colour.filled())])?;
            }
            None if groups.pitch >= LABELLED_PITCH => {}
            None => sheet.draw([mark::missing((x, zero - 6.0), half.min(3.0))])?,
        }
        if let Some(interval) = self.interval {
            chart.draw_series(Pen::solid(INK, 1.0).line(groups.whisker(self.x, interval, (half * 0.6).min(4.0))))?;
        }
        Ok(())
    }

    /// Writes `label` in the row above the plot, or else just past the bar and its whisker.
    fn write(&self, sheet: &Sheet, chart: &Chart, label: &str, in_row: bool, upward: bool) -> Drawn {
        let value = self.value.unwrap_or(0.0);
        let (low, high) = self.interval.unwrap_or((value, value));
        let (end, gap, anchor) = match value {
            _ if in_row => (chart.y_range().end, -8.0_f64, HPos::Left),
            ..0.0 => (value.min(low).min(high), 3.0, HPos::Right),
            _ => (value.max(low).max(high), -3.0, HPos::Left),
        };
        let (x, y) = chart::pixel(chart, (self.x, end));
        if upward {
            sheet.text(label, (x, y + gap), font(SMALL, anchor).transform(FontTransform::Rotate270))
        } else {
            sheet.text(label, (x, y + gap + (SMALL / 2.0).copysign(gap)), font(SMALL, HPos::Center))
        }
    }
}
