//! Mean APFD on three SIR programs, against the results of Miranda, Cruciani, Verdecchia and Bertolino (2018).

use std::fs;
use std::path::PathBuf;

use suitelab_formats::read_dataset;
use suitelab_model::{Seed, Task, apfd};
use suitelab_optimizers::{Configured, Input};
use suitelab_stats::mean;

use crate::{options, words};

#[test]
#[ignore = "needs the corpus in SUITELAB_CORPUS"]
fn total_and_additional_reach_the_published_apfd_on_the_corpus() {
    let corpus = PathBuf::from(std::env::var("SUITELAB_CORPUS").unwrap());
    let summary = fs::read_to_string(corpus.join("published/fast_apfd_summary.csv")).unwrap();
    for subject in ["flex", "grep", "gzip"] {
        let dataset = read_dataset(corpus.join("matrices").join(subject)).unwrap();
        let (pool, faults) = (dataset.pool(), dataset.faults.as_ref().unwrap());
        for (theirs, name, set) in [("GT", "total", "ties=random"), ("GA", "additional", "reset=full ties=largest")] {
            let key = format!("{subject},branch,{theirs},50,");
            let row = summary.lines().find_map(|line| line.strip_prefix(&key)).unwrap();
            let published = 100.0 * row.split(',').next().unwrap().parse::<f64>().unwrap();

            let technique = Configured::new(Task::Prioritize, name, &words("branch"), &options(set)).unwrap();
            let order = |seed| technique.run(&Input::new(&dataset, &pool, Seed::new(seed))).unwrap().unwrap().tests;
            let ours = mean(&(1..=50).map(|seed| apfd(faults, &order(seed)).unwrap()).collect::<Vec<_>>()).unwrap();
            println!("{subject} {name}: {ours:.2}, published {published:.2}");
            assert!((ours - published).abs() <= 0.5, "{subject} {name}: {ours}, published {published}");
        }
    }
}
