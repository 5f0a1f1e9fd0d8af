//! Tables 5.9 to 5.12: the worked example of SB-TSO.

use suitelab_model::{Dataset, Result, distinct};
use suitelab_optimizers::{Options, Value, explain};

use crate::check::{Check, Compared, Layout, listed};
use crate::coverage::branches_of_copy;
use crate::number::Number;
use crate::printed::{Printed, Records};

/// The criteria and their headings, in the order in which chapter 6's levels add them.
pub(crate) const CRITERIA: [(&str, &str); 3] = [("statement", "Statement"), ("mcdc", "MC/DC"), ("branch", "Branch")];

pub(crate) fn checks(printed: &Printed) -> Result<Vec<Check>> {
    let (table, dataset) = (printed.table("5.9-similarity")?, &printed.pushdown);
    let jaccard = Check::new("similarity-5.9", "Tables 5.9, 6.4", "Similarity, as Jaccard's", "Pair")
        .method("From Tables 5.5, 5.7 and the mended 5.8.");
    let jaccard = similarities(jaccard, &table, dataset, "jaccard", &CRITERIA)?;

    let mut copy = dataset.clone();
    copy.criteria.insert("branch".into(), branches_of_copy(printed)?);
    let unmended = Check::new("unmended-5.9", "Table 5.9", "Branch similarity, from Table 5.8 unmended", "Pair")
        .method("Jaccard's similarity, from the marks as they stand in our copy.");
    let mut unmended = similarities(unmended.layout(Layout::Disagreeing), &table, &copy, "jaccard", &CRITERIA[2..])?;
    let left = jaccard.disagreeing().filter(|entry| entry.column == CRITERIA[2].1).count();
    unmended.remarks.push(format!("Mending leaves {left} that disagree, of {}.", unmended.disagreeing().count()));

    let dice = Check::new("dice-5.9", "Equations 5.1, 6.1", "Table 5.9, as the equations define it", "Pair")
        .method("The equations give Cartaxo's function, which is Dice's coefficient.");
    let dice = similarities(dice.layout(Layout::Disagreeing), &table, dataset, "dice", &CRITERIA)?;
    Ok(vec![jaccard, unmended, dice, diversities(printed, &table)?, clusters(printed)?, weights(printed)?])
}

fn names(criteria: &[(&str, &str)]) -> Vec<String> {
    criteria.iter().map(|&(name, _)| name.to_owned()).collect()
}

fn similarities(
    mut check: Check,
    table: &Records,
    dataset: &Dataset,
    measure: &str,
    criteria: &[(&str, &str)],
) -> Result<Check> {
    let options = Options::from([("measure".into(), Value::Text(measure.into()))]);
    for pair in explain::similarities(dataset, &dataset.pool(), &names(criteria), &options)? {
        let tests = [pair.a, pair.b].map(|test| dataset.tests[test].as_str());
        for (&(criterion, heading), value) in criteria.iter().zip(pair.by_criterion) {
            let number = table.of_pair(tests, "criterion", criterion)?.number("printed")?;
            check.add(tests.join("–"), heading, Compared::numbers(number.padded(2), value));
        }
    }
    Ok(check)
}

/// A pair's values in Table 5.9, in the order of [`CRITERIA`].
pub(crate) fn printed_similarities(table: &Records, pair: [&str; 2]) -> Result<Vec<f64>> {
    CRITERIA.iter().map(|&(criterion, _)| table.of_pair(pair, "criterion", criterion)?.value("printed")).collect()
}

fn diversities(printed: &Printed, table: &Records) -> Result<Check> {
    let mut check = Check::new("diversity-5.10", "Table 5.10", "Diversity, from Table 5.9", "Pair").method(
        "1 minus the mean of the three similarities. The digits may be cut or rounded before or after the subtraction.",
    );
    for row in &printed.table("5.10-diversity")?.rows {
        let mean = printed_similarities(table, row.pair()?)?.iter().sum::<f64>() / CRITERIA.len() as f64;
        let number = row.number("printed")?.padded(2);
        let agrees = number.agrees(1.0 - mean) || Number { value: 1.0 - number.value, ..number }.agrees(mean);
        check.add(row.pair()?.join("–"), "Diversity", Compared::numbers(number, 1.0 - mean).agreeing(agrees));
    }
    Ok(check)
}

fn clusters(printed: &Printed) -> Result<Check> {
    let mut check = Check::new("clusters-5.11", "Table 5.11", "Clusters, from the matrices", "Cluster")
        .method("Single linkage, cut at a diversity of 0.35. A bar parts the clusters that a printed one falls into.");
    let (table, dataset) = (printed.table("5.11-clusters")?, &printed.pushdown);
    let mut given = Vec::new();
    for row in &table.rows {
        let mut tests = dataset.suite(&row.text("tests")?.split_whitespace().collect::<Vec<_>>())?;
        tests.sort_unstable();
        given.push((row.text("suite")?, row.text("cluster")?, tests));
    }
    let words = |tests: &Vec<usize>| dataset.names(tests).join(" ");
    for (name, cluster, tests) in &given {
        let mut suite = distinct(given.iter().filter(|it| it.0 == *name).flat_map(|it| it.2.iter().copied()));
        suite.sort_unstable();
        let steps = explain::sb_tso(dataset, &suite, &names(&CRITERIA), &Options::new())?;
        let found: Vec<_> = steps.clusters.iter().filter(|it| it.iter().any(|test| tests.contains(test))).collect();
        let recomputed = found.iter().copied().map(words).collect::<Vec<_>>().join(" | ");
        check.add(format!("{name} {cluster}"), "Tests", Compared::texts(words(tests), recomputed));
        for alone in found.iter().filter(|it| it.len() == 1 && tests.len() > 1) {
            let pairs = steps.similarities.iter().filter(|pair| alone.contains(&pair.a) || alone.contains(&pair.b));
            let nearest = pairs.map(|pair| 1.0 - pair.combined).fold(1.0, f64::min);
            check.remarks.push(format!("In {name}, the nearest test to {} is at {nearest:.2}.", words(alone)));
        }
    }
    Ok(check)
}

fn weights(printed: &Printed) -> Result<Check> {
    let mut check = Check::new("weights-5.12", "Table 5.12", "Weights, by Equations 5.2 and 5.3", "Test").method(
        "A weight is 10 × the test's coverage / the best test's, from the matrices. The overall weight is the mean of \
         the three printed ones.",
    );
    let (table, dataset) = (printed.table("5.12-weights")?, &printed.pushdown);
    for weight in explain::sb_tso(dataset, &dataset.pool(), &names(&CRITERIA), &Options::new())?.weights {
        let name = &dataset.tests[weight.test];
        let (row, mut sum) = (table.find(&[("test", name)])?, 0.0);
        for ((criterion, heading), value) in CRITERIA.into_iter().zip(weight.by_criterion) {
            let number = row.number(criterion)?;
            check.add(name, heading, Compared::numbers(number.padded(1), value));
            sum += number.value;
        }
        check.add(name, "Overall", Compared::numbers(row.number("overall")?.padded(2), sum / CRITERIA.len() as f64));
    }
    let columns = distinct(check.disagreeing().map(|entry| entry.column.as_str()));
    let count = |column| format!("{column} {}", check.disagreeing().filter(|entry| entry.column == column).count());
    let remark = format!("Disagreeing, by column: {}.", listed(columns.into_iter().map(count)));
    check.remarks.push(remark);
    Ok(check)
}
