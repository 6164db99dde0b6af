//! The VM as its host sees it: values are handled inside `enter`, and code advances in `run`.

use gc_arena::{DynamicRoot, Gc, Rootable, metrics::Pacing};
use piccolo::{Fuel, Variadic};
use rustc_hash::FxHashMap;

use crate::{
    Context, Handle, Location, MEMORY_LIMIT, TableError, Value, context::State, host::Mailbox, library,
    native::caught_value, runtime::globals::MissingGlobal,
};

/// The collector gets a turn at least this often.
const FUEL_PER_COLLECTOR_TURN: u64 = 1 << 14;
/// The heap is weighed whenever the fuel used passes a multiple of this, however the run is sliced.
const FUEL_PER_WEIGHING: u64 = 1 << 22;
/// Between runs, a large heap is weighed again only once it has grown by this much.
const BYTES_BETWEEN_WEIGHINGS: usize = 16 << 20;

type StateRoot = Rootable![Gc<'_, State<'_>>];

/// Why [`Vm::run`] returned. [`Context::values`] has the values that go with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    OutOfFuel,
    /// The run called a [host function](Context::host_function), and waits for [`Context::answer`]
    /// or [`Context::raise`].
    HostCall(u32),
    Finished,
    /// An error was not caught. Only running out of memory has no location.
    Failed(Option<Location>),
}

/// A Lua state with the standard libraries, which does one run at a time.
pub struct Vm {
    lua: piccolo::Lua,
    state: DynamicRoot<StateRoot>,
    /// A copy of the meter's, because entering takes time.
    fuel_used: u64,
    /// Chunks that the host can compile again. They are dropped before a run is refused memory.
    cached: FxHashMap<Box<[u8]>, Handle>,
    /// What may be alive during a run: [`MEMORY_LIMIT`], and what the host has set aside.
    memory_limit: usize,
    /// What was alive after the last full collection.
    weight: usize,
}

impl Vm {
    /// `missing_global` words the error for reading a global that does not exist. It gets the name,
    /// or nothing for a key of `_G` that is neither a string nor a number.
    pub fn new(missing_global: MissingGlobal) -> Self {
        let mut lua = piccolo::Lua::empty();
        lua.gc_metrics().set_pacing(Pacing::default().with_min_sleep(1 << 18).with_pause_factor(1.0));
        let state = lua.enter(|piccolo| {
            let ctx = Context::create(piccolo, missing_global);
            ctx.install_instructions();
            ctx.switch_to(None, 1, 1);
            let globals = library::open(ctx);
            ctx.seal(globals);
            ctx.update_known(|known| known.globals = Some(globals));
            ctx.use_globals(globals);
            piccolo.registry().roots().stash::<StateRoot>(&piccolo, ctx.state_pointer)
        });
        Vm { lua, state, fuel_used: 0, cached: FxHashMap::default(), memory_limit: MEMORY_LIMIT, weight: 0 }
    }

    /// Adds room for what the host keeps alive between runs, so that this takes none from a run.
    pub fn set_aside(&mut self, bytes: usize) {
        self.memory_limit = MEMORY_LIMIT + bytes;
    }

    /// Keeps a chunk for as long as no run needs its memory.
    pub fn cache(&mut self, name: &[u8], chunk: Handle) {
        self.cached.insert(name.into(), chunk);
    }

    pub fn cached(&self, name: &[u8]) -> Option<Handle> {
        self.cached.get(name).cloned()
    }

    pub fn uncache(&mut self, name: &[u8]) {
        self.cached.remove(name);
    }

    /// Between runs, drops what it can to keep within about so many bytes. Returns whether it does.
    pub fn shrink_to(&mut self, bytes: usize) -> bool {
        let is_near_last_weight =
            self.weight <= bytes && self.lua.total_memory() < self.weight + BYTES_BETWEEN_WEIGHINGS;
        if is_near_last_weight || self.lua.total_memory() <= bytes {
            return true;
        }
        // The last run's results are still alive.
        self.stop();
        self.fits_in(bytes)
    }

    /// Gives access to Lua values. They cannot leave the closure, except in a [`Handle`](crate::Handle).
    pub fn enter<T>(&mut self, visit: impl for<'gc> FnOnce(Context<'gc>) -> T) -> T {
        self.lua.enter(|piccolo| {
            let ctx = open(piccolo, &self.state);
            let result = visit(ctx);
            self.fuel_used = ctx.state.meter.used();
            result
        })
    }

    /// Advances the run that [`Context::start`] set up, until it has used `fuel` more.
    ///
    /// A run moves in steps that do not depend on `fuel`, and stops after the first step that reaches
    /// the amount, so it may overshoot. To stop at the same point whatever the size of your slices,
    /// never ask for more than is left: `vm.run(slice.min(limit - vm.fuel_used()))`.
    pub fn run(&mut self, fuel: u64) -> Status {
        let end = self.fuel_used.saturating_add(fuel);
        loop {
            let used = self.fuel_used;
            let weighing = (used / FUEL_PER_WEIGHING + 1) * FUEL_PER_WEIGHING;
            let tank = (end.min(weighing) - used).min(FUEL_PER_COLLECTOR_TURN);
            let status = self.enter(|ctx| advance(ctx, tank));
            // Closures and frames pay little fuel for their size, so they may not wait for a weighing.
            let allowed = self.memory_limit + if self.fuel_used >= weighing { 0 } else { MEMORY_LIMIT };
            if matches!(status, Status::OutOfFuel | Status::HostCall(_))
                && self.lua.total_memory() > allowed
                && !self.fits_in(self.memory_limit)
            {
                return self.enter(run_out_of_memory);
            }
            if status != Status::OutOfFuel || self.fuel_used >= end {
                return status;
            }
        }
    }

    /// Frees garbage, and then the cached chunks, until the heap fits. Each collection of a full heap takes tenths of a second.
    fn fits_in(&mut self, bytes: usize) -> bool {
        // The first may only finish a cycle that began while the garbage was alive. The second is sure to be whole.
        self.collects_to(bytes) || {
            self.cached.clear();
            self.collects_to(bytes)
        }
    }

    fn collects_to(&mut self, bytes: usize) -> bool {
        self.lua.gc_collect();
        self.weight = self.lua.total_memory();
        self.weight <= bytes
    }

    /// Ends the run wherever it is. No `pcall` can prevent that.
    pub fn stop(&mut self) {
        self.enter(|ctx| ctx.abandon_run());
    }

    /// The fuel that the current or last run has used.
    pub fn fuel_used(&self) -> u64 {
        self.fuel_used
    }
}

fn open<'gc>(piccolo: piccolo::Context<'gc>, state: &DynamicRoot<StateRoot>) -> Context<'gc> {
    let ctx = Context::new(piccolo, *piccolo.registry().roots().fetch(state));
    ctx.state.meter.forget_reservations();
    ctx
}

fn advance(ctx: Context, tank: u64) -> Status {
    if let Some(status) = interruption(ctx) {
        return status;
    }
    if tank == 0 {
        return Status::OutOfFuel;
    }
    let (executor, meter) = (ctx.state.executor, &ctx.state.meter);
    let end = meter.used() + tank;
    loop {
        // With no fuel, piccolo takes exactly one step.
        let mut fuel = Fuel::empty();
        let is_over = executor.step(ctx.piccolo, &mut fuel);
        meter.end_step(-fuel.remaining());
        if is_over || fuel.is_interrupted() || meter.used() >= end {
            break;
        }
    }
    if let Some(status) = interruption(ctx) {
        return status;
    }
    match executor.take_result::<Variadic<Vec<piccolo::Value>>>(ctx.piccolo) {
        Ok(Ok(results)) => {
            let values = &mut ctx.mailbox().values;
            values.clear();
            results.into_iter().for_each(|result| values.push(Value::from_register(result)));
            Status::Finished
        }
        Ok(Err(error)) => {
            ctx.post(&[caught_value(ctx, error)], true);
            Status::Failed(Some(ctx.location()))
        }
        Err(not_done) if not_done.found == piccolo::ExecutorMode::Normal => Status::OutOfFuel,
        Err(_) => Status::Finished,
    }
}

fn interruption(ctx: Context) -> Option<Status> {
    let Mailbox { out_of_memory, awaited, .. } = *ctx.state.mailbox.borrow();
    if out_of_memory { Some(run_out_of_memory(ctx)) } else { awaited.map(Status::HostCall) }
}

fn run_out_of_memory(ctx: Context) -> Status {
    ctx.abandon_run();
    let message = format!("{} (the limit is {} MB)", TableError::OutOfMemory.message(), MEMORY_LIMIT >> 20);
    ctx.post(&[Value::String(ctx.string(message))], true);
    Status::Failed(None)
}
