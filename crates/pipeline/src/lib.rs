//! Runs a study: its TOML file in, a result folder out. Nothing here prints; `tracing` events tell what happens.
//!
//! ```
//! use suitelab_model::Silent;
//! use suitelab_pipeline::{Engine, Request, StudyRun};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::create_dir(folder.path().join("demo"))?;
//! std::fs::write(folder.path().join("demo/branch.csv"), "test,B1,B2\nT1,1,0\nT2,1,1\n")?;
//! std::fs::write(folder.path().join("study.toml"), "datasets = ['demo']\n[[reduce]]\ntechnique = 'greedy'")?;
//!
//! let run = StudyRun::load(Request::new(folder.path().join("study.toml")))?;
//! let results = run.execute(&Engine::default(), &Silent)?;
//! assert_eq!(results.trials[0].kept, Some(1));
//! assert!(folder.path().join("results/study/index.html").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To run a study with a technique of your own, hand it to [`Study::supply`](suitelab_experiment::Study::supply).

mod engine;
pub mod folder;
pub mod replication;
mod run;
pub mod shard;
pub mod slurm;
mod source;
mod study_run;

pub use engine::Engine;
pub use run::run_all;
pub use source::Source;
pub use study_run::{Request, StudyRun};
