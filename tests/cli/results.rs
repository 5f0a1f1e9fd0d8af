//! The committed `results/`, as a fresh clone has them. CI checks that they are what `reproduce` writes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The files that git tracks, and not the ignored ones that a run leaves beside them.
static COMMITTED: LazyLock<BTreeMap<PathBuf, Vec<u8>>> = LazyLock::new(|| {
    let listed = Command::new("git").args(["ls-files", "-z", "results"]).current_dir(ROOT).output().unwrap();
    assert!(listed.status.success(), "{}", String::from_utf8_lossy(&listed.stderr));
    let paths = String::from_utf8(listed.stdout).unwrap();
    paths.split_terminator('\0').map(|path| (path.into(), std::fs::read(Path::new(ROOT).join(path)).unwrap())).collect()
});

fn page(path: impl AsRef<Path>) -> String {
    let html = std::str::from_utf8(&COMMITTED[path.as_ref()]).unwrap();
    html.replace("&#x2f;", "/").replace("&#x27;", "'").replace('\u{a0}', " ")
}

/// What stands between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The file and the anchor that a link on a page leads to.
fn follow<'a>(from: &Path, link: &'a str) -> (PathBuf, Option<&'a str>) {
    let (file, anchor) = link.split_once('#').map_or((link, None), |(file, anchor)| (file, Some(anchor)));
    let mut path = if file.is_empty() { from } else { from.parent().unwrap() }.to_owned();
    for part in Path::new(file).components() {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
    }
    (path, anchor)
}

#[test]
fn every_link_leads_to_a_committed_file_and_every_page_can_be_reached() {
    let front = PathBuf::from("results/index.html");
    let (mut reached, mut waiting) = (BTreeSet::from([front.clone()]), vec![front]);
    let mut anchors: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
    while let Some(from) = waiting.pop() {
        let html = page(&from);
        for link in [" href=\"", " src=\""].into_iter().flat_map(|start| between(&html, start, "\"")) {
            let (path, anchor) = follow(&from, link);
            assert!(COMMITTED.contains_key(&path), "{}: {link}", from.display());
            if let Some(anchor) = anchor {
                let ids = || between(&page(&path), " id=\"", "\"").into_iter().map(String::from).collect();
                assert!(anchors.entry(path.clone()).or_insert_with(ids).contains(anchor), "{}: {link}", from.display());
            }
            if reached.insert(path.clone()) && path.extension().is_some_and(|ending| ending == "html") {
                waiting.push(path);
            }
        }
    }
    let unreached: Vec<_> =
        COMMITTED.keys().filter(|path| !reached.contains(*path) && !path.ends_with(".suitelab-files")).collect();
    assert!(unreached.is_empty(), "{unreached:?}");
    for ending in ["pdf", "tex", "parquet"] {
        assert!(reached.iter().any(|path| path.extension().unwrap() == ending), "{ending}");
    }
}

#[test]
fn they_take_under_20_mb() {
    assert!(COMMITTED.values().map(Vec::len).sum::<usize>() < 20_000_000);
}

#[test]
fn the_readme_quotes_the_front_pages_headline() {
    let readme = std::fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let readme = readme.split_whitespace().collect::<Vec<_>>().join(" ");
    let front = page("results/index.html");
    let (paragraphs, items) = (between(&front, "<p>", "</p>"), between(&front, "<li>", "</li>"));
    let on_metrics: Vec<&str> = paragraphs.iter().filter_map(|text| Some(text.split_once("</b> ")?.1)).collect();
    // Three metrics, on the small programs and on the real ones.
    assert_eq!(on_metrics.len(), 6);
    for sentence in paragraphs[..2].iter().chain(&items[..4]).chain(&on_metrics) {
        assert!(readme.contains(sentence), "the README lacks: {sentence}");
    }
}

#[test]
fn each_of_the_thesiss_numbers_is_listed_once_and_leads_to_printed_values_or_says_why_not() {
    let front = page("results/index.html");
    let list = between(&front, "<h2 id=\"the-thesis-s-tables-and-figures\">", "<ul>")[0];
    let mut with_values = BTreeSet::new();
    let rows = between(list, "<tr><td><span><a href=\"", "</a>");
    for (link, number) in rows.iter().map(|row| row.split_once("\">").unwrap()) {
        assert_eq!(list.matches(&format!(">{number}<")).count(), 1, "{number}");
        let (path, anchor) = follow(Path::new("results/index.html"), link);
        let html = page(&path);
        let counterpart = between(&html, &format!("<figure id=\"{}\"", anchor.unwrap()), "</figure>")[0];
        assert!(
            counterpart.contains(&format!(">{number}<")) && counterpart.contains("../audit/index.html#"),
            "{number}"
        );
        if counterpart.contains("Printed values are the thesis's") {
            with_values.insert(number);
            continue;
        }
        let reasons = [
            "lacks",
            "prints only",
            "prints no values",
            "prints truth vectors",
            "the thesis prints",
            "printed matrix itself",
        ];
        assert!(
            reasons.iter().any(|reason| counterpart.contains(reason)),
            "{number} does not say why it has no values"
        );
    }
    // The thesis has 49 tables and 28 figures with data, counting each part of one.
    assert_eq!(rows.len(), 49 + 28);
    assert!(["4.11", "5.13", "6.10", "6.11"].iter().all(|number| with_values.contains(&*format!("Table {number}"))));
}

#[test]
fn the_summaries_hold_the_printed_value_and_then_ours() {
    for (table, start) in [
        ("chapter-4/tables/table-4.11", "SBGA,Mean,67.6,"),
        ("chapter-5/tables/table-5.13", "SB-TSO,Mean,51.64,"),
        ("case-pushdown-printed/tables/table-6.10", "TS,PS3 C-II,85.11,"),
        ("chapter-6/tables/table-6.11-seeded-faults", "P2,70.83,"),
    ] {
        let csv = page(format!("results/{table}.csv"));
        let ours = csv.lines().find_map(|line| line.strip_prefix(start)).unwrap_or_else(|| panic!("{table}"));
        assert!((0.0..=100.0).contains(&ours.split(',').next().unwrap().parse::<f64>().unwrap()), "{table}");
    }
}
