//! Addresses as people write them: in `-target`, `-replace`, `moved` and `removed`, and in state files.

use std::fmt::{self, Display};
use std::rc::Rc;

use super::{ConfigResource, InstanceKey, Mode, ModuleInstance, Resource, ResourceInstance, check_length};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::source::{Source, Sources, Span};
use crate::syntax::{self, StepKind, Traversal};

/// A module or a resource. Where its last step has no key, it can stand for all instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub module: ModuleInstance,
    pub resource: Option<(Resource, InstanceKey)>,
}

/// The words that start other kinds of reference. Terraform takes one for a resource's type only after `resource.`.
const RESERVED: [&str; 11] =
    ["arg", "count", "each", "lazy", "list", "local", "path", "self", "template", "terraform", "var"];

impl Address {
    /// As [`Address::from_traversal`], with the reserved words of the dialect of `sources`.
    pub fn from_traversal_in(sources: &Sources, traversal: &Traversal) -> Result<Address, Diagnostic> {
        Address::from_traversal(traversal)?.unreserved(sources, traversal.span())
    }

    /// Refuses a type that is a reserved word. `span` is where the address is written.
    pub fn unreserved(self, sources: &Sources, span: Span) -> Result<Address, Diagnostic> {
        let Some((Resource { mode: Mode::Managed, type_name, .. }, _)) = &self.resource else { return Ok(self) };
        let is_bare = || !sources.text(span).contains(&format!("resource.{type_name}."));
        if RESERVED.contains(&&**type_name) && is_bare() && sources.meets(Switch::ReservedTypeNames, span) {
            let error = invalid(span, &format!("`{type_name}` is a word of the language, and this needs a resource."));
            return Err(error.hint(format!("For a resource of this type, write `resource.{type_name}.NAME`.")));
        }
        Ok(self)
    }

    /// Reads the whole of `source`, such as the value of a flag.
    pub fn parse(source: &Source) -> Result<Address, Diagnostic> {
        Address::from_traversal(&parse_traversal(source)?)
    }

    /// Reads the whole of `source` as the address of an action, or of one of its instances.
    pub fn parse_action(source: &Source) -> Result<Address, Diagnostic> {
        let traversal = parse_traversal(source)?;
        Address::read(&traversal, &[Mode::Action]).ok().filter(Address::is_action).ok_or_else(|| {
            invalid(traversal.span(), "An action's address is `action.TYPE.NAME`, after any modules that it is in.")
        })
    }

    fn is_action(&self) -> bool {
        self.resource.as_ref().is_some_and(|(resource, _)| resource.mode == Mode::Action)
    }

    /// Reads a traversal as the address of a module or a resource, with or without keys.
    pub fn from_traversal(traversal: &Traversal) -> Result<Address, Diagnostic> {
        Address::read(traversal, &[Mode::Data, Mode::Ephemeral])
    }

    /// `modes` are those whose keyword may come before a type.
    fn read(traversal: &Traversal, modes: &[Mode]) -> Result<Address, Diagnostic> {
        check_length(&traversal.root.name, traversal.root.span)?;
        for step in &traversal.steps {
            match &step.kind {
                StepKind::Attribute(name) => check_length(name, step.span)?,
                StepKind::Index(key) => check_length(key.as_str().unwrap_or_default(), step.span)?,
            }
        }
        let mut reader = Reader { traversal, at: 0 };
        let mut module = Vec::new();
        while reader.peek_name().is_some_and(|name| &*name == "module") {
            reader.at += 1;
            let name = reader.name().ok_or_else(|| {
                Diagnostic::error(reader.span(), Code::InvalidAddressOperator)
                    .detail("`module` must be followed by a dot and the name of a module call.")
            })?;
            module.push((name, reader.key(Code::InvalidAddressOperator)?));
        }
        let module = ModuleInstance(module.into());
        if reader.is_done() {
            return Ok(Address { module, resource: None });
        }
        let word = reader.peek_name();
        let mode = modes.iter().copied().find(|mode| word.as_deref() == Some(mode.keyword())).unwrap_or(Mode::Managed);
        reader.at += usize::from(mode != Mode::Managed);
        let (Some(type_name), Some(name)) = (reader.name(), reader.name()) else {
            return Err(invalid(
                reader.span(),
                "A resource's address has a type and a name, as in `random_pet.server`.",
            ));
        };
        let key = reader.key(Code::InvalidAddress)?;
        if !reader.is_done() {
            return Err(invalid(reader.span(), "Nothing may follow the resource's name and instance key."));
        }
        Ok(Address { module, resource: Some((Resource { mode, type_name, name }, key)) })
    }

    /// The one instance that this names if a missing key is taken to mean "no key".
    pub fn instance(&self) -> Option<ResourceInstance> {
        let (resource, key) = self.resource.clone()?;
        Some(ResourceInstance { module: self.module.clone(), resource, key })
    }

    /// Whether `instance` is this or lies within it.
    pub fn contains(&self, instance: &ResourceInstance) -> bool {
        match &self.resource {
            None => self.contains_module(&instance.module),
            Some((resource, key)) => {
                self.module == instance.module
                    && *resource == instance.resource
                    && (*key == InstanceKey::None || *key == instance.key)
            }
        }
    }

    /// Whether this names `module` or a module above it.
    pub fn contains_module(&self, module: &ModuleInstance) -> bool {
        let last = self.module.0.len().saturating_sub(1);
        let fits = |at: usize| {
            let ((name, key), (other_name, other_key)) = (&self.module.0[at], &module.0[at]);
            // Only the last call may leave out its key to mean every instance.
            let means_every_instance = at == last && *key == InstanceKey::None;
            name == other_name && (key == other_key || means_every_instance)
        };
        self.resource.is_none() && self.module.0.len() <= module.0.len() && (0..self.module.0.len()).all(fits)
    }

    /// Whether, all keys aside, `block` is this or lies within it.
    pub fn covers(&self, block: &ConfigResource) -> bool {
        let path = self.module.path();
        match &self.resource {
            None => block.module.0.starts_with(&path.0),
            Some((resource, _)) => block.module == path && block.resource == *resource,
        }
    }

    /// Whether the resource or any module call in the address has an instance key.
    pub fn has_keys(&self) -> bool {
        let keys = self.module.0.iter().map(|(_, key)| key).chain(self.resource.iter().map(|(_, key)| key));
        keys.into_iter().any(|key| *key != InstanceKey::None)
    }
}

impl Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.instance() {
            Some(instance) => instance.fmt(out),
            None => self.module.fmt(out),
        }
    }
}

/// Position 0 is the traversal's root, and the steps follow.
struct Reader<'a> {
    traversal: &'a Traversal,
    at: usize,
}

impl Reader<'_> {
    fn is_done(&self) -> bool {
        self.at > self.traversal.steps.len()
    }

    fn step(&self) -> Option<&StepKind> {
        Some(&self.traversal.steps.get(self.at.checked_sub(1)?)?.kind)
    }

    fn span(&self) -> Span {
        let step = self.traversal.steps.get(self.at.wrapping_sub(1)).or(self.traversal.steps.last());
        step.map_or(self.traversal.root.span, |step| step.span)
    }

    fn peek_name(&self) -> Option<Rc<str>> {
        match self.step() {
            Some(StepKind::Attribute(name)) => Some(name.clone()),
            _ => (self.at == 0).then(|| self.traversal.root.name.clone()),
        }
    }

    fn name(&mut self) -> Option<Rc<str>> {
        self.peek_name().inspect(|_| self.at += 1)
    }

    fn key(&mut self, code: Code) -> Result<InstanceKey, Diagnostic> {
        let Some(StepKind::Index(key)) = self.step() else { return Ok(InstanceKey::None) };
        let key = InstanceKey::from_value(key);
        let key = key.ok_or_else(|| {
            Diagnostic::error(self.span(), code).detail("An instance key is a whole number or a string.")
        })?;
        self.at += 1;
        Ok(key)
    }
}

fn parse_traversal(source: &Source) -> Result<Traversal, Diagnostic> {
    let (expr, mut errors) = syntax::parse_expression(source);
    if !errors.is_empty() {
        return Err(errors.swap_remove(0));
    }
    expr.as_traversal().ok_or_else(|| invalid(expr.span, "An address is made of names, dots and constant keys."))
}

fn invalid(span: Span, detail: &str) -> Diagnostic {
    Diagnostic::error(span, Code::InvalidAddress).detail(detail)
}
