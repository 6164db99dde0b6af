//! How many keys of each type have about what length. It is kept up on each write, so that INFO visits no key.

use crate::value::Value;

/// As INFO names them. Redis does not measure streams.
const MEASURES: [&str; 5] = ["strings_sizes", "lists_items", "sets_items", "zsets_items", "hashes_items"];

/// The place of a value's type among [`MEASURES`], and the number of binary digits in its length.
#[derive(Clone, Copy)]
pub struct LengthClass(usize, usize);

impl LengthClass {
    pub fn of(value: &Value) -> Option<Self> {
        let (measure, length) = match value {
            Value::Text(text) => (0, text.len()),
            Value::List(list) => (1, list.len()),
            Value::Set(set) => (2, set.len()),
            Value::SortedSet(set) => (3, set.len()),
            Value::Hash(hash) => (4, hash.len()),
            Value::Stream(_) => return None,
        };
        Some(Self(measure, (usize::BITS - length.leading_zeros()) as usize))
    }
}

/// The limit on all data keeps every length below 2^31.
#[derive(Clone, Debug, Default)]
pub struct Lengths([[u32; 32]; MEASURES.len()]);

impl Lengths {
    /// A key has come, gone or changed.
    pub(super) fn note(&mut self, from: Option<LengthClass>, to: Option<LengthClass>) {
        if let Some(LengthClass(measure, digits)) = from {
            self.0[measure][digits] -= 1;
        }
        if let Some(LengthClass(measure, digits)) = to {
            self.0[measure][digits] += 1;
        }
    }

    /// For each class that has keys: the least length in it, and how many they are.
    pub fn by_type(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = (u32, u32)>)> {
        MEASURES.into_iter().zip(&self.0).map(|(measure, counts)| {
            let classes = counts.iter().enumerate().filter(|(_, count)| **count > 0);
            (measure, classes.map(|(digits, &count)| ((1 << digits) / 2, count)))
        })
    }
}
