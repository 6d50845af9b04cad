//! The functions that only a rule's formula can call, as `@NAME(…)`.

use planpad_language::functions::go::net::Address;
use planpad_language::functions::go::time::parse_duration;
use planpad_language::value::json::Json;
use planpad_language::value::{Number, Value};

use super::{columns, containers};
use crate::model::meaning::{self, Meaning};
use crate::object::is_zero;

// One that gives `None` makes the formula's value unknown, so that it decides nothing.
planpad_language::functions! {
    /// A number that orders versions.
    fn rank(
        /// Such as `REDIS_7_0`.
        version: &str,
    ) -> Option<Number> {
        Ok(rank_of(version).map(Number::from))
    }

    /// In nanoseconds.
    fn duration(
        /// Such as `0.5s`.
        text: &str,
    ) -> Option<Number> {
        Ok(parse_duration(text).map(Number::from))
    }

    /// In thousandths.
    fn quantity(
        /// Such as `8Gi`.
        text: &str,
    ) -> Option<Number> {
        Ok(meaning::quantity(text).and_then(|amount| i64::try_from(amount).ok()).map(Number::from))
    }

    /// The same text for all spellings.
    fn address(
        /// With or without a prefix length.
        text: &str,
    ) -> Option<String> {
        let (address, length) = text.split_once('/').unwrap_or((text, ""));
        Ok(Address::parse(address).map(|address| format!("{}/{length}", address.unwrapped().bits)))
    }

    /// From `projects/` on.
    fn relative(
        /// A Google link.
        link: &str,
    ) -> Option<String> {
        Ok(link.find("projects/").map(|at| link[at..].to_owned()))
    }

    /// Whether its members are all zero.
    fn blank(
        /// A list of one block.
        blocks: &Value,
    ) -> bool {
        let is_blank = |value: &Value| value.is_null() || is_zero(value);
        Ok(blocks.children().iter().flat_map(Value::children).all(is_blank))
    }

    /// Whether `stored` only adds keys.
    fn extends(
        /// JSON.
        stored: &str,
        /// JSON.
        written: &str,
    ) -> Option<bool> {
        Ok(parsed(stored).zip(parsed(written)).map(|(stored, written)| only_adds_keys(&stored, &written)))
    }

    /// The same text for equal definitions.
    fn containers(
        /// JSON.
        text: &str,
        /// Whether the network mode is `awsvpc`.
        is_awsvpc: bool,
    ) -> Option<String> {
        let mut all = Meaning::Containers.rewrite(&Value::string(text)).as_str().and_then(parsed);
        all.iter_mut().for_each(|all| containers::drop_defaults(all, is_awsvpc));
        Ok(all.map(|all| all.to_string()))
    }

    /// Whether both mean the same table.
    fn same_columns(
        /// JSON.
        stored: &str,
        /// JSON.
        written: &str,
    ) -> Option<bool> {
        Ok(parsed(stored).zip(parsed(written)).map(|(stored, written)| columns::are_same(&stored, &written)))
    }

    /// Whether a table can be altered so.
    fn alterable_columns(
        /// JSON.
        stored: &str,
        /// JSON.
        written: &str,
        /// Whether columns may go.
        can_drop: bool,
    ) -> Option<bool> {
        let both = parsed(stored).zip(parsed(written));
        Ok(both.map(|(stored, written)| columns::can_become(&stored, &written, can_drop)))
    }
}

fn parsed(text: &str) -> Option<Json> {
    serde_json::from_str(text).ok()
}

/// From the first four numbers in it. One that is missing counts as 0.
fn rank_of(version: &str) -> Option<i64> {
    const BASE: i64 = 10_000;
    let mut numbers = version.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<i64>().ok());
    let first = numbers.next()?.min(BASE - 1);
    Some((0..3).fold(first, |rank, _| rank * BASE + numbers.next().unwrap_or(0).min(BASE - 1)))
}

fn only_adds_keys(stored: &Json, written: &Json) -> bool {
    match (stored, written) {
        (Json::Object(stored), Json::Object(written)) => {
            written.iter().all(|(key, value)| stored.get(key).is_some_and(|kept| only_adds_keys(kept, value)))
        }
        (Json::Array(stored), Json::Array(written)) => {
            stored.len() == written.len() && stored.iter().zip(written).all(|(kept, item)| only_adds_keys(kept, item))
        }
        _ => stored == written,
    }
}
