//! Finding functions, in whole and in damaged sources.

use suitelab_analysis::{Language, Probes, Scope, Unit};

use crate::harness::{CPP, Program};

fn parse(text: &str, language: Language, scope: &Scope) -> Unit {
    Unit::parse(format!("# 1 \"src/a.c\"\n{text}"), language, scope).unwrap()
}

#[test]
fn the_scope_chooses_by_file_and_by_name() {
    let text = "namespace n { struct S { void run() {} void rerun() {} }; }";
    let measured = |files: &str| {
        let scope = Scope { files: vec![files.into()], functions: vec!["run".into()], ..Scope::default() };
        let unit = parse(text, Language::Cpp, &scope);
        unit.functions()
            .iter()
            .filter(|function| function.measured)
            .map(|function| function.name.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(measured("./src"), ["n::S::run"]);
    assert!(measured("src/b.c").is_empty());
}

#[test]
fn what_cannot_be_probed_is_reported() {
    let deep = format!("int deep(int x) {{ return {}x; }}", "x + ".repeat(5000));
    let text = format!("consteval int one() {{ return 1; }}\nint broken() {{\nreturn 1 +; }}\n{deep}");
    let unit = parse(&text, Language::Cpp, &Scope::default());
    let skipped: Vec<_> = unit.skipped().iter().map(|entry| (entry.line, entry.function.as_str())).collect();
    assert_eq!(skipped, [(1, "one"), (3, "broken"), (4, "deep")]);
    assert_eq!(unit.functions().iter().map(|function| &function.name).collect::<Vec<_>>(), ["broken"]);
}

#[test]
fn an_error_in_any_statement_hides_that_statement_alone() {
    let lines = [
        "int f(int x) {",
        "int y = x;",
        "if (x) y = 1; else",
        "y = 2;",
        "do",
        "x = x - 1;",
        "while (0); switch (x) { case 1:",
        "y = 3;",
        "} auto g = [&] {",
        "y = 4;",
        "}; again:",
        "y = 5;",
        "return y = 6; }",
        "int later() { return 0; }",
    ];
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.contains(" = ") && !line.contains("[&]")) {
        for junk in [" = @ ", " = else ", " = ? : "] {
            let damaged = line.replace(" = ", junk);
            let text = [&lines[..index], &[&*damaged], &lines[index + 1..]].concat().join("\n");
            let unit = parse(&text, Language::Cpp, &Scope::default());
            let skipped: Vec<_> = unit.skipped().iter().map(|entry| (entry.line as usize, &*entry.function)).collect();
            assert_eq!((skipped, unit.functions().len()), (vec![(index + 1, "f")], 2), "{damaged}");
        }
    }
}

#[test]
fn a_head_that_the_parser_does_not_understand_costs_no_body() {
    for head in ["auto f(int x) -> @ else ? int", "template <class T = if ? while> int f(int x, T = do for)"] {
        let text = format!("namespace n {{ struct S {{ {head} {{ return x; }} int g() {{ return 1; }} }}; }}");
        let unit = parse(&text, Language::Cpp, &Scope::default());
        let names: Vec<_> = unit.functions().iter().map(|function| &function.name).collect();
        assert_eq!(names, ["n::S::f", "n::S::g"], "{head}");
    }
}

#[test]
fn the_deepest_accepted_syntax_fits_a_thread() {
    for (open, close) in [("x + ", ""), ("x && ", ""), ("if (x) ", ""), ("while (x) ", ""), ("x = ", ""), ("(", ")")] {
        let text = format!("void f(int x) {{ {}x{}; }}", open.repeat(590), close.repeat(590));
        let unit = parse(&text, Language::C, &Scope::default());
        assert_eq!(unit.functions().len(), 1);
        assert!(Probes::plan(&[unit]).source(0).contains("__sl_touch(0"));
    }
}

#[test]
fn a_header_function_is_one_requirement_in_all_its_units() {
    let files = [
        ("sign.h", "static int sign(int x) { return x < 0 ? -1 : 1; }"),
        ("a.cpp", "#include \"sign.h\"\nint other(); int main() { return sign(1) + other(); }"),
        ("b.cpp", "#include \"sign.h\"\nint other() { return sign(-1); }"),
    ];
    let measured = Program { files: &files, ..CPP }.measure(&[""]);
    assert_eq!(measured.0.criterion("line").unwrap().columns(), ["sign.h:1", "a.cpp:2", "b.cpp:2"]);
    assert_eq!(measured.rows("branch"), ["11"]);
}

#[test]
fn methods_are_chosen_with_or_without_namespaces_and_template_arguments() {
    let text = "namespace a::b { template <class T> struct Box { void put(); operator bool() { return 1; } ~Box() {} };
        template <class T> void Box<T>::put() {} template <> bool Box<c::D>::operator<(int) { return 1; } } void put() {}";
    let cases: [(&str, &[&str]); 8] = [
        ("put", &["a::b::Box<T>::put", "put"]),
        ("::put", &["put"]),
        ("Box::put", &["a::b::Box<T>::put"]),
        ("a::b::Box<T>::put", &["a::b::Box<T>::put"]),
        ("Box::operator <", &["a::b::Box<c::D>::operator<"]),
        ("operator bool", &["a::b::Box::operator bool"]),
        ("~Box", &["a::b::Box::~Box"]),
        ("a::put", &[]),
    ];
    for (chosen, expected) in cases {
        let scope = Scope { functions: vec![chosen.into()], ..Scope::default() };
        let units = [parse(text, Language::Cpp, &scope)];
        let measured = units[0].functions().iter().filter(|function| function.measured);
        assert_eq!(measured.map(|function| &function.name).collect::<Vec<_>>(), expected);
        assert_eq!(scope.check(&units).is_err(), expected.is_empty(), "{chosen}");
    }
}

#[test]
fn a_choice_that_matches_nothing_is_refused() {
    let check = |file: &str, function: &str| {
        let scope = Scope { files: vec![file.into()], functions: vec![function.into()], ..Scope::default() };
        let texts = ["constexpr int one() { return 1; }", "# 1 \"b.c\"\nvoid two() {}"];
        scope.check(&texts.map(|text| parse(text, Language::Cpp, &scope))).map_err(|error| error.to_string())
    };
    assert_eq!((check("src", "one"), check("./b.c", "two")), (Ok(()), Ok(())));
    assert!(check("src/b.c", "two").unwrap_err().contains("no file \"src/b.c\""));
    assert!(check("src/a.c", "two").unwrap_err().contains("no function \"two\""));
}

#[test]
fn lambdas_and_decisions_out_of_reach_are_listed() {
    let source = "constexpr auto one = [] { return 1; };
        struct S { int n; S(int x) : n(x > 0 ? x : 0) {} };
        template <class... T> int sum(T... x) { return ((x && one()) + ...); }
        int main() { static auto two = [] { return 2; };
            constexpr int three = one() ? 3 : 0; int cells[three > 1 ? 2 : 1];
            struct Local { void run() try {} catch (...) {} };
            return S(two()).n + sum(three); }";
    let skipped = CPP.run(source, &[""]).0.details.skipped;
    let places: Vec<_> = skipped.iter().map(|entry| (entry.line, entry.function.as_str())).collect();
    assert_eq!(places, [(2, "S::S"), (3, "sum"), (6, "main")]);
}
