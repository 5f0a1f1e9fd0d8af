//! Why a cell counts as it does, in words.

use suitelab_model::details::Outcome;
use suitelab_runner::{Change, Ending, Explanation, Finding, Limits, Runs};

/// What the faulty version is called.
pub(super) fn noun(explanation: &Explanation) -> &'static str {
    if matches!(explanation.change, Some(Change::Fault { .. })) { "faulty version" } else { "mutant" }
}

pub(super) fn conclusion(explanation: &Explanation) -> String {
    const NO_COLUMN: &str = "It is no column of the kill matrix.";
    let (outcome, differences, ignored, repeats) = match &explanation.finding {
        Finding::Judged { outcome, differences, ignored, repeats } => (*outcome, differences, ignored, *repeats),
        Finding::Kept => return "Kept: this test is measured. Name a mutant or a seeded fault with --mutant.".into(),
        Finding::TestSetAside { reason } => return format!("The test is set aside, and is in no matrix: {reason}."),
        Finding::FaultSetAside { reason } => return format!("The fault is set aside, and is in no matrix: {reason}."),
        Finding::Invalid { message } => return format!("Invalid: the mutant does not compile. {NO_COLUMN}\n{message}"),
        Finding::Equivalent => {
            return format!("Equivalent: it has the original's optimized code, and no test kills it. {NO_COLUMN}");
        }
        Finding::Duplicate { of } => {
            return format!("Duplicate: it has the optimized code of {of}, and the same tests kill both. {NO_COLUMN}");
        }
        Finding::NotReached => {
            return "Not reached: the original never comes to the change on this test, so the mutant is not run."
                .into();
        }
    };
    let is_fault = matches!(explanation.change, Some(Change::Fault { .. }));
    let word = match (outcome.detects(), is_fault) {
        (true, false) => "Killed",
        (false, false) => "Survived",
        (true, true) => "Detected",
        (false, true) => "Not detected",
    };
    let cause = match (&explanation.runs, outcome) {
        (_, Outcome::Same | Outcome::NotReached) if repeats => "the oracle sees no difference".to_owned(),
        (Some(Runs::Compared { faulty, limits, .. }), _) if repeats => cause(faulty.ending, limits, differences),
        _ => format!(
            "but the run shown above is a further one, and has another outcome. The {} does not always do the same; \
             look for undefined behaviour, which `sanitize = true` finds",
            noun(explanation)
        ),
    };
    let mut sentences = format!("{word}: {cause}.");
    let unsteady = explanation.oracle.as_ref().map_or(&[][..], |oracle| &oracle.unsteady);
    for channel in ignored {
        let why = if unsteady.contains(channel) {
            "runs of the original differ there too"
        } else {
            "it is not in the oracle"
        };
        sentences += &format!("\nThe difference in {channel} does not count, as {why}.");
    }
    sentences
}

/// What gives a faulty version away.
fn cause(ending: Ending, limits: &Limits, differences: &[&str]) -> String {
    let passed = |limit: String| format!("it is stopped at its limit of {limit}, which counts under every oracle");
    match ending {
        Ending::Signaled(_) | Ending::Sanitized if differences.is_empty() => {
            format!("it {}, and a crash counts under every oracle", ending_in_words(ending))
        }
        Ending::Exited(_) | Ending::Signaled(_) | Ending::Sanitized => match differences {
            ["verdict"] => "the verdict differs, as the original exits with 0 and this does not".to_owned(),
            _ => format!("it differs from the original in {}", differences.join(", ")),
        },
        Ending::OverSteps => passed(format!("{} steps", limits.steps)),
        Ending::OverOutput => passed(format!("{} bytes on stdout, or 256 MiB in a file", limits.output_bytes)),
        Ending::OverForks => passed(format!("{} processes", limits.forks)),
        Ending::TimedOut => passed(format!("{} s", limits.millis as f64 / 1000.0)),
    }
}

pub(super) fn ending_in_words(ending: Ending) -> String {
    match ending {
        Ending::Exited(status) => format!("exits with {status}"),
        Ending::Signaled(signal) => {
            let usual = [(4, " (SIGILL)"), (6, " (SIGABRT)"), (8, " (SIGFPE)"), (9, " (SIGKILL)"), (11, " (SIGSEGV)")];
            let name = usual.iter().find(|(number, _)| *number == signal).map_or("", |(_, name)| name);
            format!("is ended by signal {signal}{name}")
        }
        Ending::OverSteps => "is stopped for too many steps".into(),
        Ending::OverOutput => "is stopped for too much output".into(),
        Ending::OverForks => "is stopped for too many processes".into(),
        Ending::TimedOut => "is stopped by the clock".into(),
        Ending::Sanitized => "is stopped by a sanitizer".into(),
    }
}
