//! A line `== After CSE` stands for the header of a dump, and `$0` is the cursor.

mod functions;
mod llvm;
mod locations;
mod robustness;
mod structure;

use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use expect_test::Expect;

use super::History;
use crate::Log;
use crate::tests::{read, with_headers};

fn history_at(log: &Log, position: [usize; 2]) -> Option<History> {
    let dump = log.dump_at_line(position[0])?;
    let offset = log.text(dump).unwrap().offset_of(position)?;
    log.history(dump, offset, &AtomicBool::new(false)).unwrap()
}

fn check(text: &str, expected: Expect) {
    let text = with_headers(text);
    let before = text.split_once("$0").expect("a cursor").0;
    let position = [before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1];
    let (log, mut shown) = (read(text.replace("$0", "")), String::new());
    for step in history_at(&log, position).map_or_else(Vec::new, |history| history.steps) {
        let passes =
            Vec::from_iter(step.pass.iter().chain(&step.other_passes).map(|&dump| log[dump].pass.name.as_str()));
        let evidence = step.evidence.map_or("", |evidence| evidence.word());
        let doubt = if step.follows_guess { ", after a guess" } else { "" };
        let (number, passes) = (step.dump.as_u32() + 1, passes.join(" or "));
        writeln!(shown, "{number} {passes}: {} ({evidence}{doubt})", step.summary()).unwrap();
        let dump = log.text(step.dump).unwrap();
        for (sign, counterpart) in
            step.counterparts.iter().map(|it| ("", it)).chain(step.replacement.iter().map(|it| ("=> ", it)))
        {
            assert_eq!(dump.text[counterpart.span.range()], counterpart.text);
            assert_eq!(dump.position_in_log(counterpart.name.start), counterpart.position);
            writeln!(shown, "    {sign}{}", counterpart.text).unwrap();
        }
    }
    expected.assert_eq(&shown);
}
