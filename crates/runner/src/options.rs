//! How to measure.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::{ChangedLines, SampleSize, failure_log};

/// How to measure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to keep measurements, such as [`default_cache`](crate::default_cache). By default none is kept.
    pub cache: Option<PathBuf>,
    /// Where a failed measurement leaves a log of its compiles and links, which the error then names. Such a log of an
    /// earlier run is removed. Any other file of this name stays, and the log takes another name.
    pub log: Option<PathBuf>,
    /// A folder in which each subject gets a build folder that stays, with the log of its commands as `build.log`.
    /// No measurement is then taken from the cache.
    pub keep: Option<PathBuf>,
    /// How long the original may compute or sleep on a test that has no `timeout`.
    pub original_time: Duration,
    /// How long a faulty version may compute or sleep, beyond ten times the original's time.
    pub spare_time: Duration,
    /// How much memory the original may allocate on a test that has no `memory`.
    pub original_memory_bytes: u64,
    /// How much memory a faulty version may allocate there, unless four times the original's need is more.
    pub memory_bytes: u64,
    /// Whether runs get a /tmp of their own, where the system allows that.
    pub private_tmp: bool,
    /// How many mutants to draw, in place of the subjects' own settings.
    pub sample: Option<SampleSize>,
    /// With this, only the mutants on these lines are generated.
    pub changed: Option<ChangedLines>,
    /// Whether cells may share a process whose memory is restored between them, instead of one fork each.
    pub in_place: bool,
    /// How many mutants to build and run alone as well, to check the kill matrix. See `Details::audit`.
    pub audit: usize,
    /// With `(k, n)`, only every n-th mutant is run, starting at the k-th from 0. See [`ShardKills`](crate::ShardKills).
    pub shard: Option<(usize, NonZeroUsize)>,
    /// While a subject is measured, digests of it, if it is a project, and of the files that it depends on. They key its
    /// stored cells.
    pub(crate) inputs: Option<(Option<String>, blake3::Hash)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache: None,
            log: None,
            keep: None,
            original_time: Duration::from_secs(10),
            spare_time: Duration::from_secs(2),
            original_memory_bytes: 4 << 30,
            memory_bytes: 256 << 20,
            private_tmp: true,
            sample: None,
            changed: None,
            in_place: true,
            audit: 0,
            shard: None,
            inputs: None,
        }
    }
}

impl Options {
    /// Removes the [log](Self::log) that an earlier failure has left. Every measurement begins with this.
    pub fn remove_stale_log(&self) {
        self.log.iter().for_each(|log| failure_log::remove_stale(log));
    }

    /// Without the places that only receive files, and so cannot change a result.
    pub(crate) fn without_places(&self) -> Self {
        Self { cache: None, log: None, keep: None, ..self.clone() }
    }
}
