//! The text of the schemata.

use std::ops::Range;

use suitelab_analysis::{Edits, Language, Location, Unit};

use crate::diagnostics::Tag;
use crate::plan::Site;
use crate::sites::Form;
use crate::steps::Steps;

/// `__sl_at` says whether the selected mutant is at this site. In the original it marks the site's mutants as reached.
const SELECTOR: &str = "
static int SL_NAME(unsigned first, unsigned count) {
    if (__sl_mutant) return __sl_mutant - 1 - first < count;
    while (count--) __sl_shared[first + count] = 1;
    return 0;
}
";

/// As [`SELECTOR`], but `__sl_reach` marks the site, and may select one of its mutants.
const REPORTING_SELECTOR: &str = "
static int SL_NAME(unsigned first, unsigned count) {
    if (!__sl_mutant && __sl_shared[first] != 1) __sl_reach(first, count);
    return __sl_mutant - 1 - first < count;
}
";

/// A constexpr function may call this, but the compiler cannot evaluate it. So a site whose value the compiler needs
/// is an error that names the site, and its mutants are built singly, where they change that value too.
const CONSTEXPR_SELECTOR: &str = "
#pragma clang diagnostic ignored \"-Winvalid-constexpr\"
static constexpr int __sl_at(unsigned first, unsigned count) { return count ? __sl_select(first, count) : 0; }
";

/// Complete only for two equal types.
const SAME: &str = "template <class, class> struct __sl_same; template <class T> struct __sl_same<T, T> {};\n";

/// A translation unit with its sites.
pub(crate) struct Program {
    pub(crate) text: String,
    language: Language,
    needs_guards: bool,
    pub(crate) asks_for_lines: bool,
    pub(crate) reports_reach: bool,
    pub(crate) steps: Steps,
    pub(crate) sites: Vec<Site>,
}

impl Program {
    pub(crate) fn new(unit: &Unit, sites: Vec<Site>) -> Self {
        let (language, needs_guards, asks_for_lines) = (unit.language(), unit.needs_guards(), unit.asks_for_lines());
        let (text, steps) = (unit.text().into(), Steps::of(unit));
        Self { text, language, needs_guards, asks_for_lines, reports_reach: false, steps, sites }
    }

    pub(crate) fn with_sites(&self, sites: Vec<Site>) -> Self {
        Self { text: self.text.clone(), steps: self.steps.clone(), sites, ..*self }
    }

    /// The text with the arms. They bear tags if it `is_tagged`, and otherwise the lines of their sites.
    pub(crate) fn schemata(&self, is_tagged: bool, has_arm: impl Fn(usize) -> bool) -> String {
        self.steps.source(&self.text, |edits| {
            let mut unmarked = Vec::new();
            for site in &self.sites {
                let arms: Vec<usize> = site.mutants().filter(|index| has_arm(*index)).collect();
                if arms.is_empty() {
                    unmarked.push(site.mutants());
                } else {
                    self.choose(edits, site, &arms, is_tagged);
                }
            }
            edits.insert(0, self.prelude(&unmarked));
        })
    }

    /// A site without arms is left as it is, so every run marks its mutants at the start.
    fn prelude(&self, unmarked: &[Range<usize>]) -> String {
        let (linkage, same) = if self.language == Language::Cpp { ("extern \"C\"", SAME) } else { ("extern", "") };
        let selector = match self.reports_reach {
            true => format!(" {linkage} void __sl_reach(unsigned, unsigned);{REPORTING_SELECTOR}"),
            false => SELECTOR.to_owned(),
        };
        let selector = match self.needs_guards {
            true => selector.replace("SL_NAME", "__sl_select") + CONSTEXPR_SELECTOR,
            false => selector.replace("SL_NAME", "__sl_at"),
        };
        let marks: String = unmarked.iter().map(|site| format!("__sl_at({}, {}); ", site.start, site.len())).collect();
        format!(
            "{linkage} unsigned char *__sl_shared; {linkage} unsigned __sl_mutant;{selector}{same}\
             __attribute__((constructor(1000))) static void __sl_mark(void) {{ {marks}}}\n"
        )
    }

    /// Wraps the original, with the sites nested in it, in the choice between it and the arms.
    fn choose(&self, edits: &mut Edits, site: &Site, arms: &[usize], is_tagged: bool) {
        let marker = |tag: Tag| if is_tagged { tag.marker() } else { line_marker(&site.start) };
        let copy = |change| site.copy(&self.text, &site.range, self.steps.within(&site.range), change);
        let (first, count) = (site.first, site.changes.len());
        // Without optimization a call costs more than most sites do, so another site's mutant gets past without one.
        let is_original = match self.needs_guards {
            true => format!("!__sl_at({first}, {count})"),
            false => {
                format!("((__sl_mutant - {}u >= {count}u && __sl_mutant) || !__sl_at({first}, {count}))", first + 1)
            }
        };
        let is_statement = matches!(site.form, Form::Statement | Form::DeducedReturn);
        let (open, close) = conversion(&site.form);
        let site_tag = marker(Tag::Site(site.first));
        // The original comes first, so that a result type is deduced from it.
        let (before, mut after) = if is_statement {
            (format!("{{ if ({is_original}) {{ "), " } else {".to_owned())
        } else {
            let unassigned = matches!(
                site.form,
                Form::Temporary { assigned: false, .. } | Form::Construction { assigned: false, .. }
            );
            (format!("{site_tag}{}({is_original} ? {open}", if unassigned { "= " } else { "" }), close.to_owned())
        };
        for &index in arms {
            let code = copy(Some(&site.changes[index - site.first]));
            let arm = marker(Tag::Arm(index));
            let is_selected = format!("__sl_mutant == {}", index + 1);
            after += &if is_statement {
                format!("{arm}if ({is_selected}) {{ {code} }}")
            } else {
                let test = if arms.last() == Some(&index) { String::new() } else { format!("{is_selected} ? ") };
                let check =
                    if site.form == Form::SameType { self.same_type(&code, &copy(None)) } else { String::new() };
                // clang runs both arms of a `?:` if it can evaluate them, with the steps of a constexpr function.
                let opaque = if self.needs_guards && test.is_empty() { "(void)+__sl_mutant, " } else { "" };
                format!("{arm}: {test}({opaque}{check}{open}{code}{close})")
            };
        }
        after += if is_statement { " } }" } else { ")" };
        after += &line_marker(&site.end);
        edits.wrap(site.range.clone(), before, after);
    }

    /// The left operand of a comma, which compiles only if `?:` will convert neither expression.
    fn same_type(&self, mutated: &str, original: &str) -> String {
        match self.language {
            Language::Cpp => format!("(void)sizeof(__sl_same<__decltype(({mutated})), __decltype(({original}))>), "),
            Language::C => format!(
                "(void)sizeof(char[__builtin_types_compatible_p(__typeof__({mutated}), __typeof__({original})) ? 1 : -1]), "
            ),
        }
    }
}

pub(crate) fn line_marker(place: &Location) -> String {
    let file = place.file.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\n# {} \"{file}\"\n", place.line)
}

/// The text around each copy that gives them all one type, by the conversion that the site itself would apply.
fn conversion(form: &Form) -> (String, &'static str) {
    match form {
        Form::Condition => ("((".to_owned(), ") ? 1 : 0)"),
        Form::Effect => ("(void)(".to_owned(), ")"),
        Form::Temporary { like, assigned, braced } => {
            let (equals, brace) = (if *assigned { "= " } else { "" }, if *braced { "{" } else { "" });
            let close = if *braced { "}; __sl_value; })" } else { "; __sl_value; })" };
            (format!("__extension__ ({{ __typeof__({like}) __sl_value {equals}{brace}"), close)
        }
        Form::Construction { class, .. } => (class.clone(), ""),
        Form::SameType => ("(".to_owned(), ")"),
        Form::Statement | Form::DeducedReturn | Form::Single => (String::new(), ""),
    }
}
