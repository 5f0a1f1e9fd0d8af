//! What every figure is drawn with: a sheet for plotters to draw on, measured text, colours, marks and legends.

mod legend;
pub(crate) mod mark;
pub(crate) mod palette;
mod sheet;
mod svg;
pub(crate) mod text;

pub(crate) use legend::Legend;
pub(crate) use sheet::{Bounds, Drawn, Element, Pen, Point, Sheet};
pub(crate) use svg::{Backend, Svg, pixels, units};
