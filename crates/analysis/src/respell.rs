//! Shows the parser what its grammars lack as something of the same shape that they know. No byte changes its offset.

use std::ops::Range;

use crate::Language;
use crate::outline::Statement;
use crate::shown::{Addition, Shown};
use crate::tokens::Tokens;

/// The signs that may follow `operator`, the longer first.
const OPERATORS: [&str; 40] = [
    "->*", "<=>", "<<=", ">>=", "()", "[]", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "+", "-", "*", "/", "%", "^", "&", "|", "~", "!", "=", "<", ">", ",",
    "co_await",
];

pub(crate) fn respell(shown: &mut Shown, language: Language) {
    let mut speller = Speller { tokens: Tokens::new(&shown.bytes), fills: Vec::new(), added: Vec::new() };
    // For each open bracket, the `?`s that wait for their colon.
    let (mut questions, mut after_choice, mut at) = (vec![0], false, 0);
    while at < speller.tokens.len() {
        let is_operand = after_choice || matches!(speller.tokens.before(at), "?" | "(" | "," | "return" | "co_return");
        after_choice = false;
        match (speller.tokens.word(at), questions.last_mut()) {
            ("(" | "[" | "{", _) => questions.push(0),
            (")" | "]" | "}", _) => drop(questions.pop()),
            ("?", Some(waiting)) => *waiting += 1,
            (":", Some(waiting @ 1..)) => (*waiting, after_choice) = (*waiting - 1, true),
            _ => {}
        }
        let next = if language == Language::Cpp { speller.cpp(at, is_operand) } else { None };
        at = next.or_else(|| speller.both(at)).unwrap_or(at + 1);
    }
    let Speller { fills, added, .. } = speller;
    fills.into_iter().for_each(|(range, byte)| shown.bytes[range].fill(byte));
    shown.add(added);
}

/// Its methods look at one token, and return the next to look at if they have dealt with several.
struct Speller<'a> {
    tokens: Tokens<'a>,
    fills: Vec<(Range<usize>, u8)>,
    added: Vec<Addition>,
}

impl Speller<'_> {
    fn both(&mut self, at: usize) -> Option<usize> {
        let (next, end) = (self.tokens.word(at + 1), self.tokens.after(at + 1));
        match (self.tokens.word(at), next) {
            ("goto", "*") => {
                self.assignment(at);
                self.fill(at + 1..at + 2, b' ');
            }
            ("case", _) => {
                let label = self.tokens.outermost(at..self.tokens.len());
                let dots = label.into_iter().find(|at| matches!(self.tokens.word(*at), "..." | ":" | ";"))?;
                if self.tokens.word(dots) == "..." {
                    let start = self.tokens.ranges[dots].start;
                    self.fills.extend([(start..start + 3, b' '), (start + 1..start + 2, b'|')]);
                }
            }
            ("switch", "(") if !matches!(self.tokens.word(end), "{" | "") => {
                let body = Statement::at(&self.tokens, end, self.tokens.len());
                self.added.push((self.tokens.bytes(body.range), "{", "}"));
            }
            // A label at the end of a block.
            (label, ":") if self.tokens.word(at + 2) == "}" && !matches!(label, "public" | "protected" | "private") => {
                self.added.push((self.tokens.bytes(at..at + 2), "", ";"));
            }
            // With its argument, it stands where the name of a type would.
            ("typeof" | "__typeof" | "__typeof__" | "typeof_unqual" | "_Atomic" | "_BitInt", "(") => {
                return Some(self.name(at..end));
            }
            ("__alignof" | "__builtin_bit_cast" | "__builtin_convertvector", "(") => return self.argument(at),
            ("__real__" | "__imag__", _) => self.fill(at..at + 1, b'~'),
            ("_Complex" | "__complex__", _) if matches!(next, "float" | "double" | "long") => {
                return Some(self.name(at..at + 2 + usize::from(self.tokens.word(at + 2) == "double")));
            }
            ("_Complex" | "__complex__", _) => self.fill(at..at + 1, b' '),
            _ => {}
        }
        None
    }

    fn cpp(&mut self, at: usize, is_operand: bool) -> Option<usize> {
        let (word, next) = (self.tokens.word(at), self.tokens.word(at + 1));
        let start = self.tokens.ranges[at].start;
        match (word, next) {
            ("throw", ":" | ")" | ";" | ",") if is_operand => self.fill(at..at + 1, b'_'),
            ("throw", _) if is_operand => self.assignment(at),
            ("co_yield", _) => self.assignment(at),
            ("co_return", _) => self.fills.extend((start..).zip(*b"return   ").map(|(at, byte)| (at..at + 1, byte))),
            ("->", "*") => self.fills.extend((start..).zip(*b".* ").map(|(at, byte)| (at..at + 1, byte))),
            ("::", "*") => self.fill(self.qualifier(at)?..at + 1, b' '),
            ("if", "consteval") => self.added.push((self.tokens.bytes(at + 1..at + 2), "(", ")")),
            ("if", "!" | "not") => self.added.push((self.tokens.bytes(at + 1..at + 3), "(", ")")),
            ("new", _) if self.tokens.before(at) != "operator" => self.new_pointers(at),
            ("operator", _) => return self.operator(at),
            ("typename", _) if self.tokens.is_name(at + 1) && matches!(self.tokens.word(at + 2), "::" | "<") => {
                self.fill(at..at + 2, b'_');
            }
            ("template", _) if self.tokens.before(at) == "::" && self.tokens.is_name(at + 1) && next != "operator" => {
                self.fill(at..at + 2, b'_');
            }
            // In parentheses, the grammar knows `int(x)` but not `long(x)`.
            ("long" | "short" | "signed" | "unsigned", "(")
                if self.tokens.before(at) == "(" && !matches!(self.tokens.word(at + 2), "*" | "&" | ")") =>
            {
                self.fill(at..at + 1, b'_');
            }
            ("enum", ":") => self.added.push((self.tokens.bytes(at..at + 1), "", " E ")),
            // A default argument.
            ("=", "{") if self.tokens.word(at + 2) == "}" && matches!(self.tokens.word(at + 3), "," | ")") => {
                return Some(self.name(at + 1..at + 3));
            }
            ("decltype", "(") if self.tokens.word(at + 2) == "auto" => {}
            ("decltype" | "noexcept" | "typeid", "(") => return self.argument(at),
            (_, "(") if word.starts_with("__is_") => return self.argument(at),
            _ => {}
        }
        None
    }

    fn fill(&mut self, tokens: Range<usize>, byte: u8) {
        self.fills.push((self.tokens.bytes(tokens), byte));
    }

    /// Shows several tokens as one name.
    fn name(&mut self, tokens: Range<usize>) -> usize {
        self.fill(tokens.clone(), b'_');
        tokens.end
    }

    /// Shows arguments that are never evaluated as one name.
    fn argument(&mut self, callee: usize) -> Option<usize> {
        let end = self.tokens.after(callee + 1);
        (end > callee + 3).then(|| self.name(callee + 2..end - 1) + 1)
    }

    /// Shows `throw e` as `____= e`, which binds as loosely. See [`crate::Unit::keyword`].
    fn assignment(&mut self, keyword: usize) {
        let Range { start, end } = self.tokens.ranges[keyword];
        self.fills.extend([(start..end - 1, b'_'), (end - 1..end, b'=')]);
    }

    /// The grammar knows an operator's name in its declaration, but not in a call such as `a.operator[](i)`.
    fn operator(&mut self, at: usize) -> Option<usize> {
        let spelled = |count: usize| (at + 1..=at + count).map(|at| self.tokens.word(at)).collect::<String>();
        let symbolic = (1..=3).rev().find(|count| OPERATORS.contains(&&*spelled(*count)));
        let converts = matches!(self.tokens.before(at), "." | "->");
        let count = symbolic.or_else(|| (1..9).find(|count| converts && self.tokens.word(at + count + 1) == "("))?;
        Some(self.name(at..self.tokens.len().min(at + count + 1)))
    }

    /// Hides the stars of `new char *[n]`.
    fn new_pointers(&mut self, new: usize) {
        let first = if self.tokens.word(new + 1) == "(" { self.tokens.after(new + 1) } else { new + 1 };
        let mut depth = 0;
        for at in first..self.tokens.len() {
            match self.tokens.word(at) {
                "<" => depth += 1,
                ">" if depth > 0 => depth -= 1,
                "*" | "const" | "volatile" if depth == 0 => self.fill(at..at + 1, b' '),
                ";" => return,
                word if depth > 0 || word == "::" || self.tokens.is_name(at) => {}
                _ => return,
            }
        }
    }

    /// Where the class starts in `int a::B<T>::*member`.
    fn qualifier(&self, mut colons: usize) -> Option<usize> {
        loop {
            let mut depth = 0;
            let name = (0..colons).rev().find(|at| {
                let is_outside = depth == 0;
                depth += i32::from(self.tokens.word(*at) == ">") - i32::from(self.tokens.word(*at) == "<");
                is_outside && depth == 0
            })?;
            if self.tokens.before(name) != "::" {
                return self.tokens.is_name(name).then_some(name);
            }
            colons = name - 1;
        }
    }
}
