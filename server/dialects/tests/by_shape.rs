//! Which of MLIR's operations have no format, and the table in `docs/dialects.md` that counts them.
//! `UPDATE_EXPECT=1` rewrites both.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use expect_test::{expect, expect_file};
use ir_analyzer_dialects::{OpDef, Registry, Traits};

const TABLE_HEAD: &str = "| Dialect | Operations | Read by shape |\n| --- | ---: | ---: |\n";

#[test]
fn operations_read_by_shape() {
    let all = dialects().into_iter().flat_map(|(_, defs)| defs);
    let names: String = all.filter(|def| is_by_shape(def)).map(|def| format!("{}\n", def.name)).collect();
    expect![[r#"
        sparse_tensor.coiterate
        spirv.SpecConstantOperation
    "#]]
    .assert_eq(&names);
}

#[test]
fn the_manual_counts_them() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/dialects.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (prose, _) = page.split_once(TABLE_HEAD).expect("the page ends with the table");
    let mut page = format!("{prose}{TABLE_HEAD}");
    let (mut total, mut total_by_shape) = (0, 0);
    for (dialect, defs) in dialects() {
        let by_shape = defs.iter().filter(|def| is_by_shape(def)).count();
        writeln!(page, "| `{dialect}` | {} | {by_shape} |", defs.len()).unwrap();
        (total, total_by_shape) = (total + defs.len(), total_by_shape + by_shape);
    }
    writeln!(page, "| All | {total} | {total_by_shape} |").unwrap();
    expect_file![path].assert_eq(&page);
}

fn is_by_shape(def: &OpDef) -> bool {
    !def.is_generic_only && def.format().is_err()
}

/// Each dialect that has generated rows, with its described operations.
fn dialects() -> Vec<(String, Vec<Arc<OpDef>>)> {
    let registry = Registry::builtin();
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("catalog/generated")).unwrap();
    let mut names: Vec<String> =
        files.filter_map(|file| Some(file.unwrap().file_name().to_str()?.strip_suffix(".rows")?.to_owned())).collect();
    names.sort();
    let described = |dialect: &str| {
        let defs = registry.operation_names(dialect).into_iter().filter_map(|name| registry.operation(name));
        defs.filter(|def| def.is_described && !def.traits.contains(Traits::LLVM_TEXT_ONLY)).collect()
    };
    names.iter().map(|name| (name.clone(), described(name))).collect()
}
