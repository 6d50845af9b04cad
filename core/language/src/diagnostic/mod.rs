//! Errors and warnings. The summary is OpenTofu's, so that people can search for it; the rest is ours.

mod closest;
mod code;
mod codes;
mod reworded;

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

pub use closest::closest;
pub use code::Headline;
pub use codes::Code;

use crate::source::{Source, Span};

const ECHO: &str = "The real tool reports this only because of another error. It goes away when that is fixed.";

/// How serious a diagnostic is. Only an error fails a command.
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

/// The contents of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub severity: Severity,
    pub code: Code,
    /// The code's summary, with its placeholders filled in.
    pub summary: Cow<'static, str>,
    /// Whole sentences on what is wrong.
    pub detail: String,
    pub span: Option<Span>,
    /// Other places that explain this one.
    pub labels: Vec<Label>,
    /// Next steps, each a sentence.
    pub hints: Vec<String>,
    /// Present only where there is one right way to fix the text.
    pub fix: Option<Fix>,
    /// The instance being worked on, such as `aws_subnet.a[1]`.
    pub address: Option<String>,
    /// The arguments, parameters or variables that it is about, where its place may not tell.
    pub names: Vec<Rc<str>>,
    /// The file whose absence caused it, as the configuration names it. That may be sensitive, so it is never shown.
    pub missing_file: Option<Rc<str>>,
    /// A refusal of ours and no verdict of OpenTofu's, so `try`, `can` and unused arms must not hide it.
    pub fatal: bool,
    /// It objects only to a value being unknown, which validation lets pass.
    pub from_unknown: bool,
    /// It objects only to a value being sensitive or ephemeral.
    pub from_mark: bool,
    /// See [`Diagnostic::echo`].
    pub is_echo: bool,
    /// An error of the data source in a `check` block, which has been made a warning.
    pub from_check: bool,
    /// Advice on something that the answer had to leave out or cannot tell. It makes the answer incomplete.
    pub is_gap: bool,
}

/// A second place that helps to explain a diagnostic, and what to say there.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// Edits that remove the cause of a diagnostic, to be made together.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// Spans that do not overlap, and the text to put in each.
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    /// A diagnostic that fails the command. `headline` is a code, with the values for its placeholders if it has any.
    #[cold]
    pub fn error(span: impl Into<Option<Span>>, headline: impl Into<Headline>) -> Diagnostic {
        Diagnostic::new(Severity::Error, span.into(), headline.into())
    }

    /// A diagnostic that OpenTofu also gives, but that does not fail the command.
    #[cold]
    pub fn warning(span: impl Into<Option<Span>>, headline: impl Into<Headline>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, span.into(), headline.into())
    }

    /// A diagnostic that only Planpad gives. It never fails the command.
    #[cold]
    pub fn advice(span: impl Into<Option<Span>>, headline: impl Into<Headline>) -> Diagnostic {
        Diagnostic::new(Severity::Advice, span.into(), headline.into())
    }

    /// Input went past a bound in [`crate::limits`]. `what` completes "Planpad stops at …".
    #[cold]
    pub fn limit(span: impl Into<Option<Span>>, what: &str) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(span, Code::LimitReached)
            .detail(format!("Planpad stops at {what}. The real tool may accept this."));
        diagnostic.fatal = true;
        diagnostic
    }

    /// Fails what is being worked on because of an error that is reported elsewhere. It is not shown beside that one.
    #[cold]
    pub fn follow_on(span: Span) -> Diagnostic {
        Diagnostic::error(span, Code::FollowOn)
            .detail("This depends on a part of the configuration that could not be read.")
    }

    /// An error that OpenTofu reports only in the wake of another, and often first. A command gives it too, so that
    /// its answer is OpenTofu's. The page leaves it out. It never comes without the error that caused it.
    #[cold]
    pub fn echo(span: Span, headline: impl Into<Headline>) -> Diagnostic {
        let mut echo = Diagnostic::error(span, headline).detail(ECHO);
        echo.is_echo = true;
        echo
    }

    /// Its code and summary, to give to another diagnostic.
    pub fn headline(&self) -> Headline {
        Headline { code: self.code, summary: self.summary.clone() }
    }

    /// Makes it a diagnostic of another kind, at the same place.
    pub fn retitle(&mut self, headline: impl Into<Headline>) {
        Headline { code: self.0.code, summary: self.0.summary } = headline.into();
    }

    /// Whether this only stands for the consequence of another error.
    pub fn is_follow_on(&self) -> bool {
        self.code == Code::FollowOn
    }

    /// Records that an unknown value caused this.
    pub fn about_unknown(mut self) -> Diagnostic {
        self.from_unknown = true;
        self
    }

    /// Records that a mark on a value caused this.
    pub fn about_mark(mut self) -> Diagnostic {
        self.from_mark = true;
        self
    }

    /// Adds to [`Report::names`].
    #[cold]
    pub fn naming(mut self, name: impl Into<Rc<str>>) -> Diagnostic {
        self.names.push(name.into());
        self
    }

    /// Marks it as a reason why the answer is incomplete.
    pub fn gap(mut self) -> Diagnostic {
        self.is_gap = true;
        self
    }

    /// Sets the sentences that say what is wrong, replacing any earlier ones.
    #[cold]
    pub fn detail(mut self, detail: impl Into<String>) -> Diagnostic {
        self.0.detail = detail.into();
        self
    }

    /// Adds another place that explains this one.
    #[cold]
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Adds a sentence on what to do next.
    #[cold]
    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(hint.into());
        self
    }

    /// Offers edits that remove the cause. The spans must not overlap.
    #[cold]
    pub fn fix(mut self, title: impl Into<String>, edits: Vec<(Span, String)>) -> Diagnostic {
        self.0.fix = Some(Fix { title: title.into(), edits });
        self
    }

    /// Adds "did you mean" if one of `names` is close to `given`, with a fix if `given` is written at `span`.
    #[cold]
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

    /// Whether this fails the command.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    fn new(severity: Severity, span: Option<Span>, Headline { code, summary }: Headline) -> Diagnostic {
        Diagnostic(Box::new(Report {
            severity,
            code,
            summary,
            detail: String::new(),
            span,
            labels: Vec::new(),
            hints: Vec::new(),
            fix: None,
            address: None,
            names: Vec::new(),
            missing_file: None,
            fatal: false,
            from_unknown: false,
            from_mark: false,
            is_echo: false,
            from_check: false,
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

/// Whether any of them fails the command. Warnings and advice do not.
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
