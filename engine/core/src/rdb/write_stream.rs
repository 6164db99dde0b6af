//! Writing a stream: its nodes, its counters, its groups and its producers.

use super::listpack::Listpack;
use super::output::Output;
use super::tag;
use crate::Millis;
use crate::value::stream::{Group, NodeEntry, Producers, Stream, StreamId};

pub fn write(out: &mut Output, stream: &Stream, now: Millis) {
    let log = &stream.log;
    out.count(log.nodes().len());
    log.node_entries().for_each(|entries| write_node(out, &entries));
    out.count(log.len());
    for id in [log.last_id, log.first_id(), log.max_deleted] {
        write_id(out, id);
    }
    out.length(log.entries_added);
    out.count(stream.groups().len());
    for (name, group) in stream.groups().iter() {
        out.string(name);
        write_group(out, group);
    }
    write_producers(out, &stream.producers, now);
}

fn write_id(out: &mut Output, id: StreamId) {
    out.length(id.ms);
    out.length(id.seq);
}

fn write_raw_id(out: &mut Output, id: StreamId) {
    out.raw(&id.as_number().to_be_bytes());
}

/// An entry has its ID relative to the first one's, and leaves out its field names if they are the same.
fn write_node(out: &mut Output, entries: &[NodeEntry]) {
    let first = &entries[0];
    let names = || first.fields.iter().step_by(2);
    let deleted = entries.iter().filter(|entry| entry.is_deleted).count();
    let mut node = Listpack::new();
    for count in [entries.len() - deleted, deleted, names().len()] {
        node.integer(count as i64);
    }
    names().for_each(|name| node.text(name));
    node.integer(0);
    for NodeEntry { id, fields, is_deleted } in entries {
        let (is_same, pairs) = (fields.iter().step_by(2).eq(names()), fields.len() as i64 / 2);
        node.integer(i64::from(*is_deleted) * tag::DELETED_ENTRY + i64::from(is_same) * tag::SAME_FIELDS);
        node.integer(id.ms.wrapping_sub(first.id.ms) as i64);
        node.integer(id.seq.wrapping_sub(first.id.seq) as i64);
        if !is_same {
            node.integer(pairs);
        }
        fields.iter().skip(is_same.into()).step_by(1 + usize::from(is_same)).for_each(|word| node.text(word));
        // How many elements the entry took, for reading backwards.
        node.integer(if is_same { pairs + 3 } else { 2 * pairs + 4 });
    }
    out.string(&first.id.as_number().to_be_bytes());
    out.string(&node.finish());
}

fn write_group(out: &mut Output, group: &Group) {
    write_id(out, group.last_delivered);
    out.length(group.entries_read.unwrap_or(u64::MAX));
    out.count(group.pending().len());
    for (id, pending) in group.pending().iter() {
        write_raw_id(out, *id);
        out.time(pending.delivered_at);
        out.length(pending.deliveries as u64);
    }
    out.count(group.consumers().len());
    for (name, consumer) in group.consumers().iter() {
        out.string(name);
        out.time(consumer.seen_at);
        out.time(consumer.active_at.unwrap_or(-1));
        out.count(consumer.pending.len());
        consumer.pending.keys().for_each(|id| write_raw_id(out, *id));
    }
    out.count(group.given_back().count());
    group.given_back().for_each(|id| write_raw_id(out, id));
}

fn write_producers(out: &mut Output, producers: &Producers, now: Millis) {
    out.length(producers.seconds);
    out.length(producers.capacity);
    let remembered: Vec<_> = producers.remembered(now).collect();
    let by_producer = remembered.chunk_by(|one, next| one.0 == next.0);
    out.count(by_producer.clone().count());
    for tokens in by_producer {
        out.string(tokens[0].0);
        out.count(tokens.len());
        for (_, token, id) in tokens {
            out.string(token);
            write_id(out, *id);
        }
    }
    out.length(producers.added);
    out.length(producers.duplicates);
}
