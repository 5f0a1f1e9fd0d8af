//! Where statements and declarations start and end, told from tokens alone. Ranges count tokens.

use std::ops::Range;

use crate::tokens::Tokens;

/// Nothing is looked for below this depth, which keeps the search within a thread's stack.
const MAX_DEPTH: usize = 200;

pub(crate) struct Statement {
    pub(crate) range: Range<usize>,
    /// What an `if`, a `while` or a `switch` tests.
    pub(crate) test: Option<Range<usize>>,
    /// The statements directly inside, and the bodies of lambdas.
    pub(crate) inner: Vec<Statement>,
}

impl Statement {
    /// The statement that starts at `start`, and ends at `limit` or before.
    pub(crate) fn at(tokens: &Tokens<'_>, start: usize, limit: usize) -> Self {
        Self::nested(tokens, start, limit, 0)
    }

    fn nested(tokens: &Tokens<'_>, start: usize, limit: usize, depth: usize) -> Self {
        let (mut inner, mut test) = (Vec::new(), None);
        let mut read = |at: usize, limit: usize| {
            if at >= limit || tokens.word(at) == "}" {
                return at;
            }
            let statement = Self::nested(tokens, at, limit, depth + 1);
            let end = statement.range.end;
            inner.push(statement);
            end
        };
        let past = |from: usize, sign: &str| {
            let last = tokens.outermost(from..limit).find(|at| [sign, "}"].contains(&tokens.word(*at)));
            last.map_or(limit, |last| last + usize::from(tokens.word(last) == sign))
        };
        let end = match tokens.word(start) {
            _ if depth > MAX_DEPTH => past(start, ";"),
            "{" => {
                let (mut at, end) = (start + 1, tokens.after(start));
                while at + 1 < end {
                    at = read(at, end - 1).max(at + 1);
                }
                end
            }
            keyword @ ("if" | "while" | "switch" | "for") => {
                let mut body = (start + 1..limit).find(|at| matches!(tokens.word(*at), "(" | "{")).unwrap_or(limit);
                if tokens.word(body) == "(" {
                    let inside = body + 1..tokens.after(body) - 1;
                    let is_test = tokens.outermost(inside.clone()).all(|at| tokens.word(at) != ";");
                    (test, body) = ((is_test && keyword != "for").then_some(inside), tokens.after(body));
                }
                let end = read(body, limit);
                if keyword == "if" && tokens.word(end) == "else" { read(end + 1, limit) } else { end }
            }
            "do" => past(read(start + 1, limit), ";"),
            "try" => {
                let mut end = read(start + 1, limit);
                while end < limit && tokens.word(end) == "catch" {
                    end = read(tokens.after(end + 1), limit);
                }
                end
            }
            "case" => read(past(start, ":"), limit),
            "[" if tokens.word(start + 1) == "[" => read(tokens.after(start), limit),
            _ if tokens.is_name(start) && tokens.word(start + 1) == ":" => read(start + 2, limit),
            _ => {
                let (mut at, end) = (start, past(start, ";"));
                while at < end {
                    at = if is_block(tokens, at) { read(at, end).max(at + 1) } else { at + 1 };
                }
                end
            }
        };
        Self { range: start..end.min(limit).max(start + 1), test, inner }
    }
}

/// Whether a brace opens statements, and no list of values.
fn is_block(tokens: &Tokens<'_>, at: usize) -> bool {
    tokens.word(at) == "{" && tokens.outermost(at + 1..tokens.after(at)).any(|inside| tokens.word(inside) == ";")
}

/// A declaration outside functions that is no namespace or class.
pub(crate) struct Declaration {
    pub(crate) range: Range<usize>,
    /// The brace that opens the body, if it defines a function.
    pub(crate) body: Option<usize>,
}

/// The declarations of a whole text, in order, with those in its namespaces and classes.
pub(crate) fn declarations(tokens: &Tokens<'_>) -> Vec<Declaration> {
    let (mut found, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let first = after_template_heads(tokens, start);
        let (mut has_parameters, mut has_value, mut has_initializers, mut at) = (false, false, false, first);
        let is_type = (first..first + 2).any(|at| matches!(tokens.word(at), "class" | "struct" | "union"));
        let is_namespace = (first..first + 2).any(|at| tokens.word(at) == "namespace");
        let declaration = loop {
            match tokens.word(at) {
                "}" => break None,
                _ if at >= tokens.len() => break None,
                ":" if matches!(tokens.before(at), "public" | "protected" | "private") => break None,
                ";" => break Some(Declaration { range: start..at + 1, body: None }),
                "(" => has_parameters = true,
                "=" => has_value |= !has_parameters || tokens.word(at + 1) == "{",
                ":" => has_initializers |= has_parameters,
                "{" if has_value => {}
                "{" if is_namespace || tokens.before(at).starts_with('"') => break None,
                "{" if is_type && tokens.before(at) != ")" => break None,
                "{" if has_initializers && !matches!(tokens.before(at), ")" | "}" | "...") => {}
                // An old-style head has ended at its last semicolon.
                "{" if has_parameters || at == start => {
                    let body = at;
                    at = tokens.after(at) - 1;
                    break Some(Declaration { range: start..at + 1, body: Some(body) });
                }
                _ => {}
            }
            at = tokens.after(at);
        };
        found.extend(declaration);
        start = at + 1;
    }
    found
}

/// The first token from `at` on that is no part of a `template <...>`.
pub(crate) fn after_template_heads(tokens: &Tokens<'_>, mut at: usize) -> usize {
    while tokens.word(at) == "template" && tokens.word(at + 1) == "<" {
        let mut depth = 0;
        let mut head = tokens.outermost(at + 1..tokens.len()).take_while(|at| tokens.word(*at) != ";");
        let last = head.find(|at| {
            depth += i32::from(tokens.word(*at) == "<") - i32::from(tokens.word(*at) == ">");
            depth == 0
        });
        at = last.unwrap_or(at) + 1;
    }
    at
}
