//! Telling code from comments and strings, line by line, in Python and in languages with braces.

/// The extensions of languages in which `'` starts only a literal of one character.
const COMPILED: [&str; 21] = [
    "c", "h", "cc", "hh", "cpp", "hpp", "cxx", "hxx", "c++", "h++", "inl", "ipp", "tcc", "cppm", "cu", "java", "kt",
    "scala", "cs", "go", "rs",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    /// C, C++, Java and their like.
    Compiled,
    /// JavaScript, which also stands in for any other language.
    Script,
}

impl Language {
    pub(super) fn of(file: &str) -> Self {
        match file.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "py" | "pyw" | "pyx" => Self::Python,
            extension if COMPILED.contains(&extension) => Self::Compiled,
            _ => Self::Script,
        }
    }
}

/// Something that has begun and not ended.
#[derive(Clone, PartialEq, Eq)]
enum Open {
    Bracket(char),
    Comment,
    String(Literal),
}

#[derive(Clone, PartialEq, Eq)]
struct Literal {
    end: String,
    has_escapes: bool,
    spans_lines: bool,
    /// What starts an expression inside it.
    field: Option<&'static str>,
}

/// What is open between two lines.
#[derive(Clone, Default)]
pub(super) struct State {
    open: Vec<Open>,
    /// The last line ended with a backslash.
    is_joined: bool,
    is_in_directive: bool,
}

/// A line of a source file.
pub(super) struct Line {
    /// Without comments and outer spaces. Of a string, only `"` at each end and its expressions are left.
    pub(super) code: String,
    pub(super) indent: usize,
    pub(super) is_blank: bool,
    /// It goes on with a comment, a string, or an expression in brackets.
    pub(super) is_continued: bool,
    /// It belongs to a directive of the preprocessor.
    pub(super) is_directive: bool,
    pub(super) before: State,
    pub(super) after: State,
}

impl State {
    /// Whether both are in the same comments and strings, if in any.
    pub(super) fn hides_alike(&self, other: &Self) -> bool {
        self.hiding().eq(other.hiding()) && self.is_joined == other.is_joined
    }

    /// How many braces are open.
    pub(super) fn braces(&self) -> usize {
        self.open.iter().filter(|open| **open == Open::Bracket('{')).count()
    }

    fn hiding(&self) -> impl Iterator<Item = &Open> {
        self.open.iter().filter(|open| !matches!(open, Open::Bracket(_)))
    }

    /// Reads the next line.
    pub(super) fn read(&mut self, text: &str, language: Language) -> Line {
        let before = self.clone();
        let text = text.trim_start_matches('\u{feff}');
        let (mut code, mut rest) = (String::new(), text);
        while !rest.is_empty() {
            let length = match self.open.last() {
                Some(Open::Comment) => self.comment(rest),
                Some(Open::String(_)) => self.string(rest, &mut code),
                _ => self.code(&text[..text.len() - rest.len()], rest, language, &mut code),
            };
            rest = &rest[length..];
        }
        let code = code.trim().to_owned();
        // In Python, a backslash at the end of a comment joins nothing.
        let is_in_string = matches!(self.open.last(), Some(Open::String(_)));
        self.is_joined = text.ends_with('\\') && (language != Language::Python || is_in_string || code.ends_with('\\'));
        let is_short = |open: &Open| matches!(open, Open::String(literal) if !literal.spans_lines);
        if !self.is_joined && self.open.last().is_some_and(is_short) {
            self.open.pop();
        }
        let is_directive = before.is_in_directive || (language != Language::Python && code.starts_with('#'));
        self.is_in_directive = is_directive && self.is_joined;
        if is_directive {
            // A macro's brackets need not pair up.
            let comment = self.open.pop().filter(|open| *open == Open::Comment);
            self.open = before.open.iter().filter(|open| **open != Open::Comment).cloned().chain(comment).collect();
        }
        let is_in_block = language != Language::Python && before.open.last() == Some(&Open::Bracket('{'));
        Line {
            code,
            indent: text.len() - text.trim_start().len(),
            is_blank: text.trim().is_empty(),
            is_continued: before.is_joined
                || before.hiding().next().is_some()
                || !(before.open.is_empty() || is_in_block),
            is_directive,
            before,
            after: self.clone(),
        }
    }

    // Each of the following reads the start of `rest`, and returns how many bytes that is.

    fn comment(&mut self, rest: &str) -> usize {
        let Some(end) = rest.find("*/") else { return rest.len() };
        self.open.pop();
        end + 2
    }

    fn string(&mut self, rest: &str, code: &mut String) -> usize {
        let Some(Open::String(literal)) = self.open.last() else { return rest.len() };
        if rest.starts_with(&literal.end) {
            let length = literal.end.len();
            self.open.pop();
            code.push('"');
            return length;
        }
        match literal.field {
            Some("{") if rest.starts_with("{{") => 2,
            Some("{") if rest.starts_with("\\{") => 1,
            Some(start) if rest.starts_with(start) => {
                self.open.push(Open::Bracket('{'));
                code.push('{');
                start.len()
            }
            _ => letters(rest, if literal.has_escapes && rest.starts_with('\\') { 2 } else { 1 }),
        }
    }

    fn code(&mut self, behind: &str, rest: &str, language: Language, code: &mut String) -> usize {
        let is_python = language == Language::Python;
        // In a field of an f-string, `#` belongs to a format.
        if if is_python { rest.starts_with('#') && self.hiding().next().is_none() } else { rest.starts_with("//") } {
            return rest.len();
        } else if !is_python && rest.starts_with("/*") {
            self.open.push(Open::Comment);
            code.push(' ');
            return 2;
        } else if let Some(length) = short_literal(behind, rest, language, code) {
            code.push_str("\"\"");
            return length;
        } else if let Some((length, literal)) = opening(behind, rest, language) {
            self.open.push(Open::String(literal));
            code.push('"');
            return length;
        }
        let letter = rest.chars().next().unwrap_or_default();
        code.push(letter);
        match letter {
            '(' | '[' | '{' => self.open.push(Open::Bracket(letter)),
            ')' | ']' | '}' => {
                // The arms of an `#if` may each open a bracket that is closed once.
                while letter == '}' && matches!(self.open.last(), Some(Open::Bracket('(' | '['))) {
                    self.open.pop();
                }
                self.open.pop_if(|open| matches!(open, Open::Bracket(first) if (*first == '{') == (letter == '}')));
            }
            _ => {}
        }
        letter.len_utf8()
    }
}

/// The bytes of the first `count` characters.
fn letters(text: &str, count: usize) -> usize {
    text.chars().take(count).map(char::len_utf8).sum()
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len()..]
}

/// The length of a character literal or a regular expression at the start of `rest`.
fn short_literal(behind: &str, rest: &str, language: Language, code: &str) -> Option<usize> {
    match language {
        // Other quotes part digits, as in `1'000`, or start a lifetime.
        Language::Compiled if !last_word(behind).starts_with(|letter: char| letter.is_ascii_digit()) => {
            let inside = rest.strip_prefix('\'')?;
            let is_escape = inside.starts_with('\\');
            let first = letters(inside, if is_escape { 2 } else { 1 });
            let more = inside[first..].find('\'').filter(|&more| is_escape || more == 0)?;
            Some(first + more + 2)
        }
        Language::Script => {
            let (inside, code) = (rest.strip_prefix('/')?, code.trim_end());
            let word = last_word(code);
            // After a value, a slash divides.
            if code.ends_with([')', ']', '"', '<']) || !(word.is_empty() || word == "return") {
                return None;
            }
            let (mut is_escaped, mut is_in_class) = (false, false);
            let end = inside.find(|letter| {
                let is_plain = !is_escaped;
                is_escaped = is_plain && letter == '\\';
                if is_plain && matches!(letter, '[' | ']') {
                    is_in_class = letter == '[';
                }
                is_plain && !is_in_class && letter == '/'
            });
            Some(end? + 2)
        }
        _ => None,
    }
}

/// The length of the quotes that start a string at the start of `rest`, and how that string ends.
fn opening(behind: &str, rest: &str, language: Language) -> Option<(usize, Literal)> {
    let is_compiled = language == Language::Compiled;
    let raw = |end: String| Literal { end, has_escapes: false, spans_lines: true, field: None };
    if is_compiled && rest.starts_with('"') {
        let unhashed = behind.trim_end_matches('#');
        if ["R", "LR", "uR", "UR", "u8R"].contains(&last_word(behind)) {
            let bracket = rest.find('(')?;
            return Some((bracket + 1, raw(format!("){}\"", &rest[1..bracket]))));
        } else if ["r", "br"].contains(&last_word(unhashed)) {
            return Some((1, raw(format!("\"{}", &behind[unhashed.len()..]))));
        }
    }
    let quotes: &[&str] = match language {
        Language::Python => &["\"\"\"", "'''", "\"", "'"],
        Language::Compiled => &["\"\"\"", "\"", "`"],
        Language::Script => &["\"", "'", "`"],
    };
    let quote = *quotes.iter().find(|quote| rest.starts_with(**quote))?;
    let is_formatted = || ["f", "fr", "rf", "t", "tr", "rt"].contains(&last_word(behind).to_lowercase().as_str());
    let field = match language {
        Language::Python if is_formatted() => Some("{"),
        Language::Script if quote == "`" => Some("${"),
        _ => None,
    };
    let (has_escapes, spans_lines) = (!(is_compiled && quote == "`"), quote.len() == 3 || quote == "`");
    Some((quote.len(), Literal { end: quote.to_owned(), has_escapes, spans_lines, field }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` has the code of each line, after `+` if the line is continued.
    #[track_caller]
    fn check(file: &str, text: &str, expected: &str) {
        let mut state = State::default();
        let lines = text.lines().map(|line| state.read(line, Language::of(file)));
        let shown: Vec<_> =
            lines.map(|line| format!("{}{}", if line.is_continued { "+" } else { "" }, line.code)).collect();
        assert_eq!(shown.join("\n"), expected);
        assert!(state.open.is_empty());
    }

    #[test]
    fn python_strings_hide_comments_and_brackets() {
        check("m.py", r##"def f(prefix="# (", end='\''):#it's"##, r#"def f(prefix="", end=""):"#);
        check("m.py", "a = b // 2  # if \\\nc", "a = b // 2\nc");
        check("m.py", "x = '''\ndef g(): # \"\n''' + [\n1]\ny", "x = \"\n+\n+\" + [\n+1]\ny");
        check("m.py", r##"f"{{{d["#"]:#x}" if"{" else 1"##, r#"f"{d[""]:#x}" if"" else 1"#);
    }

    #[test]
    fn c_strings_hide_comments_and_comments_hide_strings() {
        check(
            "x.c",
            r#"if (c == '"' && s("// /*")) { /* " */ n = 1'000'0; }"#,
            r#"if (c == "" && s("")) {   n = 1'000'0; }"#,
        );
        check("x.cc", "f(R\"x(\n)\" /*\n)x\",\n'\\''); /*\n{ */ g();", "f(R\"\n+\n+\",\n+\"\");\n+g();");
        check("x.c", "#define OPEN \\\n  f(\nx;", "#define OPEN \\\n+f(\nx;");
        check("x.rs", r##"fn f<'a>(s: &'a str) { r#"\"//"#; }"##, r##"fn f<'a>(s: &'a str) { r#""; }"##);
    }

    #[test]
    fn scripts_have_templates_and_regular_expressions() {
        check("x.js", r#"s.split(/["/]\/*/, a / b / 'c // d');"#, r#"s.split("", a / b / "");"#);
        check("x.js", "t = `\n// ${f(`}`)}\n`;", "t = \"\n+{f(\"\")}\n+\";");
    }
}
