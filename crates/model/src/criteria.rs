//! The coverage criteria that suitelab knows. A dataset may have others, under any name.

/// Where the matrices of a criterion come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Every measured program has it.
    Code,
    /// Every state machine model has it.
    Model,
    /// Every dataset of a trace has it.
    Trace,
    /// Only an importer writes it.
    Import,
}

/// Declares each criterion as a variant of [`Criterion`], with its properties.
macro_rules! criteria {
    ($($variant:ident = $name:literal, $origin:ident, selects: $selects:literal, $met_when:literal;)+) => {
        /// A coverage criterion whose meaning is known.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Criterion {
            $(#[doc = concat!("A requirement is met when ", $met_when, ".")] $variant,)+
        }

        impl Criterion {
            /// Every criterion, in the order in which they are listed.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in datasets, in studies and on the command line.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// Where its matrices come from.
            pub fn origin(self) -> Origin {
                match self { $(Self::$variant => Origin::$origin,)+ }
            }

            /// Whether selection by a change may read from it which tests reach a place. It may not where a test can
            /// run a line and still miss all of the criterion's requirements on it.
            pub fn selects(self) -> bool {
                match self { $(Self::$variant => $selects,)+ }
            }

            /// Ends the sentence "A requirement is met when".
            pub fn met_when(self) -> &'static str {
                match self { $(Self::$variant => $met_when,)+ }
            }
        }
    };
}

criteria! {
    Function = "function", Code, selects: true, "a function is called";
    Line = "line", Code, selects: true, "a line with code on it is executed";
    Statement = "statement", Code, selects: true, "a statement is executed";
    Block = "block", Code, selects: true, "a basic block is entered";
    Branch = "branch", Code, selects: true, "one outcome of an if, a loop, a ?: or a switch is taken";
    Edge = "edge", Code, selects: false, "an edge of the control-flow graph is taken";
    Path = "path", Code, selects: false, "an acyclic path through a function is run to its end";
    Mcdc = "mcdc", Code, selects: false, "a condition has a value while it decides the outcome (masking MC/DC)";
    Def = "def", Code, selects: false, "a definition of a variable is executed";
    DefUse = "defuse", Code, selects: false, "a definition reaches a use with no other definition between";
    NonDc = "nondc", Code, selects: false, "a definition is executed, then another of the same variable, then the use";
    Loop = "loop", Code, selects: false, "a loop runs its body zero times, once, or more often";
    Value = "value", Code, selects: false,
        "a use of an arithmetic variable sees a negative, a zero or a positive value";
    State = "state", Model, selects: true, "a state of a model is entered";
    Transition = "transition", Model, selects: true, "a transition of a model's new version is taken";
    Dependence = "dependence", Model, selects: true,
        "one transition of a model depends on another, by data or by control";
    Modification = "modification", Model, selects: true,
        "a model's new version takes an added transition, or its old version a deleted one";
    Pattern = "pattern", Model, selects: true,
        "a modification is met with exactly these affecting, affected or side-effect dependences";
    Message = "message", Trace, selects: true, "a test of a trace has a message";
    Repeat = "repeat", Trace, selects: true, "a repeat of a trace occurs in a test";
    MutantCoverage = "mutant-coverage", Import, selects: false, "another tool's mutant is reached";
}

impl Criterion {
    /// The criterion of this name, unless only a dataset defines it.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|criterion| criterion.name() == name)
    }

    /// The criteria of one origin.
    pub fn of(origin: Origin) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |criterion| criterion.origin() == origin)
    }
}

impl PartialEq<Criterion> for String {
    fn eq(&self, criterion: &Criterion) -> bool {
        self == criterion.name()
    }
}
