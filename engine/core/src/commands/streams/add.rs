//! Adding entries, and trimming old ones.

use super::{REFERENCES, adopt_settings, parse_id, parse_part};
use crate::Millis;
use crate::commands::prelude::*;
use crate::protocol::encode_request;
use crate::server::effects::place_in;
use crate::value::stream::{References, Stream, StreamId, Threshold, Trim};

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
];

#[derive(Default)]
struct Options<'a> {
    no_mkstream: bool,
    threshold: Option<Threshold>,
    /// The `~` before the threshold.
    tilde: Option<&'a Bytes>,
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

    fn read_threshold(&mut self, args: &mut Args<'a>, is_length: bool) -> Result<()> {
        if self.threshold.is_some() {
            return Err(Error::new(
                "ERR syntax error, MAXLEN and MINID options at the same time are not compatible",
            ));
        }
        let sign = args.unread().first();
        let is_approximate =
            args.unread().len() > 1 && args.choice(&[("~", true), ("=", false)]) == Some(true);
        self.tilde = sign.filter(|_| is_approximate);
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
        let is_approximate = self.tilde.is_some();
        // An effect has an exact threshold, and may still have the LIMIT that went with the `~`.
        let fault = match (self.threshold, self.limit.filter(|_| !ctx.is_obeying())) {
            (None, Some(1..)) => "LIMIT cannot be used without specifying a trimming strategy",
            (None, _) if is_required => "XTRIM must be called with a trimming strategy",
            (_, Some(_)) if !is_approximate => "LIMIT cannot be used without the special ~ option",
            (threshold, limit) => {
                let usual = match ctx.config().stream_node_max_entries {
                    _ if !is_approximate => 0,
                    0 => 10_000,
                    per_node => per_node.min(10_000) * 100,
                };
                let references = self.references.unwrap_or_default();
                let limit = limit.unwrap_or(usual);
                return Ok(threshold.map(|threshold| Trim { threshold, is_approximate, limit, references }));
            }
        };
        Err(format!("ERR syntax error, {fault}").into())
    }

    /// The command's words, with `~` and its threshold replaced by exactly what is left of the stream.
    fn made_exact(&self, ctx: &Context, key: &Bytes) -> Vec<Bytes> {
        let mut words = ctx.argv.to_vec();
        if let (Some(tilde), Ok(Some(Stream { log, .. }))) = (self.tilde, ctx.peek::<Stream>(key)) {
            let at = place_in(ctx.argv, tilde);
            words[at] = "=".into();
            // Redis names the first node's first entry, though it be deleted. Where trimming may end inside a node, that
            // leaves its replicas with more than it has itself.
            let first = match self.references.unwrap_or_default() {
                References::Keep => log.nodes().at_or_after(StreamId::MIN).map(|(first, _)| first),
                _ => log.all().next().map(|(id, _)| id),
            };
            words[at + 1] = match self.threshold {
                Some(Threshold::MaxLen(_)) => (log.len() as i64).into(),
                _ => first.unwrap_or(StreamId::MAX).to_string().into(),
            };
        }
        words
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

/// Stands for the fields and values, in whatever order they come.
fn token_of(pairs: &[[Bytes; 2]]) -> Bytes {
    let mut sorted = pairs.to_vec();
    sorted.sort_unstable();
    sha1_smol::Sha1::from(encode_request(sorted.as_flattened())).digest().bytes()[..].into()
}

fn xadd(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let options = Options::read(&mut args)?;
    let id_place = ctx.argv.len() - args.unread().len();
    let id = args.optional().map_or(Ok(NewId::Next), |id| NewId::parse(id))?;
    if options.producer.is_some() && id != NewId::Next && !ctx.is_obeying() {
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
    let (added, is_new) = ctx.upsert(key, |stream: &mut Stream, edit| {
        adopt_settings(stream, edit);
        if let Some(earlier) =
            sender.as_ref().and_then(|(producer, token)| stream.producers.find(producer, token, edit.now))
        {
            stream.producers.duplicates += 1;
            return Ok((earlier, false));
        }
        let id = id.after(stream.log.last_id, edit.now)?;
        stream.log.append(id, pairs.as_flattened().into(), edit.config);
        edit.changed("xadd", 1);
        if let Some((producer, token)) = &sender {
            stream.producers.sweep(edit.now);
            stream.producers.remember(producer, token, id);
        }
        if trim.is_some_and(|trim| stream.trim(trim) > 0) {
            edit.changed_unwatched(Some("xtrim"), 0);
        }
        Ok((id, true))
    })?;
    if !is_new {
        // It is counted as a duplicate everywhere.
        ctx.force_effect(Targets::all());
    } else if ctx.wants_effects() {
        let mut words = options.made_exact(ctx, key);
        if !matches!(id, NewId::Exactly(_)) {
            words[id_place] = added.to_string().into();
        }
        ctx.effect(|_| words);
    }
    Ok(added.into())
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
    if removed > Some(0) && ctx.wants_effects() {
        let words = options.made_exact(ctx, key);
        ctx.effect(|_| words);
    }
    Ok(removed.unwrap_or(0).into())
}
