//! `suitelab pack`.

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
