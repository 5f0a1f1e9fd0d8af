//! A figure as another program sees it: its SVG, read and measured by resvg.

use plotters::style::RGBColor;
use resvg::tiny_skia::{PathSegment, Pixmap, Transform};
use resvg::usvg::{Group, Node, Paint, Tree};

use crate::draw::{Bounds, Point};

/// What is drawn, in the order drawn and in pixels from the top left.
pub(super) struct Drawing {
    pub(super) texts: Vec<(String, Bounds)>,
    /// Whether a line is filled, its colour and its points. Each dash is a line.
    lines: Vec<(bool, RGBColor, Vec<Point>)>,
    pub(super) tree: Tree,
}

impl Drawing {
    pub(super) fn read(svg: &str) -> Self {
        let tree = crate::print::parse(svg).unwrap();
        let mut drawing = Self { texts: Vec::new(), lines: Vec::new(), tree: tree.clone() };
        drawing.visit(tree.root());
        // The first is the paper.
        drawing.lines.remove(0);
        drawing
    }

    fn visit(&mut self, group: &Group) {
        for node in group.children() {
            match node {
                Node::Group(group) => self.visit(group),
                Node::Text(text) => {
                    // The font's line is 1.164 em high, and its letters keep within one em.
                    let line = text.bounding_box();
                    let letters =
                        line.to_non_zero_rect().and_then(|line| line.to_rect().inset(0.0, line.height() * 0.071));
                    let Some(area) = letters.and_then(|letters| letters.transform(text.abs_transform())) else {
                        continue;
                    };
                    let [left, top, right, bottom] =
                        [area.left(), area.top(), area.right(), area.bottom()].map(f64::from);
                    self.texts.push((text.chunks()[0].text().to_owned(), Bounds { left, top, right, bottom }));
                }
                Node::Path(path) => {
                    let paint = path.fill().map(|fill| fill.paint()).or(path.stroke().map(|stroke| stroke.paint()));
                    let Some(&Paint::Color(colour)) = paint else { panic!("a path without a colour") };
                    for segment in path.data().clone().transform(path.abs_transform()).unwrap().segments() {
                        if let PathSegment::MoveTo(_) = segment {
                            self.lines.push((
                                path.fill().is_some(),
                                RGBColor(colour.red, colour.green, colour.blue),
                                vec![],
                            ));
                        }
                        if let PathSegment::MoveTo(at) | PathSegment::LineTo(at) | PathSegment::CubicTo(.., at) =
                            segment
                        {
                            self.lines.last_mut().unwrap().2.push((at.x.into(), at.y.into()));
                        }
                    }
                }
                Node::Image(_) => panic!("a figure holds no image"),
            }
        }
    }

    fn lines(&self, filled: bool, colour: RGBColor) -> impl Iterator<Item = &[Point]> {
        self.lines.iter().filter(move |line| (line.0, line.1) == (filled, colour)).map(|line| &line.2[..])
    }

    pub(super) fn strokes(&self, colour: RGBColor) -> Vec<&[Point]> {
        self.lines(false, colour).collect()
    }

    /// The box of each filled shape of this colour.
    pub(super) fn fills(&self, colour: RGBColor) -> Vec<Bounds> {
        let around =
            |points: &[Point]| points.iter().copied().fold(Bounds::between(points[0], points[0]), Bounds::with);
        self.lines(true, colour).map(around).collect()
    }

    /// Paints the figure, and returns what tells the colour at a point.
    pub(super) fn paint(&self) -> impl Fn(Point) -> RGBColor {
        let size = self.tree.size().to_int_size();
        let mut pixmap = Pixmap::new(size.width(), size.height()).unwrap();
        resvg::render(&self.tree, Transform::identity(), &mut pixmap.as_mut());
        move |(x, y)| pixmap.pixel(x as u32, y as u32).map(|at| RGBColor(at.red(), at.green(), at.blue())).unwrap()
    }
}
