//! Listing, closing, waking, pausing and watching other connections.

use super::{ADMIN, description};
use crate::client::Client;
use crate::commands::prelude::*;
use crate::server::context::Origin;
use crate::server::replication::Peer;
use crate::{ClientId, State};

pub const COMMANDS: &[Command] = &[
    Command::control("client|list", -2, ADMIN, list).help(
        "[TYPE <NORMAL|MASTER|REPLICA|PUBSUB>] [ID client-id [client-id ...]]",
        "Describes each connection in one line.",
    ),
    Command::control("client|kill", -3, ADMIN, kill).help(
        "[ip:port] [ID client-id] [TYPE <NORMAL|MASTER|REPLICA|PUBSUB>] [USER username] [ADDR ip:port] \
         [LADDR ip:port] [SKIPME <YES|NO>] [MAXAGE seconds]",
        "Closes the connections that pass all the filters.",
    ),
    Command::control("client|unblock", -3, ADMIN, unblock)
        .help("client-id [TIMEOUT|ERROR]", "Ends another client's wait, as in BLPOP."),
    Command::control("client|pause", -3, ADMIN, pause)
        .help("timeout [WRITE|ALL]", "Makes all commands, or only writes, wait for some milliseconds."),
    Command::control("client|unpause", 2, ADMIN, unpause).help("", "Ends a pause early."),
];

pub const MONITOR: &[Command] = &[Command::control("monitor", 1, ADMIN, monitor)
    .help("", "Shows every command that the server runs from now on, including those of scripts.")];

#[derive(Clone, Copy, PartialEq)]
enum ClientType {
    Normal,
    PubSub,
    Primary,
    Replica,
}

impl ClientType {
    fn read(args: &mut Args) -> Result<Self> {
        let types = [
            ("NORMAL", Self::Normal),
            ("PUBSUB", Self::PubSub),
            ("MASTER", Self::Primary),
            ("REPLICA", Self::Replica),
            ("SLAVE", Self::Replica),
        ];
        match args.choice(&types) {
            Some(found) => Ok(found),
            None => Err(Error::quoting("ERR Unknown client type '", args.next()?, "'")),
        }
    }

    fn of(client: &Client) -> Self {
        match client.peer {
            Peer::Primary => Self::Primary,
            Peer::Replica => Self::Replica,
            Peer::Client if client.subscriptions.is_empty() => Self::Normal,
            Peer::Client => Self::PubSub,
        }
    }
}

pub(super) fn find(state: &State, id: i64) -> Option<&Client> {
    state.clients.get(&ClientId(id.try_into().ok()?))
}

fn list(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let state = ctx.state();
    let mut clients: Vec<&Client> = state.clients.values().filter(|client| client.is_listed()).collect();
    if args.unread().len() == 2 && args.keyword("TYPE") {
        let wanted = ClientType::read(&mut args)?;
        clients.retain(|client| ClientType::of(client) == wanted);
    } else if args.unread().len() >= 2 && args.keyword("ID") {
        clients.clear();
        while !args.is_empty() {
            clients.extend(find(state, args.integer().map_err(|_| Error::new("ERR Invalid client ID"))?));
        }
    }
    args.finish()?;
    Ok(description::lines(state, clients))
}

#[derive(Default)]
struct Filter<'a> {
    id: Option<i64>,
    client_type: Option<ClientType>,
    address: Option<&'a Bytes>,
    server_address: Option<&'a Bytes>,
    min_age: i64,
    spares_caller: bool,
}

impl<'a> Filter<'a> {
    fn read(args: &mut Args<'a>) -> Result<Self> {
        let mut filter = Self { spares_caller: true, ..Self::default() };
        while args.unread().len() >= 2 {
            match &args.next()?.to_ascii_uppercase()[..] {
                b"ID" => {
                    let error = Error::new("ERR client-id should be greater than 0");
                    filter.id = Some(args.integer_in(1..=i64::MAX, error)?);
                }
                b"TYPE" => filter.client_type = Some(ClientType::read(args)?),
                b"ADDR" => filter.address = Some(args.next()?),
                b"LADDR" => filter.server_address = Some(args.next()?),
                b"USER" => match &args.next()?[..] {
                    b"default" => {}
                    user => return Err(Error::quoting("ERR No such user '", user, "'")),
                },
                b"SKIPME" => {
                    filter.spares_caller =
                        args.choice(&[("YES", true), ("NO", false)]).ok_or(Error::SYNTAX)?;
                }
                b"MAXAGE" => {
                    let error = Error::new("ERR maxage is not an integer or out of range");
                    filter.min_age = args.integer().map_err(|_| error)?;
                    if filter.min_age <= 0 {
                        return Err(Error::new("ERR maxage should be greater than 0"));
                    }
                }
                _ => return Err(Error::SYNTAX),
            }
        }
        args.finish()?;
        Ok(filter)
    }

    fn takes(&self, ctx: &ControlContext, client: &Client) -> bool {
        let age = (ctx.now() / 1000 - client.profile.connected_at / 1000).max(0);
        self.id.is_none_or(|id| id == i64::from(client.id.0))
            && self.client_type.is_none_or(|wanted| wanted == ClientType::of(client))
            && self.address.is_none_or(|address| *address == client.address)
            && self.server_address.is_none_or(|address| address.is(&description::server_address(ctx.state())))
            && age >= self.min_age
            && !(self.spares_caller && ctx.by == Some(client.id))
    }
}

fn kill(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let is_old_form = args.unread().len() == 1;
    let filter = if is_old_form {
        Filter { address: args.optional(), ..Filter::default() }
    } else {
        Filter::read(&mut args)?
    };
    let clients = ctx.state().clients.values().filter(|client| client.is_listed());
    let victims: Vec<_> =
        clients.filter(|client| filter.takes(ctx, client)).map(|client| client.id).collect();
    victims.iter().for_each(|&id| ctx.close(id));
    match victims.len() {
        count if !is_old_form => Ok(count.into()),
        0 => Err(Error::new("ERR No such client")),
        _ => Ok(Reply::OK),
    }
}

/// Reads what follows the first argument of UNBLOCK and PAUSE: one of two words, or nothing for the first.
fn is_second_mode(ctx: &Context, args: &Args, [first, second]: [&str; 2], error: Error) -> Result<bool> {
    match &args.unread()[1..] {
        [] => Ok(false),
        [mode] if mode.is(first) || mode.is(second) => Ok(mode.is(second)),
        [_] => Err(error),
        _ => Err(args.subcommand_error(&ctx.argv[1])),
    }
}

fn unblock(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let bad_reason = Error::new("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
    let error = is_second_mode(ctx, &args, ["TIMEOUT", "ERROR"], bad_reason)?
        .then_some(Error::new("UNBLOCKED client unblocked via CLIENT UNBLOCK"));
    let id = find(ctx.state(), args.integer()?).map(|client| client.id);
    Ok(id.is_some_and(|id| ctx.unblock(id, error)).into())
}

fn pause(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let bad_mode = Error::new("ERR CLIENT PAUSE mode must be WRITE or ALL");
    let only_writes = is_second_mode(ctx, &args, ["ALL", "WRITE"], bad_mode)?;
    let until = args.deadline_in_millis(ctx.now())?.unwrap_or(ctx.now());
    ctx.pause(until, !only_writes);
    Ok(Reply::OK)
}

fn unpause(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    ctx.unpause();
    Ok(Reply::OK)
}

fn monitor(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    if ctx.origin != Origin::Direct {
        return Err(Error::new("ERR MONITOR isn't allowed for DENY BLOCKING client"));
    }
    Ok(if ctx.start_monitoring() { Reply::OK } else { Reply::NONE })
}
