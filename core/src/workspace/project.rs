//! What the command line and the engine tell each other about a real folder. The engine still sees only files.

use std::collections::BTreeMap;

use planpad_language::cloud::{CLOUD_FILE, Cloud, Remote};
use planpad_language::config::{self, LocalBackend};
use planpad_language::source::Bytes;
use serde::Serialize;

use crate::commands::Run;

/// What a configuration says about its folder. It is answered whatever else is wrong with the configuration.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Project {
    local_backend: Option<LocalBackend>,
    /// The root module's variables, by name.
    variables: BTreeMap<String, RootVariable>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct RootVariable {
    ephemeral: bool,
}

/// The request's arguments are `-var` and `-var-file` flags, which a backend's arguments can depend on.
pub fn describe(run: &mut Run) -> Project {
    let inputs = run.inputs_among(&run.request.args);
    let loaded = config::load(&run.cx, run.cache, &**run.registry, &inputs, &mut Vec::new());
    // They say why a backend's arguments are not known.
    run.diagnostics.extend(loaded.input_diagnostics);
    let declared = loaded.config.root().variables.iter();
    Project {
        local_backend: loaded.local_backend,
        variables: declared
            .map(|(name, variable)| (name.to_string(), RootVariable { ephemeral: variable.ephemeral }))
            .collect(),
    }
}

/// Where a command is the first to list the cloud's objects, adds those in the states of the workspace's other roots.
///
/// Until then the cloud was taken to match each of them, and their objects would now look deleted.
pub fn add_objects_of_other_roots(run: &mut Run) {
    let Some(Some(mut written)) = run.wrote.get(CLOUD_FILE).cloned().filter(|_| run.request.disk.is_none()) else {
        return;
    };
    let files = &run.request.files;
    let is_other_state = |path: &&String| path.ends_with("/terraform.tfstate") && !run.wrote.contains_key(*path);
    let states: Vec<&String> =
        files.keys().filter(is_other_state).filter(|path| !path.contains(".terraform/")).collect();
    if states.is_empty() || run.read_remote().is_ok_and(|remote| remote.cloud.objects.is_some()) {
        return;
    }
    let mut after = run.request.clone();
    for path in states.into_iter().filter(|path| !files.gaps.is_stand_in(&files[*path])) {
        after.files.insert(CLOUD_FILE.to_owned(), written.clone());
        written = cloud_with_objects_of(&mut Run::new(&after, run.registry, run.cache), path).unwrap_or(written);
    }
    run.wrote.insert(CLOUD_FILE.to_owned(), Some(written));
}

/// The cloud file with the objects of the state at `path` added, if it lacks any.
///
/// All states share one cloud. Once an apply has spelt it out from one real state, the objects of another would
/// otherwise look deleted.
pub fn cloud_with_objects_of(run: &mut Run, path: &str) -> Option<Bytes> {
    let mut cloud = Cloud::read(&*run.cx.sources.find(CLOUD_FILE)?).ok()?;
    let present = cloud.objects.as_mut()?;
    let mut assumed = Remote::new(run.world(), Cloud::default(), run.request.seed);
    assumed.assume(&run.read_state_at(path)?, &**run.registry);
    let mut has_grown = false;
    for (type_name, objects) in assumed.cloud.objects? {
        let of_type = present.entry(type_name).or_default();
        for (key, attributes) in objects {
            has_grown |= !of_type.contains_key(&key);
            of_type.entry(key).or_insert(attributes);
        }
    }
    has_grown.then(|| cloud.write().as_bytes().into())
}
