//! Each target on a fixed series of inputs.

use fastrand::Rng;

fn run(name: &str, rounds: usize) {
    let (target, rng) = (ir_analyzer_fuzz::target(name).unwrap(), &mut Rng::with_seed(1));
    let seeds = (target.inputs.seeds)();
    assert!(seeds.len() > 20, "only {} seeds", seeds.len());
    let rounds = std::env::var("IR_ANALYZER_FUZZ_ROUNDS").map_or(rounds, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut input = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.usize(..4) {
            input = (target.inputs.mutate)(&input, rng.choice(&seeds).unwrap(), rng);
        }
        assert!(std::panic::catch_unwind(|| (target.check)(&input)).is_ok(), "the input was:\n{input}");
    }
}

#[test]
fn lexer() {
    run("lexer", 3000);
}

#[test]
fn parser() {
    run("parser", 2000);
}

#[test]
fn incremental() {
    run("incremental", 400);
}

#[test]
#[ignore = "needs MLIR 22"]
fn importer() {
    run("importer", 200);
}

#[test]
fn fix() {
    run("fix", 1000);
}

#[test]
fn llvm_lexer() {
    run("llvm-lexer", 3000);
}

#[test]
fn llvm_parser() {
    run("llvm-parser", 2000);
}

#[test]
fn llvm_incremental() {
    run("llvm-incremental", 400);
}

#[test]
fn llvm_fix() {
    run("llvm-fix", 1000);
}

#[test]
fn inputs_that_a_long_run_found() {
    let check = |name: &str, input: &str| (ir_analyzer_fuzz::target(name).unwrap().check)(input);
    // A statement that fails at its first token gets the same error at the start of a chunk.
    check("llvm-incremental", "@g \n  %start = mul i32 %x, 3\n  br label %loop\n@ine  @f(i8 %x) {\n    #dg \n");
    check("llvm-lexer", "%\"n\n\" ; note\n");
    // A tab after a string's last quote is white space like any other.
    check("llvm-fix", "{= !{\\3%\n \"2:1\n\"\t");
}
