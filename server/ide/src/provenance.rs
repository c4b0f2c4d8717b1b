//! What the user calls a value, and which line of theirs it comes from, as far as its location or debug records say.
//!
//! Labels and file names are the user's text, and may hold anything.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::metadata::{Relation, SourceVariable};
use ir_analyzer_ir::{Block, BodyRef, Definition, Operation, Value};
use ir_analyzer_syntax::{Attr, PartKind, Span};
use rustc_hash::FxHashSet;

use crate::locations::{Origin, SourcePlace, name_in, operation_origin, own_place, statement_origin};

/// An argument's type and attributes may hold locations too. After this many, we stop looking for its own.
const MAX_INNER_LOCATIONS: usize = 8;
/// Inlining gives one value hundreds of records.
const MAX_RECORDS: usize = 64;

/// The name in the value's location, such as `params['dense']['kernel']`. A result has the location of its operation.
/// Where locations name no values, it is that of the value's variable.
pub fn value_label(body: BodyRef<'_>, value: Value) -> Option<&str> {
    if body.document.language().metadata().is_none() {
        return location_label(body, value);
    }
    let variable = value_variables(body, value).into_iter().next()?;
    Some(body.interner().text(body.interner().name(&variable.name)))
}

pub(crate) fn location_label(body: BodyRef<'_>, value: Value) -> Option<&str> {
    match value_origin(body, value)? {
        Origin::Attribute(location) => name_in(body.document, location),
        Origin::Node(..) => None,
    }
}

/// Each name once. The function's own come before those of inlined calls, and a whole value before an address or a part.
pub(crate) fn value_variables(body: BodyRef, value: Value) -> Vec<SourceVariable> {
    let Some(metadata) = body.document.language().metadata() else { return Vec::new() };
    let users = body.uses_of(value).iter().map(|&operand| body.user(operand));
    let records = users.filter(|&user| body.signature(user).has(Traits::DEBUG_RECORD)).take(MAX_RECORDS);
    let mut variables = Vec::from_iter(records.filter_map(|record| metadata.variable(body, record, value)));
    variables.sort_by_key(|variable| (variable.is_inlined, variable.relation));
    let mut seen = FxHashSet::default();
    variables.retain(|variable| seen.insert(variable.name.clone()));
    variables
}

/// The variable from whose memory the value is loaded. Code that is not optimised has records for those addresses only.
pub(crate) fn loaded_variable(body: BodyRef, value: Value) -> Option<SourceVariable> {
    let load = body.defining_operation(value).filter(|&op| is_named(body, op, "llvm.load"))?;
    variable_at(body, body.operand(load, 0)?)
}

/// The variable in whose memory an argument is first stored.
pub(crate) fn stored_variable(body: BodyRef, value: Value) -> Option<SourceVariable> {
    let user = body.user(*body.uses_of(value).first()?);
    let is_stored = is_named(body, user, "llvm.store") && body.operand(user, 0) == Some(value);
    variable_at(body, body.operand(user, 1).filter(|_| is_stored && body.defining_operation(value).is_none())?)
}

fn variable_at(body: BodyRef, address: Value) -> Option<SourceVariable> {
    value_variables(body, address).into_iter().find(|variable| variable.relation == Relation::Address)
}

fn is_named(body: BodyRef, op: Operation, name: &str) -> bool {
    body.signature(op).def.as_ref().is_some_and(|def| def.name == name)
}

/// Like [`operation_source`]. An argument has a location of its own.
pub fn value_source(body: BodyRef<'_>, value: Value) -> Option<SourcePlace<'_>> {
    own_place(body.document, value_origin(body, value)?)
}

/// The innermost frame in the user's own code. If every frame [is in a library](SourcePlace::is_in_library), the innermost.
pub fn operation_source(body: BodyRef<'_>, op: Operation) -> Option<SourcePlace<'_>> {
    own_place(body.document, operation_origin(body, op)?)
}

fn value_origin(body: BodyRef, value: Value) -> Option<Origin> {
    match (body[value].definition, body.document.language().metadata()) {
        (Definition::Result(op), _) => operation_origin(body, op),
        (Definition::Argument(block), None) => Some(Origin::of_attribute(body, argument_location(body, block, value)?)),
        // That of the `phi`, or of the function.
        (Definition::Argument(_), Some(metadata)) => {
            let name = body.value_span(value);
            let statement = body.document.statements_in(name).find(|statement| statement.span.covers(name))?;
            statement_origin(metadata, body, statement.span)
        }
    }
}

/// A body does not keep these, so it is found among the locations that follow the argument's name.
fn argument_location(body: BodyRef, block: Block, argument: Value) -> Option<Attr> {
    body[argument].mention?;
    let start = body.value_span(argument).end;
    let next = body.values().get(argument.as_u32() as usize + 1).filter(|&next| body.arguments(block).contains(next));
    let end = match (next, body.operations_within(block).get(0)) {
        (Some(next), _) if body.value_span(next).start > start => body.value_span(next).start,
        (_, Some(first)) => body.operation_span(first).start,
        _ => body.block_span(block).end,
    };
    let parts = body.document.kept_parts(Span::new(start, end.max(start))).filter(|part| part.span.start >= start);
    parts.take(MAX_INNER_LOCATIONS).find_map(|part| {
        let PartKind::Location(location) = part.kind else { return None };
        is_one_item(&body.document.slice(Span::new(start, part.span.start))).then_some(location)
    })
}

/// Whether the text, such as `: i8 {a = 1}`, closes all its brackets and does not go on to another item of its list.
fn is_one_item(text: &str) -> bool {
    let (mut bytes, mut depth) = (text.bytes().peekable(), 0usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                while let Some(inside) = bytes.next().filter(|&inside| inside != b'"') {
                    if inside == b'\\' {
                        bytes.next();
                    }
                }
            }
            b'-' if bytes.peek() == Some(&b'>') => _ = bytes.next(),
            b')' | b']' | b'}' | b'>' | b',' | b'=' | b'%' if depth == 0 => return false,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::fixture::DEBUG_MODULE;

    fn check(text: &str, wanted: Expect) {
        let document = ir_analyzer_mlir::parse(text);
        let line = |body: BodyRef, value| {
            let source = value_source(body, value).map_or("-".to_owned(), |it| format!("{}:{}", it.file, it.line));
            format!("{} {} {source}\n", body.value_name(value), value_label(body, value).unwrap_or("-"))
        };
        let lines = document.bodies().flat_map(|body| body.values().map(move |value| line(body, value)));
        wanted.assert_eq(&lines.collect::<String>());
    }

    #[test]
    fn a_result_has_its_outermost_name_and_the_users_frame() {
        check(
            r#"
func.func @f(%w: f32 loc("params['dense']['w']")) {
  %0 = arith.addf %w, %w : f32 loc("step/add"(callsite("Dense"(#library) at callsite("f"("m.py":3:1) at "m.py":9:1))))
  %1 = arith.mulf %w, %w : f32 loc(callsite(#library at "total"("m.py":4:1)))
  %2 = arith.subf %w, %w : f32 loc(#library)
  %3 = arith.divf %w, %w : f32 loc(unknown)
  return
}
#library = loc("/env/site-packages/nn.py":7:1)"#,
            expect![[r#"
                %w params['dense']['w'] -
                %0 step/add m.py:3
                %1 total m.py:4
                %2 - /env/site-packages/nn.py:7
                %3 - -
            "#]],
        );
    }

    #[test]
    fn an_argument_takes_no_location_but_its_own() {
        check(
            r#"
func.func @f(%a: i8 {x = loc("no"), y = "\")"} loc("a"("m.py":1:1)), %b: (i8) -> i8 loc(#b), %c: i8) -> (i8 {z = loc("no")}) {
  affine.for %i = 0 to 4 {
  } loc("no")
  cf.br ^next(%a, %a : i8, i8) loc("no")
^next(%d: i8, %e: i8 loc("e")):
  return %d : i8 loc("no")
} loc("no")
my.func @g(in %p: i8, out q: i8 loc("no"), in %r: i8 loc("r")) {
  my.use %p, %r
}
#b = loc("b")"#,
            expect![[r#"
                %p - -
                %r r -
                %a a m.py:1
                %b b -
                %c - -
                %i - -
                %d - -
                %e e -
            "#]],
        );
    }

    #[test]
    fn debug_records_and_attachments_give_the_same() {
        let line = |body: BodyRef, value| {
            let source = value_source(body, value).map_or("-".to_owned(), |it| format!("{}:{}", it.file, it.line));
            format!("{} {} {source}\n", body.value_name(value), value_label(body, value).unwrap_or("-"))
        };
        let lines = |text: &str| {
            let document = ir_analyzer_llvm::parse(text);
            let body = document.bodies().last().unwrap();
            String::from_iter(
                body.values().filter(|&value| body[value].mention.is_some()).map(|value| line(body, value)),
            )
        };
        expect![[r#"
            %0 - /src/box.c:4
            %2 box -
            %3 - /src/box.c:6
            %4 - /src/box.c:6
            %5 n /src/box.c:6
            %6 total /src/box.c:6
            %7 - -
            %8 - -
        "#]]
        .assert_eq(&lines(DEBUG_MODULE));
        let as_call = |line: &str| {
            let (name, rest) = line.trim().strip_prefix("#dbg_")?.split_once('(')?;
            let (operands, location) = rest.strip_suffix(')')?.rsplit_once(", ")?;
            Some(format!(
                "call void @llvm.dbg.{name}(metadata {}), !dbg {location}",
                operands.replace(", !", ", metadata !")
            ))
        };
        let older = Vec::from_iter(DEBUG_MODULE.lines().map(|line| as_call(line).unwrap_or(line.to_owned())));
        assert_eq!(lines(&older.join("\n")), lines(DEBUG_MODULE));
    }
}
