//! What a debugger needs: code that reports each statement, and a view of its variables.
//!
//! [`Context::compile_traced`] puts calls of the `hooks` into a chunk. They give back the fuel that they cost, keep the
//! [`Tracer`] up to date, and pause the run when it has reached its [`Goal`]. Other chunks have no hooks.

mod hooks;
mod stack;
pub(crate) mod symbols;

use std::cell::RefMut;

use gc_arena::{Collect, Gc, Mutation, StaticCollect, lock::RefLock};

pub(crate) use self::hooks::TracedFrame;
pub use self::stack::{StackFrame, Variable};
use self::symbols::Symbols;
use crate::Context;

/// The host call by which a hook pauses a run. Answer it with no values, after a look at [`Tracer::is_stopped`].
pub const TRACER_PAUSE: u32 = u32::MAX;

/// Before which line a traced run stops. A breakpoint also ends any of these but `Step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The next that runs.
    Into,
    /// The next in the function where the run stopped, or in one that called it.
    Over,
    /// The next in a function that called it.
    Out,
    Breakpoint,
    /// The one that makes [`Tracer::steps`] this many.
    Step(u64),
}

/// Orders the calls that are under way: a caller comes before all that it calls or resumes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    coroutine_nesting: u32,
    entered: u64,
}

#[derive(Default)]
pub struct Tracer {
    symbols: Symbols,
    /// Without one, as while a library loads, nothing is counted and nothing stops.
    goal: Option<Goal>,
    breakpoints: Vec<u32>,
    stopped_in: Rank,
    is_stopped: bool,
    steps: u64,
    functions_entered: u64,
    hooks_since_pause: u32,
    /// The line that pays for the work being done.
    line: u32,
    fuel_by_line: Vec<u64>,
    fuel_billed: u64,
    /// What the host has spent on the run's calls so far.
    pub host_fuel: u64,
}

impl Tracer {
    pub fn aim(&mut self, goal: Goal) {
        self.goal = Some(goal);
        self.is_stopped = false;
    }

    /// A breakpoint on a line where no statement starts counts for the next line where one does.
    pub fn set_breakpoints(&mut self, lines: &[u32]) {
        // Points are in the order of the source, apart from those that go back to the top of a loop.
        let next_start =
            |line: &u32| self.symbols.points.iter().map(|point| point.line).find(|start| start >= line);
        self.breakpoints = lines.iter().filter_map(next_start).collect();
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// How many lines the run has come to.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    /// Indexed by line. A line pays for the natives and the host calls that it makes, and not for traced functions.
    pub fn fuel_by_line(&self) -> &[u64] {
        &self.fuel_by_line
    }

    /// Bills the current line for all that is unpaid of `total`, which includes the host's fuel.
    pub fn settle(&mut self, total: u64) {
        let line = self.line as usize;
        if line > 0 && total > self.fuel_billed {
            self.fuel_by_line.resize(self.fuel_by_line.len().max(line + 1), 0);
            self.fuel_by_line[line] += total - std::mem::replace(&mut self.fuel_billed, total);
        }
    }

    fn come_to_line(&mut self, rank: Rank) {
        self.steps += 1;
        self.is_stopped = match self.goal {
            None => false,
            Some(Goal::Step(step)) => self.steps >= step,
            Some(Goal::Into) => true,
            Some(Goal::Over) if rank <= self.stopped_in => true,
            Some(Goal::Out) if rank < self.stopped_in => true,
            Some(_) => self.breakpoints.contains(&self.line),
        };
        if self.is_stopped {
            self.stopped_in = rank;
        }
    }
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct Tracing<'gc> {
    tracer: std::cell::RefCell<StaticCollect<Tracer>>,
    /// Those of the main thread. Each coroutine has its own.
    frames: Gc<'gc, RefLock<Vec<Option<TracedFrame<'gc>>>>>,
}

impl<'gc> Tracing<'gc> {
    pub(crate) fn new(mc: &Mutation<'gc>) -> Self {
        Tracing { tracer: StaticCollect(Tracer::default()).into(), frames: Gc::new(mc, RefLock::default()) }
    }
}

impl<'gc> Context<'gc> {
    pub fn tracer(self) -> RefMut<'gc, Tracer> {
        RefMut::map(self.state.tracing.tracer.borrow_mut(), |tracer| &mut tracer.0)
    }

    pub(crate) fn start_tracing(self, symbols: Symbols) {
        *self.tracer() = Tracer { symbols, ..Tracer::default() };
        hooks::install(self);
    }

    /// By depth. An entry may be left over from a call that has ended.
    fn traced_frames(self) -> RefMut<'gc, Vec<Option<TracedFrame<'gc>>>> {
        match self.running_coroutine() {
            Some(coroutine) => coroutine.traced_frames(self),
            None => self.state.tracing.frames.borrow_mut(self.mutation()),
        }
    }
}
