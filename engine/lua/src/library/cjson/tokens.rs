//! Cuts JSON text into tokens. A zero byte ends the text, as it does for C.

use gc_arena::Collect;

use crate::{
    Context, Str, Value,
    library::{new_string, pieces::PIECE},
    native::{Buffer, Result},
    number,
};

#[derive(Clone, Copy)]
pub enum Token<'gc> {
    /// One of `{}[]:,`.
    Punctuation(u8),
    Scalar(Value<'gc>),
    End,
    Invalid(&'static str),
}

impl Token<'_> {
    /// What error messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Token::Punctuation(b'{') => "T_OBJ_BEGIN",
            Token::Punctuation(b'}') => "T_OBJ_END",
            Token::Punctuation(b'[') => "T_ARR_BEGIN",
            Token::Punctuation(b']') => "T_ARR_END",
            Token::Punctuation(b':') => "T_COLON",
            Token::Punctuation(_) => "T_COMMA",
            Token::Scalar(Value::String(_)) => "T_STRING",
            Token::Scalar(Value::Number(_)) => "T_NUMBER",
            Token::Scalar(Value::Boolean(_)) => "T_BOOLEAN",
            Token::Scalar(_) => "T_NULL",
            Token::End => "T_END",
            Token::Invalid(fault) => fault,
        }
    }
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct Tokens<'gc> {
    text: Str<'gc>,
    reads_invalid_numbers: bool,
    offset: usize,
    /// Where the latest token began, or where its fault lies.
    start: usize,
    /// What has been read of a string that is still open.
    string: Option<Buffer>,
}

impl<'gc> Tokens<'gc> {
    pub fn new(text: Str<'gc>, reads_invalid_numbers: bool) -> Self {
        Tokens { text, reads_invalid_numbers, offset: 0, start: 0, string: None }
    }

    /// The position of the latest token, counted from 1.
    pub fn character(&self) -> usize {
        self.start + 1
    }

    /// Reads a little further. Spaces and the parts of a string give no token.
    pub fn step(&mut self, ctx: Context<'gc>) -> Result<'gc, Option<Token<'gc>>> {
        let rest = &self.text.as_bytes()[self.offset..];
        if let Some(string) = self.string.take() {
            return self.continue_string(ctx, string, rest);
        }
        self.start = self.offset;
        let is_space = |byte: &&u8| b" \t\n\r".contains(byte);
        let (token, length) = match rest {
            [] | [0, ..] => (Some(Token::End), 0),
            [byte @ (b'{' | b'}' | b'[' | b']' | b':' | b','), ..] => (Some(Token::Punctuation(*byte)), 1),
            [byte, ..] if is_space(&byte) => (None, rest.iter().take(PIECE).take_while(is_space).count()),
            [b'"', inside @ ..] => match plain_run(inside) {
                run if inside.get(run.len()) == Some(&b'"') => (Some(string_token(ctx, run)?), run.len() + 2),
                _ => {
                    self.string = Some(Buffer::new(ctx));
                    (None, 1)
                }
            },
            _ if rest.starts_with(b"true") => (Some(Token::Scalar(Value::Boolean(true))), 4),
            _ if rest.starts_with(b"false") => (Some(Token::Scalar(Value::Boolean(false))), 5),
            _ if rest.starts_with(b"null") => (Some(Token::Scalar(Value::Null)), 4),
            _ => match self.number(rest) {
                Ok((number, length)) => {
                    ctx.charge(2 + length / 2);
                    (Some(Token::Scalar(Value::Number(number))), length)
                }
                Err(fault) => (Some(Token::Invalid(fault)), 0),
            },
        };
        ctx.charge(1 + length / 8);
        self.offset += length;
        Ok(token)
    }

    fn number(&self, text: &[u8]) -> std::result::Result<(f64, usize), &'static str> {
        let is_extension = is_beyond_json(text);
        let is_numeral = matches!(text, [b'-' | b'0'..=b'9', ..]);
        match (is_numeral, is_extension, self.reads_invalid_numbers) {
            (true, false, _) | (_, true, true) => number::parse_prefix(text).ok_or("invalid number"),
            (true, ..) => Err("invalid number"),
            (false, ..) => Err("invalid token"),
        }
    }

    fn continue_string(
        &mut self,
        ctx: Context<'gc>,
        mut string: Buffer,
        rest: &[u8],
    ) -> Result<'gc, Option<Token<'gc>>> {
        let mut utf8 = [0; 4];
        let piece = match rest {
            [b'"', ..] => {
                self.offset += 1;
                return string_token(ctx, &string).map(Some);
            }
            [] | [0, ..] => Err("unexpected end of string"),
            [b'\\', ..] => {
                unescape(rest).map(|(char, length)| (char.encode_utf8(&mut utf8).as_bytes(), length))
            }
            _ => Ok(plain_run(rest)).map(|run| (run, run.len())),
        };
        match piece {
            Ok((bytes, length)) => {
                string.push(ctx, bytes)?;
                (self.offset, self.string) = (self.offset + length, Some(string));
                Ok(None)
            }
            Err(fault) => {
                self.start = self.offset;
                Ok(Some(Token::Invalid(fault)))
            }
        }
    }
}

fn string_token<'gc>(ctx: Context<'gc>, bytes: &[u8]) -> Result<'gc, Token<'gc>> {
    new_string(ctx, bytes).map(Token::Scalar)
}

fn plain_run(text: &[u8]) -> &[u8] {
    &text[..text.iter().take(PIECE).take_while(|byte| !matches!(byte, b'"' | b'\\' | 0)).count()]
}

/// Whether this starts like a number that `strtod` reads but JSON forbids. Some such get past: `1.`.
fn is_beyond_json(text: &[u8]) -> bool {
    match text.strip_prefix(b"-").unwrap_or(text) {
        _ if text.starts_with(b"+") => true,
        [b'0', next, ..] => matches!(next, b'x' | b'X' | b'0'..=b'9'),
        [a, b, c, ..] => matches!(&[a, b, c].map(u8::to_ascii_lowercase), b"inf" | b"nan"),
        _ => false,
    }
}

/// The character that the escape at the start of the text stands for, and the escape's length.
fn unescape(text: &[u8]) -> std::result::Result<(char, usize), &'static str> {
    let character = match text.get(1) {
        Some(&byte @ (b'"' | b'\\' | b'/')) => byte.into(),
        Some(b'b') => '\x08',
        Some(b'f') => '\x0c',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(b'u') => {
            let character = char::decode_utf16(text.chunks_exact(6).map_while(code_unit)).next();
            let character =
                character.and_then(|decoded| decoded.ok()).ok_or("invalid unicode escape code")?;
            return Ok((character, 6 * character.len_utf16()));
        }
        _ => return Err("invalid escape code"),
    };
    Ok((character, 2))
}

fn code_unit(escape: &[u8]) -> Option<u16> {
    let mut digits = escape.strip_prefix(b"\\u")?.iter().map(|&digit| char::from(digit).to_digit(16));
    digits.try_fold(0, |unit, digit| Some(unit << 4 | digit? as u16))
}
