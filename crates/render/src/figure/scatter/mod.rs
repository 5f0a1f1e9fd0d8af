//! Scatter plots.

mod labels;
mod plot;

use super::Axis;

/// Points on two axes. Each series has its own colour and shape.
#[derive(Clone, Debug)]
pub struct Scatter {
    x: Axis,
    y: Axis,
    series: Vec<ScatterSeries>,
    companions: String,
}

impl Scatter {
    /// Later series lie over earlier ones.
    pub fn new(x: Axis, y: Axis, series: impl IntoIterator<Item = ScatterSeries>) -> Self {
        Self { x, y, series: series.into_iter().collect(), companions: String::new() }
    }

    /// The legend's entry for the hollow companions of points.
    #[must_use]
    pub fn companion_label(mut self, label: impl Into<String>) -> Self {
        self.companions = label.into();
        self
    }
}

/// Points of one kind.
#[derive(Clone, Debug)]
pub struct ScatterSeries {
    name: String,
    points: Vec<ScatterPoint>,
    is_line: bool,
}

impl ScatterSeries {
    /// A marker at each point. A pair `(x, y)` is a point.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<ScatterPoint>>) -> Self {
        Self { name: name.into(), points: points.into_iter().map(Into::into).collect(), is_line: false }
    }

    /// A dashed line through the points in the order given, without markers: a baseline, or a front over the points
    /// of other series.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { is_line: true, ..Self::new(name, points) }
    }
}

/// A point of a scatter plot.
#[derive(Clone, Debug)]
pub struct ScatterPoint {
    at: (f64, f64),
    label: String,
    companion: Option<(f64, f64)>,
}

impl ScatterPoint {
    /// Both values must be finite.
    pub fn new(x: f64, y: f64) -> Self {
        Self { at: (x, y), label: String::new(), companion: None }
    }

    /// A name near the point. Labels that find no room are left out, and a note under the plot counts them.
    #[must_use]
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// A hollow marker joined to the point, such as what chance would give.
    #[must_use]
    pub fn companion(mut self, x: f64, y: f64) -> Self {
        self.companion = Some((x, y));
        self
    }
}

impl From<(f64, f64)> for ScatterPoint {
    fn from((x, y): (f64, f64)) -> Self {
        Self::new(x, y)
    }
}
