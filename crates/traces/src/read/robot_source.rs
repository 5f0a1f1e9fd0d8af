//! Tests' names as they stand in their `.robot` files. `output.xml` has a name with its variables and escapes
//! resolved, but `robot --test` compares the written one.

use std::path::{Path, PathBuf};

use suitelab_formats::read_text;

/// The first cell of each line of a suite's file. Those of the tests' lines are their names.
#[derive(Default)]
pub(super) struct Source(Vec<String>);

impl Source {
    /// Reads the file that `output` names as `source`. If the tests have moved since they ran, the longest end of that
    /// path is looked for in the working folder, beside the output, and one folder above it.
    pub(super) fn find(source: &str, output: &Path) -> Self {
        let parts: Vec<&str> = source.split(['/', '\\']).collect();
        let beside = output.parent().unwrap_or(output);
        let folders = [PathBuf::new(), beside.to_owned(), beside.join("..")];
        let moved = (0..parts.len()).flat_map(|start| {
            let end: PathBuf = parts[start..].iter().collect();
            folders.iter().map(move |folder| folder.join(&end))
        });
        let file = std::iter::once(PathBuf::from(source)).chain(moved).find(|path| path.is_file());
        let text = file.and_then(|file| read_text(&file).ok()).unwrap_or_default();
        Self(text.lines().map(first_cell).collect())
    }

    /// How the test is written that ran as `name`. Before version 5, an output gives no `line`.
    pub(super) fn written(&self, name: &str, line: Option<usize>) -> Option<&str> {
        let on_line = line.and_then(|line| self.0.get(line.checked_sub(1)?)).filter(|cell| resolves_to(cell, name));
        let found = on_line.or_else(|| self.0.iter().find(|cell| *cell == name)).or_else(|| {
            let mut fitting = self.0.iter().filter(|cell| resolves_to(cell, name));
            fitting.next().filter(|_| fitting.next().is_none())
        });
        found.map(String::as_str)
    }
}

/// Cells end at two spaces or a tab, or in the pipe format at a bar between spaces. Headings and comments have none.
fn first_cell(line: &str) -> String {
    let line = line.replace('\u{a0}', " ");
    let cell = match line.strip_prefix("| ") {
        Some(rest) => format!(" {rest} ").split(" | ").next().unwrap_or_default().trim().to_owned(),
        None => line.split('\t').next().and_then(|head| head.split("  ").next()).unwrap_or_default().trim().to_owned(),
    };
    // A line of the section Variables would fit every name.
    let is_variable = literal_parts(cell.trim_end_matches([' ', '='])) == ["", ""] && line.trim() != cell;
    if cell.starts_with(['#', '*']) || is_variable { String::new() } else { cell }
}

fn resolves_to(written: &str, name: &str) -> bool {
    let parts = literal_parts(written);
    let [first, middle @ .., last] = parts.as_slice() else { return written == name };
    let rest = middle.iter().try_fold(name.strip_prefix(first), |rest, part| Some(Some(rest?.split_once(part)?.1)));
    written == name || rest.flatten().is_some_and(|rest| rest.ends_with(last))
}

/// The text before, between and after the variables and escapes.
fn literal_parts(written: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), written);
    let opens = |rest: &str, at: usize| rest[at..].starts_with('\\') || rest[at + 1..].starts_with('{');
    while let Some((start, sign)) = rest.match_indices(['\\', '$', '@', '&', '%']).find(|(at, _)| opens(rest, *at)) {
        let after = &rest[start + 1..];
        let Some(length) = (if sign == "\\" { Some(escape_length(after)) } else { variable_length(after) }) else {
            break;
        };
        parts.push(&rest[..start]);
        rest = &after[length..];
    }
    parts.push(rest);
    parts
}

/// How much belongs to a backslash: `xHH`, `uHHHH`, `UHHHHHHHH`, or one letter.
fn escape_length(after: &str) -> usize {
    let digits = match after.chars().next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        letter => return letter.map_or(0, char::len_utf8),
    };
    1 + after[1..].bytes().take(digits).take_while(u8::is_ascii_hexdigit).count()
}

/// The length of `{name}`, which may hold further braces, with any `[item]` after it.
fn variable_length(after: &str) -> Option<usize> {
    let mut open = 0;
    for (at, letter) in after.char_indices() {
        open += i32::from("{[".contains(letter)) - i32::from("}]".contains(letter));
        if open == 0 && !after[at + letter.len_utf8()..].starts_with('[') {
            return Some(at + letter.len_utf8());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_by_its_line_or_else_by_its_only_fit() {
        let text = "*** Variables ***\n${B}    ff\n*** Test Cases ***\nIn ${B}\nIn ${L}[0] too    Log    x\n\
                    | \\#1 \\xe9 | Log | x |\nIn it\n${B} runs\nCosts $5";
        let source = Source(text.lines().map(first_cell).collect());
        assert_eq!(source.written("In ff too", Some(5)), Some("In ${L}[0] too"));
        assert_eq!(source.written("In ff too", None), None);
        assert_eq!(source.written("In ff", Some(1)), Some("In ${B}"));
        assert_eq!(source.written("In it", None), Some("In it"));
        assert_eq!(source.written("#1 é", None), Some("\\#1 \\xe9"));
        assert_eq!(source.written("ff runs", None), Some("${B} runs"));
        assert_eq!(source.written("Costs $5", Some(9)), Some("Costs $5"));
        assert_eq!(source.written("Gone", Some(4)), None);
    }
}
