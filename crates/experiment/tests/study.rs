//! Studies on the printed pushdown matrices.

use std::collections::BTreeSet;

use suitelab_experiment::{Results, Study, Subject, Suite, run};
use suitelab_formats::{TomlFile, read_dataset};
use suitelab_model::{Dataset, FaultSet, Matrix, Metric, Result, Silent};

const SEEDED: Option<FaultSet> = Some(FaultSet::Seeded);
const RANDOM_SUITES: &str = "[suites]\nkind = 'random'\ncount = 30\nsize = { min = 1, max = 4 }\n";

fn study(toml: &str) -> Result<Results> {
    let study = Study::parse(TomlFile::new("study.toml", format!("datasets = ['pushdown']\n{toml}")))?;
    let dataset = read_dataset(concat!(env!("CARGO_MANIFEST_DIR"), "/../../experiments/printed/pushdown"))?;
    run(study, vec![Subject::new("pushdown", dataset)], &Silent)
}

fn suites_of(results: &Results, design: usize) -> Vec<Suite> {
    results.study.designs[design].draw(&results.subjects[0], results.study.seed).unwrap()
}

#[test]
fn a_fixed_suite_gives_the_known_answer_and_is_stored() {
    let suites = "[suites]\nkind = 'fixed'\nlists = { TS-1 = ['T1','T2','T3','T4','T5','T6','T7'] }";
    let results = study(&format!("{suites}\n[[reduce]]\ntechnique = 'sb-tso'")).unwrap();
    assert!((results.trials[0].scores.get(Metric::Fdl).unwrap() - 16.67).abs() < 0.005);

    let folder = tempfile::tempdir().unwrap();
    results.stored_files().unwrap().write_to(&folder).unwrap();
    let loaded = Results::load(folder.path(), results.trials).unwrap();
    assert_eq!(loaded.chosen("pushdown", &suites_of(&loaded, 0)[0], "sb-tso", SEEDED), Some(&[1, 3, 0][..]));
    assert!(Results::load(folder.path(), Vec::new()).unwrap_err().to_string().contains("is missing"));
}

#[test]
fn trials_depend_on_the_seed_but_not_on_threads_or_other_techniques() {
    let random = "[[prioritize]]\ntechnique = 'random'\n";
    let trials = |toml: String, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let results = pool.install(|| study(&toml)).unwrap();
        results.trials_of(&results.study.designs[0], "pushdown", "random", SEEDED).cloned().collect::<Vec<_>>()
    };
    let alone = trials(format!("{RANDOM_SUITES}{random}"), 1);
    assert_eq!(alone.len(), 30);
    assert_eq!(alone, trials(format!("{RANDOM_SUITES}{random}label = 'other'\n{random}"), 3));
    assert_ne!(alone, trials(format!("seed = 1\n{RANDOM_SUITES}{random}"), 1));
}

#[test]
fn a_size_beyond_the_pool_is_refused_or_gives_the_whole_pool() {
    let sizes = |keys: &str| -> Result<BTreeSet<usize>> {
        let results =
            study(&format!("[suites]\nkind = 'random'\ncount = 30\n{keys}\n[[reduce]]\ntechnique = 'random'"))?;
        Ok(suites_of(&results, 0).iter().map(|suite| suite.tests.len()).collect())
    };
    let refusal = |keys| sizes(keys).unwrap_err().to_string();
    assert_eq!(sizes("size = { min = 11, max = 14 }\nup_to_pool = true").unwrap(), [11, 12].into());
    assert!(refusal("size = { min = 11, max = 14 }").contains("a pool of 12"));
    assert!(refusal("size = [11, 14]\nup_to_pool = true").contains("remove up_to_pool"));
}

#[test]
fn adequate_suites_cover_what_the_pool_covers() {
    let toml = "[suites]\nkind = 'adequate'\ncount = 20\ncriteria = ['branch']\n[[prioritize]]\ntechnique = 'original'";
    let results = study(toml).unwrap();
    let subject = &results.subjects[0];
    for suite in suites_of(&results, 0) {
        assert!(!subject.dataset.criteria["branch"].select_rows(&suite.tests).column_counts().contains(&0));
        assert!(suite.tests.len() < 12);
    }
}

#[test]
fn the_order_of_an_adequate_suite_scores_as_a_random_one_does() {
    let suites = "[suites]\nkind = 'adequate'\ncount = 4000\nsize = 4\ncriteria = ['branch', 'mcdc']";
    let results = study(&format!("{suites}\n[[prioritize]]\ntechnique = 'original'")).unwrap();
    let mean =
        |metric| results.subject_mean(&results.study.designs[0], "pushdown", "original", SEEDED, metric).unwrap().value;
    // An APFD's standard deviation is under 15 here, so this is three standard errors.
    assert!((mean(Metric::Apfd) - mean(Metric::ExpectedApfd)).abs() < 0.7, "{}", mean(Metric::Apfd));
}

#[test]
fn each_design_gives_the_trials_that_it_gives_alone_and_is_stored() {
    let techniques = "[[prioritize]]\ntechnique = 'random'\n[[reduce]]\ntechnique = 'sb-tso'\n";
    let designs = [
        "kind = 'random'\ncount = 5\nsize = 4",
        "kind = 'adequate'\ncount = 3\ncriteria = ['mcdc']",
        "kind = 'fixed'\nlists = { 1 = ['T1', 'T2', 'T7'] }",
        "kind = 'fixed'\nlists = { 1 = ['T4'] }",
    ];
    let listed = designs.iter().zip(0..).map(|(keys, at)| format!("[[designs]]\nname = 'd{at}'\n{keys}\n"));
    let together = study(&(listed.collect::<String>() + techniques)).unwrap();
    for (design, keys) in together.study.designs.iter().zip(designs) {
        let mut alone = study(&format!("[suites]\n{keys}\n{techniques}")).unwrap().trials;
        alone.iter_mut().for_each(|trial| trial.design = design.name.clone());
        assert!(together.trials.iter().filter(|trial| trial.design == design.name).eq(&alone), "{keys}");
    }

    let folder = tempfile::tempdir().unwrap();
    together.stored_files().unwrap().write_to(&folder).unwrap();
    let loaded = Results::load(folder.path(), together.trials).unwrap();
    let chosen = |design| loaded.chosen("pushdown", &suites_of(&loaded, design)[0], "sb-tso", SEEDED).map(<[_]>::len);
    assert_eq!([0, 2, 3].map(chosen), [None, Some(2), Some(1)]);
}

#[test]
fn a_hypothesis_averages_its_sides_over_the_suites_that_have_values() {
    // T6 detects nothing. T1 detects 2 faults, so T1 T6 scores 75 and T6 T1 scores 25.
    let results = study(
        "[suites]\nkind = 'fixed'\nlists = { a = ['T1', 'T6'], b = ['T6'] }
         [[prioritize]]\ntechnique = 'original'\n[[prioritize]]\ntechnique = 'reverse'
         [[hypotheses]]\nmetric = 'apfd'\ntechnique = 'original'\nbaseline = ['original', 'reverse']",
    )
    .unwrap();
    let paired = results.paired(&results.study.hypotheses[0], &results.study.designs[0], SEEDED);
    assert_eq!((paired.technique, paired.baseline), (vec![75.0], vec![50.0]));
}

#[test]
fn mistakes_name_their_line_and_the_way_out() {
    let hgs = "[[reduce]]\ntechnique = 'hgs'\ncriteria = ['branch']\n";
    let pool = "[[designs]]\nname = 'a'\nkind = 'pool'\n";
    for (toml, expected) in [
        (format!("sede = 1\n{hgs}"), "study.toml:2: no key \"sede\"\n  help: did you mean \"seed\""),
        ("[[reduce]]\ntechnique = 'gredy'".into(), "study.toml:3: no technique \"gredy\""),
        (format!("{hgs}\noptions.tie = 'random'"), "study.toml:6: "),
        (format!("{hgs}{hgs}"), "study.toml:6: two techniques are labelled"),
        (hgs.replace("branch", "brnch"), "study.toml:3: pushdown: "),
        (format!("fault_sets = ['mutants']\n{hgs}"), "study.toml:2: pushdown: there is no kills.csv"),
        (format!("[suites]\nkind = 'random'\ncount = 1\nsize = 13\n{hgs}"), "study.toml:2: pushdown: a suite of 13"),
        (format!("[suites]\nkind = 'pool'\nsize = 1\n{hgs}"), "study.toml:2: this kind of suites has no \"size\""),
        (
            format!("{hgs}[[hypotheses]]\nmetric = 'ssr'\ntechnique = 'hgs'\nbaseline = 'gre'"),
            "study.toml:5: no technique",
        ),
        (format!("[[designs]]\nkind = 'pool'\n{hgs}"), "study.toml:2: the design has no name"),
        (format!("{pool}{pool}{hgs}"), "study.toml:5: two designs are named \"a\""),
        (format!("{pool}[suites]\nkind = 'pool'\n{hgs}"), "study.toml:5: the study has both"),
        (format!("[suites]\nname = 'a'\nkind = 'pool'\n{hgs}"), "study.toml:2: name, description and post_hoc"),
        (
            format!("{pool}[[designs]]\nname = 'b'\nkind = 'random'\ncount = 1\nsize = 13\n{hgs}"),
            "study.toml:5: pushdown: a suite of 13",
        ),
        (format!("paper.tails = 3\n{hgs}"), "study.toml:2: a t-test has 1 or 2 tails"),
        (
            format!("{hgs}[[readings]]\nname = 'r'\nreplace.hgs = 'gre'"),
            "study.toml:5: no hypothesis has the technique",
        ),
        (String::new(), "the study has no technique"),
    ] {
        let error = study(&toml).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("help:"), "{error}");
    }
}

#[test]
fn lists_run_the_grid_and_each_point_equals_its_own_study() {
    let swept = "[[reduce]]\ntechnique = 'sb-tso'\ncriteria = [['branch'], ['branch', 'mcdc']]
                 options = { threshold = [0, 0.5], linkage = 'average' }";
    let results = study(swept).unwrap();
    let labels: Vec<&str> = results.trials.iter().map(|trial| &*trial.technique).collect();
    assert_eq!(labels.len(), 4);
    assert_eq!(labels[3], "sb-tso (criteria=branch+mcdc, threshold=0.5)");
    let alone = swept.replace("[['branch'], ['branch', 'mcdc']]", "['branch', 'mcdc']").replace("[0, 0.5]", "0.5");
    assert_eq!(study(&alone).unwrap().trials[0].scores, results.trials[3].scores);
    assert_ne!(results.trials[2].scores, results.trials[3].scores);
}

#[test]
fn budgets_and_sizes_may_be_lists() {
    let suites = "[suites]\nkind = 'random'\ncount = 1\nsize = [4, 10]";
    let results = study(&format!("{suites}\n[[prioritize]]\ntechnique = 'original'\nbudget = ['50%', 3]")).unwrap();
    let sizes: Vec<_> = results.trials.iter().map(|trial| (trial.size, trial.kept.unwrap())).collect();
    assert_eq!(sizes, [(4, 2), (4, 3), (10, 5), (10, 3)]);
    assert!(
        results.trials.iter().all(|it| it.scores.get(Metric::Apfd).is_none() && it.scores.get(Metric::Napfd).is_some())
    );
}

#[test]
fn the_ceiling_beside_each_order_is_that_of_optimal() {
    for trial in study(&format!("{RANDOM_SUITES}[[prioritize]]\ntechnique = 'optimal'")).unwrap().trials {
        assert_eq!(trial.scores.get(Metric::CeilingApfd), trial.scores.get(Metric::Apfd));
    }
}

#[test]
fn the_subsuming_score_is_left_out_only_where_nothing_needs_it() {
    let mut dataset = Dataset::new(vec!["T1".into(), "T2".into()]);
    dataset.criteria.insert("branch".into(), Matrix::new(vec!["B".into()], [vec![0], vec![0]]));
    // M3 is subsumed, and greedy keeps T1 alone.
    dataset.kills = Some(Matrix::new(["M1", "M2", "M3"].map(String::from).into(), [[0, 2], [1, 2]]));
    for (keys, score) in [
        ("", Some(50.0)),
        ("metrics = ['ssr', 'fdl']", None),
        ("metrics = ['ssr']\nfault_sets = ['subsuming']", Some(50.0)),
        ("metrics = ['ssr']\nfigures = [{ kind = 'bars', metrics = ['subsuming_score'] }]", Some(50.0)),
    ] {
        let toml = format!("datasets = ['s']\nreduce = [{{ technique = 'greedy' }}]\n{keys}");
        let study = Study::parse(TomlFile::new("study.toml", toml)).unwrap();
        let results = run(study, vec![Subject::new("s", dataset.clone())], &Silent).unwrap();
        assert_eq!(results.trials[0].scores.get(Metric::SubsumingScore), score, "{keys}");
    }
}
