//! Draws a scatter plot.

use suitelab_model::{Error, Result};

use super::labels::Space;
use super::{Scatter, ScatterPoint, ScatterSeries, Style};
use crate::draw::palette::{self, GREY, INK, PAPER};
use crate::draw::text::SMALL;
use crate::draw::{Anchor, Canvas, Legend, Point, Stroke, Swatch, symbol};

const WIDTH: f64 = 540.0;
const HEIGHT: f64 = 360.0;
/// Keeps the largest marker off the axes.
const MARGIN: f64 = 16.0;
/// Markers shrink when there are more than this many.
const SPARSE: usize = 100;

impl Scatter {
    pub(crate) fn draw(&self) -> Result<Canvas> {
        self.series.iter().try_for_each(ScatterSeries::check)?;
        let values = || self.series.iter().flat_map(ScatterSeries::extent);
        let across = self.x.fitted_scale(values().map(|at| at.0), 0.0, WIDTH).with_margin(MARGIN);
        let up = self.y.fitted_scale(values().map(|at| at.1), HEIGHT, 0.0).with_margin(MARGIN);
        let place = |(x, y): (f64, f64)| (across.at(x), up.at(y));

        let mut plot = Canvas::default();
        self.x.draw_below(&mut plot, &across, HEIGHT);
        self.y.draw_left(&mut plot, &up, WIDTH);
        plot.line([(0.0, HEIGHT), (WIDTH, HEIGHT)], Stroke::solid(GREY, 1.0));

        let (lines, marked): (Vec<_>, Vec<_>) = self.series.iter().partition(|series| series.style == Style::Line);
        let points: Vec<(usize, &ScatterPoint)> = marked
            .iter()
            .enumerate()
            .flat_map(|(at, series)| series.points.iter().map(move |point| (at, point)))
            .collect();
        let radius = if points.len() > SPARSE { 3.0 } else { 4.0 };
        let (mut legend, mut space) = (Legend::default(), Space::new(WIDTH, HEIGHT));
        let mut join = |plot: &mut Canvas, values: Vec<(f64, f64)>, stroke: Stroke| {
            let line: Vec<Point> = values.into_iter().map(place).collect();
            if line.len() > 1 {
                space.add_line(&line);
                plot.line(line, stroke);
            }
        };
        for (index, series) in marked.iter().enumerate() {
            let stroke = (series.style == Style::Joined).then(|| Stroke::solid(palette::series(index), 1.5));
            stroke.into_iter().for_each(|stroke| join(&mut plot, series.values(), stroke));
            legend.add(&series.name, Swatch::Symbol(index, stroke));
        }
        for (index, series) in lines.iter().enumerate() {
            let stroke = Stroke::dashed(INK, 1.2, index);
            join(&mut plot, series.values(), stroke);
            legend.add(&series.name, Swatch::Line(stroke, None));
        }
        let companions: Vec<_> =
            points.iter().filter_map(|&(at, point)| Some((at, point.at, point.companion?))).collect();
        for &(index, point, companion) in &companions {
            join(&mut plot, vec![point, companion], Stroke::solid(palette::tint(palette::series(index), 0.45), 1.0));
        }
        if !companions.is_empty() {
            legend.add(&self.companions, Swatch::Hollow);
        }

        for &(index, _, companion) in &companions {
            let outline = symbol::outline(index, place(companion), radius);
            plot.outlined(outline, PAPER, Stroke::solid(palette::series(index), 1.2));
            space.add_marker(place(companion), radius);
        }
        let markers: Vec<_> = points.iter().map(|&(index, point)| (index, place(point.at))).collect();
        for (drawn, &(index, at)) in markers.iter().enumerate() {
            let radius = radius + 2.0 * covering(index, at, &markers[drawn..]).min(3) as f64;
            plot.polygon(symbol::outline(index, at, radius), palette::series(index));
            space.add_marker(at, radius);
        }

        let labelled =
            self.series.iter().flat_map(|series| &series.points).filter(|point| !point.label.trim().is_empty());
        let left_out = labelled.filter(|point| !space.write(&mut plot, &point.label, place(point.at))).count();
        if left_out > 0 {
            let mut note = Canvas::default();
            note.text(&format!("Labels left out for lack of room: {left_out}"), (WIDTH, 0.0), SMALL, Anchor::End);
            plot.stack(note, 6.0);
        }
        Ok(legend.above(plot, WIDTH))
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
    fn check(&self) -> Result<()> {
        if self.extent().all(|(x, y)| x.is_finite() && y.is_finite()) {
            return Ok(());
        }
        Err(Error::system(format!("series \"{}\" has a value that is not a finite number", self.name)))
    }

    fn values(&self) -> Vec<(f64, f64)> {
        self.points.iter().map(|point| point.at).collect()
    }

    /// Every pair of values that the axes must hold.
    fn extent(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().flat_map(|point| point.companion.into_iter().chain([point.at]))
    }
}
