//! Code whose reading turns on whether a name is a type: casts, and declarations with parentheses.

use std::iter::successors;

use tree_sitter::Node;

use crate::names::Names;
use crate::shown::Addition;
use crate::syntax::{children, declarators, fields, has_word, operator};

/// What can both start an operand and follow one.
const EITHER: [u8; 5] = *b"*&-+(";

/// `(T) - n` may read as a difference. No expression starts with `volatile`.
pub(crate) fn cast(names: &Names<'_>, group: Node<'_>, shown: &[u8]) -> Option<Addition> {
    let [name] = children(group)[..] else { return None };
    let next = shown[group.end_byte()..].trim_ascii_start().first()?;
    let is_cast = EITHER.contains(next) && names.is_type(name)? && group.parent()?.kind() != "sizeof_expression";
    is_cast.then(|| (name.byte_range(), "volatile ", ""))
}

/// `(x) - n` and `(a[i]) & m` may read as casts. No type stands in two pairs of parentheses.
pub(crate) fn operand(names: &Names<'_>, cast: Node<'_>, shown: &[u8]) -> Option<Addition> {
    let [kind, value] = children(cast)[..] else { return None };
    let name = kind.child_by_field_name("type")?;
    let is_operand = EITHER.contains(shown.get(value.start_byte())?) && could_be_expression(kind);
    (is_operand && !names.is_type(name)?).then(|| (kind.byte_range(), "(", ")"))
}

/// `T x(a * b);` reads as the declaration of a function. No parameter starts with a parenthesis.
pub(crate) fn constructions(names: &Names<'_>, declaration: Node<'_>, text: &str) -> Vec<Addition> {
    let construction = |declarator: Node<'_>| {
        let [ref outer @ .., function, name] = declarators(declarator)[..] else { return None };
        let list = function.child_by_field_name("parameters")?;
        let is_plain = outer.iter().all(|layer| matches!(layer.kind(), "pointer_declarator" | "reference_declarator"));
        let is_void = names.of(declaration.child_by_field_name("type")?) == "void" && outer.is_empty();
        if !is_plain || is_void || !name.kind().ends_with("identifier") || has_word(declaration, text, "extern") {
            return None;
        }
        let arguments = children(list);
        if !arguments.iter().all(|argument| could_be_expression(*argument)) {
            return None;
        }
        // A function is seldom declared in another, so there a name in doubt is taken for a value.
        let in_function = match declaration.parent()?.kind() {
            "template_declaration" | "friend_declaration" | "field_declaration_list" => return None,
            kind => kind.ends_with("_statement"),
        };
        let first = arguments.first().filter(|_| has_value(names, list, in_function))?;
        let pattern = names.of(*first).trim_end_matches("...");
        Some((first.start_byte()..first.start_byte() + pattern.len(), "(", ")"))
    };
    fields(declaration, "declarator").into_iter().filter_map(construction).collect()
}

/// The parentheses of `T *p(value), &r(value);`, which may read as a product with calls.
pub(crate) fn indirect_initializers<'t>(names: &Names<'_>, expression: Node<'t>) -> Option<Vec<Node<'t>>> {
    let is_comma = |node: &Node<'t>| node.kind() == "comma_expression";
    let chain = successors(Some(expression), |node| node.child_by_field_name("right").filter(|_| is_comma(node)));
    let mut operands = chain.filter_map(|node| if is_comma(&node) { node.named_child(0) } else { Some(node) });
    let product = operands.next().filter(|first| first.kind() == "binary_expression")?;
    let [kind, first] = children(product)[..] else { return None };
    if expression.has_error() || !matches!(operator(product), "*" | "&" | "&&") || !names.is_type(kind)? {
        return None;
    }
    let is_pointer = |node: &Node<'t>| node.kind() == "pointer_expression";
    let parentheses = |declarator: Node<'t>| {
        let call = successors(Some(declarator), |node| node.named_child(0).filter(|_| is_pointer(node))).last()?;
        call.child_by_field_name("arguments")
    };
    Some([first].into_iter().chain(operands.filter(is_pointer)).filter_map(parentheses).collect())
}

/// Whether what was read as a type or a parameter has a shape that `T x`, `T *` and `const T` have not.
fn could_be_expression(typed: Node<'_>) -> bool {
    let starts_with_type = typed.child_by_field_name("type").is_some_and(|kind| typed.named_child(0) == Some(kind));
    let layers = typed.child_by_field_name("declarator").map(declarators).unwrap_or_default();
    let is_abstract =
        |layer: &Node<'_>| matches!(layer.kind(), "abstract_pointer_declarator" | "abstract_reference_declarator");
    let is_named = |first: &Node<'_>| first.kind() == "identifier";
    starts_with_type && !layers.iter().any(is_abstract) && !layers.first().is_some_and(is_named)
}

/// Whether a value stands where a list of parameters needs a type.
fn has_value(names: &Names<'_>, list: Node<'_>, in_doubt: bool) -> bool {
    children(list).into_iter().any(|parameter| {
        let is_value = |kind: Node<'_>| names.is_type(kind).map_or(in_doubt && is_name(kind), |is_type| !is_type);
        parameter.child_by_field_name("type").is_some_and(is_value) || has_inner_value(names, parameter, in_doubt)
    })
}

fn has_inner_value(names: &Names<'_>, parameter: Node<'_>, in_doubt: bool) -> bool {
    let layers = parameter.child_by_field_name("declarator").map(declarators).unwrap_or_default();
    layers.into_iter().any(|layer| {
        let Some(list) = layer.child_by_field_name("parameters") else { return false };
        match children(list)[..] {
            // In `T x(U(n))`, the language takes `n` for the name of a parameter.
            [only] if layer.child_by_field_name("declarator").is_none() && is_declarator(only) => {
                has_inner_value(names, only, in_doubt)
            }
            _ => has_value(names, list, in_doubt),
        }
    })
}

/// Whether a parameter is a plain name, perhaps with brackets after it.
fn is_declarator(parameter: Node<'_>) -> bool {
    parameter.child_by_field_name("type").is_some_and(|kind| kind.kind() == "type_identifier")
        && parameter.child_by_field_name("declarator").is_none_or(|rest| rest.kind().starts_with("abstract_"))
}

fn is_name(kind: Node<'_>) -> bool {
    matches!(kind.kind(), "type_identifier" | "qualified_identifier" | "template_type")
}
