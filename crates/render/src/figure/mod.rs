//! The kinds of figure. Each is plain values and a function that draws them with plotters.

mod axis;
mod bars;
mod boxes;
mod chart;
mod curves;
mod dendrogram;
mod flow;
mod forest;
mod groups;
mod heat;
mod layers;
mod ranks;
mod scatter;
#[cfg(test)]
mod tests;
mod values;

use suitelab_model::{Error, Result};

use crate::draw::{Sheet, Svg};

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
        Ok(self.draw()?.text)
    }

    pub(crate) fn draw(&self) -> Result<Svg> {
        let sheet = Sheet::default();
        match self {
            Self::Bars(chart) => chart.draw(&sheet),
            Self::Curves(curves) => curves.draw(&sheet),
            Self::Dendrogram(dendrogram) => dendrogram.draw(&sheet),
            Self::Flow(graph) => graph.draw(&sheet),
            Self::Boxes(plot) => plot.draw(&sheet),
            Self::Heat(map) => map.draw(&sheet),
            Self::Ranks(diagram) => diagram.draw(&sheet),
            Self::Scatter(plot) => plot.draw(&sheet),
            Self::Forest(plot) => plot.draw(&sheet),
        }
        .map_err(Error::system)?;
        Ok(sheet.finish())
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
