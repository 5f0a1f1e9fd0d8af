//! The list of a paper's tables and figures, each with the link to its counterpart.

use std::collections::BTreeMap;

use suitelab_render::{Caption, Cell, Table};

use super::Drawn;
use crate::exhibits::Shown;

/// A study's exhibit that bears a paper's number.
type Counterpart<'a> = (&'a Drawn<'a>, &'a Shown);

/// One table for each chapter, with one row for each number.
pub(super) fn tables(studies: &[&Drawn], audits: &BTreeMap<String, String>) -> Vec<(Caption, Table)> {
    let mut numbers: BTreeMap<Order, Vec<Counterpart>> = BTreeMap::new();
    for &study in studies {
        for shown in study.shown.iter().filter(|shown| shown.is_first) {
            let Some(number) = &shown.number else { continue };
            numbers.entry(Order::of(number)).or_default().push((study, shown));
        }
    }
    let mut numbers: Vec<(Order, Vec<Counterpart>)> = numbers.into_iter().collect();
    // The link leads to a counterpart that has both sets of values, if there is one.
    numbers.iter_mut().for_each(|(_, counterparts)| counterparts.sort_by_key(|(_, shown)| !shown.piece.has_printed));

    let chapter = |numbers: &[(Order, Vec<Counterpart>)]| {
        let caption = match numbers[0].0.chapter {
            Some(chapter) => Caption::new(format!("chapter-{chapter}"), format!("Chapter {chapter}")),
            None => Caption::new(format!("numbers-{}", studies[0].folder), "Tables and figures"),
        };
        let rows: Vec<[Cell; 4]> =
            numbers.iter().map(|(order, counterparts)| row(&order.number, counterparts, audits)).collect();
        let columns: Vec<usize> = (0..4).filter(|&at| rows.iter().any(|row| !row[at].shown().is_empty())).collect();
        let mut table = Table::new(columns.iter().map(|&at| ["Number", "Our counterpart", "Also in", "Audit"][at]));
        for row in rows {
            table.row(columns.iter().map(|&at| row[at].clone()));
        }
        (caption, table)
    };
    numbers.chunk_by(|a, b| a.0.chapter == b.0.chapter).map(chapter).collect()
}

fn row(number: &str, counterparts: &[Counterpart], audits: &BTreeMap<String, String>) -> [Cell; 4] {
    let (study, shown) = counterparts[0];
    let other = counterparts.iter().find(|(other, _)| other.folder != study.folder);
    let printed = if shown.piece.has_printed { "with the printed values" } else { "no printed values beside it" };
    [
        Cell::text(number.replace(' ', "\u{a0}")).link(study.link_to(shown)),
        Cell::text(&shown.title).note(printed),
        other.map_or(Cell::text(""), |(study, shown)| Cell::text(study.folder).link(study.link_to(shown))),
        audits.get(number).map_or(Cell::text(""), |link| Cell::text("audit").link(link)),
    ]
}

/// By chapter, tables before figures, then by the further numbers: 4.9 comes before 4.10.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    chapter: Option<u64>,
    is_figure: bool,
    parts: Vec<u64>,
    number: String,
}

impl Order {
    fn of(number: &str) -> Self {
        let parts: Vec<u64> =
            number.split(|letter: char| !letter.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect();
        let chapter = parts.first().copied().filter(|_| parts.len() > 1);
        Self { chapter, is_figure: number.starts_with("Figure"), parts, number: number.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["Table 4.9", "Table 4.10", "Table 4.12 (a)", "Table 4.12 (b)", "Figure 4.2", "Table 5.1"];
        assert!(sorted.map(Order::of).is_sorted());
    }
}
