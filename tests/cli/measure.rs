//! What `measure` writes, and how it exits, when not all is well.

use crate::Folder;

/// One mutant subtracts pointers to unrelated code, between which the schemata put their arms.
const BUILD_DEPENDENT: &str = "int printf(const char *, ...);
    void before(void) {}
    int pick(int a, int b) { return a && b; }
    int padding(int a) { a = a && a; a = a && a; a = a && a; a = a && a; return a; }
    void after(void) {}
    int main(void) { long size = (char *)after - (char *)before; printf(\"%d\", pick(0, 1) ? size > 450 : 0); }";

fn stderr_of_failure(folder: &Folder, arguments: &[&str], code: i32) -> String {
    String::from_utf8(folder.command(arguments).assert().code(code).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_failed_audit_fails_the_command_and_follows_the_dataset() {
    let manifest = "sources = ['a.c']\noperators = ['logical']\ntests = [{}]";
    let folder = Folder::new(&[("p/subject.toml", manifest), ("p/a.c", BUILD_DEPENDENT)]);
    // The second run is answered from the cache.
    for _ in 0..2 {
        let stderr = stderr_of_failure(&folder, &["measure", "p", "--out", "d", "--audit", "100"], 1);
        assert!(stderr.contains("The audit failed: 1 of 5 cells"), "{stderr}");
    }
    let warnings = folder.json(&["reduce", "d", "-t", "greedy", "--criteria", "line"])["warnings"].to_string();
    assert!(warnings.contains("The audit failed"), "{warnings}");
}

#[test]
fn a_refusal_fails_the_command_and_a_flaky_test_does_not() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int argc, char **argv) {
        printf(\"%d\", argc == 2 ? getpid() : argc == 3 && !malloc(99 << 20)); }";
    let manifest = |last: &str| format!("sources = ['a.c']\nmemory = 32\ntests = [{{}}, {{ args = [{last}] }}]");
    let folder = Folder::new(&[("p/subject.toml", &manifest("'a'")), ("p/a.c", source)]);
    let measure = ["measure", "p", "--out", "d", "--sample", "0"];
    assert!(folder.json(&measure)["warnings"].to_string().contains("Set aside 1 of 2 tests (T2): flaky"));

    folder.write("p/subject.toml", &manifest("'a', 'b'"));
    let stderr = stderr_of_failure(&folder, &measure, 2);
    assert!(stderr.contains("error: test \"T2\": suitelab refuses the original more than 32 MiB"), "{stderr}");
    assert!(folder.read("d/details/set_aside.csv").contains("32 MiB"));
    assert_eq!(folder.read("d/tests.csv").lines().count(), 2);
}
