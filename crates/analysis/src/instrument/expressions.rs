//! The walk through an expression.
//!
//! Wrapping a variable where it stands would change the order in which compilers evaluate
//! `x + f()`, and stop `return x` from moving. So the probes of named variables are hoisted to the
//! nearest point that the language sequences, and the expression itself stays as written.

use std::mem::{replace, take};

use tree_sitter::Node;

use super::Walker;
use super::decisions::is_logical;
use crate::symbols::Variable;
use crate::syntax::{children, operator, preorder, token, without_parentheses};

/// What looks like a call but does not evaluate its arguments.
const UNEVALUATED: [&str; 7] = ["typeid", "noexcept", "decltype", "typeof", "__typeof__", "__typeof", "__alignof__"];

impl<'a> Walker<'a, '_> {
    /// The probes that `walk` hoists.
    pub(super) fn collect(&mut self, walk: impl FnOnce(&mut Self)) -> String {
        let outer = take(&mut self.hoisted);
        walk(self);
        replace(&mut self.hoisted, outer)
    }

    /// Walks an expression that starts at a sequence point, and puts `first` and its hoisted probes before it.
    pub(super) fn sequenced(&mut self, node: Node<'a>, first: &str, discarded: bool) {
        self.sequenced_with(node, first, |walker| walker.expression(node, discarded));
    }

    pub(super) fn sequenced_with(&mut self, node: Node<'a>, first: &str, walk: impl FnOnce(&mut Self)) {
        let around = self.output.edits.reserve(node.byte_range());
        let probes = first.to_owned() + &self.collect(walk);
        if !probes.is_empty() {
            self.output.edits.fill(around, format!("({probes}"), ")");
        }
    }

    pub(super) fn operands(&mut self, node: Node<'a>) {
        for child in children(node) {
            self.expression(child, false);
        }
    }

    /// Walks an expression whose value is read, unless it is `discarded`.
    pub(super) fn expression(&mut self, node: Node<'a>, discarded: bool) {
        if self.is_quiet() {
            return;
        }
        if self.is_place(node) && node.kind() != "parenthesized_expression" {
            return self.read(node, true);
        }
        match (node.kind(), &children(node)[..]) {
            ("parenthesized_expression", &[inner]) => self.expression(inner, discarded),
            ("comma_expression", &[left, right]) => {
                self.expression(left, true);
                self.sequenced(right, "", discarded);
            }
            ("assignment_expression", &[_, value]) if self.unit.keyword(node).is_some() => {
                self.expression(value, false)
            }
            ("assignment_expression", &[target, value]) => {
                self.write(node, target, operator(node) != "=", discarded);
                self.expression(value, false);
            }
            ("update_expression", &[target]) => self.write(node, target, true, discarded),
            ("binary_expression", &[left, right]) => self.binary(node, left, right, discarded),
            ("unary_expression", _) if is_logical(node) && !self.is_literal(node) => self.conditions(node),
            ("conditional_expression", &[test, ref arms @ ..]) => {
                self.test_of(node, test);
                arms.iter().for_each(|arm| self.arm_value(*arm));
            }
            ("call_expression", &[callee, arguments]) => self.call(node, callee, arguments, discarded),
            ("cast_expression", &[_, value]) => self.expression(value, false),
            ("pointer_expression", &[operand]) if operator(node) == "&" => self.address(operand),
            ("pointer_expression" | "field_expression" | "subscript_expression", _) => self.address(node),
            ("initializer_pair" | "compound_literal_expression", &[.., value]) => self.expression(value, false),
            ("lambda_expression", _) => {
                self.captures(node);
                self.lambdas(node);
            }
            ("compound_statement", _) if !self.unit.is_system(node.start_byte()) => {
                self.skip(node, "the inside of a statement expression is not measured");
            }
            ("template_function", &[name, _]) if self.variable(name).is_some() => {
                self.skip(node, "the parser takes these comparisons for a template; put each in parentheses");
            }
            (
                "unary_expression"
                | "argument_list"
                | "subscript_argument_list"
                | "initializer_list"
                | "new_expression"
                | "new_declarator"
                | "delete_expression"
                | "co_await_expression"
                | "extension_expression",
                _,
            ) => self.operands(node),
            _ => {}
        }
    }

    /// Walks what a lambda's captures evaluate, where the lambda is made.
    fn captures(&mut self, lambda: Node<'a>) {
        for capture in captures(lambda) {
            let is_next_to = |side: Option<Node<'_>>, sign| side.is_some_and(|side| side.kind() == sign);
            let value = capture.child_by_field_name("right").unwrap_or(capture);
            if token(capture, "...").is_some() || is_next_to(capture.next_sibling(), "...") {
                continue;
            }
            if token(capture, "&").is_some() || is_next_to(capture.prev_sibling(), "&") {
                self.address(value);
            } else {
                self.expression(value, false);
            }
        }
    }

    /// Probes the lambdas in a node, and nothing else of it.
    pub(super) fn lambdas(&mut self, node: Node<'a>) {
        let is_lambda = |node: Node<'_>| node.kind() == "lambda_expression";
        let enters = |node: Node<'_>| !is_lambda(node) && node.kind() != "field_declaration_list";
        for lambda in preorder(node, enters).filter(|node| is_lambda(*node)) {
            let Some(body) = lambda.child_by_field_name("body") else { continue };
            // Naming an outer constant does not capture it, but taking its address would.
            let visible = self.locals.iter().map(|(name, variable)| (*name, variable.filter(|found| !found.read_only)));
            let own = captures(lambda).into_iter().filter_map(|capture| {
                let variable = token(capture, "...").is_none().then(Variable::default);
                Some((self.text(capture.child_by_field_name("left")?), variable))
            });
            self.nested_function("lambda", lambda.start_byte(), body, visible.chain(own).collect());
        }
    }

    fn binary(&mut self, node: Node<'a>, left: Node<'a>, right: Node<'a>, discarded: bool) {
        let by_system = node.child_by_field_name("operator").is_some_and(|sign| self.unit.is_system(sign.start_byte()));
        if is_logical(node) && !by_system && !self.is_literal(node) {
            self.conditions(node);
        } else if operator(node) == ">>" && self.is_stream(left) && (self.is_place(right) || self.is_choice(right)) {
            let word = self.commit_after(node, right, discarded);
            self.expression(left, false);
            self.sequenced_with(right, "", |walker| walker.target(right, word, false));
        } else if is_logical(node) || self.is_cpp() && matches!(operator(node), "<<" | ">>") {
            self.expression(left, false);
            self.sequenced(right, "", false);
        } else {
            self.operands(node);
        }
    }

    fn is_stream(&self, node: Node<'a>) -> bool {
        let node = without_parentheses(node);
        match node.child_by_field_name("left") {
            Some(left) => operator(node) == ">>" && self.is_stream(left),
            None => {
                matches!(self.text(node), "cin" | "std::cin") || self.variable(node).is_some_and(|found| found.stream)
            }
        }
    }

    fn call(&mut self, node: Node<'a>, callee: Node<'a>, arguments: Node<'a>, discarded: bool) {
        let callee = without_parentheses(callee);
        let name = self.text(callee.child_by_field_name("field").unwrap_or(callee));
        let name = name.rsplit("::").next().unwrap_or(name);
        if UNEVALUATED.contains(&name) || name.starts_with("__builtin_") && name != "__builtin_expect" {
            return;
        }
        if self.variable(callee).is_some() || self.is_choice(callee) || callee.kind() == "template_function" {
            self.expression(callee, false);
        } else {
            self.address(callee);
        }
        let scans = matches!(name, "scanf" | "fscanf" | "sscanf");
        for (position, argument) in children(arguments).into_iter().enumerate() {
            let pointee = children(argument)
                .pop()
                .filter(|_| argument.kind() == "pointer_expression" && operator(argument) == "&");
            match pointee {
                Some(target) if scans => self.write(node, target, false, discarded),
                None if self.is_cpp() && name == "getline" && position == 1 && callee.kind() != "field_expression" => {
                    self.write(node, argument, false, discarded);
                }
                _ if self.symbols.is_output(name, position) => self.address(argument),
                _ => self.expression(argument, false),
            }
        }
    }
}

fn captures(lambda: Node<'_>) -> Vec<Node<'_>> {
    lambda.child_by_field_name("captures").map(children).unwrap_or_default()
}
