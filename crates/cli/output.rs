//! What a command prints.

use std::io::{self, Write};

use serde_json::Value;
use suitelab_model::{Error, Result};

/// A command's result in both forms.
pub(crate) struct Output {
    lines: Vec<String>,
    json: Value,
    /// Takes the place of `json` where a tree of values would be too large.
    json_text: Option<String>,
    /// Goes to stderr beside the lines, so that they can be piped.
    aside: Vec<String>,
    warnings: Vec<String>,
    /// Whether the JSON repeats the warnings, for readers that never see stderr.
    has_warnings_key: bool,
    /// Ends the command once the result is printed.
    failure: Option<Error>,
}

impl Output {
    pub(crate) fn new(lines: Vec<String>, json: Value) -> Self {
        Self {
            lines,
            json,
            json_text: None,
            aside: Vec::new(),
            warnings: Vec::new(),
            has_warnings_key: false,
            failure: None,
        }
    }

    pub(crate) fn with_aside(mut self, line: String) -> Self {
        self.aside.push(line);
        self
    }

    pub(crate) fn with_json_text(mut self, text: String) -> Self {
        self.json_text = Some(text);
        self
    }

    pub(crate) fn with_key(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    pub(crate) fn with_warnings(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self
    }

    /// Gives the JSON a key `warnings` with all of them, also those that are added later.
    pub(crate) fn with_warnings_key(mut self) -> Self {
        self.has_warnings_key = true;
        self
    }

    pub(crate) fn with_failure(mut self, failure: Option<Error>) -> Self {
        self.failure = failure;
        self
    }

    pub(crate) fn print(mut self, json: bool) -> Result<()> {
        if self.has_warnings_key {
            self.json["warnings"] = self.warnings.clone().into();
        }
        for warning in &self.warnings {
            to_stderr(&format!("warning: {warning}"));
        }
        let text = if json {
            self.json_text.unwrap_or_else(|| self.json.to_string()) + "\n"
        } else {
            self.lines.iter().flat_map(|line| [line, "\n"]).collect()
        };
        match io::stdout().write_all(text.as_bytes()) {
            Ok(()) => {}
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return self.failure.map_or(Ok(()), Err),
            Err(error) => return Err(Error::system(format!("cannot print the result: {error}"))),
        }
        self.aside.iter().filter(|_| !json).for_each(|line| to_stderr(line));
        self.failure.map_or(Ok(()), Err)
    }
}

/// Unlike `eprintln!`, this does not panic when stderr is closed.
pub(crate) fn to_stderr(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
