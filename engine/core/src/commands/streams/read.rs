//! Reading entries: by range, after an ID, or as a member of a group.

use super::effects::GroupEffects;
use super::{
    at_most, check_repeats, entry_reply, no_key_or_group, parse_end, parse_id, parse_start, report_pending,
    see_consumer, update_group,
};
use crate::Millis;
use crate::commands::prelude::*;
use crate::server::blocking::Wait;
use crate::value::stream::{Group, Log, Stream, StreamId};

pub const COMMANDS: &[Command] = &[
    Command::new("xlen", 2, "readonly fast", xlen).key().help("key", "Counts a stream's entries."),
    Command::new("xrange", -4, "readonly", |ctx, args| xrange(ctx, args, false))
        .key()
        .help("key start end [COUNT count]", "Lists the entries between two IDs; - and + are the two ends."),
    Command::new("xrevrange", -4, "readonly", |ctx, args| xrange(ctx, args, true))
        .key()
        .help("key end start [COUNT count]", "Lists the entries between two IDs, newest first."),
    Command::new("xread", -4, "readonly blocking", xread).found_keys(stream_keys).help(
        "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] id [id ...]",
        "Gives the entries after an ID, or waits for one; $ means from now on.",
    ),
    Command::new("xreadgroup", -7, "write blocking may_grow", xreadgroup).found_keys(stream_keys).help(
        "GROUP group consumer [COUNT count] [BLOCK milliseconds] [CLAIM min-idle-time] [NOACK] \
         STREAMS key [key ...] id [id ...]",
        "With >, gives entries that no other member of the group got; with an ID, the consumer's pending ones.",
    ),
];

fn xlen(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read::<Stream>(args.next()?)?.map_or(0, |stream| stream.log.len()).into())
}

fn xrange(ctx: &mut Context, mut args: Args, is_reversed: bool) -> Result<Reply> {
    let (key, from, to) = (args.next()?, args.next()?, args.next()?);
    let (start, end) = if is_reversed { (to, from) } else { (from, to) };
    let (start, end) = (parse_start(start)?, parse_end(end)?);
    let mut count = i64::MAX;
    while args.keyword("COUNT") {
        count = args.integer()?;
    }
    args.finish()?;
    let Some(stream) = ctx.read::<Stream>(key)? else { return Ok(Reply::Array(Vec::new())) };
    let entries = stream.log.range(start, end);
    Ok(match (count, is_reversed) {
        (..=0, _) => Reply::NilArray,
        (_, false) => Reply::array(entries.take(at_most(count)).map(entry_reply)),
        (_, true) => Reply::array(entries.rev().take(at_most(count)).map(entry_reply)),
    })
}

fn stream_keys(argv: &[Bytes]) -> Option<Vec<usize>> {
    let start = if argv[0].is("XREADGROUP") { 4 } else { 1 };
    let first = start + argv.get(start..)?.iter().position(|word| word.is("STREAMS"))? + 1;
    Some((first..first + (argv.len() - first) / 2).collect())
}

#[derive(Default)]
struct Read<'a> {
    count: usize,
    /// With BLOCK: the deadline, if there is one.
    block: Option<Option<Millis>>,
    /// The group and the consumer.
    member: Option<(&'a Bytes, &'a Bytes)>,
    no_ack: bool,
    claim_after: Option<Millis>,
    keys: &'a [Bytes],
    ids: &'a [Bytes],
}

impl<'a> Read<'a> {
    fn parse(mut args: Args<'a>, now: Millis) -> Result<Self> {
        let name = args.command.name;
        let for_groups = |option: &str| match name {
            "xreadgroup" => Ok(()),
            _ => Err(format!(
                "ERR The {option} option is only supported by XREADGROUP. You called XREAD instead."
            )),
        };
        let mut read = Self { count: usize::MAX, ..Self::default() };
        loop {
            let left = args.unread().len();
            if left > 1 && args.keyword("STREAMS") {
                break;
            } else if left > 1 && args.keyword("COUNT") {
                read.count = at_most(args.integer()?);
            } else if left > 1 && args.keyword("BLOCK") {
                read.block = Some(args.deadline_in_millis(now)?);
            } else if left > 1 && args.keyword("CLAIM") {
                for_groups("CLAIM")?;
                let span = args.integer_in(
                    i64::MIN..=i64::MAX,
                    Error::new("ERR min-idle-time is not an integer or out of range"),
                )?;
                read.claim_after = Some(
                    (span >= 0)
                        .then_some(span)
                        .ok_or(Error::new("ERR min-idle-time must be a positive integer"))?,
                );
            } else if left > 2 && args.keyword("GROUP") {
                for_groups("GROUP")?;
                read.member = Some((args.next()?, args.next()?));
            } else if args.keyword("NOACK") {
                for_groups("NOACK")?;
                read.no_ack = true;
            } else {
                return Err(Error::SYNTAX);
            }
        }
        (read.keys, read.ids) = args.unread().split_at(args.unread().len() / 2);
        if read.keys.len() != read.ids.len() {
            let wanted = if name == "xread" { "an ID, '+', or '$'" } else { "an ID or '>'" };
            return Err(format!(
                "ERR Unbalanced '{name}' list of streams: for each stream key {wanted} must be specified."
            )
            .into());
        }
        Ok(read)
    }

    fn check_repeated_keys(&self, ctx: &Context) -> Result<()> {
        check_repeats(self.keys, |key| ctx.database().get(key).map_or(0, |entry| entry.value.size()))
    }
}

fn xread(ctx: &mut Context, args: Args) -> Result<Reply> {
    let read = Read::parse(args, ctx.now())?;
    let mut starts = Vec::new();
    for (key, id) in read.keys.iter().zip(read.ids) {
        let log = ctx.read::<Stream>(key)?.map(|stream| &stream.log);
        starts.push(match &id[..] {
            b"$" => log.map_or(StreamId::MIN, |log| log.last_id),
            b"+" => log.and_then(|log| log.all().next_back()?.0.previous()).unwrap_or_default(),
            b">" => {
                return Err(Error::new(
                    "ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.",
                ));
            }
            id => parse_id(id)?,
        });
    }
    read.check_repeated_keys(ctx)?;
    let mut found = Vec::new();
    for (key, &start) in read.keys.iter().zip(&starts) {
        let Some(stream) = ctx.read::<Stream>(key)? else { continue };
        let entries: Vec<_> = stream.log.after(start).take(read.count).map(entry_reply).collect();
        if !entries.is_empty() {
            found.push((key.into(), Reply::Array(entries)));
        }
    }
    match read.block {
        _ if !found.is_empty() => Ok(Reply::Groups(found)),
        None => Ok(Reply::NilArray),
        Some(deadline) => {
            let before_ids = ctx.argv[..ctx.argv.len() - starts.len()].iter().cloned();
            let retry_as = Some(before_ids.chain(starts.iter().map(|id| id.to_string().into())).collect());
            ctx.block(Wait { retry_as, ..Wait::for_type::<Stream>(read.keys, deadline) }, Reply::NilArray)
        }
    }
}

fn xreadgroup(ctx: &mut Context, args: Args) -> Result<Reply> {
    let mut read = Read::parse(args, ctx.now())?;
    let (name, consumer) = read.member.ok_or(Error::new("ERR Missing GROUP option for XREADGROUP"))?;
    let mut starts = Vec::new();
    for (key, id) in read.keys.iter().zip(read.ids) {
        let group = ctx.read::<Stream>(key)?.and_then(|stream| stream.groups().get(name));
        group.ok_or_else(|| no_key_or_group(key, name, " in XREADGROUP with GROUP option"))?;
        starts.push(match &id[..] {
            b">" => None,
            b"$" | b"+" => return Err(meaningless(id)),
            id => Some(parse_id(id)?).filter(|&id| id != StreamId::MAX),
        });
    }
    read.check_repeated_keys(ctx)?;
    // Once it finds that it must wait, it has made its consumer.
    if read.block.is_some() {
        ctx.check_room_to_wait(read.keys)?;
    }
    let (mut found, mut retry_at, mut looked_at) = (Vec::new(), None, 0);
    for (key, start) in read.keys.iter().zip(starts) {
        // In Redis, reading one stream's history switches CLAIM off for the streams after it too.
        read.claim_after = read.claim_after.filter(|_| start.is_none());
        let mut effects = GroupEffects::new(ctx, key, name);
        let entries = update_group(ctx, key, name, |log, group, edit| {
            let (is_new, effects) = (see_consumer(group, consumer, edit), &mut effects);
            let mut reader =
                Reader { read: &read, log, group, consumer, now: edit.now, looked_at: 0, effects };
            let entries = match start {
                Some(start) => Some(reader.history(start)),
                None => Some(reader.claimed_and_new()).filter(|entries| !entries.is_empty()),
            };
            looked_at += reader.looked_at;
            // An XCLAIM among the effects makes the consumer too.
            if is_new && (read.no_ack || effects.is_empty()) {
                effects.new_consumer(consumer);
            }
            if let Some(span) = read.claim_after {
                retry_at = group.next_idle_for(span, edit.now).into_iter().chain(retry_at).min();
            }
            report_pending(edit, (start.is_none() && entries.is_some()).into());
            entries
        })?;
        effects.send(ctx);
        found.extend(entries.map(|entries| (key.into(), Reply::Array(entries))));
    }
    ctx.charge(looked_at);
    match read.block {
        _ if !found.is_empty() => Ok(Reply::Groups(found)),
        None => Ok(Reply::NilArray),
        Some(deadline) => ctx.block(
            Wait { wanted_type: None, retry_at, ..Wait::for_type::<Stream>(read.keys, deadline) },
            Reply::NilArray,
        ),
    }
}

fn meaningless(id: &Bytes) -> Error {
    format!(
        "ERR The {id} ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer \
         by specifying a proper ID, or use the > ID to get new messages. The {id} ID would just return an empty result set."
    )
    .into()
}

/// One consumer reading one stream.
struct Reader<'a, 'names> {
    read: &'a Read<'a>,
    log: &'a Log,
    group: &'a mut Group,
    consumer: &'a Bytes,
    now: Millis,
    /// How many pending entries it has gone through to claim some.
    looked_at: usize,
    effects: &'a mut GroupEffects<'names>,
}

impl Reader<'_, '_> {
    /// The consumer's own pending entries. One that was deleted meanwhile comes as a bare ID.
    fn history(&mut self, after: StreamId) -> Vec<Reply> {
        let own = self.group.pending_for(self.consumer, after).filter(|&id| id != after);
        let ids: Vec<_> = own.take(self.read.count).collect();
        let redeliver = |id| match self.log.get(id) {
            Some(fields) => {
                self.group.assign(
                    id,
                    Some(self.consumer),
                    self.now,
                    self.group.deliveries(id).saturating_add(1),
                );
                entry_reply((id, fields))
            }
            None => Reply::Array(vec![id.into(), Reply::NilArray]),
        };
        ids.into_iter().map(redeliver).collect()
    }

    fn claimed_and_new(&mut self) -> Vec<Reply> {
        let mut entries = self.read.claim_after.map_or_else(Vec::new, |span| self.claim(span));
        let read_before = self.group.last_delivered;
        for (id, fields) in self.log.after(read_before).take(self.read.count - entries.len()) {
            self.log.advance(self.group, id);
            if !self.read.no_ack {
                self.group.assign(id, Some(self.consumer), self.now, 1);
                self.effects.pending(self.group, id, read_before);
                self.group.mark_active(self.consumer, self.now);
            }
            let history = self.read.claim_after.map(|_| [Reply::Integer(0), Reply::Integer(0)]);
            entries.push(Reply::array(
                [id.into(), Reply::array(fields.iter())].into_iter().chain(history.into_iter().flatten()),
            ));
        }
        if self.group.last_delivered != read_before {
            self.effects.position(self.group);
        }
        entries
    }

    /// Takes over what others have left idle, longest idle first, each with its idle time and deliveries so far.
    fn claim(&mut self, span: Millis) -> Vec<Reply> {
        let idle = self.group.idle_for(span, self.now).inspect(|_| self.looked_at += 1);
        let idle = idle.filter_map(|(id, pending)| {
            Some((id, self.log.get(id)?, pending.delivered_at, pending.deliveries))
        });
        let idle: Vec<_> = idle.take(self.read.count).collect();
        let claims = idle.into_iter().map(|(id, fields, delivered_at, deliveries)| {
            let fields = Reply::array(fields.iter());
            self.group.assign(id, Some(self.consumer), self.now, deliveries.saturating_add(1));
            self.effects.pending(self.group, id, self.group.last_delivered);
            self.group.mark_active(self.consumer, self.now);
            Reply::Array(vec![id.into(), fields, (self.now - delivered_at).into(), deliveries.into()])
        });
        claims.collect()
    }
}
