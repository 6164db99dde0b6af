//! What a client says first: HELLO and AUTH. There is one user, `default`.

use super::clients::client_name;
use super::prelude::*;
use crate::REDIS_VERSION;
use crate::protocol::Protocol;

const FLAGS: &str = "noscript loading stale fast no_auth allow_busy";

pub const COMMANDS: &[Command] = &[
    Command::control("hello", -1, FLAGS, hello).help(
        "[protover [AUTH username password] [SETNAME clientname]]",
        "Describes the server, and switches the connection to RESP2 or RESP3.",
    ),
    Command::control("auth", -2, FLAGS, auth)
        .help("[username] password", "Logs in with the password that `requirepass` has set."),
];

fn hello(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let mut protocol = ctx.client().protocol;
    if !args.is_empty() {
        let not_a_number = Error::new("ERR Protocol version is not an integer or out of range");
        protocol = match args.integer().map_err(|_| not_a_number)? {
            2 => Protocol::Resp2,
            3 => Protocol::Resp3,
            _ => return Err(Error::new("NOPROTO unsupported protocol version")),
        };
    }
    let (mut login, mut name) = (None, None);
    while let Some(option) = args.optional() {
        match args.unread().len() {
            2.. if option.is("AUTH") => login = Some((args.next()?, args.next()?)),
            1.. if option.is("SETNAME") => name = Some(client_name(args.next()?)?),
            _ => return Err(Error::quoting("ERR Syntax error in HELLO option '", option, "'")),
        }
    }
    if let Some((user, password)) = login {
        log_in(ctx, user, password)?;
    }
    let has_password = !ctx.config().requirepass.is_empty();
    if has_password && !ctx.client().is_authenticated {
        return Err(Error::new(
            "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> \
             AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol \
             version at the same time",
        ));
    }
    if let Some(name) = name {
        ctx.rename(|client| &mut client.name, name)?;
    }
    let role = if ctx.state().is_replica() { "replica" } else { "master" };
    let client = ctx.client();
    client.protocol = protocol;
    Ok(Reply::map([
        ("server", "redis".into()),
        ("version", REDIS_VERSION.into()),
        ("proto", Reply::Integer(protocol as i64)),
        ("id", client.id.into()),
        ("mode", "standalone".into()),
        ("role", role.into()),
        ("modules", Reply::Array(Vec::new())),
    ]))
}

fn auth(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    match args.rest() {
        [_] if ctx.config().requirepass.is_empty() => Err(Error::new(
            "ERR AUTH <password> called without any password configured for the default user. Are you sure \
             your configuration is correct?",
        )),
        [password] => log_in(ctx, b"default", password),
        [user, password] => log_in(ctx, user, password),
        _ => Err(Error::SYNTAX),
    }
}

fn log_in(ctx: &mut ControlContext, user: &[u8], password: &Bytes) -> Result<Reply> {
    let required = &ctx.config().requirepass;
    if user != b"default" || !(required.is_empty() || required == password) {
        ctx.stats().failed_logins += 1;
        return Err(Error::new("WRONGPASS invalid username-password pair or user is disabled."));
    }
    ctx.client().is_authenticated = true;
    Ok(Reply::OK)
}
