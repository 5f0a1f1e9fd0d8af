use suitelab_formats::import::pit;
use suitelab_model::details::MutantStatus;

use super::*;

fn report<S: AsRef<str>>(mutations: &[(&str, S)]) -> String {
    let mutation = |(status, tests): &(&str, S)| {
        format!(
            "<mutation status='{status}'><sourceFile>A.java</sourceFile><mutatedClass>p.A$B</mutatedClass>\
             <mutatedMethod>&lt;init&#62;</mutatedMethod><lineNumber>7</lineNumber><mutator>org.MathMutator</mutator>\
             <indexes><index>3</index></indexes>{}<description>a &amp; b</description></mutation>\n",
            tests.as_ref()
        )
    };
    format!("<?xml version='1.0'?>\n<mutations>\n{}</mutations>", String::from_iter(mutations.iter().map(mutation)))
}

fn full(grid: &[Vec<u8>]) -> String {
    let mutation = |mutant| {
        let list = |cell| {
            let tests = tests_with(grid, mutant, cell..=cell).into_iter();
            tests.map(|test| format!("p.T.t{test}(p.T)")).collect::<Vec<_>>().join("|")
        };
        let (killers, passed) = (list(2), list(1));
        let status = match (killers.is_empty(), passed.is_empty()) {
            (false, _) => "KILLED",
            (true, false) => "SURVIVED",
            (true, true) => "NO_COVERAGE",
        };
        (status, format!("<killingTests>{killers}</killingTests><succeedingTests>{passed}</succeedingTests>"))
    };
    report(&(0..grid[0].len()).map(mutation).collect::<Vec<_>>())
}

#[test]
fn only_what_ran_is_known() {
    let text = report(&[
        ("KILLED", "<killingTests>a|b</killingTests><succeedingTests>c</succeedingTests>"),
        ("TIMED_OUT", "<killingTests/><succeedingTests/>"),
        ("MEMORY_ERROR", "<killingTests/><succeedingTests/><coveringTests>b</coveringTests>"),
        ("NON_VIABLE", "<killingTests/>"),
        ("RUN_ERROR", "<killingTests/>"),
        ("NO_COVERAGE", "<killingTests/>"),
        ("KILLED' numberOfTestsRun='0", "<killingTests>a</killingTests>"),
    ]);
    let dataset = import(pit, text).unwrap().dataset;
    assert_eq!(kills(&dataset), ["a 1?001", "b 1?10?", "c 0?00?"]);
    assert_eq!(coverage(&dataset), ["a 1?001", "b 1?10?", "c 1?00?"]);
    assert!(dataset.caveats[1].starts_with("For 1 of 5 mutants the tool reports a time-out"), "{:?}", dataset.caveats);
    let it = &dataset.details.mutants[3];
    assert_eq!([&it.mutant, &it.file, &it.function, &it.replacement], ["M4", "p/A.java", "p.A$B.<init>", "a & b"]);
    assert_eq!((it.operator.as_str(), it.line, it.status), ("MathMutator", 7, MutantStatus::Invalid));
}

#[test]
fn first_killers_are_no_kill_matrix() {
    let (a, b) = ("<killingTest>\n a </killingTest>", "<killingTest>b</killingTest>");
    let imported = import(pit, report(&[("KILLED", a), ("KILLED", b), ("SURVIVED", "<killingTest/>")])).unwrap();
    assert_eq!(kills(&imported.dataset), ["a 1?0", "b ?10"]);
    assert!(imported.dataset.caveats[0].contains("not a kill matrix") && imported.dataset.criteria.is_empty());
    assert!(imported.warnings[0].contains("fullMutationMatrix"));
}

#[test]
fn a_test_of_another_report_never_ran() {
    let one = |test: &str| report(&[("KILLED", format!("<killingTests>{test}</killingTests>"))]);
    let dataset = import_named(pit, &[("1.xml", one("a")), ("2.xml", one("b"))]).unwrap().dataset;
    assert_eq!(kills(&dataset), ["a 1?", "b ?1"]);
    assert_eq!(dataset.kills.unwrap().columns(), ["1:M1", "2:M1"]);
    assert!(dataset.caveats[0].contains("more than once"));
}

#[test]
fn tests_have_their_java_names() {
    let jupiter = |rest: &str| format!("p.T.[engine:junit-jupiter]/[class:p.T]/{rest}");
    let names = [
        ("p.T.odd[a|b](p.T)".into(), "p.T.odd[a|b]".into()),
        ("p.T.open[[](p.T)".into(), "p.T.open[[]".into()),
        (jupiter("[nested-class:N]/[method:m(java.io.File)]"), "p.T$N.m".into()),
        (jupiter("[test-template:each(int)]/[test-template-invocation:#2]"), "p.T.each[2]".into()),
        ("p.V.[engine:junit-vintage]/[runner:p.V]/[test:old(p.V)]".into(), "p.V.old".into()),
        (jupiter("[method:twin()]"), jupiter("[method:twin()]")),
        (jupiter("[method:twin(int)]"), jupiter("[method:twin(int)]")),
    ];
    let (written, expected): (Vec<String>, Vec<String>) = names.into_iter().unzip();
    let text = report(&[("KILLED", format!("<killingTests>{}</killingTests>", written.join("|")))]);
    assert_eq!(import(pit, text).unwrap().dataset.tests, expected);
}

#[test]
fn wrong_files_are_refused_with_the_line() {
    let good = full(&[vec![2]]);
    refused(import(pit, good.replace("KILLED", "DEAD")), ":3: \"DEAD\" is not a status");
    refused(import(pit, good.replace("KILLED", "SURVIVED")), ":3: the mutant has a killer");
    refused(import(pit, good.replace("</mutations>", "")), ":4: the file ends inside <mutations>");
    refused(import(pit, good.replace("</mutator>", "</other>")), ":3: the XML is damaged");
    refused(import(pit, good.repeat(2)), ":5: a second document");
    refused(import(pit, "\n<coverage/>"), ":2: the root element is <coverage>");
    refused(import(pit, ""), "no XML element");
    refused(import(pit, report(&[("SURVIVED", "")])), "names no test");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_full_matrix_comes_back(grid in grids()) {
        holds(&import(pit, full(&grid)).unwrap().dataset, &grid);
    }

    #[test]
    fn damage_is_survived_and_a_cut_is_refused(grid in grids(), damage in damages()) {
        let text = full(&grid);
        is_sound(import(pit, damaged(&text, &damage)));
        prop_assert!(import(pit, &text[..damage.0.index(text.len())]).is_err());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_reports_hold_first_killers() {
    for (name, expected) in [("codingstyle", [41, 234, 195, 7800]), ("mutations", [38, 246, 222, 8214])] {
        let dataset = from_corpus(pit, &format!("pit/coverage-model-{name}.xml")).unwrap().dataset;
        assert_eq!(counts(&dataset), expected, "{name}");
        assert!(dataset.caveats[0].contains("not a kill matrix"));
        assert!(dataset.tests.iter().all(|test| test.starts_with("edu.hm.") && !test.contains("engine")));
    }
}

/// `J` and `V` stand for the ids of the class `p.T` in JUnit 5 and of `p.V` in its engine for JUnit 4.
fn lists(ran: u32, [killers, passed, covering]: [&str; 3]) -> (String, String) {
    let text = format!(
        "<killingTests>{killers}</killingTests><succeedingTests>{passed}</succeedingTests>\
         <coveringTests>{covering}</coveringTests>"
    );
    let text = text
        .replace('J', "p.T.[engine:junit-jupiter]/[class:p.T]")
        .replace('V', "p.V.[engine:junit-vintage]/[runner:p.W]");
    (format!("KILLED' numberOfTestsRun='{ran}"), text.replace('W', "V"))
}

fn import_lists(mutations: &[(String, String)]) -> Imported {
    import(pit, report(&Vec::from_iter(mutations.iter().map(|(status, text)| (status.as_str(), text))))).unwrap()
}

// The lists in these tests have the shapes that PIT 1.25 wrote for such classes.
#[test]
fn a_failed_container_is_a_kill_for_the_tests_in_it() {
    let (a, b, inner) = ("J/[method:a()]", "J/[method:b()]", "J/[nested-class:N]/[method:c()]");
    let (each, run) = ("J/[test-template:e(int)]", "J/[test-template:e(int)]/[test-template-invocation:#1]");
    let old = "V/[test:%5Bx%5D|y%5D]/[test:t%5Bx%5D|y%5D(p.W)]";
    let all = [a, b, inner, run].join("|");
    let imported = import_lists(&[
        lists(0, ["J|J|J|J", "", &all]),
        // @AfterAll fails after each test has passed.
        lists(4, ["J|J|J|J", &all, &all]),
        lists(1, ["J/[nested-class:N]", a, &format!("{a}|{inner}")]),
        lists(0, [each, "", run]),
        lists(1, ["V/[test:initializationError(p.W)]", "", old]),
    ]);
    assert_eq!(
        kills(&imported.dataset),
        ["p.T.a 11000", "p.T.b 11000", "p.T$N.c 11100", "p.T.e[1] 11010", "p.V.t[x]|y] 00001"]
    );
    assert_eq!((imported.dataset.caveats.len(), imported.warnings.len()), (0, 1));
    assert!(imported.warnings[0].ends_with("\"p.T\", \"p.T$N\", \"p.T.e\" and 1 more"), "{:?}", imported.warnings);
}

#[test]
fn a_failed_set_up_fails_every_test_and_a_failed_tear_down_those_that_ran() {
    let (a, b) = ("J/[method:a()]", "J/[method:b()]");
    let both = format!("{a}|{b}");
    // In the last, @AfterAll failed after one of the two.
    let mutations =
        [lists(0, ["J", "", a]), lists(1, ["J", a, a]), lists(1, [b, "", b]), lists(2, ["J", &both, &both])];
    let dataset = import_lists(&mutations).dataset;
    assert_eq!(kills(&dataset), ["p.T.a 110?", "p.T.b 1?1?"]);
    assert_eq!(coverage(&dataset), ["p.T.a 1101", "p.T.b 1?11"]);
}

#[test]
fn a_class_that_ran_beside_its_methods_is_no_test() {
    for class in ["p.T.p.T(p.T)", "p.T(p.T)", "p.T.p.T", "p.T", "p.T._"] {
        let (a, b) = ("p.T.a(p.T)", "p.T.b(p.T)");
        let imported =
            import_lists(&[lists(2, [class, b, &format!("{class}|{b}")]), lists(2, [a, b, &format!("{a}|{b}")])]);
        assert_eq!(kills(&imported.dataset), ["p.T.b ?0", "p.T.a ?1"], "{class}");
        assert!(imported.warnings[0].contains("classes"));
    }
    let testng = import_lists(&[lists(2, ["p.T.a|p.T._", "p.T.b", "p.T._"])]).dataset;
    assert_eq!((kills(&testng), testng.caveats.len()), (vec!["p.T.a 1".into(), "p.T.b 0".into()], 0));
}

#[test]
fn a_class_that_runs_as_a_whole_is_one_test() {
    let plain = "p.P.runs(p.P)";
    let both = format!("p.Db|{plain}");
    let imported = import_lists(&[lists(3, ["p.Db", &both, &both]), lists(0, ["p.Db", "", "p.Db"])]);
    assert_eq!(kills(&imported.dataset), ["p.Db 11", "p.P.runs 00"]);
    assert!(imported.dataset.caveats.is_empty() && imported.warnings[0].contains("each is one test"));
}

#[test]
fn what_xml_forbids_is_read() {
    let text = report(&[("KILLED", "<killingTest>p.T.a &#0; &#55357;&#56832; &#xD800; & &nbsp;</killingTest>")]);
    assert_eq!(import(pit, text).unwrap().dataset.tests, ["p.T.a \u{fffd} 😀 \u{fffd} & &nbsp;"]);
}

#[test]
fn an_odd_mutant_is_passed_over_and_counted() {
    let killer = "<killingTests>a</killingTests>";
    let imported = import(pit, report(&[("DEAD", killer), ("SURVIVED", killer), ("KILLED", killer)])).unwrap();
    assert_eq!(imported.dataset.kills.unwrap().columns(), ["M3"]);
    assert!(imported.dataset.caveats[0].starts_with("For 2 of 3 mutants"));
    assert!(imported.warnings[0].contains(":3: \"DEAD\" is not a status"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_bar_in_a_name_does_not_split_it(methods in prop::collection::btree_set("t[a|\\[\\]().]{0,6}", 1..6)) {
        let written = Vec::from_iter(methods.iter().map(|method| format!("p.T.{method}(p.T)|p.Db")));
        let text = report(&[("KILLED", format!("<killingTests>{}</killingTests>", written.join("|")))]);
        let mut tests = import(pit, text).unwrap().dataset.tests;
        tests.retain(|test| test != "p.Db");
        prop_assert_eq!(tests, Vec::from_iter(methods.iter().map(|method| format!("p.T.{method}"))));
    }
}
