//! Writes the probes of one function and builds its control-flow graph, in one walk.
//!
//! Each call of a probed function has an array of its own, the frame. Its first word is the edge
//! that control is on, which the next statement to start marks as taken; so an edge out of a
//! statement that crashes or throws stays uncovered. The next two follow the acyclic path, the fourth
//! leads to the call's variables, and the others hold the state of the loops, decisions and assignments in progress.

mod choices;
mod dataflow;
mod decisions;
mod declarations;
mod expressions;
mod jumps;
mod leftovers;
mod loops;
mod statements;

use std::ops::Range;

use suitelab_model::details::Skipped;
use tree_sitter::Node;

use self::jumps::Dispatch;
use crate::graph::{Builder, ENTRY, Loose};
use crate::paths::Numbering;
use crate::pieces::{Part, tag};
use crate::plan::{FunctionPlan, Kind, Site, Slot, UNUSED};
use crate::symbols::{Symbols, Variable};
use crate::syntax::one_line;
use crate::{Edits, Function, Language, Location, Unit};

/// The most characters of source that describe a requirement.
const MAX_TEXT: usize = 120;

/// The words at the start of the frame that the runtime keeps for itself.
const FRAME_HEAD: usize = 4;

/// The probes of a function and of the lambdas and local classes in it.
#[derive(Debug, Default)]
pub(crate) struct Instrumented {
    pub(crate) plans: Vec<FunctionPlan>,
    pub(crate) edits: Edits,
    pub(crate) skipped: Vec<Skipped>,
    /// The code that `skipped` speaks of.
    listed: Vec<Range<usize>>,
    pub(crate) next_slot: Slot,
}

impl Instrumented {
    fn skip(&mut self, unit: &Unit, function: &str, node: Node<'_>, reason: &str) {
        let Location { file, line, .. } = unit.locate(node.start_byte());
        self.skipped.push(Skipped { file, line, function: function.to_owned(), reason: reason.to_owned() });
        self.listed.push(node.byte_range());
    }
}

/// Probes `function` with the slots from `first_slot` on.
pub(crate) fn instrument(unit: &Unit, symbols: &Symbols<'_>, function: &Function, first_slot: Slot) -> Instrumented {
    let mut output = Instrumented { next_slot: first_slot, ..Instrumented::default() };
    let class = function.name.rsplit("::").nth(1).and_then(|class| class.split('<').next()).unwrap_or_default();
    let head = Head { name: function.name.clone(), start: function.head, class, visible: Vec::new() };
    Walker::run(unit, symbols, &mut output, head, unit.body(function));
    output.list_leftovers(unit, &function.name, unit.body(function));
    output
}

/// A name in scope. It has no variable if its storage is not followed.
type Local<'a> = (&'a str, Option<Variable>);

/// What is known of a function before its body is read.
struct Head<'a> {
    name: String,
    start: usize,
    class: &'a str,
    visible: Vec<Local<'a>>,
}

/// A loop or `switch` that the walk is inside.
#[derive(Default)]
struct Enclosing {
    breaks: Vec<Loose>,
    continues: Vec<Loose>,
    /// The frame word that a `break` must set.
    break_flag: Option<usize>,
    switch: Option<Switch>,
}

struct Switch {
    node: usize,
    /// Stands for the edge in the frame until an arm is reached.
    marker: Slot,
    /// The labels read since the last statement.
    labels: Vec<String>,
    has_default: bool,
}

/// A statement's node in the graph, and its counter.
#[derive(Clone, Copy)]
struct Step {
    node: usize,
    slot: Slot,
}

struct Walker<'a, 'o> {
    unit: &'a Unit,
    symbols: &'a Symbols<'a>,
    output: &'o mut Instrumented,
    name: String,
    class: &'a str,
    locals: Vec<Local<'a>>,
    sites: Vec<Site>,
    graph: Builder,
    enclosing: Vec<Enclosing>,
    try_depth: usize,
    /// The line of the current statement.
    line: u32,
    /// Probes to run before the current expression, each followed by a comma.
    hoisted: String,
    frame_used: usize,
    frame_size: usize,
    /// Whether it has variables, whose history must end with the call.
    has_storage: bool,
    /// Whether it has declared a type that C++98 allows as no template's argument.
    has_local_class: bool,
    dispatch: Option<Dispatch<'a>>,
    /// The first byte of the statement or body that the walk is in.
    piece: usize,
}

impl<'a> Walker<'a, '_> {
    fn run(unit: &'a Unit, symbols: &'a Symbols<'a>, output: &mut Instrumented, head: Head<'a>, body: Node<'a>) {
        let result = unit.result(body).filter(|_| unit.is_one_expression(body));
        if unit.omits(body) || result.and_then(|result| result.parent()).is_some_and(|statement| unit.omits(statement))
        {
            return output.listed.extend(body.parent().into_iter().chain([body]).map(|node| node.byte_range()));
        }
        if unit.is_one_expression(body) && result.is_none() {
            return output.skip(unit, &head.name, body, "in C++11, no probe can stand in this constexpr function");
        }
        let (entry, first_edge, order) = (output.next_slot, output.next_slot + 1, output.plans.len());
        output.next_slot += 2;
        let mut walker = Walker {
            unit,
            symbols,
            output,
            name: head.name,
            class: head.class,
            locals: head.visible,
            sites: Vec::new(),
            graph: Builder::new(entry),
            enclosing: Vec::new(),
            try_depth: 0,
            line: 0,
            hoisted: String::new(),
            frame_used: FRAME_HEAD,
            frame_size: FRAME_HEAD,
            has_storage: false,
            has_local_class: false,
            dispatch: None,
            piece: body.start_byte(),
        };
        walker.site(Kind::Function, entry, head.start, walker.name.clone());
        walker.site(Kind::Line, entry, head.start, walker.excerpt(head.start..body.start_byte()));
        walker.graph.open = vec![walker.graph.edge(ENTRY, "", first_edge)];
        if unit.is_tagged {
            walker.output.edits.wrap(body.byte_range(), tag(walker.piece), "");
        }
        let first = format!("__sl_node(__sl_f, {entry}, {first_edge}), {}", walker.parameters(head.start, body));
        match result {
            Some(result) => walker.one_expression(result, &first),
            None => walker.statements(body, &first),
        }

        let Walker { name, mut sites, graph, output, .. } = walker;
        sites.sort_by_key(|site| site.position);
        let graph = graph.finish();
        let paths = Numbering::of(&graph);
        if paths.is_none() {
            let Location { file, line, .. } = unit.locate(head.start);
            let reason = "`path` leaves out a function of 2^64 or more acyclic paths".to_owned();
            output.skipped.push(Skipped { file, line, function: name.clone(), reason });
        }
        output.plans.insert(order, FunctionPlan { name, sites, graph, paths });
    }

    /// Probes a function's body, and starts it with the frame and the probes `first`.
    fn statements(&mut self, body: Node<'a>, first: &str) {
        self.dispatch = self.dispatch_of(body);
        self.block(body);
        self.close_dispatch();
        // Nothing may run after a call that must be a tail call.
        let leaves = self.has_storage && !self.text(body).contains("musttail");
        let cleanup = if leaves { "__attribute__((__cleanup__(__sl_leave)))" } else { "" };
        let start = format!("unsigned long __sl_f[{}] {cleanup} = {{0}};{}", self.frame_size, as_statement(first));
        let end = format!("__sl_node(__sl_f, {UNUSED}, {UNUSED});");
        self.output.edits.wrap(self.unit.opening(body), "", start);
        self.output.edits.wrap(body.end_byte() - 1..body.end_byte(), end, "");
    }

    /// Probes a body that must stay one `return`. A temporary lends it a frame until the expression ends.
    fn one_expression(&mut self, result: Node<'a>, first: &str) {
        let statement = result.parent().unwrap_or(result);
        let step = self.step(statement.byte_range(), true);
        let around = self.output.edits.reserve(result.byte_range());
        self.enter(statement.start_byte(), result.byte_range());
        let uses = self.collect(|walker| walker.expression(result, false));
        let frame = format!("__sl_frame<{}>()", self.frame_size);
        let before = format!("(__builtin_is_constant_evaluated() ? (void)0 : (void){frame}, {first}");
        let before = before + &self.end_at_exit(step) + &uses;
        self.output.edits.fill(around, before, ")");
    }

    /// Notes that the walk is in the piece that starts at this byte, and returns the one that it was in.
    fn enter(&mut self, piece: usize, range: Range<usize>) -> usize {
        if self.unit.is_tagged {
            self.output.edits.wrap(range, tag(piece), tag(self.piece));
        }
        std::mem::replace(&mut self.piece, piece)
    }

    /// Whether the variables and conditions of the current piece take no probes.
    fn is_quiet(&self) -> bool {
        self.unit.omitted.contains(&(self.piece, Part::Inside))
    }

    /// Probes a lambda or a local class's method as a function of its own.
    fn nested_function(&mut self, name: &str, start: usize, body: Node<'a>, visible: Vec<Local<'a>>) {
        let head = Head { name: format!("{}::{name}", self.name), start, class: self.class, visible };
        if self.unit.is_tagged {
            self.output.edits.wrap(body.byte_range(), "", tag(self.piece));
        }
        Walker::run(self.unit, self.symbols, self.output, head, body);
    }

    fn is_cpp(&self) -> bool {
        self.unit.language() == Language::Cpp
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        &self.unit.text()[node.byte_range()]
    }

    fn excerpt(&self, range: Range<usize>) -> String {
        let mut text = one_line(&self.unit.text()[range]);
        if let Some((cut, _)) = text.char_indices().nth(MAX_TEXT) {
            text.replace_range(cut.., "...");
        }
        text
    }

    fn slots(&mut self, count: usize) -> Slot {
        self.output.next_slot += count;
        self.output.next_slot - count
    }

    /// Takes words of the frame until the current statement ends.
    fn words(&mut self, count: usize) -> usize {
        self.frame_used += count;
        self.frame_size = self.frame_size.max(self.frame_used);
        self.frame_used - count
    }

    fn site(&mut self, kind: Kind, slot: Slot, position: usize, text: String) {
        self.sites.push(Site { kind, slot, location: self.unit.locate(position), text, position });
    }

    fn skip(&mut self, node: Node<'_>, reason: &str) {
        self.output.skip(self.unit, &self.name, node, reason);
    }

    /// Adds a statement to the graph. One without code, such as `while (1)`, makes no line executable.
    fn step(&mut self, range: Range<usize>, has_code: bool) -> Step {
        let (slot, text) = (self.slots(1), self.excerpt(range.clone()));
        if has_code {
            self.site(Kind::Line, slot, range.start, text.clone());
        }
        self.site(Kind::Statement, slot, range.start, text);
        self.line = self.unit.locate(range.start).line;
        Step { node: self.graph.node(slot), slot }
    }

    /// Opens the only edge out of `step`, and returns the probe that starts it.
    fn go_on(&mut self, step: Step, label: &str) -> String {
        let edge = self.slots(1);
        self.graph.open = vec![self.graph.edge(step.node, label, edge)];
        step.probe(edge)
    }
}

impl Step {
    fn probe(self, edge: Slot) -> String {
        format!("__sl_node(__sl_f, {}, {edge}), ", self.slot)
    }
}

/// A list of probes as a statement.
fn as_statement(probes: &str) -> String {
    probes.strip_suffix(", ").map(|probes| format!(" {probes}; ")).unwrap_or_default()
}
