//! Plans imports: an existing object stands in for the prior state, and the ordinary change follows.

use std::rc::Rc;

use planpad_language::address::{InstanceKey, Mode, ProviderInstance};
use planpad_language::cloud::{CLOUD_FILE, Handle, Remote};
use planpad_language::config::{Import, ModuleId};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::provider::Culprit;
use planpad_language::schema::{Block, Schema, Trust};
use planpad_language::state::Object;
use planpad_language::value::Value;

use super::managed::fitted;
use super::{Instance, PlanMode, Planner};
use crate::graph::{NodeId, find_provider};
use crate::walk::{ImportRequest, Status, Walk};

impl Walk {
    /// Fetches the object that `id` names, for a block with the arguments `config`.
    pub fn imported(
        &self,
        remote: &Remote,
        handle: Handle,
        schema: &Rc<Schema>,
        id: &str,
        config: Option<&Value>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Object> {
        let config = config.map(Value::unmarked_deep);
        let value = self.accept(None, remote.import(handle, id, config.as_ref()), diagnostics)?;
        // A provider says that there is no such object by answering null, with no error.
        if value.is_null() {
            let error = Diagnostic::error(None, Code::CannotImportNonExistentRemoteObject).detail(format!(
                "There is no `{}` with the id `{id}` to import as `{}`.",
                handle.address.resource.type_name, handle.address
            ));
            let error = error.hint("Check the id, or add the object to the pretend cloud.");
            let (type_name, facts) = (handle.address.resource.type_name.clone(), Value::tuple(Vec::new()));
            let missing = Culprit::Missing { type_name, key: id.to_owned(), facts };
            let is_remote = handle.provider.is_none_or(|provider| provider.is_remote());
            let file = self.program.cx.sources.find(CLOUD_FILE).filter(|_| is_remote);
            diagnostics.push(super::offer_missing(error, Some(&missing), file.as_deref()));
            return None;
        }
        let (schema, value) = fitted(schema, value);
        let value = self.with_schema_marks(None, &schema, &value);
        Some(self.identified(handle, Object::new(value, schema)))
    }

    /// As [`Walk::imported`], for an `import` block, which may name its object by identity.
    fn requested(
        &self,
        remote: &Remote,
        (handle, schema): (Handle, &Rc<Schema>),
        request: &ImportRequest,
        config: Option<&Value>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Object> {
        let Some(identity) = &request.identity else {
            return self.imported(remote, handle, schema, &request.id, config, diagnostics);
        };
        let (address, type_name) = (handle.address, handle.target().type_name);
        let error = match remote.cloud.keys_with_identity(type_name, identity)[..] {
            _ if handle.provider.is_some_and(|provider| !provider.is_remote()) => {
                Diagnostic::error(request.header, Code::ImportReturnedNoIdentity.with(&[address]))
                    .detail(format!("`{type_name}` has an identity in its schema, but cannot be imported by it."))
                    .hint("Import it by `id`.")
            }
            [key] => {
                let object = self.imported(remote, handle, schema, key, config, diagnostics)?;
                // A part such as the account is no attribute, so the search has passed over it.
                let Some((part, found)) = differing_part(&object, identity) else { return Some(object) };
                Diagnostic::error(request.header, Code::CannotImportNonExistentRemoteObject).detail(format!(
                    "The `{part}` of this identity is not that of the provider or the object, which is `{found}`."
                ))
            }
            [] => Diagnostic::error(request.header, Code::CannotImportNonExistentRemoteObject)
                .detail(format!("There is no `{type_name}` with the identity `{}` to import as `{address}`.", request.id))
                .hint("Check the identity, or add the object to the pretend cloud."),
            [first, second, ..] => Diagnostic::error(request.header, Code::AmbiguousImportId).detail(format!(
                "Several `{type_name}` objects of the pretend cloud fit this identity, such as `{first}` and `{second}`."
            )),
        };
        diagnostics.push(error);
        None
    }
}

/// The name and the value of a part in which the identity of `object` differs from `wanted`.
fn differing_part<'o>(object: &'o Object, wanted: &Value) -> Option<(&'o str, &'o str)> {
    object.identity()?.as_object()?.iter().find_map(|(name, found)| {
        let (found, given) = (found.as_str()?, wanted.get(name)?.as_str()?);
        (found != given).then_some((name.as_str(), found))
    })
}

impl Planner {
    /// Evaluates the `import` blocks that aim at the resource `id`, before its instances are planned.
    pub(super) fn collect_imports(&mut self, id: NodeId, diagnostics: &mut Vec<Diagnostic>) {
        let program = self.walk.program.clone();
        for &at in &program.graph.binding(id).imports {
            self.collect(&program.config.root().imports[at], diagnostics);
        }
    }

    /// Fetches the object with the import id `id`, to serve as the prior object of `instance`.
    pub(super) fn import(
        &mut self,
        instance: Instance,
        provider_config: &Value,
        id: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Object> {
        self.remote.assume(&self.previous, &*self.walk.program.registry);
        let (schema, start) = (&self.walk.program.graph.binding(instance.id).schema, diagnostics.len());
        // The arguments are evaluated again when the instance is planned, which reports their errors.
        let config = self.walk.arguments(instance.id, instance.frame, instance.each, &mut Vec::new());
        let handle = self.walk.handle(instance, provider_config);
        let request = self.imports.get(instance.address).filter(|request| *request.id == *id)?;
        let object = self.walk.requested(&self.remote, (handle, schema), request, config.as_ref(), diagnostics);
        let header = Some(request.header);
        // The provider's errors have no place, and the `import` block is the likeliest thing to fix.
        diagnostics[start..].iter_mut().for_each(|diagnostic| diagnostic.span = diagnostic.span.or(header));
        // What the configuration calls sensitive is hidden on the imported side too.
        let marks = config.map(|config| config.marked_paths());
        let marks =
            marks.filter(|marks| marks.is_empty() || self.walk.program.cx.meets(Switch::ImportKeepsMarks, header));
        object.map(|object| Object {
            value: schema.block.without_write_only(&object.value.marked_at(&marks.unwrap_or_default())),
            ..object
        })
    }

    /// Reports each import that no instance has taken up, or generates its block.
    pub(super) fn import_without_blocks(&mut self) {
        let program = self.walk.program.clone();
        let mut found = Vec::new();
        for (address, request) in &self.imports {
            let id = program.graph.find_resource(&program.config, &address.config_resource());

            // A block that failed or was left out may lack the instance for that reason alone.
            if id.is_some_and(|id| self.walk.status[id] == Status::Done) && !self.has_instance(address) {
                found.push(ImportRequest::has_no_target(address, request.header));
            }
        }
        let root = program.config.root();
        let may_import = !root.incomplete && self.options.mode == PlanMode::Normal && !self.before_destroy;
        let imports = root.imports.iter().filter(|import| may_import && !import.broken);
        let without_block = imports.filter(|import| program.graph.import_target(&program.config, import).is_none());
        for import in without_block {
            let block = import.to.block();
            let refusal = |code: Code, detail: &str| {
                Diagnostic::error(import.header, code).detail(detail).hint("Write the `resource` block yourself.")
            };
            // Where errors point at the target, a block that cannot be generated is just missing.
            let is_plain = block.module.is_root() && import.to.key.is_none();
            let is_tried = is_plain || !program.cx.dialect.has(Switch::ImportErrorsAtTarget);
            let generates = self.options.generate_config && block.resource.mode == Mode::Managed && is_tried;
            match (generates, block.module.is_root()) {
                (false, true) => found.push(
                    ImportRequest::has_no_target(block, self.walk.import_place(import))
                        .hint("Declare it, or have it written with `-generate-config-out=generated.tf`."),
                ),
                // Validation has reported it.
                (false, false) => {}
                (true, false) => found
                    .push(refusal(Code::CannotGenerateInModule, "Blocks can be generated only for the root module.")),
                (true, true) if import.to.key.is_some() => {
                    found.push(refusal(
                        Code::CannotGenerateForInstances,
                        "Blocks can be generated only for a resource with one instance.",
                    ));
                }
                (true, true) => _ = self.generate(import, &mut found),
            }
        }
        self.walk.diagnostics.append(&mut found);
    }

    fn collect(&mut self, import: &Import, diagnostics: &mut Vec<Diagnostic>) {
        // Only a normal plan imports, and the one that refreshes for a destroy just looks like one.
        if self.options.mode != PlanMode::Normal || self.before_destroy {
            return;
        }
        for request in self.walk.import_requests(import, diagnostics) {
            let (address, header) = (request.address.clone(), request.header);
            if let Some(first) = self.imports.insert(address.clone(), request)
                && !self.walk.program.cx.meets(Switch::LenientImportForEach, header)
            {
                let error = Diagnostic::error(
                    first.header,
                    Code::DuplicateImport.with(&[&planpad_language::value::quote(&address.to_string())]),
                );
                diagnostics
                    .push(error.detail("An instance can be imported only once.").label(header, "imported again here"));
            }
        }
    }

    fn generate(&mut self, import: &Import, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        let program = self.walk.program.clone();
        let request = self.walk.import_requests(import, diagnostics).into_iter().next()?;
        let (name, address) = (&import.provider.name, &request.address);
        let source = program.config.root().provider_source(&name.local_name);
        let config = find_provider(&program.graph, &program.config, ModuleId::ROOT, &source, name.alias.as_ref())
            .map(|found| found.address);
        let stored = config.unwrap_or(ProviderInstance {
            module: Default::default(),
            source: source.clone(),
            alias: name.alias.clone(),
            key: InstanceKey::None,
        });
        let provider_config =
            self.walk.stored_provider(None, &stored, address).map_err(|error| diagnostics.push(error)).ok()?;
        let provider = program.registry.find(&source);
        let schema = match &provider {
            Some(provider) => provider.schema(Mode::Managed, &address.resource.type_name).or_else(|| {
                let detail = format!(
                    "The provider `{}` has no resource type called `{}`.",
                    source.short(),
                    address.resource.type_name
                );
                diagnostics.push(Diagnostic::error(import.to.span, Code::InvalidResourceType).detail(detail));
                None
            })?,
            None => Rc::new(Schema { version: 0, block: Block::default(), trust: Trust::NoSchema }),
        };
        self.remote.assume(&self.previous, &*program.registry);
        let handle =
            Handle { address, provider: provider.as_ref(), provider_config: &provider_config, schema: &schema };
        let object = self.walk.requested(&self.remote, (handle, &schema), &request, None, diagnostics)?;
        // The block needs a `provider` argument only if the start of its type's name would choose another provider.
        let is_implied =
            name.alias.is_none() && address.resource.type_name.split('_').next() == Some(&*name.local_name);
        let argument = (!is_implied).then(|| name.to_string());
        self.generated.push((
            address.clone(),
            super::generated_config(
                address,
                argument.as_deref(),
                &object.schema,
                &object.value,
                self.walk.program.cx.dialect,
            ),
        ));
        Some(())
    }
}
