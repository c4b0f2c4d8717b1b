//! Real typing in files of LLVM IR that a compiler wrote.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::client::Place;
use super::typing::{mean, open_like_vs_code, with_requests};
use super::{Plan, report};

pub fn run(plan: &Plan, folder: &Path) -> Result<()> {
    let entries = std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| std::path::absolute(entry?.path())).collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "ll"));
    ensure!(!paths.is_empty(), "{} has no .ll file", folder.display());
    paths.sort();
    let row = |path: &_| measure(plan, path).with_context(|| path.display().to_string());
    let rows = paths.iter().map(|path| row(path.as_path())).collect::<Result<Vec<_>>>()?;
    report::print(&["File", "Lines", "Size", "CPU to open", "CPU per key", "Worst key", "Peak memory"], &rows);
    Ok(())
}

fn measure(plan: &Plan, path: &Path) -> Result<Vec<String>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    eprintln!("Typing in {name}");
    let text = std::fs::read_to_string(path)?;
    let (offset, line) = line_to_type(&text).context("it loads no integer")?;
    let (start, lines, bytes) = (Place::at(&text, offset), text.lines().count(), text.len());
    let mut client = open_like_vs_code(&plan.server, path, text)?;
    let open = client.process.cpu_once_idle()?;
    let keys = with_requests(&mut client, start, &line)?;
    let times = [open, mean(&keys), keys.into_iter().fold(0.0, f64::max)].map(report::time);
    let size = [name, lines.to_string(), report::megabytes(bytes as f64)];
    Ok(size.into_iter().chain(times).chain([report::megabytes(client.process.peak_bytes()?)]).collect())
}

/// An instruction that uses the middle one of the file's loads of an integer, and where the statement after that load starts.
fn line_to_type(text: &str) -> Option<(usize, String)> {
    let loads = Vec::from_iter(text.match_indices(" = load i").filter_map(|(at, _)| {
        let name = text[text[..at].rfind('\n')?..at].trim_start();
        let (ty, _) = text[at + " = load ".len()..].split_once(',')?;
        let after = text[at + text[at..].find('\n')?..].trim_start();
        (name.starts_with('%') && name.is_ascii()).then_some((text.len() - after.len(), name, ty))
    }));
    let &(offset, name, ty) = loads.get(loads.len() / 2)?;
    Some((offset, format!("%typed = add {ty} {name}, {name}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_typed_line_follows_the_middle_load() {
        let text =
            "\n  %a = load i8, ptr %p\n  %q = load ptr, ptr %p\n  %7 = load i64, ptr %q\n  %c = load i1, ptr %p\n}";
        let (offset, line) = line_to_type(text).unwrap();
        assert_eq!((&text[offset..offset + 2], line.as_str()), ("%c", "%typed = add i64 %7, %7"));
    }
}
