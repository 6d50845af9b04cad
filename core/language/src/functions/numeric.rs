//! Functions of numbers.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::go::math;
use super::support::{failure, invalid, is_sequence, needs, number_type, shown, text, too_many_digits, whole};
use super::{CallError, Result};
use crate::limits::NUMBER_DIGITS;
use crate::number::NumberError;
use crate::value::{Number, Type, Value, convert};

crate::functions! {
    /// Gives `number` without its sign.
    ///
    /// ```tofu
    /// > abs(-2.5)
    /// 2.5
    /// ```
    fn abs(
        /// Any number.
        number: &Value [marked] as Type::Number,
    ) -> Value as number_type {
        Ok(number.as_number().map_or_else(|| number.clone(), |known| Value::number(known.absolute()).marked(number.marks())))
    }

    /// Rounds up to a whole number.
    ///
    /// ```tofu
    /// > ceil(7 / 2)
    /// 4
    /// > ceil(-3.5)
    /// -3
    /// ```
    fn ceil(
        /// The number to round.
        number: &Number,
    ) -> Number {
        Ok(number.ceiling())
    }

    /// Rounds down to a whole number.
    ///
    /// ```tofu
    /// > floor(7 / 2)
    /// 3
    /// > floor(-3.5)
    /// -4
    /// ```
    fn floor(
        /// The number to round.
        number: &Number,
    ) -> Number {
        Ok(number.floor())
    }

    /// Gives the power to which `base` must be raised to reach `number`, to about 16 digits.
    ///
    /// ```tofu
    /// > log(256, 2)
    /// 8
    /// ```
    fn log(
        /// A number above zero.
        number: &Number,
        /// The base, such as 2 or 10.
        base: &Number,
    ) -> Number {
        real(math::log(float(number)?) / math::log(float(base)?))
    }

    /// Raises `number` to a power, to about 16 digits.
    ///
    /// ```tofu
    /// > pow(2, 10)
    /// 1024
    /// > pow(81, 0.5)
    /// 9
    /// ```
    fn pow(
        /// The base.
        number: &Number,
        /// The exponent, which may be negative or a fraction.
        power: &Number,
    ) -> Number {
        real(math::pow(float(number)?, float(power)?))
    }

    /// Gives the largest of its arguments. To search a list, put `...` after it.
    ///
    /// ```tofu
    /// > max(4, 19, 7)
    /// 19
    /// > max([4, 19, 7]...)
    /// 19
    /// ```
    fn max(
        /// One or more numbers.
        numbers: &[Value] as Type::Number,
    ) -> Number {
        extreme(numbers, Ordering::Greater)
    }

    /// Gives the smallest of its arguments. To search a list, put `...` after it.
    ///
    /// ```tofu
    /// > min(4, 19, -7)
    /// -7
    /// ```
    fn min(
        /// One or more numbers.
        numbers: &[Value] as Type::Number,
    ) -> Number {
        extreme(numbers, Ordering::Less)
    }

    /// Gives -1, 0 or 1 as `number` is below, at or above zero.
    ///
    /// ```tofu
    /// > signum(-40)
    /// -1
    /// ```
    fn signum(
        /// A whole number. A fraction is an error.
        number: i64,
    ) -> Number {
        Ok(number.signum().into())
    }

    /// Reads a whole number that is written in some base. Above base 36, small letters come before capitals.
    ///
    /// ```tofu
    /// > parseint("c0", 16)
    /// 192
    /// > parseint("-0755", 8)
    /// -493
    /// ```
    fn parseint(
        /// A string of digits, with an optional sign and no prefix such as `0x`.
        digits: &Value,
        /// From 2 to 62.
        base: &Value as Type::Number,
    ) -> Number as parseint_type {
        parseint_type(std::slice::from_ref(digits))?;
        let base = whole(base).filter(|base| (2..=62).contains(base));
        let base = base.ok_or_else(|| invalid(1, "the base must be a whole number from 2 to 62"))? as u32;
        parse_integer(text(digits), base)?
            .ok_or_else(|| invalid(0, format!("{} is not a whole number in that base", shown(text(digits)))))
    }

    /// Adds up a list or set of numbers, which must not be empty.
    ///
    /// ```tofu
    /// > sum([20, 100, 0.5])
    /// 120.5
    /// ```
    fn sum(
        /// The numbers to add.
        list: &Value,
    ) -> Option<Number> {
        if !is_sequence(&list.ty()) {
            return Err(invalid(0, needs("a list, set or tuple of numbers", list)));
        }
        let Some((first, rest)) = list.children().split_first() else {
            return Err(invalid(0, "the list is empty; add a 0 to it with `concat` if that can happen"));
        };
        if !list.is_wholly_known() {
            return Ok(None);
        }
        let term = |item: &Value| {
            let number = convert(item, &Type::Number).ok().and_then(|converted| converted.as_number().cloned());
            number.ok_or_else(|| invalid(0, format!("every element must be a number, but one is {}", item.describe())))
        };
        rest.iter().try_fold(term(first)?, |total, item| total.add(&term(item)?).map_err(arithmetic)).map(Some)
    }

    /// Counts from a start up to, but not including, a limit. It gives at most 1,024 numbers.
    ///
    /// Call it as `range(limit)`, `range(start, limit)` or `range(start, limit, step)`.
    ///
    /// ```tofu
    /// > range(2)
    /// tolist([
    ///   0,
    ///   1,
    /// ])
    /// > join(" ", range(20, 0, -5))
    /// "20 15 10 5"
    /// ```
    fn range(
        /// One to three numbers. The start is 0 and the step is 1 or -1 unless given.
        bounds: &[Value] as Type::Number,
    ) -> Vec<Number> {
        let bounds: Vec<&Number> = bounds.iter().filter_map(Value::as_number).collect();
        // cty's zero has 53 bits of precision.
        let zero = real(0.0)?;
        let (start, limit, step) = match bounds[..] {
            [limit] => (&zero, limit, None),
            [start, limit] => (start, limit, None),
            [start, limit, step] => (start, limit, Some(step.clone())),
            _ => return Err(failure("it takes one, two or three numbers")),
        };
        let step = step.unwrap_or_else(|| Number::from(if limit.compare(start).is_lt() { -1i64 } else { 1 }));
        let onward = if step.is_negative() { Ordering::Greater } else { Ordering::Less };
        if limit.compare(start) == onward {
            return Err(invalid(1, "the step leads away from the limit"));
        }
        let (mut numbers, mut next) = (Vec::new(), start.clone());
        while next.compare(limit) == onward && !next.equals(limit) {
            if numbers.len() == 1024 {
                return Err(failure("it gives at most 1024 numbers; use a larger step or a nearer limit"));
            }
            let following = next.add(&step).map_err(arithmetic)?;
            numbers.push(std::mem::replace(&mut next, following));
        }
        Ok(numbers)
    }
}

/// Reads an optional sign and digits in a base from 2 to 62.
pub fn parse_integer(text: &str, base: u32) -> Result<Option<Number>> {
    let digit = |character: char| {
        let value = character.to_digit(36)? + if base > 36 && character.is_ascii_uppercase() { 26 } else { 0 };
        (value < base).then_some(value as u8)
    };
    let digits: Option<Vec<u8>> = text.strip_prefix(['-', '+']).unwrap_or(text).chars().map(digit).collect();
    let Some(digits) = digits.filter(|digits| !digits.is_empty()) else { return Ok(None) };
    if digits.iter().skip_while(|&&digit| digit == 0).count() > 4 * NUMBER_DIGITS {
        return Err(too_many_digits());
    }
    let sign = if text.starts_with('-') { Sign::Minus } else { Sign::Plus };
    Ok(BigInt::from_radix_be(sign, &digits, base).map(Number::from_integer))
}

fn parseint_type(arguments: &[Value]) -> Result<Type> {
    if arguments[0].ty() == Type::String { Ok(Type::Number) } else { Err(invalid(0, needs("a string", &arguments[0]))) }
}

fn float(number: &Number) -> Result<f64> {
    Some(number.to_f64())
        .filter(|float| float.is_finite() || number.is_infinite())
        .ok_or_else(|| failure("it works only on numbers up to about 1.8e308"))
}

fn real(float: f64) -> Result<Number> {
    Number::from_f64(float).ok_or_else(|| failure("the result is not a real number"))
}

fn arithmetic(error: NumberError) -> CallError {
    match error {
        NumberError::NotANumber => failure("opposite infinities have no sum"),
        NumberError::TooLarge => too_many_digits(),
    }
}

fn extreme(numbers: &[Value], side: Ordering) -> Result<Number> {
    let numbers = numbers.iter().filter_map(Value::as_number);
    let best = numbers.reduce(|best, number| if number.compare(best) == side { number } else { best });
    best.cloned().ok_or_else(|| failure("it needs at least one number"))
}
