//! Numbers as Redis reads and writes them.

/// Accepts only the spelling that printing the integer would give: no `+`, spaces or leading zeros.
pub fn parse_integer(text: &[u8]) -> Option<i64> {
    match text {
        b"0" => Some(0),
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => str::from_utf8(text).ok()?.parse().ok(),
        _ => None,
    }
}

/// Accepts infinity by name, but not NaN.
pub fn parse_float(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok().filter(|number: &f64| !number.is_nan())
}

pub fn format_float(number: f64) -> String {
    if number.is_nan() { "nan".into() } else { number.to_string() }
}
