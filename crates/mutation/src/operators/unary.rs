//! Unary operator insertion (UOI). It inserts no `++` or `--`, whose effect beside another use is undefined.

use tree_sitter::Node;

use super::bitwise::is_shift;
use crate::change::Change;
use crate::syntax::{Binary, is_field, text, with_parentheses};
use crate::types::{Type, Types};

pub(super) fn mutate<'a>(types: &Types<'a>, node: Node<'a>) -> Option<Vec<Change>> {
    if !matches!(node.kind(), "identifier" | "qualified_identifier") || !is_value(types, with_parentheses(node))? {
        return None;
    }
    let prefixes: &[&str] = match types.of(node) {
        Type::Bool => &["!"],
        Type::Integer => &["-", "~"],
        Type::Float => &["-"],
        _ => &[],
    };
    let name = text(types.unit, node);
    Some(prefixes.iter().map(|prefix| signed(types, node, format!("{prefix}{name}"))).collect())
}

/// Replaces `node` by text that may begin with a minus, which must not join a minus before it.
pub(super) fn signed(types: &Types, node: Node, replacement: String) -> Change {
    let joins = replacement.starts_with('-') && types.unit.text()[..node.start_byte()].ends_with('-');
    Change::replace(node, if joins { format!("({replacement})") } else { replacement })
}

/// Whether only the variable's value is used. An argument or an initialiser may bind a reference.
fn is_value<'a>(types: &Types<'a>, node: Node<'a>) -> Option<bool> {
    let parent = node.parent()?;
    Some(match parent.kind() {
        "binary_expression" => Binary::of(parent).is_some_and(|b| b.operator() != ">>" || is_shift(types, b)),
        "assignment_expression" => is_field(parent, "right", node),
        "subscript_expression" => is_field(parent, "index", node),
        "subscript_argument_list" | "return_statement" => true,
        _ => false,
    })
}
