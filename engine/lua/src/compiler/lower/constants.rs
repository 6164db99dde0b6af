//! A function's constants, and getting any operand to where an instruction can read it.

use piccolo::{
    Constant,
    opcode::{Operation, RCIndex},
    types::{ConstantIndex8, ConstantIndex16, RegisterIndex},
};
use rustc_hash::FxHashMap;

use super::{Hidden, Lowering};
use crate::{
    Context,
    compiler::ir::{self, ConstantId, Operand},
    runtime::links::Link,
};

/// piccolo can index 65,536 constants. Beyond this many, the rest of that room is kept for the
/// page starts and offsets that add up to an index into the chunk's overflow table.
const MAX_DIRECT: usize = 56_000;
const OVERFLOW_PAGE: i64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Nil,
    /// For bookkeeping. A script's numbers are all floats.
    Integer(i64),
    FromSource(ConstantId),
}

#[derive(Clone, Copy)]
pub enum Input {
    Register(RegisterIndex),
    /// A register of the register code.
    Own(ir::Register),
    Constant(Key),
}

impl From<Key> for Input {
    fn from(key: Key) -> Self {
        Input::Constant(key)
    }
}

impl From<Operand> for Input {
    fn from(operand: Operand) -> Self {
        match operand {
            Operand::Register(register) => Input::Own(register),
            Operand::Constant(id) => Input::Constant(Key::FromSource(id)),
        }
    }
}

#[derive(Clone, Copy)]
enum Place {
    Direct(u16),
    Overflow(i64),
}

#[derive(Default)]
pub struct Constants<'gc> {
    pub list: Vec<Constant<piccolo::String<'gc>>>,
    places: FxHashMap<Key, Place>,
}

#[derive(Default)]
pub struct Overflow<'gc>(Vec<piccolo::Value<'gc>>);

impl<'gc> Overflow<'gc> {
    pub fn to_table(&self, ctx: Context<'gc>) -> piccolo::Table<'gc> {
        let table = piccolo::Table::new(ctx.mutation());
        for (index, &value) in (1_i64..).zip(&self.0) {
            table.set_value(ctx.mutation(), index.into(), value).expect("an integer is a valid key");
        }
        table
    }
}

impl<'gc> Lowering<'gc, '_> {
    fn constant(&self, key: Key) -> Constant<piccolo::String<'gc>> {
        match key {
            Key::Nil => Constant::Nil,
            Key::Integer(integer) => Constant::Integer(integer),
            Key::FromSource(id) => match &self.function.constants[id as usize] {
                ir::Constant::Nil => Constant::Nil,
                ir::Constant::Boolean(boolean) => Constant::Boolean(*boolean),
                ir::Constant::Number(bits) => Constant::Number(f64::from_bits(*bits)),
                ir::Constant::String(text) => Constant::String(self.ctx.string(text).0),
            },
        }
    }

    fn place(&mut self, key: Key, may_overflow: bool) -> Place {
        match self.constants.places.get(&key) {
            Some(&place) if may_overflow || matches!(place, Place::Direct(_)) => return place,
            _ => {}
        }
        let constant = self.constant(key);
        let is_full = self.constants.list.len() >= MAX_DIRECT;
        let place = if is_full && may_overflow && !matches!(constant, Constant::Nil) {
            self.overflow.0.push(constant.into());
            Place::Overflow(self.overflow.0.len() as i64)
        } else {
            self.constants.list.push(constant);
            Place::Direct((self.constants.list.len() - 1) as u16)
        };
        self.constants.places.insert(key, place);
        place
    }

    pub(super) fn load(&mut self, dest: RegisterIndex, input: Input) {
        match input {
            Input::Register(source) => self.copy(dest, source),
            Input::Own(source) => self.copy(dest, self.slot(source)),
            Input::Constant(key) => self.load_constant(dest, key, true),
        }
    }

    fn load_constant(&mut self, dest: RegisterIndex, key: Key, may_overflow: bool) {
        match self.place(key, may_overflow) {
            Place::Direct(index) => {
                self.emit(Operation::LoadConstant { dest, constant: ConstantIndex16(index) })
            }
            Place::Overflow(index) => {
                // No other register is sure to be free, and the depth is easily fetched again.
                self.load_constant(self.depth, Key::Integer(index - index % OVERFLOW_PAGE), false);
                self.load_constant(dest, Key::Integer(index % OVERFLOW_PAGE), false);
                self.emit(Operation::Add { dest, left: dest.into(), right: self.depth.into() });
                let table = self.upvalue(Hidden::Overflow);
                self.emit(Operation::GetUpTable { dest, table, key: dest.into() });
                self.get_link(self.depth, Link::Depth);
            }
        }
    }

    /// The input as an instruction's operand. Only the first 256 constants can be one directly; a
    /// later one is loaded into `spare`.
    pub(super) fn readable(&mut self, input: Input, spare: RegisterIndex) -> RCIndex {
        match input {
            Input::Register(register) => register.into(),
            Input::Own(register) => self.slot(register).into(),
            Input::Constant(key) => match self.place(key, true) {
                Place::Direct(index @ 0..=255) => ConstantIndex8(index as u8).into(),
                _ => {
                    self.load(spare, input);
                    spare.into()
                }
            },
        }
    }
}
