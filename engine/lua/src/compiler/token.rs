//! Lua 5.1's tokens.

use std::rc::Rc;

pub const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// Longer ones come before their prefixes.
pub const SYMBOLS: [&str; 26] = [
    "(", ")", ",", "==", "=", "...", "..", ".", "[", "]", "{", "}", "+", "-", "*", "/", "%", "^", "#", "~=",
    "<=", "<", ">=", ">", ":", ";",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A keyword or a symbol.
    Fixed(&'static str),
    Name(Rc<[u8]>),
    Number(f64),
    String(Rc<[u8]>),
    /// A byte that means nothing in Lua. The parser complains when it meets it.
    Stray(u8),
    End,
}

impl Token {
    /// The keyword or symbol, and an empty text for any other token.
    pub fn fixed(&self) -> &'static str {
        if let Token::Fixed(text) = self { text } else { "" }
    }
}
