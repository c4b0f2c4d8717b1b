//! Finds the copies that unrolling, peeling and fusion into several users make of an operation.

use rustc_hash::FxHashMap;

use super::pairs::Pairs;
use super::{Origin, Origins, Relation};
use crate::history::Evidence;
use crate::history::version::{Input, NodeId, Source, Statement, Version};

const MAX_TRIED: usize = 32;

pub(super) fn find(pairs: &Pairs, origins: &mut Origins) {
    let (old, new) = (pairs.old, pairs.new);
    let mut by_essence: FxHashMap<u64, Option<NodeId>> = FxHashMap::default();
    for id in old.ids().filter(|&id| !old[id].inputs.is_empty()) {
        by_essence.entry(old[id].keys.essence).and_modify(|only| *only = None).or_insert(Some(id));
    }
    let mut found = origins.clone();
    let copy = |old| Origin { old, relation: Relation::Copy, evidence: Evidence::Guess };
    for id in new.ids().filter(|&id| origins[id].is_none()) {
        let by_key = by_essence.get(&new[id].keys.essence).copied().flatten().filter(|&it| is_alike(pairs, it, id));
        found[id] = by_key.or_else(|| by_operands(pairs, &found, id)).map(copy);
    }
    for id in new.ids().rev() {
        found[id] = found[id].or_else(|| by_users(pairs, &found, id).map(copy));
    }
    // A lowering may well make one operation that looks like an old one. A copy also has that one's user, or a copy of it.
    for id in new.ids().rev() {
        let Some(origin) = found[id].filter(|_| origins[id].is_none()) else { continue };
        let (original, node) = (&old[origin.old], &new[id]);
        let mut users = node.users.iter().chain(&node.far_users).take(MAX_TRIED).filter_map(|&user| found[user]);
        let has_like_user = users.any(|user| takers(old, origin.old).any(|taker| taker == user.old));
        let is_copy = |input: &Input| input.source.node().and_then(|it| found[it]).is_some_and(is_a_copy);
        let is_end = |&user: &NodeId| old[user].form.is_terminator || matches!(old[user].statement, Statement::Phi(_));
        let ends_copied_chain = original.users.iter().take(MAX_TRIED).all(is_end) && node.inputs.iter().any(is_copy);
        if has_like_user || ends_copied_chain {
            origins[id] = Some(origin);
        }
    }
}

fn is_a_copy(origin: Origin) -> bool {
    origin.relation == Relation::Copy
}

fn is_alike(pairs: &Pairs, old: NodeId, new: NodeId) -> bool {
    let (a, b) = (&pairs.old[old], &pairs.new[new]);
    let ends_region = a.form.is_terminator && a.targets.is_empty();
    let is_plain = !ends_region && !a.form.is_constant && !a.form.is_glue;
    // A copy may be a vector of what the original was.
    let is_same_kind = (a.form.name_hash, a.form.element_types) == (b.form.name_hash, b.form.element_types);
    is_plain && is_same_kind && a.symbols == b.symbols && pairs.locations_allow(old, new)
}

/// The old operation that is like `id`, and of whose operands the most are the origins of those of `id`.
fn by_operands(pairs: &Pairs, origins: &Origins, id: NodeId) -> Option<NodeId> {
    let (old, new) = (pairs.old, pairs.new);
    let origin = |source: Source| Some(origins[source.node().filter(|_| !new.is_constant(source))?]?.old);
    let agreement = |candidate: NodeId| {
        let agrees = |(a, b): &(&Input, &Input)| match a.source {
            Source::Argument(NodeId::ROOT, _) | Source::Literal(_) => a.source == b.source,
            _ => givers(old, a).any(|giver| [b.source, b.far_source].map(origin).contains(&Some(giver))),
        };
        old[candidate].inputs.iter().zip(&new[id].inputs).filter(agrees).count()
    };
    let sources = new[id].inputs.iter().take(MAX_TRIED).flat_map(|input| [input.source, input.far_source]);
    let alike = sources.filter_map(origin).flat_map(|it| takers(old, it)).filter(|&it| is_alike(pairs, it, id));
    alike.map(|it| (agreement(it), it)).filter(|&(count, _)| count > 0).max().map(|(_, it)| it)
}

/// The old operation that is like `id`, and stands in its place among the operands of the origin of a user.
fn by_users(pairs: &Pairs, origins: &Origins, id: NodeId) -> Option<NodeId> {
    let (old, new) = (pairs.old, pairs.new);
    let users = new[id].users.iter().take(MAX_TRIED).filter_map(|&user| Some((origins[user]?, user)));
    let like_users = users.filter(|(origin, _)| origin.relation != Relation::Derived);
    let operands = like_users.flat_map(|(origin, user)| old[origin.old].inputs.iter().zip(&new[user].inputs));
    let own = operands.filter(|(_, now)| now.source.node() == Some(id));
    own.flat_map(|(then, _)| givers(old, then)).find(|&it| is_alike(pairs, it, id))
}

/// The nodes that may have computed an operand. Unrolling hands on directly what went round the loop, so those of the
/// iteration before count.
fn givers(version: &Version, input: &Input) -> impl Iterator<Item = NodeId> {
    let carrier = match input.source {
        Source::Result(node, _) => matches!(version[node].statement, Statement::Phi(_)).then_some(node),
        Source::Argument(node, _) => version.last_child(node).filter(|_| node != NodeId::ROOT),
        Source::Literal(_) | Source::Undefined => None,
    };
    let carried = carrier.into_iter().flat_map(|carrier| &version[carrier].inputs).map(|input| input.source);
    [input.source, input.far_source].into_iter().chain(carried).take(MAX_TRIED).filter_map(Source::node)
}

/// The reverse of [`givers`].
fn takers(version: &Version, id: NodeId) -> impl Iterator<Item = NodeId> {
    let users = move || version[id].users.iter().take(MAX_TRIED);
    let carriers = users().filter_map(|&user| match &version[user] {
        node if matches!(node.statement, Statement::Phi(_)) => Some(user),
        node => (node.form.is_terminator && node.parent != NodeId::ROOT).then_some(node.parent),
    });
    let later = version[id].far_users.iter().chain(carriers.flat_map(|carrier| &version[carrier].users));
    users().chain(later.take(MAX_TRIED)).copied()
}
