//! Names for modules, resources and providers. They print, and sort, as in OpenTofu's plans.

mod docs;
mod pattern;
mod reference;

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::rc::Rc;

pub use pattern::Address;
pub use reference::{Reference, Subject};

use crate::diagnostic::Diagnostic;
use crate::dialect::{Dialect, Switch};
use crate::limits::NAME_BYTES;
use crate::source::Span;
use crate::syntax::source_string;
use crate::value::Value;

/// Which kind of block declares a resource: `data`, `ephemeral` or `resource`. Terraform's `action` and `list` blocks
/// also have a provider, a schema and instances, so they count too, although no state holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    Data,
    Ephemeral,
    Managed,
    Action,
    List,
}

/// What tells instances apart: nothing, an index from `count`, or a key from `for_each`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InstanceKey {
    #[default]
    None,
    Index(usize),
    Name(Rc<str>),
}

/// A module call's place in the tree, without instance keys. Empty for the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModulePath(pub Rc<[Rc<str>]>);

/// `module.a["x"].module.b`. Empty for the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModuleInstance(pub Rc<[(Rc<str>, InstanceKey)]>);

/// A resource within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub mode: Mode,
    pub type_name: Rc<str>,
    pub name: Rc<str>,
}

/// A resource block, whatever its instances. State records dependencies in these.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConfigResource {
    pub module: ModulePath,
    pub resource: Resource,
}

/// The full address of one instance, such as `module.net["a"].aws_subnet.public[0]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceInstance {
    pub module: ModuleInstance,
    pub resource: Resource,
    pub key: InstanceKey,
}

/// `registry.opentofu.org/hashicorp/random`
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProviderSource {
    pub host: Rc<str>,
    pub namespace: Rc<str>,
    pub name: Rc<str>,
}

/// `module.a.provider["registry.opentofu.org/hashicorp/random"].alias["key"]`
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProviderInstance {
    pub module: ModulePath,
    pub source: ProviderSource,
    pub alias: Option<Rc<str>>,
    pub key: InstanceKey,
}

impl Mode {
    /// Every mode, in the order of the variants.
    pub const ALL: [Mode; 5] = [Mode::Data, Mode::Ephemeral, Mode::Managed, Mode::Action, Mode::List];

    /// Whether `dialect` has blocks of this mode.
    pub fn exists_in(self, dialect: Dialect) -> bool {
        match self {
            Mode::Action => dialect.has(Switch::Actions),
            Mode::List => dialect.has(Switch::QueryFiles),
            Mode::Data | Mode::Ephemeral | Mode::Managed => true,
        }
    }

    /// The mode's name in state files and plans.
    pub fn name(self) -> &'static str {
        match self {
            Mode::Data => "data",
            Mode::Ephemeral => "ephemeral",
            Mode::Managed => "managed",
            Mode::Action => "action",
            Mode::List => "list",
        }
    }

    /// The keyword of its block.
    pub fn keyword(self) -> &'static str {
        if self == Mode::Managed { "resource" } else { self.name() }
    }
}

impl InstanceKey {
    /// `None` unless the value is a string or a whole number from 0.
    pub fn from_value(value: &Value) -> Option<InstanceKey> {
        match value.as_shared_str() {
            Some(name) => Some(InstanceKey::Name(name.clone())),
            None => usize::try_from(value.as_number()?.as_i64()?).ok().map(InstanceKey::Index),
        }
    }

    /// The key as `count.index` or `each.key` gives it. `None` for an instance that has no key.
    pub fn to_value(&self) -> Option<Value> {
        match self {
            InstanceKey::None => None,
            InstanceKey::Index(index) => Some(Value::number(*index)),
            InstanceKey::Name(name) => Some(Value::shared_string(name.clone())),
        }
    }
}

impl ModulePath {
    /// The path of the module that this one calls as `name`.
    pub fn child(&self, name: &Rc<str>) -> ModulePath {
        ModulePath(self.0.iter().chain([name]).cloned().collect())
    }

    /// Whether the path has no module calls.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// `address` as seen from the root.
    pub fn qualify(&self, address: impl Display) -> String {
        if self.is_root() { address.to_string() } else { format!("{self}.{address}") }
    }
}

impl ModuleInstance {
    /// One instance of the module that this one calls as `name`.
    pub fn child(&self, name: &Rc<str>, key: InstanceKey) -> ModuleInstance {
        ModuleInstance(self.0.iter().cloned().chain([(name.clone(), key)]).collect())
    }

    /// Whether the address has no module calls.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The same module calls, without their instance keys.
    pub fn path(&self) -> ModulePath {
        ModulePath(self.0.iter().map(|(name, _)| name.clone()).collect())
    }

    /// `address` as seen from the root.
    pub fn qualify(&self, address: impl Display) -> String {
        if self.is_root() { address.to_string() } else { format!("{self}.{address}") }
    }
}

impl ResourceInstance {
    /// As `to_string`, which would grow its text several times over.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(64);
        // Writing to a string cannot fail.
        let _ = fmt::Write::write_fmt(&mut text, format_args!("{self}"));
        text
    }

    /// The block that declares this instance: the address without any keys.
    pub fn config_resource(&self) -> ConfigResource {
        ConfigResource { module: self.module.path(), resource: self.resource.clone() }
    }
}

impl ProviderSource {
    /// Stands for the default registry of whichever dialect is in use. See [`ProviderSource::spelled_in`].
    pub const DEFAULT_HOST: &str = "registry.opentofu.org";

    /// The provider that a local name means when `required_providers` does not say.
    pub fn implied(name: &str) -> ProviderSource {
        thread_local! {
            /// Every resource has a source, and texts that are shared are quick to make and to compare.
            static OWNERS: [[Rc<str>; 2]; 2] =
                [[ProviderSource::DEFAULT_HOST, "hashicorp"], ["terraform.io", "builtin"]].map(|owner| owner.map(Rc::from));
        }
        let [host, namespace] = OWNERS.with(|owners| owners[usize::from(name == "terraform")].clone());
        ProviderSource { host, namespace, name: name.into() }
    }

    /// Converts between the form that the engine holds and the one that `dialect` reads and writes, in either
    /// direction. The two public registries change places where the dialect's own is not [`Self::DEFAULT_HOST`].
    pub fn spelled_in(&self, dialect: Dialect) -> ProviderSource {
        let host = match &*self.host {
            _ if dialect.registry() == Self::DEFAULT_HOST => return self.clone(),
            Self::DEFAULT_HOST => dialect.registry(),
            host if host == dialect.registry() => Self::DEFAULT_HOST,
            _ => return self.clone(),
        };
        ProviderSource { host: host.into(), ..self.clone() }
    }

    /// Without the default host: `hashicorp/random`.
    pub fn short(&self) -> String {
        if &*self.host == Self::DEFAULT_HOST { format!("{}/{}", self.namespace, self.name) } else { self.to_string() }
    }
}

impl ProviderInstance {
    /// As [`ProviderSource::spelled_in`].
    pub fn spelled_in(&self, dialect: Dialect) -> ProviderInstance {
        ProviderInstance { source: self.source.spelled_in(dialect), ..self.clone() }
    }
}

/// Shallower modules come first.
impl Ord for ModuleInstance {
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for ModuleInstance {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// By mode, type and name. The instances of a block share their texts, which are then not compared.
impl Ord for Resource {
    fn cmp(&self, other: &Self) -> Ordering {
        let texts = |a: &Rc<str>, b: &Rc<str>| if Rc::ptr_eq(a, b) { Ordering::Equal } else { a.cmp(b) };
        let by_type = self.mode.cmp(&other.mode).then_with(|| texts(&self.type_name, &other.type_name));
        by_type.then_with(|| texts(&self.name, &other.name))
    }
}

impl PartialOrd for Resource {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Display for InstanceKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            InstanceKey::None => Ok(()),
            InstanceKey::Index(index) => write!(out, "[{index}]"),
            InstanceKey::Name(name) => write_all(out, &["[", &source_string(name), "]"]),
        }
    }
}

impl Display for ModulePath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut steps = self.0.iter().enumerate();
        steps.try_for_each(|(at, name)| write_all(out, &[module_word(at), name]))
    }
}

impl Display for ModuleInstance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut steps = self.0.iter().enumerate();
        steps.try_for_each(|(at, (name, key))| write_all(out, &[module_word(at), name]).and_then(|()| key.fmt(out)))
    }
}

impl Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.mode != Mode::Managed {
            write!(out, "{}.", self.mode.name())?;
        }
        write_all(out, &[&self.type_name, ".", &self.name])
    }
}

impl Display for ConfigResource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.module.fmt(out)?;
        out.write_str(if self.module.is_root() { "" } else { "." })?;
        self.resource.fmt(out)
    }
}

impl Display for ResourceInstance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.module.fmt(out)?;
        out.write_str(if self.module.is_root() { "" } else { "." })?;
        self.resource.fmt(out)?;
        self.key.fmt(out)
    }
}

impl Display for ProviderSource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_all(out, &[&self.host, "/", &self.namespace, "/", &self.name])
    }
}

impl Display for ProviderInstance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.module.qualify(format_args!("provider[\"{}\"]", self.source)))?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))?;
        self.key.fmt(out)
    }
}

/// A large plan writes each address several times, and this is quicker than `write!`.
fn write_all(out: &mut fmt::Formatter, parts: &[&str]) -> fmt::Result {
    parts.iter().try_for_each(|part| out.write_str(part))
}

fn module_word(position: usize) -> &'static str {
    if position > 0 { ".module." } else { "module." }
}

/// A name or a key is copied into the address of every instance below it, so its length is bounded.
pub fn check_length(name: &str, span: Span) -> Result<(), Diagnostic> {
    if name.len() <= NAME_BYTES { Ok(()) } else { Err(too_long(span)) }
}

/// The error for a name of more than `NAME_BYTES` bytes.
pub fn too_long(span: Span) -> Diagnostic {
    Diagnostic::limit(span, &format!("names of {NAME_BYTES} bytes"))
}
