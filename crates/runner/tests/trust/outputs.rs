//! What an oracle sees of a run.

use suitelab_model::details::Outcome::{Crash, Different, OverBudget, Same};
use suitelab_runner::Options;

use crate::check;
use crate::fixture::{fault, measure_one, subject};

const WRITE: &str = r#"FILE *out = fopen(argv[1], "w"); fprintf(out, "%d", argc); fclose(out);"#;

#[test]
fn a_result_in_a_file_counts_by_its_name_and_its_content() {
    let cases = [
        ("argc += 0;", Same),
        ("argc++;", Different),
        ("argv[1][0] = 'x';", Different),
        ("mkdir(\"more\", 0700);", Different),
        ("remove(\"in\");", Different),
        ("fputs(\"b\", fopen(\"in\", \"a\"));", Different),
        ("close(creat(\"passing\", 0600)); remove(\"passing\");", Same),
    ];
    check(WRITE, "args = ['out']\ninline_files = { in = 'a' }", &cases);
}

#[test]
fn a_file_in_tmp_counts_only_where_the_original_leaves_one() {
    let litter = "close(creat(\"/tmp/suitelab-litter\", 0600));";
    check(WRITE, "args = ['out']", &[(litter, Same)]);
    check(WRITE, "args = ['/tmp/suitelab-result']", &[("argc += 0;", Same), ("argc++;", Different)]);
    assert!(!["litter", "result"].iter().any(|name| std::fs::exists(format!("/tmp/suitelab-{name}")).unwrap()));
}

#[test]
fn a_narrower_oracle_leaves_the_other_channels_out_but_not_crashes() {
    let changes = ["puts(\"a\");", "fputs(\"a\", stderr);", "return 3;", "creat(\"a\", 0600);"];
    for (at, channel) in ["stdout", "stderr", "status", "files"].into_iter().enumerate() {
        let cases = (0..).zip(changes).map(|(index, code)| (code, if index == at { Different } else { Same }));
        let cases: Vec<_> = cases.chain([("abort();", Crash), ("for (;;) {}", OverBudget)]).collect();
        check("", &format!("oracle = ['{channel}']"), &cases);
    }
}

#[test]
fn a_verdict_is_whether_the_test_passes() {
    let cases = [("puts(\"a\"); creat(\"a\", 0600);", Same), ("return 1;", Different), ("abort();", Crash)];
    check("printf(\"took %d\", getpid());", "oracle = 'verdict'", &cases);
}

#[test]
fn a_frameworks_report_makes_the_verdict_the_oracle_and_a_failing_test_is_set_aside() {
    let source = "#include <stdio.h>\n#include <unistd.h>\n#include \"cmocka.h\"\nint main(int argc, char **argv) {
        if (argc > 2) return !printf(\"no test is run\");
        printf(\"[==========] in %d\", getpid()); return argc > 1; }";
    let tests =
        "tests = [{ name = 'passes' }, { name = 'fails', args = ['a'] }, { name = 'prints', args = ['a', 'b'] }]";
    let faults = fault("F1", "a.c", 6, "> 1", "> 0") + &fault("F2", "a.c", 5, "run", "done");
    let manifest = format!("sources = ['a.c']\nmutants.sample = 0\n{tests}{faults}");
    let dataset = measure_one(&subject(&manifest, &[("a.c", source), ("cmocka.h", "")]), &Options::default()).unwrap();
    assert_eq!(dataset.tests, ["passes", "prints"]);
    assert_eq!(dataset.details.fault_outcomes, [[Different, Same], [Same, Different]]);
    assert!(dataset.details.set_aside[0].reason.contains("fails on the original"));
    assert_eq!(dataset.provenance["oracle"], "verdict, on 1 of 2 tests");
}

#[test]
fn an_unsteady_log_leaves_the_other_files_in_the_oracle() {
    let body = format!("{WRITE} fprintf(fopen(\"log\", \"w\"), \"%d %d\", getpid(), argv[1][1]);");
    check(&body, "args = ['out']", &[("argc += 0;", Same), ("argc++;", Different)]);
}

#[test]
fn an_unsteady_stderr_leaves_the_oracle_of_its_own_test_only() {
    let source = "#include <stdio.h>\n#include <unistd.h>\nint main(int argc, char **argv) {
        fprintf(stderr, \"at %d\", argc > 1 ? getpid() : 0);
        printf(\"%d\", 1); return argc; }";
    let tests = "tests = [{ name = 'steady' }, { name = 'logs', args = ['a'] }]";
    let faults = fault("F1", "a.c", 4, "at", "in") + &fault("F2", "a.c", 5, "1", "2");
    let dir = subject(&format!("sources = ['a.c']\nmutants.sample = 0\n{tests}{faults}"), &[("a.c", source)]);
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert_eq!(dataset.details.fault_outcomes, [[Different, Different], [Same, Different]]);
    assert_eq!(dataset.attributes["status"], ["1", "2"]);
    let is_named = |caveat: &String| caveat.contains("leaves out `stderr`") && caveat.ends_with("logs.");
    assert!(dataset.caveats.iter().any(is_named), "{:?}", dataset.caveats);
}

#[test]
fn tests_that_cannot_mean_anything_are_named() {
    let source = "#include <stdio.h>\nint f(void) { return 1; }
        int main(int argc, char **argv) { return argc > 1 ? f() : !fopen(\"data\", \"r\") && fputs(\"no data\", stderr); }";
    let tests = "tests = [{ name = 'idle' }, { name = 'busy', args = ['a'] }]";
    let dir = subject(&format!("sources = ['a.c']\nfunctions = ['f']\n{tests}"), &[("a.c", source), ("data", "")]);
    let caveats = measure_one(&dir, &Options::default()).unwrap().caveats.join("\n");
    for words in ["reached by 1 of 2 tests: idle.", "its stderr is \"no data\"", "(data), on these tests: idle."] {
        assert!(caveats.contains(words), "{caveats}");
    }
}
