//! Why the matrices can be trusted on programs that misbehave.

mod concurrency;
mod conditions;
mod containment;
mod flaky;
mod outputs;
mod sanitizers;
