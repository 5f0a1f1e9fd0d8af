//! The mutant subsumption graph, as a figure and as tables.

use suitelab_experiment::Subject;
use suitelab_model::{Matrix, MutantClass, Result, subsumption_graph};
use suitelab_render::{Cell, FlowGraph, NodeShape, Table};

use super::adequacy::kills;
use crate::piece::{Piece, one_of};
use crate::scope::Scope;
use crate::words::counted;

kinds! {
    /// The classes and the edges of the mutant subsumption graph.
    Kind::table("subsumption", EachSubject(|scope, subject| each_graph(scope, subject, tables)))
        .takes(&[Key::Suites]).printed(None);
    /// Which classes of mutants subsume which.
    Kind::figure("subsumption-graph", EachSubject(|scope, subject| each_graph(scope, subject, figure)))
        .takes(&[Key::Suites]);
}

const TITLE: &str = "Mutant subsumption";
/// The most classes that a figure draws on one level, and in all.
const WIDEST: usize = 8;
const MOST: usize = 40;
/// The edges can be as many as the square of the classes, and a longer table would take gigabytes.
const MOST_EDGES: usize = 1_000_000;

fn each_graph(scope: &Scope, subject: &Subject, draw: fn(&Matrix, &[MutantClass]) -> Vec<Piece>) -> Result<Vec<Piece>> {
    let (suites, mut pieces) = (scope.named_suites_or_pool(subject)?, Vec::new());
    for (name, tests) in &suites {
        let kills = kills(subject)?.select_rows(tests);
        let drawn = match &subsumption_graph(&kills)[..] {
            [] => vec![Piece::withheld(TITLE, "no mutant is killed")],
            classes => draw(&kills, classes),
        };
        pieces.extend(drawn.into_iter().map(|piece| piece.about(one_of(&suites, name))));
    }
    Ok(pieces)
}

fn name(class: usize) -> String {
    format!("C{}", class + 1)
}

fn summary(kills: &Matrix, classes: &[MutantClass]) -> String {
    format!(
        "A class holds the mutants that exactly the same tests kill. It subsumes another if every test that kills \
         it also kills the other, and is subsuming if none subsumes it. Killed mutants: {} of {}. Classes: {}, of \
         them {} subsuming.",
        classes.iter().map(|class| class.mutants.len()).sum::<usize>(),
        kills.width(),
        classes.len(),
        classes.iter().filter(|class| class.subsumed_by.is_empty()).count(),
    )
}

fn figure(kills: &Matrix, classes: &[MutantClass]) -> Vec<Piece> {
    let mut graph = FlowGraph::new();
    let (mut nodes, mut drawn) = (Vec::<Option<usize>>::new(), 0);
    let (mut levels, mut widths) = (Vec::<usize>::new(), vec![0; MOST + 1]);
    for (index, class) in classes.iter().enumerate() {
        let above: Vec<usize> = class.subsumed_by.iter().filter_map(|&other| nodes[other]).collect();
        let level = above.iter().map(|&node| levels[node] + 1).max().unwrap_or(0);
        let is_subsuming = class.subsumed_by.is_empty();
        let fits = drawn < MOST && widths[level] < WIDEST && (is_subsuming || !above.is_empty());
        nodes.push(fits.then(|| {
            let text = [name(index), counted(class.mutants.len(), "mutant"), counted(class.killers, "test")];
            let shape = if is_subsuming { NodeShape::Decision } else { NodeShape::Statement };
            let node = graph.node(shape, text.join("\n"));
            for from in above {
                graph.edge(from, node, "");
            }
            levels.push(level);
            widths[level] += 1;
            drawn += 1;
            node
        }));
    }
    let mut reading = format!(
        "{} Subsuming classes have pointed sides. An arrow leads to a subsumed class, unless other arrows imply it.",
        summary(kills, classes)
    );
    if drawn < classes.len() {
        reading += &format!(
            " Only {drawn} classes are drawn, those that fewest tests kill first: at most {WIDEST} a level and \
             {MOST} in all, each subsuming or directly under a drawn one. A table of kind subsumption has them all."
        );
    }
    vec![Piece::figure(TITLE, reading, graph)]
}

fn tables(kills: &Matrix, classes: &[MutantClass]) -> Vec<Piece> {
    let mut members = Table::new(["Class", "Subsuming", "Killing tests", "Mutants", "Names"]);
    for (index, class) in classes.iter().enumerate() {
        let names: Vec<&str> = class.mutants.iter().map(|&column| kills.columns()[column].as_str()).collect();
        let (subsuming, killers, mutants) = (class.subsumed_by.is_empty(), class.killers.into(), names.len().into());
        members.row([Cell::text(name(index)), subsuming.into(), killers, mutants, names.join(", ").into()]);
    }
    let members = Piece::table(TITLE, summary(kills, classes), members);
    vec![members.about(Some("classes")), edges(classes).about(Some("edges"))]
}

fn edges(classes: &[MutantClass]) -> Piece {
    match classes.iter().map(|class| class.subsumed_by.len()).sum() {
        0 => Piece::withheld(TITLE, "no class subsumes another"),
        1..=MOST_EDGES => {
            let mut table = Table::new(["Class", "Directly subsumed by"]);
            for (index, class) in classes.iter().enumerate() {
                for &other in &class.subsumed_by {
                    table.row([name(index), name(other)].map(Cell::text));
                }
            }
            Piece::table(TITLE, "One row for each edge of the graph. Edges that others imply are left out.", table)
        }
        all => Piece::withheld(TITLE, format!("the graph has {all} edges, and a table holds {MOST_EDGES}")),
    }
}
