//! What a name can stand for.

use std::rc::Rc;

use planpad_language::address::{Mode, Resource};
use planpad_language::config::{Module, ProviderName};
use planpad_language::source::Span;
use planpad_language::value::Type;

use super::language::Entry;
use super::project::Project;
use super::typed::Typed;

/// Enough to write a name's docs from.
#[derive(Clone)]
pub enum About {
    Symbol(Symbol),
    Language(&'static Entry),
    Schema(Typed),
    /// By the name that it is called by.
    Function(Rc<str>),
    /// A part of a value, of which only the type is known.
    Value(Type),
    /// A path of the workspace.
    File(Rc<str>),
}

/// Something that the user declares and names. It need not exist.
#[derive(Clone, PartialEq)]
pub struct Symbol {
    /// Of the module that declares it.
    pub folder: Rc<str>,
    pub kind: SymbolKind,
    pub name: Rc<str>,
}

/// What kind of declaration a symbol has. With the folder and the name, it tells symbols apart.
#[derive(Clone, PartialEq)]
pub enum SymbolKind {
    Variable,
    Local,
    Output,
    Call,
    Check,
    /// With its type.
    Resource(Mode, Rc<str>),
    /// With the provider's local name.
    Alias(Rc<str>),
    /// The provider's local name itself.
    Provider,
    /// Of a `for` or of a `dynamic` block, declared here.
    Iterator(Span),
    /// In the test file with this path.
    Run(Rc<str>),
}

impl Symbol {
    /// The symbol `name` of `module`, whether or not it is declared there.
    pub fn new(module: &Module, kind: SymbolKind, name: &str) -> Symbol {
        Symbol { folder: module.folder.clone(), kind, name: name.into() }
    }

    /// The symbol for a resource, of any mode, of `module`.
    pub fn of_resource(module: &Module, resource: &Resource) -> Symbol {
        Symbol::new(module, SymbolKind::Resource(resource.mode, resource.type_name.clone()), &resource.name)
    }

    /// Its address as a resource, if it is one.
    pub fn resource(&self) -> Option<Resource> {
        let SymbolKind::Resource(mode, type_name) = &self.kind else { return None };
        Some(Resource { mode: *mode, type_name: type_name.clone(), name: self.name.clone() })
    }

    /// As it is referred to within its module.
    pub fn address(&self) -> String {
        let prefix = match &self.kind {
            SymbolKind::Variable => "var",
            SymbolKind::Local => "local",
            SymbolKind::Output => "output",
            SymbolKind::Call => "module",
            SymbolKind::Check => "check",
            SymbolKind::Run(_) => "run",
            SymbolKind::Alias(provider) => provider,
            SymbolKind::Resource(..) => {
                return self.resource().map(|resource| resource.to_string()).unwrap_or_default();
            }
            SymbolKind::Provider | SymbolKind::Iterator(_) => return self.name.to_string(),
        };
        format!("{prefix}.{}", self.name)
    }

    /// The place of its name or of its block's header. `None` if it is not declared.
    pub fn declaration(&self, project: &Project) -> Option<Span> {
        let (module, name) = (project.module(&self.folder), &*self.name);
        match &self.kind {
            SymbolKind::Variable => Some(module.variables.get(name)?.name.span),
            SymbolKind::Local => Some(module.locals.get(name)?.attribute.name.span),
            SymbolKind::Output => Some(module.outputs.get(name)?.name.span),
            SymbolKind::Call => Some(module.calls.get(name)?.name.span),
            SymbolKind::Check => Some(module.checks.get(name)?.name.span),
            SymbolKind::Resource(..) => Some(module.resources.get(&self.resource()?)?.header),
            SymbolKind::Alias(provider) => provider_declaration(&module, provider, Some(&self.name)),
            SymbolKind::Provider => provider_declaration(&module, &self.name, None),
            SymbolKind::Iterator(span) => Some(*span),
            SymbolKind::Run(path) => {
                let file = project.file(&project.cx.sources.find(path)?)?;
                file.sketch.root.parts.iter().find_map(|part| match &part.nodes[..] {
                    [kind, label, ..] if file.sketch.is_name(kind, "run") && file.sketch.word(label)?.0 == name => {
                        Some(file.span(label.start, label.end))
                    }
                    _ => None,
                })
            }
        }
    }
}

/// The mode whose blocks have this keyword, such as `data`.
pub fn mode_of(keyword: &str) -> Option<Mode> {
    Mode::ALL.into_iter().find(|mode| mode.keyword() == keyword)
}

fn provider_declaration(module: &Module, local_name: &Rc<str>, alias: Option<&Rc<str>>) -> Option<Span> {
    let name = ProviderName { local_name: local_name.clone(), alias: alias.cloned() };
    let required = module.required_providers.get(local_name);
    let required = required.filter(|requirement| alias.is_none() || requirement.configuration_aliases.contains(&name));
    module.providers.get(&name).map(|block| block.header).or(required.map(|requirement| requirement.span))
}
