use ir_analyzer_ir::Code;
use ir_analyzer_llvm::parse;

#[test]
fn deep_nesting_gets_one_refusal() {
    let deep = |open: &str| open.repeat(100_000);
    let texts = [
        format!("%t = type {}", deep("{ ")),
        format!("%t = type void {}", deep("(i8 ")),
        format!("@g = global ptr {}", deep("bitcast (ptr ")),
        format!("!0 = {}", deep("!{")),
        format!("!0 = {}", deep("!DILocation(scope: ")),
    ];
    // The parser needs the stack that the program gives its threads.
    let check = move || {
        for text in texts {
            let codes: Vec<_> = parse(&text).diagnostics().iter().map(|error| error.code).collect();
            assert_eq!(codes, [Code::Limit], "{}", &text[..40]);
        }
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_huge_constant_is_checked_and_not_kept() {
    let numbers: Vec<_> = (0..50_000).map(|number| format!("i32 {number}")).collect();
    let table = |length: usize| parse(&format!("@g = constant [{length} x i32] [{}]", numbers.join(", ")));
    assert!(table(50_000).diagnostics().is_empty() && table(50_000).interner().name_count() < 1000);
    assert_eq!(table(50_001).diagnostics().len(), 1);
}
