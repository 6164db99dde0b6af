//! Adding entries, and trimming old ones.

use super::{REFERENCES, parse_id, parse_part};
use crate::Millis;
use crate::commands::prelude::*;
use crate::keyspace::Edit;
use crate::protocol::encode_request;
use crate::sorting::sort;
use crate::value::stream::{Producers, References, Stream, StreamId, Threshold, Trim};

pub const COMMANDS: &[Command] = &[
    Command::new("xadd", -5, "write denyoom fast", xadd).key().help(
        "key [NOMKSTREAM] [KEEPREF|DELREF|ACKED] [IDMPAUTO pid|IDMP pid iid] \
         [<MAXLEN|MINID> [=|~] threshold [LIMIT count]] <*|id> field value [field value ...]",
        "Adds an entry at the end of a stream, and gives its ID.",
    ),
    Command::new("xtrim", -4, "write", xtrim).key().help(
        "key <MAXLEN|MINID> [=|~] threshold [LIMIT count] [KEEPREF|DELREF|ACKED]",
        "Removes a stream's oldest entries.",
    ),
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

#[derive(Default)]
struct Options<'a> {
    no_mkstream: bool,
    threshold: Option<Threshold>,
    is_approximate: bool,
    limit: Option<u64>,
    references: Option<References>,
    /// The producer, and its token for this entry unless the fields themselves are the token.
    producer: Option<(&'a Bytes, Option<&'a Bytes>)>,
}

impl<'a> Options<'a> {
    /// Reads up to the first word that is no option, which for XADD is the ID.
    fn read(args: &mut Args<'a>) -> Result<Self> {
        let is_xadd = args.command.name == "xadd";
        let mut options = Self::default();
        loop {
            let left = args.unread().len();
            if left > 1
                && let Some(is_length) = args.choice(&[("MAXLEN", true), ("MINID", false)])
            {
                options.read_threshold(args, is_length)?;
            } else if left > 1 && args.keyword("LIMIT") {
                let limit = args.integer()?.try_into();
                options.limit = Some(limit.map_err(|_| Error::new("ERR The LIMIT argument must be >= 0."))?);
            } else if options.references.is_none()
                && let Some(references) = args.choice(REFERENCES)
            {
                options.references = Some(references);
            } else if is_xadd && args.keyword("NOMKSTREAM") {
                options.no_mkstream = true;
            } else if is_xadd && left > 1 && args.keyword("IDMPAUTO") {
                options.set_producer("IDMPAUTO", args.next()?, None)?;
            } else if is_xadd && left > 2 && args.keyword("IDMP") {
                options.set_producer("IDMP", args.next()?, args.optional())?;
            } else {
                return Ok(options);
            }
        }
    }

    fn read_threshold(&mut self, args: &mut Args, is_length: bool) -> Result<()> {
        if self.threshold.is_some() {
            return Err(Error::new(
                "ERR syntax error, MAXLEN and MINID options at the same time are not compatible",
            ));
        }
        self.is_approximate =
            args.unread().len() > 1 && args.choice(&[("~", true), ("=", false)]) == Some(true);
        self.threshold = Some(if is_length {
            let length = args.integer()?.try_into();
            Threshold::MaxLen(length.map_err(|_| Error::new("ERR The MAXLEN argument must be >= 0."))?)
        } else {
            Threshold::MinId(parse_id(args.next()?)?)
        });
        Ok(())
    }

    fn set_producer(&mut self, option: &str, producer: &'a Bytes, token: Option<&'a Bytes>) -> Result<()> {
        let fault = if self.producer.replace((producer, token)).is_some() {
            "IDMP/IDMPAUTO specified multiple times".into()
        } else if producer.is_empty() {
            format!("{option} requires a non-empty producer ID")
        } else if token.is_some_and(|token| token.is_empty()) {
            format!("{option} requires a non-empty idempotent ID")
        } else {
            return Ok(());
        };
        Err(format!("ERR syntax error, {fault}").into())
    }

    fn trim(&self, ctx: &Context, is_required: bool) -> Result<Option<Trim>> {
        let fault = match (self.threshold, self.limit) {
            (None, Some(1..)) => "LIMIT cannot be used without specifying a trimming strategy",
            (None, _) if is_required => "XTRIM must be called with a trimming strategy",
            (_, Some(_)) if !self.is_approximate => "LIMIT cannot be used without the special ~ option",
            (threshold, limit) => {
                let usual = match ctx.config().stream_node_max_entries {
                    _ if !self.is_approximate => 0,
                    0 => 10_000,
                    per_node => per_node.min(10_000) * 100,
                };
                let (is_approximate, references) = (self.is_approximate, self.references.unwrap_or_default());
                let limit = limit.unwrap_or(usual);
                return Ok(threshold.map(|threshold| Trim { threshold, is_approximate, limit, references }));
            }
        };
        Err(format!("ERR syntax error, {fault}").into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum NewId {
    /// `*`
    Next,
    /// `5-*`
    NextIn(u64),
    Exactly(StreamId),
}

impl NewId {
    fn parse(text: &[u8]) -> Result<Self> {
        match text {
            b"*" => Ok(Self::Next),
            [ms @ .., b'-', b'*'] => parse_part(ms).map(Self::NextIn),
            _ => parse_id(text).map(Self::Exactly),
        }
    }

    fn after(self, last: StreamId, now: Millis) -> Result<StreamId> {
        let next = last.next().ok_or(Error::new(
            "ERR The stream has exhausted the last possible ID, unable to add more items",
        ))?;
        let id = match self {
            Self::Next => next.max(StreamId { ms: now as u64, seq: 0 }),
            Self::NextIn(ms) if ms == next.ms => next,
            Self::NextIn(ms) => StreamId { ms, seq: 0 },
            Self::Exactly(id) => id,
        };
        let too_small =
            Error::new("ERR The ID specified in XADD is equal or smaller than the target stream top item");
        if id > last { Ok(id) } else { Err(too_small) }
    }
}

/// A new stream takes the server's settings for retries.
pub fn adopt_settings(stream: &mut Stream, edit: &Edit) {
    if stream.producers.capacity == 0 {
        stream.producers = Producers::new(edit.config);
    }
}

/// Stands for the fields and values, in whatever order they come.
fn token_of(pairs: &[[Bytes; 2]]) -> Bytes {
    let mut sorted = pairs.to_vec();
    sort(&mut sorted);
    sha1_smol::Sha1::from(encode_request(sorted.as_flattened())).digest().bytes()[..].into()
}

fn xadd(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let options = Options::read(&mut args)?;
    let id = args.optional().map_or(Ok(NewId::Next), |id| NewId::parse(id))?;
    if options.producer.is_some() && id != NewId::Next {
        return Err(Error::new("ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs"));
    }
    let trim = options.trim(ctx, false)?;
    let pairs = Some(args.pairs()?).filter(|pairs| !pairs.is_empty()).ok_or_else(|| args.arity_error())?;
    if id == NewId::Exactly(StreamId::MIN) {
        return Err(Error::new("ERR The ID specified in XADD must be greater than 0-0"));
    }
    if options.no_mkstream && ctx.peek::<Stream>(key)?.is_none() {
        return Ok(Reply::Nil);
    }
    let sender = options
        .producer
        .map(|(producer, token)| (producer, token.cloned().unwrap_or_else(|| token_of(pairs))));
    ctx.upsert(key, |stream: &mut Stream, edit| {
        adopt_settings(stream, edit);
        if let Some(earlier) =
            sender.as_ref().and_then(|(producer, token)| stream.producers.find(producer, token, edit.now))
        {
            stream.producers.duplicates += 1;
            return Ok(earlier.into());
        }
        let id = id.after(stream.log.last_id, edit.now)?;
        stream.log.append(id, pairs.as_flattened().into(), edit.config);
        edit.changed("xadd", 1);
        if let Some((producer, token)) = &sender {
            stream.producers.remember(producer, token, id);
        }
        if trim.is_some_and(|trim| stream.trim(trim) > 0) {
            edit.changed_unwatched(Some("xtrim"), 0);
        }
        Ok(id.into())
    })
}

fn xtrim(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let options = Options::read(&mut args)?;
    args.finish()?;
    let trim = options.trim(ctx, true)?;
    let removed = ctx.update(key, |stream: &mut Stream, edit| {
        let removed = trim.map_or(0, |trim| stream.trim(trim));
        edit.changed("xtrim", removed);
        Ok(removed)
    })?;
    Ok(removed.unwrap_or(0).into())
}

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
