//! Statement deletion (SDL). It spares what leaves the function, since to fall off its end is undefined.

use tree_sitter::Node;

use crate::change::Change;
use crate::syntax::{descendants, enclosing_function, suspends, text};
use crate::types::Types;

pub(super) fn mutate(types: &Types, node: Node) -> Option<Vec<Change>> {
    const EXITS: [&str; 7] = ["exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "longjmp"];
    let deletes = match node.kind() {
        "break_statement" | "continue_statement" => true,
        "expression_statement" => {
            let expression = node.named_child(0)?;
            let callee = expression.child_by_field_name("function").map(|callee| text(types.unit, callee));
            let exits = callee.and_then(|callee| callee.rsplit("::").next()).is_some_and(|name| EXITS.contains(&name));
            // A statement that the parser does not understand is a name, and may be a declaration or a jump.
            let is_unknown = expression.kind() == "identifier";
            !(exits || is_unknown || types.unit.keyword(expression) == Some("goto") || makes_coroutine(types, node))
        }
        _ => false,
    };
    deletes.then(|| vec![Change::replace(node, ";")])
}

/// Whether its function would be no coroutine without the statement, and so would return nothing.
fn makes_coroutine(types: &Types, statement: Node) -> bool {
    let suspensions = |root: Node| {
        let own = descendants(root, |node| node == root || node.kind() != "lambda_expression");
        own.into_iter().filter(|node| suspends(types.unit, *node)).count()
    };
    let own = if text(types.unit, statement).contains("co_") { suspensions(statement) } else { 0 };
    own > 0 && enclosing_function(statement).is_some_and(|function| suspensions(function) == own)
}
