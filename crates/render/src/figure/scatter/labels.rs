//! Finds room for the labels of points, first come first served. plotters would let them lie on each other.

use crate::draw::palette::GREY;
use crate::draw::text::{self, HPos, SMALL, font};
use crate::draw::{Bounds, Drawn, Pen, Point, Sheet};

/// How far from its point a label may start. Past the first, a line leads to it.
const DISTANCES: [f64; 5] = [7.0, 16.0, 28.0, 44.0, 64.0];
const DIRECTIONS: [Point; 12] = [
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, -1.0),
    (0.0, 1.0),
    (0.8, -0.8),
    (0.8, 0.8),
    (-0.8, -0.8),
    (-0.8, 0.8),
    (0.9, -0.45),
    (0.9, 0.45),
    (-0.9, -0.45),
    (-0.9, 0.45),
];

/// A plot and what is on it.
pub(super) struct Space {
    room: Bounds,
    markers: Vec<Bounds>,
    lines: Vec<[Point; 2]>,
    labels: Vec<Bounds>,
    leaders: Vec<[Point; 2]>,
}

impl Space {
    pub(super) fn new(width: f64, height: f64) -> Self {
        // No axis is above the plot or at its right, so labels may reach out there.
        let room = Bounds { left: 1.0, top: -24.0, right: width + 60.0, bottom: height - 1.0 };
        Self { room, markers: Vec::new(), lines: Vec::new(), labels: Vec::new(), leaders: Vec::new() }
    }

    pub(super) fn add_marker(&mut self, at: Point, radius: f64) {
        self.markers.push(around(at, (radius * 1.35, radius * 1.35)));
    }

    pub(super) fn add_line(&mut self, points: &[Point]) {
        self.lines.extend(points.windows(2).map(|ends| [ends[0], ends[1]]));
    }

    /// Writes `label` as near to `point` as it can, and says whether it found room. A label never lies on a marker
    /// or another label, and on a line only for want of another place.
    pub(super) fn write(&mut self, sheet: &Sheet, label: &str, point: Point) -> Drawn<bool> {
        let lines = text::wrap(label, SMALL, 150.0, 2);
        let half = (text::width(&lines, SMALL) / 2.0 + 1.0, text::height(&lines, SMALL) / 2.0);
        let side = |towards: f64| if towards == 0.0 { 0.0 } else { towards.signum() };
        let places = DISTANCES.iter().flat_map(|&distance| {
            DIRECTIONS.iter().map(move |&(dx, dy)| {
                let start = (point.0 + dx * distance, point.1 + dy * distance);
                // A line meets a label at the middle of a side.
                let centre = (start.0 + side(dx) * half.0, start.1 + if dx == 0.0 { dy * half.1 } else { 0.0 });
                (centre, (distance > DISTANCES[0]).then_some([point, start]))
            })
        });
        let free: Vec<_> =
            places.filter(|&(centre, leader)| self.is_free(around(centre, half), point, leader)).collect();
        let clear =
            free.iter().find(|(centre, _)| !self.lines.iter().any(|&line| crosses(line, around(*centre, half))));
        let Some(&(centre, leader)) = clear.or(free.first()) else { return Ok(false) };

        if let Some([from, to]) = leader {
            // The line starts outside the marker.
            let share = 5.0 / (to.0 - from.0).hypot(to.1 - from.1);
            let from = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
            sheet.draw(Pen::solid(GREY, 0.6).line([from, to]))?;
        }
        // The text keeps to its point's side, since most fonts are narrower than the one that is measured.
        let (x, anchor) = match centre.0 - point.0 {
            shift if shift > 0.0 => (centre.0 - half.0 + 1.0, HPos::Left),
            shift if shift < 0.0 => (centre.0 + half.0 - 1.0, HPos::Right),
            _ => (centre.0, HPos::Center),
        };
        sheet.text(&lines, (x, centre.1), font(SMALL, anchor))?;
        self.labels.push(around(centre, half));
        self.leaders.extend(leader);
        Ok(true)
    }

    fn is_free(&self, label: Bounds, point: Point, leader: Option<[Point; 2]>) -> bool {
        let room = self.room;
        let inside = room.left <= label.left
            && label.right <= room.right
            && room.top <= label.top
            && label.bottom <= room.bottom;
        // Without a line, a label close to another marker could be taken for that one's.
        let margin = if leader.is_some() { 0.0 } else { 4.0 };
        let touches = |marker: &Bounds| {
            meet(label, *marker, if meet(*marker, around(point, (0.0, 0.0)), 0.0) { 0.0 } else { margin })
        };
        inside
            && !self
                .labels
                .iter()
                .any(|&other| meet(label, other, 0.0) || leader.is_some_and(|line| crosses(line, other)))
            && !self.markers.iter().any(touches)
            && !self.leaders.iter().any(|&line| crosses(line, label))
    }
}

fn around((x, y): Point, half: Point) -> Bounds {
    Bounds { left: x - half.0, top: y - half.1, right: x + half.0, bottom: y + half.1 }
}

/// Whether two boxes come closer than `margin`.
fn meet(a: Bounds, b: Bounds, margin: f64) -> bool {
    a.left < b.right + margin && b.left < a.right + margin && a.top < b.bottom + margin && b.top < a.bottom + margin
}

/// Whether a segment passes through a box: their boxes meet, and the box has corners on both of its sides.
fn crosses([from, to]: [Point; 2], area: Bounds) -> bool {
    let sides = [(area.left, area.top), (area.right, area.top), (area.left, area.bottom), (area.right, area.bottom)]
        .map(|(x, y)| (to.0 - from.0) * (y - from.1) > (to.1 - from.1) * (x - from.0));
    meet(Bounds::between(from, to), area, 0.0) && sides.contains(&true) && sides.contains(&false)
}
