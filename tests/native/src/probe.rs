//! Asks a mock provider for one plan, in the form in which `mock-providers/measure/plans/` asks the real one.

use planpad_core::address::{Mode, ProviderSource};
use planpad_core::diagnostic::Diagnostic;
use planpad_core::provider::{PlanRequest, Registry, Target, World};
use planpad_core::schema::Block;
use planpad_core::value::json::{read_typed, to_text};
use planpad_core::value::{PathStep, Value};
use serde_json::{Value as Json, json};

use crate::{Engine, Outcome};

/// Stands for an unknown in the JSON of a planned object.
const UNKNOWN: &str = "<unknown>";

impl Engine {
    /// `probe` has `provider`, `settings`, `type`, `prior` and `config`. The answer has `error`, or else `planned`,
    /// `replacing` and `doubt`.
    pub fn probe(&mut self, probe: &Json) -> Outcome<Json> {
        let (mocks, source) =
            (self.mocks.clone(), ProviderSource::implied(probe["provider"].as_str().unwrap_or_default()));
        let provider = self.with_tables(|_| mocks.find(&source))?.ok_or("there is no such provider")?;
        let type_name = probe["type"].as_str().unwrap_or_default();
        let schema = provider.schema(Mode::Managed, type_name).ok_or("there is no such type")?;
        let provider_config = &read(&probe["settings"], &provider.config_schema().block)?;
        let (prior, config) = (&read(&probe["prior"], &schema.block)?, &read(&probe["config"], &schema.block)?);
        let world = &World::new(Default::default(), 0, String::new());
        let request = PlanRequest { world, prior, config, proposed: &schema.block.proposed(prior, config) };
        let reply = provider.plan(Target { type_name, provider_config }, request);
        let Some(planned) = reply.value else {
            return Ok(json!({ "error": reply.problems.first().map(|problem| {
 let worded = Diagnostic::error(None, problem.headline.clone());
 format!("{}: {}", worded.summary, problem.detail) }) }));
        };
        let step = |step: &PathStep| match step {
            PathStep::Attribute(name) | PathStep::Key(name) => json!(**name),
            PathStep::Index(at) => json!(at),
        };
        let replacing: Vec<Json> = planned.replace_paths.iter().map(|path| path.iter().map(step).collect()).collect();
        let doubt = provider.doubt(type_name, prior, config, &planned.value);
        Ok(json!({ "planned": written(&planned.value)?, "replacing": replacing, "doubt": doubt }))
    }
}

fn read(json: &Json, block: &Block) -> Outcome<Value> {
    let value = read_typed(json, block.ty()).map_err(|problem| problem.to_string())?;
    Ok(if value.is_null() { value } else { block.with_absent_blocks(&value) })
}

fn written(value: &Value) -> Outcome<Json> {
    Ok(match value.as_mapping() {
        _ if !value.is_known() => json!(UNKNOWN),
        _ if value.is_wholly_known() => serde_json::from_str(&to_text(value))?,
        Some(mapping) => {
            mapping.iter().map(|(name, inner)| Ok((name.to_string(), written(inner)?))).collect::<Outcome<_>>()?
        }
        None => value.children().iter().map(written).collect::<Outcome<_>>()?,
    })
}
