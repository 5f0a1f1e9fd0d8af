//! Draws a scatter plot.

use super::labels::Space;
use super::{Scatter, ScatterSeries};
use crate::draw::palette::{self, INK};
use crate::draw::text::{HPos, SMALL, font};
use crate::draw::{Drawn, Legend, Pen, Point, Sheet, mark};
use crate::figure::chart::{self, pixel};

const WIDTH: f64 = 540.0;
const HEIGHT: f64 = 360.0;
/// Keeps the largest marker off the axes.
const MARGIN: f64 = 16.0;
/// Markers shrink when there are more than this many.
const SPARSE: usize = 100;

impl Scatter {
    pub(crate) fn draw(&self, sheet: &Sheet) -> Drawn {
        self.series.iter().try_for_each(ScatterSeries::check)?;
        let values = || self.series.iter().flat_map(ScatterSeries::extent);
        let x = self.x.fitted_scale(values().map(|at| at.0), WIDTH).with_margin(MARGIN);
        let y = self.y.fitted_scale(values().map(|at| at.1), HEIGHT).with_margin(MARGIN);
        let mut chart = chart::draw(sheet, (0.0, 0.0), x, y)?;

        let (unmarked, marked): (Vec<_>, Vec<_>) = self.series.iter().partition(|series| series.is_line);
        let (mut legend, mut lines, mut points) = (Legend::default(), Vec::new(), Vec::new());
        for (index, series) in marked.iter().enumerate() {
            legend.add(&series.name, [mark::filled(index, Legend::CENTRE, 4.0, palette::series(index))]);
            points.extend(series.points.iter().map(|point| (index, point)));
        }
        for (index, series) in unmarked.iter().enumerate() {
            let pen = Pen::dashed(INK, 1.2, index);
            lines.push((pen, series.points.iter().map(|point| point.at).collect()));
            legend.add_line(&series.name, pen, None);
        }
        let companions: Vec<_> =
            points.iter().filter_map(|&(index, point)| Some((index, point.at, point.companion?))).collect();
        for &(index, point, companion) in &companions {
            lines.push((Pen::solid(palette::tint(palette::series(index), 0.45), 1.0), vec![point, companion]));
        }
        if !companions.is_empty() {
            legend.add(&self.companions, [mark::hollow(0, Legend::CENTRE, 4.0, INK)]);
        }

        let (mut space, radius) = (Space::new(WIDTH, HEIGHT), if points.len() > SPARSE { 3.0 } else { 4.0 });
        for (pen, line) in lines {
            space.add_line(&line.iter().map(|&at| pixel(&chart, at)).collect::<Vec<_>>());
            chart.draw_series(pen.line(line))?;
        }
        // Companions lie under their own points, but over a cloud of points that comes before those.
        let first_with_companion = points.iter().position(|(_, point)| point.companion.is_some());
        let places: Vec<_> = points.iter().map(|&(index, point)| (index, pixel(&chart, point.at))).collect();
        for (drawn, (&(index, place), (_, point))) in places.iter().zip(&points).enumerate() {
            if first_with_companion == Some(drawn) {
                for &(index, _, companion) in &companions {
                    chart.draw_series([mark::hollow(index, companion, radius, palette::series(index))])?;
                    space.add_marker(pixel(&chart, companion), radius);
                }
            }
            let radius = radius + 2.0 * covering(index, place, &places[drawn..]).min(3) as f64;
            chart.draw_series([mark::filled(index, point.at, radius, palette::series(index))])?;
            space.add_marker(place, radius);
        }

        let mut left_out = 0;
        for (_, point) in points.iter().filter(|(_, point)| !point.label.trim().is_empty()) {
            left_out += usize::from(!space.write(sheet, &point.label, pixel(&chart, point.at))?);
        }
        if left_out > 0 {
            let note = format!("Labels left out for lack of room: {left_out}");
            sheet.text(&note, (WIDTH, sheet.bounds().bottom + 11.0), font(SMALL, HPos::Right))?;
        }
        legend.draw(sheet, WIDTH)
    }
}

/// How many series after `index` have a marker on `at`. A marker grows by as much, so that it shows behind theirs.
fn covering(index: usize, at: Point, later: &[(usize, Point)]) -> usize {
    let on_top =
        later.iter().filter(|(other, to)| *other != index && (to.0 - at.0).abs().max((to.1 - at.1).abs()) < 0.5);
    let mut series: Vec<usize> = on_top.map(|&(other, _)| other).collect();
    series.dedup();
    series.len()
}

impl ScatterSeries {
    fn check(&self) -> Drawn {
        if self.extent().all(|(x, y)| x.is_finite() && y.is_finite()) {
            return Ok(());
        }
        Err(format!("series \"{}\" has a value that is not a finite number", self.name).into())
    }

    /// Every pair of values that the axes must hold.
    fn extent(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().flat_map(|point| point.companion.into_iter().chain([point.at]))
    }
}
