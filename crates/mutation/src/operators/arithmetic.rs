//! Arithmetic operator replacement (AOR).

use tree_sitter::Node;

use crate::change::Change;
use crate::syntax::{Binary, is_zero, text, without_parentheses};
use crate::types::{Type, Types};

pub(super) fn mutate<'a>(types: &Types<'a>, node: Node<'a>) -> Option<Vec<Change>> {
    if node.kind() == "update_expression" {
        let token = node.child_by_field_name("operator")?;
        return Some(vec![Change::replace_token(node, token, if token.kind() == "++" { "--" } else { "++" })]);
    }
    Some(replacements(types, Binary::of(node)?, &["+", "-", "*", "/", "%"]))
}

/// The changes among the five `operators`, from addition to remainder, that the operands' types allow.
pub(super) fn replacements<'a>(types: &Types<'a>, binary: Binary<'a>, operators: &[&str; 5]) -> Vec<Change> {
    if !operators.contains(&binary.operator()) {
        return Vec::new();
    }
    let allowed = match (types.of(binary.left), types.of(binary.right)) {
        (Type::Text, _) | (_, Type::Text) => 0,
        (_, right) if right.is_position() => 0,
        (left, _) if left.is_position() => 2,
        (Type::Float, _) | (_, Type::Float) => 4,
        // A division by the constant 0 is undefined, and need not even crash.
        _ if is_zero(text(types.unit, without_parentheses(binary.right))) => 3,
        _ => 5,
    };
    Change::other_operators(binary, &operators[..allowed])
}
