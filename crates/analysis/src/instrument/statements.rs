//! Blocks, simple statements, jumps, `if`, `switch` and `try`.

use std::mem::take;
use std::ops::Range;

use tree_sitter::Node;

use super::{Enclosing, Step, Switch, Walker, as_statement};
use crate::graph::EXIT;
use crate::pieces::STATEMENTS;
use crate::plan::{Kind, UNUSED};
use crate::syntax::{children, fields, has_word, token};

const NEVER_RETURN: [&str; 8] =
    ["exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "longjmp", "__builtin_unreachable"];

/// What stands between the parentheses of an `if`, `while` or `switch`.
pub(super) struct Clause<'a> {
    pub(super) parentheses: Node<'a>,
    pub(super) initializer: Option<Node<'a>>,
    /// An expression, or in C++ a declaration.
    pub(super) test: Node<'a>,
}

impl<'a> Clause<'a> {
    pub(super) fn of(statement: Node<'a>) -> Option<Self> {
        let parentheses = statement.child_by_field_name("condition")?;
        let initializer = parentheses.child_by_field_name("initializer").and_then(|node| node.named_child(0));
        Some(Self { parentheses, initializer, test: children(parentheses).pop()? })
    }
}

impl<'a> Walker<'a, '_> {
    pub(super) fn block(&mut self, block: Node<'a>) {
        let outer = self.locals.len();
        for statement in children(block) {
            self.statement(statement);
        }
        self.locals.truncate(outer);
    }

    /// The body of a control statement, in braces so that probes can join it.
    pub(super) fn body(&mut self, body: Node<'a>, first: &str) {
        let outer = self.locals.len();
        self.output.edits.wrap(body.byte_range(), format!("{{{}", as_statement(first)), "}");
        self.statement(body);
        self.locals.truncate(outer);
    }

    pub(super) fn statement(&mut self, node: Node<'a>) {
        if self.unit.omits(node) {
            self.output.listed.push(node.byte_range());
            return self.hide_names(node);
        }
        let (frame_used, outer) = (self.frame_used, self.locals.len());
        let is_piece = STATEMENTS.contains(&node.kind());
        let piece = if is_piece { self.enter(node.start_byte(), node.byte_range()) } else { self.piece };
        match node.kind() {
            "compound_statement" => self.block(node),
            "declaration" => self.declaration(node),
            "expression_statement" => match children(node).pop() {
                Some(jump) if self.unit.keyword(jump) == Some("goto") => self.computed_goto(node, jump),
                Some(expression) => self.expression_statement(expression, node.byte_range()),
                None => {}
            },
            "return_statement" | "throw_statement" => self.leave(node),
            "break_statement" | "continue_statement" | "goto_statement" => self.jump(node),
            "labeled_statement" | "attributed_statement" => {
                if let Some(label) = node.child_by_field_name("label") {
                    self.label(node, label);
                }
                if let Some(inner) = children(node).pop() {
                    self.statement(inner);
                }
            }
            "type_definition" => {
                self.local_types(node);
                for declarator in fields(node, "declarator") {
                    self.sizes(declarator, "");
                }
            }
            "case_statement" => self.case(node),
            "try_statement" => self.try_block(node),
            kind => {
                let walked = match kind {
                    "if_statement" => self.if_statement(node),
                    "switch_statement" => self.switch(node),
                    "while_statement" => self.while_loop(node),
                    "do_statement" => self.do_loop(node),
                    "for_statement" => self.for_loop(node),
                    "for_range_loop" => self.range_loop(node),
                    _ => return self.local_types(node),
                };
                self.locals.truncate(outer);
                if walked.is_none() {
                    self.skip(node, "this form of statement is not supported");
                }
            }
        }
        (self.frame_used, self.piece) = (frame_used, piece);
    }

    pub(super) fn expression_statement(&mut self, expression: Node<'a>, range: Range<usize>) {
        let step = self.step(range.clone(), true);
        let around = self.output.edits.reserve(range);
        let uses = self.collect(|walker| walker.expression(expression, true));
        let callee = expression.child_by_field_name("function").map(|callee| self.text(callee));
        let ends = callee.is_some_and(|callee| NEVER_RETURN.contains(&callee.trim_start_matches("std::")));
        let start = if ends { self.end_at_exit(step) } else { self.go_on(step, "") };
        self.output.edits.fill(around, as_statement(&(start + &uses)), "");
    }

    /// No probe can follow such a statement, so its edge counts as it starts.
    pub(super) fn end_at_exit(&mut self, step: Step) -> String {
        let start = self.go_on(step, "");
        self.graph.lead_to(EXIT);
        format!("{start}__sl_node(__sl_f, {UNUSED}, {UNUSED}), ")
    }

    fn leave(&mut self, node: Node<'a>) {
        let step = self.step(node.byte_range(), true);
        let around = self.output.edits.reserve(node.byte_range());
        let uses = self.collect(|walker| walker.operands(node));
        let may_be_caught = node.kind() == "throw_statement" && self.try_depth > 0;
        let start = if may_be_caught { step.probe(UNUSED) } else { self.end_at_exit(step) };
        self.output.edits.fill(around, as_statement(&(start + &uses)), "");
    }

    fn jump(&mut self, node: Node<'a>) {
        let step = self.step(node.byte_range(), true);
        let mut probes = self.go_on(step, "");
        if let Some(label) = node.child_by_field_name("label") {
            self.graph.jump(self.text(label));
        } else if node.kind() == "continue_statement" {
            if let Some(target) = self.enclosing.iter_mut().rfind(|outer| outer.switch.is_none()) {
                target.continues.append(&mut self.graph.open);
            }
        } else if let Some(target) = self.enclosing.last_mut() {
            target.breaks.append(&mut self.graph.open);
            probes.extend(target.break_flag.map(|flag| format!("__sl_f[{flag}] = 1, ")));
        }
        self.output.edits.wrap(node.byte_range(), as_statement(&probes), "");
    }

    /// Removes the keywords and the opening parenthesis of a statement, so that what follows them
    /// becomes a statement of its own.
    pub(super) fn remove_head(&mut self, statement: Node<'a>, parenthesis: Node<'a>) {
        let keywords = statement.children(&mut statement.walk()).collect::<Vec<_>>();
        for word in keywords.iter().filter(|word| word.end_byte() <= parenthesis.start_byte()).chain([&parenthesis]) {
            self.output.edits.replace(word.byte_range(), " ");
        }
    }

    /// Turns `if (init; T x = e)` into `init; T x = e; if (x)`, where probes fit between the parts.
    /// Returns the test's node, and the variable if it declares one.
    fn open_clause(&mut self, node: Node<'a>, clause: &Clause<'a>, head: &str) -> Option<(Step, Option<&'a str>)> {
        self.output.edits.wrap(node.byte_range(), "{", "}");
        self.remove_head(node, token(clause.parentheses, "(")?);
        if let Some(initializer) = clause.initializer {
            self.statement(initializer);
        }
        let start = if clause.initializer.is_some() { clause.test } else { node }.start_byte();
        let step = self.step(start..clause.parentheses.end_byte(), !self.is_literal(clause.test));
        if clause.test.kind() == "declaration" {
            let name = self.condition_variable(clause.test, &step.probe(UNUSED))?;
            self.output.edits.insert(clause.test.end_byte(), head);
            return Some((step, Some(name)));
        }
        self.output.edits.wrap(clause.test.byte_range(), as_statement(&step.probe(UNUSED)) + head, "");
        Some((step, None))
    }

    fn if_statement(&mut self, node: Node<'a>) -> Option<()> {
        let (clause, consequence) = (Clause::of(node)?, node.child_by_field_name("consequence")?);
        let alternative = node.child_by_field_name("alternative").and_then(|clause| children(clause).pop());
        if self.text(clause.parentheses).ends_with("consteval") {
            // Only one of its blocks ever runs.
            let running = if self.text(clause.test) == "consteval" { alternative } else { Some(consequence) };
            running.into_iter().for_each(|block| self.body(block, ""));
            return Some(());
        }
        let at_compile_time = has_word(node, self.unit.text(), "constexpr");
        if at_compile_time && clause.test.kind() == "declaration" {
            return None;
        }
        let (step, variable) =
            self.open_clause(node, &clause, if at_compile_time { "if constexpr (" } else { "if (" })?;
        let outcomes = match variable {
            Some(name) => self.variable_decision(clause.test, name, false),
            None if at_compile_time || self.is_literal(clause.test) => self.slots(2),
            None => self.decision(clause.test, false, ""),
        };
        // A test that the compiler decides has no probe, so the arms tell which way it went.
        let probed = variable.is_some() || !(at_compile_time || self.is_literal(clause.test));
        let arm = |slot: usize| if probed { String::new() } else { format!("__sl_branch(__sl_f, {slot}), ") };
        let constant = self.truth(clause.test);
        let [when_true, when_false] = [(true, outcomes), (false, outcomes + 1)].map(|(value, slot)| {
            (constant != Some(!value)).then(|| self.graph.edge(step.node, &value.to_string(), slot))
        });
        if alternative.is_none() && !probed {
            self.output.edits.wrap(consequence.byte_range(), "", format!(" else{}", as_statement(&arm(outcomes + 1))));
        }
        self.graph.open = Vec::from_iter(when_true);
        self.body(consequence, &arm(outcomes));
        let after_consequence = std::mem::replace(&mut self.graph.open, Vec::from_iter(when_false));
        if let Some(alternative) = alternative {
            self.body(alternative, &arm(outcomes + 1));
        }
        self.graph.open.extend(after_consequence);
        Some(())
    }

    fn switch(&mut self, node: Node<'a>) -> Option<()> {
        let (clause, body) = (Clause::of(node)?, node.child_by_field_name("body")?);
        let marker = self.slots(1);
        let (step, variable) = self.open_clause(node, &clause, &format!("__sl_f[0] = {marker}; switch ("))?;
        match variable {
            Some(name) => self.output.edits.insert(clause.test.end_byte(), name),
            None => self.sequenced(clause.test, "", false),
        }
        let after = self.output.edits.reserve(body.byte_range());
        let switch = Some(Switch { node: step.node, marker, labels: Vec::new(), has_default: false });
        self.enclosing.push(Enclosing { switch, ..Enclosing::default() });
        self.block(body);
        let Enclosing { breaks, switch, .. } = self.enclosing.pop()?;
        self.graph.open.extend(breaks);
        let has_default = switch?.has_default;
        let arm = if has_default { String::new() } else { self.arm(step.node, marker, "default", body.end_byte() - 1) };
        // The body may have no braces of its own.
        self.output.edits.fill(after, "{", format!("}}{arm}"));
        Some(())
    }

    fn case(&mut self, node: Node<'a>) {
        let Some(colon) = token(node, ":") else { return };
        let mut statements = children(node);
        statements.retain(|child| child.start_byte() >= colon.end_byte());
        let label = self.excerpt(node.start_byte()..colon.start_byte());
        let Some(switch) = self.enclosing.iter_mut().rev().find_map(|outer| outer.switch.as_mut()) else { return };
        switch.has_default |= node.child_by_field_name("value").is_none();
        switch.labels.push(label);
        if statements.is_empty() && node.next_named_sibling().is_some_and(|next| next.kind() == "case_statement") {
            return;
        }
        let (from, marker, label) = (switch.node, switch.marker, take(&mut switch.labels).join(", "));
        let arm = self.arm(from, marker, &label, node.start_byte());
        self.output.edits.wrap(colon.byte_range(), "", arm);
        for statement in statements {
            self.statement(statement);
        }
    }

    /// Opens an edge from a `switch`. Its probe does not count control that falls through to it.
    fn arm(&mut self, from: usize, marker: usize, label: &str, position: usize) -> String {
        let slot = self.slots(1);
        self.site(Kind::Arm, slot, position, label.to_owned());
        let edge = self.graph.edge(from, label, slot);
        self.graph.open.push(edge);
        format!(" __sl_arm(__sl_f, {marker}, {slot}); ")
    }

    fn try_block(&mut self, node: Node<'a>) {
        let mut ends = Vec::new();
        for part in children(node) {
            let outer = self.locals.len();
            if let Some(body) = part.child_by_field_name("body") {
                let step = self.step(part.start_byte()..body.start_byte(), true);
                let caught =
                    self.define_parameters(part.child_by_field_name("parameters").map(children).unwrap_or_default());
                // The edge that the exception left unfinished must not count.
                let probes = format!("__sl_f[0] = {UNUSED}, {}{caught}", self.go_on(step, ""));
                self.body_in_braces(body, &probes);
            } else {
                self.try_depth += 1;
                self.statement(part);
                self.try_depth -= 1;
            }
            self.locals.truncate(outer);
            ends.append(&mut self.graph.open);
        }
        self.graph.open = ends;
    }

    fn body_in_braces(&mut self, body: Node<'a>, first: &str) {
        self.output.edits.wrap(body.start_byte()..body.start_byte() + 1, "", as_statement(first));
        self.block(body);
    }
}
