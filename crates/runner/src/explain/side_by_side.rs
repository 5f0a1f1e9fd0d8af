//! Two outputs in two columns, from just before their first difference.

use diffy::{DiffOptions, Line};
use unicode_width::UnicodeWidthStr;

use crate::printable::{pieces, printable};

const ROWS: usize = 12;
const ROWS_BEFORE: usize = 2;
/// Only so many lines are aligned, since the time for that grows with the square of their number.
const ALIGNED_LINES: usize = 200;
/// A long line is shown from about this many columns before its difference.
const LEAD: usize = 16;

/// The part of two outputs that shows how they differ. All its text is [safe to print](crate::printable).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideBySide {
    /// How many lines come before the rows. They are the same on both sides.
    pub lines_before: usize,
    /// The lines, aligned.
    pub rows: Vec<Row>,
    /// How many lines of each side come after the rows.
    pub lines_after: [usize; 2],
    /// The offset of the first byte that differs, or that only one side has.
    pub first_difference: Option<usize>,
}

/// A line of one side or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The left line, padded to the column's width.
    pub left: String,
    /// As `sdiff` marks rows: a space if the lines are equal, `|` if they differ, `<` or `>` for a line of one side.
    pub mark: char,
    /// The right line.
    pub right: String,
}

type Pair<'a> = [Option<&'a [u8]>; 2];

impl SideBySide {
    /// The width of a column, in a terminal's cells.
    pub const WIDTH: usize = 44;

    /// Lays out two outputs.
    pub fn new(left: &[u8], right: &[u8]) -> Self {
        let first_difference = (left != right).then(|| common_start(left, right));
        let common_lines = left[..first_difference.unwrap_or(0)].iter().filter(|byte| **byte == b'\n').count();
        let lines_before = common_lines.saturating_sub(ROWS_BEFORE);
        let before = lines(left).take(common_lines).skip(lines_before).map(|line| [Some(line); 2]);
        let rest = [left, right].map(|side| lines(side).skip(common_lines).take(ALIGNED_LINES).collect::<Vec<_>>());
        let pairs: Vec<Pair<'_>> = before.chain(align(&rest)).take(ROWS).collect();
        let lines_after = [(0, left), (1, right)]
            .map(|(at, side)| lines(side).count() - lines_before - pairs.iter().filter_map(|pair| pair[at]).count());
        Self { lines_before, rows: pairs.into_iter().map(row).collect(), lines_after, first_difference }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn common_start(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

/// Pairs the lines that are equal, and between those, each changed line with the one that took its place.
fn align<'a>(sides: &[Vec<&'a [u8]>; 2]) -> Vec<Pair<'a>> {
    let texts = sides.each_ref().map(|lines| lines.concat());
    let patch = DiffOptions::new().set_context_len(ALIGNED_LINES).create_patch_bytes(&texts[0], &texts[1]);
    let Some(hunk) = patch.hunks().first() else { return sides[0].iter().map(|&line| [Some(line); 2]).collect() };
    let [mut left, mut right] = sides.each_ref().map(|lines| lines.iter().copied());
    let is_equal = |line: &Line<'_, [u8]>| matches!(line, Line::Context(_));
    let mut pairs = Vec::new();
    for run in hunk.lines().chunk_by(|line, next| is_equal(line) == is_equal(next)) {
        let on_left = run.iter().filter(|line| !matches!(line, Line::Insert(_))).count();
        let on_right = run.iter().filter(|line| !matches!(line, Line::Delete(_))).count();
        for at in 0..on_left.max(on_right) {
            pairs
                .push([(at < on_left).then(|| left.next()).flatten(), (at < on_right).then(|| right.next()).flatten()]);
        }
    }
    pairs
}

fn row(pair: Pair<'_>) -> Row {
    let (mark, start, shows_ends) = match pair {
        [Some(left), Some(right)] if left == right => (' ', 0, false),
        // Without their line ends, lines that differ only in white space at the end would look alike.
        [Some(left), Some(right)] => ('|', start_for(left, right), left.trim_ascii_end() == right.trim_ascii_end()),
        [Some(_), None] => ('<', 0, false),
        [None, _] => ('>', 0, false),
    };
    let [left, right] = pair.map(|line| {
        let rest = &line.unwrap_or_default()[start..];
        cell(if shows_ends { rest } else { rest.strip_suffix(b"\n").unwrap_or(rest) }, start > 0)
    });
    let padding = " ".repeat(SideBySide::WIDTH.saturating_sub(left.width()));
    Row { left: left + &padding, mark, right }
}

/// The byte from which two lines are shown, so that their first difference fits into the column.
fn start_for(left: &[u8], right: &[u8]) -> usize {
    let difference = common_start(left, right);
    let fits = |start: usize, columns: usize| printable(&left[start..difference]).width() <= columns;
    if difference <= SideBySide::WIDTH && fits(0, SideBySide::WIDTH - LEAD / 2 - 4) {
        return 0;
    }
    let starts_character = |start: &usize| left.get(*start).is_none_or(|byte| byte & 0xc0 != 0x80);
    let mut starts = (difference.saturating_sub(LEAD)..difference).filter(starts_character);
    starts.find(|&start| fits(start, LEAD)).unwrap_or(difference)
}

/// As much of a line as fits into a column. Dots stand for what is cut off at either end.
fn cell(line: &[u8], is_continued: bool) -> String {
    const MOST_BYTES: usize = 4 * (SideBySide::WIDTH + 1);
    let mut cell = String::from(if is_continued { "…" } else { "" });
    for piece in pieces(&line[..line.len().min(MOST_BYTES)]).map(|piece| piece.shown()) {
        if cell.width() + piece.width() >= SideBySide::WIDTH {
            return cell + "…";
        }
        cell += &piece;
    }
    cell
}

#[cfg(test)]
mod tests {
    use suitelab_model::Seed;

    use super::*;

    #[track_caller]
    fn check(left: impl AsRef<[u8]>, right: impl AsRef<[u8]>, expected: &[&str]) {
        let rows = SideBySide::new(left.as_ref(), right.as_ref()).rows;
        let rows: Vec<_> = rows.iter().map(|row| format!("{}{}{}", row.left.trim_end(), row.mark, row.right)).collect();
        assert_eq!(rows, expected);
    }

    #[test]
    fn lines_are_aligned_from_just_before_the_first_difference() {
        check("1\n2\n3\n4\n5\n6\n", "1\n2\n3\nnew\n4\nfive\n6\n", &["2 2", "3 3", ">new", "4 4", "5|five", "6 6"]);
        check("a\n", "", &["a<"]);
        check("a\n", "a\n", &["a a"]);
        check("", "", &[]);
    }

    #[test]
    fn a_difference_that_cannot_be_seen_is_spelled_out() {
        check("a\n", "a", &[r"a\n|a"]);
        check("a\n", "a \r\n", &[r"a\n|a \r\n"]);
        check(b"\x1b[1m\xff", b"\x1b[1m\0", &[r"\x1b[1m\xff|\x1b[1m\x00"]);
    }

    #[test]
    fn a_difference_far_into_a_line_is_in_view() {
        let line = |middle: &str| format!("{}{middle}{}", "日".repeat(100_000), "x".repeat(100_000));
        let shown = |middle: &str| format!("…日日日日日{middle}{}…", "x".repeat(31));
        check(line("1"), line("2"), &[&format!("{}|{}", shown("1"), shown("2"))]);
    }

    #[test]
    fn any_two_outputs_that_differ_show_it_within_the_columns() {
        let pieces: [&[u8]; 8] = [b"\n", b"\n", b"a", b"b", b"\x1b", b"\x80", "日".as_bytes(), &[b'x'; 30]];
        let mut rng = Seed::new(1).rng();
        for _ in 0..2000 {
            let mut draw = |most| (0..rng.below(most)).flat_map(|_| pieces[rng.below(8)]).copied().collect::<Vec<u8>>();
            let common = draw(30);
            let [left, right] = [draw(60), draw(60)].map(|rest| [common.clone(), rest].concat());
            let rows = SideBySide::new(&left, &right).rows;
            let first = rows.iter().find(|row| row.mark != ' ');
            assert_eq!(first.is_some(), left != right);
            assert!(first.is_none_or(|row| row.mark != '|' || row.left.trim_end() != row.right), "{first:?}");
            assert!(
                rows.iter().all(|row| row.left.width() == SideBySide::WIDTH && row.right.width() <= SideBySide::WIDTH)
            );
        }
    }
}
