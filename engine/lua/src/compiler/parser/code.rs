//! Writing instructions, with the registers, constants, labels and sites that they need.

use super::Parser;
use crate::{
    compiler::{
        Result,
        ir::{Constant, ConstantId, Instruction, Label, Op, Operand, Register, Source},
    },
    runtime::sites::{Name, NameKind, Site},
};

/// 5.1's limit, which also leaves `lower` the few that it needs of piccolo's 256.
const MAX_REGISTERS: usize = 249;
/// Ours. It bounds the time and memory that compiling takes.
const MAX_INSTRUCTIONS: usize = 1_000_000;

impl Parser<'_> {
    pub(super) fn emit(&mut self, op: Op) -> Result<()> {
        self.emit_on_line(op, self.lexer.previous_line)
    }

    pub(super) fn emit_on_line(&mut self, op: Op, line: u32) -> Result<()> {
        self.instructions += 1;
        if self.instructions > MAX_INSTRUCTIONS {
            return Err(self.lexer.error(format!("chunk has more than {MAX_INSTRUCTIONS} instructions")));
        }
        self.function.ir.code.push(Instruction { op, site: self.sites.len() as u32 });
        if let Some(operands) = self.blamable_operands(op) {
            let is_call = matches!(op, Op::Call { .. } | Op::TailCall { .. } | Op::Iterate { .. });
            self.sites.push(Site { line, is_call, drops_results: false, operands });
        }
        match op {
            Op::Set(register, source) => self.set_origin(register, self.origin_of(source)),
            Op::SetNil { first, count } => {
                (first..first + count).for_each(|register| self.set_origin(register, None))
            }
            Op::SetVarargs { first, .. } | Op::Call { function: first, .. } => {
                self.function.origins.truncate(first.into())
            }
            _ => {}
        }
        Ok(())
    }

    /// The names that an error in this instruction may mention, or nothing if it cannot fail.
    fn blamable_operands(&self, op: Op) -> Option<Box<[Option<Name>]>> {
        Some(match op {
            Op::Set(_, Source::Index(operand, _) | Source::Negate(operand) | Source::Length(operand))
            | Op::Assign { table: operand, .. }
            | Op::Call { function: operand, .. }
            | Op::TailCall { function: operand, .. }
            | Op::Iterate { state: operand, .. } => Box::new([self.name_of(operand)]),
            Op::Set(_, Source::Arithmetic(_, left, right)) => {
                Box::new([left, right].map(|operand| self.origin_of(Source::Copy(operand))))
            }
            Op::Set(_, Source::Concatenate { first, last }) => {
                (first..=last).map(|operand| self.name_of(operand)).collect()
            }
            Op::Set(_, Source::Global(_) | Source::Compare(_))
            | Op::JumpIf(..)
            | Op::SetGlobal
            | Op::EnterLoop
            | Op::PrepareCount { .. } => Box::new([]),
            _ => return None,
        })
    }

    fn name_of(&self, register: Register) -> Option<Name> {
        match self.function.locals.get(usize::from(register)) {
            Some(local) => Some(Name { kind: NameKind::Local, text: local.clone() }),
            None => self.function.origins.get(usize::from(register))?.clone(),
        }
    }

    fn origin_of(&self, source: Source) -> Option<Name> {
        match source {
            Source::Copy(Operand::Register(register)) => self.name_of(register),
            Source::Upvalue(index) => Some(Name {
                kind: NameKind::Upvalue,
                text: self.function.upvalues[usize::from(index)].0.clone(),
            }),
            Source::Global(name) => Some(self.key_name(NameKind::Global, Operand::Constant(name))),
            Source::Index(_, key) => Some(self.key_name(NameKind::Field, key)),
            _ => None,
        }
    }

    pub(super) fn key_name(&self, kind: NameKind, key: Operand) -> Name {
        if let Operand::Constant(id) = key
            && let Constant::String(text) = &self.function.ir.constants[id as usize]
        {
            return Name { kind, text: text.clone() };
        }
        Name { kind, text: b"?"[..].into() }
    }

    pub(super) fn set_origin(&mut self, register: Register, origin: Option<Name>) {
        let (origins, index) = (&mut self.function.origins, usize::from(register));
        origins.resize(origins.len().max(index + 1), None);
        origins[index] = origin;
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.function.ir.labels += 1;
        self.function.ir.labels - 1
    }

    /// As in 5.1, 0 and -0 are one constant: a function gets whichever it mentions first.
    pub(super) fn constant(&mut self, constant: Constant) -> ConstantId {
        let key = match constant {
            Constant::Number(bits) if f64::from_bits(bits) == 0.0 => Constant::Number(0),
            _ => constant.clone(),
        };
        let constants = &mut self.function.ir.constants;
        *self.function.constant_ids.entry(key).or_insert_with(|| {
            constants.push(constant);
            constants.len() as ConstantId - 1
        })
    }

    /// Makes sure that the frame has `count` registers beyond those in use.
    pub(super) fn make_room(&mut self, count: usize) -> Result<()> {
        let needed = usize::from(self.function.first_free) + count;
        if needed > MAX_REGISTERS {
            return Err(self.lexer.error_at_token("function or expression too complex"));
        }
        self.function.ir.registers = self.function.ir.registers.max(needed as u8);
        Ok(())
    }

    /// Takes the next `count` registers, and returns the first.
    pub(super) fn reserve(&mut self, count: usize) -> Result<Register> {
        self.make_room(count)?;
        let first = self.function.first_free;
        self.function.first_free += count as u8;
        Ok(first)
    }

    /// Temporaries are a stack, so releasing one only needs to count it.
    pub(super) fn release(&mut self, operand: Operand) {
        if matches!(operand, Operand::Register(register) if register >= self.function.first_temporary()) {
            self.function.first_free -= 1;
        }
    }
}
