//! What the parser is shown: a text with the byte offsets of the real one, and tokens that are added to it. These are
//! cut out of the tree again, where they stay with no width.

use std::ops::Range;

use suitelab_model::{Error, Result};
use tree_sitter::{InputEdit, Parser, Point, Tree};

use crate::commas::unread_commas;

/// Text around a range of bytes.
pub(crate) type Addition = (Range<usize>, &'static str, &'static str);

pub(crate) struct Shown {
    pub(crate) bytes: Vec<u8>,
    added: Vec<Addition>,
}

impl Shown {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, added: Vec::new() }
    }

    /// Returns whether any is new.
    pub(crate) fn add(&mut self, additions: impl IntoIterator<Item = Addition>) -> bool {
        let before = self.added.len();
        for addition in additions {
            if !self.added.contains(&addition) {
                self.added.push(addition);
            }
        }
        self.added.len() > before
    }

    pub(crate) fn blank(&mut self, range: Range<usize>) {
        self.added.retain(|(around, ..)| around.start < range.start || around.end > range.end);
        self.bytes[range].fill(b' ');
    }

    /// Replaces the first and the last byte of a range.
    pub(crate) fn enclose(&mut self, range: &Range<usize>, brackets: [u8; 2]) {
        [self.bytes[range.start], self.bytes[range.end - 1]] = brackets;
    }

    /// A part of the text as a text of its own, between two others.
    pub(crate) fn excerpt(&self, before: &str, range: Range<usize>, after: &str) -> Self {
        let inside = self.added.iter().filter(|(around, ..)| around.start > range.start && around.end <= range.end);
        let moved = |at: usize| at - range.start + before.len();
        let added = inside.map(|(around, open, close)| (moved(around.start)..moved(around.end), *open, *close));
        Self { added: added.collect(), bytes: [before.as_bytes(), &self.bytes[range], after.as_bytes()].concat() }
    }

    pub(crate) fn parse(&mut self, parser: &mut Parser) -> Result<Tree> {
        loop {
            let tree = self.parse_once(parser).ok_or_else(|| Error::system("the parser gave up"))?;
            if !self.add(unread_commas(tree.root_node(), &self.bytes)) {
                return Ok(tree);
            }
        }
    }

    fn parse_once(&self, parser: &mut Parser) -> Option<Tree> {
        let closers = self.added.iter().rev().map(|(around, _, close)| (around.end, *close));
        let mut added: Vec<_> =
            closers.chain(self.added.iter().map(|(around, open, _)| (around.start, *open))).collect();
        added.retain(|(_, token)| !token.is_empty());
        added.sort_by_key(|(at, _)| *at);
        let (mut shown, mut removals) = (Vec::with_capacity(self.bytes.len()), Vec::new());
        let (mut copied, mut place) = (0, Point::default());
        for (at, token) in added {
            let between = &self.bytes[copied..at];
            shown.extend_from_slice(between);
            shown.extend_from_slice(token.as_bytes());
            (copied, place) = (at, advance(place, between));
            removals.push(InputEdit {
                start_byte: at,
                old_end_byte: at + token.len(),
                new_end_byte: at,
                start_position: place,
                old_end_position: advance(place, token.as_bytes()),
                new_end_position: place,
            });
        }
        shown.extend_from_slice(&self.bytes[copied..]);
        // The system headers at the top are blank, and the lexer would be slow to find that out.
        let (start_byte, end_byte) = (shown.len() - shown.trim_ascii_start().len(), shown.len());
        let start_point = advance(Point::default(), &shown[..start_byte]);
        let end_point = advance(start_point, &shown[start_byte..]);
        parser.set_included_ranges(&[tree_sitter::Range { start_byte, end_byte, start_point, end_point }]).ok()?;
        let mut tree = parser.parse(&shown, None)?;
        removals.iter().for_each(|removal| tree.edit(removal));
        Some(tree)
    }
}

fn advance(from: Point, text: &[u8]) -> Point {
    let rows = text.iter().filter(|byte| **byte == b'\n').count();
    let columns = text.iter().rev().take_while(|byte| **byte != b'\n').count();
    Point::new(from.row + rows, if rows == 0 { from.column + columns } else { columns })
}
