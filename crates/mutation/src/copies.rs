//! Several versions of a program in one text: a function holds a whole copy of its body for each version that differs there.

use std::collections::BTreeMap;
use std::ops::Range;

use suitelab_analysis::{Edits, Language, Unit, files_of_errors};
use tree_sitter::Node;

use crate::render::line_marker;
use crate::syntax::{ancestors, descendants, text, without_parentheses};

/// One version's copy of a function's body.
#[derive(Clone, Debug)]
pub struct BodyCopy {
    unit: usize,
    body: Range<usize>,
    labels: Vec<String>,
    text: String,
    /// Whether the function is a template, or belongs to one.
    pub is_template: bool,
    /// Whether it runs as the version would. If not, it still shows whether the version compiles.
    pub is_faithful: bool,
}

impl BodyCopy {
    /// The version in which a unit has the text `changed`, if nothing changes outside one body.
    pub fn of(units: &[Unit], index: usize, changed: &str) -> Option<Self> {
        let unit = &units[index];
        let original = unit.text();
        let same_start = original.bytes().zip(changed.bytes()).take_while(|(a, b)| a == b).count();
        // Both braces must be the original's.
        let mut bodies = unit.functions().iter().map(|function| unit.body(function));
        let body = bodies.find(|body| body.start_byte() < same_start && same_start < body.end_byte())?;
        let copy = changed.strip_suffix(&original[body.end_byte()..])?.get(body.start_byte()..)?;
        let function =
            body.parent().filter(|parent| !matches!(parent.kind(), "lambda_expression" | "try_statement"))?;
        // All copies would have to agree on a deduced return type.
        let head = &original[function.start_byte()..body.start_byte()];
        let is_deduced = function.kind() == "function_definition"
            && head.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "auto");
        // The lines of a raw string may look like the markers that a copy loses.
        if is_deduced || unit.is_one_expression(body) || !copy.ends_with('}') || copy.contains("R\"") {
            return None;
        }
        let own = descendants(body, |node| node.kind() != "lambda_expression");
        let labeled = own.iter().filter(|node| node.kind() == "labeled_statement");
        let labels = labeled.filter_map(|node| Some(text(unit, node.child_by_field_name("label")?).to_owned()));
        // A variable is built in the caller's storage only if every `return` of the function names it.
        let may_elide =
            unit.language() == Language::Cpp && !has_scalar_result(function) && own.iter().any(returns_name);
        Some(Self {
            unit: index,
            body: body.byte_range(),
            labels: labels.collect(),
            text: copy.to_owned(),
            is_template: ancestors(body).any(|node| node.kind() == "template_declaration"),
            is_faithful: !(may_elide || unit.is_constexpr(body) || unit.asks_for_lines()),
        })
    }

    /// The unit and the byte that tell its function from others.
    pub fn function(&self) -> (usize, usize) {
        (self.unit, self.body.start)
    }

    /// The length of its text.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// A copy of the same body as the original has it.
    #[must_use]
    pub fn unchanged(&self, units: &[Unit]) -> Self {
        Self { text: units[self.unit].text()[self.body.clone()].to_owned(), ..self.clone() }
    }

    /// The unit, by index, with this body in place of its own.
    pub fn written_out(&self, units: &[Unit]) -> (usize, String) {
        let mut text = units[self.unit].text().to_owned();
        text.replace_range(self.body.clone(), &self.text);
        (self.unit, text)
    }
}

fn returns_name(node: &Node) -> bool {
    node.kind() == "return_statement"
        && node.named_child(0).is_some_and(|value| without_parentheses(value).kind() == "identifier")
}

fn has_scalar_result(function: Node) -> bool {
    let kind_of = |field| function.child_by_field_name(field).map_or("", |node| node.kind());
    matches!(kind_of("type"), "primitive_type" | "sized_type_specifier")
        || matches!(kind_of("declarator"), "pointer_declarator" | "reference_declarator")
}

/// The units, by index, with each copy in front of its body. `__sl_mutant` is `n + 1` to select the copy numbered `n`.
pub fn bundle<'a>(units: &[Unit], copies: impl Iterator<Item = (&'a usize, &'a BodyCopy)>) -> Vec<(usize, String)> {
    let mut edits: BTreeMap<usize, Edits> = BTreeMap::new();
    for (version, copy) in copies {
        let labels: String = copy.labels.iter().map(|label| format!("__label__ {label}; ")).collect();
        // Without its own line markers, every error in the copy bears the version's name.
        let lines: Vec<&str> = copy.text.lines().filter(|line| !line.starts_with("# ")).collect();
        let before = format!(
            "{{ if (__sl_mutant == {}) {{ {labels}\n# 1 \"<version {version}>\"\n{}{}}} else ",
            version + 1,
            lines.join("\n"),
            line_marker(&units[copy.unit].locate(copy.body.start)),
        );
        edits.entry(copy.unit).or_default().wrap(copy.body.clone(), before, " }");
    }
    let text = |(index, edits): (usize, Edits)| {
        let linkage = if units[index].language() == Language::C { "" } else { "\"C\" " };
        (index, format!("extern {linkage}unsigned __sl_mutant;\n{}", edits.apply(units[index].text())))
    };
    edits.into_iter().map(text).collect()
}

/// The copies that the errors of a [`bundle`] name, each with whether some error names no other.
pub fn blamed_copies(compiler_stderr: &str) -> BTreeMap<usize, bool> {
    let version = |file: &str| file.strip_prefix("<version ")?.strip_suffix('>')?.parse::<usize>().ok();
    let mut blamed = BTreeMap::new();
    for files in files_of_errors(compiler_stderr) {
        let versions: Vec<usize> = files.into_iter().filter_map(version).collect();
        for version in &versions {
            *blamed.entry(*version).or_default() |= versions.iter().all(|other| other == version);
        }
    }
    blamed
}
