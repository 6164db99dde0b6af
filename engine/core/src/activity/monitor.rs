//! MONITOR's feed: a line for each command that runs, except those for administration.

use super::Call;
use crate::Server;
use crate::protocol::{Reply, check_size};
use crate::secrets::redacted;
use crate::server::context::Origin;
use crate::table::{Flags, Request};

impl Server {
    pub(super) fn feed_monitors(&mut self, call: Call, db: u8, request: &Request) {
        if self.state.monitors.is_empty() || request.command.flags.contains(Flags::ADMIN) {
            return;
        }
        let (seconds, micros) = self.state.clock.seconds_and_micros();
        let source = if call.origin == Origin::Script {
            "lua".into()
        } else {
            self.client(call.client).address.clone()
        };
        let mut line = format!("{seconds}.{micros:06} [{db} {source}]");
        let written = redacted(&request.argv).try_for_each(|word| {
            line.push_str(" \"");
            word.iter().for_each(|&byte| escape(byte, &mut line));
            line.push('"');
            check_size(line.as_bytes())
        });
        self.charge_bytes(line.len().saturating_mul(self.state.monitors.len()));
        let line = written.map_or_else(Reply::Error, |()| Reply::Status(line.into()));
        for monitor in &self.state.monitors {
            self.outbox.push(&self.state.clients[monitor], &line, Some(call.client));
        }
    }
}

fn escape(byte: u8, line: &mut String) {
    match byte {
        b'\'' => line.push('\''),
        0x07 => line.push_str("\\a"),
        0x08 => line.push_str("\\b"),
        _ => line.extend(byte.escape_ascii().map(char::from)),
    }
}
