//! Switching client-side caching on and off. The invalidations are sent from `server/tracking.rs`.

use super::{OWN, on_or_off, others};
use crate::client::Client;
use crate::commands::prelude::*;
use crate::limits;
use crate::server::tracking::Tracking;

pub const COMMANDS: &[Command] = &[
    Command::control("client|tracking", -3, OWN, tracking).help(
        "<ON|OFF> [REDIRECT client-id] [PREFIX prefix [PREFIX prefix ...]] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]",
        "Asks to be told when a key that this connection has read changes.",
    ),
    Command::control("client|caching", 3, OWN, caching)
        .help("<YES|NO>", "Says whether to track the keys of the next command, under OPTIN or OPTOUT."),
    Command::control("client|getredir", 2, OWN, |ctx, _| Ok(redirect_id(ctx.client()).into()))
        .help("", "Gives the connection that gets this one's invalidations."),
    Command::control("client|trackinginfo", 2, OWN, trackinginfo)
        .help("", "Tells how this connection is tracked."),
];

/// -1 without tracking, and 0 without a redirect.
pub fn redirect_id(client: &Client) -> i64 {
    client.tracking.as_ref().map_or(-1, |tracking| tracking.redirect.map_or(0, |id| id.0.into()))
}

fn tracking(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let switch = on_or_off(&mut args.clone());
    args.next()?;
    let (mut wanted, mut broadcasts, mut prefixes) = (Tracking::default(), false, Vec::new());
    while let Some(option) = args.optional() {
        match &option.to_ascii_uppercase()[..] {
            b"REDIRECT" if !args.is_empty() => {
                if wanted.redirect.is_some() {
                    return Err(Error::new("ERR A client can only redirect to a single other client"));
                }
                let missing = Error::new("ERR The client ID you want redirect to does not exist");
                wanted.redirect = Some(others::find(ctx.state(), args.integer()?).ok_or(missing)?.id);
            }
            b"PREFIX" => prefixes.push(args.next()?.clone()),
            b"BCAST" => broadcasts = true,
            b"OPTIN" => wanted.optin = true,
            b"OPTOUT" => wanted.optout = true,
            b"NOLOOP" => wanted.noloop = true,
            _ => return Err(Error::SYNTAX),
        }
    }
    if !switch? {
        ctx.stop_tracking();
        return Ok(Reply::OK);
    }
    let current = ctx.client().tracking.as_ref();
    if !broadcasts && !prefixes.is_empty() {
        return Err(Error::new("ERR PREFIX option requires BCAST mode to be enabled"));
    }
    check_mode(current, &wanted, broadcasts)?;
    wanted.prefixes = current.map(|current| current.prefixes.clone()).unwrap_or_default();
    check_prefixes(&wanted, &prefixes)?;
    if broadcasts && prefixes.is_empty() {
        prefixes.push(Bytes::default());
    }
    ctx.start_tracking(wanted, prefixes)?;
    Ok(Reply::OK)
}

fn check_mode(current: Option<&Tracking>, wanted: &Tracking, broadcasts: bool) -> Result<()> {
    let switching = |what| {
        let advice =
            "before disabling tracking for this client, and then re-enabling it with a different mode.";
        Err(format!("ERR You can't switch {what} {advice}").into())
    };
    if current.is_some_and(|current| current.prefixes.is_empty() == broadcasts) {
        return switching("BCAST mode on/off");
    }
    if broadcasts && (wanted.optin || wanted.optout) {
        return Err(Error::new("ERR OPTIN and OPTOUT are not compatible with BCAST"));
    }
    if wanted.optin && wanted.optout {
        return Err(Error::new("ERR You can't specify both OPTIN mode and OPTOUT mode"));
    }
    if current.is_some_and(|current| (current.optin && wanted.optout) || (current.optout && wanted.optin)) {
        return switching("OPTIN/OPTOUT mode");
    }
    Ok(())
}

fn check_prefixes(tracking: &Tracking, added: &[Bytes]) -> Result<()> {
    if tracking.prefixes.len() + added.len() > limits::TRACKED_PREFIXES {
        return Err(format!("ERR a client can track {} prefixes in Resplay", limits::TRACKED_PREFIXES).into());
    }
    for (place, prefix) in added.iter().enumerate() {
        let existing = tracking.prefixes.keys().map(|other| ("an existing", other));
        let mut others = existing.chain(added[place + 1..].iter().map(|other| ("another provided", other)));
        if let Some((kind, other)) =
            others.find(|(_, other)| other.starts_with(prefix) || prefix.starts_with(other))
        {
            let start = Error::quoting("ERR Prefix '", prefix, &format!("' overlaps with {kind} prefix '"));
            let end = Error::quoting("", other, "'. Prefixes for a single client must not overlap.");
            return Err([start.text(), end.text()].concat().into());
        }
    }
    Ok(())
}

fn caching(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let tracking = ctx.client().tracking.as_mut().ok_or(Error::new(
        "ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode \
         enabled",
    ))?;
    let choices = [("YES", ("YES", "OPTIN", tracking.optin)), ("NO", ("NO", "OPTOUT", tracking.optout))];
    let (answer, mode, is_in_mode) = args.choice(&choices).ok_or(Error::SYNTAX)?;
    if !is_in_mode {
        return Err(format!(
            "ERR CLIENT CACHING {answer} is only valid when tracking is enabled in {mode} mode."
        )
        .into());
    }
    tracking.has_exception = true;
    Ok(Reply::OK)
}

fn trackinginfo(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let client = ctx.client();
    let tracking = client.tracking.clone().unwrap_or_default();
    let flags = [
        (if client.tracking.is_some() { "on" } else { "off" }, true),
        ("bcast", !tracking.prefixes.is_empty()),
        ("optin", tracking.optin),
        ("caching-yes", tracking.optin && tracking.has_exception),
        ("optout", tracking.optout),
        ("caching-no", tracking.optout && tracking.has_exception),
        ("noloop", tracking.noloop),
        ("broken_redirect", tracking.is_redirect_broken),
    ];
    Ok(Reply::map([
        ("flags", Reply::set(flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)))),
        ("redirect", redirect_id(client).into()),
        ("prefixes", Reply::array(tracking.prefixes.keys())),
    ]))
}
