//! Serial numbers, which stand in for addresses in `tostring` and in the hash of a table key.
//!
//! An object gets its number when one is first needed, and each run counts from the same start, so
//! a run sees the same numbers whatever ran before it. Objects that all runs share are numbered
//! beforehand, from a range of their own.

use std::cell::Cell;

use gc_arena::{Collect, Gc, GcWeak, Mutation, lock::RefLock};
use piccolo::{callback::CallbackInner, closure::ClosureInner};
use rustc_hash::FxHashMap;

use crate::Function;

const FIRST_OF_A_RUN: u32 = 0x1000;

#[derive(Clone, Copy)]
pub enum Lifetime {
    Run,
    Shared,
}

/// A weak pointer also keeps the function's address from being used again.
#[derive(Collect)]
#[collect(no_drop)]
enum WeakFunction<'gc> {
    Lua(GcWeak<'gc, ClosureInner<'gc>>),
    Native(GcWeak<'gc, CallbackInner<'gc>>),
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct Serials<'gc> {
    last_shared: Cell<u32>,
    last_of_run: Cell<u32>,
    /// piccolo's functions have no room for a number, so theirs are kept here, by address.
    functions: Gc<'gc, RefLock<FxHashMap<usize, (WeakFunction<'gc>, u32)>>>,
    prune_at: Cell<usize>,
}

impl<'gc> Serials<'gc> {
    pub fn new(mc: &Mutation<'gc>) -> Self {
        Serials {
            last_shared: Cell::new(0),
            last_of_run: Cell::new(FIRST_OF_A_RUN),
            functions: Gc::new(mc, RefLock::default()),
            prune_at: Cell::new(1024),
        }
    }

    pub fn start_run(&self) {
        self.last_of_run.set(FIRST_OF_A_RUN);
    }

    fn take(&self, lifetime: Lifetime) -> u32 {
        let last = match lifetime {
            Lifetime::Run => &self.last_of_run,
            Lifetime::Shared => &self.last_shared,
        };
        last.set(last.get().wrapping_add(1));
        last.get()
    }

    /// The number in an object's own slot, where 0 means that it has none yet.
    pub fn of_slot(&self, slot: &Cell<u32>, lifetime: Lifetime) -> u32 {
        if slot.get() == 0 {
            slot.set(self.take(lifetime));
        }
        slot.get()
    }

    pub fn has_function(&self, address: usize) -> bool {
        self.functions.borrow().contains_key(&address)
    }

    pub fn of_function(&self, mc: &Mutation<'gc>, function: Function<'gc>, lifetime: Lifetime) -> u32 {
        let (address, weak) = match function.0 {
            piccolo::Function::Closure(closure) => {
                let weak = Gc::downgrade(closure.into_inner());
                (weak.as_ptr().addr(), WeakFunction::Lua(weak))
            }
            piccolo::Function::Callback(callback) => {
                let weak = Gc::downgrade(callback.into_inner());
                (weak.as_ptr().addr(), WeakFunction::Native(weak))
            }
        };
        let mut functions = self.functions.borrow_mut(mc);
        if functions.len() >= self.prune_at.get() {
            functions.retain(|_, (function, _)| match function {
                WeakFunction::Lua(weak) => weak.upgrade(mc).is_some(),
                WeakFunction::Native(weak) => weak.upgrade(mc).is_some(),
            });
            self.prune_at.set(functions.len() * 2 + 1024);
        }
        functions.entry(address).or_insert_with(|| (weak, self.take(lifetime))).1
    }
}
