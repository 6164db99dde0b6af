//! What error messages need to know about a chunk: its name, its lines and its variables' names.

use std::rc::Rc;

use gc_arena::metrics::Metrics;

use crate::{Context, error::until_nul};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameKind {
    Local,
    Upvalue,
    Global,
    Field,
    Method,
}

/// Where a value came from, as in `attempt to index local 'x'`.
#[derive(Clone)]
pub struct Name {
    pub kind: NameKind,
    pub text: Rc<[u8]>,
}

impl Name {
    pub fn describe(&self) -> Vec<u8> {
        let kind = match self.kind {
            NameKind::Local => "local",
            NameKind::Upvalue => "upvalue",
            NameKind::Global => "global",
            NameKind::Field => "field",
            NameKind::Method => "method",
        };
        [kind.as_bytes(), b" '", until_nul(&self.text), b"'"].concat()
    }
}

/// An instruction that can raise an error or call a function.
pub struct Site {
    pub line: u32,
    pub is_call: bool,
    /// It is a call that stands as a statement.
    pub drops_results: bool,
    /// For a call, the function alone.
    pub operands: Box<[Option<Name>]>,
}

impl Site {
    pub fn operand(&self, index: usize) -> Option<&Name> {
        self.operands.get(index)?.as_ref()
    }

    pub fn callee(&self) -> Option<&Name> {
        self.operand(0).filter(|_| self.is_call)
    }
}

pub struct Chunk {
    pub name: Box<[u8]>,
    pub sites: Vec<Site>,
    /// A chunk lives outside the collector's heap, so it reports its own size.
    metrics: Metrics,
    bytes: usize,
}

impl Chunk {
    pub fn new(ctx: Context, name: &[u8], sites: Vec<Site>) -> Self {
        let site_bytes = |site: &Site| {
            let names =
                site.operands.iter().flatten().map(|name| name.text.len() / Rc::strong_count(&name.text));
            size_of::<Site>() + size_of_val(&*site.operands) + names.sum::<usize>()
        };
        let bytes = name.len() + sites.iter().map(site_bytes).sum::<usize>();
        let metrics = ctx.mutation().metrics().clone();
        metrics.mark_external_allocation(bytes);
        Chunk { name: name.into(), sites, metrics, bytes }
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        self.metrics.mark_external_deallocation(self.bytes);
    }
}

/// A chunk's name as messages show it, in fewer than `room` bytes.
pub fn short_name(name: &[u8], room: usize) -> Vec<u8> {
    match name {
        [b'=', literal @ ..] => literal[..literal.len().min(room - 1)].to_vec(),
        [b'@', file @ ..] if file.len() > room - 8 => [b"...", &file[file.len() - (room - 8)..]].concat(),
        [b'@', file @ ..] => file.to_vec(),
        source => {
            let shown = source.iter().take(room - 17).take_while(|byte| !b"\r\n".contains(byte)).count();
            let ending: &[u8] = if shown < source.len() { b"...\"]" } else { b"\"]" };
            [b"[string \"", &source[..shown], ending].concat()
        }
    }
}
