//! Removals that also change branches, lists or signatures. Each is a request to Simplify, whose plan says whether it succeeds.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::flow::Role;
use ir_analyzer_analysis::memory::Readers;
use ir_analyzer_ir::{Block, BodyId, Definition, Operation, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::dependents;
use super::{can_erase, has_tally, is_dead_access};
use crate::edit::Site;
use crate::simplify::{Extent, Plan, Request, Steps, Subject, taken_edge};

type Place = (BodyId, Subject);

pub struct ValueRemoval {
    pub request: Request,
    /// Those of the wanted values that go. Never empty.
    pub removed: Vec<(BodyId, Value)>,
}

pub struct AccessRemoval {
    pub request: Request,
    /// Whether nothing else goes with it.
    pub is_alone: bool,
}

pub struct BlockRemoval {
    pub request: Request,
    /// The outermost block that never runs. If it is an entry block its region goes, or else the unreachable blocks beside it.
    pub outermost: Block,
}

/// Of dead values, with every place that hands them on. `None` if none of them can go.
pub fn of_values(dataflow: &Dataflow, values: &[(BodyId, Value)]) -> Option<ValueRemoval> {
    let places = tied_to(dataflow, values.iter().map(|&(id, value)| (id, Subject::Value(value))).collect());
    // A plan reads whole bodies, which a glance can often spare.
    if places.is_empty() || values.iter().all(|&value| surely_stays(dataflow, &places, value)) {
        return None;
    }
    let request = Request { steps: Steps::REMOVE | Steps::SHORTEN, extent: Extent::Subjects(places) };
    let plan = plan(dataflow, &request);
    let removed: Vec<_> = values.iter().copied().filter(|&(id, value)| plan.drops(id, Subject::Value(value))).collect();
    (!removed.is_empty()).then_some(ValueRemoval { request, removed })
}

/// Of a dead write with the dead code that reads it, or of the dead buffer that `op` frees or marks. `None` if `op` cannot go.
pub fn of_access(site: &Site, op: Operation) -> Option<AccessRemoval> {
    if !is_dead_access(site, op) || !can_erase(site, op) {
        return None;
    }
    let (body, id, subject) = (site.body, site.body.id, Subject::Operation(op));
    let places = tied_to(site.dataflow, vec![(id, subject)]);
    let is_alone = places.len() == 1;
    let request = Request { steps: Steps::REMOVE | Steps::SHORTEN, extent: Extent::Subjects(places) };
    // A plan reads the whole body, which most stores can spare.
    let has_neighbour = body.operations_of(body[op].block).any(|other| other != op && !body[other].is_implied);
    let is_plain = is_alone && has_neighbour && !site.is_doubtful() && !has_tally(body.document);
    let succeeds = is_plain || plan(site.dataflow, &request).drops(id, subject);
    succeeds.then_some(AccessRemoval { request, is_alone })
}

/// Of the code in `block`. `None` if that may run, or cannot go.
pub fn of_block(site: &Site, block: Block) -> Option<BlockRemoval> {
    let (body, outermost) = (site.body, site.outermost_unreachable(block)?);
    let region = body[outermost].region;
    if body.entry_block(region) == Some(outermost) {
        let owner = body[region].owner.expand()?;
        let request = Request::of(Steps::BRANCH, body.id, [Subject::Operation(owner)]);
        let can_take_branch = !body.has_errors() && taken_edge(site, owner).is_some();
        return can_take_branch.then_some(BlockRemoval { request, outermost });
    }
    // Blocks that never run may branch to it, or use its values. So may a branch that never takes that edge.
    let is_dead = |block: Block| !site.facts.is_reachable(block);
    let blocks = body.blocks_of(region).iter().copied();
    let last_operations =
        blocks.clone().filter(|&block| !is_dead(block)).filter_map(|block| body.last_operation(block));
    let branches = last_operations.filter(|&op| body.successors(op).flatten().any(is_dead));
    let subjects = blocks.filter(|&block| is_dead(block)).map(Subject::Block).chain(branches.map(Subject::Operation));
    let request = Request::of(Steps::BRANCH | Steps::REMOVE | Steps::SHORTEN, body.id, subjects);
    let succeeds = plan(site.dataflow, &request).drops(body.id, Subject::Block(outermost));
    succeeds.then_some(BlockRemoval { request, outermost })
}

/// Whether `value` is a fixed result of an operation that stays, when no more than `places` may go.
fn surely_stays(dataflow: &Dataflow, places: &FxHashSet<Place>, (id, value): (BodyId, Value)) -> bool {
    let site = Site::new(dataflow.document().body(id), dataflow);
    let (body, flow) = (site.body, site.facts.flow());
    let may_go = |op| places.contains(&(id, Subject::Operation(op))) && can_erase(&site, op);
    body.defining_operation(value).is_some_and(|op| {
        let has_fixed_results = flow.reduces(op) || !flow.is_structured(op) && flow.call_index(op).is_none();
        has_fixed_results && !std::iter::successors(Some(op), |&op| body.parent(op)).any(may_go)
    })
}

fn plan<'a>(dataflow: &'a Dataflow, request: &'a Request) -> Plan<'a> {
    Plan::new(dataflow, request, &vec![Steps::all(); dataflow.document().sections().len()])
}

/// All that would have to go with `pending`: users, readers, and the values that share a place in a list.
fn tied_to(dataflow: &Dataflow, mut pending: Vec<Place>) -> FxHashSet<Place> {
    let (document, mut found) = (dataflow.document(), FxHashSet::default());
    let mut readers: FxHashMap<BodyId, Readers> = FxHashMap::default();
    let value_in = |id: BodyId, value: Option<Value>| value.map(|value| (id, Subject::Value(value)));
    while let Some((id, subject)) = pending.pop() {
        let (body, facts) = (document.body(id), dataflow.body(id));
        if matches!(subject, Subject::Value(value) if facts.is_live(value)) || !found.insert((id, subject)) {
            continue;
        }
        let flow = facts.flow();
        let value = match subject {
            Subject::Value(value) => value,
            Subject::Operation(op) => {
                let others = dependents(&Site::new(body, dataflow), op, readers.entry(id).or_default());
                pending.extend(others.into_iter().map(|other| (id, Subject::Operation(other))));
                pending.extend(body.results(op).map(|result| (id, Subject::Value(result))));
                continue;
            }
            Subject::Returned(place) => {
                let calls = dataflow.call_sites(id);
                pending.extend(calls.filter_map(|(id, call)| value_in(id, document.body(id).results(call).get(place))));
                continue;
            }
            Subject::Block(_) => continue,
        };
        if let Definition::Result(op) = body[value].definition {
            let returned = dataflow.callee(id, op).zip(body.results(op).index_of(value));
            pending.push(
                returned.map_or((id, Subject::Operation(op)), |(callee, place)| (callee, Subject::Returned(place))),
            );
        }
        let sources = flow.sources(value).map(|(_, operand)| operand);
        for operand in sources.chain(body.uses_of(value).iter().copied()) {
            let user = body.user(operand);
            let place = body.operands(user).index_of(operand).unwrap_or_default();
            match flow.role(operand) {
                _ if facts.is_dead_access(user) => pending.push((id, Subject::Operation(user))),
                Role::Input => pending.push((id, Subject::Operation(user))),
                Role::Control => pending.push((id, Subject::Operation(flow.steered_by(&body, operand)))),
                Role::Forwarded => pending.extend(flow.destinations(operand).map(|(_, it)| (id, Subject::Value(it)))),
                Role::Returned => pending.push((id, Subject::Returned(place))),
                Role::Argument => pending.extend(dataflow.callee(id, user).and_then(|callee| {
                    let inner = document.body(callee);
                    value_in(callee, inner.arguments(inner.entry_block(Region::ROOT)?).get(place))
                })),
            }
        }
    }
    found
}
