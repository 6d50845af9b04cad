//! Terraform's resource identities: the `identity` of an `import` block, and the one that the state keeps.

use std::rc::Rc;

use planpad_language::cloud::Handle;
use planpad_language::config::Import;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::with_cause;
use planpad_language::schema::Attribute;
use planpad_language::state::Object;
use planpad_language::value::json::write_value;
use planpad_language::value::{Type, Value, convert};

use super::{At, Stage, Walk};

/// An identity as JSON, which is how messages show it.
pub(super) fn identity_text(identity: &Value) -> Rc<str> {
    let mut text = String::new();
    write_value(identity, &mut text);
    text.into()
}

impl Walk {
    /// `object` with its identity, where the dialect keeps one and it has none yet.
    pub fn identified(&self, handle: Handle, object: Object) -> Object {
        let wants_one = self.program.cx.dialect.has(Switch::ResourceIdentity) && object.identity().is_none();
        let found = handle.provider.filter(|_| wants_one).and_then(|provider| {
            let schema = provider.identity_schema(handle.target().type_name)?;
            // An identity has no sensitive paths, so nothing would hide a secret in it.
            let is_secret =
                |part: &Attribute| object.value.get(&part.name).is_some_and(|value| value.marks().is_sensitive());
            let identity = provider.identity(handle.target(), &object.value.unmarked_deep())?;
            (!schema.block.attributes.iter().any(is_secret)).then_some((schema.version, identity))
        });
        match found {
            Some((version, identity)) => object.with_identity(version, &identity),
            None => object,
        }
    }
}

impl At<'_> {
    /// The `identity` of `import`, in the type that its provider gives it.
    pub(super) fn import_identity(&self, import: &Import, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let (start, span) = (diagnostics.len(), import.id.span);
        let value = self.value(&import.id, diagnostics);
        if has_errors(&diagnostics[start..]) {
            return None;
        }
        let converted = self.identity_type(import).and_then(|ty| {
            convert(&value, &ty).map_err(|problem| {
                Diagnostic::error(span, Code::IncorrectValueType).detail(format!("For this `identity`, {problem}."))
            })
        });
        let identity = converted.map_err(|error| diagnostics.push(error)).ok()?;
        let (problem, cause) = match identity.deep_marks().ephemeral_cause() {
            _ if identity.is_null() => ("null", None),
            Some(cause) => ("ephemeral", Some(cause)),
            None if identity.is_wholly_known() => return Some(identity.unmarked_deep()),
            None if self.walk.stage == Stage::Validate => return None,
            None => ("not known until apply", identity.unknown_cause()),
        };
        let error = Diagnostic::error(span, Code::InvalidImportIdentityArgument)
            .detail(format!("An import happens during the plan and shows in it, and this is {problem}."));
        diagnostics.push(with_cause(&self.walk.program.cx, error, cause));
        None
    }

    /// Any type will do for a provider that has no schema here.
    fn identity_type(&self, import: &Import) -> Result<Type, Diagnostic> {
        let (program, type_name) = (&self.walk.program, &import.to.resource.type_name);
        let source = match program.graph.import_target(&program.config, import) {
            Some(id) => program.graph.block(&program.config, id).source.clone(),
            None => program.config.root().provider_source(&import.provider.name.local_name),
        };
        let Some(provider) = program.registry.find(&source) else { return Ok(Type::Dynamic) };
        provider.identity_schema(type_name).map(|schema| schema.block.constraint()).ok_or_else(|| {
            Diagnostic::error(import.id.span, Code::UnknownIdentityType.with(&[type_name]))
                .detail(format!("The provider gives `{type_name}` no identity."))
                .hint("Import it by `id`.")
        })
    }
}
