//! Steps: a call of `__sl_step` wherever a run can go round, so that a count and no clock stops runaways.

use std::ops::Range;

use suitelab_analysis::{Edits, Language, Unit};
use tree_sitter::Node;

use crate::syntax::{descendants, is_literal, runs};

/// The unit's text with a step at each call, loop iteration and `goto`, in every function, measured or not.
pub fn with_steps(unit: &Unit) -> String {
    Steps::of(unit).source(unit.text(), |_| {})
}

/// Where a step stands, and the text before and after that range.
type Step = (Range<usize>, &'static str, &'static str);

/// The steps of a unit.
#[derive(Clone)]
pub(crate) struct Steps {
    steps: Vec<Step>,
    declaration: String,
}

impl Steps {
    pub(crate) fn of(unit: &Unit) -> Self {
        let mut steps = Vec::new();
        for body in unit.functions().iter().map(|function| unit.body(function)) {
            steps.extend(call(unit, body));
            let nodes = descendants(body, |node| runs(unit, node) && !unit.omits(node));
            steps.extend(nodes.into_iter().filter_map(|node| counted(unit, node)));
        }
        steps.sort_by_key(|(range, ..)| range.start);
        Self { steps, declaration: unit.declare("void __sl_step(void);\n") }
    }

    /// The whole text with its steps, and the edits that `inside` adds within them.
    pub(crate) fn source(&self, text: &str, inside: impl FnOnce(&mut Edits)) -> String {
        let mut edits = Edits::new();
        edits.insert(0, &self.declaration);
        wrap(&mut edits, &self.steps, 0);
        inside(&mut edits);
        edits.apply(text)
    }

    /// The steps within a site, such as those of a lambda, as edits of the site's own text.
    pub(crate) fn within(&self, site: &Range<usize>) -> Edits {
        let first = self.steps.partition_point(|(range, ..)| range.start <= site.start);
        let end = self.steps.partition_point(|(range, ..)| range.start < site.end);
        let mut edits = Edits::new();
        wrap(&mut edits, &self.steps[first..end], site.start);
        edits
    }
}

fn wrap(edits: &mut Edits, steps: &[Step], origin: usize) {
    for (range, before, after) in steps {
        edits.wrap(range.start - origin..range.end - origin, *before, *after);
    }
}

fn counted(unit: &Unit, node: Node) -> Option<Step> {
    let body = || node.child_by_field_name("body");
    match node.kind() {
        "goto_statement" => Some(before(node)),
        "expression_statement" => (unit.keyword(node.named_child(0)?) == Some("goto")).then(|| before(node)),
        "while_statement" | "do_statement" | "for_statement" | "for_range_loop" => body().map(before),
        "lambda_expression" | "function_definition" => {
            call(unit, body().filter(|body| body.kind() == "compound_statement")?)
        }
        _ => None,
    }
}

fn before(statement: Node) -> Step {
    (statement.byte_range(), "{ __sl_step(); ", " }")
}

/// The step at the start of a function.
fn call(unit: &Unit, body: Node) -> Option<Step> {
    if unit.omits(body) {
        None
    } else if unit.is_one_expression(body) {
        // After a comma, 0 is no null pointer.
        let result = unit.result(body).filter(|result| !is_literal(*result))?;
        Some((result.byte_range(), "((void)__sl_step(), ", ")"))
    } else if unit.language() == Language::Cpp {
        // GCC builds a returned variable in place only if it belongs to the outermost block.
        Some((unit.opening(body), "", " __sl_step(); "))
    } else {
        Some(before(body))
    }
}
