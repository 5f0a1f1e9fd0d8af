//! The criteria of control flow.

use crate::harness::{C, CPP, Measured};

fn edges(measured: &Measured) -> Vec<String> {
    let edges = &measured.0.details.edges;
    edges.iter().map(|edge| format!("{}>{} {}", edge.from, edge.to, edge.label).trim().to_owned()).collect()
}

#[test]
fn a_switch_counts_the_arm_jumped_to_and_not_those_fallen_into() {
    let source = "int main() { int n = getchar();
        switch (n) { case 'a': case 'b': n++; case 'c': n++; break; }
        return 0; }";
    let measured = C.run(source, &["b", "c", "z"]);
    assert_eq!(measured.rows("branch"), ["100", "010", "001"]);
    let expected = [
        "FN1-entry>S1",
        "S1>S2",
        "S2>S3 case 'a', case 'b'",
        "S2>S4 case 'c'",
        "S2>S6 default",
        "S3>S4",
        "S4>S5",
        "S5>S6",
        "S6>FN1-exit",
    ];
    assert_eq!(edges(&measured), expected);
    assert_eq!(measured.rows("edge"), ["111001111", "110100111", "110010001"]);
    assert_eq!(measured.rows("block"), ["1111", "1011", "1001"]);
}

#[test]
fn computed_gotos_share_one_dispatch_with_a_branch_to_each_label() {
    let source = "int main() { static void *next[] = {&&again, &&done}; int n = getchar() - '0';
        goto *next[n == 0];
        again: n--;
        goto *next[n == 0];
        done: return 0; }";
    let measured = C.run(source, &["0", "1", "2"]);
    let expected = ["FN1-entry>S1", "S1>S2", "S2>S3", "S4>S5", "S5>S3", "S6>FN1-exit", "S3>S4 again", "S3>S6 done"];
    assert_eq!(edges(&measured), expected);
    assert_eq!(measured.rows("edge"), ["11100101", "11111111", "11111111"]);
    assert_eq!(measured.rows("branch"), ["01", "11", "11"]);
    assert_eq!([0, 1, 2].map(|test| measured.covered("path", test).len()), [1, 2, 3]);
}

#[test]
fn labels_may_end_a_block_and_functions_may_nest() {
    let source = "int main() { int n = getchar() - '0';
        int twice(int m) { return 2 * m; }
        { if (n) goto end; n = twice(n); end: }
        return 0; }";
    let measured = C.run(source, &["0", "1"]);
    assert_eq!(measured.0.details.skipped, []);
    assert_eq!(measured.rows("function"), ["11", "10"]);
}

#[test]
fn loops_and_jumps_make_their_edges() {
    let source = "int main() { int i;
        for (i = 0; i < 3; i++) { if (i) continue; }
        top: do { i--; } while (i > 1);
        while (1) { if (i) goto top; break; } }";
    let measured = C.run(&source.replace("} }", "} return 0; }"), &[""]);
    let expected = [
        "FN1-entry>S1",
        "S1>S2",
        "S2>S4 true",
        "S2>S6 false",
        "S3>S2",
        "S4>S5 true",
        "S4>S3 false",
        "S5>S3",
        "S6>S7",
        "S7>S6 true",
        "S7>S8 false",
        "S8>S9",
        "S9>S10 true",
        "S9>S11 false",
        "S10>S6",
        "S11>S12",
        "S12>FN1-exit",
    ];
    assert_eq!(edges(&measured), expected);
    assert_eq!(measured.rows("edge"), ["1".repeat(17)]);
}

#[test]
fn each_entry_of_a_loop_is_counted_apart_under_recursion() {
    let source = "void f(int n) { int i; for (i = 0; i < n; i++) f(n - 1); }
        int main() { f(getchar() - '0'); return 0; }";
    assert_eq!(C.run(source, &["0", "1", "2"]).rows("loop"), ["100", "110", "111"]);
}

#[test]
fn a_range_loop_is_false_only_when_it_runs_out() {
    let source = "#include <cstdio>
        int main() { int stop = std::getchar(); char all[] = {'a', 'b'};
        for (char c : all) if (c == stop) break; }";
    let measured = CPP.run(source, &["a", "b", "z"]);
    assert_eq!(measured.rows("branch"), ["1010", "1011", "1101"]);
    assert_eq!(measured.rows("loop"), ["010", "001", "001"]);
    assert_eq!(measured.0.details.loops.iter().map(|count| count.iterations).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn a_crash_keeps_what_it_reached() {
    let source = "int main() { int *p = 0;
        while (getchar() == 'x')
            *p = 1;
        return 0; }";
    let measured = C.run(source, &["x", ""]);
    assert_eq!(measured.rows("line"), ["1110", "1101"]);
    assert_eq!(measured.rows("edge"), ["111000", "110101"]);
    assert_eq!(measured.rows("loop"), ["010", "100"]);
    assert_eq!(measured.rows("def"), ["10", "10"]);
}

#[test]
fn an_exception_leaves_its_edge_untaken() {
    let source = "void f() { throw 1; }
        int main() { int n = 0; try { f(); n++; } catch (int) { n--; } return n; }";
    let measured = CPP.run(source, &[""]);
    let expected = [
        "1: FN1-entry to S1",
        "1: S1 to FN1-exit",
        "2: FN2-entry to S2",
        "2: S2 to S3",
        "2: S5 to S6",
        "2: S6 to S7",
        "2: S7 to FN2-exit",
    ];
    assert_eq!(measured.covered("edge", 0), expected);
}

/// In a formula that names each condition once, a condition is unmasked if flipping it flips the
/// outcome for some values of the conditions that were not evaluated.
#[test]
fn masking_agrees_with_brute_force() {
    type Formula = fn(&mut dyn FnMut(usize) -> bool) -> bool;
    let formulas: [(&str, Formula); 4] = [
        ("a && b && c && d", |v| v(0) && v(1) && v(2) && v(3)),
        ("(a || b) && (c || d)", |v| (v(0) || v(1)) && (v(2) || v(3))),
        ("a && b || c && d", |v| v(0) && v(1) || v(2) && v(3)),
        ("a || !(b && (c || d))", |v| v(0) || !(v(1) && (v(2) || v(3)))),
    ];
    let statements: String = formulas.iter().map(|(text, _)| format!("n += {text};\n")).collect();
    let source = format!(
        "int main() {{ int n = getchar(), a = n & 1, b = n & 2, c = n & 4, d = n & 8;\n{statements} return n; }}"
    );
    let inputs: Vec<String> = (0..16).map(|bits| char::from(b'@' + bits).to_string()).collect();
    let rows = C.run(&source, &inputs.iter().map(String::as_str).collect::<Vec<_>>()).rows("mcdc");
    for (bits, row) in rows.iter().enumerate() {
        let mut expected = String::new();
        for (_, formula) in formulas {
            let mut seen = 0;
            formula(&mut |i| {
                seen |= 1 << i;
                bits >> i & 1 == 1
            });
            let outcome = |values: usize| formula(&mut |i| values >> i & 1 == 1);
            for bit in [1, 2, 4, 8] {
                let mut completions = (0..16).filter(|other| other & seen == bits & seen);
                let decides = seen & bit != 0 && completions.any(|other| outcome(other) != outcome(other ^ bit));
                expected += if !decides {
                    "00"
                } else if bits & bit != 0 {
                    "10"
                } else {
                    "01"
                };
            }
        }
        assert_eq!(*row, expected, "for {bits:04b}");
    }
}

#[test]
fn comparisons_that_look_like_a_template_are_conditions() {
    let source = "#include <cstdio>
        int main() { int i = std::getchar() - '1', n = 3;
        if (i < 0 || i > (n - 1)) return 2;
        return i < n && i > -i; }";
    assert_eq!(CPP.run(source, &["0", "1", "2", "7"]).rows("mcdc"), ["10000000", "01010001", "01011010", "00100000"]);
}
