//! The paired t-test against the thesis's tables and Student's sleep data.

use suitelab_formats::Sheet;
use suitelab_model::Seed;
use suitelab_stats::{PairedSummary, Power, TTest, Tails, Untestable};

#[test]
fn the_fourteen_printed_tests_follow_from_their_summaries() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../experiments/printed/tables/singh-t-tests.csv");
    let sheet = Sheet::read(path.as_ref(), "table", |header| header[0] == "table").unwrap();
    let rows: Vec<_> = sheet.rows().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 14);
    for row in rows {
        let printed = |name| row.number(sheet.column(name).unwrap()).unwrap().unwrap();
        let summary = PairedSummary {
            means: [printed("mean_a"), printed("mean_b")],
            variances: [printed("variance_a"), printed("variance_b")],
            n: printed("n") as usize,
            pearson: Some(printed("pearson")),
        };
        let (table, test) = (row.cell(0), TTest::from_summary(&summary).unwrap());
        assert!((test.t - printed("t")).abs() < 1e-4, "{table}: {test:?}");
        assert!((test.p_one_tail - printed("p_one_tail")).abs() < 1e-6, "{table}: {test:?}");
        assert!((test.critical_one_tail - printed("critical_one_tail")).abs() < 1e-6, "{table}: {test:?}");
        // Two of the tables misprint their two-tailed rows.
        assert_eq!((test.p_two_tail - printed("p_two_tail")).abs() > 2e-6, table == "6.12", "{table}");
        let misprinted = (test.critical_two_tail - printed("critical_two_tail")).abs() > 1e-6;
        assert_eq!(misprinted, ["5.14b", "6.12"].contains(&table), "{table}");
    }
}

#[test]
fn students_sleep_data() {
    let a = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let b = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    for test in [TTest::new(&a, &b).unwrap(), TTest::from_summary(&PairedSummary::new(&a, &b).unwrap()).unwrap()] {
        assert!((test.t + 4.0621).abs() < 5e-5 && (test.p_two_tail - 0.002833).abs() < 5e-7, "{test:?}");
    }
}

#[test]
fn no_spread_and_too_few_pairs_give_a_reason() {
    let a = [0.1, 0.7, 33.3];
    assert!(
        matches!(TTest::new(&a.map(|a| a + 0.1), &a), Err(Untestable::ConstantDifference(by)) if (by - 0.1).abs() < 1e-12)
    );
    assert_eq!(TTest::new(&[0.1 + 0.2, 1.0], &[0.3, 1.0]), Err(Untestable::ConstantDifference(0.0)));
    assert_eq!(TTest::new(&[1.0], &[2.0]), Err(Untestable::TooFew { found: 1, needed: 2 }));
}

#[test]
fn five_ties_among_ten_leave_no_effect_that_holms_first_step_of_fourteen_detects() {
    let power = Power::new(&[0.1 + 0.2, 0.0, 0.0, 0.0, 0.0, 9.0, 1.0, 2.0, 30.0, 4.0], &zeros_after(0.3)).unwrap();
    // SciPy gives this p for t = 3 on 9 degrees of freedom.
    assert!(power.ties == 5 && (power.least_p - 0.014_956_364).abs() < 1e-9, "{power:?}");
    assert_eq!(power.least_effect(0.05 / 14.0, Tails::Two), None);
    assert_eq!(power.least_effect(0.01, Tails::Two), None);
    assert!(power.least_effect(0.01, Tails::One).is_some() && power.least_effect(0.05, Tails::Two).is_some());
}

fn zeros_after(first: f64) -> [f64; 10] {
    std::array::from_fn(|at| if at == 0 { first } else { 0.0 })
}

#[test]
fn no_sample_beats_the_least_p_of_its_ties() {
    let mut rng = Seed::new(7).rng();
    for _ in 0..500 {
        let (ties, centre) = (rng.below(10), rng.below(200) as f64);
        let a: Vec<f64> = (0..10).map(|at| if at < ties { 0.0 } else { centre + rng.below(8) as f64 - 3.5 }).collect();
        let (power, test) = (Power::new(&a, &[0.0; 10]).unwrap(), TTest::new(&a, &[0.0; 10]).unwrap());
        assert!(power.ties == ties && test.p_two_tail >= power.least_p * (1.0 - 1e-9), "{a:?}");
    }
    let all_tied = Power::new(&[1.0, 2.0], &[1.0, 2.0]).unwrap();
    assert_eq!((all_tied.ties, all_tied.least_p, all_tied.least_effect(0.05, Tails::Two)), (2, 1.0, None));
}
