//! Fits a table to pages: wraps its text, then cuts it by columns and by rows. Widths are in characters.

use std::ops::Range;

use super::text::{length, spell, wrap};
use crate::{Cell, Table};

/// A table this wide shrinks to about 6.5 pt in the standard article class, whose lines are narrow.
const PAGE_WIDTH: usize = 104;
/// The space between two columns.
const GAP: usize = 2;
/// The widths at which text wraps, in order of preference.
const ROOMS: [usize; 5] = [60, 44, 32, 24, 18];
/// Text wraps here in a table that is cut by columns in any case.
const CUT_ROOM: usize = 32;

/// Each cell's lines, spelt but not yet escaped.
pub(super) struct Layout {
    pub(super) header: Vec<Vec<String>>,
    pub(super) rows: Vec<Vec<Vec<String>>>,
    widths: Vec<usize>,
}

impl Layout {
    pub(super) fn new(table: &Table) -> Self {
        let mut layouts = ROOMS.iter().map(|&room| Self::wrapped(table, room));
        let fitting = layouts.find(|layout| layout.width(0..table.header.len()) <= PAGE_WIDTH);
        fitting.unwrap_or_else(|| Self::wrapped(table, CUT_ROOM))
    }

    fn wrapped(table: &Table, room: usize) -> Self {
        let lines = |cell: &Cell| match cell.has_words() {
            true => wrap(&spell(&cell.shown_with_notes()), room),
            false => vec![cell.shown()],
        };
        let rows: Vec<Vec<_>> = table.rows.iter().map(|row| row.iter().map(lines).collect()).collect();
        let (header, widths) = (table.header.iter().enumerate())
            .map(|(column, name)| {
                let name = spell(name);
                let body = rows.iter().flat_map(|row| &row[column]).map(|line| length(line)).max().unwrap_or(0);
                // A heading takes about three lines before it widens its column.
                let heading = name.split(' ').map(length).fold(length(&name) / 3 + 3, usize::max).min(room);
                let lines = wrap(&name, body.max(heading));
                let width = lines.iter().map(|line| length(line)).fold(body, usize::max);
                (lines, width)
            })
            .unzip();
        Self { header, rows, widths }
    }

    fn width(&self, columns: Range<usize>) -> usize {
        self.widths[columns].iter().map(|width| width + GAP).sum()
    }

    /// The columns of each part. All start with those that name the rows: the first, and the text after it.
    pub(super) fn panels(&self, numeric: &[bool]) -> Vec<Vec<usize>> {
        let columns = self.widths.len();
        let naming = |&column: &usize| !numeric[column] && self.width(0..column + 1) <= PAGE_WIDTH / 2;
        let names = 1 + (1..columns.min(3)).take_while(naming).count();
        let room = PAGE_WIDTH.saturating_sub(self.width(0..names));
        let sizes: Vec<usize> = self.widths[names..].iter().map(|width| width + GAP).collect();
        let panel = |run: Range<usize>| (0..names).chain(run.map(|column| column + names)).collect();
        runs(&sizes, room).into_iter().map(panel).collect()
    }
}

/// Cuts `sizes` into the fewest runs within `room`, as even as may be. A size beyond the room stands alone, and no
/// sizes give one empty run.
pub(super) fn runs(sizes: &[usize], room: usize) -> Vec<Range<usize>> {
    let filled = |room: usize| {
        let (mut runs, mut start, mut used) = (Vec::new(), 0, 0);
        for (at, size) in sizes.iter().enumerate() {
            if used + size > room && at > start {
                runs.push(start..at);
                (start, used) = (at, 0);
            }
            used += size;
        }
        runs.push(start..sizes.len());
        runs
    };
    let fewest = filled(room);
    (1..room).map(filled).find(|runs| runs.len() == fewest.len()).unwrap_or(fewest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_few_and_even() {
        assert_eq!(runs(&[1; 11], 10), [0..6, 6..11]);
        assert_eq!(runs(&[2, 30, 2, 2], 10), [0..1, 1..2, 2..4]);
        assert_eq!(runs(&[], 10).len(), 1);
    }
}
