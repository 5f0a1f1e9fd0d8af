//! Confines what the parser does not understand to the smallest statement, or to a function's head.
//!
//! The tree cannot be trusted around an error, so statements are found by their tokens and parsed one by one. One that
//! fails is shown as a name of the same length: it still has its place in the graph, but nothing inside.

use std::collections::BTreeSet;
use std::ops::Range;

use suitelab_model::Result;
use tree_sitter::{Node, Parser, Tree};

use crate::outline::{Declaration, Statement, after_template_heads, declarations};
use crate::shown::Shown;
use crate::syntax::preorder;
use crate::tokens::Tokens;

/// In a function's head, these have parentheses that hold no parameters.
const NO_NAMES: [&str; 6] = ["decltype", "alignas", "explicit", "requires", "__attribute__", "__declspec"];

pub(crate) struct Hider<'a> {
    parser: &'a mut Parser,
    pub(crate) shown: &'a mut Shown,
    /// The bytes of the code that is hidden.
    pub(crate) hidden: Vec<Range<usize>>,
    /// Errors that count even where the statement parses by itself.
    insisted: Vec<Range<usize>>,
}

impl<'a> Hider<'a> {
    /// The ways to mend a tree, the gentlest first. Each returns whether it has changed what is shown.
    pub(crate) const STAGES: [fn(&mut Self, Node<'_>) -> Result<bool>; 3] =
        [Self::statements, Self::heads, Self::the_rest];

    pub(crate) fn new(parser: &'a mut Parser, shown: &'a mut Shown) -> Self {
        Self { parser, shown, hidden: Vec::new(), insisted: Vec::new() }
    }

    pub(crate) fn parse(&mut self) -> Result<Tree> {
        self.shown.parse(self.parser)
    }

    /// Hides the statements that cause the errors in the functions of a tree.
    fn statements(&mut self, root: Node<'_>) -> Result<bool> {
        let bytes = self.shown.bytes.clone();
        let tokens = Tokens::new(&bytes);
        for Declaration { range, body } in damaged(&tokens, root) {
            // A variable may have lambdas.
            self.inside(&tokens, &Statement::at(&tokens, body.unwrap_or(range.start), range.end))?;
        }
        Ok(self.shown.bytes != bytes)
    }

    /// Hides the statements that have errors only among the others.
    fn the_rest(&mut self, root: Node<'_>) -> Result<bool> {
        self.insisted = errors(root);
        self.statements(root)
    }

    /// Where the parser has lost track of a function, hides the declarations that may have led it astray, and cuts
    /// such heads down to a name and parameters.
    fn heads(&mut self, root: Node<'_>) -> Result<bool> {
        let bytes = self.shown.bytes.clone();
        let tokens = Tokens::new(&bytes);
        let functions = preorder(root, |node| node.kind() != "compound_statement");
        let bodies = functions.filter(|node| matches!(node.kind(), "function_definition" | "try_statement"));
        let found: BTreeSet<usize> =
            bodies.filter_map(|node| Some(node.child_by_field_name("body")?.start_byte())).collect();
        let damaged = damaged(&tokens, root);
        let has_head = |declaration: &&Declaration| declaration.body != Some(declaration.range.start);
        let mut bodies = damaged.iter().filter(has_head).filter_map(|declaration| declaration.body);
        if bodies.all(|body| found.contains(&tokens.ranges[body].start)) {
            return Ok(false);
        }
        for Declaration { range, body } in damaged.iter().filter(has_head) {
            let head = range.start..body.unwrap_or(range.end);
            let (bytes, end) = (tokens.bytes(head.clone()), if body.is_some() { "{}" } else { "" });
            if self.parses("", bytes.clone(), end)? || self.parses("struct S {", bytes.clone(), &format!("{end}}};"))? {
                continue;
            }
            if body.is_some() {
                self.head(&tokens, head)?;
            } else if ["(", "{"].iter().all(|sign| head.clone().any(|at| tokens.word(at) == *sign)) {
                self.shown.blank(bytes.clone());
                self.hidden.push(bytes);
            } else if tokens.word(head.end) != "{" {
                self.shown.blank(bytes);
            }
        }
        Ok(true)
    }

    fn head(&mut self, tokens: &Tokens<'_>, head: Range<usize>) -> Result<()> {
        let (mut depth, mut name) = (0, head.start);
        let parameters = tokens.outermost(after_template_heads(tokens, head.start)..head.end).find(|&at| {
            if depth == 0 && tokens.is_name(at) && !matches!(tokens.before(at), "::" | "~") {
                name = at;
            }
            depth += i32::from(tokens.word(at) == "<") - i32::from(tokens.word(at) == ">");
            depth == 0 && tokens.word(at) == "(" && !NO_NAMES.contains(&tokens.before(at))
        });
        let Some(open) = parameters.filter(|open| name < *open && tokens.after(*open) <= head.end) else {
            return Ok(());
        };
        let kept = name..tokens.after(open);
        for at in head.filter(|at| !kept.contains(at) && !matches!(tokens.word(*at), "constexpr" | "consteval")) {
            self.shown.blank(tokens.ranges[at].clone());
        }
        if !self.parses("T ", tokens.bytes(kept.clone()), "{}")? {
            self.shown.blank(tokens.bytes(open + 1..kept.end - 1));
        }
        self.shown.add([(tokens.bytes(kept), "T ", "")]);
        Ok(())
    }

    /// Hides what is needed in the statements inside this one. Returns whether it then parses.
    fn inside(&mut self, tokens: &Tokens<'_>, statement: &Statement) -> Result<bool> {
        if self.is_sound(tokens, statement)? {
            return Ok(true);
        }
        for inner in &statement.inner {
            if self.inside(tokens, inner)? || self.parses_with_braces(tokens, inner)? {
                continue;
            }
            if let Some(test) = &inner.test {
                self.hide(tokens.ranges[test.start - 1].end..tokens.bytes(test.end..test.end).start, "", "");
                if self.is_sound(tokens, inner)? {
                    continue;
                }
            }
            let bytes = tokens.bytes(inner.range.clone());
            match tokens.word(inner.range.start) {
                // The braces may be those of a lambda or a class.
                "{" => {}
                "return" => self.hide(bytes.start + "return".len()..bytes.end, "~", ";"),
                _ => self.hide(bytes, "", ";"),
            }
        }
        self.is_sound(tokens, statement)
    }

    /// The grammar cannot read `T *p(value);` or `T &r(value);`, but knows them with braces.
    fn parses_with_braces(&mut self, tokens: &Tokens<'_>, statement: &Statement) -> Result<bool> {
        let Range { start, end } = statement.range;
        let declaration = if tokens.word(start) == "for" { start + 2..tokens.after(start + 1) } else { start..end };
        let (mut is_value, mut brackets) = (tokens.word(start) == "return", Vec::new());
        for at in tokens.outermost(declaration).take_while(|at| tokens.word(*at) != ";") {
            match tokens.word(at) {
                sign @ ("=" | ",") => is_value = sign == "=",
                "(" if !is_value && at > start + 2 && tokens.is_name(at - 1) => {
                    let is_indirect = matches!(tokens.word(at - 2), "*" | "&" | "&&" | "const");
                    if is_indirect && matches!(tokens.word(tokens.after(at)), "," | ";") {
                        brackets.push(tokens.bytes(at..tokens.after(at)));
                    }
                }
                _ => {}
            }
        }
        brackets.iter().for_each(|pair| self.shown.enclose(pair, *b"{}"));
        let is_sound = !brackets.is_empty() && self.is_sound(tokens, statement)?;
        if !is_sound {
            brackets.iter().for_each(|pair| self.shown.enclose(pair, *b"()"));
        }
        Ok(is_sound)
    }

    fn hide(&mut self, range: Range<usize>, start: &str, end: &str) {
        let length = range.len().saturating_sub(start.len() + end.len());
        // No node may end inside a character.
        if length == 0 || !self.shown.bytes[range.end - 1].is_ascii() {
            return;
        }
        self.shown.blank(range.clone());
        self.shown.bytes[range.clone()].copy_from_slice([start, &"_".repeat(length), end].concat().as_bytes());
        self.hidden.retain(|inner| inner.start < range.start || inner.end > range.end);
        self.insisted.retain(|error| error.start < range.start || error.end > range.end);
        self.hidden.push(range);
    }

    fn is_sound(&mut self, tokens: &Tokens<'_>, statement: &Statement) -> Result<bool> {
        let bytes = tokens.bytes(statement.range.clone());
        let has_error = self.insisted.iter().any(|error| bytes.contains(&error.start) && error.end <= bytes.end);
        Ok(!has_error && self.parses("void f() {", bytes, "}")?)
    }

    fn parses(&mut self, before: &str, range: Range<usize>, after: &str) -> Result<bool> {
        Ok(!self.shown.excerpt(before, range, after).parse(self.parser)?.root_node().has_error())
    }
}

fn errors(root: Node<'_>) -> Vec<Range<usize>> {
    let nodes = preorder(root, |node| node.has_error() && !node.is_error());
    nodes.filter(|node| node.is_error() || node.is_missing()).map(|node| node.byte_range()).collect()
}

/// The declarations that an error of the tree touches.
fn damaged(tokens: &Tokens<'_>, root: Node<'_>) -> Vec<Declaration> {
    let (errors, mut found) = (errors(root), declarations(tokens));
    found.retain(|declaration| {
        let bytes = tokens.bytes(declaration.range.clone());
        errors.iter().any(|error| error.start <= bytes.end && bytes.start <= error.end)
    });
    found
}
