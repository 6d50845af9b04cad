//! The expressions of a declaration: `backend`, `read`, `suppress_diff` and `forces_replacement`.
//!
//! Invariant: a formula sees no unknown and gives no mark, since the causes of both belong to another context.

use std::cell::RefCell;

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::{self, Context, Name, Phase, Scope};
use planpad_language::provider::{Problem, Reply};
use planpad_language::syntax::{Attribute, Step, Traversal};
use planpad_language::value::{Type, Value, convert};

/// Evaluates formulas for one request, and keeps the first failure.
pub struct Formulas<'a> {
    cx: &'a Context,
    provider: Value,
    pub root: Value,
    /// Only what `backend` stores may depend on time or chance.
    pub phase: Phase,
    failure: RefCell<Option<Problem>>,
}

/// What a formula is asked about.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
    /// The object that holds `new`.
    pub holder: &'a Value,
}

impl<'a> Formulas<'a> {
    /// Formulas for the object `root`. Unknowns in the provider's settings read as null.
    pub fn new(cx: &'a Context, provider: &Value, root: &Value) -> Formulas<'a> {
        Formulas {
            cx,
            provider: provider.unknown_as_null(),
            root: root.clone(),
            phase: Phase::Validate,
            failure: RefCell::default(),
        }
    }

    /// Evaluates a formula as a condition. `None` if it gives no known boolean.
    pub fn test(&self, formula: &Attribute, change: Change) -> Option<bool> {
        self.value(formula, change, &Type::Bool, true)?.as_bool()
    }

    /// `None` if it fails. With `forgives_null` that is no error where a side of the change is null, so that
    /// `lower(old) == lower(new)` needs no guard.
    pub fn value(&self, formula: &Attribute, change: Change, ty: &Type, forgives_null: bool) -> Option<Value> {
        let names = Names([change.old, change.new, change.holder, &self.root, &self.provider], self.phase);
        let mut diagnostics = Vec::new();
        let value = eval::evaluate(self.cx, &names, &formula.value, &mut diagnostics).unmarked_deep();
        let reason = match (diagnostics.iter().find(|diagnostic| diagnostic.is_error()), convert(&value, ty)) {
            (Some(error), _) if forgives_null && !error.fatal && (change.old.is_null() || change.new.is_null()) => {
                return None;
            }
            (Some(error), _) => format!("{}. {}", error.summary, error.detail),
            (None, Ok(value)) if value.is_wholly_known() => return Some(value),
            (None, Ok(_)) => "Its value is not known. `timestamp` and `uuid` have one only in `backend`.".to_owned(),
            (None, Err(mismatch)) => format!("Its value does not fit: {mismatch}."),
        };
        let detail = format!("`{}` at {} failed. {reason}", formula.name.name, self.cx.sources.place(formula.span));
        self.failure.borrow_mut().get_or_insert_with(|| Problem::error(Code::MockProviderFailed, detail));
        None
    }

    /// Replies with `value`, or with the failure if a formula failed.
    pub fn reply<T>(self, value: T) -> Reply<T> {
        self.failure.into_inner().map_or_else(|| Reply::ok(value), Reply::failed)
    }
}

/// Finds what is wrong with a formula whatever it is asked about. `holder` and `root` are the types of those names.
pub fn check(cx: &Context, formula: &Attribute, [field, holder, root]: [&Type; 3], wanted: &Type) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    eval::each_name(&formula.value, &mut |name| match name {
        Name::Reference(Traversal { root, .. }) if !NAMES.contains(&&*root.name) => diagnostics.push(
            Diagnostic::error(root.span, Code::UnknownVariable)
                .detail("A mock's expression can use `old`, `new`, `self`, `root` and `provider`.")
                .suggest(&root.name, root.span, NAMES),
        ),
        _ => {}
    });
    if diagnostics.is_empty() {
        let values = [field, field, holder, root, &Type::Dynamic].map(|ty| Value::unknown(ty.without_optional()));
        let value = eval::evaluate(cx, &Stand(values), &formula.value, &mut diagnostics);
        if let (Err(mismatch), true) = (convert(&value, wanted), diagnostics.is_empty()) {
            let detail = format!("`{}` must give {}: {mismatch}.", formula.name.name, wanted.describe());
            diagnostics.push(Diagnostic::error(formula.value.span, Code::UnsuitableValueType).detail(detail));
        }
    }
    diagnostics
}

const NAMES: [&str; 5] = ["old", "new", "self", "root", "provider"];

/// In the order of [`NAMES`].
struct Names<'a>([&'a Value; 5], Phase);

/// Unknowns of the right types.
struct Stand([Value; 5]);

impl Scope for Names<'_> {
    fn phase(&self) -> Phase {
        self.1
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, _: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        (position(traversal).map_or(Value::null(Type::Dynamic), |at| self.0[at].unknown_as_null()), &traversal.steps)
    }
}

impl Scope for Stand {
    fn phase(&self) -> Phase {
        Phase::Validate
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, _: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        (position(traversal).map_or(Value::null(Type::Dynamic), |at| self.0[at].clone()), &traversal.steps)
    }
}

fn position(traversal: &Traversal) -> Option<usize> {
    NAMES.iter().position(|name| *name == &*traversal.root.name)
}
