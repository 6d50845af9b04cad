//! `providers` and `providers schema`: which providers a workspace requires, and what their blocks hold.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::address::ProviderSource;
use planpad_language::config::{Child, Config, Module, ModuleId, ModuleNode, Requirement};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::state::State;
use planpad_language::state::fields::Fields;
use planpad_language::value::json::write_object;
use planpad_planner::render;

use super::flags::Flags;
use super::{Run, test};

/// A line of the tree, and those under it.
struct Branch(String, Vec<Branch>);

/// Prints each module with its providers, and then those of the state.
pub fn tree(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let loaded = run.load_before_init(flags);
    if !loaded.has_files {
        return Err(Diagnostic::error(None, Code::NoConfigurationFiles)
            .detail("There is no `.tf` or `.tofu` file at the top of the workspace."));
    }
    let suite = test::suite(run, flags);
    let Some(state) = run.read_state(flags).filter(|_| !run.has_errors()) else { return Ok(()) };
    let tests = suite.files.iter().map(|file| {
        let runs = file.runs.iter().filter_map(|block| {
            Some(Branch(format!("run.{}", block.name), root_branches(suite.config_of(block)?, Vec::new())))
        });
        let sources: BTreeSet<_> =
            file.provider_names().map(|name| loaded.program.config.root().provider_source(name)).collect();
        let providers = sources.iter().map(|source| Branch(format!("provider[{source}]"), Vec::new()));
        Branch(file.module_name(), providers.chain(runs).collect())
    });
    run.text = "\nProviders required by configuration:\n.\n".to_owned();
    draw(&root_branches(&loaded.program.config, tests.collect()), "", &mut run.text);
    run.text.push('\n');
    let in_state: BTreeSet<_> = in_state(&state).map(|source| source.spelled_in(state.dialect).to_string()).collect();
    if !in_state.is_empty() {
        run.text += "Providers required by state:\n\n";
        run.text.extend(in_state.iter().map(|source| format!("    provider[{source}]\n\n")));
    }
    Ok(())
}

/// Prints the schema of each provider that the configuration or the state requires.
pub fn schema(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_json("providers schema")?;
    flags.expect_no_more()?;
    let program = run.load(flags).program;
    let Some(state) = run.read_state(flags).filter(|_| !run.has_errors()) else { return Ok(()) };
    let sources: BTreeMap<_, _> = required_by(&program.config)
        .chain(in_state(&state))
        .map(|source| (source.spelled_in(state.dialect).to_string(), source))
        .collect();
    let mut providers = Vec::new();
    for (name, source) in sources {
        match run.registry.find(&source) {
            Some(provider) => providers.push((name, provider)),
            None => run.diagnostics.push(
                Diagnostic::advice(None, Code::SchemaIsLeftOut)
                    .detail(format!("Planpad has no schema for `{}`, so the JSON does not list it.", source.short()))
                    .gap(),
            ),
        }
    }
    let mut fields = Fields::open(&mut run.text);
    fields.text("format_version", "1.0");
    if !providers.is_empty() {
        write_object(providers, fields.key("provider_schemas"), |provider, out| {
            render::write_provider(&*provider, state.dialect, out)
        });
    }
    fields.close();
    run.text.push('\n');
    Ok(())
}

/// The providers of all modules, with repeats.
pub fn required_by(config: &Config) -> impl Iterator<Item = ProviderSource> {
    config.modules.iter().flat_map(|node| requirements(&node.module)).map(|(source, _)| source)
}

fn in_state(state: &State) -> impl Iterator<Item = ProviderSource> {
    state.instances.values().map(|instance| instance.provider.source.clone())
}

/// Each mention of a provider in the module, and the versions that it asks for.
fn requirements(module: &Module) -> impl Iterator<Item = (ProviderSource, Option<&Requirement>)> {
    let declared = module.required_providers.values().map(|entry| (entry.source.clone(), entry.requirement.as_ref()));
    let configured =
        module.providers.iter().map(|(name, block)| (module.provider_source(&name.local_name), block.version.as_ref()));
    let used = module.resources.values().map(|block| (block.source.clone(), None));
    let imported = module.imports.iter().filter(|import| import.to.module.is_empty());
    let imported = imported.filter(|import| !module.resources.contains_key(&import.to.resource));
    let imported = imported.map(|import| (module.provider_source(&import.provider.name.local_name), None));
    declared.chain(configured).chain(used).chain(imported)
}

fn root_branches(config: &Config, tests: Vec<Branch>) -> Vec<Branch> {
    branches(config, &config.modules[ModuleId::ROOT], tests)
}

/// OpenTofu lists a module's providers, then its tests, then its calls. Within each, its order changes from run to run.
fn branches(config: &Config, node: &ModuleNode, tests: Vec<Branch>) -> Vec<Branch> {
    let mut constraints: BTreeMap<String, Vec<&Requirement>> = BTreeMap::new();
    for (source, requirement) in requirements(&node.module) {
        constraints.entry(source.spelled_in(config.dialect).to_string()).or_default().extend(requirement);
    }
    let providers = constraints.iter().map(|(source, requirements)| {
        let label = format!("provider[{source}] {}", Requirement::combined_text(requirements));
        Branch(label.trim_end().to_owned(), Vec::new())
    });
    let calls = node.module.calls.keys().zip(&node.children).map(|(name, child)| {
        let inside = match child {
            Child::Loaded(id) => branches(config, &config.modules[*id], Vec::new()),
            Child::Absent | Child::Failed => Vec::new(),
        };
        Branch(format!("module.{name}"), inside)
    });
    providers.chain(tests).chain(calls).collect()
}

fn draw(branches: &[Branch], indent: &str, out: &mut String) {
    for (at, Branch(label, inside)) in branches.iter().enumerate() {
        let (joint, below) = if at + 1 == branches.len() { ("└──", "    ") } else { ("├──", "│   ") };
        *out += &format!("{indent}{joint} {label}\n");
        draw(inside, &format!("{indent}{below}"), out);
    }
}
