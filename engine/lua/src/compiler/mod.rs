//! From Lua 5.1 source to piccolo bytecode, in two passes.
//!
//! The `parser` writes register code (`ir`) as it reads, with no syntax tree. That is how 5.1 works,
//! and it shows: in the line that an error names, the order of evaluation and the limits. It also
//! means that a chain such as `a+a+...` needs no recursion. `lower` then turns each instruction into
//! piccolo's own where that cannot fail or differ, and into a call of the runtime elsewhere.

mod ir;
mod lexer;
mod lower;
mod parser;
mod token;

use self::ir::Reach;
use crate::{
    Context, Function,
    debug::symbols::Symbols,
    error::until_nul,
    runtime::sites::{Chunk, short_name},
};

const MAX_SOURCE_BYTES: usize = 32 << 20;
/// The room that a chunk's name has in a syntax error.
const NAME_ROOM: usize = 80;
const FUEL_PER_SOURCE_BYTE: usize = 4;

struct SyntaxError {
    line: u32,
    message: Vec<u8>,
}

/// Boxed, to keep the frames of the recursive parser small.
type Result<T> = std::result::Result<T, Box<SyntaxError>>;

/// Whether a chunk compiles, and no way through it returns a value.
pub fn returns_nothing(source: &[u8]) -> bool {
    let gives_value = |op: &ir::Op| match op {
        ir::Op::Return { count, .. } => *count != Some(0),
        other => matches!(other, ir::Op::TailCall { .. }),
    };
    let main =
        parser::parse(source, 0, Reach::OwnCode, None).ok().and_then(|mut program| program.functions.pop());
    main.is_some_and(|main| !main.code.iter().any(|instruction| gives_value(&instruction.op)))
}

impl<'gc> Context<'gc> {
    /// Compiles a chunk, or gives Lua's message for what is wrong with it. A name such as `@script`
    /// shows in messages as `script`. The host must not hand it a value that another chunk has made.
    pub fn compile(self, source: &[u8], name: &[u8]) -> std::result::Result<Function<'gc>, Vec<u8>> {
        self.compile_with(source, name, 0, Reach::OwnCode, None)
    }

    /// Like [`Self::compile`], for the [`Tracer`](crate::Tracer) to follow. A VM can have only one such chunk.
    pub fn compile_traced(self, source: &[u8], name: &[u8]) -> std::result::Result<Function<'gc>, Vec<u8>> {
        self.compile_with(source, name, 0, Reach::OwnCode, Some(Symbols::default()))
    }

    /// Syntax may nest only as deep as the `nesting` of the running code leaves room for.
    pub(crate) fn compile_nested(
        self,
        source: &[u8],
        name: &[u8],
        nesting: u32,
    ) -> std::result::Result<Function<'gc>, Vec<u8>> {
        self.compile_with(source, name, nesting, Reach::OtherChunks, None)
    }

    fn compile_with(
        self,
        source: &[u8],
        name: &[u8],
        nesting: u32,
        reach: Reach,
        symbols: Option<Symbols>,
    ) -> std::result::Result<Function<'gc>, Vec<u8>> {
        let program = if source.len() > MAX_SOURCE_BYTES {
            let message = format!("chunk has more than {MAX_SOURCE_BYTES} bytes").into_bytes();
            Err(Box::new(SyntaxError { line: 1, message }))
        } else {
            self.charge(200 + source.len() * FUEL_PER_SOURCE_BYTE);
            parser::parse(source, nesting, reach, symbols)
        };
        self.charge_bytes(name.len());
        let name = until_nul(name);
        match program {
            Ok(mut program) => {
                let is_traced = program.symbols.take().map(|symbols| self.start_tracing(symbols)).is_some();
                let chunk = Chunk::new(self, name, std::mem::take(&mut program.sites));
                Ok(lower::lower(self, program, chunk, is_traced))
            }
            Err(error) => {
                let line = format!(":{}: ", error.line).into_bytes();
                Err([short_name(name, NAME_ROOM), line, error.message].concat())
            }
        }
    }
}
