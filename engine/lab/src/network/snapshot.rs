//! What the Servers view draws. Its size is bounded, however much is on its way.

use resplay_core::browse::{KeyComparison, compare_keys};
use resplay_core::replication::{LinkState, ReplicationView};
use resplay_core::snapshot::ClientSnapshot;
use resplay_core::{Bytes, ClientId, Millis, Server};
use serde::Serialize;

use super::links::{Flow, Link};
use super::{Network, Port};

const WRITES_PER_LINK: usize = 6;
const LOST_WRITES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NetworkSnapshot {
    pub servers: Vec<ServerSummary>,
    /// Those between a replica and its primary, and any other that is slow, cut or held.
    pub links: Vec<LinkSnapshot>,
    /// The oldest few on each link.
    pub on_their_way: Vec<WriteOnItsWay>,
    /// The latest few, oldest first.
    pub lost: Vec<LostWrite>,
    /// It stops at a thousand.
    pub lost_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ServerSummary {
    pub port: Port,
    pub is_down: bool,
    pub keys: u64,
    pub replication: ReplicationView,
    pub clients: Vec<ClientSnapshot>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkSnapshot {
    /// In the order of the servers.
    pub ports: [Port; 2],
    pub delay: Millis,
    pub is_cut: bool,
    pub is_held: bool,
    /// How many writes the replica lacks. It stops at a thousand.
    pub write_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WriteOnItsWay {
    pub from: Port,
    pub to: Port,
    pub command: Vec<Bytes>,
    pub by: Option<ClientId>,
    pub offset: i64,
    /// Absent if time alone does not bring it there.
    pub millis_left: Option<Millis>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LostWrite {
    /// The one that acknowledged it.
    pub server: Port,
    pub command: Vec<Bytes>,
    pub by: Option<ClientId>,
}

impl Network {
    /// There is none of a lone server.
    pub fn snapshot(&self) -> Option<NetworkSnapshot> {
        if !self.has_several() {
            return None;
        }
        let servers: Vec<_> = self.servers().map(|(port, server)| summary(port, server)).collect();
        let mut snapshot = NetworkSnapshot::default();
        for (at, first) in servers.iter().enumerate() {
            for second in &servers[at + 1..] {
                let ports = [first.port, second.port];
                let link = self.shared.links.between(ports);
                let counts = [(first, second), (second, first)]
                    .map(|(from, to)| self.list_writes(from, to, link, &mut snapshot.on_their_way));
                if counts != [None; 2] || link != Link::default() {
                    snapshot.links.push(LinkSnapshot {
                        ports,
                        delay: link.delay,
                        is_cut: link.flow == Flow::Cut,
                        is_held: link.flow == Flow::Held,
                        write_count: counts.into_iter().flatten().sum(),
                    });
                }
            }
        }
        let lost = &self.shared.losses.lost;
        for (server, write) in lost.iter().skip(lost.len().saturating_sub(LOST_WRITES)) {
            snapshot.lost.push(LostWrite { server: *server, command: write.command.clone(), by: write.by });
        }
        Some(NetworkSnapshot { servers, lost_count: lost.len() as u32, ..snapshot })
    }

    /// Among the servers that are up.
    pub fn compared_keys(&self) -> KeyComparison {
        compare_keys(&self.servers().filter(|(_, server)| !server.is_down()).collect::<Vec<_>>())
    }

    /// Returns how many writes `to` lacks, if it is a replica of `from`.
    fn list_writes(
        &self,
        from: &ServerSummary,
        to: &ServerSummary,
        link: Link,
        list: &mut Vec<WriteOnItsWay>,
    ) -> Option<u32> {
        let state = to.replication.primary.as_ref().filter(|primary| primary.port == from.port)?.link;
        let (primary, replica) = (self.server(from.port)?, self.server(to.port)?);
        let recent = primary.recent_writes().rev().take_while(|_| !from.is_down && !to.is_down);
        let lacking: Vec<_> =
            recent.take_while(|write| primary.has_write(write) && !replica.has_write(write)).collect();
        let is_flowing = link.flow == Flow::Open && state == LinkState::Connected;
        for write in lacking.iter().rev().take(WRITES_PER_LINK) {
            let mut reached = to.replication.offset;
            let mut pieces = self.shared.links.waiting(from.port, to.port).take_while(|_| is_flowing);
            let piece = pieces.find(|(_, bytes)| {
                reached += bytes.len() as i64;
                reached >= write.offset
            });
            list.push(WriteOnItsWay {
                from: from.port,
                to: to.port,
                command: write.command.clone(),
                by: write.by,
                offset: write.offset,
                millis_left: piece.map(|(sent_at, _)| (sent_at + link.delay - self.now()).max(0)),
            });
        }
        Some(lacking.len() as u32)
    }
}

fn summary(port: Port, server: &Server) -> ServerSummary {
    ServerSummary {
        port,
        is_down: server.is_down(),
        keys: server.dataset().key_count(),
        replication: server.replication_view(),
        clients: server.snapshot().clients,
    }
}
