//! Splits a typed line into arguments. Inline commands and redis-cli follow the same quoting rules.

use crate::Bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnbalancedQuotes {
    /// The line ends inside quotes, so more text could complete it.
    Unclosed,
    /// Something other than a space follows a closing quote.
    TextAfterQuote,
}

pub fn split_words(mut line: &[u8]) -> Result<Vec<Bytes>, UnbalancedQuotes> {
    let mut words = Vec::new();
    while let Some(start) = line.iter().position(|&byte| !is_space(byte)) {
        let mut word = Vec::new();
        line = read_word(&line[start..], &mut |byte, _, _| word.push(byte))?;
        words.push(word.into());
    }
    Ok(words)
}

/// Where each byte of the word at `index` is written in `line`, and then where the last one ends.
pub fn places_in_word(line: &[u8], index: usize) -> Vec<usize> {
    let (mut places, mut rest) = (Vec::new(), line);
    for _ in 0..=index {
        places.clear();
        let start = rest.iter().position(|&byte| !is_space(byte)).unwrap_or(rest.len());
        let mut note = |_, from: &[u8], after: &[u8]| {
            places.pop();
            places.extend([line.len() - from.len(), line.len() - after.len()]);
        };
        rest = read_word(&rest[start..], &mut note).unwrap_or_default();
    }
    places
}

/// Takes a byte of a word, the text from where that byte is written, and the text after it.
type Take<'a> = dyn FnMut(u8, &[u8], &[u8]) + 'a;

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

/// A quote may open in the middle of a word, but its closing quote ends the word.
fn read_word<'a>(mut line: &'a [u8], take: &mut Take) -> Result<&'a [u8], UnbalancedQuotes> {
    loop {
        match line {
            [] | [b' ' | b'\n' | b'\r' | b'\t', ..] => return Ok(line),
            [quote @ (b'"' | b'\''), rest @ ..] => return read_quoted(rest, *quote, take),
            [byte, rest @ ..] => {
                take(*byte, line, rest);
                line = rest;
            }
        }
    }
}

fn read_quoted<'a>(mut line: &'a [u8], quote: u8, take: &mut Take) -> Result<&'a [u8], UnbalancedQuotes> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0) as u8;
    loop {
        let (byte, rest) = match line {
            [] => return Err(UnbalancedQuotes::Unclosed),
            [b'\\', b'x', high, low, rest @ ..]
                if quote == b'"' && high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
            {
                (digit(high) * 16 + digit(low), rest)
            }
            [b'\\', escaped, rest @ ..] if quote == b'"' => (unescape(*escaped), rest),
            [b'\\', b'\'', rest @ ..] => (b'\'', rest),
            [byte, rest @ ..] if *byte == quote => {
                let ends_word = rest.first().is_none_or(|&next| is_space(next));
                return if ends_word { Ok(rest) } else { Err(UnbalancedQuotes::TextAfterQuote) };
            }
            [byte, rest @ ..] => (*byte, rest),
        };
        take(byte, line, rest);
        line = rest;
    }
}

fn unescape(letter: u8) -> u8 {
    match letter {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 0x08,
        b'a' => 0x07,
        other => other,
    }
}
