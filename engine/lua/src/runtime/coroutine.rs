//! A coroutine: a piccolo thread with its own shadow frames.

use std::cell::{Cell, RefMut};

use gc_arena::{Collect, Rootable, barrier, lock::RefLock};
use piccolo::{Thread, ThreadMode, UserData};

use super::frames::FrameTables;
use crate::{Context, Function, debug::TracedFrame};

#[derive(Collect)]
#[collect(no_drop)]
struct Inner<'gc> {
    thread: Thread<'gc>,
    frames: FrameTables<'gc>,
    traced_frames: RefLock<Vec<Option<TracedFrame<'gc>>>>,
    /// The nesting at which it was last resumed, which is the only one at which it may yield.
    base_nesting: Cell<u32>,
    resumed_in_run: Cell<u64>,
    serial: Cell<u32>,
}

type InnerRoot = Rootable![Inner<'_>];

/// What Lua calls a thread.
#[derive(Clone, Copy, Debug, PartialEq, Collect)]
#[collect(no_drop)]
pub struct Coroutine<'gc>(UserData<'gc>);

impl<'gc> Coroutine<'gc> {
    pub(crate) fn new(ctx: Context<'gc>, body: Function<'gc>) -> Self {
        let thread = Thread::new(ctx.piccolo);
        thread.start_suspended(ctx.mutation(), body.0).expect("a new thread is stopped");
        let inner = Inner {
            thread,
            frames: FrameTables::new(ctx.mutation()),
            traced_frames: RefLock::default(),
            base_nesting: Cell::new(0),
            resumed_in_run: Cell::new(0),
            serial: Cell::new(0),
        };
        let data = UserData::new::<InnerRoot>(ctx.mutation(), inner);
        data.set_metatable(ctx.mutation(), Some(ctx.state.callable));
        Coroutine(data)
    }

    pub(crate) fn status(self, ctx: Context<'gc>) -> &'static str {
        match self.inner().thread.mode() {
            _ if ctx.running_coroutine() == Some(self) => "running",
            ThreadMode::Suspended => "suspended",
            // One that is still waiting from an earlier run was stopped by the host.
            ThreadMode::Waiting if self.inner().resumed_in_run.get() == ctx.mailbox().run => "normal",
            _ => "dead",
        }
    }

    /// Makes this the running coroutine, and returns the thread for piccolo to resume.
    pub(crate) fn enter(self, ctx: Context<'gc>) -> Thread<'gc> {
        let inner = self.inner();
        inner.base_nesting.set(ctx.nesting() + 1);
        inner.resumed_in_run.set(ctx.mailbox().run);
        // Past its first resume, the frame that yielded writes its own depth back.
        ctx.switch_to(Some(self), 1, inner.base_nesting.get());
        inner.thread
    }

    pub(crate) fn can_yield(self, ctx: Context<'gc>) -> bool {
        ctx.nesting() == self.base_nesting()
    }

    pub(crate) fn base_nesting(self) -> u32 {
        self.inner().base_nesting.get()
    }

    pub(crate) fn traced_frames(self, ctx: Context<'gc>) -> RefMut<'gc, Vec<Option<TracedFrame<'gc>>>> {
        let inner =
            self.0.downcast_write::<InnerRoot>(ctx.mutation()).expect("a Coroutine wraps a coroutine");
        barrier::unlock!(inner, Inner, traced_frames).borrow_mut()
    }

    pub(crate) fn frame_tables(self) -> FrameTables<'gc> {
        self.inner().frames
    }

    pub(crate) fn serial_slot(self) -> &'gc Cell<u32> {
        &self.inner().serial
    }

    pub(crate) fn downcast(data: UserData<'gc>) -> Option<Self> {
        data.is::<InnerRoot>().then_some(Coroutine(data))
    }

    pub(crate) fn userdata(self) -> UserData<'gc> {
        self.0
    }

    fn inner(self) -> &'gc Inner<'gc> {
        self.0.downcast::<InnerRoot>().expect("a Coroutine wraps a coroutine")
    }
}
