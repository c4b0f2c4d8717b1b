//! Damaged logs, cancelling, and large functions.

use std::sync::atomic::AtomicBool;

use expect_test::expect;

use super::{check, history_at, read, with_headers};
use crate::Error;

const LOG: &str = r#"
== After Input
func.func @f(%a: f32, %c: i1) -> f32 {
  %0 = scf.if %c -> f32 {
    %1 = math.exp %a : f32 loc("é.py":1:1)
    scf.yield %1 : f32
  } else {
    scf.yield %a : f32
  }
  return %0 : f32
}
== After ToBranches
func.func @f(%a: f32, %c: i1) -> f32 {
  cf.cond_br %c, ^bb1, ^bb2(%a : f32)
^bb1:
  %0 = math.exp %a : f32 loc("é.py":1:1)
  cf.br ^bb2(%0 : f32)
^bb2(%1: f32):
  return %1 : f32
}
== After InputPass on g
define i32 @g(i32 %0) {
  br label %2
2:
  %3 = phi i32 [ %0, %1 ], [ %3, %2 ]
  br label %2
}
== After LICMPass on loop %2 in function g

; Preheader:
  br label %2

; Loop:
2:
  %3 = phi i32 [ 1, %1 ], [ %3, %2 ]
  br label %2
"#;

#[test]
fn every_answer_in_a_log_that_lacks_a_line_points_into_its_dump() {
    let whole = with_headers(LOG);
    let (lines, mut answers) = (Vec::from_iter(whole.split_inclusive('\n')), 0);
    for missing in 0..=lines.len() {
        let kept = lines.iter().enumerate().filter(|&(number, _)| number != missing);
        let log = read(String::from_iter(kept.map(|(_, line)| *line)));
        let positions = (1..=lines.len()).flat_map(|line| [1, 8, 20].map(|column| [line, column]));
        for step in positions.filter_map(|position| history_at(&log, position)).flat_map(|history| history.steps) {
            let text = log.text(step.dump).unwrap().text;
            step.counterparts.iter().for_each(|found| assert_eq!(text[found.span.range()], found.text));
            answers += 1;
        }
    }
    assert!(answers > 1000, "{answers}");
}

#[test]
fn a_damaged_dump_is_passed_over_and_shares_the_blame() {
    check(
        r#"
== After Input
func.func @f(%a: f32) -> f32 {
  %0 = $0math.exp %a : f32
  return %0 : f32
}
== After Cut
func.func @f(%a: f32) -> f32 {
  %0 = math.e
== After Last
func.func @f(%a: f32) -> f32 {
  %0 = math.exp %a fastmath<fast> : f32
  return %0 : f32
}"#,
        expect![[r#"
            1 : first ()
                %0 = math.exp %a : f32
            3 Last or Cut: added attribute fastmath = fast (structure)
                %0 = math.exp %a fastmath<fast> : f32
        "#]],
    );
}

#[test]
fn a_header_has_no_history() {
    assert!(history_at(&read(with_headers(LOG)), [1, 5]).is_none());
}

#[test]
fn it_can_be_cancelled() {
    let log = read(with_headers(LOG));
    let dump = log.dumps().next().unwrap();
    let offset = log.text(dump).unwrap().offset_of([3, 8]).unwrap();
    assert!(matches!(log.history(dump, offset, &AtomicBool::new(true)), Err(Error::Cancelled)));
}

#[test]
fn thousands_of_like_operations_keep_their_order() {
    const COUNT: usize = 4500;
    let dump = |pass: &str, each: &str| {
        let body = String::from_iter((0..COUNT).map(|number| each.replace('#', &number.to_string())));
        format!("== After {pass}\nfunc.func @f(%a: f32) {{\n{body}  return\n}}\n")
    };
    let text = dump("Input", "  toy.print %a : f32\n")
        + &dump("Flag", "  toy.print %a {flag} : f32\n")
        + &dump("Lower", "  %# = low.box %a : f32\n  low.print %# : f32\n");
    let log = read(with_headers(&text));
    let steps = history_at(&log, [3 + 4400, 3]).unwrap().steps;
    let lines = |at: usize| {
        Vec::from_iter(steps[at].counterparts.iter().map(|it| it.position[0] - log[steps[at].dump].line - 2))
    };
    assert_eq!([lines(1), lines(2)], [vec![4400], vec![8800, 8801]]);
}

#[test]
fn lowerings_that_take_their_operands_apart_are_cut_where_they_end() {
    const OPERATIONS: usize = 30;
    const ELEMENTS: usize = 8;
    let (mut old, mut new) = (String::new(), String::new());
    for op in 0..OPERATIONS {
        old += &format!("  %v{} = toy.step %v{op} : tensor<8xf32>\n", op + 1);
        new += &format!("  %u{op}_0 = llvm.mlir.poison : !parts\n");
        for at in 0..ELEMENTS {
            let result = if at + 1 < ELEMENTS { format!("%u{op}_{}", at + 1) } else { format!("%v{}", op + 1) };
            new += &format!("  %e{op}_{at} = llvm.extractvalue %v{op}[{at}] : !parts\n");
            new += &format!("  {result} = llvm.insertvalue %e{op}_{at}, %u{op}_{at}[{at}] : !parts\n");
        }
    }
    let dump = |ty: &str, body: &str| {
        format!("func.func @f(%v0: {ty}) -> {ty} {{\n{body}  return %v{OPERATIONS} : {ty}\n}}\n")
    };
    let text = format!("== After Input\n{}== After Lower\n{}", dump("tensor<8xf32>", &old), dump("!parts", &new));
    let log = read(with_headers(&text.replace("!parts", "!llvm.array<8 x f32>")));
    for op in 0..OPERATIONS {
        let found = history_at(&log, [3 + op, 3]).unwrap().steps.remove(1).counterparts;
        assert_eq!(found.len(), 1 + 2 * ELEMENTS, "{op}");
        assert!(found[0].text.starts_with(&format!("%u{op}_0 ")), "{op}");
    }
}
