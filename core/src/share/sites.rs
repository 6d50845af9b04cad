//! Finds where the user has written a value: for a variable, or for an argument that is marked as sensitive.
//!
//! Invariant: a variable that is sensitive at any step is so at every step, since the timeline shares them all.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::config::{self, Child, Config, Variable};
use planpad_language::diagnostic::has_errors;
use planpad_language::eval::{self, Context};
use planpad_language::order::Order;
use planpad_language::schema::Block;
use planpad_language::source::{FileKind, Files, RootFolder, Source, Sources};
use planpad_language::syntax::{self, Attribute, Body, Expr, Shape};

use super::Reason;
use super::files::is_configuration;
use super::literals::{self, Literal};
use super::secrets::Owner;
use super::story::{Engine, Kind, Stage, Step};
use crate::commands::Run;

/// A value in one part of a step.
pub struct Site {
    pub part: usize,
    pub literal: Literal,
    /// With [`Reason::Flows`], it is a secret only if the value turns up under a mark.
    pub owner: Owner,
}

/// The sites of each step, by its position.
pub type Sites = BTreeMap<usize, Vec<Site>>;

/// What the root module has said of a variable, over all steps.
#[derive(Clone, Copy)]
struct Declared {
    reason: Reason,
    takes_plain_text: bool,
}

struct Finder<'s> {
    steps: &'s [Step],
    cx: Context,
    /// Every root module that the scenario works in.
    roots: BTreeSet<RootFolder>,
    variables: BTreeMap<Rc<str>, Declared>,
    sites: Sites,
}

/// Loads each version of the configuration, but runs no command.
pub fn find(engine: &mut Engine, steps: &[Step]) -> Sites {
    let cx = Context::new(&Files::new(), "default", 0, "");
    let roots = steps.iter().filter_map(Step::root).chain([RootFolder::default()]).collect();
    let mut finder = Finder { steps, cx, roots, variables: BTreeMap::new(), sites: Sites::new() };
    let mut stage = Stage::new();
    // The step that wrote each file, for those that no load has seen yet.
    let mut unseen = BTreeMap::new();
    for (at, step) in steps.iter().enumerate() {
        let path = step.path().filter(|path| is_configuration(path));
        let hides_a_version = path.as_ref().is_some_and(|path| unseen.contains_key(path));
        if !unseen.is_empty() && (hides_a_version || step.kind == Kind::Run) {
            finder.load_roots(engine, &stage, &std::mem::take(&mut unseen));
        }
        stage.take(step);
        unseen.extend(path.filter(|_| step.kind == Kind::Write).map(|path| (path, at)));
    }
    finder.load_roots(engine, &stage, &unseen);

    let values_files: BTreeSet<String> = steps.iter().flat_map(|step| step.paths_of("var-file")).collect();
    for (at, step) in steps.iter().enumerate() {
        finder.cx.renew_work();
        match (step.path(), step.parts.first()) {
            (Some(path), Some(content)) if is_values_file(&path) || values_files.contains(&path) => {
                finder.values_file(at, &finder.cx.sources.add(&path, content.0.clone()));
            }
            (Some(path), Some(content)) if path.ends_with(config::STAND_INS_FILE) => {
                finder.stand_ins(at, &finder.cx.sources.add(&path, content.0.clone()));
            }
            (Some(path), Some(content)) if is_configuration(&path) => {
                finder.declarations(at, &finder.cx.sources.add(&path, content.0.clone()));
            }
            _ => finder.settings(at),
        }
    }
    finder.sites
}

fn is_values_file(path: &str) -> bool {
    FileKind::Variables.matches(&path.to_lowercase())
}

impl Finder<'_> {
    fn load_roots(&mut self, engine: &mut Engine, stage: &Stage, writes: &BTreeMap<String, usize>) {
        for root in self.roots.clone() {
            engine.with_run(stage, vec![format!("-chdir={}", root.path())], |run| self.load(run, stage, writes));
        }
    }

    fn load(&mut self, run: &mut Run, stage: &Stage, writes: &BTreeMap<String, usize>) {
        let inputs = run.inputs_among(stage.flags());
        let config = config::load(&run.cx, run.cache, &**run.registry, &inputs, &mut Vec::new()).config;
        for (name, variable) in &config.root().variables {
            let mut declared =
                Declared { reason: reason_of(variable, &run.cx.sources), takes_plain_text: variable.takes_plain_text };
            if let Some(earlier) = self.variables.get(name) {
                declared.reason = declared.reason.min(earlier.reason);
                declared.takes_plain_text &= earlier.takes_plain_text;
            }
            self.variables.insert(name.clone(), declared);
        }
        for (id, expr) in marked_arguments(run, &config) {
            let source = run.cx.sources.get(expr.span.file);
            if let Some(&at) = writes.get(&run.cx.sources.root.outward(&source.path)) {
                let owner = Owner { id: id.into(), reason: Reason::Argument };
                self.add(at, 0, &owner, literals::of_argument(&source, &expr));
            }
        }
    }

    /// The defaults of variables, and the values that tests give them. The file need not be loaded, or whole.
    fn declarations(&mut self, at: usize, source: &Source) {
        let body = syntax::parse_file(source).0;
        let shape =
            Shape { blocks: &[("variable", &["name"]), ("variables", &[]), ("run", &["name"])], ..Shape::default() };
        let mut blocks = body.partial_content(shape, &mut Vec::new()).0.blocks;
        while let Some(block) = blocks.pop() {
            match &*block.kind.name {
                "variable" => self.default(at, source, &block.labels[0].name, &block.body),
                "run" => blocks.extend(block.body.partial_content(shape, &mut Vec::new()).0.blocks),
                _ => {
                    for Attribute { name, value, .. } in block.body.just_attributes(&mut Vec::new()) {
                        let owner = self.owner_of(&name.name);
                        if owner.reason != Reason::Undeclared {
                            self.add(at, 0, &owner, literals::of_argument(source, &value));
                        }
                    }
                }
            }
        }
    }

    /// A user may have put a real value in the place of a made-up one.
    fn stand_ins(&mut self, at: usize, source: &Source) {
        syntax::parse_file(source).0.each_expression(&mut |argument, blocks| {
            let Some(label) = blocks.first().and_then(|block| block.labels.first()) else { return };
            let declared = label.name.strip_prefix("var.").filter(|name| self.variables.contains_key(*name));
            let owner =
                declared.map_or(Owner { id: label.name.clone(), reason: Reason::Flows }, |name| self.owner_of(name));
            self.add(at, 0, &owner, literals::of_constant(source, &argument.value));
        });
    }

    fn default(&mut self, at: usize, source: &Source, name: &str, body: &Body) {
        let shape = Shape { attributes: &["default", "sensitive", "ephemeral"], ..Shape::default() };
        let content = body.partial_content(shape, &mut Vec::new()).0;
        let Some(default) = content.attribute("default") else { return };
        let is_set = |flag: &str| {
            let value = content.attribute(flag).map(|flag| eval::constant(&self.cx, &flag.value, &mut Vec::new()));
            value.is_some_and(|value| value.as_bool() != Some(false) && value.as_str() != Some("false"))
        };
        let folder = source.path.rsplit_once('/').map(|(folder, _)| folder);
        let is_root = self.roots.contains(&RootFolder::new(folder.unwrap_or(".")));
        let in_root = self.variables.get(name).filter(|_| is_root).map(|declared| declared.reason);
        let reason = match in_root {
            _ if is_set("sensitive") => Reason::Sensitive,
            _ if is_set("ephemeral") => Reason::Ephemeral,
            // An override file can mark it.
            Some(reason @ (Reason::Sensitive | Reason::Ephemeral)) => reason,
            _ => Reason::Flows,
        };
        let id = folder.map_or_else(|| format!("var.{name}"), |folder| format!("{folder}/var.{name}"));
        self.add(at, 0, &Owner { id: id.into(), reason }, literals::of_constant(source, &default.value));
    }

    fn values_file(&mut self, at: usize, source: &Source) {
        let mut tree = config::files::parse(&self.cx, source, source.has_json_values());
        let assignments = tree.body.just_attributes(&mut tree.diagnostics);
        let mut understood = Vec::new();
        for Attribute { name, value, .. } in &assignments {
            understood.push(literals::range(name.span));
            // A value that does not parse may have swallowed the lines after it.
            if !is_broken(value) {
                understood.push(literals::range(value.span));
                self.add(at, 0, &self.owner_of(&name.name), literals::of_constant(source, value));
            }
        }
        let has_secrets = self.variables.values().any(|declared| declared.reason != Reason::Flows);
        if !has_errors(&tree.diagnostics) || !has_secrets {
            return;
        }
        understood.order_by_key(|range| range.start);
        let starts = [0].into_iter().chain(understood.iter().map(|range| range.end));
        let ends = understood.iter().map(|range| range.start).chain([source.bytes.len()]);
        let mut words: Vec<_> =
            starts.zip(ends).flat_map(|(start, end)| literals::words(&source.bytes, start..end)).collect();
        words.retain(|word| !self.variables.contains_key(&*word.text));
        self.add(at, 0, &Owner { id: source.path.clone(), reason: Reason::Unparsed }, words);
    }

    /// An input, an environment variable, the `-var` flags of a command, or the id of an import.
    fn settings(&mut self, at: usize) {
        let step = &self.steps[at];
        let Some(last) = step.parts.len().checked_sub(1) else { return };
        let whole = || vec![Literal::bare(&step.parts[last].0, 0..step.parts[last].0.len())];
        match (step.kind, step.name.strip_prefix("TF_VAR_")) {
            (Kind::Input, _) => self.given_as_text(at, 0, &step.name, 0),
            (Kind::Env, Some(name)) => self.given_as_text(at, 0, name, 0),
            (Kind::Env, None) if step.name != "TF_WORKSPACE" => {
                self.add(at, 0, &Owner { id: step.name.as_str().into(), reason: Reason::Undeclared }, whole());
            }
            (Kind::Run, _) if last >= 2 && step.runs("import") => {
                let id = format!("{}.id", step.words()[last - 1]);
                self.add(at, last, &Owner { id: id.into(), reason: Reason::Flows }, whole());
            }
            _ => {}
        }
        for (part, offset) in step.values_of("var") {
            if let Some((name, _)) = String::from_utf8_lossy(&step.parts[part].0[offset..]).split_once('=') {
                self.given_as_text(at, part, name.trim(), offset + name.len() + 1);
            }
        }
    }

    /// The value of `name` is the rest of a part, from `offset`.
    fn given_as_text(&mut self, at: usize, part: usize, name: &str, offset: usize) {
        let content = &self.steps[at].parts[part].0;
        let mut found = vec![Literal::bare(content, offset..content.len())];
        if self.variables.get(name).is_some_and(|declared| !declared.takes_plain_text) {
            let source = self.cx.sources.add("<value>", content.get(offset..).unwrap_or_default().into());
            let (expr, errors) = syntax::parse_expression(&source);
            let inside = match has_errors(&errors) {
                true => literals::words(&source.bytes, 0..source.bytes.len()),
                false => literals::of_constant(&source, &expr),
            };
            found = inside.into_iter().map(|literal| literal.shifted(offset)).collect();
        }
        self.add(at, part, &self.owner_of(name), found);
    }

    fn owner_of(&self, variable: &str) -> Owner {
        let reason = self.variables.get(variable).map_or(Reason::Undeclared, |declared| declared.reason);
        Owner { id: format!("var.{variable}").into(), reason }
    }

    fn add(&mut self, at: usize, part: usize, owner: &Owner, literals: Vec<Literal>) {
        for literal in literals {
            self.sites.entry(at).or_default().push(Site { part, literal, owner: owner.clone() });
        }
    }
}

fn reason_of(variable: &Variable, sources: &Sources) -> Reason {
    // A mistake in the block may hide its mark.
    let may_be_marked = || {
        let file = sources.get(variable.header.file);
        let rest = String::from_utf8_lossy(file.bytes.get(variable.header.start as usize..).unwrap_or_default());
        rest.contains("sensitive") || rest.contains("ephemeral")
    };
    match variable {
        Variable { sensitive: true, .. } => Reason::Sensitive,
        Variable { ephemeral: true, .. } => Reason::Ephemeral,
        Variable { broken: true, .. } if may_be_marked() => Reason::Unparsed,
        _ => Reason::Flows,
    }
}

fn is_broken(expr: &Expr) -> bool {
    matches!(expr.kind, syntax::ExprKind::Broken) || expr.parts().into_iter().any(is_broken)
}

/// The expressions that are given to something sensitive, each with the address of that thing.
fn marked_arguments(run: &Run, config: &Config) -> Vec<(String, Rc<Expr>)> {
    let mut found = Vec::new();
    // The text of a downloaded module is public.
    for node in config.modules.iter().filter(|node| !node.is_remote) {
        let module = &node.module;
        for resource in module.resources.values() {
            let provider = run.registry.find(&resource.source);
            let schema =
                provider.and_then(|provider| provider.schema(resource.address.mode, &resource.address.type_name));
            if let Some(schema) = schema {
                add_marked(&resource.body, &schema.block, &node.path.qualify(&resource.address), &mut found);
            }
        }
        for (name, block) in &module.providers {
            if let Some(provider) = run.registry.find(&module.provider_source(&name.local_name)) {
                add_marked(&block.body, &provider.config_schema().block, &format!("provider.{name}"), &mut found);
            }
        }
        for (call, child) in module.calls.values().zip(&node.children) {
            let Child::Loaded(child) = *child else { continue };
            let variables = &config.modules[child].module.variables;
            for Attribute { name, value, .. } in &call.arguments {
                if variables.get(&name.name).is_some_and(|variable| variable.sensitive || variable.ephemeral) {
                    found.push((
                        node.path.qualify(format_args!("module.{}.{}", call.name.name, name.name)),
                        value.clone(),
                    ));
                }
            }
        }
        for (name, output) in module.outputs.iter().filter(|(_, output)| output.sensitive) {
            found.push((node.path.qualify(format_args!("output.{name}")), output.value.clone()));
        }
    }
    found
}

fn add_marked(body: &Body, schema: &Block, address: &str, found: &mut Vec<(String, Rc<Expr>)>) {
    if !schema.has_sensitive() && !schema.has_write_only() {
        return;
    }
    body.each_expression(&mut |attribute, blocks| {
        let mut names = blocks.iter().filter(|block| &*block.kind.name != "content").map(|block| {
            // A `dynamic` block is named by its label.
            &*block.labels.first().filter(|_| &*block.kind.name == "dynamic").unwrap_or(&block.kind).name
        });
        let inner = names.try_fold(schema, |schema, name| Some(schema.nested(name)?.1));
        let declared = inner.and_then(|schema| schema.attribute(&attribute.name.name));
        if declared.is_some_and(|declared| declared.sensitive || declared.write_only) {
            found.push((format!("{address}.{}", attribute.name.name), attribute.value.clone()));
        }
    });
}
