//! Calendar arithmetic as Go does it.

use planpad_language::functions::go::time::{Syntax, Timestamp};
use planpad_language::provider::World;

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;

/// Reads an RFC 3339 timestamp, as leniently as Go does.
pub fn parse(text: &str) -> Option<Timestamp> {
    Timestamp::parse(text, Syntax::Lenient).ok()
}

/// The world's time, in UTC.
pub fn now(world: &World) -> Timestamp {
    from_unix(parse(&world.now).map_or(0, |now| unix(&now)))
}

/// The UTC time that many seconds after 1970. Extreme values are clamped, so that the arithmetic cannot overflow.
pub fn from_unix(seconds: i64) -> Timestamp {
    let mut time = Timestamp::default();
    (time.year, time.month, time.day, time.second) = (1970, 1, 1, seconds.clamp(-1 << 60, 1 << 60));
    time.after(0)
}

/// Nanoseconds since the start of 1970.
pub fn unix_nanoseconds(time: &Timestamp) -> i128 {
    time.instant() - from_unix(0).instant()
}

/// Seconds since the start of 1970, rounded down.
pub fn unix(time: &Timestamp) -> i64 {
    unix_nanoseconds(time).div_euclid(SECOND.into()) as i64
}

/// A day past the end of its month runs on into the next, so a month after 31 January is early in March.
pub fn add_date(mut time: Timestamp, [years, months, days]: [i64; 3]) -> Timestamp {
    // Far past any year that a timestamp can spell, and far from overflow.
    let bounded = |count: i64| count.clamp(-1 << 32, 1 << 32);
    let month = time.month - 1 + bounded(months);
    time.year += bounded(years) + month.div_euclid(12);
    time.month = month.rem_euclid(12) + 1;
    time.day += bounded(days);
    time.after(0)
}

/// A span of more than 292 years wraps round, as a Go duration does.
pub fn add(time: Timestamp, count: i64, unit: i64) -> Timestamp {
    time.after(count.wrapping_mul(unit))
}
