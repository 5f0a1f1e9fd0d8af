//! Fault-detection curves: what has been found against the tests run.

use plotters::prelude::*;

use super::axis::{Axis, round_step};
use super::chart::{self, Look, Scale};
use crate::draw::{Drawn, Legend, Pen, Point, Sheet, mark, palette};

/// Curves from the origin over the number of tests run. A single curve has the area under it shaded.
#[derive(Clone, Debug)]
pub struct Curves {
    x_label: String,
    axis: Axis,
    curves: Vec<Curve>,
}

impl Curves {
    /// The curves may differ in length.
    pub fn new(x_label: impl Into<String>, axis: Axis, curves: impl IntoIterator<Item = Curve>) -> Self {
        Self { x_label: x_label.into(), axis, curves: curves.into_iter().collect() }
    }
}

/// The progress of one order of tests.
#[derive(Clone, Debug)]
pub struct Curve {
    name: String,
    values: Vec<f64>,
    tests: Vec<String>,
}

impl Curve {
    /// Each test in the order run, with the height after it; the origin is implied. `name` is its legend entry. The
    /// tests label the ticks if this is the only curve and they fit.
    pub fn new(name: impl Into<String>, steps: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let (tests, values) = steps.into_iter().map(|(test, value)| (test.into(), value)).unzip();
        Self { name: name.into(), values, tests }
    }
}

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 250.0;
/// The most tests that are named, and the most points that get a marker.
const DETAILED: usize = 50;

impl Curves {
    pub(super) fn draw(&self, sheet: &Sheet) -> Drawn {
        self.curves.iter().try_for_each(Curve::check)?;
        let tests = self.curves.iter().map(|curve| curve.values.len()).max().unwrap_or(0).max(1);
        let x = self.scale_of_tests(tests).title(&self.x_label);
        let y = self.axis.scale(self.curves.iter().flat_map(|curve| &curve.values).copied(), HEIGHT);
        let width = x.length;

        let mut chart = chart::build(sheet, (0.0, 0.0), x, y)?;
        if let [only] = &self.curves[..] {
            chart.draw_series(AreaSeries::new(
                corners(&only.points()),
                0.0,
                palette::tint(palette::series(0), 0.85),
            ))?;
        }
        chart::draw_axes(sheet, &mut chart)?;
        chart::draw_level(&mut chart, 0.0, Pen::solid(palette::GREY, 1.0))?;

        let mut legend = Legend::default();
        for (index, curve) in self.curves.iter().enumerate() {
            // Curves often coincide, and dashes let the earlier ones show through.
            let (colour, points) = (palette::series(index), curve.points());
            let pen = if index == 0 { Pen::solid(colour, 2.0) } else { Pen::dashed(colour, 2.0, index - 1) };
            let marker = |&at: &Point| (tests <= DETAILED).then(|| mark::hollow(index, at, 2.8, colour));
            chart.draw_series(pen.line(corners(&points)))?;
            chart.draw_series(points[1..].iter().filter_map(marker))?;
            legend.add_line(&curve.name, pen, marker(&Legend::CENTRE));
        }
        legend.draw(sheet, width)
    }

    fn scale_of_tests(&self, tests: usize) -> Scale {
        let range = 0.0..tests as f64;
        if let [Curve { tests: names, .. }] = &self.curves[..]
            && tests <= DETAILED
        {
            return Scale::new(range, WIDTH.max(tests as f64 * 16.0)).names(Look::Ticks, names, 1.0, 1);
        }
        let counts = (0..=tests).step_by(round_step((tests as f64 / 13.0).max(1.0)) as usize);
        Scale::new(range, WIDTH).ticks(Look::Ticks, counts.map(|count| (count as f64, count.to_string())))
    }
}

impl Curve {
    fn check(&self) -> Drawn {
        if self.values.iter().all(|value| value.is_finite()) {
            return Ok(());
        }
        Err(format!("curve \"{}\" has a value that is not a finite number", self.name).into())
    }

    fn points(&self) -> Vec<Point> {
        [0.0].iter().chain(&self.values).enumerate().map(|(run, &value)| (run as f64, value)).collect()
    }
}

/// `points` without those inside a level stretch, which are most of a long suite's.
fn corners(points: &[Point]) -> Vec<Point> {
    let level = |at: usize| at > 0 && points.get(at - 1..at + 2).is_some_and(|p| p[0].1 == p[1].1 && p[1].1 == p[2].1);
    (0..points.len()).filter(|&at| !level(at)).map(|at| points[at]).collect()
}
