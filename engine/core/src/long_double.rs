//! The 80-bit floats of x86, in which Redis does INCRBYFLOAT and its relatives.
//!
//! Their 64-bit mantissa is why 0.1 plus 0.2 is 0.3 there. Reading, adding and printing are all that it takes.

use std::cmp::Ordering;
use std::fmt;

/// Redis copies the text into a buffer of this size, with a NUL after it.
const TEXT_BYTES: usize = 5120;
const DECIMALS: usize = 17;
/// Of the mantissa's last bit, for the largest finite number and for half of the smallest.
const MAX_EXPONENT: i32 = 16383 - 63;
const VANISHING_EXPONENT: i32 = -16446 - 63;

/// `mantissa * 2^exponent`, never NaN. The top bit of the mantissa is set, except in zero, which has no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LongDouble {
    negative: bool,
    exponent: i32,
    mantissa: u64,
}

impl LongDouble {
    pub const ZERO: Self = Self { negative: false, exponent: i32::MIN / 2, mantissa: 0 };
    pub const MAX: Self = Self { negative: false, exponent: MAX_EXPONENT, mantissa: u64::MAX };
    const INFINITY: Self = Self { negative: false, exponent: MAX_EXPONENT + 1, mantissa: 1 << 63 };

    /// Reads what C's `strtold` does, hexadecimal and infinity included, but no NaN and nothing out of range.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text =
            str::from_utf8(Some(text).filter(|text| text.len() < TEXT_BYTES)?).ok()?.to_ascii_lowercase();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
        let magnitude = match unsigned.strip_prefix("0x") {
            Some(digits) => Self::parse_digits(digits, 16, 'p')?,
            None if matches!(unsigned, "inf" | "infinity") => Self::INFINITY,
            None => Self::parse_digits(unsigned, 10, 'e')?,
        };
        Some(if text.starts_with('-') { magnitude.negated() } else { magnitude })
    }

    fn parse_digits(text: &str, radix: u32, exponent_mark: char) -> Option<Self> {
        let (digits, power) = text.split_once(exponent_mark).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let power = parse_power(power).filter(|_| whole.len() + fraction.len() > 0)?;
        let mut number = Natural::default();
        for digit in whole.chars().chain(fraction.chars()) {
            number.multiply_add(radix, digit.to_digit(radix)?);
        }
        if number.bits() == 0 {
            return Some(Self::ZERO);
        }
        let places = fraction.len() as i32;
        let (tens, mut twos) = if radix == 10 { (power - places, 0) } else { (0, power - 4 * places) };
        if tens.unsigned_abs() as usize > 2 * TEXT_BYTES {
            return None;
        }
        let mut inexact = false;
        if tens < 0 {
            let headroom = 128 - 4 * tens;
            number.scale_up(2, headroom.unsigned_abs());
            inexact = number.scale_down(10, tens.unsigned_abs());
            twos -= headroom;
        } else {
            number.scale_up(10, tens.unsigned_abs());
        }
        let excess = number.bits().saturating_sub(127);
        inexact |= number.scale_down(2, excess);
        let rounded = Self::rounded(false, number.to_u128() | u128::from(inexact), twos + excess as i32);
        (rounded.is_finite() && (rounded.exponent, rounded.mantissa) > (VANISHING_EXPONENT, 1 << 63))
            .then_some(rounded)
    }

    /// The nearest number to `wide * 2^exponent`.
    fn rounded(negative: bool, wide: u128, exponent: i32) -> Self {
        if wide == 0 {
            return Self::ZERO;
        }
        let shift = wide.leading_zeros();
        let (high, low) = (((wide << shift) >> 64) as u64, (wide << shift) as u64);
        let (mantissa, carried) = high.overflowing_add(u64::from((low, high & 1) > (1 << 63, 0)));
        let exponent = exponent + 64 - shift as i32 + i32::from(carried);
        if exponent > MAX_EXPONENT {
            return Self { negative, ..Self::INFINITY };
        }
        Self { negative, exponent, mantissa: mantissa | 1 << 63 }
    }

    pub fn is_finite(self) -> bool {
        self.exponent <= MAX_EXPONENT
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative && self.mantissa != 0, ..self }
    }

    /// The sum, if it is finite.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let (large, small) =
            if self.magnitude() >= other.magnitude() { (self, other) } else { (other, self) };
        let (wide, narrow) = (u128::from(large.mantissa) << 63, u128::from(small.mantissa) << 63);
        let gap = large.exponent.abs_diff(small.exponent).min(127);
        let aligned = narrow >> gap | u128::from(narrow >> gap << gap != narrow);
        let sum = if large.negative == small.negative { wide + aligned } else { wide - aligned };
        Some(Self::rounded(large.negative, sum, large.exponent - 63))
            .filter(|sum| sum.is_finite() && large.is_finite())
    }

    fn magnitude(self) -> (i32, u64) {
        (self.exponent, self.mantissa)
    }
}

impl Ord for LongDouble {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = self.magnitude().cmp(&other.magnitude());
        other.negative.cmp(&self.negative).then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for LongDouble {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A finite number as Redis stores it: rounded to 17 decimals, with no exponent and no trailing zeros.
impl fmt::Display for LongDouble {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut number = Natural(vec![self.mantissa as u32, (self.mantissa >> 32) as u32]);
        number.scale_up(10, DECIMALS as u32);
        if self.exponent >= 0 {
            number.scale_up(2, self.exponent.unsigned_abs());
        } else {
            let past_half = number.scale_down(2, self.exponent.unsigned_abs().min(256) - 1);
            let has_half = number.scale_down(2, 1);
            number.multiply_add(1, u32::from(has_half && (past_half || number.to_u128() & 1 == 1)));
        }
        let sign = if self.negative && number.bits() > 0 { "-" } else { "" };
        let mut groups = Vec::new();
        while number.bits() > 0 || groups.len() * 9 <= DECIMALS {
            groups.push(format!("{:09}", number.divide(1_000_000_000)));
        }
        let digits: String = groups.into_iter().rev().collect();
        let (whole, fraction) = digits.split_at(digits.len() - DECIMALS);
        let text = format!("{sign}{:0>1}.{fraction}", whole.trim_start_matches('0'));
        out.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// An exponent too large to matter is capped, since zero may have any.
fn parse_power(text: &str) -> Option<i32> {
    let digits = Some(text.strip_prefix(['+', '-']).unwrap_or(text)).filter(|digits| !digits.is_empty())?;
    let size =
        digits.chars().try_fold(0, |size, digit| Some((size * 10 + digit.to_digit(10)?).min(1 << 20)))?;
    Some(if text.starts_with('-') { -(size as i32) } else { size as i32 })
}

/// A whole number of any size, least significant limb first.
#[derive(Default)]
struct Natural(Vec<u32>);

impl Natural {
    fn bits(&self) -> u32 {
        self.0.iter().rposition(|&limb| limb != 0).map_or(0, |top| top as u32 * 32 + self.0[top].ilog2() + 1)
    }

    fn to_u128(&self) -> u128 {
        self.0.iter().take(4).rev().fold(0, |high, &limb| high << 32 | u128::from(limb))
    }

    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for limb in &mut self.0 {
            let product = u64::from(*limb) * u64::from(factor) + u64::from(carry);
            (*limb, carry) = (product as u32, (product >> 32) as u32);
        }
        self.0.extend(Some(carry).filter(|&carry| carry > 0));
    }

    /// Returns the remainder.
    fn divide(&mut self, divisor: u32) -> u32 {
        let mut remainder = 0;
        for limb in self.0.iter_mut().rev() {
            let dividend = remainder << 32 | u64::from(*limb);
            (*limb, remainder) = ((dividend / u64::from(divisor)) as u32, dividend % u64::from(divisor));
        }
        self.0.pop_if(|top| *top == 0);
        remainder as u32
    }

    fn scale_up(&mut self, base: u32, power: u32) {
        factors(base, power).for_each(|factor| self.multiply_add(factor, 0));
    }

    /// Returns whether anything was left over.
    fn scale_down(&mut self, base: u32, power: u32) -> bool {
        factors(base, power).fold(0, |left_over, factor| left_over | self.divide(factor)) != 0
    }
}

/// `base^power`, as factors that each fit a limb.
fn factors(base: u32, power: u32) -> impl Iterator<Item = u32> {
    let step = u32::MAX.ilog(base);
    std::iter::repeat_n(base.pow(step), (power / step) as usize).chain([base.pow(power % step)])
}
