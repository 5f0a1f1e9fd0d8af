//! The grammars know no types, so they read some valid code as other valid code. The names that a unit declares
//! show where, and a small change to what the parser is shown leads it to the right reading.

use tree_sitter::Node;

use crate::Language;
use crate::ambiguous::{cast, constructions, indirect_initializers, operand};
use crate::names::{Meaning, Names};
use crate::shown::{Addition, Shown};
use crate::syntax::{children, operator, preorder};

/// Returns whether it has changed anything, so that the text must be parsed again.
pub(crate) fn correct(root: Node<'_>, text: &str, language: Language, names: &Names<'_>, shown: &mut Shown) -> bool {
    let mut changed = false;
    let mut replace = |shown: &mut Shown, at: Option<usize>, old: u8, new: u8| {
        if let Some(at) = at.filter(|at| shown.bytes[*at] == old) {
            (shown.bytes[at], changed) = (new, true);
        }
    };
    let mut additions = Vec::new();
    for node in preorder(root, |_| true) {
        match node.kind() {
            "parenthesized_expression" => additions.extend(cast(names, node, &shown.bytes)),
            "cast_expression" => additions.extend(operand(names, node, &shown.bytes)),
            _ if language == Language::C => {}
            // `<` binds as `>` does, and closes no template.
            "template_function" => {
                replace(shown, names.comparison(node), b'>', b'<');
                replace(shown, names.less_than_template(node), b'<', b'>');
            }
            "pure_virtual_clause" => replace(shown, assigned_zero(node, text), b'0', b'1'),
            kind @ ("expression_statement" | "for_statement") => {
                let is_loop = kind == "for_statement";
                let first = if is_loop { node.child_by_field_name("initializer") } else { node.named_child(0) };
                let Some(expression) = first else { continue };
                if let Some(initializers) = indirect_initializers(names, expression) {
                    initializers.iter().for_each(|pair| shown.enclose(&pair.byte_range(), *b"{}"));
                    additions.push((expression.byte_range(), "volatile ", ""));
                } else {
                    additions.extend(names.declaration(expression));
                }
            }
            "declaration" => match names.conjunction(node) {
                Some(addition) => additions.push(addition),
                None if !node.has_error() => additions.extend(constructions(names, node, text)),
                None => {}
            },
            _ => {}
        }
    }
    shown.add(additions) || changed
}

/// The zero of `at(i) = 0;`, which reads as a pure virtual function.
fn assigned_zero(clause: Node<'_>, text: &str) -> Option<usize> {
    let in_block = clause.parent()?.parent()?.kind() == "compound_statement";
    Some(clause.start_byte() + text[clause.byte_range()].rfind('0').filter(|_| in_block)?)
}

impl Names<'_> {
    fn has_variable(&self, name: Node<'_>) -> bool {
        self.ever_means(self.of(name), Meaning::Variable)
    }

    /// The `>` of `i < 0 || i > (n - 1)`, which reads as a call of the template `i<...>`.
    fn comparison(&self, template: Node<'_>) -> Option<usize> {
        let [name, arguments] = children(template)[..] else { return None };
        let inside = self.of(arguments);
        let joins = ["&&", "||", "?", " and ", " or "].iter().any(|joint| inside.contains(joint));
        (joins && self.has_variable(name) && inside.ends_with('>')).then(|| arguments.end_byte() - 1)
    }

    /// The first `<` of `i < limit<T>()`, which reads as `i<(limit < T)>()`.
    fn less_than_template(&self, template: Node<'_>) -> Option<usize> {
        let [name, arguments] = children(template)[..] else { return None };
        let [inside] = children(arguments)[..] else { return None };
        (operator(inside) == "<" && self.has_variable(name)).then(|| arguments.start_byte())
    }

    /// `int (*row)[2] = m;` reads as an assignment to an element of a call. No expression starts with `volatile`.
    fn declaration<'t>(&self, expression: Node<'t>) -> Option<Addition> {
        let leftmost = |node: &Node<'t>| match node.kind() {
            "assignment_expression" | "comma_expression" | "subscript_expression" | "call_expression" => {
                node.named_child(0)
            }
            _ => None,
        };
        let chain: Vec<Node<'_>> = std::iter::successors(Some(expression), leftmost).collect();
        let [.., suffix, call, kind] = chain[..] else { return None };
        let [inside] = children(call.child_by_field_name("arguments")?)[..] else { return None };
        let inner = |node: &Node<'t>| {
            node.named_child(0).filter(|_| matches!(node.kind(), "pointer_expression" | "subscript_expression"))
        };
        let name = std::iter::successors(Some(inside), inner).last()?;
        let last = std::iter::successors(Some(kind), |node| node.child_by_field_name("name")).last()?;
        let means = |meaning| self.ever_means(self.of(last), meaning);
        let is_new = !self.has_variable(name);
        let is_value = means(Meaning::Variable) || means(Meaning::Fixed) && !means(Meaning::Type);
        let declares = if kind.kind() == "primitive_type" || means(Meaning::Type) {
            is_new || chain.iter().any(|node| node.kind() == "assignment_expression")
        } else {
            // A type from a system header.
            is_new && inside != name && matches!(suffix.kind(), "subscript_expression" | "call_expression")
        };
        (declares && !is_value && name.kind() == "identifier").then(|| (expression.byte_range(), "volatile ", ""))
    }

    /// `ok && f(x);` reads as the declaration of a function that returns a reference.
    fn conjunction(&self, declaration: Node<'_>) -> Option<Addition> {
        let [kind, declarator] = children(declaration)[..] else { return None };
        let is_statement = matches!(declaration.parent()?.kind(), "compound_statement" | "case_statement");
        let joins = declarator.kind() == "reference_declarator";
        (is_statement && joins && !self.is_type(kind)?).then(|| (kind.start_byte()..declarator.end_byte(), "(", ")"))
    }
}
