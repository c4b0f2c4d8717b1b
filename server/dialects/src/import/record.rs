//! A TableGen record in a JSON dump. A field that is missing, or of another kind than asked for, reads as empty.

use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    all: &'a Value,
    fields: &'a Value,
}

impl<'a> Record<'a> {
    pub fn instances(all: &'a Value, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        members(&all["!instanceof"][class]).filter_map(move |name| Record::named(all, name))
    }

    fn named(all: &'a Value, name: &Value) -> Option<Record<'a>> {
        Some(Record { all, fields: all.get(name.as_str()?)? })
    }

    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    pub fn is(self, class: &str) -> bool {
        self.texts("!superclasses").any(|superclass| superclass == class)
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or_default()
    }

    pub fn texts(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        members(&self.fields[field]).filter_map(Value::as_str)
    }

    pub fn integer(self, field: &str) -> Option<i64> {
        self.fields[field].as_i64()
    }

    pub fn flag(self, field: &str) -> bool {
        self.integer(field) == Some(1)
    }

    pub fn record(self, field: &str) -> Option<Record<'a>> {
        Record::named(self.all, &self.fields[field]["def"])
    }

    pub fn records(self, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        members(&self.fields[field]).filter_map(move |member| Record::named(self.all, &member["def"]))
    }

    /// The record and the name of each argument of a DAG.
    pub fn dag(self, field: &str) -> impl Iterator<Item = (Option<Record<'a>>, &'a str)> + use<'a> {
        let arguments = members(&self.fields[field]["args"]);
        arguments.map(move |pair| (Record::named(self.all, &pair[0]["def"]), pair[1].as_str().unwrap_or_default()))
    }

    /// This record, the one in its `field`, the one in that one's, and so on.
    pub fn chain(self, field: &'static str) -> impl Iterator<Item = Record<'a>> {
        const MAX_LINKS: usize = 32;
        std::iter::successors(Some(self), move |record| record.record(field)).take(MAX_LINKS)
    }

    /// `dialect.mnemonic`, for a `TypeDef` or an `AttrDef`.
    pub fn dialect_item_name(self) -> Option<String> {
        let mnemonic = Some(self.text("mnemonic")).filter(|mnemonic| !mnemonic.is_empty())?;
        Some(format!("{}.{mnemonic}", self.record("dialect")?.text("name")))
    }
}

fn members(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
