//! What holds an edit of a Python file, by indentation.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{Edited, Text};
use super::lexer::Line;
use super::text::words;

pub(super) enum Scope<'a> {
    /// Any test may notice the edit, for this reason.
    Everywhere(&'static str),
    /// A function's name, and the lines of its body as far as they are known.
    Function(&'a str, Range<usize>),
    Unknown,
}

/// Python runs such lines once, and credits them to no test or to the first that imports.
const MODULE: Scope = Scope::Everywhere("is run at import");

pub(super) fn scope<'a>(edit: &Edited, text: &'a Text) -> Scope<'a> {
    let starts_above = || text.above(edit.range.start).filter(|(_, line)| !line.is_continued);
    // A hunk may start inside the parameters of a function, whose closing bracket is no statement.
    let starts_above = || starts_above().filter(|(_, line)| !line.code.starts_with(')'));
    let begun = starts_above().next().filter(|_| edit.lines().next().is_some_and(|line| line.is_continued));
    let starts: Vec<&Line> = edit.lines().filter(|line| line.is_start()).chain(begun.map(|(_, line)| line)).collect();
    let least = starts.iter().map(|line| line.indent).min();
    let Some(mut indent) = least.or_else(|| edit.lines().map(|comment| comment.indent).min()) else {
        return Scope::Unknown;
    };
    for (number, line) in starts_above() {
        if line.indent < indent {
            indent = line.indent;
            match line.first_word() {
                "def" => return function(number, line, edit, text),
                "class" => return MODULE,
                _ => {}
            }
        }
    }
    let is_head = |line: &&Line| matches!(line.first_word(), "def" | "class") || line.code.starts_with('@');
    if indent == 0 || starts.iter().any(is_head) { MODULE } else { Scope::Unknown }
}

fn function<'a>(number: usize, head: &'a Line, edit: &Edited, text: &Text) -> Scope<'a> {
    let body = text.statement_end(number + 1);
    if edit.range.start < body {
        return MODULE;
    }
    let starts = || text.from(body).filter(|(_, line)| line.is_start());
    let is_string = |line: &Line| line.code.trim_start_matches(['r', 'R', 'u', 'U']).starts_with('"');
    let (first, old) = starts().next().map_or((body, None), |(number, line)| (number, Some(line)));
    let becomes_docstring = edit.range.start <= first && edit.lines().any(is_string);
    if becomes_docstring || (old.is_some_and(is_string) && edit.range.start < text.statement_end(first + 1)) {
        return Scope::Everywhere("is in a docstring, which can be read without a call");
    }
    let yields = |line: &Line| line.has_any(&["yield"]);
    if edit.removed.iter().any(|line| yields(line)) && !edit.added.iter().any(yields) {
        return Scope::Everywhere("removes a yield, and a call of a generator runs none of its lines");
    }
    let name = name_of(head);
    if is_cached(number, text) || behind_a_cache(text).contains(name) {
        return Scope::Everywhere("is in or behind a cached function, whose result later tests may share");
    }
    let end = starts().find(|(_, line)| line.indent <= head.indent).map(|(number, _)| number);
    Scope::Function(name, body..end.unwrap_or(body + text.from(body).count()))
}

fn name_of(head: &Line) -> &str {
    head.code.split(['(', '[']).next().and_then(|start| start.split_whitespace().last()).unwrap_or_default()
}

/// Whether the function whose head is this line has a decorator such as `lru_cache` or `cached_property`.
fn is_cached(head: usize, text: &Text) -> bool {
    let above = text.above(head).filter(|(_, line)| !line.is_continued).map(|(_, line)| &line.code);
    above.take_while(|code| code.starts_with('@')).any(|code| ["cache", "memoi"].iter().any(|word| code.contains(word)))
}

/// The words in the file's cached functions, in the functions that those name, and so on.
fn behind_a_cache(text: &Text) -> HashSet<&str> {
    let heads = text.from(1).filter(|(_, line)| line.is_start() && line.first_word() == "def");
    let (mut pending, mut others): (Vec<_>, Vec<_>) = heads.partition(|(number, _)| is_cached(*number, text));
    let mut named = HashSet::new();
    while let Some((number, head)) = pending.pop() {
        let body = text.from(number + 1).take_while(|(_, line)| !line.is_start() || line.indent > head.indent);
        named.extend(body.map(|(_, line)| line).chain([head]).flat_map(|line| words(&line.code)));
        pending.extend(others.extract_if(.., |(_, head)| named.contains(name_of(head))));
    }
    named
}
