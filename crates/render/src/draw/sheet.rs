//! A sheet without edges. A figure is as large as what is drawn on it, so nothing can be clipped.

use std::cell::RefCell;
use std::rc::Rc;

use plotters::coord::{CoordTranslate, Shift};
use plotters::prelude::*;

use super::{Backend, Svg, units};

/// Two values in a chart, and elsewhere pixels to the right and down.
pub(crate) type Point = (f64, f64);
pub(crate) type Element = DynElement<'static, Backend, Point>;
/// Drawing fails on values that do not fit together, and with any error of plotters.
pub(crate) type Drawn<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Default)]
pub(crate) struct Sheet(Rc<RefCell<Backend>>);

impl Sheet {
    /// The rectangle whose top left is `corner`, for a chart to be built on.
    pub(crate) fn area(&self, corner: (i32, i32), size: (i32, i32)) -> DrawingArea<Backend, Shift> {
        DrawingArea::from(&self.0).shrink(corner, size)
    }

    /// Draws elements whose points are pixels from `origin`.
    pub(crate) fn draw_at(&self, origin: Point, elements: impl IntoIterator<Item = Element>) -> Drawn {
        let whole = self.area((-1 << 29, -1 << 29), (1 << 30, 1 << 30)).apply_coord_spec(PixelsFrom(origin));
        Ok(elements.into_iter().try_for_each(|element| whole.draw(&element))?)
    }

    pub(crate) fn draw(&self, elements: impl IntoIterator<Item = Element>) -> Drawn {
        self.draw_at((0.0, 0.0), elements)
    }

    pub(crate) fn text(&self, lines: &str, at: Point, style: TextStyle<'static>) -> Drawn {
        self.draw([Text::new(lines.to_owned(), at, style).into_dyn()])
    }

    /// Calls `draw`, and snaps its strokes to the screen's pixels.
    pub(crate) fn crisply(&self, draw: impl FnOnce() -> Drawn) -> Drawn {
        self.0.borrow_mut().crisp = true;
        let drawn = draw();
        self.0.borrow_mut().crisp = false;
        drawn
    }

    /// The box around all that has been drawn.
    pub(crate) fn bounds(&self) -> Bounds {
        self.0.borrow().bounds.unwrap_or_default()
    }

    pub(crate) fn finish(self) -> Svg {
        self.0.borrow_mut().finish()
    }
}

struct PixelsFrom(Point);

impl CoordTranslate for PixelsFrom {
    type From = Point;

    fn translate(&self, (x, y): &Point) -> (i32, i32) {
        (units(self.0.0 + x), units(self.0.1 + y))
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) style: ShapeStyle,
    /// The length of a dash and of a gap.
    dashes: Option<Point>,
}

impl Pen {
    pub(crate) fn solid(colour: RGBColor, width: f64) -> Self {
        Self { style: colour.stroke_width(units(width) as u32), dashes: None }
    }

    /// The `index`th of a few dash patterns that are easy to tell apart.
    pub(crate) fn dashed(colour: RGBColor, width: f64, index: usize) -> Self {
        const DASHES: [Point; 5] = [(6.0, 4.0), (2.0, 3.0), (13.0, 5.0), (8.0, 9.0), (3.0, 7.0)];
        Self { dashes: Some(DASHES[index % DASHES.len()]), ..Self::solid(colour, width) }
    }

    /// The line through `points`, as a series for a chart or a sheet.
    pub(crate) fn line(self, points: impl Into<Vec<Point>>) -> Vec<Element> {
        let Some((dash, gap)) = self.dashes else { return LineSeries::new(points.into(), self.style).collect() };
        let dashed = DashedLineSeries::new(points.into(), units(dash), units(gap), self.style);
        dashed.into_iter().map(IntoDynElement::into_dyn).collect()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Bounds {
    pub(crate) fn between((x, y): Point, other: Point) -> Self {
        Self { left: x, top: y, right: x, bottom: y }.with(other)
    }

    /// The least box that also holds a point.
    pub(crate) fn with(self, (x, y): Point) -> Self {
        Self { left: self.left.min(x), top: self.top.min(y), right: self.right.max(x), bottom: self.bottom.max(y) }
    }
}
