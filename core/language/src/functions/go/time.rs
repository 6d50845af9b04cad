//! Timestamps and durations, in the forms that Go reads and writes.

use std::fmt;

/// A date and time as written, with its offset from UTC.
#[derive(Clone, Copy, Default)]
pub struct Timestamp {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    nanosecond: i64,
    /// In minutes.
    pub offset: i64,
}

/// How strictly a timestamp is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Rfc3339,
    /// Also a one-digit hour, a decimal comma and an offset of up to `24:60`.
    Lenient,
    /// Also one digit in any field, a lower-case `t`, a bare date, or a space and no offset.
    Yaml,
}

impl Timestamp {
    /// The error names the part that is wrong.
    pub fn parse(text: &str, syntax: Syntax) -> Result<Timestamp, &'static str> {
        let (strict, yaml) = (syntax == Syntax::Rfc3339, syntax == Syntax::Yaml);
        let width = if yaml { 1 } else { 2 };
        let mut cursor = Cursor(text);
        let mut time = Timestamp { year: cursor.field("", 4, 9999).ok_or("year")?, ..Timestamp::default() };
        time.month = cursor.field("-", width, 12).filter(|&month| month > 0).ok_or("month")?;
        time.day = cursor.field("-", width, month_length(time.year, time.month)).filter(|&day| day > 0).ok_or("day")?;
        if yaml && cursor.0.is_empty() {
            return Ok(time);
        }
        let spaced = yaml && cursor.0.starts_with(' ');
        if spaced {
            cursor.0 = cursor.0.trim_start_matches(' ');
        } else if !(cursor.eat("T") || (yaml && cursor.eat("t"))) {
            return Err("`T` between date and time");
        }
        time.hour = cursor.field("", if strict { 2 } else { 1 }, 23).ok_or("hour")?;
        time.minute = cursor.field(":", width, 59).ok_or("minute")?;
        time.second = cursor.field(":", width, 59).ok_or("second")?;
        if cursor.eat(".") || (!strict && cursor.eat(",")) {
            let digits =
                Some(cursor.digits(usize::MAX)).filter(|digits| !digits.is_empty()).ok_or("fraction of a second")?;
            time.nanosecond =
                digits.bytes().chain([b'0'; 9]).take(9).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        }
        if !spaced && !cursor.eat("Z") {
            let (sign, factor) = if cursor.0.starts_with('-') { ("-", -1) } else { ("+", 1) };
            let slack = i64::from(!strict);
            let hours = cursor.field(sign, 2, 23 + slack).ok_or("offset from UTC")?;
            time.offset = factor * (hours * 60 + cursor.field(":", 2, 59 + slack).ok_or("offset from UTC")?);
        }
        if cursor.0.is_empty() { Ok(time) } else { Err("ending") }
    }

    /// Nanoseconds since a fixed moment, for comparing.
    pub fn instant(&self) -> i128 {
        i128::from(self.local_seconds() - self.offset * 60) * NANOSECONDS + i128::from(self.nanosecond)
    }

    /// From 0 for Sunday.
    pub fn weekday(&self) -> usize {
        (self.days() + 6).rem_euclid(7) as usize
    }

    /// The full name in English, such as `Monday`.
    pub fn weekday_name(&self) -> &'static str {
        WEEKDAYS.split(' ').nth(self.weekday()).unwrap_or_default()
    }

    /// The full name in English, such as `January`.
    pub fn month_name(&self) -> &'static str {
        MONTHS.split(' ').nth(self.month as usize - 1).unwrap_or_default()
    }

    /// The time that much later, or earlier if it is negative. Fields that are out of range carry over.
    pub fn after(&self, nanoseconds: i64) -> Timestamp {
        let total = i128::from(self.nanosecond) + i128::from(nanoseconds);
        let seconds = self.local_seconds() + total.div_euclid(NANOSECONDS) as i64;
        let (days, clock) = (seconds.div_euclid(86_400), seconds.rem_euclid(86_400));
        let mut year = (days * 400).div_euclid(146_097) + 1;
        while days_before(year) > days {
            year -= 1;
        }
        let (mut month, mut day) = (1, days - days_before(year) + 1);
        while day > month_length(year, month) {
            day -= month_length(year, month);
            month += 1;
        }
        let (hour, minute, second) = (clock / 3600, clock / 60 % 60, clock % 60);
        let nanosecond = total.rem_euclid(NANOSECONDS) as i64;
        Timestamp { year, month, day, hour, minute, second, nanosecond, offset: self.offset }
    }

    /// `+01:00` or `+0100`.
    pub fn zone(&self, separator: &str) -> String {
        let sign = if self.offset < 0 { '-' } else { '+' };
        format!("{sign}{:02}{separator}{:02}", self.offset.abs() / 60, self.offset.abs() % 60)
    }

    fn days(&self) -> i64 {
        days_before(self.year) + (1..self.month).map(|month| month_length(self.year, month)).sum::<i64>() + self.day - 1
    }

    fn local_seconds(&self) -> i64 {
        self.days() * 86_400 + self.hour * 3600 + self.minute * 60 + self.second
    }
}

/// RFC 3339, in whole seconds.
impl fmt::Display for Timestamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Timestamp { year, month, day, hour, minute, second, .. } = self;
        let sign = if *year < 0 { "-" } else { "" };
        let zone = if self.offset == 0 { "Z".to_owned() } else { self.zone(":") };
        write!(out, "{sign}{:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{zone}", year.abs())
    }
}

/// The nanoseconds in a text such as `-1h30.5m`, if they fit in 64 bits.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut cursor = Cursor(text.strip_prefix(['-', '+']).unwrap_or(text));
    if cursor.0 == "0" {
        return Some(0);
    }
    let mut total = 0i128;
    loop {
        let whole = cursor.digits(usize::MAX);
        let fraction = if cursor.eat(".") { cursor.digits(usize::MAX) } else { "" };
        let (unit, rest) = cursor.0.split_at(
            cursor.0.find(|character: char| character == '.' || character.is_ascii_digit()).unwrap_or(cursor.0.len()),
        );
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => NANOSECONDS,
            "m" => 60 * NANOSECONDS,
            "h" => 3600 * NANOSECONDS,
            _ => return None,
        };
        let number = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
        let fraction = &fraction[..fraction.len().min(18)];
        let part = number(fraction)? as f64 * (unit as f64 / 10u64.pow(fraction.len() as u32) as f64);
        total = total.checked_add(i128::from(number(whole)?) * unit + part as i128)?;
        cursor.0 = rest;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

const MONTHS: &str = "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const NANOSECONDS: i128 = 1_000_000_000;

/// Days from the start of the year 0, which was a Saturday.
fn days_before(year: i64) -> i64 {
    year * 365 + (year + 3).div_euclid(4) - (year + 99).div_euclid(100) + (year + 399).div_euclid(400)
}

fn month_length(year: i64, month: i64) -> i64 {
    match month {
        2 => days_before(year + 1) - days_before(year) - 337,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self, most: usize) -> &'a str {
        let (digits, rest) = self.0.split_at(self.0.bytes().take(most).take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits
    }

    fn field(&mut self, prefix: &str, least_digits: usize, largest: i64) -> Option<i64> {
        let digits = self.eat(prefix).then(|| self.digits(least_digits.max(2)))?;
        digits.parse().ok().filter(|&value| digits.len() >= least_digits && value <= largest)
    }
}
