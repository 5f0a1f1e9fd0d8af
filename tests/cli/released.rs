//! Results that an earlier release stored. That release also wrote the tables beside them.

use crate::Folder;

#[test]
fn results_of_format_version_1_are_drawn_with_the_defaults_that_they_ran_with() {
    let folder = Folder::new(&[]);
    let stored = folder.snapshot(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fixtures/version-1"));
    for (path, bytes) in &stored {
        folder.write(&format!("out/{}", path.display()), std::str::from_utf8(bytes).unwrap());
    }
    folder.stdout(&["report", "out"]);

    // The tables show a suite's order, and SBGA's connected clusters.
    let redrawn = folder.snapshot("out");
    for (path, bytes) in stored.iter().filter(|(path, _)| !path.ends_with(".suitelab-files")) {
        assert!(redrawn[path] == *bytes, "{}", path.display());
    }
    assert!(folder.read("out/tables/table-2.csv").contains("C3, similar"));
    assert!(folder.read("out/tables/techniques.csv").contains("clusters = connected"));
    let page = folder.read("out/index.html");
    assert!(page.contains("An earlier release ran this study") && page.contains("were not shuffled"));
}
