//! Ties each resource block to its provider, its schema and its provider configuration.

use std::cell::RefCell;
use std::rc::Rc;

use planpad_language::address::{Address, Mode, ProviderSource, ResourceInstance};
use planpad_language::config::{Config, Module, ResourceBlock};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::Decoder;
use planpad_language::limits::DIAGNOSTICS;
use planpad_language::provider::{Provider, Registry};
use planpad_language::schema::{Schema, Trust};
use planpad_language::source::Span;
use rustc_hash::FxHashMap;

use super::{Graph, ProviderConfig, find_provider, guessed};

/// What a resource block is planned with.
pub struct Binding {
    /// `None` where we have no mock of it. The schema is then a guess.
    pub provider: Option<Rc<dyn Provider>>,
    pub schema: Rc<Schema>,
    pub decoder: Rc<Decoder>,
    /// `None` where the block names a configuration that does not exist.
    pub config: Option<ProviderConfig>,
    /// The positions of the root's `import` blocks that aim at it.
    pub imports: Vec<usize>,
    /// What a test has put in place of `provider` for some instances. The first that fits counts.
    pub stand_ins: Vec<(Address, Rc<dyn Provider>)>,
}

impl Binding {
    /// What serves the instance at `address`.
    pub fn provider_at(&self, address: &ResourceInstance) -> Option<&Rc<dyn Provider>> {
        let stand_in = self.stand_ins.iter().find(|(target, _)| target.contains(address));
        stand_in.map(|(_, provider)| provider).or(self.provider.as_ref())
    }
}

/// Binds every resource. One whose provider has no such type is reported and counts as broken.
pub(super) fn bind_all(graph: &mut Graph, config: &Config, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let mut unknown_types = 0;
    let resources: Vec<_> = graph.resources().collect();
    graph.bindings.reserve(resources.len());
    for id in resources {
        let block = graph.block(config, id);
        let provider = registry.find(&block.source);
        let schema =
            provider.as_ref().and_then(|provider| provider.schema(block.address.mode, &block.address.type_name));
        let provider_config =
            find_provider(graph, config, graph.nodes[id].module, &block.source, block.provider.name.alias.as_ref());
        match (&provider, &schema) {
            // The loader has said that such a type is taken as written.
            (Some(_), None) if config.takes_as_written(&block.source) => {}
            (Some(provider), None) => {
                unknown_types += 1;
                diagnostics.push(unknown_type(&**provider, block, unknown_types <= DIAGNOSTICS));
                graph.nodes[id].broken = true;
            }
            (None, _) => graph.note_unmocked(&block.source, block.type_span),
            _ => {}
        }
        let provider = provider.filter(|_| schema.is_some());
        let (decoder, schema) = match schema {
            Some(schema) => (decoder_of(&config.modules[graph.nodes[id].module].module, block, &schema), schema),
            None => {
                let (block, decoder) = guessed(&block.body);
                (Rc::new(decoder), Rc::new(Schema { version: 0, block, trust: Trust::NoSchema }))
            }
        };
        graph.bindings.insert(
            id,
            Binding { provider, schema, decoder, config: provider_config, imports: Vec::new(), stand_ins: Vec::new() },
        );
    }
    for (at, import) in config.root().imports.iter().enumerate() {
        if let Some(id) = graph.import_target(config, import) {
            // Without its import, the resource would wrongly be planned as new.
            graph.nodes[id].broken |= import.broken;
            graph.bindings.entry(id).and_modify(|binding| binding.imports.push(at));
        }
    }
}

/// A module's decoders by their blocks' headers, each with the schema that it was made for.
#[derive(Default)]
struct Decoders(RefCell<FxHashMap<Span, Matched>>);

type Matched = (Rc<Schema>, Rc<Decoder>);

/// The module keeps it, for its other calls and for the next run.
fn decoder_of(module: &Module, block: &ResourceBlock, schema: &Rc<Schema>) -> Rc<Decoder> {
    let decoders = module.memo.get(|_| true, Decoders::default);
    let mut decoders = decoders.0.borrow_mut();
    if let Some((_, decoder)) = decoders.get(&block.header).filter(|(made_for, _)| Rc::ptr_eq(made_for, schema)) {
        return decoder.clone();
    }
    let decoder = Rc::new(Decoder::new(&block.body, &schema.block));
    decoders.insert(block.header, (schema.clone(), decoder.clone()));
    decoder
}

/// Finding a near name is costly, so an error that will not be shown goes without.
fn unknown_type(provider: &dyn Provider, block: &ResourceBlock, suggests: bool) -> Diagnostic {
    let (mode, name) = (block.address.mode, &*block.address.type_name);
    let (code, noun) = match mode {
        Mode::Managed => (Code::InvalidResourceType.into(), "resource type"),
        Mode::Data => (Code::InvalidDataSource.into(), "data source"),
        Mode::Ephemeral => (Code::InvalidEphemeralResource.into(), "ephemeral resource"),
        Mode::Action => (Code::NoActionSchema.with(&[&block.address, &block.source.short()]), "action"),
        Mode::List => (Code::InvalidListResource.into(), "list resource"),
    };
    let error = Diagnostic::error(block.type_span, code)
        .detail(format!("The provider `{}` has no {noun} called `{name}`.", block.source.short()));
    let others = if mode == Mode::List { &[][..] } else { &[Mode::Managed, Mode::Data, Mode::Ephemeral] };
    match others.iter().find(|other| provider.schema(**other, name).is_some()) {
        Some(other) => error.hint(format!("Declare it with `{}` in place of `{}`.", other.keyword(), mode.keyword())),
        None if !suggests => error,
        None => {
            let unquoted = Span {
                start: block.type_span.start + 1,
                end: block.type_span.end.saturating_sub(1),
                ..block.type_span
            };
            error.suggest(name, Some(unquoted).filter(|span| span.start <= span.end), provider.type_names(mode))
        }
    }
}

/// Says what Planpad does with a provider that it has no mock of.
pub fn no_schema_advice(source: &ProviderSource, span: Option<Span>) -> Diagnostic {
    Diagnostic::advice(span, Code::NoSchema.with(&[&source.short()])).detail(
        "Planpad has no mock of this provider, so it takes arguments as written and treats every other attribute as unknown. \
         It cannot check names or values, fill in defaults, or tell an update from a replacement.",
    )
}
