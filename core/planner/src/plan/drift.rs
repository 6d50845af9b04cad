//! Drift: how the objects that refreshing found differ from those in the state.

use std::collections::BTreeSet;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::config::Module;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::order::Inserted;
use planpad_language::schema::Trust;
use planpad_language::state::{Instance, Object};
use planpad_language::value::Value;

use super::{Action, Change, Planner, guessed};

impl Planner {
    /// Fills in [`super::Plan::drift`].
    ///
    /// The real tools have schemas only for the providers that the configuration or the refreshed state names. They
    /// list no drift for another provider, whose last objects refreshing has found gone, and warn instead.
    pub(super) fn find_drift(&mut self) {
        let mut drift = self.drift();
        let gone = drift.iter().filter(|change| change.action == Action::Delete);
        let mut unloaded: BTreeSet<_> = gone.map(|change| change.provider.source.clone()).inserted();
        unloaded.retain(|source| !self.still_uses(source));
        for change in drift.extract_if(.., |change| unloaded.contains(&change.provider.source)) {
            let warning = Diagnostic::warning(None, Code::MissingResourceSchemaFromProvider).detail(format!(
                "`{}` no longer exists. Nothing else uses its provider, so the plan does not list that as drift.",
                change.address
            ));
            self.walk.diagnostics.push(warning);
        }
        (self.plan.drift, self.plan.has_unlisted_drift) = (drift, !unloaded.is_empty());
    }

    /// Whether the configuration or the refreshed state names the provider `source`.
    fn still_uses(&self, source: &ProviderSource) -> bool {
        let is_named_in = |module: &Module| {
            module.required_providers.values().any(|required| required.source == *source)
                || module.resources.values().any(|resource| resource.source == *source)
                || module.providers.keys().any(|name| module.provider_source(&name.local_name) == *source)
        };
        self.plan.prior.instances.values().any(|stored| stored.provider.source == *source)
            || self.walk.program.config.modules.iter().any(|node| is_named_in(&node.module))
    }

    /// A change for each managed object that refreshing found altered or gone.
    fn drift(&self) -> Vec<Change> {
        let managed = self.previous.instances.iter().filter(|(address, _)| address.resource.mode == Mode::Managed);
        let registry = &self.walk.program.registry;
        let is_remote = |stored: &Instance| registry.find(&stored.provider.source).is_some_and(|mock| mock.is_remote());
        let drift = managed.filter_map(|(address, stored)| {
            let (old, origin) = (stored.current.as_ref()?, self.moves.origins.get(address));
            let new = self.plan.prior.instances.get(address).and_then(|now| now.current.as_ref());
            let action = match new {
                // An object that moved to another type was converted, which is no change in the cloud.
                _ if origin.is_some_and(|origin| origin.resource.type_name != address.resource.type_name) => {
                    return None;
                }
                None => Action::Delete,
                Some(new) if is_remote(stored) && only_fills_collections(&old.value, &new.value) => {
                    origin.filter(|_| self.only_refreshes()).map(|_| Action::NoOp)?
                }
                Some(new) if !new.value.same(&old.value) => Action::Update,
                // A refresh-only plan has no changes to show a move in, so it lists the move among the drift.
                Some(_) => origin.filter(|_| self.only_refreshes()).map(|_| Action::NoOp)?,
            };
            let marked = |object: &Object| self.walk.with_schema_marks(None, &object.schema, &object.value);
            let (mut schema, mut before, mut after) =
                (old.schema.clone(), marked(old), new.map_or(Value::null(old.value.ty()), marked));
            if schema.trust == Trust::NoSchema && new.is_some() {
                (schema, before, after) = guessed::finish(&schema, before, after);
            }
            Some(Change {
                moved_from: origin.cloned(),
                ..Change::new(address, stored.provider.clone(), schema, action, before, after)
            })
        });
        drift.collect()
    }
}

/// The first refresh turns `tags = null` and the like into empty collections. Nobody has changed the object.
fn only_fills_collections(old: &Value, new: &Value) -> bool {
    let is_filled = |(old, new): (&Value, &Value)| {
        old.same(new) || old.is_null() && new.ty().is_collection() && new.children().is_empty()
    };
    old.children().len() == new.children().len() && old.children().iter().zip(new.children()).all(is_filled)
}
