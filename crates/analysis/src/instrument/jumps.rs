//! GNU's computed `goto`. All those of a function lead to one node, the dispatch, which has a branch to each label whose
//! address is taken. GCC's own graph is so, and it keeps an interpreter's edges from growing with the square of its labels.

use std::collections::BTreeSet;
use std::mem::take;

use tree_sitter::Node;

use super::{Walker, as_statement};
use crate::graph::{EXIT, Loose};
use crate::plan::{Kind, Slot, UNUSED};
use crate::syntax::{preorder, token};

pub(super) struct Dispatch<'a> {
    /// Its counter. The next slot stands for the edge in the frame until a label is reached.
    slot: Slot,
    position: usize,
    targets: BTreeSet<&'a str>,
    incoming: Vec<Loose>,
    arms: Vec<(&'a str, Slot)>,
}

impl<'a> Walker<'a, '_> {
    /// The dispatch of a body, if it needs one.
    pub(super) fn dispatch_of(&mut self, body: Node<'a>) -> Option<Dispatch<'a>> {
        if !self.text(body).contains("goto") {
            return None;
        }
        let nodes = || preorder(body, |node| !matches!(node.kind(), "lambda_expression" | "function_definition"));
        let position = nodes().find(|node| self.unit.keyword(*node) == Some("goto"))?.start_byte();
        let addresses = nodes().filter(|node| node.kind() == "pointer_expression");
        let targets = addresses.filter_map(|node| Some(self.text(node).strip_prefix("&&")?.trim_start())).collect();
        Some(Dispatch { slot: self.slots(2), position, targets, incoming: Vec::new(), arms: Vec::new() })
    }

    pub(super) fn computed_goto(&mut self, statement: Node<'a>, jump: Node<'a>) {
        let step = self.step(statement.byte_range(), true);
        let around = self.output.edits.reserve(statement.byte_range());
        let uses = self.collect(|walker| walker.expression(jump, false));
        let mut probes = self.go_on(step, "") + &uses;
        if let Some(Dispatch { slot, incoming, .. }) = &mut self.dispatch {
            incoming.append(&mut self.graph.open);
            probes += &format!("__sl_node(__sl_f, {slot}, {UNUSED}), __sl_f[0] = {}, ", *slot + 1);
        }
        self.output.edits.fill(around, as_statement(&probes), "");
    }

    pub(super) fn label(&mut self, statement: Node<'a>, label: Node<'a>) {
        let name = self.text(label);
        self.graph.open.push(Loose::Label(name.to_owned()));
        let is_target = self.dispatch.as_ref().is_some_and(|dispatch| dispatch.targets.contains(name));
        let Some(colon) = token(statement, ":").filter(|_| is_target) else { return };
        let arm = self.slots(1);
        self.site(Kind::Arm, arm, label.start_byte(), format!("goto {name}"));
        if let Some(Dispatch { slot, arms, .. }) = &mut self.dispatch {
            arms.push((name, arm));
            self.output.edits.wrap(colon.byte_range(), "", format!(" __sl_arm(__sl_f, {}, {arm}); ", *slot + 1));
        }
    }

    /// Adds the dispatch to the graph, once the whole body is read.
    pub(super) fn close_dispatch(&mut self) {
        let Some(Dispatch { slot, position, incoming, arms, .. }) = take(&mut self.dispatch) else { return };
        self.site(Kind::Statement, slot, position, "the dispatch of goto *".to_owned());
        self.graph.lead_to(EXIT);
        self.graph.open = incoming;
        let node = self.graph.node(slot);
        for (label, arm) in arms {
            self.graph.open = vec![self.graph.edge(node, label, arm)];
            self.graph.jump(label);
        }
    }
}
