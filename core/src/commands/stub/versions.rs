//! Finds the versions that old code was written for: the tool's own, and each provider's major version.
//!
//! Invariant: an earlier provider is assumed only where the text uses something that just such a version has, the
//! constraints allow it, and nothing in the text needs a later one.

use planpad_language::config::{self, Fit, Reason, StandIns, TOOL};
use planpad_language::diagnostic::Diagnostic;
use planpad_planner::walk::Program;

/// One `version` block.
#[derive(Clone, PartialEq)]
pub struct Assumption {
    /// [`TOOL`], or a provider's short source address.
    pub name: String,
    pub value: String,
    /// Why, for the comment above it.
    pub reason: String,
}

/// What the trials so far have shown.
#[derive(Default)]
pub struct Versions {
    pub assumed: Vec<Assumption>,
    /// The providers for which an earlier version has been tried, and gave errors of its own.
    refuted: Vec<String>,
}

impl Versions {
    /// Learns from one plan, and says whether `assumed` has changed. A version that is `written` is the user's to edit.
    pub fn learn(&mut self, program: &Program, diagnostics: &[Diagnostic], written: &StandIns) -> bool {
        let (config, before) = (&program.config, self.assumed.clone());
        if let Some(value) = config::tool_version_to_assume(config).filter(|_| !written.versions.contains_key(TOOL)) {
            let reason = "This only passes `required_version`. Plans still follow today's rules.".to_owned();
            self.set(Assumption { name: TOOL.to_owned(), value, reason });
        }
        for (source, fit) in config::provider_fits(config, &*program.registry, diagnostics) {
            let name = source.short().to_string();
            if written.versions.contains_key(&*name) || self.refuted.contains(&name) {
                continue;
            }
            match fit {
                Fit::Earlier { major, evidence } => {
                    let reason = format!("In place of a lock file: later versions refuse this use of `{evidence}`.");
                    self.set(Assumption { name, value: format!("~> {major}.0"), reason });
                }
                Fit::NeedsLater if matches!(config.provider_choices[&source].reason, Reason::Assumed(_)) => {
                    self.assumed.retain(|assumption| assumption.name != name);
                    self.refuted.push(name);
                }
                Fit::NeedsLater => {}
            }
        }
        self.assumed != before
    }

    fn set(&mut self, new: Assumption) {
        match self.assumed.iter_mut().find(|old| old.name == new.name) {
            Some(old) => *old = new,
            None => self.assumed.push(new),
        }
    }
}
