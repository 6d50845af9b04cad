//! `moved`, `removed` and `import` blocks.

use std::rc::Rc;

use super::decoder::{Decoder, required};
use super::resources::implied_provider;
use crate::address::{Address, InstanceKey, Mode};
use crate::config::{Import, ImportTarget, Moved, Provisioner, Removed};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Access, Block, Content, Expr, ExprKind, Shape, Step, StepKind};
use crate::value::Value;

const MOVED: Shape = Shape { attributes: &["from", "to"], required: &["from", "to"], blocks: &[] };

const REMOVED: Shape =
    Shape { attributes: &["from"], required: &["from"], blocks: &[("lifecycle", &[]), ("provisioner", &["type"])] };

const REMOVED_LIFECYCLE: Shape = Shape { attributes: &["destroy"], required: &[], blocks: &[] };

const IMPORT: Shape = Shape { attributes: &["id", "to", "provider", "for_each"], required: &["id", "to"], blocks: &[] };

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

    pub(super) fn removed(&mut self, block: &Block) -> Option<Removed> {
        let start = self.mark();
        let content = self.content("removed", &block.body, REMOVED);
        let from = content.attribute("from").and_then(|argument| self.removed_address(&argument.value));
        let lifecycle =
            self.single(&content, "lifecycle").map(|block| self.content("lifecycle", &block.body, REMOVED_LIFECYCLE));
        let destroy = lifecycle.and_then(|lifecycle| self.flag(&lifecycle, "destroy"));
        let provisioners: Vec<Provisioner> =
            content.blocks_of("provisioner").filter_map(|block| self.provisioner(block)).collect();
        for provisioner in &provisioners {
            if !provisioner.on_destroy {
                self.report(
                    Diagnostic::error(provisioner.header, Code::InvalidRemovedProvisionerBlock).detail(
                        "A removed resource is never created again, so its provisioners need `when = destroy`.",
                    ),
                );
            } else if from.as_ref().is_some_and(|from| from.resource.is_none()) {
                self.report(
                    Diagnostic::error(block.header, Code::InvalidRemovedBlock)
                        .detail("A provisioner belongs to a resource, and this block removes a whole module.")
                        .label(provisioner.header, "the provisioner"),
                );
            }
        }
        let from = from.filter(|_| !self.is_broken(block, start))?;
        match destroy {
            None => self.report(
                Diagnostic::warning(block.header, Code::MissingLifecycleFromRemovedBlock)
                    .detail(format!(
                        "This block does not say what becomes of `{from}`, so OpenTofu forgets it and \
                         leaves the real objects be."
                    ))
                    .hint(
                        "Add `lifecycle { destroy = false }` to say so, or `destroy = true` to \
                         destroy them. Terraform destroys unless told not to.",
                    ),
            ),
            Some(false) if !provisioners.is_empty() => self.report(
                Diagnostic::warning(block.header, Code::RemovedBlockProvisionersWillNotBeExecuted)
                    .detail("Its provisioners run when an object is destroyed, and with `destroy = false` none is."),
            ),
            Some(_) => {}
        }
        Some(Removed { header: block.header, from, destroy: destroy.unwrap_or(false), provisioners })
    }

    pub(super) fn import(&mut self, block: &Block) -> Option<Import> {
        let start = self.mark();
        let content = self.content("import", &block.body, IMPORT);
        let to = self.import_target(&content.attribute("to")?.value)?;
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
            id: required(&content, "id", block),
            for_each: content.attribute("for_each").map(|argument| argument.value.clone()),
            provider: provider.unwrap_or_else(|| implied_provider(&to.resource)),
            to,
            broken: self.is_broken(block, start),
        })
    }

    fn move_end(&mut self, block: &Block, content: &Content, name: &str) -> Option<Address> {
        let traversal = content.attribute(name).and_then(|argument| self.traversal(&argument.value));
        let address = traversal.and_then(|traversal| self.take(Address::from_traversal(&traversal)));
        let detail = match address {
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

    fn removed_address(&mut self, expr: &Expr) -> Option<Address> {
        let mut traversal = self.traversal(expr)?;
        // OpenTofu takes whatever follows a resource's name for a key.
        let mut address = Address::from_traversal(&traversal);
        if let (Err(_), Some(last)) = (&address, traversal.steps.last_mut()) {
            last.kind = StepKind::Index(Value::number(0_usize));
            address =
                Address::from_traversal(&traversal).ok().filter(|keyed| keyed.resource.is_some()).map_or(address, Ok);
        }
        let address = self.take(address)?;
        let whole = "A `removed` block stands for a block that is gone, and so for all of its instances.";
        let (code, detail) = match &address.resource {
            _ if address.module.0.iter().any(|(_, key)| *key != InstanceKey::None) => {
                (Code::ModuleInstanceAddressWithKeysIsNotAllowed, whole)
            }
            _ if address.has_keys() => (Code::ResourceInstanceAddressWithKeysIsNotAllowed, whole),
            Some((resource, _)) if resource.mode == Mode::Data => {
                (Code::DataSourceAddressIsNotAllowed, "A data source owns no object, so deleting its block is enough.")
            }
            Some((resource, _)) if resource.mode == Mode::Ephemeral => (
                Code::EphemeralResourceAddressIsNotAllowed,
                "An ephemeral resource is not kept in the state, so deleting its block is enough.",
            ),
            _ => return Some(address),
        };
        self.refuse(expr, Diagnostic::error(expr.span, code).detail(detail))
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
            let error = Diagnostic::error(written.span, Code::InvalidImportAddressExpression)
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
        let address = self.take(Address::from_traversal(&traversal))?;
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
