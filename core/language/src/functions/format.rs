//! `format` and `formatlist`, whose verbs are close to those of Go's `Printf`.

use super::json::encode;
use super::strings::{count_characters, first_characters};
use super::support::{
    check_bytes, check_nodes, failure, invalid, is_sequence, shown, string_type, strings_type, text, too_many_digits,
};
use super::{CallError, Host, Result};
use crate::limits::{STRING_BYTES, cost};
use crate::value::{Data, Number, Type, Value, convert, json};

/// The fuel for one line of `formatlist`, besides its layout and its values.
const ROUND_FUEL: usize = 4;
/// How much padding and copied text one unit of fuel writes.
const WRITTEN_BYTES_PER_FUEL: usize = 64;

crate::functions! {
    /// Fills the verbs of `layout` with `values`, in order.
    ///
    /// `%s` is a string, `%q` a quoted one, `%d` a whole number (`%b`, `%o` and `%x` in other bases), `%f` a decimal
    /// (`%e` and `%g` with an exponent), `%t` a bool, `%v` anything, `%#v` JSON and `%%` a percent sign.
    /// A width and a precision go before the letter, and `%[2]s` picks a value by position.
    ///
    /// ```tofu
    /// > format("%s-%03d", "web", 7)
    /// "web-007"
    /// > format("%.1f%% of %[2]v", 99.94, ["a"])
    /// "99.9% of [\"a\"]"
    /// ```
    fn format[host](
        /// Text with verbs in it.
        layout: &str,
        /// A value for each verb.
        values: &[Value] [null, unknown, untyped],
    ) -> Value as string_type {
        if values.iter().all(Value::is_wholly_known) {
            return fill(layout, values, host).map(Value::string);
        }
        Ok(Value::unknown(Type::String).with_prefix(&layout[..layout.find('%').unwrap_or(0)]))
    }

    /// Applies `format` once for each element of the lists among `values`. Other values are used every time.
    ///
    /// ```tofu
    /// > formatlist("%s.%s", ["www", "api"], "example.org")
    /// tolist([
    ///   "www.example.org",
    ///   "api.example.org",
    /// ])
    /// ```
    fn formatlist[host](
        /// Text with verbs in it, as for `format`.
        layout: &str,
        /// Single values, and lists of one length.
        values: &[Value] [null, unknown, untyped],
    ) -> Value as strings_type
    where cost = cost_of_rounds(layout, values),
    {
        if values.is_empty() {
            return Ok(Value::list(Type::String, vec![Value::string(fill(layout, values, host)?)]));
        }
        let Some(rounds) = count_rounds(values)? else { return Ok(Value::unknown(Type::list(Type::String))) };
        let mut columns: Vec<_> = values.iter().map(|value| value.as_sequence().map(|sequence| sequence.items().iter())).collect();
        let (mut lines, mut bytes) = (Vec::with_capacity(rounds), 0);
        for round in 0..rounds {
            // An unknown ends its round at once, so the lists after it fall behind. cty: cty/function/stdlib/format.go
            let row = columns.iter_mut().zip(values).map(|(column, value)| {
                let cell = column.as_mut().and_then(Iterator::next).unwrap_or(value);
                if cell.is_wholly_known() { Ok(cell.clone()) } else { Err(cell.unknown_as(Type::String).not_null()) }
            });
            lines.push(match row.collect::<Result<Vec<Value>, Value>>() {
                Ok(row) => Value::string(fill(layout, &row, host).map_err(|error| in_round(error, round))?),
                Err(unknown) => unknown,
            });
            bytes += text(&lines[round]).len();
            check_nodes(bytes / 32)?;
        }
        Ok(Value::list(Type::String, lines))
    }
}

/// The one length of the lists among `values`, unless that is unknown.
fn count_rounds(values: &[Value]) -> Result<Option<usize>> {
    let (mut rounds, mut known) = (None, true);
    for (position, value) in values.iter().enumerate().filter(|(_, value)| !value.is_null()) {
        let ty = value.ty();
        known &= !(ty.is_dynamic() || (is_sequence(&ty) && !value.has_known_length()));
        let length = match &ty {
            Type::Tuple(tuple) => tuple.elements.len(),
            Type::List(_) | Type::Set(_) if value.has_known_length() => value.children().len(),
            _ => continue,
        };
        let first = *rounds.get_or_insert(length);
        if first != length {
            return Err(invalid(
                position + 1,
                format!("its length is {length}, but that of an earlier list is {first}"),
            ));
        }
    }
    Ok(known.then_some(rounds.unwrap_or(1)))
}

fn in_round(error: CallError, round: usize) -> CallError {
    match error {
        CallError::Argument(_, message) | CallError::Call(message) => failure(format!("at element {round}, {message}")),
        other => other,
    }
}

fn fill(layout: &str, values: &[Value], host: &mut dyn Host) -> Result<String> {
    let mut out = String::with_capacity(layout.len() + 16);
    let (mut rest, mut previous, mut highest) = (layout, 0, 0);
    while let Some(start) = rest.find('%') {
        out.push_str(&rest[..start]);
        let written = &rest[start..];
        if let Some(after) = written.strip_prefix("%%") {
            out.push('%');
            rest = after;
            continue;
        }
        rest = &written[1..];
        let verb = Verb::read(&mut rest)
            .ok_or_else(|| failure(format!("{} starts with no verb; write `%%` for a percent sign", shown(written))))?;
        let problem = |why: &str| failure(format!("the verb {} {why}", shown(&written[..written.len() - rest.len()])));
        previous = verb.position.unwrap_or(previous + 1);
        highest = highest.max(previous);
        let value = values.get(previous - 1).ok_or_else(|| problem("has no value to go with it"))?;
        check_bytes(verb.width)?;
        let length = out.len();
        verb.write(value, &mut out, &problem)?;
        check_bytes(out.len())?;
        // If a later verb fails, there is no result to charge for.
        host.charge((out.len() - length) / WRITTEN_BYTES_PER_FUEL)?;
    }
    if highest < values.len() {
        return Err(invalid(highest + 1, "no verb uses this value"));
    }
    Ok(out + rest)
}

/// `%`, flags, width, precision, position and a letter.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// From 1.
    position: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Reads what follows a `%`.
    fn read(rest: &mut &'a str) -> Option<Verb<'a>> {
        let eat = |rest: &mut &str, prefix: char| rest.strip_prefix(prefix).map(|after| *rest = after).is_some();
        let take = |rest: &mut &'a str, allowed: &[u8]| {
            let (taken, after) = rest.split_at(rest.bytes().take_while(|byte| allowed.contains(byte)).count());
            *rest = after;
            taken
        };
        let number = |rest: &mut &'a str| {
            let digits = take(rest, b"0123456789").bytes();
            digits.fold(0, |sum, digit| (sum * 10 + usize::from(digit - b'0')).min(STRING_BYTES + 1))
        };
        let (flags, width) = (take(rest, b"0#-+ "), number(rest));
        let precision = eat(rest, '.').then(|| number(rest));
        let position = match eat(rest, '[') {
            true if rest.starts_with('0') => return None,
            true => Some(Some(number(rest)).filter(|&position| position > 0 && eat(rest, ']'))?),
            false => None,
        };
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic)?;
        *rest = &rest[1..];
        Some(Verb { flags, width, precision, position, letter })
    }

    fn write(&self, value: &Value, out: &mut String, problem: &dyn Fn(&str) -> CallError) -> Result<()> {
        let ty = match self.letter {
            'v' => Type::Dynamic,
            't' => Type::Bool,
            's' | 'q' => Type::String,
            'b' | 'd' | 'o' | 'x' | 'X' | 'e' | 'E' | 'f' | 'g' | 'G' => Type::Number,
            _ => return Err(problem("does not exist")),
        };
        if value.as_number().is_some_and(|number| !number.is_printable()) {
            return Err(too_many_digits());
        }
        let converted = convert(value, &ty).ok().filter(|result| self.letter == 'v' || !result.is_null());
        let value = converted.ok_or_else(|| problem(&format!("needs {}, not {}", ty.describe(), value.describe())))?;
        match (self.letter, value.data()) {
            ('t', Data::Bool(flag)) => out.push_str(if *flag { "true" } else { "false" }),
            ('s', Data::String(text)) => self.pad(self.shortened(text), out),
            ('q', Data::String(text)) => {
                let mut quoted = String::new();
                json::write_string(self.shortened(text), &mut quoted);
                self.pad(&quoted, out);
            }
            ('v', Data::String(text)) if !self.has('#') => self.pad(text, out),
            ('v', Data::Number(number)) if !self.has('#') => {
                let digits = number.shortest_digits().map(|digits| digits.general(GENERAL_DIGITS));
                let sign = if number.has_minus_sign() { "-" } else { "" };
                self.pad(&digits.map_or_else(|| number.to_string(), |digits| format!("{sign}{digits}")), out);
            }
            ('e' | 'E' | 'f' | 'g' | 'G', Data::Number(number)) => self.write_decimal(number, out)?,
            ('b' | 'd' | 'o' | 'x' | 'X', Data::Number(number)) if number.is_integer() => {
                self.write_integer(number, out)?
            }
            ('v', _) => self.pad(&encode(&value)?, out),
            _ => return Err(problem("needs a whole number")),
        }
        Ok(())
    }

    fn write_integer(&self, number: &Number, out: &mut String) -> Result<()> {
        let (radix, prefix) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'x' => (16, "0x"),
            'X' => (16, "0X"),
            _ => (10, ""),
        };
        let mut digits = number.as_integer().ok_or_else(too_many_digits)?.magnitude().to_str_radix(radix);
        if self.letter == 'X' {
            digits.make_ascii_uppercase();
        }
        // As in C, zero at a precision of zero has no digits. Go leaves out the padding too.
        if self.precision == Some(0) && digits == "0" {
            return Ok(());
        }
        let zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        check_bytes(zeros)?;
        let lead = [self.sign(number.is_negative()), if self.has('#') { prefix } else { "" }].concat();
        let zero_padded = self.has('0') && !self.has('-') && self.precision.is_none();
        self.pad_number(&lead, &("0".repeat(zeros) + &digits), zero_padded, out);
        Ok(())
    }

    fn write_decimal(&self, number: &Number, out: &mut String) -> Result<()> {
        let sign = self.sign(number.has_minus_sign());
        if number.is_infinite() {
            let positive = if self.has(' ') { " " } else { "+" };
            self.pad_number(if number.is_negative() { sign } else { positive }, "Inf", false, out);
            return Ok(());
        }
        let exact = || number.exact_digits().ok_or_else(too_many_digits);
        let places = self.precision.unwrap_or(6);
        check_bytes(places)?;
        let mut digits = match self.letter {
            'f' => exact().map(|exact| exact.rounded(exact.point() + places as i64).fixed(places))?,
            'e' | 'E' => exact()?.rounded(1 + places as i64).scientific(places),
            _ if self.precision.is_some() => exact()?.rounded(places.max(1) as i64).general(places.max(1) as i64),
            _ => number.shortest_digits().ok_or_else(too_many_digits)?.general(GENERAL_DIGITS),
        };
        if self.letter.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        self.pad_number(sign, &digits, self.has('0'), out);
        Ok(())
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative { "-" } else { ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("") }
    }

    /// A precision of zero keeps the whole string.
    fn shortened<'t>(&self, text: &'t str) -> &'t str {
        self.precision.filter(|&count| count > 0).map_or(text, |count| first_characters(text, count as i64))
    }

    fn pad(&self, text: &str, out: &mut String) {
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(count_characters(text)) };
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        out.extend(if self.has('-') { [text, &padding] } else { [&padding, text] });
    }

    fn pad_number(&self, lead: &str, digits: &str, with_zeros: bool, out: &mut String) {
        let padding = if with_zeros { "0" } else { " " }.repeat(self.width.saturating_sub(lead.len() + digits.len()));
        out.extend(match (with_zeros, self.has('-')) {
            (true, _) => [lead, &padding, digits],
            (false, true) => [lead, digits, &padding],
            (false, false) => [&padding, lead, digits],
        });
    }
}

/// `%v` and `%g` use an exponent for a number with more digits before the point than this.
const GENERAL_DIGITS: i64 = 6;

/// `formatlist` reads its whole layout again for each line. If it will fail or give an unknown, it makes no lines.
fn cost_of_rounds(layout: &str, values: &[Value]) -> usize {
    let rounds = count_rounds(values).ok().flatten().unwrap_or(0);
    rounds.saturating_mul(ROUND_FUEL + layout.len() / cost::BYTES_PER_FUEL + cost::ELEMENT * values.len())
}
