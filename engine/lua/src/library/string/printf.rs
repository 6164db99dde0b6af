//! One conversion of C's `printf`, as glibc prints it.

use crate::{
    native::{Error, Result},
    number,
};

const FLAGS: &[u8] = b"-+ #0";

/// What stands between a `%` and the next plain byte, such as `-08.3f`.
pub struct Conversion<'f> {
    flags: &'f [u8],
    width: usize,
    pub precision: Option<usize>,
    /// Zero if the format ends first.
    pub letter: u8,
}

impl<'f> Conversion<'f> {
    /// Reads a conversion off the front of a format.
    pub fn read<'gc>(format: &mut &'f [u8]) -> Result<'gc, Self> {
        let flags = take(format, FLAGS.len() + 1, |byte| FLAGS.contains(byte));
        if flags.len() > FLAGS.len() {
            return Err(Error::message("invalid format (repeated flags)"));
        }
        let width = take_size(format);
        let has_precision = !take(format, 1, |&byte| byte == b'.').is_empty();
        let precision = has_precision.then(|| take_size(format));
        match format.split_off_first().copied().unwrap_or(0) {
            b'0'..=b'9' => Err(Error::message("invalid format (width or precision too long)")),
            letter => Ok(Conversion { flags, width, precision, letter }),
        }
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// `%s` and `%c`.
    pub fn text(&self, text: &[u8]) -> Vec<u8> {
        self.pad("", text, false)
    }

    /// `%d` and `%i`.
    pub fn signed(&self, integer: i64) -> Vec<u8> {
        let digits = self.with_least_digits(integer.unsigned_abs().to_string());
        self.pad(self.sign(integer < 0), digits.as_bytes(), self.precision.is_none())
    }

    /// `%o`, `%u`, `%x` and `%X`.
    pub fn unsigned(&self, integer: u64) -> Vec<u8> {
        let digits = self.with_least_digits(match self.letter {
            b'o' => format!("{integer:o}"),
            b'u' => integer.to_string(),
            _ => format!("{integer:x}"),
        });
        let prefix = match self.letter {
            b'o' if self.has(b'#') && !digits.starts_with('0') => "0",
            b'x' | b'X' if self.has(b'#') && integer != 0 => "0x",
            _ => "",
        };
        self.in_letter_case(self.pad(prefix, digits.as_bytes(), self.precision.is_none()))
    }

    /// `%e`, `%E`, `%f`, `%g` and `%G`.
    pub fn float(&self, number: f64) -> Vec<u8> {
        let (magnitude, precision) = (number.abs(), self.precision.unwrap_or(6));
        let mut digits = match self.letter {
            _ if number.is_nan() => "nan".to_owned(),
            _ if number.is_infinite() => "inf".to_owned(),
            b'f' => format!("{magnitude:.precision$}"),
            b'e' | b'E' => scientific(magnitude, precision).0,
            _ if self.has(b'#') => general_with_zeros(magnitude, precision.max(1)),
            _ => number::format_general(magnitude, precision),
        };
        if self.has(b'#') && number.is_finite() && !digits.contains('.') {
            digits.insert(digits.find('e').unwrap_or(digits.len()), '.');
        }
        self.in_letter_case(self.pad(
            self.sign(number::is_negative(number)),
            digits.as_bytes(),
            number.is_finite(),
        ))
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }

    fn with_least_digits(&self, digits: String) -> String {
        let least = self.precision.unwrap_or(1);
        format!("{:0>least$}", digits.trim_start_matches('0'))
    }

    fn in_letter_case(&self, mut printed: Vec<u8>) -> Vec<u8> {
        if self.letter.is_ascii_uppercase() {
            printed.make_ascii_uppercase();
        }
        printed
    }

    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool) -> Vec<u8> {
        let (prefix, missing) = (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        if self.has(b'-') {
            [prefix, body, &vec![b' '; missing]].concat()
        } else if self.has(b'0') && may_use_zeros {
            [prefix, &vec![b'0'; missing], body].concat()
        } else {
            [&vec![b' '; missing], prefix, body].concat()
        }
    }
}

fn take<'f>(format: &mut &'f [u8], most: usize, accepts: impl Fn(&u8) -> bool) -> &'f [u8] {
    let taken;
    (taken, *format) = format.split_at(format.iter().take(most).take_while(|byte| accepts(byte)).count());
    taken
}

fn take_size(format: &mut &[u8]) -> usize {
    take(format, 2, u8::is_ascii_digit).iter().fold(0, |size, digit| size * 10 + usize::from(digit - b'0'))
}

/// The text of `%e`, and its exponent.
fn scientific(magnitude: f64, precision: usize) -> (String, i32) {
    let text = format!("{magnitude:.precision$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    (format!("{mantissa}e{exponent:+03}"), exponent)
}

/// `%#g`, which keeps its trailing zeros.
fn general_with_zeros(magnitude: f64, precision: usize) -> String {
    let (text, exponent) = scientific(magnitude, precision - 1);
    match precision as i32 - 1 - exponent {
        // glibc counts decimals before it rounds, so 999999.5 has none: `1.e+06`.
        -1 if scientific(magnitude, 17).1 < exponent => scientific(magnitude, 0).0,
        decimals if decimals < 0 || exponent < -4 => text,
        decimals => format!("{magnitude:.*}", decimals as usize),
    }
}
