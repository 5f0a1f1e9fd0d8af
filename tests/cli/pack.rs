//! `suitelab pack`, and the datasets that it made for the bundled studies.

use std::path::Path;

use suitelab_formats::read_dataset;

use crate::{Folder, PUSHDOWN};

#[test]
fn every_technique_does_on_a_packed_dataset_what_it_did_on_the_measured_one() {
    let folder = Folder::new(&[]);
    let subject = concat!(env!("CARGO_MANIFEST_DIR"), "/subjects/prime");
    folder.stdout(&["measure", subject, "--out", "measured/prime"]);
    folder.stdout(&["pack", "measured/prime", "--out", "packed/prime"]);

    let ranking = include_str!("../../experiments/real-ranking.toml");
    let (techniques, _exhibits) = ranking.split_once("[suites]").unwrap();
    let rest = "[suites]\nkind = 'random'\ncount = 3\nsize = 20\n[[tables]]\nkind = 'subjects'";
    folder.write("study.toml", &format!("{techniques}{rest}"));
    let [measured, packed] = ["measured", "packed"].map(|data| {
        folder.stdout(&["run", "study.toml", "--datasets", data, "--out", &format!("on-{data}")]);
        ["trials.csv", "tables/subjects.csv"].map(|file| folder.read(&format!("on-{data}/{file}")))
    });
    assert!(measured[0].contains(",mrsr,") && measured[0].contains(",sbga,"));
    assert!(measured == packed);
}

#[test]
fn notes_join_the_provenance_and_the_dataset_is_never_packed_away() {
    let folder = Folder::new(&[]);
    assert_eq!(folder.json(&["pack", PUSHDOWN, "--out", "packed", "--note", "credit=A = B"])["tests"], 12);
    assert!(folder.read("packed/dataset.toml").contains("credit = \"A = B\""));
    folder.refuses(&["pack", PUSHDOWN, "--out", "other", "--note", "MIT"], "has no key");
    folder.refuses(&["pack", "packed", "--out", "./packed/"], "its own folder");
}

#[test]
fn the_bundled_real_programs_are_small_credited_and_meet_the_rule_that_chose_them() {
    let real = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/real");
    let files = Folder::new(&[]).snapshot(real);
    assert!(files.values().map(Vec::len).sum::<usize>() < 8_000_000);

    let script = include_str!("../../experiments/real/remeasure.sh");
    let programs =
        Vec::from_iter(files.keys().filter(|path| path.ends_with("dataset.toml")).filter_map(|it| it.parent()));
    assert!(programs.len() >= 8, "{programs:?}");
    for program in programs {
        let (name, dataset) = (program.display(), read_dataset(Path::new(real).join(program)).unwrap());
        assert!(dataset.tests.len() >= 20, "{name}");
        let is_sample = dataset.provenance.contains_key("mutants_generated");
        let mutants = dataset.kills.as_ref().unwrap().width();
        assert!(mutants == 1000 || !is_sample && mutants < 1000, "{name}: {mutants}");

        let [package, licence, credit] = ["package", "licence", "credit"].map(|key| &dataset.provenance[key]);
        assert!(script.contains(&format!("\n{name}|{package}|{licence}|{credit}|")), "{name}");
        assert!(!dataset.provenance["version"].is_empty(), "{name}");
        assert!(dataset.details.sources.is_empty() && dataset.attributes.is_empty(), "{name}");
    }
}
