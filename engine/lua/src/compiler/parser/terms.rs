//! What operators work on: literals, variables, fields and calls.

use super::{Parser, operands::Expression};
use crate::{
    compiler::{
        Result,
        ir::{Constant, LocalFunctionId, Op, Operand, Register, Source},
        token::Token,
    },
    runtime::sites::NameKind,
};

impl Parser<'_> {
    pub(super) fn simple_expression(&mut self) -> Result<Expression> {
        let expression = match self.lexer.token.clone() {
            Token::Number(number) => Expression::Number(number),
            Token::String(text) => Expression::String(self.constant(Constant::String(text))),
            Token::Fixed("nil") => Expression::Nil,
            Token::Fixed("true") => Expression::Boolean(true),
            Token::Fixed("false") => Expression::Boolean(false),
            Token::Fixed("...") if self.function.is_vararg => {
                self.function.ir.packs_arguments = false;
                Expression::Varargs
            }
            Token::Fixed("...") => {
                return Err(self.lexer.error_at_token("cannot use '...' outside a vararg function"));
            }
            Token::Fixed("{") => return self.constructor(),
            Token::Fixed("function") => {
                self.lexer.advance()?;
                return self.function_body(false, self.lexer.line);
            }
            _ => return self.suffixed_expression(),
        };
        self.lexer.advance()?;
        Ok(expression)
    }

    /// A name or a parenthesis, followed by any fields and calls.
    pub(super) fn suffixed_expression(&mut self) -> Result<Expression> {
        let line = self.lexer.line;
        let (mut expression, mut callee) = if self.accept("(")? {
            let inner = self.expression()?;
            self.expect_closing(")", "(", line)?;
            (self.parenthesized(inner), None)
        } else if matches!(self.lexer.token, Token::Name(_)) {
            self.variable()?
        } else {
            return Err(self.lexer.error_at_token("unexpected symbol"));
        };
        loop {
            expression = match self.lexer.token {
                Token::Fixed(".") => self.named_field(expression),
                Token::Fixed("[") => self.bracketed_field(expression),
                Token::Fixed(":") => self.method(expression).and_then(|function| self.call(function, None)),
                Token::Fixed("(" | "{") | Token::String(_) => {
                    self.push(expression).and_then(|function| self.call(function, callee.take()))
                }
                _ => return Ok(expression),
            }?;
        }
    }

    pub(super) fn name_as_string(&mut self) -> Result<Expression> {
        let name = self.name()?;
        Ok(Expression::String(self.constant(Constant::String(name))))
    }

    pub(super) fn named_field(&mut self, table: Expression) -> Result<Expression> {
        let table = self.register(table)?;
        self.lexer.advance()?;
        let key = self.name_as_string()?;
        Ok(Expression::Field(table, self.operand(key)?))
    }

    fn bracketed_field(&mut self, table: Expression) -> Result<Expression> {
        let table = self.register(table)?;
        let key = self.bracketed_key()?;
        Ok(Expression::Field(table, self.operand(key)?))
    }

    pub(super) fn bracketed_key(&mut self) -> Result<Expression> {
        self.expect("[")?;
        let key = self.expression()?;
        let key = self.value(key);
        self.expect("]")?;
        Ok(key)
    }

    /// Pushes a method and its object, and returns the method's register.
    fn method(&mut self, object: Expression) -> Result<Register> {
        self.lexer.advance()?;
        let key = self.name_as_string()?;
        let object = self.spent_register(object)?;
        let function = self.reserve(2)?;
        let key = self.operand(key)?;
        self.emit(Op::Set(function + 1, Source::Copy(Operand::Register(object))))?;
        self.emit(Op::Set(function, Source::Index(object, key)))?;
        self.set_origin(function, Some(self.key_name(NameKind::Method, key)));
        self.release(key);
        Ok(function)
    }

    fn call(&mut self, function: Register, callee: Option<LocalFunctionId>) -> Result<Expression> {
        let line = self.lexer.line;
        let arguments = match self.last_argument(line)? {
            Some(last) => self.finish_list(function + 1, last)?,
            None => Some(self.function.first_free - function - 1),
        };
        self.emit_on_line(Op::Call { function, arguments, results: Some(1), callee }, line)?;
        self.function.first_free = function + 1;
        Ok(Expression::Call { at: self.function.ir.code.len() - 1, function })
    }

    /// Reads a call's arguments, and pushes all but the last.
    fn last_argument(&mut self, line: u32) -> Result<Option<Expression>> {
        match self.lexer.token {
            Token::Fixed("{") | Token::String(_) => self.simple_expression().map(Some),
            Token::Fixed("(") if line != self.lexer.previous_line => {
                Err(self.lexer.error_at_token("ambiguous syntax (function call x new statement)"))
            }
            Token::Fixed("(") => {
                self.lexer.advance()?;
                let last = if self.peek() == ")" { None } else { Some(self.expression_list()?.1) };
                self.expect_closing(")", "(", line)?;
                Ok(last)
            }
            _ => Err(self.lexer.error_at_token("function arguments expected")),
        }
    }
}
