//! Box plots, in one or more panels over the same categories.
//!
//! plotters' `Boxplot` would show other numbers than the tables do: it takes only raw values, and ends its whiskers at
//! the fences, where no value need lie. So a box is made of a rectangle and lines.

use plotters::prelude::*;

use super::chart::{self, Chart};
use super::groups::{Grouped, Groups, Panel};
use super::series::Series;
use crate::draw::palette::{self, GREY};
use crate::draw::{Drawn, Legend, Pen, Sheet, mark, units};

/// A group of boxes for each category.
pub type BoxPlot = Grouped<BoxSummary>;
/// The boxes of one quantity.
pub type BoxPanel = Panel<BoxSummary>;
/// One box in each category.
pub type BoxSeries = Series<BoxSummary>;

impl BoxPlot {
    pub(super) fn draw(&self, sheet: &Sheet) -> Drawn {
        let (groups, height) = (self.lay_out(10.0)?, if self.panels.len() > 1 { 190.0 } else { 270.0 });
        self.panels.iter().try_for_each(|panel| panel.draw(sheet, &groups, height))?;
        let mut legend = self.draw_categories(sheet, &groups)?;
        if self.values().any(Option::is_none) {
            legend.add("no value", [mark::missing(Legend::CENTRE, 3.0)]);
        }
        legend.draw(sheet, groups.scale.length)
    }
}

impl BoxPanel {
    /// Draws the panel under all that is on the sheet.
    fn draw(&self, sheet: &Sheet, groups: &Groups, height: f64) -> Drawn {
        let y = self.axis.fitted_scale(self.series.iter().flat_map(BoxSeries::all_values), height).with_margin(8.0);
        let (floor, top) = (y.range.start, (sheet.bounds().bottom + 22.0).round());
        let mut chart = chart::draw(sheet, (0.0, top), groups.scale.clone(), y)?;
        chart::draw_level(&mut chart, floor, Pen::solid(GREY, 1.0))?;

        for (index, series) in self.series.iter().enumerate() {
            let x = |category| groups.x(category, index, self.series.len());
            for (category, summary) in series.values.iter().enumerate() {
                match summary {
                    Some(summary) => summary.draw(&mut chart, groups, x(category), groups.keys.colour(&series.name))?,
                    // Under the axis, where it cannot be read as a value.
                    None => sheet.draw([mark::missing((x(category) * groups.slot, top + height + 7.0), 3.0)])?,
                }
            }
            for marks in &series.marks {
                groups.keys.draw_marks(&mut chart, marks, groups.pitch * 0.22, |category, y| (x(category), y))?;
            }
        }
        Ok(())
    }
}

impl BoxSeries {
    /// One summary for each category.
    pub fn new(name: impl Into<String>, boxes: impl IntoIterator<Item = impl Into<Option<BoxSummary>>>) -> Self {
        Self::of(name.into(), boxes.into_iter().map(Into::into).collect())
    }

    /// Every value that the axis must hold.
    fn all_values(&self) -> impl Iterator<Item = f64> {
        self.values.iter().flatten().flat_map(BoxSummary::values).chain(self.marked_values())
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

    fn values(&self) -> impl Iterator<Item = f64> {
        self.five.iter().chain(&self.outliers).copied()
    }

    fn draw(&self, chart: &mut Chart, groups: &Groups, x: f64, colour: RGBColor) -> Drawn {
        // Interpolated quartiles of equal values may be out of order in their last bits.
        let ascend = self.five.windows(2).all(|pair| pair[0] - pair[1] <= 1e-9 * pair[0].abs().max(1.0));
        if !ascend || !self.values().all(f64::is_finite) {
            return Err(format!("the numbers of the box {:?} are not finite and ascending", self.five).into());
        }
        let ([low, first, median, third, high], half) = (self.five, groups.pitch * 0.39);
        let (left, right, thin) = (x - half / groups.slot, x + half / groups.slot, Pen::solid(colour, 1.2));
        chart.draw_series(thin.line(groups.whisker(x, (low, high), half / 2.0)))?;
        let styles = [palette::tint(colour, 0.65).filled(), thin.style];
        chart.draw_series(styles.map(|style| Rectangle::new([(left, first), (right, third)], style)))?;
        // In the series' colour, since the median is all there is to see of equal values.
        chart.draw_series(Pen::solid(colour, 3.0).line([(left, median), (right, median)]))?;

        let mut outliers: Vec<_> = self.outliers.iter().map(|&value| (x, value)).collect();
        outliers.sort_by(|a, b| a.1.total_cmp(&b.1));
        outliers.dedup_by(|a, b| chart::pixel(chart, *b).1 - chart::pixel(chart, *a).1 < 0.5);
        chart.draw_series(PointSeries::<_, _, Circle<_, _>, _>::new(outliers, units(1.9), colour.filled()))?;
        Ok(())
    }
}
