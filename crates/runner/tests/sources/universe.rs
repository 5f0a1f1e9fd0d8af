//! Universe files.

use std::process::Command;

use suitelab_model::Seed;
use suitelab_runner::{Subject, Test};
use tempfile::TempDir;

use crate::{fixture, refuses, write};

fn subject(keys: &str, universe: &[u8]) -> TempDir {
    let manifest = format!("sources = ['a.c']\nuniverse = 'plans/all'\n{keys}");
    let dir = fixture::subject(&manifest, &[("a.c", ""), ("inputs/x", "X"), ("plans/y", "Y")]);
    write(dir.path(), "plans/all", universe);
    dir
}

fn tests(keys: &str, universe: &[u8]) -> Vec<Test> {
    Subject::load(subject(keys, universe).path()).unwrap().tests
}

#[test]
fn every_line_that_is_accepted_has_the_words_that_sh_finds() {
    let mut rng = Seed::new(5).rng();
    let alphabet = b"ab  \t''\"\"\\\\#$=[]?*~!{}\xe9";
    let dir = subject("", b"");
    let (mut script, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..2000 {
        let line = [&b"a "[..], &[(); 7].map(|()| alphabet[rng.below(alphabet.len())])].concat();
        write(dir.path(), "plans/all", &line);
        // A caveat tells of a wildcard that matches files.
        if let Some(subject) = Subject::load(dir.path()).ok().filter(|subject| subject.caveats.is_empty()) {
            script.extend([b"printf '(%s)' ", &line[..], b"\necho\n"].concat());
            let words = subject.tests[0].args.iter().flat_map(|arg| [b"(", arg.as_encoded_bytes(), b")"].concat());
            expected.push(words.chain([b'\n']).collect::<Vec<u8>>().escape_ascii().to_string());
        }
    }
    write(dir.path(), "run.sh", script);
    let output = Command::new("sh").arg("../run.sh").current_dir(dir.path().join("plans")).output().unwrap();
    let found: Vec<_> = output.stdout.split_inclusive(|byte| *byte == b'\n').collect();
    assert!(expected.len() > 500 && found.len() == expected.len(), "{} of {}", found.len(), expected.len());
    found.iter().zip(expected).for_each(|(found, expected)| assert_eq!(found.escape_ascii().to_string(), expected));
}

#[test]
fn tests_are_named_by_line_and_bring_their_files() {
    let found = tests("", b"\xef\xbb\xbf# plan\r\n\r\n../inputs/x --also=./y y z 0<y\r\n</dev/null\n");
    assert_eq!(found.iter().map(|test| &*test.name).collect::<Vec<_>>(), ["t3", "t4"]);
    assert_eq!(found[0].args, ["__/inputs/x", "--also=./y", "y", "z"]);
    assert_eq!(found[0].files, [("__/inputs/x".to_owned(), b"X".to_vec()), ("y".to_owned(), b"Y".to_vec())]);
    assert_eq!(found[0].stdin, b"Y");
    assert_eq!(tests("universe_dir = 'inputs'", b"<x")[0].stdin, b"X");
}

#[test]
fn a_line_that_needs_a_shell_is_set_aside_or_refused_if_none_is_left() {
    for line in ["a | b", "a >out", "a 2>&1", "a; b", "a &", "$HOME", "\"${a}\"", "`a`", "(a)", "~/a", "<&3"] {
        refuses(&subject("", format!("\n{line}").as_bytes()), "plans/all:2: ", "needs a shell");
        let loaded = Subject::load(subject("", format!("{line}\nfine").as_bytes()).path()).unwrap();
        assert_eq!(
            (&*loaded.tests[0].name, &*loaded.set_aside[0].entry.name, &*loaded.set_aside[0].entry.universe),
            ("t2", "t1", line)
        );
    }
    for (line, words) in [
        ("'a", "not closed"),
        ("a <", "before a file"),
        ("<y <y", "once"),
        ("<<END", "before a file"),
        ("a 3<y", "another stream"),
        ("< ../inputs/z", "no file"),
        ("< input/x", "universe_dir"),
        ("a\rb\r", "carriage return"),
        ("a\0", "UTF-16"),
    ] {
        refuses(&subject("", line.as_bytes()), "plans/all:1: ", words);
    }
    refuses(&subject("", b"\n"), "plans/all: ", "no test");
    refuses(&subject("universe_dir = 'gone'", b"a"), "subject.toml:3: ", "no folder");
}
