//! Reads a `*.mock.hcl` file.
//!
//! Invariant: a declaration with a mistake still declares what can be read of it, so that the configuration gets
//! no error of its own for that mistake. A formula with a mistake is dropped.

use std::cell::OnceCell;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::Decoder;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::Context;
use planpad_language::schema::{Nesting, Schema, Trust};
use planpad_language::source::{Source, Span};
use planpad_language::syntax::{self, Attribute, Block, Content, ExprKind, Shape};
use planpad_language::value::{Type, Value, convert};

use super::formula;
use super::model::{self, Declaration, DeclaredType, Field};

/// Adds to the declarations of earlier files.
pub fn read(cx: &Context, source: &Source, providers: &mut Vec<Declaration>, diagnostics: &mut Vec<Diagnostic>) {
    let (body, found) = syntax::parse_file(source);
    let mut reader = Reader { decoder: Decoder { cx, is_override: false, diagnostics: found }, legacy: false };
    let content = reader.content(&body, FILE);
    let header = reader.decoder.single(&content, "provider");
    let mut is_all_legacy = false;
    if let Some(block) = header {
        is_all_legacy = reader.provider(block, declaration(providers, &block.labels[0].name));
    }
    for mode in [Mode::Managed, Mode::Data, Mode::Ephemeral] {
        for block in content.blocks_of(mode.keyword()) {
            let name = &block.labels[0];
            reader.decoder.check_name(name, Code::InvalidTypeName);
            let declared = reader.declared_type(mode, block, is_all_legacy && mode != Mode::Ephemeral);
            let prefix = name.name.split('_').next().unwrap_or_default();
            let owner = declaration(providers, header.map_or(prefix, |block| &block.labels[0].name));
            match owner.types[mode as usize].get(&name.name) {
                Some(first) => reader.duplicate("type", block, first.header),
                None => drop(owner.types[mode as usize].insert(name.name.clone(), declared)),
            }
        }
    }
    diagnostics.append(&mut reader.decoder.diagnostics);
}

const NAME: &[&str] = &["name"];
const MEMBERS: &[(&str, &[&str])] = &[("attribute", NAME), ("block", NAME)];
const FILE: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[("provider", NAME), ("resource", &["type"]), ("data", &["type"]), ("ephemeral", &["type"])],
};
const PROVIDER: Shape = Shape { attributes: &["version", "legacy_sdk"], required: &[], blocks: MEMBERS };
const TYPE: Shape = Shape { attributes: &["legacy_sdk", "schema_version", "deprecated"], ..PROVIDER };
const BLOCK: Shape =
    Shape { attributes: &["nesting", "min_items", "max_items", "forces_replacement", "deprecated"], ..PROVIDER };
const ATTRIBUTE: Shape = Shape {
    attributes: &[
        "type",
        "nesting",
        "required",
        "optional",
        "computed",
        "sensitive",
        "write_only",
        "deprecated",
        "default",
        "allowed",
        "use_state_for_unknown",
        "forces_replacement",
        "suppress_diff",
        "backend",
        "read",
    ],
    required: &[],
    blocks: &[("attribute", NAME)],
};
/// What the language takes for itself in a block of a resource.
const RESERVED: [&str; 7] = ["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"];
/// Levels of nesting. Checking a level builds the schema of all below it.
const DEPTH: usize = 16;

struct Reader<'a> {
    decoder: Decoder<'a>,
    /// Of the type being read.
    legacy: bool,
}

impl Reader<'_> {
    /// Gives its `legacy_sdk`.
    fn provider(&mut self, block: &Block, declaration: &mut Declaration) -> bool {
        let content = self.content(&block.body, PROVIDER);
        let fields = self.checked_fields(&content);
        if let Some((_, first)) = declaration.config {
            self.duplicate("provider", block, first);
        }
        let schema = Schema { version: 0, block: model::block(&fields), trust: Trust::Declared };
        declaration.config.get_or_insert((Rc::new(schema), block.header));
        declaration.version = self.decoder.text(&content, "version");
        self.flag(&content, "legacy_sdk")
    }

    fn declared_type(&mut self, mode: Mode, block: &Block, is_legacy: bool) -> DeclaredType {
        let content = self.content(&block.body, TYPE);
        self.legacy = self.decoder.flag(&content, "legacy_sdk").unwrap_or(is_legacy);
        for name in content.blocks.iter().map(|block| &block.labels[0]).filter(|label| RESERVED.contains(&&*label.name))
        {
            let keyword = mode.keyword();
            self.refuse(name.span, format!("`{}` has a meaning of its own in a `{keyword}` block.", name.name));
        }
        DeclaredType {
            header: block.header,
            trust: Trust::Declared,
            version: self.count(&content, "schema_version") as u64,
            legacy: self.legacy,
            deprecated: self.flag(&content, "deprecated"),
            fields: self.checked_fields(&content),
            kind: OnceCell::new(),
        }
    }

    fn checked_fields(&mut self, content: &Content) -> Vec<Field> {
        let mut fields = self.fields(content, 0, false);
        if self.legacy && model::find(&fields, "id").is_none() {
            fields.insert(0, Field::legacy_id());
        }
        let root = model::block(&fields).ty().clone();
        self.check_formulas(&mut fields, &root, &root);
        fields
    }

    fn fields(&mut self, content: &Content, depth: usize, is_in_set: bool) -> Vec<Field> {
        let (mut fields, mut seen) = (Vec::new(), std::collections::BTreeMap::new());
        for block in &content.blocks {
            let name = &block.labels[0];
            self.decoder.check_name(name, Code::InvalidAttributeName);
            if depth >= DEPTH {
                self.decoder.report(Diagnostic::limit(block.header, &format!("{DEPTH} levels of nesting in a mock")));
            } else if let Some(first) = seen.insert(&name.name, block.header) {
                self.duplicate("name", block, first);
            } else {
                fields.push(self.field(block, depth, is_in_set));
            }
        }
        fields
    }

    fn field(&mut self, block: &Block, depth: usize, is_in_set: bool) -> Field {
        let is_block = &*block.kind.name == "block";
        let content = &self.content(&block.body, if is_block { BLOCK } else { ATTRIBUTE });
        let nesting = self.nesting(block, content);
        let formula = |name| {
            content.attribute(name).filter(|argument| !is_false(argument) || name == "backend" || name == "read")
        };
        let mut field = Field {
            name: block.labels[0].name.clone(),
            inner: self.fields(content, depth + 1, is_in_set || nesting == Some(Nesting::Set)),
            nesting,
            is_block,
            min_items: self.count(content, "min_items"),
            max_items: self.count(content, "max_items"),
            required: self.flag(content, "required"),
            optional: self.flag(content, "optional"),
            computed: self.flag(content, "computed"),
            sensitive: self.flag(content, "sensitive"),
            write_only: self.flag(content, "write_only"),
            deprecated: self.flag(content, "deprecated"),
            is_steady: self.decoder.flag(content, "use_state_for_unknown").unwrap_or(self.legacy),
            forces_replacement: formula("forces_replacement").cloned(),
            suppress_diff: formula("suppress_diff").cloned(),
            backend: formula("backend").cloned(),
            read: formula("read").cloned(),
            ..Field::default()
        };
        if !is_block {
            self.values(&mut field, content);
        }
        if let Some((argument, detail)) = self.contradiction(&field, is_in_set) {
            self.refuse(content.attribute(argument).map_or(block.header, |written| written.span), detail);
            (field.required, field.optional, field.min_items, field.max_items) = (false, true, 0, 0);
        }
        // In the plugin framework it is the provider that sets a default, so the attribute must be computed.
        field.computed |= field.default.is_some() && !self.legacy;
        field
    }

    /// Reads a field's type, its default and its allowed values.
    fn values(&mut self, field: &mut Field, content: &Content) {
        field.ty = match content.attribute("type") {
            Some(argument) => self.decoder.variable_type(&argument.value).map(|constraint| {
                if constraint.has_defaults() {
                    self.refuse(
                        argument.value.span,
                        "A provider's type holds no defaults. Use nested attributes, each with a `default`.",
                    );
                }
                constraint.ty
            }),
            None => field.nesting.is_none().then_some(Type::String),
        };
        let ty = field.attribute().ty;
        field.default = self.constant(content, "default", &ty).filter(|value| !value.is_null());
        let element = ty.element().unwrap_or(&ty).clone();
        let allowed = self.constant(content, "allowed", &Type::list(element));
        field.allowed = allowed.map(|list| list.children().to_vec()).unwrap_or_default();
    }

    /// The argument to blame, and why no real provider could have this field.
    fn contradiction(&self, field: &Field, is_in_set: bool) -> Option<(&'static str, &'static str)> {
        let Field { is_block, required, optional, computed, write_only, min_items, max_items, .. } = *field;
        let (has_default, is_nested) = (field.default.is_some(), field.nesting.is_some());
        let is_counted = matches!(field.nesting, Some(Nesting::List | Nesting::Set));
        let is_any = |inner: &Field| inner.ty.as_ref().is_some_and(Type::has_dynamic);
        let faults = [
            (field.ty.is_some() && is_nested, "type", "Give either a `type` or nested attributes, not both."),
            (
                !(is_block || required || optional || computed),
                "",
                "Set at least one of `required`, `optional` and `computed` to `true`.",
            ),
            (required && (optional || computed), "required", "A required attribute is neither optional nor computed."),
            (required && has_default, "default", "A required attribute is never unset, so it has no default."),
            (
                write_only && (computed || has_default),
                "write_only",
                "A write-only attribute is never computed and has no default.",
            ),
            (write_only && is_in_set, "write_only", "A set cannot hold a write-only attribute."),
            (
                field.nesting == Some(Nesting::Group) && !is_block,
                "nesting",
                "Only a block can be a `group`. Use `single` for an attribute.",
            ),
            (
                field.nesting == Some(Nesting::Set) && field.holds(is_any),
                "nesting",
                "A set cannot hold an attribute of the type `any`.",
            ),
            (max_items > 0 && min_items > max_items, "min_items", "`min_items` is greater than `max_items`."),
            (
                !is_counted && (max_items > 0 || min_items > usize::from(field.nesting == Some(Nesting::Single))),
                if max_items > 0 { "max_items" } else { "min_items" },
                "Only a `list` or a `set` of blocks is counted. `min_items = 1` makes a `single` block required.",
            ),
            (
                self.legacy && is_nested && !(is_block && is_counted),
                "nesting",
                "The legacy SDK nests only a `list` or a `set` of blocks. For one block, set `max_items = 1`.",
            ),
            (
                self.legacy && field.ty.as_ref().is_some_and(|ty| !is_flat(ty)),
                "type",
                "The legacy SDK has strings, numbers, bools, and lists, sets and maps of them. Use a `block` for an object.",
            ),
            (
                self.legacy && computed && has_default,
                "default",
                "In the legacy SDK a computed attribute has no default.",
            ),
        ];
        faults.into_iter().find(|(holds, ..)| *holds).map(|(_, argument, detail)| (argument, detail))
    }

    fn nesting(&mut self, block: &Block, content: &Content) -> Option<Nesting> {
        let is_block = &*block.kind.name == "block";
        let usual = if is_block { Nesting::List } else { Nesting::Single };
        let Some(argument) = content.attribute("nesting") else {
            return (is_block || !content.blocks.is_empty()).then_some(usual);
        };
        let word = argument.value.as_keyword().or_else(|| self.decoder.text(content, "nesting"));
        let nesting = word.as_deref().and_then(model::nesting_named);
        if word.is_some() && nesting.is_none() {
            self.refuse(argument.value.span, "`nesting` is `single`, `group`, `list`, `set` or `map`.");
        }
        nesting.or(Some(usual))
    }

    fn check_formulas(&mut self, fields: &mut [Field], holder: &Type, root: &Type) {
        for field in fields {
            let ty = holder.attribute(&field.name).unwrap_or(&Type::Dynamic);
            let Field { forces_replacement, suppress_diff, backend, read, .. } = field;
            let formulas = [(forces_replacement, &Type::Bool), (suppress_diff, &Type::Bool), (backend, ty), (read, ty)];
            for (slot, wanted) in formulas {
                let Some(formula) = slot else { continue };
                let found = formula::check(self.decoder.cx, formula, [ty, holder, root], wanted);
                if has_errors(&found) || matches!(formula.value.kind, ExprKind::Broken) {
                    *slot = None;
                }
                self.decoder.diagnostics.extend(found);
            }
            let inner = model::block(&field.inner).ty().clone();
            self.check_formulas(&mut field.inner, &inner, root);
        }
    }

    fn constant(&mut self, content: &Content, name: &str, ty: &Type) -> Option<Value> {
        let expr = &content.attribute(name)?.value;
        let value = convert(&self.decoder.constant(expr)?, ty).map_err(|mismatch| {
            Diagnostic::error(expr.span, Code::UnsuitableValueType)
                .detail(format!("`{name}` must be {}: {mismatch}.", ty.describe()))
        });
        self.decoder.take(value)
    }

    /// 0 if it is not set.
    fn count(&mut self, content: &Content, name: &str) -> usize {
        let value = self.constant(content, name, &Type::Number);
        let count = value.as_ref().and_then(|value| u32::try_from(value.as_number()?.as_i64()?).ok());
        if let Some(argument) = content.attribute(name).filter(|_| value.is_some() && count.is_none()) {
            self.refuse(argument.value.span, format!("`{name}` must be a whole number, 0 or more."));
        }
        count.unwrap_or_default() as usize
    }

    fn flag(&mut self, content: &Content, name: &str) -> bool {
        self.decoder.flag(content, name).unwrap_or_default()
    }

    fn content(&mut self, body: &syntax::Body, shape: Shape) -> Content {
        self.decoder.content("mock", body, shape)
    }

    fn duplicate(&mut self, noun: &str, block: &Block, first: Span) {
        let error = Diagnostic::error(block.header, Code::DuplicateInMock.with(&[&noun]))
            .detail(format!("`{}` is declared twice.", block.labels[0].name));
        self.decoder.report(error.label(first, "first declared here"));
    }

    fn refuse(&mut self, span: Span, detail: impl Into<String>) {
        self.decoder.report(Diagnostic::error(span, Code::InvalidMockDeclaration).detail(detail));
    }
}

fn declaration<'a>(providers: &'a mut Vec<Declaration>, name: &str) -> &'a mut Declaration {
    let at = providers.iter().position(|declaration| &*declaration.name == name).unwrap_or_else(|| {
        providers.push(Declaration::new(name, None));
        providers.len() - 1
    });
    &mut providers[at]
}

fn is_false(argument: &Attribute) -> bool {
    matches!(&argument.value.kind, ExprKind::Literal(value) if value.as_bool() == Some(false))
}

fn is_flat(ty: &Type) -> bool {
    ty.is_primitive() || ty.element().is_some_and(is_flat)
}
