//! Draws a heat map.

use std::collections::BTreeMap;

use plotters::prelude::*;

use super::{Cells, HeatMap};
use crate::cell::fixed;
use crate::draw::palette::{self, GREY, INK, MISSING, PAPER};
use crate::draw::text::{self, HPos, NORMAL, SMALL, font};
use crate::draw::{Drawn, Legend, Pen, Point, Sheet, mark};
use crate::figure::axis::{Axis, round_step};
use crate::figure::chart::{self, Chart, Look, Scale};

/// The steps of the scale of numbers.
const SHADES: usize = 64;
/// The least side of a cell that has a border, and a cross if it is missing.
const DETAILED: f64 = 8.0;
/// The least distance between names.
const NAME_PITCH: f64 = 13.0;

/// The shade or class of each cell.
type Levels = Vec<Vec<Option<usize>>>;

impl HeatMap {
    pub(crate) fn draw(&self, sheet: &Sheet) -> Drawn {
        self.check()?;
        if self.rows.is_empty() || self.columns.is_empty() {
            return sheet.text("no values", (0.0, 0.0), font(NORMAL, HPos::Left));
        }
        let cell = self.cell();
        let (x, y) = self.scales(cell);
        let (width, height) = (x.length, y.length);

        let (mut legend, border) = (Legend::default(), Pen::solid(GREY, 0.6).style);
        // A border shows the palest colours.
        let sample =
            |fill: RGBColor| [fill.filled(), border].map(|style| Rectangle::new(Legend::SQUARE, style).into_dyn());
        let levels = match &self.cells {
            Cells::Classes { names, values } => {
                names.iter().enumerate().for_each(|(class, name)| legend.add(name, sample(self.colour(class))));
                values.clone()
            }
            Cells::Numbers { label, values } => {
                let ends = self.range.into_iter().flat_map(<[f64; 2]>::from);
                let numbers = values.iter().flatten().flatten().copied().chain(ends);
                let scale = Axis::new(label).fitted().fitted_scale(numbers, height.clamp(130.0, 260.0));
                let (low, step) = self.draw_key(sheet, scale, (width + 18.0).max(width / 2.0 + 70.0))?;
                let shade = |value: f64| (((value - low) / step) as usize).min(SHADES - 1);
                values.iter().map(|row| row.iter().map(|value| value.map(shade)).collect()).collect()
            }
        };
        let detailed = cell.0.min(cell.1) >= DETAILED;
        match levels.iter().flatten().any(Option::is_none) {
            true if detailed => legend.add(&self.missing, [mark::missing(Legend::CENTRE, 3.0)]),
            true => legend.add(&self.missing, sample(MISSING)),
            false => {}
        }

        let mut chart = chart::build(sheet, (0.0, 0.0), x, y)?;
        sheet.crisply(|| self.fill_cells(&mut chart, &levels, cell.1, if detailed { PAPER } else { MISSING }))?;
        if detailed {
            let (right, bottom, pen) = (self.columns.len() as u32, self.rows.len() as u32, Pen::solid(PAPER, 0.7));
            let upright = (1..right).map(f64::from).map(|x| [(x, 0.0), (x, bottom.into())]);
            let level = (1..bottom).map(f64::from).map(|y| [(0.0, y), (right.into(), y)]);
            chart.draw_series(upright.chain(level).flat_map(|ends| pen.line(ends)))?;
            let missing = centres(&levels).filter(|(_, level)| level.is_none());
            chart.draw_series(missing.map(|(at, _)| mark::missing(at, 2.5)))?;
        }
        self.write_numbers(&mut chart, &levels, cell)?;
        draw_frame(sheet, &mut chart)?;
        legend.draw(sheet, width.max(300.0))
    }

    fn check(&self) -> Drawn {
        let (lengths, known): (Vec<usize>, bool) = match &self.cells {
            Cells::Numbers { values, .. } => (values.iter().map(Vec::len).collect(), true),
            Cells::Classes { names, values } => (
                values.iter().map(Vec::len).collect(),
                values.iter().flatten().flatten().all(|&class| class < names.len()),
            ),
        };
        let (rows, columns) = (self.rows.len(), self.columns.len());
        if lengths != vec![columns; rows] {
            return Err(format!("a heat map's values are not {rows} rows of {columns}").into());
        }
        known.then_some(()).ok_or_else(|| "a heat map has a cell of a class without a name".into())
    }

    /// The width and height of a cell, in whole pixels so that cells look alike.
    fn cell(&self) -> Point {
        let side = |count: usize, room: f64, most: f64| {
            let count = count as f64;
            // The plot grows a little if it can then name everything.
            let least = if count * NAME_PITCH <= room * 1.25 { NAME_PITCH } else { 1.0 };
            (room / count).round().clamp(least, most)
        };
        let most = if matches!(self.cells, Cells::Numbers { .. }) { 44.0 } else { 24.0 };
        let (width, height) = (side(self.columns.len(), 640.0, most), side(self.rows.len(), 560.0, most));
        if self.rows.len() == self.columns.len() { (height, height) } else { (width, height.min(28.0)) }
    }

    fn colour(&self, level: usize) -> RGBColor {
        match self.cells {
            Cells::Numbers { .. } => palette::sequential(level as f64 / (SHADES - 1) as f64),
            Cells::Classes { .. } => level.checked_sub(1).map_or(palette::sequential(0.0), palette::series),
        }
    }

    /// The scales of the columns and of the rows, on which a cell is 1 wide and high.
    fn scales(&self, cell: Point) -> (Scale, Scale) {
        let step = |side: f64| if side >= NAME_PITCH { 1 } else { round_step((NAME_PITCH + 3.0) / side) as usize };
        let thinned = |label: &str, step: usize| match step {
            1 => label.to_owned(),
            _ => format!("{label} (1 in {step} named)"),
        };
        let (across, down, lines) = (step(cell.0), step(cell.1), (cell.1 / text::leading(NORMAL)) as usize);
        let (columns, rows) = (self.columns.len() as f64, self.rows.len() as f64);
        let named_rows = self.rows.iter().enumerate().step_by(down);
        let row_names = named_rows.map(|(row, name)| (row as f64 + 0.5, text::wrap(name, NORMAL, 190.0, lines)));
        let x = Scale::new(0.0..columns, columns * cell.0).names(Look::Ticks, &self.columns, 0.5, across);
        let y = Scale::new(rows..0.0, rows * cell.1).ticks(Look::Ticks, row_names);
        (x.title(&thinned(&self.column_label, across)), y.title(&thinned(&self.row_label, down)))
    }

    /// Draws each run of equal cells in a row as one thick stroke. A rectangle for each cell would make the SVG of a
    /// kill matrix ten times as large.
    fn fill_cells(&self, chart: &mut Chart, levels: &Levels, thickness: f64, missing: RGBColor) -> Drawn {
        let mut runs: BTreeMap<Option<usize>, Vec<[Point; 2]>> = BTreeMap::new();
        for (row, levels) in levels.iter().enumerate() {
            let (mut x, y) = (0.0, row as f64 + 0.5);
            for same in levels.chunk_by(PartialEq::eq) {
                runs.entry(same[0]).or_default().push([(x, y), (x + same.len() as f64, y)]);
                x += same.len() as f64;
            }
        }
        let colour = |level: Option<usize>| level.map_or(missing, |level| self.colour(level));
        // The level with the most runs costs least as a ground under the others.
        let ground = runs.iter().max_by_key(|(_, runs)| runs.len()).and_then(|(&level, _)| level);
        runs.remove(&ground);
        chart.draw_series([Rectangle::new(chart::corners(chart), colour(ground).filled())])?;
        for (level, runs) in runs {
            chart.draw_series(runs.into_iter().flat_map(|run| Pen::solid(colour(level), thickness).line(run)))?;
        }
        Ok(())
    }

    /// Writes all of the numbers in their cells, or none if one does not fit.
    fn write_numbers(&self, chart: &mut Chart, levels: &Levels, cell: Point) -> Drawn {
        let Cells::Numbers { values, .. } = &self.cells else { return Ok(()) };
        let numbers = values.iter().flatten().flatten().map(|&value| fixed(value, 2));
        if cell.1 >= SMALL + 2.0 && text::widest(numbers.clone(), SMALL) <= cell.0 - 2.0 {
            let shaded = centres(levels).filter_map(|(at, level)| Some((at, level?)));
            chart.draw_series(shaded.zip(numbers).map(|((at, level), number)| {
                Text::new(
                    number,
                    at,
                    font(SMALL, HPos::Center).color(if level < SHADES * 9 / 16 { &INK } else { &PAPER }),
                )
            }))?;
        }
        Ok(())
    }

    /// Draws the scale of numbers as an upright bar at `left`. Returns its least value and the span of one shade.
    fn draw_key(&self, sheet: &Sheet, scale: Scale, left: f64) -> Drawn<(f64, f64)> {
        let scale = Scale { look: Look::Ticks, ..scale.opposite() };
        let mut key = chart::build(sheet, (left, 0.0), Scale::new(0.0..1.0, 12.0), scale)?;
        let (low, high) = (key.y_range().start, key.y_range().end);
        let step = (high - low) / SHADES as f64;
        // Each shade reaches to the top, under the next, so that no seam shows between them.
        let band = |shade| Rectangle::new([(0.0, low + shade as f64 * step), (1.0, high)], self.colour(shade).filled());
        key.draw_series((0..SHADES).map(band))?;
        draw_frame(sheet, &mut key)?;
        Ok((low, step))
    }
}

fn draw_frame(sheet: &Sheet, chart: &mut Chart) -> Drawn {
    chart.draw_series([Rectangle::new(chart::corners(chart), Pen::solid(GREY, 1.0).style)])?;
    chart::draw_axes(sheet, chart)
}

/// The centre and level of each cell, row by row.
fn centres(levels: &Levels) -> impl Iterator<Item = (Point, Option<usize>)> {
    levels.iter().enumerate().flat_map(|(row, levels)| {
        levels.iter().enumerate().map(move |(column, &level)| ((column as f64 + 0.5, row as f64 + 0.5), level))
    })
}
