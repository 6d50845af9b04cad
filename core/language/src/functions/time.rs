//! Functions of dates and times, which are strings in RFC 3339 form.

use super::Result;
use super::go::time::{Syntax, Timestamp, parse_duration};
use super::support::{failure, invalid, shown};
use crate::value::Number;

crate::functions! {
    /// Gives the present time in UTC. It is unknown until apply and new every time, so it changes every plan.
    ///
    /// ```tofu
    /// > timecmp(timestamp(), "2020-01-01T00:00:00Z")
    /// 1
    /// ```
    fn timestamp[host]() -> String [impure] {
        Ok(host.now().to_owned())
    }

    /// Gives the time at which the plan was made. Unlike `timestamp`, it is known in the plan.
    ///
    /// It does not exist in the console.
    ///
    /// ```tofu
    /// > timecmp(plantimestamp(), "2020-01-01T00:00:00Z")
    /// 1
    /// ```
    fn plantimestamp[host]() -> Option<String> [nullable] {
        Ok(host.plan_time().map(str::to_owned))
    }

    /// Adds a duration to a time.
    ///
    /// ```tofu
    /// > timeadd("2031-12-31T22:00:00Z", "2h30m")
    /// "2032-01-01T00:30:00Z"
    /// ```
    fn timeadd(
        /// A time in RFC 3339 form.
        time: &str,
        /// Numbers with the units `h`, `m`, `s`, `ms`, `us` or `ns`. It may be negative. There is no unit for days.
        duration: &str,
    ) -> String [nullable] {
        let time = parse(time, Syntax::Rfc3339).map_err(failure)?;
        let nanoseconds = parse_duration(duration).ok_or_else(|| {
            failure(format!("{} is not a duration such as `1h30m`; the largest unit is `h`", shown(duration)))
        })?;
        Ok(time.after(nanoseconds).to_string())
    }

    /// Gives -1, 0 or 1 as `first` is before, at the same moment as, or after `second`.
    ///
    /// ```tofu
    /// > timecmp("2031-03-07T12:00:00Z", "2031-03-07T13:00:00+01:00")
    /// 0
    /// ```
    fn timecmp(
        /// A time in RFC 3339 form.
        first: &str,
        /// The time to compare it with.
        second: &str,
    ) -> Number {
        let instant =
            |position, time| parse(time, Syntax::Lenient).map(|timestamp| timestamp.instant()).map_err(|why| invalid(position, why));
        Ok(Number::from(instant(0, first)?.cmp(&instant(1, second)?) as i64))
    }

    /// Writes a time in another layout.
    ///
    /// `YYYY` and `YY` are the year, `M` to `MMMM` the month, `D` and `DD` the day, and `EEE` and `EEEE` the weekday.
    /// `h` and `hh` count 24 hours, and `H` and `HH` twelve, with `AA` or `aa`. `m`, `mm`, `s` and `ss` are minutes
    /// and seconds. `Z`, `ZZZ`, `ZZZZ` and `ZZZZZ` are the offset. Other letters go between single quotes.
    ///
    /// ```tofu
    /// > formatdate("EEE D MMM YYYY 'at' hh:mm", "2031-03-07T16:05:00Z")
    /// "Fri 7 Mar 2031 at 16:05"
    /// ```
    fn formatdate(
        /// The layout.
        layout: &str,
        /// A time in RFC 3339 form.
        time: &str,
    ) -> String {
        let time = parse(time, Syntax::Rfc3339).map_err(|why| invalid(1, why))?;
        let (mut out, mut rest) = (String::new(), layout);
        while let Some(first) = rest.chars().next() {
            rest = if first == '\'' {
                quoted(&rest[1..], &mut out).ok_or_else(|| invalid(0, "a single quote is never closed"))?
            } else if first.is_ascii_alphabetic() {
                let after = rest.trim_start_matches(first);
                let code = &rest[..rest.len() - after.len()];
                out += &field(code, &time).ok_or_else(|| {
                    invalid(0, format!("{} is no part of a date; put plain letters in single quotes", shown(code)))
                })?;
                after
            } else {
                out.push(first);
                &rest[first.len_utf8()..]
            };
        }
        Ok(out)
    }
}

fn parse(text: &str, syntax: Syntax) -> Result<Timestamp, String> {
    Timestamp::parse(text, syntax)
        .map_err(|part| format!("{} is not a time such as `2031-03-07T16:05:00Z`: check its {part}", shown(text)))
}

/// Copies what follows an opening quote, and gives what follows the closing one. Two quotes stand for one.
fn quoted<'a>(mut rest: &'a str, out: &mut String) -> Option<&'a str> {
    if let Some(after) = rest.strip_prefix('\'') {
        out.push('\'');
        return Some(after);
    }
    loop {
        let (text, after) = rest.split_once('\'')?;
        out.push_str(text);
        let Some(after) = after.strip_prefix('\'') else { return Some(after) };
        out.push('\'');
        // A doubled quote at the very end also closes the text.
        if after.is_empty() {
            return Some(after);
        }
        rest = after;
    }
}

fn field(code: &str, time: &Timestamp) -> Option<String> {
    let number = |value: i64| format!("{value:0width$}", width = code.len());
    let name = |whole: &str| if code.len() == 3 { &whole[..3] } else { whole }.to_owned();
    Some(match code {
        "YYYY" => number(time.year),
        "YY" => number(time.year % 100),
        "M" | "MM" => number(time.month),
        "MMM" | "MMMM" => name(time.month_name()),
        "D" | "DD" => number(time.day),
        "EEE" | "EEEE" => name(time.weekday_name()),
        "h" | "hh" => number(time.hour),
        "H" | "HH" => number((time.hour + 11) % 12 + 1),
        "AA" => if time.hour < 12 { "AM" } else { "PM" }.to_owned(),
        "aa" => if time.hour < 12 { "am" } else { "pm" }.to_owned(),
        "m" | "mm" => number(time.minute),
        "s" | "ss" => number(time.second),
        "Z" if time.offset == 0 => "Z".to_owned(),
        "ZZZ" if time.offset == 0 => "UTC".to_owned(),
        "Z" | "ZZZZZ" => time.zone(":"),
        "ZZZ" | "ZZZZ" => time.zone(""),
        _ => return None,
    })
}
