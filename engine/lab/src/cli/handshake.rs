//! What client libraries send by themselves, to set a connection up and to keep it alive.

use resplay_core::Bytes;

/// Whether a program's author would not count `command` as something that the program did. `is_fresh` says that the
/// connection has sent nothing but such commands so far.
pub fn is_routine(command: &[Bytes], is_fresh: bool) -> bool {
    let is_among = |at: usize, names: &[&str]| {
        command.get(at).is_some_and(|word| names.iter().any(|name| word.is(name)))
    };
    if is_among(0, &["client"]) {
        return is_among(1, &["setinfo", "setname", "maint_notifications"])
            || (is_fresh && is_among(1, &["id", "getname", "no-evict", "no-touch"]));
    }
    is_among(0, &["ping", "hello", "auth", "quit"])
        || (is_fresh && is_among(0, &["select", "info", "command"]))
}
