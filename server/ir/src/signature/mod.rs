//! Works out what a shape means: MLIR's operand order, the types that the text leaves out, and local errors.

mod affine;
mod check;
mod effects;
mod groups;
mod infer;

use ir_analyzer_dialects::format::Group;
use ir_analyzer_dialects::{
    Arity, AttributeSyntax, Effects, Facet, Form, FunctionType, MAX_INFERRED_TYPES, OpDef, Problem, Signature, Slot,
    Traits,
};
use ir_analyzer_syntax::{Attr, AttrData, DialectItem, Interner, Name, Type, TypeData};

use crate::shape::{ArgumentType, Item, KindData};
pub(crate) use affine::{AffineDemands, Demand, is_certain};

/// The attribute by which a function's custom form passes on its `...`.
pub const VARIADIC: &str = "...";
pub const INNER_SYMBOL: &str = "inner_sym";

pub struct Meaning {
    pub signature: Signature,
    /// For each operand in MLIR's order, its place in the text. `None` if the orders agree.
    pub operand_order: Option<Box<[u32]>>,
    /// Of the names that the operation binds, in the order of the text.
    pub argument_types: Box<[Type]>,
    /// MLIR's number for each region, in the order of the text.
    pub region_indices: Box<[u32]>,
    pub symbol: Option<Name>,
    /// Whether it has no syntax error, binds no names, and has its operands in MLIR's order.
    pub is_plain: bool,
    pub(crate) affine_demands: AffineDemands,
}

impl Meaning {
    /// By the operation's description in the catalog, which also infers and checks its types.
    pub fn by_description(interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Meaning {
        work_out(interner, kind, form, items)
    }

    /// For a language that writes every type, and checks them by its own rules in `finish`.
    ///
    /// There is one [`Item::Type`] for each operand in order, and for each result. Those after an [`Item::Successor`] are
    /// passed to that.
    pub fn as_written(
        interner: &Interner,
        kind: &KindData,
        form: Form,
        items: &[Item],
        finish: impl FnOnce(&mut Signature),
    ) -> Meaning {
        let mut signature = outline(interner, kind, form, items);
        if let Some(def) = kind.def.as_deref().filter(|_| form == Form::Custom) {
            groups::as_written(def, items, &mut signature);
        }
        finish(&mut signature);
        Meaning {
            is_plain: form != Form::Broken,
            argument_types: Box::default(),
            region_indices: region_indices(None, items),
            symbol: defined_symbol(interner, &signature),
            affine_demands: AffineDemands::default(),
            signature,
            operand_order: None,
        }
    }
}

fn work_out(interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Meaning {
    let meaning = interpret(interner, kind, form, items, kind.def.as_deref());
    let is_past_inference = form == Form::Custom
        && named_results(items) > MAX_INFERRED_TYPES
        && meaning.signature.result_types.is_empty()
        && kind.def.as_ref().is_some_and(|def| !def.results.is_empty());
    if meaning.signature.problem.is_none() || !kind.has(Traits::LENIENT) && !is_past_inference {
        return meaning;
    }
    let form = if form == Form::Custom { Form::ByShape } else { form };
    let mut meaning = interpret(interner, kind, form, items, None);
    meaning.signature.traits.remove(Traits::CONSTANT);
    meaning
}

/// Without `def`, the operation keeps its effects and roles, but has no groups and is not checked.
fn interpret(interner: &Interner, kind: &KindData, form: Form, items: &[Item], def: Option<&OpDef>) -> Meaning {
    let items = expand_function_types(interner, items);
    let mut signature = outline(interner, kind, form, &items);
    let described = def.filter(|def| def.is_described && matches!(form, Form::Generic | Form::Custom));
    let named_results = named_results(&items);
    let mut operand_order = None;
    let outcome = match (described, form) {
        (Some(def), Form::Custom) => {
            groups::of_custom(interner, def, &items, &mut signature).map(|order| operand_order = order)
        }
        (_, Form::Generic) => groups::of_generic(interner, described, &items, &mut signature),
        _ => {
            let shown = types_in(&items, Group::AllResults).collect::<Vec<_>>();
            signature.result_types =
                if shown.len() == named_results && form == Form::ByShape { shown.into() } else { Default::default() };
            Ok(())
        }
    };
    let outcome = outcome.map_err(|problem| problem.about(Facet::Counts)).and_then(|()| {
        let Some(def) = described else { return check::result_count(&signature, named_results) };
        infer::complete(interner, def, named_results, &mut signature);
        check::result_count(&signature, named_results)?;
        check::against_description(interner, def, &items, &signature)
    });
    signature.problem = outcome.err().map(Box::new);
    effects::add_implied(interner, &items, &mut signature);
    if let Some(def) = described {
        signature.successor_operands = groups::successor_operands(interner, def, &items, &signature);
    }
    let argument_types = argument_types(interner, &items, &signature);
    Meaning {
        is_plain: form != Form::Broken && argument_types.is_empty() && operand_order.is_none(),
        argument_types,
        region_indices: region_indices(described.filter(|_| form == Form::Custom), &items),
        symbol: defined_symbol(interner, &signature),
        affine_demands: AffineDemands::of(interner, &signature),
        signature,
        operand_order,
    }
}

fn named_results(items: &[Item]) -> usize {
    if let Some(Item::Results(count)) = items.first() { *count as usize } else { 0 }
}

fn expand_function_types(interner: &Interner, items: &[Item]) -> Vec<Item> {
    let mut expanded = Vec::with_capacity(items.len());
    for &item in items {
        match item {
            Item::FunctionalType(to_inputs, to_results, ty)
                if let TypeData::Function { inputs, results } = interner.type_data(ty) =>
            {
                expanded.extend(
                    inputs
                        .iter()
                        .map(|&ty| Item::Type(to_inputs, ty))
                        .chain(results.iter().map(|&ty| Item::Type(to_results, ty))),
                );
            }
            _ => expanded.push(item),
        }
    }
    expanded
}

fn types_in(items: &[Item], wanted: Group) -> impl Iterator<Item = Type> {
    items.iter().filter_map(move |item| match *item {
        Item::Type(group, ty) if group == wanted => Some(ty),
        _ => None,
    })
}

/// Everything but the operands and results.
fn outline(interner: &Interner, kind: &KindData, form: Form, items: &[Item]) -> Signature {
    let def = kind.def.as_deref();
    let mut traits = def.map_or(Traits::empty(), |def| def.traits);
    let on_values = |def: &OpDef| {
        def.operands.iter().chain(&def.results).fold(def.effects, |effects, group| effects | group.effects)
    };
    let mut effects = def.map_or(Effects::UNKNOWN, on_values);
    if form == Form::Broken {
        traits.remove(Traits::FUNCTION | Traits::CONSTANT | Traits::RETURN | Traits::VIEW);
        effects = Effects::UNKNOWN;
    }
    let attributes = attributes(interner, def, items);
    let mut references = Vec::new();
    let loose = items.iter().filter_map(|item| if let Item::Reference(attr) = item { Some(*attr) } else { None });
    attributes
        .iter()
        .map(|&(_, value)| value)
        .chain(loose)
        .for_each(|attr| interner.symbol_references(attr, &mut references));
    let mut signature = Signature {
        name: kind.name,
        def: kind.def.clone(),
        form,
        traits,
        effects,
        promises: Default::default(),
        stated_ranges: Default::default(),
        range_node: None,
        operand_types: Default::default(),
        result_types: Default::default(),
        operand_ends: None,
        result_ends: None,
        attributes,
        function: None,
        successor_operands: None,
        symbol_references: references.into(),
        known_accesses: Default::default(),
        problem: None,
    };
    if signature.has(Traits::FUNCTION)
        && let Some(AttrData::Type(ty)) =
            signature.attribute(interner, "function_type").map(|attr| interner.attr_data(attr))
        && let TypeData::Function { inputs, results } = interner.type_data(*ty)
    {
        let variadic = signature.attribute(interner, VARIADIC).is_some();
        signature.function =
            Some(Box::new(FunctionType { inputs: inputs.to_vec(), results: results.to_vec(), variadic }));
    }
    signature.attributes.retain(|&(name, _)| interner.text(name) != VARIADIC);
    signature
}

fn attributes(interner: &Interner, def: Option<&OpDef>, items: &[Item]) -> Vec<(Name, Attr)> {
    let declared = def.map_or(&[][..], |def| &def.attributes);
    let name_of = |index: u16| interner.name(&declared[usize::from(index)].name);
    let (mut attributes, mut arrays) = (Vec::new(), std::collections::BTreeMap::<u16, Vec<Attr>>::new());
    for &item in items {
        match item {
            Item::Declared(index, value) => {
                // A later step of a format overrides the default that an earlier one set.
                attributes.retain(|&(name, _)| name != name_of(index));
                let syntax = &declared[usize::from(index)].syntax;
                attributes.push((name_of(index), from_bracket(interner, syntax, value).unwrap_or(value)));
            }
            Item::Appended(index, value) => arrays.entry(index).or_default().push(value),
            Item::Named(name, value) => {
                let syntax = declared
                    .iter()
                    .find(|attribute| attribute.name == interner.text(name))
                    .map(|attribute| &attribute.syntax);
                attributes
                    .push((name, syntax.and_then(|syntax| case_of_number(interner, syntax, value)).unwrap_or(value)));
            }
            _ => {}
        }
    }
    attributes.extend(
        arrays
            .into_iter()
            .map(|(index, members)| (name_of(index), interner.intern_attr(AttrData::Array(members.into())))),
    );
    attributes
}

/// The attribute that a bare `<...>` stands for, as a format of MLIR 22 would have read it.
fn from_bracket(interner: &Interner, syntax: &AttributeSyntax, value: Attr) -> Option<Attr> {
    let AttrData::Dialect { item, ty } = interner.attr_data(value) else { return None };
    match syntax {
        _ if !interner.text(item.name).is_empty() => None,
        AttributeSyntax::Enum(_) | AttributeSyntax::Bracketed { cases: Some(_), .. } => {
            Some(interner.keyword_attr(&interner.keywords(value).collect::<Vec<_>>().join(", ")))
        }
        AttributeSyntax::Bracketed { name, .. } => {
            let item = DialectItem { name: interner.name(name), body: item.body.clone() };
            Some(interner.intern_attr(AttrData::Dialect { item, ty: *ty }))
        }
        _ => None,
    }
}

/// The keyword for an enumeration that the generic form gives as a number.
fn case_of_number(interner: &Interner, syntax: &AttributeSyntax, value: Attr) -> Option<Attr> {
    let (AttributeSyntax::Enum(enumeration) | AttributeSyntax::Bracketed { cases: Some(enumeration), .. }) = syntax
    else {
        return None;
    };
    let number = u64::try_from(interner.integer(value)?).ok()?;
    let is_named = |&&(_, case): &&(String, u64)| {
        case == number || enumeration.separator.is_some() && case.is_power_of_two() && number & case != 0
    };
    let words: Vec<&str> = enumeration.cases.iter().filter(is_named).map(|(word, _)| word.as_str()).collect();
    (!words.is_empty()).then(|| interner.keyword_attr(&words.join(", ")))
}

fn argument_types(interner: &Interner, items: &[Item], signature: &Signature) -> Box<[Type]> {
    let mut later = types_in(items, Group::Arguments);
    let mut read = rustc_hash::FxHashMap::<Group, usize>::default();
    let mut types = Vec::new();
    for &item in items {
        match item {
            Item::Operands(group, count) => *read.entry(group).or_default() += count as usize,
            Item::Argument(ty) => types.push(match ty {
                ArgumentType::Given(ty) => Some(ty),
                ArgumentType::Later => later.next(),
                ArgumentType::Like(slot) => signature.slot_types(slot).first().copied(),
                ArgumentType::WithinLast(group) => {
                    let last = read.get(&Group::Operand(group)).and_then(|count| count.checked_sub(1));
                    last.and_then(|last| signature.slot_types(Slot::Operand(group)).get(last))
                        .and_then(|&ty| interner.wrapped_type(ty))
                }
                ArgumentType::LikeLast(group) => read
                    .get(&Group::Operand(group))
                    .and_then(|count| signature.slot_types(Slot::Operand(group)).get(count.checked_sub(1)?).copied()),
                ArgumentType::LikeNext(group) => signature
                    .slot_types(Slot::Operand(group))
                    .get(*read.entry(Group::Operand(group)).or_default())
                    .copied(),
            }),
            _ => {}
        }
    }
    types.into_iter().map(|ty| ty.unwrap_or(Type::UNKNOWN)).collect()
}

fn region_indices(def: Option<&OpDef>, items: &[Item]) -> Box<[u32]> {
    let written: Vec<usize> = items
        .iter()
        .filter_map(|item| if let Item::Region(index) = item { Some(usize::from(*index)) } else { None })
        .collect();
    let Some(def) = def else { return (0..written.len() as u32).collect() };
    let mut next = vec![0];
    for (index, region) in def.regions.iter().enumerate() {
        let count = if region.variadic { written.iter().filter(|&&found| found == index).count() } else { 1 };
        next.push(next[index] + count as u32);
    }
    let take = |index: &usize| {
        next[*index] += 1;
        next[*index] - 1
    };
    written.iter().map(take).collect()
}

fn is_single(arity: &Arity) -> bool {
    *arity == Arity::One
}

type Checked<T = ()> = Result<T, Problem>;

fn defined_symbol(interner: &Interner, signature: &Signature) -> Option<Name> {
    if signature.is_described() && !signature.has(Traits::SYMBOL) {
        return None;
    }
    match interner.attr_data(signature.attribute(interner, "sym_name")?) {
        AttrData::String(name) => Some(*name),
        _ => None,
    }
}
