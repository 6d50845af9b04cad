//! What the readers of all kinds of block share: constants, names, bare references and meta-arguments.
//!
//! Invariant: a reader that gives `None` has reported why, unless the parser already has.

use std::rc::Rc;

use crate::address::check_length;
use crate::config::Repetition;
use crate::diagnostic::{Code, Diagnostic, Headline, has_errors};
use crate::dialect::Switch;
use crate::eval::{self, Context, Name};
use crate::order::Order;
use crate::source::Span;
use crate::syntax::{self, Attribute, Block, Body, Content, Expr, ExprKind, Ident, JsonString, Shape, Traversal};
use crate::value::{Type, Value, convert};

pub struct Decoder<'a> {
    pub cx: &'a Context,
    pub is_override: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// For a name that is refused in a kind of block (`""` for the file itself), where it does belong.
const MISPLACED: &[(&str, &[&str], &str)] = &[
    ("", &["action"], "Only Terraform has `action` blocks. OpenTofu 1.11 does not."),
    ("", &["list"], "Only Terraform has `list` blocks, in `.tfquery.hcl` files. OpenTofu 1.11 does not."),
    ("", &["component", "deployment"], "This belongs to a stack, which only HCP Terraform runs."),
    ("", &["run", "variables", "mock_provider"], "This belongs in a test file, whose name ends in `.tftest.hcl`."),
    ("", &["backend", "cloud", "encryption", "required_version"], "This belongs inside a `terraform` block."),
    ("", &["tofu"], "The block for settings is called `terraform` in both tools."),
    ("", &["lifecycle", "provisioner", "connection", "dynamic"], "This belongs inside a `resource` block."),
    ("terraform", &["version"], "The versions of the tool that a module accepts go in `required_version`."),
    ("lifecycle", &["action_trigger"], "Only Terraform has `action_trigger` blocks. OpenTofu 1.11 does not."),
    ("lifecycle", &["enabled"], "Only OpenTofu has `enabled`. In Terraform, write `count = CONDITION ? 1 : 0`."),
    ("terraform", &["encryption"], "Only OpenTofu encrypts states and plans. Terraform 1.15 does not."),
    ("lifecycle", &["depends_on", "count", "for_each"], "This belongs in the block around `lifecycle`."),
    ("import", &["identity"], "Only Terraform can import by `identity`. OpenTofu 1.11 needs an `id`."),
    ("variable", &["value"], "A variable's own value is its `default`. For a value that is worked out, use `locals`."),
    ("variable", &["required"], "A variable is required exactly when it has no `default`."),
    ("variable", &["condition", "error_message"], "This belongs inside a `validation` block."),
    (
        "output",
        &["count", "for_each"],
        "An output is never repeated. Give it a list or a map, with a `for` expression.",
    ),
    ("output", &["type"], "In OpenTofu 1.11 an output takes its type from its value."),
    ("action", &["command", "arguments", "stdin"], "The provider's arguments belong inside a `config` block."),
    ("check", &["condition", "error_message"], "This belongs inside an `assert` block."),
    ("removed", &["destroy"], "This belongs inside a `lifecycle` block."),
];

impl Decoder<'_> {
    /// Adds a diagnostic to those of the file.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The value, or `None` once the error has been reported.
    pub fn take<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// Reports that `expr` is not of the form wanted, unless the parser has given up on it.
    pub fn refuse<T>(&mut self, expr: &Expr, error: Diagnostic) -> Option<T> {
        if !matches!(expr.kind, ExprKind::Broken) {
            self.report(error);
        }
        None
    }

    /// The place in the diagnostics so far, to give to [`Decoder::is_broken`] later.
    pub fn mark(&self) -> usize {
        self.diagnostics.len()
    }

    /// Whether `block` has a syntax error, or another error since `mark`.
    pub fn is_broken(&self, block: &Block, mark: usize) -> bool {
        block.body.is_damaged() || has_errors(&self.diagnostics[mark..])
    }

    /// Whether `span` lies in a JSON file.
    pub fn is_json(&self, span: Span) -> bool {
        self.cx.sources.get(span.file).is_json()
    }

    /// [`Body::content`] for a block of the type `kind`.
    pub fn content(&mut self, kind: &str, body: &Body, shape: Shape) -> Content {
        let start = self.mark();
        let content = body.content(shape, &mut self.diagnostics);
        for error in self.diagnostics[start..].iter_mut().filter(|error| {
            !matches!(error.code, Code::MissingRequiredArgument | Code::MissingLabel | Code::MissingBlockLabel)
        }) {
            let written = error.span.map(|span| self.cx.sources.text(span)).unwrap_or_default();
            let name = written.trim_matches('"');
            if let Some((.., hint)) =
                MISPLACED.iter().find(|(within, names, _)| *within == kind && names.contains(&name))
            {
                error.hints = vec![(*hint).to_owned()];
                error.fix = None;
            } else if kind.is_empty() && error.code == Code::UnsupportedArgument && error.hints.is_empty() {
                error.hints.push(
                    "To name a value, put it in a `locals` block. To set a variable, put it in `terraform.tfvars`."
                        .into(),
                );
            }
        }
        content
    }

    /// The first block of a type that may occur once.
    pub fn single<'c>(&mut self, content: &'c Content, kind: &'c str) -> Option<&'c Block> {
        self.single_or(content, kind, |kind| Code::DuplicateBlock.with(&[&if kind == "_" { "escaping" } else { kind }]))
    }

    /// As [`Decoder::single`], where OpenTofu has another `headline` for each further block of the type.
    pub fn single_or<'c>(
        &mut self,
        content: &'c Content,
        kind: &'c str,
        headline: fn(&str) -> Headline,
    ) -> Option<&'c Block> {
        let mut blocks = content.blocks_of(kind);
        let first = blocks.next()?;
        for block in blocks {
            self.report(
                Diagnostic::error(block.header, headline(kind))
                    .detail(format!("There can be only one `{kind}` block here."))
                    .label(first.header, "the first one is here"),
            );
        }
        Some(first)
    }

    /// `rest` and the content of the `_` block, where a meta-argument's name is an ordinary one.
    pub fn with_escaped(&mut self, content: &Content, rest: Body) -> Body {
        match self.single(content, "_") {
            Some(block) => rest.joined_with(&block.body),
            None => rest,
        }
    }

    /// Reports each block of one of `kinds`, which are reserved inside a block of the type `within`.
    pub fn refuse_reserved(&mut self, content: &Content, within: &str, kinds: &[&str]) {
        for Block { kind, .. } in content.blocks.iter().filter(|block| kinds.contains(&&*block.kind.name)) {
            let error =
                Diagnostic::error(kind.span, Code::ReservedBlockTypeNameInBlock.with(&[&within])).detail(format!(
                    "Inside `{within}`, the block type `{}` is kept for a later version of the language.",
                    kind.name
                ));
            self.report(match &*kind.name {
                "locals" => error.hint("Local values belong to the whole module: move this block to the top level."),
                "lifecycle" if within == "module" => error
                    .hint("Only OpenTofu has `enabled` for a module. In Terraform, write `count = CONDITION ? 1 : 0`."),
                "provider" => {
                    error.hint("Configure the provider at the top level, and pass it with `providers = { … }`.")
                }
                _ => error,
            });
        }
    }

    /// Reports a label that is too long, or, with `code`, one that is no identifier.
    pub fn check_name(&mut self, name: &Ident, code: Code) {
        if self.take(check_length(&name.name, name.span)).is_some() && !syntax::is_identifier(&name.name) {
            self.report(Diagnostic::error(name.span, code).detail(format!(
                "{:?} is not a name. A name starts with a letter or `_`, and goes on with \
                 letters, digits, `_` and `-`.",
                name.name
            )));
        }
    }

    /// The value of an expression that may use no references and no functions.
    pub fn constant(&mut self, expr: &Expr) -> Option<Value> {
        let start = self.mark();
        let value = eval::constant(self.cx, expr, &mut self.diagnostics);
        (!has_errors(&self.diagnostics[start..]) && value.is_wholly_known()).then_some(value)
    }

    /// The argument `name` as a constant bool, if it is set.
    pub fn flag(&mut self, content: &Content, name: &str) -> Option<bool> {
        self.setting(content.attribute(name)?, &Type::Bool)?.as_bool()
    }

    /// The argument `name` as a constant string, if it is set.
    pub fn text(&mut self, content: &Content, name: &str) -> Option<Rc<str>> {
        self.setting(content.attribute(name)?, &Type::String)?.as_shared_str().cloned()
    }

    /// The items of a list that must be written out. Anything else is reported, and has none.
    pub fn list<'e>(&mut self, expr: &'e Expr) -> &'e [Expr] {
        if let Some(items) = expr.as_list() {
            return items;
        }
        let error = Diagnostic::error(expr.span, Code::InvalidExpression)
            .detail("This is read before anything is evaluated, so it must be a list written out in `[ ]`.");
        // A variable or a local value is more likely meant as the list than as its one item.
        let error = match expr.as_traversal().filter(|item| !matches!(&*item.root.name, "var" | "local" | "null")) {
            Some(_) => {
                error.fix("Put it in brackets", vec![(expr.span, format!("[{}]", self.cx.sources.text(expr.span)))])
            }
            None => error,
        };
        self.refuse(expr, error).unwrap_or_default()
    }

    /// Reads an expression that must be a bare address, such as `aws_instance.web[0]`.
    pub fn traversal(&mut self, expr: &Expr) -> Option<Traversal> {
        expr.as_traversal().or_else(|| {
            let error = Diagnostic::error(expr.span, Code::InvalidExpression).detail(
                "This is read as an address and never evaluated, so it can hold only names, dots and constant keys.",
            );
            let inside = match &expr.kind {
                ExprKind::Interpolation(inside) | ExprKind::Parentheses(inside) => {
                    inside.as_traversal().map(|_| inside.span)
                }
                _ => None,
            };
            let error = match (inside, quoted_text(expr)) {
                (Some(inside), _) => error.fix("Write it bare", vec![(expr.span, self.cx.sources.text(inside))]),
                (_, Some(_)) => error.hint("Write it without quotes."),
                _ => error,
            };
            self.refuse(expr, error)
        })
    }

    /// As [`Decoder::traversal`], where the quotes of version 0.11 are still put up with.
    pub fn legacy_traversal(&mut self, expr: &Expr, noun: &str) -> Option<Traversal> {
        let Some(text) = quoted_text(expr) else { return self.traversal(expr) };
        // A traversal in quotes has the same narrow grammar as one in a JSON string.
        let string = JsonString { text: text.clone(), template: Err(Vec::new()) };
        let traversal = Expr { kind: ExprKind::JsonString(Box::new(string)), span: expr.span }.as_traversal();
        let warning = Diagnostic::warning(expr.span, Code::QuotedFormDeprecated.with(&[&noun]))
            .detail(format!("Terraform 0.11 needed quotes around this {noun}. It is now written bare."));
        if traversal.is_some() {
            self.report(warning.fix("Remove the quotes", vec![(expr.span, text.to_string())]));
            return traversal;
        }
        let code = match text.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-') {
            _ if !text.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_') => Code::VariableNameRequired,
            rest if rest.contains('[') => Code::IndexValueRequired,
            rest if rest.split('.').skip(1).any(|name| !name.starts_with(|c: char| c.is_alphabetic() || c == '_')) => {
                Code::AttributeNameRequired
            }
            _ => Code::InvalidCharacter,
        };
        self.report(Diagnostic::error(expr.span, code).detail(format!("The text in these quotes is not a {noun}.")));
        self.report(warning);
        // OpenTofu goes on with what it could read, which here is nothing.
        if code == Code::VariableNameRequired { self.traversal(expr) } else { None }
    }

    /// What a JSON string holds, where it stands for a native expression and not for a template.
    pub fn native(&mut self, expr: &Expr) -> Option<Expr> {
        let code = match expr.kind {
            _ if !self.is_json(expr.span) => return Some(expr.clone()),
            ExprKind::JsonString(_) => Code::InvalidExpression,
            _ => Code::ExpectedStringExpression,
        };
        let error = Diagnostic::error(expr.span, code)
            .detail("In JSON, this is a string that holds an address, without `${ }`.");
        expr.as_native().or_else(|| self.refuse(expr, error))
    }

    /// Empty in an override file, which may not set it.
    pub fn depends_on(&mut self, content: &Content) -> Vec<Traversal> {
        let Some(argument) = content.attribute("depends_on") else { return Vec::new() };
        let items = self.list(&argument.value);
        let mut traversals: Vec<_> = items.iter().filter_map(|item| self.legacy_traversal(item, "reference")).collect();
        self.refuse_actions(&mut traversals);
        if let Some(first) = traversals.first().filter(|_| self.is_override) {
            self.report(
                Diagnostic::error(first.span(), Code::UnsupportedOverride)
                    .detail("An override file cannot change `depends_on`.")
                    .hint("Set it in the original block."),
            );
            return Vec::new();
        }
        traversals
    }

    /// `count` and `for_each` from `content`, and `enabled` from `lifecycle`.
    pub fn repetition(&mut self, content: &Content, lifecycle: &Content, base: Repetition) -> Repetition {
        let (count, enabled) = (content.attribute("count"), lifecycle.attribute("enabled"));
        enabled.inspect(|enabled| _ = self.cx.meets(Switch::EnabledArgument, enabled.span));
        let for_each = content.attribute("for_each");
        let mut set: Vec<&Ident> = [count, enabled, for_each].into_iter().flatten().map(|set| &set.name).collect();
        if set.len() > 1 {
            let names = match set[..] {
                [first, second] => format!("\"{}\" and \"{}\"", first.name, second.name),
                _ => r#""count", "enabled", and "for_each""#.to_owned(),
            };
            // Terraform has only these two, and always blames `for_each`.
            match self.cx.dialect.has(Switch::EnabledArgument) {
                true => set.order_by_key(|name| name.span.start),
                false => set.reverse(),
            }
            let error = Diagnostic::error(set[0].span, Code::InvalidMetaArgumentCombination.with(&[&names]))
                .detail("Each of these decides how many instances there are, so a block can have only one of them.");
            self.report(set[1..].iter().fold(error, |error, name| error.label(name.span, "also set here")));
        }
        // An override cannot remove an argument, and OpenTofu looks at `count` first. It never merges `enabled`.
        match (count, for_each, enabled, base) {
            (Some(count), ..) => Repetition::Count(count.value.clone()),
            (_, Some(for_each), _, Repetition::Single | Repetition::ForEach(_)) => {
                Repetition::ForEach(for_each.value.clone())
            }
            (_, _, Some(enabled), _) if !self.is_override => Repetition::Enabled(enabled.value.clone()),
            (.., base) => base,
        }
    }

    /// Says that OpenTofu accepts the argument `name` in an override file and then does nothing with it.
    pub fn advise_unmerged(&mut self, content: &Content, name: &str) {
        if let Some(argument) = content.attribute(name).filter(|_| self.is_override) {
            self.report(Diagnostic::advice(argument.name.span, Code::ThisOverrideHasNoEffect).detail(format!(
                "{} accepts `{name}` in an override file, but keeps what the original block says.",
                self.cx.dialect
            )));
        }
    }

    fn setting(&mut self, argument: &Attribute, ty: &Type) -> Option<Value> {
        let (start, value) = (self.mark(), self.constant(&argument.value));
        if value.is_none() && self.mark() > start && self.cx.dialect.has(Switch::TerraformSummaries) {
            self.report(Diagnostic::echo(argument.value.span, Code::UnsuitableValueType));
        }
        let value = value?;
        self.take(suitable(argument, &value, ty))
    }
}

/// The value of `argument` as a `ty` that is not null.
pub fn suitable(argument: &Attribute, value: &Value, ty: &Type) -> Result<Value, Diagnostic> {
    convert(value, ty).ok().filter(|value| !value.is_null() && value.is_known()).ok_or_else(|| {
        let wanted = if *ty == Type::Bool { "`true` or `false`".to_owned() } else { ty.describe() };
        let given = if value.is_known() { value.describe() } else { "not known this early".to_owned() };
        Diagnostic::error(argument.value.span, Code::UnsuitableValueType)
            .detail(format!("`{}` must be {wanted}, and this is {given}.", argument.name.name))
    })
}

/// The free references in `expr`.
pub fn references(expr: &Expr) -> Vec<&Traversal> {
    let mut found = Vec::new();
    eval::each_name(expr, &mut |name| {
        if let Name::Reference(traversal) = name {
            found.push(traversal);
        }
    });
    found
}

/// The expression of an argument that must be set. Where it is not, that has been reported.
pub fn required(content: &Content, name: &str, block: &Block) -> Rc<Expr> {
    content.attribute(name).map_or_else(|| Rc::new(Expr::broken(block.header)), |argument| argument.value.clone())
}

/// The text of a quoted string that holds no sequences.
pub fn quoted_text(expr: &Expr) -> Option<&Rc<str>> {
    match &expr.kind {
        ExprKind::Literal(value) if expr.is_quoted() => value.as_shared_str(),
        _ => None,
    }
}
