//! Measuring, wrapping and shortening text.
//!
//! Text is measured in DejaVu Sans, the widest of the fonts that the SVG names, so it fits in any of them.

use std::sync::LazyLock;

pub(crate) use plotters::style::text_anchor::HPos;
use plotters::style::text_anchor::{Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, IntoFont, TextStyle, register_font};

use super::palette::INK;
use super::units;

const FAMILY: &str = "suitelab";

/// The size of ticks, legends and names, in pixels.
pub(crate) const NORMAL: f64 = 12.0;
/// The size of the values on bars.
pub(crate) const SMALL: f64 = 10.0;
/// The size of an axis's label.
pub(crate) const LARGE: f64 = 13.0;

/// Text whose left, centre or right lies at its point, and whose lines are centred on it as a block.
pub(crate) fn font(size: f64, anchor: HPos) -> TextStyle<'static> {
    (FAMILY, units(size)).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center))
}

/// The distance between lines of text.
pub(crate) fn leading(size: f64) -> f64 {
    size * 1.25
}

pub(crate) fn height(lines: &str, size: f64) -> f64 {
    lines.lines().count() as f64 * leading(size)
}

/// The width of the widest line.
pub(crate) fn width(lines: &str, size: f64) -> f64 {
    lines.lines().map(|line| line_width(line, size)).fold(0.0, f64::max)
}

fn line_width(text: &str, size: f64) -> f64 {
    // plotters sizes a font by its line, which in DejaVu Sans is 1.164 em.
    static THOUSAND_EM: LazyLock<FontDesc<'static>> = LazyLock::new(|| {
        assert!(register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular()).is_ok(), "the bundled font is valid");
        FontDesc::new(FontFamily::Name(FAMILY), 1164.0, FontStyle::Normal)
    });
    let (measured, _) = THOUSAND_EM.box_size(text).expect("the font is registered");
    // East Asian scripts and emoji are not in the font. They measure 0.6 em and are drawn 1 em wide or more.
    let wide = text.chars().filter(|&character| character >= '\u{2E80}').count();
    (f64::from(measured) / 1000.0 + 0.5 * wide as f64) * size
}

pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// The parts of `text` after which a line may end. A slash after a capital, as in "MC/DC", is within a word.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    text.split_inclusive(move |character| {
        let after_capital = std::mem::replace(&mut before, character).is_uppercase();
        matches!(character, ' ' | '-' | '_') || (character == '/' && !after_capital)
    })
}

/// `text` in at most `most` lines no wider than `room`. If it needs more, the last loses its middle, since long
/// names mostly differ at their ends.
pub(crate) fn wrap(text: &str, size: f64, room: f64, most: usize) -> String {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while lines.len() + 1 < most && !rest.is_empty() {
        let (line, after) = rest.split_at(line_end(rest, size, room));
        lines.push(printable(line.trim_end()));
        rest = after.trim_start();
    }
    if !rest.is_empty() {
        lines.push(shorten(rest, size, room));
    }
    lines.join("\n")
}

/// The length of the first line of `text`: whole words if one fits, and never nothing.
fn line_end(text: &str, size: f64, room: f64) -> usize {
    let paragraph = text.lines().next().unwrap_or(text);
    let fits = |end: &usize| width(paragraph[..*end].trim_end(), size) <= room;
    let word_ends = words(paragraph).scan(0, |end, word| {
        *end += word.len();
        Some(*end)
    });
    let mut character_ends = paragraph.char_indices().map(|(at, character)| at + character.len_utf8());
    let first = character_ends.next().unwrap_or(text.len());
    word_ends.take_while(fits).last().or_else(|| character_ends.take_while(fits).last()).unwrap_or(first)
}

/// `text` on one line no wider than `room`, without its middle if need be.
pub(crate) fn shorten(text: &str, size: f64, room: f64) -> String {
    let text = printable(text);
    if width(&text, size) <= room {
        return text;
    }
    let characters: Vec<char> = text.chars().collect();
    (0..characters.len())
        .map(|kept| {
            let (start, end) = (&characters[..kept / 2], &characters[characters.len() - kept.div_ceil(2)..]);
            start.iter().chain(&['…']).chain(end).collect::<String>()
        })
        .take_while(|short| width(short, size) <= room)
        .last()
        .unwrap_or_default()
}

/// `text` with spaces for line ends and for the characters that XML forbids.
pub(super) fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}'), " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_as_the_font_declares() {
        // A digit of DejaVu Sans advances 1303 of 2048 units.
        assert!((width("0000", 12.0) - 4.0 * 12.0 * 1303.0 / 2048.0).abs() < 0.05);
    }

    #[test]
    fn wraps_at_words_then_characters_then_drops_the_middle() {
        assert_eq!(wrap("number of digits", 12.0, 70.0, 3), "number of\ndigits");
        assert_eq!(wrap("S1\r\nr = 1", 12.0, 200.0, 3), "S1\nr = 1");
        assert_eq!(wrap("0123456789", 12.0, 31.0, 3), "0123\n4567\n89");
        assert_eq!(wrap("0123456789", 12.0, 45.0, 1), "01…89");
        assert_eq!(wrap("on MC/DC a/bcd", 12.0, 58.0, 3), "on\nMC/DC a/\nbcd");
        assert!(wrap(" ", 12.0, 45.0, 2).is_empty());
    }
}
