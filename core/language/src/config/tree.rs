//! Follows module calls from the root down.
//!
//! Invariant: it recurses once for each level of calls, and so no deeper than [`MODULE_DEPTH`].

use std::rc::Rc;

use super::decode::{references, suitable};
use super::early::Early;
use super::inputs::Values;
use super::manifest::Manifest;
use super::merge::Folder;
use super::module_source::{self, ModuleSource};
use super::provider_rules::Boundary;
use super::{
    Cache, Child, MissingModule, Module, ModuleCall, ModuleId, ModuleNode, ModuleOrigin, Requirement, calls, is_brief,
};
use crate::address::ModulePath;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Switch;
use crate::eval::{self, Context};
use crate::limits::{MODULE_CALLS, MODULE_DEPTH, NAME_BYTES};
use crate::source::Span;
use crate::syntax;
use crate::value::Type;

pub struct Tree<'a> {
    /// Holds the configuration so far.
    pub early: Early<'a>,
    cx: &'a Context,
    cache: &'a mut Cache,
    /// Read when the first remote source is met.
    manifest: Option<Manifest>,
    /// The calls met so far, loaded or not.
    calls: usize,
    /// A limit has been reported, and nothing more is loaded.
    is_full: bool,
}

/// A call's `source` and `version`, evaluated.
struct Wanted {
    source: ModuleSource,
    span: Span,
    version: Option<Requirement>,
}

impl<'a> Tree<'a> {
    /// A tree that holds only the root module.
    pub fn new(cx: &'a Context, cache: &'a mut Cache, values: &'a Values, root: &Folder) -> Tree<'a> {
        let mut module = root.module.clone();
        if !root.has_files {
            Rc::make_mut(&mut module).folder = ".".into();
        }
        let mut early = Early::new(cx, values);
        early.config.modules.push(node(ModulePath::default(), None, module, false));
        Tree { early, cx, cache, manifest: None, calls: 0, is_full: false }
    }

    /// Loads every module that the root calls, directly or not, depth first.
    pub fn grow(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        self.visit(ModuleId::ROOT, None, diagnostics);
    }

    /// `restriction` is as in [`Boundary`].
    fn visit(&mut self, id: ModuleId, restriction: Option<Span>, diagnostics: &mut Vec<Diagnostic>) {
        self.repeat_providers(id, diagnostics);
        for at in 0..self.node(id).module.calls.len() {
            let child = self.load_call(id, at, restriction, diagnostics).unwrap_or(Child::Failed);
            self.early.config.modules[id].children.push(child);
        }
    }

    fn repeat_providers(&mut self, id: ModuleId, diagnostics: &mut Vec<Diagnostic>) {
        for at in 0..self.node(id).module.providers.len() {
            let instances = self.node(id).module.providers[at].for_each.clone().and_then(|expr| {
                let value = self.early.evaluate(id, &expr, expr.span, "A provider's `for_each`", diagnostics);
                let entries = value.and_then(|value| {
                    eval::for_each_entries(self.cx, &value, expr.span, false)
                        .map_err(|error| diagnostics.push(error))
                        .ok()
                });
                if entries.is_none() {
                    self.edit(id).providers[at].broken = true;
                }
                entries
            });
            self.early.config.modules[id].provider_instances.push(instances);
        }
    }

    fn load_call(
        &mut self,
        id: ModuleId,
        at: usize,
        restriction: Option<Span>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Child> {
        let call = &self.node(id).module.calls[at].clone();
        self.calls += 1;
        let room = match self.calls <= MODULE_CALLS && self.node(id).path.0.len() < MODULE_DEPTH {
            true => Ok(()),
            false => Err(Diagnostic::limit(
                call.header,
                &format!("{MODULE_CALLS} module calls, and at {MODULE_DEPTH} levels of them"),
            )),
        };
        self.within_limits(room, diagnostics)?;
        let is_named = call.name.name.len() <= NAME_BYTES && syntax::is_identifier(&call.name.name);
        let wanted = self.wanted(id, at, call, diagnostics).filter(|_| is_named)?;
        let path = self.node(id).path.child(&call.name.name);
        let folder = match &wanted.source {
            ModuleSource::Local(relative) if self.is_left_out(id, relative, &path) => {
                let advice = Diagnostic::advice(wanted.span, Code::ModuleIsLeftOut).detail(format!(
                    "The workspace has no folder `{relative}`. A stand-in gives the module's outputs, and the plan \
                     leaves out what it would create."
                ));
                diagnostics.push(advice.gap());
                return Some(Child::Absent);
            }
            ModuleSource::Local(relative) => self.local_folder(id, relative, wanted.span, diagnostics)?,
            ModuleSource::Remote(source) => match self.remote_folder(&path, source, &wanted, diagnostics) {
                Ok(folder) => folder,
                Err(child) => {
                    self.early.config.missing_modules.push(MissingModule {
                        key: path.0.join("."),
                        source: source.clone(),
                        constraint: wanted.version.as_ref().map(|version| version.text.to_string()),
                        origin: ModuleOrigin::of(source),
                    });
                    return Some(child);
                }
            },
        };
        if !self.early.config.stand_ins.values.is_empty() {
            self.early.config.stand_ins.values.remove(&*path.to_string());
        }
        if let Some(error) = self.cycle(id, call, &folder.module, wanted.span) {
            diagnostics.push(error);
            return None;
        }
        self.within_limits(self.cx.charge(calls::cost(call, &folder), call.header), diagnostics)?;

        let first_dependency = call.depends_on.first().map(|traversal| traversal.span());
        // A module that configures a provider cannot repeat or wait, and neither can any call above it.
        let restriction = call.repetition.expression().map(|expr| expr.span).or(first_dependency).or(restriction);
        let start = diagnostics.len();
        calls::check_arguments(self.cx, call, &folder.module, diagnostics);
        self.early.check_constants((id, at), folder.module.variables.values(), diagnostics);
        Boundary { caller: &self.node(id).module, call, called: &folder.module, restriction }.check(diagnostics);
        let is_broken = has_errors(&diagnostics[start..]);
        let is_declared = |argument: &syntax::Attribute| folder.module.variables.contains_key(&argument.name.name);
        // Editing copies the module, which other calls and the cache share, so it is done only where needed.
        if is_broken || !call.arguments.iter().all(is_declared) {
            let call = &mut self.edit(id).calls[at];
            call.broken |= is_broken;
            let mut declared = std::mem::take(&mut call.arguments);
            declared.retain(is_declared);
            call.set_arguments(declared);
        }
        refuse_root_only(self.cx, &folder, diagnostics);

        let is_remote = self.node(id).is_remote || matches!(wanted.source, ModuleSource::Remote(_));
        let manifest = self.manifest.as_ref().filter(|_| matches!(wanted.source, ModuleSource::Remote(_)));
        let version = manifest.and_then(|manifest| manifest.version_at(&path)).map(Rc::from);
        let loaded = ModuleNode { version, ..node(path, Some((id, at)), folder.module.clone(), is_remote) };
        let child = self.early.config.modules.push(loaded);
        self.visit(child, restriction, diagnostics);
        Some(Child::Loaded(child))
    }

    /// Only the first refusal is reported, and it holds for every later call.
    fn within_limits(&mut self, room: Result<(), Diagnostic>, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        if let (Err(refusal), false) = (room, self.is_full) {
            self.is_full = true;
            diagnostics.push(refusal);
        }
        (!self.is_full).then_some(())
    }

    fn wanted(
        &mut self,
        id: ModuleId,
        at: usize,
        call: &ModuleCall,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Wanted> {
        let version = call.version_argument.as_ref().map_or(Some(None), |argument| {
            let value = self.early.call_argument(id, argument, argument.span, diagnostics)?;
            Requirement::from_value(argument, &value).map_err(|error| diagnostics.push(error)).ok()
        });
        let argument = call.source_argument.as_ref()?;
        let span = argument.value.span;
        let value = self.early.call_argument(id, argument, span, diagnostics)?;
        let marks = value.deep_marks();
        let text = match marks.is_sensitive() || marks.is_ephemeral() {
            false => suitable(argument, &value, &Type::String).map_err(|error| {
                match self.cx.dialect.has(Switch::ConstVariables) && !value.is_null() {
                    true => Diagnostic::error(span, Code::IncorrectValueType).detail(error.detail.clone()),
                    false => error,
                }
            }),
            true => Err(Diagnostic::error(
                span,
                if marks.is_sensitive() { Code::SensitiveValueNotAllowed } else { Code::EphemeralValueNotAllowed },
            )
            .detail(
                "A module's source is printed and written to disk, so it cannot come from a \
                 sensitive or ephemeral value.",
            )),
        };
        let text = text.map_err(|error| diagnostics.push(error)).ok()?.as_shared_str()?.clone();
        // A `version` that has an error is still written.
        let has_version = !matches!(version, Some(None));
        let source = module_source::parse(&text, has_version, span).map_err(|error| {
            let is_folder = !text.is_empty() && !self.cx.sources.under(&self.resolve(id, &text)).is_empty();
            let is_plain = call.source == text && (span.end - span.start) as usize == text.len() + 2;
            diagnostics.push(match is_folder && is_plain && call.version_argument.is_none() {
                true => error.fix("Add `./`", vec![(span, format!("\"./{text}\""))]),
                false => error,
            });
        });
        let (source, version) = (source.ok()?, version?);
        let version_text = version.as_ref().map(|version| version.text.clone());
        if call.source != text || call.version != version_text {
            let call = &mut self.edit(id).calls[at];
            (call.source, call.version) = (text, version_text);
        }
        Some(Wanted { source, span, version })
    }

    /// Whether a local module has a stand-in, and no folder.
    fn is_left_out(&self, id: ModuleId, relative: &str, path: &ModulePath) -> bool {
        self.early.config.stand_ins.value_of(path).is_some() && {
            let folder = self.resolve(id, relative);
            self.cx.sources.gaps.note_looking(&folder);
            self.cx.sources.under(&folder).is_empty()
        }
    }

    fn local_folder(
        &mut self,
        id: ModuleId,
        relative: &str,
        span: Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Rc<Folder>> {
        let path = self.resolve(id, relative);
        let folder = self.cache.folder(self.cx, &path, diagnostics);
        // OpenTofu lets a path leave its package for as long as there is a module at its end.
        if folder.is_none() && self.node(id).is_remote && package_of(&path) != package_of(&self.node(id).module.folder)
        {
            let error = Diagnostic::error(span, Code::LocalModulePathEscapesModulePackage);
            diagnostics.push(error.detail("A local path in a downloaded module must stay inside that download."));
        } else if folder.is_none() {
            let error = Diagnostic::error(span, Code::UnreadableModuleDirectory);
            let error = error.detail(format!("The workspace has no folder `{path}`."));
            let files = if is_brief(diagnostics) { self.cx.sources.under(".") } else { Vec::new() };
            diagnostics.push(match () {
                _ if self.cx.sources.find(&path).is_some() => error.hint("That is a file. A module is a whole folder."),
                _ if path == ".." || path.starts_with("../") => {
                    error.hint("The path leads out of the workspace. Bring the module's files into it.")
                }
                _ => error.suggest(&path, None, files.iter().filter_map(|file| Some(file.rsplit_once('/')?.0))),
            });
        }
        folder
    }

    /// The installed copy of a remote module. Without one, the error is what becomes of the call.
    fn remote_folder(
        &mut self,
        path: &ModulePath,
        source: &str,
        wanted: &Wanted,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Rc<Folder>, Child> {
        let manifest = self.manifest.get_or_insert_with(|| Manifest::read(&self.cx.sources, diagnostics));
        let reason = match manifest.find(path, source, wanted.version.as_ref(), wanted.span) {
            Ok(Some(folder)) => match self.cache.folder(self.cx, &folder, diagnostics) {
                Some(found) => return Ok(found),
                None => format!("`modules.json` places it in `{folder}`, which the workspace lacks."),
            },
            Ok(None) => "The workspace has no copy of this module.".to_owned(),
            Err(outdated) => {
                diagnostics.push(outdated);
                return Err(Child::Failed);
            }
        };
        let hint = match ModuleOrigin::of(source) {
            Some(_) => "Run `init` to download it.",
            None => {
                "Planpad downloads only from the public registries and from GitHub over HTTPS. Add the \
                 `.terraform/modules` folder that `tofu init` makes, or run `stub` for outputs that you can edit."
            }
        };
        let advice = Diagnostic::advice(wanted.span, Code::RemoteModuleIsNotAvailable)
            .detail(format!("{reason} The plan leaves out what this module would create."));
        diagnostics.push(advice.hint(hint).gap());
        Err(Child::Absent)
    }

    /// Calls whose sources are constant would go round for ever. With a variable in one, they may yet end.
    fn cycle(&self, id: ModuleId, call: &ModuleCall, called: &Module, span: Span) -> Option<Diagnostic> {
        let is_constant = |call: &ModuleCall| {
            call.source_argument.as_ref().is_some_and(|source| references(&source.value).is_empty())
        };
        let (mut node, mut through) = (self.node(id), vec![call]);
        while node.module.folder != called.folder {
            let (parent, at) = node.parent?;
            node = self.node(parent);
            through.push(&node.module.calls[at]);
        }
        through.iter().all(|call| is_constant(call)).then(|| {
            let names: Vec<_> = through.iter().rev().map(|call| format!("`module.{}`", call.name.name)).collect();
            let error = Diagnostic::error(span, Code::ModuleCallsItself).detail(format!(
                "The module in `{}` calls itself through {}, so loading it would never end. \
                 `count = 0` does not help: every call is loaded first.",
                called.folder,
                names.join(", then ")
            ));
            through[1..].iter().fold(error, |error, call| error.label(call.header, "part of the cycle"))
        })
    }

    fn resolve(&self, id: ModuleId, relative: &str) -> String {
        self.cx.sources.root.shortest(&format!("{}/{relative}", self.node(id).module.folder))
    }

    fn node(&self, id: ModuleId) -> &ModuleNode {
        &self.early.config.modules[id]
    }

    /// Gives this call a copy of its module, which until now it has shared with the cache and with other calls.
    fn edit(&mut self, id: ModuleId) -> &mut Module {
        Rc::make_mut(&mut self.early.config.modules[id].module)
    }
}

fn node(path: ModulePath, parent: Option<(ModuleId, usize)>, module: Rc<Module>, is_remote: bool) -> ModuleNode {
    ModuleNode { path, parent, module, children: Vec::new(), is_remote, version: None, provider_instances: Vec::new() }
}

/// The folder under `.terraform/modules` that `path` is in.
fn package_of(path: &str) -> Option<&str> {
    path.strip_prefix(".terraform/modules/")?.split('/').next()
}

fn refuse_root_only(cx: &Context, called: &Folder, diagnostics: &mut Vec<Diagnostic>) {
    if let Some(backend) = called.backend.as_ref().filter(|block| &*block.kind.name == "backend") {
        let warns = cx.meets(Switch::ChildBackendWarning, backend.header);
        let say = if warns { Diagnostic::warning } else { Diagnostic::advice };
        diagnostics.push(
            say(backend.header, Code::BackendConfigurationIgnored)
                .detail("There is one state for the whole configuration, so only the root module's backend counts."),
        );
    }
    if let Some(import) = called.module.imports.first() {
        let problem = match cx.meets(Switch::ChildImportsIgnored, import.header) {
            true => Diagnostic::advice(import.header, Code::ImportBlockIsIgnored).detail(
                "Terraform acts only on the root module's `import` blocks, and says nothing of this one. It creates the \
                 resource instead.",
            ),
            false => Diagnostic::error(import.header, Code::InvalidImportConfiguration)
                .detail("Only the root module can hold `import` blocks."),
        };
        diagnostics.push(problem.hint("Move the block to the root module, and start its `to` with `module.NAME.`."));
    }
}
