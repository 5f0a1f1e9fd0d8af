//! An edit among the lines around it, with comments and strings told from code.

use std::collections::BTreeMap;
use std::ops::Range;

use suitelab_model::{Edit, FileChange};

use super::lexer::{Language, Line, State};

/// The old lines of a file that the dataset or the patch shows, by number.
pub(super) struct Text {
    pub(super) language: Language,
    lines: BTreeMap<usize, Line>,
    /// Whether these are all of its lines.
    pub(super) is_whole: bool,
}

impl Text {
    pub(super) fn new(name: &str, source: Option<&Vec<String>>, change: &FileChange) -> Self {
        let mut texts: BTreeMap<usize, &String> = (1..).zip(source.into_iter().flatten()).collect();
        texts.extend(change.old_lines.iter().map(|(&number, text)| (number, text)));
        let (language, mut lines, mut state) = (Language::of(name), BTreeMap::new(), State::default());
        for (number, text) in texts {
            // What is open at the start of a hunk is not known.
            if !lines.contains_key(&number.saturating_sub(1)) {
                state = State::default();
            }
            lines.insert(number, state.read(text, language));
        }
        Self { language, lines, is_whole: source.is_some() }
    }

    pub(super) fn line(&self, number: usize) -> Option<&Line> {
        self.lines.get(&number)
    }

    /// The lines with code above this one, nearest first, as far as they are known.
    pub(super) fn above(&self, number: usize) -> impl Iterator<Item = (usize, &Line)> {
        let known = (1..number).rev().map_while(|number| Some((number, self.line(number)?)));
        known.filter(|(_, line)| !line.code.is_empty())
    }

    /// This line and those below it, as far as they are known.
    pub(super) fn from(&self, number: usize) -> impl Iterator<Item = (usize, &Line)> {
        (number..usize::MAX).map_while(|number| Some((number, self.line(number)?)))
    }

    /// The first line after the statement that goes on at this one.
    pub(super) fn statement_end(&self, number: usize) -> usize {
        number + self.from(number).take_while(|(_, line)| line.is_continued).count()
    }
}

/// The old and the new lines of an edit.
pub(super) struct Edited<'a> {
    pub(super) range: Range<usize>,
    pub(super) removed: Vec<&'a Line>,
    pub(super) added: Vec<Line>,
    /// Whether it changes which of the later lines are in a comment or a string.
    pub(super) hides_code: bool,
    /// What is open where it starts.
    pub(super) before: State,
}

impl<'a> Edited<'a> {
    pub(super) fn new(edit: &Edit, text: &'a Text) -> Self {
        let range = edit.removed.clone();
        let previous = || Some(&text.line(range.start.checked_sub(1)?)?.after);
        let before = text.line(range.start).map(|line| &line.before).or_else(previous).cloned().unwrap_or_default();
        let removed: Vec<&Line> = range.clone().filter_map(|number| text.line(number)).collect();
        let mut state = before.clone();
        let added = edit.added.iter().map(|line| state.read(line, text.language)).collect();
        let old = removed.last().map_or(&before, |line| &line.after);
        // A hunk may start inside a comment or a string, so without the whole file no end of one can be trusted.
        let has_end = |line: &Line| !line.before.hides_alike(&line.after) || line.code.contains("*/");
        let mut edited = Self { hides_code: !old.hides_alike(&state), range, removed, added, before };
        edited.hides_code |= !text.is_whole && edited.lines().any(has_end);
        edited
    }

    /// The removed and the added lines, but for blank ones between statements.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.removed.iter().copied().chain(&self.added).filter(|line| !line.is_blank || line.is_continued)
    }
}
