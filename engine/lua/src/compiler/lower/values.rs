//! Instructions that compute a value or a condition.

use piccolo::{
    opcode::Operation,
    types::{RegisterIndex, UpValueIndex},
};

use super::{
    Hidden, Lowering, after,
    assembler::jump,
    constants::{Input, Key},
};
use crate::{
    compiler::ir::{Comparison, Constant, ConstantId, Instruction, Op, Operand, Relation, Source},
    runtime::{links::Link, operators::Arithmetic},
};

/// piccolo's `==` takes no fuel for the bytes that it compares, so it gets only short strings.
const MAX_FREE_COMPARISON: usize = 64;

impl Lowering<'_, '_> {
    pub(super) fn set(&mut self, dest: RegisterIndex, source: Source) {
        match source {
            Source::Copy(operand) => self.load(dest, operand.into()),
            Source::Boolean(value) => self.emit(Operation::LoadBool { dest, value, skip_next: false }),
            Source::Upvalue(index) => self.emit(Operation::GetUpValue { dest, source: UpValueIndex(index) }),
            Source::Global(name) => self.get_by_name(dest, Link::Globals, name),
            Source::Index(table, key) => {
                self.ask_runtime(dest, Link::Index, &[Input::Own(table), key.into()])
            }
            Source::Arithmetic(operator, left, right) => self.arithmetic(dest, operator, left, right),
            Source::Compare(comparison @ Comparison { relation, left, right, is_negated: false })
                if !self.is_plain(comparison) =>
            {
                self.ask_runtime(dest, link_of(relation), &[left.into(), right.into()]);
            }
            Source::Compare(comparison) => {
                self.skip_unless(comparison);
                self.emit(Operation::LoadBool { dest, value: true, skip_next: true });
                self.emit(Operation::LoadBool { dest, value: false, skip_next: false });
            }
            Source::Negate(operand) if self.numbers.is_number(Operand::Register(operand)) => {
                self.emit(Operation::Minus { dest, source: self.slot(operand) });
            }
            Source::Negate(operand) => self.ask_runtime(dest, Link::Negate, &[Input::Own(operand)]),
            Source::Not(operand) => self.emit(Operation::Not { dest, source: self.slot(operand) }),
            Source::Length(operand) => self.ask_runtime(dest, Link::Length, &[Input::Own(operand)]),
            Source::Concatenate { first, last } => {
                self.call_runtime_in_place(Link::Concatenate, self.slot(first), Some(last - first));
                self.copy(dest, self.slot(first));
            }
            Source::NewTable { items, fields } => {
                self.ask_runtime(
                    dest,
                    Link::NewTable,
                    &[items, fields].map(|size| Key::Integer(size.into()).into()),
                );
            }
            Source::Closure(child) => self.closure(dest, child as usize),
            Source::FirstVararg => {
                self.varargs(self.scratch, Some(1));
                self.copy(dest, self.scratch);
            }
        }
    }

    fn get_by_name(&mut self, dest: RegisterIndex, link: Link, name: ConstantId) {
        let key = self.readable(Key::FromSource(name).into(), self.spare);
        let table = self.upvalue(Hidden::Link(link));
        self.emit_with_site(Operation::GetUpTable { dest, table, key });
    }

    /// If the code starts as for `redis.call` or `KEYS[1]`, lowers those two instructions and returns the others.
    /// They are skipped when the global's mirror has the answer.
    pub(super) fn field_of_global<'c>(&mut self, code: &'c [Instruction]) -> Option<&'c [Instruction]> {
        let [global, field, others @ ..] = code else { return None };
        let (Op::Set(register, Source::Global(name)), Op::Set(result, Source::Index(table, key))) =
            (global.op, field.op)
        else {
            return None;
        };
        if table != register || result != register || key == Operand::Register(register) {
            return None;
        }
        let dest = self.slot(register);
        self.site = global.site;
        self.get_by_name(dest, Link::Mirrors, name);
        let key = self.readable(key.into(), self.spare);
        self.emit(Operation::GetTable { dest, table: dest, key });
        self.emit(Operation::Test { value: dest, is_true: false });
        let skip = self.assembler.code.len();
        self.emit(jump(0));
        self.instruction(*global);
        self.instruction(*field);
        self.assembler.aim(skip, self.assembler.code.len());
        Some(others)
    }

    pub(super) fn ask_runtime(&mut self, dest: RegisterIndex, link: Link, arguments: &[Input]) {
        self.call_runtime(link, self.scratch, arguments, 1);
        self.copy(dest, self.scratch);
    }

    fn arithmetic(&mut self, dest: RegisterIndex, operator: Arithmetic, left: Operand, right: Operand) {
        if operator == Arithmetic::Power || !self.numbers.is_number(left) || !self.numbers.is_number(right) {
            let link = match operator {
                Arithmetic::Add => Link::Add,
                Arithmetic::Subtract => Link::Subtract,
                Arithmetic::Multiply => Link::Multiply,
                Arithmetic::Divide => Link::Divide,
                Arithmetic::Modulo => Link::Modulo,
                Arithmetic::Power => Link::Power,
            };
            return self.ask_runtime(dest, link, &[left.into(), right.into()]);
        }
        let divides_exactly = self.numbers.is_whole(left) && self.numbers.is_modulus(right);
        let (left, right) =
            (self.readable(left.into(), self.scratch), self.readable(right.into(), after(self.scratch, 1)));
        match operator {
            Arithmetic::Add => self.emit(Operation::Add { dest, left, right }),
            Arithmetic::Subtract => self.emit(Operation::Sub { dest, left, right }),
            Arithmetic::Multiply => self.emit(Operation::Mul { dest, left, right }),
            Arithmetic::Divide => self.emit(Operation::Div { dest, left, right }),
            _ if divides_exactly => self.emit(Operation::Mod { dest, left, right }),
            // piccolo's own `%` rounds differently.
            _ => {
                self.emit(Operation::IDiv { dest: self.spare, left, right });
                self.emit(Operation::Mul { dest: self.spare, left: self.spare.into(), right });
                self.emit(Operation::Sub { dest, left, right: self.spare.into() });
            }
        }
    }

    /// Skips the next instruction when the comparison does not hold.
    pub(super) fn skip_unless(&mut self, comparison: Comparison) {
        let Comparison { relation, left, right, is_negated } = comparison;
        if !self.is_plain(comparison) {
            self.call_runtime(link_of(relation), self.scratch, &[left.into(), right.into()], 1);
            return self.emit(Operation::Test { value: self.scratch, is_true: is_negated });
        }
        let (left, right) =
            (self.readable(left.into(), self.scratch), self.readable(right.into(), after(self.scratch, 1)));
        self.emit(match relation {
            Relation::Equal => Operation::Eq { skip_if: is_negated, left, right },
            Relation::Less => Operation::Less { skip_if: is_negated, left, right },
            Relation::LessEqual => Operation::LessEq { skip_if: is_negated, left, right },
        });
    }

    /// Whether piccolo's own instruction will do.
    fn is_plain(&self, Comparison { relation, left, right, .. }: Comparison) -> bool {
        match relation {
            Relation::Equal => self.has_plain_equality(left) || self.has_plain_equality(right),
            _ => self.numbers.is_number(left) && self.numbers.is_number(right),
        }
    }

    fn has_plain_equality(&self, operand: Operand) -> bool {
        match operand {
            Operand::Register(_) => self.numbers.is_number(operand),
            Operand::Constant(id) => {
                !matches!(&self.function.constants[id as usize], Constant::String(text) if text.len() > MAX_FREE_COMPARISON)
            }
        }
    }
}

fn link_of(relation: Relation) -> Link {
    match relation {
        Relation::Equal => Link::Equal,
        Relation::Less => Link::Less,
        Relation::LessEqual => Link::LessEqual,
    }
}
