//! Reads a number from text, with the syntax and the rounding of Go's `big.ParseFloat`.

use num_bigint::BigUint;

use super::decimal::Decimal;
use super::float::Float;
use super::{Number, PARSED_PRECISION, Repr};
use crate::limits::NUMBER_DIGITS;

/// A decimal with no more digits or exponent than this prints as it was written.
const FAITHFUL_DIGITS: usize = 100;

/// `None` unless the whole of `text` is a number. `Inf` and `inf` are numbers too.
pub fn parse(text: &str) -> Option<Number> {
    let negative = text.starts_with('-');
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if let Ok(value) = text.parse::<i64>()
        && !(negative && value == 0)
    {
        return Some(Number::parsed(value));
    }
    if matches!(unsigned, "Inf" | "inf") {
        return Some(Number::infinity(negative));
    }
    let length = unsigned.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    let (mantissa, suffix) = unsigned.split_at(length);
    if !suffix.is_empty() && !suffix.starts_with(['e', 'E', 'p', 'P']) {
        return None;
    }
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let written = || whole.bytes().chain(fraction.bytes());
    if written().next().is_none() || !written().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let exponent = if suffix.is_empty() { 0 } else { suffix[1..].parse::<i64>().ok()? };
    let mut digits: Vec<u8> = written().skip_while(|&digit| digit == b'0').collect();
    if digits.is_empty() {
        return Some(Number::from_float(Float::new(negative, BigUint::ZERO, 0, PARSED_PRECISION)));
    }
    let mut shift = -(fraction.len() as i64);
    if digits.len() > NUMBER_DIGITS {
        // Digits this far down can only break a tie.
        let rest = digits.split_off(NUMBER_DIGITS);
        digits.push(b'0' + u8::from(rest.iter().any(|&digit| digit != b'0')));
        shift += rest.len() as i64 - 1;
    }
    let integer = BigUint::parse_bytes(&digits, 10)?;
    let twos = shift.checked_add(exponent)?;
    i32::try_from(twos.checked_add(integer.bits() as i64)?).ok()?;
    let fives = if suffix.starts_with(['p', 'P']) { shift } else { twos };
    let bits = integer.bits() as u32;
    let (scaled, power) = (Float::new(negative, integer, twos, bits), power_of_five(fives.unsigned_abs())?);
    let float = if fives < 0 { Float::divide } else { Float::multiply }(&scaled, &power, PARSED_PRECISION)?;
    let number = Number::from_float(float);
    if let Repr::Big(big) = &number.0
        && twos == fives
        && digits.len().max(twos.unsigned_abs() as usize) <= FAITHFUL_DIGITS
    {
        big.shortest.get_or_init(|| Decimal::new(digits, twos));
    }
    Some(number)
}

/// Large powers are inexact, and which way they err shows in a number's last digit. So these are
/// Go's working precisions and its order of multiplication.
fn power_of_five(power: u64) -> Option<Float> {
    let first = power.min(27);
    let mut result = Float::from_i64(5i64.pow(first as u32), PARSED_PRECISION + 64);
    let mut square = Float::from_i64(5, PARSED_PRECISION + 128);
    let rest = power - first;
    for bit in 0..u64::BITS - rest.leading_zeros() {
        if rest >> bit & 1 == 1 {
            result = result.multiply(&square, result.precision)?;
        }
        square = square.multiply(&square, square.precision)?;
    }
    Some(result)
}
