//! What the names at the start of an expression such as `var.a` or `module.b[0].c` refer to.

use std::rc::Rc;

use super::{InstanceKey, Mode, Resource};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::source::Span;
use crate::syntax::{Step, StepKind, Traversal};

/// A traversal, split into the thing that it names and the steps into that thing's value.
#[derive(Clone, Debug)]
pub struct Reference<'a> {
    pub subject: Subject<'a>,
    /// Of the subject alone.
    pub span: Span,
    /// The steps into the subject's value, an instance key included.
    pub rest: &'a [Step],
}

/// The thing that a reference names.
#[derive(Clone, Debug)]
pub enum Subject<'a> {
    Variable(&'a Rc<str>),
    Local(&'a Rc<str>),
    Resource(Resource),
    Module(&'a Rc<str>),
    Count(&'a Rc<str>),
    Each(&'a Rc<str>),
    Path(&'a Rc<str>),
    /// `terraform.workspace` or `tofu.workspace`.
    Terraform(&'a Rc<str>),
    /// `self`
    Own,
}

impl<'a> Reference<'a> {
    /// Finds the subject from the first names of `traversal`. Fails if a name that it needs is missing, as in a bare
    /// `var`.
    pub fn parse(traversal: &'a Traversal) -> Result<Reference<'a>, Diagnostic> {
        let Traversal { root, steps } = traversal;
        let name = |at: usize| match steps.get(at) {
            Some(Step { kind: StepKind::Attribute(name), .. }) => Ok(name),
            _ => Err(incomplete(traversal, at)),
        };
        let resource = |mode, type_name: &Rc<str>, name: &Rc<str>| {
            Subject::Resource(Resource { mode, type_name: type_name.clone(), name: name.clone() })
        };
        let (subject, used) = match &*root.name {
            "var" => (Subject::Variable(name(0)?), 1),
            "local" => (Subject::Local(name(0)?), 1),
            "module" => (Subject::Module(name(0)?), 1),
            "count" => (Subject::Count(name(0)?), 1),
            "each" => (Subject::Each(name(0)?), 1),
            "path" => (Subject::Path(name(0)?), 1),
            "terraform" | "tofu" => (Subject::Terraform(name(0)?), 1),
            "self" => (Subject::Own, 0),
            "data" => (resource(Mode::Data, name(0)?, name(1)?), 2),
            "ephemeral" => (resource(Mode::Ephemeral, name(0)?, name(1)?), 2),
            "resource" => (resource(Mode::Managed, name(0)?, name(1)?), 2),
            "template" | "lazy" | "arg" => {
                return Err(Diagnostic::error(root.span, Code::ReservedSymbolName)
                    .detail(format!("`{}` is kept for a later version of the language.", root.name))
                    .hint(format!("For a resource of this type, write `resource.{}.NAME`.", root.name)));
            }
            _ => (resource(Mode::Managed, &root.name, name(0)?), 1),
        };
        let span = steps[..used].last().map_or(root.span, |step| root.span.to(step.span));
        let reference = Reference { subject, span, rest: &steps[used..] };
        if let (Subject::Resource(_) | Subject::Module(_), Some(Step { kind: StepKind::Index(key), span })) =
            (&reference.subject, reference.rest.first())
            && key.as_str().is_none()
            && key.as_number().and_then(|number| number.as_i64()).is_none()
        {
            return Err(Diagnostic::error(*span, Code::InvalidIndexKey)
                .detail("An instance key is a whole number or a string."));
        }
        Ok(reference)
    }

    /// As [`Reference::parse`], with the words that only `dialect` gives a meaning. Elsewhere they are resource types.
    pub fn parse_in(traversal: &'a Traversal, dialect: Dialect) -> Result<Reference<'a>, Diagnostic> {
        match &*traversal.root.name {
            "action" if Mode::Action.exists_in(dialect) => {
                let action = Reference::parse_as(Mode::Action, traversal)?;
                Err(Diagnostic::error(action.span, Code::InvalidReference)
                    .detail("An action has no value. Only the `actions` of an `action_trigger` block can name one."))
            }
            "list" if Mode::List.exists_in(dialect) => Reference::parse_as(Mode::List, traversal),
            _ => Reference::parse(traversal),
        }
    }

    /// Reads `WORD.TYPE.NAME` as a resource of `mode`.
    pub fn parse_as(mode: Mode, traversal: &'a Traversal) -> Result<Reference<'a>, Diagnostic> {
        let [
            Step { kind: StepKind::Attribute(type_name), .. },
            Step { kind: StepKind::Attribute(name), span },
            rest @ ..,
        ] = &traversal.steps[..]
        else {
            let word = mode.keyword();
            return Err(Diagnostic::error(traversal.span(), Code::InvalidReference)
                .detail(format!("`{word}` must go on with a type and a name, as in `{word}.TYPE.NAME`.")));
        };
        let subject = Subject::Resource(Resource { mode, type_name: type_name.clone(), name: name.clone() });
        Ok(Reference { subject, span: traversal.root.span.to(*span), rest })
    }

    /// The constant instance key of a resource or module, and the steps after it.
    pub fn split_key(&self) -> (InstanceKey, &'a [Step]) {
        match self.rest {
            [Step { kind: StepKind::Index(key), .. }, rest @ ..] => {
                (InstanceKey::from_value(key).unwrap_or_default(), rest)
            }
            rest => (InstanceKey::None, rest),
        }
    }

    /// The output that a reference to a module names.
    pub fn output(&self) -> Option<&'a Rc<str>> {
        match &self.split_key().1.first()?.kind {
            StepKind::Attribute(name) => Some(name),
            StepKind::Index(_) => None,
        }
    }
}

fn incomplete(traversal: &Traversal, at: usize) -> Diagnostic {
    let root = &*traversal.root.name;
    let example = match root {
        "var" | "local" | "module" => format!("{root}.NAME"),
        "data" | "ephemeral" | "resource" => format!("{root}.TYPE.NAME"),
        "count" => "count.index".to_owned(),
        "each" => "each.key".to_owned(),
        "path" => "path.module".to_owned(),
        "terraform" | "tofu" => format!("{root}.workspace"),
        _ => String::new(),
    };
    let span = traversal.steps.get(at).map_or(traversal.span(), |step| step.span);
    let error = Diagnostic::error(span, Code::InvalidReference);
    if !example.is_empty() {
        return error
            .detail(format!("`{root}` is not a value by itself. It must go on with a dot, as in `{example}`."));
    }
    let error = error.detail(format!(
        "Nothing here is called `{root}`. A name alone is read as the start of `TYPE.NAME`, a resource."
    ));
    match root.to_lowercase().as_str() {
        "true" | "false" | "null" => error.suggest(root, span, ["true", "false", "null"]),
        _ => error.hint(format!(
            "For text, write `\"{root}\"`. For a variable or a local value, write `var.{root}` or `local.{root}`."
        )),
    }
}
