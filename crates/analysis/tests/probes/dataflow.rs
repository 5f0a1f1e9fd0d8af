//! Definitions, uses and values.

use crate::harness::{C, CPP, Program};

#[test]
fn a_pair_needs_a_path_clear_of_other_definitions() {
    let source = "int main() {
        int x = 1;
        if (getchar() == 'y')
            x = 2;
        return x; }";
    let measured = C.run(source, &["n", "y"]);
    assert_eq!(measured.0.criterion("defuse").unwrap().columns(), ["DEF1-U1", "DEF2-U1"]);
    assert_eq!(measured.rows("defuse"), ["10", "01"]);
    assert_eq!(measured.rows("nondc"), ["0", "1"]);
    assert_eq!(measured.covered("nondc", 1), ["5: x was earlier defined at a.c:2"]);
}

#[test]
fn elements_fields_and_pointers_are_followed_by_address() {
    let source = "struct point { int x, y; };
        void set(int *to) { *to = 5; }
        int main() { int a[2]; struct point p, q;
            a[0] = 1;
            a[1] = 2;
            p.x = a[1];
            set(&p.y);
            q = p;
            return q.y; }";
    let expected = [
        "2: to is defined at a.c:2",
        "8: p is defined at a.c:2",
        "6: a[1] is defined at a.c:5",
        "8: p is defined at a.c:6",
        "9: q.y is defined at a.c:8",
    ];
    assert_eq!(C.run(source, &[""]).covered("defuse", 0), expected);
}

#[test]
fn input_references_and_containers_define() {
    let source = "#include <cstdio>
        #include <iostream>
        #include <vector>
        void reset(int &out) { out = 0; }
        int main() { std::vector<int> v(2); int i, j;
            std::cin >> i >> v[i];
            std::scanf(\"%d\", &j);
            reset(v.at(0));
            return v.at(1) + v[0] + j; }";
    let expected = [
        "9: v[0] is defined at a.cpp:4",
        "6: i is defined at a.cpp:6",
        "9: v.at(1) is defined at a.cpp:6",
        "9: j is defined at a.cpp:7",
    ];
    assert_eq!(CPP.run(source, &["1 7 3"]).covered("defuse", 0), expected);
}

#[test]
fn uses_on_the_right_come_before_the_definition_on_the_left() {
    let source = "int g; int get(void) { return g; }
        int main() { int a = 1, b = a;
            g = b;
            g = get() + 1;
            return 0; }";
    assert_eq!(
        C.run(source, &[""]).covered("defuse", 0),
        ["2: a is defined at a.c:2", "3: b is defined at a.c:2", "1: g is defined at a.c:3"]
    );
}

#[test]
fn a_write_by_unmeasured_code_ends_a_definition() {
    let source = "void change(int *p) { *p = 2; }
        int main() { int x = 1; if (getchar() == 'y') change(&x); return x; }";
    assert_eq!(Program { functions: &["main"], ..C }.run(source, &["n", "y"]).rows("defuse"), ["1", "0"]);
}

#[test]
fn a_new_variable_inherits_nothing_from_its_address() {
    let source = "int f(int n) { int x; x = n; x = 0; return n; }
        int g(int n) { int y; y = n; return y; }
        int main() { f(1); return g(1); }";
    assert_eq!(C.run(source, &[""]).covered("nondc", 0), [""; 0]);
}

#[test]
fn values_have_a_sign_whatever_their_arithmetic_type() {
    let source = "#include <stdio.h>
        typedef float real;
        int main() { double d; real r[1]; unsigned char u; char *s = 0; long unused = 0;
            scanf(\"%lf\", &d);
            r[0] = d;
            u = r[0] < 0 ? 200 : 0;
            return s ? unused : u; }";
    for program in [C, CPP] {
        let rows = program.run(source, &["-0.5", "-0", "1e-9", "nan"]).rows("value");
        assert_eq!(rows, ["100100000001", "010010000010", "001001000010", "000000000010"]);
    }
}

#[test]
fn the_heap_rows_unions_and_aliases_are_followed_by_address() {
    let source = "#include <stdlib.h>
        struct node { struct node *next; int cells[2][2]; union { short half[2]; int whole; } as; };
        int main() { struct node *a = (struct node *)malloc(2 * sizeof *a); int *p, **q = &p;
            a->next = a + 1;
            a[1].cells[1][0] = 5;
            a[1].cells[0][1] = 6;
            *q = a->next->cells[1];
            a->as.whole = *p++;
            a->as.half[1] = 1;
            return a->as.whole + p[-2]; }";
    let expected = [
        "7: a->next is defined at 4",
        "8: *p++ is defined at 5",
        "10: p[-2] is defined at 6",
        "8: p is defined at 7",
        "10: a->as.whole is defined at 8",
        "10: p is defined at 8",
        "10: a->as.whole is defined at 9",
    ];
    for (program, file) in [(C, "a.c:"), (CPP, "a.cpp:")] {
        let pairs = program.run(source, &[""]).covered("defuse", 0);
        let mut pairs: Vec<_> = pairs.iter().map(|pair| pair.replace(file, "")).collect();
        pairs.retain(|pair| !pair.ends_with("at 3"));
        assert_eq!(pairs, expected);
    }
}

#[test]
fn members_are_followed_through_methods_bases_and_captures() {
    let source = "struct Base { int n; void set() { n = 1; } };
        template <class T> struct Derived : Base { T m; void more(); int get() { return n; } };
        template <class T> void Derived<T>::more() { m = this->n; }
        int main() { Derived<int> one, two; int &alias = one.m;
            one.set(); one.more();
            [&] { two.n = alias; }();
            return two.get(); }";
    let expected = ["3: this->n is defined at a.cpp:1", "6: alias is defined at a.cpp:3", "2: n is defined at a.cpp:6"];
    assert_eq!(CPP.run(source, &[""]).covered("defuse", 0), expected);
}

fn dead_variables(program: Program<'_>) {
    // The variables fill the stack with the value that the temporaries have later.
    let source = "int fill(bool fails) { int dead[32], *at = dead; while (at < dead + 32) *at++ = 7;
            if (fails) throw 0; return 0; }
        int get(const int &temporary) { return temporary; }
        int seven() { return 7; }
        int use() { return get(seven()); }
        int deep(int n) { return n ? deep(n - 1) : use(); }
        int main() { fill(false) + deep(1);
            try { fill(true); } catch (int) {}
            return deep(1); }";
    let pairs = program.run(source, &[""]).covered("defuse", 0);
    assert!(!pairs.iter().any(|pair| pair.contains("temporary")), "{pairs:?}");
}

#[test]
fn a_variable_has_no_history_after_its_call() {
    dead_variables(CPP);
}

#[test]
#[ignore = "needs clang-19"]
fn a_variable_has_no_history_after_its_call_under_clang() {
    dead_variables(Program { compiler: "clang++-19", ..CPP });
}

#[test]
fn a_reference_behind_a_typedef_neither_defines_nor_ends_a_history() {
    let source = "typedef const int &Ref;
        int get(Ref r) { return r; }
        int main() { int x = 1;
            get(x);
            return x; }";
    let expected = ["2: r is defined at a.cpp:3", "4: x is defined at a.cpp:3", "5: x is defined at a.cpp:3"];
    assert_eq!(CPP.run(source, &[""]).covered("defuse", 0), expected);
}

#[test]
fn a_choice_of_places_is_defined_or_bound_and_not_read() {
    let source = "#include <cstdio>
        struct P { int x; };
        int main() { int a = 1, b = 2; P p = {3}, q = {4}; const bool c = std::getchar() == 'y';
            (c ? a : b) = 9;
            int &r = c ? b : (std::getchar(), a), &s(c ? a : throw 0);
            (c ? p : q).x = 5;
            (c ? b : a) += 1;
            return a + b + p.x + q.x; }";
    let mut pairs = CPP.run(source, &["y"]).covered("defuse", 0);
    pairs.retain(|pair| !pair.contains(": c is"));
    pairs.sort();
    let expected = [
        "7: b is defined at a.cpp:3",
        "8: a is defined at a.cpp:4",
        "8: b is defined at a.cpp:7",
        "8: p.x is defined at a.cpp:6",
        "8: q.x is defined at a.cpp:3",
    ];
    assert_eq!(pairs, expected);
}

#[test]
fn statics_sizes_and_captures_are_evaluated_as_initializers_are() {
    let program = |lines: &str| {
        let source = format!("#include <cstdio>\nint main() {{ int n = std::getchar() - '0', a = n;\n{lines} }}");
        CPP.run(&source, &["0", "2", "5"])
    };
    let plain = program("int x = n > 2 && a > 1 ? 1 : 4;");
    for lines in [
        "static int x = n > 2 && a > 1 ? 1 : 4;",
        "static const int x(n > 2 && a > 1 ? 1 : 4);",
        "int x[n > 2 && a > 1 ? 1 : 4];",
        "typedef int Row[n > 2 && a > 1 ? 1 : 4];",
        "[x = n > 2 && a > 1 ? 1 : 4, &n, &r = a] {};",
    ] {
        let found = program(lines);
        assert_eq!(found.0.details.skipped, [], "{lines}");
        for criterion in ["branch", "mcdc", "defuse", "value"] {
            assert_eq!(found.rows(criterion), plain.rows(criterion), "{criterion} of {lines}");
        }
    }
    let copied = program("[a] {};").covered("defuse", 0);
    assert_eq!(copied, ["2: n is defined at a.cpp:2", "3: a is defined at a.cpp:2"]);
    let doubtful = program("struct S { int size() { return 1; } } s; int x[s.size() ? 1 : 2];");
    assert_eq!(doubtful.0.details.skipped.len(), 1);
}
