//! One mutation as edits of the text. The shown replacement, the arm and the single build all apply these same edits.

use std::ops::Range;

use suitelab_analysis::Edits;
use tree_sitter::Node;

use crate::syntax::{Binary, precedence};

#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// The text that users see replaced.
    pub(crate) range: Range<usize>,
    /// Each gets the given opening and a closing parenthesis; the outermost comes first.
    pub(crate) parentheses: Vec<(Range<usize>, &'static str)>,
    pub(crate) replacement: Option<(Range<usize>, String)>,
}

impl Change {
    pub(crate) fn replace(node: Node, text: impl Into<String>) -> Self {
        Self::replace_token(node, node, text)
    }

    pub(crate) fn replace_token(node: Node, token: Node, text: impl Into<String>) -> Self {
        Self { range: node.byte_range(), parentheses: Vec::new(), replacement: Some((token.byte_range(), text.into())) }
    }

    pub(crate) fn negate(node: Node) -> Self {
        Self { range: node.byte_range(), parentheses: vec![(node.byte_range(), "!(")], replacement: None }
    }

    /// The same change in another copy of a text, which starts at the byte `to` in place of `from`.
    pub(crate) fn moved(&self, from: usize, to: usize) -> Self {
        let moved = |range: &Range<usize>| range.start - from + to..range.end - from + to;
        Self {
            range: moved(&self.range),
            parentheses: self.parentheses.iter().map(|(range, open)| (moved(range), *open)).collect(),
            replacement: self.replacement.as_ref().map(|(range, text)| (moved(range), text.clone())),
        }
    }

    /// Adds the change to the edits of a text that starts at the byte `origin`.
    pub(crate) fn edit(&self, edits: &mut Edits, origin: usize) {
        let shifted = |range: &Range<usize>| range.start - origin..range.end - origin;
        for (range, open) in &self.parentheses {
            edits.wrap(shifted(range), *open, ")");
        }
        if let Some((range, text)) = &self.replacement {
            edits.replace(shifted(range), text);
        }
    }

    /// One change for each of `operators` but the present one, or none if `operators` lacks it.
    pub(crate) fn other_operators(binary: Binary, operators: &[&str]) -> Vec<Self> {
        Self::operators_but(binary, binary.operator(), operators)
    }

    /// As [`Self::other_operators`], where the tree may not show the `present` operator.
    pub(crate) fn operators_but(binary: Binary, present: &str, operators: &[&str]) -> Vec<Self> {
        if !operators.contains(&present) {
            return Vec::new();
        }
        operators.iter().filter(|new| **new != present).map(|new| Self::operator(binary, new)).collect()
    }

    /// Adds the parentheses that keep the operands those of the original.
    fn operator(binary: Binary, new: &str) -> Self {
        let Binary { node, left, token, right } = binary;
        // A space keeps `a+-b` and `a+*p` from becoming `a--b` and `a/*p`.
        let space = if token.end_byte() == right.start_byte() { " " } else { "" };
        let mut change = Self::replace_token(node, token, format!("{space}{new}{space}"));
        let Some(level) = precedence(new) else { return change };
        let level_of = |node: Node| Binary::of(node).and_then(|binary| precedence(binary.operator()));
        let parent = node.parent().and_then(Binary::of);
        let escapes = parent.is_some_and(|parent| {
            level_of(parent.node).is_some_and(|outer| level < outer || level == outer && parent.right == node)
        });
        let needs = [
            (node, escapes),
            (left, level_of(left).is_some_and(|inner| inner < level)),
            (right, level_of(right).is_some_and(|inner| inner <= level)),
        ];
        change.parentheses = needs.iter().filter(|need| need.1).map(|need| (need.0.byte_range(), "(")).collect();
        change
    }
}
