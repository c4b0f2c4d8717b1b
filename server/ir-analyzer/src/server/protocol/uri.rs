//! The file that a URI stands for.

use std::path::{Component, PathBuf};

use tower_lsp::lsp_types::Url;

/// A view of a file has the file's path under one of these, and belongs to the file's project. A dump lies beside its log.
const FILE_SCHEMES: [&str; 4] = ["file", "ir-analyzer-elided", "ir-analyzer-bytecode", "ir-analyzer-dump"];

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    let (_, rest) = uri.as_str().split_once(':').filter(|(scheme, _)| FILE_SCHEMES.contains(scheme))?;
    // Only under `file:` does a host make a Windows network path.
    let path = Url::parse(&format!("file:{rest}")).ok()?.to_file_path().ok()?;
    // An encoded `..` would pass a file off as lying inside a trusted folder.
    path.components().all(|part| part != Component::ParentDir).then_some(path)
}

/// For the user to read.
pub fn display(uri: &Url) -> String {
    file_path(uri).map_or(uri.to_string(), |path| path.display().to_string())
}

pub fn file_name(uri: &Url) -> String {
    let path = file_path(uri).unwrap_or_else(|| uri.path().into());
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<PathBuf> {
        file_path(&uri.parse().unwrap())
    }

    #[test]
    fn each_spelling_of_a_file_has_one_path() {
        let plain = path("file:///c:/a%20b/é.mlir");
        assert!(plain.as_ref().unwrap().ends_with("a b/é.mlir"));
        for uri in ["file:///c%3A/a b/%C3%A9.mlir", "file:/c:/a%20b/é.mlir", "ir-analyzer-elided:/c%3A/a%20b/é.mlir"]
        {
            assert_eq!(path(uri), plain, "{uri}");
        }
        assert_eq!(path("ir-analyzer-elided://host/share/a.mlir"), path("file://host/share/a.mlir"));
    }

    #[test]
    fn only_a_plain_file_has_a_path() {
        assert_eq!(["untitled:a", "git:/c:/a.mlir", "file:///c:/a/..%2Fb.mlir"].map(path), [None, None, None]);
    }
}
