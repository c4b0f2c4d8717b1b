//! Finds a file's symbols by a part of their name.

use crate::OutlineItem;
use crate::text::has_letters;

/// At most `limit` symbols whose names have the letters of `query` in order, shortest first, each with its parent's name.
/// One that is found by its demangled name goes by that, since a client filters the names again.
pub fn search_symbols(items: &[OutlineItem], query: &str, limit: usize) -> Vec<(OutlineItem, Option<String>)> {
    let mut found = Vec::from_iter(items.iter().filter(|item| item.name.starts_with('@')).filter_map(|item| {
        let mut names = item.source_name.as_deref().into_iter().chain([item.name.as_str()]);
        Some((names.find(|name| has_letters(name, query))?, item))
    }));
    found.sort_by_key(|(name, _)| name.len());
    let named = |(name, item): (&str, &OutlineItem)| {
        (OutlineItem { name: name.to_owned(), ..item.clone() }, item.parent.map(|at| items[at].name.clone()))
    };
    found.into_iter().take(limit).map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_match_in_order_and_a_nameless_module_never() {
        let document = ir_analyzer_mlir::parse("module { func.func private @mat_mul()\nmy.func @Mm() {\n}\n}");
        let names = |query| {
            search_symbols(&crate::outline(&document), query, 9).into_iter().map(|it| it.0.name).collect::<Vec<_>>()
        };
        assert_eq!(names("mm"), ["@Mm", "@mat_mul"]);
        assert!(names("module").is_empty());
    }

    #[test]
    fn a_mangled_symbol_is_found_by_either_name() {
        let items = crate::outline(&ir_analyzer_llvm::parse("declare void @_ZN5shape4areaEv()\n@area = global i8 0"));
        let names = |query| Vec::from_iter(search_symbols(&items, query, 9).into_iter().map(|(item, _)| item.name));
        assert_eq!(names("area"), ["@area", "shape::area"]);
        assert_eq!(names("_ZN5"), ["@_ZN5shape4areaEv"]);
    }
}
