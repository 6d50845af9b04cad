//! A whole plan as `tofu show -json` prints it.

use planpad_language::address::{Mode, ResourceInstance};
use planpad_language::dialect::{Switch, Switches};
use planpad_language::order::Order;
use planpad_language::state::Object;
use planpad_language::state::fields::Fields;
use planpad_language::value::json::{write_array, write_object, write_string, write_type};
use planpad_language::value::{Path, Type, Value};

use super::change::moved_from;
use super::json::{self, ModuleTree, write_known};
use super::marks::for_plan;
use super::state_json::write_state;
use crate::plan::{Action, Change, OutputChange, Plan, PlanMode, Reason};

/// `relevant` is all that [`Plan::relevant`] could hold, and `configuration` is the text of that section.
pub fn plan_json(plan: &Plan, relevant: &[(ResourceInstance, Path)], configuration: Option<&str>) -> String {
    let is_listed = |change: &&Change| match change.address.resource.mode {
        Mode::Data => change.action != Action::Delete,
        Mode::Ephemeral => plan.dialect.has(Switch::EphemeralChanges),
        _ => true,
    };
    let named = |change| Named::new(change, plan);
    let changes: Vec<Named> = plan.changes.iter().filter(is_listed).map(named).collect();
    let is_drift = |change: &&Change| change.action != Action::NoOp || plan.mode == PlanMode::RefreshOnly;
    let drift: Vec<Named> = plan.drift.iter().filter(is_drift).map(named).collect();

    let mut out = String::with_capacity(1024 * (1 + changes.len()));
    let mut fields = Fields::open(&mut out);
    fields.text("format_version", "1.2");
    fields.text("terraform_version", plan.dialect.version());
    if !plan.variables.is_empty() {
        let mut variables: Vec<_> = plan.variables.iter().map(|(name, value)| (&**name, value)).collect();
        variables.order_by_key(|(name, _)| *name);
        write_object(variables, fields.key("variables"), |value, out| {
            write_object([("value", value)], out, write_known)
        });
    }
    write_planned_values(plan, &changes, fields.key("planned_values"));
    for (key, list) in [("resource_drift", &drift), ("resource_changes", &changes)] {
        if !list.is_empty() {
            write_array(list, fields.key(key), write_resource_change);
        }
    }
    if !plan.outputs.is_empty() {
        let outputs = plan.outputs.iter().map(|output| (&output.name, output));
        write_object(outputs, fields.key("output_changes"), write_output_change);
    }
    if !plan.invocations.is_empty() {
        super::invocations::write_json(plan, fields.key("action_invocations"));
    }
    if !plan.prior.is_empty() {
        // The results of the last run's conditions are stale once a plan has begun.
        write_state(&plan.prior, &[], fields.key("prior_state"));
    }
    if let Some(configuration) = configuration {
        fields.key("configuration").push_str(configuration);
    }
    if !relevant.is_empty() {
        write_relevant(relevant, fields.key("relevant_attributes"));
    }
    if !plan.checks.is_empty() {
        json::write_checks(&plan.checks, fields.key("checks"));
    }
    fields.text_if_any("timestamp", &plan.timestamp);
    if plan.dialect.has(Switch::ApplyablePlans) {
        fields.flag("applyable", plan.is_applyable());
        fields.flag("complete", !plan.is_targeted);
    }
    fields.flag("errored", false);
    fields.close();
    out
}

/// A change with the texts that are needed more than once.
struct Named<'a> {
    change: &'a Change,
    address: String,
    provider: String,
    /// The object before the change, if it has an identity that the dialect shows.
    identified: Option<&'a Object>,
    switches: Switches,
}

impl<'a> Named<'a> {
    fn new(change: &'a Change, plan: &'a Plan) -> Named<'a> {
        let dialect = plan.dialect;
        let shows_identity = change.deposed.is_none() && dialect.has(Switch::ResourceIdentity);
        let stored = shows_identity.then(|| plan.prior.instances.get(&change.address)?.current.as_ref()).flatten();
        Named {
            change,
            switches: dialect.into(),
            identified: stored.filter(|object| object.identity().is_some()),
            address: change.address.text(),
            provider: change.provider.source.spelled_in(dialect).to_string(),
        }
    }

    /// The same, if the change keeps that object.
    fn kept(&self) -> Option<&'a Object> {
        self.identified.filter(|_| matches!(self.change.action, Action::NoOp | Action::Update))
    }
}

fn write_planned_values(plan: &Plan, changes: &[Named], out: &mut String) {
    let mut fields = Fields::open(out);
    let mut outputs = plan.outputs.iter().filter(|output| output.action != Action::Delete).peekable();
    if outputs.peek().is_some() {
        write_object(outputs.map(|output| (&output.name, output)), fields.key("outputs"), |output, out| {
            let mut fields = Fields::open(out);
            fields.flag("sensitive", output.sensitive);
            if output.after.is_wholly_known() {
                write_type(&output.after.ty(), fields.key("type"));
                write_known(&output.after, fields.key("value"));
            }
            fields.close();
        });
    }
    let stays = |named: &&Named| named.change.deposed.is_none() && named.change.action != Action::Delete;
    let mut staying: Vec<&Named> = changes.iter().filter(stays).collect();
    staying.order_by_key(|named| &named.address);
    let mut tree = ModuleTree::new();
    staying.into_iter().for_each(|named| tree.add(&named.change.address.module, named));
    tree.write("", fields.key("root_module"), &|named: &&Named, out| {
        let Named { change, address, provider, .. } = named;
        let mut fields = Fields::open(out);
        fields.text("address", address);
        json::write_identity(&change.address, provider, &mut fields);
        fields.number("schema_version", change.schema.version);
        let [_, after] = sides(change);
        if after.children().iter().any(Value::is_known) {
            write_known(&after, fields.key("values"));
        }
        json::write_sensitivity(&after, fields.key("sensitive_values"));
        json::write_stored_identity(named.kept(), &mut fields);
        fields.close();
    });
    fields.close();
}

fn write_resource_change(named: &Named, out: &mut String) {
    let Named { change, address, provider, identified, switches } = named;
    let mut fields = Fields::open(out);
    fields.text("address", address);
    if let Some(from) = moved_from(change) {
        fields.text("previous_address", &from.to_string());
    }
    fields.text_if_any("module_address", &change.address.module.to_string());
    json::write_identity(&change.address, provider, &mut fields);
    fields.text_if_any("deposed", change.deposed.as_deref().unwrap_or_default());

    let mut inner = Fields::open(fields.key("change"));
    let is_ephemeral = change.address.resource.mode == Mode::Ephemeral;
    inner.key("actions").push_str(if is_ephemeral { r#"["open"]"# } else { actions(change.action) });
    let [before, after] = sides(change).map(|side| for_plan(&change.schema.block, &side, *switches));
    write_sides(&before, &after, "{}", &mut inner);
    json::write_sensitivity(&before, inner.key("before_sensitive"));
    json::write_sensitivity(&after, inner.key("after_sensitive"));
    if !change.replace_paths.is_empty() {
        write_array(&change.replace_paths, inner.key("replace_paths"), |path, out| json::write_path(path, out));
    }
    if let Some(identity) = &change.import_identity {
        // What the block gives may be only a part of the identity.
        write_object([("identity", identity)], inner.key("importing"), |given, out| {
            match identified.and_then(Object::identity) {
                Some(whole) => out.push_str(&whole.to_string()),
                None => write_known(given, out),
            }
        });
    } else if let Some(id) = &change.importing {
        write_object([("id", &**id)], inner.key("importing"), write_string);
    }
    inner.text_if_any("generated_config", change.generated_config.as_deref().unwrap_or_default());
    for (key, object) in [("before_identity", *identified), ("after_identity", named.kept())] {
        if let Some(identity) = object.and_then(Object::identity) {
            inner.key(key).push_str(&identity.to_string());
        }
    }
    inner.close();

    fields.text_if_any("action_reason", change.reason.map_or("", reason_name));
    fields.close();
}

fn write_output_change(output: &OutputChange, out: &mut String) {
    let mut fields = Fields::open(out);
    fields.key("actions").push_str(actions(output.action));
    write_sides(&output.before, &output.after, "false", &mut fields);
    fields.flag("before_sensitive", output.sensitive);
    fields.flag("after_sensitive", output.sensitive);
    fields.close();
}

/// The values of an ephemeral resource never reach a plan.
fn sides(change: &Change) -> [Value; 2] {
    let is_ephemeral = change.address.resource.mode == Mode::Ephemeral;
    [&change.before, &change.after].map(|side| if is_ephemeral { Value::null(Type::Dynamic) } else { side.clone() })
}

fn actions(action: Action) -> &'static str {
    match action {
        Action::NoOp => r#"["no-op"]"#,
        Action::Read => r#"["read"]"#,
        Action::Invoke => r#"["invoke"]"#,
        Action::Create => r#"["create"]"#,
        Action::Update => r#"["update"]"#,
        Action::Forget => r#"["forget"]"#,
        Action::CreateThenDelete => r#"["create","delete"]"#,
        Action::DeleteThenCreate => r#"["delete","create"]"#,
        Action::Delete => r#"["delete"]"#,
    }
}

fn write_sides(before: &Value, after: &Value, if_wholly_known: &str, fields: &mut Fields) {
    write_known(before, fields.key("before"));
    if after.is_known() {
        write_known(after, fields.key("after"));
    }
    match after.is_wholly_known() {
        true => fields.key("after_unknown").push_str(if_wholly_known),
        false => json::write_unknowns(after, fields.key("after_unknown")),
    }
}

fn write_relevant(relevant: &[(ResourceInstance, Path)], out: &mut String) {
    let mut relevant: Vec<_> = relevant.iter().map(|(address, path)| (address.text(), path)).collect();
    relevant.order();
    write_array(relevant, out, |(address, path), out| {
        let mut fields = Fields::open(out);
        fields.text("resource", &address);
        json::write_path(path, fields.key("attribute"));
        fields.close();
    });
}

/// The reason's name in the `action_reason` field.
pub fn reason_name(reason: Reason) -> &'static str {
    match reason {
        Reason::ReplaceBecauseTainted => "replace_because_tainted",
        Reason::ReplaceByRequest => "replace_by_request",
        Reason::ReplaceByTriggers => "replace_by_triggers",
        Reason::ReplaceBecauseCannotUpdate => "replace_because_cannot_update",
        Reason::DeleteBecauseNoResourceConfig => "delete_because_no_resource_config",
        Reason::DeleteBecauseWrongRepetition => "delete_because_wrong_repetition",
        Reason::DeleteBecauseCountIndex => "delete_because_count_index",
        Reason::DeleteBecauseEachKey => "delete_because_each_key",
        Reason::DeleteBecauseEnabledFalse => "delete_because_enabled_false",
        Reason::DeleteBecauseNoModule => "delete_because_no_module",
        Reason::DeleteBecauseNoMoveTarget => "delete_because_no_move_target",
        Reason::ReadBecauseConfigUnknown => "read_because_config_unknown",
        Reason::ReadBecauseDependencyPending => "read_because_dependency_pending",
        Reason::ReadBecauseCheckNested => "read_because_check_nested",
    }
}
