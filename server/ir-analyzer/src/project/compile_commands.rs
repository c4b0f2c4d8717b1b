//! Finds and reads the list of `.td` files that LLVM's CMake rules write into a build folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use yaml_rust2::{Yaml, YamlLoader};

use super::sources::{Sources, Unit};

pub const NAME: &str = "tablegen_compile_commands.yml";

/// The newest list in `folder`, in a build folder directly inside it, or one level below that.
pub fn find(folder: &Path, sources: &mut Sources) -> Option<PathBuf> {
    let is_build = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.contains("build") || name == "out"
    };
    sources.note(&folder.join("build"));
    let builds: Vec<PathBuf> = subfolders(folder).filter(is_build).collect();
    let nested = builds.iter().flat_map(|build| subfolders(build));
    let lists = builds.iter().cloned().chain(nested).chain([folder.to_owned()]).map(|folder| folder.join(NAME));
    let lists = lists.inspect(|list| sources.note(list));
    lists.filter_map(|list| Some((fs::metadata(&list).ok()?.modified().ok()?, list))).max().map(|(_, list)| list)
}

/// One unit for each file that the list in `build` names.
pub fn parse(text: &str, build: &Path) -> Result<Vec<Unit>> {
    // An alias can stand for an exponential amount of text, and CMake writes none.
    let mut tokens = yaml_rust2::scanner::Scanner::new(text.chars());
    anyhow::ensure!(!tokens.any(|token| matches!(token.1, yaml_rust2::scanner::TokenType::Alias(_))), "it has aliases");
    let unit = |entry: &Yaml| {
        let file = build.join(entry["filepath"].as_str()?);
        let listed = entry["includes"].as_str().unwrap_or_default().split(';').filter(|folder| !folder.is_empty());
        let includes = listed.map(|folder| build.join(folder)).chain(file.parent().map(Path::to_owned)).collect();
        Some(Unit { file, includes })
    };
    let mut units: Vec<Unit> = YamlLoader::load_from_str(text)?.iter().filter_map(unit).collect();
    units.sort();
    units.dedup_by(|a, b| a.file == b.file);
    Ok(units)
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file())).map(|entry| entry.path())
}
