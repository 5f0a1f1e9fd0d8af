//! Giving orders to the process that starts and stops tests. support/keeper.c holds the other end.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};

use crate::batch::Message;
use crate::scratch::end_with_this_process;
use crate::server::{Ending, Limits};

/// What to start.
pub(super) struct Start<'a> {
    pub(super) folder: &'a str,
    pub(super) words: &'a [String],
    pub(super) env: BTreeMap<&'a String, &'a String>,
    /// Whether its memory lies elsewhere than usual.
    pub(super) moved: bool,
    /// Whether the processes that it leaves live on for the next command, as those of a fixture do.
    pub(super) leaves_processes: bool,
}

pub(super) enum Order<'a> {
    Start(Start<'a>),
    /// Runs a copy of the process that waits.
    Split,
    /// Lets that process go on.
    Resume,
    /// Ends all processes.
    Stop,
}

pub(super) struct Reply {
    /// There is none if the process waits to be split, or if it could not be split.
    pub(super) ending: Option<Ending>,
    pub(super) millis: u64,
    /// The id of the process that waits, if it still does.
    pub(super) waiting: Option<u64>,
}

pub(super) struct Keeper(Child);

impl Keeper {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        end_with_this_process(&mut command);
        let mut keeper = Self(command.spawn()?);
        keeper.exchange(&[])?;
        Ok(keeper)
    }

    pub(super) fn order(&mut self, order: Order<'_>, limits: Limits) -> io::Result<Reply> {
        let (mut words, mut message) = (Message::default(), Message::default());
        let (kind, moved, leaves_processes) = match order {
            Order::Start(start) => {
                words.bytes(start.folder.as_bytes());
                words.list(start.words);
                words.list(start.env.iter().map(|(name, value)| format!("{name}={value}")));
                (0, start.moved, start.leaves_processes)
            }
            Order::Split => (1, false, false),
            Order::Resume => (2, false, false),
            Order::Stop => (3, false, false),
        };
        message.numbers([kind, limits.millis, limits.memory_bytes]);
        message.numbers([moved.into(), leaves_processes.into(), words.0.len() as u64]);
        self.exchange(&[message.0, words.0].concat())
    }

    fn exchange(&mut self, message: &[u8]) -> io::Result<Reply> {
        let Child { stdin: Some(stdin), stdout: Some(stdout), stderr: Some(stderr), .. } = &mut self.0 else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let mut reply = [[0; 8]; 4];
        if stdin.write_all(message).and_then(|()| stdout.read_exact(reply.as_flattened_mut())).is_err() {
            return Err(io::Error::other(format!("their keeper has ended {}", io::read_to_string(stderr)?.trim())));
        }
        let [kind, code, millis, waiting] = reply.map(u64::from_ne_bytes);
        let endings = [Ending::Exited(code), Ending::Signaled(code), Ending::TimedOut, Ending::OverForks];
        Ok(Reply { ending: endings.get(kind as usize).copied(), millis, waiting: (waiting > 0).then_some(waiting) })
    }
}

impl Drop for Keeper {
    /// Waiting closes its input, at which it ends all its processes.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
