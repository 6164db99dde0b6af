//! The syntax of each command, as the real server's COMMAND DOCS gives it. So an option that we lack gets tried.

use std::collections::BTreeMap;

use resplay_lab::resp::{Frame, Token, frames};
use resplay_tests::redis::Redis;

pub struct Syntax {
    /// With a `|` before a subcommand.
    pub name: String,
    pub group: String,
    pub arguments: Vec<Argument>,
}

pub struct Argument {
    pub name: String,
    /// `key`, `string`, `integer`, `double`, `pattern`, `unix-time`, `pure-token`, `oneof` or `block`.
    pub kind: String,
    pub token: Option<String>,
    pub flags: Vec<String>,
    pub parts: Vec<Argument>,
}

impl Argument {
    pub fn is(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }
}

pub fn ask(redis: &Redis) -> Vec<Syntax> {
    let docs = redis.connect().unwrap().call(&["COMMAND", "DOCS"]).unwrap();
    commands(frames(&docs).next().unwrap())
}

fn text(frame: Frame) -> String {
    match frame.token {
        Token::Bulk(bytes) | Token::Status(bytes) => String::from_utf8_lossy(bytes).into(),
        other => panic!("COMMAND DOCS has {other:?} where text should be"),
    }
}

/// Sorted, because Redis lists commands in another order each time that it starts.
fn fields(map: Frame<'_>) -> BTreeMap<String, Frame<'_>> {
    map.elements().step_by(2).map(text).zip(map.elements().skip(1).step_by(2)).collect()
}

fn commands(map: Frame) -> Vec<Syntax> {
    let syntaxes = fields(map).into_iter().flat_map(|(name, docs)| {
        let docs = fields(docs);
        match docs.get("subcommands") {
            Some(&subcommands) => commands(subcommands),
            None => vec![Syntax { name, group: text(docs["group"]), arguments: arguments(&docs) }],
        }
    });
    syntaxes.collect()
}

fn arguments(owner: &BTreeMap<String, Frame>) -> Vec<Argument> {
    let listed = owner.get("arguments").into_iter().flat_map(Frame::elements).map(fields);
    let arguments = listed.map(|argument| Argument {
        name: text(*argument.get("display_text").unwrap_or(&argument["name"])),
        kind: text(argument["type"]),
        token: argument.get("token").copied().map(text),
        flags: argument.get("flags").into_iter().flat_map(Frame::elements).map(text).collect(),
        parts: arguments(&argument),
    });
    arguments.collect()
}
