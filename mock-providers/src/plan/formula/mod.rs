//! The expressions with which a rule says what a provider's own code decides in a plan.
//!
//! They are written in the configuration language, and `docs/internals/provider-folders.md` lists their names.
//!
//! Invariant: a formula that fails, as one does that names what its version of the provider lacks, decides nothing.

mod columns;
mod containers;
mod functions;
mod scope;

use std::cell::OnceCell;

use planpad_language::diagnostic::has_errors;
use planpad_language::eval::{self, Context};
use planpad_language::source::{Bytes, Files};
use planpad_language::syntax::{Expr, parse_expression};
use planpad_language::value::Value;
pub use scope::{Frame, Question, Sides, readable};

use self::scope::Names;

/// An expression of a rule. It is parsed on first use, since a plan needs few of a provider's.
pub struct Formula {
    text: Bytes,
    parsed: OnceCell<Expr>,
}

/// What a formula gave.
pub struct Answer {
    pub value: Value,
    /// It read an argument that is not known until apply.
    pub is_guess: bool,
}

impl Formula {
    /// `@NAME` calls one of the functions that only rules have.
    pub fn new(text: &str) -> Formula {
        let mut text = text.trim().to_owned();
        if text.contains('@') {
            for function in functions::FUNCTIONS {
                text = text.replace(&format!("@{}(", function.name), &format!("provider::rule::{}(", function.name));
            }
        }
        Formula { text: text.into_bytes().into(), parsed: OnceCell::new() }
    }

    /// `None` if it fails or gives null.
    pub fn answer(&self, question: Question) -> Option<Answer> {
        // Spans and causes belong to a context, so a formula has one of its own, in which it is the only file.
        let cx = Context::new(&Files::new(), "", 0, "");
        let source = cx.sources.add("<rule>", self.text.clone());
        let expr = self.parsed.get_or_init(|| parse_expression(&source).0);
        let (names, mut diagnostics) = (Names::new(question), Vec::new());
        let value = eval::evaluate(&cx, &names, expr, &mut diagnostics);
        let is_sound = !has_errors(&diagnostics) && value.is_wholly_known() && !value.is_null();
        is_sound.then(|| Answer { value, is_guess: names.has_read_unknown() })
    }

    /// Whether it gives true.
    pub fn holds(&self, question: Question) -> bool {
        self.answer(question).is_some_and(|answer| answer.value.as_bool() == Some(true))
    }

    /// What is wrong with it whatever the values are: its syntax, and names that mean nothing in `frame`.
    #[cfg(test)]
    pub fn faults(&self, frame: &Frame) -> Vec<String> {
        let cx = Context::new(&Files::new(), "", 0, "");
        let (expr, diagnostics) = parse_expression(&cx.sources.add("<rule>", self.text.clone()));
        let mut faults: Vec<String> = diagnostics.iter().map(|diagnostic| diagnostic.summary.to_string()).collect();
        eval::each_name(&expr, &mut |name| {
            if let eval::Name::Reference(traversal) = name
                && !scope::is_defined(frame, traversal)
            {
                faults.push(cx.sources.text(
                    traversal.root.span.to(traversal.steps.last().map_or(traversal.root.span, |step| step.span)),
                ));
            }
        });
        faults
    }
}
