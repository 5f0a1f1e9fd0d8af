//! Local declarations and parameters.

use tree_sitter::Node;

use super::{Walker, as_statement};
use crate::Dialect;
use crate::plan::{Kind, UNUSED};
use crate::symbols::{Variable, declared, parameters};
use crate::syntax::{children, contains, declarators, fields, has_word};

/// A declaration with one of these does nothing when control passes it, or only once.
const NOT_AUTOMATIC: [&str; 6] = ["static", "extern", "constexpr", "thread_local", "_Thread_local", "__thread"];

impl<'a> Walker<'a, '_> {
    /// Declares the parameters of the function whose name starts at `head`, and returns their probes.
    pub(super) fn parameters(&mut self, head: usize, body: Node<'a>) -> String {
        let text = &self.unit.text()[head..body.start_byte()];
        if !self.is_cpp() {
            self.drop_register_parameters(head, text);
            if let Some(names) = old_style_parameters(text) {
                let define = |(offset, name)| self.bring_in(name, head + offset, Some(Variable::default()), true);
                return names.into_iter().map(define).collect();
            }
        }
        let owner = body.parent();
        if let Some(caught) = owner.and_then(|handler| handler.child_by_field_name("parameters")) {
            return self.define_parameters(children(caught));
        }
        let function =
            owner.and_then(|owner| if owner.kind() == "try_statement" { owner.parent() } else { Some(owner) });
        let declarator = function.and_then(|function| function.child_by_field_name("declarator"));
        self.define_parameters(declarator.map(parameters).unwrap_or_default())
    }

    pub(super) fn define_parameters(&mut self, parameters: Vec<Node<'a>>) -> String {
        let define =
            |parameter: Node<'a>| Some(self.declare(parameter, parameter.child_by_field_name("declarator")?, true));
        parameters.into_iter().filter_map(define).collect()
    }

    /// A `register` variable has no address in C. Where the word stands for `register int`, `int` takes its place.
    fn drop_register_parameters(&mut self, head: usize, text: &str) {
        for (at, word) in text.match_indices("register") {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            if !before.ends_with(is_word) && !after.starts_with(is_word) {
                let declared = after.split([',', ';', ')']).next().unwrap_or_default();
                let typeless = !before.trim_end().ends_with(is_word)
                    && declared.trim_start_matches([' ', '*']).trim_end().chars().all(is_word);
                self.output.edits.replace(head + at..head + at + word.len(), if typeless { "int" } else { " " });
            }
        }
    }

    /// Brings a declarator's names into scope. Returns the probes that start their lives, with a
    /// definition if they are `initialized`.
    pub(super) fn declare(&mut self, declaration: Node<'a>, declarator: Node<'a>, initialized: bool) -> String {
        let (name, mut variable) = declared(declaration, declarator, self.unit.text());
        if let Some(variable) = &mut variable {
            variable.constant =
                initializer(declaration, declarator).is_some_and(|value| self.is_constant(*variable, value));
        }
        let names = if name.kind() == "structured_binding_declarator" { children(name) } else { vec![name] };
        names.into_iter().map(|name| self.bring_in(self.text(name), name.start_byte(), variable, initialized)).collect()
    }

    fn is_constant(&self, variable: Variable, value: Node<'a>) -> bool {
        let runs = ["call_expression", "lambda_expression"].iter().any(|kind| contains(value, kind));
        variable.read_only && !runs && !self.varies(value)
    }

    fn bring_in(&mut self, name: &'a str, position: usize, variable: Option<Variable>, initialized: bool) -> String {
        self.locals.push((name, variable));
        let Some(variable) = variable.filter(|variable| !variable.reference && !self.is_quiet()) else {
            return String::new();
        };
        let slot = if initialized { self.slots(1) } else { UNUSED };
        if initialized {
            self.site(Kind::Definition, slot, position, name.to_owned());
        }
        let address = if self.is_cpp() && !variable.array { "__builtin_addressof" } else { "&" };
        let mut size = format!("sizeof(__typeof__({name}))");
        if self.is_cpp() && variable.aliased && !self.has_local_class {
            size += &format!(" * __sl_owns<__decltype({name})>::storage");
        }
        self.has_storage = true;
        format!("__sl_declare(__sl_f, {slot}, (const void *){address}({name}), {size}), ")
    }

    pub(super) fn declaration(&mut self, node: Node<'a>) {
        let text = self.unit.text();
        if self.text(node).starts_with("__label__") {
            return;
        }
        let declarators = fields(node, "declarator");
        if let Some(kind) = node.child_by_field_name("type") {
            let name = kind.child_by_field_name("name").filter(|_| kind.kind() == "template_type").unwrap_or(kind);
            if name.kind() != "primitive_type" && self.variable(name).is_some() {
                return self.skip(node, "the parser takes this expression for a declaration; put it in parentheses");
            }
            self.local_types(kind);
        }
        if contains(node, "gnu_asm_expression") || NOT_AUTOMATIC.iter().any(|word| has_word(node, text, word)) {
            let followed = !has_word(node, text, "register");
            let is_dynamic = self.is_cpp() && !["constexpr", "constinit"].iter().any(|word| has_word(node, text, word));
            for declarator in declarators {
                let (name, variable) = declared(node, declarator, text);
                let own = variable.unwrap_or_default();
                match initializer(node, declarator) {
                    // C++ evaluates it when control first passes.
                    Some(value) if is_dynamic && !self.is_constant(own, value) => {
                        self.later_initializer(value, own.reference, "");
                    }
                    _ => self.lambdas(declarator),
                }
                self.locals.push((self.text(name), variable.filter(|variable| followed && !variable.read_only)));
            }
            return;
        }
        if let Some(register) = children(node).into_iter().find(|child| self.text(*child) == "register") {
            let is_type = node.child_by_field_name("type") == Some(register);
            self.output.edits.replace(register.byte_range(), if is_type { "int" } else { " " });
        }
        let runs = declarators.iter().any(|declarator| declarator.kind() == "init_declarator");
        let start =
            runs.then(|| self.step(node.byte_range(), true)).map(|step| self.go_on(step, "")).unwrap_or_default();
        let around = self.output.edits.reserve(node.byte_range());
        let (uses, definitions) = self.declarators(node, declarators);
        self.output.edits.fill(around, as_statement(&(start + &uses)), as_statement(&definitions));
    }

    /// Brings the names of a statement without probes into scope, as names whose storage is not followed.
    pub(super) fn hide_names(&mut self, statement: Node<'a>) {
        for declarator in fields(statement, "declarator").into_iter().filter(|_| statement.kind() == "declaration") {
            let (name, _) = declared(statement, declarator, self.unit.text());
            self.locals.push((self.text(name), None));
        }
    }

    /// Probes the declaration in `if (T x = e)` as a statement that starts with `first`. Returns the name.
    pub(super) fn condition_variable(&mut self, node: Node<'a>, first: &str) -> Option<&'a str> {
        let declarator = node.child_by_field_name("declarator")?;
        let around = self.output.edits.reserve(node.byte_range());
        let (uses, definitions) = self.declarators(node, vec![declarator]);
        self.output.edits.fill(
            around,
            as_statement(&(first.to_owned() + &uses)),
            format!(";{}", as_statement(&definitions)),
        );
        declarators(declarator).pop().map(|name| self.text(name))
    }

    /// Returns the probes to run before the declaration and those to run after it.
    fn declarators(&mut self, declaration: Node<'a>, declarators: Vec<Node<'a>>) -> (String, String) {
        let (mut before, mut after) = (String::new(), String::new());
        for (index, declarator) in declarators.into_iter().enumerate() {
            if self.sizes(declarator, &after) {
                after.clear();
            }
            let value = initializer(declaration, declarator);
            let variable = declared(declaration, declarator, self.unit.text()).1.unwrap_or_default();
            match value.filter(|value| !self.is_constant(variable, *value)) {
                Some(value) if index == 0 && variable.reference => {
                    before = self.collect(|walker| walker.address(bound(value)))
                }
                Some(value) if index == 0 => before = self.collect(|walker| walker.expression(value, false)),
                Some(value) if self.later_initializer(value, variable.reference, &after) => after.clear(),
                _ => {}
            }
            after += &self.declare(declaration, declarator, value.is_some());
        }
        (before, after)
    }

    /// Walks an initializer that may use the variables before it, whose `pending` probes must run
    /// first. Returns whether they found a place. It is not read if it `binds` a reference.
    fn later_initializer(&mut self, value: Node<'a>, binds: bool, pending: &str) -> bool {
        let value = if binds { bound(value) } else { value };
        match value.kind() {
            "initializer_list" | "argument_list" | "initializer_pair" => {
                let mut parts = children(value);
                parts.retain(|part| !part.kind().ends_with("_designator"));
                parts.into_iter().filter(|part| self.later_initializer(*part, false, pending)).count() > 0
            }
            "parameter_pack_expansion" => false,
            _ => {
                let varies = self.varies(value);
                if varies || contains(value, "call_expression") || contains(value, "lambda_expression") {
                    self.sequenced_with(value, if varies { pending } else { "" }, |walker| match binds {
                        true => walker.address(value),
                        false => walker.expression(value, false),
                    });
                }
                varies
            }
        }
    }

    /// Walks the sizes of a variable-length array, after the `pending` probes. Returns whether it has any.
    pub(super) fn sizes(&mut self, declarator: Node<'a>, pending: &str) -> bool {
        let layers = declarators(declarator).into_iter().filter_map(|layer| layer.child_by_field_name("size"));
        let sizes: Vec<_> = layers.filter(|size| self.is_never_constant(*size)).collect();
        sizes.iter().for_each(|size| self.sequenced(*size, pending, false));
        !sizes.is_empty()
    }

    /// A probe in a constant size would change the array's type, so doubt counts as no.
    fn is_never_constant(&self, size: Node<'a>) -> bool {
        match size.kind() {
            "call_expression" => !self.is_cpp() && !self.text(size).starts_with("__builtin_"),
            "identifier" | "qualified_identifier" => self.variable(size).is_some_and(|variable| {
                !variable.array && (!variable.read_only || variable.parameter || !self.is_cpp() && !variable.constant)
            }),
            "this" => true,
            "sizeof_expression" | "alignof_expression" | "generic_expression" | "type_descriptor" => false,
            _ => children(size).into_iter().any(|part| self.is_never_constant(part)),
        }
    }

    /// Hides the names that a local enumeration declares, and probes the methods of a local class.
    pub(super) fn local_types(&mut self, node: Node<'a>) {
        let is_class = matches!(node.kind(), "field_declaration_list" | "enumerator_list");
        self.has_local_class |= is_class && self.unit.dialect() == Dialect::Classic;
        match (node.kind(), &children(node)[..]) {
            ("enumerator", &[name, ..]) => self.locals.push((self.text(name), None)),
            ("function_definition", &[.., body]) => {
                let name = node.child_by_field_name("declarator").and_then(|outer| declarators(outer).pop());
                match name.filter(|_| body.kind() == "compound_statement") {
                    Some(_) if has_word(node, self.unit.text(), "consteval") => {
                        self.skip(node, "it is consteval, so only the compiler runs it")
                    }
                    Some(name) => self.nested_function(self.text(name), name.start_byte(), body, Vec::new()),
                    None => {}
                }
            }
            (_, parts) => parts.iter().for_each(|part| self.local_types(*part)),
        }
    }
}

fn initializer<'t>(declaration: Node<'t>, declarator: Node<'t>) -> Option<Node<'t>> {
    declarator.child_by_field_name("value").or(declaration.child_by_field_name("value"))
}

/// What a reference is bound to, without the brackets of `T &r(x)` or `T &r{x}`.
fn bound(value: Node<'_>) -> Node<'_> {
    match (value.kind(), &children(value)[..]) {
        ("argument_list" | "initializer_list", &[only]) if !only.kind().starts_with("initializer_") => only,
        _ => value,
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The names in `f(a, b)`, each with its offset.
fn old_style_parameters(head: &str) -> Option<Vec<(usize, &str)>> {
    let open = head.find('(')?;
    let mut offset = open + 1;
    let mut names = Vec::new();
    for piece in head[offset..].split_once(')')?.0.split(',') {
        let name = piece.trim();
        if name.is_empty() || name == "void" || !name.chars().all(is_word) {
            return None;
        }
        names.push((offset + piece.len() - piece.trim_start().len(), name));
        offset += piece.len() + 1;
    }
    Some(names)
}
