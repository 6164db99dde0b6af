//! [`Engine`] as JavaScript uses it, with the browser's own clock and randomness.

use js_sys::{Date, JSON, Uint8Array, Uint32Array, WebAssembly};
use resplay_wasm::{Engine, OutputKind};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;

const FUEL: u32 = 10_000;
const REPLY: u32 = OutputKind::Reply as u32;
const PUSH: u32 = OutputKind::Push as u32;

/// Reads the records out of wasm memory, as `www/engine/host.ts` does.
fn output(engine: &mut Engine) -> Vec<(u32, u32, String)> {
    let (count, memory) =
        (engine.collect_output(), wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>());
    // Allocating can grow the memory, which would empty a view of it.
    let (mut numbers, mut bytes) = (vec![0; 4 * count], vec![0; engine.bytes_length()]);
    let (records_at, bytes_at) = (engine.records_address() as u32, engine.bytes_address() as u32);
    Uint32Array::new_with_byte_offset_and_length(&memory.buffer(), records_at, numbers.len() as u32)
        .copy_to(&mut numbers);
    Uint8Array::new_with_byte_offset_and_length(&memory.buffer(), bytes_at, bytes.len() as u32)
        .copy_to(&mut bytes);
    let text =
        |start: u32, end: u32| String::from_utf8(bytes[start as usize..end as usize].to_vec()).unwrap();
    numbers.chunks(4).map(|record| (record[0], record[1], text(record[2], record[3]))).collect()
}

fn send(engine: &mut Engine, client: u32, line: &str) -> Vec<(u32, u32, String)> {
    engine.receive(client, format!("{line}\r\n").as_bytes());
    engine.run(FUEL);
    output(engine)
}

#[wasm_bindgen_test]
fn a_message_is_a_push_to_its_subscriber() {
    let mut engine = Engine::new(None, None, None).unwrap();
    let (ann, bob) = (engine.connect(), engine.connect());
    send(&mut engine, ann, "SUBSCRIBE c");
    let message = "*3\r\n$7\r\nmessage\r\n$1\r\nc\r\n$2\r\nhi\r\n";
    assert_eq!(
        send(&mut engine, bob, "PUBLISH c hi"),
        [(PUSH, ann, message.into()), (REPLY, bob, ":1\r\n".into())]
    );
}

#[wasm_bindgen_test]
fn the_clock_is_the_browsers() {
    let mut engine = Engine::new(None, None, None).unwrap();
    let ann = engine.connect();
    assert_eq!(engine.idle_for(), None);
    send(&mut engine, ann, &format!("SET k v PXAT {}", Date::now() + 3_600_000.0));
    assert!((3_500_000.0..=3_600_000.0).contains(&engine.idle_for().unwrap()));
}

#[wasm_bindgen_test]
fn a_manual_clock_asks_for_no_timer_and_times_out_when_advanced() {
    let mut engine = Engine::new(None, Some(0.0), None).unwrap();
    let ann = engine.connect();
    assert_eq!(send(&mut engine, ann, "BLPOP jobs 5"), []);
    assert_eq!(engine.idle_for(), None);
    engine.advance(5001.0);
    engine.run(FUEL);
    assert_eq!(output(&mut engine), [(REPLY, ann, "*-1\r\n".into())]);
}

#[wasm_bindgen_test]
fn a_seed_is_drawn_unless_one_is_given() {
    let draw = |seed| {
        let mut engine = Engine::new(seed, None, None).unwrap();
        let ann = engine.connect();
        send(&mut engine, ann, "SADD s a b c d e f g h\r\nSRANDMEMBER s -40")
    };
    assert_eq!(draw(Some(7.0)), draw(Some(7.0)));
    assert_ne!(draw(None), draw(None));
}

#[wasm_bindgen_test]
fn a_runaway_script_yields_shows_in_the_snapshot_and_can_be_killed() {
    let mut engine = Engine::new(None, None, None).unwrap();
    let (ann, bob) = (engine.connect(), engine.connect());
    send(&mut engine, ann, "CONFIG SET lua-time-limit 5");
    send(&mut engine, ann, "EVAL 'while true do end' 0");
    assert!((0..100).all(|_| engine.run(FUEL)));
    let snapshot = String::from(JSON::stringify(&engine.snapshot().unwrap()).unwrap());
    assert!(snapshot.contains(r#""phase":"busy""#), "{snapshot}");

    engine.receive(bob, b"SCRIPT KILL\r\n");
    while engine.run(FUEL) {}
    let records = output(&mut engine);
    assert_eq!(records[0], (REPLY, bob, "+OK\r\n".into()));
    assert!(records[1].2.starts_with("-ERR Script killed"), "{records:?}");
}
