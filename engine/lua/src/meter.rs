//! Counts the fuel and memory that native code uses.
//!
//! Every figure here is logical: it comes from lengths and counts, never from `size_of` or the
//! collector, so it is the same on every machine and in a fresh or a warm VM.

use std::cell::Cell;

/// How many bytes of Lua values may be alive at once.
pub const MEMORY_LIMIT: usize = 256 << 20;

/// Copying, comparing or hashing this many bytes costs one unit of fuel.
pub const BYTES_PER_FUEL: usize = 8;

#[derive(Debug)]
pub struct OutOfMemory;

#[derive(Default)]
pub struct Meter {
    step_fuel: Cell<u64>,
    step_bytes: Cell<usize>,
    /// What the run will have used when piccolo's current tank is empty.
    pub fuel_at_empty: Cell<u64>,
    /// Bytes reserved since the run began or last asked for a collection.
    pub reserved: Cell<u64>,
}

impl Meter {
    #[inline]
    pub fn charge(&self, fuel: usize) {
        self.step_fuel.set(self.step_fuel.get() + fuel as u64);
    }

    /// The collector cannot run inside a step, so this only bounds what one step adds. The fuel
    /// that it charges brings on the next weighing of the whole heap, between steps.
    pub fn reserve(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let total = self.step_bytes.get().saturating_add(bytes);
        if total >= MEMORY_LIMIT {
            return Err(OutOfMemory);
        }
        self.step_bytes.set(total);
        self.reserved.set(self.reserved.get() + bytes as u64);
        self.charge(bytes / BYTES_PER_FUEL);
        Ok(())
    }

    pub fn step_fuel(&self) -> u64 {
        self.step_fuel.get()
    }

    /// The collector has had its chance, so what was reserved before no longer counts against a step.
    #[inline]
    pub fn forget_reservations(&self) {
        self.step_bytes.set(0);
    }

    /// Returns the fuel that the step was charged.
    #[inline]
    pub fn end_step(&self) -> u64 {
        self.forget_reservations();
        self.step_fuel.take()
    }
}
