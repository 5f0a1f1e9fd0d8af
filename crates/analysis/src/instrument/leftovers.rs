//! Lists the functions and decisions that the walk did not reach, so that none is dropped in silence.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::Instrumented;
use super::decisions::is_logical;
use crate::Unit;
use crate::pieces::{Part, STATEMENTS};
use crate::plan::Kind;
use crate::syntax::{children, contains, has_word};

/// What the compiler evaluates, or nobody does.
const NEVER_RUN: [&str; 12] = [
    "sizeof_expression",
    "alignof_expression",
    "decltype",
    "noexcept",
    "requires_clause",
    "type_descriptor",
    "type_definition",
    "template_argument_list",
    "static_assert_declaration",
    "enumerator_list",
    "bitfield_clause",
    "attribute_specifier",
];

impl Instrumented {
    pub(super) fn list_leftovers(&mut self, unit: &Unit, function: &str, body: Node<'_>) {
        let positions = |kind: Kind| -> BTreeSet<usize> {
            let sites = self.plans.iter().flat_map(|plan| &plan.sites);
            sites.filter(|site| site.kind == kind).map(|site| site.position).collect()
        };
        let (functions, conditions) = (positions(Kind::Function), positions(Kind::Condition));
        let definition = body.parent().filter(|parent| parent.kind() == "function_definition");
        let mut pending: Vec<_> =
            definition.map_or(vec![body], children).into_iter().map(|n| (n, false, false)).collect();
        pending.reverse();
        while let Some((node, constant, is_omitted)) = pending.pop() {
            // Whoever left out a statement's inside has listed it, with the real reason.
            let is_omitted = match STATEMENTS.contains(&node.kind()) {
                true => unit.omitted.contains(&(node.start_byte(), Part::Inside)),
                false => is_omitted,
            };
            if NEVER_RUN.contains(&node.kind()) || self.listed.contains(&node.byte_range()) {
                continue;
            }
            let is_function = matches!(node.kind(), "lambda_expression" | "function_definition");
            if is_function
                && let Some(body) = children(node).pop().filter(|last| last.kind().ends_with("_statement"))
                && !self.listed.contains(&body.byte_range())
                && functions.range(node.start_byte()..body.start_byte()).next().is_none()
            {
                self.skip(unit, function, node, "no probe can stand in this lambda or local method");
                continue;
            }
            if !constant
                && !is_omitted
                && let Some(test) = tested(unit, node)
                && conditions.range(test.byte_range()).next().is_none()
                && names_something(test)
            {
                self.skip(unit, function, node, "no probe can stand in this decision");
                continue;
            }
            let has = |word| has_word(node, unit.text(), word);
            let constant = !is_function
                && (constant || node.kind() == "declaration" && ["const", "constexpr", "static"].into_iter().any(has));
            let fixed = match node.kind() {
                "case_statement" => node.child_by_field_name("value"),
                "array_declarator" => {
                    node.child_by_field_name("size").filter(|size| !contains(*size, "call_expression"))
                }
                "if_statement" if has("constexpr") => node.child_by_field_name("condition"),
                _ => None,
            };
            pending.extend(
                children(node).into_iter().rev().map(|child| (child, constant || Some(child) == fixed, is_omitted)),
            );
        }
    }
}

/// What a `?:`, `&&` or `||` of the user's own decides on.
fn tested<'t>(unit: &Unit, node: Node<'t>) -> Option<Node<'t>> {
    let test = match node.kind() {
        "conditional_expression" => node.child_by_field_name("consequence").and(node.child_by_field_name("condition")),
        "binary_expression" if is_logical(node) => Some(node),
        _ => None,
    }?;
    (!unit.is_system(node.child(1)?.start_byte())).then_some(test)
}

fn names_something(node: Node<'_>) -> bool {
    matches!(node.kind(), "identifier" | "this")
        || !NEVER_RUN.contains(&node.kind()) && children(node).into_iter().any(names_something)
}
