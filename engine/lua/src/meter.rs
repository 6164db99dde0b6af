//! Counts the fuel and memory that a run uses.
//!
//! Every figure here is logical: it comes from lengths and counts, never from `size_of` or the
//! collector, so it is the same on every machine and in a fresh or a warm VM.

use std::cell::Cell;

/// How many bytes of Lua values may be alive at once.
pub const MEMORY_LIMIT: usize = 256 << 20;

/// Copying or comparing this many bytes costs one unit of fuel.
pub const BYTES_PER_FUEL: usize = 32;
/// Taking this many bytes of memory costs one unit, which also pays for collecting them.
const RESERVED_BYTES_PER_FUEL: usize = 8;

/// Beside its instructions, piccolo takes this much for each step that ends in a call or a return. The Lua in Redis
/// has no such steps, so the run is not billed for it.
const STEP_OVERHEAD: i32 = 8;
/// What piccolo takes for the step of a native function, less the overhead.
pub const FUEL_PER_CALLBACK: i64 = 4;

#[derive(Debug)]
pub struct OutOfMemory;

#[derive(Default)]
pub struct Meter {
    /// The fuel of the steps that are over.
    used: Cell<u64>,
    step_fuel: Cell<i64>,
    step_bytes: Cell<usize>,
    /// Bytes reserved since the run began or last asked for a collection.
    pub reserved: Cell<u64>,
}

impl Meter {
    pub fn start_run(&self) {
        self.used.set(0);
        self.step_fuel.set(0);
        self.step_bytes.set(0);
        self.reserved.set(0);
    }

    #[inline]
    pub fn charge(&self, fuel: usize) {
        self.step_fuel.set(self.step_fuel.get() + fuel as i64);
    }

    /// Gives back fuel that piccolo has taken for this step or the one before it.
    #[inline]
    pub fn refund(&self, fuel: i64) {
        self.step_fuel.set(self.step_fuel.get() - fuel);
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
        self.charge(bytes / RESERVED_BYTES_PER_FUEL);
        Ok(())
    }

    #[inline]
    pub fn used(&self) -> u64 {
        self.used.get()
    }

    #[inline]
    pub fn step_fuel(&self) -> i64 {
        self.step_fuel.get()
    }

    /// Does work for which the run is not billed.
    pub fn unbilled<T>(&self, work: impl FnOnce() -> T) -> T {
        let owed = self.step_fuel.get();
        let result = work();
        self.step_fuel.set(owed);
        result
    }

    /// The collector has had its chance, so what was reserved before no longer counts against a step.
    #[inline]
    pub fn forget_reservations(&self) {
        self.step_bytes.set(0);
    }

    /// Bills the run for what piccolo took for a step, and for what native code charged during it.
    #[inline]
    pub fn end_step(&self, taken: i32) {
        self.forget_reservations();
        let fuel = i64::from((taken - STEP_OVERHEAD).max(0)) + self.step_fuel.take();
        self.used.set(self.used.get().saturating_add_signed(fuel));
    }
}
