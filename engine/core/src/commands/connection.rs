//! Commands about the connection itself.

use super::prelude::*;
use crate::client::{Link, Replies};
use crate::protocol::Protocol;
use crate::server::context::Origin;

pub const COMMANDS: &[Command] = &[
    Command::control("ping", -1, "fast allow_subscribed", ping)
        .help("[message]", "Checks that the server answers."),
    Command::new("echo", 2, "loading stale fast", echo).help("message", "Sends the message back."),
    Command::new("select", 2, "loading stale fast", select)
        .help("index", "Switches this connection to another of the 16 databases."),
    Command::control(
        "quit",
        -1,
        "noscript loading stale fast no_auth allow_busy unqueued allow_subscribed",
        quit,
    )
    .help("", "Closes the connection."),
    Command::control(
        "reset",
        1,
        "noscript loading stale fast no_auth allow_busy unqueued allow_subscribed",
        reset,
    )
    .help("", "Makes the connection like a new one: no transaction, watches or subscriptions."),
];

fn ping(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let message = args.optional();
    if !args.is_empty() {
        return Err(args.arity_error());
    }
    if ctx.origin != Origin::Script && ctx.client().is_in_subscribed_mode() {
        return Ok(Reply::array(["pong".into(), message.cloned().unwrap_or_default()]));
    }
    Ok(message.map_or(Reply::status("PONG"), Reply::bulk))
}

fn echo(_: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(args.next()?.into())
}

fn select(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    ctx.db = args.database()?;
    Ok(Reply::OK)
}

fn quit(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    ctx.client().link = Link::Closing;
    Ok(Reply::OK)
}

fn reset(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    ctx.discard();
    ctx.stop_pushes();
    ctx.rename(|client| &mut client.name, Bytes::default())?;
    ctx.db = 0;
    let is_authenticated = ctx.config().requirepass.is_empty();
    let client = ctx.client();
    client.protocol = Protocol::Resp2;
    client.is_authenticated = is_authenticated;
    (client.no_touch, client.profile.no_evict) = (false, false);
    if client.replies == Replies::Off {
        client.replies = Replies::On;
    }
    Ok(Reply::status("RESET"))
}
