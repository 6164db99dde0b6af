//! A running script: it advances a step at a time, and each `redis.call` comes out to the server between steps.

use resplay_lua::{Handle, Location, Status, TRACER_PAUSE, Value};

use super::api::{Api, Wish};
use super::budget::Budget;
use super::{Realm, ScriptFlags, from_lua, to_lua};
use crate::error::{Error, Result};
use crate::event::ScriptOutcome;
use crate::protocol::{Protocol, Reply};
use crate::server::ControlContext;
use crate::server::context::{Origin, Sequel};
use crate::server::effects::Targets;
use crate::snapshot::shown;
use crate::table::{self, Command, Flags, Request};
use crate::{Bytes, ClientId, Event, Server, ShortReply};

/// The most instructions in one step. It is fixed, so that where a script can stop does not depend on the host.
const STEP_FUEL: u64 = 4096;
/// With the command's own fuel, about 5.5 microseconds of budget. Redis makes its quickest calls in a third of one, and a
/// page, which draws each, needs all the time that the budget's margin allows.
const FUEL_PER_CALL: u64 = 230;
/// By level. As it is set up by default, Redis drops the first two.
const FUEL_PER_LOG_LINE: [u64; 4] = [20, 20, 200, 200];

/// What EVAL or FCALL asks for.
pub struct Invocation<'a> {
    pub realm: Realm,
    /// The script's SHA or the function's name.
    pub name: Bytes,
    /// That of the script, or of the function's library.
    pub sha: Bytes,
    pub function: Handle,
    pub flags: Option<ScriptFlags>,
    pub is_read_only_command: bool,
    pub keys: &'a [Bytes],
    pub args: &'a [Bytes],
}

pub struct Script {
    pub client: ClientId,
    pub realm: Realm,
    pub name: Bytes,
    pub budget: Budget,
    pub has_written: bool,
    pub killed_by: Option<ClientId>,
    /// The line on which it failed or was ended.
    last_line: Option<u32>,
    db: u8,
    protocol: Protocol,
    is_read_only: bool,
    /// Memory was short when it started. It may still grow the data once it has written, so as not to stop halfway.
    must_not_grow: bool,
}

impl ControlContext<'_> {
    /// Gives the server over to a script, whose result will take the place of the handler's reply.
    pub fn run_script(&mut self, invocation: Invocation) -> Result<Reply> {
        let Invocation { realm, name, sha, function, flags, is_read_only_command, keys, args } = invocation;
        let declares = |flag| flags.is_some_and(|flags: ScriptFlags| flags.intersects(flag));
        if self.server.state.is_stale() && !declares(ScriptFlags::ALLOW_STALE) {
            return Err(Error::PRIMARY_DOWN);
        }
        let must_not_grow = self.server.state.is_out_of_memory()
            && !declares(ScriptFlags::ALLOW_OOM | ScriptFlags::NO_WRITES);
        if flags.is_some() && must_not_grow {
            self.server.state.check_not_out_of_memory()?;
        }
        if flags.is_some() && is_read_only_command && !declares(ScriptFlags::NO_WRITES) {
            return Err(Error::new("ERR Can not execute a script with write flag using *_ro command."));
        }
        let Server { state, machines, .. } = &mut *self.server;
        let started = machines.get(realm).vm.enter(|lua| {
            *lua.carryover() = state.sources.carryover[realm as usize].clone();
            let inputs = [to_lua::input(lua, realm, "KEYS", keys)?, to_lua::input(lua, realm, "ARGV", args)?];
            lua.start(lua.fetch(&function), if realm == Realm::Functions { &inputs } else { &[] });
            Ok(())
        });
        started.map_err(|error: resplay_lua::TableError| format!("ERR {}", error.message()))?;

        let client = self.client_id();
        self.emit(|| Event::ScriptStarted { client, name: name.clone(), sha });
        self.sequel = Some(Sequel::Script(Box::new(Script {
            client,
            realm,
            name,
            budget: Budget::new(&self.server.state),
            has_written: false,
            killed_by: None,
            last_line: None,
            db: self.db,
            protocol: Protocol::Resp2,
            is_read_only: is_read_only_command || declares(ScriptFlags::NO_WRITES),
            must_not_grow,
        })));
        Ok(Reply::Nil)
    }
}

/// Code made by `loadstring` has lines too, but they are not the script's.
pub(super) fn own_line(Location { source, line }: &Location) -> Option<u32> {
    u32::try_from(*line).ok().filter(|_| matches!(&source[..], b"@user_script" | b"@user_function"))
}

impl Server {
    /// Returns the script's reply once it has ended.
    pub(crate) fn step_script(&mut self, script: &mut Script) -> Option<Reply> {
        let (outcome, reply) = match self.enforce_budget(script) {
            Some((outcome, text)) => {
                let vm = &mut self.machines.get(script.realm).vm;
                let location = vm.enter(|lua| lua.location());
                vm.stop();
                script.last_line = own_line(&location);
                (outcome, from_lua::located(text.as_bytes(), &script.name, &location).into())
            }
            None if script.budget.is_parked() => return None,
            None => match self.advance(script)? {
                Ok(reply) => (ScriptOutcome::Returned, reply),
                Err(error) => (ScriptOutcome::Failed, error.into()),
            },
        };
        let machine = self.machines.get(script.realm);
        let carryover = machine.vm.enter(|lua| lua.carryover().clone());
        machine.tidy();
        self.state.sources.carry_over(script.realm, carryover);
        self.state.unit.left_out = Targets::empty();
        let (client, instructions) = (script.client, script.budget.used(&self.state));
        self.outbox.emit(|| Event::ScriptEnded {
            client,
            outcome,
            instructions,
            reply: ShortReply::of(&reply),
            line: script.last_line,
        });
        Some(reply)
    }

    fn advance(&mut self, script: &mut Script) -> Option<Result<Reply>> {
        let vm = &mut self.machines.get(script.realm).vm;
        let before = vm.fuel_used();
        let status = vm.run(STEP_FUEL);
        // A debugger's hook gives back what it cost, some of it to an earlier step.
        let least = if status == Status::HostCall(TRACER_PAUSE) { i64::MIN } else { 1 };
        let spent = (vm.fuel_used() as i64 - before as i64).max(least);
        self.state.fuel_used = self.state.fuel_used.saturating_add_signed(spent);
        match status {
            Status::OutOfFuel => None,
            Status::HostCall(TRACER_PAUSE) => {
                vm.enter(|lua| lua.answer(&[]));
                None
            }
            Status::HostCall(id) => {
                let wish = vm.enter(|lua| Api::numbered(id).serve(lua));
                self.grant(script, wish);
                None
            }
            Status::Finished => {
                let protocol = self.state.clients[&script.client].protocol;
                Some(vm.enter(|lua| {
                    let result = lua.lend_values().first().copied().unwrap_or_default();
                    from_lua::reply(lua, result, script.protocol, protocol)
                }))
            }
            Status::Failed(location) => {
                script.last_line = location.as_ref().and_then(own_line);
                let text = vm.enter(|lua| from_lua::error_text(lua, lua.values().pop().unwrap_or_default()));
                Some(Err(match location {
                    Some(location) => from_lua::located(&text, &script.name, &location),
                    None => text.into(),
                }))
            }
        }
    }

    fn grant(&mut self, script: &mut Script, wish: Wish) {
        let client = script.client;
        match wish {
            Wish::Nothing => {}
            Wish::SetProtocol(protocol) => script.protocol = protocol,
            Wish::SetTargets(targets) => self.state.unit.left_out = !targets,
            Wish::Log { level, message } => {
                self.state.fuel_used += FUEL_PER_LOG_LINE[usize::from(level)];
                self.outbox.emit(|| Event::ScriptLogged { client, level, message })
            }
            Wish::Command { argv, is_protected } => {
                self.state.fuel_used += FUEL_PER_CALL;
                let command = if self.outbox.has_listener { shown(&argv) } else { Vec::new() };
                let reply = match self.admit_from_script(script, &argv) {
                    Ok(command) => {
                        self.call(client, Origin::Script, &mut script.db, Request { command, argv }).0
                    }
                    Err(error) => {
                        self.count_refusal(client, table::resolve(&argv).ok(), &error);
                        error.into()
                    }
                };
                let failed = matches!(reply, Reply::Error(_));
                self.machines.get(script.realm).vm.enter(|lua| {
                    self.outbox.emit(|| Event::ScriptCalled {
                        client,
                        command,
                        reply: ShortReply::of(&reply),
                        line: own_line(&lua.location()),
                    });
                    match to_lua::reply(lua, &reply, script.protocol) {
                        Ok(error @ Value::Table(_)) if failed && !is_protected => lua.raise(error),
                        Ok(value) => lua.answer(&[value]),
                        Err(_) => lua.raise_out_of_memory(),
                    }
                });
            }
        }
    }

    fn admit_from_script(&self, script: &mut Script, argv: &[Bytes]) -> Result<&'static Command> {
        let command =
            table::resolve(argv).map_err(|_| Error::new("ERR Unknown Redis command called from script"))?;
        if !command.accepts(argv.len()) {
            return Err(Error::new("ERR Wrong number of args calling Redis command from script"));
        }
        if command.flags.contains(Flags::NOSCRIPT) {
            return Err(Error::new("ERR This Redis command is not allowed from script"));
        }
        if script.is_read_only && command.flags.intersects(Flags::WRITE | Flags::MAY_REPLICATE) {
            return Err(Error::new("ERR Write commands are not allowed from read-only scripts."));
        }
        if self.state.is_stale() && !command.flags.contains(Flags::STALE) {
            return Err(Error::new("ERR Can not execute the command on a stale replica"));
        }
        if command.flags.contains(Flags::WRITE) {
            self.state.check_takes_writes()?;
        }
        self.state.check_room_for_data(command.flags)?;
        if script.must_not_grow && !script.has_written && command.flags.contains(Flags::DENYOOM) {
            return Err(Error::OUT_OF_MEMORY);
        }
        script.has_written |= command.flags.contains(Flags::WRITE);
        Ok(command)
    }
}
