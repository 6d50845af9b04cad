//! The language's numbers: binary floats, each with its own precision, as in cty.
//!
//! Text is read at 512 bits, counts have 64 and `pow` gives 53; a result takes the larger precision
//! of its operands. Invariant: the `i64` form is only quicker, and never changes an answer.

mod decimal;
mod float;
mod parse;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use num_bigint::{BigInt, Sign};

pub use self::decimal::Decimal;
use self::float::{Float, Magnitude};
use crate::limits::{NUMBER_DIGITS, cost};

/// A number of the language. Whole numbers that fit an `i64` can be held without an allocation.
#[derive(Clone, Debug)]
pub struct Number(Repr);

/// Why arithmetic has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    /// Such as `0 / 0`, or the difference of two infinities.
    NotANumber,
    /// The result would have more than [`NUMBER_DIGITS`] digits.
    TooLarge,
}

impl Number {
    /// Reads a decimal, with optional sign and exponent, or `Inf`.
    pub fn parse(text: &str) -> Option<Number> {
        parse::parse(text)
    }

    /// Positive or negative infinity.
    pub fn infinity(negative: bool) -> Number {
        Number::from_float(Float { negative, magnitude: Magnitude::Infinite, precision: 0 })
    }

    /// A number of 53 bits, unless `value` is not a number.
    pub fn from_f64(value: f64) -> Option<Number> {
        (!value.is_nan()).then(|| Number::from_float(Float::from_f64(value)))
    }

    /// The exact integer, with at least 64 bits of precision.
    pub fn from_integer(integer: BigInt) -> Number {
        let precision = INTEGER_PRECISION.max(integer.bits() as u32);
        let (sign, size) = integer.into_parts();
        Number::from_float(Float::new(sign == Sign::Minus, size, 0, precision))
    }

    /// The `+` operator. The sum is rounded to the higher of the two precisions.
    pub fn add(&self, other: &Number) -> Result<Number, NumberError> {
        self.quickly(other, i64::checked_add)
            .map_or_else(|| checked(self.float().add(&other.float(), self.shared_precision(other))), Ok)
    }

    /// The `-` operator, which rounds as `add` does.
    pub fn subtract(&self, other: &Number) -> Result<Number, NumberError> {
        self.quickly(other, i64::checked_sub).map_or_else(|| self.add(&other.negate()), Ok)
    }

    /// Unlike the other operations, this one widens its result, up to 512 bits, to keep it exact.
    pub fn multiply(&self, other: &Number) -> Result<Number, NumberError> {
        // Zero times a negative number is negative zero, which an `i64` cannot hold.
        if let Some(product) =
            self.quickly(other, |a, b| a.checked_mul(b).filter(|&product| product != 0 || a.min(b) == 0))
        {
            return Ok(product);
        }
        let product = self.float().multiply(&other.float(), PARSED_PRECISION);
        checked(
            product
                .map(|float| Float { precision: self.shared_precision(other).max(float.significant_bits()), ..float }),
        )
    }

    /// The `/` operator. The quotient is rounded to the higher of the two precisions.
    pub fn divide(&self, other: &Number) -> Result<Number, NumberError> {
        self.quickly(other, |a, b| (b > 0 && a % b == 0).then(|| a / b))
            .map_or_else(|| checked(self.float().divide(&other.float(), self.shared_precision(other))), Ok)
    }

    /// The remainder has the sign and the precision of `self`, and is `self` when `other` is zero.
    pub fn modulo(&self, other: &Number) -> Result<Number, NumberError> {
        match (&self.0, other.as_i64()) {
            (_, Some(0)) => Ok(self.clone()),
            (&Repr::Small(small), Some(divisor)) if u32::from(small.precision) >= INTEGER_PRECISION => {
                Ok(Number(Repr::Small(Small { value: small.value.wrapping_rem(divisor), ..small })))
            }
            _ if self.is_infinite() => Err(NumberError::NotANumber),
            _ => checked(remainder(&self.float(), &other.float())),
        }
    }

    /// The unary `-` operator. It turns zero into negative zero.
    pub fn negate(&self) -> Number {
        match self.0 {
            Repr::Small(small) if !matches!({ small.value }, 0 | i64::MIN) => {
                Number(Repr::Small(Small { value: -small.value, ..small }))
            }
            _ => Number::from_float(self.float().negated()),
        }
    }

    /// The number without its minus sign, also for negative zero.
    pub fn absolute(&self) -> Number {
        if self.has_minus_sign() { self.negate() } else { self.clone() }
    }

    /// The nearest integer at or below this number, at the same precision.
    pub fn floor(&self) -> Number {
        self.to_whole(-1)
    }

    /// The nearest integer at or above this number, at the same precision.
    pub fn ceiling(&self) -> Number {
        self.to_whole(1)
    }

    /// The order of `<`, which sees every bit.
    pub fn compare(&self, other: &Number) -> Ordering {
        match (&self.0, &other.0) {
            (&Repr::Small(Small { value: a, .. }), &Repr::Small(Small { value: b, .. })) => a.cmp(&b),
            _ => self.float().compare(&other.float()),
        }
    }

    /// The language's `==`: integers must be the same, and fractions must print alike.
    pub fn equals(&self, other: &Number) -> bool {
        let by_text = |number: &Number| !number.is_integer() && number.is_printable();
        if by_text(self) && by_text(other) {
            self.to_string() == other.to_string()
        } else {
            self.compare(other).is_eq()
        }
    }

    /// Whether it is finite and has no fraction.
    pub fn is_integer(&self) -> bool {
        self.big().is_none_or(Float::is_integer)
    }

    /// Whether it is infinity of either sign.
    pub fn is_infinite(&self) -> bool {
        self.big().is_some_and(|float| matches!(float.magnitude, Magnitude::Infinite))
    }

    /// Less than zero, which `-0` is not.
    pub fn is_negative(&self) -> bool {
        self.has_minus_sign() && self.as_i64() != Some(0)
    }

    /// Less than zero, or `-0`.
    pub fn has_minus_sign(&self) -> bool {
        match &self.0 {
            Repr::Small(small) => small.value < 0,
            Repr::Big(big) => big.float.negative,
        }
    }

    /// Whether the first digit is within [`NUMBER_DIGITS`] places of the decimal point.
    pub fn is_printable(&self) -> bool {
        self.big().is_none_or(|float| float.top().unsigned_abs() <= PRINTABLE_BITS)
    }

    /// About how many digits lie between the first one and the decimal point, found without printing.
    pub fn rough_length(&self) -> usize {
        self.big().map_or(1, |float| 1 + (float.top().unsigned_abs() * 3 / 10) as usize)
    }

    /// The fuel to make and later print this number. A small integer costs nothing.
    pub fn cost(&self) -> usize {
        self.big().map_or(0, |_| cost::BIG_NUMBER + cost::DIGIT * self.rough_length())
    }

    /// The value, if it is exactly an `i64`.
    pub fn as_i64(&self) -> Option<i64> {
        match &self.0 {
            Repr::Small(small) => Some(small.value),
            Repr::Big(big) => big.float.to_i64(),
        }
    }

    /// The value, if it is exactly a printable integer.
    pub fn as_integer(&self) -> Option<BigInt> {
        let float = self.float();
        match &float.magnitude {
            Magnitude::Zero => Some(BigInt::ZERO),
            Magnitude::Finite(mantissa, exponent @ 0..) if self.is_printable() => {
                Some(BigInt::from_biguint(if float.negative { Sign::Minus } else { Sign::Plus }, mantissa << *exponent))
            }
            _ => None,
        }
    }

    /// The nearest `f64`, which may be infinite.
    pub fn to_f64(&self) -> f64 {
        match self.0 {
            Repr::Small(Small { value, .. }) => value as f64,
            Repr::Big(_) => self.float().to_f64(),
        }
    }

    /// Every digit of a finite, printable number.
    pub fn exact_digits(&self) -> Option<Decimal> {
        self.has_digits().then(|| Decimal::exact(&self.float()))
    }

    /// The fewest digits that identify a finite, printable number at its precision.
    pub fn shortest_digits(&self) -> Option<Decimal> {
        self.has_digits().then(|| match &self.0 {
            Repr::Small(_) => Decimal::exact(&self.float()),
            Repr::Big(big) => big.shortest.get_or_init(|| Decimal::shortest(&big.float)).clone(),
        })
    }

    /// Ten significant digits, as Go's `%.10g`: the text by which a set orders structures that hold numbers.
    pub fn hash_text(&self) -> String {
        if let Repr::Small(Small { value: value @ -9_999_999_999..=9_999_999_999, .. }) = self.0 {
            return value.to_string();
        }
        match self.exact_digits() {
            Some(digits) => format!("{}{}", self.sign(), digits.rounded(10).general(10)),
            None => self.to_string(),
        }
    }

    /// What parsing its text would give, if it is a small whole number.
    pub fn as_parsed(&self) -> Option<Cow<'_, Number>> {
        let Repr::Small(small) = self.0 else { return None };
        let is_parsed = u32::from(small.precision) == PARSED_PRECISION;
        Some(if is_parsed { Cow::Borrowed(self) } else { Cow::Owned(Number::parsed(small.value)) })
    }

    /// Whether [`Number::narrowed`] is sure to change nothing.
    pub fn is_narrow(&self) -> bool {
        matches!(self.0, Repr::Small(small) if u32::from(small.precision) == INTEGER_PRECISION)
    }

    /// The number as it comes back from a plan file or a provider, which hold it as an `i64`, an `f64` or text.
    pub fn narrowed(&self) -> Number {
        if let Some(integer) = self.as_i64() {
            return integer.into();
        }
        match Number::from_f64(self.to_f64()) {
            Some(float) if !self.is_integer() && float.compare(self).is_eq() => float,
            _ => Number::parse(&self.to_string()).unwrap_or_else(|| self.clone()),
        }
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Number {
        Number(Repr::Small(Small { value, precision: INTEGER_PRECISION as u16 }))
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Number {
        i64::try_from(value).map_or_else(|_| Number::from_integer(value.into()), Number::from)
    }
}

/// The shortest decimal that identifies the number. Only one that is not printable gets an exponent.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Repr::Small(Small { value, .. }) = self.0 {
            return write!(out, "{value}");
        }
        match self.shortest_digits() {
            Some(digits) => write!(out, "{}{}", self.sign(), digits.plain()),
            None if self.is_infinite() => out.write_str(if self.is_negative() { "-Inf" } else { "+Inf" }),
            None => write!(out, "{}{}", self.sign(), rough_text(&self.float())),
        }
    }
}

const PARSED_PRECISION: u32 = 512;
const INTEGER_PRECISION: u32 = 64;
/// A decimal digit is worth 3.322 bits.
const PRINTABLE_BITS: u64 = NUMBER_DIGITS as u64 * 3322 / 1000;

#[derive(Clone, Debug)]
enum Repr {
    Small(Small),
    Big(Rc<Big>),
}

/// An integer, other than `-0`, whose every bit lies within its precision.
///
/// Packed, it lets a whole value take 16 bytes in wasm, where it would take 24. A large plan holds millions of values.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(2))]
struct Small {
    value: i64,
    precision: u16,
}

#[derive(Debug)]
struct Big {
    float: Float,
    shortest: OnceCell<Decimal>,
}

impl Number {
    fn small(value: i64, precision: u32) -> Option<Number> {
        let fits = u64::BITS - value.unsigned_abs().leading_zeros() <= precision;
        fits.then_some(Number(Repr::Small(Small { value, precision: precision.try_into().ok()? })))
    }

    fn parsed(value: i64) -> Number {
        Number(Repr::Small(Small { value, precision: PARSED_PRECISION as u16 }))
    }

    fn from_float(float: Float) -> Number {
        float
            .to_i64()
            .filter(|&value| value != 0 || !float.negative)
            .and_then(|value| Number::small(value, float.precision))
            .unwrap_or_else(|| Number(Repr::Big(Rc::new(Big { float, shortest: OnceCell::new() }))))
    }

    fn big(&self) -> Option<&Float> {
        match &self.0 {
            Repr::Small(_) => None,
            Repr::Big(big) => Some(&big.float),
        }
    }

    fn float(&self) -> Cow<'_, Float> {
        match &self.0 {
            Repr::Small(small) => Cow::Owned(Float::from_i64(small.value, small.precision.into())),
            Repr::Big(big) => Cow::Borrowed(&big.float),
        }
    }

    fn shared_precision(&self, other: &Number) -> u32 {
        let precision = |number: &Number| match &number.0 {
            Repr::Small(small) => small.precision.into(),
            Repr::Big(big) => big.float.precision,
        };
        precision(self).max(precision(other))
    }

    fn quickly(&self, other: &Number, operation: impl Fn(i64, i64) -> Option<i64>) -> Option<Number> {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => {
                Number::small(operation(a.value, b.value)?, self.shared_precision(other))
            }
            _ => None,
        }
    }

    fn to_whole(&self, direction: i64) -> Number {
        let Some(float) = self.big() else { return self.clone() };
        let whole = float.truncated();
        let falls_short = !float.is_integer() && float.negative == (direction < 0);
        let step = Float::from_i64(if falls_short { direction } else { 0 }, INTEGER_PRECISION);
        Number::from_float(whole.add(&step, float.precision).unwrap_or(whole))
    }

    fn has_digits(&self) -> bool {
        self.is_printable() && !self.is_infinite()
    }

    fn sign(&self) -> &'static str {
        if self.has_minus_sign() { "-" } else { "" }
    }
}

fn checked(result: Option<Float>) -> Result<Number, NumberError> {
    let number = Number::from_float(result.ok_or(NumberError::NotANumber)?);
    if number.is_printable() { Ok(number) } else { Err(NumberError::TooLarge) }
}

/// Each step rounds, so `1 % 0.3` is not quite `0.1`. cty: cty/value_ops.go
fn remainder(dividend: &Float, divisor: &Float) -> Option<Float> {
    let precision = dividend.precision;
    let times = dividend.divide(divisor, precision.max(divisor.precision))?.truncated().rounded(precision);
    dividend.add(&divisor.multiply(&times, precision)?.negated(), precision)
}

/// About four digits and an exponent, found without expanding the number.
fn rough_text(float: &Float) -> String {
    let Magnitude::Finite(mantissa, exponent) = &float.magnitude else { return "0".to_owned() };
    let fraction = Float::new(false, mantissa.clone(), exponent - float.top(), 53).to_f64();
    let logarithm = fraction.log10() + float.top() as f64 * std::f64::consts::LOG10_2 + 1e-6;
    format!("{:.3}e{:+}", 10f64.powf(logarithm - logarithm.floor()), logarithm.floor() as i64)
}
