//! The backend through which plotters writes SVG.
//!
//! plotters' own SVG backend needs the size of a figure before anything is drawn, and clips what does not fit. This one
//! crops the figure to what was drawn. It also writes text of several lines, and joins strokes of one style into one
//! path, which keeps a large heat map small.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};

use super::{Bounds, Point, text};

/// plotters takes whole coordinates, so it draws in tenths of a pixel.
const UNITS: f64 = 10.0;
const MARGIN: f64 = 8.0;
const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

/// A length in plotters' units.
pub(crate) fn units(pixels: f64) -> i32 {
    (pixels * UNITS).round() as i32
}

/// One of plotters' points, in pixels.
pub(crate) fn pixels((x, y): BackendCoord) -> Point {
    (f64::from(x) / UNITS, f64::from(y) / UNITS)
}

/// A finished figure and its size in pixels.
pub(crate) struct Svg {
    pub(crate) text: String,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

#[derive(Default)]
pub(crate) struct Backend {
    /// The attributes and steps of the path being written, which later strokes may continue.
    path: Option<(String, String)>,
    /// Where that path ends.
    pen: BackendCoord,
    elements: String,
    pub(super) bounds: Option<Bounds>,
    /// Whether strokes snap to the screen's pixels, so that no seam shows between them.
    pub(super) crisp: bool,
}

impl Backend {
    pub(super) fn finish(&mut self) -> Svg {
        self.end_path();
        let bounds = self.bounds.unwrap_or_default();
        let (left, top) = ((bounds.left - MARGIN).floor(), (bounds.top - MARGIN).floor());
        let (width, height) = ((bounds.right + MARGIN - left).ceil(), (bounds.bottom + MARGIN - top).ceil());
        let [x, y, across, down] = [left, top, width, height].map(units);
        let text = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{x} {y} {across} {down}\" font-family=\"{FONTS}\" fill=\"none\" stroke-linejoin=\"round\">\n\
             <rect x=\"{x}\" y=\"{y}\" width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{}</svg>\n",
            self.elements
        );
        Svg { text, width: width as u32, height: height as u32 }
    }

    fn cover(&mut self, point: BackendCoord) {
        let point = pixels(point);
        self.bounds = Some(self.bounds.unwrap_or(Bounds::between(point, point)).with(point));
    }

    /// Adds a line through `points` to the open path, or to a new one if that has other attributes.
    fn trace(&mut self, attributes: String, points: impl IntoIterator<Item = BackendCoord>) -> &mut String {
        if self.path.as_ref().is_some_and(|(open, _)| *open != attributes) {
            self.end_path();
        }
        let mut steps = String::new();
        for (x, y) in points {
            steps += &match (x - self.pen.0, y - self.pen.1) {
                (right, down) if steps.is_empty() => format!("m{right} {down}"),
                (right, 0) => format!("h{right}"),
                (0, down) => format!("v{down}"),
                (right, down) => format!("l{right} {down}"),
            };
            self.pen = (x, y);
            self.cover((x, y));
        }
        let (_, path) = self.path.get_or_insert((attributes, String::new()));
        *path += &steps;
        path
    }

    fn end_path(&mut self) {
        if let Some((attributes, steps)) = self.path.take() {
            self.elements += &format!("<path {attributes} d=\"{steps}\"/>\n");
        }
        self.pen = (0, 0);
    }
}

type Done<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

impl DrawingBackend for Backend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (1 << 29, 1 << 29)
    }

    fn ensure_prepared(&mut self) -> Done {
        Ok(())
    }

    fn present(&mut self) -> Done {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Done {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Done {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Done {
        // Going over the first side again joins the last corner.
        let corners = [from, (to.0, from.1), to, (from.0, to.1), from, (to.0, from.1)];
        if fill { self.fill_polygon(corners.into_iter().take(4), style) } else { self.draw_path(corners, style) }
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Done {
        if style.color().alpha > 0.0 {
            let crisp = if self.crisp { " shape-rendering=\"crispEdges\"" } else { "" };
            let (colour, width) = (hex(style.color()), style.stroke_width());
            self.trace(format!("stroke=\"{colour}\" stroke-width=\"{width}\"{crisp}"), points);
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Done {
        self.trace(format!("fill=\"{}\"", hex(style.color())), points).push('z');
        // In one path, polygons that overlap could cut holes in each other.
        self.end_path();
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, fill: bool) -> Done {
        self.end_path();
        let (colour, reach) = (hex(style.color()), radius as i32);
        let paint = if fill { "fill".to_owned() } else { format!("stroke-width=\"{}\" stroke", style.stroke_width()) };
        self.elements += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" {paint}=\"{colour}\"/>\n");
        self.cover((x - reach, y - reach));
        self.cover((x + reach, y + reach));
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, lines: &str, style: &S, (x, y): BackendCoord) -> Done {
        self.end_path();
        let (size, colour, turn) = (style.size(), hex(style.color()), style.transform());
        let (anchor, before) = match style.anchor().h_pos {
            HPos::Left => ("start", 0.0),
            HPos::Center => ("middle", 0.5),
            HPos::Right => ("end", 1.0),
        };
        let top = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => -text::height(lines, size) / 2.0,
            VPos::Bottom => -text::height(lines, size),
        };
        let place = |along: f64, down: f64| {
            let (right, down) = turn.transform(along.round() as i32, down.round() as i32);
            (x + right, y + down)
        };
        for (index, line) in lines.lines().enumerate().filter(|(_, line)| !line.is_empty()) {
            let (width, middle) = (text::width(line, size), top + (index as f64 + 0.5) * text::leading(size));
            self.cover(place(-before * width, middle - size / 2.0));
            self.cover(place((1.0 - before) * width, middle + size / 2.0));
            // Not every viewer can centre text on its line, so the position is that of the baseline.
            let position = match (place(0.0, middle + 0.35 * size), turn.transform(1, 0)) {
                ((x, y), (1, 0)) => format!("x=\"{x}\" y=\"{y}\""),
                ((x, y), (cos, sin)) => format!("transform=\"matrix({cos} {sin} {} {cos} {x} {y})\"", -sin),
            };
            let line = quick_xml::escape::escape(text::printable(line));
            self.elements += &format!(
                "<text {position} font-size=\"{size}\" text-anchor=\"{anchor}\" fill=\"{colour}\">{line}</text>\n"
            );
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, lines: &str, style: &S) -> Done<(u32, u32)> {
        Ok((text::width(lines, style.size()) as u32, text::height(lines, style.size()) as u32))
    }
}

fn hex(BackendColor { rgb: (red, green, blue), .. }: BackendColor) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}
