//! A stream's newest entries, and how far each of its groups has come.

use serde::Serialize;

use super::picture::element;
use crate::value::Stream;

/// Names and values, counted apart.
const WORDS_PER_ENTRY: usize = 8;
const MOST_PENDING: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StreamPicture {
    pub length: u32,
    /// The oldest of them first.
    pub entries: Vec<EntryPicture>,
    pub group_count: u32,
    pub groups: Vec<GroupPicture>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EntryPicture {
    pub id: String,
    /// Names and values, in turn.
    pub words: Vec<String>,
    pub field_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GroupPicture {
    pub name: String,
    pub last_delivered: String,
    /// The entries that it has yet to read, where Redis can tell.
    pub lag: Option<f64>,
    pub pending_count: u32,
    /// The oldest.
    pub pending: Vec<PendingPicture>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PendingPicture {
    pub id: String,
    pub consumer: Option<String>,
    pub deliveries: f64,
}

impl StreamPicture {
    pub(super) fn of(stream: &Stream, room: usize) -> Self {
        let (log, groups) = (&stream.log, stream.groups());
        let element = |bytes: &[u8]| element(bytes, room);
        let newest = log.all().rev().take(room).map(|(id, words)| EntryPicture {
            id: id.to_string(),
            words: words.iter().take(WORDS_PER_ENTRY).map(|word| element(word)).collect(),
            field_count: words.len() as u32 / 2,
        });
        let mut entries: Vec<_> = newest.collect();
        entries.reverse();
        let shown_groups = groups.iter().take(room / 2).map(|(name, group)| {
            let oldest = group.pending().iter().take(MOST_PENDING.min(room / 2));
            let pending = oldest.map(|(id, pending)| PendingPicture {
                id: id.to_string(),
                consumer: pending.owner.as_deref().map(element),
                deliveries: pending.deliveries as f64,
            });
            GroupPicture {
                name: element(name),
                last_delivered: group.last_delivered.to_string(),
                lag: log.lag(group).map(|lag| lag as i64 as f64),
                pending_count: group.pending().len() as u32,
                pending: pending.collect(),
            }
        });
        Self {
            length: log.len() as u32,
            entries,
            group_count: groups.len() as u32,
            groups: shown_groups.collect(),
        }
    }
}
