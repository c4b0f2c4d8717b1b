//! The source names of C++ and Rust symbols.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};
use ir_analyzer_ir::NameLength;

const MAX_MANGLED_BYTES: usize = 16 * 1024;
/// A mangled name can refer back to its parts, and so double at each step.
const MAX_DEMANGLED_BYTES: usize = 32 * 1024;
/// A longer name loses arguments of its templates, so that its last part stays in sight.
const BRIEF_BYTES: usize = 80;

pub(crate) fn demangle(symbol: &str, length: NameLength) -> Option<String> {
    // A first byte of 1 tells LLVM to add no prefix, so such a name has its platform's underscore.
    let symbol = symbol.strip_prefix('\u{1}').unwrap_or(symbol);
    let symbol = symbol.strip_prefix('_').filter(|rest| rest.starts_with('_')).unwrap_or(symbol);
    if !(symbol.starts_with("_Z") || symbol.starts_with("_R")) || symbol.len() > MAX_MANGLED_BYTES {
        return None;
    }
    let name = rust(symbol).or_else(|| cpp(symbol, length))?;
    if length == NameLength::Full || name.len() <= BRIEF_BYTES {
        return Some(name);
    }
    let shallow = without_arguments(&name, 2);
    Some(if shallow.len() <= BRIEF_BYTES { shallow } else { without_arguments(&name, 1) })
}

/// Rust's older scheme is a part of C++'s, and is told from it by the hash at the end.
fn rust(symbol: &str) -> Option<String> {
    let has_hash = |(at, _): (usize, &str)| symbol.as_bytes().get(at + "17h".len() + 16) == Some(&b'E');
    if symbol.starts_with("_Z") && !symbol.rmatch_indices("17h").any(has_hash) {
        return None;
    }
    let mut name = Bounded::default();
    write!(name, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok()?;
    Some(name.0)
}

fn cpp(symbol: &str, length: NameLength) -> Option<String> {
    let parsed = Symbol::new(symbol).ok()?;
    let written = |options: DemangleOptions| {
        let mut name = Bounded::default();
        parsed.structured_demangle(&mut name, &options).ok()?;
        // An empty pack of arguments leaves its comma behind.
        Some(name.0.replace(", , ", ", ").replace(", >", ">"))
    };
    let bare = || written(DemangleOptions::new().no_params().no_return_type());
    match length {
        NameLength::Brief => bare(),
        NameLength::Full if may_garble_parameters(symbol) => {
            let (bare, whole) = (bare()?, written(DemangleOptions::new())?);
            Some(if bare == whole { bare } else { bare + "(…)" })
        }
        NameLength::Full => written(DemangleOptions::new()),
    }
}

/// The library drops the first parameter of a constructor that is a template, and misplaces the members of an expanded pack.
fn may_garble_parameters(symbol: &str) -> bool {
    let is_hazard =
        |code: &[u8]| matches!(code, [b'C', b'1'..=b'5', b'I' | b'B'] | [b'C', b'I', b'1'..=b'5'] | [b'D', b'p', _]);
    symbol.as_bytes().windows(3).any(is_hazard)
}

/// Puts `…` for the arguments of each template that lies `depth` deep.
fn without_arguments(name: &str, depth: usize) -> String {
    // For each open angle bracket, whether it holds arguments, unlike that of Rust's `<T as Trait>`.
    let (mut short, mut open, mut level) = (String::new(), Vec::new(), 0);
    for (at, letter) in name.char_indices() {
        let (before, was_shown) = (&name[..at], level < depth);
        let is_operator =
            || before.strip_suffix(letter).unwrap_or(before).trim_end_matches(['<', '=']).ends_with("operator");
        match letter {
            '<' if !is_operator() => {
                let follows_name = before.ends_with(|c: char| !"<(&[,*".contains(c)) && !before.ends_with(", ");
                let holds_arguments = follows_name && !name[at..].starts_with("<impl ");
                open.push(holds_arguments);
                level += usize::from(holds_arguments);
            }
            '>' if !is_operator() && !before.ends_with('-') => level -= usize::from(open.pop() == Some(true)),
            _ => {}
        }
        if level < depth {
            short.push(letter);
        } else if was_shown {
            short.push_str("<…");
        }
    }
    short
}

#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_both_languages_are_read() {
        let both = |symbol| [NameLength::Full, NameLength::Brief].map(|length| demangle(symbol, length).unwrap());
        assert_eq!(both("_ZN5shape4areaEid"), ["shape::area(int, double)", "shape::area"]);
        assert_eq!(both("\u{1}__Z3addii"), ["add(int, int)", "add"]);
        assert_eq!(both("_ZN4demo3run17h0123456789abcdefE"), ["demo::run"; 2]);
        assert_eq!(both("_RNvCs1234_4demo3run"), ["demo::run"; 2]);
        assert_eq!(both("_ZN12_GLOBAL__N_15countE")[0], "(anonymous namespace)::count");
    }

    #[test]
    fn parameters_that_would_be_wrong_are_left_out() {
        assert_eq!(demangle("_ZN3BoxC2IiEET_c", NameLength::Full).unwrap(), "Box::Box<int>(…)");
        assert_eq!(demangle("_Z4emitIiJEEvT_DpT0_", NameLength::Full).unwrap(), "emit<int>(…)");
    }

    #[test]
    fn other_names_are_left_alone() {
        for symbol in ["main", "i", "_Z", "_Reset", "_ZN3foo", "llvm.memcpy.p0.p0.i64", ""] {
            assert_eq!(demangle(symbol, NameLength::Full), None, "{symbol}");
        }
    }

    #[test]
    fn a_long_name_keeps_its_last_part() {
        assert_eq!(without_arguments("map<pair<int, int>, less<int> >::find", 2), "map<pair<…>, less<…> >::find");
        assert_eq!(without_arguments("box<int>::operator<<", 1), "box<…>::operator<<");
        assert_eq!(without_arguments("box<int>::operator->", 1), "box<…>::operator->");
        assert_eq!(without_arguments("<Vec<fn() -> u8> as Drop>::drop::<u8>", 1), "<Vec<…> as Drop>::drop::<…>");
    }

    #[test]
    fn a_name_that_doubles_is_given_up() {
        let digit = |n| char::from_digit(n, 36).unwrap().to_ascii_uppercase();
        let doubling = String::from_iter((0..34).map(|n| format!("S_IS{0}_S{0}_E", digit(n))));
        assert!(demangle(&format!("_Z1f1pIiiE{}", &doubling[..20]), NameLength::Full).is_some());
        assert_eq!(demangle(&format!("_Z1f1pIiiE{doubling}"), NameLength::Full), None);
    }
}
