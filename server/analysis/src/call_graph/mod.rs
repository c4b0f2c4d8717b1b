//! Which function each call runs, and which functions have no other callers.
//!
//! Invariant: callers are known only on evidence. The function is private, we know each of its attributes to be harmless, all
//! of its section is readable, and its name stands only in its definition and in direct calls.

mod globals;
mod inference;
mod linkage;
mod links;
mod memory;
mod mentions;
mod range_nodes;
mod spelled;

use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Form, Promises, Traits};
use ir_analyzer_ir::{BodyId, BodyRef, Document, Operation, Region, SectionKind, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::behavior::Summary;
use crate::flow::Declared;
use crate::fold::ConstantsInUse;
use crate::{DataflowOptions, Environment, Flow};
use globals::Usage;
use inference::Inference;
use linkage::Linkage;
use links::Links;
use mentions::{Named, WatchedNames};
use range_nodes::RangeNodes;

#[derive(Clone, Debug)]
pub struct CallGraph {
    /// Most edits that change what a function does leave these alone, so the graphs before and after share them.
    nodes: Arc<Vec<Node>>,
    /// For each body.
    inferences: Vec<Option<Inference>>,
    unused: Vec<Symbol>,
    watched: Arc<WatchedNames>,
    range_nodes: RangeNodes,
    /// Of the sections with preemptible symbols, those in which each still means its own definition.
    without_interposition: FxHashSet<BodyId>,
    has_assumptions: bool,
}

/// A call, by its place in [`Flow::calls`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub body: BodyId,
    pub index: u32,
}

/// Who may run a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Callers {
    /// Only its call sites.
    Known,
    /// Anyone. It is public, its address is taken, it is no function's, or we cannot tell.
    #[default]
    Unknown,
    /// It is private and nothing mentions it. It is analysed as if anyone could call it.
    Unused,
}

/// Which facts a function and its call sites tell each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sharing {
    /// Its callers are known, so it can rely on what they pass and on what they need.
    pub callers: bool,
    /// Its callers can rely on what it returns.
    pub results: bool,
}

/// All that the solver needs to know of the world outside a body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    pub own: Sharing,
    pub calls: SmallVec<[Sharing; 8]>,
    pub environment: Environment,
    /// Its assembly may read any argument from a register.
    pub is_naked: bool,
}

impl Interface {
    /// Whether the body neither gets nor sends anything.
    pub fn is_isolated(&self) -> bool {
        self.calls.iter().chain([&self.own]).all(|sharing| *sharing == Sharing::default())
    }

    /// That of the same body, if it shared nothing with any other.
    pub fn isolated(&self) -> Interface {
        Interface { own: Sharing::default(), calls: smallvec![Sharing::default(); self.calls.len()], ..*self }
    }
}

type Sites = SmallVec<[CallSite; 2]>;

#[derive(Clone, Debug, Default)]
struct Node {
    links: Links,
    callees: SmallVec<[Option<BodyId>; 2]>,
    sites: Sites,
    callers: Callers,
    interface: Interface,
    declared: Declared,
    /// Whether it is a function's, and each call runs just this body unless the dynamic linker swaps it.
    has_exact_linkage: bool,
    /// For a section: those of all its bodies.
    constants_in_use: ConstantsInUse,
}

/// A function whose text is read in full.
struct Function {
    symbol: Symbol,
    linkage: Linkage,
    sites: Sites,
}

impl CallGraph {
    /// `flows` has one for each body. `earlier` is any other document with its graph, and only saves work.
    pub fn new(
        document: &Document,
        flows: &[Arc<Flow>],
        options: &DataflowOptions,
        earlier: Option<(&Document, &CallGraph)>,
    ) -> CallGraph {
        let node = |body: BodyRef<'_>| {
            let links = Links::of(body, &flows[body.id.index()]);
            Node { callees: smallvec![None; links.callees.len()], links, ..Node::default() }
        };
        let nodes: Vec<Node> = document.bodies().map(node).collect();
        let has_assumptions = nodes.iter().any(|node| node.links.has_assumptions);
        let mut graph = CallGraph {
            inferences: vec![None; nodes.len()],
            nodes: Arc::new(nodes),
            unused: Vec::new(),
            watched: Arc::default(),
            range_nodes: RangeNodes::default(),
            without_interposition: FxHashSet::default(),
            has_assumptions,
        };
        let functions = graph.functions(document, flows);
        let hidden = graph.hidden_symbols(document, &functions, options, earlier);
        for function in functions {
            let is_hidden = hidden.contains(&function.symbol);
            graph.add_function(document, function, is_hidden, flows, options);
        }
        graph.infer(document);
        for body in document.bodies() {
            let sharing = |callee: &Option<BodyId>| callee.map(|id| graph.interface(id).own).unwrap_or_default();
            let calls = graph.nodes[body.id.index()].callees.iter().map(sharing).collect();
            graph.node_mut(body.id).interface.calls = calls;
            graph.add_surroundings(body);
            graph.node_mut(body.id).declared = graph.gather_declared(body, flows, &hidden, options);
        }
        graph
    }

    fn node_mut(&mut self, body: BodyId) -> &mut Node {
        &mut Arc::make_mut(&mut self.nodes)[body.index()]
    }

    /// The body that the call certainly runs.
    pub fn callee(&self, site: CallSite) -> Option<BodyId> {
        self.nodes[site.body.index()].callees[site.index as usize]
    }

    /// The direct calls of a body.
    pub fn call_sites(&self, body: BodyId) -> &[CallSite] {
        &self.nodes[body.index()].sites
    }

    pub fn callers(&self, body: BodyId) -> Callers {
        self.nodes[body.index()].callers
    }

    /// The private functions that nothing mentions, declarations included.
    pub fn unused_functions(&self) -> &[Symbol] {
        &self.unused
    }

    /// Whether assumptions are written on any function or call.
    pub(crate) fn has_assumptions(&self) -> bool {
        self.has_assumptions
    }

    pub(crate) fn interface(&self, body: BodyId) -> &Interface {
        &self.nodes[body.index()].interface
    }

    pub(crate) fn declared(&self, body: BodyId) -> &Declared {
        &self.nodes[body.index()].declared
    }

    /// The constant operations that stand anywhere in the section of `body`.
    pub(crate) fn constants_in_section(&self, body: BodyRef<'_>) -> ConstantsInUse {
        self.nodes[body.section().body.index()].constants_in_use
    }

    /// Whether an edit has left alone what the graph has read from the text itself: the mentions that decide whose callers are
    /// known, and the metadata that states ranges.
    pub(crate) fn has_same_text(&self, old: &Document, new: &Document) -> bool {
        self.watched.are_mentioned_alike(old, new) && self.range_nodes.are_same_in(new)
    }

    /// Whether the graph stays as it is when `new` takes the place of `old`, given the same mentions. What its function does
    /// may still differ: see [`CallGraph::inferred_anew`].
    pub(crate) fn survives(&self, old: BodyRef<'_>, new: BodyRef<'_>, flow: &Flow) -> bool {
        let is_leaf = |body: BodyRef<'_>| {
            body.children().is_empty() && body.regions().all(|region| body.symbols_in(region).next().is_none())
        };
        let node = &self.nodes[old.id.index()];
        is_leaf(old) && is_leaf(new) && node.links == Links::of(new, flow)
    }

    fn functions(&self, document: &Document, flows: &[Arc<Flow>]) -> Vec<Function> {
        let mut sites: FxHashMap<Symbol, Sites> = FxHashMap::default();
        for (body, node) in document.body_ids().zip(self.nodes.iter()) {
            for (index, callee) in (0..).zip(&node.links.callees) {
                if let Some(callee) = callee.filter(|callee| callee.fits) {
                    sites.entry(callee.symbol).or_default().push(CallSite { body, index });
                }
            }
        }
        let mut functions = Vec::new();
        for (holder, flow) in document.bodies().zip(flows).filter(|(_, flow)| !flow.is_garbled()) {
            let is_whole =
                !flow.functions().is_empty() && holder.section().kind == SectionKind::Plain && !holder.has_errors();
            for &op in flow.functions() {
                let (symbol, signature) = (Symbol { body: holder.id, op }, holder.signature(op));
                if !flow.is_faulty(op) && signature.form != Form::ByShape && signature.function.is_some() {
                    let linkage = Linkage::of(signature, holder.interner(), is_whole);
                    functions.push(Function { symbol, linkage, sites: sites.remove(&symbol).unwrap_or_default() });
                }
            }
        }
        functions
    }

    /// The functions that nothing but their call sites can reach, and the globals that nothing but reads can.
    fn hidden_symbols(
        &mut self,
        document: &Document,
        functions: &[Function],
        options: &DataflowOptions,
        earlier: Option<(&Document, &CallGraph)>,
    ) -> FxHashSet<Symbol> {
        let mut taken: FxHashMap<Symbol, usize> = FxHashMap::default();
        self.nodes.iter().flat_map(|node| &node.links.taken).for_each(|&symbol| *taken.entry(symbol).or_default() += 1);
        let mut by_section: FxHashMap<BodyId, Vec<Named>> = FxHashMap::default();
        for &Function { symbol, linkage, ref sites } in functions {
            let holder = document.body(symbol.body);
            let Some(name) = holder.symbol_name(symbol.op).map(|name| document.interner().text(name)) else { continue };
            let taken = taken.get(&symbol).copied().unwrap_or(0);
            let is_private = linkage == Linkage::Private && taken == 0 && is_in_whole_table(holder, symbol.op);
            let named = Named { symbol, name, users: sites.len() + taken, is_private };
            by_section.entry(holder.section().body).or_default().push(named);
        }
        let used_globals = self.nodes.iter().flat_map(|node| &node.links.globals);
        for (symbol, users) in globals::only_read(used_globals.clone().filter(|_| options.memory)) {
            let holder = document.body(symbol.body);
            let Some(name) = holder.symbol_name(symbol.op).map(|name| document.interner().text(name)) else { continue };
            let named = Named { symbol, name, users, is_private: is_in_whole_table(holder, symbol.op) };
            by_section.entry(holder.section().body).or_default().push(named);
        }
        let section_of = |body: BodyId| document.body(body).section().body;
        let unreadable = document.body_ids().zip(self.nodes.iter()).filter(|(_, node)| node.links.may_mention_anything);
        let unreadable: FxHashSet<BodyId> = unreadable.map(|(body, _)| section_of(body)).collect();
        let called = functions.iter().filter(|function| !function.sites.is_empty()).map(|function| function.symbol);
        let loaded = used_globals.map(|used| used.symbol);
        let preemptible = called.chain(loaded).filter(|&symbol| is_preemptible(document, symbol));
        let with_preemptible: FxHashSet<BodyId> = preemptible.map(|symbol| section_of(symbol.body)).collect();
        let (earlier, mut hidden) = (earlier.map(|(old, graph)| (old, &*graph.watched)), FxHashSet::default());
        for (section, named) in by_section {
            let found = Arc::make_mut(&mut self.watched).search(
                document.body(section),
                &named,
                with_preemptible.contains(&section),
                earlier,
            );
            self.without_interposition.extend(found.lacks_interposition.then_some(section));
            if !unreadable.contains(&section) {
                hidden.extend(found.only_called);
            }
        }
        hidden
    }

    fn may_be_interposed(&self, document: &Document, symbol: Symbol) -> bool {
        is_preemptible(document, symbol)
            && !self.without_interposition.contains(&document.body(symbol.body).section().body)
    }

    fn add_function(
        &mut self,
        document: &Document,
        function: Function,
        is_hidden: bool,
        flows: &[Arc<Flow>],
        options: &DataflowOptions,
    ) {
        let Function { symbol, mut linkage, sites } = function;
        let has_exact_linkage = linkage <= Linkage::Public;
        if self.may_be_interposed(document, symbol) {
            linkage = linkage.max(Linkage::Replaceable);
        }
        if is_hidden && sites.is_empty() {
            self.unused.push(symbol);
        }
        let holder = document.body(symbol.body);
        let body = holder.region_at(symbol.op, 0).and_then(|region| holder.nested_body(region));
        let Some((body, ty)) = body.zip(holder.signature(symbol.op).function.as_ref()) else { return };
        if linkage <= Linkage::Inexact {
            sites.iter().for_each(|site| self.node_mut(site.body).callees[site.index as usize] = Some(body.id));
        }
        let node = &mut Arc::make_mut(&mut self.nodes)[body.id.index()];
        let is_regular = options.interprocedural && node.links.argument_count == Some(ty.inputs.len());
        node.callers = match (is_hidden, sites.is_empty()) {
            (true, true) => Callers::Unused,
            (true, false) if is_regular => Callers::Known,
            _ => Callers::Unknown,
        };
        let returns_fit = node.links.returns.fits(ty.results.len());
        let results = is_regular && returns_fit && linkage <= Linkage::Public && !sites.is_empty();
        node.interface.own = Sharing { callers: node.callers == Callers::Known, results };
        node.interface.is_naked = linkage == Linkage::Naked;
        node.has_exact_linkage = has_exact_linkage;
        if options.memory && options.interprocedural && linkage <= Linkage::Public && !sites.is_empty() {
            self.inferences[body.id.index()] = Some(Inference::new(Summary::of(body, &flows[body.id.index()])));
        }
        node.sites = sites;
    }

    /// Attributes bind every definition that the linker may pick, so linkage does not matter here.
    fn gather_declared(
        &mut self,
        body: BodyRef<'_>,
        flows: &[Arc<Flow>],
        hidden: &FxHashSet<Symbol>,
        options: &DataflowOptions,
    ) -> Declared {
        let sound = |Symbol { body: holder, op }: Symbol| {
            flows[holder.index()].is_understood(op).then(|| body.document.body(holder).signature(op))
        };
        let memory = options.memory.then(|| memory::declared(body, &self.nodes[body.id.index()].links));
        let promises = self.useful_promises(body, |id| &flows[id.index()]);
        let mut declared = Declared { memory, promises, ..Declared::default() };
        if let Some(function) = body.owner().and_then(|(outer, op)| sound(Symbol { body: outer.id, op })) {
            declared.arguments.extend(function.stated_ranges.iter().filter(|range| range.argument.is_some()));
        }
        for (index, callee) in (0..).zip(&self.nodes[body.id.index()].links.callees) {
            let Some((callee, function)) = callee.and_then(|it| Some((it, sound(it.symbol)?))) else { continue };
            declared.has_second_return |= function.promises.contains(Promises::RETURNS_TWICE);
            let ranges = function.stated_ranges.iter().filter(|range| callee.fits && range.argument.is_none());
            declared.results.extend(ranges.map(|&range| (index, range)));
        }
        for used in &self.nodes[body.id.index()].links.globals {
            let is_constant = used.usage == Usage::Constant && (options.memory || used.is_literal);
            let is_trusted = sound(used.symbol).is_some() && !self.may_be_interposed(body.document, used.symbol);
            declared
                .globals
                .extend((is_trusted && (is_constant || hidden.contains(&used.symbol))).then_some(used.global));
        }
        for &node in &self.nodes[body.id.index()].links.range_nodes {
            declared.nodes.extend(self.range_nodes.get(body, node).map(|range| (node, range)));
        }
        declared
    }

    /// The body that holds `body` must have been given already.
    fn add_surroundings(&mut self, body: BodyRef<'_>) {
        let inherited = body.owner().map_or_else(
            || Environment::of_section(body),
            |(outer, op)| self.interface(outer.id).environment.inside(outer.signature(op), body.interner()),
        );
        let node = &mut Arc::make_mut(&mut self.nodes)[body.id.index()];
        node.interface.environment = inherited.covering(node.links.stated_environment);
        let own = node.links.constants_in_use;
        self.node_mut(body.section().body).constants_in_use.include(own);
    }
}

fn is_preemptible(document: &Document, symbol: Symbol) -> bool {
    document.body(symbol.body).signature(symbol.op).has(Traits::PREEMPTIBLE)
}

/// Whether `op` stands directly in a symbol table, and the text has all that can refer into that.
fn is_in_whole_table(holder: BodyRef<'_>, op: Operation) -> bool {
    let section = holder.section();
    let owner = holder.parent(op).map(|parent| (holder, parent)).or_else(|| holder.owner());
    let Some((outer, table)) = owner else { return section.kind == SectionKind::Plain };
    let root = holder.document.body(section.body);
    let top = root.entry_block(Region::ROOT).and_then(|block| root.operations_of(block).next());
    let is_whole =
        section.kind == SectionKind::Plain || top.is_some_and(|top| root.operation_name(top) == "builtin.module");
    is_whole && outer.signature(table).has(Traits::SYMBOL_TABLE)
}
