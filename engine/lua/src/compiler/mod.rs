//! From Lua 5.1 source to piccolo bytecode.

use crate::{Context, Function};

impl<'gc> Context<'gc> {
    /// Compiles a chunk, or gives Lua's message for what is wrong with it. A name such as `@script`
    /// shows in messages as `script`.
    pub fn compile(self, source: &[u8], name: &[u8]) -> Result<Function<'gc>, Vec<u8>> {
        self.compile_nested(source, name, 0)
    }

    pub(crate) fn compile_nested(self, _: &[u8], _: &[u8], _nesting: u32) -> Result<Function<'gc>, Vec<u8>> {
        Err(b"there is no compiler yet".to_vec())
    }
}
