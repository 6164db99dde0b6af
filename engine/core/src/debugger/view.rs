//! What the debugger shows at one moment.

use serde::Serialize;

use super::variables::{self, DebugVariable};
use super::{Debugger, Run};
use crate::browse::{KeyQuery, KeySnapshot};
use crate::event::KeyEffect;
use crate::server::scripting::Realm;
use crate::short_reply::clipped;
use crate::{Bytes, Event, ShortReply};

const LISTED_FRAMES: usize = 30;
const LISTED_CALLS: usize = 30;
const LISTED_CHANGES: usize = 4;
const WORD_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DebugPhase {
    Running,
    Stopped,
    Ended,
    /// The script was parked at the ceiling, or CLIENT PAUSE kept it from starting.
    Stuck,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DebugView {
    pub phase: DebugPhase,
    /// How many lines the run has come to.
    pub steps: f64,
    pub instructions: f64,
    pub is_over_budget: bool,
    /// The last move went through so many lines that it stopped by itself.
    pub is_long_move: bool,
    /// Indexed by line.
    pub instructions_by_line: Vec<f64>,
    /// The innermost calls, while it is stopped.
    pub stack: Vec<DebugFrame>,
    pub frame_count: u32,
    pub variables: Vec<DebugVariable>,
    /// The last few, the latest first.
    pub calls: Vec<DebugCall>,
    pub call_count: u32,
    pub reply: Option<ShortReply>,
    pub failed_line: Option<u32>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DebugFrame {
    pub name: Option<String>,
    /// The main function has none.
    pub defined_on: Option<u32>,
    pub line: u32,
}

/// A `redis.call` or, with no reply, a `redis.log`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DebugCall {
    pub line: u32,
    pub command: Vec<String>,
    pub reply: Option<ShortReply>,
    pub changes: Vec<DebugChange>,
    pub change_count: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DebugChange {
    /// Without one, a whole database was emptied or swapped.
    pub key: Option<String>,
    pub db: u8,
    pub effect: KeyEffect,
    /// The key as the call left it.
    pub after: Option<KeySnapshot>,
}

impl Debugger {
    /// The variables are those of `stack[frame]`. `opened` has the paths of the tables whose fields are wanted.
    pub fn view(&mut self, frame: usize, opened: &[String]) -> DebugView {
        let is_long_move = self.is_long_move();
        let run = &mut self.run;
        let phase = match self.goal {
            Some(_) => DebugPhase::Running,
            None if run.reply.is_some() => DebugPhase::Ended,
            None if run.is_stuck => DebugPhase::Stuck,
            None => DebugPhase::Stopped,
        };
        let mut view = DebugView {
            phase,
            steps: run.steps() as f64,
            instructions: run.instructions as f64,
            is_over_budget: run.is_over_budget,
            is_long_move,
            instructions_by_line: Vec::new(),
            stack: Vec::new(),
            frame_count: 0,
            variables: Vec::new(),
            calls: run.calls.iter().cloned().collect(),
            call_count: run.call_count,
            reply: run.reply.as_deref().map(ShortReply::of_resp),
            failed_line: run.failed_line,
        };
        let has_globals = run.realm == Some(Realm::Scripts);
        run.with_lua(|lua| {
            view.instructions_by_line = lua.tracer().fuel_by_line().iter().map(|&fuel| fuel as f64).collect();
            let stack = lua.stack();
            if let Some(frame) = stack.get(frame) {
                view.variables = lua.peek(|| variables::list(lua, frame.depth, has_globals, opened));
            }
            view.frame_count = stack.len() as u32;
            view.stack.extend(stack.into_iter().take(LISTED_FRAMES).map(|frame| DebugFrame {
                name: frame.name.map(|name| clipped(&name, WORD_BYTES)),
                defined_on: frame.defined_on,
                line: frame.line,
            }));
        });
        view
    }
}

impl Run {
    /// A call's changes are reported before the call itself.
    pub(super) fn note(&mut self, event: Event) {
        match event {
            Event::KeyChanged { db, key, effect, .. } => self.note_change(db, Some(&key), effect),
            Event::DatabaseReplaced { db, .. } => self.note_change(db, None, KeyEffect::Changed),
            Event::ScriptCalled { command, reply, line, .. } => self.note_call(&command, Some(reply), line),
            Event::ScriptLogged { message, .. } => self.note_call(&[message], None, None),
            _ => {}
        }
    }

    fn note_change(&mut self, db: u8, key: Option<&Bytes>, effect: KeyEffect) {
        let name = key.map(Bytes::to_string);
        // One command can report a key twice, as SET with EX does.
        if self.changes.iter().any(|change| change.db == db && change.key == name) {
            return;
        }
        self.change_count += 1;
        if self.changes.len() < LISTED_CHANGES {
            let query = KeyQuery { db, names: name.as_slice(), ..KeyQuery::default() };
            let after = self.server.list_keys(&query).keys.pop();
            let effect = if after.is_none() { KeyEffect::Removed } else { effect };
            self.changes.push(DebugChange { key: name, db, effect, after });
        }
    }

    fn note_call(&mut self, words: &[Bytes], reply: Option<ShortReply>, line: Option<u32>) {
        let call = DebugCall {
            line: line.or_else(|| self.with_lua(|lua| lua.tracer().line())).unwrap_or(0),
            command: words.iter().map(|word| clipped(word, WORD_BYTES)).collect(),
            reply,
            changes: std::mem::take(&mut self.changes),
            change_count: std::mem::take(&mut self.change_count),
        };
        self.call_count += 1;
        self.calls.truncate(LISTED_CALLS - 1);
        self.calls.push_front(call);
    }
}
