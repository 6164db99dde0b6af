//! Commands that name another client by its id, which a transcript cannot know.

use resplay_tests::redis::{Connection, Redis};

use crate::engine::{Engine, text_of};

/// Who sends what, and who then reads a frame. `ID` stands for the id of client 1.
type Step = (usize, &'static str, &'static [usize]);

fn with_id<'a>(line: &'a str, id: &'a str) -> Vec<&'a str> {
    line.split(' ').map(|word| if word == "ID" { id } else { word }).collect()
}

fn on_redis(steps: &[Step]) -> Vec<String> {
    let redis = Redis::start().unwrap();
    let mut clients: [Connection; 3] = std::array::from_fn(|_| redis.connect().unwrap());
    let id = text_of(&clients[1].call(&["CLIENT", "ID"]).unwrap());
    let mut heard = Vec::new();
    for &(sender, line, readers) in steps {
        clients[sender].send(&with_id(line, &id)).unwrap();
        while readers.is_empty()
            && !text_of(&clients[2].call(&["INFO"]).unwrap()).contains("blocked_clients:1")
        {}
        heard.extend(readers.iter().map(|&reader| text_of(&clients[reader].read_frame().unwrap())));
    }
    heard
}

fn on_engine(steps: &[Step]) -> Vec<String> {
    let mut engine = Engine::start();
    let clients: [_; 3] = std::array::from_fn(|_| engine.server.connect());
    let id = clients[1].0.to_string();
    let mut heard = Vec::new();
    for &(sender, line, readers) in steps {
        engine.send(clients[sender], &with_id(line, &id));
        heard.extend(readers.iter().map(|&reader| text_of(&engine.read(clients[reader]))));
    }
    heard
}

#[test]
fn unblocking_ends_a_wait_as_a_timeout_or_an_error() {
    let steps: &[Step] = &[
        (1, "BLPOP jobs 0", &[]),
        (0, "CLIENT UNBLOCK ID", &[0, 1]),
        (0, "CLIENT UNBLOCK ID", &[0]),
        (1, "XREAD BLOCK 0 STREAMS log $", &[]),
        (0, "CLIENT UNBLOCK ID ERROR", &[0, 1]),
        (1, "WAIT 1 0", &[]),
        (0, "CLIENT UNBLOCK ID TIMEOUT", &[0, 1]),
        (0, "CLIENT PAUSE 50000 WRITE", &[0]),
        (1, "SET k 1", &[]),
        (0, "CLIENT UNBLOCK ID", &[0]),
        (0, "CLIENT UNPAUSE", &[0, 1]),
    ];
    assert_eq!(on_engine(steps), on_redis(steps));
}

#[test]
fn invalidations_go_to_the_redirect_until_it_is_killed() {
    let steps: &[Step] = &[
        (1, "SUBSCRIBE __redis__:invalidate", &[1]),
        (0, "CLIENT TRACKING ON REDIRECT ID REDIRECT ID", &[0]),
        (0, "CLIENT TRACKING ON REDIRECT ID", &[0]),
        (0, "GET k", &[0]),
        (2, "SET k 1", &[2, 1]),
        (2, "FLUSHALL SYNC", &[2, 1]),
        (0, "GET k", &[0]),
        (2, "CLIENT KILL id ID", &[2]),
        (2, "SET k 2", &[2]),
        (0, "PING", &[0]),
    ];
    assert_eq!(on_engine(steps), on_redis(steps));
}
