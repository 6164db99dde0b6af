//! The places where a debugger can stop. In a chunk that is not traced, nothing here does anything.

use super::Parser;
use crate::{
    compiler::ir::{Instruction, Op},
    debug::symbols::{Local, Outline, Point},
};

impl Parser<'_> {
    /// Before the code that starts at the current token.
    pub(super) fn point(&mut self) {
        self.point_on_line(self.lexer.line, false);
    }

    pub(super) fn loop_point(&mut self, line: u32) {
        self.point_on_line(line, true);
    }

    /// At a function's `end`, if a run can get there.
    pub(super) fn closing_point(&mut self) {
        if !matches!(
            self.function.ir.code.last(),
            Some(Instruction { op: Op::Return { .. } | Op::TailCall { .. }, .. })
        ) {
            self.point();
        }
    }

    fn point_on_line(&mut self, line: u32, repeats: bool) {
        let Some(symbols) = &mut self.symbols else { return };
        let (names, noted) = (&self.function.locals, &mut self.function.noted_locals);
        let is_same = |(name, number): &(_, &u32)| *name == &symbols.locals[**number as usize].name;
        noted.truncate(names.iter().zip(&*noted).take_while(is_same).count());
        for name in &names[noted.len()..] {
            let (register, previous) = (noted.len() as u8, noted.last().copied());
            noted.push(symbols.locals.len() as u32);
            symbols.locals.push(Local { name: name.clone(), register, previous });
        }
        self.function.ir.code.push(Instruction { op: Op::Point, site: symbols.points.len() as u32 });
        symbols.points.push(Point { line, repeats, local: noted.last().copied() });
    }

    pub(super) fn outline_function(&mut self) {
        let (Some(symbols), function) = (&mut self.symbols, &self.function) else { return };
        let tail_calls = function.ir.code.iter().filter(|it| matches!(it.op, Op::TailCall { .. }));
        symbols.tail_calls.extend(tail_calls.map(|it| it.site));
        let upvalues = function.upvalues.iter().map(|(name, _)| name.clone()).collect();
        symbols.functions.push(Outline { line: function.line, upvalues });
    }
}
