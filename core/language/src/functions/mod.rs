//! The built-in functions, each declared once with its signature, docs and examples.
//!
//! Invariants: a function reaches files, time and randomness only through its [`Host`]; it checks
//! the size of a result before building it; and every unknown that it returns has a cause.

mod call;
pub mod declare;
pub mod go;

mod cidr;
mod conversion;
mod crypto;
mod csv;
mod encoding;
mod files;
mod format;
mod json;
mod lists;
mod maps;
mod numeric;
mod positions;
mod regex;
mod search;
mod sets;
mod strings;
mod support;
mod terraform;
mod time;
pub mod yaml;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

pub use self::crypto::public_key_example;
use self::declare::{Accepts, Traits};
pub use self::encoding::{hex, to_base64, uuid_text};
pub use self::files::{absolute, file_key};
pub use self::positions::Searched;
pub use self::regex::RECENT_PATTERNS;
use crate::diagnostic::Diagnostic;
use crate::dialect::{Dialect, Switch};
use crate::source::{Source, Sources};
use crate::value::{CauseId, Type, Value};

/// Where the workspace appears to be, for `abspath` and `path.cwd`.
pub const WORKING_DIRECTORY: &str = "/workspace";
/// What `~` stands for. It holds no files.
pub const HOME: &str = "/home/user";

/// Finds a built-in function by its plain name, without `core::`.
pub fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
        LazyLock::new(|| all().map(|function| (function.name, function)).collect());
    BY_NAME.get(name).copied()
}

/// The built-in functions by subject, in the order of the reference.
pub static GROUPS: [(&str, &[&[Function]]); 10] = [
    ("Numbers", &[numeric::FUNCTIONS]),
    ("Strings", &[strings::FUNCTIONS, format::FUNCTIONS, regex::FUNCTIONS]),
    ("Collections", &[lists::FUNCTIONS, search::FUNCTIONS, maps::FUNCTIONS]),
    ("Sets", &[sets::FUNCTIONS]),
    ("Encoding", &[encoding::FUNCTIONS, json::FUNCTIONS, yaml::FUNCTIONS, csv::FUNCTIONS]),
    ("Files and templates", &[files::FUNCTIONS]),
    ("Dates and times", &[time::FUNCTIONS]),
    ("Hashes and cryptography", &[crypto::FUNCTIONS]),
    ("IP networks", &[cidr::FUNCTIONS]),
    ("Types and errors", &[conversion::FUNCTIONS]),
];

/// Every built-in function, with related ones together.
pub fn all() -> impl Iterator<Item = &'static Function> {
    GROUPS.iter().flat_map(|(_, parts)| parts.iter().copied().flatten())
}

/// The built-in functions that `dialect` has.
pub fn in_dialect(dialect: Dialect) -> impl Iterator<Item = &'static Function> {
    all().filter(move |function| switch_of(function.name).is_none_or(|switch| dialect.has(switch)))
}

/// The switch that a built-in function needs, if only one dialect has it.
pub fn switch_of(name: &str) -> Option<Switch> {
    match name {
        "base64gunzip" | "cidrcontains" | "urldecode" => Some(Switch::TofuFunctions),
        "convert" => Some(Switch::ConvertFunction),
        _ => None,
    }
}

/// The functions under `provider::terraform::`, by their bare names.
pub fn terraform_provider_functions() -> &'static [Function] {
    terraform::FUNCTIONS
}

/// Made by [`functions!`](crate::functions!).
#[derive(Clone)]
pub struct Function {
    pub name: &'static str,
    /// Markdown. A `tofu` code block holds examples: a line that starts with `> `, then what `console` prints.
    pub docs: &'static str,
    /// What a provider gives its function to look things up in: data that is too large to compile in.
    pub reference: Option<Arc<str>>,
    declared: &'static [Parameter],
    traits: Traits,
    result_type: fn(&[Value]) -> Result<Type>,
    body: fn(&[Value], &mut dyn Host) -> Result<Value>,
}

/// One parameter of a function, as its checks and its documentation see it.
pub struct Parameter {
    pub name: &'static str,
    pub docs: &'static str,
    ty: fn() -> Type,
    accepts: Accepts,
    is_variadic: bool,
}

/// Why a call failed. A message is a clause that can follow a colon, and never quotes a sensitive argument.
#[derive(Debug)]
pub enum CallError {
    /// The argument at this position is to blame.
    Argument(usize, String),
    Call(String),
    /// Completes "Planpad stops at …".
    Limit(String),
    /// Errors inside a template.
    Nested(Vec<Diagnostic>),
}

/// The result of a function's body or of one of its helpers.
pub type Result<T, E = CallError> = std::result::Result<T, E>;

/// The source of a template that a function asks its host to render.
pub enum Template {
    File(Rc<Source>),
    Text(Rc<str>),
}

/// What a function may ask of the evaluator that calls it.
pub trait Host {
    fn sources(&self) -> &Sources;
    /// The [`Function::reference`] of the function that is called, or else nothing.
    fn reference(&self) -> &str;
    /// [`Sources::meets`], at this call.
    fn meets(&self, switch: Switch) -> bool;
    /// `variables` is a known map or object whose keys are identifiers.
    fn render_template(&mut self, template: Template, variables: &Value) -> Result<Value>;
    /// Fails if the template has a syntax error.
    fn check_template(&mut self, template: Template) -> Result<()>;
    /// The object that a file of constant attributes describes.
    fn decode_tfvars(&mut self, text: &str) -> Result<Value>;
    /// True in validate and plan, where `timestamp`, `uuid` and `bcrypt` are unknown.
    fn is_pure(&self) -> bool;
    /// In RFC 3339 form.
    fn now(&self) -> &str;
    /// `None` in validate.
    fn plan_time(&self) -> Option<&str>;
    fn random_bytes(&mut self, into: &mut [u8]);
    /// Says that the call is about to fail for lack of the file at `path`.
    fn note_missing_file(&mut self, path: &str);
    /// A fresh cause that points at this call.
    fn origin(&mut self) -> CauseId;
    /// Fails if the run has no fuel left, and the function must then give up.
    fn charge(&mut self, fuel: usize) -> Result<()>;
    /// Whether this run has lately used `pattern`, which then counts as compiled whatever earlier runs left behind.
    fn has_used(&mut self, pattern: &str) -> bool;
    /// The lists that this run has lately searched.
    fn searched(&self) -> &Searched;
}

impl Function {
    /// The parameters that every call must fill.
    pub fn parameters(&self) -> &[Parameter] {
        &self.declared[..self.declared.len() - usize::from(self.variadic().is_some())]
    }

    /// The parameter that takes any further arguments.
    pub fn variadic(&self) -> Option<&Parameter> {
        self.declared.last().filter(|parameter| parameter.is_variadic)
    }

    /// Whether its own work does not grow with its arguments.
    pub fn is_instant(&self) -> bool {
        self.traits.instant
    }

    /// `join(separator string, lists... list(string)) string`
    pub fn signature(&self) -> String {
        let show = |parameter: &Parameter| {
            format!("{}{} {}", parameter.name, if parameter.is_variadic { "..." } else { "" }, parameter.ty())
        };
        let parameters: Vec<String> = self.declared.iter().map(show).collect();
        format!("{}({}) {}", self.name, parameters.join(", "), self.declared_result())
    }

    /// The type of the result, as far as it follows from the types of the parameters.
    pub fn declared_result(&self) -> Type {
        let stand_ins: Vec<Value> = self.parameters().iter().map(|parameter| Value::unknown(parameter.ty())).collect();
        (self.result_type)(&stand_ins).unwrap_or(Type::Dynamic)
    }
}

impl Parameter {
    /// Whether a null argument is allowed.
    pub fn accepts_null(&self) -> bool {
        self.accepts.null
    }

    /// The type that an argument is converted to.
    pub fn ty(&self) -> Type {
        (self.ty)()
    }
}
