//! Evaluates `import` blocks. Validation and the plan share these checks; validation only lets unknowns pass.

use std::rc::Rc;

use planpad_language::address::{InstanceKey, ModuleInstance, Reference, ResourceInstance};
use planpad_language::config::{Import, ModuleId, Repetition};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{Name, each_name, for_each_entries, with_cause};
use planpad_language::limits;
use planpad_language::source::Span;
use planpad_language::syntax::Expr;
use planpad_language::value::{Type, Value, convert};

use super::deprecation::hush;
use super::identity::identity_text;
use super::{At, Each, FrameId, Kept, Stage, Walk};
use crate::graph::{NodeId, find_module};

/// One object to import.
#[derive(Clone)]
pub struct ImportRequest {
    pub address: ResourceInstance,
    /// For an import by identity, a text that stands for the identity in messages.
    pub id: Rc<str>,
    pub identity: Option<Value>,
    pub header: Span,
}

impl ImportRequest {
    /// The error for an `import` block whose `to` names nothing in the configuration.
    pub fn has_no_target(address: impl std::fmt::Display, span: Span) -> Diagnostic {
        Diagnostic::error(span, Code::ConfigurationForImportTargetDoesNotExist)
            .detail(format!("The configuration declares no `{address}` to import into."))
    }
}

impl Walk {
    /// Where an error about the target of `import` is reported.
    pub fn import_place(&self, import: &Import) -> Span {
        if self.program.cx.meets(Switch::ImportErrorsAtTarget, import.to.span) { import.to.span } else { import.header }
    }

    /// What one block asks for. In validation, only as much as is known.
    pub fn import_requests(&self, import: &Import, diagnostics: &mut Vec<Diagnostic>) -> Vec<ImportRequest> {
        let start = diagnostics.len();
        let root = self.at(FrameId::ROOT).unchecked();
        let instances = match &import.for_each {
            None => vec![Each::default()],
            Some(expr) => match for_each_entries(&self.program.cx, &root.value(expr, diagnostics), expr.span, true) {
                _ if has_errors(&diagnostics[start..]) => Vec::new(),
                Ok(entries) => entries.into_iter().map(Each::of_entry).collect(),
                Err(error) => {
                    // Validation has no values for variables, so an unknown `for_each` is for the plan to judge.
                    diagnostics.extend((self.stage != Stage::Validate || !error.from_unknown).then_some(error));
                    Vec::new()
                }
            },
        };
        if instances.len() > limits::INSTANCES {
            diagnostics.push(Diagnostic::limit(import.header, &format!("{} imports", limits::INSTANCES)));
            return Vec::new();
        }
        if self.keep(Kept::Imports(instances.len()), import.header, diagnostics).is_none() {
            return Vec::new();
        }
        let request = |each: &Each| {
            let at = root.with_each(each);
            let named = match import.is_by_identity {
                true => {
                    at.import_identity(import, diagnostics).map(|identity| (identity_text(&identity), Some(identity)))
                }
                false => at.import_id(&import.id, diagnostics).map(|id| (id, None)),
            };
            // Before giving up on a bad id, so that a bad address is reported in the same run.
            let address = at.import_address(import, diagnostics);
            hush(diagnostics, start);
            let (id, identity) = named?;
            Some(ImportRequest { address: address?, id, identity, header: import.header })
        };
        instances.iter().filter_map(request).collect()
    }

    /// Checks each `import` block as far as that needs no values. An error fails the resource that it aims at.
    pub(super) fn validate_imports(&mut self) {
        let program = self.program.clone();
        let (graph, config) = (&program.graph, &program.config);
        for import in config.root().imports.iter().filter(|import| !import.broken) {
            let (block, mut found) = (import.to.block(), Vec::new());
            let target = graph.import_target(config, import);
            // A module that is broken or missing may well declare the target.
            let is_unreadable = match find_module(config, &block.module.0) {
                Ok(module) => config.modules[module].module.incomplete,
                Err((module, call)) => call.is_some() || config.modules[module].module.incomplete,
            };
            match target {
                Some(id) => {
                    self.refuse_id_from_target(import, id, &mut found);
                    self.import_requests(import, &mut found);
                    self.report(id, found);
                }
                // The plan may still generate a missing resource of the root module.
                None if block.module.is_root() || is_unreadable => {}
                None => self.diagnostics.push(ImportRequest::has_no_target(block, self.import_place(import))),
            }
        }
    }

    fn refuse_id_from_target(&self, import: &Import, target: NodeId, diagnostics: &mut Vec<Diagnostic>) {
        let (graph, config) = (&self.program.graph, &self.program.config);
        each_name(&import.id, &mut |name| {
            if let Name::Reference(traversal) = name
                && Reference::parse(traversal)
                    .is_ok_and(|reference| graph.target(config, ModuleId::ROOT, &reference) == Some(target))
            {
                let error = Diagnostic::error(import.id.span, Code::InvalidImportIdArgument);
                diagnostics.push(error.detail(
                    "The id refers to the resource being imported, which has no value until the import is done.",
                ));
            }
        });
    }
}

impl At<'_> {
    fn import_id(&self, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Rc<str>> {
        let start = diagnostics.len();
        let value = self.value(expr, diagnostics);
        if has_errors(&diagnostics[start..]) {
            return None;
        }
        let id = convert(&value, &Type::String).map_err(|problem| {
            diagnostics.push(
                Diagnostic::error(expr.span, Code::IncorrectValueType)
                    .detail(format!("For an import's `id`, {problem}.")),
            )
        });
        let (mut id, code) = (id.ok()?, Code::InvalidImportIdArgument);
        let is_special = id.as_str() == Some("") || !id.marks().is_empty();
        if is_special && self.walk.program.cx.meets(Switch::SecretImportIds, expr.span) {
            id = id.unmarked();
            if id.as_str() == Some("") {
                diagnostics
                    .push(Diagnostic::error(expr.span, code).detail("An import needs an id, and this is empty."));
                return None;
            }
        }
        self.plain_value(id, expr.span, code, diagnostics)?.as_shared_str().cloned()
    }

    fn import_address(&self, import: &Import, diagnostics: &mut Vec<Diagnostic>) -> Option<ResourceInstance> {
        let (config, to) = (&self.walk.program.config, &import.to);
        let path = to.block().module;
        let module_at = |depth: usize| Some(&config.modules[find_module(config, &path.0[..depth]).ok()?].module);

        // Go on past a bad key, so that all of them are reported.
        let mut calls = Vec::new();
        for (depth, (name, key)) in to.module.iter().enumerate() {
            let call = module_at(depth).and_then(|module| module.calls.get(name));
            let key = self.import_key(key.as_deref(), call.map(|call| &call.repetition), import, false, diagnostics);
            calls.push(key.map(|key| (name.clone(), key)));
        }
        let block = module_at(path.0.len()).and_then(|module| module.resources.get(&to.resource));
        let key =
            self.import_key(to.key.as_deref(), block.map(|block| &block.repetition), import, true, diagnostics)?;
        let module = ModuleInstance(calls.into_iter().collect::<Option<_>>()?);
        Some(ResourceInstance { module, resource: to.resource.clone(), key })
    }

    /// `repetition` is that of the block that the key picks an instance of, if there is such a block.
    fn import_key(
        &self,
        expr: Option<&Expr>,
        repetition: Option<&Repetition>,
        import: &Import,
        is_of_resource: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<InstanceKey> {
        let (cx, start) = (&self.walk.program.cx, diagnostics.len());
        expr.inspect(|expr| self.refuse_names_in_key(expr, diagnostics));
        let value = expr.map(|expr| (self.value(expr, diagnostics), expr.span));
        if has_errors(&diagnostics[start..]) {
            return None;
        }
        let (wanted, rule) = match repetition {
            Some(Repetition::Count(_)) => (Some(Type::Number), "has `count`, so its key is a number"),
            Some(Repetition::ForEach(_)) => (Some(Type::String), "has `for_each`, so its key is a string"),
            _ => (None, "has neither `count` nor `for_each`, so it takes no key"),
        };
        let given = value.as_ref().map(|(value, _)| value.ty());
        // A key of the wrong kind names no instance. One of any other type, or of none yet, is judged below.
        if repetition.is_some() && given != wanted && matches!(given, None | Some(Type::Number | Type::String)) {
            let mut error =
                ImportRequest::has_no_target(cx.sources.text(import.to.span), self.walk.import_place(import));
            if cx.dialect.has(Switch::ImportErrorsAtTarget) {
                if is_of_resource {
                    error.retitle(Code::InvalidImportToExpression);
                } else if self.walk.stage == Stage::Validate {
                    // A module's key is checked only by the plan.
                    return None;
                }
            }
            diagnostics.push(error.label(value.map_or(import.to.span, |(_, span)| span), format!("the block {rule}")));
            return None;
        }
        let Some((value, span)) = value else { return Some(InstanceKey::None) };
        let code = Code::InvalidImportKey;
        let key = InstanceKey::from_value(&self.plain_value(value, span, code, diagnostics)?);
        diagnostics.extend(
            key.is_none()
                .then(|| Diagnostic::error(span, code).detail("An instance key is a whole number or a string.")),
        );
        key
    }

    /// Reports what a key may not use, where it is evaluated with `each` alone.
    fn refuse_names_in_key(&self, key: &Expr, diagnostics: &mut Vec<Diagnostic>) {
        each_name(key, &mut |name| {
            let (span, code) = match name {
                Name::Reference(traversal) if &*traversal.root.name == "each" => return,
                Name::Reference(traversal) => (traversal.root.span, Code::UnknownVariable),
                Name::Function(name) => (name.span, Code::FunctionCallsNotAllowed),
            };
            if !self.walk.program.cx.meets(Switch::ComputedImportKeys, span) {
                let error = Diagnostic::error(span, code).detail("In Terraform, a key in `to` can use only `each`.");
                diagnostics
                    .push(error.hint("Work the key out in `for_each`, and use `each.key` or `each.value` here."));
            }
        });
    }

    /// Known, not null and not secret.
    fn plain_value(&self, value: Value, span: Span, code: Code, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let (problem, cause) = match (value.marks().sensitive_cause(), value.marks().ephemeral_cause()) {
            _ if value.is_null() => ("null", None),
            (Some(cause), _) => ("sensitive", Some(cause)),
            (_, Some(cause)) => ("ephemeral", Some(cause)),
            _ if value.is_known() => return Some(value),
            _ if self.walk.stage == Stage::Validate => return None,
            _ => ("not known until apply", value.unknown_cause()),
        };
        let error = Diagnostic::error(span, code)
            .detail(format!("An import happens during the plan and shows in it, and this is {problem}."));
        diagnostics.push(with_cause(&self.walk.program.cx, error, cause));
        None
    }
}
