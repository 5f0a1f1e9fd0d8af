//! The requirements that stand for one edit of one file.

use std::collections::BTreeSet;
use std::ops::RangeBounds;

use suitelab_model::details::Requirement;
use suitelab_model::{Criterion, Edit, Error, FileChange, Result};

use super::coverage::{AT_IMPORT, Column, Coverage, Lines};
use super::edit::{Edited, Text};
use super::lexer::{Language, Line};
use super::python::{self, Scope};

/// Which tests an edit can affect.
pub(super) enum Reach {
    Lines(Vec<Column>),
    Function(String, Vec<Column>),
    Everything(&'static str),
}

/// A changed file that the dataset knows.
pub(super) struct File<'a> {
    coverage: &'a Coverage<'a>,
    name: &'a str,
    lines: &'a Lines<'a>,
    text: Text,
}

impl<'a> File<'a> {
    /// Refuses a patch that was made against another version than the measured one.
    pub(super) fn new(coverage: &'a Coverage<'a>, name: &'a str, change: &FileChange) -> Result<Self> {
        let source = coverage.source(name);
        let bare = |line: &String| line.trim_start_matches('\u{feff}').trim().to_owned();
        for (number, shown) in change.old_lines.iter().filter(|_| source.is_some()) {
            let measured = source.and_then(|lines| lines.get(number.checked_sub(1)?)).map(bare);
            if measured != Some(bare(shown)) {
                let measured = measured.map_or("no such line".to_owned(), |line| format!("`{line}`"));
                let shown = format!("the patch has `{}` at {}:{number}", bare(shown), change.path);
                let other = if name == change.path { "" } else { "; if it is another file, leave it out of the diff" };
                return Err(Error::input(format!("{shown}, but the dataset's {name} has {measured}"))
                    .help(format!("make the diff from the measured version to the new one, or measure again{other}")));
            }
        }
        Ok(Self { coverage, name, lines: coverage.lines(name), text: Text::new(name, source, change) })
    }

    pub(super) fn all(&self) -> Vec<Column> {
        self.columns(..)
    }

    pub(super) fn reach(&self, edit: &Edit) -> Reach {
        let edit = &Edited::new(edit, &self.text);
        if edit.hides_code || edit.lines().any(|line| line.is_directive) {
            return Reach::Everything("holds a directive, or one end of a comment or long string");
        }
        let scope = if self.is_python() { python::scope(edit, &self.text) } else { self.scope_in_braces(edit) };
        let reach = match (scope, self.own_lines(edit)) {
            (Scope::Everywhere(reason), _) => return Reach::Everything(reason),
            (_, Some(columns)) => Reach::Lines(columns),
            (Scope::Function(name, body), None) => {
                // Every call runs the body's first statement, which the patch may not show.
                let first = self.lines.range(body.start..).next().map_or(body.start, |(&line, _)| line);
                Reach::Function(name.to_owned(), self.columns(body.start..body.end.max(first + 1)))
            }
            (Scope::Unknown, None) => {
                self.function(edit).unwrap_or(Reach::Everything("is not known to lie inside one measured function"))
            }
        };
        let (Reach::Lines(columns) | Reach::Function(_, columns)) = &reach else { return reach };
        let is_unseen = self.is_python() && !columns.iter().any(|&column| self.coverage.is_run(column));
        self.coverage.sharing(columns).or(is_unseen.then_some(AT_IMPORT)).map_or(reach, Reach::Everything)
    }

    fn is_python(&self) -> bool {
        self.text.language == Language::Python
    }

    fn columns(&self, lines: impl RangeBounds<usize>) -> Vec<Column> {
        self.lines.range(lines).flat_map(|(_, found)| found).map(|&(_, column)| column).collect()
    }

    fn is_head(&self, line: usize) -> bool {
        self.lines.get(&line).is_some_and(|found| found.iter().any(|(place, _)| place.criterion == Criterion::Function))
    }

    /// Whether the edit acts on the compiler, and so on tests that never enter its function.
    fn scope_in_braces(&self, edit: &Edited) -> Scope<'a> {
        let signature = |line: &Line| line.code.split('{').next().map(|start| start.trim().to_owned());
        let is_kept = |old: &Line| edit.added.iter().any(|new| signature(new) == signature(old));
        let mut heads = edit.range.clone().zip(&edit.removed).filter(|(number, _)| self.is_head(*number));
        // In C, a name means one function.
        let is_overloading = !self.name.ends_with(".c") && heads.any(|(_, old)| !is_kept(old));
        // Java's constructors hold the lines of the fields, between which other members may stand.
        let modifiers = ["public", "protected", "private", "static"];
        if is_overloading || (self.name.ends_with(".java") && edit.lines().any(|line| line.has_any(&modifiers))) {
            return Scope::Everywhere("alters a declaration, which may redirect calls");
        }
        let is_constant = |line: &Line| {
            let is_function = line.has_any(&["constexpr", "consteval"]) || line.code.contains("const fn ");
            is_function && line.first_word() != "if" && !line.code.contains("if constexpr")
        };
        let is_whole_function = |line: &Line| is_constant(line) && line.code.contains('{');
        if self.heads_around(edit).any(is_constant) || edit.lines().any(is_whole_function) {
            return Scope::Everywhere("is in a function that the compiler may run");
        }
        Scope::Unknown
    }

    /// The lines that lead up to each brace around the edit.
    fn heads_around(&self, edit: &Edited) -> impl Iterator<Item = &Line> {
        let (mut braces, mut is_in_head) = (edit.before.braces(), true);
        self.text.above(edit.range.start).map(|(_, line)| line).filter(move |line| {
            let opens = line.before.braces() < braces;
            braces = braces.min(line.before.braces());
            is_in_head = opens || (is_in_head && !line.code.ends_with([';', '{', '}']));
            is_in_head
        })
    }

    /// The requirements of the edit's own statements, if only a test that runs those can notice it.
    fn own_lines(&self, edit: &Edited) -> Option<Vec<Column>> {
        let (start, language) = (edit.range.start, self.text.language);
        let before = |number| self.text.above(number).next().map_or("", |(_, line)| line.code.as_str());
        let is_plain = |number, line: &Line| !line.continues(before(number)) && self.lines.contains_key(&number);
        let old_names: BTreeSet<_> = edit.removed.iter().flat_map(|line| line.bound_names(language)).collect();
        let new_names: BTreeSet<_> = edit.added.iter().flat_map(|line| line.bound_names(language)).collect();
        if edit.lines().any(Line::reaches_far) || old_names != new_names {
            return None;
        }
        let fits = if edit.range.is_empty() {
            // Whole statements before a statement are run by the tests that ran that one.
            let code = || edit.added.iter().filter(|line| !line.code.is_empty());
            let (next, first, last) = (self.text.line(start)?, code().next()?, code().next_back()?);
            let is_body = !self.is_python() && !before(start).ends_with([';', '{', '}']);
            let is_whole = edit.lines().map(Line::depth).sum::<isize>() == 0
                && edit.lines().all(|line| line.indent >= next.indent.max(1))
                && (self.is_python() || last.code.ends_with([';', '}']));
            let is_beside = first.indent == next.indent && !first.is_sequel() && !next.is_sequel();
            is_whole && is_beside && !is_body && !self.is_head(start) && !next.reaches_far() && is_plain(start, next)
        } else {
            let keeps = |(number, (old, new)): (usize, (&&Line, &Line))| {
                is_plain(number, old) && !new.continues("") && old.is_shaped_like(new)
            };
            let is_paired = edit.range.len() == edit.added.len() && edit.removed.len() == edit.added.len();
            is_paired && edit.range.clone().zip(edit.removed.iter().zip(&edit.added)).all(keeps)
        };
        // A later line of a long statement may run first, and throw.
        fits.then(|| self.columns(start..self.text.statement_end(edit.range.end.max(start + 1))))
    }

    /// The requirements of the function that those on both sides of the edit name.
    fn function(&self, edit: &Edited) -> Option<Reach> {
        let (start, end) = (edit.range.start, edit.range.end);
        let last_removed = if start == end { end } else { end - 1 };
        let first = *self.lines.range(..=if start == end { start.checked_sub(1)? } else { start }).next_back()?.0;
        let last = *self.lines.range(last_removed..).next()?.0;
        let name = &self.lines[&first][0].0.function;
        // Overloads share a name, so a later head ends the function.
        let is_inside = |(&line, found): (&usize, &Vec<(&Requirement, Column)>)| {
            found.iter().all(|(place, _)| place.function == *name) && (line == first || !self.is_head(line))
        };
        if name.is_empty() || !self.lines.range(first..=last).all(is_inside) {
            return None;
        }
        let own = self.lines.values().flatten().filter(|(place, _)| place.function == *name);
        Some(Reach::Function(name.clone(), own.map(|&(_, column)| column).collect()))
    }
}
