//! Telling a test that judges itself. It prints times, which no oracle should compare.

use std::path::Path;

use crate::server::Run;

/// A header of each framework, and words of its closing report. A program may include one without running any test.
const FRAMEWORKS: [(&str, &[&str]); 7] = [
    ("gtest.h", &["[==========] "]),
    ("cmocka.h", &["[==========] "]),
    ("catch.hpp", CATCH),
    ("catch_amalgamated.hpp", CATCH),
    ("catch_test_macros.hpp", CATCH),
    ("doctest.h", &["[doctest] "]),
    ("unity_internals.h", &[" Failures "]),
];
const CATCH: &[&str] = &["All tests passed", "test cases: "];

/// The words by which the frameworks among these headers report.
pub(crate) fn reports(headers: &[&Path]) -> Vec<&'static str> {
    let included = FRAMEWORKS.iter().filter(|(name, _)| headers.iter().any(|header| header.ends_with(name)));
    included.flat_map(|(_, words)| *words).copied().collect()
}

/// Whether a run of a test program without a framework says that it has failed. A driver may also end with another
/// status than 0 because it was given a bad input on purpose.
pub(crate) fn has_failed(run: &Run) -> bool {
    !run.passes() && has_reported(&["FAIL", ": Assertion "], run)
}

pub(crate) fn has_reported(reports: &[&str], run: &Run) -> bool {
    reports
        .iter()
        .any(|words| [&run.output, &run.stderr].iter().any(|said| String::from_utf8_lossy(said).contains(words)))
}
