//! Readable names where values and blocks share rising numbers, as in LLVM IR. Debug information gives them, if there is any.

use ir_analyzer_dialects::Intrinsic;
use ir_analyzer_ir::metadata::{Relation, SourceVariable};
use ir_analyzer_ir::{BodyRef, Value};
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::numbering::{self, Local};
use ir_analyzer_syntax::AttrData;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::provenance::{loaded_variable, stored_variable, value_variables};

const MAX_NAME_CHARACTERS: usize = 32;

/// No number is left, so none has to rise.
pub(super) fn edits(body: BodyRef) -> Vec<TextEdit> {
    let bare = |local: Local| match local {
        Local::Value(value) => body.interner().text(body[value].name),
        Local::Block(block) => body[block].name().map_or("", |name| body.interner().text(name)),
    };
    let mut taken = FxHashSet::from_iter(numbering::locals(body).map(|local| bare(local).to_owned()));
    let numbered = numbering::locals(body).filter(|&local| bare(local).starts_with(|c: char| c.is_ascii_digit()));
    let mut stems = Vec::from_iter(numbered.map(|local| match local {
        Local::Value(value) => match variable_name(body, value) {
            Some(name) => (false, local, name),
            None => (true, local, derived_name(body, value)),
        },
        Local::Block(block) if body.blocks().get(0) == Some(block) => (true, local, "entry".to_owned()),
        Local::Block(_) => (true, local, format!("bb{}", bare(local))),
    }));
    // A variable gets its own name, and what is only derived from it a suffix.
    stems.sort_by_key(|&(is_derived, ..)| is_derived);
    let mut suffixes = FxHashMap::<String, u32>::default();
    let names = stems.into_iter().map(|(_, local, stem)| {
        let stem = plain(&stem);
        let (mut name, suffix) = (stem.clone(), suffixes.entry(stem.clone()).or_default());
        while !taken.insert(name.clone()) {
            *suffix += 1;
            name = format!("{stem}.{suffix}");
        }
        (local, name)
    });
    numbering::rename(body, Vec::from_iter(names))
}

fn variable_name(body: BodyRef, value: Value) -> Option<String> {
    let Some(SourceVariable { name, relation, .. }) = value_variables(body, value).into_iter().next() else {
        return Some(stored_variable(body, value)?.name);
    };
    Some(match relation {
        Relation::Value => name,
        Relation::Address => name + ".addr",
        Relation::Part => name + ".part",
    })
}

/// A load goes by its variable or field, a call by its callee, and any other result by its instruction.
fn derived_name(body: BodyRef, value: Value) -> String {
    let Some(op) = body.defining_operation(value) else {
        return if body.has_own_statement(value) { "phi" } else { "arg" }.to_owned();
    };
    let field = |op| {
        let path = body.document.language().metadata()?.field(body, op)?.path;
        path.rsplit('.').next().map(str::to_owned)
    };
    let loaded = || {
        let address =
            body.operand(op, 0).filter(|_| body.signature(op).def.as_ref().is_some_and(|it| it.name == "llvm.load"))?;
        loaded_variable(body, value).map(|variable| variable.name).or_else(|| field(body.defining_operation(address)?))
    };
    let called = || {
        let callee = body.signature(op).attribute(body.interner(), "callee")?;
        let AttrData::SymbolRef(path) = body.interner().attr_data(callee) else { return None };
        let symbol = *path.last()?;
        let name = body.document.brief_source_name(symbol).unwrap_or_else(|| body.interner().text(symbol).into());
        Some(last_word(&name).to_owned())
    };
    let named = field(op).map(|name| name + ".addr").or_else(loaded).or_else(called);
    named.filter(|name| !name.is_empty()).unwrap_or_else(|| body.operation_name(op).to_owned())
}

/// The `find` of `map<int>::find<char>`, and the `smax` of `llvm.smax.i32`.
fn last_word(name: &str) -> &str {
    if let Some(intrinsic) = Intrinsic::named(name) {
        return intrinsic.name;
    }
    let mut depth = 0;
    let outside = name.trim_end_matches(|letter| {
        depth += i32::from(letter == '>') - i32::from(letter == '<');
        depth > 0 || letter == '<' || letter == ':'
    });
    let last = outside.rsplit("::").next().unwrap_or_default();
    if last.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) && !last.starts_with("operator") {
        last
    } else {
        ""
    }
}

/// A name that needs no quotes, and is no number.
fn plain(name: &str) -> String {
    let letter = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' };
    let word = String::from_iter(name.chars().take(MAX_NAME_CHARACTERS).map(letter));
    if word.starts_with(|c: char| !c.is_ascii_digit()) { word } else { format!("v{word}") }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::actions::llvm_tests::check;
    use crate::fixture::DEBUG_MODULE;

    #[test]
    fn names_come_from_variables_and_fields() {
        check(
            "Give",
            &DEBUG_MODULE.replacen("%3", "%3$0", 1),
            expect![[r#"
            Give numbered values readable names
            -define i32 @area(ptr %0) !dbg !4 {
            -  %2 = alloca ptr
            -  store ptr %0, ptr %2, !tbaa !30
            -    #dbg_declare(ptr %2, !10, !DIExpression(), !20)
            -  %3 = load ptr, ptr %2, !dbg !20
            -  %4 = getelementptr %struct.Box, ptr %3, i32 0, i32 1, i32 1, !dbg !20
            -  %5 = load i32, ptr %4, !dbg !20, !tbaa !30, !noundef !{}
            -    #dbg_value(i32 %5, !12, !DIExpression(), !21)
            -  %6 = shl i32 %5, 1, !dbg !21
            -    #dbg_value(i32 %6, !11, !DIExpression(), !20)
            -  %7 = add i32 %6, 1, !dbg !23
            -    #dbg_value(i32 %7, !11, !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value), !20)
            -  %8 = getelementptr i8, ptr %3, i64 8
            -  br label %9
            -9:
            -  ret i32 %7, !dbg !22
            +define i32 @area(ptr %box) !dbg !4 {
            +entry:
            +  %box.addr = alloca ptr
            +  store ptr %box, ptr %box.addr, !tbaa !30
            +    #dbg_declare(ptr %box.addr, !10, !DIExpression(), !20)
            +  %box.1 = load ptr, ptr %box.addr, !dbg !20
            +  %height.addr = getelementptr %struct.Box, ptr %box.1, i32 0, i32 1, i32 1, !dbg !20
            +  %n = load i32, ptr %height.addr, !dbg !20, !tbaa !30, !noundef !{}
            +    #dbg_value(i32 %n, !12, !DIExpression(), !21)
            +  %total = shl i32 %n, 1, !dbg !21
            +    #dbg_value(i32 %total, !11, !DIExpression(), !20)
            +  %add = add i32 %total, 1, !dbg !23
            +    #dbg_value(i32 %add, !11, !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value), !20)
            +  %size.addr = getelementptr i8, ptr %box.1, i64 8
            +  br label %bb9
            +bb9:
            +  ret i32 %add, !dbg !22
        "#]],
        );
    }

    const PLAIN: &str = "declare i8 @_ZN3BoxIiE4sizeIcEEav()
define i8 @f$0(i8, i1 %add) {
  add i8 %0, 1
  call i8 @_ZN3BoxIiE4sizeIcEEav()
  br i1 %add, label %4, label %entry
  %5 = call i8 @llvm.smax.i8(i8 %2, i8 %3)
  br label %entry
entry:
  %6 = phi i8 [ %5, %4 ], [ 0, %1 ]
  ret i8 %6
}";

    #[test]
    fn hidden_numbers_get_names_that_clash_with_no_value_or_block() {
        check(
            "Give",
            PLAIN,
            expect![[r#"
            Give numbered values readable names
            -define i8 @f(i8, i1 %add) {
            -  add i8 %0, 1
            -  call i8 @_ZN3BoxIiE4sizeIcEEav()
            -  br i1 %add, label %4, label %entry
            -  %5 = call i8 @llvm.smax.i8(i8 %2, i8 %3)
            -  %6 = phi i8 [ %5, %4 ], [ 0, %1 ]
            -  ret i8 %6
            +define i8 @f(i8 %arg, i1 %add) {
            +entry.1:
            +  %add.1 = add i8 %arg, 1
            +  %size = call i8 @_ZN3BoxIiE4sizeIcEEav()
            +  br i1 %add, label %bb4, label %entry
            +bb4:
            +  %smax = call i8 @llvm.smax.i8(i8 %add.1, i8 %size)
            +  %phi = phi i8 [ %smax, %bb4 ], [ 0, %entry.1 ]
            +  ret i8 %phi
        "#]],
        );
    }

    #[test]
    fn an_undefined_name_is_not_captured() {
        check("Give", &PLAIN.replace("ret i8 %6", "ret i8 %phi"), expect!["not offered"]);
    }
}
