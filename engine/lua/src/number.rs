//! Numbers to text and back, as C's `%.14g` and `strtod` do it on x86-64 Linux.

use std::hint::black_box;

/// The length of `-1.2345678901234e-308`.
pub(crate) const LONGEST_TEXT: usize = 21;

/// The text that Lua gives a number.
pub fn format(number: f64) -> String {
    printed_in_full(number)
        .map_or_else(|| format_general(number, 14), |whole| itoa::Buffer::new().format(whole).into())
}

/// The number as an integer, if it prints as one.
pub(crate) fn printed_in_full(number: f64) -> Option<i64> {
    let whole = number as i64;
    ((whole as f64).to_bits() == number.to_bits() && number.abs() < 1e14).then_some(whole)
}

/// C's `%.{precision}g`.
pub fn format_general(number: f64, precision: usize) -> String {
    let sign = if is_negative(number) { "-" } else { "" };
    if !number.is_finite() {
        return format!("{sign}{}", if number.is_nan() { "nan" } else { "inf" });
    }
    let precision = precision.max(1);
    let scientific = format!("{:.*e}", precision - 1, number.abs());
    let (mantissa, exponent) = scientific.split_once('e').expect("`e` formatting has an exponent");
    let exponent: i32 = exponent.parse().expect("the exponent is a number");
    let digits = mantissa.replace('.', "");
    let (whole, fraction, suffix) = if exponent < -4 || exponent >= precision as i32 {
        (&digits[..1], digits[1..].to_owned(), format!("e{exponent:+03}"))
    } else if exponent < 0 {
        ("0", "0".repeat((-exponent - 1) as usize) + &digits, String::new())
    } else {
        let (whole, fraction) = digits.split_at(exponent as usize + 1);
        (whole, fraction.to_owned(), String::new())
    };
    let fraction = fraction.trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{whole}{point}{fraction}{suffix}")
}

/// Whether a number prints with a minus sign.
///
/// `0/0` has its sign bit set on x86 and clear on ARM. It prints as `-nan` on both, because a NaN's
/// sign is read relative to the one that this CPU makes.
pub fn is_negative(number: f64) -> bool {
    if number.is_nan() {
        number.is_sign_negative() == nan(true).is_sign_negative()
    } else {
        number.is_sign_negative()
    }
}

/// The NaN that prints as `-nan` or as `nan`.
pub fn nan(negative: bool) -> f64 {
    // The optimizer cares nothing for a NaN's sign: it would move the negation into the division.
    let of_this_cpu = black_box(black_box(0.0_f64) / black_box(0.0));
    if negative { of_this_cpu } else { -of_this_cpu }
}

/// C's cast to a 64-bit integer on x86-64: towards zero, and the lowest integer when out of range.
pub fn to_integer(number: f64) -> i64 {
    if number < -(i64::MIN as f64) { number as i64 } else { i64::MIN }
}

/// The number that a whole string stands for in Lua, if any.
pub fn parse(text: &[u8]) -> Option<f64> {
    // The commonest kind, and a float holds each of them exactly.
    if (1..=15).contains(&text.len()) && text.iter().all(u8::is_ascii_digit) {
        return Some(text.iter().fold(0.0, |number, digit| number * 10.0 + f64::from(digit - b'0')));
    }
    let (number, length) = parse_prefix(text)?;
    is_blank(&text[length..]).then_some(number)
}

/// C's `strtod`: the number at the start of the text, and how many bytes it takes.
pub fn parse_prefix(text: &[u8]) -> Option<(f64, usize)> {
    let (negative, unsigned) = split_sign(text);
    let (magnitude, length) =
        hexadecimal(unsigned).or_else(|| decimal(unsigned)).or_else(|| named(unsigned))?;
    Some((if negative { -magnitude } else { magnitude }, text.len() - unsigned.len() + length))
}

/// `tonumber` with a base, which wraps a negative number around as C's `strtoul` does.
pub(crate) fn parse_in_base(text: &[u8], base: u32) -> Option<f64> {
    let (negative, mut digits) = split_sign(text);
    if base == 16 && starts_with_word(digits, "0x") {
        digits = &digits[2..];
    }
    let length = span(digits, |byte| char::from(byte).is_digit(base));
    let magnitude = u64::from_str_radix(str::from_utf8(&digits[..length]).ok()?, base);
    let value = magnitude.map_or(u64::MAX, |value| if negative { value.wrapping_neg() } else { value });
    (length > 0 && is_blank(&digits[length..])).then_some(value as f64)
}

/// C's `isspace`, which unlike Rust's counts the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_blank(text: &[u8]) -> bool {
    matches!(text.get(span(text, is_space)), None | Some(0))
}

fn span(text: &[u8], accepts: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| accepts(byte)).count()
}

fn starts_with_word(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match &text[span(text, is_space)..] {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        rest => (false, rest),
    }
}

/// The length of the digits at the start of the text, with at most one point among them.
fn mantissa_length(text: &[u8], base: u32) -> Option<usize> {
    let digits = |text| span(text, |byte| char::from(byte).is_digit(base));
    let whole = digits(text);
    let fraction = text[whole..].strip_prefix(b".").map(digits);
    (whole + fraction.unwrap_or(0) > 0).then(|| whole + fraction.map_or(0, |digits| digits + 1))
}

/// The length of an exponent such as `e-5`, or 0.
fn exponent_length(text: &[u8], letter: &str) -> usize {
    if !starts_with_word(text, letter) {
        return 0;
    }
    let start = 1 + usize::from(matches!(text.get(1), Some(b'+' | b'-')));
    match span(&text[start..], |byte| byte.is_ascii_digit()) {
        0 => 0,
        digits => start + digits,
    }
}

fn parse_ascii(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn decimal(text: &[u8]) -> Option<(f64, usize)> {
    let mantissa = mantissa_length(text, 10)?;
    let length = mantissa + exponent_length(&text[mantissa..], "e");
    Some((parse_ascii(&text[..length])?, length))
}

fn hexadecimal(text: &[u8]) -> Option<(f64, usize)> {
    let text = starts_with_word(text, "0x").then(|| &text[2..])?;
    let (mantissa, rest) = text.split_at(mantissa_length(text, 16)?);
    let exponent = &rest[..exponent_length(rest, "p")];
    let mut scale = exponent.get(1..).and_then(parse_ascii).unwrap_or(0.0);
    let (mut bits, mut after_point) = (0_u64, false);
    for &byte in mantissa {
        let Some(digit) = char::from(byte).to_digit(16) else {
            after_point = true;
            continue;
        };
        if bits >> 60 == 0 {
            bits = bits << 4 | u64::from(digit);
        } else {
            // Digits that do not fit can only break a tie in rounding.
            bits |= u64::from(digit != 0);
            scale += 4.0;
        }
        if after_point {
            scale -= 4.0;
        }
    }
    Some((libm::scalbn(bits as f64, scale as i32), 2 + mantissa.len() + exponent.len()))
}

fn named(text: &[u8]) -> Option<(f64, usize)> {
    if let Some(word) = ["infinity", "inf"].into_iter().find(|word| starts_with_word(text, word)) {
        return Some((f64::INFINITY, word.len()));
    }
    let rest = starts_with_word(text, "nan").then(|| &text[3..])?;
    let payload = rest.strip_prefix(b"(").and_then(|inside| {
        let length = span(inside, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (inside.get(length) == Some(&b')')).then_some(length + 2)
    });
    Some((nan(false), 3 + payload.unwrap_or(0)))
}
