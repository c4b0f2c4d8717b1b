//! The aliases and resources that some text needs from its section.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{Mention, Namespace, Span};
use rustc_hash::FxHashMap;

/// `text`, which was copied from the section of `source`, with its aliases above it and whatever else a file needs.
pub(super) fn complete(source: BodyRef, text: &str) -> Result<String, String> {
    source.document.spelling().whole_file(source, needed_aliases(source, text) + text)
}

/// The definitions in the section of `source` of the aliases that `text` names, and of those that they name in turn.
pub fn needed_aliases(source: BodyRef, text: &str) -> String {
    let (document, span) = (source.document, source.document.body(source.section().body).span());
    let definitions = document.alias_definitions(span).filter(|alias| span.covers(alias.span));
    let key =
        |name: Mention| (name.kind.namespace() == Namespace::TypeAlias, source.interner().text(name.name).to_owned());
    let mut unused: FxHashMap<_, Span> = definitions.map(|alias| (key(alias.mention), alias.span)).collect();
    let mut take_aliases = |text: &str| -> Vec<Span> {
        let mut found = Vec::new();
        for namespace in [Namespace::TypeAlias, Namespace::AttributeAlias] {
            document.spelling().spelled_names(text, namespace, &mut |name| {
                found.extend(unused.remove(&(namespace == Namespace::TypeAlias, name.bare.into_owned())));
            });
        }
        found
    };
    let (mut aliases, mut done) = (take_aliases(text), 0);
    while let Some(&alias) = aliases.get(done) {
        done += 1;
        aliases.extend(take_aliases(&document.slice(alias)));
    }
    aliases.sort_unstable();
    let mut whole = String::new();
    for alias in aliases {
        document.slice(alias).lines().for_each(|line| whole.extend([line, "\n"]));
    }
    whole
}
