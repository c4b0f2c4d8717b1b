//! What each value is called after a round. A name changes only if its group shrinks, or if it would clash.

use std::collections::BTreeSet;

use cranelift_entity::EntitySet;
use ir_analyzer_analysis::flow::Target;
use ir_analyzer_ir::Value;
use ir_analyzer_ir::spelling::Phrase;
use ir_analyzer_ir::structure::{first_of_group, group};
use ir_analyzer_syntax::{Name, Namespace};
use rustc_hash::FxHashMap;

use super::plan::BodyPlan;
use crate::edit::{FreshNames, OuterNames, Renaming, Site, literal_text};

#[derive(Default)]
pub(super) struct Naming {
    /// How a use spells a value, or the constant that takes over from it, if that is new.
    pub uses: FxHashMap<Value, String>,
    /// New names for definitions that stay where they are. A group goes by its first value.
    pub definitions: FxHashMap<Value, String>,
}

struct Namer<'p, 'a> {
    plan: &'p BodyPlan<'a>,
    outer_names: &'p mut OuterNames<'a>,
    fresh: Option<FreshNames<'a>>,
    naming: Naming,
}

impl Naming {
    pub fn new<'a>(plan: &BodyPlan<'a>, outer_names: &mut OuterNames<'a>) -> Naming {
        if plan.site.conventions().inline_literals {
            let Site { body, facts, .. } = plan.site;
            let literal = |value| Some((value, literal_text(body, value, facts.constant_with_bits(body, value)?)?));
            return Naming { uses: plan.folded.iter().filter_map(literal).collect(), ..Naming::default() };
        }
        let mut namer = Namer { plan, outer_names, fresh: None, naming: Naming::default() };
        namer.name_constants();
        namer.avoid_clashes();
        namer.renumber();
        namer.naming
    }
}

impl<'a> Namer<'_, 'a> {
    fn name_constants(&mut self) {
        let (plan, body) = (self.plan, self.plan.site.body);
        for value in plan.written.iter() {
            let (stays, is_result) = (plan.kept.values.contains(value), body.defining_operation(value).is_some());
            if !stays && !body.is_in_group(value) {
                continue;
            }
            match Renaming::new(body.is_in_group(value) || !is_result, self.fresh()) {
                Renaming::Uses(name) => self.naming.uses.insert(value, name),
                Renaming::Definition(name) => self.naming.definitions.insert(value, name),
            };
        }
    }

    fn avoid_clashes(&mut self) {
        let (plan, body) = (self.plan, self.plan.site.body);
        let exposed = self.exposed();
        if exposed.is_empty() {
            return;
        }
        let first_of_group = |value: Value| first_of_group(body, value);
        let stays = |&value: &Value| {
            plan.kept.values.contains(value) || plan.written.contains(value) && !body.is_in_group(value)
        };
        let mut counts: FxHashMap<Name, u32> = FxHashMap::default();
        for first in body.values().filter(stays).map(first_of_group).collect::<BTreeSet<_>>() {
            *counts.entry(body[first].name).or_default() += 1;
        }
        for first in exposed.iter().filter(stays).map(first_of_group).collect::<BTreeSet<_>>() {
            let (name, count) = (body.interner().text(body[first].name), counts.entry(body[first].name).or_default());
            let is_constant = plan.written.contains(first) && !body.is_in_group(first);
            if *count == 1 && !self.fresh().is_in_other_body(name)
                || self.naming.uses.contains_key(&first) && is_constant
            {
                continue;
            }
            *count -= 1;
            // MLIR allows nothing after a name that is a number.
            let stem =
                if name.starts_with(|c: char| c.is_ascii_digit()) { format!("v{name}") } else { name.to_owned() };
            let name = self.fresh().take(&stem);
            if is_constant { &mut self.naming.uses } else { &mut self.naming.definitions }.insert(first, name);
        }
    }

    /// The values that become visible, or get named, where they were not before.
    fn exposed(&self) -> EntitySet<Value> {
        let (plan, body) = (self.plan, self.plan.site.body);
        let mut exposed = EntitySet::new();
        exposed.extend(plan.hoisted.iter().map(|&(value, _)| value));
        for edge in plan.taken.keys().filter(|&&op| plan.is_inlined(op)).flat_map(|&op| plan.edges(op)) {
            if let Target::Block(block) = edge.to {
                exposed.extend(body.operations_of(block).flat_map(|op| body.results(op)));
            }
        }
        let stays_with_regions = |op| plan.kept.operations.contains(op) && body.regions_of(op).next().is_some();
        exposed.extend(plan.written.iter().filter(|&it| body.defining_operation(it).is_some_and(stays_with_regions)));
        for (old, _) in plan.substitutes.iter().filter(|(_, new)| new.get().is_some()) {
            let new = plan.resolve(old);
            let defined = body.value_span(new).start;
            if body.uses_of(old).iter().any(|&operand| body.use_span(operand).start < defined) {
                exposed.insert(new);
            }
        }
        exposed
    }

    fn renumber(&mut self) {
        let (plan, body) = (self.plan, self.plan.site.body);
        for first in body.values().filter(|&value| body[value].number == 0) {
            let group = group(body, first);
            let kept = group.filter(|&value| plan.kept.values.contains(value));
            let (count, new_name) = (kept.clone().count(), self.naming.definitions.get(&first));
            if count == 0 || count == group.len() && new_name.is_none() {
                continue;
            }
            let old_name = || body.document.spell_name(Namespace::Value, body.interner().text(body[first].name));
            let name = new_name.cloned().unwrap_or_else(old_name);
            for (number, value) in kept.enumerate().filter(|&(_, value)| !plan.folded.contains(value)) {
                if count == 1 || new_name.is_some() || number != body[value].number as usize {
                    let member =
                        || body.document.spelling().write(Phrase::GroupMember { group: &name, number: number as u32 });
                    self.naming.uses.insert(value, if count == 1 { name.clone() } else { member() });
                }
            }
        }
    }

    fn fresh(&mut self) -> &mut FreshNames<'a> {
        self.fresh.get_or_insert_with(|| FreshNames::sharing(self.plan.site.body, self.outer_names))
    }
}
