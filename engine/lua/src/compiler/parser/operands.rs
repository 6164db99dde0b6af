//! Expressions that have been read but not yet given a place, and the ways to give them one.
//!
//! The moment at which that happens can be seen from Lua. In `a + f()` a local `a` is read after the
//! call, because it is used where it lives; a global `a` is read before it.

use super::{Parser, logic::Walk};
use crate::compiler::{
    Result,
    ir::{Comparison, Constant, ConstantId, Count, Label, Op, Operand, Register, Source},
};

/// 5.1 loads later constants into a register first, after which messages call a field `'?'`.
const MAX_OPERAND_CONSTANT: ConstantId = 255;

#[derive(Clone, Copy)]
pub enum Expression {
    Nil,
    Boolean(bool),
    Number(f64),
    String(ConstantId),

    // What can be assigned to.
    Local(Register),
    Upvalue(u8),
    Global(ConstantId),
    Field(Register, Operand),

    // What can give several values. A call is already written, at this index of the code.
    Call {
        at: usize,
        function: Register,
    },
    Varargs,

    /// Lacks only its destination. Its operands are released, so nothing may be written before it.
    Computed {
        source: Source,
        line: u32,
    },
    InRegister(Register),
    /// The result of `and` or `or`, in a temporary register.
    Logical(Register, Walk),
}

impl Expression {
    pub fn is_open(self) -> bool {
        matches!(self, Expression::Call { .. } | Expression::Varargs)
    }

    pub fn constant_truth(self) -> Option<bool> {
        match self {
            Expression::Nil => Some(false),
            Expression::Boolean(truth) => Some(truth),
            Expression::Number(_) | Expression::String(_) => Some(true),
            _ => None,
        }
    }
}

impl Parser<'_> {
    pub(super) fn computed(&self, source: Source) -> Expression {
        Expression::Computed { source, line: self.lexer.previous_line }
    }

    /// Turns a variable or an open expression into one plain value.
    pub(super) fn value(&mut self, expression: Expression) -> Expression {
        match expression {
            Expression::Local(register)
            | Expression::Logical(register, _)
            | Expression::Call { function: register, .. } => Expression::InRegister(register),
            Expression::Upvalue(index) => self.computed(Source::Upvalue(index)),
            Expression::Global(name) => self.computed(Source::Global(name)),
            Expression::Varargs => self.computed(Source::FirstVararg),
            Expression::Field(table, key) => {
                self.release(key);
                self.release(Operand::Register(table));
                self.computed(Source::Index(table, key))
            }
            value => value,
        }
    }

    /// Puts the value in a register that is already reserved, and releases its own.
    pub(super) fn move_to(&mut self, register: Register, expression: Expression) -> Result<()> {
        let value = self.released_value(expression);
        self.write_value(register, value)
    }

    pub(super) fn push(&mut self, expression: Expression) -> Result<Register> {
        let value = self.released_value(expression);
        let register = self.reserve(1)?;
        self.write_value(register, value)?;
        Ok(register)
    }

    fn released_value(&mut self, expression: Expression) -> Expression {
        let value = self.value(expression);
        if let Expression::InRegister(register) = value {
            self.release(Operand::Register(register));
        }
        value
    }

    fn write_value(&mut self, register: Register, value: Expression) -> Result<()> {
        let source = match value {
            Expression::Nil => return self.emit(Op::SetNil { first: register, count: 1 }),
            Expression::Computed { source, line } => {
                return self.emit_on_line(Op::Set(register, source), line);
            }
            Expression::InRegister(from) if from == register => return Ok(()),
            Expression::InRegister(from) => Source::Copy(Operand::Register(from)),
            Expression::Boolean(boolean) => Source::Boolean(boolean),
            Expression::Number(number) => {
                Source::Copy(Operand::Constant(self.constant(Constant::Number(number.to_bits()))))
            }
            Expression::String(id) => Source::Copy(Operand::Constant(id)),
            _ => unreachable!("`value` leaves no variable or open expression"),
        };
        self.emit(Op::Set(register, source))
    }

    /// The register that has the value: its own if it has one, and else a new one.
    pub(super) fn register(&mut self, expression: Expression) -> Result<Register> {
        match self.value(expression) {
            Expression::InRegister(register) => Ok(register),
            value => self.push(value),
        }
    }

    /// Like `register`, for a value that the very next instruction uses up.
    pub(super) fn spent_register(&mut self, expression: Expression) -> Result<Register> {
        let register = self.register(expression)?;
        self.release(Operand::Register(register));
        Ok(register)
    }

    pub(super) fn operand(&mut self, expression: Expression) -> Result<Operand> {
        let has_room = self.function.ir.constants.len() <= MAX_OPERAND_CONSTANT as usize;
        let constant = match expression {
            Expression::Nil if has_room => Constant::Nil,
            Expression::Boolean(boolean) if has_room => Constant::Boolean(boolean),
            Expression::Number(number) if has_room => Constant::Number(number.to_bits()),
            Expression::String(id) if id <= MAX_OPERAND_CONSTANT => return Ok(Operand::Constant(id)),
            _ => return self.register(expression).map(Operand::Register),
        };
        Ok(Operand::Constant(self.constant(constant)))
    }

    /// Has an open expression give `count` values, and reserves the register of the first.
    pub(super) fn spread(&mut self, expression: Expression, count: Count) -> Result<()> {
        if let Expression::Call { at, .. } = expression {
            let instruction = &mut self.function.ir.code[at];
            if let Op::Call { results, .. } = &mut instruction.op {
                *results = count;
                self.sites[instruction.site as usize].drops_results = count == Some(0);
            }
            return Ok(());
        }
        let first = self.reserve(1)?;
        self.emit(Op::SetVarargs { first, count })
    }

    /// Ends a list that starts at register `first` with all the values of its `last` expression.
    pub(super) fn finish_list(&mut self, first: Register, last: Expression) -> Result<Count> {
        if last.is_open() {
            self.spread(last, None)?;
            return Ok(None);
        }
        Ok(Some(self.push(last)? + 1 - first))
    }

    pub(super) fn store(&mut self, target: Expression, value: Expression) -> Result<()> {
        self.store_on_line(target, value, self.lexer.previous_line)
    }

    pub(super) fn store_on_line(&mut self, target: Expression, value: Expression, line: u32) -> Result<()> {
        let op = match target {
            Expression::Local(register) => return self.move_to(register, value),
            Expression::Upvalue(index) => {
                self.note_assignment_to_upvalue(index);
                Op::SetUpvalue(index, self.spent_register(value)?)
            }
            Expression::Field(table, key) => {
                let value = self.operand(value)?;
                self.release(value);
                Op::Assign { table, key, value }
            }
            _ => {
                self.spent_register(value)?;
                Op::SetGlobal
            }
        };
        self.emit_on_line(op, line)
    }

    pub(super) fn jump_unless(&mut self, condition: Expression, target: Label) -> Result<()> {
        match self.value(condition) {
            value if value.constant_truth() == Some(true) => Ok(()),
            Expression::Computed { source: Source::Compare(comparison), line } => {
                let opposite = Comparison { is_negated: !comparison.is_negated, ..comparison };
                self.emit_on_line(Op::JumpIf(opposite, target), line)
            }
            Expression::Computed { source: Source::Not(value), .. } => {
                self.emit(Op::JumpIfTruthy { value, is_negated: false, target })
            }
            value => {
                let value = self.spent_register(value)?;
                self.emit(Op::JumpIfTruthy { value, is_negated: true, target })
            }
        }
    }
}
