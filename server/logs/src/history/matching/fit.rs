//! How well a new operation fits into what an old one was lowered to.
//!
//! A lowering builds only on what became of the old operation's operands, and others use only its last value.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Origins;
use super::pairs::Pairs;
use crate::history::version::{Form, NodeId, Source};

/// No one operation outweighs the evidence of its neighbours.
pub(super) const WORST_FIT: i32 = -6;
pub(super) const MAX_NEIGHBOURS: usize = 16;
/// Through how many vanished operations a value may still have come.
const MAX_FOLDED: usize = 3;

/// Who a new operation belongs to.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub old: NodeId,
    /// Whether it is not the last value of its run, so that no other run should use it.
    pub is_inner: bool,
}

/// The old operations whose values an old one uses.
#[derive(Default)]
struct Producers {
    near: SmallVec<[NodeId; 4]>,
    /// Theirs in turn, which take their place if they are folded away.
    far: SmallVec<[NodeId; 4]>,
}

pub(super) struct Fit<'a> {
    pairs: &'a Pairs<'a>,
    producers: Vec<Producers>,
    name_points: RefCell<FxHashMap<(u64, u64), i32>>,
}

impl<'a> Fit<'a> {
    pub fn new(pairs: &'a Pairs<'a>) -> Fit<'a> {
        let producers = pairs.old.ids().map(|id| Producers::of(pairs, id)).collect();
        Fit { pairs, producers, name_points: RefCell::default() }
    }

    pub fn producers(&self, old: NodeId) -> &[NodeId] {
        &self.producers[old.as_u32() as usize].near
    }

    /// By the operands, jumps and parent of `new`, whose owners `owner` gives. Its run starts with `first`.
    pub fn of_sources(&self, old: NodeId, new: NodeId, first: NodeId, owner: impl Fn(NodeId) -> Option<Owner>) -> i32 {
        let (version, node) = (self.pairs.new, &self.pairs.new[new]);
        let producers = &self.producers[old.as_u32() as usize];
        let operands = node.inputs.iter().map(|input| version.without_glue(input.source));
        let jumps = node.targets.iter().filter(|&&opener| opener != new).map(|&opener| Source::Argument(opener, 0));
        let points = operands.chain(jumps).take(MAX_NEIGHBOURS).filter_map(|source| {
            let found = owner(source.node()?)?;
            let has_one_value = self.pairs.old[found.old].form.result_count == 1;
            let is_hidden = found.is_inner && has_one_value && matches!(source, Source::Result(..));
            let users = &version[source.node()?].users;
            let is_used_in_run =
                users[..users.partition_point(|&user| user < new)].last().is_some_and(|&it| it >= first);
            Some(match found.old {
                NodeId::ROOT if version.is_constant(source) => 0,
                _ if found.old == old => 2,
                // A lowering may take a value apart in hundreds of steps, which say no more than the first.
                _ if is_used_in_run && matches!(source, Source::Result(..)) && !version.is_constant(source) => 2,
                producer if self.is_other_value_of(producer, source, old) => -1,
                producer if producers.near.contains(&producer) && is_hidden => -1,
                producer if producers.near.contains(&producer) => 2,
                producer if producers.far.contains(&producer) => 0,
                _ if version.is_constant(source) && !found.is_inner => -1,
                _ => -4,
            })
        });
        let is_around = |around: Owner| around.old == old || self.pairs.old.encloses(around.old, old);
        let is_in_foreign_region =
            self.pairs.old_of(node.parent).is_none() && !owner(node.parent).is_none_or(is_around);
        points.sum::<i32>() + if is_in_foreign_region { WORST_FIT } else { 0 }
    }

    /// Whether `source` is a value of the surviving `producer`, and `old` used only others of its values.
    fn is_other_value_of(&self, producer: NodeId, source: Source, old: NodeId) -> bool {
        let own = self.pairs.old[old].inputs.iter().take(MAX_NEIGHBOURS).map(|input| input.source);
        let mut from_producer = own.filter(|it| it.node() == Some(producer)).peekable();
        self.pairs.new_of(producer) == source.node()
            && from_producer.peek().is_some()
            && !from_producer.any(|it| self.pairs.is_same_value(it, source))
    }

    /// By the users of `new` whose origin is known already.
    pub fn of_users(&self, old: NodeId, new: NodeId, origins: &Origins) -> i32 {
        let points = self.known_users(new, origins).map(|user| {
            let producers = &self.producers[user.as_u32() as usize];
            match old {
                _ if producers.near.contains(&old) && self.pairs.new_of(old).is_none() => 5,
                _ if user == old || producers.near.contains(&old) => 3,
                _ if producers.far.contains(&old) => 1,
                _ => -3,
            }
        });
        points.max().unwrap_or(0)
    }

    /// The origins of the users of `new`.
    pub fn known_users(&self, new: NodeId, origins: &Origins) -> impl Iterator<Item = NodeId> {
        let version = self.pairs.new;
        let behind_glue = move |user: &'a NodeId| match &version[*user] {
            node if node.form.is_glue => &node.users[..],
            _ => std::slice::from_ref(user),
        };
        let users = version[new].users.iter().flat_map(behind_glue).take(MAX_NEIGHBOURS);
        users.filter_map(|&user| Some(origins[user]?.old))
    }

    /// By their names and attributes. Only the best of a run counts.
    pub fn of_kind(&self, old: NodeId, new: NodeId) -> i32 {
        let (a, b) = (&self.pairs.old[old], &self.pairs.new[new]);
        let mut known = self.name_points.borrow_mut();
        let name = *known.entry((a.form.name_hash, b.form.name_hash)).or_insert_with(|| name_points(&a.form, &b.form));
        let shares_attribute = a.form.attribute_values.iter().any(|value| b.form.attribute_values.contains(value));
        let points = [
            (shares_attribute, 2),
            (a.symbols != 0 && a.symbols == b.symbols, 4),
            (a.lasting_name.is_some() && a.lasting_name == b.lasting_name, 10),
            (a.location.is_some() && a.location == b.location, 3),
            (a.form.is_terminator && b.form.is_terminator, 2),
            (a.form.is_constant && b.form.is_constant, 1),
        ];
        name + points.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum::<i32>()
    }

    /// By the type of the last value of a run.
    pub fn of_result(&self, old: NodeId, last_value: Option<NodeId>) -> i32 {
        let (old, Some(new)) = (&self.pairs.old[old].form, last_value.map(|id| &self.pairs.new[id].form)) else {
            return 0;
        };
        if old.types == new.types { 3 } else { 2 * i32::from(old.sizes == new.sizes) }
    }
}

impl Producers {
    fn of(pairs: &Pairs, id: NodeId) -> Producers {
        let old = pairs.old;
        let near = |id: NodeId| {
            let operands = old[id].inputs.iter().filter_map(|input| old.without_glue(input.source).node());
            operands.chain(old[id].targets.iter().copied()).take(MAX_NEIGHBOURS)
        };
        let mut found = Producers { near: near(id).collect(), far: SmallVec::new() };
        // The end of a region is lowered with the operation that holds it.
        if let Some(end) = old.last_child(id).filter(|&end| id != NodeId::ROOT && old[end].form.is_terminator) {
            found.near.extend(near(end));
        }
        let mut level = found.near.clone();
        for _ in 0..MAX_FOLDED {
            let vanished = level.iter().filter(|&&it| pairs.new_of(it).is_none() || old[it].last != it);
            level = vanished.flat_map(|&it| near(it)).take(MAX_NEIGHBOURS).collect();
            found.far.extend_from_slice(&level);
        }
        // An operation that updates its operand in place leaves that to its users.
        let carried =
            found.near.iter().filter(|&&it| pairs.new_of(it).is_some_and(|new| pairs.new[new].users.is_empty()));
        found.far.extend(carried.flat_map(|&it| near(it)).take(MAX_NEIGHBOURS));
        found
    }
}

/// `tosa.exp` is like `math.exp`, and `arith.cmpi` somewhat like `llvm.icmp`.
fn name_points(old: &Form, new: &Form) -> i32 {
    fn words(name: &str) -> impl Iterator<Item = &str> {
        name.split_once('.').map_or(name, |(_, own)| own).split(['.', '_'])
    }
    let share_a_stem = |a: &str, b: &str| {
        let stem = (a.len().min(b.len()) * 3).div_ceil(4).max(3);
        a.as_bytes().windows(stem).any(|piece| b.as_bytes().windows(stem).any(|other| piece == other))
    };
    let likeness = |a: &str, b: &str| if a == b { 5 } else { 4 * i32::from(share_a_stem(a, b)) };
    let best = words(&old.name).flat_map(|a| words(&new.name).map(move |b| likeness(a, b))).max().unwrap_or(0);
    best + i32::from(words(&old.name).eq(words(&new.name)))
}
