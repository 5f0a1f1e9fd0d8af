//! Tests and faults that are in no matrix, each with its cause.

use suitelab_model::details::{SetAside, SetAsideKind};

/// A test or a seeded fault that is set aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aside {
    /// What the dataset says of it.
    pub entry: SetAside,
    pub(crate) cause: Cause,
}

/// Many with the same cause share one caveat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Flaky,
    /// The engine has changed the original's run.
    Refusal(Refused),
    TooSlow,
    TooMuchOutput,
    Sanitizer,
    /// The original does not print its `expect`.
    Unexpected,
    /// The original fails its verdict.
    Fails,
    /// A project's runner would not run it.
    Disabled,
    Skipped,
    /// An instrumented build differs from the plain one.
    Disagreement,
    /// A line of the universe, or a faulty version.
    Unreadable,
    NoChange,
    DoesNotCompile,
}

/// What a plain run of the original would get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refused {
    Process,
    HiddenFile,
    Write,
    Memory,
    Space,
}

impl Aside {
    /// `universe` is the test's line in its universe file, if it has one.
    pub(crate) fn test(name: &str, universe: &str, cause: Cause, reason: String) -> Self {
        let (name, universe, refused) = (name.to_owned(), universe.to_owned(), matches!(cause, Cause::Refusal(_)));
        Self { entry: SetAside { kind: SetAsideKind::Test, name, reason, refused, universe }, cause }
    }

    pub(crate) fn fault(name: &str, cause: Cause, reason: String) -> Self {
        let (name, universe) = (name.to_owned(), String::new());
        Self { entry: SetAside { kind: SetAsideKind::Fault, name, reason, refused: false, universe }, cause }
    }
}
