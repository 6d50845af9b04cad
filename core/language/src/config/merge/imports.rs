//! Holds a module's `import` blocks against each other, and against the resources that they name.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Merger;
use crate::address::{Address, InstanceKey, ModuleInstance};
use crate::config::ImportTarget;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::syntax::{Expr, ExprKind};

impl Merger<'_> {
    pub(super) fn check_imports(&mut self) {
        let mut seen = FxHashMap::default();
        for import in &mut self.module.imports {
            let start = self.decoder.mark();
            if let Some(address) = constant_address(&import.to)
                && let Some(first) = seen.insert(address.clone(), import.header)
            {
                let (place, name) = match self.decoder.cx.meets(Switch::ImportErrorsAtTarget, import.to.span) {
                    true => (import.to.span, import.to.block().to_string()),
                    false => (import.header, address.to_string()),
                };
                let code = Code::DuplicateImport.with(&[&crate::value::quote(&name)]);
                self.decoder.report(
                    Diagnostic::error(place, code)
                        .detail("One resource instance can stand for only one imported object.")
                        .label(first, "also imported here"),
                );
            }
            let target = self.module.resources.get(&import.to.resource).filter(|_| import.to.module.is_empty());
            if let (Some(span), Some(target)) = (import.provider.span, target)
                && !target.broken
                && (target.provider.span.is_none() || target.provider.name != import.provider.name)
            {
                self.decoder.report(
                    Diagnostic::error(span, Code::InvalidImportProviderArgument)
                        .detail(format!(
                            "`{}` has a block, so that block must also say `provider = {}`.",
                            target.address, import.provider.name
                        ))
                        .label(
                            target.provider.span.unwrap_or(target.header),
                            format!("this uses `{}`", target.provider.name),
                        )
                        .hint("Or remove `provider` here: an import uses the provider of its resource."),
                );
            }
            import.broken |= self.decoder.mark() > start;
        }
    }
}

fn constant_address(target: &ImportTarget) -> Option<Address> {
    let key = |key: &Option<Rc<Expr>>| match key.as_ref().map(|key| &key.kind) {
        None => Some(InstanceKey::None),
        Some(ExprKind::Literal(value)) => InstanceKey::from_value(value),
        Some(_) => None,
    };
    let module =
        target.module.iter().map(|(name, written)| Some((name.clone(), key(written)?))).collect::<Option<_>>()?;
    Some(Address { module: ModuleInstance(module), resource: Some((target.resource.clone(), key(&target.key)?)) })
}
