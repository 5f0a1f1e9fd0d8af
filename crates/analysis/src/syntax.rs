//! Small questions about syntax trees.

use tree_sitter::Node;

/// The named children, without comments.
pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

/// Whether a direct child is the given keyword or token.
pub(crate) fn has_word(node: Node<'_>, text: &str, word: &str) -> bool {
    node.children(&mut node.walk()).any(|child| &text[child.byte_range()] == word)
}

/// What a declarator wraps: `*p` for `*p[3]`'s array, and so on down to the name.
pub(crate) fn inner_declarator(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "reference_declarator"
        | "parenthesized_declarator"
        | "abstract_parenthesized_declarator"
        | "attributed_declarator" => children(node).into_iter().find(|child| !child.kind().starts_with("attribute")),
        "operator_cast" => None,
        _ => node.child_by_field_name("declarator"),
    }
}

/// A declarator and all that it wraps, outermost first. The last is the name.
pub(crate) fn declarators(node: Node<'_>) -> Vec<Node<'_>> {
    std::iter::successors(Some(node), |node| inner_declarator(*node)).collect()
}

/// Source text on one line, without line markers.
pub(crate) fn one_line(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// The children in one field.
pub(crate) fn fields<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).collect()
}

/// The first direct child that is the given keyword or punctuation.
pub(crate) fn token<'t>(node: Node<'t>, token: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == token)
}

/// An expression's operator, or nothing.
pub(crate) fn operator(node: Node<'_>) -> &str {
    node.child_by_field_name("operator").map_or("", |operator| operator.kind())
}

/// An expression without the parentheses around it.
pub(crate) fn without_parentheses(node: Node<'_>) -> Node<'_> {
    match node.named_child(0) {
        Some(inner) if node.kind() == "parenthesized_expression" => without_parentheses(inner),
        _ => node,
    }
}

/// Whether a node of this kind is in the subtree.
pub(crate) fn contains(node: Node<'_>, kind: &str) -> bool {
    node.kind() == kind || children(node).into_iter().any(|child| contains(child, kind))
}

/// All nodes in source order, tokens included, without the insides of those that `enters` refuses.
pub(crate) fn preorder<'t>(root: Node<'t>, enters: impl Fn(Node<'t>) -> bool) -> impl Iterator<Item = Node<'t>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        if enters(node) {
            let first = pending.len();
            pending.extend(node.children(&mut node.walk()));
            pending[first..].reverse();
        }
        Some(node)
    })
}

/// The last two parts of a name such as `a::B<T>::c`, without template arguments. The owner of `::c` is empty.
pub(crate) fn qualified<'a>(mut name: Node<'_>, text: &'a str) -> (Option<&'a str>, &'a str) {
    let plain = |part: Node<'_>| &text[part.child_by_field_name("name").unwrap_or(part).byte_range()];
    let mut owner = None;
    while name.kind() == "qualified_identifier"
        && let Some(inner) = name.child_by_field_name("name")
    {
        (owner, name) = (Some(name.child_by_field_name("scope").map_or("", plain)), inner);
    }
    (owner, plain(name))
}
