//! Whatever changes what a program prints must outdate its entry in the cache, and its ingredients.

#[expect(dead_code, reason = "no subject here has a fault")]
mod fixture;

use std::fs;
use std::process::Command;

use fixture::{measure_one, subject};
use suitelab_model::Silent;
use suitelab_runner::{Options, fingerprint, measure_in_full};
use tempfile::TempDir;

/// `object N NAME` compiles a function NAME that returns N. The others make a library of `ext`.
const TOOLS: &str = r#"set -e; mkdir -p lib first include
object() { echo "int ${2:-ext}(void) { return $1; }" > e.c; cc -fPIC -c e.c; }
archive() { object $1; rm -f $2; ar rc$3 $2 e.o; }
shared() { object $1 $4; cc -shared e.o -o $2 $3; }
"#;
const CALLS: &str = "#include <stdio.h>\nint ext(void);\nint main(void) { printf(\"%d\", ext()); return 0; }\n";

fn shell(dir: &TempDir, script: &str) {
    let status = Command::new("sh").args(["-c", &format!("{TOOLS}{script}")]).current_dir(dir).status();
    assert!(status.unwrap().success(), "{script}");
}

/// The program prints 1 after the script `before`, and 2 after `after`. `HERE` stands for the subject's folder.
#[track_caller]
fn check(keys: &str, source: &str, before: &str, after: &str) {
    let (dir, cache) = (subject("", &[]), TempDir::new().unwrap());
    let placed = |text: &str| text.replace("HERE", dir.path().to_str().unwrap());
    let tests = if keys.contains("tests") { "" } else { "tests = [{}]" };
    let manifest = format!("sources = ['a.c']\noperators = ['bitwise']\n{keys}\n{tests}");
    fs::write(dir.path().join("subject.toml"), placed(&manifest)).unwrap();
    fs::write(dir.path().join("a.c"), placed(source)).unwrap();
    let mut options = Options::default();
    options.cache = Some(cache.path().to_owned());
    let printed =
        || measure_one(&dir, &options).unwrap_or_else(|error| panic!("{error}")).attributes["output"].concat();

    shell(&dir, before);
    assert_eq!(printed(), "1");
    let seal = fs::read_dir(&cache).unwrap().next().unwrap().unwrap().path().join("seal");
    let written = || seal.metadata().unwrap().modified().unwrap();
    let first = written();
    assert_eq!((printed(), written()), ("1".into(), first), "the entry was not used");
    let files = measure_in_full(&[dir.path().into()], &options, &Silent).unwrap().remove(0).ingredients.files;
    let is_current = || files.iter().all(|(file, digest)| fingerprint(&dir.path().join(file)) == *digest);
    assert!(is_current());

    shell(&dir, after);
    assert_eq!(printed(), "2");
    assert!(!is_current());
}

#[test]
fn a_library_is_watched_however_the_linker_is_told_of_it() {
    for libs in ["'-Llib', '-l:libe.a'", "'-Wl,-LHERE/lib', '-le'", "'-L', 'lib', '-l', 'e'", "'-Wl,lib/libe.a'"] {
        check(&format!("libs = [{libs}]"), CALLS, "archive 1 lib/libe.a", "archive 2 lib/libe.a");
    }
    let keys = "compiler = 'env LIBRARY_PATH=HERE/lib cc'\nlibs = ['-le']";
    check(keys, CALLS, "archive 1 lib/libe.a", "archive 2 lib/libe.a");
}

#[test]
fn a_thin_archive_is_watched_through_its_objects() {
    check("libs = ['lib/libe.a']", CALLS, "archive 1 lib/libe.a T", "object 2");
}

#[test]
fn a_new_library_that_hides_another_is_noticed() {
    let keys = "libs = ['-Lfirst', '-Llib', '-le']";
    check(keys, CALLS, "archive 1 lib/libe.a", "archive 2 first/libe.a");
    check(keys, CALLS, "shared 1 lib/libe.so", "archive 2 lib/libe.a");
    let keys = "libs = ['-Wl,-rpath,HERE/first', '-Llib', '-le']";
    check(keys, CALLS, "shared 1 lib/libe.so", "shared 2 first/libe.so");
}

#[test]
fn shared_libraries_are_found_and_watched() {
    check("libs = ['lib/libe.so']", CALLS, "shared 1 lib/libe.so", "shared 2 lib/libe.so");
    let by_soname = "shared 1 lib/libe.so.1 -Wl,-soname,libe.so.1; cp lib/libe.so.1 lib/libe.so";
    check("libs = ['-Llib', '-le']", CALLS, by_soname, "shared 2 lib/libe.so.1");
    let through_another = "shared 1 first/libf.so '' inner; echo 'int inner(); int ext() { return inner(); }' > e.c
                           cc -fPIC -shared e.c -Lfirst -lf -Wl,-rpath,$PWD/first -o lib/libe.so";
    check("libs = ['-Llib', '-le']", CALLS, through_another, "shared 2 first/libf.so '' inner");
}

#[test]
fn a_new_header_that_hides_another_is_noticed() {
    let prints =
        |head: &str| format!("#include <stdio.h>\n{head}\nint main(void) {{ printf(\"%d\", N); return 0; }}\n");
    let old = "echo '#define N 1' > include/n.h";
    for (head, new) in [
        ("#include <n.h>", "first/n.h"),
        ("#include <n.h>", "later/n.h"),
        ("#include \"n.h\"", "n.h"),
        ("#define NAME \"n.h\"\n#include NAME", "n.h"),
        ("#if __has_include(<other.h>)\n#define N 2\n#else\n#define N 1\n#endif", "include/other.h"),
        ("#include <iso646.h>\n#ifndef N\n#define N 1\n#endif", "first/iso646.h"),
    ] {
        let keys = "flags = ['-Ilater', '-Ifirst', '-Iinclude']";
        check(keys, &prints(head), old, &format!("mkdir later; echo '#define N 2' > {new}"));
    }
}

#[test]
fn data_named_by_an_absolute_path_is_watched() {
    let reads = |path: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{\n char path[999];\n {path};\n \
             FILE *file = fopen(path, \"r\");\n putchar(file ? getc(file) : '1');\n return 0;\n}}\n"
        )
    };
    for (test, path) in [
        ("args = ['HERE/lib/my data']", r#"sprintf(path, "%s", argv[1])"#),
        ("args = ['--data=HERE/lib/my data']", r#"sprintf(path, "%s", argv[1] + 7)"#),
        ("args = ['-dHERE/lib']", r#"sprintf(path, "%s/my data", argv[1] + 2)"#),
        ("env = { DATA = 'HERE/lib' }", r#"sprintf(path, "%s/my data", getenv("DATA"))"#),
        ("stdin = 'read HERE/lib/my data'", r#"scanf("read %[^;]", path)"#),
        ("", r#"sprintf(path, "HERE/lib/%s", "my data")"#),
    ] {
        let before = if path.contains("+ 7") { "" } else { "echo 1 > 'lib/my data'" };
        check(&format!("tests = [{{ {test} }}]"), &reads(path), before, "echo 2 > 'lib/my data'");
    }
}

#[test]
fn a_file_that_is_only_asked_for_or_run_is_watched() {
    let prints = |test: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{ putchar({test} ? '1' : '2'); }}"
        )
    };
    check("", &prints("access(\"HERE/lib/conf\", F_OK)"), "", "touch lib/conf");
    check("", &prints("system(\"HERE/lib/helper\")"), "cp /bin/false lib/helper", "cp /bin/true lib/helper");
}

#[test]
fn a_script_around_the_compiler_is_watched() {
    let wrapper = |number| format!("echo 'exec cc -DN={number} \"$@\"' > cc.sh");
    let source = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); return 0; }\n";
    check("compiler = 'sh ./cc.sh'", source, &wrapper(1), &wrapper(2));
}
