//! Expressions with operators.

use super::{Parser, logic::ShortCircuit, operands::Expression};
use crate::{
    compiler::{
        Result,
        ir::{Comparison, Operand, Register, Relation, Source},
    },
    runtime::operators::Arithmetic,
};

const UNARY_PRECEDENCE: u8 = 8;

#[derive(Clone, Copy)]
enum Binary {
    Arithmetic(Arithmetic),
    Concatenate,
    /// `a > b` is `b < a`.
    Compare {
        relation: Relation,
        is_swapped: bool,
        is_negated: bool,
    },
    Logical {
        stops_at: bool,
    },
}

/// An operator, with how tightly it binds on its left and on its right.
fn binary_operator(symbol: &str) -> Option<(Binary, u8, u8)> {
    let compare = |relation| Binary::Compare {
        relation,
        is_swapped: symbol.starts_with('>'),
        is_negated: symbol == "~=",
    };
    Some(match symbol {
        "or" => (Binary::Logical { stops_at: true }, 1, 1),
        "and" => (Binary::Logical { stops_at: false }, 2, 2),
        "==" | "~=" => (compare(Relation::Equal), 3, 3),
        "<" | ">" => (compare(Relation::Less), 3, 3),
        "<=" | ">=" => (compare(Relation::LessEqual), 3, 3),
        ".." => (Binary::Concatenate, 5, 4),
        "+" => (Binary::Arithmetic(Arithmetic::Add), 6, 6),
        "-" => (Binary::Arithmetic(Arithmetic::Subtract), 6, 6),
        "*" => (Binary::Arithmetic(Arithmetic::Multiply), 7, 7),
        "/" => (Binary::Arithmetic(Arithmetic::Divide), 7, 7),
        "%" => (Binary::Arithmetic(Arithmetic::Modulo), 7, 7),
        "^" => (Binary::Arithmetic(Arithmetic::Power), 10, 9),
        _ => return None,
    })
}

/// A binary operation whose right side is still to be read.
enum Waiting {
    Arithmetic(Arithmetic, Left),
    Concatenate(Register),
    Compare { relation: Relation, is_swapped: bool, is_negated: bool, left: Operand },
    Logical(Option<ShortCircuit>),
}

#[derive(Clone, Copy)]
enum Left {
    /// Kept back, in case the right side is a number too.
    Number(f64),
    Placed(Operand),
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expression> {
        self.expression_above(0)
    }

    /// Pushes all but the last expression, and returns how many there are with that last one.
    pub(super) fn expression_list(&mut self) -> Result<(usize, Expression)> {
        let (mut count, mut last) = (1, self.expression()?);
        while self.accept(",")? {
            self.push(last)?;
            (count, last) = (count + 1, self.expression()?);
        }
        Ok((count, last))
    }

    fn expression_above(&mut self, precedence: u8) -> Result<Expression> {
        self.descend()?;
        let mut left = if let operator @ ("not" | "-" | "#") = self.peek() {
            self.lexer.advance()?;
            let operand = self.expression_above(UNARY_PRECEDENCE)?;
            self.unary(operator, operand)?
        } else {
            self.simple_expression()?
        };
        while let Some((operator, left_binding, right_binding)) = binary_operator(self.peek())
            && left_binding > precedence
        {
            self.lexer.advance()?;
            let waiting = self.begin_binary(operator, left)?;
            let right = self.expression_above(right_binding)?;
            left = self.finish_binary(waiting, right)?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn unary(&mut self, operator: &str, operand: Expression) -> Result<Expression> {
        let source = match (operator, operand) {
            ("not", _) => return self.not(operand),
            ("-", Expression::Number(number)) => return Ok(Expression::Number(-number)),
            ("-", _) => Source::Negate(self.spent_register(operand)?),
            _ => Source::Length(self.spent_register(operand)?),
        };
        Ok(self.computed(source))
    }

    fn begin_binary(&mut self, operator: Binary, left: Expression) -> Result<Waiting> {
        Ok(match (operator, left) {
            (Binary::Arithmetic(operator), Expression::Number(number)) => {
                Waiting::Arithmetic(operator, Left::Number(number))
            }
            (Binary::Arithmetic(operator), _) => {
                Waiting::Arithmetic(operator, Left::Placed(self.operand(left)?))
            }
            (Binary::Concatenate, _) => Waiting::Concatenate(self.push(left)?),
            (Binary::Compare { relation, is_swapped, is_negated }, _) => {
                Waiting::Compare { relation, is_swapped, is_negated, left: self.operand(left)? }
            }
            (Binary::Logical { stops_at }, _) => Waiting::Logical(self.begin_logical(left, stops_at)?),
        })
    }

    fn finish_binary(&mut self, waiting: Waiting, right: Expression) -> Result<Expression> {
        match waiting {
            Waiting::Arithmetic(operator, left) => self.arithmetic(operator, left, right),
            Waiting::Concatenate(first) => {
                let (last, line) = match right {
                    Expression::Computed { source: Source::Concatenate { last, .. }, line } => (last, line),
                    _ => (self.push(right)?, self.lexer.previous_line),
                };
                self.function.first_free = first;
                Ok(Expression::Computed { source: Source::Concatenate { first, last }, line })
            }
            Waiting::Compare { relation, is_swapped, is_negated, left } => {
                let right = self.operand(right)?;
                self.release(left);
                self.release(right);
                let (left, right) = if is_swapped { (right, left) } else { (left, right) };
                Ok(self.computed(Source::Compare(Comparison { relation, left, right, is_negated })))
            }
            Waiting::Logical(jump) => self.finish_logical(jump, right),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: Left, right: Expression) -> Result<Expression> {
        if let (Left::Number(left), Expression::Number(right)) = (left, right) {
            let result = operator.apply(left, right);
            let divides_by_zero = operator == Arithmetic::Divide && right == 0.0;
            if !result.is_nan() && !divides_by_zero {
                return Ok(Expression::Number(result));
            }
        }
        let right = self.operand(right)?;
        let left = match left {
            Left::Number(number) => self.operand(Expression::Number(number))?,
            Left::Placed(operand) => operand,
        };
        self.release(left);
        self.release(right);
        Ok(self.computed(Source::Arithmetic(operator, left, right)))
    }
}
