//! Keeps the state that was read last, since it stays the same while the configuration is edited.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::read::{Convert, Schemas};
use super::{State, read};
use crate::address::{Mode, ProviderSource};
use crate::cause::{Causes, Origin};
use crate::diagnostic::Diagnostic;
use crate::schema::Schema;
use crate::source::{Bytes, Source};

/// A resource type, and the schema that its objects were read with.
type Asked = (ProviderSource, Mode, Rc<str>, Option<Rc<Schema>>);

/// It changes only speed.
#[derive(Default)]
pub struct LastState(Option<Kept>);

struct Kept {
    bytes: Bytes,
    asked: Vec<Asked>,
    state: State,
    advice: Vec<Diagnostic>,
}

impl LastState {
    /// As [`read`].
    pub fn read(
        &mut self,
        source: &Source,
        (schemas, convert): (&Schemas, &Convert),
        causes: &Causes,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<State> {
        if let Some(kept) = self.0.as_ref().filter(|kept| kept.holds_for(source, schemas)) {
            diagnostics.extend(kept.advice.iter().cloned());
            return Some(with_causes(kept.state.clone(), causes));
        }
        self.0 = None;
        let (asked, has_converted, start) = (RefCell::new(Vec::<Asked>::new()), Cell::new(false), diagnostics.len());
        let noting_schemas = |provider: &ProviderSource, mode, type_name: &str| {
            let (schema, mut asked) = (schemas(provider, mode, type_name), asked.borrow_mut());
            // A file has few types, and one that comes back to a type after many others merely notes it twice.
            let is_it = |(own, own_mode, name, _): &Asked| **name == *type_name && *own_mode == mode && own == provider;
            if !asked.iter().rev().take(64).any(is_it) {
                asked.push((provider.clone(), mode, type_name.into(), schema.clone()));
            }
            schema
        };
        let noting_convert = |provider: &_, type_name: &str, version, stored: &_| {
            has_converted.set(true);
            convert(provider, type_name, version, stored)
        };
        let state = read(source, (&noting_schemas, &noting_convert), causes, diagnostics)?;
        // A conversion depends on more of the provider than its schema.
        if !has_converted.get() {
            let (bytes, advice) = (source.bytes.clone(), diagnostics[start..].to_vec());
            self.0 = Some(Kept { bytes, asked: asked.take(), state: state.clone(), advice });
        }
        Some(state)
    }
}

impl Kept {
    fn holds_for(&self, source: &Source, schemas: &Schemas) -> bool {
        let is_unchanged = |(provider, mode, type_name, schema): &Asked| {
            schemas(provider, *mode, type_name).as_ref().map(Rc::as_ptr) == schema.as_ref().map(Rc::as_ptr)
        };
        (Rc::ptr_eq(&self.bytes, &source.bytes) || self.bytes == source.bytes) && self.asked.iter().all(is_unchanged)
    }
}

/// The marks of a kept state have the causes of an earlier run.
fn with_causes(mut state: State, causes: &Causes) -> State {
    for (address, instance) in &mut state.instances {
        let objects = instance.current.iter_mut().chain(instance.deposed.values_mut());
        for object in objects.filter(|object| object.value.summary().has_marks) {
            let cause = causes.origin(Origin::State(address.to_string().into()), None);
            object.value = object.value.map_marks(&|marks| marks.map_causes(|_| cause));
        }
    }
    state
}
