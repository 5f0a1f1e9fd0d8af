//! Tests as `robot --test` selects them.

use std::collections::{HashMap, HashSet};

use suitelab_model::Dataset;

/// The column of `tests.csv` with a test's full name as its `.robot` file writes it, where some test ran under another.
pub const ROBOT_NAME: &str = "robot_name";
/// The column that says `no` for a test that was not found in its `.robot` file.
pub const ROBOT_NAME_CHECKED: &str = "robot_name_checked";

/// The name that `--test` is compared with.
pub(super) fn name(dataset: &Dataset, test: usize) -> &str {
    let written = dataset.attributes.get(ROBOT_NAME).map(|cells| &cells[test]);
    written.filter(|name| !name.is_empty()).unwrap_or(&dataset.tests[test])
}

pub(super) fn option(name: &str) -> String {
    let escape = |(at, letter)| match (at, letter) {
        (_, '*' | '?' | '[') | (0, '-') => format!("[{letter}]"),
        _ => letter.to_string(),
    };
    format!("--test {}", name.char_indices().map(escape).collect::<String>())
}

/// Pairs of a chosen test and one that was left out, but which its name matches.
pub(super) fn twins<'a>(dataset: &'a Dataset, tests: &[usize]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let by_form: HashMap<String, usize> = tests.iter().map(|&test| (form(name(dataset, test)), test)).collect();
    let chosen: HashSet<usize> = tests.iter().copied().collect();
    (0..dataset.tests.len()).filter(move |other| !chosen.contains(other)).filter_map(move |other| {
        let full = form(name(dataset, other));
        let short = full.rsplit('.').next().unwrap_or_default();
        Some((*by_form.get(&full).or_else(|| by_form.get(short))?, other))
    })
}

/// Where it is not sure that exactly the chosen tests run.
pub(super) fn doubts(dataset: &Dataset, tests: &[usize]) -> Vec<String> {
    let namesake = twins(dataset, tests).next().map(|(test, other)| {
        let [test, other] = [test, other].map(|test| &dataset.tests[test]);
        format!("Robot Framework has one name for \"{test}\" and \"{other}\", so it cannot run one without the other")
    });
    let checked = dataset.attributes.get(ROBOT_NAME_CHECKED);
    let unchecked = tests.iter().find(|&&test| checked.is_some_and(|cells| cells[test] == "no")).map(|&test| {
        format!(
            "\"{}\" was not found in its .robot file. If such a test's name holds a variable, it will not run; make \
             the dataset in the folder where robot is started",
            dataset.tests[test]
        )
    });
    namesake.into_iter().chain(unchecked).collect()
}

/// Case is folded as Python does it, for which `ß` is `ss`.
fn form(name: &str) -> String {
    let letters = name.chars().filter(|&letter| !letter.is_whitespace() && letter != '_');
    letters.flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}
