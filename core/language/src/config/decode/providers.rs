//! `provider` blocks, references to them, and the entries of `required_providers`.

use std::rc::Rc;

use super::decoder::Decoder;
use crate::address::ProviderSource;
use crate::config::provider_source::{self, check_local_name, normal_name};
use crate::config::{ProviderBlock, ProviderName, ProviderReference, RequiredProvider, Requirement};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Switch;
use crate::eval;
use crate::syntax::{Access, Attribute, Block, Expr, ExprKind, Ident, ObjectItem, Shape, Step, StepKind};
use crate::value::Value;

const PROVIDER: Shape = Shape {
    attributes: &["alias", "version", "for_each", "count", "depends_on", "source"],
    required: &[],
    blocks: &[("lifecycle", &[]), ("locals", &[]), ("_", &[])],
};

const REQUIREMENT: [&str; 3] = ["source", "version", "configuration_aliases"];

impl Decoder<'_> {
    /// Reads a `provider` block, and gives it with its local name and alias.
    pub fn provider(&mut self, block: &Block) -> Option<(ProviderName, ProviderBlock)> {
        let start = self.mark();
        let (content, rest) = block.body.partial_content(PROVIDER, &mut self.diagnostics);
        let local_name = block.labels[0].name.clone();
        self.take(check_local_name(&local_name, block.header))?;
        let alias = self.text(&content, "alias");
        if let Some(argument) =
            content.attribute("alias").filter(|argument| !matches!(argument.value.kind, ExprKind::Broken))
        {
            let name = Ident { name: alias.clone().unwrap_or_default(), span: argument.value.span };
            self.check_name(&name, Code::InvalidProviderConfigurationAlias);
        }
        let version = content.attribute("version").and_then(|argument| {
            self.report(
                Diagnostic::warning(argument.value.span, Code::ProviderBlockVersionDeprecated)
                    .detail("A version belongs to the provider as a whole, and not to one configuration of it.")
                    .hint(format!(
                        "Move it to `terraform {{ required_providers {{ {local_name} = {{ version = … }} }} }}`."
                    )),
            );
            self.version_argument(argument).inspect(|version| self.diagnostics.extend(version.provider_problem()))
        });
        let for_each =
            content.attribute("for_each").filter(|argument| self.cx.meets(Switch::ProviderForEach, argument.span));
        let for_each = for_each.map(|argument| argument.value.clone());
        if let Some(expr) = for_each.as_ref().filter(|_| alias.is_none() && !block.body.is_damaged()) {
            self.report(
                Diagnostic::error(expr.span, Code::AliasRequiredWhenUsingForEach)
                    .detail("Resources use the configuration without an alias unasked, so there can be only one of it.")
                    .hint("Add an `alias`."),
            );
        }
        for name in content.attributes.iter().map(|argument| &argument.name) {
            let hint = match &*name.name {
                "count" | "for_each" if !self.cx.dialect.has(Switch::ProviderForEach) => {
                    "Only OpenTofu can repeat a provider. In Terraform, write a block with an `alias` for each one."
                }
                "count" => "For several instances, use `for_each` and an `alias`.",
                "source" => "A provider's source goes in `required_providers`, inside a `terraform` block.",
                "depends_on" => "A provider waits for whatever its arguments refer to.",
                _ => continue,
            };
            self.report(
                Diagnostic::error(name.span, Code::ReservedArgumentNameInProviderBlock)
                    .detail(format!(
                        "In a `provider` block, `{}` is kept for a later version of the language.",
                        name.name
                    ))
                    .hint(hint),
            );
        }
        self.refuse_reserved(&content, "provider", &["lifecycle", "locals"]);
        self.advise_unmerged(&content, "for_each");
        let body = self.with_escaped(&content, rest);
        let broken = self.is_broken(block, start);
        // With its alias unreadable, the block must not pass for a second default configuration.
        let is_named = alias.is_some() || content.attribute("alias").is_none();
        is_named.then(|| {
            (
                ProviderName { local_name, alias },
                ProviderBlock { header: block.header, body, for_each, version, broken },
            )
        })
    }

    /// `aws`, `aws.west` or `aws.by_region[KEY]`.
    pub(super) fn provider_reference(&mut self, written: &Expr) -> Option<ProviderReference> {
        // Only an instance key needs a JSON value to be read as a whole expression.
        let mut expr = match self.cx.dialect.has(Switch::ProviderForEach) {
            true => self.native(written)?,
            false => written.as_native().unwrap_or_else(|| written.clone()),
        };
        let mut key = None;
        if let ExprKind::Access(_, accesses) = &mut expr.kind
            && let Some(Access::Index(index, _)) = accesses.last()
        {
            key = Some(Rc::new(index.clone()));
            accesses.pop();
        }
        let invalid =
            |detail: &str| Diagnostic::error(written.span, Code::InvalidProviderConfigurationReference).detail(detail);
        let form = || {
            invalid(
                "A provider is named bare, as `NAME`, `NAME.ALIAS` or `NAME.ALIAS[KEY]`. Only the \
                 key can be an expression.",
            )
        };
        let traversal = match expr.kind {
            ExprKind::Literal(_) if expr.is_quoted() => self.legacy_traversal(&expr, "reference"),
            _ => expr.as_traversal(),
        };
        let Some(traversal) = traversal else { return self.refuse(&expr, form()) };
        let alias = match (&traversal.steps[..], &key) {
            ([], None) => None,
            ([Step { kind: StepKind::Attribute(alias), .. }], _) => Some(alias.clone()),
            ([Step { kind: StepKind::Attribute(alias), .. }, Step { kind: StepKind::Index(index), span }], None) => {
                key = Some(Rc::new(Expr { kind: ExprKind::Literal(index.clone()), span: *span }));
                Some(alias.clone())
            }
            ([], Some(_)) => {
                return self
                    .refuse(&expr, invalid("Only a provider configuration with an alias can have instance keys."));
            }
            _ => return self.refuse(&expr, form()),
        };
        if key.is_some() && !self.cx.meets(Switch::ProviderForEach, written.span) {
            let error = invalid("A provider is named bare, as `NAME` or `NAME.ALIAS`.");
            return self.refuse(&expr, error.hint("Only OpenTofu has provider configurations with instance keys."));
        }
        self.take(check_local_name(&traversal.root.name, traversal.root.span))?;
        Some(ProviderReference {
            name: ProviderName { local_name: traversal.root.name, alias },
            key,
            span: Some(written.span),
        })
    }

    pub(super) fn required_provider(&mut self, entry: &Attribute) -> RequiredProvider {
        let start = self.mark();
        let (name, expr) = (&entry.name.name, &*entry.value);
        let mut required = RequiredProvider {
            span: expr.span,
            source: ProviderSource::implied(&normal_name(name).unwrap_or_default()),
            configuration_aliases: Vec::new(),
            requirement: None,
            broken: matches!(expr.kind, ExprKind::Broken),
        };
        if self.quiet_constant(expr).is_some_and(|value| value.ty().is_primitive()) {
            // The form from before providers had sources: `random = ">= 3.0"`.
            required.requirement = self.version_argument(entry);
            if let Err(problem) = normal_name(name) {
                self.report(
                    Diagnostic::error(expr.span, Code::InvalidProviderName).detail(format!("`{name}` {problem}.")),
                );
            }
        } else if self.take(check_local_name(name, expr.span)).is_some() {
            let items = expr.as_map().or_else(|| {
                let error = Diagnostic::error(expr.span, Code::InvalidRequiredProvidersObject).detail(
                    "An entry is an object that is written out: `{ source = \"NAMESPACE/TYPE\", \
                     version = \"~> 1.0\" }`.",
                );
                self.refuse(expr, error)
            });
            for item in items.unwrap_or_default() {
                self.requirement_item(entry, item, &mut required);
            }
        }
        self.diagnostics.extend(required.requirement.as_ref().and_then(Requirement::provider_problem));
        self.diagnostics.extend(namespace_problem(&required));
        required.broken |= has_errors(&self.diagnostics[start..]);
        required
    }

    fn requirement_item(
        &mut self,
        entry: &Attribute,
        item: &ObjectItem,
        required: &mut RequiredProvider,
    ) -> Option<()> {
        let expr = &item.value;
        let string = |code: Code| {
            let text = self.quiet_constant(expr).and_then(|value| value.as_shared_str().cloned());
            let error = Diagnostic::error(expr.span, code)
                .detail("This must be a plain string in quotes, with no references in it.");
            text.ok_or(error)
        };
        let (source, version) = (string(Code::InvalidSource), string(Code::InvalidVersionConstraint));
        match self.constant(&item.key)?.as_str() {
            Some("source") => {
                required.source =
                    self.take(source.and_then(|text| provider_source::parse(&text, expr.span, self.cx.dialect)))?
            }
            Some("version") => {
                required.requirement =
                    self.take(version.and_then(|text| Requirement::parse(&text, entry.span, expr.span)));
            }
            Some("configuration_aliases") => {
                let aliases =
                    self.list(expr).iter().filter_map(|alias| self.configuration_alias(&entry.name.name, alias, expr));
                required.configuration_aliases.extend(aliases);
            }
            Some(other) => self.report(
                Diagnostic::error(item.key.span, Code::InvalidRequiredProvidersObject)
                    .detail(format!(
                        "An entry can set `source`, `version` and `configuration_aliases`, but not `{other}`."
                    ))
                    .suggest(other, item.key.span, REQUIREMENT)
                    .hint("The provider's own settings go in a `provider` block."),
            ),
            None => {
                self.report(Diagnostic::error(item.key.span, Code::InvalidAttribute).detail("This key must be a name."))
            }
        }
        Some(())
    }

    fn configuration_alias(&mut self, local_name: &Rc<str>, item: &Expr, list: &Expr) -> Option<ProviderName> {
        let traversal = self.traversal(item)?;
        let alias = match traversal.steps.first().map(|step| &step.kind) {
            None => Some(None),
            Some(StepKind::Attribute(alias)) => Some(Some(alias.clone())),
            Some(StepKind::Index(_)) => None,
        };
        let alias = alias.filter(|_| traversal.root.name == *local_name).or_else(|| {
            let error = Diagnostic::error(list.span, Code::InvalidConfigurationAliasesValue)
                .detail(format!("In the entry for `{local_name}`, each item is written `{local_name}.ALIAS`."));
            self.refuse(item, error.label(item.span, "this one is not"))
        })?;
        Some(ProviderName { local_name: local_name.clone(), alias })
    }

    fn quiet_constant(&self, expr: &Expr) -> Option<Value> {
        let mut errors = Vec::new();
        let value = eval::constant(self.cx, expr, &mut errors);
        errors.is_empty().then_some(value)
    }
}

fn namespace_problem(required: &RequiredProvider) -> Option<Diagnostic> {
    let ProviderSource { host, namespace, name } = &required.source;
    if &**namespace == "-" {
        return Some(
            Diagnostic::error(required.span, Code::InvalidLegacyProviderAddress)
                .detail("`-` is how Terraform 0.12 recorded a provider whose namespace it did not know.")
                .hint(format!("Name the namespace, as in `hashicorp/{name}`.")),
        );
    }
    let detail = match (&**host, &**namespace, &**name) {
        ("terraform.io", "builtin", "terraform") if required.requirement.is_none() => return None,
        ("terraform.io", "builtin", "terraform") => {
            "The built-in provider comes with the tool itself and has no version of its own."
        }
        ("terraform.io", "builtin", _) => "The only built-in provider is `terraform.io/builtin/terraform`.",
        _ => return None,
    };
    Some(Diagnostic::error(required.span, Code::InvalidDependencyOnBuiltInProvider).detail(detail))
}
