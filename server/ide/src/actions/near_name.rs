//! "Change to `%sum`": corrects a misspelt operation, value, block or symbol to the nearest name that exists.

use ir_analyzer_ir::structure::owners;
use ir_analyzer_ir::{BodyRef, Code, Operation, Region, Value};
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_syntax::{Name, Namespace, Span};

use super::{Action, ActionKind, Provider, Recipe, Site};

/// One provider for each code that it fixes.
macro_rules! provider {
    ($name:literal, $code:expr) => {
        Provider {
            kind: ActionKind::QuickFix,
            fixes: Some($name),
            title: |site, op| of_operation(site, op, $code).map(|edit| format!("Change to `{}`", edit.text)),
            edits: |site, op| of_operation(site, op, $code).into_iter().collect(),
        }
    };
}

pub(super) const OPERATION: Provider = provider!("misspelled-operation", Code::MisspelledOperation);
pub(super) const VALUE: Provider = provider!("undefined-value", Code::UndefinedValue);
pub(super) const BLOCK: Provider = provider!("undefined-block", Code::UndefinedBlock);
pub(super) const SYMBOL: Provider = provider!("undefined-symbol", Code::UndefinedSymbol);

/// For the `phi` at `offset`, which is no operation.
pub(super) fn in_phi(site: &Site, offset: u32) -> Vec<Action> {
    let span = site.body.argument_stated_at(offset).and_then(|phi| site.body.statement_span(phi));
    let action = |code: Code| {
        let edit = correction(site, None, span?, code)?;
        let (title, fixes) = (format!("Change to `{}`", edit.text), Some(code.name()));
        Some(Action { title, kind: ActionKind::QuickFix, fixes, span: span?, recipe: Recipe::Edit(edit) })
    };
    [Code::UndefinedValue, Code::UndefinedBlock, Code::UndefinedSymbol].into_iter().filter_map(action).collect()
}

fn of_operation(site: &Site, op: Operation, code: Code) -> Option<TextEdit> {
    correction(site, Some(op), site.body.header_span(op), code)
}

/// For the first error of `code` in `header`, which is that of `op` or else a `phi`.
fn correction(site: &Site, op: Option<Operation>, header: Span, code: Code) -> Option<TextEdit> {
    let (body, interner) = (site.body, site.body.interner());
    let errors = body.diagnostics_meeting(header, |other| other == code);
    let span = errors.iter().map(|error| error.span).filter(|&span| header.covers(span)).min()?;
    let written = body.document.slice(span);
    // Numbers that look alike have nothing to do with each other.
    if site.conventions().rising_numbers && written.get(1..)?.parse::<u32>().is_ok() {
        return None;
    }
    let nearest_name = |names: &mut dyn Iterator<Item = Name>| {
        nearest(written[1..].trim_matches('"'), names.map(|name| interner.text(name)))
    };
    let text = match code {
        Code::UndefinedValue => {
            // Few names are close, and it is cheaper to tell that than whether a value is visible.
            let may_be_near = rough_test(written[1..].trim_matches('"'));
            let values = body.values().rev().filter(|&value| may_be_near(interner.text(body[value].name)));
            let mut names =
                values.filter(|&value| op.is_none_or(|op| is_in_scope(body, op, value))).map(|value| body[value].name);
            body.document.spell_name(Namespace::Value, nearest_name(&mut names)?)
        }
        Code::UndefinedBlock => {
            let blocks = body.blocks_of(op.map_or(Region::ROOT, |op| body.region_of(op))).iter();
            // Nothing branches to an entry block, but a `phi` may name it.
            let blocks = blocks.skip(usize::from(op.is_some()));
            let label = nearest_name(&mut blocks.filter_map(|&block| body[block].label.expand()))?;
            body.document.spell_name(Namespace::Block, label)
        }
        Code::UndefinedSymbol if written.starts_with('@') => {
            body.document.spell_name(Namespace::Symbol, nearest_name(&mut symbols_in_scope(body))?)
        }
        Code::UndefinedSymbol if written.starts_with('%') => {
            let aliases = body.document.alias_definitions(body.document.body(body.section().body).span());
            let types = aliases.map(|alias| alias.mention).filter(|it| it.kind.namespace() == Namespace::TypeAlias);
            body.document.spell_name(Namespace::TypeAlias, nearest_name(&mut types.map(|it| it.name))?)
        }
        Code::MisspelledOperation => {
            let name = body.operation_name(op?);
            let quotes = u32::from(written.starts_with('"'));
            let known = body.document.registry().operation_names(name.split('.').next()?);
            return Some(TextEdit::replace(
                Span::new(span.start + quotes, span.end - quotes),
                nearest(name, known.into_iter())?,
            ));
        }
        _ => return None,
    };
    Some(TextEdit::replace(span, text))
}

/// Whether `value` is defined above `op`, in a region around it.
fn is_in_scope(body: BodyRef<'_>, op: Operation, value: Value) -> bool {
    let holds_op = body.block_holding(body[body.defining_block(value)].region, op).is_some();
    holds_op
        && match body.defining_operation(value) {
            Some(defining) => body.precedes(defining, op) && !body.encloses(defining, op),
            None => body.value_span(value).start < body.operation_span(op).start,
        }
}

/// Those of the nearest body that has any, in the order of the text.
fn symbols_in_scope(body: BodyRef<'_>) -> impl Iterator<Item = Name> {
    let around = std::iter::once(body).chain(owners(body).map(|(outer, _)| outer));
    let mut symbols: Vec<_> = around
        .map(|body| body.symbols_in(Region::ROOT).collect::<Vec<_>>())
        .find(|symbols| !symbols.is_empty())
        .unwrap_or_default();
    symbols.sort_by_key(|&(_, op)| op);
    symbols.into_iter().map(|(name, _)| name)
}

/// The first of the candidates that take the fewest keystrokes to reach, if that is at most a third of the name.
fn nearest<'a>(written: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (most, may_be_near) = (most_keystrokes(written), rough_test(written));
    let alike = candidates.filter(|name| may_be_near(name));
    let distances = alike.map(|name| (strsim::osa_distance(name, written), name));
    distances
        .filter(|(distance, _)| (1..=most).contains(distance) && *distance < written.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

fn most_keystrokes(written: &str) -> usize {
    (written.len() / 3).clamp(1, 4)
}

/// Rules out most names that are too far: a keystroke changes the length by one, and brings or takes one kind of letter.
fn rough_test(written: &str) -> impl Fn(&str) -> bool + use<> {
    const MAX_NAME_BYTES: usize = 256;
    let letters = |name: &str| name.bytes().filter(u8::is_ascii).fold(0u128, |set, letter| set | 1 << letter);
    let (most, length, own) = (most_keystrokes(written), written.len(), letters(written));
    move |name| {
        let has_like_letters =
            |other: u128| (own & !other).count_ones().max((other & !own).count_ones()) as usize <= most;
        name.len().abs_diff(length) <= most && name.len() <= MAX_NAME_BYTES && has_like_letters(letters(name))
    }
}

#[cfg(test)]
mod tests {
    use ir_analyzer_analysis::Dataflow;
    use ir_analyzer_syntax::Span;

    use crate::actions::actions;
    use ir_analyzer_rewrite::edit::TextEdit;

    fn corrected(line: &str) -> Option<String> {
        let frame = |line: &str| {
            format!(
                "func.func private @\"the end\"()\nfunc.func @run(%count: i8) {{\n{line}\n%later = acme.make\ncf.br ^exit\n^exit:\nreturn\n}}"
            )
        };
        let (document, offset) = crate::fixture::with_cursor(&frame(&format!("$0{line}")));
        let dataflow = Dataflow::of(&document);
        let action = actions(&document, &dataflow, Span::empty_at(offset))
            .into_iter()
            .find(|action| action.title.starts_with("Change to"))?;
        TextEdit::apply_all(&frame(line), &action.edits(&document, &dataflow)).lines().nth(2).map(str::to_owned)
    }

    #[test]
    fn near_names_are_offered() {
        assert_eq!(corrected("acme.use %cuont").unwrap(), "acme.use %count");
        assert_eq!(corrected("acme.jump ^exti").unwrap(), "acme.jump ^exit");
        assert_eq!(corrected("call @the_end() : () -> ()").unwrap(), "call @\"the end\"() : () -> ()");
        assert_eq!(corrected("%r = arith.mluf %count, %count : i8").unwrap(), "%r = arith.mulf %count, %count : i8");
        assert_eq!(corrected("\"cf.asert\"() : () -> ()").unwrap(), "\"cf.assert\"() : () -> ()");
    }

    #[test]
    fn far_names_and_later_values_are_not() {
        assert_eq!(corrected("acme.use %total"), None);
        assert_eq!(corrected("acme.use %latre"), None);
    }
}
