//! The cache, watched through a compiler that logs its calls.

mod fixture;

use std::fs;
use std::path::PathBuf;

use fixture::{fault, measure_one, subject};
use suitelab_model::Dataset;
use suitelab_runner::Options;
use tempfile::TempDir;

const COMPILER: &str = r#"here=$(dirname "$0")
if [ "$1" = --version ]; then exec cat "$here/version"; fi
echo "$*" >> "$here/log"
exec ${CXX:-c++} "$@"
"#;
const SOURCE: &str =
    "#include <cstdio>\n#include \"é.h\"\nint main(int n, char **) { if (n > 1) printf(\" %d,\\n\", n + K); }";

struct Bench {
    dir: TempDir,
    options: Options,
}

impl Bench {
    fn new() -> Self {
        let manifest = "name = 'a'\nsources = ['a.cpp']\ncompiler = 'sh ./cc.sh'\n[[tests]]\nname = 't'\nargs = ['x']";
        let manifest = manifest.to_owned() + &fault("F1", "a.cpp", 3, "n + K", "n - K");
        let files = [("a.cpp", SOURCE), ("é.h", "#define K 1"), ("cc.sh", COMPILER), ("version", "1")];
        let dir = subject(&manifest, &files);
        let mut options = Options::default();
        options.cache = Some(dir.path().join("cache"));
        Self { dir, options }
    }

    /// The dataset, and whether anything was compiled for it.
    fn measure(&self) -> (Dataset, bool) {
        let dataset = measure_one(&self.dir, &self.options).unwrap();
        (dataset, fs::remove_file(self.dir.path().join("log")).is_ok())
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let path = self.dir.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
    }

    fn entry(&self) -> PathBuf {
        let mut folders = fs::read_dir(self.dir.path().join("cache")).unwrap().map(|entry| entry.unwrap().path());
        folders.find(|folder| folder.join("seal").exists()).unwrap()
    }
}

#[test]
fn only_a_change_to_an_input_compiles_again() {
    let bench = Bench::new();
    let (cold, compiled) = bench.measure();
    assert!(compiled);
    assert_eq!(bench.measure(), (cold, false));
    let edits = [
        ("é.h", "1", "5", " 7,"),
        ("a.cpp", "%d,", "%d;", " 7;"),
        ("subject.toml", "['x']", "['x', 'y']", " 8;"),
        ("version", "1", "2", " 8;"),
    ];
    for (file, from, to, output) in edits {
        bench.edit(file, from, to);
        let (dataset, compiled) = bench.measure();
        assert!(compiled, "{file}");
        assert_eq!(dataset.attributes["output"], [output]);
        assert_eq!(bench.measure(), (dataset, false), "{file}");
    }
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let bench = Bench::new();
    let (cold, _) = bench.measure();
    let entry = bench.entry();
    let damages: [&dyn Fn(); 3] = [
        &|| bench.edit(entry.join("faults.csv").to_str().unwrap(), "t,1", "t,0"),
        &|| fs::remove_file(entry.join("branch.csv")).unwrap(),
        &|| fs::write(entry.join("seal"), [0xff, 0]).unwrap(),
    ];
    for damage in damages {
        damage();
        assert_eq!(bench.measure(), (cold.clone(), true));
        assert_eq!(bench.measure(), (cold.clone(), false));
    }
}

#[test]
fn two_runs_share_a_cache() {
    let bench = Bench::new();
    let run = || measure_one(&bench.dir, &bench.options).unwrap();
    let (first, second) = std::thread::scope(|scope| {
        let other = scope.spawn(run);
        (run(), other.join().unwrap())
    });
    assert_eq!(first, second);
    fs::remove_file(bench.dir.path().join("log")).unwrap();
    assert_eq!(bench.measure(), (first, false));
}

#[test]
fn a_cache_that_cannot_be_written_costs_no_result() {
    let mut bench = Bench::new();
    bench.options.cache = Some(bench.dir.path().join("a.cpp/cache"));
    assert_eq!(bench.measure().0.tests, ["t"]);
}

#[test]
fn after_an_edit_to_the_tests_only_the_new_ones_run_on_the_mutants() {
    // The fault looks for a file that the original knows nothing of, which shows when its cell has run.
    let outside = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mark = outside.path().join("mark");
    let source = "#include <stdio.h>\n#include <unistd.h>\nint main(int n, char **words) {\nprintf(\"%d\", n + 0);\n}";
    let fault =
        fault("F", "a.c", 4, "+ 0", &format!("+ access({:?} + n - n, F_OK)", mark.parent().unwrap().join("mark")));
    let manifest = format!("sources = ['a.c']\nuniverse = 'universe'\n{fault}");
    let dir = subject(&manifest, &[("a.c", source), ("universe", "a\nb\n< in\n"), ("in", "1")]);
    let mut options = Options::default();
    options.cache = Some(dir.path().join("cache"));
    let detections =
        |dataset: &Dataset| Vec::from_iter(dataset.details.fault_outcomes.iter().map(|row| row[0].detects()));
    assert_eq!(detections(&measure_one(&dir, &options).unwrap()), [true; 3]);

    fs::write(&mark, "").unwrap();
    fs::write(dir.path().join("universe"), "new one\na\nedited\n< in\n").unwrap();
    fs::write(dir.path().join("in"), "2").unwrap();
    let (again, fresh) = (measure_one(&dir, &options).unwrap(), measure_one(&dir, &Options::default()).unwrap());
    assert_eq!(detections(&again), [false, true, false, false]);
    assert_eq!(again.details.mutant_outcomes, fresh.details.mutant_outcomes);
}
