//! Code that defeats the parser, the probes, the steps or the schemata costs only itself.

use suitelab_model::Dataset;

use super::constructs::{is_tested, measured};
use crate::fixture::fault;

const GCC: [&str; 2] = ["cc", "c++"];

fn skipped(dataset: &Dataset) -> Vec<(u32, &str, &str)> {
    dataset.details.skipped.iter().map(|entry| (entry.line, &*entry.function, &*entry.reason)).collect()
}

#[test]
fn a_statement_that_the_parser_does_not_understand_is_counted_but_not_entered() {
    let source = "int printf(const char *, ...);
        int main(int n, char **argv) {
            int cells[2] = {1, 2};
            n += cells<:1:>;
            while (cells<:0:> < n)
                cells[0] += 2;
            return printf(\"%d\", cells[0] + n) < 0;
        }";
    let dataset = measured(GCC, "gnu11", source, "", 5);
    let reason = "the parser does not understand this statement";
    assert_eq!(skipped(&dataset), [(4, "main", reason), (5, "main", reason)]);
    assert_eq!([4, 6, 7].map(|line| is_tested(&dataset, line)), [(true, false), (true, true), (true, true)]);
}

#[test]
fn a_statement_whose_probes_do_not_compile_loses_only_those_of_its_variables() {
    // A bit-field has no address, and the probes do not know those of a system header unless their width is a number.
    let source = "# 1 \"bits.h\" 1 3
        struct S { int plain, bits : sizeof(int); };
        # 3 \"a.c\" 2
        int printf(const char *, ...);
        int main(int n, char **argv) { struct S s;
            s.plain = n; s.bits = n + 1; n = s.plain;
            return printf(\"%d %d\", n, (s.bits)) < 0; }";
    let dataset = measured(GCC, "gnu11", source, "", 5);
    let reason = "the program does not build with coverage probes in this statement's variables and conditions";
    assert_eq!(skipped(&dataset), [(5, "main", reason), (6, "main", reason)]);
    let definitions =
        dataset.details.requirements.iter().filter(|column| column.criterion == "def" && column.line == 5);
    assert_eq!(
        definitions.map(|column| &column.text).collect::<Vec<_>>(),
        ["s.plain in s.plain = n", "n in n = s.plain"]
    );
    assert_eq!(dataset.criterion("statement").unwrap().column_counts(), [3; 4]);
}

#[test]
fn a_statement_that_probes_would_change_is_found_by_bisection() {
    let source = "extern \"C\" int printf(const char *, ...);
        struct Loud { operator bool() const { return false; } };
        bool operator&&(Loud, Loud) { return printf(\"both \"); }
        int main(int n, char **) {
            Loud a, b;
            n += n > 1 && n < 9;
            n += a && b;
            printf(\"%d\", n);
        }";
    let dataset = measured(GCC, "c++17", source, "", 5);
    let reason = "the program behaves differently with coverage probes in this statement's variables and conditions";
    assert_eq!(skipped(&dataset), [(7, "main", reason)]);
    assert_eq!(dataset.criterion("mcdc").unwrap().width(), 4);
    assert_eq!(is_tested(&dataset, 7), (true, true));
}

#[test]
fn a_function_that_bears_no_addition_is_left_alone_in_faulty_versions_too() {
    // GCC refuses a call of any unknown function in a function that is safe for transactions.
    let source = "int printf(const char *, ...);
        __attribute__((transaction_safe)) int twice(int n) { return n + n; }
        int main(int n, char **argv) {
            int unused = 1;
            return printf(\"%d\", twice(n) + 1) < 0;
        }";
    let flags = "gnu11', '-fgnu-tm";
    let dataset = measured(GCC, flags, source, &fault("harmless", "a.c", 4, "1", "2"), 5);
    let reasons = ["coverage probes", "steps counted"]
        .map(|what| format!("the program does not build with {what} in this function"));
    assert_eq!(skipped(&dataset), [(2, "twice", &*reasons[0]), (2, "twice", &*reasons[1])]);
    assert_eq!(dataset.faults.as_ref().unwrap().column_counts(), [0]);
    assert_eq!([2, 5].map(|line| is_tested(&dataset, line)), [(false, true), (true, true)]);
}

#[test]
fn probes_stay_where_they_change_few_of_the_tests_that_run_them() {
    let source = "extern \"C\" int printf(const char *, ...);
        struct Loud { char c; operator bool() const { return false; } };
        bool operator&&(Loud a, Loud) { return a.c == '5' && !printf(\"five\"); }
        int main(int, char **argv) { Loud a = {*argv[1]}; return a && a; }";
    let dataset = measured(GCC, "c++17", source, "mutants.sample = 0", 0);
    assert_eq!((skipped(&dataset), dataset.tests.len(), dataset.details.set_aside.len()), (vec![], 2, 1));
}

#[test]
fn versions_are_built_alone_where_their_shared_program_changes_the_original() {
    // The copy of the body numbers its lambda first, so the original's has another name.
    let source = "#include <typeinfo>
        extern \"C\" int printf(const char *, ...);
        int main() { int unused = 1;
            auto lambda = [] {};
            printf(\"%s\", typeid(lambda).name()); }";
    let faults = fault("harmless", "a.cpp", 3, "1", "2") + &fault("harmful", "a.cpp", 5, "%s", "%s!");
    let dataset = measured(GCC, "c++17", source, &format!("mutants.sample = 0\n{faults}"), 0);
    assert_eq!(dataset.faults.unwrap().column_counts(), [0, 3]);
}

#[test]
fn a_site_whose_arms_change_the_original_has_its_mutants_built_singly() {
    let source = "extern \"C\" int printf(const char *, ...);
        int main(int n, char **) {
            const int known = 2 * 1;
            printf(\"%d %d\", __builtin_constant_p(known), known);
        }";
    let dataset = measured(GCC, "c++17", source, "operators = ['arithmetic']", 100);
    assert_eq!(skipped(&dataset), []);
    assert_eq!(dataset.kills.unwrap().column_counts(), [3, 3, 0, 3]);
}
