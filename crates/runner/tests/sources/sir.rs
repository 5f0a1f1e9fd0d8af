//! A program in SIR's layout with no manifest, and the habits of the Siemens programs.

use std::fs;

use crate::{detected, fixture, measured};

/// Its `main` returns no value.
const SOURCE: &str = r#"#include <stdio.h>
main(argc, argv) char **argv; {
    int c = getchar();
    if (argc > 2) return;
    printf("%s %d", argv[1], c > 'a');
}"#;

#[test]
fn bad_lines_and_versions_are_set_aside_and_the_others_keep_their_names() {
    let (faulty, broken) = (SOURCE.replace("> 'a'", ">= 'a'"), SOURCE.replace("getchar()", "getchar("));
    let silent = SOURCE.replace("return;", "{ strlen(argv[2]); return; }");
    let dir = fixture::subject(
        "",
        &[
            ("source.alt/source.orig/p.c", SOURCE),
            ("versions.alt/versions.orig/v1/p.c", &faulty),
            ("versions.alt/versions.orig/v2/p.c", SOURCE),
            ("versions.alt/versions.orig/v3/p.c", &broken),
            ("versions.alt/versions.orig/v10/p.c", &silent),
            ("inputs/in/a1", "a"),
            ("inputs/in/b1", "b"),
            ("testplans.alt/universe", "x < in/a1\nx < in/gone\nx < in/b1\nin/*1 < in/a1\nx yy\n"),
        ],
    );
    fs::remove_file(dir.path().join("subject.toml")).unwrap();
    let dataset = measured(&dir);
    assert_eq!(dataset.tests, ["t1", "t3", "t4", "t5"]);
    assert_eq!(dataset.attributes["output"], ["x 0", "x 1", "in/*1 0", ""]);
    assert_eq!(dataset.attributes["status"], ["0"; 4]);
    assert_eq!(dataset.faults.as_ref().unwrap().columns(), ["v1", "v10"]);
    assert_eq!(detected(&dataset), [vec!["v1"], vec![], vec!["v1"], vec![]]);
    let set_aside: Vec<&str> = dataset.details.set_aside.iter().map(|entry| &*entry.name).collect();
    assert_eq!(set_aside, ["t2", "v2", "v3"]);
    assert!(dataset.caveats[0].contains("wildcard") && dataset.caveats[0].contains("t4"), "{:?}", dataset.caveats);
}
