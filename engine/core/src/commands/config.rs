//! CONFIG. The parameters and their rules are under `config/`.

use super::help;
use super::prelude::*;
use crate::Dict;
use crate::config::{Parameter, parameters};
use crate::glob::Matcher;

const ADMIN: &str = "admin noscript loading stale";

pub const COMMANDS: &[Command] = &[
    Command::container("config", "Reads and changes the server's settings."),
    Command::new("config|get", -3, ADMIN, get)
        .help("parameter [parameter ...]", "Gives the settings whose names fit the patterns."),
    Command::control("config|set", -4, ADMIN, set)
        .help("parameter value [parameter value ...]", "Changes settings: all of them, or none."),
    Command::control("config|resetstat", 2, ADMIN, resetstat)
        .help("", "Sets the counters of INFO back to zero."),
    Command::control("config|rewrite", 2, ADMIN, rewrite)
        .help("", "Writes the settings to the simulated configuration file, so that they outlive a restart."),
    help::row("config|help"),
];

fn get(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    // A name without wildcards comes back as it was typed.
    let mut found: Dict<Vec<u8>, (Bytes, &Parameter)> = Dict::default();
    let matcher = Matcher::default();
    for typed in args.lookups()? {
        let pattern = typed.to_ascii_lowercase();
        let is_plain = !pattern.iter().any(|byte| b"*?[".contains(byte));
        for parameter in parameters::all() {
            for name in parameter.names() {
                if is_plain && typed.is(name) {
                    found.entry(name.into()).or_insert((typed.clone(), parameter));
                } else if !is_plain && matcher.matches(&pattern, name.as_bytes()) {
                    found.entry(name.into()).or_insert((name.into(), parameter));
                }
            }
        }
        ctx.charge(parameters::all().len());
    }
    matcher.settle(ctx)?;
    Ok(Reply::map(found.into_values().map(|(name, parameter)| (name, ctx.config().get(parameter.name)))))
}

fn set(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let pairs = args.pairs().map_err(|_| Error::SYNTAX)?;
    let failure = |name: &[u8], reason: &str| {
        Error::quoting(
            "ERR CONFIG SET failed (possibly related to argument '",
            name,
            &format!("') - {reason}"),
        )
    };
    let mut changes = Dict::default();
    for [name, value] in pairs {
        let parameter = parameters::find(name).ok_or_else(|| {
            Error::quoting("ERR Unknown option or number of arguments for CONFIG SET - '", name, "'")
        })?;
        if let Some(lock) = parameter.lock() {
            return Err(failure(name, &format!("can't set {lock} config")));
        }
        // To Redis, a parameter under its other name is no duplicate.
        if changes.insert(name.to_ascii_lowercase(), (parameter, value)).is_some() {
            return Err(failure(name, "duplicate parameter"));
        }
    }
    let mut settings = ctx.config().settings().clone();
    for (name, (parameter, value)) in changes {
        settings.set(parameter, value).map_err(|reason| failure(&name, &reason))?;
        let moves_listener =
            matches!(parameter.name, "port" | "bind") && *value != ctx.config().get(parameter.name);
        if moves_listener && ctx.state().host.is_some() {
            return Err(failure(&name, "Resplay cannot listen elsewhere once it has started"));
        }
    }
    ctx.set_config(settings.into());
    Ok(Reply::OK)
}

fn rewrite(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    ctx.rewrite_config();
    Ok(Reply::OK)
}

fn resetstat(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let output_bytes = ctx.state().output_bytes();
    ctx.stats().reset(output_bytes);
    Ok(Reply::OK)
}
