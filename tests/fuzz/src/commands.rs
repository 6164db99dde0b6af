//! Targets that go in by the server's front door.

use resplay_core::rdb::{self, Fault, Header, Loaded, Reader};
use resplay_core::{Stop, split_words};
use resplay_lab::cli::{Style, print};
use resplay_lab::limits::REPLY;
use resplay_lab::resp::{Token, frames};

use crate::parts;
use crate::probe::{CLIENTS, Probe, START};

/// Bytes on the wire, in either direction. How a request is cut into packets makes no difference.
pub fn resp(input: &[u8]) {
    for style in [Style::Typed, Style::Report, Style::Wire] {
        print(input, style, REPLY);
    }
    // As a subscriber, the client can run nothing whose reply tells how much input is waiting.
    let replies = |packet: usize| {
        let mut probe = Probe::new();
        probe.call(&[b"SUBSCRIBE", b"c"]);
        let mut said = Vec::new();
        for bytes in input.chunks(packet) {
            probe.0.receive(CLIENTS[0], bytes);
            said.extend(probe.run());
        }
        said.escape_ascii().to_string()
    };
    let (whole, cut) = (replies(usize::MAX), replies(1 + input.len() % 7));
    let may_have_left = ["+RESET", "unsubscribe"].iter().any(|sign| whole.contains(sign));
    assert!(whole == cut || may_have_left, "{whole}\n{cut}");
}

/// A pattern and a name. KEYS and PSUBSCRIBE agree on them, and a name matches itself once it is escaped.
pub fn glob(input: &[u8]) {
    let [pattern, name] = parts(input);
    let mut probe = Probe::new();
    probe.call(&[b"SET", name, b"v"]);
    probe.call_as(CLIENTS[1], &[b"PSUBSCRIBE", pattern]);
    let is_listed = probe.call(&[b"KEYS", pattern]) != b"*0\r\n";
    let is_delivered = probe.call(&[b"PUBLISH", name, b"m"]) != b":0\r\n";
    assert!(is_listed == is_delivered || name.is_empty());
    let escaped: Vec<u8> = name.iter().flat_map(|&byte| [b'\\', byte]).collect();
    assert!(probe.call(&[b"KEYS", &escaped]).starts_with(b"*1\r\n"));
}

/// What a forged value has to stand up to, whatever its type.
const USES: &str = "OBJECT ENCODING k;MEMORY USAGE k;COPY k c;APPEND k a;PFCOUNT k;SORT k ALPHA;LRANGE k 0 -1;LPOP k;\
    SPOP k;SRANDMEMBER k -2;ZRANGE k 0 -1 WITHSCORES;ZINCRBY k 1 kim;ZPOPMIN k;HRANDFIELD k 2;HPTTL k FIELDS 1 age;\
    HTTL k FIELDS 1 age;HEXPIRETIME k FIELDS 1 age;HSET k age 1;XINFO STREAM k FULL;XINFO GROUPS k;XINFO CONSUMERS k crew;\
    XPENDING k crew;XPENDING k crew - + 9;XADD k * f v;XADD k IDMP p i * f v;XREADGROUP GROUP crew kim STREAMS k >;\
    XREADGROUP GROUP crew kim STREAMS k 0;XAUTOCLAIM k crew lee 0 0;XCLAIM k crew kim 0 2-0;XACK k crew 2-0;\
    XGROUP DELCONSUMER k crew kim;XDEL k 2-1;XTRIM k MAXLEN ~ 0;XTRIM k MAXLEN 0;XINFO STREAM k;FCALL f 0";

/// A DUMP payload less its checksum. What RESTORE accepts can be used, and dumped and restored again.
pub fn restore(input: &[u8]) {
    // In Redis's format a checksum of 0 always holds.
    let checksum =
        if input.starts_with(b"RP") { sha1_smol::Sha1::from(input).digest().bytes() } else { [0; 20] };
    let payload = [input, &checksum[..8]].concat();
    let mut probe = Probe::new();
    let replies =
        [probe.call(&[b"RESTORE", b"k", b"0", &payload]), probe.call(&[b"FUNCTION", b"RESTORE", &payload])];
    if replies.iter().any(|reply| reply == b"+OK\r\n") {
        use_forged_data(probe);
    }
}

/// An RDB file less its checksum. Slices make no difference, and what loads can be used, and saved and loaded again.
pub fn snapshot(input: &[u8]) {
    let read = |file: &[u8], bytes| {
        let mut reader = Reader::with_defaults(START);
        std::iter::repeat_with(|| reader.read(file, bytes)).find_map(Result::transpose).expect("it ends")
    };
    let header = Header { created_at: START, is_compressed: true, ..Header::default() };
    let saved =
        |loaded: &Result<Loaded, Fault>| loaded.clone().map(|loaded| rdb::write(&loaded.dataset, &header));
    let file = [input, &[0; 8]].concat();
    let loaded = read(&file, u64::MAX);
    assert_eq!(saved(&loaded), saved(&read(&file, 1)));
    let (Ok(again), Ok(Loaded { dataset, .. })) = (saved(&loaded), loaded) else { return };
    assert_eq!(read(&again, u64::MAX).map(|again| again.dataset.key_count()), Ok(dataset.key_count()));
    let mut probe = Probe::new();
    probe.0.adopt_snapshot(dataset);
    use_forged_data(probe);
}

/// An increment of the append-only file. The server starts from it, and starts again from what it has kept of it.
pub fn log(input: &[u8]) {
    let mut probe = Probe::new();
    probe.0.configure(&[("appendonly", "yes")]).expect("it is a setting");
    probe.0.stays_down(true);
    probe.0.stop(Stop::Kill);
    probe.0.replace_log(input);
    for _ in 0..2 {
        probe.0.start();
        probe.0.run(u64::MAX);
        let client = probe.0.connect();
        assert_eq!(probe.call_as(client, &["PING"]), b"+PONG\r\n");
        probe.0.disk_view();
        probe.0.stop(Stop::Kill);
    }
}

fn use_forged_data(mut probe: Probe) {
    probe.look();
    assert_restorable(&mut probe);
    for line in USES.split(';') {
        probe.call_as(CLIENTS[0], &split_words(line.as_bytes()).expect("it has no quotes"));
    }
    probe.0.set_time(START + 1_000_000);
    probe.run();
}

fn assert_restorable(probe: &mut Probe) {
    let dump = probe.call(&[b"DUMP", b"k"]);
    if let Some(Token::Bulk(payload)) = frames(&dump).next().map(|frame| frame.token) {
        assert_eq!(
            probe.call(&[b"RESTORE", b"again", b"0", payload]).escape_ascii().to_string(),
            "+OK\\r\\n"
        );
    }
}

/// A command on each line. `>` changes the client, `~` drops it, and `@` lets time pass.
pub fn dispatch(input: &[u8]) {
    let (mut probe, mut clients, mut now) = (Probe::new(), CLIENTS, START);
    for line in input.split(|&byte| byte == b'\n') {
        match line {
            [b'>', ..] => clients.rotate_left(line.len() % CLIENTS.len()),
            [b'~', ..] => {
                probe.0.disconnect(clients[0]);
                clients[0] = probe.0.connect();
            }
            [b'@', ..] => {
                now += 10_i64.pow(line.len().min(12) as u32);
                probe.0.set_time(now);
                probe.run();
            }
            _ => drop(probe.call_as(clients[0], &split_words(line).unwrap_or_default())),
        }
    }
    probe.look();
}
