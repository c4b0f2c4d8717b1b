//! How much speaks for an old and a new operation being the same one.

use rustc_hash::FxHashMap;

use super::pairs::Pairs;
use crate::history::Evidence;
use crate::history::version::{Input, Node, NodeId, Source, Version};

/// What neighbours of a pair need to become one. Equal labels alone fall short of it.
pub(super) const NEIGHBOUR_SCORE: i32 = 6;
/// A value may have thousands of users, and a few say enough.
const MAX_NEIGHBOURS: usize = 16;

#[derive(Default)]
struct Operands {
    /// Not counting constants.
    agreeing: usize,
    /// With those that an excerpt does not show.
    equal_constants: usize,
    conflicting: usize,
}

/// How many operations of each name and symbols the old and the new version have.
pub(super) struct Kinds(FxHashMap<(u64, u64), [u32; 2]>);

impl Kinds {
    pub fn count(old: &Version, new: &Version) -> Kinds {
        let mut counts: FxHashMap<(u64, u64), [u32; 2]> = FxHashMap::default();
        for (side, version) in [old, new].into_iter().enumerate() {
            version.ids().for_each(|id| counts.entry(Kinds::key(&version[id])).or_default()[side] += 1);
        }
        Kinds(counts)
    }

    fn are_unique(&self, old: &Node, new: &Node) -> bool {
        Kinds::key(old) == Kinds::key(new) && self.0[&Kinds::key(old)] == [1, 1]
    }

    fn key(node: &Node) -> (u64, u64) {
        (node.form.name_hash, node.symbols)
    }
}

impl Pairs<'_> {
    /// `None` if they cannot be a pair.
    pub fn score(&self, old: NodeId, new: NodeId) -> Option<i32> {
        let (a, b) = (&self.old[old], &self.new[new]);
        let are_free = self.new_of(old).is_none() && self.old_of(new).is_none();
        if a.form.name_hash != b.form.name_hash || !are_free || !self.locations_allow(old, new) {
            return None;
        }
        let has_same_parent = self.new_of(a.parent) == Some(b.parent);
        let has_other_parent = !has_same_parent && self.new_of(a.parent).or(self.old_of(b.parent)).is_some();
        let is_other_constant = a.form.is_constant && a.form.attributes != b.form.attributes;
        // A jump may be inlined with its blocks, but the end of a region belongs to that region.
        let is_other_end = a.form.is_terminator && a.targets.is_empty() && has_other_parent;
        if is_other_constant || is_other_end {
            return None;
        }
        let operands = self.compare_operands(a, b);
        let all_agree = operands.agreeing + operands.equal_constants == a.inputs.len().max(b.inputs.len());
        let have_other_names = a.lasting_name.zip(b.lasting_name).is_some_and(|(a, b)| a != b);
        let yields_same = self.yield_the_same(old, new);
        let is_jump = !a.successors.is_empty();
        let ends_same_block = is_jump.then(|| self.end_the_same_block(old, new)).flatten();
        let is_same_successor =
            |&end: &NodeId| self.new_of(end).is_some_and(|end| first_few(&b.successors).contains(&end));
        let points = [
            (a.form.attributes == b.form.attributes, 2),
            (a.form.types == b.form.types, 1),
            (a.form.sizes == b.form.sizes, 1),
            (a.symbols != b.symbols, -5),
            (a.keys.exact == b.keys.exact, 3),
            (a.keys.essence == b.keys.essence, 2),
            (a.location.is_some() && a.location == b.location, 2),
            (have_other_names, -3),
            (operands.agreeing > 0, 3),
            (operands.equal_constants > 0, 1),
            (all_agree && !a.inputs.is_empty(), 2),
            (operands.conflicting > 0, -2),
            (operands.conflicting > 1, -2),
            (self.share_a_user(old, new), 4),
            (self.share_a_direct_user(old, new), 1),
            (self.follow_a_pair(old, new), 1),
            (has_same_parent, 1),
            (!is_jump && self.new_of(a.block_end) == Some(b.block_end), 1),
            (is_jump && b.inputs.is_empty(), -6),
            (is_jump && a.successors.len() != b.successors.len(), -3),
            (first_few(&a.successors).iter().any(is_same_successor), 3),
            (ends_same_block == Some(true), 4),
            (ends_same_block == Some(false), -2),
            (has_same_parent && a.form.is_terminator && a.targets.is_empty() && a.parent != NodeId::ROOT, 4),
            (yields_same == Some(true), 4),
            (yields_same == Some(false), -6),
            (yields_same.is_none() && self.end_differently(old, new), -4),
        ];
        Some(points.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum())
    }

    /// What a pair rests on, once all are made.
    pub fn evidence(&self, old: NodeId, new: NodeId, kinds: &Kinds) -> Evidence {
        let (a, b) = (&self.old[old], &self.new[new]);
        if old == NodeId::ROOT {
            return Evidence::Name;
        }
        if self.bearers.sole(b.location.as_ref()) == Some(old) {
            return Evidence::Location;
        }
        let is_excerpt = self.old.is_excerpt || self.new.is_excerpt;
        let is_spelled_alike = is_excerpt && self.old.spelling(old) == self.new.spelling(new);
        if is_spelled_alike || a.lasting_name.is_some() && a.lasting_name == b.lasting_name {
            return Evidence::Name;
        }
        let operands = self.compare_operands(a, b);
        let has_same_operands = operands.agreeing + operands.equal_constants == b.inputs.len();
        let has_same_label = a.form.label() == b.form.label();
        let has_same_users = self.share_a_user(old, new) || self.yield_the_same(old, new) == Some(true);
        let is_unused = a.users.is_empty() && b.users.is_empty();
        let keeps_its_place = has_same_label && operands.conflicting == 0 && self.share_a_direct_user(old, new);
        let is_held_on_both_sides = (operands.agreeing > 0 || has_same_operands || keeps_its_place) && has_same_users;
        let is_told_apart =
            operands.agreeing > 0 || self.follow_a_pair(old, new) || self.end_the_same_block(old, new) == Some(true);
        let is_as_it_was =
            has_same_label && has_same_operands && is_told_apart && (is_unused || a.keys.exact == b.keys.exact);
        let is_held_by_operands = has_same_label && operands.agreeing > 1 && operands.conflicting == 0;
        let is_one_of_a_kind = kinds.are_unique(a, b) && (has_same_label || operands.agreeing > 0 || has_same_users);
        if is_held_on_both_sides || is_as_it_was || is_held_by_operands || is_one_of_a_kind {
            Evidence::Structure
        } else {
            Evidence::Guess
        }
    }

    fn compare_operands(&self, old: &Node, new: &Node) -> Operands {
        let (mut found, are_in_step) = (Operands::default(), old.inputs.len() == new.inputs.len());
        for (place, b) in new.inputs.iter().enumerate() {
            let is_fixed = are_in_step && (!old.form.is_commutative || place >= MAX_NEIGHBOURS);
            let rivals = if is_fixed { &old.inputs[place..=place] } else { first_few(&old.inputs) };
            if b.source == Source::Undefined || are_in_step && old.inputs[place].source == Source::Undefined {
                found.equal_constants += 1;
            } else if rivals.iter().any(|a| self.is_same_input(a, b)) {
                let is_constant = self.new.is_constant(b.source);
                *if is_constant { &mut found.equal_constants } else { &mut found.agreeing } += 1;
            } else if are_in_step && self.survives(old.inputs[place].source) && self.is_survivor(b.source) {
                found.conflicting += 1;
            }
        }
        found
    }

    fn is_same_input(&self, old: &Input, new: &Input) -> bool {
        self.is_same_value(old.source, new.source)
            || self.is_same_value(old.far_source, new.far_source)
            || self.are_equal_constants(old.source, new.source)
    }

    pub fn is_same_value(&self, old: Source, new: Source) -> bool {
        match (old, new) {
            (Source::Result(old, a), Source::Result(new, b)) | (Source::Argument(old, a), Source::Argument(new, b)) => {
                a == b && self.new_of(old) == Some(new)
            }
            _ => old == new,
        }
    }

    fn survives(&self, old: Source) -> bool {
        old.node().is_none_or(|node| self.new_of(node).is_some())
    }

    fn is_survivor(&self, new: Source) -> bool {
        new.node().is_none_or(|node| self.old_of(node).is_some())
    }

    fn share_a_user(&self, old: NodeId, new: NodeId) -> bool {
        let (a, b) = (&self.old[old], &self.new[new]);
        let users = first_few(&b.users).iter().chain(first_few(&b.far_users));
        let is_old_user = |user: NodeId| [&a.users, &a.far_users].iter().any(|all| all.binary_search(&user).is_ok());
        users.filter_map(|&user| self.old_of(user)).any(is_old_user)
    }

    fn share_a_direct_user(&self, old: NodeId, new: NodeId) -> bool {
        let mut users = first_few(&self.new[new].users).iter().filter_map(|&user| self.old_of(user));
        users.any(|user| self.old[old].users.binary_search(&user).is_ok())
    }

    /// Whether what stands before each in the text is a pair.
    fn follow_a_pair(&self, old: NodeId, new: NodeId) -> bool {
        let before = |id: NodeId| id.as_u32().checked_sub(1).map(NodeId::from_u32);
        before(old).is_some_and(|old| self.new_of(old) == before(new))
    }

    /// Whether the last pair in the block that `new` ends was in the one that `old` ends. `None` if it has none.
    fn end_the_same_block(&self, old: NodeId, new: NodeId) -> Option<bool> {
        let above = (1..new.as_u32()).rev().take(MAX_NEIGHBOURS).map(NodeId::from_u32);
        let mates = above.take_while(|&id| self.new[id].block_end == new).filter(|&id| !self.new[id].form.is_constant);
        let mut origins = mates.filter_map(|id| self.old_of(id)).peekable();
        origins.peek()?;
        Some(origins.take(2).any(|id| self.old[id].block_end == old))
    }

    /// Whether different kinds of operation compute what their regions yield.
    fn end_differently(&self, old: NodeId, new: NodeId) -> bool {
        let yielded = |version: &Version, id: NodeId| {
            let end = version.last_child(id).filter(|&end| version[end].form.is_terminator)?;
            let Source::Result(node, _) = version[end].inputs.first()?.far_source else { return None };
            Some(version[node].form.name_hash)
        };
        yielded(self.old, old).zip(yielded(self.new, new)).is_some_and(|(a, b)| a != b)
    }

    /// Whether their regions end with the same values. `None` if that cannot be told yet.
    fn yield_the_same(&self, old: NodeId, new: NodeId) -> Option<bool> {
        let (a, b) = self.old.last_child(old).zip(self.new.last_child(new))?;
        let (before, after) = (first_few(&self.old[a].inputs), first_few(&self.new[b].inputs));
        let is_own = |input: &&Input| input.source.node().is_some_and(|node| self.new.encloses(new, node));
        let mut known = after.iter().filter(is_own).filter(|input| self.is_survivor(input.source)).peekable();
        if known.peek().is_none() || !self.new[b].form.is_terminator {
            return (self.new_of(a) == Some(b)).then_some(true);
        }
        Some(known.any(|b| before.iter().any(|a| self.is_same_input(a, b))))
    }
}

fn first_few<T>(all: &[T]) -> &[T] {
    &all[..all.len().min(MAX_NEIGHBOURS)]
}
