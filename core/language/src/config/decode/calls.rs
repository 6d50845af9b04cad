//! `module` blocks, as far as they can be read without the module that they call.

use super::decoder::Decoder;
use crate::config::{ModuleCall, ProviderName, ProviderReference, Repetition, Table};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::source::Span;
use crate::syntax::{Attribute, Block, Expr, ExprKind, Shape};

pub(super) const CALL: Shape = Shape {
    attributes: &["source", "version", "count", "for_each", "depends_on", "providers"],
    required: &["source"],
    blocks: &[("lifecycle", &[]), ("locals", &[]), ("provider", &["type"]), ("_", &[])],
};

const LIFECYCLE: Shape = Shape { attributes: &["enabled"], required: &[], blocks: &[] };

pub(super) const SILENCING: Shape = Shape { attributes: &["ignore_nested_deprecations"], required: &[], blocks: &[] };

impl Decoder<'_> {
    /// Reads a `module` block. In an override file, `base` is the call that it changes.
    pub fn call(&mut self, block: &Block, base: Option<ModuleCall>) -> ModuleCall {
        let start = self.mark();
        let shape = if self.is_override { Shape { required: &[], ..CALL } } else { CALL };
        let (silencing, body) = self.switched(&block.body, Switch::IgnoreNestedDeprecations, SILENCING);
        let (content, rest) = body.partial_content(shape, &mut self.diagnostics);
        self.check_name(&block.labels[0], Code::InvalidModuleInstanceName);
        self.refuse_reserved(&content, "module", &["locals", "provider"]);
        let body = self.with_escaped(&content, rest);
        let mut call = match base {
            Some(base) => ModuleCall { body: base.body.overridden_by(&body), ..base },
            None => ModuleCall {
                name: block.labels[0].clone(),
                header: block.header,
                source: "".into(),
                version: None,
                arguments: Vec::new(),
                positions: Default::default(),
                repetition: Repetition::Single,
                depends_on: Vec::new(),
                ignores_deprecations: false,
                providers: Vec::new(),
                provider_spans: Vec::new(),
                source_argument: None,
                version_argument: None,
                body,
                broken: false,
            },
        };
        call.set_arguments(call.body.just_attributes(&mut Vec::new()));
        call.source_argument = content.attribute("source").cloned().or(call.source_argument);
        call.version_argument = content.attribute("version").cloned().or(call.version_argument);
        // These are nearly always plain text, so that all calls of this folder can share one `Module`.
        call.source = call.source_argument.as_ref().and_then(plain_text).unwrap_or_default();
        call.version = call.version_argument.as_ref().and_then(plain_text);
        call.depends_on.extend(self.depends_on(&content));
        if silencing.attribute("ignore_nested_deprecations").is_some_and(|argument| !self.passes_over(argument)) {
            call.ignores_deprecations = self.flag(&silencing, "ignore_nested_deprecations").unwrap_or_default();
        }
        let mut lifecycle = self.single(&content, "lifecycle");
        if lifecycle.take_if(|block| !self.cx.meets(Switch::EnabledArgument, block.header)).is_some() {
            self.refuse_reserved(&content, "module", &["lifecycle"]);
        }
        let lifecycle = lifecycle.map(|block| self.content("lifecycle", &block.body, LIFECYCLE)).unwrap_or_default();
        call.repetition = self.repetition(&content, &lifecycle, std::mem::take(&mut call.repetition));
        self.advise_unmerged(&lifecycle, "enabled");
        let passed = content.attribute("providers").map(|argument| self.passed_providers(&argument.value));
        if let Some(passed) = passed.filter(|passed| !passed.is_empty()) {
            (call.provider_spans, call.providers) =
                passed.into_iter().map(|(name, (span, given))| (span, (name, given))).unzip();
        }
        call.broken |= self.is_broken(block, start);
        call
    }

    /// Reads the `providers` map of a call, by the names that the called module uses.
    pub fn passed_providers(&mut self, expr: &Expr) -> Table<ProviderName, (Span, ProviderReference)> {
        let mut passed = Table::default();
        let items = expr.as_map().or_else(|| {
            let error = Diagnostic::error(expr.span, Code::InvalidExpression)
                .detail("`providers` must be a map that is written out, such as `{ aws = aws.west }`.");
            self.refuse(expr, error)
        });
        for item in items.unwrap_or_default() {
            let (Some(inner), Some(outer)) = (self.provider_reference(&item.key), self.provider_reference(&item.value))
            else {
                continue;
            };
            if let Some(key) = &inner.key {
                self.report(Diagnostic::error(key.span, Code::InvalidModuleProviderConfiguration).detail(
                    "The left side is a name in the called module, which stands for one instance and so has no key.",
                ));
            }
            match passed.get(&inner.name) {
                Some((first, _)) => self.report(
                    Diagnostic::error(item.value.span, Code::DuplicateProviderAddress)
                        .detail(format!("The called module's `{}` can be given only one configuration.", inner.name))
                        .label(*first, "first given here"),
                ),
                None => drop(passed.insert(inner.name, (item.key.span, outer))),
            }
        }
        passed
    }
}

fn plain_text(argument: &Attribute) -> Option<std::rc::Rc<str>> {
    match &argument.value.kind {
        ExprKind::Literal(value) => value.as_shared_str().cloned(),
        ExprKind::JsonString(string) => Some(string.text.clone()),
        _ => None,
    }
}
