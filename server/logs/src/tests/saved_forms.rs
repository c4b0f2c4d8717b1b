//! Logs as they reach a user: through loggers and terminals, unfinished, and damaged.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use expect_test::expect;
use ir_analyzer_dialects::Registry;
use ir_analyzer_mlir::Mlir;

use super::{check, list, llvm, mlir, read, with_headers};
use crate::{Error, Log};

fn logs() -> [String; 2] {
    [mlir::LOG, llvm::LOG].map(with_headers)
}

fn with_each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(number, line)| change(number, line)).collect()
}

#[test]
fn every_form_gives_the_same_passes_and_dumps() {
    for text in logs() {
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            text.replace(' ', "\u{a0}"),
            with_each_line(&text, |_, line| format!("    {line}\n")),
            with_each_line(&text, |_, line| format!("\x1b[1m{line}\x1b[0m\n")),
            with_each_line(&text, |number, line| format!("[12:00:{number}] {line}\n")),
            with_each_line(&text, |number, line| format!("2026-01-01T00:00:{number:02}.1Z \x1b[32m{line}\r\n")),
            with_each_line(&text, |_, line| {
                format!("{}{line}\n", if line.contains("IR Dump") { "INFO: " } else { "" })
            }),
        ];
        let all =
            |log: &Log| (list(log, None), String::from_iter(log.dumps().map(|dump| log.text(dump).unwrap().text)));
        forms.iter().for_each(|form| assert_eq!(all(&read(form)), all(&read(&text)), "{form}"));
    }
}

#[test]
fn positions_are_those_of_the_file() {
    let text = with_each_line(&logs()[0], |number, line| {
        format!("\x1b[2m[{number}]\x1b[0m {}\r\n", line.replace("ret", "\x1b[1mret"))
    });
    let log = read(&text);
    let found = log.first_with_text("return %7", None, &AtomicBool::new(false)).unwrap().unwrap();
    let [line, column] = found.text.position_in_log(found.span.start);
    assert!(text.lines().nth(line - 1).unwrap()[column - 1..].starts_with("return %7"));
    assert_eq!(found.text.offset_of([line, column]), Some(found.span.start));
}

#[test]
fn a_damaged_dump_costs_that_dump_alone() {
    let whole = "func.func @f() {\n  acme.work\n  return\n}\n";
    let damaged =
        ["func.func @f() {\n  acme.wo\n", "func.func @f() {\na.py:1:2: warning: slow\n  return\n}\n", "killed\n"];
    let text = damaged.map(|dump| format!("== After Good\n{whole}== After Bad\n{dump}")).concat();
    check(
        &format!("{text}== After Good\n{whole}== After Last\nfunc.func @f() {{\n  return\n}}"),
        None,
        expect![[r#"
        1 After Good: first
        6 After Bad: damaged, Unknown since 1
        9 After Good: unchanged, Nothing since 1
        14 After Bad: damaged, Unknown since 9
        19 After Good: unchanged, Nothing since 9
        24 After Bad: damaged
        26 After Good: unchanged, Nothing since 19
        31 After Last: +0 -1, Code since 26
    "#]],
    );
}

#[test]
fn reading_on_gives_what_reading_afresh_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in logs() {
        let (mut log, mut length) = (read(""), 0);
        while length < text.len() {
            length = text.len().min(length + random.usize(1..60));
            log.read_on(Arc::new(text.as_bytes()[..length].to_vec()), &mut |_| ControlFlow::Continue(())).unwrap();
            assert_eq!(list(&log, None), list(&read(&text[..length]), None), "{length}");
        }
        let replaced = text.replace("After", "Before");
        log.read_on(Arc::new(replaced.clone().into_bytes()), &mut |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(list(&log, None), list(&read(&replaced), None));
    }
}

#[test]
fn a_long_log_is_read_in_windows_and_can_be_cancelled() {
    let filler = "x".repeat(300_000);
    let text =
        with_headers(&format!("== After A\nfunc.func @f() {{\n  acme.note \"{filler}\"\n  return\n}}\n")).repeat(3);
    expect![[r#"
        1 After A: first
        6 After A: unchanged, Nothing since 1
        11 After A: unchanged, Nothing since 6
    "#]]
    .assert_eq(&list(&read(&text), None));
    let cancelled =
        Log::read(Arc::new(text.into_bytes()), &[&Mlir], Registry::builtin(), &mut |_| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn any_damage_leaves_every_question_answered() {
    let (mut random, never) = (fastrand::Rng::with_seed(2), AtomicBool::new(false));
    let insertions =
        ["{", "}", "\"", "\n", "\r", "é", "©", "\x1b[", " loc(", "@", "!1", "%", "#a = ", "; ", "define ", "[0] "];
    for round in 0..600 {
        let mut bytes = logs()[round % 2].clone().into_bytes();
        for _ in 0..random.usize(1..6) {
            let start = random.usize(..bytes.len());
            let end = bytes.len().min(start + random.usize(..30) * random.usize(..2));
            bytes.splice(start..end, random.choice(insertions).unwrap().bytes());
        }
        let log = read(&bytes);
        for scope in log.functions().into_iter().map(|it| Some(it.symbol)).chain([None]) {
            for entry in log.passes(scope) {
                assert!(log.diff(entry.dump, scope).is_ok(), "{}", String::from_utf8_lossy(&bytes));
            }
            assert!(log.first_with_text("ret", scope, &never).is_ok());
        }
    }
}
