//! Reads the string of `target datalayout`.

/// What a target says about sizes and alignments. Widths are in bits, and alignments in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataLayout {
    /// Whether the module names no target, so that these are LLVM's defaults. A compiler may yet give it another layout.
    pub is_default: bool,
    pub is_big_endian: bool,
    /// Each pairs a width with its alignment, and is sorted.
    integers: Vec<(u64, u64)>,
    floats: Vec<(u64, u64)>,
    vectors: Vec<(u64, u64)>,
    /// By address space, sorted. The first is that of space 0.
    pointers: Vec<(u32, PointerLayout)>,
    pub(super) aggregate_alignment: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerLayout {
    pub width: u64,
    pub alignment: u64,
    /// The width at which offsets from it are computed.
    pub index_width: u64,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            is_default: true,
            is_big_endian: false,
            integers: vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)],
            floats: vec![(16, 2), (32, 4), (64, 8), (128, 16)],
            vectors: vec![(64, 8), (128, 16)],
            pointers: vec![(0, PointerLayout { width: 64, alignment: 8, index_width: 64 })],
            aggregate_alignment: 1,
        }
    }
}

impl DataLayout {
    /// The fewest bits with which a pointer of any address space is moved.
    pub fn narrowest_index(&self) -> u64 {
        self.pointers.iter().map(|(_, pointer)| pointer.index_width).min().unwrap_or(0)
    }

    /// `None` if a part is malformed or new to us, since that part may change any size.
    pub fn parse(text: &str) -> Option<DataLayout> {
        let mut layout = DataLayout { is_default: false, ..DataLayout::default() };
        text.split_terminator('-').try_for_each(|part| layout.apply(part))?;
        Some(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        let mut fields = rest.split(':');
        let first = fields.next()?;
        match letter {
            "e" | "E" if rest.is_empty() => self.is_big_endian = letter == "E",
            "i" => set(&mut self.integers, width(first)?, alignment(fields.next()?)?),
            "f" => set(&mut self.floats, width(first)?, alignment(fields.next()?)?),
            "v" => set(&mut self.vectors, width(first)?, alignment(fields.next()?)?),
            "a" => {
                self.aggregate_alignment =
                    fields.next().and_then(|it| if it == "0" { Some(1) } else { alignment(it) })?
            }
            "p" => {
                // These flags say what a pointer's bits mean, and not how many there are.
                let space = first.trim_start_matches(['u', 'e']);
                let space = if space.is_empty() { 0 } else { space.parse().ok()? };
                let (bits, alignment) = (width(fields.next()?)?, alignment(fields.next()?)?);
                let index_width = fields.nth(1).map_or(Some(bits), width).filter(|&index| index <= bits)?;
                set(&mut self.pointers, space, PointerLayout { width: bits, alignment, index_width });
            }
            // Mangling, native widths, the stack, functions and default address spaces.
            "m" | "n" | "s" | "S" | "F" | "P" | "A" | "G" => {}
            _ => return None,
        }
        Some(())
    }

    pub fn pointer(&self, space: u32) -> PointerLayout {
        find(&self.pointers, space).unwrap_or(self.pointers[0].1)
    }

    /// A width that is not listed goes by the next larger one, or else by the largest.
    pub(super) fn integer_alignment(&self, bits: u64) -> u64 {
        let next = self.integers.partition_point(|&(listed, _)| listed < bits);
        self.integers[next.min(self.integers.len() - 1)].1
    }

    pub(super) fn float_alignment(&self, bits: u64) -> u64 {
        find(&self.floats, bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
    }

    pub(super) fn vector_alignment(&self, bits: u64) -> u64 {
        find(&self.vectors, bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
    }
}

fn width(text: &str) -> Option<u64> {
    text.parse().ok().filter(|bits| (1..1 << 24).contains(bits))
}

fn alignment(text: &str) -> Option<u64> {
    width(text).filter(|&bits| bits >= 8 && bits.is_power_of_two()).map(|bits| bits / 8)
}

fn find<K: Ord + Copy, V: Copy>(sorted: &[(K, V)], key: K) -> Option<V> {
    sorted.binary_search_by_key(&key, |&(key, _)| key).ok().map(|place| sorted[place].1)
}

fn set<K: Ord + Copy, V>(sorted: &mut Vec<(K, V)>, key: K, value: V) {
    match sorted.binary_search_by_key(&key, |&(key, _)| key) {
        Ok(place) => sorted[place].1 = value,
        Err(place) => sorted.insert(place, (key, value)),
    }
}
