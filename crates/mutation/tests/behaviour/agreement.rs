//! The schemata against one compile per mutant, on programs made of the cases where the two could part.

use suitelab_mutation::{Schemata, with_steps};

use crate::harness::{Subject, run};

/// Compares every `stride`th mutant, and each that has no arm, and returns the lines of those built singly.
fn compare(subject: &Subject, inputs: &[&str], stride: usize) -> Vec<u32> {
    let schemata = Schemata::plan(&subject.units, &[]).unwrap();
    let built = subject.build_schemata(&schemata);
    let stepped: Vec<String> = subject.units.iter().map(with_steps).collect();
    let plain: Vec<String> = subject.units.iter().map(|unit| unit.text().to_owned()).collect();
    let (plain, original) = (subject.build("plain", &plain).unwrap(), subject.build("steps", &stepped).unwrap());
    let originals: Vec<_> = inputs.iter().map(|input| run(&built.binary, None, input)).collect();
    for (input, (found, _)) in inputs.iter().zip(&originals) {
        assert_eq!(found.status, Some(0));
        assert_eq!(found.output, run(&plain, None, input).0.output);
        assert_eq!(*found, run(&original, None, input).0);
    }
    let (mut singly, mut kills) = (Vec::new(), 0);
    for (index, mutant) in schemata.mutants().iter().enumerate() {
        let has_arm = !schemata.is_single(index) && !built.dropped.contains(&index);
        if index % stride != 0 && has_arm {
            continue;
        }
        let mut sources = stepped.clone();
        schemata.singles(index).into_iter().for_each(|(unit, text)| sources[unit] = text);
        let single = match subject.build("single", &sources) {
            Ok(single) => single,
            Err(stderr) => {
                assert!(!has_arm, "{mutant:?}: {stderr}");
                continue;
            }
        };
        singly.extend((!has_arm).then_some(mutant.line));
        for (input, (original, reached)) in inputs.iter().zip(&originals) {
            let expected = run(&single, None, input).0;
            assert!(reached.contains(&index) || expected == *original, "{mutant:?} is reached");
            if has_arm {
                assert_eq!(run(&built.binary, Some(index), input).0, expected, "{mutant:?} on {input}");
                kills += usize::from(expected != *original);
            }
        }
    }
    assert!(kills > 0);
    singly.dedup();
    singly
}

/// Exactly the lines that say so have mutants that are built singly.
fn traps(compiler: &'static str, name: &str, source: &str, stride: usize) {
    let marked = source.lines().zip(1..).filter(|(line, _)| line.contains("singly")).map(|(_, number)| number);
    let subject = Subject::new(compiler, &[(name, source)], &[]);
    assert_eq!(compare(&subject, &["0", "5"], stride), marked.collect::<Vec<u32>>());
}

const C: &str = include_str!("programs/traps.c");
const CPP: &str = include_str!("programs/traps.cpp");

#[test]
fn c_traps() {
    traps("cc", "traps.c", C, STRIDE);
}

#[test]
fn cpp_traps() {
    traps("c++", "traps.cpp", CPP, STRIDE);
}

#[test]
#[ignore = "needs clang-19"]
fn traps_with_clang() {
    traps("clang-19", "traps.c", C, STRIDE);
    traps("clang++-19", "traps.cpp", CPP, STRIDE);
}

/// A sample keeps the tests quick; 1 compares every mutant.
const STRIDE: usize = 11;

#[test]
fn an_arm_of_another_type_does_not_promote_the_original() {
    let source = "extern \"C\" int printf(const char *, ...);
        struct N { int operator+(int) const { return 7; } double operator-(int) const { return 7; } };
        int main() {
            N n;
            auto seven = n + 1;
            printf(\"%g %g\", (double)(seven / 2), (double)((n + 1) / 2));
        }";
    let subject = Subject::new("c++", &[("a.cpp", source)], &["main"]);
    let schemata = Schemata::plan(&subject.units, &["arithmetic".to_owned()]).unwrap();
    let built = subject.build_schemata(&schemata);
    let minus: Vec<usize> =
        (0..schemata.mutants().len()).filter(|&index| schemata.mutants()[index].replacement == "n - 1").collect();
    assert_eq!(run(&built.binary, None, "").0.output, "3 3");
    assert!(built.dropped.contains(&minus[0]));
    assert_eq!(run(&built.binary, Some(minus[1]), "").0.output, "3 3.5");
}

#[test]
fn nesting_does_not_make_the_schemata_grow_exponentially() {
    let size = |depth| {
        let nested = (0..depth).fold("n".to_owned(), |inner, _| format!("({{ int m = {inner} + n; m; }})"));
        let subject = Subject::new("cc", &[("a.c", &format!("int f(int n) {{ return {nested}; }}"))], &[]);
        let schemata = Schemata::plan(&subject.units, &["arithmetic".to_owned()]).unwrap();
        assert_eq!(schemata.mutants().len(), 4 * depth);
        schemata.source(0, &Default::default()).len()
    };
    // Twice the arms, each at most twice as long.
    assert!(size(8) <= 4 * size(4));
}

#[test]
fn a_header_has_the_same_mutants_in_every_unit() {
    let files = [
        (
            "a.c",
            "#include \"next.h\"\nint b(void); int printf(const char *, ...);\nint main(void) { return !printf(\"%d %d\", next(7), b()); }",
        ),
        ("b.c", "#include \"next.h\"\nint b(void) { return next(20); }"),
        ("next.h", "static int next(int n) { return ++n; }"),
    ];
    let subject = Subject::new("cc", &files, &["next"]);
    let schemata = Schemata::plan(&subject.units, &[]).unwrap();
    assert_eq!(schemata.mutants().len(), 1);
    assert_eq!(run(&subject.build_schemata(&schemata).binary, Some(0), "").0.output, "6 19");
    compare(&subject, &[""], 1);
}
