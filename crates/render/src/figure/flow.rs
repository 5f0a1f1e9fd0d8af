//! Control-flow graphs. plotters has no graphs, so they are made of its lines and polygons, placed in pixels.

use plotters::prelude::*;

use super::layers::{Edge, Layout, Node};
use crate::draw::palette::{self, GREY, GRID, INK, PAPER};
use crate::draw::text::{self, HPos, NORMAL, font};
use crate::draw::{Drawn, Pen, Point, Sheet};

/// What a node of a control-flow graph is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeShape {
    /// A statement or a block: a box.
    Statement,
    /// A condition: a box with pointed sides.
    Decision,
    /// The entry or the exit: a rounded box.
    Terminal,
}

/// A directed graph drawn from top to bottom, starting at its first node. Back edges are found and dashed.
#[derive(Clone, Debug, Default)]
pub struct FlowGraph {
    nodes: Vec<(NodeShape, String)>,
    edges: Vec<(usize, usize, String)>,
}

impl FlowGraph {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node and returns its index, counted from 0. Long text is wrapped, and `\n` starts a line.
    pub fn node(&mut self, shape: NodeShape, text: impl Into<String>) -> usize {
        self.nodes.push((shape, text.into()));
        self.nodes.len() - 1
    }

    /// Adds an edge, whose label may be empty. A node's earlier edges tend to the left.
    pub fn edge(&mut self, from: usize, to: usize, label: impl Into<String>) -> &mut Self {
        self.edges.push((from, to, label.into()));
        self
    }
}

/// How far a pointed or rounded side stands out, and a loop on one node.
const SIDE: f64 = 11.0;
const LOOP: f64 = 20.0;
const ARROW: f64 = 7.0;
/// The heights of the corners that make up a rounded side.
const ARC: [f64; 9] = [-1.0, -0.92, -0.71, -0.38, 0.0, 0.38, 0.71, 0.92, 1.0];

/// A node's or an edge's wrapped text, and the box around it.
struct Label {
    lines: String,
    size: Point,
}

impl Label {
    fn of_node(text: &str) -> Self {
        const ROOM: f64 = 210.0;
        // A long condition reads best with a clause on each line.
        let long = text::width(text, NORMAL) > ROOM;
        let text = if long { text.replace(" && ", "\n&& ").replace(" || ", "\n|| ") } else { text.to_owned() };
        let lines = text::wrap(&text, NORMAL, ROOM, 12);
        let height = text::height(&lines, NORMAL).max(text::leading(NORMAL)) + 9.0;
        Self { size: ((text::width(&lines, NORMAL) + 10.0).max(36.0), height), lines }
    }

    fn of_edge(text: &str) -> Self {
        let lines = text::wrap(text, NORMAL, 120.0, 3);
        Self { size: (text::width(&lines, NORMAL), text::height(&lines, NORMAL)), lines }
    }
}

impl FlowGraph {
    pub(super) fn draw(&self, sheet: &Sheet) -> Drawn {
        if let Some((from, to, _)) = self.edges.iter().find(|(from, to, _)| *from.max(to) >= self.nodes.len()) {
            return Err(format!("the edge from {from} to {to} ends at no node").into());
        }
        let boxes: Vec<Label> = self.nodes.iter().map(|(_, text)| Label::of_node(text)).collect();
        let labels: Vec<Label> = self.edges.iter().map(|(_, _, label)| Label::of_edge(label)).collect();
        let loops: Vec<Option<Label>> = (0..self.nodes.len()).map(|node| self.loop_on(node)).collect();
        let layout = self.lay_out(&boxes, &labels, &loops);
        let bands = layout.bands();
        let centre = |vertex: usize| {
            let (top, bottom) = bands[layout.vertices[vertex].layer];
            (layout.vertices[vertex].x, (top + bottom) / 2.0)
        };

        for (route, label) in layout.routes.iter().zip(&labels).filter(|(route, _)| !route.segments.is_empty()) {
            let mut points: Vec<Point> = Vec::new();
            for (segment, side) in route.segments.clone().flat_map(|segment| [(segment, 0), (segment, 1)]) {
                let (vertex, x) = (layout.segments[segment].ends[side], layout.end(segment, side));
                let (y, down) = (centre(vertex).1, if side == 0 { 1.0 } else { -1.0 });
                // An edge keeps upright while it is level with other boxes.
                let clear = (x, y + down * layout.upright(vertex) / 2.0);
                let port = boxes.get(vertex).map_or(clear, |node| (x, y + down * node.size.1 / 2.0));
                points.extend(if side == 0 { [port, clear] } else { [clear, port] });
            }
            points.dedup();
            if route.back {
                points.reverse();
            }
            arrow(sheet, &points, route.back)?;
            if !label.lines.is_empty() {
                let ((x, y), (width, height)) = (centre(route.label), label.size);
                let corners = [(x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0)];
                sheet.draw([Rectangle::new(corners, PAPER.filled()).into_dyn()])?;
                sheet.text(&label.lines, (x, y), font(NORMAL, HPos::Center))?;
            }
        }
        for (node, ((shape, _), label)) in self.nodes.iter().zip(&boxes).enumerate() {
            let (x, y) = centre(node);
            shape.draw(sheet, (x, y), label.size)?;
            sheet.text(&label.lines, (x, y), font(NORMAL, HPos::Center))?;
            if let Some(on_loop) = &loops[node] {
                let side = x + label.size.0 / 2.0 + shape.side();
                let points = [(side, y + 6.0), (side + LOOP, y + 6.0), (side + LOOP, y - 6.0), (side, y - 6.0)];
                arrow(sheet, &points, true)?;
                sheet.text(&on_loop.lines, (side + LOOP + 4.0, y), font(NORMAL, HPos::Left))?;
            }
        }
        Ok(())
    }

    /// The labels of the edges from `node` to itself, which are drawn as one.
    fn loop_on(&self, node: usize) -> Option<Label> {
        let labels: Vec<&str> = self.edges.iter().filter(|e| e.0 == node && e.1 == node).map(|e| &*e.2).collect();
        (!labels.is_empty()).then(|| Label::of_edge(&labels.join("\n")))
    }

    fn lay_out(&self, boxes: &[Label], labels: &[Label], loops: &[Option<Label>]) -> Layout {
        let node = |(((shape, _), label), on_loop): ((&(NodeShape, String), &Label), &Option<Label>)| {
            let beside = on_loop.as_ref().map_or((0.0, 0.0), |label| (LOOP + 4.0 + label.size.0, label.size.1));
            Node {
                size: (label.size.0 + 2.0 * (shape.side() + beside.0), label.size.1.max(beside.1)),
                level: label.size.0,
                last: *shape == NodeShape::Terminal,
            }
        };
        let nodes: Vec<Node> = self.nodes.iter().zip(boxes).zip(loops).map(node).collect();
        let edges = self.edges.iter().zip(labels).map(|(&(from, to, _), label)| Edge { from, to, label: label.size });
        Layout::new(&nodes, &edges.collect::<Vec<_>>())
    }
}

impl NodeShape {
    fn side(self) -> f64 {
        if self == Self::Statement { 0.0 } else { SIDE }
    }

    fn draw(self, sheet: &Sheet, (x, y): Point, (width, height): Point) -> Drawn {
        // The right side from the top down, as shares of `SIDE` and of half the height.
        let (side, fill) = match self {
            Self::Statement => (vec![(0.0, -1.0), (0.0, 1.0)], palette::tint(palette::series(0), 0.9)),
            Self::Decision => (vec![(0.0, -1.0), (1.0, 0.0), (0.0, 1.0)], palette::tint(palette::series(1), 0.8)),
            Self::Terminal => (ARC.map(|down| ((1.0 - down * down).sqrt(), down)).to_vec(), GRID),
        };
        let half = |turn: f64| {
            side.iter().map(move |(out, down)| (x + turn * (width / 2.0 + out * SIDE), y + turn * down * height / 2.0))
        };
        // Going over the first side again joins the last corner.
        let outline: Vec<Point> = half(1.0).chain(half(-1.0)).chain(half(1.0).take(2)).collect();
        sheet.draw([Polygon::new(&outline[..outline.len() - 2], fill).into_dyn()])?;
        sheet.draw(Pen::solid(GREY, 1.0).line(outline))
    }
}

/// The point `distance` from `from` toward `to`, but no more than half way, and the direction to it.
fn toward(from: Point, to: Point, distance: f64) -> (Point, Point) {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = (dx * dx + dy * dy).sqrt().max(1e-9);
    let share = (distance / length).min(0.5);
    ((from.0 + dx * share, from.1 + dy * share), (dx / length, dy / length))
}

/// A line through two or more points, with round corners and a head at the last.
fn arrow(sheet: &Sheet, points: &[Point], back: bool) -> Drawn {
    let mut line = vec![points[0]];
    for corner in points.windows(3) {
        let ((a, before), (b, after)) = (toward(corner[1], corner[0], 9.0), toward(corner[1], corner[2], 9.0));
        if (before.0 * after.1 - before.1 * after.0).abs() < 0.02 {
            line.push(corner[1]);
            continue;
        }
        line.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(|t| {
            let curve =
                |a: f64, corner: f64, b: f64| (1.0 - t) * (1.0 - t) * a + 2.0 * t * (1.0 - t) * corner + t * t * b;
            (curve(a.0, corner[1].0, b.0), curve(a.1, corner[1].1, b.1))
        }));
    }
    let tip = points[points.len() - 1];
    let (end, (dx, dy)) = toward(tip, points[points.len() - 2], ARROW);
    line.push(end);

    let pen = if back { Pen::dashed(palette::series(0), 1.2, 0) } else { Pen::solid(INK, 1.1) };
    sheet.draw(pen.line(line))?;
    let (x, y) = (tip.0 + dx * ARROW, tip.1 + dy * ARROW);
    sheet.draw([Polygon::new([tip, (x + dy * 3.0, y - dx * 3.0), (x - dy * 3.0, y + dx * 3.0)], pen.style).into_dyn()])
}
