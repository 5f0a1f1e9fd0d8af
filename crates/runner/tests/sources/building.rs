//! Flags, compilation databases and encodings.

use std::fs;

use serde_json::json;

use crate::fixture::{fault, subject};
use crate::{detected, measured, refuses, write};

/// Valid in every dialect, with mutants that draw warnings.
const STRICT: &str = "static int half(int n) { int m = n / 2; return m; }\n\
    int main(int argc, char **argv) {\n int i, sum = 0;\n for (i = 0; i < argc && argv[i]; i++) sum += half(i);\n\
    switch (sum) { case 1: sum++; break; default: break; }\n return sum;\n}\n";

fn flags_change_nothing(compiler: &str) {
    let measure = |flags: &str| {
        let flags: Vec<&str> = flags.split_whitespace().collect();
        let manifest = format!(
            "name = 'a'\nsources = ['a.c']\ncompiler = '{compiler}'\nflags = {flags:?}\ntests = [{{ args = ['1', '2'] }}]"
        );
        let dir = subject(&manifest, &[("a.c", STRICT)]);
        let dataset = measured(&dir);
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 2, "the build left files behind");
        dataset
    };
    let loud = "-ansi -Wall -Wextra -Werror -Werror=div-by-zero -Wfatal-errors -pedantic-errors -O2 -g3 -flto -c -o a.o \
                -MD -MP -MF a.d -MTa.o -Wp,-MMD,b.d -save-temps --coverage -x c -P -fdiagnostics-color=always";
    assert_eq!(measure(loud), measure(""));
}

#[test]
fn flags_about_warnings_and_outputs_change_nothing() {
    flags_change_nothing("gcc");
}

#[test]
#[ignore = "needs clang-19"]
fn flags_about_warnings_and_outputs_change_nothing_with_clang() {
    flags_change_nothing("clang-19");
}

#[test]
fn each_source_has_the_flags_and_folder_of_its_entry() {
    let main = "#include <stdio.h>\n#include <n.h>\nint sign(void);\n\
                int main(void) { printf(\"%s %d %d %d\", WORDS, N, sign(), (char)200 < 0); return 0; }\n";
    let files = [
        ("src/main.c", main),
        ("src/sign.c", "int sign(void) { return (char)BYTE < 0; }\n"),
        ("my include/n.h", "#define N 7\n"),
        ("build/flags.rsp", "-funsigned-char"),
    ];
    let manifest = "compile_commands = 'build/compile_commands.json'\ntests = [{ expect = 'a b 7 0 1' }]";
    let dir = subject(&format!("{manifest}{}", fault("n", "my include/n.h", 1, "7", "8")), &files);
    let root = dir.path().to_str().unwrap();
    let command =
        format!(r#"ccache cc -DWORDS="\"a b\"" "-I{root}/my include" -fsigned-char -o m.o -c {root}/src/main.c"#);
    let entries = json!([
        { "directory": format!("{root}/build"), "file": format!("{root}/src/main.c"), "command": command },
        { "directory": ".", "file": "../src/sign.c", "arguments": ["cc", "-c", "../src/sign.c", "-D", "BYTE=200", "@flags.rsp"] },
    ]);
    write(dir.path(), "build/compile_commands.json", entries.to_string());
    let dataset = measured(&dir);
    assert_eq!(detected(&dataset), [["n"]]);
    assert!(!format!("{dataset:?}").contains(root));

    for (text, words) in [
        ("{", "no compilation database"),
        ("[]", "no entry"),
        (r#"[{ "directory": ".", "file": "gone.c", "command": "cc" }]"#, "gone.c"),
        (r#"[{ "directory": "../src", "file": "sign.c" }]"#, "neither"),
    ] {
        write(dir.path(), "build/compile_commands.json", text);
        refuses(&dir, "compile_commands.json:", words);
    }
}

#[test]
fn bad_includes_and_defines_are_refused_at_their_line() {
    for (key, words) in [("includes = ['gone']", "no folder"), ("defines = ['-DX']", "defines no macro")] {
        refuses(&subject(&format!("sources = ['a.c']\n{key}\n[[tests]]"), &[("a.c", "")]), "subject.toml:2: ", words);
    }
}

#[test]
fn latin_1_keeps_its_bytes_in_the_original_and_in_faults() {
    let source = b"/* \xa9 1994 */\nextern \"C\" int printf(const char *, ...);\nint main(int argc, char **) {\n\
        const char *word = \"caf\xe9\", *raw = R\"(\xe9)\";\n\
        if (argc > 1) printf(\"%x %x %x\", word[3] & 255, raw[0] & 255, '\xe9' & 255); // \xe9\n}\n";
    let manifest = "sources = ['a.cpp']\ntests = [{}, { args = ['x'], expect = 'e9 e9 e9' }]";
    let faults = [fault("harmless", "a.cpp", 4, "caf", "CAF"), fault("always", "a.cpp", 5, "> 1", "> 0")].concat();
    let dir = subject(&format!("{manifest}{faults}"), &[]);
    write(dir.path(), "a.cpp", source);
    let dataset = measured(&dir);
    assert_eq!(detected(&dataset), [vec!["always"], vec![]]);
    assert_eq!((dataset.details.skipped.len(), dataset.criterion("branch").unwrap().width()), (0, 2));
}

#[test]
#[ignore = "needs clang-19"]
fn a_compiler_whose_default_is_c23_builds_old_c_and_new() {
    let old = "typedef int bool;\nint twice();\nmain() { bool n = twice(2); printf(\"%d\", n); return 0; }\n\
               int twice(n) int n; { return 2 * n; }\n";
    let keywords = "int main() { bool yes = true; printf(\"%d\", yes + 3); }\n";
    let also_old = "int main() { auto half = 0.5; printf(\"%d\", (int)(half * 8)); }\n";
    let manifest = "sources = ['a.c']\ncompiler = 'clang-19 -std=gnu23'\ntests = [{}]";
    for source in [old, keywords, also_old] {
        let dir = subject(manifest, &[("a.c", &format!("#include <stdio.h>\n{source}"))]);
        assert_eq!(measured(&dir).attributes["output"], ["4"], "{source}");
    }
    // The message is about the mistake, in either dialect.
    for source in [old, keywords] {
        let dir = subject(manifest, &[("a.c", &format!("#include <stdio.h>\nint n = mistake;\n{source}"))]);
        refuses(&dir, "a.c:2", "1 error generated");
    }
}

#[test]
fn c_that_links_only_by_old_rules_or_with_optimization_is_measured() {
    let manifest = "sources = ['a.c', 'b.c']\ntests = [{ expect = '7' }]";
    let a = "#include <stdio.h>\n#include \"h.h\"\nint b(void);\nint main(void) { n = 3; printf(\"%d\", b() + id(4)); return 0; }\n";
    let b = "#include \"h.h\"\nint b(void) { return id(n); }\n";
    for header in ["int n;\nstatic int id(int x) { return x; }\n", "int n;\ninline int id(int x) { return x; }\n"] {
        let manifest = format!("{manifest}{}", fault("F", "h.h", 2, "return x", "return -x"));
        let dir = subject(&manifest, &[("a.c", a), ("b.c", b), ("h.h", header)]);
        assert_eq!(detected(&measured(&dir)), [["F"]], "{header}");
        write(dir.path(), "b.c", format!("{b}int main(void) {{ return 0; }}\n"));
        refuses(&dir, "subject.toml:1", "does not link");
    }
}

#[test]
fn the_time_of_the_build_is_not_in_the_results() {
    let source = "#include <stdio.h>\nint main(void) { puts(__DATE__ \" \" __TIME__); return 0; }\n";
    let printed =
        || measured(&subject("sources = ['a.c']\ntests = [{}]", &[("a.c", source)])).attributes["output"].concat();
    let epoch = format!("--date=@{}", std::env::var("SOURCE_DATE_EPOCH").unwrap_or("0".into()));
    let date = std::process::Command::new("date").args(["-u", &epoch, "+%b %e %Y %T"]).env("LC_ALL", "C").output();
    assert_eq!(printed(), String::from_utf8(date.unwrap().stdout).unwrap().trim_end());
}
