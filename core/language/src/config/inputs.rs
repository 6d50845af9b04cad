//! Values for the root module's variables, from the environment, variables files and flags.
//!
//! Invariant: only the value that wins is evaluated, so a mistake in one that loses goes unnoticed, as in OpenTofu.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Cache, Module, Table, Variable, files};
use crate::cause::Origin;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::eval::{self, Context};
use crate::source::{Source, Span, clean_path};
use crate::syntax::{self, Attribute, Shape, Tree};
use crate::value::{Type, Value};

#[derive(Default)]
pub struct Inputs {
    /// The whole environment, of which `TF_VAR_name` counts.
    pub env: Vec<(String, String)>,
    /// In the order given: the later one wins.
    pub flags: Vec<InputFlag>,
    /// The root module's query files are loaded too, as `validate -query` asks.
    pub reads_queries: bool,
}

pub enum InputFlag {
    /// What follows `-var=`, which should be `name=value`.
    Var(String),
    /// What follows `-var-file=`.
    File(String),
}

#[derive(Clone)]
pub struct Given {
    /// As parsed, and not yet converted to the variable's type.
    pub value: Value,
    /// Its place in a variables file.
    pub span: Option<Span>,
    /// False for `-var` and `TF_VAR_`.
    pub from_file: bool,
    /// An error has been reported for it, and `value` is unknown.
    pub failed: bool,
}

pub(super) struct Values {
    pub given: Table<Rc<str>, Given>,
    /// Why a value failed. Even `validate` says so if loading needs that value.
    pub errors: FxHashMap<Rc<str>, Vec<Diagnostic>>,
}

/// A `.tfvars` or `.tfvars.json` file.
pub(super) struct ValuesFile {
    assignments: Vec<Attribute>,
    /// An error may hide an assignment.
    incomplete: bool,
    diagnostics: Vec<Diagnostic>,
}

/// Problems with the files and flags themselves go to `diagnostics`, and those with single values to `on_values`.
pub(super) fn read(
    cx: &Context,
    cache: &mut Cache,
    inputs: &Inputs,
    root: &Module,
    diagnostics: &mut Vec<Diagnostic>,
    on_values: &mut Vec<Diagnostic>,
) -> Values {
    let mut offers = Offers { cx, cache, latest: Table::default(), incomplete: false, diagnostics };
    offers.gather(inputs);
    let mut values = Values { given: Table::default(), errors: FxHashMap::default() };
    let failure = |span| Value::unknown_because(Type::Dynamic, cx.causes.origin(Origin::Error, span));
    for (name, variable) in &root.variables {
        let Some(offer) = offers.latest.get(name) else {
            // Its default could plan something that the unreadable value would not.
            if offers.incomplete {
                values
                    .given
                    .insert(name.clone(), Given { value: failure(None), span: None, from_file: true, failed: true });
            }
            continue;
        };
        let mut errors = Vec::new();
        let (value, span) = match offer {
            Offer::Environment(text) | Offer::Flag(text) => (parse_text(cx, variable, text, &mut errors), None),
            Offer::File(assignment) => {
                (eval::constant(cx, &assignment.value, &mut errors), Some(assignment.value.span))
            }
        };
        let failed = has_errors(&errors) || !value.is_wholly_known();
        let value = if failed { failure(span) } else { value };
        values.given.insert(name.clone(), Given { value, span, from_file: span.is_some(), failed });
        if !errors.is_empty() {
            on_values.extend_from_slice(&errors);
            values.errors.insert(name.clone(), errors);
        }
    }
    if !root.incomplete {
        report_undeclared(cx, &offers.latest, root, on_values);
    }
    values
}

/// The value that wins for every name, declared or not, with text left as text. This is `var` in a test file.
pub fn offered(cx: &Context, inputs: &Inputs, diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<Rc<str>, Value> {
    let cache = &mut Cache::default();
    let mut offers = Offers { cx, cache, latest: Table::default(), incomplete: false, diagnostics };
    offers.gather(inputs);
    let value = |(name, offer)| match offer {
        Offer::Environment(text) | Offer::Flag(text) => (name, Value::string(text)),
        Offer::File(assignment) => (name, eval::constant(cx, &assignment.value, offers.diagnostics)),
    };
    offers.latest.into_iter().map(value).collect()
}

/// What `inputs` give each of `variables` that they give anything, or else why that cannot be read.
pub fn offered_to(
    cx: &Context,
    inputs: &Inputs,
    variables: Table<Rc<str>, Variable>,
) -> Table<Rc<str>, Result<Given, Vec<Diagnostic>>> {
    let module = Module { variables, ..Module::default() };
    let Values { given, mut errors } =
        read(cx, &mut Cache::default(), inputs, &module, &mut Vec::new(), &mut Vec::new());
    let outcome = |(name, given): (Rc<str>, Given)| match given.failed {
        true => (name.clone(), Err(errors.remove(&name).unwrap_or_default())),
        false => (name, Ok(given)),
    };
    given.into_iter().map(outcome).collect()
}

impl ValuesFile {
    pub(super) fn parse(cx: &Context, source: &Source) -> ValuesFile {
        let Tree { body, mut diagnostics, .. } = files::parse(cx, source, source.has_json_values());
        let shape = Shape { blocks: &[("variable", &["name"])], ..Shape::default() };
        let (declarations, rest) = body.partial_content(shape, &mut Vec::new());
        let start = diagnostics.len();
        for block in &declarations.blocks {
            diagnostics.push(
                Diagnostic::error(block.kind.span, Code::VariableDeclarationInTfvarsFile)
                    .detail("A variables file only gives values. Variables are declared in `.tf` files.")
                    .hint(format!("To give this one a value, write `{} = …`.", block.labels[0].name)),
            );
        }
        let assignments = if declarations.blocks.is_empty() { &body } else { &rest }.just_attributes(&mut diagnostics);
        ValuesFile { assignments, incomplete: body.lost_items() || diagnostics.len() > start, diagnostics }
    }
}

enum Offer<'a> {
    Environment(&'a str),
    Flag(&'a str),
    File(Attribute),
}

struct Offers<'a> {
    cx: &'a Context,
    cache: &'a mut Cache,
    latest: Table<Rc<str>, Offer<'a>>,
    incomplete: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Offers<'a> {
    fn gather(&mut self, inputs: &'a Inputs) {
        for (name, text) in inputs.env.iter().filter_map(|(key, text)| Some((key.strip_prefix("TF_VAR_")?, text))) {
            self.latest.insert(name.into(), Offer::Environment(text));
        }
        let asked_for: Vec<String> = inputs
            .flags
            .iter()
            .filter_map(|flag| if let InputFlag::File(path) = flag { Some(clean_path(path)) } else { None })
            .collect();
        for source in files::variables(&self.cx.sources, &asked_for, self.diagnostics) {
            self.add_file(&source);
        }
        for flag in &inputs.flags {
            match flag {
                InputFlag::Var(text) => self.add_flag(text),
                InputFlag::File(path) => match self.cx.sources.find(&clean_path(path)) {
                    Some(source) => self.add_file(&source),
                    None => self.fail(
                        Diagnostic::error(None, Code::FailedToReadVariablesFile)
                            .detail(format!("The workspace has no file `{path}`."))
                            .suggest(path, None, self.cx.sources.under(".")),
                    ),
                },
            }
        }
    }

    fn add_flag(&mut self, text: &'a str) {
        let problem = match text.split_once('=') {
            None => "has no `=`",
            Some((name, _)) if name.ends_with(' ') => "has a space before its `=`",
            Some((name, value)) => return drop(self.latest.insert(name.into(), Offer::Flag(value))),
        };
        self.fail(
            Diagnostic::error(None, Code::InvalidVarOption)
                .detail(format!("`{text}` {problem}. Write `-var=NAME=VALUE`.")),
        );
    }

    fn add_file(&mut self, source: &Source) {
        self.cx.sources.note_reading(source);
        let file = self.cache.values_file(self.cx, source);
        self.diagnostics.extend_from_slice(&file.diagnostics);
        self.incomplete |= file.incomplete;
        self.latest.extend(
            file.assignments.iter().map(|assignment| (assignment.name.name.clone(), Offer::File(assignment.clone()))),
        );
    }

    fn fail(&mut self, error: Diagnostic) {
        self.incomplete = true;
        self.diagnostics.push(error);
    }
}

fn parse_text(cx: &Context, variable: &Variable, text: &str, errors: &mut Vec<Diagnostic>) -> Value {
    if variable.takes_plain_text {
        return Value::string(text);
    }
    if variable.broken {
        return Value::unknown(Type::Dynamic);
    }
    let source = cx.sources.add(&format!("<value for var.{}>", variable.name.name), text.as_bytes().into());
    let (expr, syntax_errors) = syntax::parse_expression(&source);
    errors.extend(syntax_errors);
    let value = if has_errors(errors) { Value::unknown(Type::Dynamic) } else { eval::constant(cx, &expr, errors) };
    for error in errors {
        error.hints.push(format!(
            "`var.{}` has the type `{}`, so its value is read as an expression, in which a string \
             needs its own quotes.",
            variable.name.name, variable.constraint.ty
        ));
    }
    value
}

fn report_undeclared(cx: &Context, offers: &Table<Rc<str>, Offer>, root: &Module, diagnostics: &mut Vec<Diagnostic>) {
    /// OpenTofu names this many, and sums up the rest.
    const NAMED: usize = 2;
    let code = Code::ValueForUndeclaredVariable;
    let explain = |diagnostic: Diagnostic, name: &str| {
        let span = diagnostic.span;
        diagnostic
            .detail(format!("The root module has no `variable \"{name}\"` block, so nothing can use this value."))
            .suggest(name, span, root.variables.keys())
    };
    let mut in_files = Vec::new();
    for (name, offer) in offers.iter().filter(|(name, _)| !root.variables.contains_key(*name)) {
        match offer {
            Offer::Flag(_) => diagnostics.push(explain(Diagnostic::error(None, code), name)),
            Offer::File(assignment) => {
                // OpenTofu says nothing at all of an undeclared value that has an error.
                let mut errors = Vec::new();
                eval::constant(cx, &assignment.value, &mut errors);
                in_files.extend(errors.is_empty().then_some(&assignment.name));
            }
            // The environment is shared by many configurations.
            Offer::Environment(_) => {}
        }
    }
    diagnostics
        .extend(in_files.iter().take(NAMED).map(|name| explain(Diagnostic::warning(name.span, code), &name.name)));
    if let Some(next) = in_files.get(NAMED) {
        let warning = Diagnostic::warning(next.span, Code::ValuesForUndeclaredVariables).detail(format!(
            "In all, {} values in variables files have no `variable` block in the root module.",
            in_files.len()
        ));
        diagnostics.push(
            in_files[NAMED + 1..]
                .iter()
                .take(20)
                .fold(warning, |warning, name| warning.label(name.span, "not declared either")),
        );
    }
}
