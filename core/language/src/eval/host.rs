//! What the evaluator offers to the body of a function: files, templates, the clock, chance and fuel.

use super::Evaluator;
use super::shared::Reads;
use crate::cause::Origin;
use crate::dialect::Switch;
use crate::functions::{CallError, Function, Host, RECENT_PATTERNS, Searched, Template};
use crate::source::Sources;
use crate::syntax::Call;
use crate::value::{CauseId, Value};

pub(super) struct CallHost<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub call: &'e Call,
    pub function: &'e Function,
}

impl Host for CallHost<'_, '_> {
    fn reference(&self) -> &str {
        self.function.reference.as_deref().unwrap_or_default()
    }

    fn sources(&self) -> &Sources {
        self.evaluator.cx.note_contact();
        &self.evaluator.cx.sources
    }

    fn meets(&self, switch: Switch) -> bool {
        self.evaluator.cx.meets(switch, self.call.name.span)
    }

    fn render_template(&mut self, template: Template, variables: &Value) -> Result<Value, CallError> {
        self.charge(self.evaluator.cost_of_rendering(&template, variables))?;
        self.evaluator.render(template, variables)
    }

    fn check_template(&mut self, template: Template) -> Result<(), CallError> {
        self.evaluator.sound_template(template).map(drop)
    }

    fn decode_tfvars(&mut self, text: &str) -> Result<Value, CallError> {
        let cx = self.evaluator.cx;
        let (body, mut errors) = crate::syntax::parse_file(&cx.sources.add("<tfvars>", text.as_bytes().into()));
        let attributes = body.just_attributes(&mut errors);
        let values: Vec<_> = attributes
            .iter()
            .map(|attribute| (attribute.name.name.clone(), super::constant(cx, &attribute.value, &mut errors)))
            .collect();
        match errors.iter().find(|error| error.is_error()) {
            None => Ok(Value::object(values)),
            Some(error) => Err(CallError::Call(format!("the text is not a variables file ({})", error.summary))),
        }
    }

    fn is_pure(&self) -> bool {
        self.evaluator.phase().is_pure()
    }

    fn now(&self) -> &str {
        &self.evaluator.cx.now
    }

    fn plan_time(&self) -> Option<&str> {
        self.evaluator.phase().has_plan().then(|| self.now())
    }

    fn random_bytes(&mut self, into: &mut [u8]) {
        self.evaluator.reads.add(Reads::CHANCE);
        self.evaluator.cx.random.borrow_mut().random_bytes(into);
    }

    fn note_missing_file(&mut self, path: &str) {
        self.evaluator.missing_file = Some(path.into());
    }

    fn origin(&mut self) -> CauseId {
        let call = self.call;
        self.evaluator.cx.causes.origin(Origin::Function(call.name.name.clone()), call.name.span.to(call.parentheses))
    }

    fn has_used(&mut self, pattern: &str) -> bool {
        self.evaluator.cx.note_contact();
        let mut used = self.evaluator.cx.patterns.borrow_mut();
        if used.len() == RECENT_PATTERNS {
            // The set is kept as small as the cache of compiled patterns, so that one which has left the cache is paid
            // for again.
            used.clear();
        }
        used.contains(pattern) || !used.insert(pattern.into())
    }

    fn searched(&self) -> &Searched {
        self.evaluator.cx.note_contact();
        &self.evaluator.cx.searched
    }

    fn charge(&mut self, fuel: usize) -> Result<(), CallError> {
        self.evaluator.charge(fuel, self.call.name.span);
        // The evaluator has reported the limit, so the function only needs to give up.
        if self.evaluator.stopped { Err(CallError::Nested(Vec::new())) } else { Ok(()) }
    }
}
