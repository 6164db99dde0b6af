//! `and`, `or` and `not`.
//!
//! Both sides of `and` or `or` end up in one register. The hard part is what an error calls that value.
//! 5.1 finds a name by walking the code and taking every jump. So it blames `c` for `(a and b or c).x`,
//! whichever way the run went, and blames nothing for `(a or b).x`.

use super::{Parser, operands::Expression};
use crate::compiler::{
    Result,
    ir::{Label, Op, Operand, Source},
};

/// How that walk leaves an expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    /// By a jump that is taken for a value of this truth.
    Jumped(bool),
    /// Through the last operand, which may be a constant of this truth.
    Through(Option<bool>),
}

impl Walk {
    fn of(expression: Expression) -> Self {
        match expression {
            Expression::Logical(_, walk) => walk,
            other => Walk::Through(other.constant_truth()),
        }
    }
}

/// The jump over the right side of `and` or `or`.
pub struct ShortCircuit {
    end: Label,
    /// How the walk leaves, if it never comes to the right side.
    walk: Option<Walk>,
}

impl Parser<'_> {
    /// `or` stops at a truthy value, `and` at one that is not. A constant may need no jump.
    pub(super) fn begin_logical(&mut self, left: Expression, stops_at: bool) -> Result<Option<ShortCircuit>> {
        if left.constant_truth() == Some(!stops_at) {
            return Ok(None);
        }
        let (value, end) = (self.push(left)?, self.new_label());
        self.emit(Op::JumpIfTruthy { value, is_negated: !stops_at, target: end })?;
        self.release(Operand::Register(value));
        let goes_right = [Walk::Jumped(!stops_at), Walk::Through(Some(!stops_at))].contains(&Walk::of(left));
        Ok(Some(ShortCircuit { end, walk: (!goes_right).then_some(Walk::Jumped(stops_at)) }))
    }

    pub(super) fn finish_logical(
        &mut self,
        jump: Option<ShortCircuit>,
        right: Expression,
    ) -> Result<Expression> {
        let Some(ShortCircuit { end, walk }) = jump else { return Ok(self.parenthesized(right)) };
        let register = self.push(right)?;
        if walk.is_some() {
            self.set_origin(register, None);
        }
        self.emit(Op::Label(end))?;
        Ok(Expression::Logical(register, walk.unwrap_or(Walk::of(right))))
    }

    pub(super) fn not(&mut self, operand: Expression) -> Result<Expression> {
        if let Some(truth) = operand.constant_truth() {
            return Ok(Expression::Boolean(!truth));
        }
        let Expression::Logical(register, walk) = operand else {
            let register = self.spent_register(operand)?;
            return Ok(self.computed(Source::Not(register)));
        };
        self.emit(Op::Set(register, Source::Not(register)))?;
        let walk = match walk {
            Walk::Jumped(truth) => Walk::Jumped(!truth),
            Walk::Through(truth) => Walk::Through(truth.map(|truth| !truth)),
        };
        Ok(Expression::Logical(register, walk))
    }

    /// One plain value, which an `and` or `or` around it can still walk out of.
    pub(super) fn parenthesized(&mut self, inner: Expression) -> Expression {
        if matches!(inner, Expression::Logical(..)) { inner } else { self.value(inner) }
    }
}
