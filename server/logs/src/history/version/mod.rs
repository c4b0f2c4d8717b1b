//! One version of a function as a flat table of its operations, in the order of the text.
//!
//! Invariant: two versions come from different documents, whose interned ids mean nothing to each other. So all that the
//! matcher compares is a hash of printed text.

mod form;
mod keys;
mod location;
mod read;

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use ir_analyzer_ir::structure::owner_of;
use ir_analyzer_ir::{BodyId, BodyRef, Definition, Document, Operation, Target, Use, Value};
use ir_analyzer_syntax::Span;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub(super) use form::{Form, bare_text};
pub(super) use keys::Keys;
pub(super) use location::Location;

/// An operation or a `phi` of one [`Version`]. Parents come before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(u32);
entity_impl!(NodeId);

impl NodeId {
    /// The function itself.
    pub const ROOT: NodeId = NodeId(0);
}

pub(super) struct Version {
    pub document: Document,
    /// Their nodes, from [`NodeId::ROOT`] on.
    pub functions: Vec<NodeId>,
    /// Whether it has only some blocks of its function, in any order, and lacks the values of the others.
    pub is_excerpt: bool,
    nodes: PrimaryMap<NodeId, Node>,
}

pub(super) struct Node {
    pub body: BodyId,
    pub statement: Statement,
    pub form: Rc<Form>,
    /// The root is its own parent.
    pub parent: NodeId,
    /// The last node that it encloses, or else itself.
    pub last: NodeId,
    /// The last node directly in its block.
    pub block_end: NodeId,
    pub inputs: SmallVec<[Input; 2]>,
    /// For each block that it may jump to, the first node that does.
    pub targets: SmallVec<[NodeId; 2]>,
    /// The same blocks, each by its last node.
    pub successors: SmallVec<[NodeId; 2]>,
    /// Those that use a result, or an argument of a block that it opens. In the order of the text.
    pub users: SmallVec<[NodeId; 2]>,
    /// The same through operations that only carry a value, where that gives other users.
    pub far_users: SmallVec<[NodeId; 2]>,
    /// Of the symbols that it names, such as a callee.
    pub symbols: u64,
    /// The name of its result, if passes keep names and this one is no number.
    pub lasting_name: Option<u64>,
    pub location: Option<Location>,
    /// Whether it makes a new value of others, as opposed to holding regions or handing values on.
    pub computes: bool,
    pub keys: Keys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Statement {
    Operation(Operation),
    Phi(Value),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    /// `None` for an entry of a `phi` that no edge brings.
    pub operand: Option<Use>,
    pub source: Source,
    /// Where the value is computed, seen through reshapes and the borders of regions. Fusion leaves this as it was.
    pub far_source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Result(NodeId, u32),
    /// Of the block that this node opens: by holding it as the entry of a region, or by being the first to jump to it.
    Argument(NodeId, u32),
    Literal(u64),
    Undefined,
}

/// How a position in the text stands to the node that is followed for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Operation,
    /// The position is on a use of its result.
    Definition,
    /// The position is on an argument of a block that it holds, or is the first to jump to.
    Opener,
}

impl Source {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Source::Result(node, _) | Source::Argument(node, _) => Some(node),
            Source::Literal(_) | Source::Undefined => None,
        }
    }
}

impl Version {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        (0..self.len()).map(NodeId::new)
    }

    pub fn encloses(&self, outer: NodeId, inner: NodeId) -> bool {
        outer < inner && inner <= self[outer].last
    }

    /// The last node directly in its regions.
    pub fn last_child(&self, id: NodeId) -> Option<NodeId> {
        let outward = std::iter::successors(Some(self[id].last), |&inner| Some(self[inner].parent));
        outward.take_while(|&inner| inner != id).last()
    }

    /// Whether the value is the same wherever it is used, so that sharing it says little about two users.
    pub fn is_constant(&self, source: Source) -> bool {
        match source {
            Source::Result(node, _) => self[node].form.is_constant,
            Source::Argument(..) => false,
            Source::Literal(_) | Source::Undefined => true,
        }
    }

    /// The source of the value, or of the one that it stands in for.
    pub fn without_glue(&self, source: Source) -> Source {
        match source {
            Source::Result(node, _) if self[node].form.is_glue => {
                self[node].inputs.first().map_or(source, |input| input.source)
            }
            _ => source,
        }
    }

    pub fn body(&self, id: NodeId) -> BodyRef<'_> {
        self.document.body(self[id].body)
    }

    /// Its text up to its first region.
    pub fn header_span(&self, id: NodeId) -> Span {
        let body = self.body(id);
        match self[id].statement {
            Statement::Operation(op) => body.header_span(op),
            Statement::Phi(value) => body.statement_span(value).unwrap_or_else(|| body.value_span(value)),
        }
    }

    /// That of the operation's name, or of the name that a `phi` defines.
    pub fn name_span(&self, id: NodeId) -> Span {
        match self[id].statement {
            Statement::Operation(op) => self.body(id).name_span(op),
            Statement::Phi(value) => self.body(id).value_span(value),
        }
    }

    /// How the text spells an operand of `user`.
    pub fn operand_text(&self, user: NodeId, input: &Input) -> Cow<'_, str> {
        input.operand.map(|operand| self.document.slice(self.body(user).whole_use_span(operand))).unwrap_or_default()
    }

    /// A hash of its label and of the names that it defines and uses, numbers included.
    pub fn spelling(&self, id: NodeId) -> u64 {
        let (body, node) = (self.body(id), &self[id]);
        let (result, blocks) = match node.statement {
            Statement::Operation(op) => (body.results(op).get(0), Some(body.successor_spans(op))),
            Statement::Phi(value) => (Some(value), None),
        };
        let operands = node.inputs.iter().map(|input| self.operand_text(id, input));
        let names = operands.chain(blocks.into_iter().flatten().map(|span| self.document.slice(span)));
        let own = hash((node.form.name_hash, result.map(|value| body.interner().text(body[value].name))));
        names.fold(own, |all, name| hash((all, name)))
    }

    /// What to follow for a cursor at `offset`. `None` outside the function.
    pub fn node_at(&self, offset: u32) -> Option<(NodeId, Subject)> {
        if let Some((Target::Value { body, value, operand }, _)) = self.document.target_at(offset)
            && let Some(found) = self.node_of_value(self.document.body(body), value, operand)
        {
            return Some(found);
        }
        let body = self.document.body_at(offset);
        let own = body.argument_stated_at(offset).map(Statement::Phi);
        let own = own.or_else(|| body.operation_at(offset).map(Statement::Operation));
        let around = || body.owner().and_then(|(outer, op)| self.find(outer.id, Statement::Operation(op)));
        Some((own.map_or_else(around, |own| self.find(body.id, own))?, Subject::Operation))
    }

    fn node_of_value(&self, body: BodyRef, value: Value, operand: Option<Use>) -> Option<(NodeId, Subject)> {
        let subject = if operand.is_some() { Subject::Definition } else { Subject::Operation };
        let block = match body[value].definition {
            Definition::Result(op) => return Some((self.find(body.id, Statement::Operation(op))?, subject)),
            Definition::Argument(_) if body.has_own_statement(value) => {
                return Some((self.find(body.id, Statement::Phi(value))?, subject));
            }
            Definition::Argument(block) => block,
        };
        let (body, opener) = match body.operations().find(|&op| body.successors(op).any(|to| to == Some(block))) {
            Some(jump) => (body, jump),
            None => owner_of(body, body[block].region)?,
        };
        Some((self.find(body.id, Statement::Operation(opener))?, Subject::Opener))
    }

    fn find(&self, body: BodyId, statement: Statement) -> Option<NodeId> {
        self.ids().find(|&id| (self[id].body, self[id].statement) == (body, statement))
    }
}

impl Index<NodeId> for Version {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    // The hasher only multiplies, so hashes of hashes would lose their low bits without this mixing.
    let plain = FxBuildHasher.hash_one(value);
    (plain ^ plain >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
