//! The `redis` table: what is in it, and what each function asks of the server.

use resplay_lua::{Context as Lua, IntoValue, Table, Value, number};

use super::to_lua::{error_table, one_field};
use super::{Realm, sha_of};
use crate::error::{Error, Result, until_nul};
use crate::number::format_float;
use crate::protocol::Protocol;
use crate::server::effects::Targets;
use crate::{Bytes, table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Call,
    Pcall,
    SetResp,
    Log,
    Sha1Hex,
    ErrorReply,
    StatusReply,
    SetRepl,
    AclCheckCmd,
    Breakpoint,
    Debug,
    ReplicateCommands,
    RegisterFunction,
}

/// A function's place here is its number in the VM.
const FUNCTIONS: [(&str, Api); 13] = [
    ("call", Api::Call),
    ("pcall", Api::Pcall),
    ("setresp", Api::SetResp),
    ("log", Api::Log),
    ("sha1hex", Api::Sha1Hex),
    ("error_reply", Api::ErrorReply),
    ("status_reply", Api::StatusReply),
    ("set_repl", Api::SetRepl),
    ("acl_check_cmd", Api::AclCheckCmd),
    ("breakpoint", Api::Breakpoint),
    ("debug", Api::Debug),
    ("replicate_commands", Api::ReplicateCommands),
    ("register_function", Api::RegisterFunction),
];

// The members, in the order of their insertion, which decides the order of `pairs(redis)`.
const LOGGING: &str = "log LOG_DEBUG LOG_VERBOSE LOG_NOTICE LOG_WARNING REDIS_VERSION_NUM REDIS_VERSION";
const RUNNING: &str = "sha1hex error_reply status_reply set_repl REPL_NONE REPL_AOF REPL_SLAVE REPL_REPLICA REPL_ALL acl_check_cmd";
const EVAL_ONLY: &str = "breakpoint debug replicate_commands";

fn member<'gc>(lua: Lua<'gc>, name: &str) -> Value<'gc> {
    match name {
        "LOG_DEBUG" | "REPL_NONE" => Value::Number(0.0),
        "LOG_VERBOSE" | "REPL_AOF" => Value::Number(1.0),
        "LOG_NOTICE" | "REPL_SLAVE" | "REPL_REPLICA" => Value::Number(2.0),
        "LOG_WARNING" | "REPL_ALL" => Value::Number(3.0),
        "REDIS_VERSION_NUM" => 0x08_08_00.into_value(lua),
        "REDIS_VERSION" => crate::REDIS_VERSION.into_value(lua),
        _ => FUNCTIONS
            .iter()
            .position(|(known, _)| *known == name)
            .map(|id| lua.host_function(id as u32))
            .into_value(lua),
    }
}

fn redis_table<'gc>(lua: Lua<'gc>, members: &[&str]) -> Table<'gc> {
    let names = members.iter().flat_map(|names| names.split_whitespace());
    Table::from_fields(lua, names.map(|name| (name, member(lua, name))))
}

pub fn install(lua: Lua, realm: Realm) {
    let extra = if realm == Realm::Scripts { EVAL_ONLY } else { "" };
    let redis = redis_table(lua, &["call pcall setresp", LOGGING, RUNNING, extra]);
    redis.freeze(lua);
    lua.set_global("redis", redis);
}

/// All that a library can see while it loads.
pub fn loading_globals(lua: Lua) -> Table {
    let redis = redis_table(lua, &["register_function", LOGGING]);
    lua.seal(redis);
    let globals = Table::from_fields(lua, [("redis", Value::Table(redis))]);
    lua.seal(globals);
    globals
}

/// What a call needs from the server. Only a command is still unanswered.
pub enum Wish {
    Nothing,
    Command { argv: Vec<Bytes>, is_protected: bool },
    Log { level: u8, message: Bytes },
    SetProtocol(Protocol),
    SetTargets(Targets),
}

impl Api {
    pub fn numbered(id: u32) -> Self {
        FUNCTIONS[id as usize].1
    }

    /// Reads the arguments of the call that the VM is waiting on, and answers it if it can.
    pub fn serve(self, lua: Lua) -> Wish {
        let served = self.try_serve(lua, &lua.lend_values());
        match served {
            Ok((_, wish @ Wish::Command { .. })) => wish,
            Ok((result, wish)) => {
                lua.answer(result.as_slice());
                wish
            }
            Err(error) => {
                let table = Value::Table(error_table(lua, error.text()));
                if matches!(self, Self::Pcall | Self::ErrorReply | Self::StatusReply) {
                    lua.answer(&[table]);
                } else {
                    lua.raise(table);
                }
                Wish::Nothing
            }
        }
    }

    fn try_serve<'gc>(self, lua: Lua<'gc>, args: &[Value<'gc>]) -> Result<(Option<Value<'gc>>, Wish)> {
        let integer = |value| lua.to_number(value).map(|number| number::to_integer(number) as i32);
        Ok(match (self, args) {
            (Self::Call | Self::Pcall, _) => {
                (None, Wish::Command { argv: command(args)?, is_protected: self == Self::Pcall })
            }
            (Self::SetResp, &[version]) => match integer(version) {
                Some(2) => (None, Wish::SetProtocol(Protocol::Resp2)),
                Some(3) => (None, Wish::SetProtocol(Protocol::Resp3)),
                _ => return Err(Error::new("ERR RESP version must be 2 or 3.")),
            },
            (Self::SetResp, _) => return Err(Error::new("ERR redis.setresp() requires one argument.")),
            (Self::Log, &[level, _, ..]) => {
                let level =
                    integer(level).ok_or(Error::new("ERR First argument must be a number (log level)."))?;
                let level = u8::try_from(level)
                    .ok()
                    .filter(|&level| level <= 3)
                    .ok_or(Error::new("ERR Invalid log level."))?;
                let words =
                    args[1..].iter().filter_map(|&word| lua.to_string(word)).map(|word| word.as_bytes());
                let words: Vec<_> = words.map(|word| &word[..word.len().min(LOGGED_BYTES)]).collect();
                (None, Wish::Log { level, message: words.join(&b' ').into() })
            }
            (Self::Log, _) => return Err(Error::new("ERR redis.log() requires two arguments or more.")),
            (Self::Sha1Hex, &[text]) => {
                let text = lua.to_string(text).map_or(&[][..], |text| text.as_bytes());
                lua.charge(20 + text.len() / 4);
                (Some(sha_of(text)[..].into_value(lua)), Wish::Nothing)
            }
            (Self::Sha1Hex, _) => return Err(Error::new("ERR wrong number of arguments")),
            (Self::ErrorReply, &[Value::String(text)]) => {
                let text = until_nul(&text);
                (Some(Value::Table(error_table(lua, text.strip_prefix(b"-").unwrap_or(text)))), Wish::Nothing)
            }
            (Self::StatusReply, &[text @ Value::String(_)]) => {
                (Some(one_field(lua, "ok", text)), Wish::Nothing)
            }
            (Self::ErrorReply | Self::StatusReply, _) => {
                return Err(Error::new("ERR wrong number or type of arguments"));
            }
            (Self::SetRepl, &[flags]) if (0..=3).contains(&integer(flags).unwrap_or(0)) => {
                (None, Wish::SetTargets(Targets::from_bits_truncate(integer(flags).unwrap_or(0) as u8)))
            }
            (Self::SetRepl, [_]) => {
                return Err(Error::new(
                    "ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.",
                ));
            }
            (Self::SetRepl, _) => return Err(Error::new("ERR redis.set_repl() requires one argument.")),
            (Self::AclCheckCmd, _) => (Some(Value::Boolean(may_run(&command(args)?)?)), Wish::Nothing),
            (Self::Breakpoint, _) => (Some(Value::Boolean(false)), Wish::Nothing),
            (Self::Debug, _) => (None, Wish::Nothing),
            (Self::ReplicateCommands, _) => (Some(Value::Boolean(true)), Wish::Nothing),
            (Self::RegisterFunction, _) => {
                return Err(Error::new(
                    "ERR redis.register_function can only be called on FUNCTION LOAD command",
                ));
            }
        })
    }
}

/// Redis cuts a log line at this length too.
const LOGGED_BYTES: usize = 1024;

/// The only user is `default`, who may run everything.
fn may_run(argv: &[Bytes]) -> Result<bool> {
    let command = table::resolve(argv)
        .map_err(|_| Error::new("ERR Invalid command passed to redis.acl_check_cmd()"))?;
    command
        .accepts(argv.len())
        .then_some(true)
        .ok_or(Error::new("ERR Wrong number of args for redis.acl_check_cmd()"))
}

fn command(args: &[Value]) -> Result<Vec<Bytes>> {
    if args.is_empty() {
        return Err(Error::new("ERR Please specify at least one argument for this redis lib call"));
    }
    let (mut argv, mut size) = (Vec::with_capacity(args.len()), 0);
    for &value in args {
        argv.push(match value {
            Value::String(text) => {
                let text = text.as_bytes();
                size += text.len();
                if text.len() > crate::limits::STRING_BYTES || size > crate::limits::INPUT_BYTES {
                    return Err(Error::new(
                        "ERR the arguments exceed Resplay's limit on the size of a command",
                    ));
                }
                text.into()
            }
            Value::Number(number) => number_argument(number),
            _ => return Err(Error::new("ERR Lua redis lib command arguments must be strings or integers")),
        });
    }
    Ok(argv)
}

/// Unlike `tostring`, this keeps every digit.
fn number_argument(number: f64) -> Bytes {
    match number {
        0.0 => "0".into(),
        _ if number.is_nan() => number::format(number).into(),
        _ => format_float(number).into(),
    }
}
