//! Sites: the full expressions of a function. A mutant's arm is a copy of its whole site with the one change
//! written out, so types, overloads, lvalues and the order of evaluation inside are those of the single build.

use tree_sitter::Node;

use crate::syntax::{
    ancestors, children, condition, descendants, enclosing_function, has_keyword, is_compile_time, is_field,
    is_literal, suspends, text,
};
use crate::types::{Declared, Type, Types};

/// How a site's copies are joined so that none alters another's meaning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// Whole statements.
    Statement,
    /// Whole `return` statements that must agree on a deduced result type.
    DeducedReturn,
    /// Each is converted to a truth value.
    Condition,
    /// Each value is discarded.
    Effect,
    /// Each initialises a temporary of the type of `like`. `assigned`: the source has its own `=`.
    Temporary { like: String, assigned: bool, braced: bool },
    /// Each is a list of arguments for a `class`, whose result C++17 builds in place.
    Construction { class: String, assigned: bool },
    /// Each must have the type and the value category of the original, which the compiler checks.
    SameType,
    /// No choice at run time is faithful.
    Single,
}

/// The sites that are parts of `node` itself, and not of statements within it.
pub(crate) fn sites_of<'a>(types: &Types<'a>, node: Node<'a>) -> Vec<(Node<'a>, Form)> {
    let field = |name| node.child_by_field_name(name);
    let mut sites = Vec::new();
    let mut add = |site: Option<Node<'a>>, form| sites.extend(site.map(|site| (site, form)));
    match node.kind() {
        "expression_statement" if node.parent().is_some_and(|parent| parent.kind() == "init_statement") => {
            add(node.named_child(0), Form::Effect);
        }
        "expression_statement" if is_result_of_block(node) => add(node.named_child(0), Form::SameType),
        "return_statement" if node.parent().is_some_and(|body| types.unit.is_one_expression(body)) => {
            let is_list = node.named_child(0).is_some_and(|value| value.kind() == "initializer_list");
            add(node.named_child(0), if is_list { Form::Single } else { Form::SameType });
        }
        "return_statement" if enclosing_function(node).is_some_and(deduces_result) => {
            add(Some(node), Form::DeducedReturn);
        }
        "expression_statement" | "return_statement" | "throw_statement" | "break_statement" | "continue_statement" => {
            add(Some(node), Form::Statement);
        }
        "if_statement" if has_keyword(types.unit, node, &["constexpr"]) => add(condition(node), Form::Single),
        "if_statement" | "while_statement" | "do_statement" => add(condition(node), Form::Condition),
        "switch_statement" => add(condition(node), Form::SameType),
        "for_statement" => {
            add(field("initializer").filter(|start| start.kind() != "declaration"), Form::Effect);
            add(condition(node), Form::Condition);
            add(field("update"), Form::Effect);
        }
        "for_range_loop" => {
            let is_list = field("right").is_some_and(|range| range.kind() == "initializer_list");
            add(field("right"), if is_list { Form::Single } else { Form::SameType });
        }
        "declaration" => {
            for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                // A condition's declaration holds its value itself.
                if let Some(value) = declarator.child_by_field_name("value").or(field("value")) {
                    sites.extend(initialiser(types, Declared { declaration: node, declarator }, value));
                }
            }
        }
        _ => {}
    }
    for (site, form) in &mut sites {
        // A label may stand only once in its function, and GCC mishandles a suspension within `?:`.
        let is_choice = !matches!(form, Form::Statement | Form::DeducedReturn);
        let is_obstacle = |inner: Node| inner.kind() == "labeled_statement" || is_choice && suspends(types.unit, inner);
        if descendants(*site, |_| true).into_iter().any(is_obstacle) {
            *form = Form::Single;
        }
    }
    sites
}

/// Whether the statement gives its value to a GNU statement expression.
fn is_result_of_block(statement: Node) -> bool {
    statement.next_named_sibling().is_none()
        && ancestors(statement)
            .nth(1)
            .is_some_and(|outer| matches!(outer.kind(), "parenthesized_expression" | "argument_list"))
}

fn deduces_result(function: Node) -> bool {
    function.child_by_field_name("type").is_none_or(|result| result.kind() == "placeholder_type_specifier")
}

fn initialiser<'a>(types: &Types<'a>, declared: Declared<'a>, value: Node<'a>) -> Vec<(Node<'a>, Form)> {
    let unit = types.unit;
    let is_list = matches!(value.kind(), "initializer_list" | "argument_list");
    let declared_type = types.of_declared(declared);
    if has_keyword(unit, declared.declaration, &["static", "constexpr", "thread_local", "__thread"]) {
        // Like those outside functions, tables are data; each entry would cost three builds.
        let is_table = value.kind() == "initializer_list" && !declared_type.is_scalar();
        return if is_table { Vec::new() } else { vec![(value, Form::Single)] };
    }
    if is_used_as_constant(types, declared) {
        return vec![(value, Form::Single)];
    }
    let name = text(unit, declared.name());
    let specifier = declared.declaration.child_by_field_name("type");
    let is_deduced = specifier.is_none_or(|specifier| specifier.kind() == "placeholder_type_specifier");
    let is_reference = declared.layers().any(|layer| layer.kind() == "reference_declarator");
    let assigned = value.prev_sibling().is_some_and(|token| token.kind() == "=");
    let class = specifier.filter(|s| matches!(s.kind(), "type_identifier" | "qualified_identifier" | "template_type"));
    let form = if is_deduced || is_reference {
        if is_list { Form::Single } else { Form::SameType }
    } else if matches!(declared_type, Type::Array(_)) {
        return elements(types, value, name, declared_type);
    } else if declared_type.is_scalar() || !types.is_cpp() {
        temporary(value, Form::Temporary { like: name.to_owned(), assigned, braced: false })
    } else if let Some(class) = class.filter(|_| is_list) {
        Form::Construction { class: text(unit, class).to_owned(), assigned }
    } else if is_list || is_literal(value) {
        // A literal 0 that is wrapped no longer converts to a pointer.
        Form::Single
    } else {
        Form::SameType
    };
    vec![(value, form)]
}

/// A compound literal would not outlive the block around the temporary.
fn temporary(value: Node, form: Form) -> Form {
    let has_literal = descendants(value, |_| true).iter().any(|node| node.kind() == "compound_literal_expression");
    if has_literal { Form::Single } else { form }
}

/// An array cannot be copied, so each element is a site.
fn elements<'a>(types: &Types<'a>, value: Node<'a>, like: &str, expected: Type) -> Vec<(Node<'a>, Form)> {
    match value.kind() {
        "initializer_list" => {
            let element = if matches!(expected, Type::Array(_)) { expected.element() } else { Type::Unknown };
            let like = format!("{like}[0]");
            children(value).into_iter().flat_map(|child| elements(types, child, &like, element.clone())).collect()
        }
        "initializer_pair" => {
            let inner = value.child_by_field_name("value");
            inner.map_or(Vec::new(), |inner| elements(types, inner, like, expected))
        }
        _ if expected.is_scalar() => {
            vec![(value, temporary(value, Form::Temporary { like: like.to_owned(), assigned: true, braced: true }))]
        }
        // Only a constant may be narrowed in braces.
        _ if types.is_cpp() => vec![(value, Form::Single)],
        _ => vec![(value, Form::SameType)],
    }
}

/// Whether the compiler may know the variable's value.
fn may_be_constant<'a>(types: &Types<'a>, declared: Declared<'a>) -> bool {
    let is_const = |declaration| has_keyword(types.unit, declaration, &["const", "constexpr"]);
    let varies = |node: Node<'a>| {
        node.kind() == "identifier"
            && types
                .local(node)
                .is_some_and(|used| used.declaration.kind() != "declaration" || !is_const(used.declaration))
    };
    is_const(declared.declaration)
        && !descendants(declared.declarator, |node| !is_compile_time(node)).into_iter().any(varies)
}

/// Whether a `const` variable is used where a value chosen at run time would not do.
fn is_used_as_constant<'a>(types: &Types<'a>, declared: Declared<'a>) -> bool {
    let name = declared.name();
    let Some(scope) = declared.declaration.parent().filter(|_| may_be_constant(types, declared)) else { return false };
    let scope = std::iter::once(scope).chain(ancestors(scope)).find(|node| node.kind() == "compound_statement");
    let needs_constant = |(inner, outer): (Node<'a>, Node<'a>)| match outer.kind() {
        "case_statement" => is_field(outer, "value", inner),
        "if_statement" => is_field(outer, "condition", inner) && has_keyword(types.unit, outer, &["constexpr"]),
        "declaration" => {
            has_keyword(types.unit, outer, &["static"])
                || may_be_constant(types, Declared { declaration: outer, declarator: inner })
        }
        // A constant needs no capture, and may be narrowed.
        "lambda_expression" | "initializer_list" => types.is_cpp(),
        _ => is_compile_time(outer),
    };
    let uses = scope.into_iter().flat_map(|scope| descendants(scope, |_| true));
    uses.filter(|node| node.start_byte() > name.start_byte() && text(types.unit, *node) == text(types.unit, name)).any(
        |node| {
            let inner = std::iter::once(node).chain(ancestors(node));
            inner.zip(ancestors(node)).take_while(|(_, outer)| Some(*outer) != scope).any(needs_constant)
        },
    )
}
