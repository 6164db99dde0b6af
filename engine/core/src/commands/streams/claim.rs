//! Finding the entries that a consumer took and never acknowledged, and handing them to another.

use super::effects::GroupEffects;
use super::{
    check_repeats, entry_reply, has_group, no_key_or_group, parse_end, parse_id, parse_start, read_group,
    report_pending, see_consumer, update_group,
};
use crate::Millis;
use crate::commands::prelude::*;
use crate::value::stream::{Fields, Group, Pending, Stream, StreamId, fields_size};

pub const COMMANDS: &[Command] = &[
    Command::new("xpending", -3, "readonly", xpending).key().help(
        "key group [[IDLE min-idle-time] start end count [consumer]]",
        "Shows the entries that a group's consumers got and have not acknowledged.",
    ),
    Command::new("xclaim", -6, "write fast may_grow", xclaim).key().help(
        "key group consumer min-idle-time id [id ...] [IDLE ms] [TIME unix-time-milliseconds] [RETRYCOUNT count] \
         [FORCE] [JUSTID] [LASTID lastid]",
        "Hands the named pending entries to a consumer, if they have been idle long enough.",
    ),
    Command::new("xautoclaim", -6, "write fast may_grow", xautoclaim).key().help(
        "key group consumer min-idle-time start [COUNT count] [JUSTID]",
        "Finds pending entries that have been idle long enough, and hands them to a consumer.",
    ),
];

/// XAUTOCLAIM looks at this many pending entries for each that it was asked for.
const ATTEMPTS_PER_CLAIM: i64 = 10;

fn xpending(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name) = (args.next()?, args.next()?);
    match args.unread().len() {
        0 => return Ok(summary(read_group(ctx, key, name)?)),
        3..=6 => {}
        _ => return Err(Error::SYNTAX),
    }
    let min_idle = if args.keyword("IDLE") { args.integer()? } else { 0 };
    let (start, end, count) = (args.next()?, args.next()?, args.integer()?);
    let (start, end, consumer) = (parse_start(start)?, parse_end(end)?, args.optional());
    let now = ctx.now();
    let group = read_group(ctx, key, name)?;
    let ids: Box<dyn Iterator<Item = StreamId>> = match consumer {
        None => Box::new(group.pending().starting_at(&start).map(|(id, _)| *id)),
        Some(consumer) => Box::new(group.pending_for(consumer, start)),
    };
    let mut looked_at = 0;
    let found = ids
        .take_while(|&id| id <= end)
        .inspect(|_| looked_at += 1)
        .filter_map(|id| Some((id, group.pending().get(&id)?)));
    let rows = found.filter(|(_, pending)| pending.has_been_idle(min_idle, now)).map(|(id, pending)| {
        let idle = if pending.owner.is_some() { now - pending.delivered_at } else { -1 };
        Reply::Array(vec![
            id.into(),
            pending.owner.clone().unwrap_or_default().into(),
            idle.into(),
            pending.deliveries.into(),
        ])
    });
    let reply = Reply::array(rows.take(usize::try_from(count.max(0)).unwrap_or(usize::MAX)));
    ctx.charge(looked_at);
    Ok(reply)
}

fn summary(group: &Group) -> Reply {
    let ids = || group.pending().iter().map(|(id, _)| *id);
    let owners = group.consumers().iter().filter(|(_, consumer)| !consumer.pending.is_empty());
    let counts =
        owners.map(|(name, consumer)| Reply::array([name.clone(), (consumer.pending.len() as i64).into()]));
    let counts = if group.pending().is_empty() { Reply::NilArray } else { Reply::array(counts) };
    Reply::Array(vec![ids().len().into(), ids().next().into(), ids().next_back().into(), counts])
}

fn read_number(args: &mut Args, what: &str) -> Result<i64> {
    let error = format!("ERR Invalid {what} argument for {}", args.command.name.to_ascii_uppercase());
    args.integer_in(i64::MIN..=i64::MAX, error.into())
}

struct Claim<'a> {
    consumer: &'a Bytes,
    min_idle: Millis,
    now: Millis,
    delivered_at: Millis,
    retry_count: Option<i64>,
    /// Only the IDs come back, which does not count as a delivery.
    just_id: bool,
}

impl<'a> Claim<'a> {
    fn read(args: &mut Args<'a>, now: Millis) -> Result<Self> {
        let (consumer, min_idle) = (args.next()?, read_number(args, "min-idle-time")?);
        Ok(Self { consumer, min_idle, now, delivered_at: now, retry_count: None, just_id: false })
    }

    fn may_take(&self, pending: &Pending) -> bool {
        pending.has_been_idle(self.min_idle, self.now)
    }

    fn take(&self, group: &mut Group, id: StreamId, fields: &Fields, effects: &mut GroupEffects) -> Reply {
        let earlier = group.pending().get(&id).map_or(1, |pending| pending.deliveries);
        let deliveries = self.retry_count.unwrap_or(earlier.saturating_add((!self.just_id).into()));
        group.assign(id, Some(self.consumer), self.delivered_at, deliveries);
        group.mark_active(self.consumer, self.now);
        effects.pending(group, id, group.last_delivered);
        if self.just_id { id.into() } else { entry_reply((id, fields)) }
    }
}

/// Takes an entry that the stream no longer has off the pending list. Returns whether it was there.
fn drop_deleted(group: &mut Group, id: StreamId, effects: &mut GroupEffects) -> bool {
    effects.pending(group, id, group.last_delivered);
    group.acknowledge(id)
}

fn xclaim(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, now) = (args.next()?, args.next()?, ctx.now());
    read_group(ctx, key, name)?;
    let mut claim = Claim::read(&mut args, now)?;
    let ids: Vec<_> = args.unread().iter().map_while(|word| parse_id(word).ok()).collect();
    let spellings = args.take(ids.len())?;
    let (mut force, mut last_id) = (false, StreamId::MIN);
    while !args.is_empty() {
        let has_value = args.unread().len() > 1;
        if args.keyword("FORCE") {
            force = true;
        } else if args.keyword("JUSTID") {
            claim.just_id = true;
        } else if has_value && args.keyword("IDLE") {
            claim.delivered_at = now.saturating_sub(read_number(&mut args, "IDLE option")?);
        } else if has_value && args.keyword("TIME") {
            claim.delivered_at = read_number(&mut args, "TIME option")?;
        } else if has_value && args.keyword("RETRYCOUNT") {
            claim.retry_count =
                Some(read_number(&mut args, "RETRYCOUNT option")?).filter(|&count| count >= 0);
        } else if has_value && args.keyword("LASTID") {
            last_id = parse_id(args.next()?)?;
        } else {
            return Err(Error::quoting("ERR Unrecognized XCLAIM option '", args.next()?, "'"));
        }
    }
    if !(0..now).contains(&claim.delivered_at) {
        claim.delivered_at = now;
    }
    let log = ctx.peek::<Stream>(key)?.map(|stream| &stream.log);
    check_repeats(&ids, |&id| log.and_then(|log| log.get(id)).map_or(0, fields_size))?;
    let mut effects = GroupEffects::new(ctx, key, name);
    let reply = update_group(ctx, key, name, |log, group, edit| {
        let moves_group = last_id > group.last_delivered;
        group.last_delivered = group.last_delivered.max(last_id);
        see_consumer(group, claim.consumer, edit);
        let (mut taken, mut dropped) = (Vec::new(), 0);
        for (id, spelling) in ids.into_iter().zip(spellings) {
            effects.spelling = Some(spelling);
            match log.get(id) {
                None => dropped += usize::from(drop_deleted(group, id, &mut effects)),
                Some(fields) if group.pending().get(&id).map_or(force, |pending| claim.may_take(pending)) => {
                    taken.push(claim.take(group, id, fields, &mut effects));
                }
                Some(_) => {}
            }
        }
        report_pending(edit, (taken.len() + dropped).max(moves_group.into()));
        if moves_group && effects.is_empty() {
            effects.position(group);
        }
        Reply::Array(taken)
    });
    effects.send(ctx);
    reply
}

fn xautoclaim(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name) = (args.next()?, args.next()?);
    // Redis looks the key up first, but complains of its type only after the other arguments.
    let has_group = has_group(ctx, key, name);
    let mut claim = Claim::read(&mut args, ctx.now())?;
    let (start, mut count) = (parse_start(args.next()?)?, 100);
    while !args.is_empty() {
        if args.keyword("COUNT") {
            count = args.integer_in(1..=i64::MAX / 16, Error::new("ERR COUNT must be > 0"))?;
        } else if args.keyword("JUSTID") {
            claim.just_id = true;
        } else {
            return Err(Error::SYNTAX);
        }
    }
    if !has_group? {
        return Err(no_key_or_group(key, name, ""));
    }
    let (mut attempts, mut effects) = (0, GroupEffects::new(ctx, key, name));
    let reply = update_group(ctx, key, name, |log, group, edit| {
        see_consumer(group, claim.consumer, edit);
        let first_from =
            |group: &Group, id: StreamId| group.pending().starting_at(&id).next().map(|(id, _)| *id);
        let (mut cursor, mut taken, mut dropped) = (first_from(group, start), Vec::new(), Vec::new());
        while let Some(id) = cursor
            && attempts < count * ATTEMPTS_PER_CLAIM
            && ((taken.len() + dropped.len()) as i64) < count
        {
            attempts += 1;
            match log.get(id) {
                None => dropped.extend(drop_deleted(group, id, &mut effects).then_some(id)),
                Some(fields) if group.pending().get(&id).is_some_and(|pending| claim.may_take(pending)) => {
                    taken.push(claim.take(group, id, fields, &mut effects))
                }
                Some(_) => {}
            }
            cursor = id.next().and_then(|next| first_from(group, next));
        }
        report_pending(edit, taken.len() + dropped.len());
        Reply::Array(vec![cursor.unwrap_or_default().into(), Reply::Array(taken), Reply::array(dropped)])
    });
    effects.send(ctx);
    ctx.charge(attempts as usize);
    reply
}
