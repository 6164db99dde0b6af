//! The call stack and the variables of a run that the tracer has stopped.

use std::{iter, rc::Rc};

use piccolo::closure::UpValueState;

use crate::{Context, Value};

pub struct StackFrame {
    /// What [`Context::variables`] takes.
    pub depth: u32,
    /// As its caller spelt it, if it did.
    pub name: Option<Rc<[u8]>>,
    /// The main function has none.
    pub defined_on: Option<u32>,
    pub line: u32,
}

pub struct Variable<'gc> {
    pub name: Rc<[u8]>,
    pub is_upvalue: bool,
    pub value: Value<'gc>,
}

impl<'gc> Context<'gc> {
    /// The traced functions under way in the running coroutine, innermost first. Empty unless the tracer has stopped.
    pub fn stack(self) -> Vec<StackFrame> {
        (2..=self.depth()).rev().filter_map(|depth| self.stack_frame(depth)).collect()
    }

    fn stack_frame(self, depth: i64) -> Option<StackFrame> {
        let (tracer, frames, tables) = (self.tracer(), self.traced_frames(), self.frame_tables());
        let frame = frames.get(depth as usize)?.as_ref().filter(|_| tracer.is_stopped)?;
        // Since the entry was made, a native or an untraced function may have taken this depth.
        let is_traced = std::ptr::eq(tables.chunk(depth)?, tables.chunk(self.depth())?);
        let is_gone = depth < self.depth() && tracer.symbols.tail_calls.contains(&tables.site_number(depth));
        let called_by = tables.site(depth - 1).filter(|_| !tables.lost_frames_above(depth - 1));
        (is_traced && !is_gone).then_some(StackFrame {
            depth: depth as u32,
            name: called_by.and_then(|(_, site)| Some(site.callee()?.text.clone())),
            defined_on: tracer.symbols.functions[frame.function as usize].line,
            line: tracer.symbols.points[frame.point? as usize].line,
        })
    }

    /// The locals that a frame's current line can name, in the order of their declaration, and then its upvalues.
    pub fn variables(self, depth: u32) -> Vec<Variable<'gc>> {
        self.stack_frame(depth.into()).and_then(|_| self.variables_of_live_frame(depth)).unwrap_or_default()
    }

    fn variables_of_live_frame(self, depth: u32) -> Option<Vec<Variable<'gc>>> {
        let (tracer, frames) = (self.tracer(), self.traced_frames());
        let (symbols, frame) = (&tracer.symbols, frames[depth as usize].as_ref()?);
        let read = |name: &Rc<[u8]>, is_upvalue, place| {
            let value = match place {
                UpValueState::Open(place) => place.get(self.mutation()),
                UpValueState::Closed(value) => value,
            };
            Variable { name: name.clone(), is_upvalue, value: Value::from_register(value) }
        };
        let local = |number: Option<u32>| number.map(|number| &symbols.locals[number as usize]);
        let last = local(symbols.points[frame.point? as usize].local);
        let mut variables: Vec<Variable> = Vec::new();
        for local in iter::successors(last, |later| local(later.previous)) {
            let is_hidden = local.name.starts_with(b"(") || variables.iter().any(|it| it.name == local.name);
            if !is_hidden {
                variables.insert(0, read(&local.name, false, frame.places[usize::from(local.register)]));
            }
        }
        let upvalues =
            symbols.functions[frame.function as usize].upvalues.iter().zip(frame.window.upvalues());
        variables.extend(upvalues.map(|(name, upvalue)| read(name, true, upvalue.get())));
        Some(variables)
    }

    /// Reads values without billing the run for it.
    pub fn peek<T>(self, look: impl FnOnce() -> T) -> T {
        self.state.meter.unbilled(look)
    }
}
