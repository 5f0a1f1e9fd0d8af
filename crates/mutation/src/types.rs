//! A guess at the types of expressions. The compiler judges every mutant; the guess keeps from it those that
//! plainly cannot compile, since each rejection costs another build.

use std::collections::HashMap;

use suitelab_analysis::{Language, Unit};
use tree_sitter::Node;

use crate::syntax::{Binary, ancestors, children, descendants, enclosing_function, text};

/// How far one guess follows operands, `auto` and type names.
const DEPTH: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Bool,
    Integer,
    Float,
    Pointer(Box<Type>),
    Array(Box<Type>),
    Function(Box<Type>),
    /// A standard sequence with its element.
    Sequence(Box<Type>),
    Text,
    Iterator,
    Unknown,
}

impl Type {
    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Bool | Self::Integer | Self::Float)
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.is_number() || matches!(self, Self::Pointer(_))
    }

    /// Whether its only arithmetic is to move by an offset.
    pub(crate) fn is_position(&self) -> bool {
        matches!(self, Self::Pointer(_) | Self::Array(_) | Self::Iterator)
    }

    pub(crate) fn element(self) -> Self {
        match self {
            Self::Pointer(element) | Self::Array(element) | Self::Sequence(element) => *element,
            Self::Text => Self::Integer,
            _ => Self::Unknown,
        }
    }
}

/// One name that a declaration introduces.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub(crate) declaration: Node<'a>,
    pub(crate) declarator: Node<'a>,
}

impl<'a> Declared<'a> {
    fn all_in(declaration: Node<'a>) -> Vec<Self> {
        let mut cursor = declaration.walk();
        let field = if declaration.kind() == "alias_declaration" { "name" } else { "declarator" };
        let declarators = declaration.children_by_field_name(field, &mut cursor);
        declarators.map(|declarator| Self { declaration, declarator }).collect()
    }

    /// The declarators from the outermost to the name.
    pub(crate) fn layers(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        std::iter::successors(Some(self.declarator), |layer| match layer.kind() {
            "reference_declarator" | "parenthesized_declarator" => children(*layer).pop(),
            _ => layer.child_by_field_name("declarator"),
        })
    }

    pub(crate) fn name(&self) -> Node<'a> {
        self.layers().last().unwrap_or(self.declarator)
    }
}

pub(crate) struct Types<'a> {
    pub(crate) unit: &'a Unit,
    /// Every global, member, function and type name.
    global: HashMap<&'a str, Vec<Declared<'a>>>,
}

impl<'a> Types<'a> {
    pub(crate) fn new(unit: &'a Unit) -> Self {
        let mut global: HashMap<_, Vec<_>> = HashMap::new();
        for node in descendants(unit.root(), |node| !matches!(node.kind(), "compound_statement" | "parameter_list")) {
            if node.child_by_field_name("type").is_some() {
                for declared in Declared::all_in(node) {
                    global.entry(text(unit, declared.name())).or_default().push(declared);
                }
            }
        }
        Self { unit, global }
    }

    pub(crate) fn is_cpp(&self) -> bool {
        matches!(self.unit.language(), Language::Cpp)
    }

    pub(crate) fn of(&self, expression: Node<'a>) -> Type {
        self.expression(expression, DEPTH)
    }

    pub(crate) fn of_declared(&self, declared: Declared<'a>) -> Type {
        self.declared(declared, DEPTH)
    }

    /// The result type of the function that holds a statement.
    pub(crate) fn returned(&self, statement: Node<'a>) -> Type {
        let declared = enclosing_function(statement).and_then(|function| Declared::all_in(function).pop());
        match declared.map(|declared| self.of_declared(declared)) {
            Some(Type::Function(result)) => *result,
            _ => Type::Unknown,
        }
    }

    /// The local variable or parameter that a name refers to.
    pub(crate) fn local(&self, name: Node<'a>) -> Option<Declared<'a>> {
        let scopes = ancestors(name).take_while(|scope| scope.parent().is_some());
        scopes.flat_map(declarations_of).flat_map(Declared::all_in).find(|declared| {
            let own = declared.name();
            own.start_byte() <= name.start_byte() && text(self.unit, own) == text(self.unit, name)
        })
    }

    fn named(&self, name: Node<'a>, depth: usize) -> Type {
        if name.kind() != "field_identifier"
            && let Some(declared) = self.local(name)
        {
            return self.declared(declared, depth);
        }
        self.agreed(self.global.get(text(self.unit, name)).into_iter().flatten(), depth)
    }

    /// The type of `owner::name`. No local hides it, and the owner's own declarations go before others of the name.
    fn qualified(&self, node: Node<'a>, depth: usize) -> Type {
        let Some(name) = node.child_by_field_name("name") else { return Type::Unknown };
        if name.kind() == "qualified_identifier" {
            return self.qualified(name, depth);
        }
        let plain = |part: Node<'a>| text(self.unit, part.child_by_field_name("name").unwrap_or(part));
        let owner = node.child_by_field_name("scope").map(plain);
        let owners = |declared: &Declared<'a>| {
            ancestors(declared.declaration).filter_map(|outer| outer.child_by_field_name("name")).map(plain)
        };
        let all = || self.global.get(text(self.unit, name)).into_iter().flatten();
        // An inline namespace may stand between the owner and the name.
        let distance = |declared: &Declared<'a>| {
            owners(declared).map(Some).chain([None]).position(|outer| outer == owner).unwrap_or(usize::MAX)
        };
        let nearest = all().map(distance).min();
        self.agreed(all().filter(|declared| Some(distance(declared)) == nearest), depth)
    }

    fn agreed<'d>(&self, candidates: impl Iterator<Item = &'d Declared<'a>>, depth: usize) -> Type
    where
        'a: 'd,
    {
        let mut types = candidates.map(|declared| self.declared(*declared, depth / 2));
        types.next().filter(|first| types.all(|other| other == *first)).unwrap_or(Type::Unknown)
    }

    fn declared(&self, declared: Declared<'a>, depth: usize) -> Type {
        let Some(depth) = depth.checked_sub(1) else { return Type::Unknown };
        let Some(specifier) = declared.declaration.child_by_field_name("type") else { return Type::Unknown };
        if specifier.kind() == "placeholder_type_specifier" {
            let value = declared.declarator.child_by_field_name("value");
            return value.map_or(Type::Unknown, |value| self.expression(value, depth));
        }
        declared.layers().fold(self.specifier(specifier, depth), |inner, layer| match layer.kind() {
            "pointer_declarator" | "abstract_pointer_declarator" => Type::Pointer(inner.into()),
            "array_declarator" | "abstract_array_declarator" => Type::Array(inner.into()),
            "function_declarator" => Type::Function(inner.into()),
            _ => inner,
        })
    }

    fn specifier(&self, node: Node<'a>, depth: usize) -> Type {
        let field = |name| node.child_by_field_name(name);
        let spelled = text(self.unit, node);
        match node.kind() {
            "type_descriptor" => {
                self.declared(Declared { declaration: node, declarator: field("declarator").unwrap_or(node) }, depth)
            }
            "qualified_identifier" => field("name").map_or(Type::Unknown, |name| self.specifier(name, depth)),
            "template_type" => match field("name").map(|name| text(self.unit, name)) {
                Some("vector" | "array" | "deque" | "stack" | "queue") => {
                    let element = field("arguments").and_then(|arguments| arguments.named_child(0));
                    Type::Sequence(element.map_or(Type::Unknown, |element| self.specifier(element, depth)).into())
                }
                _ => Type::Unknown,
            },
            "sized_type_specifier" if spelled.contains("double") => Type::Float,
            "sized_type_specifier" => Type::Integer,
            "enum_specifier" if !self.is_cpp() => Type::Integer,
            "primitive_type" | "type_identifier" => match spelled {
                _ if node.kind() == "type_identifier" && self.global.contains_key(spelled) => self.named(node, depth),
                "bool" | "_Bool" => Type::Bool,
                "float" | "double" => Type::Float,
                "string" | "string_view" => Type::Text,
                "iterator" | "const_iterator" => Type::Iterator,
                "int" | "char" | "size_t" | "ssize_t" | "ptrdiff_t" | "size_type" => Type::Integer,
                _ if spelled.trim_start_matches('u').starts_with("int") && spelled.ends_with("_t") => Type::Integer,
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn expression(&self, node: Node<'a>, depth: usize) -> Type {
        let Some(depth) = depth.checked_sub(1) else { return Type::Unknown };
        let field = |name| node.child_by_field_name(name);
        let of = |child: Option<Node<'a>>| child.map_or(Type::Unknown, |child| self.expression(child, depth));
        let operator = field("operator").map_or("", |token| token.kind());
        match node.kind() {
            "number_literal" if is_floating(text(self.unit, node)) => Type::Float,
            "number_literal" | "char_literal" | "sizeof_expression" => Type::Integer,
            "true" | "false" => Type::Bool,
            "string_literal" | "concatenated_string" | "raw_string_literal" => Type::Array(Type::Integer.into()),
            "identifier" | "field_identifier" => self.named(node, depth),
            "qualified_identifier" => self.qualified(node, depth),
            "field_expression" => of(field("field")),
            "parenthesized_expression" => of(node.named_child(0)),
            "assignment_expression" => of(field("left")),
            "unary_expression" if matches!(operator, "!" | "not") => Type::Bool,
            "unary_expression" | "update_expression" => of(field("argument")),
            "pointer_expression" if operator == "&" => Type::Pointer(of(field("argument")).into()),
            "pointer_expression" | "subscript_expression" => of(field("argument")).element(),
            "cast_expression" => field("type").map_or(Type::Unknown, |to| self.specifier(to, depth)),
            "conditional_expression" => arithmetic(of(field("consequence")), of(field("alternative"))),
            "call_expression" => self.call(node, depth).unwrap_or(Type::Unknown),
            "binary_expression" => match Binary::of(node).map_or("", |binary| binary.operator()) {
                "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => Type::Bool,
                "<<" | ">>" => arithmetic(of(field("left")), Type::Integer),
                operator => match (of(field("left")), of(field("right"))) {
                    (Type::Text, _) | (_, Type::Text) => Type::Text,
                    (left, right) if operator == "-" && left.is_position() && right.is_position() => Type::Integer,
                    (position, _) | (_, position) if position.is_position() => position,
                    (left, right) => arithmetic(left, right),
                },
            },
            _ => Type::Unknown,
        }
    }

    fn call(&self, call: Node<'a>, depth: usize) -> Option<Type> {
        let callee = call.child_by_field_name("function")?;
        match callee.kind() {
            "primitive_type" => return Some(self.specifier(callee, depth)),
            "template_function" if text(self.unit, callee.child_by_field_name("name")?).ends_with("_cast") => {
                return Some(self.specifier(callee.child_by_field_name("arguments")?.named_child(0)?, depth));
            }
            _ => {}
        }
        if let Type::Function(result) = self.expression(callee, depth) {
            return Some(*result);
        }
        let name = callee.child_by_field_name("field").or(callee.child_by_field_name("name")).unwrap_or(callee);
        Some(match text(self.unit, name) {
            "size" | "length" | "strlen" | "atoi" | "stoi" => Type::Integer,
            "sqrt" | "pow" | "fabs" | "floor" | "ceil" | "round" | "exp" | "log" | "sin" | "cos" | "tan" | "fmod"
            | "atof" | "strtod" | "stod" => Type::Float,
            "substr" | "to_string" | "string" | "str" => Type::Text,
            "begin" | "end" | "cbegin" | "cend" | "rbegin" | "rend" => Type::Iterator,
            "at" | "front" | "back" | "top" => {
                self.expression(callee.child_by_field_name("argument")?, depth).element()
            }
            "abs" | "min" | "max" => self.expression(call.child_by_field_name("arguments")?.named_child(0)?, depth),
            _ => Type::Unknown,
        })
    }
}

/// The declarations whose names are visible in `scope`.
fn declarations_of(scope: Node) -> Vec<Node> {
    let mut found = children(scope);
    match scope.kind() {
        "for_range_loop" => return vec![scope],
        "function_definition" | "lambda_expression" => {
            let declarator = scope.child_by_field_name("declarator");
            found.extend(declarator.into_iter().flat_map(|declarator| descendants(declarator, |_| true)));
        }
        "if_statement" | "while_statement" | "switch_statement" => {
            let clause = scope.child_by_field_name("condition");
            found.extend(
                clause.into_iter().flat_map(|clause| descendants(clause, |n| n.kind() != "compound_statement")),
            );
        }
        _ => {}
    }
    found.retain(|node| {
        matches!(node.kind(), "declaration" | "parameter_declaration" | "optional_parameter_declaration")
    });
    found
}

fn arithmetic(left: Type, right: Type) -> Type {
    match (left, right) {
        (Type::Float, _) | (_, Type::Float) => Type::Float,
        (left, right) if left.is_number() && right.is_number() => Type::Integer,
        _ => Type::Unknown,
    }
}

pub(crate) fn is_floating(literal: &str) -> bool {
    literal.contains(if literal.contains(['x', 'X']) { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] })
}
