//! The kinds of figure. Each is plain values and a function that draws them on a canvas.

mod axis;
mod bars;
mod boxes;
mod curves;
mod dendrogram;
mod flow;
mod forest;
mod heat;
mod layers;
mod ranks;
mod scatter;
#[cfg(test)]
mod tests;
mod values;

use suitelab_model::Result;

use crate::draw::Canvas;

pub use axis::Axis;
pub use bars::{BarChart, BarPanel, BarSeries};
pub use boxes::{BoxPanel, BoxPlot, BoxSeries, BoxSummary};
pub use curves::{Curve, Curves};
pub use dendrogram::Dendrogram;
pub use flow::{FlowGraph, NodeShape};
pub use forest::{Forest, ForestBlock, ForestSeries};
pub use heat::HeatMap;
pub use ranks::CriticalDifference;
pub use scatter::{Scatter, ScatterPoint, ScatterSeries};

/// Any figure. Each kind converts with `into()`.
#[derive(Clone, Debug)]
pub enum Figure {
    /// Grouped bars.
    Bars(BarChart),
    /// Fault-detection curves.
    Curves(Curves),
    /// A hierarchical clustering.
    Dendrogram(Dendrogram),
    /// A control-flow graph.
    Flow(FlowGraph),
    /// Box plots.
    Boxes(BoxPlot),
    /// A heat map.
    Heat(HeatMap),
    /// A critical-difference diagram.
    Ranks(CriticalDifference),
    /// A scatter plot.
    Scatter(Scatter),
    /// A forest plot.
    Forest(Forest),
}

impl Figure {
    /// The figure as an SVG document that needs no other file.
    pub fn to_svg(&self) -> Result<String> {
        Ok(self.draw()?.to_svg()?.text)
    }

    pub(crate) fn draw(&self) -> Result<Canvas> {
        match self {
            Self::Bars(chart) => chart.draw(),
            Self::Curves(curves) => curves.draw(),
            Self::Dendrogram(dendrogram) => dendrogram.draw(),
            Self::Flow(graph) => graph.draw(),
            Self::Boxes(plot) => plot.draw(),
            Self::Heat(map) => map.draw(),
            Self::Ranks(diagram) => diagram.draw(),
            Self::Scatter(plot) => plot.draw(),
            Self::Forest(plot) => plot.draw(),
        }
    }
}

macro_rules! kinds {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Figure {
            fn from(figure: $kind) -> Self {
                Self::$variant(figure)
            }
        }
    )*};
}

kinds!(Bars(BarChart), Curves(Curves), Dendrogram(Dendrogram), Flow(FlowGraph), Boxes(BoxPlot), Heat(HeatMap));
kinds!(Ranks(CriticalDifference), Scatter(Scatter), Forest(Forest));
