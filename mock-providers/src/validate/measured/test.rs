//! The tests that a measured check is made of. `measure/checks/tests.mjs` runs the same ones while measuring.
//!
//! Invariant: a test that cannot be decided, such as a pattern on too long a text, passes.

use planpad_language::functions::go::net::{Address, Network};
use planpad_language::functions::go::time::{Syntax, Timestamp};
use planpad_language::value::json::Json;

use crate::model::shape::Shape;

/// One condition on a string, or on a number as it is printed.
pub enum Test {
    Bytes(Bounds),
    Characters(Bounds),
    Pattern(Shape),
    Among {
        values: Vec<String>,
        any_case: bool,
    },
    NotAmong(Vec<String>),
    /// This and the next let through a string that spells no number.
    Range(Bounds),
    Multiple(f64),
    /// Of this many bits, or of either size.
    Address(Option<u32>),
    Network(Option<u32>),
    /// This and the next let through a string that is no network.
    FirstAddress,
    PrefixLength(Bounds),
    Json,
    Timestamp,
    Any(Vec<Test>),
}

/// The least and the greatest, where there is one.
pub struct Bounds(Option<f64>, Option<f64>);

impl Test {
    /// From `[KIND, OPERANDS...]`.
    pub fn read(json: &Json) -> Option<Test> {
        let bounds = || Bounds(json[1].as_f64(), json[2].as_f64());
        let width = json[1].as_u64().map(|width| width as u32);
        let text = |value: &Json| value.as_str().map(str::to_owned);
        let values = || json[1].as_array()?.iter().map(text).collect::<Option<Vec<_>>>();
        Some(match json[0].as_str()? {
            "bytes" => Test::Bytes(bounds()),
            "characters" => Test::Characters(bounds()),
            kind @ ("match" | "no-match") => {
                Test::Pattern(Shape::anywhere(json[1].as_str()?, kind == "no-match", json[2].as_str()))
            }
            kind @ ("among" | "among-any-case") => Test::Among { values: values()?, any_case: kind != "among" },
            "not-among" => Test::NotAmong(values()?),
            "range" => Test::Range(bounds()),
            "multiple" => Test::Multiple(json[1].as_f64()?),
            "address" => Test::Address(width),
            "network" => Test::Network(width),
            "first-address" => Test::FirstAddress,
            "prefix-length" => Test::PrefixLength(bounds()),
            "json" => Test::Json,
            "timestamp" => Test::Timestamp,
            "any" => Test::Any(json.as_array()?[1..].iter().map(Test::read).collect::<Option<_>>()?),
            _ => return None,
        })
    }

    /// Whether `text` meets the condition.
    pub fn passes(&self, text: &str) -> bool {
        let has_width = |address: Address, width: Option<u32>| width.is_none_or(|width| address.width == width);
        match self {
            Test::Bytes(bounds) => bounds.contain(text.len() as f64),
            Test::Characters(bounds) => bounds.contain(text.chars().count() as f64),
            Test::Pattern(shape) => shape.fits(text) != Some(false),
            Test::Among { values, any_case } => {
                values.iter().any(|value| value == text || *any_case && value.eq_ignore_ascii_case(text))
            }
            Test::NotAmong(values) => values.iter().all(|value| value != text),
            Test::Range(bounds) => number_in(text).is_none_or(|number| bounds.contain(number)),
            Test::Multiple(factor) => number_in(text).is_none_or(|number| number % factor == 0.0),
            Test::Address(width) => is_modern(text) && Address::parse(text).is_some_and(|it| has_width(it, *width)),
            Test::Network(width) => network_in(text).is_some_and(|network| has_width(network.first, *width)),
            Test::FirstAddress => {
                let written = text.split('/').next().and_then(Address::parse);
                network_in(text).zip(written).is_none_or(|(network, written)| network.first.bits == written.bits)
            }
            Test::PrefixLength(bounds) => network_in(text).is_none_or(|network| bounds.contain(network.length.into())),
            Test::Json => serde_json::from_str::<&serde_json::value::RawValue>(text).is_ok(),
            Test::Timestamp => Timestamp::parse(text, Syntax::Lenient).is_ok(),
            Test::Any(tests) => tests.iter().any(|test| test.passes(text)),
        }
    }

    #[cfg(test)]
    pub fn compiles(&self) -> bool {
        match self {
            Test::Pattern(shape) => shape.fits("").is_some(),
            Test::Any(tests) => tests.iter().all(Test::compiles),
            _ => true,
        }
    }

    /// What it asks for, to follow "must". It is empty for a form that is accepted but not worth naming.
    pub fn wanted(&self) -> String {
        let version = |width: Option<u32>| match width {
            Some(32) => "IPv4",
            Some(_) => "IPv6",
            None => "IP",
        };
        match self {
            Test::Bytes(Bounds(Some(1.0), None)) => "not be empty".into(),
            Test::Bytes(Bounds(None, Some(0.0))) => "be empty".into(),
            Test::Bytes(bounds) | Test::Characters(bounds) => format!("have {bounds} characters"),
            Test::Pattern(shape) => shape.wanted.clone(),
            Test::Among { values, .. } => format!("be one of `{}`", values.join("`, `")),
            Test::NotAmong(values) => format!("not be `{}`", values.join("` or `")),
            Test::Range(bounds) => format!("be {bounds}"),
            Test::Multiple(1.0) => "be a whole number".into(),
            Test::Multiple(factor) => format!("be a multiple of {}", printed(*factor)),
            Test::Address(width) => format!("be an {} address, with no prefix length", version(*width)),
            Test::Network(width) => format!("be an {} network: an address, `/` and a prefix length", version(*width)),
            Test::FirstAddress => "start with the first address of its network, as `10.0.0.0/16` does".into(),
            Test::PrefixLength(bounds) => format!("have a prefix length that is {bounds}"),
            Test::Json => "be JSON text, which `jsonencode` always writes correctly".into(),
            Test::Timestamp => "be a timestamp such as `2030-01-31T12:00:00Z`".into(),
            Test::Any(tests) => {
                let forms: Vec<_> = tests.iter().map(Test::wanted).filter(|wanted| !wanted.is_empty()).collect();
                forms.join(", or ")
            }
        }
    }
}

impl Bounds {
    fn contain(&self, number: f64) -> bool {
        self.0.is_none_or(|least| number >= least) && self.1.is_none_or(|most| number <= most)
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.0.map(printed), self.1.map(printed)) {
            (Some(least), Some(most)) if least == most => write!(out, "exactly {least}"),
            (Some(least), Some(most)) => write!(out, "from {least} to {most}"),
            (Some(least), None) => write!(out, "at least {least}"),
            (None, most) => write!(out, "at most {}", most.unwrap_or_default()),
        }
    }
}

/// The network that `text` spells, as the providers read one.
pub fn network_in(text: &str) -> Option<Network> {
    Network::parse(text).filter(|_| text.split('/').next().is_some_and(is_modern))
}

/// OpenTofu's functions still read `010` in an IPv4 address as ten, but the providers refuse it.
fn is_modern(address: &str) -> bool {
    address.contains(':') || !address.split('.').any(|octet| octet.len() > 1 && octet.starts_with('0'))
}

fn number_in(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    is_plain.then(|| planpad_language::value::Number::parse(text))?.map(|number| number.to_f64())
}

/// Through the language's own numbers, since the standard library's printing of floats is large.
fn printed(number: f64) -> String {
    planpad_language::value::Number::from_f64(number).map(|number| number.to_string()).unwrap_or_default()
}
