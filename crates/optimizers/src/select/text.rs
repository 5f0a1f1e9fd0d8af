//! What one line's code shows, in any language with braces or indentation. It only ever widens a selection.

use std::collections::BTreeSet;

use super::lexer::{Language, Line};

/// Words that act on tests which never run their line.
const FAR_REACHING: [&str; 10] =
    ["case", "default", "catch", "static", "def", "class", "global", "nonlocal", "import", "yield"];
/// Words that tie a line to an earlier one.
const SEQUELS: [&str; 5] = ["else", "elif", "except", "finally", "while"];

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !is_word(letter)).filter(|word| !word.is_empty())
}

impl Line {
    pub(super) fn first_word(&self) -> &str {
        words(&self.code).find(|word| *word != "async").unwrap_or_default()
    }

    pub(super) fn has_any(&self, wanted: &[&str]) -> bool {
        words(&self.code).any(|word| wanted.contains(&word))
    }

    /// Whether a statement may start here.
    pub(super) fn is_start(&self) -> bool {
        !self.is_continued && !self.code.is_empty()
    }

    /// How many more brackets it opens than it closes.
    pub(super) fn depth(&self) -> isize {
        let count = |brackets| self.code.matches::<[char; 3]>(brackets).count().cast_signed();
        count(['(', '[', '{']) - count([')', ']', '}'])
    }

    pub(super) fn reaches_far(&self) -> bool {
        self.code.starts_with('@') || self.has_any(&FAR_REACHING)
    }

    pub(super) fn is_sequel(&self) -> bool {
        self.code.starts_with(['{', '}']) || SEQUELS.contains(&self.first_word())
    }

    /// Whether it goes on with the expression of the line before, whose first part may decide that it is not run.
    pub(super) fn continues(&self, before: &str) -> bool {
        let (code, joins) = (&self.code, ["and", "or"]);
        self.is_continued
            || before.ends_with(|letter| "&|,+-*/%^<>=?!.([\\".contains(letter))
            || words(before).last().is_some_and(|word| joins.contains(&word))
            || code.starts_with(|letter| "&|,/%^<>=?:.)]".contains(letter))
            || joins.contains(&self.first_word())
            || code.matches(')').count() > code.matches('(').count()
    }

    /// Whether the lines around are grouped as before when `new` replaces this one.
    pub(super) fn is_shaped_like(&self, new: &Self) -> bool {
        self.shape() == new.shape()
    }

    fn shape(&self) -> (usize, isize, bool, Vec<&str>) {
        let heads = ["if", "else", "elif", "for", "while", "do", "switch", "try", "except", "finally", "with"];
        let marks = self.code.matches(['{', '}', ';']).chain(words(&self.code).filter(|word| heads.contains(word)));
        (self.indent, self.depth(), self.code.is_empty(), marks.collect())
    }

    /// The names that it may make local. They then hide outer ones on lines that run before it or without it.
    pub(super) fn bound_names(&self, language: Language) -> BTreeSet<&str> {
        let code = self.code.as_str();
        let after = |keywords: &'static [&str]| {
            let starts = keywords.iter().flat_map(|keyword| code.match_indices(keyword));
            starts.filter(|&(at, _)| !code[..at].ends_with(is_word)).map(|(at, keyword)| &code[at + keyword.len()..])
        };
        let up_to = |end| move |rest| str::split(rest, end).next().unwrap_or_default();
        let targets: Vec<&str> = match language {
            Language::Compiled => Vec::new(),
            Language::Script => {
                let functions = after(&["function "]).filter_map(|rest| words(rest).next());
                after(&["var ", "let ", "const "]).map(up_to("=")).chain(functions).collect()
            }
            Language::Python => {
                let walruses = code.match_indices(":=").filter_map(|(at, _)| words(&code[..at]).last());
                let listed = after(&["for "]).map(up_to(" in ")).chain(after(&["as ", "del "]));
                listed.chain(walruses).chain([assigned(code)]).collect()
            }
        };
        // An attribute or an element is no name of its own.
        let parts = targets.into_iter().flat_map(|target| target.split([',', '=', ':', ';']));
        parts
            .filter(|part| !part.contains('.'))
            .flat_map(|part| words(part).take(if is_element(part) { 0 } else { usize::MAX }))
            .collect()
    }
}

fn is_element(target: &str) -> bool {
    target.split_once('[').is_some_and(|(list, _)| list.ends_with(is_word))
}

/// What stands before the last assignment outside brackets, or before the colon of an annotation.
fn assigned(code: &str) -> &str {
    let (mut depth, mut end) = (0, 0);
    for (at, letter) in code.char_indices() {
        let is_comparison = || {
            code[at + 1..].starts_with('=')
                || (code[..at].ends_with(['=', '!', '<', '>'])
                    && !code[..at].ends_with("<<")
                    && !code[..at].ends_with(">>"))
        };
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '=' if depth == 0 && !is_comparison() => end = at,
            ':' if depth == 0 && at + 1 < code.len() && code[..at].chars().all(is_word) => end = at,
            _ => {}
        }
    }
    &code[..end]
}
