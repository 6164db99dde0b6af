//! A stretch of traffic as a transcript. Its set-up makes the data and the connections as they stood before it.

use std::collections::{BTreeMap, VecDeque};

use resplay_core::secrets::is_secret_setting;
use resplay_core::{Bytes, ClientId, Millis};
use serde::Serialize;

use super::passwords::Passwords;
use super::traffic::{Kind, Row};
use super::{Follower, Past};
use crate::cli::{Files, MAX_NAME_CHARS};
use crate::lab::{Lab, TerminalId, limits};
use crate::transcript::{Action, Control, Point, stringify};

/// With more terminals than the page offers, those that have disconnected are removed.
const KEPT_TERMINALS: usize = 12;
/// It leaves room for a number.
const NAME_CHARS: usize = MAX_NAME_CHARS - 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ExcerptError {
    /// The history has moved on.
    Gone,
    /// The data before the stretch does not fit in a transcript.
    TooMuchData,
    TooLong,
    TooManyClients,
}

impl Follower {
    /// The steps up to `last`, from the one that `past` has arrived [before](Self::before_step).
    pub fn excerpt(&mut self, lab: &Lab, past: &Past, last: u64) -> Result<String, ExcerptError> {
        let traffic = &mut self.traffic;
        let first = traffic.place_of_step(past.tracker.steps + 1).ok_or(ExcerptError::Gone)?;
        let end = traffic.place_of_step(last).filter(|&at| at >= first).ok_or(ExcerptError::Gone)?;
        let rows = || traffic.rows.range(first..=end);

        // A connection is known by its last name, since it gives that only after it has connected.
        let mut names: BTreeMap<TerminalId, &str> = BTreeMap::new();
        let acts = |row: &&Row| row.is_step && matches!(row.kind, Kind::Command { .. });
        names.extend(rows().filter(acts).filter_map(Row::who).map(|who| (who.terminal, &*who.name)));
        let typed = lab.state.terminals.iter().filter_map(|it| Some((it.id, it.client()?, &*it.name)));
        let programs = past.tracker.programs().map(|(it, _)| (it.terminal, it.client, &*it.name));
        let mut earlier = Vec::new();
        for (terminal, client, name) in typed.chain(programs) {
            let Some(recipe) = lab.server().recipe_for(client) else { continue };
            if recipe.is_engaged || names.contains_key(&terminal) {
                earlier.push((terminal, Some(client), *names.entry(terminal).or_insert(name)));
            }
        }

        let is_named = |sha: &Bytes| {
            rows().any(|row| matches!(&row.kind, Kind::Command { words, .. } if words.iter().any(|word| word.eq_ignore_ascii_case(sha))))
        };
        let mut excerpt = Excerpt::new(&mut traffic.passwords);
        let start = excerpt.set_up(lab, &earlier, is_named)?;
        for row in rows() {
            excerpt.add_row(row, &names)?;
        }
        excerpt.wait_until(traffic.rows[end].after.now);
        Ok(stringify::heading(0, start, true) + &excerpt.text)
    }
}

pub struct Excerpt<'a> {
    passwords: &'a mut Passwords,
    text: String,
    now: Millis,
    /// The terminals that the transcript has by now.
    terminals: BTreeMap<TerminalId, String>,
    disconnected: VecDeque<TerminalId>,
    is_amid_script: bool,
}

impl<'a> Excerpt<'a> {
    pub fn new(passwords: &'a mut Passwords) -> Self {
        let (terminals, disconnected) = Default::default();
        Self { passwords, text: String::new(), now: 0, terminals, disconnected, is_amid_script: false }
    }

    /// The lab as it is with its own terminals alone: when the transcript starts, and its text below the heading.
    pub fn of_terminals(&mut self, lab: &Lab) -> Result<(Millis, String), ExcerptError> {
        let terminals: Vec<_> =
            lab.state.terminals.iter().map(|it| (it.id, it.client(), &*it.name)).collect();
        Ok((self.set_up(lab, &terminals, |_| true)?, std::mem::take(&mut self.text)))
    }

    /// Returns when the transcript starts. That is earlier than the lab's time if a client is blocked, so that it
    /// times out when it really did.
    fn set_up(
        &mut self,
        lab: &Lab,
        clients: &[(TerminalId, Option<ClientId>, &str)],
        needs_script: impl Fn(&Bytes) -> bool,
    ) -> Result<Millis, ExcerptError> {
        let recipe = match lab.state.loaded {
            Some(_) => lab.server().recipe_without_data(),
            None => lab.server().recipe(limits::TRANSCRIPT_BYTES as u64).ok_or(ExcerptError::TooMuchData)?,
        };
        let mut recipes = Vec::new();
        for &(terminal, client, name) in clients {
            let name = self.name_of(terminal, name)?;
            self.act(Action::Clients(vec![name.clone()]));
            recipes.extend(
                client.and_then(|client| lab.server().recipe_for(client)).map(|recipe| (name, recipe)),
            );
        }
        recipes.sort_by_key(|(_, recipe)| recipe.blocked_since);
        let start = recipes
            .iter()
            .find_map(|(_, recipe)| recipe.blocked_since)
            .unwrap_or(Millis::MAX)
            .min(lab.state.now);
        self.now = start;

        if let Some(snapshot) = &lab.state.loaded {
            self.text += "# Real data is left out: this starts from the file, without what was written before the first step.\n";
            self.act(Action::Load(snapshot.clone()));
        }
        let (clients, setup) = (std::mem::take(&mut self.text), self.free_name("setup"));
        let scripts = recipe.scripts.into_iter().filter(|(sha, _)| needs_script(sha));
        for command in recipe
            .data
            .into_iter()
            .chain(scripts.map(|(_, source)| vec!["SCRIPT".into(), "LOAD".into(), source]))
        {
            self.send(&setup, &command);
        }
        let needs_setup = !self.text.is_empty() || !recipe.settings.is_empty();
        for (name, recipe) in recipes {
            self.wait_until(recipe.blocked_since.unwrap_or(start));
            for mut command in recipe.commands {
                self.passwords.hide_in_command(&mut command);
                self.send(&name, &command);
            }
        }
        self.wait_until(lab.state.now);
        for (name, value) in recipe.settings {
            let value =
                if is_secret_setting(name.as_bytes()) { self.passwords.stand_in(&value) } else { value };
            self.send(&setup, &["CONFIG".into(), "SET".into(), name.into(), value]);
        }
        if needs_setup {
            self.act(Action::Control { client: setup, control: Control::Remove });
        }
        self.text =
            if self.text.is_empty() { clients } else { format!("{clients}@setup\n{}@end\n", self.text) };
        self.check_size().map(|()| start).map_err(|_| ExcerptError::TooMuchData)
    }

    fn add_row(&mut self, row: &Row, names: &BTreeMap<TerminalId, &str>) -> Result<(), ExcerptError> {
        let Some((who, name)) = row.who().and_then(|who| Some((who, names.get(&who.terminal)?))) else {
            return Ok(());
        };
        match &row.kind {
            Kind::Command { words, .. } if row.is_step || changes_connection(words) => {
                self.reach(row);
                let name = self.name_of(who.terminal, name)?;
                self.send(&name, words);
            }
            Kind::Closed { .. } => {
                let Some(client) = self.terminals.get(&who.terminal).cloned() else { return Ok(()) };
                self.reach(row);
                self.act(Action::Control { client, control: Control::Disconnect });
                self.disconnected.extend(Some(who.terminal).filter(|_| !who.is_typed));
            }
            _ => {}
        }
        self.check_size()
    }

    /// Ends the step before where the server stood when it came to this row.
    fn reach(&mut self, row: &Row) {
        let is_amid_script =
            row.is_amid_script && (self.is_amid_script || matches!(row.kind, Kind::Command { .. }));
        if std::mem::replace(&mut self.is_amid_script, is_amid_script) != is_amid_script {
            self.act(Action::Until(if is_amid_script { Point::Busy } else { Point::Idle }));
        }
        self.wait_until(row.before.now);
    }

    fn wait_until(&mut self, time: Millis) {
        if time > self.now {
            self.act(Action::Wait(time - self.now));
            self.now = time;
        }
    }

    fn name_of(&mut self, terminal: TerminalId, wanted: &str) -> Result<String, ExcerptError> {
        if let Some(name) = self.terminals.get(&terminal) {
            return Ok(name.clone());
        }
        if self.terminals.len() >= KEPT_TERMINALS
            && let Some(client) = self.disconnected.pop_front().and_then(|gone| self.terminals.remove(&gone))
        {
            self.act(Action::Control { client, control: Control::Remove });
        }
        // One is kept for the set-up.
        if self.terminals.len() + 1 == limits::TERMINALS {
            return Err(ExcerptError::TooManyClients);
        }
        let name = self.free_name(wanted);
        self.terminals.insert(terminal, name.clone());
        Ok(name)
    }

    fn free_name(&self, wanted: &str) -> String {
        let usable = |character: char| {
            if character.is_alphanumeric() || "_.".contains(character) { character } else { '-' }
        };
        let whole: String =
            wanted.chars().skip_while(|character| !character.is_alphanumeric()).map(usable).collect();
        let short: String =
            if whole.is_empty() { "client".into() } else { whole.chars().take(NAME_CHARS).collect() };
        let mut candidates =
            [whole].into_iter().chain([short.clone()]).chain((2..).map(|number| format!("{short}-{number}")));
        let is_free = |name: &String| {
            crate::cli::is_usable_name(name)
                && self.terminals.values().all(|taken| taken.to_lowercase() != name.to_lowercase())
        };
        candidates.find(is_free).expect("there is no end to the candidates")
    }

    fn send(&mut self, client: &str, command: &[Bytes]) {
        self.text += &stringify::line(client, &stringify::command(command), &Files::new());
    }

    fn act(&mut self, action: Action) {
        self.text += &stringify::action(&action);
    }

    /// It leaves room for the heading.
    fn check_size(&self) -> Result<(), ExcerptError> {
        if self.text.len() + 100 > limits::TRANSCRIPT_BYTES { Err(ExcerptError::TooLong) } else { Ok(()) }
    }
}

/// The part of a handshake that later replies depend on.
fn changes_connection(words: &[Bytes]) -> bool {
    ["hello", "auth", "select"].iter().any(|name| words[0].is(name))
        || (words[0].is("client") && words.get(1).is_some_and(|word| word.is("setname")))
}
