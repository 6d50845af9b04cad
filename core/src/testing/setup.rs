//! Puts a test file's providers and overrides into a copy of the configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::rc::Rc;

use planpad_language::address::{ConfigResource, Mode, ModuleInstance, ModulePath};
use planpad_language::config::{
    Child, Config, Module, ModuleId, ModuleNode, Output, ProviderBlock, Repetition, references,
};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{self, Context, Decoder, Scope};
use planpad_language::provider::Registry;
use planpad_language::source::Span;
use planpad_language::syntax::{Body, Expr, ExprKind, Ident};
use planpad_language::value::{Type, Value};
use planpad_planner::graph::{Graph, Kind, Link, find_module, guessed};

use super::file::{RunBlock, TestFile};
use super::mock::StandIn;
use super::overrides::{Mock, Override, Values, values_of};
use super::substitution;

/// The overrides that hold for a run.
#[derive(Default)]
pub struct InForce {
    resources: BTreeMap<ConfigResource, Override<ConfigResource>>,
    modules: BTreeMap<ModulePath, Override<ModulePath>>,
}

/// All that one run changes about the configuration under test.
pub struct Setup<'t> {
    pub file: &'t TestFile,
    pub run: &'t RunBlock,
    pub cx: &'t Context,
    pub names: &'t dyn Scope,
    /// What `provider` blocks are evaluated with once a run has outputs. Until then they stand in the module.
    pub provider_names: Option<&'t dyn Scope>,
    pub registry: &'t dyn Registry,
    pub overrides: &'t InForce,
}

/// A provider block of the root whose body the walk does not evaluate.
enum Preset<'t> {
    Mock(&'t Mock),
    Body(&'t Body, &'t dyn Scope),
}

impl InForce {
    /// Puts the overrides of `file` and then of `run` in force, so that the run's win.
    pub fn enter(&mut self, file: &TestFile, run: &RunBlock, diagnostics: &mut Vec<Diagnostic>) {
        enter(&mut self.resources, &file.overrides.resources, &run.overrides.resources, run, diagnostics);
        enter(&mut self.modules, &file.overrides.modules, &run.overrides.modules, run, diagnostics);
    }

    /// OpenTofu undoes only a run's own overrides, so those of a file go on into later files.
    pub fn leave(&mut self, run: &RunBlock) {
        run.overrides.resources.iter().for_each(|entry| _ = self.resources.remove(&entry.target));
        run.overrides.modules.iter().for_each(|entry| _ = self.modules.remove(&entry.target));
    }

    /// Whether `path` is an overridden module or lies in one.
    pub fn hides(&self, path: &ModulePath) -> bool {
        self.modules.keys().any(|module| path.0.starts_with(&module.0))
    }
}

impl<'t> Setup<'t> {
    /// A copy of `original` with the test's providers and overrides, and its graph. `None` if setting those up fails.
    pub fn build(&self, original: &Config, diagnostics: &mut Vec<Diagnostic>) -> Option<(Config, Graph)> {
        let mut config = original.clone();
        let presets = self.add_providers(&mut config, diagnostics);
        self.overrides.resources.values().for_each(|entry| diagnostics.extend(check_target(original, entry).err()));
        self.override_modules(original, &mut config, diagnostics);
        let preset_modules = self.replace_modules(original, &mut config, diagnostics);
        if has_errors(diagnostics) {
            return None;
        }
        let mut graph = Graph::new(&self.cx.sources, &config, self.registry, diagnostics);
        graph.preset_modules = preset_modules;
        self.preset_providers(&config, &mut graph, &presets, diagnostics);
        for id in graph.resources().collect::<Vec<_>>() {
            let (address, binding) = (graph.config_resource(&config, id), graph.binding(id));
            let provider = binding.config.as_ref().and_then(|found| found.node).map(|node| &graph.nodes[node]);
            let preset =
                provider.filter(|node| node.module == ModuleId::ROOT).and_then(|node| presets.get(&node.index));
            if self.cx.dialect.has(Switch::TestMockRules) {
                let mock = if let Some(Preset::Mock(mock)) = preset { mock.data.as_ref() } else { None };
                let replacements = substitution::in_force(self.file, self.run);
                substitution::rebind((self.cx, &config), &mut graph, id, (replacements, mock), diagnostics);
                continue;
            }
            let values = match (self.overrides.resources.get(&address), preset) {
                (Some(entry), _) => entry.values.clone(),
                (None, Some(Preset::Mock(mock))) => mock.values_for(&address),
                _ => continue,
            };
            let stand_in = StandIn { real: binding.provider.clone(), schema: binding.schema.clone(), values };
            graph.rebind(id, Rc::new(stand_in));
        }
        Some((config, graph))
    }

    /// The presets are by position among the root's providers.
    fn add_providers(&self, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<usize, Preset<'t>> {
        let (root, mut presets) = (&mut config.modules[ModuleId::ROOT], BTreeMap::new());
        for (inner, outer, span) in self.file.passed_to(self.run) {
            let (block, preset) = match (self.file.providers.get(outer), self.file.mocks.get(outer)) {
                (written, Some(mock)) if written.is_none() || self.run.providers.is_empty() => {
                    (&mock.block, Some(Preset::Mock(mock)))
                }
                (Some(block), _) => (block, self.provider_names.map(|names| Preset::Body(&block.body, names))),
                _ => {
                    diagnostics.push(
                        Diagnostic::error(span, Code::MissingProviderDefinition.with(&[&outer]))
                            .detail(format!("The test file has no `provider` or `mock_provider` called `{outer}`.")),
                    );
                    continue;
                }
            };
            let instances = block.for_each.as_ref().and_then(|expr| {
                let (cx, start) = (self.cx, diagnostics.len());
                let value = eval::evaluate(cx, self.names, expr, diagnostics);
                let entries = (!has_errors(&diagnostics[start..])).then_some(value)?;
                eval::for_each_entries(cx, &entries, expr.span, false).map_err(|error| diagnostics.push(error)).ok()
            });
            let body = if preset.is_some() { Body::empty(block.header) } else { block.body.clone() };
            let providers = &mut Rc::make_mut(&mut root.module).providers;
            let (at, _) = providers.insert_full(inner.clone(), ProviderBlock { body, ..block.clone() });
            root.provider_instances.resize(providers.len(), None);
            root.provider_instances[at] = instances;
            presets.extend(preset.map(|preset| (at, preset)));
        }
        presets
    }

    fn preset_providers(
        &self,
        config: &Config,
        graph: &mut Graph,
        presets: &BTreeMap<usize, Preset>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let root = config.root();
        for (at, name) in root.providers.keys().enumerate() {
            let Some(preset) = presets.get(&at) else { continue };
            let id = graph.node(ModuleId::ROOT, Kind::Provider, at);
            let mut edges = graph.nodes.iter().flat_map(|node| &node.needs);
            let value = match preset {
                Preset::Body(body, names) if edges.any(|edge| edge.to == id && edge.link == Link::Provider) => {
                    let decoder = match self.registry.find(&root.provider_source(&name.local_name)) {
                        Some(provider) => Decoder::new(body, &provider.config_schema().block),
                        None => guessed(body).1,
                    };
                    decoder.evaluate(self.cx, *names, diagnostics)
                }
                _ => Value::null(Type::Dynamic),
            };
            graph.preset_providers.insert(id, value);
        }
    }

    /// Carries out Terraform's overrides of whole module calls, and returns those of single instances.
    fn replace_modules(
        &self,
        original: &Config,
        config: &mut Config,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<(ModuleInstance, Value)> {
        let (mut of_instances, mut seen) = (Vec::new(), BTreeSet::new());
        for entry in substitution::in_force(self.file, self.run).filter(|entry| entry.target.resource.is_none()) {
            let (outputs, target) = (entry.given.evaluate(self.cx, diagnostics), entry.target.module.path());
            let values = values_of(&outputs).unwrap_or_default();
            match find_module(original, &target.0) {
                _ if entry.target.has_keys() => of_instances.push((entry.target.module.clone(), outputs)),
                _ if !seen.insert(target.clone()) => {}
                Ok(id) => hollow(&mut config.modules[id], &values),
                Err((parent, Some(call))) if original.modules[parent].path.0.len() + 1 == target.0.len() => {
                    let entry = Override { kind: "override_module".into(), target, span: entry.span, values };
                    add_absent(config, (parent, call), &entry);
                }
                Err(_) => {}
            }
        }
        of_instances
    }

    fn override_modules(&self, original: &Config, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) {
        for entry in self.overrides.modules.values() {
            match find_module(original, &entry.target.0) {
                Ok(id) => {
                    let outputs = &original.modules[id].module.outputs;
                    diagnostics.extend(entry.values.keys().filter(|name| !outputs.contains_key(*name)).map(|name| {
                        Diagnostic::warning(entry.span, Code::OverriddenOutputNotFound.with(&[&name]))
                            .detail(format!("`{}` has no such output, so this value is not used.", entry.target))
                            .suggest(name, None, outputs.keys())
                    }));
                    hollow(&mut config.modules[id], &entry.values);
                }
                Err((parent, Some(call))) if original.modules[parent].path.0.len() + 1 == entry.target.0.len() => {
                    add_absent(config, (parent, call), entry)
                }
                Err(_) => diagnostics.push(no_module(&entry.target, entry.span)),
            }
        }
    }
}

fn enter<T: Clone + Ord + Display>(
    in_force: &mut BTreeMap<T, Override<T>>,
    of_file: &[Override<T>],
    of_run: &[Override<T>],
    run: &RunBlock,
    diagnostics: &mut Vec<Diagnostic>,
) {
    in_force.extend(of_file.iter().map(|entry| (entry.target.clone(), entry.clone())));
    for entry in of_run {
        let hidden = in_force.insert(entry.target.clone(), entry.clone());
        diagnostics.extend(hidden.filter(|hidden| hidden.span.file == entry.span.file).map(|hidden| {
            Diagnostic::warning(hidden.span, Code::MultipleBlocksForSameAddress.with(&[&hidden.kind]))
                .detail(format!("The run `{}` overrides `{}` too, so it does not use this.", run.name, entry.target))
                .label(entry.span, "this one is used")
        }));
    }
    diagnostics.extend(in_force.values().filter(|entry| entry.span.file != run.header.file).map(|entry| {
        Diagnostic::advice(entry.span, Code::ThisOverrideAlsoHoldsInLaterTestFiles)
            .detail("OpenTofu 1.11 does not undo an override at the top of a test file when that file ends.")
            .hint("To keep it to this file, move it into the `run` blocks.")
    }));
}

fn check_target(config: &Config, entry: &Override<ConfigResource>) -> Result<(), Diagnostic> {
    let ConfigResource { module, resource } = &entry.target;
    let resources = match find_module(config, &module.0) {
        Ok(id) => &config.modules[id].module.resources,
        // The module is remote, and nothing in it is planned.
        Err((_, Some(_))) => return Ok(()),
        Err(_) => return Err(no_module(module, entry.span)),
    };
    if !resources.contains_key(resource) {
        return Err(Diagnostic::error(entry.span, Code::ResourceNotFound.with(&[&entry.target]))
            .detail("The configuration under test has no such block.")
            .suggest(&resource.to_string(), None, resources.keys().map(ToString::to_string)));
    }
    let (mode, other) =
        if &*entry.kind == "override_data" { (Mode::Data, "resource") } else { (Mode::Managed, "data") };
    if resource.mode != mode {
        return Err(Diagnostic::error(entry.span, Code::UnsupportedTargetInBlock.with(&[&other, &entry.kind]))
            .detail("`override_resource` is for `resource` blocks, and `override_data` for `data` blocks."));
    }
    Ok(())
}

fn no_module(path: &ModulePath, span: Span) -> Diagnostic {
    Diagnostic::error(span, Code::ModuleNotFound.with(&[&path]))
        .detail("The configuration under test has no such module call.")
}

/// Leaves a module its variables and outputs, and no instance of anything else. An output with no value is null.
fn hollow(node: &mut ModuleNode, values: &Values) {
    let module = Rc::make_mut(&mut node.module);
    module.resources.clear();
    module.locals.clear();
    module.checks.clear();
    module.moved.clear();
    module.removed.clear();
    for variable in module.variables.values_mut() {
        variable
            .validations
            .retain(|rule| [&rule.condition, &rule.error_message].into_iter().all(|expr| reads_only_variables(expr)));
    }
    for provider in module.providers.values_mut() {
        provider.body = Body::empty(provider.header);
    }
    for (name, output) in &mut module.outputs {
        output.value = literal(values.get(name).cloned().unwrap_or(Value::null(Type::Dynamic)), output.value.span);
        output.constraint = None;
        output.depends_on.clear();
        output.preconditions.clear();
    }
    for call in module.calls.values_mut() {
        call.repetition = Repetition::Count(literal(Value::number(0usize), call.header));
        call.arguments
            .iter_mut()
            .for_each(|argument| argument.value = literal(Value::unknown(Type::Dynamic), argument.value.span));
        call.providers.iter_mut().for_each(|(_, passed)| passed.key = None);
        call.depends_on.clear();
    }
}

/// A remote module that the workspace lacks has just the outputs that the override gives it.
fn add_absent(config: &mut Config, (parent, call): (ModuleId, usize), entry: &Override<ModulePath>) {
    let output = |(name, value): (&Rc<str>, &Value)| {
        let output =
            Output::new(Ident { name: name.clone(), span: entry.span }, entry.span, literal(value.clone(), entry.span));
        (name.clone(), output)
    };
    config.modules[parent].children[call] = Child::Loaded(config.modules.next_id());
    config.modules.push(ModuleNode {
        version: None,
        path: entry.target.clone(),
        parent: Some((parent, call)),
        module: Rc::new(Module { outputs: entry.values.iter().map(output).collect(), ..Module::default() }),
        children: Vec::new(),
        is_remote: true,
        provider_instances: Vec::new(),
    });
}

fn reads_only_variables(expr: &Expr) -> bool {
    references(expr).iter().all(|traversal| &*traversal.root.name == "var")
}

fn literal(value: Value, span: Span) -> Rc<Expr> {
    Rc::new(Expr { kind: ExprKind::Literal(value), span })
}
