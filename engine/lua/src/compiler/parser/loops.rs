//! `while`, `repeat`, both kinds of `for`, and `break`.

use std::rc::Rc;

use super::{Parser, operands::Expression};
use crate::compiler::{
    Result,
    ir::{Label, Op},
};

/// The hidden locals of each `for`. They count towards the limit, and a message can name one.
const NUMERIC_STATE: [&str; 3] = ["(for index)", "(for limit)", "(for step)"];
const GENERIC_STATE: [&str; 3] = ["(for generator)", "(for state)", "(for control)"];

impl Parser<'_> {
    /// Opens the block that `break` leaves, and returns the label of its end.
    fn enter_loop(&mut self, line: u32) -> Result<Label> {
        self.emit_on_line(Op::EnterLoop, line)?;
        let exit = self.new_label();
        self.enter_block(Some(exit));
        Ok(exit)
    }

    fn loop_head(&mut self) -> Result<Label> {
        let head = self.new_label();
        self.emit(Op::LoopHead(head))?;
        Ok(head)
    }

    pub(super) fn while_loop(&mut self, line: u32) -> Result<()> {
        let (exit, head) = (self.enter_loop(line)?, self.loop_head()?);
        self.loop_point(line);
        let condition = self.expression()?;
        self.jump_unless(condition, exit)?;
        self.expect("do")?;
        self.block()?;
        self.emit(Op::Jump(head))?;
        self.expect_closing("end", "while", line)?;
        self.leave_block()
    }

    /// The condition can see the body's locals.
    pub(super) fn repeat_loop(&mut self, line: u32) -> Result<()> {
        self.enter_loop(line)?;
        let head = self.loop_head()?;
        self.enter_block(None);
        self.statements()?;
        self.loop_point(self.lexer.line);
        self.expect_closing("until", "repeat", line)?;
        let condition = self.expression()?;
        let value = self.register(condition)?;
        self.leave_block()?;
        self.emit(Op::JumpIfTruthy { value, is_negated: true, target: head })?;
        self.leave_block()
    }

    pub(super) fn for_loop(&mut self, line: u32) -> Result<()> {
        self.enter_loop(line)?;
        let first_name = self.name()?;
        match self.peek() {
            "=" => self.numeric_for(first_name, line)?,
            "," | "in" => self.generic_for(first_name, line)?,
            _ => return Err(self.lexer.error_at_token("'=' or 'in' expected")),
        }
        self.expect_closing("end", "for", line)?;
        self.leave_block()
    }

    fn declare_loop(&self, state: [&str; 3], first_name: Rc<[u8]>) -> Result<Vec<Rc<[u8]>>> {
        let mut names = state.map(|name| name.as_bytes().into()).to_vec();
        self.declare(&mut names, first_name)?;
        Ok(names)
    }

    fn numeric_for(&mut self, name: Rc<[u8]>, for_line: u32) -> Result<()> {
        let (names, state) = (self.declare_loop(NUMERIC_STATE, name)?, self.function.first_free);
        for separator in ["=", ","] {
            self.expect(separator)?;
            let bound = self.expression()?;
            self.push(bound)?;
        }
        let step = if self.accept(",")? { self.expression()? } else { Expression::Number(1.0) };
        let is_by_ones = matches!(step, Expression::Number(1.0));
        self.push(step)?;
        self.expect("do")?;
        self.emit(Op::PrepareCount { state, is_by_ones })?;
        let body = self.for_body(names, for_line)?;
        self.emit(Op::Count { state, is_by_ones, body })
    }

    fn generic_for(&mut self, first_name: Rc<[u8]>, for_line: u32) -> Result<()> {
        let (mut names, state) = (self.declare_loop(GENERIC_STATE, first_name)?, self.function.first_free);
        while self.accept(",")? {
            self.declare_next(&mut names)?;
        }
        self.expect("in")?;
        let line = self.lexer.line;
        let values = self.expression_list()?;
        self.push_exactly(GENERIC_STATE.len(), values)?;
        self.make_room(GENERIC_STATE.len())?;
        self.expect("do")?;
        let variables = (names.len() - GENERIC_STATE.len()) as u8;
        let body = self.for_body(names, for_line)?;
        self.emit_on_line(Op::Iterate { state, variables, body }, line)
    }

    /// The test comes after the body, so the loop starts by jumping to it. Returns the body's label.
    fn for_body(&mut self, mut names: Vec<Rc<[u8]>>, for_line: u32) -> Result<Label> {
        self.bring_into_scope(names.drain(..GENERIC_STATE.len()));
        let test = self.new_label();
        self.emit(Op::Jump(test))?;
        let body = self.loop_head()?;
        self.enter_block(None);
        self.reserve(names.len())?;
        self.bring_into_scope(names);
        self.statements()?;
        self.leave_block()?;
        self.loop_point(for_line);
        self.emit(Op::Label(test))?;
        Ok(body)
    }

    pub(super) fn break_statement(&mut self) -> Result<()> {
        let blocks = &self.function.blocks;
        let Some((depth, exit)) =
            blocks.iter().enumerate().rev().find_map(|(depth, block)| Some((depth, block.exit?)))
        else {
            return Err(self.lexer.error_at_token("no loop to break"));
        };
        if blocks[depth..].iter().any(|block| block.has_captured_local) {
            self.emit(Op::Close(blocks[depth].first_local))?;
        }
        self.emit(Op::Jump(exit))
    }
}
