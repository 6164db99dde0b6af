//! `string.format`.

use gc_arena::Collect;

use super::printf::Conversion;
use crate::{
    Str,
    error::until_nul,
    library::{
        casts,
        pieces::{PIECE, Pieces},
    },
    native::{Buffer, Call, Error, Flow, Outcome, Result, Task},
};

/// With no precision, a string of this length bypasses `printf`, and so keeps its zero bytes.
const LONG_STRING: usize = 100;

pub fn format<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let format = call.string(1)?;
    call.start(Formatting { format, offset: 0, argument: 1, quoting: None, output: Buffer::new(call.ctx) })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Formatting<'gc> {
    format: Str<'gc>,
    offset: usize,
    /// The position of the last argument used.
    argument: usize,
    /// The string that a `%q` is writing.
    quoting: Option<(Str<'gc>, Pieces)>,
    output: Buffer,
}

impl<'gc> Task<'gc> for Formatting<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let (ctx, format) = (call.ctx, self.format.as_bytes());
        while !call.should_pause() {
            if let Some((text, pieces)) = &mut self.quoting {
                if !pieces.write(call, &mut self.output, |piece| quote(&text[piece]))? {
                    break;
                }
                self.output.push(ctx, "\"")?;
                self.quoting = None;
            }
            match &format[self.offset..] {
                [] => return call.give(self.output.to_string(ctx)),
                [b'%', b'%', ..] => {
                    self.output.push(ctx, "%")?;
                    self.offset += 2;
                }
                [b'%', rest @ ..] => self.offset = format.len() - self.convert(call, rest)?.len(),
                rest => {
                    let run = rest.iter().take(PIECE).take_while(|&&byte| byte != b'%').count();
                    self.output.push(ctx, &rest[..run])?;
                    self.offset += run;
                }
            }
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Formatting<'gc> {
    /// Writes the next argument as the start of `format` says, and returns the rest of that.
    fn convert<'f>(&mut self, call: &Call<'gc, '_>, mut format: &'f [u8]) -> Result<'gc, &'f [u8]> {
        self.argument += 1;
        let (ctx, position) = (call.ctx, self.argument);
        if position > call.count() {
            return Err(call.bad_argument(position, "no value"));
        }
        let conversion = Conversion::read(&mut format)?;
        ctx.charge(16);
        let printed = match conversion.letter {
            b'c' => conversion.text(&[casts::to_int(call.number(position)?) as u8]),
            b'd' | b'i' => conversion.signed(call.integer(position)?),
            b'o' | b'u' | b'x' | b'X' => conversion.unsigned(casts::to_unsigned(call.number(position)?)),
            b'e' | b'E' | b'f' | b'g' | b'G' => {
                let printed = conversion.float(call.number(position)?);
                ctx.charge(40 + 4 * printed.len().max(conversion.precision.unwrap_or(0)));
                printed
            }
            b'q' => {
                let text = call.string(position)?;
                self.quoting = Some((text, Pieces::of(&text)));
                vec![b'"']
            }
            b's' => match (call.string(position)?, conversion.precision) {
                (text, None) if text.len() >= LONG_STRING => {
                    self.output.push(ctx, &*text)?;
                    return Ok(format);
                }
                (text, most) => {
                    conversion.text(until_nul(&text[..text.len().min(most.unwrap_or(LONG_STRING))]))
                }
            },
            letter => {
                let message = [b"invalid option '%", until_nul(&[letter]), b"' to 'format'"].concat();
                return Err(Error::Message(message));
            }
        };
        self.output.push(ctx, until_nul(&printed))?;
        Ok(format)
    }
}

fn quote(text: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::with_capacity(text.len());
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'\n' => quoted.extend([b'\\', byte]),
            b'\r' => quoted.extend(b"\\r"),
            0 => quoted.extend(b"\\000"),
            _ => quoted.push(byte),
        }
    }
    quoted
}
