//! A parsed translation unit and its functions.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use suitelab_model::details::Skipped;
use suitelab_model::{Error, Result};
use tree_sitter::{Node, Parser, Tree};

use crate::finder::find;
use crate::hiding::Hider;
use crate::misread::correct;
use crate::names::Names;
use crate::old_c::modernize;
use crate::pieces::Part;
use crate::respell::respell;
use crate::shown::Shown;
use crate::source::{Location, SourceMap, marked_files};
use crate::syntax::{children, preorder};
use crate::type_names::TypeNames;
use crate::{Dialect, Scope};

/// The language of a translation unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// C, from gnu89 on.
    C,
    /// C++.
    Cpp,
}

/// A function that can be instrumented. Lambdas and local classes belong to the function around them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The name, with its classes and namespaces.
    pub name: String,
    /// Whether it is in the scope.
    pub measured: bool,
    /// Where its name stands.
    pub location: Location,
    /// The byte at which its name starts.
    pub(crate) head: usize,
    pub(crate) body: Range<usize>,
}

/// One preprocessed source file, parsed.
#[derive(Clone, Debug)]
pub struct Unit {
    text: String,
    language: Language,
    tree: Tree,
    map: SourceMap,
    functions: Vec<Function>,
    skipped: Vec<Skipped>,
    pub(crate) dialect: Dialect,
    /// Whether it has code that the compiler may run: something `constexpr`, or a lambda.
    pub(crate) may_be_evaluated: bool,
    asks_for_lines: bool,
    /// The pieces that are not to be instrumented, by their first byte.
    pub(crate) omitted: BTreeSet<(usize, Part)>,
    pub(crate) is_tagged: bool,
}

impl Unit {
    /// Parses the output of `cc -E`. Code that cannot be understood is listed in [`Unit::skipped`].
    pub fn parse(preprocessed: String, language: Language, scope: &Scope) -> Result<Self> {
        let (map, mut visible) = SourceMap::read(&preprocessed, scope);
        if language == Language::C {
            modernize(&mut visible, &preprocessed);
        }
        let mut shown = Shown::new(visible);
        respell(&mut shown, language);
        let (tree, hidden) = read(&mut shown, &preprocessed, language)?;
        let (functions, skipped) = find(tree.root_node(), &preprocessed, &map, scope, hidden);
        let (mut may_be_evaluated, mut asks_for_lines) = (false, false);
        for node in preorder(tree.root_node(), |_| language == Language::Cpp) {
            may_be_evaluated |= matches!(node.kind(), "constexpr" | "lambda_expression");
            asks_for_lines |= matches!(&preprocessed[node.byte_range()], "source_location" | "__builtin_LINE");
        }
        Ok(Self {
            text: preprocessed,
            language,
            tree,
            map,
            functions,
            skipped,
            dialect: Dialect::default(),
            may_be_evaluated,
            asks_for_lines,
            omitted: BTreeSet::new(),
            is_tagged: false,
        })
    }

    /// Which C++ the additions to this unit are written in.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The unit, for a compiler that takes this dialect.
    #[must_use]
    pub fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// The unit with probes whose errors name their piece instead of their line. See [`crate::Pieces::blamed`].
    #[must_use]
    pub fn tagged(self) -> Self {
        Self { is_tagged: true, ..self }
    }

    /// Whether a statement or a function's body is to be left as it is. See [`crate::Pieces::omit`].
    pub fn omits(&self, node: Node<'_>) -> bool {
        self.omitted.contains(&(node.start_byte(), Part::Whole))
    }

    /// Whether the program can tell its own line numbers when it runs, so that added line markers would show.
    pub fn asks_for_lines(&self) -> bool {
        self.asks_for_lines
    }

    /// The keyword of `goto *e`, `co_yield e` or a `throw` within an expression. The tree has each as an assignment
    /// of `e`, and a `throw` without an operand as a name.
    pub fn keyword(&self, node: Node<'_>) -> Option<&str> {
        let last = match node.kind() {
            "assignment_expression" => node.child_by_field_name("operator")?,
            "identifier" => node,
            _ => return None,
        };
        Some(&self.text[node.start_byte()..last.end_byte()])
            .filter(|word| matches!(*word, "goto" | "co_yield" | "throw"))
    }

    /// The last byte of a body's opening, after which a statement may stand. Only local labels must come first.
    pub fn opening(&self, body: Node<'_>) -> Range<usize> {
        let is_label = |statement: &Node<'_>| self.text[statement.byte_range()].starts_with("__label__");
        let end = children(body)
            .into_iter()
            .take_while(is_label)
            .last()
            .map_or(body.start_byte() + 1, |last| last.end_byte());
        end - 1..end
    }

    /// The preprocessed text, whose byte offsets are the tree's.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files that went into the text, as the compiler spelled them. Some, like `<built-in>`, are no real files.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        marked_files(&self.text).into_iter().map(PathBuf::from)
    }

    /// The files that a scope can choose: no system headers but the chosen ones.
    pub fn own_files(&self) -> impl Iterator<Item = &str> {
        self.map.own_files()
    }

    /// The language.
    pub fn language(&self) -> Language {
        self.language
    }

    /// The syntax tree, without system headers. Read an operator from the text, not from its node's
    /// kind: a `<` or `>` that would be taken for a bracket of a template is swapped. A statement that the parser does
    /// not understand is a name, and `co_return` is a `return`.
    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// Every function that can be instrumented, in source order, also those out of scope.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The `compound_statement` of one of this unit's functions. It has no syntax errors.
    pub fn body(&self, function: &Function) -> Node<'_> {
        self.root().descendant_for_byte_range(function.body.start, function.body.end).unwrap_or(self.root())
    }

    /// Where a byte of the text came from.
    pub fn locate(&self, byte: usize) -> Location {
        self.map.locate(byte)
    }

    /// The code in scope that cannot be instrumented.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Whether a system macro expanded to this byte. GCC marks such text; clang does not.
    pub fn is_system(&self, byte: usize) -> bool {
        self.map.is_system(byte)
    }
}

/// The best tree that the parser can be led to, and the code that had to be hidden from it.
fn read(shown: &mut Shown, text: &str, language: Language) -> Result<(Tree, Vec<Range<usize>>)> {
    let grammar = match language {
        Language::C => tree_sitter_c::LANGUAGE,
        Language::Cpp => tree_sitter_cpp::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).map_err(Error::system)?;
    let types = TypeNames::read(text, language);
    let corrected = |hider: &mut Hider<'_>| loop {
        let tree = hider.parse()?;
        let names = Names::collect(tree.root_node(), text, language, &types);
        if !correct(tree.root_node(), text, language, &names, hider.shown) {
            return Result::Ok(tree);
        }
    };
    let mut hider = Hider::new(&mut parser, shown);
    let mut tree = corrected(&mut hider)?;
    for stage in Hider::STAGES {
        if tree.root_node().has_error() && stage(&mut hider, tree.root_node())? {
            tree = corrected(&mut hider)?;
        }
    }
    Ok((tree, hider.hidden))
}
