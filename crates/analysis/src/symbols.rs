//! What the names of a unit stand for, as far as its declarations show without types.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::Unit;
use crate::syntax::{children, declarators, fields, has_word, qualified};

/// A name whose storage can be followed by address.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variable {
    pub(crate) array: bool,
    pub(crate) reference: bool,
    pub(crate) arithmetic: bool,
    pub(crate) stream: bool,
    pub(crate) parameter: bool,
    /// Its type is a name or is deduced, and so may be a reference.
    pub(crate) aliased: bool,
    /// It is declared `const`, and is no pointer, array or reference.
    pub(crate) read_only: bool,
    /// The compiler may need its value.
    pub(crate) constant: bool,
}

/// The name that a declarator declares, and the variable, unless it is a function or has no storage to follow.
pub(crate) fn declared<'t>(declaration: Node<'_>, declarator: Node<'t>, text: &str) -> (Node<'t>, Option<Variable>) {
    let mut chain = declarators(declarator);
    chain.retain(|node| {
        !matches!(node.kind(), "init_declarator" | "parenthesized_declarator" | "attributed_declarator")
    });
    let name = chain.pop().unwrap_or(declarator);
    let shape = chain.last().map(Node::kind);
    let is_name = matches!(name.kind(), "identifier" | "field_identifier" | "structured_binding_declarator");
    let is_function = shape == Some("function_declarator") && !declaration.kind().ends_with("parameter_declaration");
    if !is_name || is_function || has_word(declaration, text, "constexpr") {
        return (name, None);
    }
    let kind = declaration.child_by_field_name("type");
    let spelled = kind.map_or("", |kind| &text[kind.byte_range()]);
    let reference = shape == Some("reference_declarator");
    let primitive = kind.is_some_and(|kind| matches!(kind.kind(), "primitive_type" | "sized_type_specifier"));
    let variable = Variable {
        array: shape == Some("array_declarator") && !declaration.kind().ends_with("parameter_declaration"),
        reference,
        arithmetic: primitive && chain.len() == usize::from(reference),
        stream: spelled.ends_with("stream"),
        parameter: declaration.kind().ends_with("parameter_declaration"),
        aliased: chain.is_empty() && !primitive && kind.is_some_and(|kind| kind.child_by_field_name("body").is_none()),
        read_only: chain.is_empty() && has_word(declaration, text, "const"),
        constant: false,
    };
    (name, Some(variable))
}

/// The names declared outside functions.
#[derive(Debug, Default)]
pub(crate) struct Symbols<'a> {
    /// With the byte from which each is known.
    globals: BTreeMap<&'a str, (usize, Variable)>,
    /// By class and name.
    members: BTreeMap<(&'a str, &'a str), Variable>,
    /// By class or namespace and name, what a qualified name stands for. It is none if it has no storage to follow.
    owned: BTreeMap<(&'a str, &'a str), Option<Variable>>,
    /// By name, the classes and namespaces whose names it qualifies too: bases, inline namespaces, what it is an alias of.
    includes: BTreeMap<&'a str, Vec<&'a str>>,
    /// By class, its bases that are no templates.
    bases: BTreeMap<&'a str, Vec<&'a str>>,
    /// Enumerators, constants and functions.
    fixed: BTreeSet<&'a str>,
    /// Bit-fields, packed fields and static constants.
    unaddressable: BTreeSet<&'a str>,
    /// By function and position, the parameters that are references to something writable.
    outputs: BTreeSet<(&'a str, usize)>,
}

impl<'a> Symbols<'a> {
    pub(crate) fn collect(unit: &'a Unit) -> Self {
        let text = unit.text();
        let mut symbols = Self { unaddressable: bit_fields(text), ..Self::default() };
        let mut pending = vec![(unit.root(), false, "")];
        while let Some((node, local, mut namespace)) = pending.pop() {
            match node.kind() {
                "enumerator" if !local => {
                    symbols.fixed.extend(node.named_child(0).map(|name| &text[name.byte_range()]))
                }
                "declaration" | "function_definition" if !local => symbols.global(node, namespace, text),
                "field_declaration_list" => symbols.class(node, text),
                "namespace_definition" => {
                    let outer = namespace;
                    let name = node.child_by_field_name("name").map(|name| &text[name.byte_range()]);
                    namespace = name.and_then(|name| name.rsplit("::").next()).map_or(outer, str::trim);
                    if has_word(node, text, "inline") {
                        symbols.includes.entry(outer).or_default().push(namespace);
                    }
                }
                "namespace_alias_definition" | "alias_declaration" | "type_definition" => symbols.alias(node, text),
                "using_declaration" if !local && has_word(node, text, "namespace") => {
                    let used = children(node).pop().map(|used| qualified(used, text).1);
                    symbols.includes.entry(namespace).or_default().extend(used);
                }
                _ => {}
            }
            let local = local || node.kind() == "compound_statement";
            pending.extend(children(node).into_iter().rev().map(|child| (child, local, namespace)));
        }
        symbols
    }

    fn alias(&mut self, node: Node<'_>, text: &'a str) {
        let (alias, target) = match children(node)[..] {
            [target, alias] if node.kind() == "type_definition" => (alias, target),
            [alias, target] => (alias, target.child_by_field_name("type").unwrap_or(target)),
            _ => return,
        };
        let target = qualified(target, text).1;
        self.includes.entry(&text[alias.byte_range()]).or_default().extend(target.rsplit("::").next());
    }

    /// Two owners of one name may disagree, as the specializations of a template do.
    fn own(&mut self, owner: &'a str, name: &'a str, variable: Option<Variable>) {
        let known = self.owned.entry((owner, name)).or_insert(variable);
        *known = variable.and(*known);
    }

    fn global(&mut self, declaration: Node<'_>, namespace: &'a str, text: &'a str) {
        // The parameters of an old-style definition look like declarations.
        if declaration.parent().is_some_and(|parent| parent.kind() == "function_definition") {
            return;
        }
        for declarator in fields(declaration, "declarator") {
            let (name, variable) = declared(declaration, declarator, text);
            // `f(a) int a;`, with no return type, reads as if it declared `int`.
            let after = text[name.end_byte()..].trim_start();
            if after.starts_with(|c: char| c == '*' || c.is_alphabetic()) && !after.starts_with("asm") {
                continue;
            }
            // `int C::count;` defines what is declared elsewhere.
            let is_function = declarators(declarator).iter().any(|layer| layer.kind() == "function_declarator");
            if name.kind() == "qualified_identifier" && !is_function {
                continue;
            }
            let (name, variable) = (&text[name.byte_range()], variable.filter(|variable| !variable.read_only));
            self.own(namespace, name, variable);
            match variable {
                Some(variable) => drop(self.globals.entry(name).or_insert((declaration.end_byte(), variable))),
                None => self.function(name, declarator, text),
            }
        }
    }

    fn function(&mut self, name: &'a str, declarator: Node<'_>, text: &'a str) {
        let name = name.rsplit("::").next().unwrap_or(name);
        self.fixed.insert(name);
        for (position, parameter) in parameters(declarator).into_iter().enumerate() {
            let shape = parameter.child_by_field_name("declarator").map(|declarator| &text[declarator.byte_range()]);
            let by_reference = shape.is_some_and(|shape| shape.starts_with('&') && !shape.starts_with("&&"));
            if by_reference && !has_word(parameter, text, "const") {
                self.outputs.insert((name, position));
            }
        }
    }

    fn class(&mut self, body: Node<'_>, text: &'a str) {
        let Some(class) = body.parent() else { return };
        let class_name = class.child_by_field_name("name").map_or("", |name| &text[name.byte_range()]);
        let bases = children(class).into_iter().filter(|child| child.kind() == "base_class_clause").flat_map(children);
        let owner = class.child_by_field_name("name").map(|name| qualified(name, text).1);
        if let Some(owner) = owner {
            self.includes.entry(owner).or_default().extend(bases.clone().map(|base| qualified(base, text).1));
        }
        let bases = bases.filter(|base| base.kind() == "type_identifier").map(|base| &text[base.byte_range()]);
        self.bases.entry(class_name).or_default().extend(bases);
        let after = text[body.end_byte()..].split(';').next().unwrap_or_default();
        let packed = [&text[class.start_byte()..body.start_byte()], after].iter().any(|part| part.contains("packed"));
        for member in children(body).into_iter().filter(|member| member.kind() == "field_declaration") {
            let packed = packed || text[member.byte_range()].contains("packed");
            let bits = children(member).iter().any(|child| child.kind() == "bitfield_clause");
            let shared = has_word(member, text, "static");
            for declarator in fields(member, "declarator") {
                let (name, variable) = declared(member, declarator, text);
                let name = &text[name.byte_range()];
                let followed = variable.filter(|variable| !(packed || bits || shared && variable.read_only));
                if let Some(owner) = owner {
                    self.own(owner, name, followed);
                }
                match (variable, followed) {
                    (_, Some(variable)) => {
                        self.members.insert((class_name, name), variable);
                    }
                    (None, _) if !shared => self.function(name, declarator, text),
                    _ => {
                        self.unaddressable.insert(name);
                        self.fixed.insert(name);
                    }
                }
            }
        }
    }

    /// The variable that `name` stands for at `byte`, in a method of `class`, if no local hides it.
    pub(crate) fn variable(&self, name: &str, class: &str, byte: usize) -> Option<Variable> {
        let member = self.members.get(&(class, name)).filter(|_| !class.is_empty());
        let global = self.globals.get(name).filter(|(known, _)| *known <= byte && !self.fixed.contains(name));
        member.or(global.map(|(_, variable)| variable)).copied().or_else(|| self.inherited(name, class))
    }

    /// The variable that `owner::name` stands for.
    pub(crate) fn owned(&self, owner: &str, name: &str) -> Option<Variable> {
        let (mut pending, mut seen, mut found) = (vec![owner], BTreeSet::new(), Vec::new());
        while let Some(owner) = pending.pop() {
            match self.owned.get(&(owner, name)) {
                Some(variable) => found.push(*variable),
                None => {
                    pending.extend(self.includes.get(owner).into_iter().flatten().filter(|next| seen.insert(**next)))
                }
            }
        }
        found.into_iter().reduce(Option::and).flatten()
    }

    /// A member of a base, unless the name also has a meaning without storage.
    fn inherited(&self, name: &str, class: &str) -> Option<Variable> {
        if class.is_empty() || self.fixed.contains(name) || !self.has_address(name) {
            return None;
        }
        let (mut pending, mut seen) = (vec![class], BTreeSet::new());
        while let Some(class) = pending.pop() {
            if let Some(member) = self.members.get(&(class, name)) {
                return Some(*member);
            }
            pending.extend(self.bases.get(class).into_iter().flatten().filter(|base| seen.insert(**base)));
        }
        None
    }

    /// Whether `name` is an enumerator, a constant or a function.
    pub(crate) fn is_fixed(&self, name: &str) -> bool {
        self.fixed.contains(name)
    }

    pub(crate) fn has_address(&self, field: &str) -> bool {
        !self.unaddressable.contains(field)
    }

    pub(crate) fn is_output(&self, function: &str, position: usize) -> bool {
        self.outputs.contains(&(function, position))
    }
}

/// The parameters of the function that a declarator declares.
pub(crate) fn parameters(declarator: Node<'_>) -> Vec<Node<'_>> {
    let list = declarators(declarator).into_iter().rev().find_map(|node| node.child_by_field_name("parameters"));
    list.map(children).unwrap_or_default()
}

/// The names in `type name : 3;`. They are read from the text, since system headers are not parsed.
fn bit_fields(text: &str) -> BTreeSet<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let name = |(colon, _): (usize, &str)| {
        let width = text[colon + 1..].trim_start();
        let rest = width.trim_start_matches(|c: char| c.is_ascii_digit());
        let before = text[..colon].trim_end();
        let head = before.trim_end_matches(is_word);
        let is_field = rest.len() < width.len() && rest.trim_start().starts_with([';', ',']);
        (is_field && head.trim_end().ends_with(|c| is_word(c) || c == ',')).then(|| &before[head.len()..])
    };
    text.match_indices(':').filter_map(name).collect()
}
