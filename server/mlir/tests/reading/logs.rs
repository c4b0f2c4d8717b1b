use ir_analyzer_dialects::Registry;
use ir_analyzer_ir::log::DistinctDumps;
use ir_analyzer_mlir::Mlir;

fn log(dumps: impl IntoIterator<Item = String>) -> String {
    dumps
        .into_iter()
        .zip(0..)
        .map(|(dump, pass)| format!("// -----// IR Dump After P{pass} //----- //\n{dump}"))
        .collect()
}

#[test]
fn dumps_that_differ_only_in_their_headers_are_one() {
    let text = log(["a.x\n", "a.y\r\n\r", "a.z\n", "a.y\r\n\r"].map(String::from));
    let text = format!("Compiling\n{text}// -----// IR Dump After Q Failed //----- //\na.z\n");
    let log = DistinctDumps::new(&text, &Mlir, Registry::builtin()).unwrap();
    let places: Vec<_> = log.dumps().iter().map(|dump| dump.lines_before.clone()).collect();
    assert_eq!(places, [vec![0], vec![3, 8], vec![6], vec![11]]);
}
