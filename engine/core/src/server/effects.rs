//! The effects of writes: the commands that bring another copy of the data to the same state.
//!
//! The append-only file and every replica read this one stream. A write that changed something is its own effect, unless
//! its result hangs on chance, on the time or on waiting. Then its handler says what to send instead: SPOP goes as SREM,
//! EXPIRE as PEXPIREAT. A script goes as its writes. `obey.rs` is the other direction.

use super::context::Context;
use super::{Server, State};
use crate::{Bytes, ClientId, memory};

bitflags::bitflags! {
    /// Who gets an effect. The bits are those of `redis.set_repl`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Targets: u8 {
        const AOF = 1;
        const REPLICAS = 2;
    }
}

#[derive(Clone, Debug)]
pub struct Effect {
    /// Absent for MULTI and EXEC, which need no SELECT before them.
    pub db: Option<u8>,
    pub words: Vec<Bytes>,
    /// Absent when the server acted by itself, as on expiry.
    pub by: Option<ClientId>,
    pub targets: Targets,
}

/// The effects of the command, transaction or script that is running. Between those it is empty.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    effects: Vec<Effect>,
    pub bytes: u64,
    /// Those whom a script has left out with `redis.set_repl`.
    pub left_out: Targets,
    /// The running command has said what its effects are.
    is_stated: bool,
    /// The running command is itself an effect, from the append-only file or from a primary.
    pub is_obeyed: bool,
}

impl Unit {
    /// Those readers have got the effects so far in another way.
    pub fn withdraw_from(&mut self, readers: Targets) {
        self.effects.iter_mut().for_each(|effect| effect.targets -= readers);
    }
}

/// The words of an effect, from anything that turns into [`Bytes`]. What follows a `;` is a sequence of more words.
macro_rules! words {
    ($($word:expr),+ $(; $rest:expr)?) => {{
        let words = vec![$($crate::Bytes::from($word)),+];
        $(let words: Vec<_> = words.into_iter().chain($rest.into_iter().map($crate::Bytes::from)).collect();)?
        words
    }};
}
pub(crate) use words;

/// The settings that turn a DEL into an UNLINK.
pub const LAZY_EXPIRY: &str = "lazyfree-lazy-expire";
pub const LAZY_EVICTION: &str = "lazyfree-lazy-eviction";
pub const LAZY_REMOVAL: &str = "lazyfree-lazy-server-del";

/// The place in `argv` of `word`, which is one of its very elements.
pub fn place_in(argv: &[Bytes], word: &Bytes) -> usize {
    argv.iter().position(|other| std::ptr::eq(other, word)).expect("the word is one of the command's")
}

impl State {
    /// Who reads the stream now.
    pub(crate) fn effect_readers(&self) -> Targets {
        let mut readers = Targets::empty();
        readers.set(Targets::AOF, self.disk.run.is_logging);
        readers.set(Targets::REPLICAS, self.replication.history.backlog.is_some() && !self.is_replica());
        readers
    }
}

impl Context<'_> {
    pub fn wants_effects(&self) -> bool {
        !self.server.state.effect_readers().is_empty()
    }

    /// Sends other words in place of the command's own, which `rewrite` is given. A command may have several effects.
    pub fn effect(&mut self, rewrite: impl FnOnce(&[Bytes]) -> Vec<Bytes>) {
        if self.wants_effects() {
            self.add_effect(Targets::all(), rewrite(self.argv));
        }
    }

    /// Sends the removal of a key: as UNLINK if the setting `lazyfree` is on, and else as DEL.
    pub fn removal_effect(&mut self, key: &Bytes, lazyfree: &str) {
        if self.wants_effects() {
            let name = if self.config().is_on(lazyfree) { "UNLINK" } else { "DEL" };
            self.add_effect(Targets::all(), words![name, key]);
        }
    }

    /// Whether the command is itself an effect. Those may combine options that no client may.
    pub fn is_obeying(&self) -> bool {
        self.server.state.unit.is_obeyed
    }

    /// Sends the command as it is, even if it changed no key.
    pub fn force_effect(&mut self, targets: Targets) {
        if self.wants_effects() {
            self.add_effect(targets, self.argv.to_vec());
        }
    }

    /// The command's own words are not sent, whatever it changes.
    pub fn withhold_effect(&mut self) {
        self.server.state.unit.is_stated = true;
    }

    fn add_effect(&mut self, targets: Targets, words: Vec<Bytes>) {
        let state = &mut self.server.state;
        let targets = (targets & state.effect_readers()) - state.unit.left_out;
        state.unit.is_stated = true;
        if !targets.is_empty() {
            state.unit.bytes += memory::command_size(&words) as u64;
            state.unit.effects.push(Effect { db: Some(self.db), words, by: self.by, targets });
        }
    }

    /// It grows with each change to the data.
    pub fn changes(&self) -> u64 {
        self.server.state.disk.last_change()
    }

    /// Returns the count of changes so far, for [`Self::end_command`].
    pub(super) fn begin_command(&mut self) -> u64 {
        self.server.state.unit.is_stated = false;
        self.changes()
    }

    pub(super) fn end_command(&mut self, changes_before: u64) {
        if self.changes() > changes_before {
            self.note_write();
            if !self.server.state.unit.is_stated {
                self.force_effect(Targets::all());
            }
        }
    }
}

impl Server {
    /// A command, transaction, script, expiry or eviction is over. Several effects go as one transaction.
    pub(crate) fn end_unit(&mut self) {
        if self.state.unit.effects.is_empty() {
            return;
        }
        let mut effects = std::mem::take(&mut self.state.unit.effects);
        self.state.unit.bytes = 0;
        if let [_, .., Effect { by, .. }] = effects[..] {
            let bracket = |name| Effect { db: None, words: words![name], by, targets: Targets::all() };
            effects.insert(0, bracket("MULTI"));
            effects.push(bracket("EXEC"));
        }
        self.propagate(&effects);
    }

    /// Each reader takes the effects that have it among their targets, and writes its own SELECTs.
    fn propagate(&mut self, effects: &[Effect]) {
        if self.state.disk.run.is_logging {
            self.state.log_effects(effects, self.outbox.has_listener);
        }
        self.replicate(effects);
    }
}
