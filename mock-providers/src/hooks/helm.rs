//! What the Helm provider learns from a chart that is in the workspace. It loads the chart while it plans.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::value::Value;

use super::{CloudHooks, Outcome};
use crate::disk;
use crate::object::Object;
use crate::provider::Context;

pub const HOOKS: CloudHooks = CloudHooks { from_files: with_chart_version, ..CloudHooks::PLAIN };

/// The version of a chart in a repository stays as it is written, or unknown.
fn with_chart_version(cx: Context, world: &World, config: &Value, planned: Value) -> Outcome {
    let Some(chart) = config.optional_text("chart").filter(|_| config.text("repository").is_empty()) else {
        return Ok(planned);
    };
    // Helm 3 reports what Helm 2 passes over, and it is the one that is built on the plugin framework.
    let is_strict = !cx.kind.sdk;
    let Ok(description) = disk::read(&world.files, &format!("{chart}/Chart.yaml")) else {
        let is_missing = chart.starts_with('.') && disk::read(&world.files, chart).is_err();
        let detail = format!("The workspace has no chart in `{chart}`.");
        return if is_missing && is_strict {
            Err(Problem::error(Code::ErrorLocatingChart, detail))
        } else {
            Ok(planned)
        };
    };
    let description = String::from_utf8_lossy(description);
    let Some(version) = description.lines().find_map(version_in) else { return Ok(planned) };
    let written = config.text("version");
    if is_strict && !written.is_empty() && written.trim_start_matches('v') != version.trim_start_matches('v') {
        let detail = format!("The chart in `{chart}` has the version `{version}`, and `version` is `{written}`.");
        return Err(Problem::error(Code::PlannedVersionIsDifferent, detail));
    }
    let is_left_out = config.get("version").is_some_and(Value::is_null);
    Ok(if is_left_out || !is_strict && !written.is_empty() {
        planned.with_texts([("version", version)])
    } else {
        planned
    })
}

/// The value of a line such as `version: "1.2.3" # the chart's own`.
fn version_in(line: &str) -> Option<&str> {
    let value = line.strip_prefix("version:")?.split_whitespace().next()?;
    Some(value.trim_matches(['"', '\'']))
}
