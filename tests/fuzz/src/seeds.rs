//! The inputs that fuzzing starts from.

use std::collections::BTreeSet;

use resplay_core::{Bytes, encode_request, split_words, table};
use resplay_lab::cli::Paste;
use resplay_tests::files::{read, transcripts_folder, transcripts_in};

type Seeds = Vec<Vec<u8>>;

const PAYLOADS: &str = include_str!("../../../engine/core/tests/server/payloads-v1.txt");
const FORMAT_SAMPLE: &str = include_str!("../../../engine/lab/tests/lab/samples/version-1.redis");
const SNAPSHOTS: [&[u8]; 2] =
    [include_bytes!("../../snapshots/redis-6.2.rdb"), include_bytes!("../../snapshots/redis-8.8.rdb")];
const MANUAL: &str = include_str!("../../../docs/transcripts.md");
const STEPS_IN_A_SEED: usize = 12;

/// The recorded transcripts under a path.
fn recorded(path: &str) -> Vec<String> {
    let files = transcripts_in(&transcripts_folder().join(path)).expect("the transcripts are there");
    files.iter().map(|file| read(file).expect("a transcript is text")).collect()
}

fn commands(path: &str) -> Vec<Vec<Bytes>> {
    let lines = recorded(path).into_iter().flat_map(|text| Paste::read(&text).commands);
    lines.filter_map(|line| split_words(line.as_bytes()).ok()).collect()
}

fn scripts_in(path: &str) -> Seeds {
    let source = |command: Vec<Bytes>| match &command[..] {
        [name, source, ..] if name.is("eval") => Some(source.to_vec()),
        [name, _, .., source] if name.is("function") => Some(source.to_vec()),
        _ => None,
    };
    commands(path).into_iter().filter_map(source).collect()
}

/// The quoted strings of those scripts, and what `shape` makes of each.
fn literals_in(path: &str, shape: fn(&[u8]) -> Vec<u8>) -> Seeds {
    let scripts = scripts_in(path);
    let literals = scripts.iter().flat_map(|script| script.split(|&byte| byte == b'\'').skip(1).step_by(2));
    literals.collect::<BTreeSet<_>>().into_iter().map(shape).collect()
}

pub fn resp() -> Seeds {
    let mut seeds: Seeds =
        commands("pubsub/subscribe.redis").iter().map(|command| encode_request(command)).collect();
    seeds.push(b"PING 'a b'\r\n*2\r\n$4\r\nPING\r\n$0\r\n\r\n*-1\r\nRESET\nHELLO 3\n".into());
    seeds.push(
        b"%1\r\n+a\r\n~2\r\n:1\r\n,1.5\r\n>3\r\n_\r\n#t\r\n(9\r\n=5\r\ntxt:a\r\n|1\r\n!1\r\ne\r\n-E\r\n"
            .into(),
    );
    seeds
}

pub fn quoting() -> Seeds {
    let texts = recorded("tutorials");
    let typed = [
        "3 SET \"a\\x00\\n\n\" 'b\\'' 你",
        "[a@b c]# redis-cli -r 2 --eval a.lua k , v",
        "[::1]:1[2](TX)> help @list",
    ];
    texts.iter().map(String::as_str).chain(typed).map(Vec::from).collect()
}

pub fn transcripts() -> Seeds {
    let examples = MANUAL.split("```redis").skip(1).filter_map(|block| block.split("```").next());
    let texts = [recorded("tutorials"), recorded("surprises")].concat();
    // Without its long script, the sample is played to its end.
    let sample = FORMAT_SAMPLE.split("ann> CONFIG").take(1);
    texts.iter().map(String::as_str).chain(examples).chain(sample).map(Vec::from).collect()
}

pub fn globs() -> Seeds {
    ["news.*\nnews.art", "h?[a-f][^x]\\*\nhéa*", "*a*a*b\naaaaab", "[\\]z-a\n]"].map(Vec::from).into()
}

pub fn scripts() -> Seeds {
    ["lua", "scripts", "functions"].map(scripts_in).concat()
}

pub fn patterns() -> Seeds {
    literals_in("lua/patterns.redis", |pattern| [pattern, b"\n<%1%%>\nTHE (quick) fox=12, a.b\0"].concat())
}

pub fn json() -> Seeds {
    literals_in("lua/cjson.redis", <[u8]>::to_vec)
}

pub fn msgpack() -> Seeds {
    let map = b"\x82\xa1a\x93\x01\xc3\xc0\xcb\x3f\xf8\0\0\0\0\0\0\xd9\x01b";
    (0xc0..=0xdf).map(|marker| [&[marker, 0, 0, 0, 1][..], map].concat()).chain([map.into()]).collect()
}

pub fn structs() -> Seeds {
    literals_in("lua/struct.redis", |format| [format, b"\n1\n\x02abc\0defghijklmnopqrstuvwxyz"].concat())
}

pub fn payloads() -> Seeds {
    let payload = |line: &str| split_words(line.split('\t').next()?.as_bytes()).ok()?.pop();
    let restored = |command: Vec<Bytes>| command.get(3).filter(|_| command[0].is("restore")).cloned();
    let all = PAYLOADS.lines().filter_map(payload).chain(commands("keys").into_iter().filter_map(restored));
    all.filter_map(|signed| Some(signed.split_last_chunk::<8>()?.0.to_vec())).collect()
}

/// Real files, and each of Redis's payloads as a file with the one key `k`.
pub fn snapshots() -> Seeds {
    let file = |payload: &Vec<u8>| match &payload[..] {
        [form @ ..b'R', value @ .., _, _] => {
            Some([b"REDIS0014", &[*form, 1, b'k'][..], value, b"\xff"].concat())
        }
        _ => None,
    };
    let real = SNAPSHOTS.map(|signed| signed[..signed.len() - 8].to_vec());
    payloads().iter().filter_map(file).chain(real).collect()
}

/// A stretch of a transcript comes after that transcript's first steps, which tend to make its data.
pub fn histories() -> Seeds {
    let mut seeds = Seeds::new();
    for text in recorded("").iter().filter(|text| text.matches("> EVAL").count() < STEPS_IN_A_SEED) {
        let (mut steps, mut last_client) = (Vec::new(), "ann");
        for line in text.lines() {
            match line.split_once("> ").filter(|(client, _)| client.len() == 3) {
                Some((client, command)) => {
                    let change =
                        if client == std::mem::replace(&mut last_client, client) { "" } else { ">\n" };
                    steps.push(format!("{change}{command}\n"));
                }
                None if line.starts_with("@wait") => steps.push("@@@\n".into()),
                None => {}
            }
        }
        let opening = steps[..steps.len().min(3)].concat();
        seeds.extend(
            steps.chunks(STEPS_IN_A_SEED).map(|stretch| (opening.clone() + &stretch.concat()).into_bytes()),
        );
    }
    seeds
}

/// Words that are worth splicing into a target's inputs.
pub fn dictionary(target: &str) -> Vec<String> {
    let is_name = |word: &&str| word.len() > 1 && word.len() < 24;
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|letter: char| !letter.is_ascii_alphabetic() && !"_-.@".contains(letter));
        words.filter(is_name).map(|word| format!(" {word} ")).collect()
    };
    let mut dictionary = BTreeSet::from(["\n", " \"\" ", " * ", "\\x"].map(String::from));
    match target {
        "dispatch" => dictionary.extend(table::all().flat_map(|(_, row)| {
            let options = words(row.syntax).into_iter().filter(|word| *word == word.to_uppercase());
            options.chain([format!("\n{} ", row.name.replace('|', " "))])
        })),
        "lua" => dictionary.extend(words(&String::from_utf8_lossy(&scripts_in("lua").join(&b' ')))),
        "transcript" => dictionary.extend(
            MANUAL
                .split('`')
                .filter(|code| code.starts_with('@') && code.len() < 50)
                .map(|code| format!("\n{code}\n")),
        ),
        _ => {}
    }
    dictionary.into_iter().collect()
}
