//! The C++ grammar knows no types, so it reads some valid code as other valid code. The names that a unit declares
//! show where, and a small change to what the parser is shown leads it to the right reading.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::shown::{Addition, Shown};
use crate::symbols::declared;
use crate::syntax::{children, fields, operator, preorder};

/// Returns whether it has changed anything, so that the text must be parsed again.
pub(crate) fn correct(root: Node<'_>, text: &str, shown: &mut Shown) -> bool {
    let nodes: Vec<Node<'_>> = preorder(root, |_| true).filter(Node::is_named).collect();
    let mut names = Names { text, variables: BTreeSet::new(), functions: BTreeSet::new(), types: BTreeSet::new() };
    nodes.iter().for_each(|node| names.note(*node));
    let mut changed = false;
    let mut replace = |shown: &mut Shown, at: Option<usize>, old: u8, new: u8| {
        if let Some(at) = at.filter(|at| shown.bytes[*at] == old) {
            (shown.bytes[at], changed) = (new, true);
        }
    };
    let mut additions = Vec::new();
    for node in nodes {
        match node.kind() {
            // `<` binds as `>` does, and closes no template.
            "template_function" => {
                replace(shown, names.comparison(node), b'>', b'<');
                replace(shown, names.less_than_template(node), b'<', b'>');
            }
            "pure_virtual_clause" => replace(shown, assigned_zero(node, text), b'0', b'1'),
            "expression_statement" => additions.extend(node.named_child(0).and_then(|all| names.declaration(all))),
            "for_statement" => {
                additions.extend(node.child_by_field_name("initializer").and_then(|all| names.declaration(all)));
            }
            "declaration" => additions.extend(names.conjunction(node)),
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

/// What is declared anywhere in the unit, outside system headers.
struct Names<'a> {
    text: &'a str,
    variables: BTreeSet<&'a str>,
    functions: BTreeSet<&'a str>,
    types: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    fn of(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn note(&mut self, node: Node<'_>) {
        let name = match node.kind() {
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" | "alias_declaration" => {
                node.child_by_field_name("name")
            }
            "type_parameter_declaration" => node.named_child(0),
            "type_definition"
            | "function_definition"
            | "declaration"
            | "field_declaration"
            | "parameter_declaration"
            | "optional_parameter_declaration"
            | "for_range_loop" => {
                for declarator in fields(node, "declarator") {
                    let (name, variable) = declared(node, declarator, self.text);
                    let name = self.of(name);
                    match variable {
                        _ if node.kind() == "type_definition" => self.types.insert(name),
                        Some(_) => self.variables.insert(name),
                        None => self.functions.insert(name),
                    };
                }
                None
            }
            _ => None,
        };
        self.types.extend(name.map(|name| self.of(name)));
    }

    /// The `>` of `i < 0 || i > (n - 1)`, which reads as a call of the template `i<...>`.
    fn comparison(&self, template: Node<'_>) -> Option<usize> {
        let [name, arguments] = children(template)[..] else { return None };
        let inside = self.of(arguments);
        let joins = ["&&", "||", "?", " and ", " or "].iter().any(|joint| inside.contains(joint));
        (joins && self.variables.contains(self.of(name)) && inside.ends_with('>')).then(|| arguments.end_byte() - 1)
    }

    /// The first `<` of `i < limit<T>()`, which reads as `i<(limit < T)>()`.
    fn less_than_template(&self, template: Node<'_>) -> Option<usize> {
        let [name, arguments] = children(template)[..] else { return None };
        let [inside] = children(arguments)[..] else { return None };
        (operator(inside) == "<" && self.variables.contains(self.of(name))).then(|| arguments.start_byte())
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
        let last = self.of(last);
        let is_new = !self.variables.contains(self.of(name));
        let is_value = self.variables.contains(last) || self.functions.contains(last) && !self.types.contains(last);
        let declares = if kind.kind() == "primitive_type" || self.types.contains(last) {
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
        let is_value = self.variables.contains(self.of(kind)) && !self.types.contains(self.of(kind));
        let is_statement = matches!(declaration.parent()?.kind(), "compound_statement" | "case_statement");
        let joins = declarator.kind() == "reference_declarator";
        (is_value && is_statement && joins).then(|| (kind.start_byte()..declarator.end_byte(), "(", ")"))
    }
}
