//! Finds every place that names a value or a block of a function, other than its definition.

use ir_analyzer_ir::{Block, BodyRef, StatementKind, Use};
use ir_analyzer_syntax::{MentionKind, Namespace, Span, Type};
use rustc_hash::FxHashMap;

use super::namesakes::Namesakes;
use super::{Local, bare_name, definition_span, locals};

pub(super) struct Mention<'a> {
    pub span: Span,
    pub namespace: Namespace,
    /// The bare name that the text has.
    pub name: &'a str,
    /// `None` if it is undefined.
    pub local: Option<Local>,
    /// The type that an operand must have, if that is known.
    pub ty: Option<Type>,
    pub is_comment: bool,
    /// Whether it is written without its sigil.
    pub is_bare: bool,
}

struct Search<'a> {
    body: BodyRef<'a>,
    /// The last definition of each name, of a value or else of a block.
    by_name: [FxHashMap<&'a str, Local>; 2],
    /// For a block and a name, the block of that name which branches to it. Two may have come to share a number.
    origins: FxHashMap<(Block, &'a str), Block>,
    found: Vec<Mention<'a>>,
}

pub(super) fn find(body: BodyRef<'_>) -> Vec<Mention<'_>> {
    let mut search = Search {
        body,
        by_name: Default::default(),
        origins: FxHashMap::default(),
        found: Vec::with_capacity(body.uses().len()),
    };
    for local in locals(body) {
        search.by_name[usize::from(matches!(local, Local::Block(_)))].insert(bare_name(body, local), local);
    }
    search.add_linked();
    search.add_unlinked();
    search.add_tallied();
    search.add_addresses();
    search.add_comments();
    search.found
}

impl<'a> Search<'a> {
    fn add_linked(&mut self) {
        let body = self.body;
        let namesakes = Namesakes::of(body);
        for operand in body.uses() {
            let is_written = |&value: &_| body.defining_operation(value).is_none_or(|op| !body[op].is_implied);
            if let Some(value) = body.used_value(operand).filter(is_written) {
                let ty = operand_type(body, operand);
                self.add(body.use_span(operand), Local::Value(namesakes.meant_by_use(operand, ty, value))).ty = ty;
            }
        }
        for (from, last) in body.blocks().filter_map(|block| Some((block, body.last_operation(block)?))) {
            for (span, to) in body.successor_spans(last).zip(body.successors(last)) {
                let Some(to) = to.map(|to| namesakes.meant_by_branch(from, to)) else { continue };
                self.add(span, Local::Block(to));
                self.origins.insert((to, bare_name(body, Local::Block(from))), from);
            }
        }
        for entry in body.arrivals() {
            let Some(linked) = entry.from else { continue };
            let edge = (body.defining_block(entry.argument), bare_name(body, Local::Block(linked)));
            self.add(body.mention_span(entry.block_place), Local::Block(*self.origins.get(&edge).unwrap_or(&linked)));
        }
    }

    /// Those in text that has an error, or that the linker has no use for, go by their names.
    fn add_unlinked(&mut self) {
        let body = self.body;
        let mut placed = Vec::from_iter(self.found.iter().map(|mention| mention.span));
        placed.extend(body.block_addresses().iter().map(|address| body.mention_span(address.place)));
        placed.extend(body.blocks().filter_map(|block| definition_span(body, Local::Block(block))));
        placed.sort_unstable();
        let undefined = body.uses().filter(|&operand| body.used_value(operand).is_none());
        let types: FxHashMap<Span, Type> =
            undefined.filter_map(|operand| Some((body.use_span(operand), operand_type(body, operand)?))).collect();
        let all = body.document.mentions_in(body.span());
        for mention in all.filter(|it| matches!(it.kind, MentionKind::Operand { .. } | MentionKind::Block)) {
            if placed.binary_search(&mention.span).is_ok() {
                continue;
            }
            let (span, name, namespace) = (mention.span, body.interner().text(mention.name), mention.kind.namespace());
            // An operand of a broken instruction may be a label.
            let is_unread = || body.operation_at(span.start).is_none_or(|op| !body.signature(op).is_understood());
            let as_block = || self.named(Namespace::Block, name).filter(|_| is_unread());
            let (local, ty) = (self.named(namespace, name).or_else(as_block), types.get(&span).copied());
            self.found.push(Mention { span, namespace, name, local, ty, is_comment: false, is_bare: false });
        }
    }

    /// The parser keeps nothing of `uselistorder i32 %5, { 1, 0 }`. A name before the last is that of a type.
    fn add_tallied(&mut self) {
        let (body, document) = (self.body, self.body.document);
        if !body.side_tables().has_tally {
            return;
        }
        for statement in document.statements_in(body.span()).filter(|it| it.kind == StatementKind::Other) {
            let mut last = None;
            document.spelling().spelled_names(&document.slice(statement.span), Namespace::Value, &mut |name| {
                let local = self.named(Namespace::Value, &name.bare).or(self.named(Namespace::Block, &name.bare));
                last = local.map(|local| (name.span.plus(statement.span.start), local));
            });
            if let Some((span, local)) = last {
                self.add(span, local);
            }
        }
    }

    /// These may stand anywhere in the section.
    fn add_addresses(&mut self) {
        let body = self.body;
        let Some(function) = body.owner().and_then(|(outer, op)| outer.symbol_name(op)) else { return };
        let section = body.document.body(body.section().body);
        for other in std::iter::once(section).chain(section.children().map(|id| body.document.body(id))) {
            for address in other.block_addresses().iter().filter(|address| address.function == function) {
                self.add_label(other.mention_span(address.place), body.interner().text(address.label));
            }
        }
    }

    fn add_comments(&mut self) {
        let body = self.body;
        for block in body.blocks() {
            let notes = body.document.spelling().block_notes(body, block);
            for (span, name) in notes.predecessors {
                let name = body.interner().text(name);
                let origin = self.origins.get(&(block, name)).map(|&from| Local::Block(from));
                let mention = self.add_label(span, name);
                (mention.local, mention.is_comment) = (origin.or(mention.local), true);
            }
            if let Some((span, name)) = notes.own_number {
                let mention = self.add_label(span, body.interner().text(name));
                (mention.local, mention.is_comment, mention.is_bare) = (Some(Local::Block(block)), true, true);
            }
        }
    }

    fn add(&mut self, span: Span, local: Local) -> &mut Mention<'a> {
        let namespace = if matches!(local, Local::Block(_)) { Namespace::Block } else { Namespace::Value };
        let (name, local) = (bare_name(self.body, local), Some(local));
        self.found.push_mut(Mention { span, namespace, name, local, ty: None, is_comment: false, is_bare: false })
    }

    fn add_label(&mut self, span: Span, name: &'a str) -> &mut Mention<'a> {
        let (namespace, local) = (Namespace::Block, self.named(Namespace::Block, name));
        self.found.push_mut(Mention { span, namespace, name, local, ty: None, is_comment: false, is_bare: false })
    }

    fn named(&self, namespace: Namespace, name: &str) -> Option<Local> {
        self.by_name[usize::from(namespace == Namespace::Block)].get(name).copied()
    }
}

fn operand_type(body: BodyRef, operand: Use) -> Option<Type> {
    let user = body.user(operand);
    let ty = *body.signature(user).operand_types.get(body.operands(user).index_of(operand)?)?;
    (ty != Type::UNKNOWN).then_some(ty)
}
