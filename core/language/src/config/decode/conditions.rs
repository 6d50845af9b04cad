//! Conditions, and the `check` blocks that hold some of them.

use super::decoder::{Decoder, references, required};
use crate::address::{Reference, Resource, Subject};
use crate::config::{CheckBlock, Condition, ResourceBlock};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Block, Content, Shape};

const CONDITION: Shape =
    Shape { attributes: &["condition", "error_message"], required: &["condition", "error_message"], blocks: &[] };

const CHECK: Shape = Shape { attributes: &[], required: &[], blocks: &[("data", &["type", "name"]), ("assert", &[])] };

impl Decoder<'_> {
    /// A `validation`, `precondition`, `postcondition` or `assert` block.
    pub fn condition(&mut self, block: &Block) -> Option<Condition> {
        let kind = &block.kind.name;
        if self.is_override {
            self.report(
                Diagnostic::error(block.header, Code::CannotOverrideConditions.with(&[&kind]))
                    .detail(format!("An override file cannot add or change a `{kind}` block."))
                    .hint("Put it in the original block."),
            );
            return None;
        }
        let content = self.content(kind, &block.body, CONDITION);
        let condition = required(&content, "condition", block);
        if !block.body.is_damaged() && references(&condition).is_empty() {
            let error = Diagnostic::error(condition.span, Code::InvalidConditionExpression.with(&[&kind]))
                .detail("This condition refers to nothing, so it would always give the same answer.");
            self.refuse::<()>(&condition, error);
        }
        Some(Condition { header: block.header, condition, error_message: required(&content, "error_message", block) })
    }

    /// The blocks of the type `kind` in the `lifecycle` of `resource`.
    pub(super) fn resource_conditions(
        &mut self,
        lifecycle: &Content,
        kind: &str,
        resource: &Resource,
    ) -> Vec<Condition> {
        let conditions: Vec<_> = lifecycle.blocks_of(kind).filter_map(|block| self.condition(block)).collect();
        for expr in conditions.iter().flat_map(|rule| [&rule.condition, &rule.error_message]) {
            let mut references = references(expr).into_iter().filter_map(|traversal| Reference::parse(traversal).ok());
            if references.any(|reference| matches!(reference.subject, Subject::Resource(named) if named == *resource)) {
                self.report(
                    Diagnostic::error(expr.span, Code::InvalidReferenceInCondition.with(&[&kind]))
                        .detail(format!("`{resource}` cannot refer to itself by name."))
                        .hint("In a `postcondition`, `self` is the instance that is being checked."),
                );
            }
        }
        conditions
    }

    pub(super) fn check(&mut self, block: &Block) -> (CheckBlock, Option<ResourceBlock>) {
        let start = self.mark();
        let content = self.content("check", &block.body, CHECK);
        self.check_name(&block.labels[0], Code::InvalidCheckBlockName);
        let mut data: Option<ResourceBlock> = None;
        for nested in content.blocks_of("data") {
            match data.as_ref().filter(|first| !first.broken) {
                None => data = Some(self.scoped_data(nested)),
                Some(first) => self.report(
                    Diagnostic::error(nested.header, Code::MultipleDataResourceBlocks)
                        .detail("A `check` block can hold only one data source.")
                        .label(first.header, "the first one is here"),
                ),
            }
        }
        let mut asserts = Vec::new();
        for nested in content.blocks_of("assert") {
            let before = self.mark();
            asserts.extend(self.condition(nested).filter(|_| self.mark() == before));
        }
        if asserts.is_empty() && !block.body.is_damaged() {
            self.report(Diagnostic::error(block.header, Code::ZeroAssertBlocks).detail(
                "A `check` block needs at least one valid `assert` block, with a `condition` and an `error_message`.",
            ));
        }
        let broken = self.is_broken(block, start);
        (CheckBlock { name: block.labels[0].clone(), header: block.header, asserts, broken }, data)
    }

    fn scoped_data(&mut self, block: &Block) -> ResourceBlock {
        let start = self.mark();
        let shape = Shape { attributes: &["count", "for_each"], required: &[], blocks: &[("lifecycle", &[])] };
        let (refused, body) = block.body.partial_content(shape, &mut self.diagnostics);
        for name in refused.attributes.iter().map(|argument| &argument.name) {
            self.report(
                Diagnostic::error(name.span, Code::InvalidObjectAttribute.with(&[&name.name]))
                    .detail("A data source inside a `check` block has exactly one instance."),
            );
        }
        for lifecycle in &refused.blocks {
            self.report(
                Diagnostic::error(lifecycle.header, Code::InvalidLifecycleBlock)
                    .detail("A data source inside a `check` block has no `lifecycle`.")
                    .hint("Write its conditions as `assert` blocks."),
            );
        }
        let data = self.resource(&Block { body, ..block.clone() }, None);
        ResourceBlock { broken: self.is_broken(block, start), ..data }
    }
}
