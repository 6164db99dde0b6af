//! The decimal digits of a float by Grisu2 (Loitsch, "Printing floating-point numbers quickly and accurately
//! with integers", 2010).
//!
//! Rust's own formatting is always the shortest. Grisu2 now and then gives a digit more or another last
//! digit, and it is what Redis uses.

/// `significand` × 2^`exponent`.
#[derive(Clone, Copy)]
struct Binary {
    significand: u64,
    exponent: i32,
}

impl Binary {
    fn normalized(significand: u64, exponent: i32) -> Self {
        let shift = significand.leading_zeros();
        Self { significand: significand << shift, exponent: exponent - shift as i32 }
    }

    /// The top 64 bits of a wider significand, rounded.
    const fn rounded(wide: u128, exponent: i32) -> Self {
        Self { significand: ((wide + (1 << 63)) >> 64) as u64, exponent: exponent + 64 }
    }

    fn times(self, other: Self) -> Self {
        Self::rounded(self.significand as u128 * other.significand as u128, self.exponent + other.exponent)
    }
}

const FIRST_POWER: i32 = -348;
const POWER_STEP: i32 = 8;
const POWER_COUNT: usize = 87;

/// 10^-348, 10^-340 and so on. They are worked out at compile time, with twice the bits that are kept.
static POWERS_OF_TEN: [Binary; POWER_COUNT] = {
    let mut powers = [Binary { significand: 0, exponent: 0 }; POWER_COUNT];
    let mut index = 0;
    while index < POWER_COUNT {
        let mut power = FIRST_POWER + POWER_STEP * index as i32;
        let (mut wide, mut exponent) = (1_u128 << 127, -127);
        while power != 0 {
            (wide, exponent) =
                if power > 0 { ((wide >> 4) * 10, exponent + 4) } else { (wide / 10, exponent) };
            exponent -= wide.leading_zeros() as i32;
            wide <<= wide.leading_zeros();
            power -= power.signum();
        }
        powers[index] = Binary::rounded(wide, exponent);
        index += 1;
    }
    powers
};

/// The digits of a positive, finite number, and the power of ten to multiply them by.
pub fn digits(number: f64) -> (u64, i32) {
    const HIDDEN_BIT: u64 = 1 << 52;
    let (fraction, biased) = (number.to_bits() % HIDDEN_BIT, (number.to_bits() / HIDDEN_BIT) as i32);
    let (significand, exponent) =
        if biased == 0 { (fraction, -1074) } else { (fraction + HIDDEN_BIT, biased - 1075) };

    // Halfway to each neighbour. Just below a power of two, floats are twice as dense.
    let upper = Binary::normalized(4 * significand + 2, exponent - 2);
    let aligned =
        |quarters: u64| Binary { significand: quarters << (exponent - 2 - upper.exponent), ..upper };
    let lower = aligned(4 * significand - if significand == HIDDEN_BIT { 1 } else { 2 });

    let index = power_index(upper.exponent);
    let [lower, exact, upper] =
        [lower, aligned(4 * significand), upper].map(|x| x.times(POWERS_OF_TEN[index]));
    let top = upper.significand - 1;
    let (digits, scale) =
        shortest(top, upper.exponent.unsigned_abs(), top - (lower.significand + 1), top - exact.significand);
    (digits, scale - (FIRST_POWER + POWER_STEP * index as i32))
}

/// Finds a power of ten that leaves a number with 32 to 60 bits after the point. Where two would do, the
/// first guess decides, and with it the digits.
fn power_index(exponent: i32) -> usize {
    let guess = (-f64::from(exponent + POWER_COUNT as i32) * std::f64::consts::LOG10_2) as i32;
    let mut index = ((guess - FIRST_POWER) / POWER_STEP) as usize;
    loop {
        match exponent + POWERS_OF_TEN[index].exponent + 64 {
            ..-60 => index += 1,
            -60..=-32 => return index,
            _ => index -= 1,
        }
    }
}

/// Takes digits from `top`, which has `point` bits after the point, until what is left is within `width`.
/// The exact number lies `gap` below `top`.
fn shortest(top: u64, point: u32, mut width: u64, mut gap: u64) -> (u64, i32) {
    let (whole, one) = (top >> point, 1 << point);
    for scale in (0..=whole.ilog10()).rev() {
        let unit = 10_u64.pow(scale) << point;
        if top % unit <= width {
            return (nearest(top / unit, top % unit, unit, width, gap), scale as i32);
        }
    }
    let (mut digits, mut rest, mut scale) = (whole, top % one, 0);
    while rest >= width {
        (rest, width, gap, scale) = (rest * 10, width * 10, gap * 10, scale - 1);
        digits = digits * 10 + rest / one;
        rest %= one;
    }
    (nearest(digits, rest, one, width, gap), scale)
}

/// Lowers the last digit, worth `unit`, while that comes nearer to the exact number and stays within `width`.
fn nearest(mut digits: u64, mut rest: u64, unit: u64, width: u64, gap: u64) -> u64 {
    while rest < gap && width - rest >= unit && (rest + unit < gap || gap - rest > rest + unit - gap) {
        digits -= 1;
        rest += unit;
    }
    digits
}
