//! The decimal digits of a float: exact, rounded to a place, or the fewest that identify it.

use num_bigint::BigUint;

use super::float::{Float, Magnitude};

/// `0.digits × 10^point`, without sign. The digits are ASCII and do not end in a zero.
#[derive(Clone, Debug, Default)]
pub struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    /// `digits × 10^exponent`, where the digits do not start with a zero.
    pub(super) fn new(mut digits: Vec<u8>, exponent: i64) -> Decimal {
        let point = digits.len() as i64 + exponent;
        while digits.last() == Some(&b'0') {
            digits.pop();
        }
        Decimal { point: if digits.is_empty() { 0 } else { point }, digits }
    }

    pub(super) fn exact(float: &Float) -> Decimal {
        match &float.magnitude {
            Magnitude::Finite(mantissa, exponent) => Scale::new(*exponent).apply(mantissa),
            _ => Decimal::default(),
        }
    }

    /// Cuts the digits at the first place where they part from a point halfway to a neighbouring float.
    pub(super) fn shortest(float: &Float) -> Decimal {
        let Magnitude::Finite(mantissa, exponent) = &float.magnitude else {
            return Decimal::default();
        };
        let padding = u64::from(float.precision) + 1 - mantissa.bits();
        let middle = mantissa << padding;
        let scale = Scale::new(exponent - padding as i64);
        let (below, above) = (scale.apply(&(&middle - 1u32)), scale.apply(&(&middle + 1u32)));
        let exact = scale.apply(&middle);
        // A halfway point itself reads back as this float when the last bit is even.
        let owns_ends = padding > 1;
        for (place, &digit) in exact.digits.iter().enumerate() {
            let (kept, high) = (place + 1, above.digit(place as i64));
            let may_cut = digit != below.digit(place as i64) || (owns_ends && kept == below.digits.len());
            let may_raise = digit != high && (owns_ends || digit + 1 < high || kept < above.digits.len());
            if may_cut || may_raise {
                return exact.cut(kept, may_raise && (!may_cut || exact.rounds_up(kept)));
            }
        }
        exact
    }

    /// How many significant digits there are.
    pub fn length(&self) -> usize {
        self.digits.len()
    }

    /// How many digits come before the decimal point; negative when zeros follow it.
    pub fn point(&self) -> i64 {
        self.point
    }

    /// Keeps `significant` digits, rounding half to even.
    pub fn rounded(&self, significant: i64) -> Decimal {
        match usize::try_from(significant) {
            Ok(kept) if kept < self.digits.len() => self.cut(kept, self.rounds_up(kept)),
            _ => self.clone(),
        }
    }

    /// Every digit, with no exponent.
    pub fn plain(&self) -> String {
        self.fixed((self.digits.len() as i64 - self.point).max(0) as usize)
    }

    /// `12.50`, dropping what lies past `places`.
    pub fn fixed(&self, places: usize) -> String {
        let mut text = if self.point > 0 { self.run(0, self.point as usize) } else { "0".to_owned() };
        if places > 0 {
            text.push('.');
            text += &self.run(self.point, places);
        }
        text
    }

    /// `1.250e+01`, dropping what lies past `places`.
    pub fn scientific(&self, places: usize) -> String {
        let exponent = if self.digits.is_empty() { 0 } else { self.point - 1 };
        let point = if places > 0 { "." } else { "" };
        format!("{}{point}{}e{exponent:+03}", self.run(0, 1), self.run(1, places))
    }

    /// Every digit, with an exponent only if that is below -4 or at least `threshold`.
    pub fn general(&self, threshold: i64) -> String {
        if (-4..threshold).contains(&(self.point - 1)) {
            self.plain()
        } else {
            self.scientific(self.digits.len().saturating_sub(1))
        }
    }

    fn digit(&self, place: i64) -> u8 {
        usize::try_from(place).ok().and_then(|place| self.digits.get(place)).copied().unwrap_or(b'0')
    }

    fn run(&self, from: i64, count: usize) -> String {
        (from..from + count as i64).map(|place| char::from(self.digit(place))).collect()
    }

    fn rounds_up(&self, kept: usize) -> bool {
        match self.digits[kept..] {
            [] => false,
            [b'5'] => self.digit(kept as i64 - 1) % 2 == 1,
            [next, ..] => next >= b'5',
        }
    }

    fn cut(&self, kept: usize, raise: bool) -> Decimal {
        if kept == self.digits.len() {
            return self.clone();
        }
        let mut digits = self.digits[..kept].to_vec();
        if !raise {
            return Decimal::new(digits, self.point - kept as i64);
        }
        let Some(last) = digits.iter().rposition(|&digit| digit != b'9') else {
            return Decimal { digits: vec![b'1'], point: self.point + 1 };
        };
        digits.truncate(last + 1);
        digits[last] += 1;
        Decimal { digits, point: self.point }
    }
}

/// A power of two, written as `factor × 10^exponent`.
struct Scale {
    factor: BigUint,
    exponent: i64,
}

impl Scale {
    fn new(power: i64) -> Scale {
        let base = BigUint::from(if power < 0 { 5u32 } else { 2 });
        Scale { factor: base.pow(power.unsigned_abs() as u32), exponent: power.min(0) }
    }

    fn apply(&self, integer: &BigUint) -> Decimal {
        Decimal::new((integer * &self.factor).to_str_radix(10).into_bytes(), self.exponent)
    }
}
