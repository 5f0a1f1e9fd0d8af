//! Four programs that were not written for suitelab, measured where Debian installs them. See docs/validation.md.

mod gcov;
mod images;
mod lines;
mod pools;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pools::Case;
use suitelab_model::{Dataset, Rng, Seed, Silent};
use suitelab_runner::{Options, SampleSize, Subject, measure};

/// How many mutants to draw and audit, unless `$SUITELAB_AUDIT` says.
const MUTANTS: usize = 2;
/// How many to run with every speed-up, and with a fork for each cell.
const FORKED_MUTANTS: usize = 50;

/// Copies the driver and adds the tests to its `subject.toml`. The folder stays, for `suitelab measure`.
fn write_subject(name: &str, folder: &str, cases: &[Case], mutants: usize) -> PathBuf {
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real").join(name);
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real").join(folder);
    fs::create_dir_all(&dir).unwrap();
    for entry in fs::read_dir(&from).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), dir.join(entry.file_name())).unwrap();
    }
    let mut manifest = fs::read_to_string(from.join("subject.toml")).unwrap();
    manifest += &format!("\n[mutants]\nsample = {mutants}\n");
    for (case, number) in cases.iter().zip(1..) {
        let (file, args) = (format!("T{number}.in"), case.args.split(' ').collect::<Vec<_>>());
        fs::write(dir.join(&file), &case.stdin).unwrap();
        manifest += &format!("\n[[tests]]\nargs = {args:?}\nstdin_file = {file:?}\n");
    }
    fs::write(dir.join("subject.toml"), manifest).unwrap();
    dir
}

fn validate(name: &str, package: &str, pool: fn(&mut Rng) -> Vec<Case>) {
    let mut options = Options::default();
    options.audit = env::var("SUITELAB_AUDIT").map_or(MUTANTS, |count| count.parse().expect("a count of mutants"));
    let dir = write_subject(name, name, &pool(&mut Seed::new(2018).derive(name).rng()), options.audit);
    let subject = Subject::load(&dir).unwrap_or_else(|error| panic!("is {package} installed? {error}"));

    // This fails where an instrumented original differs from the plain build.
    let dataset = measure(&[dir], &options, &Silent).unwrap_or_else(|error| panic!("{error}")).remove(0);
    assert_eq!(dataset.tests.len(), subject.tests.len(), "{name}: {:?}", dataset.caveats);
    let gcov = gcov::gcov(&subject);

    let functions = dataset.details.requirements.iter().filter(|found| found.criterion == "function");
    let ours: BTreeSet<gcov::Place> = functions.map(|found| (found.file.clone(), found.line)).collect();
    let theirs: BTreeSet<gcov::Place> = gcov.functions.iter().map(|(start, _)| start.clone()).collect();
    let missed: Vec<_> = theirs.difference(&ours).collect();
    let lines = lines::compare(&dataset, &gcov);
    let covered = gcov.lines.values().filter(|ran| ran.contains(&true)).count();
    println!(
        "{name}: {} tests run {covered} of gcov's {} lines; {} of its {} functions are instrumented\n  {lines:?}",
        dataset.tests.len(),
        gcov.lines.len(),
        theirs.len() - missed.len(),
        theirs.len(),
    );
    dataset.details.skipped.iter().for_each(|skipped| println!("  {skipped:?}"));
    let disagreeing = report_audit(&dataset);

    assert!(!theirs.is_empty() && missed.len() * 100 <= theirs.len() * 2, "{name}: {missed:?}");
    assert!(lines.unexplained.is_empty(), "{name}: {:#?}", lines.unexplained);
    assert!(lines.common * 100 >= gcov.lines.len() * 85, "{name}");
    assert_eq!(dataset.details.audit.len(), options.audit * dataset.tests.len(), "{name}");
    assert!(disagreeing * 1000 <= dataset.details.audit.len() * 5, "{name}");
}

/// Prints the audit, and returns how many of its cells disagree.
fn report_audit(dataset: &Dataset) -> usize {
    let cells = &dataset.details.audit;
    let disagreeing: Vec<_> = cells.iter().filter(|cell| !cell.agrees).collect();
    let kills = cells.iter().filter(|cell| cell.measured.is_some_and(|outcome| outcome.detects())).count();
    println!("  audit: {} cells, {kills} kill, {} disagree", cells.len(), disagreeing.len());
    for cell in &disagreeing {
        let mutant = dataset.details.mutants.iter().find(|mutant| mutant.mutant == cell.mutant).unwrap();
        println!("  {cell:?}: `{}` to `{}`", mutant.original, mutant.replacement);
    }
    disagreeing.len()
}

/// `$SUITELAB_SUBJECTS` may list further subjects and projects, separated as in `$PATH`.
#[test]
#[ignore = "needs libjsmn-dev and picojson-dev"]
fn the_speed_ups_change_no_cell() {
    let write = |name: &str, pool: fn(&mut Rng) -> Vec<Case>| {
        write_subject(name, &format!("{name}-forks"), &pool(&mut Seed::new(2018).derive(name).rng())[..40], 0)
    };
    let given = Vec::from_iter(env::var_os("SUITELAB_SUBJECTS").iter().flat_map(env::split_paths));
    let mut differing = Vec::new();
    for dir in [write("jsmn", pools::jsmn), write("picojson", pools::picojson)].into_iter().chain(given) {
        let [fast, plain] = [true, false].map(|in_place| {
            let mut options = Options::default();
            (options.in_place, options.sample) = (in_place, Some(SampleSize::Count(FORKED_MUTANTS)));
            measure(std::slice::from_ref(&dir), &options, &Silent).unwrap().remove(0)
        });
        let cells = |dataset: &Dataset| dataset.details.mutant_outcomes.concat();
        let count = cells(&fast).iter().zip(cells(&plain)).filter(|(fast, plain)| *fast != plain).count();
        println!("{}: {count} of {} cells differ", dir.display(), cells(&fast).len());
        assert!(fast.kills.as_ref().is_some_and(|kills| kills.ones() > 0), "{}", dir.display());
        differing.extend((fast != plain).then_some(dir));
    }
    assert!(differing.is_empty(), "{differing:?}");
}

#[test]
#[ignore = "needs libjsmn-dev and gcov"]
fn jsmn() {
    validate("jsmn", "libjsmn-dev", pools::jsmn);
}

#[test]
#[ignore = "needs picojson-dev and gcov"]
fn picojson() {
    validate("picojson", "picojson-dev", pools::picojson);
}

#[test]
#[ignore = "needs libstb-dev and gcov"]
fn stb_image() {
    validate("stb_image", "libstb-dev", pools::stb_image);
}

#[test]
#[ignore = "needs zlib1g-dev and gcov"]
fn zlib() {
    validate("zlib", "zlib1g-dev", pools::zlib);
}
