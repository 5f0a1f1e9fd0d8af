//! A sequence of messages for each test.

use serde::Serialize;

/// What the tests of a suite did, in order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The distinct messages, in the order in which they were read. [`Message::id`] is an index here.
    pub texts: Vec<String>,
    /// The distinct keyword paths, outermost keyword first. [`Message::path`] is an index here.
    pub paths: Vec<String>,
    /// The distinct payloads. [`Message::payload`] is an index here.
    pub payloads: Vec<String>,
    /// The tests, and the suites' setups and teardowns, in the order in which they ran. Names are distinct.
    pub sequences: Vec<Sequence>,
}

/// The messages of one test, or of one suite's setup or teardown. No repeat reaches past its ends.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sequence {
    /// The test's full name, or the suite's with the phase.
    pub name: String,
    /// False for a suite's setup or teardown.
    pub is_test: bool,
    /// How long it ran as a whole, where that is known.
    pub seconds: Option<f64>,
    /// What it did.
    pub messages: Vec<Message>,
    /// For a test of Robot Framework, what selects it there.
    pub(crate) robot_name: Option<RobotName>,
}

/// A test's full name as `robot --test` compares it: with the variables that its `.robot` file has in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RobotName {
    pub(crate) written: String,
    /// False if the test was not found in that file, so that this is the name under which it ran.
    pub(crate) is_checked: bool,
}

/// One step of a sequence. Two are the same message if their ids are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// The index into [`Trace::texts`].
    pub id: u32,
    /// The index into [`Trace::paths`], if it has a keyword path.
    pub path: Option<u32>,
    /// The index into [`Trace::payloads`], if it has a payload. It is shown and not compared.
    pub payload: Option<u32>,
    /// The part of the run that it belongs to.
    pub phase: Phase,
    /// When it began, in seconds from the start of its sequence, and when it ended.
    pub time: Option<(f64, f64)>,
}

/// A part of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Before a suite's tests.
    SuiteSetup,
    /// Before a test's body.
    Setup,
    /// The test itself.
    Body,
    /// After a test's body.
    Teardown,
    /// After a suite's tests.
    SuiteTeardown,
}
