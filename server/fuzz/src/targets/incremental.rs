//! After any edits, the parse, the facts and the cached hints equal those made from nothing.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::HintCache;
use ir_analyzer_ir::Change;
use ir_analyzer_syntax::Span;
use rustc_hash::FxBuildHasher;

use super::parser::everything;
use crate::text::Grammar;

const VERSIONS: usize = 4;

pub fn check(grammar: &Grammar, original: &str) {
    let rng = &mut Rng::with_seed(FxBuildHasher.hash_one(original));
    let (mut last, mut cache) = (Dataflow::of(&(grammar.parse)(original)), HintCache::default());
    let hints = |cache: &mut HintCache, dataflow: &Dataflow| cache.nearest(dataflow, 0, 1000);
    hints(&mut cache, &last);
    let mut undo = None;
    for _ in 0..VERSIONS {
        let (mut rope, mut changes) = (last.document().text().clone(), Vec::new());
        for _ in 0..[1, 1, 1, 3][rng.usize(..4)] {
            let text = rope.to_string();
            let (range, typed) =
                undo.take().filter(|_| rng.bool()).unwrap_or_else(|| grammar.edit(&text, original, rng));
            changes.push(Change::apply(&mut rope, Span::new(range.start as u32, range.end as u32), &typed));
            undo = Some((range.start..range.start + typed.len(), text[range].to_owned()));
        }
        let (before, text) = (last.document().text().clone(), rope.to_string());
        let document = last.document().update(rope, &changes);
        last =
            Dataflow::run(&document, Some(&last), last.options(), &AtomicBool::new(false)).expect("nothing cancels it");
        let fresh = Dataflow::of(&(grammar.parse)(&text));
        let (reused, expected) = (everything(&last), everything(&fresh));
        let difference = reused.lines().zip(expected.lines()).find(|(reused, expected)| reused != expected);
        assert!(reused == expected, "{difference:?} after {changes:?} turned\n{before}\ninto\n{text}");
        assert_eq!(hints(&mut cache, &last), hints(&mut HintCache::default(), &fresh), "\n{before}\nbecame\n{text}");
    }
}
