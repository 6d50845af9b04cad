//! `log` and `pow` with the roundings of Go on x86-64, since every digit of a result is printed.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// The natural logarithm, by the series of FreeBSD's `e_log.c`.
pub fn log(x: f64) -> f64 {
    const LN2: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];
    const ODD: [f64; 4] = [0.14798198605116586, 0.1818357216161805, 0.2857142874366239, 0.6666666666666735];
    const EVEN: [f64; 3] = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];
    if x <= 0.0 || !x.is_finite() {
        return x.ln();
    }
    // Go reads the fields of a subnormal number as if it were normal.
    let (fraction, twos) = fields(x);
    let (offset, twos) =
        if fraction < FRAC_1_SQRT_2 { (fraction * 2.0 - 1.0, twos - 1) } else { (fraction - 1.0, twos) };
    let ratio = offset / (2.0 + offset);
    let square = ratio * ratio;
    let fourth = square * square;
    let series = |terms: &[f64]| terms.iter().fold(0.0, |sum, term| term + fourth * sum);
    let tail = square * series(&ODD) + fourth * series(&EVEN);
    let (half_square, twos) = (0.5 * offset * offset, twos as f64);
    twos * LN2[0] - ((half_square - (ratio * (half_square + tail) + twos * LN2[1])) - offset)
}

/// Repeated squaring for the whole part of `power`, which errs more than a library's `pow` does.
pub fn pow(base: f64, power: f64) -> f64 {
    let ordinary = |x: f64| x.is_finite() && x != 0.0;
    if !ordinary(base) || !ordinary(power) || power.abs() >= 2f64.powi(63) || (base < 0.0 && power.fract() != 0.0) {
        return base.powf(power);
    }
    if power.abs() == 0.5 {
        return if power < 0.0 { 1.0 / base.sqrt() } else { base.sqrt() };
    }
    let nearest = power.abs().trunc() + if power.abs().fract() > 0.5 { 1.0 } else { 0.0 };
    let rest = power.abs() - nearest;
    let mut result = (if rest == 0.0 { 1.0 } else { exp(rest * log(base)) }, 0);
    let mut square = split(base);
    let mut remaining = nearest as u64;
    while remaining > 0 {
        // Past this the result is out of range whatever is left to multiply.
        if square.1.abs() > 4096 {
            result.1 += square.1;
            break;
        }
        if remaining % 2 == 1 {
            result = (result.0 * square.0, result.1 + square.1);
        }
        let (fraction, twos) = split(square.0 * square.0);
        square = (fraction, square.1 * 2 + twos);
        remaining /= 2;
    }
    if power < 0.0 { scale(1.0 / result.0, -result.1) } else { scale(result.0, result.1) }
}

/// A Taylor series on a sixteenth of the reduced argument, squared four times, with fused multiply-add.
fn exp(x: f64) -> f64 {
    const LN2: [f64; 2] = [0.693147180559663, 2.8235290563031577e-13];
    let twos = (x * LOG2_E).round_ties_even();
    let small = (-twos).mul_add(LN2[1], (-twos).mul_add(LN2[0], x)) / 16.0;
    let factorials = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let less_one = small * factorials.iter().fold(0.0, |sum: f64, factorial| sum.mul_add(small, 1.0 / factorial));
    // Squaring `1 + excess` gives `1 + excess * (excess + 2)`. Leaving the 1 out keeps the low bits.
    let less_one = (0..3).fold(less_one, |excess, _| excess * (excess + 2.0));
    scale(less_one.mul_add(less_one + 2.0, 1.0), twos as i64)
}

/// A fraction of size in `[0.5, 1)` and a power of two.
fn split(x: f64) -> (f64, i64) {
    let boost = if x.is_subnormal() { 54 } else { 0 };
    let (fraction, twos) = fields(x * (1u64 << boost) as f64);
    (fraction, twos - boost)
}

fn fields(x: f64) -> (f64, i64) {
    (f64::from_bits(x.to_bits() & !(0x7ff << 52) | 1022 << 52), (x.to_bits() >> 52 & 0x7ff) as i64 - 1022)
}

fn scale(x: f64, twos: i64) -> f64 {
    let (fraction, exponent) = split(x);
    let total = (exponent + twos).clamp(-2000, 2000);
    let power = |twos: i64| f64::from_bits(((twos + 1023) as u64) << 52);
    fraction * power(total / 2) * power(total - total / 2)
}
