//! Draws a bar chart.

use suitelab_model::{Result, distinct};

use super::{BarChart, BarPanel, BarSeries};
use crate::cell::fixed;
use crate::draw::palette::{self, Colour, GREY, INK};
use crate::draw::text::{self, SMALL};
use crate::draw::{Anchor, Canvas, Legend, Stroke, Swatch};
use crate::figure::axis::{Scale, label_below, names_below, widest_word};
use crate::figure::values::{one_each, position};

/// The least distance between bars at which their values can be written, reading upward.
const LABELLED_PITCH: f64 = 11.0;

/// Where the bars stand, the same in every panel.
struct Columns {
    /// The width of a category.
    slot: f64,
    /// The distance between the bars of a category.
    pitch: f64,
    width: f64,
}

impl Columns {
    fn of(chart: &BarChart) -> Self {
        let count = chart.categories.len().max(1) as f64;
        let bars = chart.panels.iter().map(|panel| panel.series.len()).max().unwrap_or(0).max(1) as f64;
        // The plot grows, within reason, to give values and names the room to be read.
        let wishes = [(bars + 1.0) * LABELLED_PITCH, widest_word(&chart.categories) + 4.0];
        let least = (620.0 / count).min((bars + 1.5) * 44.0).max(300.0 / count).max((bars + 1.0) * 6.0).max(16.0);
        let slot = wishes.into_iter().filter(|wish| wish * count <= 860.0).fold(least, f64::max);
        Self { slot, pitch: (slot / (bars + if bars > 1.0 { 1.0 } else { 0.4 })).min(48.0), width: slot * count }
    }

    fn labelled(&self) -> bool {
        self.pitch >= LABELLED_PITCH
    }
}

/// The distinct names in a chart, whose positions choose their colours, shapes and dashes.
struct Keys<'a> {
    series: Vec<&'a str>,
    marks: Vec<&'a str>,
    references: Vec<&'a str>,
}

impl<'a> Keys<'a> {
    fn of(chart: &'a BarChart) -> Self {
        let series = || chart.panels.iter().flat_map(|panel| &panel.series);
        Self {
            series: distinct(series().map(|series| series.name.as_str())),
            marks: distinct(series().flat_map(|series| &series.marks).map(|(label, _)| label.as_str())),
            references: distinct(
                chart.panels.iter().flat_map(|panel| &panel.references).map(|(label, _)| label.as_str()),
            ),
        }
    }

    fn colour(&self, name: &str) -> Colour {
        palette::series(position(&self.series, name))
    }

    fn reference(&self, label: &str) -> Stroke {
        Stroke::dashed(INK, 1.2, position(&self.references, label))
    }
}

impl BarChart {
    pub(crate) fn draw(&self) -> Result<Canvas> {
        let series = || self.panels.iter().flat_map(|panel| &panel.series);
        series().try_for_each(|series| series.check(self.categories.len()))?;
        let (columns, keys) = (Columns::of(self), Keys::of(self));

        let mut plot = Canvas::default();
        for panel in &self.panels {
            plot.stack(panel.draw(&columns, &keys, if self.panels.len() > 1 { 180.0 } else { 250.0 }), 26.0);
        }
        names_below(&mut plot, &self.categories, columns.slot / 2.0, columns.slot);
        if let Some(label) = &self.category_label {
            label_below(&mut plot, label, columns.width);
        }

        let mut legend = Legend::default();
        keys.series.iter().for_each(|name| legend.add(name, Swatch::Fill(keys.colour(name))));
        keys.marks.iter().enumerate().for_each(|(index, label)| legend.add(label, Swatch::Marker(index)));
        keys.references.iter().for_each(|label| legend.add(label, Swatch::Line(keys.reference(label), None)));
        if !columns.labelled() && series().any(|series| series.values.contains(&None)) {
            legend.add("no value", Swatch::Cross);
        }
        Ok(legend.above(plot, columns.width))
    }
}

impl BarPanel {
    fn draw(&self, columns: &Columns, keys: &Keys, height: f64) -> Canvas {
        let references = || self.references.iter().filter(|(_, value)| value.is_finite());
        let values = self.series.iter().flat_map(BarSeries::extent).chain(references().map(|(_, value)| *value));
        let scale = self.axis.scale(values, height, 0.0);
        let zero = scale.at(0.0);
        let bars: Vec<Bar> = self.bars(columns);

        let mut canvas = Canvas::default();
        self.axis.draw_left(&mut canvas, &scale, columns.width);
        canvas.line([(0.0, zero), (columns.width, zero)], Stroke::solid(GREY, 1.0));
        bars.iter().for_each(|bar| bar.draw(&mut canvas, &scale, columns, keys));
        for (label, value) in references() {
            canvas.line([(0.0, scale.at(*value)), (columns.width, scale.at(*value))], keys.reference(label));
        }
        if columns.labelled() {
            let room = if self.series.len() == 1 { columns.slot - 2.0 } else { columns.pitch };
            let upward = text::widest(bars.iter().map(|bar| &bar.label), SMALL) > room;
            // A value would be read as a mark's beside it, and a reference line would strike it through. So with
            // either, the values move to a row above the plot.
            let in_row = references().next().is_some() || bars.iter().any(|bar| !bar.marks.is_empty());
            for bar in &bars {
                let (start, outward) = if in_row { (-8.0, -1.0) } else { bar.end(&scale) };
                bar.write_label(&mut canvas, start, outward, upward);
            }
        }
        canvas
    }

    fn bars(&self, columns: &Columns) -> Vec<Bar<'_>> {
        let mut bars = Vec::new();
        for (index, series) in self.series.iter().enumerate() {
            let offset = (index as f64 - (self.series.len() - 1) as f64 / 2.0) * columns.pitch;
            bars.extend(series.values.iter().enumerate().map(|(category, &value)| Bar {
                series: &series.name,
                x: (category as f64 + 0.5) * columns.slot + offset,
                value,
                label: match value {
                    None => "n/a".to_owned(),
                    Some(0.0) => "0".to_owned(),
                    Some(value) if value.abs() >= 1e9 => format!("{value:.2e}"),
                    Some(value) => fixed(value, self.digits),
                },
                interval: series.intervals.as_ref().and_then(|intervals| intervals[category]),
                marks: series.marks.iter().filter_map(|(label, at)| Some((label.as_str(), at[category]?))).collect(),
            }));
        }
        bars
    }
}

impl BarSeries {
    fn check(&self, categories: usize) -> Result<()> {
        let marks = self.marks.iter().map(|(_, values)| values.len());
        let lengths = marks.chain([self.values.len()]).chain(self.intervals.as_ref().map(Vec::len));
        one_each(&self.name, lengths, categories, "categories")
    }

    /// Every value that the axis must hold.
    fn extent(&self) -> impl Iterator<Item = f64> {
        let ends = self.intervals.iter().flatten().flatten().flat_map(|&(low, high)| [low, high]);
        self.values.iter().chain(self.marks.iter().flat_map(|(_, values)| values)).flatten().copied().chain(ends)
    }
}

struct Bar<'a> {
    series: &'a str,
    x: f64,
    value: Option<f64>,
    label: String,
    interval: Option<(f64, f64)>,
    marks: Vec<(&'a str, f64)>,
}

impl Bar<'_> {
    fn draw(&self, canvas: &mut Canvas, scale: &Scale, columns: &Columns, keys: &Keys) {
        let (x, half, zero) = (self.x, columns.pitch * 0.45, scale.at(0.0));
        let colour = keys.colour(self.series);
        match self.value.map(|value| scale.at(value)) {
            // A bar too flat to see is a stroke on the baseline, so that it differs from no bar.
            Some(y) if (y - zero).abs() < 1.0 => {
                canvas.rectangle((x - half, zero - 1.0), (x + half, zero + 1.0), colour)
            }
            Some(y) => canvas.rectangle((x - half, y), (x + half, zero), colour),
            None if columns.labelled() => {}
            None => canvas.cross((x, zero - 6.0), half.min(3.0), GREY),
        }
        if let Some((low, high)) = self.interval {
            let (low, high, cap) = (scale.at(low), scale.at(high), (half * 0.6).min(4.0));
            let whisker = [(x - cap, low), (x + cap, low), (x, low), (x, high), (x - cap, high), (x + cap, high)];
            canvas.line(whisker, Stroke::solid(INK, 1.0));
        }
        for &(label, value) in &self.marks {
            canvas.marker((x, scale.at(value)), position(&keys.marks, label), (half * 0.8).min(3.5), INK);
        }
    }

    /// The height just past the bar and its whisker, and whether outward is up (-1) or down (1).
    fn end(&self, scale: &Scale) -> (f64, f64) {
        let value = self.value.unwrap_or(0.0);
        let (a, b) = self.interval.unwrap_or((value, value));
        if value < 0.0 {
            (scale.at(value.min(a).min(b)) + 3.0, 1.0)
        } else {
            (scale.at(value.max(a).max(b)) - 3.0, -1.0)
        }
    }

    /// Writes the value outward from the height `start`.
    fn write_label(&self, canvas: &mut Canvas, start: f64, outward: f64, upward: bool) {
        if upward {
            let anchor = if outward > 0.0 { Anchor::End } else { Anchor::Start };
            canvas.upward_text(&self.label, (self.x, start), SMALL, anchor);
        } else {
            canvas.text(&self.label, (self.x, start + outward * SMALL / 2.0), SMALL, Anchor::Middle);
        }
    }
}
