//! The pieces of a program that instrumenting can leave out one by one, where it would otherwise break the program.

use std::collections::{BTreeSet, HashMap};

use suitelab_model::details::Skipped;
use tree_sitter::Node;

use crate::diagnostics::files_of_errors;
use crate::syntax::preorder;
use crate::{Location, Unit};

pub(crate) const STATEMENTS: [&str; 14] = [
    "declaration",
    "expression_statement",
    "return_statement",
    "throw_statement",
    "break_statement",
    "continue_statement",
    "goto_statement",
    "try_statement",
    "if_statement",
    "switch_statement",
    "while_statement",
    "do_statement",
    "for_statement",
    "for_range_loop",
];

/// The two pieces of a statement, or of a function's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Whole,
    /// A statement's own expressions and variables, or a function's parameters.
    Inside,
}

/// A statement in terms that hold in every unit and version of a program: the file, the function, which of that name it
/// is, and the statement's number in it.
type Key = (String, String, usize, usize);

/// The pieces of a program, numbered so that each comes after those that hold it.
#[derive(Debug, Default)]
pub struct Pieces {
    /// The number of each [`Part::Whole`]. Its inside has the next.
    wholes: HashMap<Key, usize>,
}

impl Pieces {
    /// Those of all functions. A header has the same pieces in every unit.
    pub fn of(units: &[Unit]) -> Self {
        let mut wholes = HashMap::new();
        for (key, _) in units.iter().flat_map(keyed) {
            let next = 2 * wholes.len();
            wholes.entry(key).or_insert(next);
        }
        Self { wholes }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        2 * self.wholes.len()
    }

    fn numbered<'u>(&self, unit: &'u Unit) -> impl Iterator<Item = (usize, String, Node<'u>)> {
        keyed(unit).into_iter().filter_map(|(key, node)| Some((*self.wholes.get(&key)?, key.1, node)))
    }

    /// A copy of the unit that takes no probes and no steps in some pieces.
    pub fn omit(&self, unit: &Unit, omitted: &BTreeSet<usize>) -> Unit {
        let mut copy = unit.clone();
        for (whole, _, node) in self.numbered(unit) {
            let parts = [(whole, Part::Whole), (whole + 1, Part::Inside)].into_iter();
            copy.omitted
                .extend(parts.filter(|(piece, _)| omitted.contains(piece)).map(|(_, part)| (node.start_byte(), part)));
        }
        copy
    }

    /// The pieces to omit next, after the compiler rejected the probes of a [`Unit::tagged`] unit. Of a statement that an
    /// error names, the inside goes first.
    pub fn blamed(&self, unit: &Unit, compiler_stderr: &str, omitted: &BTreeSet<usize>) -> BTreeSet<usize> {
        let start = |file: &str| file.strip_prefix("__sl_piece_")?.parse::<usize>().ok();
        let starts: BTreeSet<usize> = files_of_errors(compiler_stderr)
            .into_iter()
            .filter_map(|files| files.into_iter().find_map(start))
            .collect();
        let named = self.numbered(unit).filter(|(_, _, node)| starts.contains(&node.start_byte()));
        named.filter_map(|(whole, ..)| [whole + 1, whole].into_iter().find(|piece| !omitted.contains(piece))).collect()
    }

    /// The place of each omitted piece that no other holds. `reason` is given the piece and words for it.
    pub fn skipped(
        &self,
        units: &[Unit],
        omitted: &BTreeSet<usize>,
        reason: impl Fn(usize, &str) -> String,
    ) -> Vec<Skipped> {
        let mut skipped = Vec::new();
        for unit in units.iter().filter(|_| !omitted.is_empty()) {
            let mut listed_to = 0;
            for (whole, function, node) in self.numbered(unit) {
                let piece = [whole, whole + 1].into_iter().find(|piece| omitted.contains(piece));
                let Some(piece) = piece.filter(|_| node.start_byte() >= listed_to) else { continue };
                let words = match (node.kind() == "compound_statement", piece == whole) {
                    (true, true) => "this function",
                    (true, false) => "this function's parameters",
                    (false, true) => "this statement",
                    (false, false) => "this statement's variables and conditions",
                };
                listed_to = if piece == whole { node.end_byte() } else { listed_to };
                let Location { file, line, .. } = unit.locate(node.start_byte());
                let entry = Skipped { file, line, function, reason: reason(piece, words) };
                if !skipped.contains(&entry) {
                    skipped.push(entry);
                }
            }
        }
        skipped
    }
}

fn keyed(unit: &Unit) -> Vec<(Key, Node<'_>)> {
    let (mut found, mut overloads) = (Vec::new(), HashMap::new());
    for function in unit.functions() {
        let (file, name, body) = (&function.location.file, &function.name, unit.body(function));
        let overload = *overloads.entry((file, name)).and_modify(|count| *count += 1).or_insert(0);
        let nodes = preorder(body, |_| true).filter_map(|node| match node.kind() {
            "lambda_expression" | "function_definition" => node.child_by_field_name("body"),
            kind => (node == body || STATEMENTS.contains(&kind)).then_some(node),
        });
        found.extend(nodes.enumerate().map(|(index, node)| ((file.clone(), name.clone(), overload, index), node)));
    }
    found
}

/// A line marker that makes errors name the piece that starts at this byte.
pub(crate) fn tag(start: usize) -> String {
    format!("\n# 1 \"__sl_piece_{start}\"\n")
}
