//! Makes a [`Version`] from a function of a document.

use cranelift_entity::{EntityRef, PrimaryMap};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::structure::interior;
use ir_analyzer_ir::{Block, BodyId, BodyRef, Definition, Document, Operation, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::form::Forms;
use super::location::Locations;
use super::{Input, Keys, Node, NodeId, Source, Statement, Version, hash, keys};

impl Version {
    /// That of the first of `functions`. The others count as its last children, so that code can be followed into them.
    pub fn of(document: Document, functions: &[(BodyId, Operation)]) -> Version {
        let mut reader = Reader::default();
        let add = |&(body, op): &(BodyId, Operation)| reader.add_operation(document.body(body), op, NodeId::ROOT);
        let functions = functions.iter().map(add).collect();
        reader.nodes[NodeId::ROOT].last = NodeId::new(reader.nodes.len() - 1);
        let is_excerpt = reader.nodes.values().nth(1).is_some_and(|node| document.body(node.body).is_excerpt());
        for id in reader.nodes.keys() {
            reader.connect(document.body(reader.nodes[id].body), id);
        }
        let mut version = Version { document, functions, is_excerpt, nodes: reader.nodes };
        keys::complete(&mut version);
        version
    }
}

#[derive(Default)]
struct Reader {
    nodes: PrimaryMap<NodeId, Node>,
    ids: FxHashMap<(BodyId, Statement), NodeId>,
    openers: FxHashMap<(BodyId, Block), NodeId>,
    ends: FxHashMap<(BodyId, Block), NodeId>,
    forms: Forms,
    locations: Locations,
}

impl Reader {
    /// The parser limits how deep this recurses.
    fn add_operation(&mut self, body: BodyRef, op: Operation, parent: NodeId) -> NodeId {
        let id = self.add(body, Statement::Operation(op), parent);
        for block in body.successors(op).flatten() {
            self.openers.entry((body.id, block)).or_insert(id);
        }
        for (inner, region) in body.regions_of(op).map(|region| interior(body, region)) {
            self.openers.extend(inner.entry_block(region).map(|entry| ((inner.id, entry), id)));
            inner.blocks_of(region).iter().for_each(|&block| self.add_block(inner, block, id));
        }
        self.nodes[id].last = NodeId::new(self.nodes.len() - 1);
        id
    }

    fn add_block(&mut self, body: BodyRef, block: Block, parent: NodeId) {
        let phis = body.arguments(block).filter(|&value| body.has_own_statement(value));
        let mut added: Vec<NodeId> = phis.map(|phi| self.add(body, Statement::Phi(phi), parent)).collect();
        let is_code = |&op: &Operation| !body[op].is_implied && !body.signature(op).has(Traits::DEBUG_RECORD);
        added.extend(body.operations_of(block).filter(is_code).map(|op| self.add_operation(body, op, parent)));
        if let Some(&end) = added.last() {
            self.ends.insert((body.id, block), end);
            added.iter().for_each(|&id| self.nodes[id].block_end = end);
        }
    }

    fn add(&mut self, body: BodyRef, statement: Statement, parent: NodeId) -> NodeId {
        let (form, result) = match statement {
            Statement::Operation(op) => (self.forms.of_operation(body, op), body.results(op).get(0)),
            Statement::Phi(value) => {
                (self.forms.of_phi(body.interner(), body[value].ty, body.arrivals_of(value).len()), Some(value))
            }
        };
        let location = match (body.document.language().metadata(), statement) {
            (Some(nodes), Statement::Operation(op)) => self.locations.of_statement(nodes, body, body.header_span(op)),
            (Some(nodes), Statement::Phi(value)) => {
                body.statement_span(value).and_then(|span| self.locations.of_statement(nodes, body, span))
            }
            (None, Statement::Operation(op)) => {
                body[op].location.expand().and_then(|written| self.locations.of_attribute(body, written))
            }
            (None, Statement::Phi(_)) => None,
        };
        let id = self.nodes.next_key();
        self.ids.insert((body.id, statement), id);
        self.nodes.push(Node {
            body: body.id,
            statement,
            form,
            parent,
            last: id,
            block_end: id,
            inputs: SmallVec::new(),
            targets: SmallVec::new(),
            successors: SmallVec::new(),
            users: SmallVec::new(),
            far_users: SmallVec::new(),
            symbols: 0,
            lasting_name: result.and_then(|value| lasting_name(body, value)),
            location,
            computes: false,
            keys: Keys::default(),
        })
    }

    fn connect(&mut self, body: BodyRef, id: NodeId) {
        let operands: SmallVec<[Option<Use>; 8]> = match self.nodes[id].statement {
            Statement::Phi(value) => body.arrivals_of(value).iter().map(|arrival| arrival.operand).collect(),
            Statement::Operation(op) => {
                let opener = |block: Block| self.openers.get(&(body.id, block)).copied();
                self.nodes[id].targets = body.successors(op).flatten().filter_map(opener).collect();
                let end = |block: Block| self.ends.get(&(body.id, block)).copied();
                self.nodes[id].successors = body.successors(op).flatten().filter_map(end).collect();
                self.nodes[id].symbols = self.symbols(body, op);
                body.operands(op).filter(|&operand| body.phi_fed_by(operand).is_none()).map(Some).collect()
            }
        };
        for operand in operands {
            let source = operand.and_then(|operand| self.source(body, body.used_value(operand)?));
            let source = source.unwrap_or(Source::Undefined);
            self.nodes[id].inputs.push(Input { operand, source, far_source: source });
            if let Some(definition) = source.node().filter(|&it| self.nodes[it].users.last() != Some(&id)) {
                self.nodes[definition].users.push(id);
            }
        }
    }

    fn source(&mut self, body: BodyRef, value: Value) -> Option<Source> {
        let node = |statement: Statement| self.ids.get(&(body.id, statement)).copied();
        Some(match body[value].definition {
            Definition::Result(op) if body[op].is_implied => {
                Source::Literal(hash((self.forms.of_operation(body, op).label(), self.symbols(body, op))))
            }
            Definition::Result(op) => {
                Source::Result(node(Statement::Operation(op))?, body.results(op).index_of(value)? as u32)
            }
            Definition::Argument(_) if body.has_own_statement(value) => Source::Result(node(Statement::Phi(value))?, 0),
            Definition::Argument(block) => {
                Source::Argument(*self.openers.get(&(body.id, block))?, body.arguments(block).index_of(value)? as u32)
            }
        })
    }

    /// Those of its literals count too, since a callee may be one.
    fn symbols(&mut self, body: BodyRef, op: Operation) -> u64 {
        let definitions = body.operands(op).filter_map(|operand| body.defining_operation(body.used_value(operand)?));
        let holders = definitions.filter(|&definition| body[definition].is_implied).take(1).chain([op]);
        let references = holders.flat_map(|holder| &body.signature(holder).symbol_references);
        references.fold(0, |all, &reference| hash((all, self.forms.attribute(body.interner(), reference))))
    }
}

fn lasting_name(body: BodyRef, value: Value) -> Option<u64> {
    let name = body.interner().text(body[value].name);
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    (body.document.spelling().conventions().lasting_names && !is_number).then(|| hash(name))
}
