//! Random programs in which any line may stand in for any other with the same number.

use fastrand::Rng;

pub const FUNCTIONS: usize = 6;
pub const LINES: usize = 4;

pub fn header(rng: &mut Rng, function: usize) -> String {
    let visibility = if function == 0 || rng.u8(..8) == 0 { "" } else { "private " };
    format!("func.func {visibility}@f{function}(%v0: i32, %v1: i32) -> i32 {{")
}

/// Defines `%v{line + 2}`.
pub fn statement(rng: &mut Rng, line: usize) -> String {
    let [a, b] = [(); 2].map(|()| format!("%v{}", rng.usize(..line + 2)));
    let call = format!("func.call @f{}({a}, {b}) : (i32, i32) -> i32", rng.usize(1..FUNCTIONS));
    let operation = match rng.u8(..10) {
        0..3 => format!("arith.constant {} : i32", rng.u8(..2)),
        3..5 => format!("arith.{} {a}, {b} : i32", ["addi", "muli", "andi"][rng.usize(..3)]),
        5..7 => call,
        _ => {
            let choice =
                format!("scf.if %c{line} -> i32 {{ %t = {call} scf.yield %t : i32 }} else {{ scf.yield {b} : i32 }}");
            return format!("  %c{line} = arith.trunci {a} : i32 to i1 %v{} = {choice}", line + 2);
        }
    };
    format!("  %v{} = {operation}", line + 2)
}

/// Each function takes `LINES + 3` lines, its header first.
pub fn program(rng: &mut Rng) -> Vec<String> {
    let mut lines = Vec::new();
    for function in 0..FUNCTIONS {
        lines.push(header(rng, function));
        lines.extend((0..LINES).map(|line| statement(rng, line)));
        lines.extend([format!("  return %v{} : i32", rng.usize(..LINES + 2)), "}".to_owned()]);
    }
    lines
}

/// A public function, and below it `count` private ones that each call the one before.
pub fn call_chain(count: usize) -> String {
    let mut text = "func.func private @f0(%n: i32) -> i32 {\n  return %n : i32\n}\n".to_owned();
    for index in 1..count {
        text += &format!(
            "func.func private @f{index}(%n: i32) -> i32 {{
  %local{index} = arith.constant 5 : i32
  %r = call @f{}(%n) : (i32) -> i32
  return %r : i32
}}\n",
            index - 1
        );
    }
    text + &format!(
        "func.func @main() -> i32 {{
  %seed = arith.constant 7 : i32
  %out = call @f{}(%seed) : (i32) -> i32
  return %out : i32
}}\n",
        count - 1
    )
}
