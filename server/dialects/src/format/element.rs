//! A format as written, before its names are looked up.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Element {
    /// `` `to` ``
    Literal(String),
    /// `"text"`
    Text(String),
    /// `$name`
    Variable(String),
    /// A word with or without arguments, such as `attr-dict` or `type($x)`.
    Directive(String, Vec<Vec<Element>>),
    /// `(a | b)`
    Choice(Vec<Vec<Element>>),
    /// `(a | b)*`
    Repeat(Vec<Vec<Element>>),
    /// `(a)?` or `(a):(b)?`
    Optional { then: Vec<Element>, otherwise: Vec<Element> },
}
