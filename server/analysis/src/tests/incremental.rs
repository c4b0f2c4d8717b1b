//! A run that reuses an earlier one equals a run from nothing, and does little.

use std::sync::Arc;

use fastrand::Rng;
use ir_analyzer_syntax::Span;

use super::programs::{FUNCTIONS, LINES, call_chain, header, program, statement};
use super::{run, summary, valid, values};
use crate::{Dataflow, DataflowOptions, Work};

fn everything(dataflow: &Dataflow) -> String {
    let mut text = summary(dataflow);
    for (body, value) in values(dataflow.document()) {
        let facts = dataflow.body(body.id);
        let chain: Vec<_> = dataflow.chain(body.id, value).take(1000).collect();
        assert!(chain.len() < 1000, "a chain has a cycle");
        let is_erasable = body.defining_operation(value).map(|op| facts.flow().is_erasable(op));
        text += &format!("\n{:?} {:?} {is_erasable:?} {chain:?}", facts.callers(), facts.constant(value));
        text += &format!(" {:?}", facts.range(value));
    }
    text
}

fn replace(dataflow: &Dataflow, old: &str, new: &str) -> Dataflow {
    let start = dataflow.document().text().to_string().find(old).unwrap() as u32;
    let document = dataflow.document().edit(Span::new(start, start + old.len() as u32), new);
    let updated = run(&document, Some(dataflow), DataflowOptions::default());
    assert_eq!(everything(&updated), everything(&Dataflow::of(&document)));
    updated
}

#[test]
fn any_edits_equal_a_fresh_run() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut lines = program(rng);
        let mut dataflow = valid(&lines.join("\n"));
        let mut undo = None;
        for _ in 0..30 {
            let (function, line) = (rng.usize(..FUNCTIONS), rng.usize(..LINES));
            let first = function * (LINES + 3);
            let mut break_line = |index: usize, new: String| {
                undo = Some((index, lines[index].clone()));
                (index, new)
            };
            let (index, new) = match rng.u8(..10) {
                0 => (first, header(rng, function)),
                1 => (first, format!("func.func @extra{function}() {{ return }} {}", header(rng, function))),
                2 => {
                    let index = rng.usize(..lines.len());
                    break_line(index, lines[index][..rng.usize(..=lines[index].len())].to_owned())
                }
                3..6 if undo.is_some() => undo.take().unwrap(),
                _ => (first + 1 + line, statement(rng, line)),
            };
            let start = lines[..index].iter().map(|line| line.len() as u32 + 1).sum::<u32>();
            let document = dataflow.document().edit(Span::new(start, start + lines[index].len() as u32), &new);
            lines[index] = new;
            let options = DataflowOptions { interprocedural: rng.u8(..12) > 0, memory: true };
            dataflow = run(&document, Some(&dataflow), options);
            let fresh = run(&ir_analyzer_mlir::parse(&lines.join("\n")), None, options);
            assert_eq!(everything(&dataflow), everything(&fresh), "seed {seed}:\n{}", lines.join("\n"));
        }
    }
}

#[test]
fn fact_on_a_cycle_of_calls_does_not_outlive_its_cause() {
    let before = valid(
        "func.func private @same(%n: i32) -> i32 {
  return %n : i32
}
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %a = call @same(%one) : (i32) -> i32
  %b = arith.addi %a, %one : i32
  %c = call @same(%b) : (i32) -> i32
  return %c : i32
}",
    );
    assert_eq!(summary(&before), "");
    assert_eq!(summary(&replace(&before, "addi", "muli")), "constant: %n=1 %a=1 %b=1 %c=1");
}

#[test]
fn edit_that_changes_no_summary_solves_one_body() {
    let before = valid(&call_chain(50));
    let after = replace(&before, "%local20 = ", "%new = arith.addi %n, %n : i32\n  %local20 = ");
    assert_eq!(after.work(), Work { flows_built: 1, solved_forward: 1, solved_backward: 1 });
    let changed = after.document().body_ids().filter(|&id| !Arc::ptr_eq(before.body(id), after.body(id)));
    assert_eq!(changed.count(), 1);
}

#[test]
fn white_space_and_comments_cause_no_linking_and_no_solving() {
    let before = valid(&call_chain(50));
    for (old, new) in [
        ("func.func", "// First.\nfunc.func"),
        ("%local20 = ", "\n\n    // A note.\n  %local20   =\n      "),
        ("func.func private @f20", "\n  func.func  private  @f20"),
        ("constant 7", "constant // Seven.\n 7"),
    ] {
        let after = replace(&before, old, new);
        assert_eq!(after.document().work().bodies_linked, 0, "{new:?}");
        assert_eq!(after.work(), Work { flows_built: 0, solved_forward: 0, solved_backward: 0 }, "{new:?}");
        assert_eq!(everything(&after), everything(&Dataflow::of(after.document())));
    }
}

/// The work of each key, when `typed` is typed on a new line that comes before `before`.
fn type_line(text: &str, before: &str, typed: &str) -> Vec<Work> {
    let mut dataflow = replace(&valid(text), before, &format!("\n{before}"));
    let press = |(count, key): (usize, char)| {
        let line = format!("{}\n{before}", &typed[..count]);
        dataflow = replace(&dataflow, &line, &line.replacen('\n', &format!("{key}\n"), 1));
        dataflow.work()
    };
    typed.char_indices().map(press).collect()
}

#[test]
fn most_keys_of_a_new_statement_solve_nothing() {
    let typed = "%sum = arith.addi %n, %n : i32";
    let may_do_anything = call_chain(30).replace("  %local20 = ", "  \"toy.act\"() : () -> ()\n  %local20 = ");
    let work = type_line(&may_do_anything, "  %local20 = ", typed);
    assert!(work.iter().all(|work| work.solved_forward <= 1), "{work:?}");
    let solving = typed.chars().zip(work).map(|(key, work)| if work == Work::default() { '-' } else { key });
    expect_test::expect!["%s----------.---i--n---n----32"].assert_eq(&solving.collect::<String>());
}

#[test]
fn only_the_first_key_in_a_function_that_did_nothing_reaches_its_callers() {
    let work = type_line(&call_chain(60), "  %local30 = ", "%sum = arith.addi %n, %n : i32");
    assert!(work[0].solved_forward > 16 && work[1..].iter().all(|work| work.solved_forward <= 1), "{work:?}");
}

#[test]
fn each_key_of_any_statement_equals_a_fresh_run() {
    for typed in [
        "%c = call @f3(%n) : (i32) -> i32",
        "return %n : i32",
        "%k = arith.constant 12 : i32",
        "%u = my.mix %n {a = 1} : (i32) -> i8",
        "scf.if %n { my.act %n }",
        "cf.br ^next ^next:",
    ] {
        assert_eq!(type_line(&call_chain(6), "  %local4 = ", typed).len(), typed.len());
    }
}

#[test]
fn new_name_solves_nothing_but_gives_new_facts() {
    let before = valid(&call_chain(30));
    let after = replace(&before, "%local20", "%other");
    assert_eq!((after.work(), after.bodies().changed_since(before.bodies()).count()), (Work::default(), 1));
}

#[test]
fn versions_that_were_skipped_count_too() {
    let before = valid(&call_chain(200));
    let edited = ["%local3 = ", "%local150 = "].into_iter().fold(before.document().clone(), |document, place| {
        let at = document.text().to_string().find(place).unwrap() as u32;
        document.edit(Span::empty_at(at), "%new = arith.addi %n, %n : i32\n  ")
    });
    let after = run(&edited, Some(&before), DataflowOptions::default());
    assert_eq!(everything(&after), everything(&Dataflow::of(&edited)));
    assert_eq!(after.work(), Work { flows_built: 2, solved_forward: 2, solved_backward: 2 });
    let changed: Vec<_> = after.bodies().changed_since(before.bodies()).collect();
    assert_eq!((changed.len(), Some(changed)), (2, edited.replaced_since(before.document())));
}

#[test]
fn new_function_leaves_the_others_alone() {
    let before = valid(&call_chain(50));
    let after = replace(&before, "func.func private @f20", "func.func @new() {\n  return\n}\nfunc.func private @f20");
    assert!(after.work().solved_forward <= 4 && after.work().solved_backward <= 4, "{:?}", after.work());
}

#[test]
fn changed_constant_spreads_forward_only() {
    let after = replace(&valid(&call_chain(50)), "constant 7", "constant 8");
    assert_eq!(after.work(), Work { flows_built: 1, solved_forward: 51, solved_backward: 1 });
}

#[test]
fn edit_that_undoes_what_has_spread_solves_nothing() {
    let one_body = Work { flows_built: 1, solved_forward: 1, solved_backward: 1 };
    for (old, new) in [("constant 7", "constant 8"), ("%local20 = ", "^\n  %local20 = ")] {
        let changed = replace(&valid(&call_chain(50)), old, new);
        assert!(changed.work().solved_forward > 50, "{new}");
        let undone = replace(&changed, new, old);
        assert_eq!(undone.work(), Work::default(), "{new}");
        let elsewhere = replace(&undone, "%local30 = ", "%new = arith.addi %n, %n : i32\n  %local30 = ");
        assert_eq!(elsewhere.work(), one_body, "{new}");
        assert_eq!(replace(&elsewhere, old, new).work().solved_forward, 1, "{new}");
    }
}

#[test]
fn cancelled_run_gives_nothing() {
    let document = ir_analyzer_mlir::parse(&call_chain(3));
    assert!(Dataflow::run(&document, None, &DataflowOptions::default(), &true.into()).is_none());
}
