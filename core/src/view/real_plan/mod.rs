//! Reads a plan that the real tool printed with `show -json`, into the entries that the diff view draws.
//!
//! Invariants: nothing that the plan marks as sensitive is in the answer. No change is dropped in silence: what cannot
//! be drawn is listed or counted.

mod invocations;
mod shape;
mod values;

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Address, InstanceKey, ModulePath, ProviderInstance, ProviderSource, ResourceInstance};
use planpad_language::dialect::Dialect;
use planpad_language::provider::Registry;
use planpad_language::schema::{Schema, Trust};
use planpad_language::source::{Files, Sources};
use planpad_language::value::Value;
use planpad_language::value::json::Json;
use planpad_planner::plan::{Action, Change, OutputChange, Plan, PlanMode, Reason};
use planpad_planner::render::{self, Totals};
use serde::Serialize;

use super::PlanEntry;

/// A real plan, or why the text is not one.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum RealPlanReading {
    Plan(RealPlan),
    Refusal(String),
}

/// A plan that Planpad did not make. Every entry has its `lines`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RealPlan {
    /// Of the tool that made it. The format does not say which tool that was.
    version: String,
    entries: Vec<PlanEntry>,
    totals: Totals,
    /// A sentence for each thing that the entries do not show. With any, they are not the whole plan.
    gaps: Vec<String>,
}

const REASONS: [Reason; 14] = [
    Reason::ReplaceBecauseTainted,
    Reason::ReplaceByRequest,
    Reason::ReplaceByTriggers,
    Reason::ReplaceBecauseCannotUpdate,
    Reason::DeleteBecauseNoResourceConfig,
    Reason::DeleteBecauseWrongRepetition,
    Reason::DeleteBecauseCountIndex,
    Reason::DeleteBecauseEachKey,
    Reason::DeleteBecauseEnabledFalse,
    Reason::DeleteBecauseNoModule,
    Reason::DeleteBecauseNoMoveTarget,
    Reason::ReadBecauseConfigUnknown,
    Reason::ReadBecauseDependencyPending,
    Reason::ReadBecauseCheckNested,
];

/// The providers of `registry` only say which lists are sets or blocks. Every value comes from `text`.
pub fn read_real_plan(text: &str, registry: &dyn Registry) -> RealPlanReading {
    read(text, registry).map_or_else(RealPlanReading::Refusal, RealPlanReading::Plan)
}

fn read(text: &str, registry: &dyn Registry) -> Result<RealPlan, String> {
    let json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|problem| format!("it is not whole JSON ({problem})"))?;
    check_format(&json)?;
    let mut reader = Reader { registry, sources: Sources::new(&Files::new()), gaps: gaps(&json) };
    // Only Terraform says whether a plan can be applied.
    let dialect = if json["applyable"].is_null() { Dialect::OpenTofu } else { Dialect::Terraform };
    let mut plan = Plan {
        dialect,
        changes: reader.changes(&json["resource_changes"])?,
        drift: reader.changes(&json["resource_drift"])?,
        outputs: outputs(&json["output_changes"])?,
        ..Plan::default()
    };
    for relevant in items(&json["relevant_attributes"]) {
        if let Ok(address) = reader.address(&relevant["resource"]) {
            plan.relevant.push((address, values::path(&relevant["attribute"])));
        }
    }
    // The format has no mode, but only a refresh-only plan lists no resource at all and still has drift.
    if plan.changes.is_empty() {
        plan.mode = PlanMode::RefreshOnly;
    }
    let drift = render::shown_drift(&plan).into_iter().map(|at| &plan.drift[at]);
    let drift =
        drift.map(|change| PlanEntry::of_change(change, true, dialect).with_lines(render::drift_lines(&plan, change)));
    let changes = plan.changes.iter().filter(|change| render::is_shown(change));
    let changes = changes
        .map(|change| PlanEntry::of_change(change, false, dialect).with_lines(render::change_lines(change, dialect)));
    let outputs = plan
        .outputs
        .iter()
        .filter_map(|change| Some(PlanEntry::of_output(change)?.with_lines(render::output_lines(change, dialect))));
    let invocations = reader.invocations(&json["action_invocations"], dialect)?;
    Ok(RealPlan {
        version: json["terraform_version"].as_str().unwrap_or_default().to_owned(),
        totals: Totals { invoke: invocations.len(), ..render::totals(&plan) },
        entries: drift.chain(changes).chain(invocations).chain(outputs).collect(),
        gaps: reader.gaps,
    })
}

fn check_format(json: &Json) -> Result<(), String> {
    let is_plan = ["planned_values", "resource_changes"].iter().any(|key| json.get(key).is_some());
    match json["format_version"].as_str() {
        Some(_) if !is_plan && json.get("values").is_some() => {
            Err("it shows a state. Give `show -json` the file that `plan -out=tfplan` wrote".to_owned())
        }
        Some(version) if is_plan && matches!(version.split('.').next(), Some("0" | "1")) => Ok(()),
        Some(version) if is_plan => Err(format!("its format is version {version}, and Planpad reads version 1")),
        _ => Err("it is not the output of `show -json` for a plan".to_owned()),
    }
}

fn gaps(json: &Json) -> Vec<String> {
    let mut gaps = Vec::new();
    if json["errored"] == true {
        gaps.push("Planning stopped at an error, so this is only a part of the plan.".to_owned());
    }
    let deferred = items(&json["deferred_changes"]).len();
    if deferred > 0 {
        gaps.push(format!(
            "It also has changes that are put off to a later plan ({deferred}), which are not shown here."
        ));
    }
    gaps
}

struct Reader<'a> {
    registry: &'a dyn Registry,
    sources: Sources,
    gaps: Vec<String>,
}

impl Reader<'_> {
    fn changes(&mut self, list: &Json) -> Result<Vec<Change>, String> {
        if !list.is_array() && !list.is_null() {
            return Err("its changes are not a list".to_owned());
        }
        items(list).iter().filter_map(|item| self.change(item).transpose()).collect()
    }

    /// `None` for what has no entry.
    fn change(&mut self, item: &Json) -> Result<Option<Change>, String> {
        let (address, change) = (self.address(&item["address"])?, &item["change"]);
        let Some(action) = action(&change["actions"]) else {
            // An ephemeral resource is only opened, which no plan's text shows either.
            if item["mode"] != "ephemeral" {
                self.gaps
                    .push(format!("`{address}` has the actions `{}`, which Planpad cannot show.", change["actions"]));
            }
            return Ok(None);
        };
        let moved_from = item.get("previous_address").map(|from| self.address(from)).transpose()?;
        let importing = change.get("importing").filter(|importing| !importing.is_null());
        let [before, after] = values::sides(change).map_err(|problem| format!("`{address}` {problem}"))?;
        let is_drawn = action != Action::NoOp || moved_from.is_some() || importing.is_some();
        Ok(Some(Change {
            moved_from,
            deposed: item["deposed"].as_str().map(Rc::from),
            reason: REASONS.into_iter().find(|&reason| item["action_reason"] == render::reason_name(reason)),
            replace_paths: items(&change["replace_paths"]).iter().map(values::path).collect(),
            importing: importing.map(|importing| importing["id"].as_str().unwrap_or("its identity").into()),
            generated_config: change["generated_config"].as_str().map(str::to_owned),
            ..self.plain_change(item, &address, action, [before, after], is_drawn)
        }))
    }

    /// A change with a schema that fits its values. Only one that `is_drawn` is worth loading its provider for.
    fn plain_change(
        &self,
        item: &Json,
        address: &ResourceInstance,
        action: Action,
        [before, after]: [Value; 2],
        is_drawn: bool,
    ) -> Change {
        let source = provider_source(item["provider_name"].as_str().unwrap_or_default());
        let provider = is_drawn.then(|| self.registry.find(&source)).flatten();
        let known = provider.and_then(|provider| provider.schema(address.resource.mode, &address.resource.type_name));
        let block = shape::block(&[&before, &after], known.as_ref().map(|schema| &schema.block));
        let provider = ProviderInstance { module: ModulePath::default(), source, alias: None, key: InstanceKey::None };
        let schema = Rc::new(Schema { version: 0, block, trust: Trust::NoSchema });
        Change::new(address, provider, schema, action, before, after)
    }

    fn address(&self, text: &Json) -> Result<ResourceInstance, String> {
        let source = self.sources.add("<address>", text.as_str().unwrap_or_default().as_bytes().into());
        let address = Address::parse(&source).ok().and_then(|address| address.instance());
        address.ok_or_else(|| format!("`{text}` is not the address of a resource"))
    }
}

fn outputs(changes: &Json) -> Result<Vec<OutputChange>, String> {
    let by_name: BTreeMap<&String, &Json> = changes.as_object().into_iter().flatten().collect();
    let output = |(name, change): (&String, &Json)| {
        let [before, after] = values::sides(change).map_err(|problem| format!("the output `{name}` {problem}"))?;
        Ok(OutputChange {
            name: name.as_str().into(),
            action: action(&change["actions"]).unwrap_or(Action::Update),
            sensitive: before.deep_marks().is_sensitive() || after.deep_marks().is_sensitive(),
            before: before.unmarked_deep(),
            after: after.unmarked_deep(),
        })
    };
    by_name.into_iter().map(output).collect()
}

fn action(actions: &Json) -> Option<Action> {
    let words: Vec<&str> = items(actions).iter().map(Json::as_str).collect::<Option<_>>()?;
    Some(match words[..] {
        ["no-op"] => Action::NoOp,
        ["read"] => Action::Read,
        ["create"] => Action::Create,
        ["update"] => Action::Update,
        ["forget"] => Action::Forget,
        ["create", "delete"] => Action::CreateThenDelete,
        ["delete", "create"] => Action::DeleteThenCreate,
        ["delete"] => Action::Delete,
        _ => return None,
    })
}

/// Both registries have the same providers under the same names.
fn provider_source(name: &str) -> ProviderSource {
    match name.split('/').collect::<Vec<_>>()[..] {
        ["registry.terraform.io" | "registry.opentofu.org", namespace, name] => {
            ProviderSource { namespace: namespace.into(), ..ProviderSource::implied(name) }
        }
        [host, namespace, name] => ProviderSource { host: host.into(), namespace: namespace.into(), name: name.into() },
        _ => ProviderSource::implied(name),
    }
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}
