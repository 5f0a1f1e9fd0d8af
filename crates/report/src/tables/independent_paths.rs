//! A basis of paths through a function, as in McCabe's structured testing.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexMap;
use suitelab_model::details::FlowEdge;
use suitelab_model::{Criterion, Result};
use suitelab_render::Table;

use crate::flow::{Flow, each_function};
use crate::piece::Piece;
use crate::scope::{Case, Scope};
use crate::words::{counted, short_list};

kinds! {
    /// A basis of independent paths through a function's control-flow graph.
    Kind::table("independent-paths", EachSuite(draw)).takes(&[Key::Functions]);
}

const TITLE: &str = "Independent paths";

fn draw(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    each_function(scope, case.dataset, |flow| piece(case, flow))
}

fn piece(case: &Case, flow: &Flow) -> Piece {
    let terminal = |text: &str| flow.nodes.iter().find(|node| node.block.is_empty() && node.text == text);
    let ends = terminal("entry").zip(terminal("exit"));
    let paths = ends.map_or(Vec::new(), |(entry, exit)| basis(&flow.edges, &entry.node, &exit.node));
    if paths.is_empty() {
        return Piece::withheld(TITLE, "no path leads from the function's entry to its exit");
    }
    // A path enters a block at the first of its nodes.
    let leaders = flow.blocks().into_iter().map(|block| block[0]).filter(|node| !node.block.is_empty());
    let leaders: HashMap<&str, &str> = leaders.map(|node| (&*node.node, &*node.block)).collect();
    let covers = |test: usize, edge: &FlowEdge| {
        let matrix = case.dataset.criteria.get(Criterion::Edge.name());
        matrix.is_some_and(|matrix| matrix.row(test).iter().any(|&at| matrix.columns()[at as usize] == edge.edge))
    };

    let mut table = Table::new(["Path", "Blocks", "Tests that take its new edges"]);
    let mut seen = HashSet::new();
    for (path, number) in paths.iter().zip(1..) {
        let blocks: Vec<&str> = path.iter().filter_map(|edge| leaders.get(&*edge.to).copied()).collect();
        let new: Vec<&FlowEdge> = path.iter().copied().filter(|edge| seen.insert(&edge.edge)).collect();
        let tests = case.suite.tests.iter().filter(|&&test| new.iter().all(|edge| covers(test, edge)));
        let tests: Vec<String> = tests.map(|&test| case.name(test).to_owned()).collect();
        table.row([
            format!("Path {number}"),
            blocks.join(" "),
            if tests.is_empty() { "none".into() } else { short_list(&tests) },
        ]);
    }
    let reading = format!(
        "The graph has {}, which is its cyclomatic complexity. The first is the shortest. Each other one takes the \
         shortest way to an edge that no earlier path has, and the shortest way on to the exit. Other choices are as \
         valid, and some paths may be ones that no input can take.",
        counted(paths.len(), "independent path")
    );
    Piece::table(TITLE, reading, table)
}

type Ends<'a> = fn(&'a FlowEdge) -> [&'a str; 2];

/// By breadth-first search: for each node that `root` reaches, the edge by which it does. `ends` gives the direction.
fn shortest_ways<'a>(edges: &[&'a FlowEdge], root: &'a str, ends: Ends<'a>) -> IndexMap<&'a str, Option<&'a FlowEdge>> {
    let (mut reached, mut queue) = (IndexMap::from([(root, None)]), VecDeque::from([root]));
    while let Some(node) = queue.pop_front() {
        for &edge in edges.iter().filter(|edge| ends(edge)[0] == node) {
            let next = ends(edge)[1];
            if !reached.contains_key(next) {
                reached.insert(next, Some(edge));
                queue.push_back(next);
            }
        }
    }
    reached
}

/// The shortest path, and one for each edge that is not its node's shortest way out. Nodes nearer the entry come
/// first, so each path has an edge that no earlier one has.
fn basis<'a>(edges: &[&'a FlowEdge], entry: &'a str, exit: &'a str) -> Vec<Vec<&'a FlowEdge>> {
    let way_in = shortest_ways(edges, entry, |edge| [&edge.from, &edge.to]);
    let way_out = shortest_ways(edges, exit, |edge| [&edge.to, &edge.from]);
    if !way_out.contains_key(entry) {
        return Vec::new();
    }
    let on_to_exit = |node: &str| std::iter::successors(way_out[node], |edge| way_out[&*edge.to]).collect::<Vec<_>>();

    let mut paths = vec![on_to_exit(entry)];
    for &node in way_in.keys() {
        let detours = edges.iter().filter(|edge| edge.from == node && way_out.contains_key(&*edge.to));
        for &detour in detours.filter(|edge| way_out[node].is_none_or(|usual| usual.edge != edge.edge)) {
            let mut path: Vec<_> = std::iter::successors(Some(detour), |edge| way_in[&*edge.from]).collect();
            path.reverse();
            path.extend(on_to_exit(&detour.to));
            paths.push(path);
        }
    }
    paths
}
