//! Reads the diagnostics that an MLIR tool prints.

use ir_analyzer_ide::Severity;

use super::Finding;

const SEVERITIES: [(&str, Severity); 3] =
    [(": error: ", Severity::Error), (": warning: ", Severity::Warning), (": remark: ", Severity::Information)];

/// An announced diagnostic that did not come is left out, since most are raised by a pass.
pub fn all(log: &str) -> Vec<Finding> {
    log.lines().filter_map(parse).filter(|finding| !finding.message.ends_with("\" was not produced")).collect()
}

pub fn parse(line: &str) -> Option<Finding> {
    let split = |&(mark, severity): &(&str, Severity)| line.split_once(mark).map(|(at, rest)| (at, severity, rest));
    let (origin, severity, message) = SEVERITIES.iter().filter_map(split).min_by_key(|(origin, ..)| origin.len())?;
    // The tool also quotes the source, which may hold such words.
    let is_location = origin.ends_with(|c: char| c.is_ascii_digit()) || origin.starts_with("loc(");
    if !is_location || origin.starts_with([' ', '\t']) || origin.contains("//") {
        return None;
    }
    // `--verify-diagnostics` makes an error of whatever is not announced.
    let unexpected = |&(mark, severity): &(&str, Severity)| {
        Some((severity, message.strip_prefix("unexpected")?.strip_prefix(&mark[1..])?))
    };
    let (severity, message) = SEVERITIES.iter().find_map(unexpected).unwrap_or((severity, message));
    let place = place(origin);
    let message = if place.is_some() { message.to_owned() } else { format!("{origin}: {message}") };
    Some(Finding { place, severity, message })
}

fn place(origin: &str) -> Option<(usize, usize)> {
    let from_one = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    // Older tools count from the start of the section.
    let (first_line, rest) = match origin.strip_prefix("within split at <stdin>:") {
        Some(rest) => rest.split_once(" offset :").and_then(|(first, rest)| Some((from_one(first)?, rest)))?,
        None => (0, origin.strip_prefix("<stdin>:")?),
    };
    let (line, column) = rest.split_once(':')?;
    Some((first_line.checked_add(from_one(line)?)?, from_one(column)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_places_and_skips_quotes_and_unmet_announcements() {
        let found = all("<stdin>:2:3: error: a: warning: b
  x // f.c:1: error: quoted
within split at <stdin>:5 offset :2:1: error: unexpected warning: c
model.py:9:1: error: d
<stdin>:2:3: note: e
<stdin>:7:4: error: expected error \"f\" was not produced");
        let found: Vec<_> = found.iter().map(|it| (it.place, it.severity, it.message.as_str())).collect();
        let expected = [
            (Some((1, 2)), Severity::Error, "a: warning: b"),
            (Some((5, 0)), Severity::Warning, "c"),
            (None, Severity::Error, "model.py:9:1: d"),
        ];
        assert_eq!(found, expected);
    }
}
