//! `provisioner` and `connection` blocks, as far as they can be read without a schema.

use super::decoder::{Decoder, references};
use crate::config::{Connection, Provisioner, ResourceBlock};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::syntax::{Block, Body, Content, Shape, Step, StepKind};

const PROVISIONER: Shape = Shape {
    attributes: &["when", "on_failure"],
    required: &[],
    blocks: &[("connection", &[]), ("lifecycle", &[]), ("_", &[])],
};

impl Decoder<'_> {
    pub(super) fn provisioning(&mut self, content: &Content, resource: &mut ResourceBlock) {
        let provisioners: Vec<_> =
            content.blocks_of("provisioner").filter_map(|block| self.provisioner(block)).collect();
        let on_destroy = provisioners.iter().any(|provisioner| provisioner.on_destroy);
        resource.connection = self.connection(content, on_destroy).or(resource.connection.take());
        if !provisioners.is_empty() {
            resource.provisioners = provisioners;
        }
    }

    pub(super) fn provisioner(&mut self, block: &Block) -> Option<Provisioner> {
        let kind = &block.labels[0];
        let (content, rest) = block.body.partial_content(PROVISIONER, &mut self.diagnostics);
        if matches!(&*kind.name, "chef" | "habitat" | "puppet" | "salt-masterless") {
            self.report(
                Diagnostic::error(kind.span, Code::ProvisionerHasBeenRemoved.with(&[&kind.name]))
                    .detail("The provisioners that remain are `file`, `local-exec` and `remote-exec`."),
            );
            return None;
        }
        let on_destroy = self.choice(&content, "when", ["create", "destroy"]) == Some("destroy");
        self.choice(&content, "on_failure", ["continue", "fail"]);
        if on_destroy {
            self.check_destroy_references(&rest);
        }
        self.refuse_reserved(&content, "provisioner", &["lifecycle"]);
        self.report(Diagnostic::advice(block.header, Code::ProvisionersAreNotRun).detail(
            "Planpad checks this block, but runs no command and copies no file. Apply goes on as if it had succeeded.",
        ));
        let (body, connection) = (self.with_escaped(&content, rest), self.connection(&content, on_destroy));
        Some(Provisioner { kind: kind.clone(), header: block.header, body, connection, on_destroy })
    }

    pub(super) fn connection(&mut self, content: &Content, on_destroy: bool) -> Option<Connection> {
        let block = self.single(content, "connection")?;
        if on_destroy {
            self.check_destroy_references(&block.body);
        }
        Some(Connection { header: block.header, body: block.body.clone() })
    }

    /// Which of two keywords the argument `name` is set to.
    fn choice(&mut self, content: &Content, name: &str, keywords: [&'static str; 2]) -> Option<&'static str> {
        let expr = &content.attribute(name)?.value;
        let written = if expr.is_quoted() { self.legacy_traversal(expr, "keyword") } else { expr.as_traversal() };
        let word =
            written.filter(|written| written.steps.is_empty()).map(|written| written.root.name).unwrap_or_default();
        keywords.into_iter().find(|keyword| **keyword == *word).or_else(|| {
            let error = Diagnostic::error(expr.span, Code::InvalidKeyword.with(&[&name]))
                .detail(format!("`{name}` is either `{}` or `{}`, written bare.", keywords[0], keywords[1]));
            self.refuse(expr, error.suggest(&word, expr.span, keywords))
        })
    }

    fn check_destroy_references(&mut self, body: &Body) {
        for argument in body.just_attributes(&mut Vec::new()) {
            let forbidden = references(&argument.value).into_iter().find(|traversal| {
                match (&*traversal.root.name, &traversal.steps[..]) {
                    ("self" | "path" | "terraform", _) => false,
                    ("tofu", _) => !self.cx.meets(Switch::TofuObject, traversal.span()),
                    (root, [Step { kind: StepKind::Attribute(name), .. }]) => {
                        !matches!((root, &**name), ("count", "index") | ("each", "key"))
                    }
                    _ => true,
                }
            });
            if let Some(traversal) = forbidden {
                self.report(
                    Diagnostic::error(argument.value.span, Code::InvalidReferenceFromDestroyProvisioner)
                        .detail(
                            "When an object is destroyed, other objects may be gone already. Only \
                             `self`, `count.index`, `each.key` and `path` are sure to be there.",
                        )
                        .label(traversal.span(), "this is none of them")
                        .hint("Keep the value in one of the resource's own arguments, and read it through `self`."),
                );
            }
        }
    }
}
