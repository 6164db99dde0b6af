//! When two replies count as the same. It is byte for byte, except where two real servers would differ too.

use resplay_core::Bytes;
use resplay_lab::resp::{Frame, Token, frames};

use super::Step;

/// How far the two clocks may drift apart within a history, in milliseconds, on a busy machine.
const DRIFT: u64 = 60_000;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Exact,
    /// Times and idle times may differ by the drift.
    Timed,
    /// A hash table decides the order. The elements are compared in runs of this many.
    Unordered(usize),
    /// Chance picks the elements, so only the type and the number of them count.
    Sampled,
    /// As `Unordered`, for the second element.
    Scanned,
    /// Only the count of unsaved changes.
    Changes,
}

fn rule(step: &Step) -> Rule {
    let name = step.name();
    match &*name {
        "xpending" | "xinfo" | "xreadgroup" => Rule::Timed,
        _ if name.ends_with("ttl") || name.ends_with("expiretime") => Rule::Timed,
        "keys" | "pubsub" | "smembers" | "sinter" | "sunion" | "sdiff" | "spop" | "hkeys" | "hvals" => {
            Rule::Unordered(1)
        }
        "hgetall" => Rule::Unordered(2),
        "randomkey" | "srandmember" | "hrandfield" | "zrandmember" | "hello" => Rule::Sampled,
        "scan" | "sscan" | "hscan" | "zscan" => Rule::Scanned,
        "info" => Rule::Changes,
        _ => Rule::Exact,
    }
}

/// Only such a command can be compared from inside a transaction or a script.
pub fn is_exact(step: &Step) -> bool {
    rule(step) == Rule::Exact && !step.name().ends_with("subscribe") && !adds_at_current_time(step)
}

pub fn adds_at_current_time(step: &Step) -> bool {
    step.name() == "xadd" && step.words.iter().any(|word| word.is("*"))
}

/// Whether the command would leave the two servers with different data, both being right.
pub fn forks_state(step: &Step, is_queued: bool) -> bool {
    let has = |wanted| step.words.iter().any(|word| word.is(wanted));
    let is_long_past = |pair: &[Bytes]| (pair[0].is("EXAT") || pair[0].is("PXAT")) && pair[1].len() < 10;
    (is_queued && !is_exact(step))
        || (step.name() == "spop" && !has("0") && !has("1000"))
        // Given a malformed digest, Redis answers twice: with the old value and then with the error.
        || (has("SET") && has("GET") && (has("IFDEQ") || has("IFDNE")))
        // Redis stores these keys although their time has come, and notices a little later.
        || (has("MSETEX") && step.words.windows(2).any(is_long_past))
        || (step.name().ends_with("unsubscribe") && step.words.len() == 1)
}

/// The key of a SORT with BY. Unless it holds a list, a hash table decides the order of lookups and of ties.
pub fn key_sorted_by_weights(step: &Step) -> Option<&Bytes> {
    let mut from_sort = step.words.iter().skip_while(|word| !word.is("SORT") && !word.is("SORT_RO"));
    from_sort.nth(1).filter(|_| step.words.iter().any(|word| word.is("BY")))
}

/// Whether, after this step, a set or hash may have left its compact encoding, or a sorted set its listpack.
pub fn may_lose_order(step: &Step) -> bool {
    let has = |wanted| step.words.iter().any(|word| word.is(wanted));
    let sorts_a_sorted_set = (has("SORT") || has("SORT_RO"))
        && step.words.iter().any(|word| word.starts_with(b"sorted-set") || word.starts_with(b"geo"));
    has("CONFIG") || sorts_a_sorted_set || (has("HINCRBYFLOAT") && has("1e308"))
}

/// Among mixed scores, where a skip list finds a name depends on its random levels.
pub fn is_lexical(step: &Step) -> bool {
    step.words.iter().any(|word| {
        word.to_ascii_uppercase().windows(3).any(|part| part == b"LEX")
            && !word.is("DELEX")
            && !word.is("XDELEX")
    })
}

/// In RESP3 a client may hear messages around its reply, such as the notifications of its own command.
pub fn answers_agree(step: &Step, real: &[u8], ours: &[u8], keeps_order: bool) -> bool {
    let is_message = |frame: Frame| {
        let kind = frame.elements().next().map(|kind| kind.token);
        frame.bytes.starts_with(b">") && matches!(kind, Some(Token::Bulk(kind)) if kind.ends_with(b"message"))
    };
    let part = |bytes: &[u8], of_messages: bool| -> Vec<u8> {
        frames(bytes)
            .filter(|&frame| is_message(frame) == of_messages)
            .flat_map(|frame| frame.bytes)
            .copied()
            .collect()
    };
    frames(real).map(is_message).eq(frames(ours).map(is_message))
        && messages_agree(&part(real, true), &part(ours, true))
        && replies_agree(step, &part(real, false), &part(ours, false), keeps_order)
}

/// `keeps_order` says that every set and hash is in a compact encoding, whose order is fixed.
fn replies_agree(step: &Step, real: &[u8], ours: &[u8], keeps_order: bool) -> bool {
    let (Some(real_frame), Some(our_frame)) = (frames(real).next(), frames(ours).next()) else {
        return real == ours;
    };
    let is_whole =
        |frame: Frame| frame.elements().next().is_some_and(|cursor| cursor.token == Token::Bulk(b"0"));
    let has_order = keeps_order
        && step.name().starts_with(['s', 'h', 'z'])
        && !["spop", "scan", "sunion", "sdiff"].contains(&&*step.name());
    match rule(step) {
        _ if real == ours => true,
        _ if matches!(real_frame.token, Token::Error(_)) => false,
        Rule::Exact => messages_agree(real, ours),
        Rule::Unordered(_) | Rule::Scanned if has_order => false,
        Rule::Unordered(run) => {
            real_frame.token == our_frame.token && sorted(real_frame, run) == sorted(our_frame, run)
        }
        Rule::Scanned => {
            let found = |frame: Frame| frame.elements().nth(1).map(|found| sorted(found, 1));
            // Any other cursor than 0 stands for a different place on each server.
            let resumes = !step.words[if step.name() == "scan" { 1 } else { 2 }].is("0");
            real[0] == ours[0]
                && (resumes
                    || !is_whole(real_frame)
                    || !is_whole(our_frame)
                    || found(real_frame) == found(our_frame))
        }
        Rule::Sampled => match (real_frame.token, our_frame.token) {
            (Token::Bulk(_), Token::Bulk(_)) => true,
            (real, ours) => real == ours && matches!(real, Token::Aggregate(..)),
        },
        Rule::Timed => times_agree(real_frame, our_frame, &step.name(), false),
        Rule::Changes => unsaved_changes(real).is_some() && unsaved_changes(real) == unsaved_changes(ours),
    }
}

/// A hash table decides the order in which several patterns deliver one message.
pub fn messages_agree(real: &[u8], ours: &[u8]) -> bool {
    fn settled(bytes: &[u8]) -> Vec<&[u8]> {
        let is_by_pattern = |frame: &Frame| {
            frame.elements().next().is_some_and(|kind| kind.token == Token::Bulk(b"pmessage"))
        };
        let is_same_message = |a: &Frame, b: &Frame| {
            is_by_pattern(a) && is_by_pattern(b) && a.elements().skip(2).eq(b.elements().skip(2))
        };
        let mut all: Vec<_> = frames(bytes).collect();
        all.chunk_by_mut(is_same_message).for_each(|copies| copies.sort_by_key(|frame| frame.bytes));
        all.into_iter().map(|frame| frame.bytes).collect()
    }
    real == ours || settled(real) == settled(ours)
}

fn sorted(frame: Frame, run: usize) -> Vec<Vec<u8>> {
    let elements: Vec<_> = frame.elements().map(|element| element.bytes).collect();
    let mut runs: Vec<_> = elements.chunks(run).map(<[_]>::concat).collect();
    runs.sort();
    runs
}

/// A small number must be exact, unless its place shows it to be an idle time.
fn times_agree(real: Frame, ours: Frame, command: &str, is_idle_time: bool) -> bool {
    match (real.token, ours.token) {
        (Token::Integer(real), Token::Integer(ours))
            if real.min(ours) >= if is_idle_time { 0 } else { 900 } =>
        {
            real.abs_diff(ours) <= DRIFT
        }
        (Token::Aggregate(_, length), _) if real.token == ours.token => {
            let elements: Vec<_> = real.elements().collect();
            elements.iter().zip(ours.elements()).enumerate().all(|(at, (&real, ours))| {
                let is_labelled =
                    at > 0 && matches!(elements[at - 1].token, Token::Bulk(b"idle" | b"inactive"));
                times_agree(
                    real,
                    ours,
                    command,
                    is_labelled || (command != "xinfo" && length == 4 && at == 2),
                )
            })
        }
        _ => real.bytes == ours.bytes,
    }
}

fn unsaved_changes(info: &[u8]) -> Option<&[u8]> {
    info.split(|&byte| byte == b'\n').find(|line| line.starts_with(b"rdb_changes_since_last_save:"))
}
