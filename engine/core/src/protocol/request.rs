//! Turns the bytes that a client sends, split anywhere, into commands.

use borsh::{BorshDeserialize, BorshSerialize};

use super::reply::{write_bulk, write_header};
use super::split_words;
use crate::error::{Error, Result};
use crate::number::parse_integer;
use crate::{Bytes, limits, memory};

/// Redis gives up on a line that has not ended after this many bytes.
const LINE_BYTES: usize = 64 * 1024;
/// The room that a buffer keeps once it has been read. Every idle client may have this much.
const KEPT_BYTES: usize = 8 * 1024;

pub fn encode_request<Word: AsRef<[u8]>>(words: &[Word]) -> Vec<u8> {
    let mut out = Vec::new();
    write_header(&mut out, b'*', words.len() as i64);
    for word in words {
        write_bulk(&mut out, word.as_ref());
    }
    out
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Input {
    buffer: Vec<u8>,
    read: usize,
    /// The array that is being read: its arguments so far, their size, and how many are still to come.
    argv: Vec<Bytes>,
    argv_bytes: usize,
    missing: usize,
}

impl Input {
    pub fn push(&mut self, bytes: &[u8]) {
        self.drop_read();
        self.buffer.extend_from_slice(bytes);
    }

    fn drop_read(&mut self) {
        if self.read > self.buffer.len() / 2 {
            self.buffer.drain(..self.read);
            self.buffer.shrink_to(KEPT_BYTES.max(2 * self.buffer.len()));
            self.read = 0;
        }
    }

    pub fn has_unread(&self) -> bool {
        self.read < self.buffer.len() || self.has_put_back()
    }

    /// Makes the command that was just taken the next one again.
    pub fn put_back(&mut self, argv: Vec<Bytes>) {
        self.argv_bytes = memory::command_size(&argv);
        self.argv = argv;
    }

    pub fn has_put_back(&self) -> bool {
        self.missing == 0 && !self.argv.is_empty()
    }

    /// The bytes that were received and are not yet part of a whole command.
    pub fn size(&self) -> usize {
        self.buffer.len() - self.read + self.argv_bytes
    }

    /// The next whole command, which is never empty. After an error the connection must close.
    pub fn next_command(&mut self, max_bulk: usize) -> Result<Option<Vec<Bytes>>> {
        let command = self.read_command(max_bulk);
        // The client may send nothing more for a long time.
        if self.read > KEPT_BYTES {
            self.drop_read();
        }
        command
    }

    /// For what a primary sends before its stream.
    pub fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        let end = self.find(b'\n', "too big inline request")?;
        Ok(end.and_then(|end| self.next_bytes(end + 1 - self.read)).map(|line| line.trim_ascii_end().into()))
    }

    pub fn next_bytes(&mut self, count: usize) -> Option<Vec<u8>> {
        let bytes = self.buffer[self.read..].get(..count)?.to_vec();
        self.read += count;
        self.drop_read();
        Some(bytes)
    }

    fn read_command(&mut self, max_bulk: usize) -> Result<Option<Vec<Bytes>>> {
        while self.missing == 0 && !self.has_put_back() {
            match self.buffer.get(self.read) {
                None => return Ok(None),
                Some(b'*') => {
                    let Some((count, end)) = self.header("too big mbulk count string")? else {
                        return Ok(None);
                    };
                    let count = count.filter(|&count| count <= i32::MAX.into());
                    self.missing = count.ok_or_else(|| broken("invalid multibulk length"))?.max(0) as usize;
                    self.argv = Vec::with_capacity(self.missing.min(1024));
                    self.read = end;
                }
                Some(_) => match self.inline()? {
                    Some(words) if words.is_empty() => {}
                    other => return Ok(other),
                },
            }
        }
        while self.missing > 0 {
            let Some(argument) = self.bulk(max_bulk)? else { return Ok(None) };
            self.argv_bytes += memory::word_size(&argument);
            self.argv.push(argument);
            self.missing -= 1;
            if self.argv.len() > limits::ARGUMENTS {
                return Err(broken("invalid multibulk length"));
            }
        }
        self.argv_bytes = 0;
        Ok(Some(std::mem::take(&mut self.argv)))
    }

    fn inline(&mut self) -> Result<Option<Vec<Bytes>>> {
        let Some(end) = self.find(b'\n', "too big inline request")? else { return Ok(None) };
        let words = split_words(&self.buffer[self.read..end]);
        self.read = end + 1;
        words.map(Some).map_err(|_| broken("unbalanced quotes in request"))
    }

    fn bulk(&mut self, max_bulk: usize) -> Result<Option<Bytes>> {
        let Some((length, start)) = self.header("too big bulk count string")? else { return Ok(None) };
        let marker = self.buffer[self.read];
        if marker != b'$' {
            return Err([b"ERR Protocol error: expected '$', got '", &[marker][..], b"'"].concat().into());
        }
        let length =
            length.and_then(|length| usize::try_from(length).ok()).filter(|&length| length <= max_bulk);
        let end = start + length.ok_or_else(|| broken("invalid bulk length"))?;
        // Like Redis, skip the two bytes after the data without looking at them.
        if self.buffer.len() < end + 2 {
            return Ok(None);
        }
        self.read = end + 2;
        Ok(Some(self.buffer[start..end].into()))
    }

    /// The number on a line such as `$5`, and where the line ends, once the whole line is there.
    fn header(&self, too_long: &str) -> Result<Option<(Option<i64>, usize)>> {
        // Nearly every count and length has one or two digits.
        match self.buffer[self.read..] {
            [b'*' | b'$', ones @ b'0'..=b'9', b'\r', _, ..] => {
                return Ok(Some((Some((ones - b'0').into()), self.read + 4)));
            }
            [b'*' | b'$', tens @ b'1'..=b'9', ones @ b'0'..=b'9', b'\r', _, ..] => {
                return Ok(Some((Some(((tens - b'0') * 10 + (ones - b'0')).into()), self.read + 5)));
            }
            _ => {}
        }
        let end = self.find(b'\r', too_long)?.filter(|end| end + 2 <= self.buffer.len());
        Ok(end.map(|end| (self.buffer.get(self.read + 1..end).and_then(parse_integer), end + 2)))
    }

    fn find(&self, wanted: u8, too_long: &str) -> Result<Option<usize>> {
        let unread = &self.buffer[self.read..];
        // Outside an array Redis searches a C string, so a line with a NUL in it never ends.
        let is_stop = |&byte: &u8| byte == wanted || (byte == 0 && self.missing == 0);
        match unread.iter().position(is_stop).filter(|&at| unread[at] == wanted) {
            None if unread.len() > LINE_BYTES => Err(broken(too_long)),
            found => Ok(found.map(|at| self.read + at)),
        }
    }
}

fn broken(how: &str) -> Error {
    format!("ERR Protocol error: {how}").into()
}
