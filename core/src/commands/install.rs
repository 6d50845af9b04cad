//! `init` and `get`. The engine only says which modules are missing: `wasm/js/download/` gets them, and asks again.

use planpad_language::config;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::order::Order;

use super::flags::Flags;
use super::{Run, test};

const NOTHING_TO_INSTALL: &str = "The workspace has every module that is called, and Planpad's providers are built in.";

/// Succeeds whatever the configuration is, unless its flags for the backend are wrong or its providers' constraints conflict.
pub fn init(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let (inputs, mut found) = (run.inputs(flags), Vec::new());
    let loaded = config::load(&run.cx, run.cache, &**run.registry, &inputs, &mut found);
    super::backend::configure(run, flags, loaded.backend_type.as_deref())?;
    if run.has_errors() {
        return Ok(());
    }
    if flags.is_off("get") {
        say(run, "No modules were looked for, and Planpad's providers are built in.");
        return Ok(());
    }
    // Providers come after all modules, as in the real tools.
    let has_all = loaded.config.missing_modules.is_empty();
    let is_reported =
        |code| code == Code::RemoteModuleIsNotAvailable || code == Code::ProviderVersionConstraintsConflict && has_all;
    run.diagnostics.extend(found.into_iter().filter(|diagnostic| is_reported(diagnostic.code)));
    for missing in &loaded.config.missing_modules {
        say(run, &format!("- {} is not installed", missing.key));
    }
    run.missing_modules = loaded.config.missing_modules;
    if run.missing_modules.is_empty() && !run.has_errors() {
        say(run, NOTHING_TO_INSTALL);
    }
    Ok(())
}

/// Says where each module is, as OpenTofu does when it first finds them.
pub fn get(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let program = run.load_before_init(flags).program;
    let suite = test::suite(run, flags);
    let mut roots = vec![(Vec::new(), &program.config)];
    for file in &suite.files {
        let runs = file.runs.iter().filter_map(|block| Some((&block.name, suite.config_of(block)?)));
        roots.extend(runs.map(|(name, config)| (vec![file.module_name(), name.to_string()], config)));
    }
    for (prefix, config) in roots {
        let key =
            |path: &[std::rc::Rc<str>]| prefix.iter().cloned().chain(path.iter().map(ToString::to_string)).collect();
        let mut modules: Vec<(Vec<String>, _)> =
            config.modules.iter().map(|node| (key(&node.path.0), &node.module.folder)).collect();
        modules.order();
        for (key, folder) in modules.iter().filter(|(key, _)| !key.is_empty()) {
            say(run, &format!("- {} in {folder}", key.join(".")));
        }
    }
    Ok(())
}

fn say(run: &mut Run, line: &str) {
    run.text += &format!("{line}\n");
    run.stream.send("output", line, |_| {});
}
