//! Lists a file's modules, functions and other symbols.

use std::sync::Arc;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{BodyRef, Change, Document, Ids, Operation};
use ir_analyzer_syntax::{LlvmType, Notation, Span, Type, TypeData};

use ir_analyzer_ir::structure::{outward_from, parent_of};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    /// `@name`, or the operation's name for a module that has none.
    pub name: String,
    /// What the source calls it, if its name is mangled.
    pub source_name: Option<Arc<str>>,
    /// A function's type, or else the operation's name, unless that is the `name`.
    pub detail: Option<String>,
    pub kind: OutlineKind,
    pub span: Span,
    pub name_span: Span,
    /// Whether it is a function in which a value is used, so that it has a peak of live values.
    pub uses_values: bool,
    /// The place in the list of the item that holds this one.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    Module,
    Function,
    Global,
    /// One dump of a log.
    Pass,
    /// A dump whose pass changed nothing. It has an icon of its own, as a long name pushes the detail out of sight.
    IdlePass,
}

/// In the order of the text, so each item comes after its parent.
pub fn outline(document: &Document) -> Vec<OutlineItem> {
    let mut items: Vec<OutlineItem> =
        document.bodies().flat_map(|body| body.operations().filter_map(move |op| item(body, op))).collect();
    items.sort_by_key(|item| item.span.start);
    let mut open: Vec<(usize, Span)> = Vec::new();
    for (index, item) in items.iter_mut().enumerate() {
        while open.pop_if(|(_, outer)| !outer.covers(item.span)).is_some() {}
        item.parent = open.last().map(|&(parent, _)| parent);
        open.push((index, item.span));
    }
    items
}

/// Makes the outline of an earlier version that of `document`, if no symbol can have changed outside `reparsed`.
/// Returns the places of the items that it looked at again. `None` if they differ in more than their spans and code.
pub(crate) fn move_items(items: &mut [OutlineItem], document: &Document, reparsed: Change) -> Option<Vec<usize>> {
    let span = Span::new(reparsed.start, reparsed.new_end);
    let near = document.bodies_near(span);
    let mut fresh =
        Vec::from_iter(near.flat_map(|body| body.operations_overlapping(span).filter_map(move |op| item(body, op))));
    fresh.retain(|item| item.span.start < span.end && span.start < item.span.end);
    fresh.sort_by_key(|item| item.span.start);
    let (mut fresh, mut touched) = (fresh.into_iter(), Vec::new());
    for (index, old) in items.iter_mut().enumerate() {
        (old.span, old.name_span) = match reparsed.shift(old.span) {
            Some(span) => (span, old.name_span.minus(old.span.start).plus(span.start)),
            None => {
                let new = fresh
                    .next()
                    .filter(|new| (&new.name, &new.detail, new.kind) == (&old.name, &old.detail, old.kind))?;
                touched.push(index);
                old.uses_values = new.uses_values;
                (new.span, new.name_span)
            }
        };
    }
    let is_held =
        |&index: &usize| items[index].parent.is_none_or(|parent| items[parent].span.covers(items[index].span));
    (fresh.next().is_none() && touched.iter().all(is_held)).then_some(touched)
}

pub(crate) fn item(body: BodyRef, op: Operation) -> Option<OutlineItem> {
    let (signature, symbol, interner) = (body.signature(op), body.symbol_name(op), body.interner());
    let kind = match symbol {
        _ if signature.has(Traits::FUNCTION | Traits::ENTRY_POINT) => OutlineKind::Function,
        _ if signature.has(Traits::SYMBOL_TABLE) => OutlineKind::Module,
        None => return None,
        Some(_) if signature.has(Traits::SYMBOL) => OutlineKind::Global,
        // An unknown operation that has operands or results more likely uses its `@name` than defines it.
        Some(_) if !body.results(op).is_empty() || !body.operands(op).is_empty() => return None,
        Some(_) if body.regions_of(op).next().is_some() => OutlineKind::Function,
        Some(_) if is_in_symbol_table(body, op) => OutlineKind::Global,
        Some(_) => return None,
    };
    let operation = || body.operation_name(op).to_owned();
    let (span, name_span) = (body.operation_span(op), body.symbol_name_span(op));
    let has_uses = |(body, mut operations): (BodyRef, Ids<Operation>)| {
        !body.is_garbled() && !body.is_excerpt() && operations.any(|op| !body.operands(op).is_empty())
    };
    Some(OutlineItem {
        name: symbol.map_or_else(operation, |name| interner.print_symbol(name)),
        source_name: symbol.and_then(|name| body.document.brief_source_name(name)),
        detail: function_type(body, op).map(|ty| interner.brief_type(ty)).or_else(|| symbol.map(|_| operation())),
        kind,
        span: span.union(name_span),
        name_span,
        uses_values: kind == OutlineKind::Function && function_operations(body, op).is_some_and(has_uses),
        parent: None,
    })
}

/// MLIR's builtin type for functions leaves out that one takes variable arguments.
pub(crate) fn function_type(body: BodyRef, op: Operation) -> Option<Type> {
    let (interner, function) = (body.interner(), body.signature(op).function.as_ref()?);
    if body.document.language().notation() != Notation::Llvm || !function.variadic {
        return Some(interner.function_type(&function.inputs, &function.results));
    }
    let void = || interner.intern_type(TypeData::Llvm(LlvmType::Other(interner.name("void"))));
    let (result, inputs) = (function.results.first().copied().unwrap_or_else(void), function.inputs[..].into());
    Some(interner.intern_type(TypeData::Llvm(LlvmType::Function { result, inputs, is_variadic: true })))
}

/// The innermost symbol with a region, or else the outermost operation with one. A module is neither.
pub(crate) fn function_around(document: &Document, offset: u32) -> Option<(BodyRef<'_>, Operation)> {
    let body = document.body_at(offset);
    let innermost = body.operation_at(offset).map(|op| (body, op)).or_else(|| body.owner());
    let candidates = outward_from(innermost)
        .filter(|&(body, op)| body.regions_of(op).next().is_some() && !body.signature(op).has(Traits::SYMBOL_TABLE));
    let is_named = |&(body, op): &(BodyRef, Operation)| body.symbol_name(op).is_some();
    candidates.clone().find(is_named).or_else(|| candidates.last())
}

/// The body that holds the operations of `function`, and those operations.
pub(crate) fn function_operations(body: BodyRef<'_>, function: Operation) -> Option<(BodyRef<'_>, Ids<Operation>)> {
    Some(match body.nested_body(body.regions_of(function).next()?) {
        Some(nested) => (nested, nested.operations()),
        None => (body, body.nested_operations(function)),
    })
}

fn is_in_symbol_table(body: BodyRef, op: Operation) -> bool {
    parent_of(body, op).is_none_or(|(body, parent)| body.signature(parent).has(Traits::SYMBOL_TABLE))
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    fn check(text: &str, wanted: Expect) {
        let items = outline(&ir_analyzer_mlir::parse(text));
        let line = |item: &OutlineItem| {
            let depth = std::iter::successors(item.parent, |&parent| items[parent].parent).count();
            format!("{}{:?} {} {}\n", "  ".repeat(depth), item.kind, item.name, item.detail.as_deref().unwrap_or("-"))
        };
        wanted.assert_eq(&items.iter().map(line).collect::<String>());
    }

    #[test]
    fn symbols_nest() {
        check(
            r#"
module {
  memref.global @g : memref<1xi8>
  module @inner { func.func private @"a b"(i1) -> i8 }
  func.func @f() { return }
}"#,
            expect![[r#"
                Module builtin.module -
                  Global @g memref.global
                  Module @inner builtin.module
                    Function @"a b" (i1) -> i8
                  Function @f () -> ()
            "#]],
        );
    }

    #[test]
    fn unknown_operation_that_uses_a_symbol_is_left_out() {
        check(
            "
my.global @g : i32
my.func @f(%a: i32) {
  %r = my.call @f(%a) : (i32) -> i32
  my.touch @g
}",
            expect![[r#"
                Global @g my.global
                Function @f my.func
            "#]],
        );
    }

    #[test]
    fn syntax_error_hides_no_neighbour() {
        check(
            "func.func @f() {\n  %a = arith.addi ,\n  return\n}\nfunc.func @g() {\n  return\n}",
            expect![[r#"
            Function @f () -> ()
            Function @g () -> ()
        "#]],
        );
    }

    #[test]
    fn llvm_symbols_are_demangled() {
        let text = "@g = constant ptr @_Z1fi\ndeclare i8 @printf(ptr, ...)\ndefine void @_Z1fi(i32) {\n  call void @_Z1fi(i32 1)\n  ret void\n}";
        let mut log = crate::dumps::Log::of(&ir_analyzer_llvm::parse(text));
        let rows =
            log.outline().into_iter().map(|row| format!("{} {:?} {}\n", row.name, row.kind, row.detail.unwrap()));
        expect![[r#"
            @g Global constant
            @printf Function i8 (ptr, ...)
            f Function void (i32)
        "#]]
        .assert_eq(&String::from_iter(rows));
    }
}
