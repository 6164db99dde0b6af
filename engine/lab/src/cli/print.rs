//! Prints replies as redis-cli 8.8 does on a terminal, except that UTF-8 text stays text.

use std::fmt::Write;

use resplay_core::Bytes;

use crate::resp::{Aggregate, Frame, Token};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Numbered lists, quoted strings, and labels such as `(integer)`.
    #[default]
    Typed,
    /// Bare text, for the few commands whose reply is a report.
    Report,
    /// The bytes on the wire, a frame to a line. redis-cli has no such style.
    Wire,
}

impl Style {
    /// The style in which redis-cli prints the reply to `command`.
    pub fn of(command: &[Bytes]) -> Self {
        let is_report = match command {
            [name, ..] if name.is("info") || name.is("lolwut") => true,
            [name, sub, ..] if name.is("client") => sub.is("list") || sub.is("info"),
            [name, sub, ..] if name.is("memory") => sub.is("doctor") || sub.is("malloc-stats"),
            [name, sub] if name.is("cluster") => sub.is("info") || sub.is("nodes"),
            [name, sub] if name.is("latency") => sub.is("doctor"),
            [name, sub, _] if name.is("latency") => sub.is("graph"),
            _ => false,
        };
        if is_report { Self::Report } else { Self::Typed }
    }
}

/// Where printing stops. A last line then says how much was left out.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub lines: usize,
    pub bytes: usize,
}

/// The text of every frame in `resp`, with no line break at its end.
pub fn print(resp: &[u8], style: Style, cap: Cap) -> String {
    let mut printer = Printer { text: String::new(), lines: 0, cap, unread: resp, cut: 0 };
    while !printer.is_full() && printer.frame(style).is_some() {}
    let Printer { mut text, unread, cut, .. } = printer;
    text.truncate(text.trim_end_matches('\n').len());
    if let left_out @ 1.. = unread.len() + cut {
        let _ = write!(text, "\n({left_out} more bytes of this reply are not shown)");
    }
    text
}

struct Printer<'a> {
    text: String,
    lines: usize,
    cap: Cap,
    unread: &'a [u8],
    /// The bytes left out of a string that was read.
    cut: usize,
}

/// An aggregate whose elements are being printed.
struct Level {
    kind: Aggregate,
    count: u64,
    printed: u64,
    /// The column where its numbers start, and their width.
    column: usize,
    width: usize,
}

impl Level {
    fn inner_column(&self) -> usize {
        self.column + self.width + 2
    }
}

fn is_paired(kind: Aggregate) -> bool {
    matches!(kind, Aggregate::Map | Aggregate::Attributes)
}

impl Printer<'_> {
    fn is_full(&self) -> bool {
        self.lines >= self.cap.lines || self.text.len() >= self.cap.bytes
    }

    fn new_line(&mut self, column: usize) {
        self.lines += 1;
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', column));
    }

    fn frame(&mut self, style: Style) -> Option<()> {
        let mut rest = self.unread;
        match (style, Token::read(&mut rest).ok()?) {
            (Style::Wire, _) => {
                let frame = Frame::read(&mut self.unread).ok()?;
                self.escaped(frame.bytes, &['\\']);
            }
            (Style::Report, Token::Bulk(text) | Token::Verbatim(text) | Token::Error(text)) => {
                self.unread = rest;
                self.plain(text);
            }
            _ if self.invalidation().is_some() => {}
            _ => self.tree()?,
        }
        self.new_line(0);
        Some(())
    }

    /// redis-cli has a short form for the push that client-side caching sends.
    fn invalidation(&mut self) -> Option<()> {
        let mut rest = self.unread.strip_prefix(b">2\r\n$10\r\ninvalidate\r\n")?;
        let keys = Frame::read(&mut rest).ok().filter(|keys| keys.token != Token::Nil)?;
        self.unread = rest;
        self.text.push_str("-> invalidate: ");
        for (index, key) in keys.elements().enumerate() {
            if let Token::Bulk(key) = key.token {
                self.labelled(if index == 0 { "'" } else { ", '" }, key);
                self.text.push('\'');
            }
        }
        Some(())
    }

    fn tree(&mut self) -> Option<()> {
        let mut levels: Vec<Level> = Vec::new();
        loop {
            match Token::read(&mut self.unread).ok()? {
                Token::Aggregate(kind, count @ 1..) => {
                    let last_number = if is_paired(kind) { count / 2 } else { count };
                    let column = levels.last().map_or(0, Level::inner_column);
                    levels.push(Level {
                        kind,
                        count,
                        printed: 0,
                        column,
                        width: last_number.ilog10() as usize + 1,
                    });
                }
                leaf => self.leaf(leaf),
            }
            while levels.pop_if(|level| level.printed == level.count).is_some() {}
            let Some(level) = levels.last_mut() else { return Some(()) };
            if self.lines + 1 >= self.cap.lines && level.printed > 0 || self.is_full() {
                return None;
            }
            self.introduce_element(level);
            level.printed += 1;
        }
    }

    fn introduce_element(&mut self, level: &Level) {
        if is_paired(level.kind) && level.printed % 2 == 1 {
            self.text.push_str(" => ");
            if takes_several_lines(self.unread) {
                self.new_line(level.inner_column());
            }
            return;
        }
        if level.printed > 0 {
            self.new_line(level.column);
        }
        let (number, mark) = match level.kind {
            Aggregate::Array | Aggregate::Push => (level.printed, ')'),
            Aggregate::Set => (level.printed, '~'),
            Aggregate::Map => (level.printed / 2, '#'),
            Aggregate::Attributes => (level.printed / 2, '|'),
        };
        let _ = write!(self.text, "{:1$}{mark} ", number + 1, level.width);
    }

    fn leaf(&mut self, token: Token) {
        match token {
            Token::Status(text) | Token::Verbatim(text) => self.plain(text),
            Token::Error(text) => self.labelled("(error) ", text),
            Token::Integer(number) => self.labelled("(integer) ", number.to_string().as_bytes()),
            Token::Double(digits) => self.labelled("(double) ", digits),
            Token::BigNumber(digits) => self.labelled("(big number) ", digits),
            Token::Boolean(yes) => self.text.push_str(if yes { "(true)" } else { "(false)" }),
            Token::Nil => self.text.push_str("(nil)"),
            Token::Bulk(bytes) => {
                self.text.push('"');
                self.escaped(bytes, &['\\', '"']);
                self.text.push('"');
            }
            Token::Aggregate(kind, _) => self.text.push_str(match kind {
                Aggregate::Array => "(empty array)",
                Aggregate::Set => "(empty set)",
                Aggregate::Push => "(empty push)",
                Aggregate::Map | Aggregate::Attributes => "(empty hash)",
            }),
        }
    }

    fn labelled(&mut self, label: &str, text: &[u8]) {
        self.text.push_str(label);
        self.plain(text);
    }

    /// Text with no quotes around it, whose line breaks and tabs are real ones.
    fn plain(&mut self, mut text: &[u8]) {
        while !text.is_empty() && !self.is_full() {
            let end = text.iter().position(|byte| b"\r\n\t".contains(byte)).unwrap_or(text.len());
            self.escaped(&text[..end], &[]);
            match text[end..] {
                [b'\n', ..] => self.new_line(0),
                [b'\r', b'\n', ..] | [] => {}
                [b'\t', ..] => self.text.push('\t'),
                _ => self.text.push_str("\\r"),
            }
            text = text.get(end + 1..).unwrap_or_default();
        }
        self.cut += text.len();
    }

    fn escaped(&mut self, bytes: &[u8], special: &[char]) {
        let mut room = self.cap.bytes.saturating_sub(self.text.len()).min(bytes.len());
        room += bytes[room..].iter().take(3).take_while(|&byte| byte & 0xc0 == 0x80).count();
        self.cut += bytes.len() - room;
        for chunk in bytes[..room].utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '\x07' => self.text.push_str("\\a"),
                    '\x08' => self.text.push_str("\\b"),
                    _ if special.contains(&character) => self.text.extend(['\\', character]),
                    _ if is_invisible(character) => self.hex(character.encode_utf8(&mut [0; 4]).as_bytes()),
                    _ => self.text.push(character),
                }
            }
            self.hex(chunk.invalid());
        }
    }

    fn hex(&mut self, bytes: &[u8]) {
        self.text.extend(bytes.escape_ascii().map(char::from));
    }
}

/// Characters that would pass for a plain space or for nothing, or would reorder the text around them.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{a0}' | '\u{200b}' | '\u{2028}'..='\u{202f}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Whether the frame at the front of `bytes` needs more than a line. A map's keys do not count.
fn takes_several_lines(mut bytes: &[u8]) -> bool {
    loop {
        match Token::read(&mut bytes) {
            Ok(Token::Aggregate(_, 1)) => {}
            Ok(Token::Aggregate(kind, 2)) if is_paired(kind) => drop(Frame::read(&mut bytes)),
            Ok(Token::Aggregate(_, count)) => return count > 0,
            _ => return false,
        }
    }
}
