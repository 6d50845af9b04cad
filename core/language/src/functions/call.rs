//! What is the same for every call: null, unknown, untyped and marked arguments, causes and limits.
//!
//! Invariant: a body sees only the kinds of argument that its parameters accept.

use super::declare::{Accepts, Traits};
use super::support::needs;
use super::{CallError, Function, Host, Result};
use crate::dialect::Switch;
use crate::limits::{self, cost};
use crate::value::{Marks, Number, Type, Value};

impl Function {
    /// The caller has checked the count and converted each argument to its parameter's type.
    pub fn call(&self, mut arguments: Vec<Value>, host: &mut dyn Host) -> Result<Value> {
        let (mut untyped, mut unknown, mut secret) = (false, false, false);
        let (mut marks, mut overlooked) = (Marks::default(), Marks::default());
        let mut fuel = if self.traits.instant { cost::EXPRESSION } else { cost::CALL };
        for (position, argument) in arguments.iter_mut().enumerate() {
            // Further arguments belong to the last parameter, which is then variadic.
            let parameter = self.declared.get(position).or(self.declared.last());
            let accepts = parameter.map_or(Accepts::NONE, |parameter| parameter.accepts);
            // An untyped argument ends the checking, so a null after it goes unnoticed. cty: cty/function/function.go
            if argument.is_null() && !accepts.null && !untyped {
                return Err(CallError::Argument(position, "it must not be null".to_owned()));
            }
            // Converting a set of unknown length to a list leaves its element type as it was.
            if let Some(parameter) = parameter.filter(|_| !argument.is_known() && !argument.is_dynamic() && !untyped)
                && !argument.ty().conforms_to(&parameter.ty())
            {
                return Err(CallError::Argument(position, needs(&parameter.ty().describe(), argument)));
            }
            untyped |= argument.is_dynamic() && !accepts.untyped;
            unknown |= !argument.is_known() && !accepts.unknown;
            let summary = argument.summary();
            let unmark = summary.has_marks && !accepts.marked;
            // A mark on a collection as a whole comes off without going through its elements.
            let is_rebuilt = unmark && argument.unmarked().has_marks();
            if unmark {
                marks.add(&argument.deep_marks());
                *argument = argument.unmarked_deep();
            }
            fuel = fuel.saturating_add(self.cost_of_argument(argument, is_rebuilt));
            // Each argument takes time even to measure, so a hopeless call ends here.
            if fuel as u64 > limits::WORK {
                break;
            }
            if summary.has_marks && self.traits.keeps_marks && !accepts.unknown {
                overlooked.add(argument.marks());
            }
            secret |= summary.has_marks;
        }
        host.charge(fuel)?;

        // The body runs only if it can give an answer. Otherwise the result is an unknown of the best type to be had.
        let result = if untyped {
            Ok(Value::unknown(Type::Dynamic))
        } else if unknown || (self.traits.impure && host.is_pure()) {
            if !overlooked.is_empty() && host.meets(Switch::MarksOnUnknowns) {
                marks.add(&overlooked);
            }
            (self.result_type)(&arguments).map(Value::unknown)
        } else {
            (self.body)(&arguments, host)
        };
        let mut result = match result {
            Ok(result) if self.traits.nullable => result,
            // So `f(unknown) != null` is known to be true in a plan.
            Ok(result) => result.not_null(),
            Err(error) if secret => return Err(redacted(error)),
            Err(error) => return Err(error),
        };

        if let Some(limit) = result.exceeded_limit() {
            return Err(CallError::Limit(limit));
        }
        if !self.traits.instant {
            host.charge(self.cost_of_result(&result))?;
        }
        if result.lacks_cause() {
            // An argument that is itself unknown is a likelier reason than one that only holds an unknown.
            let mut suspects = arguments.iter().filter(|argument| !argument.is_known()).chain(&arguments);
            result = result.blame(suspects.find_map(Value::unknown_cause).unwrap_or_else(|| host.origin()));
        }
        Ok(result.marked(&marks))
    }

    /// `is_rebuilt` says that taking the marks off has copied all of `argument`.
    fn cost_of_argument(&self, argument: &Value, is_rebuilt: bool) -> usize {
        match self.traits {
            Traits { thorough: true, .. } => cost_of_visiting(argument),
            Traits { shallow: true, .. } | Traits { instant: true, .. } if !is_rebuilt => 0,
            _ => cost_of(argument),
        }
    }

    fn cost_of_result(&self, result: &Value) -> usize {
        match self.traits {
            Traits { shallow: true, .. } => result.children().len(),
            Traits { builds: true, .. } => cost_of(result) * (1 + cost::CONVERTING),
            _ => cost_of(result),
        }
    }
}

/// The fuel to read or make all of `value`.
fn cost_of(value: &Value) -> usize {
    match (value.as_str(), value.as_number()) {
        (Some(text), _) => cost::of_text(text),
        (_, Some(number)) => number.cost(),
        _ => value.summary().nodes as usize,
    }
}

/// A number is hashed and compared by its digits, so one with a fraction costs as much as printing it.
pub(super) fn cost_of_visiting(value: &Value) -> usize {
    fn of_numbers(value: &Value) -> usize {
        value.as_number().map_or_else(|| value.children().iter().map(of_numbers).sum(), Number::cost)
    }
    value.summary().nodes as usize * cost::VISITING + of_numbers(value)
}

/// Messages put double quotes around text from an argument, and around nothing else.
fn redacted(mut error: CallError) -> CallError {
    if let CallError::Argument(_, message) | CallError::Call(message) = &mut error
        && let Some((start, end)) = message.find('"').zip(message.rfind('"'))
    {
        message.replace_range(start..=end, "(hidden text)");
    }
    error
}
