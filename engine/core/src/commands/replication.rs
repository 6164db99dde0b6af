//! Replicas and primaries. The work is under `server/replication/`.

use super::prelude::*;
use crate::number::parse_integer;
use crate::server::replication::{Address, Failover, Peer, Stage};

const FOLLOW: &str = "admin noscript stale no_async_loading";
const SYNC: &str = "admin noscript no_async_loading no_multi";
const HOST_BYTES: usize = 256;

pub const WAITS: &[Command] = &[
    Command::control("wait", 3, "blocking", wait).help(
        "numreplicas timeout",
        "Waits until so many replicas have this client's writes, and counts those that do.",
    ),
    Command::control("waitaof", 4, "blocking", waitaof).help(
        "numlocal numreplicas timeout",
        "Waits until this client's writes are synced to append-only files, here and on replicas.",
    ),
];

pub const COMMANDS: &[Command] = &[
    Command::control("replicaof", 3, FOLLOW, replicaof)
        .help("<host port|NO ONE>", "Makes this server a replica of another, or a primary again."),
    Command::control("slaveof", 3, FOLLOW, replicaof)
        .help("<host port|NO ONE>", "The older name of REPLICAOF."),
    Command::control("role", 1, "noscript loading stale fast", role)
        .help("", "Says whether this server is a primary or a replica, and how far replication has got."),
    Command::control("failover", -1, "admin noscript stale", failover).help(
        "[TO host port [FORCE]] [ABORT] [TIMEOUT milliseconds]",
        "Holds back writes until a replica has them all, and then changes places with it.",
    ),
    Command::control("replconf", -1, "admin noscript loading stale allow_busy", replconf).help(
        "[option value [option value ...]]",
        "How a replica tells its primary about itself, and how far it has got.",
    ),
    Command::control("psync", -3, SYNC, psync)
        .help("replicationid offset", "How a replica asks for what it has missed, or else for a snapshot."),
    Command::control("sync", 1, SYNC, |ctx, _| synchronize(ctx, None))
        .help("", "Asks for a snapshot, and then for every write."),
];

fn wait(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    if ctx.state().is_replica() {
        return Err(Error::new(
            "ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is \
             configured to be writable (which is not the default) writes to replicas are just local and are not \
             propagated.",
        ));
    }
    let replicas = args.integer()?;
    let deadline = args.deadline_in_millis(ctx.now())?;
    ctx.wait_for_acks(None, replicas, deadline)
}

fn waitaof(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let local = args.bounded(0..=1)?;
    let replicas = args.integer_in(0..=i64::MAX, Error::NOT_POSITIVE)?;
    let deadline = args.deadline_in_millis(ctx.now())?;
    if ctx.state().is_replica() {
        return Err(Error::new(
            "ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just \
             local and are not propagated.",
        ));
    }
    ctx.wait_for_acks(Some(local > 0), replicas, deadline)
}

fn replicaof(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    if ctx.state().replication.failover.is_some() {
        return Err(Error::new("ERR REPLICAOF not allowed while failing over."));
    }
    let host = args.next()?.clone();
    if host.is("NO") && args.keyword("ONE") {
        return ctx.follow(None).map(|_| Reply::OK);
    }
    let port = args.integer_in(0..=u16::MAX.into(), Error::new("ERR Invalid master port"))?;
    if host.len() >= HOST_BYTES {
        return Err(Error::new("ERR the host's name exceeds Resplay's limit of 255 bytes"));
    }
    let is_change = ctx.follow(Some(Address { host, port }))?;
    Ok(if is_change { Reply::OK } else { Reply::status("OK Already connected to specified master") })
}

fn role(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let replication = &ctx.state().replication;
    let offset = replication.history.offset;
    let Some(primary) = &replication.primary else {
        let online = replication.replicas.iter().filter(|replica| replica.is_online());
        let replicas = online.map(|it| {
            Reply::array([it.address.host.clone(), it.address.port.into(), it.acknowledged.into()])
        });
        return Ok(Reply::Array(vec!["master".into(), offset.into(), Reply::Array(replicas.collect())]));
    };
    let (link, offset) = match primary.stage {
        Stage::Dial | Stage::Retry => ("connect", -1),
        Stage::Greeting(_) | Stage::Answer => ("handshake", -1),
        Stage::Snapshot { .. } => ("sync", -1),
        Stage::Stream => ("connected", offset),
    };
    let Address { host, port } = primary.address.clone();
    Ok(Reply::Array(vec!["slave".into(), host.into(), port.into(), link.into(), offset.into()]))
}

fn failover(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    if args.unread().len() == 1 && args.keyword("ABORT") {
        return ctx.abort_failover().map(|()| Reply::OK);
    }
    let mut failover = Failover::default();
    while !args.is_empty() {
        let left = args.unread().len();
        if left >= 2 && failover.deadline.is_none() && args.keyword("TIMEOUT") {
            let millis @ 1.. = args.integer()? else {
                return Err(Error::new("ERR FAILOVER timeout must be greater than 0"));
            };
            failover.deadline = Some(ctx.now().saturating_add(millis));
        } else if left >= 3 && failover.target.is_none() && args.keyword("TO") {
            failover.target = Some(Address { host: args.next()?.clone(), port: args.integer()? });
        } else if !failover.is_forced && args.keyword("FORCE") {
            failover.is_forced = true;
        } else {
            return Err(Error::SYNTAX);
        }
    }
    ctx.start_failover(failover).map(|()| Reply::OK)
}

fn replconf(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    if !args.unread().len().is_multiple_of(2) {
        return Err(Error::SYNTAX);
    }
    while let Some(option) = args.optional() {
        match &option.to_ascii_lowercase()[..] {
            // These two get no reply, whatever follows them.
            b"ack" => {
                let offset = parse_integer(args.next()?);
                let synced = args.keyword("FACK").then(|| args.integer().ok()).flatten();
                offset.into_iter().for_each(|offset| ctx.acknowledge(offset, synced));
                return Ok(Reply::NONE);
            }
            b"getack" => return Ok(Reply::NONE),
            b"listening-port" => ctx.introduction().port = i64::from(args.integer()? as i32),
            b"ip-address" => {
                let host = args.next()?;
                if host.len() >= HOST_BYTES {
                    let start = "ERR REPLCONF ip-address provided by replica instance is too long: ";
                    return Err(Error::quoting(start, &Bytes::from(host.len() as i64), " bytes"));
                }
                ctx.introduction().host = Some(host.clone());
            }
            b"capa" => {
                let (name, introduction) = (args.next()?, ctx.introduction());
                introduction.takes_diskless |= name.is("eof");
                introduction.takes_new_id |= name.is("psync2");
            }
            b"rdb-only" => ctx.introduction().wants_only_snapshot = args.bounded(0..=1)? == 1,
            b"rdb-no-compress" => ctx.introduction().wants_no_compression = args.bounded(0..=1)? == 1,
            // One allows the checksum to be left out, and the other is for a second connection that is never offered.
            b"rdb-no-checksum" | b"rdb-channel" => _ = args.bounded(0..=1)?,
            b"main-ch-client-id" => {
                return Err(Error::quoting(
                    "ERR Unrecognized RDB client id: ",
                    &Bytes::from(args.integer()?),
                    "",
                ));
            }
            b"rdb-filter-only" => {
                let kept = crate::split_words(args.next()?)
                    .map_err(|_| Error::new("ERR Missing rdb-filter-only values"))?;
                ctx.introduction().wants_no_keys = true;
                if let Some(unknown) = kept.iter().find(|word| !word.is("functions")) {
                    return Err(Error::quoting("ERR Unsupported rdb-filter-only option: ", unknown, ""));
                }
                ctx.introduction().wants_no_functions = kept.is_empty();
            }
            _ => return Err(Error::quoting("ERR Unrecognized REPLCONF option: ", option, "")),
        }
    }
    Ok(Reply::OK)
}

fn psync(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let (id, offset) = (args.next()?, args.integer());
    if args.keyword("FAILOVER") {
        ctx.take_over(id)?;
    }
    synchronize(ctx, Some((id, offset)))
}

/// The answer is not a reply, but the start of the stream.
fn synchronize(ctx: &mut ControlContext, from: Option<(&Bytes, Result<i64>)>) -> Result<Reply> {
    ctx.check_may_sync()?;
    let from = from.map(|(id, offset)| offset.map(|offset| (id, offset))).transpose()?;
    let client = ctx.client();
    // A terminal or the JS API could make nothing of a snapshot. The servers of a network introduce themselves.
    if !client.has_socket && !client.introduction.as_ref().is_some_and(|it| it.takes_diskless && it.port != 0)
    {
        return Err(Error::new("ERR only a server can take a snapshot and the stream: send it REPLICAOF"));
    }
    if client.peer == Peer::Client {
        ctx.add_replica(from);
    }
    Ok(Reply::NONE)
}
