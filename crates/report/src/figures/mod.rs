//! The kinds of figure.

mod bars;
mod boxes;
mod curves;
mod dendrogram;
mod flow;
mod groups;
mod maps;
mod pareto;
mod ranks;
mod repeats;
mod trade_off;

use suitelab_experiment::exhibit::FigureKind;
use suitelab_model::Result;

use crate::piece::Piece;
use crate::scope::Scope;

pub(crate) fn draw(kind: FigureKind, scope: &Scope) -> Result<Vec<Piece>> {
    match kind {
        FigureKind::Bars => bars::draw(scope),
        FigureKind::Boxes => boxes::draw(scope),
        FigureKind::Effects => crate::by_design::figure(scope),
        FigureKind::RepeatLengths => repeats::lengths(scope),
        FigureKind::RepeatDurations => repeats::durations(scope),
        FigureKind::TradeOff => trade_off::draw(scope),
        FigureKind::Pareto => pareto::draw(scope),
        FigureKind::CriticalDifference => ranks::draw(scope),
        FigureKind::SweepMap => maps::sweep(scope),
        FigureKind::SimilarityMap => maps::similarity(scope),
        FigureKind::FaultMap => maps::faults(scope),
        FigureKind::Curves => curves::draw(scope),
        FigureKind::Dendrogram => dendrogram::draw(scope),
        FigureKind::FlowGraph => flow::statements(scope),
        FigureKind::BlockGraph => flow::blocks(scope),
        FigureKind::SubsumptionGraph => crate::subsumption::figure(scope),
    }
}
