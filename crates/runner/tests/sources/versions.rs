//! Faults as whole files and as patches.

use suitelab_runner::Options;
use tempfile::TempDir;

use crate::{detected, fixture, measured, refuses, write};

const MAIN: &str = "#include \"../lib/limit.h\"\nint main(int argc, char **argv) {\n    return argc > LIMIT;\n}\n";
const LIMIT: &str = "--- a/lib/limit.h\n+++ b/lib/limit.h\n@@ -1 +1 @@\n-#define LIMIT 1\n+#define LIMIT 2\n";
const OPERATOR: &str = "--- main.c.orig\t2018-01-01 00:00:00\n+++ main.c\t2018-01-02 00:00:00\n@@ -3,2 +3,2 @@\n\
                        -    return argc > LIMIT;\n+    return argc >= LIMIT;\n }\n";

fn subject(keys: &str, files: &[(&str, &str)]) -> TempDir {
    let manifest = format!("sources = ['src/main.c']\ntests = [{{}}, {{ args = ['a'] }}]\n{keys}");
    fixture::subject(&manifest, &[&[("src/main.c", MAIN), ("lib/limit.h", "#define LIMIT 1\n")], files].concat())
}

#[test]
fn files_and_patches_are_faults() {
    let keys = "versions = 'patches/*.diff'\nfaults = [{ version = 'wrong.c' }, { patch = 'both' }, \
                { version = 'zero', file = 'lib/limit.h' }]";
    let (wrong, both) = (MAIN.replace('>', "<="), format!("diff --git a/lib/limit.h b/lib/limit.h\n{LIMIT}{OPERATOR}"));
    let files = [
        ("wrong.c", &*wrong),
        ("both", &both),
        ("zero", "#define LIMIT 0\n"),
        ("patches/p10.diff", LIMIT),
        ("patches/p2.diff", OPERATOR),
    ];
    let dataset = measured(&subject(keys, &files));
    // The two changes of F2 cancel out.
    assert_eq!(detected(&dataset), [vec!["F1", "F3", "p2"], vec!["F1", "p10"]]);
    let places: Vec<_> =
        dataset.details.faults.iter().map(|it| format!("{} {}:{}", it.fault, it.file, it.line)).collect();
    assert_eq!(places[2..], ["F3 lib/limit.h:1", "p2 src/main.c:3", "p10 lib/limit.h:1"]);
}

#[test]
fn the_cache_notices_a_version_and_a_header_that_only_it_includes() {
    let version = MAIN.replace("lib/limit.h", "old/limit.h");
    let dir = subject("versions = 'v*/main.c'", &[("v1/main.c", &version), ("old/limit.h", "#define LIMIT 0\n")]);
    let mut options = Options::default();
    options.cache = Some(dir.path().join("cache"));
    let check = |expected: [&[&str]; 2]| assert_eq!(detected(&fixture::measure_one(&dir, &options).unwrap()), expected);
    check([&["v1"], &[]]);
    write(dir.path(), "old/limit.h", "#define LIMIT 2\n");
    check([&[], &["v1"]]);
    write(dir.path(), "v1/main.c", version.replace('>', "<"));
    check([&["v1"], &["v1"]]);
}

#[test]
fn bad_versions_and_patches_are_refused_at_their_line() {
    let (stale, elsewhere) = (LIMIT.replace("LIMIT 1", "LIMIT 7"), LIMIT.replace("limit.h", "gone.h"));
    let files = [("stale", &*stale), ("elsewhere", &elsewhere), ("bad.c", "}")];
    for (keys, words) in [
        ("versions = 'v*'", "nothing matches"),
        ("faults = [{ version = 'bad.c', line = 1 }]", "exactly one way"),
        ("faults = [{ line = 1, find = 'a' }]", "exactly one way"),
        ("faults = [{ patch = 'stale' }]", "does not fit lib/limit.h"),
        ("faults = [{ patch = 'elsewhere' }]", "no file of the subject"),
        ("faults = [{ patch = 'bad.c' }]", "no unified diff"),
    ] {
        refuses(&subject(keys, &files), "subject.toml:3: ", words);
    }
}

#[test]
fn a_version_that_cannot_be_measured_is_set_aside() {
    let (good, unlinked) = (MAIN.replace('>', "<"), MAIN.replace("LIMIT;", "lost();"));
    let files = [
        ("v1/main.c", MAIN),
        ("v2/other.c", ""),
        ("v3/main.c", "}"),
        ("v4/main.c", &good),
        ("v5/main.c", "#include \"lost.h\""),
        ("v6/main.c", &unlinked),
    ];
    let dataset = measured(&subject("versions = 'v*'", &files));
    assert_eq!(detected(&dataset), [vec![], vec!["v4"]]);
    let expected = [
        ("v2", "stands for no file"),
        ("v1", "does not differ"),
        ("v3", "does not compile: src/main.c:1"),
        ("v5", "lost.h"),
        ("v6", "does not compile or link"),
    ];
    assert_eq!(dataset.details.set_aside.len(), expected.len());
    for (found, (name, words)) in dataset.details.set_aside.iter().zip(expected) {
        assert!(found.name == name && found.reason.contains(words), "{found:?}");
        assert!(dataset.caveats.iter().any(|caveat| caveat.contains(&format!("({name}): {}", found.reason))));
    }
}
