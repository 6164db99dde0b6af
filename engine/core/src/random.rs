//! The server's source of chance. Stored links replay through it, so its sequence must never change.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[derive(Clone, Debug)]
pub struct Random(pub(crate) Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// A position in a collection of `len` elements, which must not be empty.
    pub fn below(&mut self, len: usize) -> usize {
        ((u64::from(self.0.next_u32()) * len as u64) >> 32) as usize
    }

    /// A generator of its own, for a handler that has borrowed a value from the server.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }
}

/// The generator shows its state only through what it gives.
impl std::hash::Hash for Random {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        let mut copy = self.0.clone();
        (copy.next_u64(), copy.next_u64()).hash(out);
    }
}
