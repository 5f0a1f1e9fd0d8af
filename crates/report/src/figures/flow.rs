//! Control-flow graphs of measured functions.

use std::collections::HashMap;

use suitelab_model::details::FlowNode;
use suitelab_render::{FlowGraph, NodeShape};

use crate::flow::{Flow, each_function};
use crate::piece::Piece;

kinds! {
    /// A function's control flow between statements, with its edges named.
    Kind::figure("flow-graph", EachSubject(|scope, subject| each_function(scope, &subject.dataset, statements)))
        .takes(&[Key::Functions]);
    /// A function's control flow between blocks.
    Kind::figure("block-graph", EachSubject(|scope, subject| each_function(scope, &subject.dataset, blocks)))
        .takes(&[Key::Functions]);
}

impl Flow<'_> {
    fn shape(&self, node: &FlowNode) -> NodeShape {
        if node.block.is_empty() {
            NodeShape::Terminal
        } else if self.edges.iter().any(|edge| edge.from == node.node && !edge.label.is_empty()) {
            NodeShape::Decision
        } else {
            NodeShape::Statement
        }
    }
}

fn statements(flow: &Flow) -> Piece {
    let mut graph = FlowGraph::new();
    let text = |it: &FlowNode| if it.block.is_empty() { it.text.clone() } else { format!("{}: {}", it.node, it.text) };
    let places: HashMap<_, _> = flow.nodes.iter().map(|it| (&it.node, graph.node(flow.shape(it), text(it)))).collect();
    for edge in &flow.edges {
        if let Some((&from, &to)) = places.get(&edge.from).zip(places.get(&edge.to)) {
            graph.edge(from, to, format!("{} {}", edge.edge, edge.label).trim());
        }
    }
    let reading = "Nodes and edges bear their names in the criteria statement and edge. Dashed edges lead back.";
    Piece::figure("Control-flow graph", reading, graph)
}

fn blocks(flow: &Flow) -> Piece {
    let blocks = flow.blocks();
    let (mut graph, mut places) = (FlowGraph::new(), HashMap::new());
    for block in &blocks {
        let name = Some(block[0].block.as_str()).filter(|name| !name.is_empty());
        let lines: Vec<&str> = name.into_iter().chain(block.iter().map(|node| node.text.as_str())).collect();
        let decides = block.iter().any(|node| flow.shape(node) == NodeShape::Decision);
        let place = graph.node(if decides { NodeShape::Decision } else { flow.shape(block[0]) }, lines.join("\n"));
        places.extend(block.iter().map(|node| (&node.node, place)));
    }
    for edge in &flow.edges {
        // Within a block, only a loop's edge back to its start is worth drawing.
        let is_drawn = |&(from, to): &(&usize, &usize)| from != to || blocks[*to][0].node == edge.to;
        if let Some((&from, &to)) = places.get(&edge.from).zip(places.get(&edge.to)).filter(is_drawn) {
            graph.edge(from, to, &edge.label);
        }
    }
    let reading = "Each node is a basic block, under its name in the criterion block. Dashed edges lead back.";
    Piece::figure("Control-flow graph of blocks", reading, graph)
}
