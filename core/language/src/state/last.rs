//! Keeps the states that were read last, since a state stays the same while the configuration is edited.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::outline::Outline;
use super::read::{Convert, Schemas, read_outline};
use super::write::write_with_outline;
use super::{State, read};
use crate::address::{Mode, ProviderSource};
use crate::cause::{Causes, Origin};
use crate::diagnostic::Diagnostic;
use crate::schema::Schema;
use crate::source::{Bytes, Readings, Source};

/// A resource type, and the schema that its objects were read with.
type Asked = (ProviderSource, Mode, Rc<str>, Option<Rc<Schema>>);

/// It changes only speed.
#[derive(Default)]
pub struct LastState {
    kept: Readings<Kept>,
    /// The file that was written last, until it is read.
    written: Option<(Bytes, Outline)>,
}

struct Kept {
    asked: Vec<Asked>,
    state: State,
    advice: Vec<Diagnostic>,
}

impl LastState {
    /// As [`write`](super::write). The next [`LastState::read`] is quick if it is of these bytes.
    pub fn write(&mut self, state: &State) -> Bytes {
        let mut outline = Outline::default();
        let bytes: Bytes = write_with_outline(state, Some(&mut outline)).as_bytes().into();
        self.written = Some((bytes.clone(), outline));
        bytes
    }

    /// As [`read`].
    pub fn read(
        &mut self,
        source: &Source,
        (schemas, convert): (&Schemas, &Convert),
        causes: &Causes,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<State> {
        if let Some(kept) = self.kept.take(&source.bytes).filter(|kept| kept.holds_for(schemas)) {
            diagnostics.extend(kept.advice.iter().cloned());
            let state = with_causes(kept.state.clone(), causes);
            self.kept.keep(&source.bytes, kept);
            return Some(state);
        }
        let (asked, has_converted, start) = (RefCell::new(Vec::<Asked>::new()), Cell::new(false), diagnostics.len());
        let noting_schemas = |provider: &ProviderSource, mode, type_name: &str| {
            let (schema, mut asked) = (schemas(provider, mode, type_name), asked.borrow_mut());
            // A file has few types, and one that comes back to a type after many others merely notes it twice.
            let is_it =
                |(noted, noted_mode, name, _): &Asked| **name == *type_name && *noted_mode == mode && noted == provider;
            if !asked.iter().rev().take(64).any(is_it) {
                asked.push((provider.clone(), mode, type_name.into(), schema.clone()));
            }
            schema
        };
        let noting_convert = |provider: &_, type_name: &str, version, stored: &_| {
            has_converted.set(true);
            convert(provider, type_name, version, stored)
        };
        let providers: (&Schemas, &Convert) = (&noting_schemas, &noting_convert);
        let written = self.written.take().filter(|(bytes, _)| Rc::ptr_eq(bytes, &source.bytes));
        let quickly = written.and_then(|(_, outline)| {
            let text = Source::new(source.id, &source.path, outline.text.as_bytes().into());
            read_outline(&text, &outline.objects, providers, causes, diagnostics)
        });
        // An error must point into the file itself.
        let state = quickly.or_else(|| {
            diagnostics.truncate(start);
            read(source, providers, causes, diagnostics)
        })?;
        // A conversion depends on more of the provider than its schema.
        if !has_converted.get() {
            let advice = diagnostics[start..].to_vec();
            self.kept.keep(&source.bytes, Kept { asked: asked.take(), state: state.clone(), advice });
        }
        Some(state)
    }
}

impl Kept {
    fn holds_for(&self, schemas: &Schemas) -> bool {
        let is_unchanged = |(provider, mode, type_name, schema): &Asked| {
            schemas(provider, *mode, type_name).as_ref().map(Rc::as_ptr) == schema.as_ref().map(Rc::as_ptr)
        };
        self.asked.iter().all(is_unchanged)
    }
}

/// The marks of a kept state have the causes of an earlier run.
fn with_causes(mut state: State, causes: &Causes) -> State {
    for (address, instance) in &mut state.instances {
        let objects = instance.current.iter_mut().chain(instance.deposed.values_mut());
        for object in objects.filter(|object| object.value.has_marks()) {
            let cause = causes.origin(Origin::State(address.to_string().into()), None);
            object.value = object.value.map_marks(&|marks| marks.map_causes(|_| cause));
        }
    }
    state
}
