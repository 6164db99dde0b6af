//! Reading a stream, in any of its five forms. Each form adds to the one before.

use super::fault::{Fault, Result, require, signed};
use super::input::Input;
use super::packed::{Packed, Packing};
use super::read_value::Rules;
use super::tag;
use crate::value::Kind;
use crate::value::stream::{
    Group, Log, NodeEntry, Producers, RECORD_OVERHEAD, Stream, StreamId, fields_size,
};
use crate::{Bytes, memory};

fn read_id(input: &mut Input) -> Result<StreamId> {
    Ok(StreamId { ms: input.length()?, seq: input.length()? })
}

fn read_raw_id(input: &mut Input) -> Result<StreamId> {
    Ok(StreamId { ms: input.big_endian(8)?, seq: input.big_endian(8)? })
}

pub fn read_node(input: &mut Input, log: &mut Log, rules: &Rules) -> Result<()> {
    let key = input.string()?;
    require(key.len() == 16)?;
    let (base, block) = (read_raw_id(&mut Input(&key))?, input.block()?);
    let mut node = Packed::open(Packing::Listpack, &block)?;
    let (live, _deleted) = (node.integer()?, node.integer()?);
    let (mut names, mut entries, mut size) = (Vec::new(), Vec::new(), 0);
    for _ in 0..node.integer()? {
        size += memory::word_size(names.push_mut(node.text()?)) as u64;
        rules.check_room(size)?;
    }
    require(node.integer()? == 0)?;
    while node.has_more()? {
        let flags = node.integer()?;
        let ms = base.ms.wrapping_add_signed(node.integer()?);
        let id = StreamId { ms, seq: base.seq.wrapping_add_signed(node.integer()?) };
        let mut words = Vec::new();
        if flags & tag::SAME_FIELDS != 0 {
            for name in &names {
                words.extend([Bytes::clone(name), node.text()?]);
            }
        } else {
            for pairs in 0..node.integer()? {
                rules.check_room(size + 64 * pairs as u64)?;
                words.extend([node.text()?, node.text()?]);
            }
        }
        // How many elements the entry took, for reading backwards.
        node.integer()?;
        require(!words.is_empty())?;
        let entry = NodeEntry { id, fields: words.into(), is_deleted: flags & tag::DELETED_ENTRY != 0 };
        size += RECORD_OVERHEAD + fields_size(&entries.push_mut(entry).fields);
        rules.check_room(size)?;
    }
    require(entries.iter().filter(|entry| !entry.is_deleted).count() as i64 == live)?;
    require(log.append_node(entries))
}

/// All that comes after the nodes.
pub fn read_rest(input: &mut Input, stream: &mut Stream, form: u8, rules: &Rules) -> Result<()> {
    let log = &mut stream.log;
    let newest = log.last_id;
    require(input.length()? == log.len() as u64)?;
    log.last_id = read_id(input)?;
    require(log.last_id >= newest)?;
    if form >= tag::STREAM_2 {
        let _first = read_id(input)?;
        (log.max_deleted, log.entries_added) = (read_id(input)?, input.length()?);
    }
    for _ in 0..input.length()? {
        let name = input.string()?;
        require(!stream.groups().contains_key(&name))?;
        let group = read_group(input, stream, form, rules)?;
        stream.insert_group(&name, group);
        rules.check_room(stream.size())?;
    }
    stream.producers = Producers::new(&rules.config);
    if form >= tag::STREAM_4 { read_producers(input, stream, rules) } else { Ok(()) }
}

fn read_group(input: &mut Input, stream: &Stream, form: u8, rules: &Rules) -> Result<Group> {
    let mut group = Group::default();
    group.last_delivered = read_id(input)?;
    group.entries_read = match form {
        tag::STREAM_2.. => Some(input.length()?).filter(|&read| read != u64::MAX),
        _ if stream.log.entries_added == 0 => Some(0),
        _ => stream.log.entries_up_to(group.last_delivered),
    };
    // The entries come first and their owners later, so until then they belong to nobody.
    let mut unowned = input.length()?;
    for _ in 0..unowned {
        let id = read_raw_id(input)?;
        require(!group.pending().contains_key(&id))?;
        group.assign(id, None, input.time()?, signed(input.length()?)?);
        rules.check_room(stream.size() + group.size())?;
    }
    for _ in 0..input.length()? {
        let (name, seen_at) = (input.string()?, input.time()?);
        require(group.see(&name, seen_at))?;
        if let active_at @ 0.. = if form >= tag::STREAM_3 { input.integer(8)? } else { seen_at } {
            group.mark_active(&name, active_at);
        }
        for _ in 0..input.length()? {
            require(group.give_owner(read_raw_id(input)?, &name))?;
            unowned -= 1;
        }
        rules.check_room(stream.size() + group.size())?;
    }
    require(unowned == if form >= tag::STREAM_5 { input.length()? } else { 0 })?;
    for _ in 0..unowned {
        let id = read_raw_id(input)?;
        require(group.pending().get(&id).is_some_and(|pending| pending.owner.is_none()))?;
        group.assign(id, None, 0, group.deliveries(id));
    }
    Ok(group)
}

fn read_producers(input: &mut Input, stream: &mut Stream, rules: &Rules) -> Result<()> {
    let (seconds, capacity) = (input.length()?, input.length()?);
    if !Producers::allows(seconds, capacity) {
        return Err(Fault::Damaged);
    }
    stream.producers.configure(seconds, capacity);
    for _ in 0..input.length()? {
        let producer = input.string()?;
        for _ in 0..input.length()? {
            stream.producers.remember(&producer, &input.string()?, read_id(input)?);
            rules.check_room(stream.size())?;
        }
    }
    stream.producers.added = signed(input.length()?)? as u64;
    stream.producers.duplicates = signed(input.length()?)? as u64;
    Ok(())
}
