//! Errors and warnings. The summary is OpenTofu's, so that people can search for it; the rest is ours.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use crate::source::{Source, Span};

const ECHO: &str = "OpenTofu reports this only because of another error. It goes away when that is mended.";
const FOLLOW_ON: &str = "Depends on another error";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    /// Something OpenTofu would not say, such as a note on a mock. It never fails a command.
    Advice,
}

/// Boxed, so that a `Result` holding one stays small on the evaluator's stack.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Report>);

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub severity: Severity,
    pub summary: Cow<'static, str>,
    /// Whole sentences on what is wrong.
    pub detail: String,
    pub span: Option<Span>,
    /// Other places that explain this one.
    pub labels: Vec<Label>,
    /// Next steps, each a sentence.
    pub hints: Vec<String>,
    /// Present only where there is one right way to mend the text.
    pub fix: Option<Fix>,
    /// The instance being worked on, such as `aws_subnet.a[1]`.
    pub address: Option<String>,
    /// A refusal of ours and no verdict of OpenTofu's, so `try`, `can` and unused arms must not hide it.
    pub fatal: bool,
    /// It objects only to a value being unknown, which validation lets pass.
    pub from_unknown: bool,
    /// Advice on something that the answer had to leave out or cannot tell. It makes the answer incomplete.
    pub is_gap: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// Spans that do not overlap, and the text to put in each.
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn error(span: impl Into<Option<Span>>, summary: impl Into<Cow<'static, str>>) -> Diagnostic {
        Diagnostic::new(Severity::Error, span.into(), summary.into())
    }

    pub fn warning(span: impl Into<Option<Span>>, summary: impl Into<Cow<'static, str>>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, span.into(), summary.into())
    }

    pub fn advice(span: impl Into<Option<Span>>, summary: impl Into<Cow<'static, str>>) -> Diagnostic {
        Diagnostic::new(Severity::Advice, span.into(), summary.into())
    }

    /// Input went past a bound in [`crate::limits`]. `what` completes "Planpad stops at …".
    pub fn limit(span: impl Into<Option<Span>>, what: &str) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(span, "Planpad limit reached")
            .detail(format!("Planpad stops at {what}. OpenTofu itself may accept this."));
        diagnostic.fatal = true;
        diagnostic
    }

    /// Fails what is being worked on because of an error that is reported elsewhere. It is not shown beside that one.
    pub fn follow_on(span: Span) -> Diagnostic {
        Diagnostic::error(span, FOLLOW_ON).detail("This depends on a part of the configuration that could not be read.")
    }

    /// An error that OpenTofu reports only in the wake of another, and often first. A command gives it too, so that
    /// its answer is OpenTofu's. The page leaves it out. It never comes without the error that caused it.
    pub fn echo(span: Span, summary: impl Into<Cow<'static, str>>) -> Diagnostic {
        Diagnostic::error(span, summary).detail(ECHO)
    }

    pub fn is_echo(&self) -> bool {
        self.detail == ECHO
    }

    pub fn is_follow_on(&self) -> bool {
        self.summary == FOLLOW_ON
    }

    pub fn about_unknown(mut self) -> Diagnostic {
        self.from_unknown = true;
        self
    }

    /// Marks it as a reason why the answer is incomplete.
    pub fn gap(mut self) -> Diagnostic {
        self.is_gap = true;
        self
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Diagnostic {
        self.0.detail = detail.into();
        self
    }

    pub fn label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(hint.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, edits: Vec<(Span, String)>) -> Diagnostic {
        self.0.fix = Some(Fix { title: title.into(), edits });
        self
    }

    /// Adds "did you mean" if one of `names` is close to `given`, with a fix if `given` is written at `span`.
    pub fn suggest<S: AsRef<str>>(
        self,
        given: &str,
        span: impl Into<Option<Span>>,
        names: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        let Some(name) = closest(given, names) else { return self };
        let name = name.as_ref();
        let hinted = self.hint(format!("Did you mean `{name}`?"));
        match span.into().filter(|span| (span.end - span.start) as usize == given.len()) {
            Some(span) => hinted.fix(format!("Change to `{name}`"), vec![(span, name.to_owned())]),
            None => hinted,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    fn new(severity: Severity, span: Option<Span>, summary: Cow<'static, str>) -> Diagnostic {
        Diagnostic(Box::new(Report {
            severity,
            summary,
            detail: String::new(),
            span,
            labels: Vec::new(),
            hints: Vec::new(),
            fix: None,
            address: None,
            fatal: false,
            from_unknown: false,
            is_gap: false,
        }))
    }
}

impl Deref for Diagnostic {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// The one edit that gives a file the text `new`. It leaves out what the two start and end with.
pub fn edit_between(source: &Source, new: &str) -> (Span, String) {
    let (old, bytes) = (&*source.bytes, new.as_bytes());
    let same_start = old.iter().zip(bytes).take_while(|(a, b)| a == b).count();
    let start = (0..=same_start).rfind(|&at| new.is_char_boundary(at)).unwrap_or(0);
    let same_end = old[start..].iter().rev().zip(bytes[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let kept = (0..=same_end).rfind(|&length| new.is_char_boundary(new.len() - length)).unwrap_or(0);
    (Span::new(source.id, start, old.len() - kept), new[start..new.len() - kept].to_owned())
}

/// The name that `given` is most likely a slip for.
pub fn closest<S: AsRef<str>>(given: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let lower = |text: &str, into: &mut Vec<char>| {
        into.clear();
        match text.is_ascii() {
            true => into.extend(text.bytes().map(|byte| char::from(byte.to_ascii_lowercase()))),
            false => into.extend(text.chars().flat_map(char::to_lowercase)),
        }
    };
    if given.len() >= 200 {
        return None;
    }
    let allowed = (given.chars().count() / 3).min(3);
    let (mut wanted, mut other, mut best) = (Vec::new(), Vec::new(), None::<(usize, S)>);
    lower(given, &mut wanted);
    for name in names {
        let text = name.as_ref();
        if text.len().abs_diff(given.len()) > allowed || text == given {
            continue;
        }
        // Of two that are as near, the first in the alphabet wins.
        let most =
            best.as_ref().map_or(Some(allowed), |(slips, best)| slips.checked_sub(usize::from(text >= best.as_ref())));
        lower(text, &mut other);
        if let Some(most) = most.filter(|&most| is_within(&wanted, &other, most)) {
            best = Some(((0..most).find(|&fewer| is_within(&wanted, &other, fewer)).unwrap_or(most), name));
        }
    }
    best.map(|(_, name)| name)
}

/// Whether so many slips turn one into the other. A slip adds, drops or changes a character, or swaps two neighbours.
fn is_within(a: &[char], b: &[char], slips: usize) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    if a.is_empty() || b.is_empty() || slips == 0 || a.len().abs_diff(b.len()) > slips {
        return a.len().max(b.len()) <= slips;
    }
    let after = |from_a: usize, from_b: usize| is_within(&a[from_a..], &b[from_b..], slips - 1);
    after(1, 1) || after(1, 0) || after(0, 1) || (a.get(1) == b.first() && b.get(1) == a.first() && after(2, 2))
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("lenght", ["length", "height"]), Some("length"));
        assert_eq!(closest("Name", ["name"]), Some("name"));
        assert_eq!(closest("a", ["b"]), None);
        assert_eq!(closest("subnet_id", ["subnets", "subnet_ids", "subnet_ip", "subnet"]), Some("subnet_ids"));
        assert_eq!(closest("größe", ["Grösse", "größer"]), Some("größer"));
        assert_eq!(closest("region", ["zone"]), None);
    }
}
