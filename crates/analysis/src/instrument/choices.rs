//! `?:` and the comma, which in C++ name storage if the operands that give their value do.

use tree_sitter::Node;

use super::Walker;
use crate::syntax::{children, token, without_parentheses};

impl<'a> Walker<'a, '_> {
    /// Whether an expression yields one of some places, as `c ? a : b` and `(f(), a)` do.
    pub(super) fn is_choice(&self, node: Node<'_>) -> bool {
        let node = without_parentheses(node);
        let yields = |part: Node<'_>| self.is_place(part) || self.is_choice(part);
        match (node.kind(), &children(node)[..]) {
            _ if !self.is_cpp() => false,
            ("conditional_expression", &[_, first, second]) => {
                [first, second].into_iter().all(|arm| yields(arm) || self.throws(arm))
            }
            ("comma_expression", &[_, last]) => yields(last),
            _ => false,
        }
    }

    /// Walks a choice, and leaves each of its places to `walk`.
    pub(super) fn choose(&mut self, node: Node<'a>, walk: &dyn Fn(&mut Self, Node<'a>)) {
        let node = without_parentheses(node);
        let [first, ref results @ ..] = children(node)[..] else { return };
        match node.kind() {
            "comma_expression" => self.expression(first, true),
            _ => self.test_of(node, first),
        }
        for result in results {
            match self.throws(*result) {
                true => self.arm_value(*result),
                false => self.sequenced_with(*result, "", |walker| walk(walker, *result)),
            }
        }
    }

    /// Walks the test of a `?:`.
    pub(super) fn test_of(&mut self, conditional: Node<'a>, test: Node<'a>) {
        let by_user = token(conditional, "?").is_some_and(|mark| !self.unit.is_system(mark.start_byte()));
        // GNU's `a ?: b` needs the value of its test.
        if by_user && conditional.child_by_field_name("consequence").is_some() && !self.is_literal(test) {
            self.decision(test, false, "");
        } else {
            self.expression(test, false);
        }
    }

    /// Walks an arm of `?:`. With a probe in front, a `throw` would no longer take the type of the other arm.
    pub(super) fn arm_value(&mut self, arm: Node<'a>) {
        if !self.throws(arm) {
            return self.sequenced(arm, "", false);
        }
        // An object that is thrown by name is moved, and would be copied after a comma.
        let may_move = |value: &Node<'a>| self.variable(*value).is_some_and(|variable| !variable.arithmetic);
        if let Some(value) = without_parentheses(arm).child_by_field_name("right").filter(|value| !may_move(value)) {
            self.sequenced(value, "", false);
        }
    }

    fn throws(&self, arm: Node<'_>) -> bool {
        self.unit.keyword(without_parentheses(arm)) == Some("throw")
    }
}
