//! Binary floats of any precision that round half to even, as Go's `big.Float` does.
//!
//! Invariant: a finite mantissa is odd, so equal values have equal fields. No operation does work
//! that grows with an exponent.

use std::cmp::Ordering;

use num_bigint::BigUint;

/// A sign and a size, with the number of mantissa bits that it is rounded to. Zero has a sign too.
#[derive(Clone, Debug)]
pub struct Float {
    pub negative: bool,
    pub magnitude: Magnitude,
    pub precision: u32,
}

/// The size of a float, without its sign.
#[derive(Clone, Debug)]
pub enum Magnitude {
    Zero,
    /// `mantissa × 2^exponent`.
    Finite(BigUint, i64),
    Infinite,
}

use Magnitude::{Finite, Infinite, Zero};

impl Float {
    /// `mantissa × 2^exponent`, rounded to `precision` bits.
    pub fn new(negative: bool, mut mantissa: BigUint, mut exponent: i64, precision: u32) -> Float {
        let Some(zeros) = mantissa.trailing_zeros() else {
            return Float { negative, magnitude: Zero, precision };
        };
        let excess = mantissa.bits().saturating_sub(precision.into());
        if excess > zeros {
            let up = mantissa.bit(excess - 1) && (zeros < excess - 1 || mantissa.bit(excess));
            mantissa >>= excess;
            mantissa += u32::from(up);
            exponent += excess as i64;
        }
        let zeros = mantissa.trailing_zeros().unwrap_or(0);
        mantissa >>= zeros;
        exponent += zeros as i64;
        let magnitude = match exponent + mantissa.bits() as i64 {
            top if top > i32::MAX.into() => Infinite,
            top if top < i32::MIN.into() => Zero,
            _ => Finite(mantissa, exponent),
        };
        Float { negative, magnitude, precision }
    }

    /// `value`, rounded to `precision` bits.
    pub fn from_i64(value: i64, precision: u32) -> Float {
        Float::new(value < 0, value.unsigned_abs().into(), 0, precision)
    }

    /// `value` must be a number.
    pub fn from_f64(value: f64) -> Float {
        let negative = value.is_sign_negative();
        let fraction = value.to_bits() & ((1 << 52) - 1);
        match (value.to_bits() >> 52) & 0x7ff {
            0x7ff => Float { negative, magnitude: Infinite, precision: 53 },
            0 => Float::new(negative, fraction.into(), -1074, 53),
            biased => Float::new(negative, (fraction | 1 << 52).into(), biased as i64 - 1075, 53),
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        let top = self.top();
        let size = match &self.magnitude {
            Zero => 0.0,
            Infinite => f64::INFINITY,
            Finite(mantissa, _) if top <= -1074 => f64::from_bits((top == -1074 && mantissa.bits() > 1).into()),
            Finite(..) => match self.rounded((top + 1074).min(53) as u32).magnitude {
                // In two steps, because the power of two alone may be out of range.
                Finite(mantissa, exponent) if exponent < 1024 => {
                    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
                    low_bits(&mantissa) as f64 * power(exponent / 2) * power(exponent - exponent / 2)
                }
                _ => f64::INFINITY,
            },
        };
        if self.negative { -size } else { size }
    }

    /// `None` unless it is a whole number that fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.magnitude {
            Zero => Some(0),
            Finite(mantissa, exponent) if *exponent >= 0 && self.top() <= 64 => {
                let size = i128::from(low_bits(mantissa)) << exponent;
                i64::try_from(if self.negative { -size } else { size }).ok()
            }
            _ => None,
        }
    }

    /// The power of two just above a finite value's size; otherwise zero.
    pub fn top(&self) -> i64 {
        match &self.magnitude {
            Finite(mantissa, exponent) => exponent + mantissa.bits() as i64,
            _ => 0,
        }
    }

    /// The least precision that holds this value exactly.
    pub fn significant_bits(&self) -> u32 {
        match &self.magnitude {
            Finite(mantissa, _) => mantissa.bits() as u32,
            _ => 0,
        }
    }

    /// Whether it is finite and has no fraction.
    pub fn is_integer(&self) -> bool {
        matches!(self.magnitude, Zero | Finite(_, 0..))
    }

    /// The nearest float that has `precision` bits.
    pub fn rounded(&self, precision: u32) -> Float {
        match &self.magnitude {
            Finite(mantissa, exponent) => Float::new(self.negative, mantissa.clone(), *exponent, precision),
            _ => Float { precision, ..self.clone() },
        }
    }

    /// The same size with the other sign. That of zero is negative zero.
    pub fn negated(&self) -> Float {
        Float { negative: !self.negative, ..self.clone() }
    }

    /// Drops the fraction. A zero result is never negative.
    pub fn truncated(&self) -> Float {
        match &self.magnitude {
            Infinite => self.clone(),
            _ if self.top() <= 0 => Float::from_i64(0, self.precision),
            Finite(mantissa, exponent @ ..0) => {
                Float::new(self.negative, mantissa >> exponent.unsigned_abs(), 0, self.precision)
            }
            _ => self.clone(),
        }
    }

    /// Orders by value, whatever the precisions. The two zeros are equal.
    pub fn compare(&self, other: &Float) -> Ordering {
        let sign = |float: &Float| match float.magnitude {
            Zero => 0,
            _ if float.negative => -1,
            _ => 1,
        };
        sign(self).cmp(&sign(other)).then_with(|| {
            let by_size = match (&self.magnitude, &other.magnitude) {
                (Finite(a, a_exponent), Finite(b, b_exponent)) => self.top().cmp(&other.top()).then_with(|| {
                    let low = a_exponent.min(b_exponent);
                    (a << (a_exponent - low)).cmp(&(b << (b_exponent - low)))
                }),
                (a, b) => matches!(a, Infinite).cmp(&matches!(b, Infinite)),
            };
            if self.negative { by_size.reverse() } else { by_size }
        })
    }

    /// `None` where the sum is not a number, as for the other operations.
    pub fn add(&self, other: &Float, precision: u32) -> Option<Float> {
        let (large, small) = if self.top() >= other.top() { (self, other) } else { (other, self) };
        Some(match (&large.magnitude, &small.magnitude) {
            (Infinite, Infinite) if self.negative != other.negative => return None,
            (Zero, Zero) => Float { negative: self.negative && other.negative, magnitude: Zero, precision },
            (Infinite, _) | (_, Zero) => large.rounded(precision),
            (_, Infinite) | (Zero, _) => small.rounded(precision),
            (Finite(a, a_exponent), Finite(b, b_exponent)) => {
                // An operand far below the other's last bit can only tip the rounding, as any tiny one would.
                let floor = (large.top() - i64::from(precision)).min(*a_exponent) - 4;
                let tiny = BigUint::from(1u32);
                let (b, b_exponent) = if small.top() < floor { (&tiny, floor) } else { (b, *b_exponent) };
                let low = b_exponent.min(*a_exponent);
                let (a, b) = (a << (a_exponent - low), b << (b_exponent - low));
                match a.cmp(&b) {
                    _ if large.negative == small.negative => Float::new(large.negative, a + b, low, precision),
                    Ordering::Equal => Float::from_i64(0, precision),
                    Ordering::Greater => Float::new(large.negative, a - b, low, precision),
                    Ordering::Less => Float::new(small.negative, b - a, low, precision),
                }
            }
        })
    }

    /// The product, rounded to `precision` bits. `None` for zero times infinity.
    pub fn multiply(&self, other: &Float, precision: u32) -> Option<Float> {
        let negative = self.negative != other.negative;
        let magnitude = match (&self.magnitude, &other.magnitude) {
            (Finite(a, a_exponent), Finite(b, b_exponent)) => {
                return Some(Float::new(negative, a * b, a_exponent + b_exponent, precision));
            }
            (Zero, Infinite) | (Infinite, Zero) => return None,
            (Infinite, _) | (_, Infinite) => Infinite,
            _ => Zero,
        };
        Some(Float { negative, magnitude, precision })
    }

    /// The quotient, rounded to `precision` bits. `None` where it is not a number, as for `0 / 0`.
    pub fn divide(&self, other: &Float, precision: u32) -> Option<Float> {
        let negative = self.negative != other.negative;
        let magnitude = match (&self.magnitude, &other.magnitude) {
            (Finite(a, a_exponent), Finite(b, b_exponent)) => {
                let shift = (u64::from(precision) + 2 + b.bits()).saturating_sub(a.bits());
                let scaled = a << shift;
                let quotient = &scaled / b;
                // One more bit records a remainder, so that it is never taken for a tie.
                let inexact = &quotient * b != scaled;
                let mantissa = (quotient << 1u64) + u32::from(inexact);
                return Some(Float::new(negative, mantissa, a_exponent - b_exponent - shift as i64 - 1, precision));
            }
            (Zero, Zero) | (Infinite, Infinite) => return None,
            (Zero, _) | (_, Infinite) => Zero,
            _ => Infinite,
        };
        Some(Float { negative, magnitude, precision })
    }
}

fn low_bits(integer: &BigUint) -> u64 {
    integer.iter_u64_digits().next().unwrap_or(0)
}
