//! What the compiler notes about a traced chunk.

use std::rc::Rc;

#[derive(Default)]
pub struct Symbols {
    pub points: Vec<Point>,
    pub locals: Vec<Local>,
    /// In the order of the program's functions.
    pub functions: Vec<Outline>,
    /// The sites after which the calling function is gone.
    pub tail_calls: Vec<u32>,
}

/// A place between statements, where a run can stop.
pub struct Point {
    pub line: u32,
    /// A loop comes round here, which is a step even if the line stays the same.
    pub repeats: bool,
    /// The last local in scope.
    pub local: Option<u32>,
}

/// Scopes share their outer parts, so that the table grows only as the source does.
pub struct Local {
    pub name: Rc<[u8]>,
    pub register: u8,
    pub previous: Option<u32>,
}

pub struct Outline {
    /// Where it is defined. The main function has no line.
    pub line: Option<u32>,
    pub upvalues: Vec<Rc<[u8]>>,
}
