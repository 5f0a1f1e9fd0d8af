//! The ways in which people write a matrix's cells.

pub(super) enum Mark {
    Zero,
    /// It means 0, unless the table spells its zeros out. Then it is a missing value, as pandas writes one.
    Blank,
    One,
    Unknown,
}

pub(super) fn mark(cell: &str) -> Option<Mark> {
    match cell {
        "" => Some(Mark::Blank),
        "0" | "-" | "–" => Some(Mark::Zero),
        "1" | "x" | "X" | "×" | "*" => Some(Mark::One),
        "?" => Some(Mark::Unknown),
        _ if cell.eq_ignore_ascii_case("true") => Some(Mark::One),
        _ if cell.eq_ignore_ascii_case("false") => Some(Mark::Zero),
        _ => match cell.replace(',', ".").parse::<f64>() {
            Ok(0.0) => Some(Mark::Zero),
            // "1,000" may be a count of a thousand.
            Ok(1.0) if !cell.ends_with("000") => Some(Mark::One),
            _ => None,
        },
    }
}

pub(super) fn blanks_warning(count: usize) -> Option<String> {
    (count > 0).then(|| format!("the table spells out zeros, so its empty cells are unknown: {count}"))
}
