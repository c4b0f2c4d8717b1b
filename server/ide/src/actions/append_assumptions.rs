//! "Append inherited assumptions": writes on a function what all its calls assume.
//!
//! It is not offered if the attribute is not spelled out before the function's body, as when an alias gives it.

use ir_analyzer_analysis::assumptions::{ATTRIBUTE, KEY};
use ir_analyzer_ir::Operation;
use ir_analyzer_ir::spelling::KeyedList;
use ir_analyzer_rewrite::edit::TextEdit;

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider = Provider {
    kind: ActionKind::QuickFix,
    fixes: Some("inherited-assumption"),
    title: |site, op| edit(site, op).map(|_| "Append inherited assumptions".to_owned()),
    edits: |site, op| edit(site, op).into_iter().collect(),
};

fn edit(site: &Site, op: Operation) -> Option<TextEdit> {
    let body = site.body;
    let held = site.dataflow.assumptions().of(site.dataflow, body, op);
    let inherited = held.filter(|held| !held.inherited.is_empty() && site.is_editable(op))?.inherited;
    let more = KeyedList { attribute: ATTRIBUTE, key: KEY, items: &Vec::from_iter(inherited).join(",") };
    body.region_at(op, 0)?;
    let (span, text) = body.document.spelling().extend_attribute(body, op, more)?;
    Some(TextEdit::replace(span, text))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use ir_analyzer_syntax::Span;

    use crate::actions::actions;
    use crate::fixture;
    use ir_analyzer_rewrite::edit::TextEdit;

    const CALLER: &str = r#"llvm.func @main() attributes {passthrough = [["llvm.assume", "a,b\22"]]} {
  llvm.call @f() : () -> ()
  llvm.return
}"#;

    fn appended(function: &str) -> String {
        let text = format!("#list = [\"noinline\"]\n{function}\n{CALLER}");
        let (dataflow, at) = (fixture::analyze(&text), Span::empty_at(text.find("llvm.func").unwrap() as u32));
        let Some(action) = actions(dataflow.document(), &dataflow, at).pop() else { return "not offered\n".to_owned() };
        let result = TextEdit::apply_all(&text, &action.edits(dataflow.document(), &dataflow));
        assert_eq!(crate::diagnostics::all(&fixture::analyze(&result)), [], "{result}");
        format!("{}\n", result.lines().nth(1).unwrap())
    }

    #[test]
    fn each_spelling_of_the_attribute() {
        let custom = [
            "",
            "attributes {}",
            "attributes {no_inline}",
            "attributes {passthrough = []}",
            r#"attributes {passthrough = ["cold"]}"#,
            r#"attributes {passthrough = [["llvm.assume", "a"], "cold"]}"#,
            "attributes {passthrough = #list}",
        ];
        let generic = r#""llvm.func"() <{sym_name = "f", function_type = !llvm.func<void ()>, linkage = #llvm.linkage<internal>}> ({ llvm.intr.trap llvm.return }) : () -> ()"#;
        let all = custom
            .map(|rest| appended(&format!("llvm.func internal @f() {rest} {{ llvm.intr.trap llvm.return }}")))
            .concat();
        expect![[r#"
            llvm.func internal @f() attributes {passthrough = [["llvm.assume", "a,b\22"]]}  { llvm.intr.trap llvm.return }
            llvm.func internal @f() attributes {passthrough = [["llvm.assume", "a,b\22"]]} { llvm.intr.trap llvm.return }
            llvm.func internal @f() attributes {passthrough = [["llvm.assume", "a,b\22"]], no_inline} { llvm.intr.trap llvm.return }
            llvm.func internal @f() attributes {passthrough = [["llvm.assume", "a,b\22"]]} { llvm.intr.trap llvm.return }
            llvm.func internal @f() attributes {passthrough = ["cold", ["llvm.assume", "a,b\22"]]} { llvm.intr.trap llvm.return }
            llvm.func internal @f() attributes {passthrough = [["llvm.assume", "a,b\22"], "cold"]} { llvm.intr.trap llvm.return }
            not offered
            "llvm.func"() <{passthrough = [["llvm.assume", "a,b\22"]], sym_name = "f", function_type = !llvm.func<void ()>, linkage = #llvm.linkage<internal>}> ({ llvm.intr.trap llvm.return }) : () -> ()
        "#]].assert_eq(&(all + &appended(generic)));
    }
}
