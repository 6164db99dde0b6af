//! Splits source into tokens, and words errors as 5.1 does: `message near 'token'`.

use super::{
    Result, SyntaxError,
    token::{KEYWORDS, SYMBOLS, Token},
};
use crate::{error::until_nul, number};

const END: &[u8] = b"<eof>";

pub struct Lexer<'s> {
    source: &'s [u8],
    position: usize,
    /// The line that reading has reached, which is where the current token ends.
    pub line: u32,
    /// Where the token before the current one ended. New instructions are given this line.
    pub previous_line: u32,
    pub token: Token,
    lookahead: Option<Token>,
    /// The last number or string as an error quotes it: with its delimiters, but not its escapes.
    spelling: Vec<u8>,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Lexer {
            source,
            position: 0,
            line: 1,
            previous_line: 1,
            token: Token::End,
            lookahead: None,
            spelling: vec![],
        }
    }

    pub fn advance(&mut self) -> Result<()> {
        self.previous_line = self.line;
        self.token = match self.lookahead.take() {
            Some(token) => token,
            None => self.scan()?,
        };
        Ok(())
    }

    /// The token after the current one. Call it at most once between advances.
    pub fn look_ahead(&mut self) -> Result<&Token> {
        let token = self.scan()?;
        Ok(self.lookahead.insert(token))
    }

    pub fn error(&self, message: impl Into<Vec<u8>>) -> Box<SyntaxError> {
        Box::new(SyntaxError { line: self.line, message: message.into() })
    }

    pub fn error_at_token(&self, message: &str) -> Box<SyntaxError> {
        match &self.token {
            Token::Fixed(text) => self.error_near(message, text.as_bytes()),
            Token::Name(name) => self.error_near(message, name),
            Token::Number(_) | Token::String(_) => self.error_near(message, &self.spelling),
            Token::Stray(0) => self.error(message),
            Token::Stray(byte) if byte.is_ascii_control() => {
                self.error_near(message, format!("char({byte})").as_bytes())
            }
            Token::Stray(byte) => self.error_near(message, &[*byte]),
            Token::End => self.error_near(message, END),
        }
    }

    fn error_near(&self, message: &str, text: &[u8]) -> Box<SyntaxError> {
        self.error([message.as_bytes(), b" near '", until_nul(text), b"'"].concat())
    }

    fn rest(&self) -> &'s [u8] {
        &self.source[self.position..]
    }

    fn take(&mut self, length: usize) -> &'s [u8] {
        self.position += length;
        &self.source[self.position - length..self.position]
    }

    fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> &'s [u8] {
        self.take(self.rest().iter().take_while(|&&byte| accepts(byte)).count())
    }

    /// Takes one line break in any of its four forms, if there is one.
    fn take_line_break(&mut self) -> bool {
        match self.rest() {
            [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => self.position += 2,
            [b'\r' | b'\n', ..] => self.position += 1,
            _ => return false,
        }
        self.line += 1;
        true
    }

    fn scan(&mut self) -> Result<Token> {
        self.skip_blanks()?;
        match *self.rest() {
            [] => Ok(Token::End),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [quote @ (b'"' | b'\''), ..] => self.quoted_string(quote),
            [b'[', b'[' | b'=', ..] => match self.long_bracket(b'[') {
                Ok(level) => self.long_string(level, "unfinished long string"),
                Err(length) => Err(self.error_near("invalid long string delimiter", &self.rest()[..length])),
            },
            [byte, ..] if is_name_byte(byte) => {
                let name = self.take_while(is_name_byte);
                let keyword = KEYWORDS.into_iter().find(|keyword| keyword.as_bytes() == name);
                Ok(keyword.map_or_else(|| Token::Name(name.into()), Token::Fixed))
            }
            [byte, ..] => {
                let symbol = SYMBOLS.into_iter().find(|symbol| self.rest().starts_with(symbol.as_bytes()));
                self.take(symbol.map_or(1, str::len));
                Ok(symbol.map_or(Token::Stray(byte), Token::Fixed))
            }
        }
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            match *self.rest() {
                _ if self.take_line_break() => {}
                [byte, ..] if number::is_space(byte) => self.position += 1,
                [b'-', b'-', ..] => {
                    self.position += 2;
                    if let Ok(level) = self.long_bracket(b'[') {
                        self.long_string(level, "unfinished long comment")?;
                    } else {
                        self.take_while(|byte| !matches!(byte, b'\r' | b'\n'));
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    /// Takes everything that could belong to a number, so that `3x` is an error and not two tokens.
    fn number(&mut self) -> Result<Token> {
        let start = self.position;
        self.take_while(|byte| byte.is_ascii_digit() || byte == b'.');
        if let [b'e' | b'E', b'+' | b'-', ..] = self.rest() {
            self.position += 2;
        }
        self.take_while(is_name_byte);
        self.spelling.clear();
        self.spelling.extend(&self.source[start..self.position]);
        let number = number::parse(&self.spelling);
        number.map(Token::Number).ok_or_else(|| self.error_near("malformed number", &self.spelling))
    }

    fn quoted_string(&mut self, quote: u8) -> Result<Token> {
        self.position += 1;
        self.spelling.clear();
        self.spelling.push(quote);
        loop {
            let plain = self.take_while(|byte| byte != quote && !matches!(byte, b'\\' | b'\r' | b'\n'));
            self.spelling.extend(plain);
            match self.rest() {
                [] | [b'\\'] => return Err(self.error_near("unfinished string", END)),
                [b'\r' | b'\n', ..] => return Err(self.error_near("unfinished string", &self.spelling)),
                [b'\\', ..] => {
                    self.position += 1;
                    let byte = self.escape()?;
                    self.spelling.push(byte);
                }
                _ => return Ok(self.close_string(1)),
            }
        }
    }

    /// 5.1 has no `\x`, `\z` or `\u`: an unknown escape stands for its own letter.
    fn escape(&mut self) -> Result<u8> {
        if self.take_line_break() {
            return Ok(b'\n');
        }
        let digits = self.rest().iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
        if digits > 0 {
            let code = self.take(digits).iter().fold(0, |code, digit| code * 10 + u32::from(digit - b'0'));
            return u8::try_from(code)
                .map_err(|_| self.error_near("escape sequence too large", &self.spelling));
        }
        Ok(match self.take(1)[0] {
            b'a' => 7,
            b'b' => 8,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 11,
            b'f' => 12,
            b'r' => b'\r',
            other => other,
        })
    }

    /// The length of the `[==[` or `]==]` that starts here, or else how far the likeness goes.
    fn long_bracket(&self, bracket: u8) -> std::result::Result<usize, usize> {
        let inside = self.rest().strip_prefix(&[bracket]).ok_or(0_usize)?;
        let level = inside.iter().take_while(|&&byte| byte == b'=').count();
        if inside.get(level) == Some(&bracket) { Ok(level + 2) } else { Err(level + 1) }
    }

    fn long_string(&mut self, bracket_length: usize, unfinished: &str) -> Result<Token> {
        self.spelling = self.take(bracket_length).to_vec();
        self.take_line_break();
        while !self.rest().is_empty() {
            if self.long_bracket(b']') == Ok(bracket_length) {
                return Ok(self.close_string(bracket_length));
            }
            let byte = if self.take_line_break() { b'\n' } else { self.take(1)[0] };
            self.spelling.push(byte);
        }
        Err(self.error_near(unfinished, END))
    }

    fn close_string(&mut self, delimiter_length: usize) -> Token {
        let token = Token::String(self.spelling[delimiter_length..].into());
        let delimiter = self.take(delimiter_length);
        self.spelling.extend(delimiter);
        token
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
