//! Finds the arguments for which a plan may differ from the real provider's, and says so.
//!
//! Invariant: only what the configuration changes, or gives to a new object, can be in doubt.

use std::collections::BTreeSet;

use planpad_language::schema::Nesting;
use planpad_language::value::Value;

use super::formula::Sides;
use super::{Replace, differs, is_written};
use crate::model::{Kind, Member};
use crate::object::{is_zero, present};
use crate::rules::plan::Certainty;

/// The most arguments that a sentence names.
const MOST_NAMED: usize = 4;

/// Why the real provider may not plan `planned`, in whole sentences.
pub fn doubt(kind: &Kind, prior: &Value, config: &Value, planned: &Value) -> Option<String> {
    let prior = present(prior);
    let mut search = Search { is_create: prior.is_none(), legacy: kind.sdk, ..Search::default() };
    search.object(&kind.members, Sides { prior, config: Some(config), planned: Some(planned) }, true);
    let effect = match search.is_create {
        true => "plan other values, or refuse these",
        false => "ignore the change, refuse it, or decide otherwise about replacing the object",
    };
    let sentences = [
        listed(&search.unmodelled).map(|names| {
            format!("The real provider has code of its own for {names}, which Planpad does not model. It may {effect}.")
        }),
        listed(&search.conditional).map(|names| {
            format!("Whether a change to {names} replaces the object depends on the values, in a way that Planpad does not know.")
        }),
        listed(&search.unmeasured)
            .map(|names| format!("Whether a change to {names} replaces the object was not measured.")),
    ];
    let text = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    (!text.is_empty()).then_some(text)
}

#[derive(Default)]
struct Search<'a> {
    is_create: bool,
    legacy: bool,
    path: Vec<&'a str>,
    unmodelled: BTreeSet<String>,
    conditional: BTreeSet<String>,
    unmeasured: BTreeSet<String>,
}

impl<'a> Search<'a> {
    /// `has_facts` is false where measuring could only see the enclosing member as a whole.
    fn object(&mut self, members: &'a [Member], holder: Sides, has_facts: bool) {
        for member in members.iter().filter(|member| member.configurable) {
            if self.is_create && !member.plan_rules.is_unsure_when_new {
                continue;
            }
            let sides = holder.member(&member.name);
            let is_new_zero = self.legacy && !self.path.is_empty() && sides.prior.is_none();
            let is_involved = match self.is_create {
                true => sides.config.is_some_and(|value| is_written(member, value)),
                // The SDK fills a nested block with zeros, which the user did not write.
                false if is_new_zero && sides.planned.is_some_and(is_zero) => false,
                // What the provider works out, such as `tags_all`, is no change of the user's.
                false if member.computed && !sides.config.is_some_and(|value| is_written(member, value)) => false,
                false => differs(self.legacy, sides.prior, sides.planned),
            };
            if is_involved {
                self.path.push(&member.name);
                self.member(member, sides, has_facts);
                self.path.pop();
            }
        }
    }

    fn member(&mut self, member: &'a Member, sides: Sides, has_facts: bool) {
        let facts = &member.facts;
        let is_as_measured = has_facts && matches!(member.replace, Replace::AsMeasured) && member.nesting.is_none();
        let found = match member.plan_rules.certainty {
            Certainty::Unsure => Some(&mut self.unmodelled),
            _ if self.is_create => None,
            Certainty::UnsureOfChange => Some(&mut self.unmodelled),
            Certainty::AsMeasured if is_as_measured && !facts.replace_measured => Some(&mut self.unmeasured),
            // Setting it and changing it were measured to differ, so the provider decides by the values.
            Certainty::AsMeasured if is_as_measured && facts.replace_on_change != facts.replace_on_add => {
                Some(&mut self.conditional)
            }
            Certainty::AsMeasured | Certainty::Sure => None,
        };
        if let Some(found) = found {
            // The whole member is in doubt, so naming those inside it would add nothing.
            found.insert(self.path.join("."));
            return;
        }
        let Some(nesting) = member.nesting else { return };
        let has_facts = has_facts && nesting != Nesting::Set && !facts.inner.is_empty() && !facts.replace_on_change;
        if nesting.is_single() {
            return self.object(&member.inner, sides, has_facts);
        }
        let count = |side: Option<&Value>| side.map_or(0, |value| value.children().len());
        for at in 0..count(sides.prior).max(count(sides.planned)) {
            self.object(&member.inner, sides.element(at), has_facts);
        }
    }
}

fn listed(paths: &BTreeSet<String>) -> Option<String> {
    let mut names: Vec<_> = paths.iter().take(MOST_NAMED).map(|path| format!("`{path}`")).collect();
    if paths.len() > MOST_NAMED {
        names.push(format!("{} more", paths.len() - MOST_NAMED));
    }
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}
