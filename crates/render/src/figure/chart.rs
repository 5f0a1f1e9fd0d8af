//! plotters' charts, with the room that their labels need and one look for all figures.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::draw::palette::{GREY, GRID};
use crate::draw::text::{self, HPos, LARGE, NORMAL, font};
use crate::draw::{Backend, Drawn, Pen, Point, Sheet, pixels, units};

pub(super) type Chart = ChartContext<'static, Backend, Cartesian2d<Scale, Scale>>;

/// The length of a tick. plotters sets labels twice as far from their axis.
const TICK: f64 = 3.5;
/// The least length of a line of an axis's title.
const TITLE_ROOM: f64 = 120.0;

/// One coordinate of a chart, with its labels.
#[derive(Clone)]
pub(super) struct Scale {
    /// The values at the left and the right, or at the bottom and the top.
    pub(super) range: Range<f64>,
    /// In pixels.
    pub(super) length: f64,
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) look: Look,
    pub(super) title: String,
    /// Whether the labels read from bottom to top.
    pub(super) upward: bool,
    /// Whether the axis is above the chart or at its right.
    pub(super) opposite: bool,
}

/// What is drawn of an axis, besides its labels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Bare,
    /// A line with ticks.
    Ticks,
    /// A line with ticks, and a grid line at each.
    Grid,
}

impl Scale {
    /// A scale that shows nothing.
    pub(super) fn new(range: Range<f64>, length: f64) -> Self {
        let (ticks, title) = Default::default();
        Self { range, length, ticks, look: Look::Bare, title, upward: false, opposite: false }
    }

    pub(super) fn ticks(self, look: Look, ticks: impl IntoIterator<Item = (f64, String)>) -> Self {
        Self { look, ticks: ticks.into_iter().collect(), ..self }
    }

    /// Labels a level axis with every `step`th of `names`, which lie 1 apart from `first` on. They lie flat if all
    /// their words fit, and otherwise read upward.
    pub(super) fn names(self, look: Look, names: &[String], first: f64, step: usize) -> Self {
        let names = || names.iter().step_by(step);
        let room = self.length / (self.range.end - self.range.start) * step as f64 - 3.0;
        let fits = |name: &String| widest_word(name) <= room && text::wrap(name, NORMAL, room, 4).lines().count() < 4;
        let upward = !names().all(fits);
        let (room, lines) = match (room / text::leading(NORMAL)) as usize {
            _ if !upward => (room, 3),
            0 | 1 => (340.0, 1),
            lines => (170.0, lines),
        };
        let places = (0..).step_by(step).map(|index| first + f64::from(index));
        Self { upward, ..self }.ticks(look, places.zip(names().map(|name| text::wrap(name, NORMAL, room, lines))))
    }

    pub(super) fn title(self, title: &str) -> Self {
        Self { title: text::wrap(title, LARGE, (self.length + 20.0).max(TITLE_ROOM), 3), ..self }
    }

    pub(super) fn opposite(self) -> Self {
        Self { opposite: true, ..self }
    }

    /// Moves the outer ticks in by `margin` pixels, so that no value lies on the axis that crosses this one.
    pub(super) fn with_margin(self, margin: f64) -> Self {
        let beyond = (self.range.end - self.range.start) / (self.length - 2.0 * margin) * margin;
        Self { range: self.range.start - beyond..self.range.end + beyond, ..self }
    }

    fn widest_label(&self) -> f64 {
        text::widest(self.ticks.iter().map(|(_, label)| label), NORMAL)
    }

    /// On a short level axis, long numbers leave no room to label every grid line.
    fn thin_out(&mut self) {
        let (Look::Grid, [(first, _), (second, _), ..]) = (self.look, &self.ticks[..]) else { return };
        let step = second - first;
        let every = ((self.widest_label() + 3.0) / self.length * ((self.range.end - self.range.start) / step)).ceil();
        let crowded = self.ticks.iter_mut().filter(|(value, _)| (value / step).round() % every != 0.0);
        crowded.for_each(|(_, label)| label.clear());
    }

    /// The room beside the plot for labels that reach `labels` pixels from it, and for the title.
    fn depth(&self, labels: f64) -> i32 {
        units(2.0 * TICK + labels + 6.0 + text::height(&self.title, LARGE))
    }

    fn axis_style(&self) -> ShapeStyle {
        if self.look == Look::Bare { TRANSPARENT.into() } else { Pen::solid(GREY, 1.0).style }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().map(|(value, _)| *value);
        if hint.weight().allow_light_points() { Vec::new() } else { ticks.collect() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == value && !self.upward);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// A chart with its axes drawn, whose plot has its top left at `corner`.
pub(super) fn draw(sheet: &Sheet, corner: Point, x: Scale, y: Scale) -> Drawn<Chart> {
    let mut chart = build(sheet, corner, x, y)?;
    draw_axes(sheet, &mut chart)?;
    Ok(chart)
}

/// As `draw`, but without the axes, so that something can lie under them.
pub(super) fn build(sheet: &Sheet, corner: Point, mut x: Scale, y: Scale) -> Drawn<Chart> {
    x.thin_out();
    let tallest = x.ticks.iter().map(|(_, label)| text::height(label, NORMAL)).fold(0.0, f64::max);
    let x_depth = x.depth(if x.upward { x.widest_label() } else { tallest });
    // The least width lines up the titles of stacked panels, and keeps the titles of a small chart apart.
    let overhang = (text::width(&x.title, LARGE) - x.length) / 2.0;
    let y_depth = y.depth(y.widest_label().max(24.0).max(overhang));
    let (x_side, top) = if x.opposite { (LabelAreaPosition::Top, x_depth) } else { (LabelAreaPosition::Bottom, 0) };
    let (y_side, left) = if y.opposite { (LabelAreaPosition::Right, 0) } else { (LabelAreaPosition::Left, y_depth) };

    // plotters ends a coordinate one unit before the end of its area.
    let size = (units(x.length) + 1 + y_depth, units(y.length) + 1 + x_depth);
    let area = sheet.area((units(corner.0) - left, units(corner.1) - top), size);
    let mut builder = ChartBuilder::on(&area);
    Ok(builder.set_label_area_size(x_side, x_depth).set_label_area_size(y_side, y_depth).build_cartesian_2d(x, y)?)
}

pub(super) fn draw_axes(sheet: &Sheet, chart: &mut Chart) -> Drawn {
    let (x, y) = (chart.as_coord_spec().x_spec().clone(), chart.as_coord_spec().y_spec().clone());
    // A mesh has one style for both of its axes, so each axis gets a mesh of its own, after that of the grid.
    let grid = |scale: &Scale| if scale.look == Look::Grid { Pen::solid(GRID, 1.0).style } else { TRANSPARENT.into() };
    chart.configure_mesh().disable_axes().disable_y_mesh().bold_line_style(grid(&x)).draw()?;
    chart.configure_mesh().disable_axes().disable_x_mesh().bold_line_style(grid(&y)).draw()?;
    for (scale, level) in [(&x, true), (&y, false)] {
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().axis_style(scale.axis_style()).set_all_tick_mark_size(units(TICK));
        mesh.label_style(font(NORMAL, HPos::Center)).axis_desc_style(font(LARGE, HPos::Center));
        if level { mesh.disable_y_axis().x_desc(&scale.title) } else { mesh.disable_x_axis().y_desc(&scale.title) }
            .draw()?;
    }
    // plotters would centre a turned label on its tick, so that half of it lay in the plot.
    for (value, label) in x.ticks.iter().filter(|_| x.upward) {
        let (x, y) = pixel(chart, (*value, y.range.start));
        sheet.text(label, (x, y + 2.0 * TICK), font(NORMAL, HPos::Right).transform(FontTransform::Rotate270))?;
    }
    Ok(())
}

/// Draws a line across the chart at the height `value`.
pub(super) fn draw_level(chart: &mut Chart, value: f64, pen: Pen) -> Drawn {
    chart.draw_series(pen.line(corners(chart).map(|(x, _)| (x, value))))?;
    Ok(())
}

/// The values at the bottom left and the top right.
pub(super) fn corners(chart: &Chart) -> [Point; 2] {
    [(chart.x_range().start, chart.y_range().start), (chart.x_range().end, chart.y_range().end)]
}

/// Where two values lie on the sheet.
pub(super) fn pixel(chart: &Chart, values: Point) -> Point {
    pixels(chart.backend_coord(&values))
}

/// The room that a name needs to lie flat.
pub(super) fn widest_word(name: &str) -> f64 {
    text::widest(text::words(name).map(str::trim_end), NORMAL)
}
