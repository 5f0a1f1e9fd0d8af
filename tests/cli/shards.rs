//! `run --shard` and `merge`, against a local run.

use std::fs;
use std::io::{Read, Write};

use crate::Folder;
use crate::models::vending;

const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "limit.h"
int main(int argc, char **argv) {
    int sum = 0, n = atoi(argv[1]);
    for (int i = 0; i < n; i++) sum += i;
    if (sum > LIMIT) sum = LIMIT;
    printf("%d\n", sum * 1);
}
"#;
const SUBJECT: &str = "sources = ['sum.c']
tests = [{ name = 'a', args = ['0'] }, { name = 'b', args = ['3'] }, { name = 'c', args = ['9'] }]
faults = [{ name = 'F', file = 'sum.c', line = 6, find = 'i < n', replace = 'i <= n' }]
";
/// Keeps the first test, and notes each call.
pub(crate) const OWN: &str = "echo >> calls; sed -n 2p \"$1/tests.csv\" | cut -d, -f1\n";
const TECHNIQUES: &str = "outputs = []
[suites]
kind = 'random'
count = 4
size = 2
[[reduce]]
label = 'own'
command = ['sh', 'own.sh']
[[prioritize]]
technique = 'random'
";
const PARTS: &str = "out.parts";

/// A study of these sources, with files for every kind.
pub(crate) fn study(sources: &str) -> Folder {
    let folder = Folder::new(&[
        ("study.toml", &format!("{sources}\n{TECHNIQUES}")),
        ("own.sh", OWN),
        ("vending/model.toml", &vending().read("vending/model.toml")),
        ("night.txt", "t1\ta\nt1\tb\nt2\ta\nt2\tb\nt3\tc\n"),
        ("data/line.txt", "1 2\n2 3\n3\n4\n"),
        ("data/faults.txt", "1\n2\n3\n1 3\n"),
    ]);
    for name in ["sum", "twin"] {
        for (file, text) in [("sum.c", PROGRAM), ("limit.h", "#define LIMIT 20\n"), ("subject.toml", SUBJECT)] {
            folder.write(&format!("{name}/{file}"), text);
        }
    }
    folder
}

fn run(folder: &Folder, more: &[&str]) -> serde_json::Value {
    folder.json(&[&["run", "study.toml", "--out", "out"], more].concat())
}

/// Runs each shard on a copy of the inputs and the parts so far, and collects its part. Returns the trials of each.
fn run_apart(folder: &Folder, count: usize, more: &[&str]) -> Vec<u64> {
    let files = folder.snapshot("");
    fs::create_dir_all(folder.path(PARTS)).unwrap();
    let shard = |number| {
        let machine = Folder::new(&[]);
        for (path, content) in files.iter().filter(|(path, _)| !path.starts_with("cache")) {
            let path = machine.0.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
        }
        let done = run(&machine, &[&["--shard", &format!("{number}/{count}")], more].concat());
        let part = done["part"].as_str().unwrap();
        fs::copy(machine.path(part), folder.path(part)).unwrap();
        done["trials"].as_u64().unwrap()
    };
    (1..=count).map(shard).collect()
}

/// Merges without a compiler, and returns how often that ran the user's technique.
fn merge(folder: &Folder) -> usize {
    folder.write("calls", "");
    folder.command(&["merge", "study.toml", "--out", "out"]).env("CC", "none").assert().success();
    folder.read("calls").len()
}

#[track_caller]
pub(crate) fn assert_as_local(folder: &Folder, out: &str) {
    if !folder.path("local").exists() {
        folder.stdout(&["run", "study.toml", "--out", "local"]);
    }
    let (merged, local) = (folder.snapshot(out), folder.snapshot("local"));
    assert!(merged.keys().eq(local.keys()));
    local.iter().for_each(|(path, content)| assert!(merged[path] == *content, "{} differs", path.display()));
}

#[test]
fn every_kind_of_source_divides_and_the_merge_runs_no_trial() {
    let folder = study("subjects = ['sum', 'vending', 'twin']\ndatasets = ['data']\ntraces = [{ file = 'night.txt' }]");
    assert_eq!(run_apart(&folder, 2, &[]), [20, 20]);
    assert_eq!(merge(&folder), 0);
    assert_as_local(&folder, "out");

    folder.write("twin/limit.h", "#define LIMIT 21\n");
    let problem = "together:\n  shard-2-of-2.json.gz is from another version of limit.h in twin\n  help";
    folder.refuses(&["merge", "study.toml", "--out", "out"], problem);
    folder.write("night.txt", "t1\ta\nt2\tb\n");
    folder.refuses(&["merge", "study.toml", "--out", "out"], "another version of night");
}

#[test]
fn a_project_divides_by_mutants() {
    let folder = study("subjects = ['sum']");
    let tests =
        [(0, 0), (3, 3), (9, 20)].map(|(n, sum)| format!("{{ name = 't{n}', command = './sum {n} | grep -x {sum}' }}"));
    folder.write("sum/subject.toml", &format!("tests = [{}]\n[project]\nbuild = 'cc sum.c -o sum'", tests.join(", ")));
    assert_eq!(run_apart(&folder, 2, &[]), [0, 0]);
    assert_eq!(merge(&folder), 4);
    assert_as_local(&folder, "out");

    folder.write("sum/limit.h", "#define LIMIT 21\n");
    folder.refuses(&["merge", "study.toml", "--out", "out"], "another version of sum");
}

#[test]
fn one_program_divides_by_mutants_with_or_without_a_second_round() {
    let folder = study("subjects = ['sum']\nfault_sets = ['seeded', 'mutants']");
    folder.write("sum/subject.toml", &format!("{SUBJECT}[mutants]\nequivalence = true\nsample = 45\n"));
    assert_eq!(run_apart(&folder, 3, &[]), [0, 0, 0]);
    assert_eq!(merge(&folder), 4);
    assert_as_local(&folder, "out");
    let mutants = folder.read("out/stored/datasets/sum/details/mutants.csv");
    assert!(mutants.contains(",equivalent") && mutants.contains(",duplicate"), "{mutants}");

    assert_eq!(run_apart(&folder, 3, &["--trials"]), [8, 4, 4]);
    fs::remove_dir_all(folder.path("out")).unwrap();
    assert_eq!(merge(&folder), 0);
    assert_as_local(&folder, "out");

    let refuses = |words| folder.refuses(&["merge", "study.toml", "--out", "out"], words);
    fs::remove_file(folder.path("out.parts/trials-2-of-3.json.gz")).unwrap();
    refuses("suitelab run study.toml --out out --shard 2/3 --trials");
    edit_part(&folder, "shard-2-of-3", r#""common":""#, r#""common":"other"#);
    refuses("the shards that measured sum disagree");
    edit_part(&folder, "shard-2-of-3", r#""compilers":{"C":""#, r#""compilers":{"C":"other "#);
    refuses("together:\n  shard-2-of-3.json.gz was built with \"other ");
}

#[test]
fn any_number_of_shards_gives_the_local_bytes() {
    let techniques = "[[reduce]]\ntechnique = ['greedy', 'hgs', 'random']\n[[prioritize]]\ntechnique = 'total'";
    let folder = study("");
    folder.write("study.toml", &format!("datasets = ['data']\ngap = 'size'\noutputs = []\n{techniques}"));
    for (count, trials) in [(1, &[4][..]), (3, &[2, 1, 1]), (6, &[1, 1, 1, 1, 0, 0])] {
        assert_eq!(run_apart(&folder, count, &[]), trials);
        merge(&folder);
        assert_as_local(&folder, "out");
        ["out", PARTS].iter().for_each(|path| fs::remove_dir_all(folder.path(path)).unwrap());
    }
}

#[test]
fn a_script_named_by_an_absolute_path_outdates_the_parts() {
    let folder = study("datasets = ['data']");
    let script = folder.path("own.sh");
    folder.write("study.toml", &folder.read("study.toml").replace("own.sh", script.to_str().unwrap()));
    run(&folder, &["--shard", "1/1"]);
    merge(&folder);
    folder.write("own.sh", &OWN.replace("2p", "3p"));
    folder.refuses(&["merge", "study.toml", "--out", "out"], "own.sh, which a technique's `command` uses");
}

#[test]
fn the_code_behind_a_command_outdates_the_parts_and_other_code_does_not() {
    let folder = study("");
    let technique = "command = ['sh', '-c', 'sh tools/own.sh \"$@\"', 'sh', '--table=table.txt', '--log=run.log']";
    folder.write("study.toml", &format!("datasets = ['data']\noutputs = []\n[[reduce]]\nlabel = 'own'\n{technique}"));
    let used = [
        ("tools/own.sh", "shift 2; echo >> run.log; . $(dirname $0)/lib.sh; false && python3 main.py\n"),
        ("tools/lib.sh", OWN),
        ("main.py", "import helper\nfrom package.inner import choose\n"),
        ("helper.py", ""),
        ("package/inner/deep.py", ""),
        ("table.txt", ""),
    ];
    used.iter().chain(&[("plot.py", ""), ("run.log", "")]).for_each(|(file, text)| folder.write(file, text));
    run(&folder, &["--shard", "1/1"]);
    for (file, text) in used {
        folder.write(file, &format!("{text}# edited\n"));
        folder.refuses(&["merge", "study.toml", "--out", "out"], &format!("another version of {file}, which"));
        folder.write(file, text);
    }
    folder.write("plot.py", "# edited\n");
    merge(&folder);
}

#[test]
fn parts_that_read_different_data_do_not_merge_on_a_machine_without_it() {
    let (folder, outside) = (study("subjects = ['sum']"), Folder::new(&[]));
    folder.write("sum/subject.toml", &SUBJECT.replace("['0']", &format!("['0', {:?}]", outside.path("data"))));
    for shard in ["1/2", "2/2"] {
        outside.write("data", shard);
        run(&folder, &["--shard", shard]);
    }
    folder.refuses(&["merge", "study.toml", "--out", "out"], "shard-1-of-2.json.gz is from another version of /");
    fs::remove_file(outside.path("data")).unwrap();
    folder.refuses(&["merge", "study.toml", "--out", "out"], "/data than other parts");
}

fn edit_part(folder: &Folder, name: &str, old: &str, new: &str) {
    let (path, mut text) = (folder.path(&format!("{PARTS}/{name}.json.gz")), String::new());
    flate2::read::GzDecoder::new(fs::File::open(&path).unwrap()).read_to_string(&mut text).unwrap();
    let mut part = flate2::write::GzEncoder::new(fs::File::create(&path).unwrap(), flate2::Compression::fast());
    part.write_all(text.replacen(old, new, 1).as_bytes()).unwrap();
}

#[test]
fn a_part_that_does_not_fit_is_named_with_the_command_that_mends_it() {
    let folder = study("datasets = ['data']");
    let merge = ["merge", "study.toml", "--out", "out"];
    folder.refuses(&merge, "there is no part here");
    run_apart(&folder, 2, &[]);
    let [first, second] = [1, 2].map(|number| folder.path(&format!("{PARTS}/shard-{number}-of-2.json.gz")));
    let sound = fs::read(&second).unwrap();
    let mend = |problem: &str| {
        let help = "help: run these, and try again:\n    suitelab run study.toml --out out --shard 2/2\n";
        folder.refuses(&merge, &format!("together:\n  shard-2-of-2.json.gz {problem}"));
        folder.refuses(&merge, help);
        run(&folder, &["--shard", "2/2"]);
        assert!(fs::read(&second).unwrap() == sound && !folder.path("out").exists());
    };
    fs::remove_file(&second).unwrap();
    mend("is missing");
    fs::copy(&first, &second).unwrap();
    mend("is a copy of shard-1-of-2.json.gz");
    let mut flipped = sound.clone();
    flipped[sound.len() - 6] ^= 1;
    for damaged in [&[][..], &sound[..sound.len() - 1], &flipped, &sound.repeat(2)] {
        fs::write(&second, damaged).unwrap();
        mend("is damaged");
    }
    edit_part(&folder, "shard-2-of-2", r#""format_version":1"#, r#""format_version":2"#);
    mend("has format version 2");
    edit_part(&folder, "shard-2-of-2", r#""suitelab":""#, r#""suitelab":"9"#);
    mend("is from suitelab 9");
    run(&folder, &["--shard", "2/2", "--seed", "7"]);
    mend("was made with --seed 7, not 0");
    for (file, more, problem) in [
        ("study.toml", "label = 'other'", "is from another study"),
        ("own.sh", "true", "is from another version of own.sh"),
        ("data/line.txt", "5", "is from another version of data"),
    ] {
        let text = folder.read(file);
        folder.write(file, &format!("{}{}{more}\n", text.trim_end(), if more == "5" { " " } else { "\n" }));
        run(&folder, &["--shard", "2/2"]);
        folder.write(file, &text);
        mend(problem);
    }

    fs::copy(&first, folder.path("out.parts/copy (1).json.gz")).unwrap();
    run(&folder, &["--shard", "3/3"]);
    folder.refuses(&merge, "\n    rm 'out.parts/copy (1).json.gz'\n    rm out.parts/shard-3-of-3.json.gz\n");
    for file in ["copy (1)", "shard-3-of-3"] {
        fs::remove_file(folder.path(&format!("{PARTS}/{file}.json.gz"))).unwrap();
    }
    folder.write("study.toml", &format!("# More time\n{}[slurm]\ntime = '9:00:00'\n", folder.read("study.toml")));
    folder.stdout(&merge);
    assert_as_local(&folder, "out");
}

#[test]
fn a_wrong_shard_is_refused() {
    let folder = study("datasets = ['data']");
    for shard in ["0/2", "3/2", "1/0", "2", "1/10001", "a/b"] {
        folder.refuses(&["run", "study.toml", "--shard", shard], "is no shard");
    }
    folder.refuses(&["merge", "data"], "this is a folder");
}
