//! Reading and printing RESP at its limits. `tests/differential/printing.rs` holds the format to redis-cli.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use resplay_lab::cli::{Cap, Style, print};
use resplay_lab::limits;
use resplay_lab::resp::{Frame, ReadError, Token};

fn bulk(bytes: &[u8]) -> Vec<u8> {
    [format!("${}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
}

#[test]
fn a_frame_cut_anywhere_is_incomplete() {
    let whole = b"%2\r\n$4\r\na\r\nb\r\n~1\r\n,1.5\r\n=5\r\ntxt:x\r\n*-1\r\n";
    for end in 0..whole.len() {
        assert_eq!(Frame::read(&mut &whole[..end]), Err(ReadError::Incomplete), "{end}");
    }
    let elements: Vec<Token> =
        Frame::read(&mut &whole[..]).unwrap().elements().map(|frame| frame.token).collect();
    assert_eq!(
        [elements[0], elements[2], elements[3]],
        [Token::Bulk(b"a\r\nb"), Token::Verbatim(b"x"), Token::Nil]
    );
}

#[test]
fn deep_nesting_needs_no_stack() {
    let deep = ["*1\r\n".repeat(500_000), ":1\r\n".into()].concat();
    assert_eq!(Frame::read(&mut deep.as_bytes()).unwrap().bytes.len(), deep.len());
    assert!(print(deep.as_bytes(), Style::Typed, limits::REPLY).ends_with("are not shown)"));
}

#[test]
fn text_stays_text_and_the_rest_is_escaped() {
    let printed = |bytes: &[u8]| print(&bulk(bytes), Style::Typed, limits::REPLY);
    assert_eq!(printed("你好呀 é 🙂".as_bytes()), "\"你好呀 é 🙂\"");
    assert_eq!(printed(b"\xe4\xbd\xa0\xe4\xbd"), r#""你\xe4\xbd""#);
    assert_eq!(printed("a\u{a0}b\u{202e}\x1b".as_bytes()), r#""a\xc2\xa0b\xe2\x80\xae\x1b""#);
}

#[test]
fn a_long_reply_says_how_much_was_left_out() {
    let cap = Cap { lines: 2, bytes: 20 };
    assert_eq!(print(b"*2\r\n+a\r\n+b\r\n", Style::Typed, cap), "1) a\n2) b");
    assert_eq!(
        print(b"*3\r\n+a\r\n+b\r\n+c\r\n", Style::Typed, cap),
        "1) a\n2) b\n(4 more bytes of this reply are not shown)"
    );
    assert_eq!(
        print(&bulk("好".repeat(10).as_bytes()), Style::Typed, cap),
        "\"好好好好好好好\"\n(9 more bytes of this reply are not shown)"
    );
    assert_eq!(
        print(&bulk(b"a\r\nb\r\nc\r\n"), Style::Report, cap),
        "a\nb\n(3 more bytes of this reply are not shown)"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_print_within_the_cap(pieces in prop::collection::vec(prop::sample::select(&[
        "*1\r\n", "*3\r\n", "%1\r\n", "~0\r\n", ">2\r\n", "$10\r\ninvalidate\r\n", "$3\r\n好\r\n", "=2\r\n", "*4294967295\r\n",
        "$99999999999999999999\r\n", ":1\r\n", "_\r\n", "+\r\n", "\r\n", "-\n\t\r\r\n",
    ][..]), 0..40)) {
        for style in [Style::Typed, Style::Report, Style::Wire] {
            let text = print(pieces.concat().as_bytes(), style, Cap { lines: 5, bytes: 50 });
            prop_assert!(text.lines().count() <= 7 && text.len() < 250, "{text}");
        }
    }
}
