//! Register code with Lua 5.1's meaning: what the parser writes and `lower` reads.

use std::rc::Rc;

use crate::{
    debug::symbols::Symbols,
    runtime::{operators::Arithmetic, sites::Site},
};

pub type Register = u8;
pub type Label = usize;
/// An index into [`Function::constants`].
pub type ConstantId = u32;
/// How many values there are in a row of registers. `None` is as many as the last call or `...` gave.
pub type Count = Option<u8>;

/// Numbers the functions that `local function` declares, from 0.
pub type LocalFunctionId = u32;

/// What a chunk can come to meet as it runs. Globals are read-only, so that depends on which ones it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Its own functions, native ones, and tables with no metamethods for operators.
    OwnCode,
    /// Also tables with any metamethods.
    Metatables,
    /// Also the functions of other chunks.
    OtherChunks,
}

impl Reach {
    pub fn through_global(name: &[u8]) -> Self {
        match name {
            b"_G" | b"load" | b"loadstring" => Self::OtherChunks,
            b"setmetatable" => Self::Metatables,
            _ => Self::OwnCode,
        }
    }
}

pub struct Program {
    /// Inner functions come before their parents, so the last is the main one.
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    pub reach: Reach,
    /// For each [`LocalFunctionId`], whether every mention of its variable is a call.
    pub is_only_called: Vec<bool>,
    /// Only a traced chunk has them.
    pub symbols: Option<Symbols>,
}

#[derive(Default)]
pub struct Function {
    pub id: Option<LocalFunctionId>,
    pub parameters: u8,
    /// An inner function that takes `...` has a local `arg` after its parameters.
    pub has_arg_variable: bool,
    /// `arg` is a table of the extra arguments if the function never mentions `...`, and else nil.
    pub packs_arguments: bool,
    pub registers: u8,
    pub labels: usize,
    pub constants: Vec<Constant>,
    pub upvalues: Vec<Capture>,
    /// Indices into [`Program::functions`].
    pub children: Vec<usize>,
    /// Registers that an inner function assigns to.
    pub shared_registers: RegisterSet,
    pub code: Vec<Instruction>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Constant {
    Nil,
    Boolean(bool),
    /// The bits of an `f64`.
    Number(u64),
    String(Rc<[u8]>),
}

/// Where the parent function has an upvalue.
#[derive(Clone, Copy)]
pub enum Capture {
    Register(Register),
    Upvalue(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Register(Register),
    Constant(ConstantId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Less,
    LessEqual,
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub relation: Relation,
    pub left: Operand,
    pub right: Operand,
    pub is_negated: bool,
}

/// A way to get one value.
#[derive(Clone, Copy)]
pub enum Source {
    Copy(Operand),
    Boolean(bool),
    Upvalue(u8),
    Global(ConstantId),
    Index(Register, Operand),
    Arithmetic(Arithmetic, Operand, Operand),
    Compare(Comparison),
    Negate(Register),
    Not(Register),
    Length(Register),
    /// These are the topmost registers in use.
    Concatenate {
        first: Register,
        last: Register,
    },
    NewTable {
        items: u32,
        fields: u32,
    },
    /// An index into [`Function::children`].
    Closure(u32),
    FirstVararg,
}

#[derive(Clone, Copy)]
pub enum Op {
    Set(Register, Source),
    SetNil {
        first: Register,
        count: u8,
    },
    SetVarargs {
        first: Register,
        count: Count,
    },
    SetUpvalue(u8, Register),
    /// Globals are read-only, so this only raises.
    SetGlobal,
    Assign {
        table: Register,
        key: Operand,
        value: Operand,
    },
    /// Stores the registers after the table as its items, following those already `stored`.
    StoreItems {
        table: Register,
        count: Count,
        stored: u32,
    },
    /// The arguments follow the function. The results replace it.
    Call {
        function: Register,
        arguments: Count,
        results: Count,
        /// The function that was declared with the variable that is called.
        callee: Option<LocalFunctionId>,
    },
    TailCall {
        function: Register,
        arguments: Count,
        callee: Option<LocalFunctionId>,
    },
    Return {
        first: Register,
        count: Count,
    },
    /// Where a debugger can stop. In place of a site it has an index into [`Symbols::points`].
    Point,
    /// Closes the upvalues of this register and those above it.
    Close(Register),
    /// Notes the line, so that a run stopped in a loop that calls nothing is placed in that loop.
    EnterLoop,
    /// The target of jumps from earlier code.
    Label(Label),
    /// The target of exactly one jump, from later code.
    LoopHead(Label),
    Jump(Label),
    JumpIfTruthy {
        value: Register,
        is_negated: bool,
        target: Label,
    },
    JumpIf(Comparison, Label),
    /// A numeric `for` holds its counter, limit and step in three registers. Its variable follows.
    PrepareCount {
        state: Register,
        /// The step is the constant 1.
        is_by_ones: bool,
    },
    Count {
        state: Register,
        is_by_ones: bool,
        body: Label,
    },
    /// A generic `for` holds its iterator, state and control value in the same way.
    Iterate {
        state: Register,
        variables: u8,
        body: Label,
    },
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub op: Op,
    /// An index into [`Program::sites`], if the instruction can fail.
    pub site: u32,
}

/// A set of the lowest 128 registers. Higher ones are too rare to be worth tracking.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RegisterSet(pub u128);

impl RegisterSet {
    fn bit(register: Register) -> u128 {
        1_u128.checked_shl(register.into()).unwrap_or(0)
    }

    pub fn contains(self, register: Register) -> bool {
        self.0 & Self::bit(register) != 0
    }

    pub fn set(&mut self, register: Register, is_member: bool) {
        self.0 = self.0 & !Self::bit(register) | if is_member { Self::bit(register) } else { 0 };
    }

    pub fn remove_from(&mut self, first: Register) {
        self.0 &= Self::bit(first).wrapping_sub(1);
    }
}
