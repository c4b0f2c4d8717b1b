//! Regenerates the built-in catalog from the `.td` files of MLIR and LLVM 22, or of a project that builds on them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use ir_analyzer_dialects::{OpDef, import, import_intrinsics, write_rows};

const TABLEGEN: &str = "llvm-tblgen-22";
const INCLUDE: &str = "/usr/lib/llvm-22/include";
const HEADER: &str =
    "# Written by `cargo xtask catalog`. To change a row, add one to the file of this name one folder up.\n";

#[derive(clap::Args)]
pub struct Catalog {
    /// Read these files of another project, and not MLIR's own
    #[arg(value_name = "FILE.td", requires = "dialects")]
    files: Vec<PathBuf>,
    /// Write only these dialects
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    dialects: Vec<String>,
    /// Look for included files here first
    #[arg(short = 'I', value_name = "FOLDER")]
    includes: Vec<PathBuf>,
}

pub fn run(options: Catalog) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../dialects/catalog/generated");
    if options.files.is_empty() && (options.dialects.is_empty() || options.dialects.iter().any(|name| name == "llvm")) {
        write_intrinsics(&folder)?;
    }
    let files = if options.files.is_empty() {
        root_files().context("cannot read MLIR's .td files; install libmlir-22-dev")?
    } else {
        options.files.into_iter().collect()
    };
    let mut dialects = BTreeMap::<String, BTreeMap<String, OpDef>>::new();
    for file in files {
        for def in
            import(&dump(&file, &options.includes)?).map_err(|problem| anyhow!("{}: {problem}", file.display()))?
        {
            dialects.entry(def.dialect().to_owned()).or_default().entry(def.name.clone()).or_insert(def);
        }
    }
    dialects.retain(|dialect, _| options.dialects.is_empty() || options.dialects.contains(dialect));
    for (dialect, defs) in &dialects {
        fs::write(folder.join(format!("{dialect}.rows")), HEADER.to_owned() + &write_rows(defs.values()))?;
    }
    println!("{} operations in {} dialects", dialects.values().map(BTreeMap::len).sum::<usize>(), dialects.len());
    Ok(())
}

fn write_intrinsics(folder: &Path) -> Result<()> {
    let records = dump(&Path::new(INCLUDE).join("llvm/IR/Intrinsics.td"), &[])?;
    let table = import_intrinsics(&records).map_err(|problem| anyhow!("Intrinsics.td: {problem}"))?;
    let header =
        "# Written by `cargo xtask catalog` from LLVM's Intrinsics.td. src/intrinsics.rs describes the format.\n";
    Ok(fs::write(folder.join("llvm.intrinsics"), header.to_owned() + &table)?)
}

/// The `.td` files that no other includes. The others need not make sense alone.
fn root_files() -> Result<BTreeSet<PathBuf>> {
    let include = Path::new(INCLUDE);
    let mut files = BTreeSet::from([include.join("mlir/IR/BuiltinOps.td")]);
    let (mut folders, mut included) = (vec![include.join("mlir/Dialect")], BTreeSet::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "td") && !path.ends_with("Passes.td") {
                let text = fs::read_to_string(&path)?;
                let names = text.lines().filter_map(|line| line.strip_prefix("include \"")?.split('"').next());
                included.extend(names.flat_map(|name| [include.join(name), folder.join(name)]));
                files.insert(path);
            }
        }
    }
    Ok(&files - &included)
}

fn dump(file: &Path, includes: &[PathBuf]) -> Result<String> {
    let mut command = Command::new(TABLEGEN);
    includes.iter().for_each(|folder| _ = command.arg("-I").arg(folder));
    command.args(["--dump-json", "-I", INCLUDE, "-I"]).args(file.parent()).arg(file);
    let output = command.output().with_context(|| format!("cannot run {TABLEGEN}"))?;
    ensure!(output.status.success(), "{TABLEGEN} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
