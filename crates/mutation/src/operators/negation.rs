//! Condition negation.

use tree_sitter::Node;

use crate::change::Change;
use crate::syntax::{condition, is_literal, text};
use crate::types::Types;

pub(super) fn mutate(types: &Types, node: Node) -> Option<Vec<Change>> {
    let decision = node.parent().and_then(|parent| match parent.kind() {
        "conditional_expression" | "for_statement" => Some(parent),
        _ => parent.parent(),
    })?;
    // Constant replacement covers `while (1)`, and a system macro's test is not the subject's.
    let negates = condition(decision) == Some(node)
        && decision.kind() != "switch_statement"
        && !is_literal(node)
        && !text(types.unit, node).split(|c: char| c != '_' && !c.is_alphanumeric()).any(|word| word == "consteval")
        && !types.unit.is_system(decision.start_byte());
    negates.then(|| vec![Change::negate(node)])
}
