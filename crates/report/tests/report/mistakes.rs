//! Exhibits that cannot be drawn.

use suitelab_experiment::Study;
use suitelab_formats::TomlFile;

use crate::{draw, experiments, run_study};

/// The exhibit begins on line 4.
#[track_caller]
fn check(suites: &str, exhibit: &str, expected: &str) {
    let toml = format!(
        "datasets = ['printed/pushdown']\nsuites = {{ {suites} }}\n\
         reduce = [{{ technique = 'sb-tso' }}, {{ technique = 'hgs', criteria = ['branch'] }}]\n{exhibit}"
    );
    let study = Study::parse(TomlFile::new(experiments().join("study.toml"), toml)).unwrap();
    let error = draw(&run_study(study).unwrap()).unwrap_err().to_string();
    assert!(error.contains("study.toml:4: ") && error.contains(expected) && error.contains("help: "), "{error}");
}

#[test]
fn each_is_reported_at_its_line() {
    for (exhibit, expected) in [
        ("[[tables]]\nkind = 'summary'\ntechnique = 'hg'", "did you mean \"hgs\""),
        ("[[tables]]\nkind = 'summary'\nsubject = 'pushdwn'", "did you mean \"pushdown\""),
        ("[[tables]]\nkind = 'summary'\nsuite = 'TS-1'", "choose from pool"),
        ("[[tables]]\nkind = 'summary'\ntechniques = ['hgs', 'hgs']", "stands twice"),
        ("[[tables]]\nkind = 'summary'\ncriterion = 'branch'", "no use for \"criteria\""),
        ("[[tables]]\nkind = 'summary'\nfault_set = 'mutants'", "choose from seeded"),
        ("[[tables]]\nkind = 'coverage'\ncriterion = 'brnch'", "did you mean \"branch\""),
        ("[[tables]]\nkind = 't-test'", "no hypothesis"),
        ("[[tables]]\nkind = 'sbga-metrics'", "no such technique"),
        ("[[tables]]\nkind = 'source'", "does not hold the text"),
        ("[[figures]]\nkind = 'dendrogram'\ntechnique = 'hgs'", "steps of sb-tso"),
        ("[[figures]]\nkind = 'flow-graph'", "does not hold control-flow graphs"),
    ] {
        check("kind = 'pool'", exhibit, expected);
    }
    check("kind = 'random', count = 3, size = 5", "[[tables]]\nkind = 'diversity'", "as in suite = \"1\"");
    check("kind = 'random', count = 3, size = 5", "[[tables]]\nkind = 'ranks'\nsuite = '2'", "not kept");
    check("kind = 'fixed', lists = { one = ['T1'] }", "[[tables]]\nkind = 'diversity'", "the suite has 1");
    check("kind = 'fixed', lists = { blind = ['T6'] }", "[[figures]]\nkind = 'curves'", "detects any");
}
