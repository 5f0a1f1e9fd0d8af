//! Shows the parser C from before the standard in forms that its grammar knows. No byte changes its offset.

use std::ops::Range;

use crate::extensions::is_word;
use crate::tokens::Tokens;

const STORAGE: [&str; 4] = ["static", "extern", "register", "auto"];
const SPECIFIERS: [&str; 12] =
    ["void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "const", "volatile", "typeof"];

pub(crate) fn modernize(visible: &mut [u8], text: &str) {
    let ranges = Tokens::new(visible).ranges;
    let words: Vec<&[u8]> = ranges.iter().map(|range| &visible[range.clone()]).collect();
    let typeless: Vec<usize> = (0..words.len()).filter(|at| lacks_type(&words, *at)).collect();
    let heads = old_style_heads(&words);
    // `Static` is no keyword, so the parser takes it for the missing type.
    typeless.into_iter().for_each(|at| visible[ranges[at].start].make_ascii_uppercase());
    for Head { name, declarations } in heads {
        let (before, start) = (name.checked_sub(1).map_or(0..0, |at| ranges[at].clone()), ranges[name].start);
        let last = visible[before.clone()].last().copied().unwrap_or(b';');
        if matches!(last, b';' | b'}') && start >= before.end + 2 && text.as_bytes()[start - 2].is_ascii() {
            // A type for the result, without which the head reads as a declaration.
            visible[start - 2] = b'T';
        } else if !is_word(last) {
            // The grammar knows such a head only with a result that is no pointer.
            visible[ranges[declarations.start].start..ranges[declarations.end].start].fill(b' ');
        }
    }
}

/// The words of `f(a, b) char *a;` before a body.
struct Head {
    name: usize,
    declarations: Range<usize>,
}

/// Whether a storage class stands for an `int` too, as in `register i;`.
fn lacks_type(words: &[&[u8]], at: usize) -> bool {
    let is_one_of = |word: &[u8], list: &[&str]| list.iter().any(|known| known.as_bytes() == word);
    if !is_one_of(words[at], &STORAGE) || at > 0 && is_name(words[at - 1]) {
        return false;
    }
    match words[at + 1..] {
        [b"*", ..] => true,
        [_, b"(", b"*", ..] => false,
        [name, b";" | b"," | b"=" | b"(" | b"[" | b")", ..] => {
            is_name(name) && !name.starts_with(b"_") && !is_one_of(name, &SPECIFIERS)
        }
        _ => false,
    }
}

fn old_style_heads(words: &[&[u8]]) -> Vec<Head> {
    let (mut found, mut last, mut depth) = (Vec::new(), None, 0);
    for (at, word) in words.iter().enumerate() {
        match *word {
            b"{" => {
                let head = last.take().filter(|_| words[at - 1] == b";");
                found.extend(head.map(|(name, first)| Head { name, declarations: first..at }));
                depth += 1;
            }
            b"}" => depth -= 1,
            b"(" if depth == 0 && at > 0 && is_name(words[at - 1]) => {
                let end = at + 1 + words[at + 1..].iter().take_while(|word| is_name(word) || **word == b",").count();
                if matches!(words[end..], [b")", next, ..] if is_name(next)) {
                    last = Some((at - 1, end + 1));
                }
            }
            _ => {}
        }
    }
    found
}

fn is_name(word: &[u8]) -> bool {
    is_word(word[0])
}
