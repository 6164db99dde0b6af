//! Setting what a stream keeps beside its entries: its last ID, and its memory of producers' retries.

use super::parse_id;
use crate::Millis;
use crate::commands::prelude::*;
use crate::value::stream::{Producers, Stream, StreamId};

pub const COMMANDS: &[Command] = &[
    Command::new("xsetid", -3, "write denyoom fast", xsetid).key().help(
        "key last-id [ENTRIESADDED entries-added] [MAXDELETEDID max-deleted-id]",
        "Sets the ID that a stream's next entry must exceed.",
    ),
    Command::new("xcfgset", -2, "write fast", xcfgset).key().help(
        "key [IDMP-DURATION idmp-duration] [IDMP-MAXSIZE idmp-maxsize]",
        "Sets for how long, and how many times over, a stream recognises a producer's retry.",
    ),
    Command::new("xidmprecord", 5, "write denyoom fast", xidmprecord)
        .key()
        .help("key pid iid stream-id", "Notes that an entry came from a producer, as XADD with IDMP does."),
];

fn xsetid(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let too_small = |than| Error::from(format!("ERR The ID specified in XSETID is smaller than {than}"));
    let (key, id) = (args.next()?, parse_id(args.next()?)?);
    let (mut entries_added, mut max_deleted) = (None, StreamId::MIN);
    while !args.is_empty() {
        if args.keyword("ENTRIESADDED") {
            let added = u64::try_from(args.integer()?);
            entries_added = Some(added.map_err(|_| Error::new("ERR entries_added must be positive"))?);
        } else if args.keyword("MAXDELETEDID") {
            max_deleted = parse_id(args.next()?)?;
            if id < max_deleted {
                return Err(too_small("the provided max_deleted_entry_id"));
            }
        } else {
            return Err(Error::SYNTAX);
        }
    }
    let done = ctx.update(key, |Stream { log, .. }, edit| {
        if id < log.max_deleted {
            return Err(too_small("current max_deleted_entry_id"));
        }
        if log.after(id).next().is_some() {
            return Err(too_small("the target stream top item"));
        }
        if entries_added.is_some_and(|added| added < log.len() as u64) {
            return Err(Error::new(
                "ERR The entries_added specified in XSETID is smaller than the target stream length",
            ));
        }
        log.last_id = id;
        log.entries_added = entries_added.unwrap_or(log.entries_added);
        if max_deleted != StreamId::MIN {
            log.max_deleted = max_deleted;
        }
        edit.changed_unwatched(Some("xsetid"), 1);
        Ok(Reply::OK)
    })?;
    done.ok_or(Error::NO_SUCH_KEY)
}

fn xcfgset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    const SETTINGS: [(&str, u64, &str); 2] = [
        ("IDMP-DURATION", Producers::MAX_SECONDS, "seconds"),
        ("IDMP-MAXSIZE", Producers::MAX_CAPACITY, "entries"),
    ];
    let done = ctx.update(args.next()?, |Stream { producers, .. }, edit| {
        let mut values = [None; 2];
        while let Some(word) = args.optional() {
            let index = SETTINGS.iter().position(|(name, ..)| word.is(name)).ok_or(Error::SYNTAX)?;
            let (name, max, unit) = SETTINGS[index];
            if values[index].is_some() {
                return Err(format!("ERR {name} specified multiple times").into());
            }
            let value = u64::try_from(args.integer()?).ok().filter(|value| (1..=max).contains(value));
            values[index] =
                Some(value.ok_or_else(|| format!("ERR {name} must be between 1 and {max} {unit}"))?);
        }
        if values == [None; 2] {
            return Err(Error::new("ERR At least one parameter must be specified"));
        }
        if producers
            .configure(values[0].unwrap_or(producers.seconds), values[1].unwrap_or(producers.capacity))
        {
            edit.changed_unwatched(None, 1);
        }
        Ok(Reply::OK)
    })?;
    done.ok_or(Error::NO_SUCH_KEY)
}

fn xidmprecord(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, producer, token, id) = (args.next()?, args.next()?, args.next()?, parse_id(args.next()?)?);
    if producer.is_empty() {
        return Err(Error::new("ERR producer ID must be non-empty"));
    }
    if token.is_empty() {
        return Err(Error::new("ERR idempotent ID must be non-empty"));
    }
    let done = ctx.update(key, |stream: &mut Stream, edit| {
        stream.log.get(id).ok_or(Error::new("ERR No such message in stream"))?;
        match stream.producers.find(producer, token, edit.now.min(id.ms as Millis)) {
            Some(earlier) if earlier != id => {
                return Err(Error::new(
                    "ERR IID already exists for this producer with a different stream ID",
                ));
            }
            Some(_) => {}
            None => {
                stream.producers.remember(producer, token, id);
                edit.changed_unwatched(None, 1);
            }
        }
        Ok(Reply::OK)
    })?;
    done.ok_or(Error::NO_SUCH_KEY)
}
