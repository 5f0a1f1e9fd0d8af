//! The C++ grammar cannot read `(a = b, c)`, so it is shown `((a = b), c)`.

use tree_sitter::Node;

use crate::shown::Addition;
use crate::syntax::preorder;

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

/// The parentheses that a tree of `text` lacks.
pub(crate) fn unread_commas(root: Node<'_>, text: &[u8]) -> Vec<Addition> {
    let nodes = preorder(root, |node| node.has_error());
    let groups = nodes.filter(|node| node.kind() == "parenthesized_expression" && node.has_error());
    let operands = groups.filter_map(|group| Some(group.start_byte() + 1..comma_after_assignment(group, text)?));
    operands.filter(|operand| !operand.is_empty()).map(|operand| (operand, "(", ")")).collect()
}

/// Where the group's first operand ends, if that is an assignment. The tree is damaged, so this goes by tokens.
fn comma_after_assignment(group: Node<'_>, text: &[u8]) -> Option<usize> {
    let (mut depth, mut assigns) = (0, false);
    for token in preorder(group, |node| node.kind() != "template_argument_list") {
        match token.kind() {
            _ if token.is_missing() => {}
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "," if depth == 1 => return assigns.then(|| token.start_byte()),
            kind => assigns |= depth == 1 && ASSIGNMENTS.contains(&kind),
        }
    }
    // The parser may have closed the group before the comma, with a parenthesis that is not there.
    let rest = text[group.end_byte()..].trim_ascii_start();
    (assigns && depth == 1 && rest.starts_with(b",")).then_some(text.len() - rest.len())
}
