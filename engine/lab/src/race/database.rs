//! A small store beside Redis, which programs reach as `db`. No script or transaction can.

use resplay_core::{Bytes, write_bulk};

/// Makes `db` for the condition, from the arguments that [`Database::arguments`] gives. It is one line, so that the
/// condition's own lines keep their numbers.
pub const CONDITION_PRELUDE: &str = "local db = {reads = tonumber(ARGV[1])} function db.get(key) \
    for i = 2, #ARGV, 2 do if ARGV[i] == tostring(key) then return ARGV[i + 1] end end return false end ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Get(Bytes),
    Set(Bytes, Bytes),
    Del(Bytes),
}

impl Query {
    pub fn key(&self) -> &Bytes {
        let (Self::Get(key) | Self::Set(key, _) | Self::Del(key)) = self;
        key
    }

    /// The function's name, and its arguments.
    pub fn words(&self) -> Vec<Bytes> {
        match self {
            Self::Get(key) => vec!["db.get".into(), key.clone()],
            Self::Set(key, value) => vec!["db.set".into(), key.clone(), value.clone()],
            Self::Del(key) => vec!["db.del".into(), key.clone()],
        }
    }
}

#[derive(Clone, Default)]
pub struct Database {
    /// In the order of their keys.
    pub rows: Vec<(Bytes, Bytes)>,
    pub reads: u32,
}

impl Database {
    /// Returns the reply in RESP, which is empty for a write.
    pub fn run(&mut self, query: &Query) -> Vec<u8> {
        let mut reply = Vec::new();
        let place = self.rows.binary_search_by(|(key, _)| key.cmp(query.key()));
        self.reads += u32::from(matches!(query, Query::Get(_)));
        match (query, place) {
            (Query::Get(_), Ok(place)) => write_bulk(&mut reply, &self.rows[place].1),
            (Query::Get(_), Err(_)) => reply.extend(b"$-1\r\n"),
            (Query::Set(_, value), Ok(place)) => self.rows[place].1 = value.clone(),
            (Query::Set(key, value), Err(place)) => self.rows.insert(place, (key.clone(), value.clone())),
            (Query::Del(_), Ok(place)) => drop(self.rows.remove(place)),
            (Query::Del(_), Err(_)) => {}
        }
        reply
    }

    /// Without `counts_reads`, no trick can show the condition what the search takes to be unseen.
    pub fn arguments(&self, counts_reads: bool) -> impl Iterator<Item = Bytes> {
        let rows = self.rows.iter().flat_map(|(key, value)| [key.clone(), value.clone()]);
        std::iter::once(if counts_reads { i64::from(self.reads).into() } else { Bytes::default() })
            .chain(rows)
    }

    pub fn bytes(&self) -> u64 {
        self.rows.iter().map(|(key, value)| (key.len() + value.len()) as u64).sum()
    }
}
