//! CLIENT: a connection's own settings here, other connections in `others.rs`, and caching in `tracking.rs`.

mod description;
pub mod others;
pub mod tracking;

use super::help;
use super::prelude::*;
use crate::client::Replies;

const OWN: &str = "noscript loading stale";
const ADMIN: &str = "admin noscript loading stale";

pub const COMMANDS: &[Command] = &[
    Command::container("client", "Looks at connections and changes them."),
    Command::new("client|id", 2, OWN, |ctx, _| Ok(ctx.client_id().into()))
        .help("", "Gives this connection's number."),
    Command::control("client|setname", 3, OWN, setname)
        .help("connection-name", "Gives this connection a name to show in CLIENT LIST."),
    Command::control("client|getname", 2, OWN, getname).help("", "Gives this connection's name."),
    Command::control("client|setinfo", 4, OWN, setinfo)
        .help("<LIB-NAME libname|LIB-VER libver>", "Tells the server which client library this is."),
    Command::control("client|info", 2, OWN, info).help("", "Describes this connection in one line."),
    Command::control("client|reply", 3, OWN, reply)
        .help("<ON|OFF|SKIP>", "Switches replies on or off, or drops the next one."),
    Command::control("client|no-evict", 3, ADMIN, no_evict)
        .help("<ON|OFF>", "Sets a flag that changes nothing here, because clients are never evicted."),
    Command::control("client|no-touch", 3, OWN, no_touch)
        .help("<ON|OFF>", "Keeps this connection's commands from counting as uses of a key."),
    help::row("client|help"),
];

/// CLIENT LIST puts spaces between its fields and a line break between clients.
fn label(text: &Bytes, subject: &[u8]) -> Result<Bytes> {
    if !text.iter().all(u8::is_ascii_graphic) {
        return Err(Error::quoting(
            "ERR ",
            subject,
            " cannot contain spaces, newlines or special characters.",
        ));
    }
    Ok(text.clone())
}

pub fn client_name(name: &Bytes) -> Result<Bytes> {
    label(name, b"Client names")
}

fn on_or_off(args: &mut Args) -> Result<bool> {
    args.choice(&[("ON", true), ("OFF", false)]).ok_or(Error::SYNTAX)
}

fn setname(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    ctx.rename(|client| &mut client.name, client_name(args.next()?)?)?;
    Ok(Reply::OK)
}

fn getname(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    Ok(Some(&ctx.client().name).filter(|name| !name.is_empty()).into())
}

fn setinfo(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    match args.next()? {
        option if option.is("LIB-NAME") => {
            ctx.rename(|client| &mut client.profile.library_name, label(args.next()?, option)?)?
        }
        option if option.is("LIB-VER") => {
            ctx.rename(|client| &mut client.profile.library_version, label(args.next()?, option)?)?
        }
        option => return Err(Error::quoting("ERR Unrecognized option '", option, "'")),
    }
    Ok(Reply::OK)
}

fn info(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let state = ctx.state();
    Ok(description::lines(state, [&state.clients[&ctx.client_id()]]))
}

fn reply(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let choices = [("ON", Replies::On), ("OFF", Replies::Off), ("SKIP", Replies::SkipThisAndNext)];
    let wanted = args.choice(&choices).ok_or(Error::SYNTAX)?;
    let replies = &mut ctx.client().replies;
    if wanted == Replies::On || *replies != Replies::Off {
        *replies = wanted;
    }
    Ok(Reply::OK)
}

fn no_evict(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    ctx.client().profile.no_evict = on_or_off(&mut args)?;
    Ok(Reply::OK)
}

fn no_touch(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    ctx.client().no_touch = on_or_off(&mut args)?;
    Ok(Reply::OK)
}
