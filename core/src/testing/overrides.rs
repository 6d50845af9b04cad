//! Reads `mock_provider` blocks, and `override_resource`, `override_data` and `override_module`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::{Address, ConfigResource, InstanceKey, Mode, ModulePath};
use planpad_language::config::{Decoder, ProviderBlock, ProviderName, Table};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::source::Span;
use planpad_language::syntax::{Block, Body, Content, Ident, Shape};
use planpad_language::value::{Type, Value};

use super::mock_data::{self, MockData};

/// The attributes of a `values`, `defaults` or `outputs` object.
pub type Values = BTreeMap<Rc<str>, Value>;

/// The `override_*` blocks of one test file, run or mock provider, in the order written.
#[derive(Default)]
pub struct Overrides {
    pub resources: Vec<Override<ConfigResource>>,
    pub modules: Vec<Override<ModulePath>>,
}

/// One `override_*` block, whose target `T` is a resource or a module.
#[derive(Clone)]
pub struct Override<T> {
    /// The type of its block.
    pub kind: Rc<str>,
    pub target: T,
    /// Of the target.
    pub span: Span,
    pub values: Values,
}

/// One `mock_provider` block.
pub struct Mock {
    /// With an empty body.
    pub block: ProviderBlock,
    /// By mode and resource type.
    defaults: BTreeMap<(Mode, Rc<str>), Values>,
    overrides: BTreeMap<ConfigResource, Values>,
    /// In place of those two, where the dialect reads mocks by Terraform's rules.
    pub data: Option<MockData>,
}

pub(super) const MOCK: Shape = Shape {
    attributes: &["alias", "for_each"],
    required: &[],
    blocks: &[
        ("mock_resource", &["type"]),
        ("mock_data", &["type"]),
        ("override_resource", &[]),
        ("override_data", &[]),
    ],
};

const DEFAULTS: Shape = Shape { attributes: &["defaults"], required: &[], blocks: &[] };

impl Overrides {
    /// Picks the `override_*` blocks out of `content`, leaving out any with an invalid target.
    pub fn read(decoder: &mut Decoder, content: &Content) -> Overrides {
        let mut overrides = Overrides::default();
        for block in &content.blocks {
            match &*block.kind.name {
                "override_resource" | "override_data" => {
                    overrides.resources.extend(read_override(decoder, block, "values", resource_target))
                }
                "override_module" => overrides.modules.extend(read_override(decoder, block, "outputs", module_target)),
                _ => {}
            }
        }
        overrides
    }

    /// Reports each override whose target an earlier one has too.
    pub fn refuse_repeats(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.extend(repeats(&self.resources).chain(repeats(&self.modules)));
    }
}

impl Mock {
    /// An override takes the place of the defaults as a whole.
    pub fn values_for(&self, address: &ConfigResource) -> Values {
        let defaults = || self.defaults.get(&(address.resource.mode, address.resource.type_name.clone()));
        self.overrides.get(address).or_else(defaults).cloned().unwrap_or_default()
    }
}

/// Reads a file's `mock_provider` blocks. A repeated name is an error.
pub fn mocks(decoder: &mut Decoder, content: &Content) -> Table<ProviderName, Mock> {
    if decoder.cx.dialect.has(Switch::TestMockRules) {
        let mock =
            |(block, data)| Mock { block, defaults: BTreeMap::new(), overrides: BTreeMap::new(), data: Some(data) };
        return mock_data::mocks(decoder, content).into_iter().map(|(name, read)| (name, mock(read))).collect();
    }
    let mut mocks = Table::default();
    for block in content.blocks_of("mock_provider") {
        let Some((name, mock)) = mock(decoder, block) else { continue };
        if let Some(first) = mocks.insert(name.clone(), mock) {
            decoder.report(repeated(&block.kind.name, &name, block.header).label(first.block.header, "also here"));
        }
    }
    mocks
}

fn mock(decoder: &mut Decoder, block: &Block) -> Option<(ProviderName, Mock)> {
    let content = decoder.content("mock_provider", &block.body, MOCK);
    let empty = Block { body: Body::empty(block.header), ..block.clone() };
    let (mut name, mut provider) = decoder.provider(&empty)?;
    if let Some(argument) = content.attribute("alias") {
        let alias = Ident { name: decoder.text(&content, "alias")?, span: argument.value.span };
        decoder.check_name(&alias, Code::InvalidMockProviderConfigurationAlias);
        name.alias = Some(alias.name);
    }
    provider.for_each = content.attribute("for_each").map(|argument| argument.value.clone());
    if let Some(expr) = provider.for_each.as_ref().filter(|_| name.alias.is_none()) {
        decoder.report(
            Diagnostic::error(expr.span, Code::AliasRequiredWhenUsingForEach)
                .detail("There can be only one configuration without an `alias`."),
        );
    }
    let mut defaults = BTreeMap::new();
    for (kind, mode) in [("mock_resource", Mode::Managed), ("mock_data", Mode::Data)] {
        for nested in content.blocks_of(kind) {
            let (arguments, type_name) = (decoder.content(kind, &nested.body, DEFAULTS), &nested.labels[0].name);
            if defaults.insert((mode, type_name.clone()), object(decoder, &arguments, "defaults")).is_some() {
                decoder.report(repeated(kind, type_name, block.header).label(nested.header, "the second one is here"));
            }
        }
    }
    let overrides = Overrides::read(decoder, &content).resources;
    decoder.diagnostics.extend(repeats(&overrides).map(|mut error| {
        error.span = Some(block.header);
        error
    }));
    let overrides = overrides.into_iter().map(|entry| (entry.target, entry.values)).collect();
    Some((name, Mock { block: provider, defaults, overrides, data: None }))
}

fn read_override<T>(
    decoder: &mut Decoder,
    block: &Block,
    values: &str,
    target: fn(Address, Span) -> Result<T, Diagnostic>,
) -> Option<Override<T>> {
    let shape = Shape { attributes: &["target", values], required: &["target"], blocks: &[] };
    let content = decoder.content(&block.kind.name, &block.body, shape);
    let values = object(decoder, &content, values);
    let traversal = decoder.traversal(&content.attribute("target")?.value)?;
    let span = traversal.span();
    let target = Address::from_traversal(&traversal).and_then(|address| {
        if address.module.0.iter().any(|(_, key)| *key != InstanceKey::None) {
            return Err(keyed(span, Code::ModuleInstanceAddressWithKeysIsNotAllowed));
        }
        target(address, span)
    });
    Some(Override { kind: block.kind.name.clone(), target: decoder.take(target)?, span, values })
}

fn resource_target(address: Address, span: Span) -> Result<ConfigResource, Diagnostic> {
    match address.instance() {
        Some(instance) if instance.key == InstanceKey::None => Ok(instance.config_resource()),
        Some(_) => Err(keyed(span, Code::ResourceInstanceAddressWithKeysIsNotAllowed)),
        None => Err(Diagnostic::error(span, Code::ModuleAddressIsNotAllowed)
            .detail("This block overrides a resource, and its target is a module.")
            .hint("For a whole module, use `override_module`.")),
    }
}

fn module_target(address: Address, span: Span) -> Result<ModulePath, Diagnostic> {
    match address.resource {
        None => Ok(address.module.path()),
        Some(_) => Err(Diagnostic::error(span, Code::ModuleAddressExpected)
            .detail("This block overrides a module, and its target is a resource.")),
    }
}

fn keyed(span: Span, code: Code) -> Diagnostic {
    Diagnostic::error(span, code).detail("An override holds for all instances of a block, so its target has no keys.")
}

fn object(decoder: &mut Decoder, content: &Content, name: &str) -> Values {
    let Some(argument) = content.attribute(name) else { return Values::new() };
    let Some(value) = decoder.constant(&argument.value) else { return Values::new() };
    values_of(&value).unwrap_or_else(|| {
        let detail = format!("`{name}` must be an object, and this is {}.", value.describe());
        decoder.report(Diagnostic::error(argument.span, Code::ObjectExpected).detail(detail));
        Values::new()
    })
}

/// `None` unless `value` is an object.
pub fn values_of(value: &Value) -> Option<Values> {
    let object = value.as_mapping().filter(|_| matches!(value.ty(), Type::Object(_)))?;
    Some(object.iter().map(|(name, value)| (name.clone(), value.clone())).collect())
}

fn repeats<T: Ord + std::fmt::Display>(overrides: &[Override<T>]) -> impl Iterator<Item = Diagnostic> {
    let mut seen = BTreeSet::new();
    overrides
        .iter()
        .filter(move |entry| !seen.insert(&entry.target))
        .map(|entry| repeated(&entry.kind, &entry.target, entry.span))
}

fn repeated(kind: &str, subject: &dyn std::fmt::Display, span: Span) -> Diagnostic {
    Diagnostic::error(span, Code::DuplicatedOverrideBlock.with(&[&kind]))
        .detail(format!("There is more than one `{kind}` block for `{subject}`."))
}
