//! `time_naive SUBJECT MUTANTS` prints how many cells one compile per mutant and one process per test give in a CPU
//! second, on a seeded sample of a subject's mutants.

#[path = "../../crates/runner/tests/naive/mod.rs"]
mod naive;
#[path = "../usage/mod.rs"]
mod usage;

use std::num::NonZeroUsize;
use std::path::Path;

use naive::Naive;
use suitelab_model::{Error, Result, Seed};
use usage::cpu_time;

fn main() -> Result<()> {
    let misuse = || Error::input("give a subject and a number of mutants");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, count] = arguments.try_into().map_err(|_| misuse())?;
    let count: NonZeroUsize = count.parse().map_err(|_| misuse())?;
    let naive = Naive::new(Path::new(&folder));
    let all = naive.schemata.mutants().len();
    let sample = Seed::new(2018).rng().sample(all, count.get().min(all));
    let start = cpu_time();
    let cells = sample.into_iter().filter_map(|mutant| naive.column(&naive.schemata.singles(mutant))).flatten().count();
    println!("{}", cells as f64 / (cpu_time() - start).as_secs_f64());
    Ok(())
}
