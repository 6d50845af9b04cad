//! Reads the data sources whose answer can come from the workspace: the state of another root module, or a stand-in.

use std::collections::BTreeMap;

use planpad_language::cloud::{CLOUD_FILE, Handle, Remote};
use planpad_language::config::{ModuleId, local_state_location, state_locations};
use planpad_language::diagnostic::Severity;
use planpad_language::provider::{Provider, Reply};
use planpad_language::source::{Files, clean_path};
use planpad_language::value::{Type, Value, convert};
use serde::Deserialize;

use crate::uses::{Finder, Form, Sampler};
use crate::walk::Walk;

/// The data source that reads another state.
pub const REMOTE_STATE: &str = "terraform_remote_state";

/// As [`Remote::query`], for a block in the module `module`.
pub fn query(walk: &Walk, remote: &mut Remote, module: ModuleId, at: Handle, config: &Value) -> Reply<Value> {
    let Some(provider) = at.provider.map(|provider| &**provider) else { return Reply::ok(config.clone()) };
    let block = at.address.config_resource();
    let stand_in = walk.program.config.stand_ins.value_of(&block);
    if &*block.resource.type_name == REMOTE_STATE {
        return remote_state(walk, remote, module, at, provider, config);
    }
    let mut reply = remote.query(at, provider, config);
    // An answer that the user has edited in the pretend cloud wins over a stand-in.
    let is_edited = |address: String| remote.cloud.data.contains_key(&address);
    let stand_in = stand_in.filter(|_| !is_edited(at.address.to_string()) && !is_edited(block.to_string()));
    if let Some((answer, given)) = reply.value.as_ref().zip(stand_in.and_then(Value::as_mapping)) {
        let edited = given.iter().fold(answer.clone(), |edited, (name, value)| {
            let fitted = at.schema.block.ty().attribute(name).and_then(|ty| convert(value, ty).ok());
            fitted.map_or(edited.clone(), |value| edited.with_attribute(name, value))
        });
        reply.value = Some(provider.amend(at.target(), answer, edited));
        // The advice was that nobody has said what the answer is.
        reply.problems.retain(|problem| problem.severity != Severity::Advice);
    }
    reply
}

#[inline(never)]
fn remote_state(
    walk: &Walk,
    remote: &mut Remote,
    module: ModuleId,
    at: Handle,
    provider: &dyn Provider,
    config: &Value,
) -> Reply<Value> {
    let backend = config.get("backend").and_then(Value::as_str).unwrap_or_default();
    let is_local = matches!(backend, "local" | "_local");
    let mode = at.address.resource.mode;
    // The provider knows only the local backend, so it is asked for the file that holds the state.
    let read_as = |backend: &str, settings: Value| {
        let asked = config.clone().with_attribute("backend", Value::string(backend)).with_attribute("config", settings);
        asked.with_attribute("workspace", Value::null(Type::String))
    };
    let with_outputs = |reply: Reply<Value>| Reply {
        value: reply
            .value
            .and_then(|read| Some(config.clone().with_attribute("outputs", read.get("outputs")?.clone()))),
        problems: reply.problems,
    };
    if let Some(path) = stored_state(remote, backend, config) {
        let asked = read_as("local", Value::object([("path", Value::string(path))]));
        return with_outputs(provider.query(at.target(), mode, &mut remote.world, &asked));
    }
    let stand_in = walk.program.config.stand_ins.value_of(&at.address.config_resource());
    let mut reply = match is_local {
        true => provider.query(at.target(), mode, &mut remote.world, config),
        false => remote.query(at, provider, config),
    };
    // A local state is a real file, so its answer stands. Only a stand-in can make up for one that cannot be read.
    if is_local && !(reply.has_errors() && stand_in.is_some()) {
        return reply;
    }
    if is_local {
        reply = Reply::ok(config.clone().with_attribute("outputs", Value::object::<&str>([])));
    }
    // Later entries win: what is invented gives way to a stand-in, and that to `defaults` and to the user's edits.
    let layers = [Some(invented_outputs(walk, module, at)), stand_in.and_then(|given| given.get("outputs").cloned())];
    let answered = reply.value.as_ref().and_then(|answer| answer.get("outputs").cloned());
    let mut outputs = BTreeMap::new();
    for layer in layers.into_iter().skip(usize::from(is_local)).chain([answered]).flatten() {
        outputs.extend(
            layer
                .as_mapping()
                .into_iter()
                .flat_map(|all| all.iter())
                .map(|(name, value)| (name.clone(), value.clone())),
        );
    }
    Reply { value: reply.value.map(|answer| answer.with_attribute("outputs", Value::object(outputs))), ..reply }
}

/// Outputs for the uses that the module makes of the data source.
fn invented_outputs(walk: &Walk, module: ModuleId, at: Handle) -> Value {
    let address = at.address.resource.to_string();
    let uses =
        walk.uses.borrow_mut().entry(module).or_insert_with(|| Finder::new(&walk.program, true).uses(module)).clone();
    let whole = uses.of(&address).cloned().unwrap_or_default();
    let mut instance = whole.of_element();
    // With `count` or `for_each`, the first step picks an instance.
    whole.members.values().filter(|_| whole.form == Form::Map).for_each(|member| instance.add(member));
    instance.add(&whole);
    let mut outputs = instance.members.remove("outputs").unwrap_or_default();
    outputs.form = Form::Object;
    Sampler::new(&walk.program, &Default::default()).value(&format!("{address}.outputs"), &Type::Dynamic, &outputs)
}

/// The path of the state that an apply has stored where `config` says, if the workspace still has it.
fn stored_state(remote: &Remote, backend: &str, config: &Value) -> Option<String> {
    let (files, settings) = (&remote.world.files, config.get("config")?);
    let workspaces =
        settings.get("workspaces").map(|all| all.as_sequence().and_then(|all| all.items().first()).unwrap_or(all));
    let argument = |name: &str| {
        let value = settings.get(name).or_else(|| workspaces?.get(name))?;
        Some(convert(value, &Type::String).ok()?.as_str()?.to_owned())
    };
    let workspace = config.get("workspace").and_then(Value::as_str).unwrap_or_default();
    let locations = match argument("path").filter(|_| backend == "local") {
        Some(path) => vec![local_state_location(&files.root.outward(&clean_path(&path)))],
        None => state_locations(backend, &argument, workspace),
    };
    let is_there = |path: &String| files.read(path).is_some_and(|content| !content.is_empty());
    locations.iter().find_map(|location| {
        let own = remote.cloud.states.get(location).map(|path| files.root.inward(path));
        own.filter(is_there).or_else(|| in_other_clouds(files, location).find(is_there))
    })
}

/// On the command line, each folder has a cloud of its own.
fn in_other_clouds<'f>(files: &'f Files, location: &'f str) -> impl Iterator<Item = String> + 'f {
    #[derive(Deserialize)]
    struct Listed {
        states: BTreeMap<String, String>,
    }
    files.iter().filter_map(move |(path, content)| {
        let folder = path.strip_suffix(CLOUD_FILE).filter(|folder| folder.ends_with('/'))?;
        let listed: Listed = serde_json::from_slice(content).ok()?;
        let state = listed.states.get(location)?;
        files.usage.note_read(path);
        Some(clean_path(&format!("{folder}{state}")))
    })
}
