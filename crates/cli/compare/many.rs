//! Friedman's and Nemenyi's tests of many columns.

use serde_json::{Value, json};
use suitelab_stats::{Better, Friedman, Nemenyi, Untestable};

use super::findings::{Findings, shown, shown_p};
use super::options::Compare;

/// Both tests, or why there are none.
pub(super) type Ranking = Result<(Friedman, Nemenyi), Untestable>;

pub(super) fn rank(
    options: &Compare,
    names: &[String],
    samples: &[Vec<f64>],
    better: Better,
    findings: &mut Findings,
) -> Ranking {
    findings.set("columns", names);
    findings.set("lower_is_better", better == Better::Lower);
    let friedman = Friedman::new(samples, better);
    let nemenyi = friedman.clone().and_then(|friedman| Nemenyi::new(&friedman, options.alpha));
    let significant = friedman.as_ref().is_ok_and(|friedman| friedman.p < options.alpha);
    let described = friedman.clone().map(|Friedman { chi_square, df, p, mean_ranks, .. }| {
        let text = format!("χ² = {}, df = {df}, {}", shown(chi_square), shown_p(p));
        (text, [json!(chi_square), json!(df), json!(p), by_name(names, mean_ranks)])
    });
    findings.test(("friedman", "Friedman"), ["chi_square", "df", "p", "mean_ranks"], described);

    let named = |group: &[usize]| group.iter().map(|&column| names[column].as_str()).collect::<Vec<_>>();
    let p_values = nemenyi.as_ref().map(Nemenyi::p_values).unwrap_or_default();
    let described = nemenyi.clone().map(|test| {
        let caveat = if significant { "" } else { "; Friedman's test finds no difference to follow up" };
        let text = format!("critical difference {} at {}{caveat}", shown(test.critical_difference), options.alpha);
        let p = by_name(names, p_values.iter().map(|row| by_name(names, row.iter().copied())));
        (text, [json!(test.critical_difference), p, test.groups.iter().map(|group| named(group)).collect()])
    });
    findings.test(("nemenyi", "Nemenyi"), ["critical_difference", "p", "groups"], described);

    if let Ok(test) = &nemenyi {
        findings.line(
            "Mean ranks",
            format!("1 is the {} value", if better == Better::Lower { "lowest" } else { "highest" }),
        );
        test.order.iter().for_each(|&at| findings.line(format!("  {}", names[at]), shown(test.mean_ranks[at])));
        test.groups.iter().for_each(|group| findings.line("Not told apart", named(group).join(", ")));
        for (place, &a) in test.order.iter().enumerate() {
            for &b in test.order[place + 1..].iter().filter(|&&b| p_values[a][b] < options.alpha) {
                findings.line("Better", format!("{} than {}, {}", names[a], names[b], shown_p(p_values[a][b])));
            }
        }
    }
    Ok((friedman?, nemenyi?))
}

fn by_name(names: &[String], values: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    names.iter().zip(values).collect()
}
