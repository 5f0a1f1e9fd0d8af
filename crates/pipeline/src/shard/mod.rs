//! A study in shards, which may run on any machines, and their merge.
//!
//! In the first round, each shard measures its programs and runs its trials. A program whose mutants are divided
//! has no kill matrix until all its shards are done, so its trials wait for a second round or for the merge.
//! What a shard writes in a round is a file called a part.

mod execute;
mod inspect;
mod merge;
mod packed;
mod part;
mod placement;
mod scripts;
mod sharded_run;

pub use execute::Written;
pub(crate) use part::PartName;
pub use part::Round;
pub use sharded_run::ShardedRun;
