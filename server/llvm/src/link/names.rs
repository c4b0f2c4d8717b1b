//! The numbers of a function. Whatever has no name takes the next one, and a written number must not fall back.

use ir_analyzer_ir::Code;
use ir_analyzer_ir::seam::{Finding, LocalMention, MentionPlace, Place};
use ir_analyzer_syntax::{Interner, Name};

/// What a value or a block is called.
#[derive(Clone, Copy)]
pub(super) struct LocalName {
    pub name: Name,
    /// `None` for a hidden number.
    pub place: Option<MentionPlace>,
}

pub(super) struct Numbering<'a> {
    interner: &'a Interner,
    next: u64,
    /// For the first number that does not rise. Renumbering mends the others with it.
    pub fault: Option<Finding>,
}

impl<'a> Numbering<'a> {
    pub fn new(interner: &'a Interner) -> Numbering<'a> {
        Numbering { interner, next: 0, fault: None }
    }

    #[inline]
    pub fn name(&mut self, written: Option<LocalMention>) -> LocalName {
        let Some(written) = written else {
            self.next += 1;
            return LocalName { name: self.interner.name(&(self.next - 1).to_string()), place: None };
        };
        if let Some(number) = number_of(self.interner, written.name) {
            if number < self.next && self.fault.is_none() {
                let message = format!(
                    "numbers must rise, so `%{number}` must be `%{}` or higher: renumber the function",
                    self.next
                );
                self.fault = Some(Finding::new(Code::Redefinition, Place::Mention(written.place), message));
            }
            self.next = number + 1;
        }
        LocalName { name: written.name, place: Some(written.place) }
    }
}

#[inline]
pub(super) fn number_of(interner: &Interner, name: Name) -> Option<u64> {
    let text = interner.text(name);
    text.starts_with(|first: char| first.is_ascii_digit()).then(|| text.parse::<u32>().ok().map(u64::from))?
}
