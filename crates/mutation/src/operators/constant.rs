//! Constant replacement (CRP).

use tree_sitter::Node;

use super::unary::signed;
use crate::change::Change;
use crate::syntax::{Binary, is_zero, text, with_parentheses};
use crate::types::{Declared, Type, Types, is_floating};

pub(super) fn mutate<'a>(types: &Types<'a>, node: Node<'a>) -> Option<Vec<Change>> {
    let literal = text(types.unit, node);
    let operand = with_parentheses(node);
    let replacements = match node.kind() {
        // The grammar also takes TRUE and FALSE for these, but a program that has them may lack the keywords.
        "true" if literal == "true" => vec!["false".to_owned()],
        "false" if literal == "false" => vec!["true".to_owned()],
        "char_literal" => characters(literal)?,
        "number_literal" if literal == "0" && is_null_pointer(types, operand)? => return None,
        "number_literal" if is_floating(literal) => floats(&literal.replace('\'', ""))?,
        "number_literal" => integers(&literal.replace('\'', ""))?,
        _ => return None,
    };
    let operation = operand.parent().and_then(Binary::of).filter(|binary| binary.right == operand);
    // Compilers fold these to anything at all.
    let is_undefined = |new: &str| match operation.map(|binary| (binary.operator(), binary.left)) {
        Some(("/" | "%" | "/=" | "%=", left)) => is_zero(new) && types.of(left) != Type::Float,
        Some(("<<" | ">>" | "<<=" | ">>=", left)) => new.starts_with('-') && types.of(left).is_number(),
        _ => false,
    };
    Some(
        replacements
            .into_iter()
            .filter(|new| !is_undefined(new))
            .map(|replacement| signed(types, node, replacement))
            .collect(),
    )
}

fn is_null_pointer<'a>(types: &Types<'a>, zero: Node<'a>) -> Option<bool> {
    let parent = zero.parent()?;
    let context = match (parent.kind(), Binary::of(parent)) {
        (_, Some(binary)) if matches!(binary.operator(), "=" | "==" | "!=") => {
            types.of(if binary.left == zero { binary.right } else { binary.left })
        }
        ("init_declarator", _) => types.of_declared(Declared { declaration: parent.parent()?, declarator: parent }),
        ("cast_expression", _) => types.of(parent),
        ("return_statement", _) => types.returned(parent),
        _ => return Some(false),
    };
    Some(context.is_position())
}

fn neighbours<T: PartialEq + Copy>(value: T, candidates: [T; 3]) -> Vec<T> {
    let is_new = |index: &usize| candidates[*index] != value && !candidates[..*index].contains(&candidates[*index]);
    (0..3).filter(is_new).map(|index| candidates[index]).collect()
}

/// Keeps the suffix and a hexadecimal base, which decide the type.
fn integers(literal: &str) -> Option<Vec<String>> {
    let number = literal.trim_end_matches(['u', 'U', 'l', 'L', 'z', 'Z']);
    let suffix = &literal[number.len()..];
    let digits = number.trim_start_matches(['+', '-']).to_lowercase();
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (digits.as_str(), if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?) * if number.starts_with('-') { -1 } else { 1 };
    let spell = |value: i128| {
        let (sign, size) = (if value < 0 { "-" } else { "" }, u64::try_from(value.abs()).ok()?);
        Some(if radix == 16 { format!("{sign}{size:#x}{suffix}") } else { format!("{sign}{size}{suffix}") })
    };
    Some(neighbours(value, [value + 1, value - 1, 0]).into_iter().filter_map(spell).collect())
}

fn floats(literal: &str) -> Option<Vec<String>> {
    let number = literal.trim_end_matches(['f', 'F', 'l', 'L']);
    let value = number.parse::<f64>().ok().filter(|value| value.is_finite())?;
    let spell = |value| format!("{value:?}{}", &literal[number.len()..]);
    Some(neighbours(value, [value + 1.0, value - 1.0, 0.0]).into_iter().map(spell).collect())
}

fn characters(literal: &str) -> Option<Vec<String>> {
    let code = match literal.as_bytes() {
        [b'\'', code, b'\''] | [b'\'', b'\\', code @ (b'\\' | b'\'' | b'"'), b'\''] => *code,
        br"'\0'" => 0,
        br"'\n'" => b'\n',
        br"'\r'" => b'\r',
        br"'\t'" => b'\t',
        _ => return None,
    };
    let codes = neighbours(code, [code.wrapping_add(1), code.wrapping_sub(1), 0]);
    Some(codes.into_iter().map(|code| format!("'{}'", code.escape_ascii())).collect())
}
