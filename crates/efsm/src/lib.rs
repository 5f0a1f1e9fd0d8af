//! Extended finite state machines as a source of datasets. A model holds an old and a new version, tests and seeded
//! faults. Its dataset says which transitions, dependences, modifications and interaction patterns each test meets.
//!
//! ```
//! use suitelab_efsm::Model;
//! use suitelab_formats::TomlFile;
//!
//! let text = r#"
//!     states = ["shut", "open"]
//!     initial = "shut"
//!     exit = "open"
//!     events = { push = {}, knock = {} }
//!     transitions = [
//!         { name = "enter", from = "shut", to = "open", event = "push" },
//!         { name = "ask", from = "shut", to = "shut", event = "knock", version = "new" },
//!     ]
//!     tests = [{ name = "rude", events = ["push"] }, { name = "polite", events = ["knock", "push"] }]
//! "#;
//! let dataset = Model::parse(&TomlFile::new("model.toml", text))?.measure()?;
//! assert_eq!(dataset.criterion("modification")?.columns(), ["add-ask"]);
//! assert_eq!(dataset.criterion("modification")?.column_counts(), [1]);
//! # Ok::<(), suitelab_model::Error>(())
//! ```

mod dependence;
mod expression;
mod file;
mod machine;
mod measure;
mod model;
mod pattern;
mod random;
mod read;

pub use model::Model;

/// The file that makes a folder a model.
pub const MODEL_FILE: &str = "model.toml";
