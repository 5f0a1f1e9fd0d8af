//! Valid C and C++ that the grammars lack, or that the compiler may evaluate. Measuring checks the probes and the
//! schemata against the plain build, and the audit checks mutants against builds of their own.

use suitelab_model::Dataset;
use suitelab_model::details::MutantStatus;
use suitelab_runner::Options;

use crate::fixture::{fault, measure_one, subject};

const GCC: [&str; 2] = ["cc", "c++"];
const CONSTEXPR_11: &str = include_str!("programs/constexpr11.cpp");
const ELISION: &str = include_str!("programs/elision.cpp");

/// Measures a program on the arguments 0, 1 and 5, and audits so many mutants.
pub(super) fn measured([c, cpp]: [&str; 2], standard: &str, source: &str, rest: &str, audit: usize) -> Dataset {
    let (file, compiler) = if standard.contains("++") { ("a.cpp", cpp) } else { ("a.c", c) };
    let tests = ["0", "1", "5"].map(|input| format!("[[tests]]\nargs = ['{input}']\n")).concat();
    let manifest =
        format!("sources = ['{file}']\ncompiler = '{compiler}'\nflags = ['-std={standard}']\n{rest}\n{tests}");
    let mut options = Options::default();
    options.audit = audit;
    let dataset = measure_one(&subject(&manifest, &[(file, source)]), &options).unwrap();
    assert!(dataset.details.audit.iter().all(|cell| cell.agrees), "{:?}", dataset.details.audit);
    dataset
}

/// The line that has this text, from 1.
pub(super) fn line_of(source: &str, text: &str) -> u32 {
    source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

/// Whether some test covers the line, and whether one kills a mutant on it.
pub(super) fn is_tested(dataset: &Dataset, line: u32) -> (bool, bool) {
    let has = |matrix: &suitelab_model::Matrix| {
        let is_on_line = |name: &String| name.split(':').nth(1) == Some(&line.to_string());
        matrix.columns().iter().zip(matrix.column_counts()).any(|(name, tests)| tests > 0 && is_on_line(name))
    };
    (has(dataset.criterion("line").unwrap()), dataset.kills.as_ref().is_some_and(has))
}

/// Nothing is skipped, and the lines with these texts are covered and have killed mutants.
fn check(compilers: [&str; 2], standard: &str, source: &str, texts: &[&str]) -> Dataset {
    let dataset = measured(compilers, standard, source, "", 8);
    assert_eq!(dataset.details.skipped, []);
    for text in texts {
        assert_eq!(is_tested(&dataset, line_of(source, text)), (true, true), "{text}");
    }
    dataset
}

fn invalid(dataset: &Dataset) -> Vec<(u32, &str)> {
    let mutants = dataset.details.mutants.iter().filter(|mutant| mutant.status == MutantStatus::Invalid);
    mutants.map(|mutant| (mutant.line, &*mutant.replacement)).collect()
}

fn gnu_c(compilers: [&str; 2]) {
    let texts = ["goto *table", "acc += 2", "goto *(", "3 ... 9", "case 1: case 2", "default: if", "__real__"];
    assert_eq!(invalid(&check(compilers, "gnu11", include_str!("programs/gnu.c"), &texts)), []);
}

fn cpp_syntax(compilers: [&str; 2], standard: &str) {
    let texts = ["at(i) = 0", "->operator[]", "Box::*get", "return (*row)", "? throw", "thrown * 2"];
    let dataset = check(compilers, standard, include_str!("programs/syntax.cpp"), &texts);
    assert_eq!(invalid(&dataset), []);
    let mut requirements = dataset.details.requirements.iter();
    assert!(requirements.any(|column| column.criterion == "def" && column.text == "row"));
}

fn constants(compilers: [&str; 2]) {
    let old = check(compilers, "c++11", CONSTEXPR_11, &["bool odd", "int size", "int sum", "&larger"]);
    // With these, `size(1)` is not positive, so the assertion fails.
    let line = line_of(CONSTEXPR_11, "int size");
    let on_line: Vec<&str> =
        invalid(&old).into_iter().filter(|mutant| mutant.0 == line).map(|mutant| mutant.1).collect();
    assert_eq!(on_line, ["n - 1", "n % 1", "-n", "~n"]);
    let texts = ["n > most", "sum += i", "auto twice", "auto key", "auto label"];
    check(compilers, "c++17", include_str!("programs/constexpr17.cpp"), &texts);
}

fn coroutines(compilers: [&str; 2]) {
    let texts = ["co_yield", "if (co_await"];
    assert_eq!(invalid(&check(compilers, "c++20", include_str!("programs/coroutine.cpp"), &texts)), []);
}

/// A version that changes nothing must not be told from the original by a copy that its build adds.
fn elision(compilers: [&str; 2]) {
    let line = line_of(ELISION, "unused");
    let harmless = fault("harmless", "a.cpp", line as usize, "3", "4");
    let dataset = measured(compilers, "c++17", ELISION, &harmless, 100);
    assert_eq!(dataset.details.skipped, []);
    assert_eq!(dataset.faults.as_ref().unwrap().column_counts(), [0]);
    assert!(dataset.details.mutants.iter().any(|mutant| mutant.line == line));
    assert!(!is_tested(&dataset, line).1);
    assert_eq!(is_tested(&dataset, line_of(ELISION, "tally.n =")), (true, true));
}

#[test]
fn gnu_c_is_measured() {
    gnu_c(GCC);
}

#[test]
fn what_the_cpp_grammar_misreads_is_measured() {
    cpp_syntax(GCC, "c++98");
    cpp_syntax(GCC, "c++20");
}

#[test]
fn a_mutant_of_constexpr_code_also_changes_what_the_compiler_computes() {
    constants(GCC);
}

#[test]
fn coroutines_are_measured() {
    coroutines(GCC);
}

#[test]
fn a_returned_variable_is_still_built_in_place() {
    elision(GCC);
}

#[test]
#[ignore = "needs clang-19"]
fn all_constructs_are_measured_under_clang() {
    let clang = ["clang-19", "clang++-19"];
    gnu_c(clang);
    cpp_syntax(clang, "c++98");
    constants(clang);
    coroutines(clang);
    elision(clang);
}

#[test]
#[ignore = "needs clang-19"]
fn clang_covers_and_counts_what_gcc_does() {
    // A temporary in a condition, and `&&` outside one, make clang compute a value where it would otherwise jump.
    let source = "extern \"C\" int printf(const char *, ...);
        constexpr int depth(int n) { return n ? 1 + depth(n - 1) : 0; }
        struct Held { int n; ~Held() {} };
        int main(int, char **argv) { int n = *argv[1] - '0';
            bool between = n > 0 && n < 3;
            if (Held{n}.n > 2) n = -n;
            int deep = depth(9 << 1);
            printf(\"%d %d %d\", n, between, deep); }";
    let [gcc, clang] = [GCC, ["clang-19", "clang++-19"]]
        .map(|compilers| measured(compilers, "c++17", source, "operators = ['bitwise']", 0));
    assert_eq!(gcc.criterion("branch").unwrap().column_counts(), [3, 3, 1, 2]);
    assert_eq!((gcc.criteria, gcc.costs, gcc.kills), (clang.criteria, clang.costs, clang.kills));
}

#[test]
fn a_constexpr_function_is_covered_as_an_ordinary_one_is() {
    let ordinary = CONSTEXPR_11.replace("constexpr", "inline").replace("static_assert", "//").replace("size(2)", "3");
    let cover = |standard, source| measured(GCC, standard, source, "mutants.sample = 0", 0);
    let expected = cover("c++11", &ordinary);
    for standard in ["c++11", "c++14"] {
        let found = cover(standard, CONSTEXPR_11);
        assert_eq!((&found.criteria, &found.costs), (&expected.criteria, &expected.costs), "{standard}");
    }
}

#[test]
fn a_mutant_whose_arm_fails_for_a_reason_of_the_schemata_is_valid() {
    // Nothing shows the parser that the fourth line declares, so its arms hide `row` from the fifth.
    let source = "extern \"C\" int printf(const char *, ...); int other(int row) { return 0; }
        int main(int n, char **argv) {
            __int128_t grid[1][2] = {{n, n}};
            __int128_t (*row)[2] = grid;
            n = row[0][0] + n;
            printf(\"%d %g\", n, __builtin_inf() + __builtin_inf());
        }";
    let dataset = measured(GCC, "c++17", source, "operators = ['arithmetic', 'deletion']", 100);
    assert_eq!(invalid(&dataset), [(4, ";"), (6, "__builtin_inf() % __builtin_inf()")]);
    assert_eq!(is_tested(&dataset, 5), (true, true));
}

#[test]
fn a_mutant_is_not_killed_by_a_line_number_that_only_the_schemata_change() {
    let source = "extern \"C\" int printf(const char *, ...);
        int line(int at = __builtin_LINE()) { return at; }
        int main(int, char **) { int at = line() * 1;
            printf(\"%d %d\", at, line() * 1); }";
    let dataset = measured(GCC, "c++17", source, "operators = ['arithmetic']", 100);
    assert_eq!(dataset.kills.unwrap().column_counts(), [3, 3, 0, 3, 3, 3, 0, 3]);
}
