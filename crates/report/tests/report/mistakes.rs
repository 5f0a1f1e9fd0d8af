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

#[test]
fn what_the_study_alone_shows_to_be_wrong_is_refused_before_a_run() {
    for (exhibit, expected) in [
        (
            "[[tables]]\ntitle = 'A'\nkind = 'sumary'",
            "5: no kind of table \"sumary\"\n  help: did you mean \"summary\"",
        ),
        ("[[figures]]\nkind = 'summary'", "4: no kind of figure \"summary\""),
        ("[[tables]]\nkind = 't-test'", "3: the study has no hypothesis"),
        ("[[tables]]\nkind = 'sweep-best'", "3: this kind shows a sweep"),
        ("[[tables]]\nkind = 'listed-pairs'", "3: this kind shows the steps of ps1, ps2"),
        ("[[figures]]\nkind = 'pareto'", "3: this kind shows the steps of nsga-ii"),
    ] {
        let toml = format!("datasets = ['unread']\nreduce = [{{ technique = 'greedy' }}]\n{exhibit}");
        let error = suitelab_report::check(&Study::parse(TomlFile::new("study.toml", toml)).unwrap()).unwrap_err();
        assert!(error.to_string().starts_with(&format!("study.toml:{expected}")), "{error}");
    }
}

#[test]
fn the_schema_and_the_manual_describe_each_kind_once() {
    let schema: serde_json::Value = serde_json::from_str(&suitelab_report::schema()).unwrap();
    let manual = std::fs::read_to_string(experiments().join("../docs/reports.md")).unwrap();
    for key in ["tables", "figures"] {
        let kinds = schema["properties"][key]["items"]["properties"]["kind"]["oneOf"].as_array().unwrap();
        for kind in kinds {
            let name = kind["const"].as_str().unwrap();
            assert!(manual.contains(&format!("`{name}`")), "docs/reports.md lacks the kind {name}");
            assert_eq!(kinds.iter().filter(|other| other["const"] == name).count(), 1, "{name}");
        }
    }
}
