//! Reads Lua 5.1 by recursive descent, and writes register code in the same pass.

mod code;
mod constructors;
mod expressions;
mod logic;
mod loops;
mod operands;
mod points;
mod scopes;
mod statements;
mod terms;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::scopes::{OpenFunction, Variable};
use super::{
    Result,
    ir::{Function, Program, Reach},
    lexer::Lexer,
    token::Token,
};
use crate::{
    debug::symbols::Symbols,
    runtime::{frames::MAX_NESTING, sites::Site},
};

struct Parser<'s> {
    lexer: Lexer<'s>,
    /// The innermost function being read.
    function: OpenFunction,
    /// The functions around it, outermost first.
    enclosing: Vec<OpenFunction>,
    /// For each name, the variables in scope that have it. The last hides the others.
    variables: FxHashMap<Rc<[u8]>, Vec<Variable>>,
    finished: Vec<Function>,
    sites: Vec<Site>,
    symbols: Option<Symbols>,
    reach: Reach,
    is_only_called: Vec<bool>,
    nesting: u32,
    instructions: usize,
}

pub fn parse(source: &[u8], nesting: u32, reach: Reach, symbols: Option<Symbols>) -> Result<Program> {
    let mut parser = Parser {
        lexer: Lexer::new(source),
        function: OpenFunction::main(),
        enclosing: Vec::new(),
        variables: FxHashMap::default(),
        finished: Vec::new(),
        sites: Vec::new(),
        symbols,
        reach,
        is_only_called: Vec::new(),
        nesting,
        instructions: 0,
    };
    parser.lexer.advance()?;
    parser.statements()?;
    if parser.lexer.token != Token::End {
        return Err(parser.lexer.error_at_token("'<eof>' expected"));
    }
    parser.close_function()?;
    let Parser { finished: functions, sites, reach, is_only_called, symbols, .. } = parser;
    Ok(Program { functions, sites, reach, is_only_called, symbols })
}

impl Parser<'_> {
    /// The current keyword or symbol, and an empty text for any other token.
    fn peek(&self) -> &'static str {
        self.lexer.token.fixed()
    }

    fn accept(&mut self, fixed: &str) -> Result<bool> {
        let is_next = self.peek() == fixed;
        if is_next {
            self.lexer.advance()?;
        }
        Ok(is_next)
    }

    fn expect(&mut self, fixed: &str) -> Result<()> {
        if self.accept(fixed)? {
            Ok(())
        } else {
            Err(self.lexer.error_at_token(&format!("'{fixed}' expected")))
        }
    }

    fn expect_closing(&mut self, closer: &str, opener: &str, opening_line: u32) -> Result<()> {
        if self.peek() == closer || opening_line == self.lexer.line {
            return self.expect(closer);
        }
        Err(self
            .lexer
            .error_at_token(&format!("'{closer}' expected (to close '{opener}' at line {opening_line})")))
    }

    fn name(&mut self) -> Result<Rc<[u8]>> {
        let Token::Name(name) = self.lexer.token.clone() else {
            return Err(self.lexer.error_at_token("'<name>' expected"));
        };
        self.lexer.advance()?;
        Ok(name)
    }

    /// Every recursion of the parser passes through here. The caller counts `nesting` down again.
    fn descend(&mut self) -> Result<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            Err(self.lexer.error("chunk has too many syntax levels"))
        } else {
            Ok(())
        }
    }

    fn check_limit(&self, function: &OpenFunction, count: usize, limit: usize, what: &str) -> Result<()> {
        match function.line {
            _ if count <= limit => Ok(()),
            None => Err(self.lexer.error(format!("main function has more than {limit} {what}"))),
            Some(line) => {
                Err(self.lexer.error(format!("function at line {line} has more than {limit} {what}")))
            }
        }
    }
}
