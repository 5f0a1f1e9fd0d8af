//! How a test is run and judged: the keys that may stand at the top of a manifest, or in one test.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use toml::Value;

use super::paths::{is_inside, normal};
use crate::Channels;

/// How a test is run and judged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// How long the original may compute or sleep, where the default will not do.
    pub timeout: Option<Duration>,
    /// How much memory a run may allocate, where the default will not do.
    pub memory_bytes: Option<u64>,
    /// Environment variables, beside the fixed ones or in their place.
    pub env: BTreeMap<String, String>,
    /// The subject's folder in whose copy the run starts. Empty for the subject's own.
    pub cwd: Option<String>,
    /// What is compared with the original, where the default will not do.
    pub oracle: Option<Channels>,
}

impl Conditions {
    pub(super) fn new(
        timeout: Option<Seconds>,
        memory: Option<Memory>,
        env: &BTreeMap<VariableName, VariableValue>,
        cwd: Option<&Folder>,
        oracle: Option<Channels>,
    ) -> Self {
        Self {
            timeout: timeout.map(|seconds| seconds.0),
            memory_bytes: memory.map(|memory| memory.0),
            env: env.iter().map(|(name, value)| (name.0.clone(), value.0.clone())).collect(),
            cwd: cwd.map(|folder| folder.0.clone()),
            oracle,
        }
    }

    /// These, with `defaults` for all that they leave open.
    pub(super) fn or(self, defaults: &Self) -> Self {
        Self {
            timeout: self.timeout.or(defaults.timeout),
            memory_bytes: self.memory_bytes.or(defaults.memory_bytes),
            env: defaults.env.clone().into_iter().chain(self.env).collect(),
            cwd: self.cwd.or_else(|| defaults.cwd.clone()),
            oracle: self.oracle.or(defaults.oracle),
        }
    }
}

/// A number, or text with a number and one of the units, in the first unit.
fn quantity(value: &Value, units: &[(&str, f64)]) -> Option<f64> {
    match value {
        Value::Integer(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => {
            let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
            let (_, factor) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
            Some(number.trim().parse::<f64>().ok()? * factor)
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Seconds(Duration);

impl TryFrom<Value> for Seconds {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let seconds = quantity(&value, &[("s", 1.0), ("ms", 0.001), ("min", 60.0), ("h", 3600.0)]);
        let seconds = seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds));
        let refusal = "`timeout` must be seconds such as 30, or text such as \"5 min\", from 1 ms to 24 h";
        seconds.map(|seconds| Self(Duration::from_secs_f64(seconds))).ok_or(refusal)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Memory(u64);

impl TryFrom<Value> for Memory {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let units = [("MiB", 1.0), ("MB", 1.0), ("M", 1.0), ("GiB", 1024.0), ("GB", 1024.0), ("G", 1024.0)];
        let mebibytes = quantity(&value, &units).filter(|mebibytes| (1.0..=1024.0 * 1024.0).contains(mebibytes));
        let refusal = "`memory` must be MiB such as 512, or text such as \"8 GiB\", from 1 MiB to 1024 GiB";
        mebibytes.map(|mebibytes| Self((mebibytes as u64) << 20)).ok_or(refusal)
    }
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub(super) struct VariableName(String);

impl TryFrom<String> for VariableName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.is_empty() || name.contains(['=', '\0']) {
            true => Err(format!("{name:?} cannot name an environment variable; write env = {{ NAME = \"value\" }}")),
            false => Ok(Self(name)),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct VariableValue(String);

impl TryFrom<Value> for VariableValue {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) if !text.contains('\0') => Ok(Self(text)),
            Value::Integer(_) | Value::Boolean(_) => Ok(Self(value.to_string())),
            _ => Err("the value of an environment variable must be text in quotes, without a NUL character"),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Folder(String);

impl TryFrom<String> for Folder {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match is_inside(&normal(&name)) {
            true => Ok(Self(normal(&name))),
            false => Err(format!("`cwd` must be a folder of the subject, such as \".\" or \"data\", not {name:?}")),
        }
    }
}
