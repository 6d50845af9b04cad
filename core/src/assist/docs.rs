//! The documentation of a name, for hovers and beside completions.

use planpad_language::address::Mode;
use planpad_language::config::{Module, Repetition};
use planpad_language::dialect::Dialect;
use planpad_language::provider::Replaces;
use planpad_language::schema::Trust;
use planpad_language::source::Range;
use planpad_language::syntax::source_string;
use planpad_language::value::{Type, Value};
use planpad_planner::graph::Kind;
use planpad_planner::render::console;
use serde::Serialize;

use super::enclosing::module_at;
use super::library::{self, Example, FunctionDocs};
use super::members::choices;
use super::mention::mention_at;
use super::place::Place;
use super::project::Project;
use super::symbol::{About, Symbol, SymbolKind};
use super::things::open_type;
use super::typed::{Owner, Typed};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hover {
    range: Range,
    docs: Docs,
    actions: Vec<HoverAction>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum HoverAction {
    Definition,
    References,
    Rename,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Docs {
    /// Code.
    pub title: String,
    pub flags: Vec<DocsFlag>,
    /// Code stands between backticks.
    pub paragraphs: Vec<String>,
    pub examples: Vec<Example>,
    /// The documentation of the provider, or of the tool that the dialect follows.
    pub link: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DocsFlag {
    /// Such as `required` and `forces replacement`.
    label: String,
    /// It tells of a risk in using what is documented.
    is_warning: bool,
}

/// Characters of a type or of a default.
const BRIEF: usize = 160;
/// Allowed values that are named.
const LISTED: usize = 16;

/// The docs of the word at `place`, with the actions that apply to it. `None` if nothing is known of it.
pub fn hover(project: &Project, place: &Place) -> Option<Hover> {
    let mention = mention_at(project, place)?;
    let mut actions = match &mention.about {
        About::File(_) => vec![HoverAction::Definition],
        About::Symbol(symbol) => match (symbol.declaration(project), &symbol.kind) {
            (None, SymbolKind::Provider) => Vec::new(),
            (None, _) => return None,
            (Some(_), SymbolKind::Provider) => vec![HoverAction::Definition],
            (Some(_), _) => vec![HoverAction::Definition, HoverAction::References, HoverAction::Rename],
        },
        About::Value(Type::Dynamic) => return None,
        _ => Vec::new(),
    };
    actions.retain(|action| *action != HoverAction::Definition || !mention.usage.declares());
    let name = project.cx.sources.text(mention.span);
    let docs = docs(project, &module_at(project, place), &name, &mention.about)?;
    Some(Hover { range: project.cx.sources.range(mention.span), docs, actions })
}

/// The docs for `name`, which stands for `about`. `module` decides which provider a function belongs to.
pub fn docs(project: &Project, module: &Module, name: &str, about: &About) -> Option<Docs> {
    let dialect = project.cx.dialect;
    Some(match about {
        About::Symbol(symbol) => of_symbol(project, symbol)?,
        About::Schema(typed) if typed.path.is_empty() => of_type(typed, dialect)?,
        About::Schema(typed) => of_member(typed, dialect),
        About::Function(name) => of_function(library::find(project.registry, dialect, module, name)?, dialect),
        About::Value(ty) => titled(with_type(name, ty)),
        About::File(path) => titled(path.to_string()),
        About::Language(entry) => {
            let labels: String = entry.labels().iter().map(|label| format!(" \"{}\"", label.to_uppercase())).collect();
            let is_block = entry.has("block");
            Docs {
                title: if is_block { format!("{name}{labels} {{ … }}") } else { with_type(name, &entry.ty()) },
                flags: flags(&[(entry.has("required"), "required")])
                    .into_iter()
                    .chain(refused_by(dialect, entry.exists_in(dialect)))
                    .collect(),
                paragraphs: vec![entry.docs.to_owned()],
                ..Docs::default()
            }
        }
    })
}

/// A few words for beside a name in a list.
pub fn detail(project: &Project, about: &About) -> String {
    let ty = match about {
        About::Symbol(symbol) => type_of(project, symbol).unwrap_or(Type::Dynamic),
        About::Schema(typed) if typed.nested_block().is_some() => return "block".to_owned(),
        About::Schema(typed) if !typed.path.is_empty() => typed.ty(),
        About::Language(entry) if entry.has("block") => return "block".to_owned(),
        About::Language(entry) => entry.ty(),
        About::Value(ty) => ty.clone(),
        _ => Type::Dynamic,
    };
    if ty.is_dynamic() { String::new() } else { outline(&ty) }
}

/// As it would be written in a file.
pub fn literal(value: &Value) -> String {
    match value.as_str() {
        Some(text) => source_string(text),
        None if value.is_null() => "null".to_owned(),
        None if value.ty().is_primitive() => console(value).trim_end().to_owned(),
        None => {
            let items = value.children().iter().take(LISTED + 1).map(literal);
            match value.as_mapping() {
                Some(mapping) if mapping.keys().is_empty() => "{}".to_owned(),
                Some(mapping) => {
                    let pairs = mapping.keys().iter().zip(items).map(|(key, item)| format!("{key} = {item}"));
                    brief(format!("{{ {} }}", listed(pairs.collect())))
                }
                None => brief(format!("[{}]", listed(items.collect()))),
            }
        }
    }
}

fn of_function(FunctionDocs { signature, docs, examples, only_in, link, .. }: FunctionDocs, dialect: Dialect) -> Docs {
    let flags = refused_by(dialect, only_in.is_none_or(|only| only == dialect)).into_iter().collect();
    Docs { title: signature, flags, paragraphs: docs.split("\n\n").map(str::to_owned).collect(), examples, link }
}

/// The flag for what only the other tool has.
fn refused_by(dialect: Dialect, exists: bool) -> Option<DocsFlag> {
    (!exists).then(|| DocsFlag { label: format!("not in {dialect}"), is_warning: true })
}

fn of_symbol(project: &Project, symbol: &Symbol) -> Option<Docs> {
    let (module, name) = (project.module(&symbol.folder), &*symbol.name);
    let mut docs = titled(with_type(&symbol.address(), &type_of(project, symbol).unwrap_or(Type::Dynamic)));
    let deprecated = |message: &str| format!("Deprecated: {message}");
    match &symbol.kind {
        SymbolKind::Variable => {
            let variable = module.variables.get(name)?;
            docs.flags = flags(&[
                (variable.default.is_none() && !variable.broken, "required"),
                (variable.sensitive, "sensitive"),
                (variable.ephemeral, "ephemeral"),
                (variable.constant, "const"),
                (!variable.nullable, "not nullable"),
            ]);
            docs.paragraphs.extend(variable.description.as_deref().map(|text| text.trim().to_owned()));
            docs.paragraphs.extend(variable.deprecated.as_deref().map(deprecated));
            docs.paragraphs.extend(variable.default.as_ref().filter(|_| !variable.sensitive).map(default));
            docs.paragraphs.extend(allowed(&choices(variable)));
        }
        SymbolKind::Output => {
            let output = module.outputs.get(name)?;
            docs.flags = flags(&[(output.sensitive, "sensitive"), (output.ephemeral, "ephemeral")]);
            docs.paragraphs.extend(output.description.as_deref().map(|text| text.trim().to_owned()));
            docs.paragraphs.extend(output.deprecated.as_deref().map(deprecated));
        }
        SymbolKind::Call => {
            let call = module.calls.get(name)?;
            docs.paragraphs.extend((!call.source.is_empty()).then(|| format!("Calls `{}`.", call.source)));
            docs.paragraphs.extend(repetition(&call.repetition));
        }
        SymbolKind::Resource(..) => {
            docs.paragraphs.extend(repetition(&module.resources.get(&symbol.resource()?)?.repetition));
        }
        SymbolKind::Provider | SymbolKind::Alias(_) => {
            let local_name = if let SymbolKind::Alias(provider) = &symbol.kind { provider } else { name };
            let source = module.provider_source(local_name);
            docs.paragraphs.push(format!("The provider `{}`.", source.short()));
        }
        SymbolKind::Iterator(span) => {
            docs.paragraphs.push(format!("An iterator, declared at `{}`.", project.cx.sources.place(*span)));
        }
        SymbolKind::Local | SymbolKind::Check | SymbolKind::Run(_) => {}
    }
    Some(docs)
}

fn type_of(project: &Project, symbol: &Symbol) -> Option<Type> {
    let (module, name) = (project.module(&symbol.folder), &*symbol.name);
    let (kind, index) = match symbol.kind {
        SymbolKind::Variable => return Some(module.variables.get(name)?.constraint.ty.clone()),
        SymbolKind::Output if module.outputs.get(name)?.constraint.is_some() => {
            return module.outputs.get(name)?.constraint.as_ref().map(|constraint| constraint.ty.without_optional());
        }
        SymbolKind::Local => (Kind::Local, module.locals.get_index_of(name)?),
        SymbolKind::Output => (Kind::Output, module.outputs.get_index_of(name)?),
        _ => return None,
    };
    project.planned(&module, kind, index).as_ref().map(open_type)
}

fn of_type(typed: &Typed, dialect: Dialect) -> Option<Docs> {
    let Owner { provider, source, resource: Some((mode, name)) } = typed.owner.as_deref()? else { return None };
    let noun = match mode {
        Mode::Managed => "A resource type",
        Mode::Data => "A data source",
        Mode::Ephemeral => "An ephemeral resource type",
        Mode::Action => "An action type",
        Mode::List => "A list resource type",
    };
    let trust = match typed.schema.trust {
        Trust::Checked => "Its mock is checked against the real provider.",
        Trust::Measured => "Its defaults and replacement rules were measured from the real provider.",
        Trust::Inherited => "Its defaults and replacement rules are those of a later major version.",
        Trust::Documented => "It is declared from the provider's documentation. No real provider was asked.",
        Trust::Declared => "A file of this workspace declares how it behaves.",
        _ => "Planpad knows only its schema.",
    };
    let mut paragraphs =
        vec![format!("{noun} of {}. {trust}", format!("`{}` {}", source.short(), provider.version()).trim_end())];
    let required =
        typed.members(None).into_iter().filter(Typed::is_required).map(|member| format!("`{}`", member.name()));
    let required: Vec<String> = required.collect();
    paragraphs.extend((!required.is_empty()).then(|| format!("It needs {}.", listed(required))));
    Some(Docs { title: name.to_string(), paragraphs, link: page(typed, dialect), ..Docs::default() })
}

fn of_member(typed: &Typed, dialect: Dialect) -> Docs {
    let (remarks, name) = (typed.remarks(), typed.name());
    let mut docs = Docs { link: page(typed, dialect), ..titled(with_type(name, &typed.ty())) };
    if let Some(attribute) = typed.attribute() {
        docs.flags = flags(&[
            (attribute.required, "required"),
            (attribute.optional && typed.is_settable(), "optional"),
            (!typed.is_settable(), "read-only"),
            (attribute.computed && typed.is_settable() && remarks.default.is_none(), "computed if not set"),
            (attribute.sensitive, "sensitive"),
            (attribute.write_only, "write-only"),
        ]);
        docs.flags.extend(warnings(&[(attribute.deprecated, "deprecated")]));
    }
    if let Some(block) = typed.nested_block() {
        docs.title = format!("{name} {{ … }}");
        docs.flags = flags(&[
            (typed.is_required(), "required"),
            (!typed.is_required(), "optional"),
            (block.nesting.is_single() || block.max_items == 1, "at most one"),
        ]);
    }
    if typed.is_settable() && matches!(typed.owner.as_deref(), Some(Owner { resource: Some((Mode::Managed, _)), .. })) {
        docs.flags.extend(warnings(&[
            (remarks.replaces == Replaces::Always, "forces replacement"),
            (remarks.replaces == Replaces::Sometimes, "can force replacement"),
        ]));
        docs.flags.extend(flags(&[(remarks.replaces == Replaces::NotKnown, "replacement not measured")]));
    }
    docs.paragraphs.extend(remarks.default.as_ref().map(default));
    docs.paragraphs.extend(allowed(&remarks.allowed));
    docs
}

fn page(typed: &Typed, dialect: Dialect) -> Option<String> {
    let Owner { provider, resource: Some((mode, name)), .. } = typed.owner.as_deref()? else { return None };
    provider.docs_url(dialect, *mode, name)
}

fn repetition(repetition: &Repetition) -> Option<String> {
    Some(String::from(match repetition {
        Repetition::Single => return None,
        Repetition::Count(_) => "It has `count`, so it is a list. Pick an instance with `[0]`, or all with `[*]`.",
        Repetition::ForEach(_) => "It has `for_each`, so it is a map. Pick an instance with `[\"key\"]`.",
        Repetition::Enabled(_) => "It has `enabled`, so it is `null` while that is `false`.",
    }))
}

fn default(value: &Value) -> String {
    format!("Defaults to `{}`.", brief(literal(value)))
}

fn allowed(values: &[Value]) -> Option<String> {
    let shown = values.iter().take(LISTED + 1).map(|value| format!("`{}`", literal(value)));
    (!values.is_empty()).then(|| format!("One of {}.", listed(shown.collect())))
}

fn listed(mut items: Vec<String>) -> String {
    if items.len() > LISTED {
        items.truncate(LISTED);
        items.push("…".to_owned());
    }
    items.join(", ")
}

fn with_type(name: &str, ty: &Type) -> String {
    match ty {
        Type::Dynamic => name.to_owned(),
        _ if is_small(ty, &mut 40) => format!("{name} {}", brief(ty.to_string())),
        _ => format!("{name} {}", outline(ty)),
    }
}

/// Shared parts can make a type far too big to print.
fn is_small(ty: &Type, room: &mut usize) -> bool {
    *room = room.saturating_sub(1);
    *room > 0 && ty.members().iter().all(|member| is_small(member, room))
}

/// A type without the members of its objects and tuples.
fn outline(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("list({})", outline(element)),
        Type::Set(element) => format!("set({})", outline(element)),
        Type::Map(element) => format!("map({})", outline(element)),
        Type::Dynamic => "any".to_owned(),
        _ => ty.name(),
    }
}

fn brief(text: String) -> String {
    text.char_indices().nth(BRIEF).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

fn flags(all: &[(bool, &'static str)]) -> Vec<DocsFlag> {
    all.iter()
        .filter(|(holds, _)| *holds)
        .map(|&(_, label)| DocsFlag { label: label.to_owned(), is_warning: false })
        .collect()
}

fn warnings(all: &[(bool, &'static str)]) -> impl Iterator<Item = DocsFlag> {
    flags(all).into_iter().map(|flag| DocsFlag { is_warning: true, ..flag })
}

fn titled(title: String) -> Docs {
    Docs { title, ..Docs::default() }
}
