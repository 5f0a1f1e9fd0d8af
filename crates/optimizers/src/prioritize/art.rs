use suitelab_model::{Result, Rng, Task};

use super::spread::spread;
use crate::options::{Settings, TIES};
use crate::similarity::{BitRows, Formula, MEASURE, mean_option};
use crate::technique::{Built, Reads};
use crate::{Info, OptionInfo, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "art",
    task: Task::Prioritize,
    description: "adaptive random: of some random candidates, the one farthest from its nearest test already ordered",
    source: "Jiang, Zhang, Chan and Tse, Adaptive Random Test Case Prioritization (2009)",
    default_criteria: &[],
    options: &[
        OptionInfo {
            name: "candidates",
            default: "coverage",
            description: "how many are drawn: coverage (as long as each adds to the candidates' coverage) or a number",
        },
        MEASURE,
        mean_option("arithmetic"),
        TIES,
    ],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build,
};

fn build(settings: &Settings) -> Result<Built> {
    let invalid = || settings.invalid("candidates", "coverage, or a whole number of at least 1");
    let candidates = match settings.text("candidates").as_str() {
        "coverage" => None,
        number => Some(number.parse().ok().filter(|&count| count > 0).ok_or_else(invalid)?),
    };
    Built::new(Art { formula: Formula::new(settings)?, candidates }, settings)
}

struct Art {
    formula: Formula,
    candidates: Option<usize>,
}

impl Technique for Art {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        if let Some(count) = self.candidates {
            return spread(problem, self.formula, |waiting, rng| draw_while(waiting, rng, |drawn, _| drawn < count));
        }
        let rows = BitRows::new(&problem.requirements());
        spread(problem, self.formula, |waiting, rng| {
            let mut covered = rows.nothing();
            // The first stays even if it covers nothing.
            draw_while(waiting, rng, |drawn, test| rows.add_to(&mut covered, test) || drawn == 0)
        })
    }
}

/// Moves random tests to the front until one is refused, and counts them. `admits` is told how many came before.
fn draw_while(waiting: &mut [usize], rng: &mut Rng, mut admits: impl FnMut(usize, usize) -> bool) -> usize {
    for drawn in 0..waiting.len() {
        waiting.swap(drawn, drawn + rng.below(waiting.len() - drawn));
        if !admits(drawn, waiting[drawn]) {
            return drawn;
        }
    }
    waiting.len()
}
