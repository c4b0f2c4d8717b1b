//! Tells whether two printings of a symbol are the same code.

use ir_analyzer_ir::log::PrintedForm;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    pub(crate) code: u64,
    /// Without what an alias may spell otherwise: qualifiers and line breaks.
    pub(crate) unqualified_code: u64,
    pub(crate) uses_aliases: bool,
    /// `None` if the dump does not define them all.
    pub(crate) locations: Option<u64>,
    /// Of the numbers of what lies outside the function, which `code` counts only by their order.
    pub(crate) references: u64,
    /// Whether a long alias is stood for by a hash, which the same attribute written out would not match.
    pub(crate) has_abridged_code: bool,
    pub(crate) has_abridged_locations: bool,
    pub(crate) form: PrintedForm,
}

/// In rising order of what it tells, so that the change of a whole is the greatest of its parts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Nothing,
    Locations,
    /// The two cannot be compared.
    Unknown,
    Code,
}

impl Fingerprint {
    pub fn change_to(self, other: Fingerprint) -> Change {
        let differs_by_aliases =
            self.uses_aliases != other.uses_aliases && self.unqualified_code == other.unqualified_code;
        if self.code != other.code && !differs_by_aliases {
            let forms = [self.form, other.form];
            let is_respelled = forms.contains(&PrintedForm::Custom) && forms.contains(&PrintedForm::Generic);
            let is_comparable = !is_respelled && self.has_abridged_code == other.has_abridged_code;
            return if is_comparable { Change::Code } else { Change::Unknown };
        }
        let are_comparable = self.has_abridged_locations == other.has_abridged_locations;
        match self.locations.zip(other.locations) {
            Some((own, others)) if own != others && are_comparable => Change::Locations,
            _ => Change::Nothing,
        }
    }
}
