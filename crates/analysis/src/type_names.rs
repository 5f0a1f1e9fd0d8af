//! The names of a unit's types. They are read from tokens, since system headers are not parsed.

use std::collections::HashSet;

use crate::Language;
use crate::tokens::Tokens;

/// The types that compilers know and the grammars do not.
const BUILT_IN: &str = "long short signed unsigned \
    wchar_t char8_t _Bool __int128 __int128_t __uint128_t __float80 __float128 __fp16 __bf16 \
    _Float16 _Float32 _Float32x _Float64 _Float64x _Float128 _Decimal32 _Decimal64 _Decimal128 __builtin_va_list";

/// These take parentheses that hold no declarator.
const SPECIFIERS: [&str; 9] = [
    "__attribute__",
    "__attribute",
    "alignas",
    "typeof",
    "__typeof",
    "__typeof__",
    "decltype",
    "__decltype",
    "_Atomic",
];

pub(crate) struct TypeNames<'a> {
    /// Those outside classes and functions.
    outer: HashSet<&'a str>,
    inner: HashSet<&'a str>,
}

impl<'a> TypeNames<'a> {
    pub(crate) fn read(text: &'a str, language: Language) -> Self {
        let tokens = Tokens::new(text.as_bytes()).without_directives();
        let mut names = Self { outer: BUILT_IN.split_whitespace().collect(), inner: HashSet::new() };
        let (mut inner_end, mut is_namespace) = (0, false);
        for at in 0..tokens.len() {
            let found = if at < inner_end { &mut names.inner } else { &mut names.outer };
            match tokens.word(at) {
                "typedef" => found.extend(typedef_names(&tokens, at)),
                "namespace" => is_namespace = true,
                ";" => is_namespace = false,
                "{" if is_namespace || tokens.before(at).starts_with('"') => is_namespace = false,
                "{" => inner_end = inner_end.max(tokens.after(at)),
                _ if language == Language::C => {}
                "using" => {
                    let next = after_attributes(&tokens, at + 2);
                    found.extend((tokens.word(next) == "=").then(|| tokens.word(at + 1)));
                }
                "class" | "struct" | "union" | "enum" | "typename" => {
                    let name = after_attributes(&tokens, at + 1);
                    let is_parameter = matches!(tokens.before(at), "<" | "," | ">") && tokens.word(name + 1) != "{";
                    if tokens.word(at) == "typename" || is_parameter && tokens.before(at) != ">" {
                        names.inner.insert(tokens.word(name));
                    } else {
                        found.insert(tokens.word(name));
                    }
                }
                _ => {}
            }
        }
        names
    }

    /// Whether a type of this name is declared outside classes and functions.
    pub(crate) fn is_outer(&self, name: &str) -> bool {
        self.outer.contains(name)
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.is_outer(name) || self.inner.contains(name)
    }
}

fn after_attributes(tokens: &Tokens<'_>, mut at: usize) -> usize {
    loop {
        at = match tokens.word(at) {
            "[" | "..." => tokens.after(at),
            word if SPECIFIERS.contains(&word) => tokens.after(at + 1),
            _ => return at,
        };
    }
}

/// The last name of each declarator, outside its parameters and sizes.
fn typedef_names<'a>(tokens: &Tokens<'a>, keyword: usize) -> Vec<&'a str> {
    let (mut names, mut last, mut angles, mut at) = (Vec::new(), None, 0, keyword + 1);
    while at < tokens.len() && !matches!(tokens.word(at), ";" | "}") {
        match tokens.word(at) {
            "<" => angles += 1,
            ">" => angles -= 1,
            "," if angles <= 0 => names.extend(last.take()),
            word if SPECIFIERS.contains(&word) => at += 1,
            "(" if holds_declarator(tokens, at) => {
                at += 1;
                continue;
            }
            "const" | "volatile" | "noexcept" | "throw" => {}
            word if tokens.is_name(at) => last = Some(word),
            _ => {}
        }
        at = tokens.after(at);
    }
    names.extend(last);
    names
}

/// Whether a parenthesis is the first in `int (*f)(int)`, `int (f)(int)` or `int (*p)`.
fn holds_declarator(tokens: &Tokens<'_>, open: usize) -> bool {
    matches!(tokens.word(open + 1), "*" | "&") || matches!(tokens.word(tokens.after(open)), "(" | "[")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_declared_names_count() {
        let text = "typedef struct tag { int field; } A, *B;\n# 1 \"x.h\" 3\ntypedef int (*C)(int argument), D[size];
            typedef long E\n# 2 \"x.h\"\n__attribute__((mode(word))); typedef void (F)(A a); typedef int G(B b);";
        let names = TypeNames::read(text, Language::C);
        assert!(["A", "B", "C", "D", "E", "F", "G"].iter().all(|name| names.is_outer(name)));
        assert!(!["tag", "field", "argument", "size", "word", "a", "b"].iter().any(|name| names.contains(name)));
    }
}
