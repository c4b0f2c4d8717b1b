//! Which function each call runs, and which functions have no other callers.
//!
//! Invariant: where a reference is uncertain or text is unreadable, callers are unknown and nothing is unused.

mod links;

use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Form, Signature, Traits};
use ir_analyzer_ir::{BodyId, BodyRef, Document, Operation, Region, SectionKind, Symbol};
use ir_analyzer_syntax::{Interner, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Flow, Options};
use links::Links;

#[derive(Debug)]
pub struct CallGraph {
    nodes: Vec<Node>,
    unused: Vec<Symbol>,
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
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    pub own: Sharing,
    pub calls: Vec<Sharing>,
}

impl Interface {
    /// Whether the body neither gets nor sends anything.
    pub fn is_isolated(&self) -> bool {
        self.calls.iter().chain([&self.own]).all(|sharing| *sharing == Sharing::default())
    }

    /// That of the same body, if it shared nothing with any other.
    pub fn isolated(&self) -> Interface {
        Interface { own: Sharing::default(), calls: vec![Sharing::default(); self.calls.len()] }
    }
}

#[derive(Debug, Default)]
struct Node {
    links: Links,
    callees: Vec<Option<BodyId>>,
    sites: Vec<CallSite>,
    callers: Callers,
    interface: Interface,
}

/// The mentions in a document. A section goes by the id of its body.
#[derive(Default)]
struct Mentions {
    sites: FxHashMap<Symbol, Vec<CallSite>>,
    taken: FxHashSet<Symbol>,
    names: FxHashSet<(BodyId, Name)>,
    unread_sections: FxHashSet<BodyId>,
}

impl CallGraph {
    /// `flows` has one for each body.
    pub fn new(document: &Document, flows: &[Arc<Flow>], options: &Options) -> CallGraph {
        let node = |body: BodyRef<'_>| {
            let links = Links::of(body, &flows[body.id.index()]);
            Node { callees: vec![None; links.callees.len()], links, ..Node::default() }
        };
        let nodes: Vec<Node> = document.bodies().map(node).collect();
        let has_assumptions = nodes.iter().any(|node| node.links.has_assumptions);
        let mut graph = CallGraph { nodes, unused: Vec::new(), has_assumptions };
        let mut mentions = Mentions::collect(document, &graph.nodes);
        for body in document.bodies() {
            let flow = &flows[body.id.index()];
            flow.functions().iter().for_each(|&op| graph.add_function(body, flow, op, &mut mentions, options));
        }
        for index in 0..graph.nodes.len() {
            let sharing = |callee: &Option<BodyId>| callee.map(|id| graph.interface(id).own).unwrap_or_default();
            graph.nodes[index].interface.calls = graph.nodes[index].callees.iter().map(sharing).collect();
        }
        graph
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

    /// Whether the graph stays as it is when `new` takes the place of `old`.
    pub(crate) fn survives(&self, old: BodyRef<'_>, new: BodyRef<'_>, flow: &Flow) -> bool {
        let is_leaf = |body: BodyRef<'_>| {
            body.children().is_empty() && body.regions().all(|region| body.symbols_in(region).next().is_none())
        };
        is_leaf(old) && is_leaf(new) && self.nodes[old.id.index()].links == Links::of(new, flow)
    }

    fn add_function(&mut self, holder: BodyRef<'_>, flow: &Flow, op: Operation, all: &mut Mentions, options: &Options) {
        let (symbol, signature) = (Symbol { body: holder.id, op }, holder.signature(op));
        let is_sound = !flow.is_faulty(op) && !flow.is_garbled() && signature.form != Form::ByShape;
        let Some(function) = signature.function.as_ref().filter(|_| is_sound) else { return };
        let linkage = Linkage::of(signature, holder.interner());
        let sites = all.sites.remove(&symbol).unwrap_or_default();
        let is_hidden = linkage == Linkage::Private && is_in_whole_table(holder, op) && !all.may_take(holder, op);
        if is_hidden && sites.is_empty() {
            self.unused.push(symbol);
        }
        let Some(body) = holder.region_at(op, 0).and_then(|region| holder.nested_body(region)) else { return };
        if linkage != Linkage::Replaceable {
            sites.iter().for_each(|site| self.nodes[site.body.index()].callees[site.index as usize] = Some(body.id));
        }
        let node = &mut self.nodes[body.id.index()];
        let is_regular = options.interprocedural && node.links.argument_count == Some(function.inputs.len());
        node.callers = match (is_hidden, sites.is_empty()) {
            (true, true) => Callers::Unused,
            (true, false) if is_regular => Callers::Known,
            _ => Callers::Unknown,
        };
        let returns_fit = node.links.returns.fits(function.results.len());
        let results = is_regular && returns_fit && linkage != Linkage::Replaceable && !sites.is_empty();
        node.interface.own = Sharing { callers: node.callers == Callers::Known, results };
        node.sites = sites;
    }
}

impl Mentions {
    fn collect(document: &Document, nodes: &[Node]) -> Mentions {
        let mut mentions = Mentions::default();
        for (body, Node { links, .. }) in document.bodies().zip(nodes) {
            let section = body.section().body;
            for (index, callee) in (0..).zip(&links.callees) {
                if let Some(callee) = callee {
                    mentions.sites.entry(*callee).or_default().push(CallSite { body: body.id, index });
                }
            }
            mentions.taken.extend(&links.taken);
            mentions.names.extend(links.names.iter().map(|&name| (section, name)));
            mentions.unread_sections.extend(links.may_mention_anything.then_some(section));
        }
        mentions
    }

    /// Whether something other than a direct call may mention the function.
    fn may_take(&self, holder: BodyRef<'_>, op: Operation) -> bool {
        let section = holder.section().body;
        self.unread_sections.contains(&section)
            || self.taken.contains(&Symbol { body: holder.id, op })
            || holder.symbol_name(op).is_none_or(|name| self.names.contains(&(section, name)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Linkage {
    Private,
    Public,
    /// The linker may pick another definition.
    Replaceable,
}

impl Linkage {
    fn of(signature: &Signature, interner: &Interner) -> Linkage {
        let is = |attribute, keywords: &[&str]| {
            let value = signature.attribute(interner, attribute);
            value.is_some_and(|value| interner.keywords(value).any(|keyword| keywords.contains(&keyword)))
        };
        let has_linkage = signature.def.as_ref().is_some_and(|def| def.slot("linkage").is_some());
        let linkage = if has_linkage { "linkage" } else { "llvm.linkage" };
        if is(linkage, &["weak", "linkonce", "extern_weak", "common"]) {
            Linkage::Replaceable
        } else if has_linkage && is(linkage, &["internal", "private"])
            || !has_linkage && is("sym_visibility", &["private"])
        {
            Linkage::Private
        } else {
            Linkage::Public
        }
    }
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
