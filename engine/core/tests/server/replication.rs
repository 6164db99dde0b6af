//! What transcripts cannot show of replication: ids, long times, and hosts that have no network.

use resplay_core::replication::LinkState;
use resplay_core::{ClientId, Millis, Options, Output};

use crate::{ANN, Bench};

const HOUR: Millis = 3_600_000;

impl Bench {
    fn on_port(port: u16, seed: u64) -> Self {
        let mut bench = Self::new(Options { seed, ..Options::default() });
        bench.server.join_network(port);
        bench
    }

    fn id(&self) -> String {
        self.server.replication_view().id
    }

    fn go_to(&mut self, time: Millis) {
        self.server.set_time(time);
        self.run(u64::MAX);
    }

    /// Connects as a replica, and returns the first word of the answer.
    fn psync(&mut self, id: &str, offset: i64) -> (ClientId, String) {
        let replica = self.server.connect_from("127.0.0.1:50000");
        self.call(replica, &format!("PSYNC {id} {offset}"));
        let answer = self.outputs.iter().find_map(|output| match output {
            Output::Push { client, bytes } if *client == replica => str::from_utf8(bytes).ok(),
            _ => None,
        });
        (replica, answer.unwrap().split_whitespace().next().unwrap().into())
    }
}

#[test]
fn ids_repeat_with_the_seed_and_differ_between_servers_and_runs() {
    let mut bench = Bench::on_port(6379, 1);
    let first = bench.id();
    assert_eq!(first, Bench::on_port(6379, 1).id());
    assert_ne!(first, Bench::on_port(6380, 1).id());
    assert_ne!(first, Bench::on_port(6379, 2).id());
    bench.call(ANN, "SHUTDOWN NOSAVE");
    assert_ne!(first, bench.id());
}

#[test]
fn a_server_without_a_network_says_why_it_follows_nobody() {
    let mut bench = Bench::start();
    assert!(bench.call(ANN, "REPLICAOF 127.0.0.1 6380").contains("never opens a connection"));
    assert_eq!(bench.call(ANN, "SET k v"), "+OK");
    assert!(bench.call(ANN, "SYNC").contains("send it REPLICAOF"));
}

#[test]
fn the_backlog_serves_only_what_it_holds_and_goes_an_hour_after_the_last_replica() {
    let mut bench = Bench::start();
    bench.call(ANN, "CONFIG SET repl-backlog-size 16kb");
    assert_eq!(bench.psync("?", -1).1, "+FULLRESYNC");
    for _ in 0..40 {
        bench.call(ANN, &format!("SET k {}", "x".repeat(1000)));
    }
    let (id, end) = (bench.id(), bench.server.replication_view().offset);
    for (offset, answer) in [(end + 1, "+CONTINUE"), (end - 16_000, "+CONTINUE"), (1, "+FULLRESYNC")] {
        assert_eq!(bench.psync(&id, offset).1, answer, "{offset}");
    }
    for offset in [end + 2, i64::MAX, i64::MIN, i64::MIN + 1] {
        assert_eq!(bench.psync(&id, offset).1, "+FULLRESYNC", "{offset}");
    }
    bench.call(ANN, "CLIENT KILL TYPE replica");
    bench.go_to(HOUR - 1);
    assert_eq!(bench.id(), id);
    bench.go_to(HOUR);
    assert_eq!(bench.psync(&id, end + 1).1, "+FULLRESYNC");
}

#[test]
fn a_rest_excuses_a_replica_that_spoke_and_not_one_that_was_silent() {
    let mut bench = Bench::start();
    let [speaker, _silent] = [(); 2].map(|()| bench.psync("?", -1).0);
    bench.go_to(30_000);
    bench.call(speaker, "REPLCONF ACK 0");
    bench.server.rest_heartbeats(true);
    assert_eq!(bench.server.next_deadline(), None);
    bench.go_to(9000 * HOUR);
    bench.server.rest_heartbeats(false);
    bench.go_to(9000 * HOUR + 2000);
    let replicas = bench.server.replication_view().replicas;
    assert_eq!(replicas.iter().map(|replica| replica.client).collect::<Vec<_>>(), [speaker]);
}

#[test]
fn half_a_transaction_is_no_part_of_a_replica() {
    let mut bench = Bench::on_port(6380, 0);
    bench.call(ANN, "REPLICAOF 127.0.0.1 6379");
    let link = bench.server.replication_view().primary.unwrap().client.unwrap();
    let answers = format!("+OK\r\n+OK\r\n+CONTINUE {}\r\n", bench.id());
    bench.server.receive(link, answers.as_bytes());
    ["SET a 1", "MULTI", "SET b 1"].into_iter().for_each(|line| bench.send(link, line));
    bench.server.disconnect(link);
    assert_eq!(bench.call(ANN, "MGET a b"), "*2 $1 1 $-1");
    let view = bench.server.replication_view();
    assert_eq!((view.offset, view.primary.unwrap().link), (27, LinkState::Connecting));
}
