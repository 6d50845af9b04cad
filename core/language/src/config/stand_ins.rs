//! `.planpad/stand-ins.hcl`, in which `stub` supplies what a configuration lacks. The real tools never read it.
//!
//! Invariants: whatever the user declares or sets wins over a stand-in. A stand-in never serves a name that is a near
//! miss of a declared one, so a typo stays an error.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{
    Config, Decoder, Given, Local, Module, ProviderBlock, ProviderName, Requirement, Table, files, references, version,
};
use crate::address::{Mode, Reference, Resource, Subject};
use crate::diagnostic::{Code, Diagnostic, closest, has_errors};
use crate::eval::Context;
use crate::limits::cost;
use crate::source::Span;
use crate::syntax::{self, Attribute, Block, Body, ExprKind, Ident, Shape};
use crate::value::Value;

/// A path from the root module.
pub const STAND_INS_FILE: &str = ".planpad/stand-ins.hcl";

/// The label of the `version` block for OpenTofu or Terraform itself. Any other names a provider.
pub const TOOL: &str = "tool";
/// The address of the stand-in that names the default workspace otherwise.
pub const WORKSPACE: &str = "terraform.workspace";

const FILE: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[("stand_in", &["address"]), ("file", &["path"]), ("provider", &["name"]), ("version", &["name"])],
};

/// What the file holds. Once a configuration is loaded, that is without what the configuration has itself.
#[derive(Clone, Default)]
pub struct StandIns {
    /// By address, such as `var.region`, `aws_vpc.main` or `module.app.module.db`.
    pub values: BTreeMap<Rc<str>, StandIn>,
    /// By the path that the configuration gives. Each value is a string.
    pub files: BTreeMap<Rc<str>, StandIn>,
    pub providers: Vec<(ProviderName, ProviderBlock)>,
    /// By [`TOOL`], or by a provider's short source address. Each has its header, and its value as a constraint.
    pub versions: BTreeMap<Rc<str>, (Span, Requirement)>,
}

/// One `stand_in` or `file` block.
#[derive(Clone)]
pub struct StandIn {
    pub header: Span,
    /// Its `value` or `content`.
    pub argument: Attribute,
    pub value: Value,
}

impl StandIns {
    /// Empty if the workspace has no such file. A block with an error is reported and left out.
    pub fn read(cx: &Context, diagnostics: &mut Vec<Diagnostic>) -> StandIns {
        let Some(source) = cx.sources.find(STAND_INS_FILE) else { return StandIns::default() };
        let tree = files::parse(cx, &source, false);
        let mut decoder = Decoder { cx, is_override: false, diagnostics: tree.diagnostics };
        let (mut read, mut versions) = (StandIns::default(), BTreeMap::new());
        for block in &tree.body.content(FILE, &mut decoder.diagnostics).blocks {
            let (table, argument) = match &*block.kind.name {
                "stand_in" => (&mut read.values, "value"),
                "file" => (&mut read.files, "content"),
                "version" => (&mut versions, "value"),
                _ => {
                    read.providers.extend(decoder.provider(block));
                    continue;
                }
            };
            let Some(stand_in) = StandIn::read(&mut decoder, block, argument) else { continue };
            if let Some(first) = table.insert(block.labels[0].name.clone(), stand_in) {
                let error = invalid(block.header, "There is more than one block of this name.");
                decoder.report(error.label(first.header, "also here"));
            }
        }
        diagnostics.append(&mut decoder.diagnostics);
        for (name, stand_in) in versions {
            match stand_in.as_version(&name) {
                Ok(required) => drop(read.versions.insert(name, (stand_in.header, required))),
                Err(error) => diagnostics.push(error),
            }
        }
        read
    }

    /// The value for an undeclared resource or module of the root, for a module that is missing, or for a data source.
    pub fn value_of(&self, address: &dyn std::fmt::Display) -> Option<&Value> {
        if self.values.is_empty() { None } else { Some(&self.values.get(&*address.to_string())?.value) }
    }

    /// The name and the header of each.
    pub fn list(&self) -> Vec<(String, Span)> {
        let named = self.values.iter().chain(&self.files).map(|(name, stand_in)| (name.to_string(), stand_in.header));
        let providers = self.providers.iter().map(|(name, block)| (format!("provider.{name}"), block.header));
        let versions = self.versions.iter().map(|(name, (header, _))| (format!("version.{name}"), *header));
        versions.chain(named).chain(providers).collect()
    }

    /// `root` with the variables, local values and providers that only stand-ins declare. Drops those that it has itself.
    pub(super) fn declare_in(&mut self, cx: &Context, root: &Rc<Module>) -> Rc<Module> {
        let mut module = root.clone();
        self.providers.retain(|(name, _)| !root.providers.contains_key(name));
        for (name, block) in &self.providers {
            Rc::make_mut(&mut module).providers.insert(name.clone(), block.clone());
        }
        self.values.retain(|address, stand_in| {
            // Each is held against every declared name. The next step that has a place reports it if fuel runs out.
            if cx.charge(cost::DECLARATION + root.name_count(), stand_in.header).is_err() {
                return false;
            }
            let source = cx.sources.add("<address>", address.as_bytes().into());
            let ExprKind::Reference(traversal) = syntax::parse_expression(&source).0.kind else { return false };
            let Ok(Reference { subject, .. }) = Reference::parse(&traversal) else { return false };
            let name = |name: &Rc<str>| Ident { name: name.clone(), span: stand_in.header };
            match (&subject, root.declares(&subject)) {
                (Subject::Variable(name), true) => return root.variables[*name].default.is_none(),
                (Subject::Resource(resource), true) => return resource.mode == Mode::Data,
                (Subject::Terraform(_), _) => {
                    return **address == *WORKSPACE && &*cx.workspace == "default" && stand_in.value.as_str().is_some();
                }
                // Whether its module is missing is known only once the calls are loaded.
                (_, true) => return matches!(subject, Subject::Module(_)),
                _ if root.incomplete || root.is_near_miss(&subject, &|_| false) => return false,
                (Subject::Variable(variable), _) => {
                    let (header, body) = (stand_in.header, Body::empty(stand_in.header));
                    let block =
                        Block { kind: name(variable), labels: vec![name(variable)], body, header, span: header };
                    let declared = Decoder { cx, is_override: false, diagnostics: Vec::new() }.variable(&block, None);
                    Rc::make_mut(&mut module).variables.insert(Rc::clone(variable), declared);
                }
                (Subject::Local(local), _) => {
                    let attribute = Attribute { name: name(local), ..stand_in.argument.clone() };
                    Rc::make_mut(&mut module).locals.insert(Rc::clone(local), Local { attribute, broken: false });
                }
                _ => {}
            }
            true
        });
        module
    }

    /// Gives each variable that has no value its stand-in. Drops one that neither declares its variable nor sets it.
    pub(super) fn give(&mut self, module: &Module, given: &mut Table<Rc<str>, Given>) {
        self.values.retain(|address, StandIn { header, argument, value }| {
            let Some(name) = address.strip_prefix("var.") else { return true };
            let is_needed = !given.contains_key(name)
                || module.variables.get(name).is_some_and(|variable| variable.header == *header);
            let span = Some(argument.value.span);
            given.entry(name.into()).or_insert(Given { value: value.clone(), span, from_file: true, failed: false });
            is_needed
        });
    }

    /// Drops the files that the workspace has itself, and gives the advice that the rest are in use.
    pub(super) fn finish(&mut self, cx: &Context) -> Option<Diagnostic> {
        self.files.retain(|path, file| {
            let present = cx.sources.peek(&crate::functions::file_key(&cx.sources.root, path));
            present.is_some_and(|source| Some(&*source.bytes) == file.value.as_str().map(str::as_bytes))
        });
        let in_use = self.list();
        let mut named: Vec<String> = in_use.iter().take(5).map(|(name, _)| format!("`{name}`")).collect();
        named.extend((in_use.len() > 5).then(|| format!("{} more", in_use.len() - 5)));
        let advice = Diagnostic::advice(in_use.first()?.1, Code::StandInsAreInUse).detail(format!(
            "These are made up, and {} would not see them: {}.",
            cx.dialect,
            named.join(", ")
        ));
        Some(advice.hint(format!("Edit them in `{STAND_INS_FILE}`. Whatever you declare or set yourself wins.")))
    }
}

impl StandIn {
    fn read(decoder: &mut Decoder, block: &Block, name: &str) -> Option<StandIn> {
        let start = decoder.diagnostics.len();
        let shape = Shape { attributes: &[name], required: &[name], blocks: &[] };
        let argument = block.body.content(shape, &mut decoder.diagnostics).attribute(name)?.clone();
        let value = decoder.constant(&argument.value)?;
        if name == "content" && value.as_str().is_none() {
            decoder.report(invalid(argument.value.span, "A file's `content` must be a string."));
        }
        let is_sound = !has_errors(&decoder.diagnostics[start..]) && value.is_wholly_known();
        is_sound.then_some(StandIn { header: block.header, argument, value })
    }

    /// Reads the value of the `version` block that is called `name`.
    fn as_version(&self, name: &str) -> Result<Requirement, Diagnostic> {
        let span = self.argument.value.span;
        let text = self.value.as_shared_str().ok_or_else(|| invalid(span, "A version must be a string."))?;
        if name == TOOL && version::numbers(text).is_none() {
            return Err(invalid(span, "The tool's version must be an exact one, such as `\"1.5.7\"`."));
        }
        Requirement::parse(text, self.argument.span, span)
    }
}

impl Config {
    /// The value of `terraform.workspace` in a plan.
    pub fn workspace_name(&self, cx: &Context) -> Value {
        self.stand_ins.value_of(&WORKSPACE).cloned().unwrap_or_else(|| Value::string(&cx.workspace))
    }
}

/// Whether a local value uses the variable `name`, as in `tags = merge(var.tags, …)`.
fn is_made_of(local: &Local, name: &str) -> bool {
    let subjects =
        references(&local.attribute.value).into_iter().filter_map(|used| Some(Reference::parse(used).ok()?.subject));
    subjects.into_iter().any(|subject| matches!(subject, Subject::Variable(used) if **used == *name))
}

fn invalid(span: Span, detail: &str) -> Diagnostic {
    Diagnostic::error(span, Code::InvalidStandIn).detail(detail)
}

impl Module {
    /// Whether it has a block for `subject`. What needs no declaration, such as `path.module`, counts as declared.
    pub fn declares(&self, subject: &Subject) -> bool {
        match subject {
            Subject::Variable(name) => self.variables.contains_key(*name),
            Subject::Local(name) => self.locals.contains_key(*name),
            Subject::Module(name) => self.calls.contains_key(*name),
            Subject::Resource(resource) => self.resources.contains_key(resource),
            _ => true,
        }
    }

    /// How many names [`Module::is_near_miss`] may have to look at.
    pub fn name_count(&self) -> usize {
        self.variables.len() + self.locals.len() + self.calls.len() + self.resources.len()
    }

    /// Whether the undeclared `subject` looks like a slip for something that is declared. Declarations at the places
    /// that `is_made_up` picks do not count.
    pub fn is_near_miss(&self, subject: &Subject, is_made_up: &dyn Fn(Span) -> bool) -> bool {
        let variables =
            || self.variables.iter().filter(|(_, variable)| !is_made_up(variable.header)).map(|(name, _)| name);
        let locals = || self.locals.iter().filter(|(_, local)| !is_made_up(local.attribute.span)).map(|(name, _)| name);
        match subject {
            Subject::Variable(name) if self.locals.get(*name).is_some_and(|local| is_made_of(local, name)) => false,
            Subject::Variable(name) => {
                locals().any(|declared| declared == *name) || closest(name, variables()).is_some()
            }
            Subject::Local(name) => variables().any(|declared| declared == *name) || closest(name, locals()).is_some(),
            Subject::Module(name) => closest(name, self.calls.keys()).is_some(),
            Subject::Resource(resource) => {
                let in_other_mode =
                    |other: &Resource| other.type_name == resource.type_name && other.name == resource.name;
                self.resources.keys().any(in_other_mode)
                    || closest(&resource.to_string(), self.resources.keys().map(Resource::to_string)).is_some()
            }
            _ => false,
        }
    }
}
