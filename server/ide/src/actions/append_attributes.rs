//! "Append inferred attributes": writes on a function what its body is found to promise.

use ir_analyzer_ir::Operation;
use ir_analyzer_rewrite::edit::TextEdit;

use super::{ActionKind, Provider, Site};

pub(super) const PROVIDER: Provider = Provider {
    kind: ActionKind::Rewrite,
    fixes: None,
    title: |site, op| edit(site, op).map(|_| "Append inferred attributes".to_owned()),
    edits: |site, op| edit(site, op).into_iter().collect(),
};

fn edit(site: &Site, op: Operation) -> Option<TextEdit> {
    let (body, spelling) = (site.body, site.body.document.spelling());
    let own = body.nested_body(body.region_at(op, 0)?)?;
    // Editors ask at every move of the cursor, so the whole file is looked at only if the language can write a promise.
    if !spelling.conventions().promises || !site.dataflow.options().memory || !site.is_editable(op) {
        return None;
    }
    let (span, text) = spelling.append_promises(body, op, site.dataflow.behaviors().inferred(own.id)?)?;
    Some(TextEdit::replace(span, text))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use ir_analyzer_analysis::Dataflow;
    use ir_analyzer_syntax::Span;

    use super::*;
    use crate::actions::actions;

    fn applied(text: &str) -> Option<String> {
        let document = ir_analyzer_llvm::parse(text);
        assert_eq!(document.diagnostics(), [], "{text}");
        let dataflow = Dataflow::of(&document);
        let all = actions(&document, &dataflow, Span::empty_at(0));
        let action = all.iter().find(|it| it.title == "Append inferred attributes")?;
        Some(TextEdit::apply_all(text, &action.edits(&document, &dataflow)))
    }

    #[test]
    fn only_what_is_missing_is_appended() {
        let cases = [
            ("void @f()", ""),
            ("void @f(ptr %p) unnamed_addr section \"s\"", "store i8 0, ptr %p"),
            ("void @f(ptr %p) #0", "%v = load i8, ptr @g\n  store i8 %v, ptr %p"),
            ("void @f(ptr %p) readonly norecurse", ""),
            ("void @f(ptr writable %p)", ""),
            ("void @f()", "call void @unknown()"),
            ("linkonce_odr void @f()", ""),
        ];
        let appended = |(header, statements)| {
            let rest = "@g = global i8 0\ndeclare void @unknown()\nattributes #0 = { nounwind }\n";
            let text = format!("define {header} {{\n  {statements}\n  ret void\n}}\n{rest}");
            let Some(result) = applied(&text) else { return "not offered\n".to_owned() };
            assert_eq!(applied(&result), None);
            format!("{}\n", result.lines().next().unwrap())
        };
        expect![[r#"
            define void @f() nofree norecurse nosync nounwind willreturn memory(none) {
            define void @f(ptr %p) unnamed_addr nofree norecurse nosync nounwind willreturn memory(argmem: write) section "s" {
            define void @f(ptr %p) #0 nofree norecurse nosync willreturn memory(read, argmem: readwrite) {
            define void @f(ptr %p) readonly norecurse nofree nosync nounwind willreturn {
            define void @f(ptr writable %p) nofree norecurse nosync nounwind willreturn {
            not offered
            not offered
        "#]].assert_eq(&cases.map(appended).concat());
    }
}
