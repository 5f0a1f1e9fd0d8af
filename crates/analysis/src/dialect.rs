//! How added code must be written so that the compiler can still evaluate a `constexpr` function or a lambda.

use tree_sitter::Node;

use crate::syntax::{children, has_word};
use crate::{Language, Unit};

/// Which C++ a compiler takes, with a unit's flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// C++98, or any C++ of a compiler that cannot tell a function that it is being evaluated.
    Classic,
    /// A `constexpr` function is one `return` statement.
    Cpp11,
    /// C++14 and later.
    #[default]
    Modern,
}

impl Dialect {
    /// The first of these texts that compiles gives the dialect. If none does, it is [`Self::Classic`].
    pub const TRIALS: [(Self, &str); 2] = [
        (
            Self::Modern,
            "constexpr int f(int n) { n += __builtin_is_constant_evaluated(); return n; } int a[f(1)]; \
             static_assert(f(1) == 2, \"\");\n",
        ),
        (Self::Cpp11, "static_assert(__builtin_is_constant_evaluated(), \"\");\n"),
    ];
}

impl Unit {
    /// Whether added code must be fit for the compiler to evaluate.
    pub fn needs_guards(&self) -> bool {
        self.may_be_evaluated && self.dialect != Dialect::Classic
    }

    /// Declares functions of the runtime, given as `void name(type, type);`. They do nothing while the compiler
    /// evaluates their caller.
    pub fn declare(&self, prototypes: &str) -> String {
        if self.language() == Language::C {
            return prototypes.to_owned();
        }
        let declared = format!("extern \"C\" {{\n{prototypes}}}\n");
        if !self.needs_guards() {
            return declared;
        }
        let result = if self.dialect == Dialect::Cpp11 { "int" } else { "void" };
        let guard = |prototype: &str| {
            let (name, types) = prototype.strip_prefix("void ")?.strip_suffix(");")?.split_once('(')?;
            let types = types.split(',').filter(|kind| *kind != "void").zip('a'..);
            let (parameters, arguments): (Vec<_>, Vec<_>) =
                types.map(|(kind, name)| (format!("{kind} __{name}"), format!("__{name}"))).unzip();
            Some(format!(
                "__attribute__((always_inline)) static constexpr {result} {name}({}) {{ return ({result})\
                 (__builtin_is_constant_evaluated() ? 0 : (__sl_run::{name}({}), 0)); }}\n",
                parameters.join(","),
                arguments.join(", ")
            ))
        };
        format!("namespace __sl_run {{ {declared} }}\n{}", prototypes.lines().filter_map(guard).collect::<String>())
    }

    /// Whether this is the body of a `constexpr` function.
    pub fn is_constexpr(&self, body: Node<'_>) -> bool {
        let owners = std::iter::successors(body.parent(), Node::parent);
        let mut heads = owners.take_while(|owner| matches!(owner.kind(), "function_definition" | "friend_declaration"));
        heads.any(|head| has_word(head, self.text(), "constexpr"))
    }

    /// Whether no statement can be added to this body, so that all must go into its [`Self::result`].
    pub fn is_one_expression(&self, body: Node<'_>) -> bool {
        self.dialect == Dialect::Cpp11 && self.is_constexpr(body)
    }

    /// The expression that a body returns at its end, if a comma can stand before it.
    pub fn result<'t>(&self, body: Node<'t>) -> Option<Node<'t>> {
        let statement = children(body).into_iter().rfind(|statement| statement.kind() == "return_statement")?;
        statement.named_child(0).filter(|value| value.kind() != "initializer_list")
    }
}
