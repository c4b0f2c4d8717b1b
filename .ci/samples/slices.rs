//! Input for `shown-dumps`: iterators, panics and values that are dropped.

pub struct Run {
    pub byte: u8,
    pub length: usize,
}

pub fn runs(bytes: &[u8]) -> Vec<Run> {
    let mut found: Vec<Run> = Vec::new();
    for &byte in bytes {
        match found.last_mut() {
            Some(last) if last.byte == byte => last.length += 1,
            _ => found.push(Run { byte, length: 1 }),
        }
    }
    found
}

pub fn trace(matrix: &[u64], size: usize) -> Option<u64> {
    (0..size).try_fold(0u64, |sum, row| sum.checked_add(matrix[row * size + row]))
}
