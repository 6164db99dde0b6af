//! One client's program, as a tree of what it does next after each reply.
//!
//! A Lua heap cannot be cloned, but a program depends only on the replies that it got. So a node of the tree
//! stands for its whole state, and Lua runs only to grow the tree: on from where it stopped, or else from the start.

use resplay_core::{Bytes, Millis, client_side};
use resplay_lua::{Context as Lua, Handle, IntoValue, Status, Table, TableError, Value, Vm};

use super::fault::{CHUNK, script_failure};
use super::{Fault, Part, limits};
use crate::resp::Token;

const SLEEP: u32 = 100;
const CRASH: u32 = 101;
/// A year.
const LONGEST_SLEEP: f64 = 365.0 * 8.64e7;
/// The server's clock stands still for a script, and it finishes one whatever becomes of the client.
const IN_A_SCRIPT: &str = "local function sleep() end local function crash() end ";
const BYTES_PER_NODE: usize = 400;
const FUEL_PER_ANSWER: u64 = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeId(usize);

#[derive(Clone, Debug)]
pub enum Next {
    Command { words: Vec<Bytes>, is_protected: bool },
    Sleep(Millis),
    Crash,
    Finish,
}

pub struct Node {
    pub next: Next,
    pub line: Option<u32>,
    /// The node before, and the reply that led from it to here.
    came_from: Option<(NodeId, Bytes)>,
    /// In the order of the replies that lead to them.
    leads_to: Vec<(Bytes, NodeId)>,
}

pub struct ProgramTree {
    pub part: Part,
    name: String,
    vm: Vm,
    chunk: Handle,
    is_eval: bool,
    nodes: Vec<Node>,
    /// Where the VM is waiting.
    live: NodeId,
    pub fuel_used: u64,
    pub bytes: usize,
}

impl ProgramTree {
    /// `seed` gives each client its own random numbers.
    pub fn new(name: &str, place: usize, source: &str, is_eval: bool, seed: usize) -> Result<Self, Fault> {
        let part = Part::Program { place, client: name.into() };
        let mut vm = client_side::new_vm();
        let chunk = vm.enter(|lua| {
            lua.set_global("sleep", lua.host_function(SLEEP));
            lua.set_global("crash", lua.host_function(CRASH));
            let seeded = format!("do math.randomseed({seed}) end {source}");
            lua.compile(seeded.as_bytes(), CHUNK.as_bytes()).map(|chunk| lua.keep(chunk))
        });
        let chunk = chunk.map_err(|error| part.lua_fault(None, &error))?;
        let (name, nodes, live) = (name.into(), Vec::new(), NodeId::default());
        let mut tree = Self { part, name, vm, chunk, is_eval, nodes, live, fuel_used: 0, bytes: 0 };
        let first = if is_eval { (tree.as_eval(source), None) } else { tree.start()? };
        tree.add(first, None);
        Ok(tree)
    }

    pub fn at(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    /// Where the program gets to from the node `id` with this reply, which is empty after a sleep.
    pub fn follow(&mut self, id: NodeId, reply: &[u8]) -> Result<NodeId, Fault> {
        let known = &self.at(id).leads_to;
        let rank = match known.binary_search_by(|(other, _)| other[..].cmp(reply)) {
            Ok(rank) => return Ok(known[rank].1),
            Err(rank) => rank,
        };
        let next = if self.is_eval { self.end_eval(reply)? } else { self.run_on(id, reply)? };
        let reply = Bytes::from(reply);
        self.bytes += BYTES_PER_NODE + reply.len();
        self.add(next, Some((id, reply.clone())));
        self.nodes[id.0].leads_to.insert(rank, (reply, self.live));
        Ok(self.live)
    }

    fn add(&mut self, (next, line): (Next, Option<u32>), came_from: Option<(NodeId, Bytes)>) {
        self.live = NodeId(self.nodes.len());
        if let Next::Command { words, .. } = &next {
            self.bytes += words.iter().map(|word| word.len() + 32).sum::<usize>();
        }
        self.nodes.push(Node { next, line, came_from, leads_to: Vec::new() });
    }

    fn as_eval(&self, source: &str) -> Next {
        let prelude = if source.contains("sleep") || source.contains("crash") { IN_A_SCRIPT } else { "" };
        let words = ["EVAL", &format!("{prelude}{source}"), "0", &self.name].map(Bytes::from).into();
        Next::Command { words, is_protected: true }
    }

    fn end_eval(&self, reply: &[u8]) -> Result<(Next, Option<u32>), Fault> {
        match Token::read(&mut &*reply) {
            Ok(Token::Error(text)) if script_failure(&String::from_utf8_lossy(text)).is_some() => {
                Err(self.part.lua_fault(None, text))
            }
            _ => Ok((Next::Finish, None)),
        }
    }

    fn run_on(&mut self, id: NodeId, reply: &[u8]) -> Result<(Next, Option<u32>), Fault> {
        if id != self.live {
            let before = |(id, _): &(NodeId, Bytes)| self.at(*id).came_from.clone();
            let way: Vec<_> = std::iter::successors(self.at(id).came_from.clone(), before).collect();
            self.start()?;
            for (id, reply) in way.iter().rev() {
                self.answer(*id, reply)?;
            }
        }
        self.answer(id, reply)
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

    fn answer(&mut self, id: NodeId, reply: &[u8]) -> Result<(Next, Option<u32>), Fault> {
        let raises = matches!(self.at(id).next, Next::Command { is_protected: false, .. });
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
                let next = match status {
                    Status::Finished => return Ok(Some((Next::Finish, None))),
                    // The VM knows the line of the last call only, which may be far from the loop.
                    Status::OutOfFuel => return Err(self.part.over_budget(None)),
                    Status::Failed(location) => {
                        let line = location.and_then(|location| u32::try_from(location.line).ok());
                        let error = client_side::error_text(lua, lua.values().pop().unwrap_or_default());
                        return Err(self.part.lua_fault(line, &error));
                    }
                    Status::HostCall(CRASH) => Some(Next::Crash),
                    Status::HostCall(SLEEP) => sleep(lua),
                    Status::HostCall(function) => client_side::serve(lua, function)
                        .map(|(words, is_protected)| Next::Command { words, is_protected }),
                };
                Ok(next.map(|next| (next, line)))
            });
            if let Some(next) = outcome? {
                return Ok(next);
            }
        }
    }
}

fn sleep(lua: Lua) -> Option<Next> {
    let millis = lua.values().first().and_then(|&millis| lua.to_number(millis));
    let millis = millis.filter(|millis| (0.0..=LONGEST_SLEEP).contains(millis));
    if millis.is_none() {
        lua.raise_message("sleep takes a number of milliseconds, from 0 up to a year");
    }
    Some(Next::Sleep(millis?.ceil() as Millis))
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
