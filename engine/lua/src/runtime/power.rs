//! `x^y`. The platform's `pow` differs between native and wasm in its last digit, so it is not used.

use crate::number;

pub fn power(base: f64, exponent: f64) -> f64 {
    match whole_power(base, exponent).unwrap_or_else(|| libm::pow(base, exponent)) {
        power if power.is_nan() && !base.is_nan() && !exponent.is_nan() => number::nan(true),
        // glibc negates its result for a negative base and an odd exponent, even a NaN.
        _ if base.is_nan() && libm::fmod(exponent, 2.0).abs() == 1.0 => number::nan(false),
        power => power,
    }
}

/// glibc nearly always rounds to the nearest number. `libm` misses it one time in ten, and would make
/// `10^-5` differ from `1e-5`. So a whole exponent is worked out with twice the precision.
fn whole_power(base: f64, exponent: f64) -> Option<f64> {
    let count = exponent.abs() as u16;
    if f64::from(count) != exponent.abs() {
        return None;
    }
    let mut power = Wide(base, 0.0);
    for bit in (0..count.checked_ilog2()?).rev() {
        power = power.times(power);
        if count >> bit & 1 == 1 {
            power = power.times(Wide(base, 0.0));
        }
    }
    // Near the ends of the range, the low half is lost.
    (1e-280..1e280)
        .contains(&power.0.abs())
        .then(|| if exponent > 0.0 { power.0 } else { power.reciprocal() })
}

/// A number, and what rounding took from it.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

impl Wide {
    /// Dekker's product: halves of 26 bits multiply exactly. wasm has no fused multiply-add.
    fn times(self, other: Wide) -> Wide {
        let halves = |number: f64| {
            let scaled = number * f64::from((1 << 27) + 1);
            let high = scaled - (scaled - number);
            (high, number - high)
        };
        let (product, (a, b), (c, d)) = (self.0 * other.0, halves(self.0), halves(other.0));
        let error = (a * c - product + a * d + b * c + b * d) + (self.0 * other.1 + self.1 * other.0);
        let rounded = product + error;
        Wide(rounded, error - (rounded - product))
    }

    fn reciprocal(self) -> f64 {
        let guess = 1.0 / self.0;
        let Wide(high, low) = self.times(Wide(guess, 0.0));
        guess + guess * (1.0 - high - low)
    }
}
