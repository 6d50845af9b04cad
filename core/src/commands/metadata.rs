//! `version` and `metadata functions`: what the engine can say about itself.

use std::collections::BTreeMap;

use planpad_language::diagnostic::Diagnostic;
use planpad_language::functions;
use planpad_language::state::fields::Fields;
use planpad_language::value::json::write_object;
use planpad_planner::render;

use super::flags::Flags;
use super::{Run, providers};

/// With `-json`, also the versions that the configuration's mocks follow.
pub fn version(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let planpad = env!("CARGO_PKG_VERSION");
    let (dialect, followed) = (run.cx.dialect, run.cx.dialect.version());
    if !flags.is_on("json") {
        run.text = format!("Planpad {planpad}, following {dialect} v{followed}\n");
        return Ok(());
    }
    let program = run.load(flags).program;
    // As OpenTofu's does, this answers whatever is wrong with the configuration.
    run.diagnostics.clear();
    let selections: BTreeMap<_, _> = providers::required_by(&program.config)
        .filter(|source| &*source.namespace != "builtin")
        .filter_map(|source| {
            Some((source.spelled_in(dialect).to_string(), run.registry.find(&source)?.version().to_owned()))
        })
        .filter(|(_, version)| !version.is_empty())
        .collect();
    let json = format!(
        r#"{{"terraform_version":"{followed}","planpad_version":"{planpad}","platform":"js_wasm","provider_selections":{}}}"#,
        serde_json::to_string(&selections).unwrap_or_default()
    );
    run.text = render::indented(&json) + "\n";
    Ok(())
}

/// Lists each function twice, as OpenTofu does: by its plain name, and under `core::`.
pub fn functions(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_json("metadata functions")?;
    let by_name: BTreeMap<_, _> = functions::in_dialect(run.cx.dialect)
        // `type` exists only in the console, and the other two only to say that they were removed.
        .filter(|function| !matches!(function.name, "type" | "list" | "map"))
        .flat_map(|function| ["", "core::"].map(|prefix| (format!("{prefix}{}", function.name), function)))
        .collect();
    let mut fields = Fields::open(&mut run.text);
    fields.text("format_version", "1.0");
    write_object(by_name, fields.key("function_signatures"), render::write_signature);
    fields.close();
    run.text.push('\n');
    Ok(())
}
