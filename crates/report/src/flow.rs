//! The control-flow graphs that a measurement records.

use suitelab_model::details::{FlowEdge, FlowNode};
use suitelab_model::{Dataset, Error, Result};

use crate::grouped::grouped;
use crate::piece::{Piece, one_of};
use crate::scope::Scope;
use crate::tables::unmeasured;

/// One function's graph.
pub(crate) struct Flow<'a> {
    pub nodes: Vec<&'a FlowNode>,
    pub edges: Vec<&'a FlowEdge>,
}

impl<'a> Flow<'a> {
    /// The basic blocks, each with its nodes in the order in which they run. The entry and the exit stand alone.
    pub(crate) fn blocks(&self) -> Vec<Vec<&'a FlowNode>> {
        let keyed = self.nodes.iter().map(|&node| ((&node.block, node.block.is_empty().then_some(&node.node)), node));
        let mut blocks: Vec<Vec<&FlowNode>> = grouped(keyed).into_values().collect();
        // The source's order will not do: the step of a `for` stands before its body and runs after it.
        for block in &mut blocks {
            let is_inside = |name: &String| block.iter().any(|node| node.node == *name);
            let is_entered =
                |node: &&FlowNode| self.edges.iter().any(|edge| edge.to == node.node && !is_inside(&edge.from));
            let first = block.iter().position(is_entered).unwrap_or(0);
            block.swap(0, first);
            for at in 1..block.len() {
                let follows = |node: &&FlowNode| {
                    self.edges.iter().any(|edge| edge.from == block[at - 1].node && edge.to == node.node)
                };
                let next = block[at..].iter().position(follows).unwrap_or(0);
                block.swap(at, at + next);
            }
        }
        blocks
    }
}

/// Draws each selected function of a dataset.
pub(crate) fn each_function(scope: &Scope, dataset: &Dataset, draw: impl Fn(&Flow) -> Piece) -> Result<Vec<Piece>> {
    let details = &dataset.details;
    let mut all: Vec<&String> = details.nodes.iter().map(|node| &node.function).collect();
    all.dedup();
    if all.is_empty() {
        return Err(unmeasured("control-flow graphs"));
    }
    let selected =
        if scope.exhibit.functions.is_empty() { all.clone() } else { scope.exhibit.functions.iter().collect() };
    let piece = |name: &String| {
        if !all.contains(&name) {
            return Err(Error::unknown("measured function", name, &all));
        }
        let nodes = details.nodes.iter().filter(|node| node.function == *name).collect();
        let edges = details.edges.iter().filter(|edge| edge.function == *name).collect();
        Ok(draw(&Flow { nodes, edges }).about(one_of(&all, name)))
    };
    selected.into_iter().map(piece).collect()
}
