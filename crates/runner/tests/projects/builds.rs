//! What builds do: libraries of both kinds, headers, generated files, configurations.

use std::fs;

use suitelab_runner::Options;

use crate::fixture::{measure_one, subject};
use crate::*;

/// It builds one source twice to one object, removes its objects, strips a program and copies a header.
const BUILD: &str = r#"set -e
rm -rf out; mkdir out; cp src/inline.h out/
echo 'int table(int n) { return n * 7; }' > out/table.c
$COMPILER -c out/table.c -o out/table.o
$COMPILER -std=c89 -pedantic -Wall -Werror -Wno-unused-parameter -O2 -c src/lib.c -o out/lib.o
ar rcs out/libstatic.a out/lib.o out/table.o
$COMPILER -DWIDE -fPIC -c src/lib.c -o out/lib.o
$COMPILER -shared out/lib.o out/table.o -o out/libshared.so
rm out/*.o
echo '-Iout tests/static.c -Lout -lstatic' > out/words; $COMPILER @out/words -o out/static; strip out/static
cd out
$COMPILER -c ../tests/shared.c
$COMPILER shared.o -L. -lshared -Wl,-rpath,'$ORIGIN' -o shared
$COMPILER -static ../src/tool.c -Wl,--whole-archive,libstatic.a,--no-whole-archive -o tool
$COMPILER ../tests/included.c -o included
"#;
const FILES: [(&str, &str); 8] = [
    ("build.sh", BUILD),
    ("src/lib.c", "int limit(int n) {\n#ifdef WIDE\n  if (n > 8) return 8;\n#endif\n  return n - 1;\n}\n"),
    ("src/inline.h", "static int half(int n) { return n / 2; }\n"),
    ("src/tool.c", "int limit(int);\nint main(int count, char **words) { return limit(count); }\n"),
    (
        "tests/static.c",
        "#include \"inline.h\"\nint limit(int), table(int);\nint main(void) { return half(limit(table(3))) != 10; }",
    ),
    ("tests/shared.c", "int limit(int);\nint main(void) { return limit(20) != 8 || limit(5) != 4; }"),
    ("tests/included.c", "#include \"../src/lib.c\"\nint main(void) { return limit(1); }"),
    ("tests/script.sh", "env -i out/tool a b; test $? = 2"),
];

fn mixed(compiler: &str) -> TempDir {
    let manifest = format!(
        "name = 'mixed'\n[project]\nbuild = 'COMPILER={compiler} sh build.sh'\nprograms = ['out/s*', 'out/included']\n\
         [[tests]]\nname = 'script'\ncommand = 'sh tests/script.sh'"
    );
    subject(&manifest, &FILES)
}

fn check_mixed(compiler: &str) {
    let dir = mixed(compiler);
    let dataset = measured(&dir);
    assert_eq!(dataset.tests, ["script", "out/shared", "out/static", "out/included"]);
    assert_eq!(measured_files(&dataset), ["src/inline.h", "src/lib.c", "src/tool.c"]);
    assert_eq!(functions(&dataset, "script"), ["limit", "main"]);
    assert_eq!(functions(&dataset, "out/static"), ["half", "limit"]);
    assert_eq!(dataset.provenance["files_generated"], "out/table.c");
    assert_eq!(dataset.caveats, [""; 0]);
    assert!(agrees_with_plain_builds(&dir, &dataset) > 20);

    // One source, in two configurations and three units, has each requirement once.
    let of_the_library = |criterion: &str| {
        let all = dataset
            .details
            .requirements
            .iter()
            .filter(|found| found.criterion == criterion && found.file == "src/lib.c");
        all.map(|found| found.line).collect::<Vec<_>>()
    };
    assert_eq!(of_the_library("function"), [1]);
    assert_eq!(of_the_library("line"), [1, 3, 5]);
    assert_eq!(of_the_library("statement").len(), 3);
}

#[test]
fn every_kind_of_link_gives_the_kills_of_plain_builds() {
    check_mixed("gcc");
}

#[test]
#[ignore = "needs clang"]
fn so_it_does_with_clang() {
    check_mixed("clang-19");
}

#[test]
fn the_result_depends_on_no_shortcut_and_the_users_files_stay() {
    let dir = mixed("cc");
    let state = || Command::new("ls").args(["-lRA", "--full-time"]).arg(dir.path()).output().unwrap().stdout;
    let (before, usual) = (state(), measured(&dir));
    let mut plain = Options::default();
    (plain.in_place, plain.private_tmp) = (false, false);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(measure_one(&dir, &plain).unwrap(), usual);
    assert_eq!(one_thread.install(|| measured(&copy_of(&dir))), usual);
    assert_eq!(state(), before);
}

#[test]
fn objects_of_an_earlier_build_are_made_again() {
    let makefile = "check: check.o lib.o\n";
    let check = "int twice(int);\nint main(void) { return twice(2) != 4; }";
    let manifest = "[project]\nbuild = 'make'\nprograms = ['check']";
    let dir = subject(manifest, &[("Makefile", makefile), ("lib.c", LIBRARY), ("check.c", check)]);
    assert!(succeeds(dir.path(), "make"));
    let dataset = measured(&dir);
    assert_eq!((functions(&dataset, "check"), measured_files(&dataset)), (vec!["twice"], vec!["lib.c"]));
}

#[test]
fn an_object_from_an_unseen_compiler_is_a_caveat() {
    let build = "$(command -pv cc) -c other.c && cc test.c lib.c other.o -o test";
    let test = "int twice(int), other(void);\nint main(void) { return twice(other()); }";
    let files = [("lib.c", LIBRARY), ("other.c", "int other(void) { return 0; }"), ("test.c", test)];
    let dataset = measured(&subject(&format!("[project]\nbuild = '{build}'\nprograms = ['test']"), &files));
    assert_eq!(dataset.caveats, ["suitelab did not see how other.o was compiled, so that code is not measured."]);
}

const TWO_TESTS: [(&str, &str); 3] = [
    ("lib.c", LIBRARY),
    ("one.c", "int twice(int);\nint main(void) { return twice(2) != 4; }"),
    ("two.c", "int is_odd(int);\nint main(void) { return !is_odd(3); }"),
];

fn check_two_tests(dataset: &Dataset, [one, two]: [&str; 2]) {
    assert_eq!(dataset.tests, [one, two]);
    assert_eq!([functions(dataset, one), functions(dataset, two)], [["twice"], ["is_odd"]]);
    assert_eq!(measured_files(dataset), ["lib.c"]);
    assert!((0..2).all(|test| !dataset.kills.as_ref().unwrap().row(test).is_empty()));
}

#[test]
#[ignore = "needs meson"]
fn meson_needs_no_manifest() {
    let meson = "project('p', 'c')\ntest('one', executable('one', 'one.c', link_with: static_library('a', 'lib.c')))\n\
                 test('two', executable('two', 'two.c', link_with: shared_library('b', 'lib.c')))";
    check_two_tests(&measured(&bare(&[&TWO_TESTS[..], &[("meson.build", meson)]].concat())), ["one", "two"]);
}

#[test]
#[ignore = "needs autoconf, automake and libtool"]
fn autotools_need_three_lines() {
    let configure = "AC_INIT([p], [1])\nAM_INIT_AUTOMAKE([foreign])\nLT_INIT\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n";
    let automake = "lib_LTLIBRARIES = libp.la\nlibp_la_SOURCES = lib.c\ncheck_PROGRAMS = one two\nLDADD = libp.la\n";
    let manifest = "[project]\nbuild = 'autoreconf -i && ./configure && make check TESTS='\nprograms = ['one', 'two']";
    let files = [&TWO_TESTS[..], &[("configure.ac", configure), ("Makefile.am", automake)]].concat();
    check_two_tests(&measured(&subject(manifest, &files)), ["one", "two"]);
}

#[test]
#[ignore = "needs cmake"]
fn cmake_gets_the_option_that_builds_its_tests_and_no_old_build_folder() {
    let lists = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\noption(P_BUILD_TESTS \"\" OFF)\n\
                 set(CMAKE_UNITY_BUILD ON)\nadd_library(p lib.c)\ntarget_precompile_headers(p PRIVATE <stdio.h>)\n\
                 if(P_BUILD_TESTS)\nenable_testing()\nforeach(name one two)\nadd_executable(${name} ${name}.c)\n\
                 set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)\n\
                 target_link_libraries(${name} p)\nadd_test(${name} ${name})\nendforeach()\nendif()";
    let dir = bare(&[&TWO_TESTS[..], &[("CMakeLists.txt", lists)]].concat());
    assert!(succeeds(dir.path(), "cmake -S . -B build"));
    let cache = fs::read(dir.path().join("build/CMakeCache.txt")).unwrap();
    check_two_tests(&measured(&dir), ["one", "two"]);
    assert_eq!(fs::read(dir.path().join("build/CMakeCache.txt")).unwrap(), cache);
}

#[test]
fn an_archive_is_replaced_however_it_is_passed_and_as_it_was_then() {
    let library = "int pick(void) {\n#if N == 0\n  return 0;\n#else\n  return 1 - 1;\n#endif\n}\n";
    let ways = ["libx.a", "-L. -lx", "-Xlinker libx.a", "-Wl,-L.,--whole-archive,-lx,--no-whole-archive"];
    let step = |(n, way)| format!("cc -DN={n} -c lib.c && ar rcs libx.a lib.o && cc test.c {way} -o t{n}");
    for way in ways {
        let build = [(0, way), (1, way)].map(step).join(" && ") + " && install -s t1 t2";
        let manifest = format!("mutants.sample = 0\n[project]\nbuild = '{build}'\nprograms = ['t?']");
        let dataset = measured(&subject(
            &manifest,
            &[("lib.c", library), ("test.c", "int pick(void);\nint main(void) { return pick(); }")],
        ));
        let lines = dataset.criterion("line").unwrap();
        let last = |test| &*lines.columns()[*lines.row(test).last().unwrap() as usize];
        assert_eq!([0, 1, 2].map(last), ["lib.c:3", "lib.c:5", "lib.c:5"], "{way}");
    }
}

#[test]
fn a_stale_generated_source_is_made_again_and_may_be_chosen() {
    let makefile = "export CPATH = headers\none: one.o made.o\nmade.c: lib.in\n\tcp lib.in made.c\n";
    let library = format!("#include <empty.h>\n{LIBRARY}");
    let files = [("Makefile", makefile), ("lib.in", &library), ("headers/empty.h", ""), TWO_TESTS[1]];
    let dir = subject("files = ['made.c']\n[project]\nbuild = 'make'\nprograms = ['one']", &files);
    assert_eq!(functions(&measured(&dir), "one"), ["twice"]);
    assert!(succeeds(dir.path(), "echo stale > made.c && touch -d 2001-01-01 made.c"));
    assert_eq!(functions(&measured(&dir), "one"), ["twice"]);
}

#[test]
fn a_build_with_a_sanitizer_runs() {
    let manifest = "[project]\nbuild = 'for n in one two; do cc -fsanitize=address $n.c lib.c -o $n; done'\nprograms = ['one', 'two']";
    check_two_tests(&measured(&subject(manifest, &TWO_TESTS)), ["one", "two"]);
}

#[test]
fn sources_with_a_main_for_each_test_are_several_programs() {
    let manifest = "sources = ['*.c']\ntests = [{ name = 'one' }, { name = 'two' }]";
    check_two_tests(&measured(&subject(manifest, &TWO_TESTS)), ["one", "two"]);
}

#[test]
fn a_header_has_one_set_of_mutants_whatever_else_its_units_declare() {
    // In one unit `size` names members of two types, so its type cannot be guessed there.
    let header = "struct Box {\n  int size;\n  bool is_big() const { return size > 3; }\n  int get() const { return size; }\n};\n";
    let other = "#include \"../box.h\"\n#include \"../bag.h\"\nbool is_seven(Box box) { return box.is_big() && box.get() == 7; }";
    let main = "#include \"../box.h\"\nbool is_seven(Box);\nint main() { return !is_seven({7}) || Box{3}.is_big() || Box{2}.get() != 2; }";
    let changes = |sources: &str| {
        let manifest = format!("[project]\nbuild = 'g++ {sources} -o run'\nprograms = ['run']");
        let bag = ("bag.h", "struct Bag { char *size; };\n");
        let dir = subject(&manifest, &[("box.h", header), bag, ("tests/other.cpp", other), ("tests/main.cpp", main)]);
        let dataset = measured(&dir);
        assert!(agrees_with_plain_builds(&dir, &dataset) > 5);
        let mutants = &dataset.details.mutants;
        let changes: BTreeSet<_> = mutants.iter().map(|mutant| (mutant.line, mutant.replacement.clone())).collect();
        assert_eq!(changes.len(), mutants.len());
        changes
    };
    assert_eq!(changes("tests/other.cpp tests/main.cpp"), changes("tests/main.cpp tests/other.cpp"));
}

#[test]
fn a_mutant_that_leaves_a_local_without_a_value_dies_as_in_a_plain_build() {
    let library = "int zero(void) {\n  int n;\n  n = 0;\n  return n;\n}\n";
    let test = "int zero(void);\nvoid use_stack(void) { volatile char bytes[64]; for (int i = 0; i < 64; i++) bytes[i] = 1; }\n\
                int main(void) { use_stack(); return zero() != 0; }";
    let manifest = "operators = ['deletion']\n[project]\nbuild = 'gcc lib.c tests/t.c -o run'\nprograms = ['run']";
    let dir = subject(manifest, &[("lib.c", library), ("tests/t.c", test)]);
    assert_eq!(agrees_with_plain_builds(&dir, &measured(&dir)), 1);
}
