//! Finds the functions of a tree, and lists the code in which none can be found.

use std::ops::Range;

use suitelab_model::details::Skipped;
use tree_sitter::Node;

use crate::source::SourceMap;
use crate::syntax::{children, declarators, has_word, one_line, preorder};
use crate::{Function, Location, Scope};

/// Syntax nested deeper than this is skipped, so that walking a body cannot exhaust a thread's stack.
const MAX_DEPTH: usize = 600;
const TOO_DEEP: &str = "its syntax is nested more than 600 levels deep";
const UNKNOWN_CODE: &str = "the parser does not understand this code";

/// The functions, and the code in scope that is skipped. `hidden` is what the parser was not shown.
pub(crate) fn find(
    root: Node<'_>,
    text: &str,
    map: &SourceMap,
    scope: &Scope,
    hidden: Vec<Range<usize>>,
) -> (Vec<Function>, Vec<Skipped>) {
    let mut finder = Finder { text, map, scope, functions: Vec::new(), skipped: Vec::new(), hidden };
    finder.search(root);
    for range in std::mem::take(&mut finder.hidden) {
        finder.skip(String::new(), range.start, UNKNOWN_CODE);
    }
    (finder.functions, finder.skipped)
}

struct Finder<'a> {
    text: &'a str,
    map: &'a SourceMap,
    scope: &'a Scope,
    functions: Vec<Function>,
    skipped: Vec<Skipped>,
    /// The hidden code that is not yet known to lie in a function.
    hidden: Vec<Range<usize>>,
}

impl Finder<'_> {
    fn search(&mut self, root: Node<'_>) {
        let mut pending = vec![(root, String::new(), 0)];
        while let Some((node, mut prefix, depth)) = pending.pop() {
            match node.kind() {
                _ if depth > MAX_DEPTH && node.child_count() > 0 => {
                    if holds_block(node) {
                        self.skip(String::new(), node.start_byte(), TOO_DEEP);
                    }
                }
                "function_definition" => self.definition(node, &prefix),
                "lambda_expression" => {
                    if let Some(body) = node.child_by_field_name("body") {
                        self.add(format!("{prefix}lambda"), node, body, None);
                    }
                }
                "compound_statement" => match old_style_name(node, self.text) {
                    Some(name) => self.add(self.text[name.byte_range()].to_owned(), name, node, None),
                    None => self.skip(
                        String::new(),
                        node.start_byte(),
                        "the parser cannot tell which function this block is of",
                    ),
                },
                // Only the compiler runs what is in it.
                "static_assert_declaration" => {}
                kind => {
                    if kind == "ERROR" && has_word(node, self.text, "{") {
                        self.skip(String::new(), node.start_byte(), UNKNOWN_CODE);
                    }
                    if matches!(
                        kind,
                        "namespace_definition" | "class_specifier" | "struct_specifier" | "union_specifier"
                    ) && let Some(name) = node.child_by_field_name("name")
                    {
                        prefix = format!("{prefix}{}::", one_line(&self.text[name.byte_range()]));
                    }
                    // Blocks among the debris of a syntax error may be parts of a function.
                    let whole = |child: &Node<'_>| kind != "ERROR" || !child.kind().ends_with("_statement");
                    pending.extend(
                        children(node).into_iter().rev().filter(whole).map(|child| (child, prefix.clone(), depth + 1)),
                    );
                }
            }
        }
    }

    fn definition(&mut self, node: Node<'_>, prefix: &str) {
        let Some(body) = children(node).pop().filter(|last| last.kind().ends_with("_statement")) else { return };
        let name = node.child_by_field_name("declarator").and_then(|outer| declarators(outer).pop()).unwrap_or(node);
        // Without a return type, `f(x) { ... }` reads as the type `f` and the declarator `(x)`.
        let name = match (node.child_by_field_name("type"), node.child_by_field_name("declarator")) {
            (Some(kind), Some(declarator)) if declarator.kind() == "parenthesized_declarator" => kind,
            _ => name,
        };
        let obstacle =
            has_word(node, self.text, "consteval").then_some("it is consteval, so only the compiler runs it");
        let spelled = one_line(&self.text[name.byte_range()]);
        // A conversion operator's name node has its parameters too.
        let cast =
            spelled.rsplit_once('(').filter(|_| spelled.contains("operator ") && !spelled.ends_with("operator ()"));
        let spelled = cast.map_or(&*spelled, |(name, _)| name.trim_end());
        let full_name = format!("{prefix}{spelled}");
        self.add(full_name.clone(), name, body.child_by_field_name("body").unwrap_or(body), obstacle);
        // The handlers of a function try block cannot see a frame in its body, so each is a function of its own.
        for handler in children(body).into_iter().filter(|part| part.kind() == "catch_clause") {
            if let Some(body) = handler.child_by_field_name("body") {
                self.add(full_name.clone(), handler, body, obstacle);
            }
        }
    }

    fn add(&mut self, name: String, at: Node<'_>, body: Node<'_>, obstacle: Option<&str>) {
        let whole = body.parent().filter(|parent| parent.kind() == "function_definition").unwrap_or(body);
        let obstacle = obstacle
            .or_else(|| body.has_error().then_some("the parser does not understand its body"))
            .or_else(|| is_too_deep(whole).then_some(TOO_DEEP));
        let hidden: Vec<_> = self.hidden.extract_if(.., |range| body.byte_range().contains(&range.start)).collect();
        if let Some(reason) = obstacle {
            let error = preorder(body, |node| node.has_error()).find(|node| node.is_error() || node.is_missing());
            return self.skip(name, error.unwrap_or(at).start_byte(), reason);
        }
        for range in hidden {
            self.skip(name.clone(), range.start, "the parser does not understand this statement");
        }
        let location = self.map.locate(at.start_byte());
        let measured = self.scope.has_file(&location.file) && self.scope.has_function(&name);
        self.functions.push(Function { name, measured, location, head: at.start_byte(), body: body.byte_range() });
    }

    fn skip(&mut self, function: String, at: usize, reason: &str) {
        let Location { file, line, .. } = self.map.locate(at);
        if self.scope.has_file(&file) && (function.is_empty() || self.scope.has_function(&function)) {
            self.skipped.push(Skipped { file, line, function, reason: reason.to_owned() });
        }
    }
}

/// The grammar shows `f(a) int a; { ... }`, with no return type, as a call, declarations and a block.
fn old_style_name<'t>(body: Node<'t>, text: &str) -> Option<Node<'t>> {
    let earlier = std::iter::successors(body.prev_named_sibling(), Node::prev_named_sibling);
    earlier.take_while(|node| !matches!(node.kind(), "function_definition" | "compound_statement")).find_map(|node| {
        let first = std::iter::successors(Some(node), |node| node.named_child(0)).last()?;
        let is_name = matches!(first.kind(), "identifier" | "type_identifier");
        (is_name && text[first.end_byte()..].trim_start().starts_with('(')).then_some(first)
    })
}

fn holds_block(node: Node<'_>) -> bool {
    preorder(node, |_| true).any(|node| node.kind() == "compound_statement")
}

fn is_too_deep(body: Node<'_>) -> bool {
    let mut pending = vec![(body, 0)];
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return true;
        }
        if depth + node.descendant_count() > MAX_DEPTH {
            pending.extend(children(node).into_iter().map(|child| (child, depth + 1)));
        }
    }
    false
}
