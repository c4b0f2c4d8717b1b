//! The functions of a log, for picking one.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::NameLength;
use ir_analyzer_ir::log::{Extent, PrintedForm, SymbolKind};

use crate::{ItemId, Log, SymbolId};

pub struct Function {
    pub symbol: SymbolId,
    /// With its `@`.
    pub name: String,
    /// What the source calls it, if its name is mangled.
    pub source_name: Option<String>,
    /// The named symbols around it, the outermost first, and then its own name: `@kernels::@k`.
    pub path: String,
    /// That of the header of its first dump.
    pub line: usize,
    /// How many dumps hold it, and how many of their passes are [notable](Log::is_notable).
    pub dumps: usize,
    pub changes: usize,
}

impl Log {
    /// Those that have a body in some dump, in the order in which they appear.
    pub fn functions(&self) -> Vec<Function> {
        let function = |(symbol, first): (SymbolId, ItemId)| Function {
            symbol,
            name: self.name(first).to_owned(),
            source_name: self.source_name(first),
            path: self.path(symbol),
            line: self[self[first].dump].line,
            dumps: self.occurrences(symbol).count(),
            changes: self.passes(Some(symbol)).filter(|entry| self.is_notable(entry)).count(),
        };
        self.symbols().filter(|&(symbol, _)| self.has_body(symbol)).map(function).collect()
    }

    /// The functions that a user means by a name, with or without its `@`, by the end of a path, or by a name in the source.
    /// If no function fits, any other symbols that do.
    pub fn symbols_named(&self, typed: &str) -> Vec<SymbolId> {
        let bare = |name: &str| name.replace(['@', '"'], "");
        let wanted = bare(typed);
        let is_end_of = |path: &str| path.strip_suffix(&wanted).is_some_and(|it| it.is_empty() || it.ends_with("::"));
        let has_path = |&(symbol, first): &(SymbolId, ItemId)| {
            wanted.ends_with(&bare(self.name(first))) && is_end_of(&bare(&self.path(symbol)))
        };
        let mut found = Vec::from_iter(self.symbols().filter(has_path).map(|(symbol, _)| symbol));
        if found.is_empty() {
            let has_source_name = |first: ItemId| self.source_name(first).is_some_and(|name| is_end_of(&name));
            found.extend(self.symbols().filter(|&(_, first)| has_source_name(first)).map(|(symbol, _)| symbol));
        }
        // A function's name is often that of its module too, or of what exports or configures it.
        let rank = |symbol: SymbolId| (self.has_body(symbol), self.is_known_function(symbol));
        let best = found.iter().map(|&symbol| rank(symbol)).max();
        found.retain(|&symbol| Some(rank(symbol)) == best);
        found
    }

    /// As [`Function::path`], from the dump that shows the most around it.
    pub fn path(&self, symbol: SymbolId) -> String {
        let Some(deepest) = self.occurrences(symbol).max_by_key(|&it| self.outward(it).count()) else {
            return String::new();
        };
        let named = self.outward(deepest).filter(|&item| item == deepest || self.shape(item).is_named());
        let mut names = Vec::from_iter(named.map(|item| self.name(item)));
        names.reverse();
        names.join("::")
    }

    pub fn source_name(&self, item: ItemId) -> Option<String> {
        let bare = self.name(item).strip_prefix('@')?.trim_matches('"');
        self[self[item].dump].language.demangle(bare, NameLength::Brief)
    }

    /// Each with its first item.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = (SymbolId, ItemId)> {
        self.first_items.iter().filter_map(|(symbol, first)| Some((symbol, first.expand()?)))
    }

    fn is_known_function(&self, symbol: SymbolId) -> bool {
        let known =
            self.first_items[symbol].expand().and_then(|first| self.registry().operation(self.operation(first)));
        known.is_some_and(|operation| operation.traits.contains(Traits::FUNCTION))
    }

    fn has_body(&self, symbol: SymbolId) -> bool {
        let is_defined = |item: ItemId| match self.version(item) {
            _ if self[item].form == PrintedForm::Text => true,
            // Where a declaration is an operation, it counts itself.
            Some(version) => version.operations.iter().any(|&(name, _)| name != self.shape(item).operation),
            None => self[item].extent == Extent::Damaged,
        };
        self.occurrences(symbol).any(|item| self.kind(item) == SymbolKind::Function && is_defined(item))
    }
}
