//! Functions, blocks and the variables in them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Parser, operands::Expression};
use crate::{
    compiler::{
        Result,
        ir::{Capture, Constant, ConstantId, Function, Label, LocalFunctionId, Op, Reach, Register, Source},
        token::Token,
    },
    runtime::sites::Name,
};

const MAX_LOCALS: usize = 200;
const MAX_UPVALUES: usize = 60;
/// A function takes about as much memory as this many instructions.
const FUNCTION_WEIGHT: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Variable {
    /// How many functions enclose the one that declares it.
    level: usize,
    register: Register,
    function: Option<LocalFunctionId>,
}

#[derive(Default)]
pub struct OpenFunction {
    pub ir: Function,
    /// Where it is defined. The main function has no line.
    pub line: Option<u32>,
    pub is_vararg: bool,
    /// The locals in scope. Each lives in the register of its index.
    pub locals: Vec<Rc<[u8]>>,
    /// Where the symbols of a traced chunk have the locals of the last point.
    pub noted_locals: Vec<u32>,
    pub upvalues: Vec<(Rc<[u8]>, Variable)>,
    pub blocks: Vec<Block>,
    pub first_free: Register,
    /// For each temporary register, the variable that its value came from.
    pub origins: Vec<Option<Name>>,
    pub constant_ids: FxHashMap<Constant, ConstantId>,
}

impl OpenFunction {
    pub fn main() -> Self {
        OpenFunction { is_vararg: true, ..OpenFunction::default() }
    }

    pub fn first_temporary(&self) -> Register {
        self.locals.len() as Register
    }
}

pub struct Block {
    pub first_local: Register,
    pub has_captured_local: bool,
    /// Where `break` goes, if this is a loop.
    pub exit: Option<Label>,
}

impl Parser<'_> {
    pub(super) fn enter_block(&mut self, exit: Option<Label>) {
        let first_local = self.function.first_temporary();
        self.function.blocks.push(Block { first_local, has_captured_local: false, exit });
    }

    pub(super) fn leave_block(&mut self) -> Result<()> {
        let block = self.function.blocks.pop().expect("a block was entered");
        self.forget_locals_from(block.first_local);
        if block.has_captured_local {
            self.emit(Op::Close(block.first_local))?;
        }
        block.exit.map_or(Ok(()), |exit| self.emit(Op::Label(exit)))
    }

    fn forget_locals_from(&mut self, first: Register) {
        for name in self.function.locals.drain(usize::from(first)..) {
            self.variables.get_mut(&name).and_then(Vec::pop);
        }
        self.function.first_free = first;
    }

    /// Adds a name to a list of locals that will come into scope together.
    pub(super) fn declare(&self, names: &mut Vec<Rc<[u8]>>, name: impl Into<Rc<[u8]>>) -> Result<()> {
        names.push(name.into());
        self.check_limit(
            &self.function,
            self.function.locals.len() + names.len(),
            MAX_LOCALS,
            "local variables",
        )
    }

    pub(super) fn declare_next(&mut self, names: &mut Vec<Rc<[u8]>>) -> Result<()> {
        let name = self.name()?;
        self.declare(names, name)
    }

    pub(super) fn bring_into_scope(&mut self, names: impl IntoIterator<Item = Rc<[u8]>>) {
        for name in names {
            let variable = Variable {
                level: self.enclosing.len(),
                register: self.function.first_temporary(),
                function: None,
            };
            self.variables.entry(name.clone()).or_default().push(variable);
            self.function.locals.push(name);
        }
    }

    /// Brings the variable of a `local function` into scope.
    pub(super) fn bring_function_into_scope(&mut self, name: Rc<[u8]>) -> LocalFunctionId {
        let id = self.is_only_called.len() as LocalFunctionId;
        self.is_only_called.push(true);
        self.bring_into_scope([name.clone()]);
        if let Some(variable) = self.variables.get_mut(&name).and_then(|variables| variables.last_mut()) {
            variable.function = Some(id);
        }
        id
    }

    /// Also gives the local function that is about to be called, if the variable was declared as one.
    pub(super) fn variable(&mut self) -> Result<(Expression, Option<LocalFunctionId>)> {
        let name = self.name()?;
        let Some(variable) = self.variables.get(&name).and_then(|variables| variables.last()).copied() else {
            self.reach = self.reach.max(Reach::through_global(&name));
            return Ok((Expression::Global(self.constant(Constant::String(name))), None));
        };
        let callee = variable.function.filter(|_| self.peek() == "(");
        if let (Some(id), None) = (variable.function, callee) {
            self.is_only_called[id as usize] = false;
        }
        if variable.level == self.enclosing.len() {
            return Ok((Expression::Local(variable.register), callee));
        }
        Ok((Expression::Upvalue(self.upvalue(self.enclosing.len(), &name, variable)?), callee))
    }

    fn function_at(&mut self, level: usize) -> &mut OpenFunction {
        self.enclosing.get_mut(level).unwrap_or(&mut self.function)
    }

    /// The index of an outer variable among the upvalues of the function at `level`.
    fn upvalue(&mut self, level: usize, name: &Rc<[u8]>, variable: Variable) -> Result<u8> {
        if let Some(index) = self.function_at(level).upvalues.iter().position(|(_, known)| *known == variable)
        {
            return Ok(index as u8);
        }
        let capture = if variable.level + 1 == level {
            let mut blocks = self.function_at(variable.level).blocks.iter_mut();
            if let Some(block) = blocks.rfind(|block| block.first_local <= variable.register) {
                block.has_captured_local = true;
            }
            Capture::Register(variable.register)
        } else {
            Capture::Upvalue(self.upvalue(level - 1, name, variable)?)
        };
        let function = self.function_at(level);
        function.upvalues.push((name.clone(), variable));
        function.ir.upvalues.push(capture);
        let function = self.enclosing.get(level).unwrap_or(&self.function);
        self.check_limit(function, function.upvalues.len(), MAX_UPVALUES, "upvalues")?;
        Ok(function.upvalues.len() as u8 - 1)
    }

    pub(super) fn note_assignment_to_upvalue(&mut self, index: u8) {
        let variable = self.function.upvalues[usize::from(index)].1;
        self.function_at(variable.level).ir.shared_registers.set(variable.register, true);
    }

    /// A function from its parameters to its `end`.
    pub(super) fn function_body(&mut self, is_method: bool, line: u32) -> Result<Expression> {
        self.open_function(line);
        self.parameters(is_method)?;
        self.statements()?;
        self.closing_point();
        self.expect_closing("end", "function", line)?;
        self.close_function()?;
        let children = &mut self.function.ir.children;
        children.push(self.finished.len() - 1);
        let closure = Source::Closure(children.len() as u32 - 1);
        Ok(self.computed(closure))
    }

    fn open_function(&mut self, line: u32) {
        self.instructions += FUNCTION_WEIGHT;
        self.enclosing.push(std::mem::take(&mut self.function));
        self.function.line = Some(line);
    }

    pub(super) fn close_function(&mut self) -> Result<()> {
        self.emit(Op::Return { first: 0, count: Some(0) })?;
        self.forget_locals_from(0);
        self.outline_function();
        let parent = self.enclosing.pop().unwrap_or_default();
        self.finished.push(std::mem::replace(&mut self.function, parent).ir);
        Ok(())
    }

    fn parameters(&mut self, is_method: bool) -> Result<()> {
        let mut names = Vec::new();
        self.expect("(")?;
        if is_method {
            self.declare(&mut names, *b"self")?;
        }
        let mut has_more = self.peek() != ")";
        while has_more {
            if self.accept("...")? {
                self.declare(&mut names, *b"arg")?;
                self.function.is_vararg = true;
                break;
            }
            if !matches!(self.lexer.token, Token::Name(_)) {
                return Err(self.lexer.error_at_token("<name> or '...' expected"));
            }
            self.declare_next(&mut names)?;
            has_more = self.accept(",")?;
        }
        self.function.ir.parameters = names.len() as u8 - u8::from(self.function.is_vararg);
        self.function.ir.packs_arguments = self.function.is_vararg;
        self.function.ir.has_arg_variable = self.function.is_vararg;
        self.reserve(names.len())?;
        self.bring_into_scope(names);
        self.expect(")")
    }
}
