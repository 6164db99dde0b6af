//! The starting state: commands for Redis, and lines of Lua such as `db.set('price', 10)` for the database.

use resplay_core::encode_request;

use super::Simulation;
use super::servers::{OWN_COMMANDS, OWN_COMMANDS_CAUSE};
use crate::cli::{Files, Line, Paste};
use crate::race::database::Query;
use crate::race::memo::{Memo, NodeId};
use crate::race::moves::port_of;
use crate::race::program::LuaProgram;
use crate::race::{Fault, Next, Part, limits};
use crate::resp::Token;

impl Simulation {
    pub(super) fn set_up(&mut self, text: &str) -> Result<(), Fault> {
        let paste = Paste::read(text);
        let is_lost = |(index, line): &(usize, &str)| {
            paste.skipped > 0 && line.trim_start().starts_with("db.set(") && !paste.starts.contains(index)
        };
        let lost = text.lines().enumerate().find(is_lost).map(|(index, _)| index);
        if let Some(index) = paste.unprompted.first().copied().or(lost) {
            let cause = "this looks like a command, but lacks a prompt such as the others have";
            return Err(Part::Setup.fault(Some(index as u32 + 1), cause));
        }
        // Each line of it stays where it was, for the sake of its errors.
        let (mut lua, mut lua_line) = (String::new(), 0);
        let mut commands = Vec::new();
        for (command, &index) in paste.commands.iter().zip(&paste.starts) {
            if command.starts_with("db.") {
                lua.extend(["\n".repeat(index.saturating_sub(lua_line)).as_str(), command]);
                lua_line = index + command.matches('\n').count();
                continue;
            }
            self.setup.push(command.clone());
            commands.push((command.as_str(), index));
        }
        self.add_independent_servers()?;
        self.changes_before_setup = std::mem::take(&mut self.changes);
        for server in self.servers_to_set_up() {
            self.set_up_server(server, &commands)?;
        }
        self.fuel_at_start = self.network.fuel_used();
        self.arrange_servers()?;
        if lua.is_empty() { Ok(()) } else { self.set_up_database(&lua) }
    }

    /// Each command has the index of its line.
    fn set_up_server(&mut self, server: usize, commands: &[(&str, usize)]) -> Result<(), Fault> {
        let connection = self.connect(server);
        let fuel_limit = self.network.fuel_used() + limits::BUDGET;
        for &(command, index) in commands {
            let fault = |message: &str| Part::Setup.fault(Some(index as u32 + 1), message);
            let Ok(Line::Send { command, times }) = Line::parse(command, &Files::new()) else {
                return Err(fault("this is not a command, or its quotes do not match"));
            };
            if self.servers.is_some()
                && command.first().is_some_and(|name| OWN_COMMANDS.iter().any(|own| name.is(own)))
            {
                return Err(fault(OWN_COMMANDS_CAUSE));
            }
            for _ in 0..times {
                let reply = self.ask(connection, &encode_request(&command), fuel_limit);
                let reply = reply.ok_or_else(|| fault("this command blocks, or takes too long"))?;
                if let Ok(Token::Error(text)) = Token::read(&mut &*reply) {
                    return Err(fault(&String::from_utf8_lossy(text)));
                }
            }
        }
        self.network.disconnect(port_of(server), connection.id);
        self.work(fuel_limit);
        Ok(())
    }

    fn set_up_database(&mut self, lua: &str) -> Result<(), Fault> {
        let mut program = LuaProgram::new(Part::Setup, "", lua, false, 0)?;
        let (mut memo, mut node) = (Memo::new(), NodeId::default());
        for _ in 0..=limits::STEPS {
            let plan = program.plan(&memo, node)?;
            match &plan.actions[..] {
                [Next::Finish] => return Ok(()),
                [Next::Database(query @ Query::Set(..))] => {
                    node = memo.follow(node, &self.database.run(query))
                }
                _ => {
                    return Err(
                        Part::Setup.fault(plan.line, "the database is filled with db.set(key, value)")
                    );
                }
            }
        }
        Err(Part::Setup.fault(None, &format!("the database starts with {} rows at most", limits::STEPS)))
    }
}
