//! The work on tables: trials as CSV and Parquet, [means by group](Means), and [any Parquet file](Parquet). This is
//! the only crate that calls polars, and it shows none of its types, so that the others rebuild in seconds.
//!
//! ```
//! use suitelab_model::{Task, Trial};
//!
//! let trial = Trial::new("prime".into(), "pool".into(), Task::Reduce, "hgs".into(), 6);
//! let csv = suitelab_frames::trials_csv(&[trial])?;
//! assert!(csv.starts_with(b"subject,suite,task,technique,fault_set,size,kept,ssr,fdl,apfd"));
//! # Ok::<(), suitelab_model::Error>(())
//! ```

mod means;
mod parquet;
mod read;
mod write;

pub use means::{Mean, Means};
pub use parquet::Parquet;
pub use read::read_trials;
pub use write::{trials_csv, trials_parquet};

const SUBJECT: &str = "subject";
const DESIGN: &str = "design";
const SUITE: &str = "suite";
const TASK: &str = "task";
const TECHNIQUE: &str = "technique";
const FAULT_SET: &str = "fault_set";
const SIZE: &str = "size";
const KEPT: &str = "kept";
const NOTE: &str = "note";

#[cfg(test)]
mod tests {
    use suitelab_model::{FaultSet, Metric, Task, Trial};

    use super::*;

    #[test]
    fn trials_come_back_bit_for_bit_and_names_stay_text() {
        let mut scored = Trial::new("=cmd()".into(), "007".into(), Task::Prioritize, "a,\"b\"\n".into(), 7);
        (scored.fault_set, scored.kept) = (Some(FaultSet::Mutants), Some(7));
        scored.scores.set(Metric::Apfd, Some(100.0 / 3.0));
        scored.scores.set(Metric::ExpectedFdl, Some(1.234_567_890_123_456_7e-13));
        let mut missing = Trial::new("NA".into(), "1".into(), Task::Reduce, "null".into(), 3);
        missing.note = Some("nothing covered".into());
        missing.design = Some("2".into());
        let trials = [scored, missing];

        let file = tempfile::NamedTempFile::new().unwrap();
        let csv = trials_csv(&trials).unwrap();
        assert!(String::from_utf8_lossy(&csv).contains("\n'=cmd(),,007,"));
        std::fs::write(&file, csv).unwrap();
        assert_eq!(read_trials(file.path()).unwrap(), trials);
    }
}
