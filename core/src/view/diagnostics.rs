//! Diagnostics as callers get them: in order, without repeats, with lines and columns.

use std::borrow::Cow;

use planpad_language::diagnostic::{Code, Diagnostic, Severity};
use planpad_language::limits;
use planpad_language::order::Order;
use planpad_language::source::{Range, Sources};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// One mistake in a block of many instances is told for only this many of them.
const INSTANCES_SHOWN: usize = 8;

/// The shape of `tofu validate -json`, plus a code, labels, hints and a fix.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Diagnostic", optional_fields))]
pub struct Shown {
    #[cfg_attr(feature = "typescript", ts(type = r#""error" | "warning" | "advice""#))]
    pub severity: &'static str,
    /// Its kind, such as `InvalidCountArgument`. Wording may change between releases, but a code never does.
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub code: Code,
    /// The real tool's own one-line summary, in the request's dialect.
    pub summary: Cow<'static, str>,
    /// Code stands between backticks here, in hints, in labels and in a fix's title.
    pub detail: String,
    /// The instance concerned, such as `aws_subnet.a[1]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// The arguments, parameters or variables that it is about, where its range may not tell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// Other places that explain this one.
    pub labels: Vec<ShownLabel>,
    pub hints: Vec<String>,
    /// Present only where there is one right way to fix the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<ShownFix>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Label"))]
pub struct ShownLabel {
    pub message: String,
    pub range: Range,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Fix"))]
pub struct ShownFix {
    pub title: String,
    pub edits: Vec<ShownEdit>,
}

/// Puts `text` in the place of `range`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Edit"))]
pub struct ShownEdit {
    pub range: Range,
    pub text: String,
}

/// Those among `diagnostics` that make the answer incomplete. [`show`] gives them too, as advice.
pub fn gaps(sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<Shown> {
    show(sources, diagnostics.iter().filter(|diagnostic| diagnostic.is_gap).cloned().collect()).1
}

/// Errors and warnings, and then advice.
pub fn show(sources: &Sources, mut diagnostics: Vec<Diagnostic>) -> (Vec<Shown>, Vec<Shown>) {
    if diagnostics.iter().any(|diagnostic| diagnostic.is_error() && !diagnostic.is_follow_on()) {
        diagnostics.retain(|diagnostic| !diagnostic.is_follow_on());
    }
    // With conflicting constraints some module gets a version that it is not written for, which causes the other errors.
    diagnostics.order_by_key(|diagnostic| {
        let is_cause = diagnostic.code == Code::ProviderVersionConstraintsConflict;
        (diagnostic.severity, !is_cause, diagnostic.span.is_none(), diagnostic.span)
    });
    let mut seen: FxHashMap<_, Vec<String>> = FxHashMap::default();
    diagnostics.retain(|diagnostic| {
        let details = seen.entry((diagnostic.severity, diagnostic.span, diagnostic.summary.clone())).or_default();
        let is_new = details.len() < INSTANCES_SHOWN && !details.contains(&diagnostic.detail);
        details.extend(is_new.then(|| diagnostic.detail.clone()));
        is_new
    });
    let advice =
        diagnostics.split_off(diagnostics.partition_point(|diagnostic| diagnostic.severity < Severity::Advice));
    (cut(sources, diagnostics), cut(sources, advice))
}

fn cut(sources: &Sources, mut diagnostics: Vec<Diagnostic>) -> Vec<Shown> {
    let rest = diagnostics.split_off(diagnostics.len().min(limits::DIAGNOSTICS));
    if let Some(first) = rest.first() {
        let mut note = Diagnostic::error(None, Code::MoreNotShown.with(&[&rest.len()]))
            .detail(format!("Planpad shows the first {}.", limits::DIAGNOSTICS));
        note.severity = first.severity;
        diagnostics.push(note);
    }
    diagnostics.iter().map(|diagnostic| shown(sources, diagnostic)).collect()
}

fn shown(sources: &Sources, diagnostic: &Diagnostic) -> Shown {
    Shown {
        severity: match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Advice => "advice",
        },
        code: diagnostic.code,
        summary: diagnostic.summary_in(sources),
        detail: diagnostic.detail.clone(),
        address: diagnostic.address.clone(),
        names: diagnostic.names.iter().map(|name| name.to_string()).collect(),
        range: diagnostic.span.map(|span| sources.range(span)),
        labels: diagnostic
            .labels
            .iter()
            .map(|label| ShownLabel { message: label.message.clone(), range: sources.range(label.span) })
            .collect(),
        hints: diagnostic.hints.clone(),
        fix: diagnostic.fix.as_ref().map(|fix| ShownFix {
            title: fix.title.clone(),
            edits: fix
                .edits
                .iter()
                .map(|(span, text)| ShownEdit { range: sources.range(*span), text: text.clone() })
                .collect(),
        }),
    }
}
