//! Draws a box plot.

use suitelab_model::{Error, Result, distinct};

use super::{BoxPanel, BoxPlot, BoxSeries, BoxSummary};
use crate::draw::palette::{self, Colour, GREY, INK};
use crate::draw::{Canvas, Legend, Stroke, Swatch, symbol};
use crate::figure::axis::{Scale, label_below, names_below, widest_word};
use crate::figure::values::{one_each, position};

/// What the panels share.
struct Layout<'a> {
    series: Vec<&'a str>,
    marks: Vec<&'a str>,
    /// The width of a category.
    slot: f64,
    /// The distance between the boxes of a category.
    pitch: f64,
    width: f64,
    height: f64,
}

impl BoxPlot {
    pub(crate) fn draw(&self) -> Result<Canvas> {
        self.series().try_for_each(|series| series.check(self.categories.len()))?;
        let layout = self.layout();

        let mut plot = Canvas::default();
        self.panels.iter().for_each(|panel| plot.stack(panel.draw(&layout), 22.0));
        names_below(&mut plot, &self.categories, layout.slot / 2.0, layout.slot);
        if let Some(label) = &self.category_label {
            label_below(&mut plot, label, layout.width);
        }

        let mut legend = Legend::default();
        layout.series.iter().enumerate().for_each(|(at, name)| legend.add(name, Swatch::Fill(palette::series(at))));
        layout.marks.iter().enumerate().for_each(|(at, label)| legend.add(label, Swatch::Marker(at)));
        if self.series().flat_map(|series| &series.boxes).any(Option::is_none) {
            legend.add("no value", Swatch::Cross);
        }
        Ok(legend.above(plot, layout.width))
    }

    fn series(&self) -> impl Iterator<Item = &BoxSeries> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    fn layout(&self) -> Layout<'_> {
        let count = self.categories.len().max(1) as f64;
        let boxes = self.panels.iter().map(|panel| panel.series.len()).max().unwrap_or(0).max(1) as f64;
        let places = boxes + if boxes > 1.0 { 0.8 } else { 0.4 };
        let least = (620.0 / count).min(places * 60.0).max(300.0 / count).max(places * 10.0).max(18.0);
        let flat = widest_word(&self.categories) + 4.0;
        let slot = if flat * count <= 860.0 { least.max(flat) } else { least };
        Layout {
            series: distinct(self.series().map(|series| series.name.as_str())),
            marks: distinct(self.series().flat_map(|series| &series.marks).map(|(label, _)| label.as_str())),
            slot,
            pitch: (slot / places).min(48.0),
            width: slot * count,
            height: if self.panels.len() > 1 { 190.0 } else { 270.0 },
        }
    }
}

impl BoxPanel {
    fn draw(&self, layout: &Layout) -> Canvas {
        let scale =
            self.axis.fitted_scale(self.series.iter().flat_map(BoxSeries::extent), layout.height, 0.0).with_margin(8.0);
        let mut canvas = Canvas::default();
        self.axis.draw_left(&mut canvas, &scale, layout.width);
        canvas.line([(0.0, layout.height), (layout.width, layout.height)], Stroke::solid(GREY, 1.0));

        let half = layout.pitch * 0.39;
        for (index, series) in self.series.iter().enumerate() {
            let offset = (index as f64 - (self.series.len() - 1) as f64 / 2.0) * layout.pitch;
            let colour = palette::series(position(&layout.series, &series.name));
            for (category, summary) in series.boxes.iter().enumerate() {
                let x = (category as f64 + 0.5) * layout.slot + offset;
                match summary {
                    Some(summary) => summary.draw(&mut canvas, &scale, x, half, colour),
                    // Under the axis, where it cannot be read as a value.
                    None => canvas.cross((x, layout.height + 7.0), 3.0, GREY),
                }
                for (label, values) in &series.marks {
                    if let Some(value) = values[category] {
                        canvas.marker(
                            (x, scale.at(value)),
                            position(&layout.marks, label),
                            (half * 0.55).min(3.5),
                            INK,
                        );
                    }
                }
            }
        }
        canvas
    }
}

impl BoxSeries {
    fn check(&self, categories: usize) -> Result<()> {
        let marks = self.marks.iter().map(|(_, values)| values.len());
        one_each(&self.name, marks.chain([self.boxes.len()]), categories, "categories")?;
        // Interpolated quartiles of equal values may be out of order in their last bits.
        let ascend = |five: &[f64]| five.windows(2).all(|pair| pair[0] - pair[1] <= 1e-9 * pair[0].abs().max(1.0));
        if self.boxes.iter().flatten().all(|summary| summary.values().all(f64::is_finite) && ascend(&summary.five)) {
            return Ok(());
        }
        Err(Error::system(format!("series \"{}\" has a box whose numbers are not finite and ascending", self.name)))
    }

    /// Every value that the axis must hold.
    fn extent(&self) -> impl Iterator<Item = f64> {
        let marks = self.marks.iter().flat_map(|(_, values)| values).flatten().copied();
        self.boxes.iter().flatten().flat_map(BoxSummary::values).chain(marks)
    }
}

impl BoxSummary {
    fn values(&self) -> impl Iterator<Item = f64> {
        self.five.iter().chain(&self.outliers).copied()
    }

    fn draw(&self, canvas: &mut Canvas, scale: &Scale, x: f64, half: f64, colour: Colour) {
        let [low, first, median, third, high] = self.five.map(|value| scale.at(value));
        let (left, right, cap, thin) = (x - half, x + half, half / 2.0, Stroke::solid(colour, 1.2));
        canvas.line([(x - cap, low), (x + cap, low), (x, low), (x, high), (x - cap, high), (x + cap, high)], thin);
        let corners = vec![(left, first), (right, first), (right, third), (left, third)];
        canvas.outlined(corners, palette::tint(colour, 0.65), thin);
        // In the series' colour, since the median is all there is to see of equal values.
        canvas.line([(left, median), (right, median)], Stroke::solid(colour, 3.0));

        let mut outliers: Vec<f64> = self.outliers.iter().map(|&value| scale.at(value)).collect();
        outliers.sort_by(f64::total_cmp);
        outliers.dedup_by(|a, b| *a - *b < 0.5);
        outliers.into_iter().for_each(|y| canvas.polygon(symbol::outline(0, (x, y), 1.9), colour));
    }
}
