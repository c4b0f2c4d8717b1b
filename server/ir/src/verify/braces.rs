//! Turns a missing or extra brace into one error, and marks the bodies that it garbles.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Finding;
use crate::layout::Node;
use crate::{Body, BodyId, Code};

pub(crate) fn braces(nodes: &mut [Node], bodies: &[Arc<Body>]) -> FxHashMap<BodyId, Finding> {
    let mut findings = FxHashMap::default();
    let braces = |id: BodyId| bodies[id.index()].braces;
    for id in (0..nodes.len()).map(BodyId::new) {
        let node = nodes[id.index()];
        // After an early `}`, the rest of a function lands among the functions.
        let is_spilled = bodies[node.section as usize].braces.has_stray
            && (node.parent.is_none() || !node.children.is_empty() || braces(id).misaligned.is_some());
        nodes[id.index()].is_garbled |= is_spilled || braces(id).too_deep;
        let Some(unclosed) = braces(id).unclosed else { continue };
        nodes[node.section as usize].is_garbled = true;
        let last_children: Vec<BodyId> =
            std::iter::successors(Some(id), |id| nodes[id.index()].children.clone().next_back()).collect();
        nodes[id.index()].is_garbled = true;
        if braces(id).too_deep || last_children[1..].iter().any(|&child| braces(child).unclosed.is_some()) {
            continue;
        }
        // Each `}` after the missing one closes the region inside its own, which its indentation gives away.
        let (culprit, span) =
            last_children.iter().rev().find_map(|&id| Some((id, braces(id).misaligned?))).unwrap_or((id, unclosed));
        nodes[culprit.index()].is_garbled = true;
        findings.insert(
            culprit,
            Finding { code: Code::Syntax, span, message: "this `{` is never closed".to_owned(), callee: None },
        );
    }
    findings
}
