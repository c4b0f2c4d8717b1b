//! The linked IR of one section, or of one region of an isolated operation.
//!
//! Invariant: a body holds no position and nothing about other bodies. It points into its text by the numbers of rows, so it
//! stays valid while edits move it, change its white space and comments, or change the bodies nested in it. Operations are
//! numbered in the order of the text, parents first. Relinking renumbers everything, so keep an id only with its `Arc<Body>`.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use ir_analyzer_syntax::{Attr, Name, Type};
use rustc_hash::FxHashMap;

use crate::data_layout::DataLayout;
use crate::finding::Finding;
use crate::place::{MentionPlace, Place, RowSpan};
use crate::shape::Shape;
use crate::side_tables::SideTables;
use crate::{Dominators, Ids};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operation(u32);
entity_impl!(Operation);

/// An SSA value. A language may leave out a result that has no name, since nothing can use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value);

/// One operand of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use(u32);
entity_impl!(Use);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u32);
entity_impl!(Region);

impl Region {
    /// The region that the whole body is.
    pub const ROOT: Region = Region(0);
}

/// All numbers of rows in here are local.
#[derive(Debug, Default)]
pub struct Body {
    pub(crate) operations: PrimaryMap<Operation, OperationData>,
    pub(crate) values: PrimaryMap<Value, ValueData>,
    pub(crate) uses: PrimaryMap<Use, UseData>,
    pub(crate) blocks: PrimaryMap<Block, BlockData>,
    pub(crate) regions: PrimaryMap<Region, RegionData>,
    pub(crate) successors: Vec<SuccessorData>,
    /// The regions that are bodies of their own, in the order of the text.
    pub(crate) holes: Vec<Region>,
    pub(crate) symbols: FxHashMap<(Region, Name), Operation>,
    pub(crate) symbol_users: Vec<Operation>,
    /// Every `@name`, in the order of the text.
    pub(crate) symbol_mentions: Vec<(Operation, Name, MentionPlace)>,
    /// For each implied operation in order, the text that stands for it.
    pub(crate) implied: Vec<(Operation, MentionPlace)>,
    /// `None` while all are empty.
    pub(crate) side_tables: Option<Box<SideTables>>,
    /// The uses that have no value, each with its name.
    pub(crate) unresolved: Vec<(Use, Name)>,
    /// First the linker's, and then the verifier's.
    pub(crate) findings: Vec<Finding>,
    pub(crate) link_finding_count: usize,
    /// If the verifier has needed them.
    pub(crate) dominators: Option<Arc<Dominators>>,
    /// Whether an operation may restrict its operands to affine dimensions and symbols.
    pub(crate) has_affine_operands: bool,
    pub(crate) braces: Braces,
    pub(crate) users: OnceLock<Users>,
    /// Of a section, once it is needed.
    pub(crate) data_layout: OnceLock<Option<Box<DataLayout>>>,
}

/// What hides a body's structure.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Braces {
    /// The innermost region that nothing closes.
    pub unclosed: Option<Region>,
    /// The row of the first `}` that closes nothing.
    pub stray: Option<u32>,
    /// Whether a limit kept a region from being linked.
    pub past_limit: bool,
    /// Whether the printer left out what is in a region.
    pub has_skipped_region: bool,
}

#[derive(Clone, Debug)]
pub struct OperationData {
    pub block: Block,
    /// Its location, which may be an alias: see [`crate::Section::aliases`].
    pub location: PackedOption<Attr>,
    pub shape: Shape,
    /// Whether it has no statement of its own, because it stands for a literal or the like in another's.
    pub is_implied: bool,
    pub(crate) first_row: u32,
    /// If a region lacks its `}`, the row that cuts it short.
    pub(crate) last_row: u32,
    /// The first operation after it that is not nested in it.
    pub(crate) next: u32,
    pub(crate) results: Ids<Value>,
    pub(crate) operands: Ids<Use>,
    pub(crate) successors: Range<u32>,
    pub(crate) first_region: PackedOption<Region>,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    /// Without its sigil. It is empty for a value with no text of its own.
    pub name: Name,
    pub ty: Type,
    pub definition: Definition,
    /// Its place in a group of results that share a name.
    pub number: u32,
    /// The name that defines it. `None` for a literal, or a result that the text does not name.
    pub mention: Option<MentionPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Result(Operation),
    Argument(Block),
}

#[derive(Clone, Debug)]
pub(crate) struct UseData {
    pub value: PackedOption<Value>,
    pub user: Operation,
    /// It need not lie in the user's text: what a branch passes may be written where it arrives.
    pub mention: MentionPlace,
}

#[derive(Clone, Debug)]
pub(crate) struct SuccessorData {
    pub block: PackedOption<Block>,
    pub mention: MentionPlace,
    /// The uses that go to the block's arguments, if that is known.
    pub passed: Option<Ids<Use>>,
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub region: Region,
    /// Without its sigil. An entry block often has none.
    pub label: PackedOption<Name>,
    /// What branches call it, if it has no label.
    pub hidden_name: PackedOption<Name>,
    /// That of its label, or else of its first statement.
    pub(crate) first_row: u32,
    pub(crate) arguments: Ids<Value>,
    /// Nested ones included.
    pub(crate) operations: Ids<Operation>,
    pub(crate) last: PackedOption<Operation>,
}

impl BlockData {
    pub fn name(&self) -> Option<Name> {
        self.label.expand().or(self.hidden_name.expand())
    }
}

#[derive(Clone, Debug)]
pub struct RegionData {
    /// `None` for [`Region::ROOT`], whose owner is in another body.
    pub owner: PackedOption<Operation>,
    /// Its number in its owner's description. The text may give regions in another order, and leave out empty ones.
    pub index: u32,
    /// Whether a value may be used above its definition. Also set if we cannot tell.
    pub may_be_graph: bool,
    /// Those between its braces. The row before them opens it, and the one after them ends it.
    pub rows: RowSpan,
    pub(crate) blocks: smallvec::SmallVec<[Block; 2]>,
    pub(crate) next: PackedOption<Region>,
    /// Its place in [`Body::holes`].
    pub(crate) hole: Option<u32>,
}

/// For each value, a run of `uses`.
#[derive(Debug)]
pub(crate) struct Users {
    ends: Vec<u32>,
    uses: Vec<Use>,
}

impl Body {
    /// All operations, nested ones included, in the order of the text.
    #[inline]
    pub fn operations(&self) -> Ids<Operation> {
        Ids::new(0, self.operations.len())
    }

    #[inline]
    pub fn values(&self) -> Ids<Value> {
        Ids::new(0, self.values.len())
    }

    #[inline]
    pub fn uses(&self) -> Ids<Use> {
        Ids::new(0, self.uses.len())
    }

    #[inline]
    pub fn blocks(&self) -> Ids<Block> {
        Ids::new(0, self.blocks.len())
    }

    pub fn regions(&self) -> Ids<Region> {
        Ids::new(0, self.regions.len())
    }

    /// Empty if the text names none, even if the operation has some.
    #[inline]
    pub fn results(&self, op: Operation) -> Ids<Value> {
        self[op].results
    }

    /// In MLIR's order, which need not be that of the text. Those that go to successors are included.
    #[inline]
    pub fn operands(&self, op: Operation) -> Ids<Use> {
        self[op].operands
    }

    /// The value of operand `index`, unless there is no such operand or its name is undefined.
    #[inline]
    pub fn operand(&self, op: Operation, index: usize) -> Option<Value> {
        self.used_value(self.operands(op).get(index)?)
    }

    /// `None` if the name is undefined.
    #[inline]
    pub fn used_value(&self, operand: Use) -> Option<Value> {
        self.uses[operand].value.expand()
    }

    #[inline]
    pub fn user(&self, operand: Use) -> Operation {
        self.uses[operand].user
    }

    /// The first call indexes the whole body.
    #[inline]
    pub fn uses_of(&self, value: Value) -> &[Use] {
        let users = self.users.get_or_init(|| Users::new(self));
        &users.uses[users.ends[value.index()] as usize..users.ends[value.index() + 1] as usize]
    }

    /// `None` stands for an undefined block.
    #[inline]
    pub fn successors(
        &self,
        op: Operation,
    ) -> impl ExactSizeIterator<Item = Option<Block>> + DoubleEndedIterator + Clone {
        self.successor_data(op).iter().map(|successor| successor.block.expand())
    }

    /// The uses that `op` hands to the arguments of its successor `index`, unless that is not known.
    pub fn passed_to_successor(&self, op: Operation, index: usize) -> Option<Ids<Use>> {
        self.successor_data(op).get(index)?.passed
    }

    #[inline]
    pub(crate) fn successor_data(&self, op: Operation) -> &[SuccessorData] {
        let Range { start, end } = self[op].successors;
        &self.successors[start as usize..end as usize]
    }

    /// Those that the text has, in its order. A region of an isolated operation has no blocks here: see [`crate::BodyRef::nested_body`].
    #[inline]
    pub fn regions_of(&self, op: Operation) -> impl Iterator<Item = Region> + Clone {
        std::iter::successors(self[op].first_region.expand(), |&region| self[region].next.expand())
    }

    /// The region with MLIR's number `index`.
    pub fn region_at(&self, op: Operation, index: u32) -> Option<Region> {
        self.regions_of(op).find(|&region| self[region].index == index)
    }

    /// In the order of the text, so the entry block is first.
    #[inline]
    pub fn blocks_of(&self, region: Region) -> &[Block] {
        &self[region].blocks
    }

    #[inline]
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.blocks_of(region).first().copied()
    }

    #[inline]
    pub fn arguments(&self, block: Block) -> Ids<Value> {
        self[block].arguments
    }

    /// The operations directly in `block`.
    #[inline]
    pub fn operations_of(&self, block: Block) -> impl Iterator<Item = Operation> + Clone {
        let all = self[block].operations;
        std::iter::successors(all.get(0), move |&op| Some(Operation(self[op].next)).filter(|&next| all.contains(next)))
    }

    /// The operations in `block` at any depth.
    #[inline]
    pub fn operations_within(&self, block: Block) -> Ids<Operation> {
        self[block].operations
    }

    /// The terminator, unless that is implicit or missing.
    #[inline]
    pub fn last_operation(&self, block: Block) -> Option<Operation> {
        self[block].last.expand()
    }

    /// The operations in the regions of `op` at any depth, as far as they are in this body.
    #[inline]
    pub fn nested_operations(&self, op: Operation) -> Ids<Operation> {
        Ids::new(op.index() + 1, self[op].next as usize)
    }

    #[inline]
    pub fn parent(&self, op: Operation) -> Option<Operation> {
        self[self.region_of(op)].owner.expand()
    }

    #[inline]
    pub fn region_of(&self, op: Operation) -> Region {
        self[self[op].block].region
    }

    #[inline]
    pub fn defining_operation(&self, value: Value) -> Option<Operation> {
        match self[value].definition {
            Definition::Result(op) => Some(op),
            Definition::Argument(_) => None,
        }
    }

    #[inline]
    pub fn defining_block(&self, value: Value) -> Block {
        match self[value].definition {
            Definition::Result(op) => self[op].block,
            Definition::Argument(block) => block,
        }
    }

    /// Whether it is one of several results that share a name, as in `%x:2`.
    pub fn is_in_group(&self, value: Value) -> bool {
        self[value].number > 0 || self.values().get(value.index() + 1).is_some_and(|next| self[next].number > 0)
    }

    /// The block of `region` that holds `op` at any depth.
    pub fn block_holding(&self, region: Region, op: Operation) -> Option<Block> {
        let blocks = self.blocks_of(region);
        let block = *blocks.get(blocks.partition_point(|&block| self[block].operations.indices().end <= op.index()))?;
        self[block].operations.contains(op).then_some(block)
    }

    /// Unless the verifier has needed them, each call works them out.
    pub fn dominators(&self) -> Arc<Dominators> {
        self.dominators.clone().unwrap_or_else(|| Arc::new(Dominators::new(self)))
    }

    /// The operations whose attributes refer to a symbol.
    pub fn symbol_users(&self) -> &[Operation] {
        &self.symbol_users
    }

    /// The operation directly in the root that defines the symbol `name`.
    #[inline]
    pub fn root_symbol(&self, name: Name) -> Option<Operation> {
        self.symbols.get(&(Region::ROOT, name)).copied()
    }

    /// Every `@name` of its operations, in the order of the text.
    pub fn symbol_mentions(&self) -> &[(Operation, Name, MentionPlace)] {
        &self.symbol_mentions
    }

    /// Where `op` first names the symbol `name`.
    pub(crate) fn symbol_mention(&self, op: Operation, name: Name) -> Option<MentionPlace> {
        let first = self.symbol_mentions.partition_point(|(_, _, mention)| mention.row < self[op].first_row);
        let mut own = self.symbol_mentions[first..].iter().take_while(|(_, _, it)| it.row <= self[op].last_row);
        own.find(|&&(user, mentioned, _)| user == op && mentioned == name).map(|&(_, _, mention)| mention)
    }

    /// That mention, or else the operation's own name.
    pub fn symbol_place(&self, op: Operation, name: Name) -> Place {
        self.symbol_mention(op, name).map_or_else(|| self.name_place(op), Place::Mention)
    }

    /// For an implied operation, the text that stands for it.
    pub fn name_place(&self, op: Operation) -> Place {
        if !self[op].is_implied {
            return Place::OperationName(self[op].first_row);
        }
        Place::Mention(self.implied[self.implied.partition_point(|&(other, _)| other < op)].1)
    }

    /// Its name, or else that of what defines it.
    pub fn value_place(&self, value: Value) -> Place {
        match (self[value].mention, self[value].definition) {
            (Some(mention), _) => Place::Mention(mention),
            (None, Definition::Result(op)) => self.name_place(op),
            (None, Definition::Argument(_)) if let Some(row) = self.argument_row(value) => Place::OperationName(row),
            (None, Definition::Argument(block)) => self.label_place(block),
        }
    }

    /// Its label, or else the `{` before it or the start of its first statement.
    pub fn label_place(&self, block: Block) -> Place {
        match self[block].label.expand() {
            Some(_) => Place::Mention(MentionPlace::new(self[block].first_row, 0)),
            None if self.entry_block(self[block].region) != Some(block) => Place::Before(self[block].first_row),
            None => self.opening_brace(self[block].region),
        }
    }

    pub fn has_unresolved_uses(&self) -> bool {
        !self.unresolved.is_empty()
    }

    /// Not for the root of a section.
    pub fn opening_brace(&self, region: Region) -> Place {
        Place::LastByte(self[region].rows.start - 1)
    }
}

impl Users {
    fn new(body: &Body) -> Users {
        let used = || body.uses().filter_map(|operand| Some((operand, body.used_value(operand)?.index())));
        let mut ends = vec![0u32; body.values.len() + 2];
        used().for_each(|(_, value)| ends[value + 2] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut uses = vec![Use(0); ends[ends.len() - 1] as usize];
        for (operand, value) in used() {
            uses[ends[value + 1] as usize] = operand;
            ends[value + 1] += 1;
        }
        Users { ends, uses }
    }
}

macro_rules! index_by {
    ($($id:ident => $field:ident: $data:ident,)*) => {$(
        impl Index<$id> for Body {
            type Output = $data;

            #[inline]
            fn index(&self, id: $id) -> &$data {
                &self.$field[id]
            }
        }
    )*};
}

index_by! {
    Operation => operations: OperationData,
    Value => values: ValueData,
    Block => blocks: BlockData,
    Region => regions: RegionData,
}
