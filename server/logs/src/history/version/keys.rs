//! Hashes of what a node computes, by which it is known again in another version.

use ir_analyzer_ir::structure::interior;

use super::{NodeId, Source, Statement, Version, hash};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::history) struct Keys {
    /// Its label, its regions, and the same for all that it is computed from. Moving and merging leave this as it was.
    pub exact: u64,
    /// The same without shapes, the values of constants, and all that only carries a value. Fusion leaves this as it was.
    pub essence: u64,
}

/// Fills in the far sources, the far users and the keys.
pub(super) fn complete(version: &mut Version) {
    for id in version.ids() {
        for index in 0..version[id].inputs.len() {
            let source = version[id].inputs[index].source;
            let far = carried_from(version, source, id).unwrap_or(source);
            version.nodes[id].inputs[index].far_source = far;
            if let Some(definition) =
                far.node().filter(|&it| far != source && version[it].far_users.last() != Some(&id))
            {
                version.nodes[definition].far_users.push(id);
            }
        }
        let node = &version[id];
        let is_plain = node.last == id && !node.inputs.is_empty() && !node.form.is_terminator;
        version.nodes[id].computes =
            is_plain && carried_from(version, Source::Result(id, 0), NodeId(id.0 + 1)).is_none();
    }
    // Until its turn, a node's label stands for it. That is what a use from above sees, as in a loop.
    for id in version.ids() {
        let form = &version[id].form;
        version.nodes[id].keys = Keys { exact: form.label(), essence: form.name_hash };
    }
    for id in version.ids().skip(1) {
        version.nodes[id].keys = own_keys(version, id);
        let mut closed = id;
        while version[closed].last == id && version[closed].parent != NodeId::ROOT {
            closed = version[closed].parent;
            if version[closed].last == id {
                version.nodes[closed].keys = keys_with_regions(version, closed);
            }
        }
    }
}

/// The far source of the value that `source` only hands on to `user`, if it does.
fn carried_from(version: &Version, source: Source, user: NodeId) -> Option<Source> {
    let id = source.node().filter(|&id| id != NodeId::ROOT && id < user)?;
    let node = &version[id];
    let has_regions = node.last != id;
    let input = match source {
        Source::Argument(_, index) if has_regions && has_an_argument_for_each_operand(version, id) => {
            node.inputs.get(index as usize)?
        }
        Source::Result(_, index) if has_regions => {
            let end = &version[version.last_child(id)?];
            let yields_results = end.form.is_terminator && end.inputs.len() == node.form.result_count;
            end.inputs.get(index as usize).filter(|_| yields_results)?
        }
        Source::Result(..) => {
            let [only] = &node.inputs[..] else { return None };
            let is_reshape = match only.source {
                Source::Result(from, _) => {
                    let from = &version[from].form;
                    from.element_types == node.form.element_types && from.types != node.form.types
                }
                _ => false,
            };
            (is_reshape || node.form.is_glue).then_some(only)?
        }
        _ => return None,
    };
    Some(input.far_source)
}

fn has_an_argument_for_each_operand(version: &Version, id: NodeId) -> bool {
    let (body, Statement::Operation(op)) = (version.body(id), version[id].statement) else { return false };
    let first = body.regions_of(op).next().map(|region| interior(body, region));
    let arguments = first.and_then(|(inner, region)| Some(inner.arguments(inner.entry_block(region)?).len()));
    arguments == Some(version[id].inputs.len())
}

fn own_keys(version: &Version, id: NodeId) -> Keys {
    let (node, form) = (&version[id], &version[id].form);
    let mut keys = Keys { exact: form.label(), essence: hash((form.name_hash, form.element_types)) };
    if node.last == id {
        keys.essence = hash((keys.essence, form.attributes));
    }
    for (place, input) in node.inputs.iter().enumerate() {
        let place = if form.is_commutative { 0 } else { place };
        let exact = source_key(version, input.source, |keys| keys.exact);
        let is_constant = version.is_constant(input.far_source);
        let essence = if is_constant { 0 } else { source_key(version, input.far_source, |keys| keys.essence) };
        keys.exact = keys.exact.wrapping_add(hash((place, exact)));
        keys.essence = keys.essence.wrapping_add(hash((place, essence)));
    }
    Keys { exact: hash(keys.exact), essence: hash(keys.essence) }
}

fn keys_with_regions(version: &Version, id: NodeId) -> Keys {
    let node = &version[id];
    let next = |&child: &NodeId| Some(NodeId(version[child].last.0 + 1)).filter(|&next| next <= node.last);
    let children = std::iter::successors(Some(NodeId(id.0 + 1)), next);
    let exact = children.fold(node.keys.exact, |all, child| hash((all, version[child].keys.exact)));
    let end = version.last_child(id).map(|end| version[end].keys.essence);
    Keys { exact, essence: hash((node.form.name_hash, end)) }
}

fn source_key(version: &Version, source: Source, key: fn(Keys) -> u64) -> u64 {
    match source {
        Source::Argument(node, index) if version.functions.binary_search(&node).is_ok() => hash(index),
        Source::Argument(node, index) => hash((key(version[node].keys), index, true)),
        Source::Result(node, index) => hash((key(version[node].keys), index, false)),
        Source::Literal(literal) => literal,
        Source::Undefined => 0,
    }
}
