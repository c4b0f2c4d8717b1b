//! The attributes that LLVM gives each of its intrinsics, whatever a declaration says.
//!
//! The table has a line for each distinct list of attributes, and then a paragraph for each target. There a line holds how many
//! bytes a name shares with the one above, the rest of it, the number of its list, and `*` if it is overloaded.
//! A target's paragraph is decoded when one of its intrinsics is first looked up.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

const TEXT: &str = include_str!("../catalog/generated/llvm.intrinsics");
/// Names the paragraph of the intrinsics that belong to no target.
pub(crate) const COMMON: &str = "-";

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::read(TEXT));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic<'a> {
    /// Without `llvm.`, and without the types of an overload: `smax` for `llvm.smax.i32`.
    pub name: &'a str,
    /// As LLVM writes them after a declaration. A `range` is that of the result, and has no type.
    pub attributes: &'static str,
    pub has_target: bool,
}

struct Table {
    lists: Vec<&'static str>,
    targets: FxHashMap<&'static str, Target>,
}

struct Target {
    lines: &'static str,
    entries: OnceLock<FxHashMap<Box<str>, Entry>>,
}

#[derive(Clone, Copy)]
struct Entry {
    list: usize,
    is_overloaded: bool,
}

impl<'a> Intrinsic<'a> {
    /// `symbol` is a function's name without its `@`.
    pub fn named(symbol: &'a str) -> Option<Intrinsic<'a>> {
        let full = symbol.strip_prefix("llvm.")?;
        let own_target = TABLE.targets.get(full.split('.').next()?);
        let target = own_target.or_else(|| TABLE.targets.get(COMMON))?;
        let entries = target.entries.get_or_init(|| decode(target.lines));
        let ends = full.match_indices('.').map(|(dot, _)| dot).chain([full.len()]);
        // No name has as many parts, and a suffix may be as long as the name of a structure.
        let (end, entry) = ends.take(24).filter_map(|end| Some((end, *entries.get(&full[..end])?))).last()?;
        // A newer intrinsic may continue the name of one that we know, and do something else.
        let fits = full[end..].strip_prefix('.').is_none_or(|suffix| entry.is_overloaded && starts_with_type(suffix));
        fits.then(|| Intrinsic {
            name: &full[..end],
            attributes: TABLE.lists[entry.list],
            has_target: own_target.is_some(),
        })
    }

    /// The names of those that belong to no target, or else of the target that `symbol` starts with. The shortest come first.
    pub fn names_near(symbol: &str) -> Vec<&'static str> {
        let target = symbol.strip_prefix("llvm.").and_then(|rest| TABLE.targets.get(rest.split_once('.')?.0));
        let Some(target) = target.or_else(|| TABLE.targets.get(COMMON)) else { return Vec::new() };
        let mut names = Vec::from_iter(target.entries.get_or_init(|| decode(target.lines)).keys().map(|name| &**name));
        names.sort_unstable_by_key(|&name| (name.len(), name));
        names
    }
}

impl Table {
    fn read(text: &'static str) -> Table {
        let mut paragraphs = text.split("\n\n").skip(1);
        let lists = paragraphs.next().unwrap_or_default().lines();
        let lists = lists.map(|line| line.split_once(' ').map_or("", |(_, list)| list)).collect();
        let targets = paragraphs.filter_map(|paragraph| paragraph.split_once('\n'));
        Table {
            lists,
            targets: targets.map(|(name, lines)| (name, Target { lines, entries: OnceLock::new() })).collect(),
        }
    }
}

fn decode(lines: &str) -> FxHashMap<Box<str>, Entry> {
    let mut name = String::new();
    let entry = |line: &str| {
        let mut fields = line.split(' ');
        name.truncate(fields.next()?.parse().ok()?);
        name += fields.next()?;
        let list = fields.next()?;
        let entry = Entry { list: list.trim_end_matches('*').parse().ok()?, is_overloaded: list.ends_with('*') };
        Some((name.as_str().into(), entry))
    };
    lines.lines().filter_map(entry).collect()
}

/// Whether `suffix` starts as LLVM spells a type in the name of an overload: `i32`, `p0`, `v4f32`, `sl_i32i1s`.
fn starts_with_type(suffix: &str) -> bool {
    let (word, rest) = suffix.split_at(suffix.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(suffix.len()));
    match rest.bytes().next() {
        Some(b'0'..=b'9') => matches!(word, "i" | "f" | "bf" | "ppcf" | "p" | "v" | "nxv" | "a" | "x"),
        Some(b'_') => matches!(word, "s" | "sl" | "f"),
        _ => matches!(word, "isVoid" | "Metadata" | "tspirv" | "tdx" | "triscv"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_types_of_an_overload_are_stripped() {
        let name = |symbol| Intrinsic::named(symbol).map(|it| it.name);
        assert_eq!(name("llvm.smax.v4i32"), Some("smax"));
        assert_eq!(name("llvm.smax"), Some("smax"));
        assert_eq!(name("llvm.memcpy.inline.p0.p0.i64"), Some("memcpy.inline"));
        assert_eq!(name("llvm.ssa.copy.s_a.b.cs"), Some("ssa.copy"));
        assert_eq!(name("llvm.x86.sse2.pause"), Some("x86.sse2.pause"));
        assert_eq!(name("llvm.smax.newer.i32"), None);
        assert_eq!(name("llvm.trap.i32"), None);
        assert_eq!(name("smax"), None);
    }

    #[test]
    fn attributes_are_those_that_llvm_gives() {
        let attributes = |symbol| Intrinsic::named(symbol).unwrap().attributes;
        assert_eq!(attributes("llvm.ctpop.i8"), "memory(none) nocallback nofree nosync nounwind willreturn");
        assert_eq!(attributes("llvm.trap"), "memory(inaccessiblemem: write) noreturn nounwind");
        assert!(attributes("llvm.masked.load.v2i8.p0").starts_with("memory(argmem: read)"));
        assert!(attributes("llvm.nvvm.read.ptx.sreg.tid.x").ends_with("range(0, 1024)"));
        // It has side effects, though it touches no memory.
        assert!(!attributes("llvm.amdgcn.s.barrier").contains("memory"));
    }

    #[test]
    fn every_line_is_read() {
        for target in TABLE.targets.values() {
            let entries = decode(target.lines);
            assert_eq!(entries.len(), target.lines.lines().count());
            assert!(entries.iter().all(|(name, entry)| entry.list < TABLE.lists.len() && name.split('.').count() < 24));
        }
    }
}
