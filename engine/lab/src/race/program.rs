//! A client's program in Lua, which fills in that client's [`Memo`]: on from where it stopped, or else from the start.

use resplay_core::{Bytes, Millis, client_side};
use resplay_lua::{Context as Lua, Handle, IntoValue, Status, Table, TableError, Value, Vm};

use super::database::Query;
use super::fault::{CHUNK, is_connection_error, script_failure};
use super::memo::{Memo, Next, NodeId, Plan, Returned};
use super::moves::port_of;
use super::{Fault, Part, limits};
use crate::resp::Token;
use crate::transcript::race::Servers;

const SLEEP: u32 = 100;
const CRASH: u32 = 101;
const DB_GET: u32 = 102;
const DB_SET: u32 = 103;
const DB_DEL: u32 = 104;
/// The first server's `call`. Its `pcall` is next, and then come those of the other servers.
const SERVER_CALLS: u32 = 110;
/// A year.
const LONGEST_SLEEP: f64 = 365.0 * 8.64e7;
/// The server's clock stands still for a script, and it finishes one whatever becomes of the client.
const IN_A_SCRIPT: &str = "local function sleep() end local function crash() end ";
/// The fault of a program that uses `db`, and runs as one EVAL.
const OUT_OF_REACH: &str = "a script runs inside Redis, so it cannot reach the database";
const FUEL_PER_ANSWER: u64 = 50;

pub struct LuaProgram {
    part: Part,
    name: String,
    vm: Vm,
    chunk: Handle,
    /// The one command that it sends, if it runs as one EVAL.
    eval: Option<Vec<Bytes>>,
    /// Whether the race states its servers. Then results count, and a connection may fail.
    has_servers: bool,
    /// Where the VM is waiting. A twin may have filled in nodes before this one ever ran.
    live: Option<NodeId>,
    /// Whether an error in reply to the call that it waits in is raised, as by `redis.call`.
    raises: bool,
    /// Whether that call stands as a statement, so that the program never sees what it returns.
    drops_reply: bool,
    pub fuel_used: u64,
}

/// Whether clients that run this source behave alike: it names no way to a client's name or random numbers.
pub fn is_impersonal(source: &str) -> bool {
    let is_plain_math = |rest: &str| {
        rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_alphabetic()))
    };
    !["ARGV", "random", "_G", "getfenv", "load"].iter().any(|word| source.contains(word))
        && source.split("math").skip(1).all(is_plain_math)
}

impl LuaProgram {
    /// `seed` gives each client its own random numbers.
    pub fn new(part: Part, name: &str, source: &str, is_eval: bool, seed: usize) -> Result<Self, Fault> {
        let mut vm = client_side::new_vm();
        let chunk = vm.enter(|lua| {
            lua.set_global("sleep", lua.host_function(SLEEP));
            lua.set_global("crash", lua.host_function(CRASH));
            let db = [("get", DB_GET), ("set", DB_SET), ("del", DB_DEL)];
            let db = db.map(|(name, function)| (name, lua.host_function(function).into_value(lua)));
            lua.set_global("db", Value::Table(Table::from_fields(lua, db)));
            let seeded = format!("do math.randomseed({seed}) end {source}");
            lua.compile(seeded.as_bytes(), CHUNK.as_bytes()).map(|chunk| lua.keep(chunk))
        });
        let chunk = chunk.map_err(|error| part.lua_fault(None, &error))?;
        let prelude = if source.contains("sleep") || source.contains("crash") { IN_A_SCRIPT } else { "" };
        let eval =
            is_eval.then(|| ["EVAL", &format!("{prelude}{source}"), "0", name].map(Bytes::from).into());
        let (name, live) = (name.into(), None);
        Ok(Self {
            part,
            name,
            vm,
            chunk,
            eval,
            has_servers: false,
            live,
            raises: false,
            drops_reply: false,
            fuel_used: 0,
        })
    }

    /// Gives it `servers`, by port, if the race states any.
    pub fn with_servers(mut self, servers: Option<Servers>) -> Self {
        let Some(Servers { count, .. }) = servers else { return self };
        self.has_servers = true;
        self.vm.enter(|lua| {
            let servers = Table::new(lua);
            for place in 0..count.into() {
                let call = SERVER_CALLS + 2 * place as u32;
                let calls = [("call", call), ("pcall", call + 1)];
                let calls = calls.map(|(name, function)| (name, lua.host_function(function).into_value(lua)));
                // A new VM has room for seven.
                let _ = servers.set(
                    lua,
                    usize::from(port_of(place)),
                    Value::Table(Table::from_fields(lua, calls)),
                );
            }
            lua.set_global("servers", Value::Table(servers));
        });
        self
    }

    /// Gives a condition `results` and `db.reads`, for its next run.
    pub fn tell(&mut self, results: &[(&str, &Returned)], reads: Option<u32>) {
        self.vm.enter(|lua| {
            let table = Table::new(lua);
            for &(client, result) in results {
                table.define(
                    lua,
                    client,
                    match result {
                        Returned::Boolean(yes) => Value::Boolean(*yes),
                        Returned::Number(bits) => Value::Number(f64::from_bits(*bits)),
                        Returned::Text(text) => text[..].into_value(lua),
                    },
                );
            }
            lua.set_global("results", Value::Table(table));
            let reads = reads.map(|reads| Value::Number(reads.into())).unwrap_or_default();
            let db = [("get", lua.host_function(DB_GET).into_value(lua)), ("reads", reads)];
            lua.set_global("db", Value::Table(Table::from_fields(lua, db)));
        });
    }

    /// What it does at the node `id`.
    pub fn plan(&mut self, memo: &Memo, id: NodeId) -> Result<Plan, Fault> {
        let (next, line) = match (&self.eval, memo.came_from(id)) {
            (Some(words), None) => (Next::Command { connection: 0, words: words.clone() }, None),
            (Some(_), Some((_, reply))) => (self.end_eval(reply)?, None),
            (None, Some((before, reply))) if Some(*before) == self.live => self.answer(reply)?,
            (None, _) => {
                let first = self.start()?;
                memo.way_to(id).iter().try_fold(first, |_, (_, reply)| self.answer(reply))?
            }
        };
        self.live = Some(id);
        Ok(Plan { actions: vec![next], line, ignores_reply: self.drops_reply })
    }

    fn end_eval(&self, reply: &[u8]) -> Result<Next, Fault> {
        match Token::read(&mut &*reply) {
            Ok(Token::Error(text)) if script_failure(&String::from_utf8_lossy(text)).is_some() => {
                let fault = self.part.lua_fault(None, text);
                let misses_db = fault.message.ends_with("variable 'db'");
                Err(if misses_db { self.part.fault(fault.line, OUT_OF_REACH) } else { fault })
            }
            Ok(Token::Integer(number)) if self.has_servers => {
                Ok(Next::Return(Returned::Number((number as f64).to_bits())))
            }
            Ok(Token::Bulk(text) | Token::Status(text)) if self.has_servers => {
                Ok(Next::Return(Returned::Text(text.into())))
            }
            Ok(Token::Aggregate(..)) if self.has_servers => Ok(Next::Return(Returned::Boolean(true))),
            _ => Ok(Next::Finish),
        }
    }

    fn start(&mut self) -> Result<(Next, Option<u32>), Fault> {
        self.vm.enter(|lua| {
            *lua.carryover() = Default::default();
            let arguments = Table::new(lua);
            // An empty table has room for one name.
            let _ = arguments.set(lua, 1_usize, self.name.as_str());
            lua.set_global("ARGV", Value::Table(arguments));
            lua.set_global("KEYS", Value::Table(Table::new(lua)));
            lua.start(lua.fetch(&self.chunk), &[]);
        });
        self.run()
    }

    fn answer(&mut self, reply: &[u8]) -> Result<(Next, Option<u32>), Fault> {
        let raises = self.raises;
        self.fuel_used += FUEL_PER_ANSWER + reply.len() as u64;
        self.vm.enter(|lua| match to_lua(lua, reply) {
            Ok(error) if raises && reply.starts_with(b"-") => lua.raise(error),
            Ok(value) => lua.answer(&[value]),
            Err(_) => lua.raise_out_of_memory(),
        });
        self.run()
    }

    /// Runs until the program needs the server or the clock, or ends.
    fn run(&mut self) -> Result<(Next, Option<u32>), Fault> {
        loop {
            let before = self.vm.fuel_used();
            let status = match limits::BUDGET.saturating_sub(before) {
                0 => Status::OutOfFuel,
                left => self.vm.run(left),
            };
            self.fuel_used += self.vm.fuel_used() - before;
            let outcome = self.vm.enter(|lua| {
                let line = u32::try_from(lua.location().line).ok();
                self.drops_reply = lua.drops_results();
                let next = match status {
                    Status::Finished => {
                        let result = if self.has_servers { returned(lua) } else { None };
                        return Ok(Some((result.map_or(Next::Finish, Next::Return), None)));
                    }
                    // The VM knows the line of the last call only, which may be far from the loop.
                    Status::OutOfFuel => return Err(self.part.over_budget(None)),
                    Status::Failed(location) => {
                        let line = location.and_then(|location| u32::try_from(location.line).ok());
                        let error = client_side::error_text(lua, lua.values().pop().unwrap_or_default());
                        if self.has_servers && self.part != Part::Condition && is_connection_error(&error) {
                            return Ok(Some((Next::Finish, None)));
                        }
                        return Err(self.part.lua_fault(line, &error));
                    }
                    Status::HostCall(CRASH) => Some(Next::Crash),
                    Status::HostCall(function @ DB_GET..=DB_DEL) => query(lua, function).map(Next::Database),
                    Status::HostCall(SLEEP) => sleep(lua),
                    Status::HostCall(function) => {
                        let (connection, function) = match function.checked_sub(SERVER_CALLS) {
                            Some(call) => (1 + call as usize / 2, client_side::CALLS[call as usize % 2]),
                            None => (0, function),
                        };
                        client_side::serve(lua, function).map(|(words, is_protected)| {
                            self.raises = !is_protected;
                            Next::Command { connection, words }
                        })
                    }
                };
                Ok(next.map(|next| (next, line)))
            });
            if let Some(next) = outcome? {
                return Ok(next);
            }
        }
    }
}

/// Of a table, only what a reply such as OK or an error says is kept.
fn returned(lua: Lua) -> Option<Returned> {
    Some(match *lua.values().first()? {
        Value::Nil => return None,
        Value::Boolean(yes) => Returned::Boolean(yes),
        Value::Number(number) => Returned::Number(number.to_bits()),
        Value::String(text) => Returned::Text(text.as_bytes().into()),
        Value::Table(table) => match table.field(lua, "ok") {
            Value::String(status) => Returned::Text(status.as_bytes().into()),
            _ => Returned::Boolean(matches!(table.field(lua, "err"), Value::Nil)),
        },
        _ => Returned::Boolean(true),
    })
}

fn sleep(lua: Lua) -> Option<Next> {
    let millis = lua.values().first().and_then(|&millis| lua.to_number(millis));
    let millis = millis.filter(|millis| (0.0..=LONGEST_SLEEP).contains(millis));
    if millis.is_none() {
        lua.raise_message("sleep takes a number of milliseconds, from 0 up to a year");
    }
    Some(Next::Sleep(millis?.ceil() as Millis))
}

fn query(lua: Lua, function: u32) -> Option<Query> {
    let text = |value| lua.to_string(value).map(|text| Bytes::from(text.as_bytes()));
    let arguments: Vec<_> = lua.values().into_iter().map(text).collect();
    match (function, &arguments[..]) {
        (DB_GET, [Some(key)]) => return Some(Query::Get(key.clone())),
        (DB_DEL, [Some(key)]) => return Some(Query::Del(key.clone())),
        (DB_SET, [Some(key), Some(value)]) => return Some(Query::Set(key.clone(), value.clone())),
        _ => {
            lua.raise_message("write db.get(key), db.set(key, value) or db.del(key), with strings or numbers")
        }
    }
    None
}

/// As a script would get it. A script's own reply may be nested deeply, so this works without recursion.
fn to_lua<'gc>(lua: Lua<'gc>, mut reply: &[u8]) -> Result<Value<'gc>, TableError> {
    let field = |name, text: &[u8]| Value::Table(Table::from_fields(lua, [(name, text.into_value(lua))]));
    // Each list that is not full yet, with the elements that it has and will have.
    let mut open: Vec<(Table, usize, usize)> = Vec::new();
    loop {
        let mut value = match Token::read(&mut reply) {
            Ok(Token::Status(text)) => field("ok", text),
            Ok(Token::Error(text)) => field("err", text),
            Ok(Token::Integer(number)) => number.into_value(lua),
            Ok(Token::Bulk(text) | Token::Verbatim(text) | Token::Double(text) | Token::BigNumber(text)) => {
                text.into_value(lua)
            }
            Ok(Token::Boolean(yes)) => Value::Boolean(yes),
            Ok(Token::Nil) | Err(_) => Value::Boolean(false),
            Ok(Token::Aggregate(_, 0)) => Value::Table(Table::new(lua)),
            Ok(Token::Aggregate(_, count)) => {
                open.push((Table::with_capacity(lua, count as usize, 0)?, 0, count as usize));
                continue;
            }
        };
        loop {
            let Some((list, length, count)) = open.last_mut() else { return Ok(value) };
            *length += 1;
            list.set(lua, *length, value)?;
            if length < count {
                break;
            }
            value = Value::Table(*list);
            open.pop();
        }
    }
}
