//! Statements, other than loops.

use super::{Parser, operands::Expression};
use crate::{
    compiler::{
        Result,
        ir::{Op, Operand, Register},
        token::Token,
    },
    runtime::frames::MAX_NESTING,
};

impl Parser<'_> {
    fn is_at_block_end(&self) -> bool {
        matches!(self.lexer.token, Token::End | Token::Fixed("else" | "elseif" | "end" | "until"))
    }

    pub(super) fn statements(&mut self) -> Result<()> {
        self.descend()?;
        while !self.is_at_block_end() {
            let is_last = matches!(self.peek(), "return" | "break");
            self.statement()?;
            self.accept(";")?;
            self.function.first_free = self.function.first_temporary();
            if is_last {
                break;
            }
        }
        self.nesting -= 1;
        Ok(())
    }

    pub(super) fn block(&mut self) -> Result<()> {
        self.enter_block(None);
        self.statements()?;
        self.leave_block()
    }

    fn statement(&mut self) -> Result<()> {
        if !matches!(self.peek(), "do" | "while" | "repeat") {
            self.point();
        }
        let read: fn(&mut Self, u32) -> Result<()> = match self.peek() {
            "if" => Self::if_statement,
            "while" => Self::while_loop,
            "repeat" => Self::repeat_loop,
            "for" => Self::for_loop,
            "do" => Self::do_statement,
            "function" => Self::function_statement,
            "local" => |parser, _| parser.local_statement(),
            "return" => |parser, _| parser.return_statement(),
            "break" => |parser, _| parser.break_statement(),
            _ => return self.call_or_assignment(),
        };
        let line = self.lexer.line;
        self.lexer.advance()?;
        read(self, line)
    }

    fn do_statement(&mut self, line: u32) -> Result<()> {
        self.block()?;
        self.expect_closing("end", "do", line)
    }

    fn if_statement(&mut self, line: u32) -> Result<()> {
        let end = self.new_label();
        loop {
            let (condition, otherwise) = (self.expression()?, self.new_label());
            self.jump_unless(condition, otherwise)?;
            self.expect("then")?;
            self.block()?;
            if matches!(self.peek(), "else" | "elseif") {
                self.emit(Op::Jump(end))?;
            }
            self.emit(Op::Label(otherwise))?;
            if self.peek() != "elseif" {
                break;
            }
            self.point();
            self.lexer.advance()?;
        }
        if self.accept("else")? {
            self.block()?;
        }
        self.emit(Op::Label(end))?;
        self.expect_closing("end", "if", line)
    }

    fn function_statement(&mut self, line: u32) -> Result<()> {
        let (mut target, replaced) = self.variable()?;
        // In `function f(`, the parenthesis is no call.
        if let Some(id) = replaced {
            self.is_only_called[id as usize] = false;
        }
        while self.peek() == "." {
            target = self.named_field(target)?;
        }
        let is_method = self.peek() == ":";
        if is_method {
            target = self.named_field(target)?;
        }
        let function = self.function_body(is_method, line)?;
        self.store_on_line(target, function, line)
    }

    fn local_statement(&mut self) -> Result<()> {
        let mut names = Vec::new();
        let is_function = self.accept("function")?;
        self.declare_next(&mut names)?;
        if is_function {
            let register = self.reserve(1)?;
            let id = self.bring_function_into_scope(names.remove(0));
            let function = self.function_body(false, self.lexer.line)?;
            self.finished.last_mut().expect("it has just been read").id = Some(id);
            return self.move_to(register, function);
        }
        while self.accept(",")? {
            self.declare_next(&mut names)?;
        }
        let values = if self.accept("=")? { self.expression_list()? } else { (1, Expression::Nil) };
        self.push_exactly(names.len(), values)?;
        self.bring_into_scope(names);
        Ok(())
    }

    /// Ends an expression list so that it fills `wanted` registers.
    pub(super) fn push_exactly(&mut self, wanted: usize, (given, last): (usize, Expression)) -> Result<()> {
        let missing = wanted.saturating_sub(given);
        if last.is_open() {
            self.spread(last, Some((wanted + 1).saturating_sub(given) as u8))?;
            self.reserve(missing)?;
        } else {
            self.push(last)?;
            if missing > 0 {
                let first = self.reserve(missing)?;
                self.emit(Op::SetNil { first, count: missing as u8 })?;
            }
        }
        self.function.first_free -= given.saturating_sub(wanted) as u8;
        Ok(())
    }

    fn return_statement(&mut self) -> Result<()> {
        let first = self.function.first_free;
        if self.is_at_block_end() || self.peek() == ";" {
            return self.emit(Op::Return { first, count: Some(0) });
        }
        let op = match self.expression_list()? {
            (1, Expression::Call { at, .. }) => {
                let call = &mut self.function.ir.code[at].op;
                if let Op::Call { function, arguments, callee, .. } = *call {
                    *call = Op::TailCall { function, arguments, callee };
                }
                return Ok(());
            }
            (1, value) if !value.is_open() => Op::Return { first: self.register(value)?, count: Some(1) },
            (_, last) => Op::Return { first, count: self.finish_list(first, last)? },
        };
        self.emit(op)
    }

    fn call_or_assignment(&mut self) -> Result<()> {
        let first = self.suffixed_expression()?;
        if matches!(first, Expression::Call { .. }) {
            return self.spread(first, Some(0));
        }
        let mut targets = self.assignment_targets(first)?;
        let (given, last) = self.expression_list()?;
        if given == targets.len() {
            self.store(targets.remove(given - 1), last)?;
        } else {
            self.push_exactly(targets.len(), (given, last))?;
        }
        for target in targets.into_iter().rev() {
            self.store(target, Expression::InRegister(self.function.first_free - 1))?;
        }
        Ok(())
    }

    fn assignment_targets(&mut self, mut target: Expression) -> Result<Vec<Expression>> {
        let mut targets = Vec::new();
        loop {
            use Expression::{Field, Global, Local, Upvalue};
            if !matches!(target, Local(_) | Upvalue(_) | Global(_) | Field(..)) {
                return Err(self.lexer.error_at_token("syntax error"));
            }
            targets.push(target);
            if !self.accept(",")? {
                return self.expect("=").map(|()| targets);
            }
            target = self.suffixed_expression()?;
            if let Local(local) = target {
                self.keep_old_value(local, &mut targets)?;
            }
            let limit = (MAX_NESTING - self.nesting) as usize;
            self.check_limit(&self.function, targets.len(), limit, "variables in assignment")?;
        }
    }

    /// Stores happen from right to left, so in `t[i], i = ...` the field needs a copy of `i`.
    fn keep_old_value(&mut self, local: Register, earlier_targets: &mut [Expression]) -> Result<()> {
        let (copy, mut is_needed) = (self.function.first_free, false);
        for target in earlier_targets {
            let Expression::Field(table, key) = target else { continue };
            let key = if let Operand::Register(key) = key { Some(key) } else { None };
            for register in key.into_iter().chain([table]).filter(|register| **register == local) {
                (*register, is_needed) = (copy, true);
            }
        }
        if is_needed {
            self.push(Expression::Local(local))?;
        }
        Ok(())
    }
}
