//! What the original and the faulty versions may use.

use crate::server::{Limits, Run};
use crate::{Channels, Options, Subject, Test};

const ORIGINAL_OUTPUT_BYTES: u64 = 64 << 20;
const ORIGINAL_FORKS: u64 = 500;
/// A faulty version may take this many times the original's steps, output and time, and some more.
const FACTOR: u64 = 10;
const SPARE_STEPS: u64 = 10_000;
/// A project's steps leave out its tests and libraries, so a sound run can be many times the original's.
const PROJECT_SPARE_STEPS: u64 = 100_000;
const SPARE_OUTPUT_BYTES: u64 = 10_000;
/// Processes and memory cost the whole machine, so their budgets are tighter.
const FORK_FACTOR: u64 = 2;
const SPARE_FORKS: u64 = 50;
const MEMORY_FACTOR: u64 = 4;
/// Red zones and the quarantine of freed blocks take this many times a program's memory.
const SANITIZER_MEMORY: u64 = 4;
/// Probes can slow a program down this much, and keep this much about its memory.
const PROBE_SLOWDOWN: u64 = 200;
const PROBE_MEMORY_BYTES: u64 = 5 << 30;

/// For the plain build of the original. Its time bounds its steps.
pub(crate) fn plain(subject: &Subject, test: &Test, options: &Options) -> Limits {
    Limits {
        steps: u64::MAX,
        output_bytes: ORIGINAL_OUTPUT_BYTES,
        millis: test.conditions.timeout.unwrap_or(options.original_time).as_millis() as u64,
        forks: ORIGINAL_FORKS,
        memory_bytes: with_red_zones(subject, test.conditions.memory_bytes.unwrap_or(options.original_memory_bytes)),
    }
}

/// For the original under a watcher, which must meet the same refusals.
pub(crate) fn watched(plain: Limits, original: &Run) -> Limits {
    Limits { millis: FACTOR * plain.millis + PROBE_SLOWDOWN * original.millis, ..plain }
}

/// For an instrumented original, whose additions must not count against the program.
pub(crate) fn instrumented(plain: Limits, original: &Run) -> Limits {
    Limits { memory_bytes: plain.memory_bytes + PROBE_MEMORY_BYTES, ..watched(plain, original) }
}

/// For a faulty version.
pub(crate) fn budget(subject: &Subject, test: &Test, options: &Options, original: &Run) -> Limits {
    // Rounding keeps a few pages more or less from changing the budget.
    let needed = (MEMORY_FACTOR * original.peak_bytes).next_power_of_two();
    Limits {
        steps: FACTOR * original.steps + if subject.project.is_some() { PROJECT_SPARE_STEPS } else { SPARE_STEPS },
        output_bytes: match test.oracle().meets(Channels::STDOUT) {
            true => FACTOR * original.output.len() as u64 + SPARE_OUTPUT_BYTES,
            false => ORIGINAL_OUTPUT_BYTES,
        },
        millis: FACTOR * original.millis + options.spare_time.as_millis() as u64,
        forks: FORK_FACTOR * original.forks + SPARE_FORKS,
        memory_bytes: match test.conditions.memory_bytes {
            Some(bytes) => with_red_zones(subject, bytes),
            None if subject.project.is_some() => options.original_memory_bytes,
            None => with_red_zones(subject, options.memory_bytes).max(needed),
        },
    }
}

fn with_red_zones(subject: &Subject, bytes: u64) -> u64 {
    bytes * if subject.sanitize { SANITIZER_MEMORY } else { 1 }
}
