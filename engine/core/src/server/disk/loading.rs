//! Running the log's increments at a start, a chunk at each step, so that a long log holds up no page.

use borsh::{BorshDeserialize, BorshSerialize};

use super::view::Restart;
use crate::protocol::Input;
use crate::table::{self, Flags};
use crate::{Bytes, ClientId, Server};

/// Clients wait meanwhile.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Loading {
    report: Restart,
    by: Option<ClientId>,
    increment: usize,
    progress: Progress,
}

/// Within one increment.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Progress {
    chunks: usize,
    bytes: u64,
    input: Input,
    db: u8,
    /// The commands of a MULTI whose EXEC has not come yet.
    waiting: Vec<Vec<Bytes>>,
    /// Where the last command that has run ends.
    valid_bytes: u64,
}

impl Loading {
    pub fn new(report: Restart, by: Option<ClientId>) -> Self {
        Self { report, by, increment: 0, progress: Progress::default() }
    }
}

fn is_effect(words: &[Bytes]) -> bool {
    let frames_writes = |name| ["select", "multi", "exec"].contains(&name);
    let writes = Flags::WRITE | Flags::MAY_REPLICATE;
    table::resolve(words).is_ok_and(|command| command.flags.intersects(writes) || frames_writes(command.name))
}

impl Progress {
    /// Returns false at something that is no effect, where the rest is given up.
    fn run_commands(&mut self, server: &mut Server, loader: ClientId) -> bool {
        server.client(loader).db = self.db;
        loop {
            match self.input.next_command(usize::MAX >> 1) {
                Ok(None) => return true,
                Err(_) => return false,
                // A timestamp.
                Ok(Some(words)) if words[0].starts_with(b"#") => {}
                Ok(Some(words)) if is_effect(&words) => self.waiting.push(words),
                Ok(Some(_)) => return false,
            }
            let is_open = match &self.waiting[..] {
                [first, .., last] => first[0].is("MULTI") && !last[0].is("EXEC"),
                only => only.iter().any(|words| words[0].is("MULTI")),
            };
            if !is_open {
                // As in Redis, a command that fails is passed over.
                self.waiting.drain(..).for_each(|words| _ = server.obey(loader, words));
                self.db = server.client(loader).db;
                self.valid_bytes = self.bytes - self.input.size() as u64;
            }
        }
    }
}

impl Server {
    /// Returns whether a start was under way.
    #[inline]
    pub(in crate::server) fn step_loading(&mut self) -> bool {
        self.state.disk.is_loading() && self.load_chunk()
    }

    fn load_chunk(&mut self) -> bool {
        let Some(mut loading) = self.state.disk.run.loading.take() else { return false };
        let (increments, progress) = (&self.state.disk.log.increments, &mut loading.progress);
        let chunk = increments.get(loading.increment).and_then(|it| it.chunks.get(progress.chunks)).cloned();
        let mut is_sound = true;
        if let Some(chunk) = chunk {
            progress.input.push(&chunk);
            (progress.chunks, progress.bytes) = (progress.chunks + 1, progress.bytes + chunk.len() as u64);
            self.charge_bytes(chunk.len());
            // As in Redis, INFO does not count these commands.
            let stats = std::mem::take(&mut self.state.stats);
            self.with_loader(&mut |server, loader| is_sound = progress.run_commands(server, loader));
            self.state.stats = stats;
        }
        let increments = &mut self.state.disk.log.increments;
        if let Some(increment) = increments.get_mut(loading.increment)
            && (!is_sound || progress.bytes == increment.bytes)
        {
            // A command that was cut off, and a MULTI without its EXEC, are dropped from the file too.
            if progress.valid_bytes < increment.bytes {
                increment.cut_at(progress.valid_bytes);
            }
            (loading.increment, loading.progress) = (loading.increment + 1, Progress::default());
        }
        if loading.increment < increments.len() {
            self.state.disk.run.loading = Some(loading);
        } else {
            self.finish_start(loading.report, loading.by);
        }
        true
    }
}
