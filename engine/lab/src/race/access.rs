//! What steps read and write. Two steps that do not conflict give the same replies and state in either order.

use resplay_core::table::Flags;
use resplay_core::{Bytes, Call, Details};

/// Every step reads it, if only to know when a later sleep begins.
pub const CLOCK: u64 = 1;
/// The sources of chance, the script cache, and what else scripts leave behind.
pub const COMMON: u64 = 1 << 1;
const KEY_BITS: usize = 62;

/// One bit for each thing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: u64,
    pub writes: u64,
}

impl Access {
    pub const EVERYTHING: Self = Self { reads: u64::MAX, writes: u64::MAX };

    pub fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }

    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0 || other.writes & self.reads != 0
    }
}

/// How closely a race has been seen to look at the server. States may be merged only if it cannot tell them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Data(Details),
    /// It can see or change what no fingerprint holds, as with INFO, CLIENT ID or CONFIG SET.
    Everything,
}

impl Sight {
    /// Whether steps on different keys commute. Each changes the order of the keys, and the microseconds.
    pub fn allows_reordering(self) -> bool {
        matches!(self, Self::Data(details) if Details::ORDER_OF_SETS.contains(details))
    }
}

/// Watches the commands of all the schedules of one race.
pub struct Observer {
    pub sight: Sight,
    /// The first few keys have a bit each, with their server, which is none in the database. Later ones share.
    keys: Vec<(Option<usize>, Bytes)>,
    /// Whether the race states its servers, whose fingerprints then hold all that WAIT looks at.
    has_servers: bool,
}

impl Observer {
    pub fn new(has_servers: bool) -> Self {
        Self { sight: Sight::Data(Details::empty()), keys: Vec::new(), has_servers }
    }

    /// Keys with one name share a bit across Redis's databases.
    pub fn bit_of(&mut self, server: Option<usize>, name: &Bytes) -> u64 {
        let known = self.keys.iter().position(|(on, other)| *on == server && other == name);
        let place = known.unwrap_or_else(|| {
            if self.keys.len() == KEY_BITS {
                return name.iter().map(|&byte| usize::from(byte)).sum::<usize>() % KEY_BITS;
            }
            self.keys.push((server, name.clone()));
            self.keys.len() - 1
        });
        COMMON << (1 + place)
    }

    /// A command that is not known to be harmless counts as seeing everything.
    pub fn note(&mut self, server: usize, Call { command, words, .. }: &Call) -> Access {
        let name = command.name;
        let shows_sets =
            ["smembers", "spop", "srandmember", "sscan", "sort", "dump", "union", "inter", "diff"];
        if shows_sets.iter().any(|part| name.contains(part)) {
            self.see(Details::ORDER_OF_SETS);
        }
        match name {
            "multi" | "exec" | "discard" | "unwatch" | "ping" | "echo" | "select" => {}
            // Nobody listens, because subscribing is not on this list.
            "publish" | "spublish" => {}
            "eval" | "eval_ro" | "evalsha" | "evalsha_ro" | "fcall" | "fcall_ro" | "script|load"
            | "script|exists" => return Access { reads: COMMON, writes: 0 },
            "dbsize" | "flushdb" | "flushall" | "sort" | "sort_ro" => return Access::EVERYTHING,
            "wait" if self.has_servers => return Access::EVERYTHING,
            "keys" | "scan" | "randomkey" => self.see(Details::ORDER_OF_KEYS),
            "time" => self.see(Details::MICROSECONDS),
            "object|idletime" | "object|freq" => self.sight = Sight::Everything,
            _ if command.is_control() && name != "watch" => self.sight = Sight::Everything,
            _ => {
                let positions = command.keys.positions(words).unwrap_or_default();
                if positions.is_empty() {
                    self.sight = Sight::Everything;
                }
                let keys = positions.iter().fold(0, |keys, &at| keys | self.bit_of(Some(server), &words[at]));
                // To block is to take a place in line, and PFCOUNT stores its count.
                let writes = command.flags.intersects(Flags::WRITE | Flags::BLOCKING | Flags::MAY_REPLICATE);
                return Access { reads: keys, writes: if writes { keys } else { 0 } };
            }
        }
        Access::default()
    }

    fn see(&mut self, more: Details) {
        if let Sight::Data(details) = &mut self.sight {
            *details |= more;
        }
    }
}
