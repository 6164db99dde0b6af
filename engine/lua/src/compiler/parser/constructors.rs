//! Table constructors.

use super::{Parser, operands::Expression};
use crate::compiler::{
    Result,
    ir::{Op, Register, Source},
    token::Token,
};

/// Items wait in registers until there are this many. It shows in `{[1]='a', 'b'}`, where 'b' wins.
const ITEMS_PER_BATCH: u32 = 50;

impl Parser<'_> {
    pub(super) fn constructor(&mut self) -> Result<Expression> {
        let (line, at) = (self.lexer.line, self.function.ir.code.len());
        let table = self.push(self.computed(Source::NewTable { items: 0, fields: 0 }))?;
        let (mut items, mut stored, mut fields) = (0, 0, 0);
        let mut last_item = None;
        self.expect("{")?;
        while self.peek() != "}" {
            if let Some(item) = last_item.take() {
                self.push(item)?;
                items += 1;
                if items - stored == ITEMS_PER_BATCH {
                    self.store_items(table, Some(ITEMS_PER_BATCH as u8), stored)?;
                    stored = items;
                }
            }
            let is_name = matches!(self.lexer.token, Token::Name(_));
            if self.peek() == "[" || is_name && self.lexer.look_ahead()?.fixed() == "=" {
                self.keyed_field(table)?;
                fields += 1;
            } else {
                last_item = Some(self.expression()?);
            }
            if !self.accept(",")? && !self.accept(";")? {
                break;
            }
        }
        self.expect_closing("}", "{", line)?;
        if let Some(item) = last_item {
            let count = self.finish_list(table + 1, item)?;
            items += u32::from(count.is_some());
            self.store_items(table, count, stored)?;
        } else if items > stored {
            self.store_items(table, Some((items - stored) as u8), stored)?;
        }
        let source = Source::NewTable { items: round_size(items), fields: round_size(fields) };
        self.function.ir.code[at].op = Op::Set(table, source);
        Ok(Expression::InRegister(table))
    }

    fn keyed_field(&mut self, table: Register) -> Result<()> {
        let first_free = self.function.first_free;
        let key = if self.peek() == "[" { self.bracketed_key()? } else { self.name_as_string()? };
        self.expect("=")?;
        let field = Expression::Field(table, self.operand(key)?);
        let value = self.expression()?;
        self.store(field, value)?;
        self.function.first_free = first_free;
        Ok(())
    }

    fn store_items(&mut self, table: Register, count: Option<u8>, stored: u32) -> Result<()> {
        self.function.first_free = table + 1;
        self.emit(Op::StoreItems { table, count, stored })
    }
}

/// 5.1 keeps four significant bits of a constructor's sizes, rounding up. That shows in `#`.
fn round_size(size: u32) -> u32 {
    size.next_multiple_of(1 << (u32::BITS - size.leading_zeros()).saturating_sub(4))
}
