//! Draws a box plot.
//!
//! plotters' `Boxplot` would show other numbers than the tables do: it takes only raw values, and ends its whiskers at
//! the fences, where no value need lie. So a box is made of a rectangle and lines.

use plotters::prelude::*;

use super::{BoxPanel, BoxPlot, BoxSeries, BoxSummary};
use crate::draw::palette::{self, GREY};
use crate::draw::{Drawn, Legend, Pen, Sheet, mark, units};
use crate::figure::chart::{self, Chart};
use crate::figure::groups::Groups;
use crate::figure::values::one_each;

impl BoxPlot {
    pub(crate) fn draw(&self, sheet: &Sheet) -> Drawn {
        let series = || self.panels.iter().flat_map(|panel| &panel.series);
        series().try_for_each(|series| series.check(self.categories.len()))?;
        let keys = self.panels.iter().map(|panel| panel.series.iter().map(|row| (&*row.name, &row.marks)).collect());
        let groups = Groups::new(&self.categories, keys.collect(), 10.0);

        let height = if self.panels.len() > 1 { 190.0 } else { 270.0 };
        self.panels.iter().try_for_each(|panel| panel.draw(sheet, &groups, height))?;
        groups.draw_names(sheet, &self.category_label)?;

        let mut legend = groups.legend();
        if series().flat_map(|series| &series.boxes).any(Option::is_none) {
            legend.add("no value", [mark::missing(Legend::CENTRE, 3.0)]);
        }
        legend.draw(sheet, groups.scale().length)
    }
}

impl BoxPanel {
    /// Draws the panel under all that is on the sheet.
    fn draw(&self, sheet: &Sheet, groups: &Groups, height: f64) -> Drawn {
        let y = self.axis.fitted_scale(self.series.iter().flat_map(BoxSeries::extent), height).with_margin(8.0);
        let (floor, top) = (y.range.start, (sheet.bounds().bottom + 22.0).round());
        let mut chart = chart::draw(sheet, (0.0, top), groups.scale(), y)?;
        chart::draw_level(&mut chart, floor, Pen::solid(GREY, 1.0))?;

        for (index, series) in self.series.iter().enumerate() {
            let x = |category| groups.x(category, index, self.series.len());
            for (category, summary) in series.boxes.iter().enumerate() {
                match summary {
                    Some(summary) => summary.draw(&mut chart, groups, x(category), groups.colour(&series.name))?,
                    // Under the axis, where it cannot be read as a value.
                    None => sheet.draw([mark::missing((x(category) * groups.slot, top + height + 7.0), 3.0)])?,
                }
            }
            groups.draw_marks(&mut chart, &series.marks, x, groups.pitch * 0.22)?;
        }
        Ok(())
    }
}

impl BoxSeries {
    fn check(&self, categories: usize) -> Drawn {
        let marks = self.marks.iter().map(|(_, values)| values.len());
        one_each(&self.name, marks.chain([self.boxes.len()]), categories, "categories")?;
        // Interpolated quartiles of equal values may be out of order in their last bits.
        let ascend = |five: &[f64]| five.windows(2).all(|pair| pair[0] - pair[1] <= 1e-9 * pair[0].abs().max(1.0));
        if self.boxes.iter().flatten().all(|summary| summary.values().all(f64::is_finite) && ascend(&summary.five)) {
            return Ok(());
        }
        Err(format!("series \"{}\" has a box whose numbers are not finite and ascending", self.name).into())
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

    fn draw(&self, chart: &mut Chart, groups: &Groups, x: f64, colour: RGBColor) -> Drawn {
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
