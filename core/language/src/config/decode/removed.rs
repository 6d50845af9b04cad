//! `removed` blocks.

use super::decoder::Decoder;
use crate::address::{Address, InstanceKey, Mode};
use crate::config::{Provisioner, Removed};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::syntax::{Block, Content, Expr, Shape, StepKind};
use crate::value::Value;

const WITH_CONNECTION: Shape = Shape {
    attributes: &["from"],
    required: &["from"],
    blocks: &[("lifecycle", &[]), ("provisioner", &["type"]), ("connection", &[])],
};

const REMOVED: Shape = Shape { blocks: &[("lifecycle", &[]), ("provisioner", &["type"])], ..WITH_CONNECTION };

const LIFECYCLE: Shape = Shape { attributes: &["destroy"], required: &[], blocks: &[] };

impl Decoder<'_> {
    pub(super) fn removed(&mut self, block: &Block) -> Option<Removed> {
        let start = self.mark();
        let is_lenient = self.cx.dialect.has(Switch::TerraformRemovedBlocks);
        let content = self.content("removed", &block.body, if is_lenient { WITH_CONNECTION } else { REMOVED });
        let from = content.attribute("from").and_then(|argument| self.removed_address(&argument.value));
        let lifecycle =
            if is_lenient { content.blocks_of("lifecycle").last() } else { self.single(&content, "lifecycle") };
        let lifecycle = lifecycle.map(|block| self.content("lifecycle", &block.body, LIFECYCLE));
        let destroy = lifecycle.and_then(|lifecycle| self.flag(&lifecycle, "destroy"));
        let provisioners = self.removal_provisioners(block, &content, from.as_ref());
        let from = from.filter(|_| !self.is_broken(block, start))?;
        if destroy == Some(false) && !provisioners.is_empty() {
            let warns = self.cx.meets(Switch::ForgettingIsCounted, block.header);
            let say = if warns { Diagnostic::warning } else { Diagnostic::advice };
            self.report(
                say(block.header, Code::RemovedBlockProvisionersWillNotBeExecuted)
                    .detail("Its provisioners run when an object is destroyed, and with `destroy = false` none is."),
            );
        }
        let destroy = destroy.unwrap_or_else(|| self.default_removal(block, &from));
        Some(Removed { header: block.header, from, destroy, provisioners })
    }

    /// Whether a block that does not say so destroys its objects. The tools disagree, so each gets a word on the other.
    fn default_removal(&mut self, block: &Block, from: &Address) -> bool {
        let destroys = self.cx.meets(Switch::RemovedDestroys, block.header);
        let code = Code::MissingLifecycleFromRemovedBlock;
        let unsaid = format!("This block does not say what becomes of `{from}`");
        self.report(match destroys {
            true => Diagnostic::advice(block.header, code)
                .detail(format!("{unsaid}, so Terraform destroys the real objects. OpenTofu would only forget them."))
                .hint("Add `lifecycle { destroy = false }` to keep them, or `destroy = true` to say that they go."),
            false => Diagnostic::warning(block.header, code)
                .detail(format!("{unsaid}, so OpenTofu forgets it and leaves the real objects be."))
                .hint(
                    "Add `lifecycle { destroy = false }` to say so, or `destroy = true` to \
                     destroy them. Terraform destroys unless told not to.",
                ),
        });
        destroys
    }

    fn removal_provisioners(&mut self, block: &Block, content: &Content, from: Option<&Address>) -> Vec<Provisioner> {
        let is_module = from.is_some_and(|from| from.resource.is_none());
        let only_resources = |what| format!("A {what} belongs to a resource, and this block removes a whole module.");
        let provisioners: Vec<_> =
            content.blocks_of("provisioner").filter_map(|block| self.provisioner(block)).collect();
        for Provisioner { header, on_destroy, .. } in &provisioners {
            let error = Diagnostic::error(*header, Code::InvalidRemovedProvisionerBlock);
            self.report(match (on_destroy, is_module) {
                (true, false) => continue,
                (false, _) => error
                    .detail("A removed resource is never created again, so its provisioners need `when = destroy`."),
                _ if self.cx.meets(Switch::TerraformRemovedBlocks, *header) => {
                    error.detail(only_resources("provisioner"))
                }
                _ => Diagnostic::error(block.header, Code::InvalidRemovedBlock)
                    .detail(only_resources("provisioner"))
                    .label(*header, "the provisioner"),
            });
        }
        if let Some(connection) = self.connection(content, true) {
            self.cx.meets(Switch::TerraformRemovedBlocks, connection.header);
            let error = Diagnostic::error(connection.header, Code::InvalidConnectionBlock);
            self.diagnostics.extend(is_module.then(|| error.detail(only_resources("connection"))));
        }
        provisioners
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
        // Terraform knows no other word before a type than `data`, so there these two make the last name a key.
        let has_word = address.resource.as_ref().is_some_and(|(resource, _)| resource.mode == Mode::Ephemeral)
            || &*traversal.root.name == "resource";
        let has_keys = address.has_keys() || has_word && self.cx.meets(Switch::TerraformRemovedBlocks, expr.span);
        let whole = "A `removed` block stands for a block that is gone, and so for all of its instances.";
        let (code, detail) = match &address.resource {
            _ if address.module.0.iter().any(|(_, key)| *key != InstanceKey::None) => {
                (Code::ModuleInstanceAddressWithKeysIsNotAllowed, whole)
            }
            _ if has_keys => (Code::ResourceInstanceAddressWithKeysIsNotAllowed, whole),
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
}
