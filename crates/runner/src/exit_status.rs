//! Giving old C's `main` an exit status.
//!
//! A `main` that is `void`, has a bare `return`, or ends without one before C99, exits with whatever a register holds.
//! That differs between builds, and would kill mutants at random. So every build of C returns 0 there.

use std::borrow::Cow;
use std::ops::Range;

use suitelab_analysis::Edits;

/// Preprocessed C in which `main` returns 0 wherever it returned no value. No line moves.
pub(crate) fn with_exit_status(text: &str) -> Cow<'_, str> {
    let tokens = tokens(text);
    let word = |index: usize| tokens.get(index).map_or("", |token| &text[token.clone()]);
    // The first of `wanted` from `start` on that stands in no further bracket.
    let find = |start: usize, wanted: &[&str]| {
        let mut depth = 0;
        (start..tokens.len()).find(|&index| {
            let is_found = depth == 0 && wanted.contains(&word(index));
            depth += i32::from(matches!(word(index), "(" | "{")) - i32::from(matches!(word(index), ")" | "}"));
            is_found
        })
    };
    let mut edits = Edits::default();
    let mut next = 0;
    while let Some(name) = find(next, &["main"]) {
        next = name + 1;
        let Some(close) = find(name + 2, &[")"]).filter(|_| word(name + 1) == "(") else { continue };
        let is_void = name > 0 && word(name - 1) == "void";
        if is_void {
            edits.replace(tokens[name - 1].clone(), "int");
        }
        if matches!(word(close + 1), ";" | "," | "__attribute__" | "__asm__") {
            continue;
        }
        let Some(open) = find(close + 1, &["{"]) else { break };
        let Some(end) = find(open + 1, &["}"]) else { break };
        for keyword in (open..end).filter(|&index| word(index) == "return") {
            match find(keyword + 1, &[";"]) {
                Some(stop) if stop == keyword + 1 => edits.replace(tokens[stop].clone(), " 0;"),
                Some(stop) if is_void => edits.replace(tokens[stop].clone(), ", 0;"),
                _ => {}
            }
        }
        edits.replace(tokens[end].clone(), "; return 0; }");
        return edits.apply(text).into();
    }
    text.into()
}

/// Words and single signs, without literals and the preprocessor's lines.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(&first) = bytes.get(at) {
        let start = at;
        at += 1;
        match first {
            b'#' => at += bytes[at..].iter().take_while(|byte| **byte != b'\n').count(),
            b'"' | b'\'' => {
                while bytes.get(at).is_some_and(|byte| ![first, b'\n'].contains(byte)) {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
                // A literal is a value, so that `return 'a';` is not bare.
                tokens.push(start..start + 1);
            }
            _ if first.is_ascii_whitespace() => {}
            _ => {
                // C23 allows 1'000.
                let goes_on = |byte: &&u8| is_in_word(**byte) || (first.is_ascii_digit() && **byte == b'\'');
                at += if is_in_word(first) { bytes[at..].iter().take_while(goes_on).count() } else { 0 };
                tokens.push(start..at);
            }
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_definition_of_main_changes() {
        for (text, expected) in [
            ("main(c, v) char **v; { if (c) return; }", "main(c, v) char **v; { if (c) return 0; ; return 0; }"),
            ("void main(); void main() { return f(); }", "int main(); int main() { return f(), 0; ; return 0; }"),
            (
                "int main() { return '}'; } void f() { return; }",
                "int main() { return '}'; ; return 0; } void f() { return; }",
            ),
            (
                "# 1 \"main(\"\nvoid f() { main(\"main() {\"); return; }",
                "# 1 \"main(\"\nvoid f() { main(\"main() {\"); return; }",
            ),
        ] {
            assert_eq!(with_exit_status(text), expected);
        }
    }
}
