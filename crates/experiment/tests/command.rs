//! A user's own technique, and the gap to the optimum.

use suitelab_experiment::{Results, Study, Subject, run};
use suitelab_formats::TomlFile;
use suitelab_model::{Dataset, Matrix, Metric, Silent};

/// Greedy takes the wide test `a` and then needs both others, which alone are a cover.
fn study(toml: &str) -> Results {
    let mut dataset = Dataset::new(["a", "b", "c"].map(String::from).to_vec());
    let matrix =
        Matrix::new((0..6).map(|it| format!("R{it}")).collect(), [vec![0, 1, 3, 4], vec![0, 1, 2], vec![3, 4, 5]]);
    (dataset.faults, dataset.kills) = (Some(matrix.clone()), Some(matrix.clone()));
    dataset.criteria.insert("line".into(), matrix);
    let study = Study::parse(TomlFile::new("study.toml", format!("datasets = ['demo']\n{toml}"))).unwrap();
    run(study, vec![Subject::new("demo", dataset)], &Silent).unwrap()
}

fn shell(task: &str, script: &str, more: &str) -> Results {
    study(&format!("[[{task}]]\nlabel = 'mine'\ncommand = ['sh', '-c', '''{script}''', 'sh']\n{more}"))
}

#[test]
fn a_command_gets_coverage_a_seed_and_options_but_no_faults() {
    let script = r#"test "$(echo $(ls "$1"))" = "dataset.toml line.csv tests.csv" && test "$2" -ge 0 && test "$3" = k=2 && echo c && echo b"#;
    let results = shell("reduce", script, "options = { k = 2 }");
    let pool = &results.study.designs[0].draw(&results.subjects[0], 0).unwrap()[0];
    assert_eq!(results.chosen("demo", pool, "mine", results.fault_sets()[0]), Some(&[2, 1][..]));
}

#[test]
fn a_failure_is_recorded_for_its_trial() {
    for (task, script, note) in [
        ("reduce", "echo first >&2; echo broken >&2; exit 3", "the command: it failed with exit status: 3: broken"),
        ("reduce", "echo a; kill -SEGV $$", "SIGSEGV"),
        ("reduce", "echo z", "the command: stdout:1: no test \"z\""),
        ("reduce", "echo a a", "twice"),
        ("reduce", "true", "lists no test"),
        ("prioritize", "echo a c", "leaves out test \"b\""),
    ] {
        let trial = shell(task, script, "").trials.remove(0);
        assert!(trial.kept.is_none() && trial.note.as_ref().unwrap().contains(note), "{trial:?}");
    }
    let results = shell("reduce", "sleep 100", "timeout = 0.05\n[[reduce]]\ntechnique = 'hgs'");
    assert_eq!(results.trials[0].note.as_deref(), Some("the command: it timed out after 0.05 s"));
    assert_eq!(results.trials[1].kept, Some(2));
}

#[test]
fn the_gap_is_to_the_proved_optimum_and_only_for_covers() {
    let results =
        study("gap = 'size'\n[[reduce]]\ntechnique = ['greedy', 'hgs']\n[[reduce]]\ntechnique = 'ge'\nbudget = 1");
    let gaps: Vec<_> = results.trials.iter().map(|trial| trial.scores.get(Metric::Gap)).collect();
    assert_eq!(gaps, [Some(50.0), Some(0.0), None]);
}
