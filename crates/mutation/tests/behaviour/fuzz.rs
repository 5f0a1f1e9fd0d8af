//! The front end on damaged sources: it may leave code out, and never panics.

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use suitelab_analysis::{Language, Probes, Scope, Unit};
use suitelab_model::{Dataset, Rng, Seed};
use suitelab_mutation::Schemata;

const SOURCES: [(&str, Language); 7] = [
    (include_str!("../../../analysis/tests/probes/programs/old.c"), Language::C),
    (include_str!("programs/traps.c"), Language::C),
    (include_str!("programs/traps.cpp"), Language::Cpp),
    (include_str!("../../../analysis/tests/probes/programs/traps.c"), Language::C),
    (include_str!("../../../analysis/tests/probes/programs/traps.cpp"), Language::Cpp),
    (include_str!("../../../analysis/tests/probes/programs/classes.cpp"), Language::Cpp),
    (include_str!("../../../analysis/tests/probes/programs/pushdown.cpp"), Language::Cpp),
];

const TOKENS: &str = "{ } ( ) [ ] < > ; , : :: ? ... = && || ! * & -> . \" ' \\ /* // R\"( # 0 1e 0x 99999999999999999999 \
    if else for while do switch case default goto break continue return try catch throw template operator struct \
    enum register const constexpr static auto sizeof __attribute__ __attribute__(( __builtin_va_arg [[ ]] ({ }) []{ \
    é 変数 🦀 'é' \"é\" \u{a0} \u{2028} \u{feff} \0 \r";

const MARKERS: [&str; 12] = [
    "# 0 \"\"",
    "# 4294967295 \"b.c\"",
    "# 99999999999 \"b.c\"",
    "# -1 \"b.c\"",
    "# 1 \"",
    "# 1 \"é\\",
    "# 1 \"\\377\\\" 1",
    "# 1 \"/usr/x.h\" 1 3 4",
    "# 1 \"a.c\" 3 4",
    "# 7 \"../../a.c\" 2",
    "#pragma GCC unroll é",
    "#if",
];

/// Words, and single characters with the white space after them.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let bytes = text.as_bytes();
    let continues = |at: usize| bytes[at].is_ascii_whitespace() || is_word(bytes[at]) && is_word(bytes[at - 1]);
    let cuts: Vec<usize> = (0..=text.len()).filter(|&at| at == 0 || at == text.len() || !continues(at)).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

fn damage(source: &str, rng: &mut Rng) -> String {
    let lines: Vec<&str> = source.lines().filter(|line| !line.starts_with('#')).collect();
    // Most of a long function is left out, so that a case is quick.
    let text = lines
        .iter()
        .filter(|line| !is_whole_statement(line) || rng.below(6) == 0)
        .fold(String::new(), |all, line| all + line + "\n");
    let (mut parts, strays) = (tokens(&text), TOKENS.split(' ').collect::<Vec<_>>());
    for _ in 0..=rng.below(6) {
        let (at, other) = (rng.below(parts.len()), rng.below(parts.len()));
        match rng.below(16) {
            0 => parts.truncate(at + 1),
            1..=3 => parts[at] = "",
            4..=6 => parts.swap(at, other),
            7..=9 => parts.insert(at, parts[other]),
            10..=13 => parts.insert(at, strays[rng.below(strays.len())]),
            _ => drop(parts.splice(at..at, ["\n", MARKERS[rng.below(MARKERS.len())], "\n"])),
        }
    }
    format!("# 1 \"a.c\"\n{}", parts.concat())
}

fn is_whole_statement(line: &str) -> bool {
    line.starts_with(' ') && line.ends_with([';', '}']) && line.matches('{').count() == line.matches('}').count()
}

/// Takes a text through all that comes before the compiler. Returns the number of mutants and of places left out.
fn front_end(text: &str, language: Language) -> (usize, usize) {
    let units = [Unit::parse(text.to_owned(), language, &Scope::default()).unwrap()];
    let (probes, mut dataset) = (Probes::plan(&units), Dataset::new(vec!["T1".into()]));
    assert!(!probes.source(0).is_empty());
    probes.assemble(&[probes.decode(&[]).unwrap()], &mut dataset);
    let schemata = Schemata::plan(&units, &[]).unwrap();
    assert!(!schemata.source(0, &BTreeSet::new()).is_empty());
    if let Some(last) = schemata.mutants().len().checked_sub(1) {
        assert!(!schemata.singles(last).is_empty());
    }
    (schemata.mutants().len(), dataset.details.skipped.len())
}

/// `SUITELAB_FUZZ_CASES` asks for a longer run.
#[test]
fn damaged_sources_cause_no_panic() {
    let cases = std::env::var("SUITELAB_FUZZ_CASES").map_or(700, |cases| cases.parse().unwrap());
    let (mut panics, mut mutated, mut incomplete) = (Vec::new(), 0, 0);
    for case in 0..cases {
        let (source, language) = SOURCES[case % SOURCES.len()];
        let text = damage(source, &mut Seed::new(case as u64).rng());
        match catch_unwind(|| front_end(&text, language)) {
            Ok((mutants, skipped)) => {
                mutated += usize::from(mutants > 0);
                incomplete += usize::from(skipped > 0);
            }
            Err(_) => panics.push((case, text)),
        }
    }
    let seeds: Vec<_> = panics.iter().map(|(case, _)| case).collect();
    assert!(panics.is_empty(), "cases {seeds:?} panic; the first is\n{}", panics[0].1);
    // Damage that did nothing, or left nothing, would test little.
    assert!(mutated > cases / 2 && incomplete > cases / 4, "{mutated} with mutants, {incomplete} incomplete");
}

#[test]
fn a_hidden_line_before_an_old_head_may_end_in_any_character() {
    assert!(front_end("int g;\n#pragma é\ntwice(n) int n; { return n * 2; }", Language::C).0 > 0);
}

#[test]
fn syntax_past_the_depth_limit_is_listed_and_overflows_no_stack() {
    let nestings = [
        ("int f(int x) { return ", "(", "x", ")", "; }"),
        ("int f(int x) { return ", "!", "x", "", "; }"),
        ("int f(int x) { return ", "x ? 1 : ", "x", "", "; }"),
        ("void f(int x) { ", "{", "x++;", "}", " }"),
        ("void f(int x) { ", "if (x) x++; else ", ";", "", " }"),
        ("void f(int x) { ", "[] { ", "", "};", " }"),
        ("void f(int ", "*", "x", "", ") { x++; }"),
        ("S::S(int x) : y(", "(", "x && x", ")", ") {}"),
        ("", "namespace n { ", "int f(int x) { return x + 1; }", "}", ""),
        ("", "struct s { ", "int f(int x) { return x + 1; }", "};", ""),
    ];
    for (before, open, core, close, after) in nestings {
        let text = format!("{before}{}{core}{}{after}", open.repeat(3000), close.repeat(3000));
        assert_eq!(front_end(&text, Language::Cpp), (0, 1), "{open}");
    }
}

#[test]
fn syntax_near_the_depth_limit_fits_a_thread() {
    for (open, close, times) in
        [("{", "}", 590), ("(", ")", 590), ("[] { ", "; }", 195), ("struct s { void f() { ", ";} }", 145)]
    {
        let text = format!(
            "void f(int x) {{ {}x++{}{}; }}",
            open.repeat(times),
            if open == "{" { ";" } else { "" },
            close.repeat(times)
        );
        let (mutants, skipped) = front_end(&text, Language::Cpp);
        assert!(mutants > 0 && skipped == 0, "{open}");
    }
}
