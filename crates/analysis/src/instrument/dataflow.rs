//! Definitions and uses. A place is an expression that names storage: a variable, field or element.

use tree_sitter::Node;

use super::Walker;
use crate::plan::{Kind, Slot, UNUSED};
use crate::symbols::Variable;
use crate::syntax::{children, contains, operator, qualified, without_parentheses};

/// The runtime's code for each arithmetic type of C: 1 signed, 2 unsigned, 3 floating, 4 plain `char`.
const C_TYPES: &str = "char:4,signed char:1,short:1,int:1,long:1,long long:1,_Bool:2,unsigned char:2,\
    unsigned short:2,unsigned:2,unsigned long:2,unsigned long long:2,float:3,double:3,long double:3,default:0";

/// The methods of standard containers that return an element.
const ACCESSORS: [&str; 4] = ["at", "front", "back", "top"];

impl<'a> Walker<'a, '_> {
    pub(super) fn variable(&self, node: Node<'_>) -> Option<Variable> {
        if let (Some(owner), name) = qualified(node, self.unit.text()) {
            return self.symbols.owned(owner, name);
        }
        let name = self.text(node);
        match self.locals.iter().rfind(|(local, _)| *local == name) {
            Some((_, variable)) => *variable,
            None => self.symbols.variable(name, self.class, node.start_byte()),
        }
    }

    /// Whether an expression reads a variable whose value the compiler cannot need.
    pub(super) fn varies(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "this" => true,
            "identifier" | "qualified_identifier" => self.variable(node).is_some_and(|variable| !variable.constant),
            "sizeof_expression" => false,
            _ => children(node).into_iter().any(|child| self.varies(child)),
        }
    }

    pub(super) fn is_place(&self, node: Node<'_>) -> bool {
        let node = without_parentheses(node);
        match (node.kind(), &children(node)[..]) {
            ("identifier" | "qualified_identifier", _) => self.variable(node).is_some_and(|variable| !variable.array),
            ("pointer_expression", &[pointer]) => {
                operator(node) == "*" && pointer.kind() != "this" && self.varies(pointer)
            }
            ("subscript_expression", &[base, _]) => self.varies(base),
            ("field_expression", &[base, field]) => {
                let reached = match operator(node) {
                    "." => self.is_place(base) || self.is_choice(base),
                    "->" => self.varies(base),
                    _ => false,
                };
                reached && field.kind() == "field_identifier" && self.symbols.has_address(self.text(field))
            }
            ("call_expression", &[callee, _]) if self.is_cpp() => {
                // A user's method of such a name may return nothing, or a copy.
                let method = callee.child_by_field_name("field").map(|field| self.text(field));
                method.is_some_and(|name| ACCESSORS.contains(&name) && !self.symbols.is_fixed(name))
                    && self.is_place(callee)
            }
            _ => false,
        }
    }

    /// Whether a place is a variable or a field of one, whose address takes no evaluation.
    fn is_named(node: Node<'_>) -> bool {
        match node.child_by_field_name("argument").map(without_parentheses) {
            Some(base) if node.kind() == "field_expression" => operator(node) == "." && Self::is_named(base),
            _ => matches!(node.kind(), "identifier" | "qualified_identifier"),
        }
    }

    /// Walks what is evaluated to find a place, without reading the place itself.
    pub(super) fn address(&mut self, node: Node<'a>) {
        let node = without_parentheses(node);
        match (node.kind(), &children(node)[..]) {
            ("identifier" | "qualified_identifier", _) => {}
            ("field_expression", &[base, _]) if operator(node) == "." => self.address(base),
            ("field_expression", &[pointer, ..]) => self.expression(pointer, false),
            ("pointer_expression", &[pointer]) if operator(node) == "*" => self.expression(pointer, false),
            ("subscript_expression", &[base, index]) => {
                self.base(base, true);
                self.expression(index, false);
            }
            ("call_expression", &[callee, arguments]) if self.is_place(node) => {
                self.address(callee);
                self.operands(arguments);
            }
            ("field_expression" | "subscript_expression", _) => {}
            _ if self.is_choice(node) && !self.is_quiet() => self.choose(node, &Self::address),
            _ => self.expression(node, false),
        }
    }

    /// Walks something whose elements are wanted. It is itself read only if it is `indexed` and a pointer.
    pub(super) fn base(&mut self, node: Node<'a>, indexed: bool) {
        let node = without_parentheses(node);
        // A row of a variable-length array cannot be passed to a template.
        let is_row = self.is_cpp() && node.kind() == "subscript_expression";
        if self.is_choice(node) && !self.is_quiet() {
            self.choose(node, &|walker, place| walker.base(place, indexed));
        } else if indexed && !is_row && self.is_place(node) {
            self.read(node, false);
        } else {
            self.address(node);
        }
    }

    fn use_site(&mut self, place: Node<'a>) -> Slot {
        let slot = self.slots(3);
        let arithmetic = self.variable(place).is_some_and(|variable| variable.arithmetic);
        self.site(Kind::Use { arithmetic }, slot, place.start_byte(), self.excerpt(place.byte_range()));
        slot
    }

    /// Probes a use. An object of class type counts only if the `whole` of it is meant.
    pub(super) fn read(&mut self, place: Node<'a>, whole: bool) {
        if !self.is_quiet() {
            let slot = self.use_site(place);
            self.touch(place, "0", slot, whole);
        }
    }

    /// Probes the expression `change`, which defines `target`, after reading it if it `reads`.
    pub(super) fn write(&mut self, change: Node<'a>, target: Node<'a>, reads: bool, discarded: bool) {
        // The block that keeps a value in C would end the life of a compound literal.
        let is_storage = self.is_place(target) || self.is_choice(target);
        if !is_storage || !discarded && !self.is_cpp() && contains(change, "compound_literal_expression") {
            return self.address(target);
        }
        let word = self.commit_after(change, target, discarded);
        self.target(target, word, reads);
    }

    /// Records a definition once `change` is evaluated, at the address that [`Self::target`] leaves in the frame.
    pub(super) fn commit_after(&mut self, change: Node<'a>, target: Node<'a>, discarded: bool) -> usize {
        let (word, slot) = (self.words(2), self.slots(1));
        let held = format!("__sl_f + {word}, {slot}");
        let (before, after) = match (discarded, self.is_cpp()) {
            (true, _) => ("((void)(".to_owned(), format!("), __sl_commit({held}))")),
            (false, true) => (format!("__sl_then({held}, "), ")".to_owned()),
            (false, false) => {
                ("(__extension__({ __auto_type __sl_v = (".to_owned(), format!("); __sl_commit({held}); __sl_v; }}))"))
            }
        };
        self.output.edits.wrap(change.byte_range(), before, after);
        let text = format!("{} in {}", self.excerpt(target.byte_range()), self.excerpt(change.byte_range()));
        self.site(Kind::Definition, slot, target.start_byte(), text);
        word
    }

    pub(super) fn target(&mut self, target: Node<'a>, word: usize, reads: bool) {
        let target = without_parentheses(target);
        if self.is_choice(target) {
            return self.choose(target, &|walker, place| walker.target(place, word, reads));
        }
        let slot = if reads { self.use_site(target) } else { UNUSED };
        self.touch(target, &format!("__sl_f + {word}"), slot, true);
    }

    /// Shows a place to the runtime, which notes a use in `slot` and leaves the address at `held`.
    fn touch(&mut self, place: Node<'a>, held: &str, slot: Slot, whole: bool) {
        let (before, after) = if self.is_cpp() {
            (format!("__sl_place({held}, {slot}, {whole}, "), ")".to_owned())
        } else {
            // The comma turns an array into a pointer, which is how one is told from the other.
            let value = "((void)0, *__sl_p)";
            let size = format!("__builtin_types_compatible_p(__typeof__(*__sl_p), __typeof__{value}) * sizeof{value}");
            let touch =
                format!("__sl_touch({held}, {slot}, (const void *)__sl_p, {size}, _Generic({value}, {C_TYPES}))");
            ("(*__extension__({ __auto_type __sl_p = &(".to_owned(), format!("); {touch}; __sl_p; }}))"))
        };
        if Self::is_named(place) {
            let name = crate::syntax::one_line(self.text(place));
            // Its address is taken in C, since evaluating a volatile variable would read it.
            let ampersand = if self.is_cpp() { "" } else { "&" };
            self.hoisted += &format!("(void){ampersand}{before}{name}{after}, ");
        } else {
            self.output.edits.wrap(place.byte_range(), before, after);
            self.address(place);
        }
    }
}
