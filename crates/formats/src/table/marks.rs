//! The ways in which people write a matrix's cells.

pub(super) enum Mark {
    Zero,
    One,
    Unknown,
}

pub(super) fn mark(cell: &str) -> Option<Mark> {
    match cell {
        "0" | "" | "-" | "–" => Some(Mark::Zero),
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
