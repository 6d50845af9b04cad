//! Rewrites the syntax of Terraform 0.11.
//!
//! `hcl1` and `hil` read it, `facts` works out types, and `blocks`, `writer` and `expression` write today's syntax.
//!
//! Invariants: no comment is lost. A block is rewritten whole or left byte for byte, and one that may be in today's
//! syntax already is never given another meaning.

mod blocks;
mod expression;
mod facts;
mod folder;
mod hcl1;
mod hil;
mod keywords;
mod offer;
mod writer;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use offer::offer;

use planpad_language::diagnostic::{Diagnostic, Headline};
use planpad_language::limits;
use planpad_language::provider::Registry;
use planpad_language::source::{Source, Sources, Span};
use planpad_language::syntax;

use self::facts::Facts;
use self::folder::OldFile;
use self::writer::{Age, Writer};

/// Starts each comment that asks for a decision.
pub const TODO: &str = "TF-UPGRADE-TODO";

pub struct Upgrader<'a> {
    pub sources: &'a Sources,
    pub registry: &'a dyn Registry,
    /// Arguments in today's syntax are let through, and only blocks that show their age are rewritten. Otherwise
    /// every file must be Terraform 0.11 throughout.
    pub is_lenient: bool,
}

pub struct Upgraded {
    pub source: Rc<Source>,
    pub text: Result<String, Vec<Diagnostic>>,
    /// The line that shows best that the file is Terraform 0.11, if any does.
    pub evidence: Option<Span>,
    /// Today's parser refuses the old text, so even a new line break may be what mends it.
    is_refused: bool,
}

/// Why a file cannot be upgraded, at a place in its text.
struct Failure {
    at: usize,
    headline: Headline,
    detail: String,
}

/// One top-level item, as it was and as it would be.
#[derive(Default)]
struct Piece {
    comments: String,
    old: String,
    new: Option<String>,
    age: Age,
    shown_age: Age,
    changes_meaning: bool,
    is_among_modern: bool,
    start: usize,
}

impl Upgrader<'_> {
    /// Each native `.tf` file directly in `folder`.
    pub fn folder(&self, folder: &str) -> Vec<Upgraded> {
        let files = self.files(folder);
        let facts = self.facts(folder, &files);
        let mut nested = BTreeSet::new();
        let mut write_all = || {
            let written: Vec<_> = files.iter().map(|file| self.pieces(file, &facts, &mut nested)).collect();
            (written, !nested.is_empty())
        };
        // A variable's type depends on how it is used, which may come after it.
        let written = match write_all() {
            (_, true) => write_all().0,
            (written, false) => written,
        };
        let is_old = !self.is_lenient && written.iter().flatten().flatten().any(|piece| piece.age > Age::Timeless);
        let upgraded = |(file, pieces): (&OldFile, Result<Vec<Piece>, _>)| {
            // `max_by_key` takes the last of equals, so reversing picks the first of the oldest blocks.
            let shown = pieces.iter().flatten().rev().max_by_key(|piece| piece.shown_age);
            // Today's code has the odd `"${ }"` too.
            let least =
                if file.items().iter().any(|item| item.value.has_modern()) { Age::Obsolete } else { Age::Dated };
            let evidence = shown.filter(|piece| piece.shown_age >= least).map(|piece| file.line_from(piece.start));
            Upgraded {
                source: file.source.clone(),
                evidence,
                is_refused: !file.errors.is_empty(),
                text: pieces.map(|pieces| self.joined(file, pieces, is_old)),
            }
        };
        files.iter().zip(written).map(upgraded).collect()
    }

    fn pieces(
        &self,
        file: &OldFile,
        facts: &Facts,
        nested: &mut BTreeSet<String>,
    ) -> Result<Vec<Piece>, Vec<Diagnostic>> {
        let parsed = file.parsed.as_ref().map_err(|failure| vec![file.diagnostic(failure)])?;
        let mut writer = Writer {
            path: &file.source.path,
            text: &file.text,
            facts,
            registry: self.registry,
            is_lenient: self.is_lenient,
            comments: &parsed.comments,
            comments_end: 0,
            carried: String::new(),
            nested,
            failures: Vec::new(),
            age: Age::Timeless,
            changes_meaning: false,
            is_among_modern: false,
            at: 0,
            todos: Vec::new(),
        };
        let mut pieces = Vec::new();
        for item in &parsed.items {
            let (start, end) = (item.start(), item.value.end);
            let mut comments = writer.comments_before(start);
            let is_refused = file.errors.iter().any(|at| (start..end).contains(at));
            (writer.age, writer.changes_meaning) = (Age::Timeless, false);
            writer.is_among_modern = item.value.has_modern();
            // The old text and the new one both need this block's comments, so the queue is read twice.
            let queue = writer.comments;
            writer.comments_before(end);
            let old = format!("{}{}\n", &file.text[start..end], writer.comments_after(end));
            let after = std::mem::replace(&mut writer.comments, queue);
            let mut new = writer.top_level(item).map(|new| new + &std::mem::take(&mut writer.carried));
            if self.is_lenient && !writer.failures.is_empty() {
                let reason = std::mem::take(&mut writer.failures).swap_remove(0).detail;
                (new, writer.todos) = (None, vec![format!("This block was left as it is. {reason}")]);
            }
            comments += &writer.take_todos(start);
            let left = writer.comments_before(after.first().map_or(usize::MAX, |&(start, _)| start));
            let Writer { changes_meaning, is_among_modern, .. } = writer;
            // A syntax error alone is as likely a slip, so it gets the block rewritten but is no evidence.
            let (age, shown_age) = (if is_refused { Age::Obsolete } else { writer.age }, writer.age);
            let new = new.map(|new| new + &left);
            pieces.push(Piece { comments, old, new, age, shown_age, changes_meaning, is_among_modern, start });
        }
        pieces.push(Piece { comments: writer.comments_before(usize::MAX), ..Piece::default() });
        match writer.failures.is_empty() {
            true => Ok(pieces),
            false => {
                Err(writer.failures.iter().take(limits::DIAGNOSTICS).map(|failure| file.diagnostic(failure)).collect())
            }
        }
    }

    /// `is_old` says that the module as a whole is known to be Terraform 0.11.
    fn joined(&self, file: &OldFile, pieces: Vec<Piece>, is_old: bool) -> String {
        let (mut texts, mut ends_in_block) = (Vec::new(), false);
        for piece in pieces {
            let is_wanted = match piece.age {
                Age::Timeless => !self.is_lenient && (is_old || !piece.changes_meaning),
                Age::Dated => !piece.is_among_modern || !piece.changes_meaning,
                Age::Obsolete => true,
            };
            let formatted = |new: String| syntax::format(&self.sources.add("<upgraded>", new.as_bytes().into()));
            if !piece.comments.is_empty() || !piece.old.is_empty() {
                ends_in_block = is_wanted && !piece.old.is_empty();
            }
            let body = match piece.new.filter(|_| is_wanted).map(formatted) {
                Some(Ok(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
                Some(Err(_)) if piece.comments.contains(TODO) => piece.old,
                Some(Err(errors)) => {
                    let reason = errors.iter().find(|error| !error.is_echo).map_or("", |error| &error.summary);
                    format!(
                        "# {TODO}: This block was left as it is. Upgraded, it would have an error: {reason}.\n{}",
                        piece.old
                    )
                }
                None => piece.old,
            };
            texts.push(piece.comments + &body);
        }
        texts.retain(|text| !text.is_empty());
        // The original ends every block with a blank line, the last one too.
        let text = texts.join("\n") + if ends_in_block && !self.is_lenient { "\n" } else { "" };
        let keeps_line_ends = self.is_lenient && file.source.bytes.windows(2).any(|pair| pair == b"\r\n");
        if keeps_line_ends { text.replace('\n', "\r\n") } else { text }
    }
}

impl Upgraded {
    /// The new text, unless it differs from a sound old one in white space alone.
    pub fn rewritten(&self) -> Option<&str> {
        let old = String::from_utf8_lossy(&self.source.bytes);
        let differs = |text: &&str| match self.is_refused {
            true => **text != *old,
            false => !text.split_whitespace().eq(old.split_whitespace()),
        };
        self.text.as_deref().ok().filter(differs)
    }
}

/// Terraform 0.11 also took JSON in a file whose name ends in `.tf`.
pub fn is_json(source: &Source) -> bool {
    matches!(source.bytes.trim_ascii_start(), [b'{' | b'[', ..])
}

impl Failure {
    fn new(at: usize, headline: impl Into<Headline>, detail: String) -> Failure {
        Failure { at, headline: headline.into(), detail }
    }

    fn limit(at: usize, what: String) -> Failure {
        let error = Diagnostic::limit(None, &what);
        Failure::new(at, error.headline(), error.detail.clone())
    }

    fn too_deep(at: usize) -> Failure {
        Failure::limit(at, format!("{} levels of nesting", limits::SYNTAX_DEPTH))
    }
}
