//! Decisions and their conditions, with the masking that MC/DC needs.

use std::ops::Range;

use tree_sitter::Node;

use super::Walker;
use crate::plan::{Kind, Slot};
use crate::syntax::{children, operator, without_parentheses};

/// A decision keeps one bit a condition.
const MAX_CONDITIONS: usize = 64;

/// A step from a condition up towards its decision.
#[derive(Clone)]
enum Above {
    Not,
    /// The operator is settled by an operand of the value `settles`: true for `||`, false for `&&`.
    LeftOf {
        settles: bool,
    },
    RightOf {
        settles: bool,
        left: Range<usize>,
    },
}

struct Condition<'a> {
    node: Node<'a>,
    /// From the decision down.
    path: Vec<Above>,
}

impl Condition<'_> {
    /// The earlier conditions that `value` keeps from mattering, and whether it ends the decision.
    fn effect(&self, mut value: bool) -> (u64, bool) {
        let mut masked = 0;
        for above in self.path.iter().rev() {
            match above {
                Above::Not => value = !value,
                Above::LeftOf { settles } if value != *settles => return (masked, false),
                Above::RightOf { settles, left } if value == *settles => {
                    left.clone().for_each(|bit| masked |= 1 << bit)
                }
                _ => {}
            }
        }
        (masked, true)
    }
}

/// Whether an expression is a `&&` or `||`, perhaps negated.
pub(super) fn is_logical(node: Node<'_>) -> bool {
    let node = without_parentheses(node);
    match (node.kind(), operator(node)) {
        ("binary_expression", "&&" | "||" | "and" | "or") => true,
        ("unary_expression", "!" | "not") => children(node).pop().is_some_and(is_logical),
        _ => false,
    }
}

fn split<'a>(node: Node<'a>, path: Vec<Above>, conditions: &mut Vec<Condition<'a>>) {
    let inner = without_parentheses(node);
    let below = |step| [&path[..], &[step]].concat();
    match children(inner)[..] {
        [operand] if is_logical(inner) => split(operand, below(Above::Not), conditions),
        [left, right] if is_logical(inner) => {
            let (settles, first) = (matches!(operator(inner), "||" | "or"), conditions.len());
            split(left, below(Above::LeftOf { settles }), conditions);
            split(right, below(Above::RightOf { settles, left: first..conditions.len() }), conditions);
        }
        _ => conditions.push(Condition { node, path }),
    }
}

impl<'a> Walker<'a, '_> {
    /// The value of a test that is a plain number, `true` or `false`.
    pub(super) fn truth(&self, test: Node<'_>) -> Option<bool> {
        let test = without_parentheses(test);
        match (test.kind(), self.text(test)) {
            // The grammar also takes `TRUE` and `FALSE` for literals, which after preprocessing they are not.
            (_, "true") => Some(true),
            (_, "false") => Some(false),
            ("number_literal", digits) => digits.parse::<i64>().ok().map(|number| number != 0),
            _ => None,
        }
    }

    /// Whether an expression holds only literals, so that no test can change it.
    pub(super) fn is_literal(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "number_literal" | "char_literal" | "sizeof_expression" | "true" | "false" => true,
            "parenthesized_expression" | "unary_expression" | "binary_expression" => {
                children(node).into_iter().all(|child| self.is_literal(child))
            }
            _ => false,
        }
    }

    /// What follows `(((` and an operand to run one probe if it is true and another if not, and keep its truth.
    ///
    /// The probes are no arms of a `?:`: clang runs both arms if it can evaluate them, as it can a guarded probe.
    fn either(&self, when_true: &str, when_false: &str) -> String {
        let (yes, no) = if self.is_cpp() { ("true", "false") } else { ("1", "0") };
        format!(") ? {yes} : {no}) && ({when_true}, {yes}) || ({when_false}, {no}))")
    }

    fn count_outcomes(&mut self, test: Node<'a>, is_loop: bool) -> (Slot, String) {
        let (slot, text) = (self.slots(2), self.excerpt(test.byte_range()));
        self.site(Kind::Decision { is_loop }, slot, test.start_byte(), text.clone());
        if !is_logical(test) {
            self.site(Kind::Condition, slot, test.start_byte(), text);
        }
        let [when_true, when_false] = [slot, slot + 1].map(|slot| format!("__sl_branch(__sl_f, {slot})"));
        (slot, self.either(&when_true, &when_false))
    }

    /// Probes the test of a branch, after the probes `first`. Returns the slot of true; false has the next.
    pub(super) fn decision(&mut self, test: Node<'a>, is_loop: bool, first: &str) -> Slot {
        let (slot, after) = self.count_outcomes(test, is_loop);
        self.output.edits.wrap(test.byte_range(), format!("({first}(("), after);
        if is_logical(test) {
            self.conditions(test);
        } else {
            self.sequenced(test, "", false);
        }
        slot
    }

    /// Writes the test of a variable that a condition declares, after the declaration.
    pub(super) fn variable_decision(&mut self, declaration: Node<'a>, name: &str, is_loop: bool) -> Slot {
        let (slot, after) = self.count_outcomes(declaration, is_loop);
        self.output.edits.insert(declaration.end_byte(), format!("((({name}{after}"));
        slot
    }

    /// Probes each condition of a logical expression.
    pub(super) fn conditions(&mut self, decision: Node<'a>) {
        if self.is_quiet() {
            return;
        }
        let mut conditions = Vec::new();
        split(decision, Vec::new(), &mut conditions);
        if conditions.len() > MAX_CONDITIONS {
            self.skip(decision, &format!("MC/DC leaves out a decision of more than {MAX_CONDITIONS} conditions"));
            return conditions.iter().for_each(|condition| self.sequenced(condition.node, "", false));
        }
        let (first, word) = (self.slots(2 * conditions.len()), self.words(2));
        for (index, condition) in conditions.iter().enumerate() {
            let (range, text) = (condition.node.byte_range(), self.excerpt(condition.node.byte_range()));
            self.site(Kind::Condition, first + 2 * index, range.start, text.clone());
            let [when_true, when_false] = [true, false].map(|value| {
                let (masked, ends) = condition.effect(value);
                let (value, ends) = (u8::from(value), u8::from(ends));
                format!("__sl_condition(__sl_f + {word}, {first}, {index}, {value}, {masked}UL, {ends})")
            });
            let mut line = String::new();
            if self.unit.locate(range.start).line != self.line {
                let slot = self.slots(1);
                self.site(Kind::Line, slot, range.start, text);
                line = format!("__sl_count({slot}), ");
            }
            let after = self.either(&when_true, &when_false);
            self.output.edits.wrap(range, format!("({line}(("), after);
            self.sequenced(condition.node, "", false);
        }
    }
}
