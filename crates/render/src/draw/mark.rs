//! The marks that tell series of points apart without colour. plotters has only a circle, a triangle and a cross.

use plotters::prelude::*;

use super::palette::{GREY, INK, PAPER};
use super::{Element, Pen, Point, units};

/// The mark of series `index`, in that shape and `colour`.
pub(crate) fn filled(index: usize, at: Point, radius: f64, colour: RGBColor) -> Element {
    (EmptyElement::at(at) + Polygon::new(corners(index, radius), colour)).into_dyn()
}

pub(crate) fn hollow(index: usize, at: Point, radius: f64, colour: RGBColor) -> Element {
    let corners = corners(index, radius);
    // Going over the first side again joins the last corner.
    let outline = PathElement::new([&corners, &corners[..2]].concat(), Pen::solid(colour, 1.2).style);
    (EmptyElement::at(at) + Polygon::new(corners, PAPER) + outline).into_dyn()
}

/// The `index`th kind of value that is shown for comparison, such as a mean or a baseline. The first is a diamond,
/// since a circle would be read as an outlier or an estimate.
pub(crate) fn comparison(index: usize, at: Point, radius: f64) -> Element {
    hollow([3, 1, 2, 4, 6][index % 5], at, radius * 0.93, INK)
}

/// The sign for a missing value.
pub(crate) fn missing(at: Point, radius: f64) -> Element {
    Cross::new(at, units(radius), Pen::solid(GREY, 1.0).style).into_dyn()
}

/// The corners of the `index`th shape. The shapes look about as large as a circle of `radius`.
fn corners(index: usize, radius: f64) -> Vec<(i32, i32)> {
    // A shape is a quarter turned four times, or a whole triangle.
    const SHAPES: [(&[Point], usize); 8] = [
        (&[(1.0, 0.0), (0.866, 0.5), (0.5, 0.866)], 4),
        (&[(0.88, 0.88)], 4),
        (&[(0.0, -1.35), (1.2, 0.85), (-1.2, 0.85)], 1),
        (&[(1.3, 0.0)], 4),
        (&[(0.0, 1.35), (1.2, -0.85), (-1.2, -0.85)], 1),
        (&[(1.25, -0.45), (1.25, 0.45), (0.45, 0.45)], 4),
        (&[(1.35, 0.0), (-0.85, 1.2), (-0.85, -1.2)], 1),
        (&[(0.64, 0.0), (1.2, 0.57), (0.57, 1.2)], 4),
    ];
    let (part, turns) = SHAPES[index % SHAPES.len()];
    let turned = (0..turns).flat_map(|turn| part.iter().map(move |&at| (0..turn).fold(at, |(x, y), _| (-y, x))));
    turned.map(|(x, y)| (units(x * radius), units(y * radius))).collect()
}
