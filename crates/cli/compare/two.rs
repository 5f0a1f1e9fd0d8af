//! Tests of two columns.

use serde_json::json;
use suitelab_stats::{
    Better, Bootstrap, MannWhitney, POWER, PairedSummary, Power, ShapiroWilk, TTest, Tails, Untestable, Wilcoxon, a12,
    mean, variance,
};

use super::findings::{Findings, shown, shown_p};
use super::options::Compare;

pub(super) struct Two<'a> {
    pub options: &'a Compare,
    pub names: &'a [String],
    pub a: &'a [f64],
    pub b: &'a [f64],
    pub bootstrap: Bootstrap,
}

impl Two<'_> {
    pub(super) fn paired(&self, findings: &mut Findings) {
        let (a, b) = (self.a, self.b);
        self.describe(findings);
        let pearson = PairedSummary::new(a, b).ok().and_then(|summary| summary.pearson);
        findings.set("pearson", pearson);
        findings.line("Pearson r", pearson.map_or("undefined".to_owned(), shown));
        self.t_test(findings);
        self.power(findings);
        self.interval(self.bootstrap.paired(a, b), findings);
        let wilcoxon = Wilcoxon::new(a, b).map(|Wilcoxon { statistic, n, zeros, exact, p_two_tail, .. }| {
            let text = format!("W = {statistic}, n = {n}, {}, zeros dropped: {zeros}", two_tailed(p_two_tail, exact));
            (text, [json!(statistic), json!(n), json!(zeros), json!(exact), json!(p_two_tail)])
        });
        findings.test(("wilcoxon", "Wilcoxon"), ["statistic", "n", "zeros", "exact", "p_two_tail"], wilcoxon);
        self.a12(findings);
        let normality = ShapiroWilk::of_differences(a, b).map(|ShapiroWilk { w, p, .. }| {
            (format!("W = {}, {}, of the differences", shown(w), shown_p(p)), [json!(w), json!(p)])
        });
        findings.test(("shapiro_wilk", "Shapiro–Wilk"), ["w", "p"], normality);
    }

    pub(super) fn unpaired(&self, findings: &mut Findings) {
        self.describe(findings);
        self.interval(self.bootstrap.unpaired(self.a, self.b), findings);
        let test = MannWhitney::new(self.a, self.b).map(|MannWhitney { u, exact, p_two_tail, .. }| {
            (format!("U = {u}, {}", two_tailed(p_two_tail, exact)), [json!(u), json!(exact), json!(p_two_tail)])
        });
        findings.test(("mann_whitney", "Mann–Whitney"), ["u", "exact", "p_two_tail"], test);
        self.a12(findings);
    }

    fn describe(&self, findings: &mut Findings) {
        let or_undefined =
            |value: Option<f64>| value.filter(|value| value.is_finite()).map_or("undefined".to_owned(), shown);
        for (key, name, values) in [("a", &self.names[0], self.a), ("b", &self.names[1], self.b)] {
            let (mean, variance) = (mean(values), variance(values));
            findings.set(key, json!({ "column": name, "n": values.len(), "mean": mean, "variance": variance }));
            findings.line(key, format!("{name}: mean {}, variance {}", or_undefined(mean), or_undefined(variance)));
        }
        let difference = mean(self.a).zip(mean(self.b)).map(|(a, b)| a - b);
        findings.set("difference", difference);
        let better = self.options.better();
        findings.set("lower_is_better", better.map(|better| better == Better::Lower));
        let direction = better.map_or("", |better| match better {
            Better::Higher => "; higher is better",
            Better::Lower => "; lower is better",
        });
        findings.line("a − b", or_undefined(difference) + direction);
    }

    fn t_test(&self, findings: &mut Findings) {
        let alpha = self.options.alpha;
        let result = TTest::new(self.a, self.b)
            .and_then(|test| Ok((test, test.critical_values(alpha)?, test.interval(1.0 - alpha)?)));
        let fields =
            ["t", "df", "p_one_tail", "p_two_tail", "critical_one_tail", "critical_two_tail", "interval", "cohens_dz"];
        let described = result.map(|(TTest { t, df, p_one_tail, p_two_tail, cohens_dz, .. }, [one, two], interval)| {
            let text = format!("t = {}, df = {df}", shown(t));
            let (p_one, p_two) = (json!(p_one_tail), json!(p_two_tail));
            (text, [json!(t), json!(df), p_one, p_two, json!(one), json!(two), json!(interval), json!(cohens_dz)])
        });
        findings.test(("t_test", "Paired t-test"), fields, described);
        if let Ok((test, [one, two], interval)) = result {
            findings.line("  two-tailed", format!("{}, critical t = {}", shown_p(test.p_two_tail), shown(two)));
            findings.line("  one-tailed", format!("{}, critical t = {}", shown_p(test.p_one_tail), shown(one)));
            findings.line("  interval", self.ends(interval));
            findings.line("  Cohen's d_z", shown(test.cohens_dz));
        }
    }

    fn power(&self, findings: &mut Findings) {
        let alpha = self.options.alpha;
        let described = Power::new(self.a, self.b).map(|power| {
            let least_effect = power.least_effect(alpha, Tails::Two);
            let detects = match least_effect {
                Some(effect) => format!("least effect detected with {}% power: {}", 100.0 * POWER, shown(effect)),
                None if power.is_blind(alpha, Tails::Two) => {
                    format!("no effect could give less than {}", shown_p(power.least_p))
                }
                None => "no least effect without a t-test".to_owned(),
            };
            (format!("ties: {}, {detects}", power.ties), [json!(power.ties), json!(power.least_p), json!(least_effect)])
        });
        findings.test(("power", "Power"), ["ties", "least_p", "least_effect"], described);
    }

    fn interval(&self, interval: Result<[f64; 2], Untestable>, findings: &mut Findings) {
        let Compare { resamples, seed, .. } = self.options;
        let described = interval.map(|ends| {
            let text = format!("{}, {resamples} resamples, seed {seed}", self.ends(ends));
            (text, [json!(ends), json!(resamples), json!(seed)])
        });
        findings.test(("bootstrap", "Bootstrap"), ["interval", "resamples", "seed"], described);
    }

    fn a12(&self, findings: &mut Findings) {
        let a12 = a12(self.a, self.b);
        findings.set("a12", a12.ok());
        findings.line("A12", a12.map_or_else(|reason| format!("no result: {reason}"), shown));
    }

    fn ends(&self, [low, high]: [f64; 2]) -> String {
        format!("{} to {} ({}%)", shown(low), shown(high), (100.0 * (1.0 - self.options.alpha)) as f32)
    }
}

fn two_tailed(p: f64, exact: bool) -> String {
    format!("two-tailed {} ({})", shown_p(p), if exact { "exact" } else { "normal approximation" })
}
