//! Grows wasm's memory in large steps.
//!
//! The allocator asks for 64 KB at a time, and V8 takes so long over each request that a script
//! filling a table would spend most of its time there.

use std::cell::Cell;

thread_local! {
    static SIZE_AFTER_LAST_STEP: Cell<usize> = const { Cell::new(SMALL_BYTES) };
}

/// A memory smaller than this is left alone, so that an idle lab stays small.
const SMALL_BYTES: usize = 16 << 20;
const LARGEST_STEP_BYTES: usize = 64 << 20;

#[cfg(target_arch = "wasm32")]
fn size() -> usize {
    const PAGE_BYTES: usize = 1 << 16;
    core::arch::wasm32::memory_size(0).saturating_mul(PAGE_BYTES)
}

/// The crate is also compiled natively, for its lints.
#[cfg(not(target_arch = "wasm32"))]
fn size() -> usize {
    0
}

/// Every export that works on fuel takes it through here, so that each slice of long work starts with room.
pub fn begin_slice(fuel: f64) -> u64 {
    keep_room();
    fuel as u64
}

/// If the memory has had to grow, grows it by a quarter more. The allocator keeps what is freed.
fn keep_room() {
    if size() > SIZE_AFTER_LAST_STEP.get() {
        let mut room = Vec::<u8>::new();
        _ = room.try_reserve_exact((size() / 4).min(LARGEST_STEP_BYTES));
        std::hint::black_box(room);
        SIZE_AFTER_LAST_STEP.set(size());
    }
}
