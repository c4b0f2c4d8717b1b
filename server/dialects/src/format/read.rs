//! Reads the text of a format, and expands its macros.

use super::Macros;
use super::element::Element;

/// Stops a macro that uses itself, and formats that nest without end.
const MAX_DEPTH: u32 = 64;
const MAX_ELEMENTS: usize = 100_000;

type Outcome<T> = Result<T, String>;

pub(super) fn read(text: &str, macros: &Macros) -> Outcome<Vec<Element>> {
    Reader { rest: text, macros, arguments: &[], depth: 0, budget: &mut { MAX_ELEMENTS } }.whole()
}

struct Reader<'a> {
    rest: &'a str,
    macros: &'a Macros,
    /// Of the macro being expanded.
    arguments: &'a [Vec<Element>],
    depth: u32,
    budget: &'a mut usize,
}

impl<'a> Reader<'a> {
    fn whole(mut self) -> Outcome<Vec<Element>> {
        let elements = self.sequence()?;
        if self.rest.is_empty() { Ok(elements) } else { Err(format!("unexpected `{}`", self.rest)) }
    }

    fn sequence(&mut self) -> Outcome<Vec<Element>> {
        self.depth += 1;
        let mut elements = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with([')', ',', '|']) {
                self.depth -= 1;
                return Ok(elements);
            }
            *self.budget =
                self.budget.checked_sub(1).filter(|_| self.depth < MAX_DEPTH).ok_or("the format is too large")?;
            elements.extend(self.element()?);
            // An anchor only steers the printer.
            self.eat("^");
        }
    }

    fn element(&mut self) -> Outcome<Vec<Element>> {
        let element = if self.eat("`") {
            let text = self.until('`')?;
            // These only steer the printer.
            if matches!(text, "" | " " | "\\n" | "\n") {
                return Ok(Vec::new());
            }
            Element::Literal(text.to_owned())
        } else if self.eat("\"") {
            Element::Text(self.until('"')?.to_owned())
        } else if self.eat("$") {
            let name = self.word(|c| c == '_');
            match name.parse::<usize>() {
                Ok(index) => return Ok(self.arguments.get(index).cloned().unwrap_or_default()),
                Err(_) => Element::Variable(name.to_owned()),
            }
        } else if self.eat("(") {
            self.group()?
        } else {
            return self.directive();
        };
        Ok(vec![element])
    }

    fn group(&mut self) -> Outcome<Element> {
        let mut choices = self.separated("|")?;
        if self.eat("*") {
            return Ok(Element::Repeat(choices));
        }
        let otherwise = (self.eat(":") && self.eat("(")).then(|| self.separated("|")).transpose()?;
        if !self.eat("?") {
            return Ok(Element::Choice(choices));
        }
        let then = if choices.len() == 1 { choices.remove(0) } else { vec![Element::Choice(choices)] };
        Ok(Element::Optional { then, otherwise: otherwise.map(Element::Choice).into_iter().collect() })
    }

    fn directive(&mut self) -> Outcome<Vec<Element>> {
        let name = self.word(|c| c == '-' || c == '_');
        if name.is_empty() {
            return Err(format!("unexpected `{}`", self.rest));
        }
        if name == "oilist" && self.eat("(") {
            return Ok(vec![Element::Repeat(self.separated("|")?)]);
        }
        let custom = (name == "custom" && self.eat("<")).then(|| self.until('>')).transpose()?;
        // A space sets a group apart from a directive that has no arguments.
        let takes_arguments = custom.is_some()
            || matches!(name, "type" | "functional-type" | "qualified" | "ref")
            || self.rest.starts_with('(');
        let has_none = matches!(
            name,
            "attr-dict" | "attr-dict-with-keyword" | "prop-dict" | "operands" | "results" | "regions" | "successors"
        );
        let arguments = if takes_arguments && !has_none && self.eat("(") { self.separated(",")? } else { Vec::new() };
        match (name, custom.map(str::trim)) {
            (_, Some(custom)) => {
                let body = self.macros.get(custom).ok_or_else(|| format!("`custom<{custom}>` is written in C++"))?;
                Reader {
                    rest: body,
                    macros: self.macros,
                    arguments: &arguments,
                    depth: self.depth,
                    budget: self.budget,
                }
                .whole()
            }
            ("qualified" | "ref", _) => Ok(arguments.concat()),
            _ => Ok(vec![Element::Directive(name.to_owned(), arguments)]),
        }
    }

    /// Sequences between `separator`s, up to and with a `)`.
    fn separated(&mut self, separator: &str) -> Outcome<Vec<Vec<Element>>> {
        let mut parts = vec![self.sequence()?];
        while self.eat(separator) {
            parts.push(self.sequence()?);
        }
        if self.eat(")") { Ok(parts) } else { Err(format!("expected `)` before `{}`", self.rest)) }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.trim_start().strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, close: char) -> Outcome<&'a str> {
        let (text, rest) = self.rest.split_once(close).ok_or_else(|| format!("a {close} is missing"))?;
        self.rest = rest;
        Ok(text)
    }

    fn word(&mut self, also: fn(char) -> bool) -> &'a str {
        let (word, rest) = self
            .rest
            .split_at(self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !also(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }
}
