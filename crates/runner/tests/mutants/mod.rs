//! Samples, audits, equivalence and the places of mutants.

mod constructs;
mod fallback;
mod spellings;

use std::collections::BTreeMap;

use suitelab_formats::{dataset_files, read_dataset};
use suitelab_model::Dataset;
use suitelab_model::details::{MutantStatus, Outcome};
use suitelab_runner::{Options, Subject};

use crate::fixture::{measure_one, subject};

const CLEAN: &str = "int printf(const char *, ...); int atoi(const char *);
int main(int argc, char **argv) {
    static int base = 2;
    int n = atoi(argv[1]), sum = base;
    if (n > 3) sum += n * 2;
    return printf(\"%d %g\", sum, __builtin_inf() * n - __builtin_inf() * sum) < 0;
}";

fn measured(source: &str, inputs: &[&str], tables: &str, audit: usize) -> Dataset {
    let tests: String = inputs.iter().map(|input| format!("[[tests]]\nargs = ['{input}']\n")).collect();
    let mut options = Options::default();
    options.audit = audit;
    measure_one(&subject(&format!("sources = ['a.c']\n{tables}\n{tests}"), &[("a.c", source)]), &options).unwrap()
}

fn kills(dataset: &Dataset) -> BTreeMap<&str, Vec<bool>> {
    let column = |column: usize| dataset.details.mutant_outcomes.iter().map(|row| row[column].detects()).collect();
    let names = dataset.kills.as_ref().unwrap().columns();
    names.iter().enumerate().map(|(index, name)| (name.as_str(), column(index))).collect()
}

#[test]
fn a_sample_is_a_part_of_the_whole_kill_matrix() {
    let sample = |table: &str| measured(CLEAN, &["1", "4"], &format!("[mutants]\n{table}"), 0);
    let [whole, small, large, other, share, none] =
        ["", "sample = 5", "sample = 30", "sample = 5\nseed = 1", "sample = '10%'", "sample = 0"].map(sample);
    let (all, generated) = (kills(&whole), whole.details.mutants.len());
    assert!(all.len() < generated, "some are invalid");
    assert_eq!(whole.caveats, [""; 0]);
    for (part, size) in [(&small, 5), (&large, 30), (&other, 5), (&share, generated.div_ceil(10))] {
        assert_eq!(kills(part).len(), size);
        assert!(kills(part).iter().all(|(name, column)| all[name] == *column));
        assert!(part.details.mutants.iter().all(|mutant| whole.details.mutants.contains(mutant)));
        assert!(part.caveats[0].contains(&format!("of the {generated} generated")));
    }
    assert!(kills(&small).keys().all(|name| kills(&large).contains_key(name)));
    assert_ne!(kills(&small), kills(&other));
    assert!(none.kills.is_none() && none.details.mutants.is_empty());
    assert_eq!((&none.criteria, &none.costs), (&whole.criteria, &whole.costs));
}

#[test]
fn a_bad_sample_size_is_refused() {
    for size in ["-1", "0.5", "'5'", "'101%'", "'nan%'", "'-1%'"] {
        let manifest = format!("sources = ['a.c']\ntests = [{{}}]\n[mutants]\nsample = {size}");
        let error = Subject::load(subject(&manifest, &[("a.c", "")]).path()).unwrap_err();
        assert!(error.to_string().contains("`sample` must be"), "{error}");
    }
}

#[test]
fn an_audit_of_a_clean_program_agrees_also_where_a_test_was_skipped() {
    let dataset = measured(CLEAN, &["1", "4"], "operators = ['assignment', 'relational']", 12);
    let cells = &dataset.details.audit;
    assert_eq!(cells.len(), 24);
    assert!(cells.iter().all(|cell| cell.agrees), "{cells:?}");
    assert!(cells.iter().any(|cell| (cell.measured, cell.alone) == (Some(Outcome::NotReached), Some(Outcome::Same))));
    assert!(cells.iter().any(|cell| cell.alone == Some(Outcome::Different)));
}

#[test]
fn an_audit_finds_a_mutant_that_depends_on_its_build() {
    // The mutant subtracts pointers to unrelated code, between which the schemata put the arms.
    let source = "int printf(const char *, ...);
        void before(void) {}
        int pick(int a, int b) { return a && b; }
        int padding(int a) { a = a && a; a = a && a; a = a && a; a = a && a; return a; }
        void after(void) {}
        int main(int argc, char **argv) {
            long size = (char *)after - (char *)before;
            return printf(\"%d\", pick(0, 1) ? size > 450 : 0) < 0;
        }";
    let dataset = measured(source, &["1"], "operators = ['logical']", 100);
    let found: Vec<_> = dataset.details.audit.iter().filter(|cell| !cell.agrees).collect();
    let found: Vec<_> = found.iter().map(|cell| (cell.mutant.as_str(), cell.measured.unwrap(), cell.alone)).collect();
    assert_eq!(found, [("a.c:3:41:logical:1", Outcome::Different, Some(Outcome::Same))]);

    let folder = tempfile::tempdir().unwrap();
    dataset_files(&dataset).unwrap().write_to(folder.path().join("out")).unwrap();
    assert_eq!(read_dataset(folder.path().join("out")).unwrap().details.audit, dataset.details.audit);
}

#[test]
fn what_is_pruned_on_a_weak_pool_is_not_told_apart_by_a_strong_one() {
    let source = "int printf(const char *, ...); int atoi(const char *);
        int same(int n) { return n * 1; }
        int wraps(int n) { return n + 1 > n; }
        int main(int argc, char **argv) { int n = atoi(argv[1]); printf(\"%d %d\", same(n), wraps(n)); }";
    let scope = "functions = ['same', 'wraps']\noperators = ['arithmetic', 'relational', 'constant']";
    let weak = measured(source, &["7"], &format!("{scope}\n[mutants]\nequivalence = true"), 0);
    let strong = measured(source, &["7", "0", "-1", "2147483647", "2147483646", "-2147483648"], scope, 0);
    let (kept, columns) = (kills(&weak), kills(&strong));
    let status = |text: &str| weak.details.mutants.iter().find(|mutant| mutant.replacement == text).unwrap().status;
    assert_eq!(status("n / 1"), MutantStatus::Equivalent);
    // It is always true unless the sum wraps round, which an optimizer may otherwise rule out.
    assert_eq!(status("n + 1 != n"), MutantStatus::Valid);
    assert!(weak.details.mutants.iter().any(|mutant| mutant.status == MutantStatus::Duplicate));
    for mutant in &weak.details.mutants {
        let column = &columns[mutant.mutant.as_str()];
        assert_eq!(kept.contains_key(mutant.mutant.as_str()), mutant.status == MutantStatus::Valid);
        match mutant.status {
            MutantStatus::Equivalent => assert!(!column.contains(&true), "{mutant:?}"),
            _ => assert!(kept.keys().any(|name| columns[name] == *column), "{mutant:?}"),
        }
    }
}

#[test]
fn columns_are_those_of_the_source() {
    let lines = [
        "#include <stdio.h>",
        "#define TWICE(x) ((x) * 2)",
        "#define LONG_NAME_OF_A_VARIABLE a",
        "int main(int a, char **v) { int b = 2, c = 3; /* starts",
        "  ends, é \" */ b   =   a + b; /* b - c */ c = b - c;",
        "\tc = LONG_NAME_OF_A_VARIABLE + c;  b = TWICE(c - a);   c = b / a;",
        "  if (v == NULL)   b = c % a;  return   a * c; }",
    ];
    let dataset = measured(&lines.join("\r\n"), &["1"], "operators = ['arithmetic']", 0);
    let mut found: Vec<_> = dataset.details.mutants.iter().map(|it| (it.line, it.column, &*it.original)).collect();
    found.dedup();
    let at = |line: u32, text: &'static str| {
        let source = lines[line as usize - 1];
        (line, source[..source.rfind(text).unwrap()].chars().count() as u32 + 1, text)
    };
    let from_macros = [(6, 0, "a + c"), (6, 0, "(c - a) * 2")];
    let own = [at(6, "c - a"), at(6, "b / a"), at(7, "c % a"), at(7, "a * c")];
    assert_eq!(found, [&[at(5, "a + b"), at(5, "b - c")][..], &from_macros, &own].concat());
}
