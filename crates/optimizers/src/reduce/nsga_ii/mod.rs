//! NSGA-II over two objectives: most coverage and least cost.

mod ranking;

use std::iter;

use ranking::{Point, fittest, fronts};
use suitelab_model::{Result, Rng, Task};

use super::cost_greedy::CostGreedy;
use crate::costs::Costs;
use crate::options::Settings;
use crate::similarity::BitRows;
use crate::technique::{Built, Reads};
use crate::{CostUse, FrontPoint, Info, OptionInfo, Problem, Selection, Steps, Technique};

pub(crate) static INFO: Info = Info {
    name: "nsga-ii",
    task: Task::Reduce,
    description: "evolves a Pareto front of coverage against cost, and keeps its cheapest full cover",
    source: "Deb, Pratap, Agarwal and Meyarivan, A Fast and Elitist Multiobjective Genetic Algorithm: NSGA-II (2002); \
             Yoo and Harman, Pareto Efficient Multi-Objective Test Case Selection (2007)",
    default_criteria: &[],
    options: &[
        OptionInfo { name: "population", default: "100", description: "the suites in a generation, from 4 to 10000" },
        OptionInfo { name: "generations", default: "100", description: "how many are bred, from 0 to 1000000" },
        OptionInfo {
            name: "start",
            default: "random",
            description: "the first generation: random (subsets, and the whole suite) or greedy (cost-greedy's steps too)",
        },
    ],
    ceiling: false,
    steps: Some(Steps::Front),
    reads: Reads::Coverage,
    build,
};

const CROSSOVER_RATE: f64 = 0.9;

fn build(settings: &Settings) -> Result<Built> {
    let count = |name, least: usize, most: usize| {
        let number = settings.text(name).parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| settings.invalid(name, &format!("a whole number from {least} to {most}")))
    };
    Ok(Built::tieless(NsgaII {
        population: count("population", 4, 10_000)?,
        generations: count("generations", 0, 1_000_000)?,
        greedy_start: settings.choice("start", &[("random", false), ("greedy", true)])?,
    }))
}

struct NsgaII {
    population: usize,
    generations: usize,
    greedy_start: bool,
}

/// A subset of the suite: whether it holds each test.
type Genes = Vec<bool>;

fn members(genes: &Genes) -> impl Iterator<Item = usize> {
    (0..genes.len()).filter(|&test| genes[test])
}

impl Technique for NsgaII {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok(self.select(problem)?.tests)
    }

    fn select(&self, problem: &Problem) -> Result<Selection> {
        let (rows, costs) = (BitRows::new(&problem.requirements()), Costs::new(problem));
        let evaluate = |genes: Genes| Point {
            cost: costs.total(members(&genes)),
            covered: rows.covered_by(members(&genes)),
            size: members(&genes).count(),
            genes,
        };
        let mut rng = problem.seed().rng();
        let mut born: Vec<Point> = self.first_generation(problem, &mut rng)?.into_iter().map(evaluate).collect();
        let (mut parents, mut best) = (Vec::new(), Vec::new());
        for generation in 0..=self.generations {
            if generation > 0 {
                born = (0..self.population).map(|_| evaluate(child(&parents, &mut rng))).collect();
            }
            // Crowding drops good suites from a population, so the front is kept beside it.
            best.extend_from_slice(&born);
            best = fronts(best).swap_remove(0);
            parents.append(&mut born);
            parents = fittest(parents, self.population);
        }

        // The whole suite was there at the start, so the front ends in a full cover.
        let full = best.last().expect("a front is not empty");
        let front = best.iter().filter(|point| point.covered > 0).map(|point| FrontPoint {
            tests: members(&point.genes).collect(),
            cost: point.cost,
            coverage: 100.0 * f64::from(point.covered) / f64::from(full.covered),
        });
        Ok(Selection {
            cost: Some(full.cost),
            front: front.collect(),
            ..Selection::new(members(&full.genes).collect())
        })
    }

    fn cost_use(&self) -> CostUse {
        CostUse::Weighed
    }
}

impl NsgaII {
    fn first_generation(&self, problem: &Problem, rng: &mut Rng) -> Result<Vec<Genes>> {
        let tests = problem.tests();
        let mut suites = vec![vec![true; tests]];
        if self.greedy_start {
            let steps = CostGreedy.run(problem)?;
            let count = steps.len().min(self.population / 2);
            suites.extend((1..=count).map(|part| {
                let mut genes = vec![false; tests];
                steps[..part * steps.len() / count].iter().for_each(|&test| genes[test] = true);
                genes
            }));
        }
        suites.resize_with(self.population, || {
            // Subsets of every size, and most of them small, as those of a front are.
            let share = rng.unit() * rng.unit();
            iter::repeat_with(|| rng.unit() < share).take(tests).collect()
        });
        Ok(suites)
    }
}

/// Two binary tournaments, single-point crossover and bit-flip mutation. The parents stand fittest first.
fn child(parents: &[Point], rng: &mut Rng) -> Genes {
    let mut tournament = || &parents[rng.below(parents.len()).min(rng.below(parents.len()))].genes;
    let (mut genes, other) = (tournament().clone(), tournament());
    if rng.unit() < CROSSOVER_RATE {
        let cut = rng.below(genes.len() + 1);
        genes[cut..].copy_from_slice(&other[cut..]);
    }
    let flip_rate = 1.0 / genes.len() as f64;
    genes.iter_mut().for_each(|gene| *gene ^= rng.unit() < flip_rate);
    genes
}
