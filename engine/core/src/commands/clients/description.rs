//! The line that CLIENT LIST and CLIENT INFO give for a client.
//!
//! Libraries expect every field of Redis's, so those for sockets and output buffers are there, and empty.

use crate::client::{Client, Link, Mode};
use crate::protocol::Reply;
use crate::server::pubsub::KINDS;
use crate::server::replication::Peer;
use crate::{Millis, State};

pub fn lines<'a>(state: &State, clients: impl IntoIterator<Item = &'a Client>) -> Reply {
    Reply::Verbatim(clients.into_iter().map(|client| line(state, client)).collect::<String>().into())
}

pub fn server_address(state: &State) -> String {
    format!("127.0.0.1:{}", state.config.port)
}

fn line(state: &State, client: &Client) -> String {
    let profile = &client.profile;
    let seconds_since = |time: Millis| (state.clock.now / 1000 - time / 1000).max(0);
    let [sub, psub, ssub] = KINDS.map(|kind| client.subscriptions.of(kind).len());
    let (multi, multi_mem) = match &client.mode {
        Mode::Queueing(transaction) => (transaction.queue.len() as i64, transaction.queued_bytes),
        _ => (-1, 0),
    };
    format!(
        "id={id} addr={addr} laddr={laddr} fd=-1 name={name} age={age} idle={idle} flags={flags} db={db} \
         sub={sub} psub={psub} ssub={ssub} multi={multi} watch={watch} qbuf={qbuf} qbuf-free=0 argv-mem=0 \
         multi-mem={multi_mem} rbs=0 rbp=0 obl=0 oll=0 omem=0 omem-shared=0 omem-unshared=0 tot-mem={memory} \
         events=r cmd={cmd} user={user} redir={redir} resp={resp} lib-name={library} lib-ver={version} \
         io-thread=0 tot-net-in={received} tot-net-out={sent} tot-cmds={commands}\n",
        id = client.id.0,
        addr = client.address,
        laddr = server_address(state),
        name = String::from_utf8_lossy(&client.name),
        age = seconds_since(profile.connected_at),
        idle = seconds_since(profile.active_at),
        flags = flags(state, client),
        db = client.db,
        watch = client.unbroken_watch_count(),
        qbuf = client.input.size(),
        memory = client.backlog(),
        cmd = profile.last_command.unwrap_or("NULL"),
        user = if client.peer == Peer::Primary { "(superuser)" } else { "default" },
        redir = super::tracking::redirect_id(client),
        resp = client.protocol as u8,
        library = String::from_utf8_lossy(&profile.library_name),
        version = String::from_utf8_lossy(&profile.library_version),
        received = profile.bytes_received,
        sent = profile.bytes_sent.get(),
        commands = profile.commands_run,
    )
}

fn flags(state: &State, client: &Client) -> String {
    let tracking = client.tracking.as_ref();
    let is_executing = matches!(client.mode, Mode::Running) && client.profile.last_command == Some("exec");
    let flags = [
        ('O', state.monitors.contains(&client.id)),
        ('S', client.peer == Peer::Replica),
        ('M', client.peer == Peer::Primary),
        ('P', !client.subscriptions.is_empty()),
        ('x', matches!(client.mode, Mode::Queueing(_)) || is_executing),
        ('b', client.is_blocked()),
        ('t', tracking.is_some()),
        ('R', tracking.is_some_and(|tracking| tracking.is_redirect_broken)),
        ('B', tracking.is_some_and(|tracking| !tracking.prefixes.is_empty())),
        ('d', client.unbroken_watch_count() < client.watches.len()),
        ('c', client.link == Link::Closing),
        ('e', client.profile.no_evict),
        ('T', client.no_touch),
    ];
    let letters: String = flags.into_iter().filter_map(|(letter, is_set)| is_set.then_some(letter)).collect();
    if letters.is_empty() { "N".into() } else { letters }
}
