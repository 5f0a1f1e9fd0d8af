//! Matching the rows of one file to the dataset's tests.

use std::collections::HashMap;

use suitelab_model::words::first_few;
use suitelab_model::{Error, Result, canonical_name};

/// For each of `tests`, its place among `rows`. Both must hold the same names, in spellings that are equal in Unicode.
pub(super) fn join(tests: &[String], rows: &[String]) -> Result<Vec<usize>> {
    let mut free: HashMap<&str, usize> = rows.iter().map(String::as_str).zip(0..).collect();
    // The first release wrote two such spellings as two tests, so the exact ones are matched first.
    let exact: Vec<Option<usize>> = tests.iter().map(|test| free.remove(test.as_str())).collect();
    let left = rows.iter().zip(0..).filter(|(row, _)| free.contains_key(row.as_str()));
    let mut free: HashMap<_, usize> = left.map(|(row, place)| (canonical_name(row), place)).collect();
    let places = tests.iter().zip(exact).map(|(test, exact)| exact.or_else(|| free.remove(&*canonical_name(test))));
    let places: Vec<Option<usize>> = places.collect();

    let mut is_taken = vec![false; rows.len()];
    places.iter().flatten().for_each(|&place| is_taken[place] = true);
    let missing = tests.iter().zip(&places).filter(|(_, place)| place.is_none()).map(|(test, _)| test);
    let strangers = rows.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(row, _)| row);
    let problems = [listing("it has no row for", missing), listing("only this file has", strangers)];
    let problems: Vec<String> = problems.into_iter().flatten().collect();
    if problems.is_empty() {
        return Ok(places.into_iter().flatten().collect());
    }
    let help = "files join by test name, so spell each alike, and give a row also to a test that covers nothing; \
                lines of a .txt file are t1, t2, … unless tests.csv names them";
    Err(Error::input(problems.join("; ")).help(help))
}

fn listing<'a>(problem: &str, names: impl Iterator<Item = &'a String>) -> Option<String> {
    const SHOWN: usize = 8;
    // The debug form spells out a no-break space.
    let names: Vec<String> = names.map(|name| format!("{name:?}")).collect();
    (!names.is_empty()).then(|| format!("{problem} {}", first_few(&names, SHOWN)))
}
