//! The statistics beside a t-test, and the verdict on a printed claim.

use suitelab_experiment::Results;
use suitelab_formats::Files;
use suitelab_model::Result;
use suitelab_report::overview;

use crate::defaults::{TWO_REDUCERS, dataset};
use crate::{Grid, draw, experiments, run_on, text};

/// A keeps 3, 3 and 4 tests fewer than B: 33.3 points more SSR and FDL, with p = 0.0099.
const CLEAR: [(u32, u32); 3] = [(1, 4), (2, 5), (3, 7)];
/// The differences are 10, 30 and 20 points. SciPy gives p = 0.07418 and the interval −4.841 to 44.841.
const UNCLEAR: [(u32, u32); 3] = [(1, 2), (2, 5), (3, 5)];

/// A study of the claim that A does better than B, with `more` keys in the hypothesis and after it.
fn study(metric: &str, sizes: &[(u32, u32)], more: &str) -> Results {
    let toml = format!("{TWO_REDUCERS}[[hypotheses]]\nmetric = '{metric}'\ntechnique = 'A'\nbaseline = 'B'\n{more}");
    run_on(&toml, sizes.iter().map(|&(a, b)| dataset(a, b)).collect())
}

fn above(studies: impl IntoIterator<Item = Results>) -> Files {
    let studies: Vec<_> = studies.into_iter().zip(1..).map(|(results, n)| (format!("s{n}"), results)).collect();
    overview(&Default::default(), &studies).unwrap()
}

fn printed(technique: u32, baseline: u32) -> String {
    format!("printed = {{ technique = {technique}.0, baseline = {baseline}.0 }}\n")
}

const PAPERS: &str = "Direction under the paper's rule";
const STRICT: &str = "Direction under the strict rule";
const NONE: &str = "no difference detected";

#[test]
fn direction_and_size_are_found_apart_and_read_alike_on_both_pages() {
    let swapped = CLEAR.map(|(a, b)| (b, a));
    for (metric, sizes, printed, direction, size) in [
        ("ssr", CLEAR, printed(99, 0), "supported", "above"),
        ("ssr", CLEAR, printed(43, 10), "supported", "inside"),
        ("fdl", CLEAR, printed(10, 20), "reversed", "above"),
        ("fdl", swapped, printed(10, 20), "supported", "below"),
        ("ssr", swapped, printed(20, 10), "reversed", "above"),
        ("ssr", UNCLEAR, printed(54, 10), NONE, "inside"),
        ("ssr", UNCLEAR, printed(55, 10), NONE, "above"),
        ("fdl", UNCLEAR, printed(10, 14), NONE, "inside"),
        ("fdl", UNCLEAR, printed(10, 15), NONE, "above"),
        ("fdl", UNCLEAR, printed(55, 10), NONE, "below"),
    ] {
        let results = study(metric, &sizes, &printed);
        let own = Grid::new(&draw(&results).unwrap(), &format!("{metric}-of-a-against-b-effect"));
        let rows = ["Finding under the paper's rule", "Size: the printed effect beside our interval"];
        assert_eq!(rows.map(|row| &*own.row(&[row])[1]), [direction, size], "{metric}, {printed}");
        let verdict = Grid::new(&above([results]), "verdict");
        assert_eq!([PAPERS, STRICT, "Size"].map(|column| verdict.cell(&["H1"], column)), [direction, direction, size]);
    }
    let verdict = Grid::new(&above([study("ssr", &[(1, 2), (2, 3)], &printed(20, 10))]), "verdict");
    assert!(verdict.cell(&["H1"], PAPERS).starts_with("not testable") && verdict.cell(&["H1"], "Size").is_empty());
}

#[test]
fn the_papers_tails_count_under_its_rule_only() {
    let files = above([study("ssr", &UNCLEAR, &format!("{}[paper]\ntails = 1", printed(40, 10)))]);
    let verdict = Grid::new(&files, "verdict");
    assert_eq!([PAPERS, STRICT].map(|column| verdict.cell(&["H1"], column)), ["supported", NONE]);
    assert!(text(&files, "tables/verdict.md").contains("**supported; under the paper's rule only; 20.0 "));
}

#[test]
fn a_family_spans_studies_and_counts_what_cannot_be_tested() {
    let member = |name: &str, family: &str, sizes: &[_]| {
        study("ssr", sizes, &format!("name = '{name}'\nfamily = '{family}'\n{}", printed(40, 10)))
    };
    let mut studies = vec![member("clear", "F", &CLEAR), member("apart", "G", &CLEAR)];
    assert!(text(&draw(&studies[0]).unwrap(), "index.html").contains("the 1 test in the family “F”"));
    studies.extend((0..5).map(|n| member(&format!("alone {n}"), "F", &[(1, 2)])));
    suitelab_experiment::relate(&mut studies);
    let own = draw(&studies[0]).unwrap();
    assert!(text(&own, "index.html").contains("the 6 tests in the family “F”"));
    assert!(text(&own, "index.html").contains("Our finding: supported under the paper&#x27;s rule only."));
    assert_eq!(Grid::new(&own, "ssr-of-a-against-b-effect").row(&["Finding under the strict rule"])[1], NONE);
    let files = above(studies);
    let table = Grid::new(&files, "verdict");
    // t = 10 with 2 degrees of freedom.
    table.assert_near(&["clear"], "Holm p", 6.0 * (1.0 - (100f64 / 102.0).sqrt()), 1e-9);
    assert_eq!([PAPERS, STRICT].map(|column| table.cell(&["clear"], column)), ["supported", NONE]);
    assert_eq!(table.cell(&["apart"], STRICT), "supported");
    let page = text(&files, "index.html");
    assert!(page.contains("cannot all be tested. Ours support 2 and reverse none on seeded faults."), "{page}");
    assert!(page.contains("cannot all be tested. Ours support 1 and reverse none on seeded faults."));
}

#[test]
fn the_thesiss_printed_summaries_support_ten_under_its_rule_and_five_under_the_strict_one() {
    let path = experiments().join("printed/tables/singh-t-tests.csv");
    let rows = csv::Reader::from_path(&path).unwrap().into_records().map(Result::unwrap);
    let member = |row: csv::StringRecord| {
        let tails = if row[0].starts_with('6') { 2 } else { 1 };
        let keys = format!("name = '{0}'\nfamily = 'F'\nprinted = {{ table = {path:?}, row = '{0}' }}", &row[0]);
        // These studies reduce, and for the sign APFD counts as SSR does.
        study(&row[1].replace("apfd", "ssr"), &CLEAR, &format!("{keys}\n[paper]\ntails = {tails}"))
    };
    let mut studies: Vec<Results> = rows.map(member).collect();
    suitelab_experiment::relate(&mut studies);
    // 4.12 (a) has the fifth least p, which Holm's method multiplies by 10.
    let own = Grid::new(&draw(&studies[0]).unwrap(), "ssr-of-a-against-b-effect");
    own.assert_near(&["Holm p of the printed summary"], "On seeded faults", 0.01393, 1e-4);

    let files = above(studies);
    let table = Grid::new(&files, "verdict");
    let named = |rule: &str, direction: &str| {
        let column = format!("Printed direction under the {rule} rule");
        let rows = table.0[1..].iter().filter(|row| table.cell(&[&row[0]], &column) == direction);
        rows.map(|row| &*row[0]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(named("paper's", "supported"), "4.12a 4.12b 4.13a 4.13b 4.13c 4.13d 5.14b 5.15a 5.15b 6.13");
    assert_eq!(named("paper's", "reversed"), "4.12c");
    assert_eq!(named("strict", "supported"), "4.12a 4.13a 4.13b 4.13d 6.13");
    assert_eq!(Grid::new(&files, "counts").row(&["Printed"])[1..6], ["10", "1", "5", "0", "13"]);
    let page = text(&files, "index.html");
    assert!(page.contains("does not correct for the number of tests, the printed numbers support 10 and reverse 1."));
    assert!(page.contains("which corrects for the number of tests, the printed numbers support 5 and reverse none."));
}

#[test]
fn a_printed_statistic_may_be_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let header = "table,mean_a,mean_b,variance_a,variance_b,n,pearson,t,p_two_tail";
    std::fs::write(&file, format!("{header}\n1,50,70,4,4,10,0.5,-31.6,<0.001\n")).unwrap();
    let files = draw(&study("ssr", &CLEAR, &format!("printed = {{ table = {:?}, row = '1' }}", file.path()))).unwrap();
    let table = Grid::new(&files, "paired-t-test-of-ssr-b-against-a");
    assert_eq!(["Mean", "t", "p, two-tailed"].map(|row| table.cell(&[row], "B, printed")), ["50", "-31.6", "<0.001"]);
}

#[test]
fn a_t_test_states_its_ties_and_what_it_could_detect() {
    let files = draw(&study("ssr", &UNCLEAR, "")).unwrap();
    let table = Grid::new(&files, "ssr-of-a-against-b-effect");
    // For three pairs, power tables give d = 3.264; the differences' standard deviation is 10.
    table.assert_near(&["Least effect detected with 80% power after correction"], "On seeded faults", 32.64, 0.01);
    assert!(text(&files, "index.html").contains("tie on 0 of 3 subjects, and the least effect that the test would"));

    // With two ties among four, t is at most √3, and SciPy gives p = 0.18169 for that.
    let files = draw(&study("ssr", &[(1, 1), (2, 2), (1, 9), (1, 8)], "")).unwrap();
    let table = Grid::new(&files, "ssr-of-a-against-b-effect");
    table.assert_near(&["Least p that the ties allow"], "On seeded faults", 0.18169, 1e-5);
    assert_eq!(table.row(&["Subjects tied"])[1], "2");
    assert!(text(&files, "index.html").contains("tie on 2 of 4 subjects, so the test could detect no effect at all"));
    let front = text(&above([study("ssr", &[(1, 1), (2, 2), (1, 9), (1, 8)], &printed(40, 10))]), "index.html");
    assert!(front.contains("In 1 of our 1 test, so many subjects tie that no effect could be detected."));
}

#[test]
fn a_printed_gain_beyond_the_baselines_whole_loss_is_named() {
    // B keeps 2, 5 and 5 of ten tests, so its mean FDL is 60.
    for (baseline, exceeds) in [(69, false), (71, true)] {
        let files = above([study("fdl", &UNCLEAR, &printed(10, baseline))]);
        let column = "Printed effect exceeds the baseline's loss";
        assert_eq!(Grid::new(&files, "verdict").cell(&["H1"], column) == "yes", exceeds);
        assert_eq!(text(&files, "index.html").contains("whole loss, which no technique can"), exceeds);
    }
}

#[test]
fn the_declared_statistics_stand_beside_the_t_test() {
    let files = draw(&study("fdl", &UNCLEAR, "")).unwrap();
    let table = Grid::new(&files, "fdl-of-a-against-b-effect");
    for (statistic, expected) in [
        ("Effect (percentage points)", -20.0),
        ("95% interval, low", -44.841_377),
        ("Cohen's d_z", -2.0),
        ("Vargha–Delaney A12", 1.5 / 9.0),
        ("Wilcoxon, p", 0.25),
        ("Shapiro–Wilk on the differences, W", 1.0),
        ("95% bootstrap interval, high", -10.0),
    ] {
        table.assert_near(&[statistic], "On seeded faults", expected, 1e-6);
    }
    assert!(!text(&files, "index.html").contains("Mann–Whitney"));

    let files = draw(&study("ssr", &UNCLEAR, "[statistics]\ntests = ['mann-whitney']\nalpha = 0.1")).unwrap();
    let table = Grid::new(&files, "ssr-of-a-against-b-effect");
    assert_eq!(table.row(&["Mann–Whitney, U"])[1], "7.5");
    assert_eq!(table.row(&["Finding after correction"])[1], "supported");
    assert!(!text(&files, "index.html").contains("Wilcoxon"));
}

#[test]
fn a_missing_test_has_its_reason() {
    let page = |sizes: &[_]| text(&draw(&study("ssr", sizes, "")).unwrap(), "index.html");
    let alone = page(&[(1, 2)]);
    assert!(alone.contains("needs 2 subjects and has 1") && alone.contains("add subjects to the study"));
    assert!(page(&[(1, 2), (2, 3)]).contains("constant: the effect is 10 on every subject"));
}

fn retested(shows: &str) -> Result<Files> {
    let claim =
        |family: &str| format!("family = '{family}'\n{}[[tables]]\nkind = 'summary'\ntitle = 'Means'", printed(40, 10));
    // Twice over with the sides swapped, so that A keeps 3, 3 and 4 tests more.
    let swapped = [CLEAR, CLEAR].concat().into_iter().map(|(a, b)| (b, a)).collect::<Vec<_>>();
    let studies = [("toys", study("ssr", &CLEAR, &claim("F"))), ("real", study("ssr", &swapped, &claim("G")))];
    let index = format!(
        "[[parts]]\ntitle = 'Again'\nstudies = ['real']\nretest = {{ here = 'real ones', first = 'toys' }}\n\
         shows = ['{shows}']"
    );
    overview(&toml::from_str(&index).unwrap(), &studies.map(|(name, results)| (name.to_owned(), results)))
}

#[test]
fn claims_tested_again_get_a_verdict_of_their_own_beside_the_first() {
    let files = retested("real/means").unwrap();
    for (stem, effect, direction) in
        [("verdict", 100.0 / 3.0, "supported"), ("verdict-real-ones", -100.0 / 3.0, "reversed")]
    {
        let table = Grid::new(&files, stem);
        table.assert_near(&["H1"], "Effect", effect, 1e-6);
        assert_eq!((table.0.len(), table.cell(&["H1"], STRICT)), (2, direction));
    }
    let beside = text(&files, "tables/verdict-real-ones.md");
    let places =
        ["Toys: seeded faults", "Real ones: seeded faults", "rules; 33.3 ", "**reversed"].map(|it| beside.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{beside}");

    let page = text(&files, "index.html");
    assert!(
        page.contains("accepts 1 of its 1 hypothesis") && page.contains("Ours support 1 and reverse none"),
        "{page}"
    );
    assert!(page.contains("on 3 toys") && page.contains("again on 6 real ones"));
    assert!(page.contains("Under the strict rule, ours support none and reverse 1 on seeded faults."));
}

#[test]
fn the_page_above_repeats_the_exhibits_that_a_part_names() {
    // On the second study, A keeps 4, 5 and 7 of ten tests.
    Grid::new(&retested("real/means").unwrap(), "real-means").assert_near(&["A"], "SSR (%)", 140.0 / 3.0, 1e-6);
    let error = retested("real/mean").unwrap_err().to_string();
    assert!(error.contains("did you mean \"real/means\""), "{error}");
}

#[test]
fn credits_are_the_notes_of_the_datasets() {
    let toml = format!("{TWO_REDUCERS}[[tables]]\nkind = 'credits'");
    let mut noted = dataset(1, 2);
    noted.provenance.extend([("licence", "MIT"), ("credit", "Ada")].map(|(key, text)| (key.into(), text.into())));
    let table = Grid::new(&draw(&run_on(&toml, vec![noted, dataset(1, 2)])).unwrap(), "credits");
    assert_eq!(table.0, [["Subject", "Licence", "Credit"], ["s1", "MIT", "Ada"], ["s2", "", ""]]);
    assert!(text(&draw(&run_on(&toml, vec![dataset(1, 2)])).unwrap(), "index.html").contains("Credits: not shown"));
}
