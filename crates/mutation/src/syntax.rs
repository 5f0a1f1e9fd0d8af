//! Small questions about syntax trees.

use suitelab_analysis::Unit;
use tree_sitter::Node;

pub(crate) fn text<'a>(unit: &'a Unit, node: Node) -> &'a str {
    &unit.text()[node.byte_range()]
}

/// The named children.
pub(crate) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub(crate) fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// `root` and its named descendants in source order, without the subtrees that `keep` refuses.
pub(crate) fn descendants<'a>(root: Node<'a>, keep: impl Fn(Node<'a>) -> bool) -> Vec<Node<'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if keep(node) {
            found.push(node);
            pending.extend(children(node).into_iter().rev());
        }
    }
    found
}

pub(crate) fn enclosing_function(node: Node) -> Option<Node> {
    ancestors(node).find(|node| matches!(node.kind(), "function_definition" | "lambda_expression"))
}

pub(crate) fn is_field(parent: Node, field: &str, child: Node) -> bool {
    parent.child_by_field_name(field) == Some(child)
}

pub(crate) fn without_parentheses(mut node: Node) -> Node {
    while node.kind() == "parenthesized_expression"
        && let Some(inner) = node.named_child(0)
    {
        node = inner;
    }
    node
}

/// An expression with all the parentheses around it.
pub(crate) fn with_parentheses(node: Node) -> Node {
    ancestors(node).take_while(|outer| outer.kind() == "parenthesized_expression").last().unwrap_or(node)
}

pub(crate) fn is_literal(node: Node) -> bool {
    matches!(without_parentheses(node).kind(), "number_literal" | "char_literal" | "true" | "false")
}

/// Whether the text is an integer literal of value 0.
pub(crate) fn is_zero(literal: &str) -> bool {
    literal.starts_with('0') && literal.chars().all(|character| "0xXuUlL".contains(character)) || literal == r"'\x00'"
}

/// Whether a declaration or a statement has one of these keywords of its own.
pub(crate) fn has_keyword(unit: &Unit, node: Node, keywords: &[&str]) -> bool {
    node.children(&mut node.walk()).any(|child| keywords.contains(&text(unit, child)))
}

/// Whether the node belongs to a type or is for the compiler alone, so that it never runs as written.
pub(crate) fn is_compile_time(node: Node) -> bool {
    matches!(
        node.kind(),
        "sizeof_expression"
            | "alignof_expression"
            | "offsetof_expression"
            | "decltype"
            | "type_descriptor"
            | "template_argument_list"
            | "static_assert_declaration"
            | "array_declarator"
            | "subscript_designator"
            | "subscript_range_designator"
            | "parameter_list"
            | "enumerator_list"
            | "field_declaration_list"
            | "alignas_qualifier"
            | "attribute_specifier"
            | "gnu_asm_expression"
    )
}

/// Whether a node of a function's body can run, or holds a lambda or a local class that can.
pub(crate) fn runs(unit: &Unit, node: Node) -> bool {
    match node.kind() {
        "field_declaration_list" => true,
        "function_definition" => !has_keyword(unit, node, &["consteval"]),
        _ => !is_compile_time(node),
    }
}

/// Whether a node is a `co_await`, a `co_yield` or a `co_return`, any of which makes its function a coroutine.
pub(crate) fn suspends(unit: &Unit, node: Node) -> bool {
    node.kind() == "co_await_expression"
        || unit.keyword(node) == Some("co_yield")
        || node.kind() == "return_statement" && text(unit, node).starts_with("co_return")
}

/// The expression that an `if`, a loop, a `switch` or a `?:` tests, unless it declares a variable.
pub(crate) fn condition(node: Node) -> Option<Node> {
    let clause = node.child_by_field_name("condition")?;
    let tested = match (node.kind(), clause.kind()) {
        ("conditional_expression" | "for_statement", _) => clause,
        (_, "condition_clause") => clause.child_by_field_name("value")?,
        _ => clause.named_child(0)?,
    };
    (tested.kind() != "declaration").then_some(tested)
}

/// A binary expression or an assignment.
#[derive(Clone, Copy)]
pub(crate) struct Binary<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) left: Node<'a>,
    pub(crate) token: Node<'a>,
    pub(crate) right: Node<'a>,
}

impl<'a> Binary<'a> {
    pub(crate) fn of(node: Node<'a>) -> Option<Self> {
        let field = |name| node.child_by_field_name(name);
        Some(Self { node, left: field("left")?, token: field("operator")?, right: field("right")? })
    }

    /// The operator, in symbols also where the source spells it out.
    pub(crate) fn operator(&self) -> &'a str {
        match self.token.kind() {
            "and" => "&&",
            "or" => "||",
            "bitand" => "&",
            "bitor" => "|",
            "xor" => "^",
            "not_eq" => "!=",
            "and_eq" => "&=",
            "or_eq" => "|=",
            "xor_eq" => "^=",
            symbol => symbol,
        }
    }
}

/// How tightly a binary operator binds; `None` for an assignment.
pub(crate) fn precedence(operator: &str) -> Option<usize> {
    const LEVELS: [&str; 11] = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<=>", "<< >>", "+ -", "* / %"];
    LEVELS.iter().position(|level| level.split(' ').any(|symbol| symbol == operator))
}
