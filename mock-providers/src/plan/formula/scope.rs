//! What the names in a rule's formula mean.
//!
//! Invariant: a formula reads values as the legacy SDK's own code does. What is null, missing or unknown reads as the
//! zero of its type, so a formula needs no guards and never sees an unknown.

use std::cell::Cell;

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::{Phase, Scope};
use planpad_language::functions::Function;
use planpad_language::schema::edit_attributes;
use planpad_language::syntax::{Ident, Step, StepKind, Traversal};
use planpad_language::value::{Type, Value};

use super::functions::FUNCTIONS;
use crate::model::{Member, find};
use crate::object::{is_zero, present};
use crate::plan::{differs, is_written};
use crate::table::Unset;

/// One place in the state, the configuration and the plan. Each is absent where there is nothing.
#[derive(Clone, Copy, Default)]
pub struct Sides<'a> {
    pub prior: Option<&'a Value>,
    pub config: Option<&'a Value>,
    pub planned: Option<&'a Value>,
}

/// An object or a nested block that is being planned, and those around it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub members: &'a [Member],
    pub sides: Sides<'a>,
    pub outer: Option<&'a Frame<'a>>,
}

/// What a formula is asked about: a member of the innermost frame, or one element of that member.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub frame: &'a Frame<'a>,
    pub old: &'a Value,
    pub new: &'a Value,
    /// The key, for an entry of a map.
    pub entry: &'a str,
}

impl<'a> Sides<'a> {
    /// The attribute or the blocks of this name.
    pub fn member(self, name: &str) -> Sides<'a> {
        self.step(|value| value.get(name))
    }

    /// The element at this position.
    pub fn element(self, at: usize) -> Sides<'a> {
        self.step(|value| value.children().get(at))
    }

    /// All that lies inside an unknown is unknown too.
    fn step(self, inside: impl Fn(&'a Value) -> Option<&'a Value>) -> Sides<'a> {
        let [prior, config, planned] = [self.prior, self.config, self.planned]
            .map(|side| side.and_then(|value| if value.is_known() { inside(value).and_then(present) } else { side }));
        Sides { prior, config, planned }
    }
}

impl<'a> Frame<'a> {
    /// The frame of a whole object.
    pub fn top(members: &'a [Member], sides: Sides<'a>) -> Frame<'a> {
        Frame { members, sides, outer: None }
    }

    /// The frame of one block of `member`.
    pub fn inner(&'a self, member: &'a Member, sides: Sides<'a>) -> Frame<'a> {
        Frame { members: &member.inner, sides, outer: Some(self) }
    }

    /// A question about a member as a whole.
    pub fn about(&'a self, old: &'a Value, new: &'a Value) -> Question<'a> {
        Question { frame: self, old, new, entry: "" }
    }

    fn outermost(&self) -> &Frame<'a> {
        self.outer.map_or(self, Frame::outermost)
    }
}

/// A value of `member` as a formula reads it.
pub fn readable(member: &Member, value: Option<&Value>) -> Value {
    let Some(value) = value.filter(|value| value.is_known() && !value.is_null()) else { return member.zero() };
    let object =
        |object: &Value| edit_attributes(object, |name, inner| Some(readable(find(&member.inner, name)?, Some(inner))));
    match member.nesting {
        Some(nesting) => nesting.map_objects(value, object).unknown_as_null(),
        None if value.is_wholly_known() => value.clone(),
        None => member.zero(),
    }
}

/// Whether a formula in `frame` can use this name.
#[cfg(test)]
pub fn is_defined(frame: &Frame, traversal: &Traversal) -> bool {
    let is_whole = |(member, _, rest): (&Member, Sides, &[Step])| rest.is_empty() || member.inner.is_empty();
    match &*traversal.root.name {
        "old" | "new" | "entry" | "creating" => true,
        "changed" if traversal.steps.is_empty() => true,
        _ => locate(frame, traversal).is_some_and(is_whole),
    }
}

/// The words that can stand before a path, to ask something other than its planned value.
const PREFIXES: [&str; 6] = ["prior", "config", "given", "has", "changed", "top"];

/// The scope of one evaluation.
pub struct Names<'a> {
    question: Question<'a>,
    has_read_unknown: Cell<bool>,
}

impl<'a> Names<'a> {
    pub fn new(question: Question<'a>) -> Names<'a> {
        Names { question, has_read_unknown: Cell::new(false) }
    }

    /// Whether a zero has stood in for an unknown of the configuration.
    pub fn has_read_unknown(&self) -> bool {
        self.has_read_unknown.get()
    }

    /// While differences are still being found there is no plan. The SDK then lays the configuration over the state.
    fn current(&self, member: &Member, sides: Sides) -> Value {
        if self.question.frame.outermost().sides.planned.is_some() {
            return readable(member, sides.planned);
        }
        let default = if let Unset::Default(default) = &member.facts.unset { Some(default) } else { None };
        readable(member, sides.config.filter(|value| is_written(member, value)).or(default).or(sides.prior))
    }

    fn is_changed(&self, member: &Member, sides: Sides) -> bool {
        !readable(member, sides.prior).same(&self.current(member, sides))
    }

    fn changed_names(&self) -> Value {
        let top = self.question.frame.outermost();
        let changed = top.members.iter().filter(|member| {
            let Sides { prior, planned, .. } = top.sides.member(&member.name);
            differs(true, prior, planned)
        });
        Value::list(Type::String, changed.map(|member| Value::string(&member.name)).collect())
    }
}

impl Scope for Names<'_> {
    fn phase(&self) -> Phase {
        Phase::Validate
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let Question { frame, old, new, entry } = self.question;
        let (root, steps) = (&*traversal.root.name, &*traversal.steps);
        match root {
            "old" => return (old.clone(), steps),
            "new" => return (new.clone(), steps),
            "entry" => return (Value::string(entry), steps),
            "creating" => return (Value::bool(frame.outermost().sides.prior.is_none()), steps),
            "changed" if steps.is_empty() => return (self.changed_names(), steps),
            _ => {}
        }
        let Some((member, sides, rest)) = locate(frame, traversal) else {
            diagnostics.push(Diagnostic::error(traversal.root.span, Code::UnknownVariable));
            return (Value::unknown(Type::Dynamic), &[]);
        };
        if !matches!(root, "prior" | "given") && sides.config.is_some_and(|value| !value.is_wholly_known()) {
            self.has_read_unknown.set(true);
        }
        let value = match root {
            "prior" => readable(member, sides.prior),
            "config" => readable(member, sides.config),
            "given" => Value::bool(sides.config.is_some_and(|value| is_written(member, value))),
            "has" => Value::bool(present(&self.current(member, sides)).is_some_and(|value| !is_zero(value))),
            "changed" => Value::bool(self.is_changed(member, sides)),
            _ => self.current(member, sides),
        };
        (value, rest)
    }

    fn provider_function(&self, name: &Ident, call: &mut dyn FnMut(&Function)) -> Result<(), Diagnostic> {
        let found = FUNCTIONS.iter().find(|function| name.name.rsplit("::").next() == Some(function.name));
        found.map(call).ok_or_else(|| Diagnostic::error(name.span, Code::CallToUnknownFunction))
    }
}

/// The member that a path names, its values, and the steps that lead on into them. The path starts in the innermost
/// block that has its first name, and goes through the first block of each kind.
fn locate<'a, 't>(frame: &'a Frame<'a>, traversal: &'t Traversal) -> Option<(&'a Member, Sides<'a>, &'t [Step])> {
    let name_of = |step: &'t Step| if let StepKind::Attribute(name) = &step.kind { Some(&**name) } else { None };
    let (first, mut rest) = match &*traversal.root.name {
        root if PREFIXES.contains(&root) => (name_of(traversal.steps.first()?)?, &traversal.steps[1..]),
        root => (root, &*traversal.steps),
    };
    let start = if &*traversal.root.name == "top" { frame.outermost() } else { frame };
    let mut frames = std::iter::successors(Some(start), |frame| frame.outer);
    let (mut member, mut sides) =
        frames.find_map(|frame| Some((find(frame.members, first)?, frame.sides.member(first))))?;
    while let Some(inner) = rest.first().and_then(name_of).and_then(|name| find(&member.inner, name)) {
        let block = if member.nesting.is_some_and(|nesting| nesting.is_single()) { sides } else { sides.element(0) };
        (member, sides, rest) = (inner, block.member(&inner.name), &rest[1..]);
    }
    Some((member, sides, rest))
}
