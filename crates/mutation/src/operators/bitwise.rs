//! Bitwise and shift operator replacement.

use tree_sitter::Node;

use crate::change::Change;
use crate::syntax::{Binary, ancestors, without_parentheses};
use crate::types::Types;

pub(super) fn mutate<'a>(types: &Types<'a>, node: Node<'a>) -> Option<Vec<Change>> {
    let binary = Binary::of(node)?;
    let operators: &[&str] = if is_shift(types, binary) { &["<<", ">>"] } else { &["&", "|", "^"] };
    Some(Change::other_operators(binary, operators))
}

/// Tells a shift from `cout << x` and `cin >> x`.
pub(super) fn is_shift<'a>(types: &Types<'a>, binary: Binary<'a>) -> bool {
    let shifts = |binary: Binary| matches!(binary.operator(), "<<" | ">>");
    if !shifts(binary) {
        return false;
    }
    // Nothing is read into a literal, and nobody discards the result of a shift.
    let is_used = || {
        let user = ancestors(binary.node).find(|node| !Binary::of(*node).is_some_and(shifts));
        user.is_some_and(|user| !matches!(user.kind(), "expression_statement" | "return_statement"))
    };
    !types.is_cpp()
        || types.of(binary.left).is_number()
        || without_parentheses(binary.right).kind() == "number_literal" && (binary.operator() == ">>" || is_used())
}
