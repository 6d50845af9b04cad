//! Checks a reference against declarations and schemas, without any value.

use planpad_language::address::{Mode, Reference, Resource, Subject};
use planpad_language::config::Repetition;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{Context, Name, each_name, is_type_keyword, take_step};
use planpad_language::schema::{Block, Nesting, Trust};
use planpad_language::source::Span;
use planpad_language::syntax::{Expr, Step, StepKind, Traversal, is_identifier};
use planpad_language::value::Value;

use super::At;
use crate::graph::NodeId;

impl At<'_> {
    /// Reports a reference to something that is not declared, or that its schema does not have.
    pub(super) fn check_reference(&self, traversal: &Traversal, diagnostics: &mut Vec<Diagnostic>) {
        let dialect = self.walk.program.cx.dialect;
        let reference = match Reference::parse_in(traversal, dialect) {
            Ok(reference) => reference,
            Err(_) if is_type_keyword(traversal, dialect) => return,
            Err(error) => return diagnostics.push(self.with_missing_prefix(error, traversal)),
        };
        let program = &self.walk.program;
        let target = program.graph.target(&program.config, self.walk.frames[self.frame].module, &reference);
        match (&reference.subject, target, self.self_object) {
            (Subject::Resource(_), Some(id), _) => self.check_resource(id, &reference, diagnostics),
            (Subject::Own, _, Some((id, _))) => self.check_attributes(id, reference.rest, diagnostics),
            (Subject::Module(_) | Subject::Variable(_), Some(_), _) => {}
            _ => diagnostics.extend(
                self.lookup(&reference)
                    .err()
                    .map(|error| error.unwrap_or_else(|| Diagnostic::follow_on(reference.span))),
            ),
        }
    }

    /// After a bad reference to a resource or module in a condition, OpenTofu evaluates it all the same with no names
    /// at all, and so also objects to every other reference in what it has `evaluated`.
    pub(super) fn echo_bad_references(
        &self,
        checked: &[&Expr],
        evaluated: &[&Expr],
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let each_reference = |exprs: &[&Expr], visit: &mut dyn FnMut(&Traversal)| {
            for expr in exprs {
                each_name(expr, &mut |name| {
                    if let Name::Reference(traversal) = name {
                        visit(traversal)
                    }
                });
            }
        };
        let mut found = Vec::new();
        each_reference(checked, &mut |traversal| {
            if !matches!(&*traversal.root.name, "var" | "local" | "count" | "each" | "path" | "terraform" | "tofu") {
                self.check_reference(traversal, &mut found);
            }
        });
        if has_errors(&found) {
            each_reference(evaluated, &mut |traversal| {
                diagnostics.push(Diagnostic::echo(traversal.root.span, Code::UnknownVariable))
            });
        }
    }

    /// Checks that each entry of a `depends_on` names something declared, and names it as a whole.
    pub(super) fn check_depends_on(&self, traversals: &[Traversal], diagnostics: &mut Vec<Diagnostic>) {
        for traversal in traversals {
            // The steps that go past a whole object. An instance key, or one output of a module, still names a whole.
            let surplus = Reference::parse(traversal).ok().and_then(|reference| match reference.subject {
                Subject::Module(_) if reference.output().is_some() => reference.split_key().1.get(1..),
                Subject::Module(_) | Subject::Resource(_) => Some(reference.split_key().1),
                _ => Some(reference.rest),
            });
            match surplus {
                Some([first, ..]) => {
                    let span = first.span.to(traversal.span());
                    diagnostics.push(
                        Diagnostic::error(span, Code::InvalidDependsOnReference)
                            .detail("`depends_on` waits for a whole resource or module, not for one of its attributes.")
                            .fix("Remove the attribute", vec![(span, String::new())]),
                    );
                }
                _ => self.check_reference(traversal, diagnostics),
            }
        }
    }

    /// The error for a name that this module does not declare, with the likeliest fix.
    pub(super) fn undeclared(&self, reference: &Reference) -> Diagnostic {
        let (module, cx) = (self.module(), &self.walk.program.cx);
        // A fix replaces only the name, which is the end of the reference.
        let name_span =
            |name: &str| Span { start: reference.span.end.saturating_sub(name.len() as u32), ..reference.span };
        let error = |code: Code, what: &str, name: &str| {
            Diagnostic::error(reference.span, code).detail(format!("This module has no {what} called `{name}`."))
        };
        match &reference.subject {
            Subject::Variable(name) if module.locals.contains_key(*name) => {
                error(Code::ReferenceToUndeclaredInputVariable, "variable", name)
                    .fix(format!("Change to `local.{name}`"), vec![(reference.span, format!("local.{name}"))])
            }
            Subject::Variable(name) => error(Code::ReferenceToUndeclaredInputVariable, "variable", name)
                .suggest(name, name_span(name), cx.rationed(module.variables.keys()))
                .hint(format!("Declare it with `variable \"{name}\" {{}}`.")),
            Subject::Local(name) if module.variables.contains_key(*name) => {
                error(Code::ReferenceToUndeclaredLocalValue, "local value", name)
                    .fix(format!("Change to `var.{name}`"), vec![(reference.span, format!("var.{name}"))])
            }
            Subject::Local(name) => error(Code::ReferenceToUndeclaredLocalValue, "local value", name).suggest(
                name,
                name_span(name),
                cx.rationed(module.locals.keys()),
            ),
            Subject::Module(name) => error(Code::ReferenceToUndeclaredModule, "module call", name).suggest(
                name,
                name_span(name),
                cx.rationed(module.calls.keys()),
            ),
            Subject::Resource(resource) => {
                let error = error(Code::ReferenceToUndeclaredResource, "resource", &resource.to_string());
                let modes =
                    [Mode::Managed, Mode::Data, Mode::Ephemeral].map(|mode| Resource { mode, ..resource.clone() });
                // A reference that starts with no known word is read as a resource, so `vars.x` ends up here. So does a
                // data source that lacks its `data.`.
                let meant = match &*resource.type_name {
                    "locals" => Some(format!("local.{}", resource.name)),
                    "variable" | "vars" => Some(format!("var.{}", resource.name)),
                    _ => modes.iter().find(|other| module.resources.contains_key(*other)).map(Resource::to_string),
                };
                match meant {
                    Some(meant) => error
                        .hint(format!("Did you mean `{meant}`?"))
                        .fix(format!("Change to `{meant}`"), vec![(reference.span, meant)]),
                    None => error.suggest(
                        &resource.to_string(),
                        reference.span,
                        cx.rationed(module.resources.keys()).map(Resource::to_string),
                    ),
                }
            }
            _ => Diagnostic::error(reference.span, Code::InvalidReference).detail("This cannot be referred to here."),
        }
    }

    /// A bare name is often a variable or a local value that lacks its `var.` or `local.`.
    fn with_missing_prefix(&self, error: Diagnostic, traversal: &Traversal) -> Diagnostic {
        let (root, module) = (&traversal.root, self.module());
        let meant = match (module.variables.contains_key(&root.name), module.locals.contains_key(&root.name)) {
            (true, false) => format!("var.{}", root.name),
            (false, true) => format!("local.{}", root.name),
            _ => return error,
        };
        error.fix(format!("Change to `{meant}`"), vec![(root.span, meant)])
    }

    fn check_resource(&self, id: NodeId, reference: &Reference, diagnostics: &mut Vec<Diagnostic>) {
        let program = &self.walk.program;
        let block = program.graph.block(&program.config, id);
        let (address, steps) = (&block.address, reference.split_key().1);
        let has_key = steps.len() < reference.rest.len();
        match &block.repetition {
            // Its own error is reported, and what could be read of it may lack its `count` or `for_each`.
            _ if block.broken => return,
            Repetition::Count(expr) | Repetition::ForEach(expr) if !has_key && !steps.is_empty() => {
                let (one, all) = match block.repetition {
                    Repetition::Count(_) => (format!("{address}[0]"), format!("{address}[*]")),
                    _ => (format!("{address}[\"key\"]"), format!("values({address})[*]")),
                };
                diagnostics.push(
                    Diagnostic::error(reference.span, Code::MissingResourceInstanceKey)
                        .detail(format!("`{address}` stands for several instances, and attributes belong to each one."))
                        .label(expr.span, "its instances come from here")
                        .hint(format!("Pick one, as in `{one}`, or all, as in `{all}`.")),
                );
            }
            repetition if has_key && !repetition.is_keyed() => diagnostics.push(
                Diagnostic::error(reference.span.to(reference.rest[0].span), Code::UnexpectedResourceInstanceKey)
                    .detail(format!("`{address}` has neither `count` nor `for_each`, so it takes no index."))
                    .fix("Remove the index", vec![(reference.rest[0].span, String::new())]),
            ),
            _ => {}
        }
        if block.check.is_some() && block.check != self.check {
            let error = Diagnostic::error(reference.span, Code::ReferenceToScopedResource);
            diagnostics.push(
                error
                    .detail(format!("`{address}` can be used only inside its own `check` block."))
                    .label(block.header, "declared here"),
            );
        }
        match steps.first() {
            // Terraform 0.11 had this attribute, so it gets an error of its own.
            Some(Step { kind: StepKind::Attribute(name), .. }) if &**name == "count" => diagnostics.push(
                Diagnostic::error(reference.span, Code::InvalidResourceCountAttribute)
                    .detail("A resource has no `count` attribute.")
                    .hint(format!("Count its instances with `length({address})`.")),
            ),
            _ if address.mode == Mode::List => diagnostics.extend(super::lists::misfit(reference.span, steps)),
            _ => self.check_attributes(id, steps, diagnostics),
        }
    }

    fn check_attributes(&self, id: NodeId, steps: &[Step], diagnostics: &mut Vec<Diagnostic>) {
        let schema = &self.walk.program.graph.binding(id).schema;
        if schema.trust != Trust::NoSchema {
            check_steps(&self.walk.program.cx, &schema.block, steps, diagnostics);
        }
    }
}

/// Holds steps into a resource's object against its schema.
pub fn check_steps(cx: &Context, mut block: &Block, mut steps: &[Step], diagnostics: &mut Vec<Diagnostic>) {
    while let [step, rest @ ..] = steps {
        let name = match &step.kind {
            StepKind::Attribute(name) => name,
            StepKind::Index(key) => {
                let error = Diagnostic::error(step.span, Code::InvalidIndexOperation)
                    .detail("A resource's attributes are reached with a dot, not with brackets.");
                return diagnostics.push(match key.as_str().filter(|name| is_identifier(name)) {
                    Some(name) => error.fix(format!("Change to `.{name}`"), vec![(step.span, format!(".{name}"))]),
                    None => error,
                });
            }
        };
        if let Some(attribute) = block.attribute(name) {
            if attribute.deprecated && !cx.meets(Switch::DeprecatedAttributeValues, step.span) {
                let warning = Diagnostic::warning(step.span, Code::DeprecatedAttribute);
                diagnostics.push(warning.detail(format!(
                    "The provider means to drop `{name}`. Its documentation says what to use instead."
                )));
            }
            // The schema ends at an attribute. An unknown value of its type lets evaluation judge the remaining steps.
            return diagnostics.extend(
                rest.iter().try_fold(Value::unknown(attribute.ty.clone()), |value, step| take_step(&value, step)).err(),
            );
        }
        let Some(nested) = block.block(name) else {
            let attributes = block.attributes.iter().map(|attribute| &attribute.name);
            let names = attributes.chain(block.blocks.iter().map(|nested| &nested.name));
            let name_span = Span { start: step.span.end.saturating_sub(name.len() as u32), ..step.span };
            let error = Diagnostic::error(step.span, Code::UnsupportedAttribute)
                .detail(format!("The provider's schema has nothing called `{name}` here."));
            return diagnostics.push(error.suggest(name, name_span, names));
        };
        block = &nested.block;
        steps = match (nested.nesting, rest) {
            (Nesting::Single | Nesting::Group, _) | (_, []) => rest,
            (Nesting::Set, [next, ..]) => {
                let error = Diagnostic::error(next.span, Code::CannotIndexSetValue)
                    .detail(format!("`{name}` blocks form a set, which has no order and no keys."));
                return diagnostics.push(error.hint("Go through them with a `for` expression."));
            }
            (Nesting::List, [next @ Step { kind: StepKind::Attribute(_), .. }, ..]) => {
                let error = Diagnostic::error(next.span, Code::InvalidOperation)
                    .detail(format!("`{name}` blocks form a list."));
                return diagnostics.push(error.hint(format!("Pick one first, as in `{name}[0]`.")));
            }
            // This step picks one block of a list or a map, and the schema is the same for each.
            (_, [_, inner @ ..]) => inner,
        };
    }
}
