//! The identity of a diagnostic. Code that must tell diagnostics apart compares a [`Code`], never wording.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use serde::{Serialize, Serializer};

use super::Code;

const PLACEHOLDER: &str = "{}";

/// A code, and its summary with the placeholders filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    pub code: Code,
    pub summary: Cow<'static, str>,
}

/// Declares [`Code`] from rows of a name and a summary.
macro_rules! codes {
    ($($name:ident $summary:literal)*) => {
        /// A kind of diagnostic. Callers get the variant's name as `code`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $summary] $name,)*
        }

        impl Code {
            /// The name and the summary of each code, in the order of the variants.
            pub const TABLE: &[(&str, &str)] = &[$((stringify!($name), $summary),)*];
        }
    };
}
pub(super) use codes;

impl Code {
    /// The public name, such as `InvalidCountArgument`.
    pub fn name(self) -> &'static str {
        Code::TABLE[self as usize].0
    }

    /// The headline of a code whose summary has a placeholder for each of `parts`.
    pub fn with(self, parts: &[&dyn Display]) -> Headline {
        debug_assert_eq!(self.template().matches(PLACEHOLDER).count(), parts.len(), "{self:?}");
        let mut pieces = self.template().split(PLACEHOLDER);
        let mut summary = pieces.next().unwrap_or_default().to_owned();
        for (part, piece) in parts.iter().zip(pieces) {
            let _ = write!(summary, "{part}{piece}");
        }
        Headline { code: self, summary: summary.into() }
    }

    /// Whether it reports on an `assert` of a `check` block.
    pub fn is_about_assertion(self) -> bool {
        matches!(self, Code::CheckBlockAssertionFailed | Code::CheckBlockAssertionKnownAfterApply)
    }

    /// Whether it says that a reference names something that is not there.
    pub fn is_about_missing_object(self) -> bool {
        matches!(
            self,
            Code::ReferenceToCheckInInvalidContext
                | Code::ReferenceToCountInNonCountedContext
                | Code::ReferenceToEachInContextWithoutForEach
                | Code::ReferenceToScopedResource
                | Code::ReferenceToUndeclaredInputVariable
                | Code::ReferenceToUndeclaredLocalValue
                | Code::ReferenceToUndeclaredModule
                | Code::ReferenceToUndeclaredOutputValue
                | Code::ReferenceToUndeclaredResource
        )
    }

    fn template(self) -> &'static str {
        Code::TABLE[self as usize].1
    }
}

impl From<Code> for Headline {
    fn from(code: Code) -> Headline {
        debug_assert!(!code.template().contains(PLACEHOLDER), "{code:?} needs `with`");
        Headline { code, summary: code.template().into() }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_not_read_as_a_placeholder() {
        assert_eq!(Code::MissingLabel.with(&[&"{}", &"resource"]).summary, "Missing {} for resource");
    }

    /// Programs test for codes. `npm run generate` adds each new one to the list, and never takes one off.
    #[test]
    fn every_code_that_was_published_is_still_there() {
        let published = include_str!("../../../../tests/frozen/codes.txt").lines();
        let lost: Vec<&str> = published.filter(|code| Code::TABLE.iter().all(|(name, _)| name != code)).collect();
        assert!(lost.is_empty(), "put these back in the table of codes, even if nothing gives them now: {lost:?}");
    }

    #[test]
    fn no_two_codes_have_one_summary() {
        let summaries: std::collections::BTreeSet<_> = Code::TABLE.iter().map(|(_, summary)| summary).collect();
        assert_eq!(summaries.len(), Code::TABLE.len());
    }
}
