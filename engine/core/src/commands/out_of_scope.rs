//! The commands of Redis that Resplay leaves out. Each says so, or answers as a lone Redis does.
//!
//! Dispatch finds these rows, but help, completion and COMMAND do not list them. The summary of a row is
//! the feature that it belongs to.

use super::prelude::*;

const ARRAYS: &str = "arrays";
const VECTOR_SETS: &str = "vector sets";
const USERS: &str = "ACL users";
const CLUSTER: &str = "cluster mode";
const MODULES: &str = "modules";
const INTERNALS: &str = "tools for Redis's internals";

macro_rules! unsupported {
    ($feature:expr => $($name:literal)*) => {
        &[$(Command::new($name, -1, "", unsupported).help("", $feature)),*]
    };
}

pub const COMMANDS: &[&[Command]] = &[
    unsupported!(ARRAYS =>
        "arcount" "ardel" "ardelrange" "arget" "argetrange" "argrep" "arinfo" "arinsert" "arlastitems" "arlen"
        "armget" "armset" "arnext" "arop" "arring" "arscan" "arseek" "arset"),
    unsupported!(VECTOR_SETS =>
        "vadd" "vcard" "vdim" "vemb" "vgetattr" "vinfo" "vismember" "vlinks" "vrandmember" "vrange" "vrem"
        "vsetattr" "vsim"),
    unsupported!(USERS =>
        "acl|deluser" "acl|dryrun" "acl|genpass" "acl|getuser" "acl|list" "acl|load" "acl|log" "acl|save"
        "acl|setuser"),
    unsupported!("links to other servers" => "migrate" "restore-asking"),
    unsupported!(INTERNALS => "hotkeys"),
    &[
        Command::new("cluster", -2, "", no_cluster).help("", CLUSTER),
        Command::new("asking", 1, "", no_cluster).help("", CLUSTER),
        Command::new("readonly", 1, "", no_cluster).help("", CLUSTER),
        Command::new("readwrite", 1, "", no_cluster).help("", CLUSTER),
        Command::new("trimslots", -5, "", no_cluster).help("", CLUSTER),
        Command::new("debug", -2, "noscript protected", unsupported).help("", INTERNALS),
        Command::new("module|load", -3, "noscript protected", unsupported).help("", MODULES),
        Command::new("module|loadex", -3, "noscript protected", unsupported).help("", MODULES),
        Command::new("module|unload", 3, "noscript protected", unsupported).help("", MODULES),
    ],
];

fn unsupported(_: &mut Context, args: Args) -> Result<Reply> {
    let name = args.command.name.replace('|', " ").to_ascii_uppercase();
    Err(format!("ERR {name} is not supported: Resplay has no {}", args.command.summary).into())
}

fn no_cluster(_: &mut Context, _: Args) -> Result<Reply> {
    Err(Error::new("ERR This instance has cluster support disabled"))
}
