//! Section 4.4.2 and Figure 4.3: the tests that SBGA keeps of prime, and the faults that it loses.

use suitelab_experiment::Results;
use suitelab_model::{Dataset, FaultSet, Matrix, Metric, Result, fdl};
use suitelab_optimizers::{Options, Value, explain};

use crate::check::{Check, Compared, Layout, listed};
use crate::prime::THRESHOLDS;
use crate::printed::{Printed, faults};

/// The four variants of HGS that the thesis compares with, as it and our study label them.
const HGS_LABELS: [&str; 4] = ["HGS-BC", "HGS-CF", "HGS-du", "HGS-DF"];

/// The worked example, with tests as indices into the measured dataset.
struct Example<'a> {
    measured: &'a Dataset,
    suite: Vec<usize>,
    faults: &'a Matrix,
    edges: &'a Matrix,
    printed_clusters: Vec<Vec<usize>>,
}

pub(crate) fn check(printed: &Printed, results: &Results) -> Result<Check> {
    let mut check = Check::new(
        "sbga-4.3",
        "Figure 4.3",
        "The tests that SBGA keeps, and its loss",
        "Clusters and paths",
    )
    .layout(Layout::Explained)
    .method(
        "Section 4.4.2 prints the two clusters and the tests kept, and section 4.4.3 the loss. Each row reduces \
             two clusters as SBGA does. The loss is of the faults of Table 4.2, by running prime. Table 4.4 has slips \
             of its own, in the rows of T2 and T6.",
    );
    let measured = &*results.subject("prime")?.dataset;
    let table = printed.table("4.4.2-clusters")?;
    let lists = |dataset: &Dataset, column: &str| -> Result<Vec<Vec<usize>>> {
        table.rows.iter().map(|row| dataset.suite(&row.text(column)?.split_whitespace().collect::<Vec<_>>())).collect()
    };
    let example = Example {
        measured,
        suite: measured.suite(&printed.prime.tests)?,
        faults: faults(measured)?,
        edges: measured.criterion("edge")?,
        printed_clusters: lists(measured, "tests")?,
    };
    let steps = |clusters: &str| {
        let options = [("decisions", "loops"), ("clusters", clusters)]
            .map(|(name, value)| (name.into(), Value::Text(value.into())));
        explain::sbga(measured, &example.suite, &[], &Options::from(options))
    };
    let ours = steps("two")?;
    let from_printed = explain::sbga_from_clusters(example.edges, &example.printed_clusters, &Options::new())?;
    let on_paths = explain::sbga_from_clusters(
        printed.prime.criterion("edge")?,
        &lists(&printed.prime, "tests")?,
        &Options::new(),
    )?;

    let as_set = |tests: &[usize]| {
        let in_suite_order: Vec<usize> = example.suite.iter().copied().filter(|test| tests.contains(test)).collect();
        measured.names(&in_suite_order).join(" ")
    };
    let printed_kept = as_set(&lists(measured, "kept")?.concat());
    let printed_loss = printed.table("4.3-scores")?.find(&[("technique", "SBGA")])?.number("fdl")?.padded(1);
    for (row, kept) in [
        ("Printed clusters, Table 4.4", measured.suite(&printed.prime.names(&on_paths))?),
        ("Printed clusters, measured edges", from_printed),
        ("Two clusters by the thresholds, measured edges", ours.kept.clone()),
        ("Connected clusters by the thresholds, measured edges", steps("connected")?.kept),
    ] {
        check.add(row, "Kept", Compared::texts(&printed_kept, as_set(&kept)));
        check.add(row, "FDL", Compared::numbers(printed_loss, fdl(example.faults, &example.suite, &kept)));
    }
    check.remarks = example.losses(printed, &ours)?;
    check.remarks.push(baselines(results));
    Ok(check)
}

impl Example<'_> {
    fn names(&self, tests: &[usize]) -> String {
        listed(self.measured.names(tests))
    }

    /// For each fault that our clusters lose: which test was dropped, and why the printed clusters keep it.
    fn losses(&self, printed: &Printed, ours: &explain::Sbga) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for (fault, name) in self.faults.columns().iter().enumerate() {
            let detecting: Vec<usize> =
                self.suite.iter().copied().filter(|&test| self.faults.get(test, fault)).collect();
            if detecting.is_empty() || detecting.iter().any(|test| ours.kept.contains(test)) {
                continue;
            }
            sentences.push(format!("Our two clusters lose {name}, which only {} detects.", self.names(&detecting)));
            for test in detecting {
                let clusters =
                    ours.clusters.iter().map(|cluster| cluster.members.iter().map(|member| member.test).collect());
                sentences.extend(self.why_dropped(printed, test, &mates(test, clusters))?);
            }
        }
        Ok(sentences)
    }

    fn why_dropped(&self, printed: &Printed, test: usize, our_mates: &[usize]) -> Result<Vec<String>> {
        let (name, printed_mates) = (&self.measured.tests[test], mates(test, self.printed_clusters.iter().cloned()));
        let is_alone = |&&edge: &&u32| printed_mates.iter().all(|&other| !self.edges.get(other, edge as usize));
        let alone: Vec<usize> = self.edges.row(test).iter().filter(is_alone).map(|&edge| edge as usize).collect();
        let mut sentences = vec![format!(
            "In its printed cluster, with {}, the edges that {name} alone covers are {}.",
            self.names(&printed_mates),
            listed(alone.iter().map(|&edge| &self.edges.columns()[edge])),
        )];
        let signatures = printed.table("4.6-signatures")?;
        for &added in our_mates.iter().filter(|other| !printed_mates.contains(other)) {
            let (other, its_mates) = (&self.measured.tests[added], mates(added, self.printed_clusters.iter().cloned()));
            let mut closest: f64 = 0.0;
            for mate in self.measured.names(&its_mates) {
                closest = closest.max(signatures.of_pair([other, mate], "signature", "commonality")?.value("printed")?);
            }
            sentences.push(format!(
                "By the thresholds its cluster also holds {other}, which covers {} of those {} edges. The thesis puts {other} \
                 with {}; Table 4.6 gives it a commonality of at most {closest:.2} with them, and section 4.3 asks for \
                 {:.2}.",
                alone.iter().filter(|&&edge| self.edges.get(added, edge)).count(),
                alone.len(),
                self.names(&its_mates),
                THRESHOLDS.1,
            ));
        }
        Ok(sentences)
    }
}

/// The other tests of a test's cluster.
fn mates(test: usize, mut clusters: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
    let cluster = clusters.find(|cluster| cluster.contains(&test)).unwrap_or_default();
    cluster.into_iter().filter(|&other| other != test).collect()
}

/// What HGS loses on the same tests.
fn baselines(results: &Results) -> String {
    let study = &results.study;
    let losses = HGS_LABELS.iter().filter_map(|label| {
        let loss = results.subject_mean(&study.designs[0], "prime", label, Some(FaultSet::Seeded), Metric::Fdl)?;
        Some(format!("{label} {:.0}%", loss.value))
    });
    format!(
        "The text says that HGS loses more than SBGA, in a figure that our copy lacks. Measured, it loses: {}.",
        listed(losses)
    )
}
