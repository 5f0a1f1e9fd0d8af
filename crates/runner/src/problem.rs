//! Why a test cannot be measured, in words.

use suitelab_model::Error;

use crate::server::{Ending, Limits, Run};
use crate::set_aside::{Aside, Cause, Refused};
use crate::{Channels, Subject, Test};

/// So many bytes of an output are shown on each side of a place.
const REACH: usize = 60;

/// Why a test is set aside.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    what: String,
    help: &'static str,
    pub(crate) cause: Cause,
}

impl Problem {
    pub(crate) fn new(cause: Cause, what: impl Into<String>, help: &'static str) -> Self {
        Self { what: what.into(), help, cause }
    }

    pub(crate) fn flaky() -> Self {
        let help = "make the program do the same on every run: look for clocks, process ids, random seeds and \
                    printed addresses";
        Self::new(Cause::Flaky, "flaky, as two runs of the original differ", help)
    }

    /// For an original that a limit has stopped.
    pub(crate) fn runaway(run: &Run, limits: Limits) -> Self {
        const SMALLER: &str = "mend the program, or give this test a smaller input";
        let problem = match run.ending {
            Ending::OverForks => Self::new(
                Cause::Refusal(Refused::Process),
                format!("the original starts more than {} processes", limits.forks),
                SMALLER,
            ),
            Ending::TimedOut => Self::new(
                Cause::TooSlow,
                format!("the original does not finish in {} s", limits.millis as f64 / 1000.0),
                "raise `timeout` in subject.toml",
            ),
            _ => {
                let excess = format!("{} MiB to stdout, or 256 MiB to a file", limits.output_bytes >> 20);
                Self::new(
                    Cause::TooMuchOutput,
                    format!("the original does not finish: it writes more than {excess}"),
                    SMALLER,
                )
            }
        };
        problem.with_stderr(run)
    }

    /// For a run with a sanitizer's report on its stderr.
    pub(crate) fn sanitized(run: &Run) -> Self {
        let report = String::from_utf8_lossy(&run.stderr);
        let undefined = report.lines().find(|line| line.contains("runtime error: "));
        // The rest of that line names a temporary file.
        let summary = || report.lines().find_map(|line| line.strip_prefix("SUMMARY: ")?.split(" (").next());
        let headline = undefined.or_else(summary).map(|line| format!(": {line}")).unwrap_or_default();
        Self::new(
            Cause::Sanitizer,
            format!("a sanitizer finds an error in the original{headline}"),
            "mend the program, or remove `sanitize`; for the whole report, build it with -g -fsanitize=address,undefined",
        )
    }

    /// What is wrong with an original that has finished, if anything.
    pub(crate) fn unexpected(test: &Test, run: &Run) -> Option<Self> {
        if let Some(expected) = test.expect.as_ref().map(String::as_bytes).filter(|expected| **expected != run.output) {
            let help = match expected.trim_ascii_end() == run.output.trim_ascii_end() {
                true => "they differ only in the white space at the end; `expect` must match stdout exactly",
                false => "mend the program or `expect`, or remove `expect` to accept what the program prints",
            };
            let at = first_difference(expected, &run.output);
            let what = format!("expected {}, but the original {}", quote(expected, at), describe(run, at));
            return Some(Self::new(Cause::Unexpected, what, help).with_stderr(run));
        }
        (test.oracle().meets(Channels::VERDICT) && !run.passes()).then(|| {
            let what = format!("it fails on the original, which {}", describe(run, run.output.len()));
            Self::new(Cause::Fails, what, "mend the program or the test").with_stderr(run)
        })
    }

    /// For a build with `additions` that steadily does something else than the plain one.
    pub(crate) fn disagreement(plain: &Run, additions: &str, instrumented: &Run) -> Self {
        let at = first_difference(&plain.output, &instrumented.output);
        let (plain, instrumented) = (describe(plain, at), describe(instrumented, at));
        Self::new(
            Cause::Disagreement,
            format!("the plain build {plain}, but the build with {additions} {instrumented}"),
            "look for undefined behaviour, which `sanitize = true` finds, and for printed addresses",
        )
    }

    /// For a project's test that steadily fails in a build with `additions`.
    pub(crate) fn fails_with(additions: &str, instrumented: &Run) -> Self {
        let ending = describe(instrumented, instrumented.output.len());
        Self::new(
            Cause::Disagreement,
            format!("it passes as the project builds it, but with {additions} it {ending}"),
            "look for a limit on its own time, and for undefined behaviour",
        )
    }

    pub(crate) fn with_stderr(self, run: &Run) -> Self {
        if run.stderr.is_empty() {
            return self;
        }
        Self { what: format!("{}; its stderr is {}", self.what, quote_stderr(run)), ..self }
    }

    /// What is wrong, and the way out.
    pub(crate) fn reason(&self) -> String {
        format!("{}; {}", self.what, self.help)
    }

    pub(crate) fn set_aside(&self, test: &Test) -> Aside {
        Aside::test(&test.name, &test.universe, self.cause, self.reason())
    }

    pub(crate) fn error(&self, subject: &Subject, test: &Test) -> Error {
        let error = Error::input(&self.what).help(self.help);
        error.context(format!("test \"{}\"", test.name)).at(&subject.manifest, test.line)
    }
}

pub(crate) fn quote_stderr(run: &Run) -> String {
    quote(&run.stderr, run.stderr.len().saturating_sub(REACH))
}

fn first_difference(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn describe(run: &Run, difference: usize) -> String {
    let output = quote(&run.output, difference);
    match run.ending {
        Ending::Signaled(signal) => format!("prints {output} and is ended by signal {signal}"),
        Ending::Exited(status) if status != 0 => format!("prints {output} and exits with {status}"),
        Ending::Exited(_) => format!("prints {output}"),
        _ => "does not finish".to_owned(),
    }
}

/// The part of an output around a byte.
fn quote(output: &[u8], around: usize) -> String {
    let (start, end) = (around.saturating_sub(REACH), output.len().min(around + REACH));
    let dots = |cut| if cut { "…" } else { "" };
    format!("{}{:?}{}", dots(start > 0), String::from_utf8_lossy(&output[start..end]), dots(end < output.len()))
}
