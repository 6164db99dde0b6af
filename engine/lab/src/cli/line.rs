//! What redis-cli makes of one typed line.

use std::collections::BTreeMap;

use resplay_core::{Bytes, split_words};

use super::prompt::is_redis_cli;

/// The largest count that may stand before a command, as in `3 INCR n`.
pub const MAX_REPEAT: u32 = 10_000;

/// The host that a terminal names unless it is told another.
pub const LOCALHOST: &str = "127.0.0.1";

const INVALID_COUNT: Refusal = Refusal::Invalid("Invalid redis-cli repeat command option value.");

/// The sources of the scripts that `redis-cli --eval` can name.
pub type Files = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Empty,
    Send {
        command: Vec<Bytes>,
        times: u32,
    },
    Help(Vec<Bytes>),
    Clear,
    /// Leaves redis-cli. QUIT does so there too, but here it is sent, to show what the server makes of it.
    Exit,
    /// Moves to another server. The host is only a name: nothing is ever looked up or reached.
    Connect {
        host: String,
        port: u16,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// redis-cli's own complaint, word for word.
    Invalid(&'static str),
    TooManyRepeats,
    UnknownFile(String),
    UnknownOption(String),
}

impl Line {
    pub fn parse(text: &str, files: &Files) -> Result<Self, Refusal> {
        let words = split_words(text.as_bytes()).map_err(|_| Refusal::Invalid("Invalid argument(s)"))?;
        let (times, command) = match &words[..] {
            [] => return Ok(Self::Empty),
            [name] if name.is("clear") => return Ok(Self::Clear),
            [name, ..] if name.is("exit") => return Ok(Self::Exit),
            [name, topic @ ..] if name.is("help") || name.is("?") => return Ok(Self::Help(topic.to_vec())),
            [name, host, port] if name.is("connect") => {
                // redis-cli, too, makes 0 of what is no port.
                return Ok(Self::Connect {
                    host: host.to_string(),
                    port: port.to_string().parse().unwrap_or(0),
                });
            }
            [program, arguments @ ..] if is_redis_cli(program) => {
                return match arguments {
                    [arguments @ .., arrow, path]
                        if arrow.is("<") && arguments.iter().any(|word| word.is("-x")) =>
                    {
                        from_shell(arguments, Some(path), files)
                    }
                    _ => from_shell(arguments, None, files),
                };
            }
            [cat, path, pipe, program, arguments @ ..]
                if cat.is("cat")
                    && arguments.iter().any(|word| word.is("-x"))
                    && pipe.is("|")
                    && is_redis_cli(program) =>
            {
                return from_shell(arguments, Some(path), files);
            }
            [count, command @ ..] if !command.is_empty() && is_integer(count) => {
                (repeat_count(count)?, command)
            }
            command => (1, command),
        };
        Ok(Self::Send { command: command.to_vec(), times })
    }
}

/// What redis-cli says when a command's connection breaks.
pub const SERVER_CLOSED: &str = "Error: Server closed the connection";

/// What redis-cli says of a server that is down.
pub fn could_not_connect(host: &str, port: u16) -> String {
    format!("Could not connect to Redis at {host}:{port}: Connection refused")
}

/// The port of a line such as `redis-cli -p 6380 GET k`.
pub fn port_option(text: &str) -> Option<u16> {
    let mut words = text.split_whitespace().skip_while(|word| !is_redis_cli(word.as_bytes())).skip(1);
    let is_shell =
        text.split_whitespace().next().is_some_and(|it| it == "cat" || is_redis_cli(it.as_bytes()));
    while let Some(option) = words.next().filter(|word| is_shell && word.starts_with('-')) {
        match option {
            "-p" => return words.next()?.parse().ok(),
            "-x" => {}
            _ => _ = words.next(),
        }
    }
    None
}

fn is_integer(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

fn repeat_count(word: &Bytes) -> Result<u32, Refusal> {
    match word.to_string().parse() {
        Ok(count @ 1..=MAX_REPEAT) => Ok(count),
        Ok(0) => Err(INVALID_COUNT),
        _ if word.iter().all(u8::is_ascii_digit) => Err(Refusal::TooManyRepeats),
        _ => Err(INVALID_COUNT),
    }
}

/// `redis-cli --eval FILE KEY… , ARG…` or `redis-cli COMMAND…`, as copied from a shell.
/// With `-x`, the file that is its `input` becomes the last argument.
fn from_shell(mut words: &[Bytes], input: Option<&Bytes>, files: &Files) -> Result<Line, Refusal> {
    let (mut script, mut times, mut last) = (None, 1, None);
    while let Some(option) = words.first().filter(|word| word.starts_with(b"-")) {
        if let (b"-x", Some(path)) = (&option[..], input) {
            last = Some(find_file(&path.to_string(), files)?.into());
            words = &words[1..];
            continue;
        }
        match (&option[..], words.get(1)) {
            (b"--eval", Some(path)) => script = Some(find_file(&path.to_string(), files)?),
            (b"-r", Some(count)) => times = repeat_count(count)?,
            // Where there are several servers, `port_option` says which.
            (b"-h" | b"-p", Some(_)) => {}
            _ => return Err(Refusal::UnknownOption(option.to_string())),
        }
        words = &words[2..];
    }
    let command = match script {
        None if words.is_empty() => return Ok(Line::Empty),
        None => words.iter().cloned().chain(last).collect(),
        Some(source) => {
            let mut halves = words.splitn(2, |word| word.is(","));
            let (keys, arguments) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
            [&["EVAL".into(), source.into(), (keys.len() as i64).into()], keys, arguments].concat()
        }
    };
    Ok(Line::Send { command, times })
}

fn find_file<'a>(path: &str, files: &'a Files) -> Result<&'a str, Refusal> {
    let source = files.get(path).or_else(|| files.get(path.rsplit(['/', '\\']).next()?));
    source.map(String::as_str).ok_or_else(|| Refusal::UnknownFile(path.into()))
}
