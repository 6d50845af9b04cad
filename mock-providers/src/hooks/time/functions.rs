//! The functions under `provider::time::`.

use planpad_language::functions::go::time::{Timestamp, parse_duration};
use planpad_language::functions::{CallError, Result};
use planpad_language::value::{Number, Type, Value};

use super::clock::{self, HOUR, MINUTE, SECOND};

planpad_language::functions! {
    /// Gives the whole length of a duration in each of six units, from `hours` to `nanoseconds`.
    ///
    /// ```tofu
    /// > provider::time::duration_parse("1h30m").minutes
    /// 90
    /// ```
    fn duration_parse(
        /// Numbers with the units `h`, `m`, `s`, `ms`, `us` or `ns`.
        duration: &str,
    ) -> Value [nullable] as duration_type {
        let nanoseconds = parse_duration(duration).ok_or_else(|| invalid("a duration such as `1h30m`"))?;
        Ok(of_duration(nanoseconds))
    }

    /// Takes a timestamp apart, into its date and time, weekday, ISO week and `unix` seconds.
    ///
    /// ```tofu
    /// > provider::time::rfc3339_parse("2030-01-31T12:00:00Z").weekday_name
    /// "Thursday"
    /// ```
    fn rfc3339_parse(
        /// In RFC 3339 form.
        timestamp: &str,
    ) -> Value [nullable] as written_type {
        clock::parse(timestamp).map(of_written).ok_or_else(|| invalid("a timestamp such as `2030-01-31T12:00:00Z`"))
    }

    /// Takes a Unix time apart, into its date and time in UTC, weekday, ISO week and `rfc3339` text.
    ///
    /// ```tofu
    /// > provider::time::unix_timestamp_parse(86400).rfc3339
    /// "1970-01-02T00:00:00Z"
    /// ```
    fn unix_timestamp_parse(
        /// Whole seconds since 1970.
        unix_timestamp: &Number,
    ) -> Value [nullable] as unix_type {
        unix_timestamp.as_i64().map(of_unix).ok_or_else(|| invalid("a whole number that fits in 64 bits"))
    }
}

fn invalid(wanted: &str) -> CallError {
    CallError::Argument(0, format!("{wanted} is needed"))
}

fn duration_type(_: &[Value]) -> Result<Type> {
    Ok(of_duration(0).ty())
}

fn written_type(_: &[Value]) -> Result<Type> {
    Ok(of_written(clock::from_unix(0)).ty())
}

fn unix_type(_: &[Value]) -> Result<Type> {
    Ok(of_unix(0).ty())
}

fn of_duration(nanoseconds: i64) -> Value {
    let fractional = [("hours", HOUR), ("minutes", MINUTE), ("seconds", SECOND)].map(|(name, unit)| {
        let count = (nanoseconds / unit) as f64 + (nanoseconds % unit) as f64 / unit as f64;
        let number = if count.fract() == 0.0 { None } else { Number::from_f64(count) };
        (name, Value::number(number.unwrap_or(Number::from(count as i64))))
    });
    let whole = [("milliseconds", 1_000_000), ("microseconds", 1_000), ("nanoseconds", 1)];
    Value::object(fractional.into_iter().chain(whole.map(|(name, unit)| (name, Value::number(nanoseconds / unit)))))
}

fn of_written(time: Timestamp) -> Value {
    Value::object(parts(time).chain([("unix", Value::number(clock::unix(&time)))]))
}

fn of_unix(seconds: i64) -> Value {
    let time = clock::from_unix(seconds);
    Value::object(parts(time).chain([("rfc3339", Value::string(time.to_string()))]))
}

fn parts(time: Timestamp) -> impl Iterator<Item = (&'static str, Value)> {
    let weekday = time.weekday() as i64;
    // A week runs from Monday, and belongs to the year of its Thursday.
    let thursday = clock::add_date(time, [0, 0, 3 - (weekday + 6) % 7]);
    let numbers = [
        ("year", time.year),
        ("month", time.month),
        ("day", time.day),
        ("hour", time.hour),
        ("minute", time.minute),
        ("second", time.second),
        ("weekday", weekday),
        ("year_day", year_day(time)),
        ("iso_year", thursday.year),
        ("iso_week", (year_day(thursday) + 6) / 7),
    ];
    let names = [("month_name", time.month_name()), ("weekday_name", time.weekday_name())]
        .map(|(name, word)| (name, Value::string(word)));
    numbers.map(|(name, number)| (name, Value::number(number))).into_iter().chain(names)
}

/// From 1.
fn year_day(time: Timestamp) -> i64 {
    let first = clock::add_date(time, [0, 1 - time.month, 1 - time.day]);
    (clock::unix(&time) - clock::unix(&first)) / 86_400 + 1
}
