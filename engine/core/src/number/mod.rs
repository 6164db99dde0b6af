//! Numbers as Redis reads and writes them.

mod grisu;

use resplay_lua::number::{is_space, parse_prefix};

use crate::error::until_nul;

/// Accepts only the spelling that printing the integer would give: no `+`, spaces or leading zeros.
pub fn parse_integer(text: &[u8]) -> Option<i64> {
    let (is_negative, digits) = match text {
        b"0" => return Some(0),
        [b'-', digits @ ..] => (true, digits),
        digits => (false, digits),
    };
    // A `u64` holds any 19 digits.
    if !matches!(digits, [b'1'..=b'9', ..]) || digits.len() > 19 {
        return None;
    }
    let mut magnitude = 0;
    for digit in digits {
        magnitude = magnitude * 10 + u64::from(digit.is_ascii_digit().then(|| digit - b'0')?);
    }
    if is_negative { 0_i64.checked_sub_unsigned(magnitude) } else { i64::try_from(magnitude).ok() }
}

/// Accepts what C's `strtod` does, hexadecimal and infinity included, but no space before it, no NaN, and
/// nothing so large or small that it would turn into infinity or zero.
pub fn parse_float(text: &[u8]) -> Option<f64> {
    let number = parse_whole(text).filter(|_| !text.first().copied().is_some_and(is_space))?;
    let is_lost = (number == 0.0 || number.is_infinite()) && has_significant_digit(text);
    (!is_lost).then_some(number)
}

/// Reads an end of a range of scores. Redis takes spaces before it and numbers out of range, stops at a NUL,
/// and reads nothing at all as zero.
pub fn parse_float_loosely(text: &[u8]) -> Option<f64> {
    match until_nul(text) {
        [] => Some(0.0),
        text => parse_whole(text),
    }
}

fn parse_whole(text: &[u8]) -> Option<f64> {
    let (number, length) = parse_prefix(text)?;
    (length == text.len() && !number.is_nan()).then_some(number)
}

fn has_significant_digit(number: &[u8]) -> bool {
    let is_hexadecimal = number.iter().any(|byte| byte.eq_ignore_ascii_case(&b'x'));
    let (base, exponent_letter) = if is_hexadecimal { (16, b'p') } else { (10, b'e') };
    let is_part_of_mantissa = |byte: &&u8| ![exponent_letter, b'i'].contains(&byte.to_ascii_lowercase());
    number.iter().take_while(is_part_of_mantissa).any(|&byte| char::from(byte).to_digit(base) > Some(0))
}

/// The text of a score, which reads back as the same number.
pub fn format_float(number: f64) -> String {
    if number.is_nan() {
        return "nan".into();
    }
    let sign = if number.is_sign_negative() { "-" } else { "" };
    let magnitude = number.abs();
    if magnitude.is_infinite() {
        return format!("{sign}inf");
    }
    let whole = magnitude as u64;
    if whole as f64 == magnitude && whole <= 1 << 62 {
        return format!("{sign}{whole}");
    }
    let (digits, scale) = grisu::digits(magnitude);
    let digits = digits.to_string();
    let whole_digits = digits.len() as i32 + scale;
    let exponent = whole_digits - 1;
    let zeros = |count: i32| "0".repeat(count.unsigned_abs() as usize);
    if (0..8).contains(&scale) {
        format!("{sign}{digits}{}", zeros(scale))
    } else if scale >= 0 || (scale <= -7 && exponent.abs() >= 4) {
        let (first, rest) = digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        format!("{sign}{first}{point}{rest}e{exponent:+}")
    } else if whole_digits <= 0 {
        format!("{sign}0.{}{digits}", zeros(whole_digits))
    } else {
        let (whole, fraction) = digits.split_at(whole_digits as usize);
        format!("{sign}{whole}.{fraction}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_formatted_float_reads_back_as_itself(number in any::<u64>().prop_map(f64::from_bits)) {
            let expected = (!number.is_nan()).then_some(number.to_bits());
            prop_assert_eq!(parse_float(format_float(number).as_bytes()).map(f64::to_bits), expected);
        }
    }
}
