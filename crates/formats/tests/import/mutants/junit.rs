use suitelab_formats::import::junit;

use super::*;

fn report<S: AsRef<str>>(times: &[S]) -> String {
    let case = |(n, time): (usize, &S)| format!("<testcase classname='p.T' name='t{n}' time=\"{}\"/>\n", time.as_ref());
    format!("<testsuite>\n{}</testsuite>", String::from_iter(times.iter().enumerate().map(case)))
}

fn costs(imported: &Imported) -> Vec<String> {
    let costs = imported.dataset.costs.iter().flatten();
    imported.dataset.tests.iter().zip(costs).map(|(name, cost)| format!("{name} {cost}")).collect()
}

#[test]
fn each_test_that_ran_has_one_cost() {
    let first = "<testsuites><testsuite><testsuite>
        <testcase classname='C' name='twice' time='1'><system-out><![CDATA[<testcase/>]]></system-out></testcase>
        </testsuite><testcase classname='C' name='twice' time='2'/>
        <testcase classname='C' name='skipped' time='0'><skipped/></testcase>
        <testcase classname='C' name='disabled' time='0' status='notrun'/>
        <testcase classname='C' name='untimed'/>
        <testcase classname='C' name='xfail' time='4'><skipped type='pytest.xfail'/></testcase>
        <testcase classname='a &amp; b' name='a &amp; b' time='5'/>
        </testsuite></testsuites>";
    let second = "<testsuite><testcase classname='C' name='twice()' time='6'/></testsuite>";
    let imported = import_named(junit, &[("1.xml", first), ("2.xml", second)]).unwrap();
    assert_eq!(costs(&imported), ["C.twice 4.5", "C.xfail 4", "a & b 5"]);
    assert!(imported.warnings[0].ends_with("\"C.disabled\", \"C.skipped\", \"C.untimed\""));
    assert_eq!(imported.warnings.len(), 3);
}

#[test]
fn a_folder_gives_its_reports_and_not_its_summaries() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("TEST-p.T.xml"), report(&["1"])).unwrap();
    std::fs::write(folder.path().join("other.xml"), report(&["3", "2"])).unwrap();
    std::fs::write(folder.path().join("failsafe-summary.xml"), "<failsafe-summary/>").unwrap();
    assert_eq!(costs(&junit(&[folder.path().into()]).unwrap()), ["p.T.t0 2", "p.T.t1 2"]);
}

#[test]
fn times_follow_the_locale_that_the_file_shows() {
    let read = |times: &[&str]| import(junit, report(times));
    let seconds = |times: &[&str]| read(times).unwrap().dataset.costs.unwrap();
    assert_eq!(seconds(&["1,234.5", "1,234", "1.234", "1e-3"]), [1234.5, 1234.0, 1.234, 0.001]);
    assert_eq!(seconds(&["1.234,5", "1,234", "0,125", "1\u{a0}234,5"]), [1234.5, 1.234, 0.125, 1234.5]);
    assert_eq!(seconds(&["1.234", "1,234,567"]), [1.234, 1_234_567.0]);
    for (sure, doubtful) in [("2", "1,234"), ("0,5", "1.234")] {
        let imported = read(&[sure, doubtful]).unwrap();
        assert_eq!(imported.dataset.tests, ["p.T.t0"]);
        assert!(imported.warnings[0].contains(&format!(":3: the time \"{doubtful}\" could have")));
    }
    for time in ["-1", "NaN", "inf", "5ms", "1,2,3", "12,34.5", "1.2.3"] {
        refused(read(&[time]), "is not a number of seconds");
    }
}

#[test]
fn the_declared_encoding_is_used() {
    let text = |encoding: &str| {
        let padding = " ".repeat(100);
        format!(
            "<?xml version='1.0' encoding='{encoding}'{padding}?><testsuite><testcase name='é' time='1'/></testsuite>"
        )
    };
    let latin = |text: String| Vec::from_iter(text.chars().map(|letter| letter as u8));
    let wide = Vec::from_iter(format!("\u{feff}{}", text("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [latin(text("ISO-8859-1")), wide, format!("\u{feff}{}", text("UTF-8")).into(), text("UTF-16").into()] {
        assert_eq!(costs(&import(junit, bytes).unwrap()), ["é 1"]);
    }
    refused(import(junit, latin(text("UTF-8"))), "declared encoding");
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| format!("{}{}{}", "<testsuite>".repeat(depth), report(&["1"]), "</testsuite>".repeat(depth));
    assert_eq!(costs(&import(junit, nested(998)).unwrap()), ["p.T.t0 1"]);
    refused(import(junit, nested(999)), "limit of 1000");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn times_come_back_in_any_locale(
        millis in prop::collection::vec(0..5_000_000_u32, 1..8),
        (group, mark) in prop::sample::select(vec![("", '.'), (",", '.'), (".", ','), (" ", ','), ("'", '.')]),
    ) {
        // A time under a second shows the decimal mark.
        let millis = [vec![1], millis].concat();
        let written = |time: &u32| match (time / 1_000_000, time / 1000 % 1000, time % 1000) {
            (0, whole, part) => format!("{whole}{mark}{part:03}"),
            (thousands, whole, part) => format!("{thousands}{group}{whole:03}{mark}{part:03}"),
        };
        let dataset = import(junit, report(&Vec::from_iter(millis.iter().map(written)))).unwrap().dataset;
        prop_assert_eq!(stored(&dataset).costs.unwrap(), Vec::from_iter(millis.iter().map(|&it| f64::from(it) / 1e3)));
    }

    #[test]
    fn damage_is_survived_and_a_cut_is_refused(damage in damages()) {
        let text = report(&["0.5", "1,234.5", "3"]);
        is_sound(import(junit, damaged(&text, &damage)));
        prop_assert!(import(junit, &text[..damage.0.index(text.len())]).is_err());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_reports_have_their_tests_and_total_times() {
    for (name, tests, total) in [
        ("TEST-org.jenkinsci.plugins.jvctb.perform.JvctbPerformerTest", 1, 0.128),
        ("junit.multiresult", 3, 0.813),
        ("mocha-latex-utensils", 101, 0.266),
        ("pytest-junit.fail", 4, 21.907),
        ("pytest-junit.gloo.standalone", 80, 198.213),
        ("testsuite-in-testsuite", 5, 4.807_419),
    ] {
        let costs = from_corpus(junit, &format!("junit/{name}.xml")).unwrap().dataset.costs.unwrap();
        assert!(costs.len() == tests && (costs.iter().sum::<f64>() - total).abs() < 1e-9, "{name}: {costs:?}");
    }
}

fn cases(suite: &str, cases: &[(&str, &str, &str)]) -> Result<Imported> {
    let case = |(class, name, body): &(&str, &str, &str)| {
        format!("<testcase classname='{class}' name='{name}' time='1'>{body}</testcase>")
    };
    import(junit, format!("<testsuite name='{suite}'>{}</testsuite>", String::from_iter(cases.iter().map(case))))
}

#[test]
fn an_odd_case_is_passed_over_and_counted() {
    let text = report(&["0.5", "NaN", "undefined", "-170.5"])
        .replace("</testsuite>", "<testcase name='' time='1'/></testsuite>");
    let imported = import(junit, text).unwrap();
    assert_eq!(costs(&imported), ["p.T.t0 0.5"]);
    assert!(imported.warnings[0].starts_with("odd cases are passed over: 4, such as"), "{:?}", imported.warnings);
}

#[test]
fn a_tests_output_may_be_any_bytes() {
    let text = b"<testsuite><testcase name='a' time='1'><system-out>\xff\0 & &#27;</system-out></testcase></testsuite>";
    assert_eq!(costs(&import(junit, text).unwrap()), ["a 1"]);
    assert_eq!(costs(&cases("", &[("", "\u{fffd}", "")]).unwrap()), ["\u{fffd} 1"]);
}

#[test]
fn a_folders_other_files_are_passed_over_and_its_reports_share_a_locale() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("a", report(&["1,234"])), ("b", report(&["0,5"]).replace("t0", "u")), ("c", "<coverage/>".into())]
    {
        std::fs::write(folder.path().join(name).with_extension("xml"), text).unwrap();
    }
    let imported = junit(&[folder.path().into()]).unwrap();
    assert_eq!(costs(&imported), ["p.T.t0 1.234", "p.T.u 0.5"]);
    assert!(imported.warnings[0].contains("c.xml:1: the root element is <coverage>"));
}

#[test]
fn hooks_and_runs_without_a_method_are_no_tests() {
    let failed = "<error/>";
    let imported = cases(
        "",
        &[
            ("p.T", "", failed),
            ("p.T", "p.T", failed),
            ("p.T", "initializationError", failed),
            ("cart", "\"before all\" hook for \"adds\"", failed),
            ("Suite", "[BeforeSuite]", ""),
            ("p.T", "[1] 0", ""),
            ("p.T", "repetition 1 of 2", ""),
            ("p.T", "[0] 4 (twice)", ""),
            ("Io.Reads", "Io.Reads", failed),
            ("a list", "[1] is first", ""),
        ],
    );
    let imported = imported.unwrap();
    assert_eq!(imported.dataset.tests, ["p.T.[0] 4 (twice)", "Io.Reads", "a list.[1] is first"]);
    assert!(imported.warnings[0].contains("Gradle") && imported.warnings[1].contains("hook"));
    refused(cases("", &[("p.T", "[1] 0", "")]), "displayname.default");
}

#[test]
fn pytests_doctests_have_their_node_ids() {
    let all = [
        ("pkg.calc", "pkg.calc.add", ""),
        ("src.pkg.calc", "pkg.calc", ""),
        ("docs.a.txt", "a.txt", ""),
        ("test_a", "test_a", ""),
        ("", "tests.test_broken", "<error/>"),
    ];
    let expected = ["pkg/calc.py::pkg.calc.add", "src/pkg/calc.py::pkg.calc", "docs/a.txt::a.txt", "test_a.test_a"];
    assert_eq!(cases("pytest", &all).unwrap().dataset.tests, expected);
}
