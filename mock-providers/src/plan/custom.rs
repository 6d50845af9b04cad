//! Follows the rules for what a provider's own code does to a drafted plan: it sets values, and it refuses plans.

use planpad_language::diagnostic::Code;
use planpad_language::provider::Problem;
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Value, convert};

use super::formula::{Formula, Frame, Sides, readable};
use crate::model::{Kind, find};
use crate::object::present;

/// `planned` after the words `unknown-if` and `becomes`. Each of them sees the plan as it was drafted.
pub fn adjusted(kind: &Kind, prior: &Value, config: &Value, planned: Value) -> Value {
    if !kind.members.iter().any(|member| member.plan_rules.acts_after_draft) {
        return planned;
    }
    let sides = Sides { prior: present(prior), config: Some(config), planned: Some(&planned) };
    adjusted_object(&Frame::top(&kind.members, sides), &planned)
}

/// The error of the first `refuse` that holds.
pub fn refusal(kind: &Kind, prior: &Value, config: &Value, planned: &Value) -> Option<Problem> {
    let sides = Sides { prior: present(prior), config: Some(config), planned: Some(planned) };
    first_refusal(&Frame::top(&kind.members, sides))
}

fn adjusted_object(frame: &Frame, planned: &Value) -> Value {
    edit_attributes(planned, |name, value| {
        let member = find(frame.members, name).filter(|member| member.plan_rules.acts_after_draft)?;
        let (rules, sides) = (&member.plan_rules, frame.sides.member(name));
        let (old, new) = (readable(member, sides.prior), readable(member, sides.planned));
        let question = frame.about(&old, &new);
        if rules.unknown_if.iter().any(|formula| formula.holds(question)) {
            return Some(member.unknown());
        }
        if let Some(answer) = rules.becomes.iter().find_map(|formula| formula.answer(question)) {
            // An answer that rests on a guess leaves the draft as it is.
            return convert(&answer.value, &member.ty).ok().filter(|_| !answer.is_guess);
        }
        let nesting = member.nesting?;
        let mut blocks = blocks(nesting, sides);
        Some(nesting.map_objects(value, |block| {
            adjusted_object(&frame.inner(member, blocks.next().unwrap_or_default()), block)
        }))
    })
}

fn first_refusal(frame: &Frame) -> Option<Problem> {
    frame.members.iter().filter(|member| member.plan_rules.acts_after_draft).find_map(|member| {
        let sides = frame.sides.member(&member.name);
        let (old, new) = (readable(member, sides.prior), readable(member, sides.planned));
        // The real provider reads an unknown as zero too, and sometimes refuses for that. A false error is worse.
        let holds = |formula: &Formula| {
            let answer = formula.answer(frame.about(&old, &new));
            answer.is_some_and(|answer| answer.value.as_bool() == Some(true) && !answer.is_guess)
        };
        let is_known = sides.config.is_none_or(Value::is_known);
        let own = member.plan_rules.refusals.iter().find(|refusal| is_known && holds(&refusal.condition));
        let Some(refusal) = own else {
            return blocks(member.nesting?, sides).find_map(|block| first_refusal(&frame.inner(member, block)));
        };
        let summary = refusal.summary.as_ref().and_then(|summary| summary.answer(frame.about(&old, &new)));
        let problem = match summary.as_ref().and_then(|summary| summary.value.as_str()) {
            Some(summary) => Problem::error(Code::ProviderMessage.with(&[&summary]), &*refusal.reason),
            None => Problem::error(Code::ProviderRefusesThePlan, &*refusal.reason),
        };
        Some(Problem { names: vec![member.name.clone()], ..problem })
    })
}

/// The sides of each planned block, in order.
fn blocks<'a>(nesting: Nesting, sides: Sides<'a>) -> impl Iterator<Item = Sides<'a>> {
    let planned = sides.planned.filter(|value| value.is_known());
    let count = planned.map_or(0, |value| if nesting.is_single() { 1 } else { value.children().len() });
    let has_unknown = sides.config.is_some_and(|config| !config.is_wholly_known());
    (0..count).map(move |at| match nesting {
        Nesting::Single | Nesting::Group => sides,
        // The elements of a set have no partners by position, so a planned one stands for what was written.
        Nesting::Set => {
            let planned = sides.element(at).planned;
            Sides { prior: None, config: planned.filter(|_| has_unknown), planned }
        }
        Nesting::List | Nesting::Map => sides.element(at),
    })
}
