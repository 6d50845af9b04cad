//! Terraform's `action` and `list` blocks, and the `action_trigger` blocks of resources.

use std::rc::Rc;

use super::decoder::{Decoder, references};
use super::resources::blank_resource;
use crate::address::{Mode, Reference, Resource, Subject};
use crate::config::{ActionEvent, ActionTrigger, ResourceBlock};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::syntax::{Block, Body, Content, Expr, Shape, Traversal};

/// What a configuration file may hold besides OpenTofu's blocks.
pub(super) const ACTIONS: Shape = Shape { attributes: &[], required: &[], blocks: &[("action", &["type", "name"])] };

/// What a `lifecycle` block may hold besides OpenTofu's.
pub(super) const TRIGGERS: Shape = Shape { attributes: &[], required: &[], blocks: &[("action_trigger", &[])] };

/// All that a query file may hold.
pub(super) const QUERY_FILE: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[("list", &["type", "name"]), ("provider", &["name"]), ("variable", &["name"]), ("locals", &[])],
};

const ACTION: Shape =
    Shape { attributes: &["count", "for_each", "provider"], required: &[], blocks: &[("config", &[])] };
const LIST: Shape = Shape { attributes: &["count", "for_each", "provider", "limit", "include_resource"], ..ACTION };
const TRIGGER: Shape =
    Shape { attributes: &["events", "condition", "actions"], required: &["events", "actions"], blocks: &[] };

impl Decoder<'_> {
    /// Splits what `shape` lists off `body`, if the dialect has `switch`. Otherwise it stays there, to be refused.
    pub fn switched(&mut self, body: &Body, switch: Switch, shape: Shape) -> (Content, Body) {
        if !self.cx.dialect.has(switch) {
            return (Content::default(), body.clone());
        }
        let (content, rest) = body.partial_content(shape, &mut self.diagnostics);
        let attributes = content.attributes.iter().map(|argument| argument.span);
        for span in attributes.chain(content.blocks.iter().map(|block| block.header)) {
            self.cx.meets(switch, span);
        }
        (content, rest)
    }

    /// An `action` or a `list` block. Unlike a resource, it has the provider's arguments in a `config` block.
    pub(super) fn configured_block(
        &mut self,
        block: &Block,
        address: Resource,
        base: Option<ResourceBlock>,
    ) -> ResourceBlock {
        let start = self.mark();
        let is_list = address.mode == Mode::List;
        let content = self.content(address.mode.keyword(), &block.body, if is_list { LIST } else { ACTION });
        if is_list {
            self.check_name(&block.labels[1], Code::InvalidListBlockName);
        } else {
            self.check_name(&block.labels[0], Code::InvalidActionTypeName);
            self.check_name(&block.labels[1], Code::InvalidActionName);
        }
        let config = self.single(&content, "config");
        let body = config.map_or_else(|| Body::empty(block.header), |config| config.body.clone());
        let mut declared = match base {
            Some(base) => ResourceBlock { body: base.body.overridden_by(&body), ..base },
            None => blank_resource(block, address, body),
        };
        declared.has_config |= config.is_some();
        match content.attribute("provider") {
            Some(argument) => declared.provider = self.provider_reference(&argument.value).unwrap_or(declared.provider),
            None if is_list && !block.body.is_damaged() => self.report(
                Diagnostic::error(block.header, Code::MissingProviderAttribute)
                    .detail("Unlike a resource, a `list` block must name its provider.")
                    .hint(format!("Add `provider = {}`.", declared.provider.name)),
            ),
            None => {}
        }
        declared.repetition = self.repetition(&content, &Content::default(), std::mem::take(&mut declared.repetition));
        let options = ["limit", "include_resource"].into_iter().filter_map(|name| content.attribute(name));
        declared.list_options = options.cloned().collect();
        declared.broken |= self.is_broken(block, start);
        declared
    }

    /// Reads the `action_trigger` blocks in `triggers` into `resource`. Those of an override replace all earlier ones.
    pub(super) fn action_triggers(&mut self, triggers: &Content, resource: &mut ResourceBlock) {
        let mode = resource.address.mode;
        if mode != Mode::Managed {
            for block in &triggers.blocks {
                let error = Diagnostic::error(block.header, Code::InvalidLifecycleNestedBlock.with(&[&mode.name()]));
                self.report(
                    error.detail("Only a `resource` block is created or updated, so only it can trigger actions."),
                );
            }
        } else if !triggers.blocks.is_empty() {
            resource.action_triggers = triggers.blocks.iter().map(|block| self.action_trigger(block)).collect();
        }
    }

    /// Reports each entry of a `depends_on` that names an action.
    pub(super) fn refuse_actions(&mut self, depends_on: &mut Vec<Traversal>) {
        let has_actions = self.cx.dialect.has(Switch::Actions);
        for action in depends_on.extract_if(.., |entry| has_actions && &*entry.root.name == "action") {
            self.report(
                Diagnostic::error(action.span(), Code::DependsOnAction)
                    .detail("Nothing can wait for an action by name, since it may run many times or never.")
                    .hint("To run it first, trigger it from this resource with `before_create`."),
            );
        }
    }

    fn action_trigger(&mut self, block: &Block) -> ActionTrigger {
        let content = self.content("action_trigger", &block.body, TRIGGER);
        let items = |decoder: &mut Decoder, name: &str| {
            content.attribute(name).map(|argument| decoder.list(&argument.value)).unwrap_or_default()
        };
        let mut events = Vec::new();
        for item in items(self, "events") {
            match self.event(item) {
                Some(event) if events.contains(&event) => self.report(
                    Diagnostic::error(item.span, Code::DuplicateEvent.with(&[&event.keyword()]))
                        .detail("This trigger has the event already."),
                ),
                event => events.extend(event),
            }
        }
        let written = items(self, "actions");
        let actions = written.iter().filter_map(|item| self.triggered_action(item)).collect();
        if !block.body.is_damaged() {
            if written.is_empty() {
                let error = Diagnostic::error(block.header, Code::NoActionsSpecified);
                self.report(error.detail("`actions` must list at least one, as in `[action.local_command.notify]`."));
            }
            if events.is_empty() {
                let error = Diagnostic::error(block.header, Code::NoEventsSpecified);
                self.report(error.detail("`events` must list at least one valid event, as in `[after_create]`."));
            }
        }
        let condition = content.attribute("condition").map(|argument| argument.value.clone());
        ActionTrigger { header: block.header, events, condition, actions }
    }

    fn event(&mut self, item: &Expr) -> Option<ActionEvent> {
        let word = item.as_keyword().unwrap_or_default();
        let known = ActionEvent::ALL.into_iter().find(|(_, keyword, _)| **keyword == *word);
        known.map(|(event, ..)| event).or_else(|| {
            let error = Diagnostic::error(item.span, Code::InvalidEventValue.with(&[&word])).detail(
                "An event is `before_create`, `after_create`, `before_update` or `after_update`, without quotes.",
            );
            let error = match word.ends_with("destroy") {
                true => error.hint("No action can run on a destroy. A provisioner with `when = destroy` can."),
                false => error.suggest(&word, item.span, ActionEvent::ALL.map(|(_, keyword, _)| keyword)),
            };
            self.refuse(item, error)
        })
    }

    /// Only the names in `item` are checked here. Its form and its key are left to the plan.
    fn triggered_action(&mut self, item: &Expr) -> Option<(Resource, Rc<Expr>)> {
        let expr = self.native(item)?;
        let mut named = Vec::new();
        for traversal in references(&expr) {
            let (code, detail) = match &*traversal.root.name {
                "action" => {
                    named.push(self.take(Reference::parse_as(Mode::Action, traversal))?.subject);
                    continue;
                }
                "count" | "each" | "var" | "local" => continue,
                "module" => (Code::ActionOutsideThisModule, "A resource can trigger only actions of its own module."),
                _ => (Code::InvalidActionArgument, "Each item names an action, as in `action.TYPE.NAME`."),
            };
            self.report(Diagnostic::error(expr.span, code).detail(detail));
        }
        let (code, detail) = match &named[..] {
            [Subject::Resource(action)] => return Some((action.clone(), Rc::new(expr.clone()))),
            [] => (Code::NoActionsSpecified, "This item names no action. Write `action.TYPE.NAME`, without quotes."),
            _ => (Code::InvalidActionExpression, "Each item names exactly one action. To choose, use `condition`."),
        };
        self.refuse(&expr, Diagnostic::error(expr.span, code).detail(detail))
    }
}
