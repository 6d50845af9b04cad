//! `resource`, `data` and `ephemeral` blocks, as far as they can be read without the provider's schema.

use std::rc::Rc;

use super::actions::TRIGGERS;
use super::decoder::{Decoder, quoted_text, references};
use crate::address::{InstanceKey, Mode, ProviderSource, Reference, Resource, Subject};
use crate::config::provider_source::implied_name;
use crate::config::{IgnoreChanges, ProviderName, ProviderReference, Repetition, ResourceBlock};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::syntax::{Block, Body, Content, Expr, ExprKind, Shape, StepKind, Traversal};
use crate::value::{Path, PathStep};

const RESOURCE: Shape = Shape {
    attributes: &["count", "for_each", "provider", "depends_on"],
    required: &[],
    blocks: &[("lifecycle", &[]), ("locals", &[]), ("_", &[]), ("connection", &[]), ("provisioner", &["type"])],
};

/// A data source's schema may have blocks called `connection` and `provisioner`.
const DATA: Shape = Shape { blocks: &[("lifecycle", &[]), ("locals", &[]), ("_", &[])], ..RESOURCE };

const LIFECYCLE: Shape = Shape {
    attributes: &["create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by", "enabled"],
    required: &[],
    blocks: &[("precondition", &[]), ("postcondition", &[])],
};

const LIFECYCLE_WITHOUT_ENABLED: Shape =
    Shape { attributes: LIFECYCLE.attributes.split_last().unwrap().1, ..LIFECYCLE };

/// The address that a `resource` block declares, or one of another mode.
pub fn resource_address(block: &Block) -> Resource {
    let mode = Mode::ALL.into_iter().find(|mode| *mode.keyword() == *block.kind.name).unwrap_or(Mode::Managed);
    Resource { mode, type_name: block.labels[0].name.clone(), name: block.labels[1].name.clone() }
}

pub(super) fn implied_provider(resource: &Resource) -> ProviderReference {
    let name = ProviderName { local_name: implied_name(resource).into(), alias: None };
    ProviderReference { name, key: None, span: None }
}

/// A declaration that sets nothing but the provider's arguments.
pub(super) fn blank_resource(block: &Block, address: Resource, body: Body) -> ResourceBlock {
    ResourceBlock {
        header: block.header,
        type_span: block.labels[0].span,
        body,
        repetition: Repetition::Single,
        provider: implied_provider(&address),
        source: ProviderSource::implied(implied_name(&address)),
        depends_on: Vec::new(),
        preconditions: Vec::new(),
        postconditions: Vec::new(),
        create_before_destroy: None,
        prevent_destroy: false,
        ignore_changes: IgnoreChanges::Paths(Vec::new()),
        replace_triggered_by: Vec::new(),
        action_triggers: Vec::new(),
        has_config: false,
        list_options: Vec::new(),
        connection: None,
        provisioners: Vec::new(),
        check: None,
        broken: false,
        address,
    }
}

impl Decoder<'_> {
    /// The provider's `source` is a guess until the module's requirements are known.
    pub fn resource(&mut self, block: &Block, base: Option<ResourceBlock>) -> ResourceBlock {
        let start = self.mark();
        let address = resource_address(block);
        let (shape, bad_type, bad_name) = match address.mode {
            Mode::Managed => (RESOURCE, Code::InvalidResourceTypeName, Code::InvalidResourceName),
            Mode::Data => (DATA, Code::InvalidDataSourceName, Code::InvalidDataResourceName),
            Mode::Ephemeral => (RESOURCE, Code::InvalidEphemeralResourceTypeName, Code::InvalidEphemeralResourceName),
            Mode::Action | Mode::List => return self.configured_block(block, address, base),
        };
        let (content, rest) = block.body.partial_content(shape, &mut self.diagnostics);
        self.check_name(&block.labels[0], bad_type);
        self.check_name(&block.labels[1], bad_name);
        self.refuse_reserved(&content, address.mode.keyword(), &["locals"]);
        let body = self.with_escaped(&content, rest);
        let mut resource = match base {
            Some(base) => ResourceBlock { body: base.body.overridden_by(&body), ..base },
            None => blank_resource(block, address, body),
        };
        if let Some(provider) =
            content.attribute("provider").and_then(|argument| self.provider_reference(&argument.value))
        {
            resource.provider = provider;
        }
        resource.depends_on.extend(self.depends_on(&content));

        let lifecycle_block = self.single(&content, "lifecycle");
        let shape = if self.cx.dialect.has(Switch::EnabledArgument) { LIFECYCLE } else { LIFECYCLE_WITHOUT_ENABLED };
        let (triggers, rest) =
            lifecycle_block.map(|block| self.switched(&block.body, Switch::Actions, TRIGGERS)).unzip();
        self.action_triggers(&triggers.unwrap_or_default(), &mut resource);
        let lifecycle = rest.map(|body| self.content("lifecycle", &body, shape)).unwrap_or_default();
        resource.repetition = self.repetition(&content, &lifecycle, std::mem::take(&mut resource.repetition));
        self.advise_unmerged(&lifecycle, "enabled");
        resource.preconditions.extend(self.resource_conditions(&lifecycle, "precondition", &resource.address));
        resource.postconditions.extend(self.resource_conditions(&lifecycle, "postcondition", &resource.address));
        if resource.address.mode == Mode::Managed {
            self.managed_lifecycle(&lifecycle, &mut resource);
            self.provisioning(&content, &mut resource);
        } else {
            self.refuse_managed_only(resource.address.mode, &content, lifecycle_block, &lifecycle);
        }
        resource.broken |= self.is_broken(block, start);
        resource
    }

    fn refuse_managed_only(&mut self, mode: Mode, content: &Content, block: Option<&Block>, lifecycle: &Content) {
        let only = |name: &str| {
            format!("`{name}` is about creating and destroying objects, which only a `resource` block does.")
        };
        for name in lifecycle.attributes.iter().map(|argument| &argument.name).filter(|name| &*name.name != "enabled") {
            let error = match block {
                _ if mode == Mode::Ephemeral && self.cx.meets(Switch::TerraformSummaries, name.span) => {
                    Diagnostic::error(name.span, Code::InvalidEphemeralResourceLifecycleArgument)
                }
                Some(block) if mode == Mode::Ephemeral => {
                    Diagnostic::error(block.header, Code::InvalidLifecycleConfigurationForEphemeralResource)
                        .label(name.span, "set here")
                }
                _ => Diagnostic::error(name.span, Code::InvalidDataResourceLifecycleArgument),
            };
            self.report(error.detail(only(&name.name)));
        }
        for block in content.blocks_of("connection").chain(content.blocks_of("provisioner")) {
            let error = Diagnostic::error(block.header, Code::InvalidConfigurationBlockForEphemeralResource);
            self.report(error.detail(only(&block.kind.name)));
        }
    }

    fn managed_lifecycle(&mut self, lifecycle: &Content, resource: &mut ResourceBlock) {
        resource.create_before_destroy =
            self.flag(lifecycle, "create_before_destroy").or(resource.create_before_destroy);
        resource.prevent_destroy = self.flag(lifecycle, "prevent_destroy").unwrap_or(resource.prevent_destroy);
        if let Some(argument) = lifecycle.attribute("ignore_changes") {
            // An override can replace a list, but can neither empty it nor take back `all`.
            match (self.ignore_changes(&argument.value), &resource.ignore_changes) {
                (IgnoreChanges::Paths(paths), _) if paths.is_empty() => {}
                (_, IgnoreChanges::All) => {}
                (ignored, _) => resource.ignore_changes = ignored,
            }
        }
        if let Some(argument) = lifecycle.attribute("replace_triggered_by") {
            let triggers = self.list(&argument.value).iter().filter_map(|item| self.trigger(item)).collect();
            self.advise_unmerged(lifecycle, "replace_triggered_by");
            if !self.is_override {
                resource.replace_triggered_by = triggers;
            }
        }
    }

    fn ignore_changes(&mut self, expr: &Expr) -> IgnoreChanges {
        if expr.as_keyword().as_deref() == Some("all") {
            return IgnoreChanges::All;
        }
        if quoted_text(expr).is_some_and(|text| &**text == "all") {
            let error = Diagnostic::error(expr.span, Code::InvalidExpression)
                .detail("`all` is a keyword, so it has no quotes.");
            self.report(error.fix("Remove the quotes", vec![(expr.span, "all".to_owned())]));
            return IgnoreChanges::All;
        }
        let (mut paths, mut wildcard) = (Vec::new(), None);
        for item in self.list(expr) {
            match &item.kind {
                ExprKind::Literal(value) if value.as_str() == Some("*") => wildcard = Some(item.span),
                ExprKind::JsonString(string) if &*string.text == "*" => wildcard = Some(item.span),
                _ => paths.extend(self.legacy_traversal(item, "reference").map(|written| (path_of(&written), written))),
            }
        }
        if let Some(span) = wildcard {
            let all = if self.is_json(span) { "\"all\"" } else { "all" };
            self.report(
                Diagnostic::error(expr.span, Code::InvalidIgnoreChangesWildcard)
                    .detail(
                        "`[\"*\"]` is how Terraform 0.11 ignored every change. It is now written \
                         `all`, without brackets.",
                    )
                    .fix(format!("Change to `{all}`"), vec![(expr.span, all.to_owned())]),
            );
            if !paths.is_empty() {
                self.report(
                    Diagnostic::error(span, Code::InvalidIgnoreChangesRuleset).detail(
                        "Either every change is ignored, or those to a list of attributes. This asks for both.",
                    ),
                );
            }
        }
        IgnoreChanges::Paths(paths.into_iter().map(|(path, written)| (written, path)).collect())
    }

    fn trigger(&mut self, item: &Expr) -> Option<Rc<Expr>> {
        let expr = self.native(item)?;
        let mut resources = 0;
        for traversal in references(&expr) {
            let kind = match Reference::parse(traversal).map(|reference| reference.subject) {
                Ok(Subject::Resource(_)) => {
                    resources += 1;
                    continue;
                }
                Ok(Subject::Each(name)) if &**name == "key" => continue,
                Ok(Subject::Count(name)) if &**name == "index" => continue,
                Ok(Subject::Each(_)) => "each reference",
                Ok(Subject::Count(_)) => "count reference",
                Ok(_) => "reference",
                Err(mut error) => {
                    error.span = Some(expr.span);
                    return self.refuse(&expr, error);
                }
            };
            self.report(
                Diagnostic::error(expr.span, Code::InvalidReplaceTriggeredByPart.with(&[&kind]))
                    .detail(
                        "A trigger is a planned change to a resource. Its index may use `count.index` \
                         or `each.key`, and nothing else.",
                    )
                    .hint(
                        "To replace when a value changes, make it the `input` of a `terraform_data` \
                         resource and name that here.",
                    ),
            );
        }
        if resources != 1 {
            let found = if resources == 0 { "none" } else { "several" };
            let error = Diagnostic::error(expr.span, Code::InvalidReplaceTriggeredByExpression)
                .detail(format!("Each item must name exactly one resource, and this names {found}."));
            return self.refuse(&expr, error);
        }
        Some(Rc::new(expr))
    }
}

fn path_of(traversal: &Traversal) -> Path {
    let steps = traversal.steps.iter().map(|step| match &step.kind {
        StepKind::Attribute(name) => PathStep::Attribute(name.clone()),
        StepKind::Index(key) => match InstanceKey::from_value(key) {
            Some(InstanceKey::Name(name)) => PathStep::Key(name),
            Some(InstanceKey::Index(at)) => PathStep::Index(at),
            // A key such as `true` or `1.5` leads nowhere.
            _ => PathStep::Index(usize::MAX),
        },
    });
    [PathStep::Attribute(traversal.root.name.clone())].into_iter().chain(steps).collect()
}
