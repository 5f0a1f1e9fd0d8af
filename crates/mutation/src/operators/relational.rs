//! Relational operator replacement (ROR).

use tree_sitter::Node;

use crate::change::Change;
use crate::syntax::{Binary, text, without_parentheses};
use crate::types::{Type, Types};

pub(super) fn mutate<'a>(types: &Types<'a>, node: Node<'a>) -> Option<Vec<Change>> {
    const OPERATORS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
    let binary = Binary::of(node).filter(|binary| OPERATORS.contains(&binary.operator()))?;
    let is_null = |operand: Node<'a>, other: Node<'a>| match text(types.unit, without_parentheses(operand)) {
        "nullptr" | "__null" | "(void *)0" | "(void*)0" => true,
        "0" => types.of(other).is_position(),
        _ => false,
    };
    // Null pointers have no order, nor have most iterators.
    let unordered = [(binary.left, binary.right), (binary.right, binary.left)]
        .into_iter()
        .any(|(operand, other)| is_null(operand, other) || types.of(operand) == Type::Iterator);
    let equality = OPERATORS[..2].contains(&binary.operator());
    // The tree swaps a `<` or a `>` that would read as a bracket of template arguments.
    let present =
        if matches!(binary.operator(), "<" | ">") { text(types.unit, binary.token) } else { binary.operator() };
    Some(Change::operators_but(binary, present, if unordered && equality { &OPERATORS[..2] } else { &OPERATORS }))
}
