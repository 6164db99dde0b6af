//! As much of a value as a view draws, with the size of the whole.

use serde::Serialize;

use super::stream::StreamPicture;
use super::{excerpt, leading, millis_left};
use crate::Millis;
use crate::commands::hyperloglog;
use crate::number::{format_float, parse_float};
use crate::value::Value;

const ELEMENT_BYTES: usize = 80;
const TEXT_BYTES: std::ops::RangeInclusive<usize> = 200..=1000;
const LONGEST_NUMBER: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Picture {
    /// `bytes` are the first few, for drawing bits.
    String {
        length: u32,
        text: String,
        looks: Looks,
        bytes: Vec<u8>,
    },
    HyperLogLog {
        length: u32,
        estimate: f64,
    },
    /// `tail` is empty if `head` is the whole list.
    List {
        length: u32,
        head: Vec<String>,
        tail: Vec<String>,
    },
    Set {
        length: u32,
        members: Vec<String>,
    },
    Hash {
        length: u32,
        fields: Vec<FieldPicture>,
    },
    /// From the lowest score up. `highest` is empty if `lowest` is the whole set.
    Ranking {
        length: u32,
        lowest: Vec<ScorePicture>,
        highest: Vec<ScorePicture>,
    },
    Stream(StreamPicture),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Looks {
    Text,
    Number,
    Binary,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FieldPicture {
    pub name: String,
    pub value: String,
    pub millis_left: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ScorePicture {
    pub member: String,
    /// As ZSCORE gives it.
    pub score: String,
}

impl Picture {
    /// `room` is the number of elements to take.
    pub(super) fn of(value: &Value, room: usize, now: Millis) -> Self {
        let element = |bytes: &[u8]| element(bytes, room);
        match value {
            Value::Text(text) => Self::of_string(text, room),
            Value::List(list) => {
                let [head, tail] =
                    ends(list.len(), room).map(|end| list.range(end).map(|it| element(it)).collect());
                Self::List { length: list.len() as u32, head, tail }
            }
            Value::Set(set) => Self::Set {
                length: set.len() as u32,
                members: set.members().take(room * 2).map(|it| element(it)).collect(),
            },
            Value::Hash(hash) => {
                let fields = hash.fields().iter().take(room).map(|(name, field)| FieldPicture {
                    name: element(name),
                    value: element(&field.value),
                    millis_left: millis_left(field.expires_at, now),
                });
                Self::Hash { length: hash.len() as u32, fields: fields.collect() }
            }
            Value::SortedSet(set) => {
                let scored = |rank| {
                    let (member, score) = set.at(rank);
                    ScorePicture { member: element(member), score: format_float(*score) }
                };
                let [lowest, highest] = ends(set.len(), room).map(|end| end.map(scored).collect());
                Self::Ranking { length: set.len() as u32, lowest, highest }
            }
            Value::Stream(stream) => Self::Stream(StreamPicture::of(stream, room)),
        }
    }

    fn of_string(bytes: &[u8], room: usize) -> Self {
        let length = bytes.len() as u32;
        if let Some(estimate) = hyperloglog::estimate_of(bytes) {
            return Self::HyperLogLog { length, estimate: estimate as f64 };
        }
        let most = (room * 10).clamp(*TEXT_BYTES.start(), *TEXT_BYTES.end());
        let is_text =
            |text: &str| text.chars().all(|it| !it.is_control() || matches!(it, '\t' | '\r' | '\n'));
        let looks = if bytes.len() <= LONGEST_NUMBER && parse_float(bytes).is_some_and(f64::is_finite) {
            Looks::Number
        } else if str::from_utf8(leading(bytes, most)).is_ok_and(is_text) {
            Looks::Text
        } else {
            Looks::Binary
        };
        Self::String {
            length,
            text: excerpt(bytes, most),
            looks,
            bytes: bytes[..bytes.len().min(room)].to_vec(),
        }
    }
}

pub(super) fn element(bytes: &[u8], room: usize) -> String {
    excerpt(bytes, (room * 10).clamp(ELEMENT_BYTES, *TEXT_BYTES.end()))
}

/// The positions to show at the two ends. One more is shown where a note that it is hidden would take its place.
fn ends(length: usize, room: usize) -> [std::ops::Range<usize>; 2] {
    if length <= room + 1 { [0..length, 0..0] } else { [0..room / 2, length - room / 2..length] }
}
