//! What DUMP and FUNCTION DUMP give: the contents, the format's version and a checksum.

use super::fault::{self, Fault};
use super::input::Input;
use super::output::Output;
use super::read_value::{Rules, ValueReader};
use super::{CRC, VERSION, file, own_payload, tag, write_value};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::protocol::check_size;
use crate::server::scripting::Libraries;
use crate::value::Value;
use crate::{Bytes, Millis, limits, memory};

pub const BAD_ENVELOPE: Error = Error::new("ERR DUMP payload version or checksum are wrong");
pub const BAD_CONTENTS: Error = Error::new("ERR Bad data format");
pub const NOT_A_LIBRARY: Error = Error::new("ERR given type is not a function");
pub const EARLY_LIBRARY: Error = Error::new("ERR Pre-GA function format not supported");

pub fn of_value(value: &Value, config: &Config, now: Millis) -> Result<Bytes> {
    let mut out = Output::new(config.rdbcompression);
    out.byte(write_value::tag_of(value));
    write_value::write(&mut out, value, config.list_max_listpack_size, now);
    seal(out)
}

pub fn of_libraries(libraries: &Libraries, config: &Config) -> Result<Bytes> {
    let mut out = Output::new(config.rdbcompression);
    file::write_libraries(&mut out, libraries);
    seal(out)
}

fn seal(mut out: Output) -> Result<Bytes> {
    check_size(&out.bytes)?;
    out.raw(&VERSION.to_le_bytes());
    Ok(out.with_checksum().into())
}

fn open(payload: &[u8]) -> Result<Input<'_>> {
    let (signed, checksum) = payload.split_last_chunk().ok_or(BAD_ENVELOPE)?;
    let (contents, version) = signed.split_last_chunk().ok_or(BAD_ENVELOPE)?;
    // Redis takes 0 to mean that there is no checksum.
    let is_whole = [0, CRC.checksum(signed)].contains(&u64::from_le_bytes(*checksum));
    if is_whole && u16::from_le_bytes(*version) <= VERSION { Ok(Input(contents)) } else { Err(BAD_ENVELOPE) }
}

pub fn value(payload: &[u8], config: &Config) -> Result<Value> {
    if payload.starts_with(own_payload::HEADER) {
        return own_payload::value(payload, config);
    }
    let rules = Rules::new(config, limits::DATA_BYTES + limits::SPARE_DATA_BYTES);
    match read_value(&mut open(payload)?, &rules) {
        Ok(value) if !value.is_spent() => Ok(value),
        Err(Fault::TooMuchData) => Err(memory::refusal("keys and values", limits::DATA_BYTES)),
        Err(Fault::LongString) => Err(memory::refusal("one string", limits::STRING_BYTES as u64)),
        _ => Err(BAD_CONTENTS),
    }
}

fn read_value(input: &mut Input, rules: &Rules) -> fault::Result<Value> {
    let mut reader = ValueReader::start(input.byte()?, input, rules)?;
    while reader.has_more() {
        reader.read_item(input, rules)?;
    }
    reader.finish(input, rules)
}

pub fn library_sources(payload: &[u8]) -> Result<Vec<Bytes>> {
    if payload.starts_with(own_payload::HEADER) {
        return own_payload::library_sources(payload);
    }
    let (mut input, mut sources, mut size) = (open(payload)?, Vec::new(), 0);
    while let Ok(record) = input.byte() {
        let source = match record {
            tag::LIBRARY => input.string().map_err(|_| Error::new("ERR Failed loading library payload"))?,
            tag::LIBRARY_EARLY => return Err(EARLY_LIBRARY),
            _ => return Err(NOT_A_LIBRARY),
        };
        size += memory::entry_size(sources.push_mut(source));
        if size > limits::LIBRARY_BYTES {
            return Err(memory::refusal("libraries", limits::LIBRARY_BYTES));
        }
    }
    Ok(sources)
}
