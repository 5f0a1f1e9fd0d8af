//! Tables 4.2 to 4.9: the worked example of SBGA.

use suitelab_model::{Dataset, Error, Result, Rows};
use suitelab_optimizers::{Options, Value, explain};

use crate::check::{Check, Compared, listed};
use crate::printed::{Printed, Records, faults};

/// Section 4.3 calls a pair similar under this divergence and over this commonality.
pub(crate) const THRESHOLDS: (f64, f64) = (0.05, 0.90);

pub(crate) fn checks(printed: &Printed, measured: &Dataset) -> Result<Vec<Check>> {
    let suite = measured.suite(&printed.prime.tests)?;
    let edges = Rows::select_rows(measured.criterion("edge")?, &suite);
    let (metrics, signatures) = (printed.table("4.5-pair-metrics")?, printed.table("4.6-signatures")?);
    Ok(vec![
        detected(printed, measured, &suite)?,
        paths(&printed.prime, &edges)?,
        divergences(&metrics, measured, &suite)?,
        twins_alike(&metrics, &printed.prime, &edges)?,
        means(&metrics, &signatures)?,
        labels(printed, &signatures)?,
        unique_paths(printed)?,
    ])
}

fn detected(printed: &Printed, measured: &Dataset, suite: &[usize]) -> Result<Check> {
    let mut check = Check::new("faults-4.2", "Table 4.2", "Faults of prime, by running it", "Fault")
        .method("The table lists each change as a fault. It counts as one here if a test of Table 4.3 detects it.");
    let matrix = faults(measured)?;
    for row in &printed.table("4.2-faults")?.rows {
        let name = row.text("fault")?;
        let column = matrix.columns().iter().position(|column| column == name);
        let column = column.ok_or_else(|| Error::unknown("fault", name, matrix.columns()))?;
        let found = suite.iter().any(|&test| matrix.get(test, column));
        check.add(name, "Is a fault", Compared::texts("yes", if found { "yes" } else { "no" }));
        if !found {
            let (count, pool, injected) = (matrix.column_counts()[column], matrix.len(), row.text("injected")?);
            check.remarks.push(format!("{name}, {injected}, changes the output in {count} of our {pool} tests."));
        }
    }
    Ok(check)
}

/// The other tests with the same row.
fn twins(rows: &Rows, test: usize) -> Vec<usize> {
    (0..rows.len()).filter(|&other| other != test && rows.row(other) == rows.row(test)).collect()
}

fn paths(printed: &Dataset, edges: &Rows) -> Result<Check> {
    let mut check = Check::new("paths-4.4", "Table 4.4", "Tests that take one path, by running prime", "Test").method(
        "Our flow graph has more edges than the thesis's, so rows are not compared mark by mark. Two tests should have \
         equal rows when they run the same edges.",
    );
    let table = printed.criterion("edge")?;
    for (test, name) in printed.tests.iter().enumerate() {
        let names = |rows: &Rows| listed(printed.names(&twins(rows, test)));
        check.add(name, "Same path as", Compared::texts(names(table), names(edges)));
    }
    Ok(check)
}

fn divergences(metrics: &Records, measured: &Dataset, suite: &[usize]) -> Result<Check> {
    let mut check = Check::new("divergence-4.5", "Table 4.5", "M_CF and M_DF, by running prime", "Pair")
        .method("M_CF counts the loop's decision alone. A pair of which one test never reaches the loop has no value.");
    let options = Options::from([("decisions".into(), Value::Text("loops".into()))]);
    for pair in explain::sbga(measured, suite, &[], &options)?.pairs {
        let names = [pair.a, pair.b].map(|test| measured.tests[test].as_str());
        for (metric, value) in [("M_CF", pair.m_cf), ("M_DF", pair.m_df)] {
            let number = metrics.of_pair(names, "metric", metric)?.optional("printed")?;
            check.add(names.join("–"), metric, Compared::numbers(number.map(|it| it.padded(2)), value));
        }
    }
    Ok(check)
}

fn twins_alike(metrics: &Records, printed: &Dataset, edges: &Rows) -> Result<Check> {
    let mut check = Check::new("twins-4.5", "Table 4.5", "M_B and M_DU of tests that run alike", "Pair").method(
        "The thesis prints no block or def-use matrix. Where a test runs the same edges as an earlier one, its values \
         are recomputed as those printed for that test, and as 1 between the two.",
    );
    let name = |test: usize| printed.tests[test].as_str();
    for later in printed.pool() {
        let Some(&twin) = twins(edges, later).first().filter(|&&twin| twin < later) else { continue };
        check.remarks.push(format!("{} runs as {} does.", name(later), name(twin)));
        for other in printed.pool().into_iter().filter(|&other| other != later) {
            for metric in ["M_B", "M_DU"] {
                let number = |test| metrics.of_pair([name(other), name(test)], "metric", metric)?.number("printed");
                let value = if other == twin { 1.0 } else { number(twin)?.value };
                let pair = [other.min(later), other.max(later)].map(name).join("–");
                check.add(pair, metric, Compared::numbers(number(later)?.padded(2), value));
            }
        }
    }
    Ok(check)
}

fn means(metrics: &Records, signatures: &Records) -> Result<Check> {
    let mut check = Check::new("signatures-4.6", "Table 4.6", "Signatures, from Table 4.5", "Pair")
        .method("Divergence is the mean of M_CF and M_DF, where a blank is 0. Commonality is that of M_B and M_DU.");
    for row in &signatures.rows {
        let (column, parts) = match row.text("signature")? {
            "divergence" => ("Divergence", ["M_CF", "M_DF"]),
            _ => ("Commonality", ["M_B", "M_DU"]),
        };
        let mut sum = 0.0;
        for metric in parts {
            sum += metrics.of_pair(row.pair()?, "metric", metric)?.optional("printed")?.map_or(0.0, |it| it.value);
        }
        check.add(row.pair()?.join("–"), column, Compared::numbers(row.number("printed")?.padded(2), sum / 2.0));
    }
    Ok(check)
}

fn labels(printed: &Printed, signatures: &Records) -> Result<Check> {
    let mut check = Check::new("labels-4.7", "Table 4.7", "Labels of pairs, from Table 4.6", "Pair").method(
        "Section 4.3 calls a pair similar if its divergence is under 0.05 and its commonality over 0.90. Relaxed, \
         Sensitive and Duplicate are read as grades of similar.",
    );
    let mut similar_pairs = Vec::new();
    for row in &printed.table("4.7-groups")?.rows {
        let (pair, label) = (row.pair()?, row.text("printed")?);
        let value = |signature| signatures.of_pair(pair, "signature", signature)?.value("printed");
        let similar = value("divergence")? < THRESHOLDS.0 && value("commonality")? > THRESHOLDS.1;
        let compared = Compared::texts(label, if similar { "Similar" } else { "Diverse" });
        check.add(pair.join("–"), "Label", compared.agreeing(similar == (label != "Diverse")));
        similar_pairs.extend(similar.then(|| pair.join("–")));
    }
    check.remarks.push(format!("Similar under the thresholds: {}.", listed(similar_pairs)));
    Ok(check)
}

fn unique_paths(printed: &Printed) -> Result<Check> {
    let mut check = Check::new("paths-4.8", "Tables 4.8, 4.9", "Covered and unique paths, from Table 4.4", "Test")
        .method("A path is unique if no other test of the same table covers it.");
    let (table, matrix) = (printed.table("4.8-4.9-paths")?, printed.prime.criterion("edge")?);
    let names = |paths: &[u32]| paths.iter().map(|&at| &*matrix.columns()[at as usize]).collect::<Vec<_>>().join(" ");
    for row in &table.rows {
        let (name, test) = (row.text("test")?, row.test(&printed.prime)?);
        let mut unique = matrix.row(test).to_vec();
        for other in &table.rows {
            let rival = other.test(&printed.prime)?;
            if rival != test && other.text("table")? == row.text("table")? {
                unique.retain(|&path| !matrix.get(rival, path as usize));
            }
        }
        check.add(name, "Covered", Compared::texts(row.text("covered")?, names(matrix.row(test))));
        check.add(name, "Count", Compared::counts(row.number("total")?, matrix.row(test).len()));
        check.add(name, "Unique", Compared::texts(row.text("unique")?, names(&unique)));
    }
    Ok(check)
}
