//! The faults that an order has found against the tests that it has run.

use suitelab_model::{Error, Result, Scorer, Task};
use suitelab_render::{Axis, Curve, Curves};

use crate::piece::Piece;
use crate::scope::{Case, Scope};
use crate::words;

kinds! {
    /// The faults found against the tests run.
    Kind::figure("curves", EachSuite(draw)).takes(&[Key::Techniques, Key::FaultSet]);
}

fn draw(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    let techniques = scope.techniques_or(|_| true);
    scope.each_fault_set(case, |set, faults| {
        let scorer = Scorer::new(faults, &case.suite.tests);
        let mut curves = Vec::new();
        for technique in &techniques {
            let order = scope.chosen(case, technique, Some(set))?;
            let Some(values) = scorer.curve(order).filter(|values| !values.is_empty()) else { continue };
            let score = match scorer.apfd(order).filter(|_| technique.task() == Task::Prioritize) {
                Some(apfd) => format!("APFD {apfd:.2}"),
                None => format!("keeps {} of {}", order.len(), case.suite.tests.len()),
            };
            let name = format!("{}: {score}", words::label(technique));
            curves.push(Curve::new(name, case.dataset.names(order).into_iter().zip(values)));
        }
        let Some((expected, ceiling)) =
            scorer.expected_apfd().zip(scorer.ceiling_apfd()).filter(|_| !curves.is_empty())
        else {
            let (suite, faults) = (&case.suite.name, words::fault_set(Some(set)));
            let error = Error::input(format!("no trial on the suite {suite} detects any of the {faults}"));
            return Err(error.help("name another suite, subject or fault set"));
        };
        let reading = format!(
            "100% is all that the whole suite detects. A random order of it is expected to have an APFD of \
             {expected:.2}, and the ceiling, greedy on the faults themselves, has {ceiling:.2}."
        );
        let figure = Curves::new("Tests run", Axis::new("Faults detected (%)").up_to(100.0), curves);
        Ok(Piece::figure("Faults detected", reading, figure))
    })
}
