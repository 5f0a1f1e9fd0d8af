//! Faults from a project's history, and mutants on the lines of an edit.

use suitelab_runner::{ChangedLines, Options};

use crate::fixture::{measure_one, subject};
use crate::*;

const MANIFEST: &str = "[project]\nbuild = 'mkdir -p out && cp limit.h out && cc -Iout lib.c run.c -o run'\n\
                        [[tests]]\nname = 'negative'\ncommand = './run'\nenv.N = -3\n[[tests]]\nname = 'positive'\ncommand = './run'\nenv.N = 3\n";
const FIXED: &str =
    "#include <limit.h>\nint is_odd(int n) { return n % BASE != 0; }\n\n\n\nint twice(int n) { return n + n; }\n";

fn commit(dir: &TempDir, changes: &[(&str, &str)], tag: &str) {
    changes.iter().for_each(|(file, text)| fs::write(dir.path().join(file), text).unwrap());
    let git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    assert!(succeeds(dir.path(), &format!("git init -q && git add -A && {git} commit -qm {tag} && git tag {tag}")));
}

fn history() -> TempDir {
    let first = FIXED.replace("!= 0", "== 1");
    let dir = subject(MANIFEST, &[("lib.c", &first), ("limit.h", "#define BASE 3\n"), ("run.c", "int main() {}")]);
    let test = "#include <stdlib.h>\nint is_odd(int);\nint main(void) { return !is_odd(atoi(getenv(\"N\"))); }";
    commit(&dir, &[], "start");
    commit(&dir, &[("limit.h", "#define BASE 2\n")], "base");
    commit(&dir, &[("lib.c", FIXED), ("run.c", test)], "sign");
    commit(&dir, &[("lib.c", &FIXED.replace("n + n", "2 * n"))], "later");
    dir
}

#[test]
fn a_reverted_fix_is_a_fault_and_its_tests_stay() {
    let dir = history();
    let with =
        |faults: &str| fs::write(dir.path().join("subject.toml"), format!("faults = [{faults}]\n{MANIFEST}")).unwrap();
    with("{ name = 'sign', revert = 'sign' }, { name = 'base', revert = 'base' }");
    let dataset = measured(&dir);
    let found =
        ["sign", "base"].map(|fault| ["negative", "positive"].map(|test| outcome(&dataset, test, fault).detects()));
    assert_eq!(found, [[true, false], [true, true]]);
    assert_eq!((&*dataset.details.faults[0].file, dataset.details.faults[0].line), ("lib.c", 2));

    let refusal = || measure_one(&dir, &Options::default()).unwrap_err().to_string();
    fs::write(dir.path().join("lib.c"), FIXED.replace("n % BASE != 0", "n & 1")).unwrap();
    assert!(refusal().contains("cannot be reverted in lib.c"), "{}", refusal());
    for unknown in ["start", "nothing", "--help"] {
        with(&format!("{{ revert = '{unknown}' }}"));
        assert!(refusal().contains("subject.toml:1: cannot find the commit"), "{}", refusal());
    }
}

#[test]
fn an_edit_keeps_the_mutants_of_its_lines_and_their_kills() {
    let dir = history();
    let edited = FIXED.replace("int is_odd", "int one(void) { return 1; }\n\nint is_odd").replace("!= 0", "!= 0 ");
    fs::write(dir.path().join("lib.c"), edited.replace("n + n", "2 * n")).unwrap();
    let mut options = Options::default();
    options.changed = Some(ChangedLines::uncommitted(dir.path()).unwrap());
    let (some, all) = (measure_one(&dir, &options).unwrap(), measured(&dir));
    let kept: Vec<usize> = (0..all.details.mutants.len()).filter(|&at| all.details.mutants[at].line <= 4).collect();
    assert!(kept.len() < all.details.mutants.len());
    assert_eq!(some.details.mutants, kept.iter().map(|&at| all.details.mutants[at].clone()).collect::<Vec<_>>());
    let columns = |row: &Vec<Outcome>| kept.iter().map(|&at| row[at]).collect::<Vec<_>>();
    assert_eq!(some.details.mutant_outcomes, all.details.mutant_outcomes.iter().map(columns).collect::<Vec<_>>());
    assert_eq!(some.criteria, all.criteria);
}
