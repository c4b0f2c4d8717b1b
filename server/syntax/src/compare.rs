//! Tells when two types are certainly different.
//!
//! A dialect type or an affine map has spellings that only MLIR's own code can equate, so different ids are not enough.

use crate::print::is_cut;
use crate::{Attr, AttrData, Interner, Type, TypeData};

/// Triton's GPU dialect keeps the parameters of its layouts and types as they are written.
const LITERAL_DIALECT: &str = "ttg.";

impl Interner {
    /// Whether MLIR would certainly hold `a` and `b` for different types.
    #[inline]
    pub fn types_differ(&self, a: Type, b: Type) -> bool {
        a != b && a != Type::UNKNOWN && b != Type::UNKNOWN && self.compare_once(a, b)
    }

    /// Aliases can make a type exponentially larger than its text, and each of its uses short.
    fn compare_once(&self, a: Type, b: Type) -> bool {
        if let Some(&differ) = self.differences.lock().get(&(a, b)) {
            return differ;
        }
        let differ = self.compare(a, b);
        self.differences.lock().insert((a, b), differ);
        differ
    }

    fn compare(&self, a: Type, b: Type) -> bool {
        use TypeData::*;
        match (self.type_data(a), self.type_data(b)) {
            (Unknown | Alias(_), _) | (_, Unknown | Alias(_)) => false,
            (Llvm(_), Llvm(_)) => !self.type_contents(a).unknown && !self.type_contents(b).unknown,
            (Complex(a), Complex(b)) => self.types_differ(*a, *b),
            (Tuple(a), Tuple(b)) => self.lists_differ(a, b),
            (Function { inputs, results }, Function { inputs: other_inputs, results: other_results }) => {
                self.lists_differ(inputs, other_inputs) || self.lists_differ(results, other_results)
            }
            (Vector { shape, scalable, element }, Vector { shape: s, scalable: c, element: e }) => {
                shape != s || scalable != c || self.types_differ(*element, *e)
            }
            (Tensor { shape, element, encoding }, Tensor { shape: s, element: e, encoding: c }) => {
                shape != s || self.types_differ(*element, *e) || self.attributes_differ(*encoding, *c)
            }
            (MemRef { shape, element, layout, space }, MemRef { shape: s, element: e, layout: l, space: p }) => {
                let known = [*layout, *space, *l, *p].iter().flatten().all(|&attr| !self.attr_contents(attr).unknown);
                shape != s
                    || self.types_differ(*element, *e)
                    || known && (self.attributes_differ(*layout, *l) || self.attributes_differ(*space, *p))
            }
            (Dialect(one), Dialect(other)) => {
                let (name, other_name) = (self.text(one.name), self.text(other.name));
                // `!dialect<name>` is another spelling of `!dialect.name`.
                if name != other_name {
                    return name.contains('.') && other_name.contains('.');
                }
                if self.type_contents(a).unknown || self.type_contents(b).unknown {
                    return false;
                }
                let (a, b) = (self.print_type(a), self.print_type(b));
                let differ = if name.starts_with("torch.") { torch_words_differ } else { words_differ };
                let is_literal = name.starts_with(LITERAL_DIALECT);
                !is_cut(&a) && !is_cut(&b) && (differ(&a, &b) || is_literal && literals_differ(&a, &b))
            }
            // CIRCT reads `!hw.int<8>` as `i8`.
            (Dialect(item), Integer { .. }) | (Integer { .. }, Dialect(item)) => self.text(item.name) != "hw.int",
            _ => true,
        }
    }

    /// Whether MLIR would certainly hold the lists for different ones.
    pub fn lists_differ(&self, a: &[Type], b: &[Type]) -> bool {
        a.len() != b.len() || a.iter().zip(b).any(|(&a, &b)| self.types_differ(a, b))
    }

    /// Whether both are layouts of Triton's, and certainly not the same.
    pub fn layouts_differ(&self, a: Attr, b: Attr) -> bool {
        let is_layout = |attr| {
            matches!(self.attr_data(attr), AttrData::Dialect { item, .. } if self.text(item.name).starts_with(LITERAL_DIALECT))
                && !self.attr_contents(attr).unknown
        };
        if a == b || !is_layout(a) || !is_layout(b) {
            return false;
        }
        let (a, b) = (self.print_attr(a), self.print_attr(b));
        !is_cut(&a) && !is_cut(&b) && literals_differ(&a, &b)
    }

    fn attributes_differ(&self, a: Option<Attr>, b: Option<Attr>) -> bool {
        use AttrData::*;
        let (Some(a), Some(b)) = (a, b) else {
            // A map may simplify to the identity, which is no layout.
            return a.or(b).is_some_and(|only| !matches!(self.attr_data(only), Unknown | AffineMap(_)));
        };
        match (self.attr_data(a), self.attr_data(b)) {
            (Strided { .. }, Strided { .. }) | (String(_), String(_)) => a != b,
            (Integer { .. }, Integer { .. }) => {
                // `255 : i8` is `-1 : i8`.
                self.integer(a).zip(self.integer(b)).is_some_and(|(a, b)| a != b && (a < 0) == (b < 0))
            }
            (Dialect { .. }, Dialect { .. }) => self.layouts_differ(a, b),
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

/// Whether the first words in which two texts part are two numbers, types, booleans or names of the [`LITERAL_DIALECT`].
fn literals_differ(a: &str, b: &str) -> bool {
    let is_literal = |word: &str| {
        word.parse::<u32>().is_ok_and(|number| number.to_string() == word)
            || matches!(word, "true" | "false")
            || word.starts_with(LITERAL_DIALECT)
            || TypeData::from_keyword(word).is_some()
    };
    // The fields about blocks of a cluster are converted on reading, and several spellings give one result.
    let mut pairs = words(a).into_iter().zip(words(b)).take_while(|(word, _)| !word.starts_with("CTA"));
    pairs.find(|(a, b)| a != b).is_some_and(|(a, b)| is_literal(a) && is_literal(b))
}

/// Torch's types have one spelling, but for `!torch.` inside another and the `<*,unk>` of a tensor. An attribute may have more.
fn torch_words_differ(a: &str, b: &str) -> bool {
    fn plain(text: &str) -> impl Iterator<Item = &str> {
        let words = words(text).into_iter().filter(|&word| word != "unk");
        words.map(|word| word.trim_start_matches("torch.").trim_start_matches('0'))
    }
    if a.contains(['#', '"']) || b.contains(['#', '"']) { words_differ(a, b) } else { !plain(a).eq(plain(b)) }
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.' | '?' | '"'));
    let sizes_apart = words.flat_map(|word| {
        let is_shape = word.starts_with(|c: char| c.is_ascii_digit() || c == '?');
        word.split(move |c| is_shape && c == 'x')
    });
    sizes_apart.filter(|word| !word.is_empty()).collect()
}
