//! What a cloud does with a request, given the objects that it has: it finds them, refuses, or changes others too.
//!
//! Invariant: nothing here knows a type. All of it follows the rules in a provider's folder, and a refusal is given
//! only where the objects show that the real service must give one.

mod account;
mod conditions;
mod echo;
mod fit;
mod laws;
mod lookup;
mod memory;
mod provided;
mod question;
mod references;
pub mod template;

use std::rc::Rc;

pub use account::Account;
pub use fit::fit;
pub use memory::following;
use planpad_language::diagnostic::Code;
use planpad_language::provider::{ApplyRequest, Effect, PLACEHOLDER, Problem, Reply, World, merged, texts};
use planpad_language::value::Value;

use crate::model::find;
use crate::rules::cloud::Test;

/// What a request comes to.
pub struct Verdict {
    pub reply: Reply<Value>,
    pub effects: Vec<Effect>,
}

impl Verdict {
    fn refused(problem: Problem) -> Verdict {
        Verdict { reply: Reply::failed(problem), effects: Vec::new() }
    }
}

/// Reads a data source or opens an ephemeral resource.
#[inline(never)]
pub fn read(account: &Account, world: &mut World, config: &Value) -> Verdict {
    let kind = account.cx.kind;
    let config = &kind.with_defaults(config);
    let mut verdict = lookup::look_up(account, config).unwrap_or_else(|| {
        let answer = crate::invent::answer(account, world, config);
        Verdict { reply: Reply::ok(answer).with([crate::invent::remark(kind.mode, &kind.name)]), effects: Vec::new() }
    });
    let is_invented = verdict.reply.problems.iter().any(|problem| problem.headline.code == Code::InventedData);
    verdict.effects.extend(verdict.reply.value.clone().filter(|_| is_invented).map(Effect::Answer));
    verdict
}

/// Creates or updates `object`, which is null for a delete. `written` has the arguments that name other objects.
#[inline(never)]
pub fn request(account: &Account, prior: &Value, written: &Value, object: Value) -> Verdict {
    if object.is_null() && memory::stays(account, prior) {
        return Verdict { reply: Reply::ok(object), effects: vec![Effect::Holds(prior.clone())] };
    }
    if object.is_null() {
        return match laws::protection(account, prior).map_or_else(|| references::release(account, prior), Err) {
            Ok(mut effects) => {
                effects.extend(echo::effects(account, prior, &object));
                effects.extend(memory::effects(account, prior));
                Verdict { reply: Reply::ok(object), effects }
            }
            Err(problem) => Verdict::refused(problem),
        };
    }
    let mut verdict = Verdict { reply: Reply::ok(object.clone()), effects: Vec::new() };
    if let Err((problem, is_late)) = references::connect(account, prior, written, &object, &mut verdict) {
        if !is_late || !prior.is_null() {
            return Verdict::refused(problem);
        }
        verdict.reply.problems.push(problem);
    }
    if let Some(problem) = laws::breach(account, prior, written, &object) {
        return Verdict::refused(problem);
    }
    verdict.effects.extend(laws::overwritten(account, prior, &object));
    verdict.effects.extend(echo::effects(account, prior, &object));
    verdict
}

/// As [`request`], for a planned object. `config` has a placeholder for each unknown that may be another's id.
#[inline(never)]
pub fn foresee(account: &Account, ApplyRequest { prior, config, planned }: ApplyRequest) -> Verdict {
    let kind = account.cx.kind;
    // An unknown that comes from an id may be any text built from it, unless its place takes nothing but an id.
    let mut object = planpad_language::schema::edit_attributes(planned, |name, value| {
        let is_link = !value.is_known() && find(&kind.members, name)?.cloud_rules.reference.is_some();
        config.get(name).filter(|_| is_link).cloned()
    });
    if object.is_null() {
        return request(account, prior, &object, object.clone());
    }
    let is_by_id = |test: &Test| matches!(test, Test::Unique { paths, .. } if *paths == [Rc::from("id")]);
    if kind.cloud_rules.laws.iter().any(|law| is_by_id(&law.test))
        && texts(&object, "id").iter().all(|id| id.starts_with(PLACEHOLDER))
        && let Some(id) = crate::invent::foretold(account.cx, &object, "id")
    {
        object = merged(&object, &Value::object([("id", id)]));
    }
    let mut verdict = request(account, prior, &object, object.clone());
    // What a plan knows of an object is too little to show in another.
    verdict.effects.retain(|effect| !matches!(effect, Effect::Set { .. }));
    verdict
}

/// The ids other than its own by which an import can name `object`.
pub fn import_ids(account: &Account, object: &Value) -> Vec<String> {
    let templates = account.cx.kind.cloud_rules.import_ids.iter();
    templates.map(|template| account.expand(template, object)).collect()
}
