//! Affine expressions, maps and sets, as written: nothing is simplified.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineTerm {
    Dimension(u32),
    Symbol(u32),
    Constant(i64),
    Negate,
    Add,
    Subtract,
    Multiply,
    FloorDiv,
    CeilDiv,
    Mod,
}

/// Terms in postfix order, so that a long sum needs no recursion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineExpr(pub Box<[AffineTerm]>);

impl AffineExpr {
    /// Computes the expression bottom up. `apply` gets each term with its zero, one or two operands.
    pub fn evaluate<T>(&self, mut apply: impl FnMut(AffineTerm, &[T]) -> Option<T>) -> Option<T> {
        let mut stack: Vec<T> = Vec::new();
        for &term in &self.0 {
            let arity = match term {
                AffineTerm::Dimension(_) | AffineTerm::Symbol(_) | AffineTerm::Constant(_) => 0,
                AffineTerm::Negate => 1,
                _ => 2,
            };
            let first = stack.len().checked_sub(arity)?;
            let value = apply(term, &stack[first..])?;
            stack.truncate(first);
            stack.push(value);
        }
        stack.pop()
    }

    /// The dimension that the expression is, if it is just that.
    pub fn as_dimension(&self) -> Option<u32> {
        match *self.0 {
            [AffineTerm::Dimension(position)] => Some(position),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dimensions: u32,
    pub symbols: u32,
    pub results: Box<[AffineExpr]>,
}

impl AffineMap {
    pub(crate) fn is_identity(&self) -> bool {
        self.results.len() == self.dimensions as usize
            && self.results.iter().zip(0..).all(|(result, position)| result.as_dimension() == Some(position))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub dimensions: u32,
    pub symbols: u32,
    /// Each expression is `== 0` if its flag is set, else `>= 0`.
    pub constraints: Box<[(AffineExpr, bool)]>,
}
