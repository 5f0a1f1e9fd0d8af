use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::words::first_few;

/// The result of anything in suitelab that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Who can mend a failure; the command maps it to an exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The user's files or arguments.
    Input,
    /// Anything else, such as a full disk.
    System,
}

/// A failure with its place and the way out.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    help: Option<String>,
}

impl Error {
    /// Bad input or usage.
    pub fn input(message: impl Display) -> Self {
        Self { kind: ErrorKind::Input, message: message.to_string(), file: None, line: None, help: None }
    }

    /// A failure that the input did not cause.
    pub fn system(message: impl Display) -> Self {
        Self { kind: ErrorKind::System, ..Self::input(message) }
    }

    /// `name` is none of the `valid` names of a `what`; suggests the nearest and lists the choices.
    pub fn unknown<S: AsRef<str>>(what: &str, name: &str, valid: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 40;
        let valid: Vec<S> = valid.into_iter().collect();
        let names: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
        let choices = match names.len() {
            0 => "there is none to choose from".to_owned(),
            _ => format!("choose from {}", first_few(&names, LISTED)),
        };
        let help = match nearest(name, names) {
            Some(near) => format!("did you mean \"{near}\"? Otherwise {choices}"),
            None => choices,
        };
        Self::input(format!("no {what} \"{name}\"")).help(help)
    }

    /// Names the file, unless a more precise place is already known.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Names the file and the 1-based line, unless a place is already known.
    #[must_use]
    pub fn at(mut self, file: impl AsRef<Path>, line: usize) -> Self {
        if self.file.is_none() {
            self.line = Some(line);
        }
        self.in_file(file)
    }

    /// Says what was being done, before the message.
    #[must_use]
    pub fn context(mut self, context: impl Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    /// What is wrong, without the place and the way out.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Who can mend it.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, _) => {}
        }
        f.write_str(&self.message)?;
        match &self.help {
            Some(help) => write!(f, "\n  help: {help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate))
        .filter(|(score, _)| *score > 0.8)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_place_the_value_and_the_way_out() {
        let error = Error::unknown("technique", "gredy", ["gre", "greedy", "hgs"]).at("study.toml", 7);
        assert_eq!(
            error.at("outer.toml", 1).to_string(),
            "study.toml:7: no technique \"gredy\"\n  help: did you mean \"greedy\"? Otherwise choose from gre, greedy, hgs"
        );
    }
}
