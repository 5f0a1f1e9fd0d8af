//! Preprocessed text: where each byte came from, and what the parser is shown.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::extensions::hide_extensions;
use crate::{Marker, Scope};

/// A place in the original source.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The file, relative to the scope's root if it lies under it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in the preprocessed line, from 1.
    pub column: u32,
}

/// The origin of every line of a preprocessed text.
#[derive(Clone, Debug)]
pub(crate) struct SourceMap {
    files: Vec<String>,
    lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    start: usize,
    file: usize,
    number: u32,
    system: bool,
}

impl SourceMap {
    /// Reads the line markers. Also returns the text for the parser: of the same length, with
    /// directives and system headers blanked. Nothing in the scope's `files` is a system header.
    pub(crate) fn read(text: &str, scope: &Scope) -> (Self, Vec<u8>) {
        let (root, chosen) = (&scope.root, &scope.files);
        // The root becomes the empty path, which every file starts with.
        let chosen: Vec<_> = chosen.iter().map(|file| relative(file, root)).filter(|file| !file.is_empty()).collect();
        let mut map = Self { files: vec![String::new()], lines: Vec::new() };
        let mut visible = text.as_bytes().to_vec();
        let (mut headers, mut adopted) = (BTreeSet::new(), BTreeSet::new());
        let mut next = Line { number: 1, ..Line::default() };
        for content in text.split_inclusive('\n') {
            let line = next;
            next.start += content.len();
            next.number = next.number.saturating_add(1);
            let marker = Marker::parse(content);
            if marker.is_some() || headers.contains(&line.file) || content.trim_start().starts_with("#pragma") {
                visible[line.start..next.start].fill(b' ');
            }
            if let Some(marker) = marker {
                next.file = map.file_index(relative(&marker.file, root));
                next.number = marker.line;
                // GCC also flags a user's file as a system file, around the expansion of a system macro.
                if scope.hidden.contains(&map.files[next.file]) {
                    headers.insert(next.file);
                } else if marker.system && marker.enters {
                    let is_chosen = chosen.iter().any(|own| crate::scope::is_chosen(&map.files[next.file], own));
                    if is_chosen { &mut adopted } else { &mut headers }.insert(next.file);
                }
                next.system = marker.system && !adopted.contains(&next.file);
            } else if !headers.contains(&line.file) || map.lines.last().is_none_or(|last| last.file != line.file) {
                map.lines.push(line);
            }
        }
        hide_extensions(&mut visible);
        (map, visible)
    }

    fn file_index(&mut self, name: String) -> usize {
        self.files.iter().position(|file| *file == name).unwrap_or_else(|| {
            self.files.push(name);
            self.files.len() - 1
        })
    }

    pub(crate) fn own_files(&self) -> impl Iterator<Item = &str> {
        let own: BTreeSet<usize> = self.lines.iter().filter(|line| !line.system).map(|line| line.file).collect();
        own.into_iter().map(|file| &*self.files[file]).filter(|file| !file.is_empty() && !file.starts_with('<'))
    }

    fn line(&self, byte: usize) -> Line {
        let after = self.lines.partition_point(|line| line.start <= byte);
        after.checked_sub(1).map_or_else(Line::default, |index| self.lines[index])
    }

    pub(crate) fn locate(&self, byte: usize) -> Location {
        let line = self.line(byte);
        Location { file: self.files[line.file].clone(), line: line.number, column: (byte - line.start + 1) as u32 }
    }

    pub(crate) fn is_system(&self, byte: usize) -> bool {
        self.line(byte).system
    }
}

/// The names in a text's line markers, as the compiler spelled them.
pub(crate) fn marked_files(text: &str) -> BTreeSet<String> {
    text.lines().filter_map(Marker::parse).map(|marker| marker.file).collect()
}

/// `file` without `.` and `..`, and without `root` in front.
pub(crate) fn relative(file: &str, root: &Path) -> String {
    let path = normal_path(Path::new(file));
    path.strip_prefix(normal_path(root)).unwrap_or(&path).to_string_lossy().into_owned()
}

/// A path without `.`, and without `..` where a name stands before it.
pub fn normal_path(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_are_hidden_but_the_expansions_of_their_macros_are_not() {
        let text = "# 1 \"/p/./a.c\"\n# 1 \"/usr/x.h\" 1 3 4\nint hidden;\n# 2 \"/p/a.c\" 2\n\nint n =\n\
                    # 3 \"/p/a.c\" 3 4\n  (-1)\n# 3 \"/p/a.c\"\n;\n";
        let (map, visible) = SourceMap::read(text, &Scope { root: "/p".into(), ..Scope::default() });
        let visible = String::from_utf8(visible).unwrap();
        assert_eq!(visible.split_whitespace().collect::<String>(), "intn=(-1);");
        let expansion = text.find("(-1)").unwrap();
        assert_eq!(map.locate(expansion), Location { file: "a.c".into(), line: 3, column: 3 });
        assert!(map.is_system(expansion) && !map.is_system(text.find("int n").unwrap()));
    }

    #[test]
    fn a_chosen_system_header_is_shown_without_those_that_it_includes() {
        let text = "# 1 \"/usr/x.h\" 1 3 4\n# 1 \"/usr/y.h\" 1 3 4\nint hidden;\n# 2 \"/usr/x.h\" 2 3 4\nint shown;\n";
        let (map, visible) = SourceMap::read(
            text,
            &Scope { root: "/p".into(), files: vec!["/usr/x.h".into(), ".".into()], ..Scope::default() },
        );
        assert_eq!(String::from_utf8(visible).unwrap().trim(), "int shown;");
        assert!(!map.is_system(text.find("shown").unwrap()));
    }
}
