//! Embeds the files under `catalog/`, so that adding a dialect needs no change to a list.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=catalog");
    let mut dialects = BTreeSet::new();
    for entry in fs::read_dir("catalog")?.chain(fs::read_dir("catalog/generated")?) {
        let name = entry?.file_name();
        dialects.extend(name.to_string_lossy().strip_suffix(".rows").map(str::to_owned));
    }
    let embed = |path: String| match Path::new(&path).exists() {
        true => format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{path}\"))"),
        false => "\"\"".to_owned(),
    };
    let entries = dialects.iter().map(|dialect| {
        let [generated, written] = ["catalog/generated", "catalog"].map(|dir| embed(format!("{dir}/{dialect}.rows")));
        format!("({dialect:?}, {generated}, {written}),\n")
    });
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("catalog.rs"), format!("&[\n{}]", entries.collect::<String>()))
}
