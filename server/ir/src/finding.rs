//! An error as a body keeps it, without positions.

use ir_analyzer_dialects::is_downstream;

use crate::context::Context;
use crate::mismatch::Misfit;
use crate::place::Place;
use crate::{Code, Symbol};

#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) code: Code,
    pub(crate) place: Place,
    pub(crate) message: String,
    pub(crate) related: Option<Related>,
    /// What is told instead, if the file has many of this misfit.
    pub(crate) if_systematic: Option<Box<(Misfit, Finding)>>,
}

/// Another place that explains it.
#[derive(Clone, Debug)]
pub(crate) enum Related {
    Local(Place, String),
    Declaration(Symbol),
}

impl Finding {
    pub fn new(code: Code, place: Place, message: impl Into<String>) -> Finding {
        Finding { code, place, message: message.into(), related: None, if_systematic: None }
    }

    pub fn with_note(self, place: Place, note: impl Into<String>) -> Finding {
        Finding { related: Some(Related::Local(place, note.into())), ..self }
    }

    pub(crate) fn declared_by(self, symbol: Symbol) -> Finding {
        Finding { related: Some(Related::Declaration(symbol)), ..self }
    }

    /// The message depends on `name` alone, so that a file's repeats can be dropped. `fault` is what would have been the error.
    pub(crate) fn other_version(context: &Context, name: &str, place: Place, fault: &str) -> Finding {
        let subject = if name.is_empty() { "this type or attribute".to_owned() } else { format!("`{name}`") };
        let has_own_versions = name.split_once('.').is_some_and(|(dialect, _)| is_downstream(dialect));
        let origin = if has_own_versions { "its dialect" } else { context.language.project() };
        let message =
            format!("{subject} seems to come from another version of {origin}, so nothing is assumed about it");
        Finding::new(Code::OtherVersion, place, message).with_note(place, format!("in the known version: {fault}"))
    }
}
