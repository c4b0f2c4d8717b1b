//! Makes a test of one dump, or of one symbol in it: a file that the compiler's own tool reads, with the pass in a `RUN:` line.
//!
//! What the dump names and lacks comes from the nearest dumps that have it, or else is inferred from its uses. Comments at the
//! top say which.

mod draft;
mod preface;
mod sources;

use std::fmt;

use ir_analyzer_ir::log::{Extent, Omission, PrintedForm, SymbolKind, When};
use ir_analyzer_ir::standalone::Notes;

use self::draft::Draft;
use self::sources::Sources;
use crate::{DumpId, Error, ItemId, Log, SymbolId};

#[derive(Debug)]
pub enum StandaloneError {
    Log(Error),
    /// A clause that says why the dump gives no test.
    Refused(String),
}

impl Log {
    /// The text of a file in the language of `dump`, which has all of it or only `symbol`.
    pub fn standalone(&self, dump: DumpId, symbol: Option<SymbolId>) -> Result<String, StandaloneError> {
        let mut notes = Notes::new();
        let asked = self.asked_items(dump, symbol)?;
        let shown = asked.iter().map(|&item| self.shown_for(item, &mut notes)).collect::<Result<Vec<_>, _>>()?;
        let own = self[shown[0]].dump;
        let sources = Sources::new(self, own);
        let code = if self.is_whole_file(shown[0], &sources) {
            self.text(own)?.body().to_owned()
        } else {
            Draft::of(&sources, &shown, &mut notes)?.complete(&mut notes)?
        };

        let (pass, spelling) = (&self[dump].pass, self[dump].language.spelling());
        let nesting = self.nesting(dump, &sources);
        let command = spelling.command(pass, &Vec::from_iter(nesting.iter().map(String::as_str)), &code, &mut notes);
        if command.is_none() && !pass.name.is_empty() {
            notes.insert("There is no command, since no flag is known that runs this pass alone.".to_owned());
        }
        if pass.has_failed {
            notes.insert("The pass failed, so this may be invalid.".to_owned());
        }
        let origin = self.origin(dump, asked[0]);
        Ok(preface::write(spelling.comment_sign(), command.as_deref(), &origin, &notes, &code) + &code)
    }

    /// At least one.
    fn asked_items(&self, dump: DumpId, symbol: Option<SymbolId>) -> Result<Vec<ItemId>, StandaloneError> {
        let holder = match self[dump].omission {
            Some(Omission::Deleted) if !self[dump].items().any(|item| self[item].extent == Extent::Whole) => {
                return refuse("the pass deleted what it ran on");
            }
            Some(Omission::Filtered) => return refuse("the compiler left this dump out"),
            Some(Omission::Unchanged) if self[dump].items().len() == 0 => self.unchanged_module(dump)?,
            _ => dump,
        };
        let items: Vec<ItemId> = match symbol {
            Some(symbol) => self.item_in(holder, symbol).into_iter().collect(),
            None => self[holder].items().filter(|&item| self.parent(item).is_none()).collect(),
        };
        match symbol {
            _ if !items.is_empty() => Ok(items),
            Some(symbol) => refuse(format!("it does not hold {}", self.path(symbol))),
            None => refuse("it shows no IR"),
        }
    }

    /// The dump of the module that the header of `dump` calls unchanged.
    fn unchanged_module(&self, dump: DumpId) -> Result<DumpId, StandaloneError> {
        let mut earlier = self.dumps().take(dump.as_u32() as usize).rev();
        match earlier.find(|&other| self[other].omission != Some(Omission::Unchanged)) {
            Some(last) if self[last].items().any(|item| self.kind(item) == SymbolKind::Program) => Ok(last),
            _ => refuse(
                "the compiler left this dump out, and parts of the module have changed since it was last printed",
            ),
        }
    }

    /// The item whose text stands for `item`. For a loop or a bare header, that is the whole function if nothing has changed it since.
    fn shown_for(&self, item: ItemId, notes: &mut Notes) -> Result<ItemId, StandaloneError> {
        let is_said_to_differ = self[item].extent == Extent::Part && self.events.dumps_only_changes;
        let unchanged = self.partials.get(item).filter(|partial| !partial.hides_changes && !is_said_to_differ);
        let whole = unchanged.and_then(|partial| partial.earlier_whole);
        let shown = match (self[item].extent, whole) {
            (Extent::Damaged, _) => return refuse("it is cut off, or other output lies in it"),
            (Extent::Omitted, None) => {
                return refuse("the compiler left this dump out, and no earlier one shows the function as it is now");
            }
            (Extent::Omitted | Extent::Part, Some(whole)) => {
                let line = self[self[whole].dump].line;
                notes.insert(format!("The function is that of line {line}. No dump since then shows a change to it."));
                whole
            }
            _ => item,
        };
        if self[shown].form == PrintedForm::Text {
            refuse("it is machine IR or a diff, which is only text")
        } else {
            Ok(shown)
        }
    }

    fn is_whole_file(&self, item: ItemId, sources: &Sources) -> bool {
        matches!(self.kind(item), SymbolKind::Program | SymbolKind::Module) && sources.holders(item).is_empty()
    }

    /// The name of the operation that the pass ran on, after those around it.
    fn nesting(&self, dump: DumpId, sources: &Sources) -> Vec<String> {
        let [operation, name] = self.subject(dump);
        let is_subject =
            |&item: &ItemId| Some(self.operation(item)) == operation && name.is_none_or(|it| it == self.name(item));
        let Some(subject) = self[dump].items().find(is_subject) else {
            return Vec::from_iter(operation.map(str::to_owned));
        };
        let holders = sources.holders(subject);
        let outermost = holders.first().copied().unwrap_or(subject);
        let made_up = sources.made_up_holders(outermost).into_iter().map(|holder| holder.operation);
        made_up
            .chain(holders.into_iter().chain([subject]).map(|item| self.operation(item)))
            .map(str::to_owned)
            .collect()
    }

    fn origin(&self, dump: DumpId, item: ItemId) -> String {
        let (pass, line) = (&self[dump].pass, self[dump].line);
        let mut earlier = std::iter::successors(Some(item), |&it| self.links(it).previous.expand()).skip(1);
        let previous = earlier.find(|&it| self[it].extent != Extent::Omitted);
        let is_output = pass.when == When::After && self[dump].omission.is_none();
        let input = previous
            .filter(|_| is_output)
            .map(|it| format!(" Its previous dump is on line {}.", self[self[it].dump].line));
        format!("From line {line} of a log: {}.{}", pass.title(), input.unwrap_or_default())
    }
}

fn refuse<T>(reason: impl Into<String>) -> Result<T, StandaloneError> {
    Err(StandaloneError::Refused(reason.into()))
}

impl fmt::Display for StandaloneError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            StandaloneError::Log(error) => error.fmt(out),
            StandaloneError::Refused(reason) => write!(out, "a test cannot be made of this dump: {reason}"),
        }
    }
}

impl std::error::Error for StandaloneError {}

impl From<Error> for StandaloneError {
    fn from(error: Error) -> StandaloneError {
        StandaloneError::Log(error)
    }
}

#[cfg(test)]
mod tests;
