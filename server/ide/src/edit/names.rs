//! Names for new values.

use ir_analyzer_ir::BodyRef;
use rustc_hash::{FxHashMap, FxHashSet};

/// Hands out value names that clash with none in a body, around it or inside it.
pub(crate) struct FreshNames<'a> {
    own: FxHashSet<&'a str>,
    others: FxHashSet<&'a str>,
    given: FxHashSet<String>,
    next_suffix: FxHashMap<String, u32>,
}

impl<'a> FreshNames<'a> {
    pub fn new(body: BodyRef<'a>) -> FreshNames<'a> {
        // MLIR's parser forbids shadowing even across most isolated operations.
        let mut bodies: Vec<BodyRef> = std::iter::successors(Some(body), |inner| Some(inner.owner()?.0)).collect();
        let mut nested: Vec<_> = body.children().collect();
        while let Some(id) = nested.pop() {
            bodies.push(body.document.body(id));
            nested.extend(body.document.body(id).children());
        }
        let names = |body: BodyRef<'a>| body.values().map(move |value| body.interner().text(body[value].name));
        let others = bodies.into_iter().skip(1).flat_map(names).collect();
        FreshNames {
            own: names(body).collect(),
            others,
            given: FxHashSet::default(),
            next_suffix: FxHashMap::default(),
        }
    }

    pub fn is_in_other_body(&self, name: &str) -> bool {
        self.others.contains(name)
    }

    /// `%stem`, or `%stem_1` and so on.
    pub fn take(&mut self, stem: &str) -> String {
        let suffix = self.next_suffix.entry(stem.to_owned()).or_default();
        loop {
            let name = if *suffix == 0 { stem.to_owned() } else { format!("{stem}_{suffix}") };
            *suffix += 1;
            if !self.own.contains(name.as_str())
                && !self.others.contains(name.as_str())
                && self.given.insert(name.clone())
            {
                return format!("%{name}");
            }
        }
    }
}
