//! `moved` and `import` blocks.

use std::rc::Rc;

use super::decoder::{Decoder, required};
use super::resources::implied_provider;
use crate::address::{Address, InstanceKey, Mode};
use crate::config::{Import, ImportTarget, Moved};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::syntax::{Access, Block, Content, Expr, ExprKind, Shape, Step, StepKind};
use crate::value::Value;

const MOVED: Shape = Shape { attributes: &["from", "to"], required: &["from", "to"], blocks: &[] };

const IMPORT: Shape = Shape { attributes: &["id", "to", "provider", "for_each"], required: &["id", "to"], blocks: &[] };

const BY_IDENTITY: Shape = Shape { attributes: &["identity"], required: &[], blocks: &[] };

impl Decoder<'_> {
    pub(super) fn moved(&mut self, block: &Block) -> Option<Moved> {
        let start = self.mark();
        let content = self.content("moved", &block.body, MOVED);
        let (from, to) = (self.move_end(block, &content, "from"), self.move_end(block, &content, "to"));
        let [from_span, to_span] = ["from", "to"].map(|end| required(&content, end, block).span);
        let moved = Moved { header: block.header, from: from?, to: to?, from_span, to_span };
        if moved.from.resource.is_some() != moved.to.resource.is_some() {
            self.report(Diagnostic::error(block.header, Code::InvalidMovedAddresses).detail(format!(
                "One of `{}` and `{}` is a module and the other a resource. A move cannot turn one into the other.",
                moved.from, moved.to
            )));
        }
        (!self.is_broken(block, start)).then_some(moved)
    }

    pub(super) fn import(&mut self, block: &Block) -> Option<Import> {
        let start = self.mark();
        let (by_identity, body) = self.switched(&block.body, Switch::ResourceIdentity, BY_IDENTITY);
        let has_identities = self.cx.dialect.has(Switch::ResourceIdentity);
        let content =
            self.content("import", &body, if has_identities { Shape { required: &["to"], ..IMPORT } } else { IMPORT });
        let identity = by_identity.attribute("identity");
        if has_identities && identity.is_some() == content.attribute("id").is_some() && !block.body.is_damaged() {
            let error = Diagnostic::error(block.header, Code::InvalidImportBlock);
            self.report(error.detail("An `import` block names its object by exactly one of `id` and `identity`."));
        }
        let to =
            self.checked_import_target(&content.attribute("to")?.value, content.attribute("for_each").is_some())?;
        let provider = content.attribute("provider").and_then(|argument| {
            if !to.module.is_empty() {
                self.report(
                    Diagnostic::error(argument.span, Code::InvalidImportProviderArgument)
                        .detail("A resource inside a module is imported with the provider that the module uses for it.")
                        .hint("Choose that with `providers` in the `module` block."),
                );
            }
            self.provider_reference(&argument.value)
        });
        Some(Import {
            header: block.header,
            id: identity.map_or_else(|| required(&content, "id", block), |identity| identity.value.clone()),
            is_by_identity: identity.is_some(),
            for_each: content.attribute("for_each").map(|argument| argument.value.clone()),
            provider: provider.unwrap_or_else(|| implied_provider(&to.resource)),
            to,
            broken: self.is_broken(block, start),
        })
    }

    fn move_end(&mut self, block: &Block, content: &Content, name: &str) -> Option<Address> {
        let traversal = content.attribute(name).and_then(|argument| self.traversal(&argument.value));
        let address =
            traversal.and_then(|traversal| self.take(Address::from_traversal_in(&self.cx.sources, &traversal)));
        let detail = match address {
            // Terraform adds nothing to what is wrong with the address itself.
            _ if self.cx.dialect.has(Switch::TerraformSummaries) => return address,
            Some(Address { resource: Some((resource, _)), .. }) if resource.mode == Mode::Ephemeral => {
                format!("`{resource}` is ephemeral, so the state holds nothing to move.")
            }
            None if !block.body.is_damaged() && !self.diagnostics.last().is_some_and(|last| last.fatal) => {
                format!("`{name}` must be the address of a resource or a module.")
            }
            address => return address,
        };
        self.report(Diagnostic::error(block.header, Code::InvalidMovedAddress).detail(detail));
        None
    }

    /// `repeats` says that the block has `for_each`.
    fn checked_import_target(&mut self, written: &Expr, repeats: bool) -> Option<ImportTarget> {
        let (start, target) = (self.mark(), self.import_target(written));
        let is_managed = target.as_ref().is_some_and(|target| target.resource.mode == Mode::Managed);
        if !is_managed
            && (target.is_some() || self.mark() > start)
            && self.cx.meets(Switch::ImportErrorsAtTarget, written.span)
        {
            let error = Diagnostic::error(written.span, Code::InvalidImportAddress);
            return self
                .refuse(written, error.detail("`to` must be the address of an instance of a `resource` block."));
        }
        let target = target?;
        let keys = target.module.iter().filter_map(|(_, key)| key.as_ref()).chain(&target.key);
        let computed = keys.into_iter().find(|key| !matches!(key.kind, ExprKind::Literal(_)));
        if let Some(key) = computed.filter(|key| !repeats && !self.cx.meets(Switch::ComputedImportKeys, key.span)) {
            let error = Diagnostic::error(written.span, Code::InvalidExpression)
                .detail("Without `for_each`, the keys in `to` must be constants.")
                .label(key.span, "this is an expression")
                .hint("Write `for_each = [KEY]`, and use `each.value` as the key.");
            self.report(error);
            let mut echo = Diagnostic::echo(written.span, Code::InvalidAddress);
            echo.span = None;
            return self.refuse(written, echo);
        }
        Some(target)
    }

    fn import_target(&mut self, written: &Expr) -> Option<ImportTarget> {
        let expr = self.native(written)?;
        let (base, accesses) = match &expr.kind {
            ExprKind::Access(base, accesses) => (&**base, &accesses[..]),
            _ => (&expr, &[][..]),
        };
        let (ExprKind::Reference(start), false) =
            (&base.kind, accesses.iter().any(|access| matches!(access, Access::Splat(..))))
        else {
            let is_generic = self.cx.dialect.has(Switch::ImportErrorsAtTarget);
            let code = if is_generic { Code::InvalidExpression } else { Code::InvalidImportAddressExpression };
            let error = Diagnostic::error(written.span, code)
                .detail("`to` is a resource's address, written bare. Only its instance keys can be expressions.");
            return self.refuse(&expr, error);
        };
        // The address is read with a stand-in for each key that is an expression.
        let mut traversal = start.clone();
        let mut keys = Vec::new();
        let constant_key = |step: &Step| match &step.kind {
            StepKind::Index(key) => Some(Expr { kind: ExprKind::Literal(key.clone()), span: step.span }),
            StepKind::Attribute(_) => None,
        };
        keys.extend(start.steps.iter().filter_map(constant_key));
        for access in accesses {
            match access {
                Access::Step(step) => {
                    keys.extend(constant_key(step));
                    traversal.steps.push(step.clone());
                }
                Access::Index(key, span) => {
                    keys.push(key.clone());
                    traversal.steps.push(Step { kind: StepKind::Index(Value::number(0_usize)), span: *span });
                }
                Access::Splat(..) => {}
            }
        }
        let address = self.take(Address::from_traversal_in(&self.cx.sources, &traversal))?;
        let Some((resource, last)) = address.resource else {
            let error = Diagnostic::error(written.span, Code::InvalidAddress)
                .detail("This is a module. `to` must go on to name one resource inside it.");
            return self.refuse(&expr, error);
        };
        let mut keys = keys.into_iter().map(Rc::new);
        let mut key = |key: &InstanceKey| if *key == InstanceKey::None { None } else { keys.next() };
        let module = address.module.0.iter().map(|(name, written)| (name.clone(), key(written))).collect();
        Some(ImportTarget { span: written.span, module, resource, key: key(&last) })
    }
}
