//! The provider that is built into OpenTofu. It does not use the plugin framework, so it plans and checks by hand.
//!
//! OpenTofu: internal/builtin/providers/tf

use planpad_language::diagnostic::Code;
use planpad_language::provider::{PlanRequest, Planned, Problem, World};
use planpad_language::schema::edit_attributes;
use planpad_language::value::json::{self, Json};
use planpad_language::value::{PathStep, Type, Value, convert};

use crate::hooks::{LocalHooks, Outcome};
use crate::model::Kind;
use crate::object::Object;
use crate::provider::Context;
use crate::{disk, encoding};

const BACKENDS: [&str; 13] =
    ["azurerm", "cloud", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oss", "pg", "remote", "s3"];

/// The hook `terraform.NAME`.
pub fn hooks(name: &str) -> Option<LocalHooks> {
    Some(match name {
        "data" => LocalHooks {
            validate: validate_data,
            plan: plan_data,
            create: apply_data,
            update: |world, request| apply_data(world, request.planned),
            import: |_, empty, id| Ok(empty.with_texts([("id", id)])),
            adopt: adopt_null_resource,
            ..LocalHooks::PLAIN
        },
        "remote_state" => LocalHooks {
            validate: validate_remote_state,
            remarks: |config| (!is_local(config.text("backend"))).then(invented_outputs).into_iter().collect(),
            amend: Some(|_, edited| edited),
            create_fuel: |world, config| local_path(config).map_or(0, |path| disk::size(&world.files, &path)),
            ..LocalHooks::creating(read_remote_state)
        },
        _ => return None,
    })
}

fn validate_data(_: &Kind, config: &Value) -> Vec<Problem> {
    let written = ["id", "output"].into_iter().filter(|name| config.get(name).is_some_and(|value| !value.is_null()));
    let refuse = |name| {
        let detail = format!("The provider decides the value of `{name}`. Remove this argument.");
        Problem::error(Code::AttributeIsReadOnly.with(&[&name]), detail).at_attribute(name)
    };
    written.map(refuse).collect()
}

fn plan_data(_: Context, PlanRequest { prior, proposed, .. }: PlanRequest) -> Outcome<Planned> {
    let changes = |name| !prior.get(name).zip(proposed.get(name)).is_some_and(|(old, new)| old.same(new));
    let is_new = changes("triggers_replace");
    let value = edit_attributes(proposed, |name, _| match (&**name, proposed.get("input")?) {
        ("id", _) if is_new => Some(Value::unknown(Type::String).not_null()),
        ("output", input) if is_new && input.is_null() => Some(input.clone()),
        ("output", input) if is_new || changes("input") => Some(Value::unknown(input.ty())),
        _ => None,
    });
    let replace_paths = (is_new && !prior.is_null()).then(|| vec![PathStep::Attribute("triggers_replace".into())]);
    Ok(Planned { value, replace_paths: replace_paths.into_iter().collect(), legacy: false })
}

fn apply_data(world: &mut World, planned: &Value) -> Outcome {
    Ok(edit_attributes(planned, |name, value| match &**name {
        "output" if !value.is_known() => planned.get("input").cloned(),
        "id" if !value.is_known() => Some(Value::string(encoding::random_uuid(world))),
        _ => None,
    }))
}

fn adopt_null_resource(empty: &Value, from_type: &str, object: &Value) -> Outcome {
    if from_type != "null_resource" {
        let headline = Code::UnsupportedMoveToTerraformData.with(&[&from_type]);
        return Err(Problem::error(headline, format!("A `terraform_data` cannot take over a `{from_type}`.")));
    }
    let triggers = object.get("triggers").and_then(Value::as_mapping).map(|triggers| {
        let texts = triggers.values().iter().map(|value| convert(value, &Type::String).unwrap_or(value.clone()));
        ("triggers_replace", Value::object_of(triggers.keys().clone(), texts.collect()))
    });
    Ok(empty.with(triggers).with_texts(object.optional_text("id").map(|id| ("id", id))))
}

fn validate_remote_state(_: &Kind, config: &Value) -> Vec<Problem> {
    let is_keyed = |name| {
        config.get(name).is_none_or(|value| matches!(value.ty(), Type::Dynamic | Type::Object(_) | Type::Map(_)))
    };
    let mut problems = Vec::new();
    match config.optional_text("backend") {
        Some(backend) if !is_local(backend) && !BACKENDS.contains(&backend) => {
            let detail = format!("There is no such backend. There are `{}`.", BACKENDS.join("`, `"));
            problems.push(invalid_backend("backend", detail));
        }
        _ if !is_keyed("config") => problems.push(invalid_backend("config", "`config` must be an object.".into())),
        Some(backend) if is_local(backend) => problems.extend(local_settings(config).err()),
        _ => {}
    }
    if !is_keyed("defaults") {
        problems
            .push(Problem::error(Code::InvalidDefaultValues, "`defaults` must be an object.").at_attribute("defaults"));
    }
    problems
}

#[inline(never)]
fn read_remote_state(world: &mut World, config: &Value) -> Outcome {
    let backend = config.text("backend");
    if !is_local(backend) {
        // The engine has looked for a root module that keeps its state there, and makes up the outputs that are used.
        let defaults = config.get("defaults").filter(|defaults| defaults.as_mapping().is_some());
        return Ok(config.with([("outputs", defaults.cloned().unwrap_or_else(|| Value::object::<&str>([])))]));
    }
    let path = local_path(config)?;
    let missing = |detail| Problem::error(Code::UnableToFindRemoteState, detail).at_attribute("workspace");
    let content = disk::read(&world.files, &path).map_err(missing)?;
    if content.is_empty() {
        return Err(missing(format!("`{path}` is empty.")));
    }
    let stored = read_outputs(content).ok_or_else(|| {
        Problem::error(Code::UnsupportedStateFileFormat, format!("`{path}` is not a state file of version 4."))
    })?;
    let defaults = config.get("defaults").and_then(Value::as_mapping).into_iter().flat_map(|defaults| defaults.iter());
    let outputs = defaults.map(|(name, value)| (name.to_string(), value.clone())).chain(stored);
    Ok(config.with([("outputs", Value::object(outputs))]))
}

fn invented_outputs() -> Problem {
    let detail = "No root module that was applied here keeps its state in this place, so its outputs are made up to fit \
                  their uses. Apply that root module, or set `outputs` in the Cloud tab, under Data sources.";
    Problem::advice(Code::InventedData, detail)
}

fn local_path(config: &Value) -> Outcome<String> {
    let settings = local_settings(config)?;
    Ok(match (settings.optional_text("path"), config.text("workspace")) {
        (Some(path), "" | "default") => path.to_owned(),
        (None, "" | "default") => "terraform.tfstate".to_owned(),
        (_, workspace) => {
            let folder = settings.optional_text("workspace_dir").unwrap_or("terraform.tfstate.d");
            format!("{folder}/{workspace}/terraform.tfstate")
        }
    })
}

/// Outputs lose their sensitivity on the way.
fn read_outputs(content: &[u8]) -> Option<Vec<(String, Value)>> {
    let state: Json = serde_json::from_slice(content).ok().filter(|state: &Json| state["version"] == 4)?;
    let outputs = state["outputs"].as_object().into_iter().flatten();
    outputs.map(|(name, output)| Some((name.clone(), json::read_typed(output, &Type::Dynamic).ok()?))).collect()
}

/// The `config` argument as the local backend takes it, or an empty object while it is unknown.
fn local_settings(config: &Value) -> Outcome {
    let given = config.get("config").filter(|given| given.is_wholly_known()).and_then(Value::as_mapping);
    let settings = given.into_iter().flat_map(|given| given.iter()).map(|(name, value)| {
        let headline = match &**name {
            "path" => Code::InvalidLocalStateFilePath,
            "workspace_dir" => Code::InvalidLocalWorkspaceDirectoryPath,
            _ => {
                let detail = format!("The local backend takes `path` and `workspace_dir`, but not `{name}`.");
                return Err(invalid_backend("config", detail));
            }
        };
        match convert(value, &Type::String) {
            Ok(text) if text.as_str() == Some("") => {
                Err(Problem::error(headline, format!("`{name}` cannot be empty.")))
            }
            Ok(text) => Ok((name.clone(), text)),
            Err(_) => Err(invalid_backend("config", format!("`{name}` must be a string."))),
        }
    });
    Ok(Value::object(settings.collect::<Outcome<Vec<_>>>()?))
}

fn is_local(backend: &str) -> bool {
    matches!(backend, "local" | "_local")
}

fn invalid_backend(attribute: &str, detail: String) -> Problem {
    Problem::error(Code::InvalidBackendConfiguration, detail).at_attribute(attribute)
}
