//! How far a function's linkage and attributes let its callers and its body rely on one another.

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::Interner;

use crate::attributes::FunctionAttribute;

/// From the most trust to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Linkage {
    /// Only the text can call it.
    Private,
    /// Anyone can call it, and a call gives what the body returns.
    Public,
    /// A call runs this body or one like it, which may return something else.
    Inexact,
    /// The linker may pick any other definition.
    Replaceable,
    /// The body reads and returns values without naming them.
    Naked,
}

impl Linkage {
    /// `is_whole` says that no part of the text around the function is missing or broken.
    pub fn of(function: &Signature, interner: &Interner, is_whole: bool) -> Linkage {
        let by_attributes = match FunctionAttribute::worst_of(function, interner, is_whole) {
            FunctionAttribute::Harmless => Linkage::Private,
            FunctionAttribute::Exposes => Linkage::Public,
            FunctionAttribute::Unknown => Linkage::Inexact,
            FunctionAttribute::Naked => Linkage::Naked,
        };
        let keyword =
            |name| function.attribute(interner, name).map(|it| interner.keywords(it).last().unwrap_or_default());
        // LLVM's functions go by their linkage alone. Others have a visibility, and may ask for a linkage too.
        let has_linkage = function.def.as_ref().is_some_and(|def| def.slot("linkage").is_some());
        let is_private =
            if has_linkage { keyword("linkage").is_some() } else { keyword("sym_visibility") == Some("private") };
        let by_visibility = if is_private { Linkage::Private } else { Linkage::Public };
        let by_linkage = ["linkage", "llvm.linkage"].into_iter().filter_map(keyword).map(|linkage| match linkage {
            "internal" | "private" => Linkage::Private,
            "external" => Linkage::Public,
            "linkonce_odr" | "weak_odr" | "available_externally" => Linkage::Inexact,
            _ => Linkage::Replaceable,
        });
        by_linkage.fold(by_attributes.max(by_visibility), Linkage::max)
    }
}
