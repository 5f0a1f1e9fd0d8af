//! Whether a name stands for a type or for a value, which decides how the code around it is read.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::Language;
use crate::symbols::declared;
use crate::syntax::{children, declarators, fields, qualified};
use crate::type_names::TypeNames;

/// The names that these declare are known only inside them.
const BLOCKS: [&str; 11] = [
    "compound_statement",
    "function_definition",
    "lambda_expression",
    "template_declaration",
    "for_statement",
    "for_range_loop",
    "if_statement",
    "while_statement",
    "switch_statement",
    "catch_clause",
    "requires_expression",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Type,
    Variable,
    /// A function, an enumerator or a `constexpr` variable.
    Fixed,
}

/// Where a declaration stands.
#[derive(Clone)]
struct Place<'a> {
    /// The bytes in which the name needs no qualifier.
    bytes: Range<usize>,
    /// The class or namespace, which is empty for the global one. A block has none.
    owner: Option<&'a str>,
    is_member: bool,
}

/// What is declared in the unit.
pub(crate) struct Names<'a> {
    text: &'a str,
    language: Language,
    types: &'a TypeNames<'a>,
    /// Outside system headers.
    own: HashMap<&'a str, Vec<(Meaning, Place<'a>)>>,
    /// The derived classes, and the methods that are defined outside their classes, each with the class's name.
    classes: Vec<(Range<usize>, &'a str)>,
}

impl<'a> Names<'a> {
    pub(crate) fn collect(root: Node<'_>, text: &'a str, language: Language, types: &'a TypeNames<'a>) -> Self {
        let mut names = Self { text, language, types, own: HashMap::new(), classes: Vec::new() };
        let global = Place { bytes: 0..text.len(), owner: Some(""), is_member: false };
        // With each node go the place of what it declares, and that of its parameters.
        let mut pending = vec![(root, global.clone(), global)];
        while let Some((node, place, head)) = pending.pop() {
            names.note(node, &place);
            names.classes.extend(open_class(node, text));
            let block = Place { bytes: node.byte_range(), owner: None, is_member: false };
            let name = || node.child_by_field_name("name").map_or("", |name| qualified(name, text).1);
            for child in children(node) {
                let (place, head) = match (node.kind(), child.kind()) {
                    (_, "field_declaration_list") => {
                        (Place { bytes: child.byte_range(), owner: Some(name()), is_member: true }, block.clone())
                    }
                    ("namespace_definition", _) if !name().is_empty() => {
                        (Place { owner: Some(name()), ..block.clone() }, block.clone())
                    }
                    ("enum_specifier", _) if is_scoped(node) => {
                        (Place { bytes: child.byte_range(), owner: Some(name()), is_member: true }, block.clone())
                    }
                    ("template_declaration", kind) if kind != "template_parameter_list" => {
                        (place.clone(), block.clone())
                    }
                    (kind, _) if BLOCKS.contains(&kind) => (block.clone(), block.clone()),
                    (_, "parameter_list") => (head.clone(), block.clone()),
                    (kind, _) if kind.ends_with("_declarator") => (place.clone(), head.clone()),
                    _ => (place.clone(), block.clone()),
                };
                pending.push((child, place, head));
            }
        }
        names
    }

    pub(crate) fn of(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn note(&mut self, node: Node<'_>, place: &Place<'a>) {
        let (name, meaning) = match node.kind() {
            // In C, tags and fields are no ordinary names.
            "struct_specifier" | "union_specifier" | "enum_specifier" | "field_declaration"
                if self.language == Language::C =>
            {
                return;
            }
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                let is_mention = place.owner.is_none() && node.child_by_field_name("body").is_none();
                (node.child_by_field_name("name").filter(|_| !is_mention), Meaning::Type)
            }
            "alias_declaration" | "optional_type_parameter_declaration" => {
                (node.child_by_field_name("name"), Meaning::Type)
            }
            "type_parameter_declaration" | "variadic_type_parameter_declaration" => {
                (node.named_child(0), Meaning::Type)
            }
            "enumerator" => (node.named_child(0), Meaning::Fixed),
            "lambda_capture_initializer" => (node.child_by_field_name("left"), Meaning::Variable),
            "structured_binding_declarator" => {
                return children(node).into_iter().for_each(|name| self.add(name, Meaning::Variable, place));
            }
            // A constructor has no type, and bears the name of its class.
            "function_definition" | "declaration" if node.child_by_field_name("type").is_none() => return,
            "type_definition"
            | "function_definition"
            | "declaration"
            | "field_declaration"
            | "parameter_declaration"
            | "optional_parameter_declaration"
            | "for_range_loop" => {
                let in_loop = Place { bytes: node.byte_range(), ..place.clone() };
                for declarator in fields(node, "declarator") {
                    let (name, variable) = declared(node, declarator, self.text);
                    match (node.kind(), variable) {
                        ("type_definition", _) => self.add(name, Meaning::Type, place),
                        ("for_range_loop", _) => self.add(name, Meaning::Variable, &in_loop),
                        (_, Some(_)) => self.add(name, Meaning::Variable, place),
                        (_, None) => self.add(name, Meaning::Fixed, place),
                    }
                }
                return;
            }
            _ => return,
        };
        name.into_iter().for_each(|name| self.add(name, meaning, place));
    }

    fn add(&mut self, name: Node<'_>, meaning: Meaning, place: &Place<'a>) {
        let mut place = place.clone();
        if !place.is_member {
            place.bytes.start = name.start_byte();
        }
        self.own.entry(self.of(name)).or_default().push((meaning, place));
    }

    /// Whether the name has this meaning anywhere outside system headers.
    pub(crate) fn ever_means(&self, name: &str, meaning: Meaning) -> bool {
        self.own.get(name).is_some_and(|all| all.iter().any(|(found, _)| *found == meaning))
    }

    /// The answer for an outer name, which a member of a base or of an outside method's class may hide.
    fn unless_member(&self, node: Node<'_>, name: &str, outer: Option<bool>) -> Option<bool> {
        let members = || self.own.get(name).into_iter().flatten().filter(|(_, place)| place.is_member);
        if agreed(members()).is_none_or(|answer| answer == outer) {
            return outer;
        }
        match self.classes.iter().rfind(|(bytes, _)| bytes.contains(&node.start_byte())) {
            Some((_, class)) => agreed(members().filter(|(_, place)| place.owner == Some(class))).flatten(),
            None => outer,
        }
    }

    /// Whether a name, which may have qualifiers and template arguments, is a type where it stands. `None` is doubt.
    pub(crate) fn is_type(&self, node: Node<'_>) -> Option<bool> {
        match node.kind() {
            "identifier" | "type_identifier" | "qualified_identifier" | "template_type" | "template_function" => {}
            "primitive_type" | "sized_type_specifier" => return Some(true),
            _ => return None,
        }
        let (owner, name) = qualified(node, self.text);
        // The parser is shown `typename T::U` and `typeof(x)` as names.
        if self.of(node).starts_with("typename ") || name.contains(['(', ' ']) {
            return None;
        }
        let own = || self.own.get(name).into_iter().flatten();
        let is_visible = |place: &Place<'_>| place.bytes.contains(&node.start_byte());
        let width = |place: &Place<'_>| (place.bytes.end, place.owner.is_some());
        let innermost = own().map(|(_, place)| place).filter(|place| is_visible(place)).map(width).min();
        let found = agreed(own().filter(|(_, place)| match owner {
            Some(_) => place.owner == owner,
            None => is_visible(place) && Some(width(place)) == innermost,
        }));
        if let Some(answer) = found {
            let is_near = own().any(|(_, place)| is_visible(place) && (place.owner.is_none() || place.is_member));
            return if owner.is_some() || is_near { answer } else { self.unless_member(node, name, answer) };
        }
        let is_standard = self.of(node).trim_start_matches("::").starts_with("std::");
        let is_outer = self.types.is_outer(name);
        match agreed(own().filter(|(_, place)| place.owner.is_some() && !is_standard)) {
            Some(Some(false)) if is_outer => None,
            Some(answer) => answer,
            None if is_outer || !self.types.contains(name) => Some(is_outer),
            None if self.language == Language::C || owner == Some("std") => Some(false),
            None => owner.map(|_| true),
        }
    }
}

/// Nothing if there are no declarations, and otherwise whether they are of types, if they agree on that.
fn agreed<'d>(declarations: impl Iterator<Item = &'d (Meaning, Place<'d>)>) -> Option<Option<bool>> {
    let mut answers = declarations.map(|(meaning, _)| *meaning == Meaning::Type);
    let first = answers.next()?;
    Some(answers.all(|other| other == first).then_some(first))
}

/// The code in which members are known that are declared outside it, and its class.
fn open_class<'a>(node: Node<'_>, text: &'a str) -> Option<(Range<usize>, &'a str)> {
    match node.kind() {
        "function_definition" => {
            let name = declarators(node.child_by_field_name("declarator")?).pop()?;
            Some((node.byte_range(), qualified(name, text).0?))
        }
        "base_class_clause" => Some((node.parent()?.byte_range(), "")),
        _ => None,
    }
}

fn is_scoped(enumeration: Node<'_>) -> bool {
    enumeration.child(1).is_some_and(|word| matches!(word.kind(), "class" | "struct"))
}
