//! A record of each compile and link. It reads as a shell script: all but the commands are comments.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tracing::debug;

use crate::printable::{printable, shell_line};

/// The log's name in a build folder that is kept.
const FILE_NAME: &str = "build.log";
/// A build of all mutants can draw thousands of errors, and is then tried again without those mutants.
const MOST_LINES: usize = 200;

/// The commands of one subject's builds, or those that prepare one compiler, in the order in which they ended.
#[derive(Default)]
pub(crate) struct BuildLog(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    text: String,
    copy: Option<File>,
}

impl BuildLog {
    /// Runs a command, and records it with its status and its stderr.
    pub(crate) fn run(&self, command: &mut Command) -> io::Result<Output> {
        let (line, result) = (shell_line(command), command.output());
        let (status, said) = match &result {
            Ok(output) => (output.status.to_string(), &output.stderr[..]),
            Err(error) => (format!("could not start: {error}"), &[][..]),
        };
        debug!("{line}: {status}");
        let said: Vec<&[u8]> = said.trim_ascii_end().split_inclusive(|byte| *byte == b'\n').collect();
        let mut entry = format!("\n{line}\n# {status}\n");
        for line in said.iter().take(MOST_LINES) {
            entry += &format!("#   {}\n", printable(line.trim_ascii_end()));
        }
        if said.len() > MOST_LINES {
            entry += &format!("# and {} more lines\n", said.len() - MOST_LINES);
        }
        self.add(&entry);
        result
    }

    /// Says what a program is for, since its file has only a number.
    pub(crate) fn name_program(&self, purpose: &str, program: &Path) {
        self.add(&format!("\n# {purpose} is {}\n", printable(program.as_os_str().as_encoded_bytes())));
    }

    /// From now on the log also grows in a file in `folder`, so that an interrupted run leaves it there.
    pub(crate) fn copy_into(&self, folder: &Path) -> io::Result<()> {
        let (mut entries, mut file) = (self.entries(), File::create_new(folder.join(FILE_NAME))?);
        file.write_all(entries.text.as_bytes())?;
        entries.copy = Some(file);
        Ok(())
    }

    pub(crate) fn text(&self) -> String {
        self.entries().text.clone()
    }

    fn add(&self, entry: &str) {
        let mut entries = self.entries();
        entries.text += entry;
        if let Some(file) = &mut entries.copy {
            // On a full disk the next compile fails, and says so.
            let _ = file.write_all(entry.as_bytes());
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
