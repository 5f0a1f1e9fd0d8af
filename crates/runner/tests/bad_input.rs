//! Each mistake in a subject gets a message with its place and the way out.

mod fixture;

use std::time::Duration;

use fixture::{fault, measure_one, subject};
use suitelab_model::ErrorKind;
use suitelab_runner::Options;

const MANIFEST: &str = "sources = ['a.cpp']\n\n[[tests]]\nname = 't'\nstdin = ''\n";
const SOURCE: &str = "#include <cstdio>\nint main() {\n    puts(\"hi\"); // greet\n}\n";

fn check(manifest: &str, source: &str, place: &str, words: &[&str]) {
    let mut options = Options::default();
    options.original_time = Duration::from_millis(300);
    let error = measure_one(&subject(manifest, &[("a.cpp", source)]), &options).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Input, "{message}");
    assert!(message.lines().next().unwrap().contains(&format!("/{place}: ")), "{message}");
    assert!(words.iter().chain(&["\n  help: "]).all(|word| message.contains(word)), "{message}");
}

#[test]
fn a_subject_that_does_not_build() {
    check(MANIFEST, "int main() {\n    return missing;\n}\n", "a.cpp:2", &["does not compile", "missing"]);
    check(MANIFEST, "\n\n#include \"lost.h\"\n", "a.cpp:3", &["does not compile", "lost.h"]);
    check(MANIFEST, "int lost();\nint main() { return lost(); }\n", "subject.toml:1", &["does not link", "lost"]);
    check(&format!("\nflags = ['-fno-such-flag']\n{MANIFEST}"), SOURCE, "subject.toml:2", &["-fno-such-flag"]);
}

#[test]
fn a_missing_compiler() {
    check(&format!("\ncompiler = 'no-such-c++'\n{MANIFEST}"), SOURCE, "subject.toml:2", &["no-such-c++", "install"]);
}

#[test]
fn a_fault_that_cannot_be_seeded() {
    let with = |line, find, replace| {
        format!("{MANIFEST}{}{}", fault("F1", "a.cpp", line, find, replace), fault("F2", "a.cpp", 3, "hi", "ho"))
    };
    check(&with(2, "puts", "printf"), SOURCE, "subject.toml:7", &["F1", "is not on line 2"]);
    for (find, replace, words) in [
        ("puts", "put", "does not compile: a.cpp:3"),
        ("puts", "{ puts", "does not compile"),
        ("greet", "wave", "changes nothing"),
    ] {
        let dataset =
            measure_one(&subject(&with(3, find, replace), &[("a.cpp", SOURCE)]), &Options::default()).unwrap();
        assert_eq!(dataset.faults.unwrap().columns(), ["F2"]);
        assert!(
            ["1 of 2 faults (F1)", words].iter().all(|word| dataset.caveats[0].contains(word)),
            "{:?}",
            dataset.caveats
        );
    }
}

#[test]
fn a_failing_expectation() {
    check(&format!("{MANIFEST}expect = \"ho\\n\""), SOURCE, "subject.toml:3", &[r#""ho\n""#, r#""hi\n""#]);
    check(&format!("{MANIFEST}expect = 'hi'"), SOURCE, "subject.toml:3", &["white space at the end"]);
}

#[test]
fn an_original_that_does_not_finish() {
    let words = ["test \"t\"", "does not finish"];
    check(MANIFEST, "int main() { for (;;) {} }", "subject.toml:3", &words);
    check(MANIFEST, "#include <unistd.h>\nint main() { pause(); }", "subject.toml:3", &words);
    check(MANIFEST, "#include <cstdio>\nint main() { for (;;) printf(\"%9999d\", 1); }", "subject.toml:3", &words);
}

#[test]
fn an_original_that_differs_from_run_to_run_or_lacks_memory() {
    let source = "#include <cstdio>\n#include <unistd.h>\nint main() { printf(\"%d\", getpid()); }";
    check(MANIFEST, source, "subject.toml:3", &["no test is left", "flaky", "the same on every run"]);
    // The size of the code is the same on every run, but not in every build.
    let source =
        "#include <cstdio>\nextern char etext;\nint main(int n, char **) { printf(\"%ld\", (long)&etext * n); }";
    check(MANIFEST, source, "subject.toml:3", &["the plain build prints", "but the build with"]);
    let source = "#include <cstdio>\n#include <cstdlib>\nint main() { if (!malloc(300 << 20)) perror(\"table\"); }";
    let words = ["refuses the original more than 200 MiB", "table: Cannot allocate memory", "raise `memory`"];
    check(&format!("{MANIFEST}memory = 200"), source, "subject.toml:3", &words);
}
