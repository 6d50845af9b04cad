//! Holds every object of the pretend cloud against its type, so that a misspelt attribute is an error and not lost.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::cloud::{self, CLOUD_FILE, Cloud, INVALID_OBJECT};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::limits;
use planpad_language::provider::Provider;
use planpad_language::state::{Rewritten, State};

use crate::walk::Program;

/// An error for each attribute that its type lacks. One that `state` has just lost is dropped from `cloud` instead.
pub fn check_cloud(program: &Program, state: &State, cloud: &mut Cloud) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    state.rewritten.iter().for_each(|rewritten| follow(rewritten, cloud));
    for (type_name, objects) in cloud.objects.iter_mut().flatten() {
        let source = source_of_type(program, state, type_name);
        let provider = program.registry.find(&source);
        let Some(schema) = provider.and_then(|provider| provider.schema(Mode::Managed, type_name)) else { continue };
        for (key, attributes) in objects {
            for stray in attributes.strays(schema.block.ty()) {
                if state.has_dropped(type_name, &stray.name()) {
                    // The type had it at the time of the apply, and advice about the state has said so.
                    attributes.edit(|all| stray.remove_from(all));
                    continue;
                }
                // Another root module may share the cloud, and use a version of the provider that has it.
                let owner = (Mode::Managed, Rc::from(type_name.as_str()));
                if program.registry.majors_with(&source, Some(&owner), &stray.name()).is_some() {
                    continue;
                }
                let file = program.cx.sources.find(CLOUD_FILE);
                let place = file.map(|file| cloud::place_in_file(&file, type_name, key, &stray.path));
                let error = Diagnostic::error(place, INVALID_OBJECT).detail(stray.complaint(type_name));
                errors.push(error.hint(format!("Correct or remove it in the cloud's object `{key}`.")));
                if errors.len() == limits::DIAGNOSTICS {
                    return errors;
                }
            }
        }
    }
    errors
}

/// Makes the changes of a state upgrade to the object's copy in the cloud, whose key is its id.
fn follow(rewritten: &Rewritten, cloud: &mut Cloud) {
    let Some(objects) = cloud.objects.as_mut().and_then(|all| all.get_mut(&*rewritten.type_name)) else { return };
    let key = rewritten.changes.get("id").and_then(|id| id.as_str()).filter(|id| !objects.contains_key(*id));
    if let Some(mut attributes) = objects.remove(&rewritten.id) {
        attributes.edit(|all| all.extend(rewritten.changes.clone()));
        objects.insert(key.unwrap_or(&rewritten.id).to_owned(), attributes);
    }
}

/// The mock behind a resource type: that of its objects in the state, of its blocks, or else of its name.
pub fn provider_of_type(program: &Program, state: &State, type_name: &str) -> Option<Rc<dyn Provider>> {
    program.registry.find(&source_of_type(program, state, type_name))
}

fn source_of_type(program: &Program, state: &State, type_name: &str) -> ProviderSource {
    let in_state = state.instances.iter().find(|(address, _)| &*address.resource.type_name == type_name);
    let in_blocks = || {
        let mut blocks = program.graph.resources().map(|id| program.graph.block(&program.config, id));
        blocks.find(|block| &*block.address.type_name == type_name).map(|block| block.source.clone())
    };
    let by_name = || program.config.root().provider_source(type_name.split('_').next().unwrap_or_default());
    let source = in_state.map(|(_, instance)| instance.provider.source.clone()).or_else(in_blocks);
    source.unwrap_or_else(by_name)
}
