//! A shadow of the call stack, since piccolo shows nothing of its own.
//!
//! Compiled code keeps it up with plain piccolo instructions, through three links:
//!
//! - `Depth` is the depth of the running frame. A Lua function also keeps its own in a register, and
//!   writes it back after each call.
//! - `Chunks[depth]` is the chunk of the function at that depth, or false for a native function.
//! - `Sites[depth]` is the site of the call that the frame last made.
//!
//! A native function gets a frame only while it calls something. Until then, the running frame is
//! its caller. Each coroutine has tables of its own.

use std::cell::Cell;

use gc_arena::{Collect, Gc, Mutation, lock::Lock};

use super::{
    links::Link,
    sites::{Chunk, Site, short_name},
};
use crate::{
    Context, Coroutine, Value,
    native::{Error, Result, Role},
};

/// Where a fresh Lua 5.1 state overflows its stack.
pub const MAX_DEPTH: i64 = 16_384;
/// How deep native functions, metamethods, coroutines and syntax may nest, all counted together.
pub const MAX_NESTING: u32 = 200;
/// A tail call adds this to `Depth`, which sends a Lua callee down its slow path, to reuse the depth.
/// There it is added to the parent's site, whose high half thus counts the frames that are gone.
pub const TAIL_CALL: i64 = 1 << 32;

/// The room that a chunk's name has in a run-time message.
const NAME_ROOM: usize = 60;

/// Where an error was raised, as Lua's debug interface tells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The chunk's name, or `=[C]` when one native function was called by another.
    pub source: Vec<u8>,
    /// -1 in a native function.
    pub line: i32,
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct Frames<'gc> {
    nesting: Cell<u32>,
    coroutine: Gc<'gc, Lock<Option<Coroutine<'gc>>>>,
    main: Gc<'gc, Lock<FrameTables<'gc>>>,
}

impl<'gc> Frames<'gc> {
    pub fn new(mc: &Mutation<'gc>) -> Self {
        Frames {
            nesting: Cell::new(0),
            coroutine: Gc::new(mc, Lock::new(None)),
            main: Gc::new(mc, Lock::new(FrameTables::new(mc))),
        }
    }
}

/// piccolo's tables are sound only for simple histories. These gain the keys 1, 2, 3... in order.
#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
pub struct FrameTables<'gc> {
    chunks: piccolo::Table<'gc>,
    sites: piccolo::Table<'gc>,
}

impl<'gc> FrameTables<'gc> {
    pub fn new(mc: &Mutation<'gc>) -> Self {
        let tables = FrameTables { chunks: piccolo::Table::new(mc), sites: piccolo::Table::new(mc) };
        tables.set_native(mc, 1);
        tables
    }

    fn set_native(self, mc: &Mutation<'gc>, depth: i64) {
        store(mc, self.chunks, depth, false.into());
        store(mc, self.sites, depth, 0.into());
    }

    fn site_entry(self, depth: i64) -> i64 {
        self.sites.get_value(depth.into()).to_integer().unwrap_or(0)
    }

    pub fn site_number(self, depth: i64) -> u32 {
        (self.site_entry(depth) % TAIL_CALL) as u32
    }

    /// Whether the function that this frame called has been replaced by a tail call.
    pub fn lost_frames_above(self, depth: i64) -> bool {
        self.site_entry(depth) >= TAIL_CALL
    }

    pub fn chunk(self, depth: i64) -> Option<&'gc Chunk> {
        let piccolo::Value::UserData(chunk) = self.chunks.get_value(depth.into()) else { return None };
        chunk.downcast_static::<Chunk>().ok()
    }

    pub fn site(self, depth: i64) -> Option<(&'gc Chunk, &'gc Site)> {
        let chunk = self.chunk(depth)?;
        Some((chunk, chunk.sites.get(self.site_number(depth) as usize)?))
    }
}

fn store<'gc>(mc: &Mutation<'gc>, table: piccolo::Table<'gc>, depth: i64, value: piccolo::Value<'gc>) {
    table.set_value(mc, depth.into(), value).expect("an integer is a valid key");
}

/// A point on the stack to come back to.
#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
pub struct Mark<'gc> {
    depth: i64,
    nesting: u32,
    coroutine: Option<Coroutine<'gc>>,
}

impl<'gc> Context<'gc> {
    pub(crate) fn frame_tables(self) -> FrameTables<'gc> {
        self.running_coroutine().map_or(self.state.frames.main.get(), Coroutine::frame_tables)
    }

    fn depth_link(self) -> i64 {
        if let piccolo::Value::Integer(depth) = self.link(Link::Depth) { depth } else { 1 }
    }

    pub(crate) fn depth(self) -> i64 {
        self.depth_link() % TAIL_CALL
    }

    pub(crate) fn nesting(self) -> u32 {
        self.state.frames.nesting.get()
    }

    pub(crate) fn running_coroutine(self) -> Option<Coroutine<'gc>> {
        self.state.frames.coroutine.get()
    }

    pub(crate) fn mark(self) -> Mark<'gc> {
        Mark { depth: self.depth(), nesting: self.nesting(), coroutine: self.running_coroutine() }
    }

    pub(crate) fn return_to(self, mark: Mark<'gc>) {
        if mark.coroutine == self.running_coroutine() {
            self.set_link(Link::Depth, mark.depth);
            self.state.frames.nesting.set(mark.nesting);
        } else {
            self.switch_to(mark.coroutine, mark.depth, mark.nesting);
        }
    }

    pub(crate) fn switch_to(self, coroutine: Option<Coroutine<'gc>>, depth: i64, nesting: u32) {
        self.state.frames.coroutine.set(self.mutation(), coroutine);
        self.state.frames.nesting.set(nesting);
        let tables = self.frame_tables();
        self.set_link(Link::Depth, depth);
        self.set_link(Link::Chunks, tables.chunks);
        self.set_link(Link::Sites, tables.sites);
    }

    pub(crate) fn discard_frames(self) {
        self.state.frames.main.set(self.mutation(), FrameTables::new(self.mutation()));
        self.switch_to(None, 1, 1);
    }

    pub(crate) fn reset_frames(self) {
        let tables = self.state.frames.main.get();
        // A run that is stopped in a frame that has made no call must not be placed by an earlier run's site.
        for depth in 1..=tables.sites.length().max(1) {
            tables.set_native(self.mutation(), depth);
        }
        self.return_to(Mark { depth: 1, nesting: 1, coroutine: None });
    }

    /// Accounts for a call that native code is about to make.
    pub(crate) fn nest(self, caller: Role) -> Result<'gc, ()> {
        if self.nesting() + 1 >= MAX_NESTING {
            return Err(Error::rule("C stack overflow"));
        }
        self.state.frames.nesting.set(self.nesting() + 1);
        if caller == Role::Function {
            let depth = self.depth() + 1;
            self.frame_tables().set_native(self.mutation(), depth);
            self.set_link(Link::Depth, depth);
        }
        Ok(())
    }

    /// The depth of a Lua function that was tail-called, or nothing if it is simply too deep.
    pub(crate) fn reuse_frame(self) -> Option<i64> {
        let (tables, depth) = (self.frame_tables(), self.depth());
        (self.depth_link() >= TAIL_CALL).then(|| {
            let parent = tables.site_entry(depth - 1);
            store(
                self.mutation(),
                tables.sites,
                depth - 1,
                parent.checked_add(TAIL_CALL).unwrap_or(parent).into(),
            );
            depth
        })
    }

    pub(crate) fn set_site(self, site: u64) {
        store(self.mutation(), self.frame_tables().sites, self.depth(), (site as i64).into());
    }

    /// The instruction that called the running native code, if Lua code called it.
    pub(crate) fn calling_site(self) -> Option<&'gc Site> {
        Some(self.frame_tables().site(self.depth())?.1)
    }

    /// Puts `chunk:line: ` before a message, if there is Lua code `level` calls up the stack.
    pub(crate) fn with_position(self, level: i64, message: &[u8]) -> Value<'gc> {
        let tables = self.frame_tables();
        let (mut depth, mut levels_to_go) = (self.depth(), level - 1);
        while levels_to_go > 0 && depth > 1 {
            self.charge(4);
            depth -= 1;
            levels_to_go -= 1 + tables.site_entry(depth) / TAIL_CALL;
        }
        let mut text = Vec::new();
        if let Some((chunk, site)) = tables.site(depth).filter(|_| levels_to_go == 0) {
            text = short_name(&chunk.name, NAME_ROOM);
            text.extend(format!(":{}: ", site.line).bytes());
        }
        text.extend(message);
        Value::String(self.string(text))
    }

    /// During a host call: whether the code that made it cannot see what it returns.
    pub fn drops_results(self) -> bool {
        self.frame_tables().site(self.depth()).is_some_and(|(_, site)| site.drops_results)
    }

    /// Where the running frame is: during a host call, the code that made it.
    pub fn location(self) -> Location {
        let tables = self.frame_tables();
        match tables.chunk(self.depth()) {
            Some(chunk) => {
                // A frame that has only just begun has no site yet.
                let line = tables.site(self.depth()).map_or(1, |(_, site)| site.line as i32);
                Location { source: chunk.name.to_vec(), line }
            }
            None => Location { source: b"=[C]".to_vec(), line: -1 },
        }
    }
}
