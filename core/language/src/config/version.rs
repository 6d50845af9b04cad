//! Version constraints, such as `>= 1.6, < 2`.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostic};
use crate::order::Order;
use crate::source::Span;
use crate::syntax::Attribute;
use crate::value::{Type, Value, convert};

/// A well-formed constraint. A version meets it if it meets every clause.
#[derive(Clone)]
pub struct Requirement {
    pub text: Rc<str>,
    /// The whole argument that holds it.
    pub span: Span,
    /// Where the text is written, with its quotes.
    pub value: Span,
    clauses: Vec<Clause>,
}

type Clause = (Operator, Version);

impl Requirement {
    /// `value` is that of `argument`. Null, or a value that is not yet known, asks for nothing.
    pub(super) fn from_value(argument: &Attribute, value: &Value) -> Result<Option<Requirement>, Diagnostic> {
        let refuse = |problem: String| {
            Diagnostic::error(argument.value.span, Code::InvalidVersionConstraint)
                .detail(format!("`{}` must be a plain string, and this is {problem}.", argument.name.name))
        };
        if !value.marks().is_empty() {
            return Err(refuse(if value.marks().is_sensitive() { "sensitive" } else { "ephemeral" }.to_owned()));
        }
        let text = convert(value, &Type::String).map_err(|_| refuse(value.describe()))?;
        text.as_shared_str().map(|text| Requirement::parse(text, argument.span, argument.value.span)).transpose()
    }

    /// `value` is where the text is written, within `argument`.
    pub(super) fn parse(text: &Rc<str>, argument: Span, value: Span) -> Result<Requirement, Diagnostic> {
        let clauses = text.split(',').map(|part| clause(part).ok_or_else(|| malformed(part.trim(), value)));
        Ok(Requirement { text: text.clone(), span: argument, value, clauses: clauses.collect::<Result<_, _>>()? })
    }

    /// A version that cannot be read meets nothing.
    pub fn allows(&self, version: &str) -> bool {
        Version::parse(version).is_some_and(|version| self.admits(&version))
    }

    /// Whether it allows any version that starts with this number.
    pub fn allows_major(&self, major: i64) -> bool {
        highest_allowed(&[self], major).is_some()
    }

    fn admits(&self, version: &Version) -> bool {
        self.clauses.iter().all(|(operator, bound)| {
            let order = version.compare(bound);
            match operator {
                Operator::Equal => order.is_eq(),
                Operator::NotEqual => order.is_ne(),
                Operator::Greater => order.is_gt(),
                Operator::AtLeast => order.is_ge(),
                Operator::Less => order.is_lt(),
                Operator::AtMost => order.is_le(),
                Operator::Within => {
                    // `~> 1.2.3` holds two numbers still, and both `~> 1.2` and `~> 1` hold one.
                    let fixed = (bound.numbers.len() - 1).max(1);
                    order.is_ge() && (0..fixed).all(|at| version.number(at) == bound.number(at))
                }
            }
        })
    }

    /// As a lock file must spell it: ordered by version, with three numbers each, no `=` and no clause twice.
    pub(super) fn normal_form(&self) -> String {
        // `~> 4.0` allows more than `~> 4.0.0`, so it keeps its two numbers.
        let is_short = |(operator, version): &Clause| *operator == Operator::Within && version.numbers.len() < 3;
        let spell = |clause @ (operator, version): &Clause| {
            let version = version.spell(if is_short(clause) { 2 } else { 3 });
            match OPERATORS.iter().find(|(_, listed)| listed == operator) {
                Some((sign, _)) if *operator != Operator::Equal => format!("{sign} {version}"),
                _ => version,
            }
        };
        let mut clauses: Vec<&Clause> = self.clauses.iter().collect();
        // `compare` does not order pre-releases and builds, so with any of those the written order is trusted.
        if clauses.iter().all(|(_, version)| version.tail.is_empty()) {
            clauses.order_by(|a, b| a.1.compare(&b.1).then((a.0, is_short(a)).cmp(&(b.0, is_short(b)))));
        }
        let mut spelled: Vec<String> = clauses.into_iter().map(spell).collect();
        spelled.dedup();
        spelled.join(", ")
    }

    /// The clauses of all `requirements`, in the form of [`Requirement::normal_form`]. Empty if there are none.
    pub fn combined_text(requirements: &[&Requirement]) -> String {
        let clauses = requirements.iter().flat_map(|requirement| requirement.clauses.iter().cloned()).collect();
        requirements.first().map(|&first| Requirement { clauses, ..first.clone() }.normal_form()).unwrap_or_default()
    }

    /// The first three numbers of each version that it names.
    pub(super) fn bounds(&self) -> impl Iterator<Item = [i64; 3]> {
        self.clauses.iter().map(|(_, bound)| [0, 1, 2].map(|at| bound.number(at)))
    }

    pub(super) fn names_prerelease(&self) -> bool {
        self.clauses.iter().any(|(_, version)| version.is_prerelease)
    }

    /// A provider's constraint is read a second time, by a stricter grammar, when providers are installed.
    pub(super) fn provider_problem(&self) -> Option<Diagnostic> {
        let problem = self.clauses.iter().find_map(|(_, version)| version.laxity)?;
        Some(
            Diagnostic::error(self.span, Code::InvalidVersionConstraint)
                .detail(format!("A provider's version {problem}.")),
        )
    }
}

/// The newest of a module's `versions` that `constraint` allows. A pre-release counts only where it is named exactly.
pub fn newest_allowed<'v>(constraint: Option<&str>, versions: &'v [String]) -> Option<&'v String> {
    let clauses: Option<Vec<Clause>> = constraint.into_iter().flat_map(|text| text.split(',')).map(clause).collect();
    let nowhere = Span::new(crate::source::FileId(0), 0, 0);
    let wanted = Requirement { text: "".into(), span: nowhere, value: nowhere, clauses: clauses? };
    let is_named = |version: &Version| {
        wanted.clauses.iter().any(|(operator, bound)| *operator == Operator::Equal && bound.tail == version.tail)
    };
    let parsed = versions.iter().filter_map(|text| Some((Version::parse(text)?, text)));
    let allowed = parsed.filter(|(version, text)| wanted.allows(text) && (!version.is_prerelease || is_named(version)));
    allowed.max_by(|(a, _), (b, _)| a.compare(b)).map(|(_, text)| text)
}

/// An exact version as a lock file must spell it: `4.3` is `4.3.0`. `None` if `text` is no provider's version.
pub(super) fn normal_form(text: &str) -> Option<String> {
    Version::parse(text).filter(|version| version.laxity.is_none()).map(|version| version.spell(3))
}

/// Past this many bounds, the rest no longer suggest versions to try. Real configurations have a few dozen.
pub(super) const MOST_BOUNDS: usize = 64;

/// The first number of a version.
pub fn major(version: &str) -> i64 {
    Version::parse(version).map_or(0, |version| version.number(0))
}

/// The first three numbers of a version.
pub(super) fn numbers(version: &str) -> Option<[i64; 3]> {
    Version::parse(version).map(|version| [0, 1, 2].map(|at| version.number(at)))
}

/// Whether `version` comes after `other`.
pub(super) fn is_later(version: &str, other: &str) -> bool {
    Version::parse(version).zip(Version::parse(other)).is_some_and(|(version, other)| version.compare(&other).is_gt())
}

/// Whether any version meets all `requirements`, whether or not it was ever released.
pub(super) fn can_be_met(requirements: &[&Requirement]) -> bool {
    // If one does, then so does one in or beside the major version of a bound.
    let named = requirements.iter().flat_map(|required| required.bounds()).take(MOST_BOUNDS);
    let mut majors = named.flat_map(|[major, ..]| [major, major.saturating_add(1), major - 1]);
    requirements.is_empty() || majors.any(|major| major >= 0 && highest_allowed(requirements, major).is_some())
}

/// Whether a no from [`can_be_met`] is sure. It tries no pre-release, and only so many versions.
pub(super) fn is_decidable(requirements: &[&Requirement]) -> bool {
    let bounds: Vec<_> = requirements.iter().flat_map(|required| required.bounds()).collect();
    bounds.len() <= MOST_BOUNDS
        && bounds.iter().all(|&[_, minor, patch]| minor.max(patch) < HIGH)
        && !requirements.iter().any(|required| required.names_prerelease())
}

/// Stands for the last minor version or patch.
const HIGH: i64 = 999_999;

/// The highest version with this first number that meets all `requirements`, whether or not it was ever released.
pub(super) fn highest_allowed(requirements: &[&Requirement], major: i64) -> Option<String> {
    // It is the end of the major version, or a bound, or the last version below a bound or in its minor version.
    let mut candidates = vec![[HIGH, HIGH]];
    let bounds = requirements.iter().flat_map(|requirement| &requirement.clauses).map(|(_, bound)| bound);
    for bound in bounds.filter(|bound| bound.number(0) == major).take(MOST_BOUNDS) {
        let (minor, patch) = (bound.number(1), bound.number(2));
        let below = if patch > 0 { [minor, patch - 1] } else { [minor - 1, HIGH] };
        candidates.extend([[minor, HIGH], [minor, patch], below]);
    }
    let version = |[minor, patch]: [i64; 2]| Version {
        numbers: vec![major, minor, patch],
        is_prerelease: false,
        tail: "".into(),
        laxity: None,
    };
    let is_allowed = |numbers: &[i64; 2]| {
        let candidate = version(*numbers);
        numbers[0] >= 0 && requirements.iter().all(|requirement| requirement.admits(&candidate))
    };
    candidates.into_iter().filter(is_allowed).max().map(|numbers| version(numbers).spell(3))
}

/// Whether a provider at version `locked` may well plan otherwise than one at `mock`. A new major version can
/// break anything, and a later minor version can have arguments that the mock lacks. Before 1.0, so can any minor.
pub(super) fn differs_notably(locked: &str, mock: &str) -> bool {
    let (Some(locked), Some(mock)) = (Version::parse(locked), Version::parse(mock)) else { return false };
    match (locked.number(0), mock.number(0)) {
        (0, 0) => locked.number(1) != mock.number(1),
        (locked_major, mock_major) => locked_major != mock_major || locked.number(1) > mock.number(1),
    }
}

/// In the order in which a lock file lists the clauses on one version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Operator {
    Greater,
    AtLeast,
    Equal,
    /// `~>`: only the last number given may grow.
    Within,
    AtMost,
    Less,
    NotEqual,
}

/// A sign comes before any that it starts with.
const OPERATORS: [(&str, Operator); 8] = [
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("!=", Operator::NotEqual),
    ("~>", Operator::Within),
    (">", Operator::Greater),
    ("<", Operator::Less),
    ("=", Operator::Equal),
    ("", Operator::Equal),
];

#[derive(Clone)]
struct Version {
    numbers: Vec<i64>,
    is_prerelease: bool,
    /// All that follows the numbers, such as `-beta1+linux`.
    tail: Box<str>,
    /// The rule for providers' versions that its spelling breaks.
    laxity: Option<&'static str>,
}

impl Version {
    fn parse(text: &str) -> Option<Version> {
        let bare = text.strip_prefix('v').unwrap_or(text);
        let (release, build) = bare.split_once('+').unwrap_or((bare, "0"));
        let (digits, suffix) =
            release.split_at(release.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(release.len()));
        let numbers: Vec<i64> = digits.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let is_word =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '~');
        if !build.split('.').all(is_word) || !(suffix.is_empty() || suffix.split('.').all(is_word)) {
            return None;
        }
        let laxity = match () {
            _ if bare.len() != text.len() => Some("is written without a `v` in front"),
            _ if numbers.len() > 3 => Some("has at most three numbers"),
            _ if !suffix.is_empty() && !suffix.starts_with('-') => Some("has a dash before its pre-release name"),
            _ if bare.contains('~') => Some("cannot hold a `~`"),
            _ => None,
        };
        Some(Version { numbers, is_prerelease: !suffix.is_empty(), tail: bare[digits.len()..].into(), laxity })
    }

    fn spell(&self, places: usize) -> String {
        let numbers: Vec<String> = (0..places).map(|at| self.number(at).to_string()).collect();
        numbers.join(".") + &self.tail
    }

    fn number(&self, at: usize) -> i64 {
        self.numbers.get(at).copied().unwrap_or(0)
    }

    /// Pre-releases of one version count as equal: only releases are ever held against a constraint.
    fn compare(&self, other: &Version) -> Ordering {
        let places = 0..self.numbers.len().max(other.numbers.len());
        let numbers = places.clone().map(|at| self.number(at)).cmp(places.map(|at| other.number(at)));
        numbers.then(other.is_prerelease.cmp(&self.is_prerelease))
    }
}

fn clause(text: &str) -> Option<Clause> {
    let text = text.trim_ascii();
    let (operator, rest) = OPERATORS.iter().find_map(|(sign, operator)| Some((*operator, text.strip_prefix(sign)?)))?;
    let mut version = Version::parse(rest.trim_ascii_start())?;
    if rest.starts_with("  ") {
        version.laxity = Some("has at most one space after its operator");
    }
    Some((operator, version))
}

fn malformed(clause: &str, span: Span) -> Diagnostic {
    let hint = match clause {
        "latest" | "*" => "To accept any version, leave the constraint out.",
        _ if clause.starts_with("==") => "Equality is written with one `=`.",
        _ if clause.starts_with("=>") || clause.starts_with("=<") => "The `=` comes second: `>=` and `<=`.",
        _ if clause.starts_with('^') || clause.ends_with(".x") || clause.ends_with(".*") => {
            "For any version from 1.2 up to but not including 2.0, write `~> 1.2`."
        }
        _ => {
            "Write an operator (`=`, `!=`, `>`, `>=`, `<`, `<=` or `~>`) and a version, with \
             commas between several: `>= 1.2, < 2`."
        }
    };
    let detail = match clause {
        "" => "This constraint, or a part of it between commas, is empty.".to_owned(),
        _ => format!("`{clause}` is not a version, or an operator and a version."),
    };
    Diagnostic::error(span, Code::InvalidVersionConstraint).detail(detail).hint(hint)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    fn allows(constraint: &str, version: &str) -> Option<bool> {
        let span = Span::new(FileId(0), 0, 0);
        Requirement::parse(&constraint.into(), span, span).ok().map(|requirement| requirement.allows(version))
    }

    #[test]
    fn a_version_must_meet_every_clause() {
        for met in [">= 1.6, < 2", "~> 1.6", "~>1.11.0", "~> 1", "v1.11.5", "!= 1.11", "> 1.11.5-beta", "<= 1.11.5.0"] {
            assert_eq!(allows(met, "1.11.5"), Some(true), "{met}");
        }
        for unmet in [">= 1.6, < 1.11", "~> 1.6.0", "~> 1.12", "1.11", "!= 1.11.5", "> 1.11.5"] {
            assert_eq!(allows(unmet, "1.11.5"), Some(false), "{unmet}");
        }
    }

    #[test]
    fn the_highest_version_of_a_major_is_found_at_every_kind_of_bound() {
        let span = Span::new(FileId(0), 0, 0);
        let highest = |text: &str| highest_allowed(&[&Requirement::parse(&text.into(), span, span).unwrap()], 5);
        let found = [("5.31.0", "5.31.0"), ("~> 5.3.1", "5.3.999999"), ("< 5.4", "5.3.999999"), ("< 5.0.1", "5.0.0")];
        for (text, version) in found {
            assert_eq!(highest(text).as_deref(), Some(version), "{text}");
        }
        for text in ["< 5", "~> 4.0", ">= 6", "> 5.2, < 5.1"] {
            assert_eq!(highest(text), None, "{text}");
        }
    }

    #[test]
    fn constraints_can_be_met_exactly_if_a_search_finds_a_version() {
        let span = Span::new(FileId(0), 0, 0);
        let bounds = ["0", "0.0.1", "1", "1.1", "1.1.0", "1.1.1", "1.2", "2.0.0"];
        let texts = OPERATORS.iter().flat_map(|(sign, _)| bounds.map(|bound| format!("{sign}{bound}")));
        let all: Vec<_> = texts.map(|text| Requirement::parse(&text.into(), span, span).unwrap()).collect();
        let versions: Vec<_> = (0..64).map(|n| format!("{}.{}.{}", n / 16, n / 4 % 4, n % 4)).collect();
        for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let is_met = versions.iter().any(|version| a.allows(version) && b.allows(version));
            assert_eq!(can_be_met(&[a, b]), is_met, "{} and {}", a.text, b.text);
        }
    }

    #[test]
    fn other_tools_spellings_are_refused() {
        for text in ["", "==1", "=> 1", "~ 1", "^1", "1.x", ">= 1,", ">=1 <2", "1.", "V1", "99999999999999999999"] {
            assert_eq!(allows(text, "1.11.5"), None, "{text}");
        }
    }
}
