//! Tells when two types are certainly different.
//!
//! A dialect type or an affine map has spellings that only MLIR's own code can equate, so different ids are not enough.

use crate::{Attr, AttrData, Interner, Type, TypeData};

impl Interner {
    /// Whether MLIR would certainly hold `a` and `b` for different types.
    #[inline]
    pub fn types_differ(&self, a: Type, b: Type) -> bool {
        a != b && Comparison { interner: self, budget: 4096 }.types(a, b)
    }
}

struct Comparison<'a> {
    interner: &'a Interner,
    /// Aliases can make a type exponentially larger than its text.
    budget: u32,
}

impl Comparison<'_> {
    fn types(&mut self, a: Type, b: Type) -> bool {
        use TypeData::*;
        if a == b || self.budget == 0 {
            return false;
        }
        self.budget -= 1;
        let interner = self.interner;
        match (interner.type_data(a), interner.type_data(b)) {
            (Unknown | Alias(_), _) | (_, Unknown | Alias(_)) => false,
            (Complex(a), Complex(b)) => self.types(*a, *b),
            (Tuple(a), Tuple(b)) => self.lists(a, b),
            (Function { inputs, results }, Function { inputs: other_inputs, results: other_results }) => {
                self.lists(inputs, other_inputs) || self.lists(results, other_results)
            }
            (Vector { shape, scalable, element }, Vector { shape: s, scalable: c, element: e }) => {
                shape != s || scalable != c || self.types(*element, *e)
            }
            (Tensor { shape, element, encoding }, Tensor { shape: s, element: e, encoding: c }) => {
                shape != s || self.types(*element, *e) || self.attributes(*encoding, *c)
            }
            (MemRef { shape, element, layout, space }, MemRef { shape: s, element: e, layout: l, space: p }) => {
                let known =
                    [*layout, *space, *l, *p].iter().flatten().all(|&attr| !interner.attr_contents(attr).unknown);
                shape != s
                    || self.types(*element, *e)
                    || known && (self.attributes(*layout, *l) || self.attributes(*space, *p))
            }
            (Dialect(one), Dialect(other)) => {
                let (name, other_name) = (interner.text(one.name), interner.text(other.name));
                // `!dialect<name>` is another spelling of `!dialect.name`.
                if name != other_name {
                    return name.contains('.') && other_name.contains('.');
                }
                words_differ(&interner.print_type(a), &interner.print_type(b))
            }
            _ => true,
        }
    }

    fn lists(&mut self, a: &[Type], b: &[Type]) -> bool {
        a.len() != b.len() || a.iter().zip(b).any(|(&a, &b)| self.types(a, b))
    }

    fn attributes(&self, a: Option<Attr>, b: Option<Attr>) -> bool {
        use AttrData::*;
        let interner = self.interner;
        let (Some(a), Some(b)) = (a, b) else {
            // A map may simplify to the identity, which is no layout.
            return a.or(b).is_some_and(|only| !matches!(interner.attr_data(only), Unknown | AffineMap(_)));
        };
        match (interner.attr_data(a), interner.attr_data(b)) {
            (Strided { .. }, Strided { .. }) | (String(_), String(_)) => a != b,
            (Integer { .. }, Integer { .. }) => interner.integer(a) != interner.integer(b),
            (Strided { .. }, AffineMap(_)) | (AffineMap(_), Strided { .. }) => true,
            _ => false,
        }
    }
}

/// Whether two texts are alike word for word, but for a size or a builtin type. No dialect can equate such texts.
fn words_differ(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let is_size = |word: &str| word == "?" || word.parse::<u32>().is_ok() && !word.starts_with('0');
    let is_type = |word: &str| TypeData::from_keyword(word).is_some();
    let mut differing = a.iter().zip(&b).filter(|(a, b)| a != b).peekable();
    a.len() == b.len()
        && differing.peek().is_some()
        && differing.all(|(a, b)| is_size(a) && is_size(b) || is_type(a) && is_type(b))
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.' | '?' | '"'));
    let sizes_apart = words.flat_map(|word| {
        let is_shape = word.starts_with(|c: char| c.is_ascii_digit() || c == '?');
        word.split(move |c| is_shape && c == 'x')
    });
    sizes_apart.filter(|word| !word.is_empty()).collect()
}
