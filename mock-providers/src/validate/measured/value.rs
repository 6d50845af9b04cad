//! A measured check of one string or number, and the provider's words for a value that fails it.

use planpad_language::diagnostic::{Code, Headline};
use planpad_language::functions::go::net::Network;
use planpad_language::provider::Problem;
use planpad_language::value::json::Json;
use planpad_language::value::quote;

use super::test::{Test, network_in};
use crate::model::shape::Shape;

/// All that a provider asks of one value.
pub struct ValueCheck {
    rules: Vec<Rule>,
    /// Accepted although they break a rule.
    exceptions: Vec<String>,
    /// A value that the provider accepted, where a plain word would not do.
    pub example: Option<String>,
    /// Present if the provider checks more than the rules do. It matches values like those that were seen to pass.
    usual: Option<Shape>,
}

struct Rule {
    test: Test,
    /// The provider's, with placeholders.
    summary: String,
    /// The provider does not get to it once an earlier rule has failed.
    is_later: bool,
}

/// What a message may say of the value at fault.
pub struct Said<'a> {
    pub name: &'a str,
    /// As the SDK spells it: `rule.0.action`.
    pub path: String,
    /// The key of the map entry, if it is in one.
    pub key: &'a str,
    pub is_key: bool,
    pub is_secret: bool,
}

/// The plugin framework's summaries, which are the same for every argument and have codes of their own.
const TITLES: [Code; 7] = [
    Code::ConfigurationReadError,
    Code::InvalidArnValue,
    Code::InvalidAttributeValue,
    Code::InvalidAttributeValueLength,
    Code::InvalidAttributeValueMatch,
    Code::InvalidRfc3339StringValue,
    Code::InvalidStringEnumValue,
];

/// A longer value is cut short in a summary. The real providers print all of it.
const MOST_SHOWN: usize = 300;

impl ValueCheck {
    /// `None` if the JSON is not that of a check.
    pub fn read(json: &Json) -> Option<ValueCheck> {
        let rule = |json: &Json| {
            Some(Rule { test: Test::read(&json[0])?, summary: json[1].as_str()?.to_owned(), is_later: json[2] == 1 })
        };
        let exceptions = json["except"].as_array().into_iter().flatten().filter_map(Json::as_str);
        Some(ValueCheck {
            rules: json["rules"].as_array()?.iter().map(rule).collect::<Option<_>>()?,
            exceptions: exceptions.map(str::to_owned).collect(),
            example: json["example"].as_str().map(str::to_owned),
            usual: json["unsure"].as_str().map(|pattern| Shape::anywhere(pattern, false, None)),
        })
    }

    /// Whether `text` breaks no rule.
    pub fn accepts(&self, text: &str) -> bool {
        self.exceptions.iter().any(|exception| exception == text)
            || self.rules.iter().all(|rule| rule.test.passes(text))
    }

    /// Whether its rules are all that the provider was seen to ask.
    pub fn is_sure(&self) -> bool {
        self.usual.is_none()
    }

    /// Whether there is nothing to say about `text`, as is nearly always so.
    pub fn is_content_with(&self, text: &str) -> bool {
        self.accepts(text) && self.usual.as_ref().is_none_or(|usual| usual.fits(text) == Some(true))
    }

    /// The errors for a `text` that it is not content with, or else the advice that it may not pass.
    pub fn problems(&self, text: &str, said: &Said) -> Vec<Problem> {
        let subject = if said.is_key { format!("Each key of `{}`", said.name) } else { format!("`{}`", said.name) };
        if self.accepts(text) {
            let detail = format!(
                "{subject} is checked by the real provider in a way that Planpad only partly simulates, so a real plan \
                 may refuse this value."
            );
            return vec![Problem::advice(Code::ValueNotFullyChecked, detail)];
        }
        let mut problems: Vec<Problem> = Vec::new();
        for rule in self.rules.iter().filter(|rule| !rule.test.passes(text)) {
            let headline = headline(&rule.summary, text, said);
            if problems.is_empty() || !rule.is_later && problems.iter().all(|problem| problem.headline != headline) {
                problems.push(Problem::error(headline, self.detail(&subject, &rule.test)));
            }
        }
        problems
    }

    /// A pattern that does not compile would let everything through.
    #[cfg(test)]
    pub fn compiles(&self) -> bool {
        self.rules.iter().all(|rule| rule.test.compiles()) && self.usual.iter().all(|usual| usual.fits("").is_some())
    }

    fn detail(&self, subject: &str, test: &Test) -> String {
        let mut detail = format!("{subject} must {}.", test.wanted());
        let exceptions: Vec<&str> = self.exceptions.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
        if !exceptions.is_empty() {
            detail += &format!(" It may also be `{}`.", exceptions.join("`, `"));
        }
        detail
    }
}

fn headline(summary: &str, text: &str, said: &Said) -> Headline {
    if let Some(headline) = TITLES.into_iter().map(Headline::from).find(|headline| headline.summary == summary) {
        return headline;
    }
    let shown: String =
        if said.is_secret { "(sensitive value)".into() } else { text.chars().take(MOST_SHOWN).collect() };
    let network = network_in(text).filter(|_| !said.is_secret);
    let fill = |placeholder: &str| {
        Some(match placeholder {
            "path" => said.path.clone(),
            "name" => said.name.to_owned(),
            "key" => said.key.to_owned(),
            // A summary is one line.
            "value" if !shown.contains(char::is_control) => shown.clone(),
            "value" | "quoted" => quote(&shown),
            "length" => text.len().to_string(),
            "network" => network.as_ref().map(Network::to_string).unwrap_or_default(),
            "prefix" => network.as_ref().map(|network| network.length.to_string()).unwrap_or_default(),
            _ => return None,
        })
    };
    // In one pass, so that a placeholder in the user's own text stays as it is.
    let mut pieces = summary.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(placeholder, rest)| Some(fill(placeholder)? + rest)) {
            Some(replaced) => filled += &replaced,
            None => filled.extend(["{", piece]),
        }
    }
    Code::ProviderMessage.with(&[&filled])
}
