//! `random_string` and `random_password`, which differ in what they hide.

use planpad_language::diagnostic::Code;
use planpad_language::order::Order;
use planpad_language::provider::{PlanRequest, Planned, Problem, World};
use planpad_language::value::{PathStep, Value};

use super::seeded::Dice;
use super::{amount, crash};
use crate::encoding::{BASE64, sha256};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;
use crate::plan;
use crate::provider::Context;

pub const HOOKS: LocalHooks = LocalHooks {
    plan,
    create,
    import: |_, defaults, id| Ok(with_result(&defaults.with([("length", Value::number(id.len()))]), id)),
    ..LocalHooks::PLAIN
};

/// `number` is the old name of `numeric`, and whichever is written decides both.
fn plan(cx: Context, request: PlanRequest) -> Outcome<Planned> {
    let mut planned = plan::plan(cx, request.prior, request.config);
    let names = ["number", "numeric"];
    let value = match names.map(|name| request.config.get(name).filter(|value| !value.is_null())) {
        [Some(_), Some(_)] if request.config.flag("number") != request.config.flag("numeric") => {
            let detail = "`number` is the old name of `numeric`. Remove it.";
            return Err(Problem::error(Code::NumberAndNumericDiffer, detail));
        }
        [Some(value), None] | [None, Some(value)] => value,
        _ => return Ok(planned),
    };
    let paths = names.map(|name| vec![PathStep::Attribute(name.into())]);
    planned.value = planned.value.with(names.map(|name| (name, value.clone())));
    planned.replace_paths.retain(|path| !paths.contains(path));
    let changes = |path: &Vec<PathStep>| request.prior.at(path).is_some_and(|before| !before.same(value));
    planned.replace_paths.extend(paths.into_iter().filter(changes));
    planned.replace_paths.order();
    Ok(planned)
}

fn create(world: &mut World, planned: &Value) -> Outcome {
    let special = Some(planned.text("override_special")).filter(|text| !text.is_empty());
    let classes: [(_, _, Vec<char>); 4] = [
        ("upper", "min_upper", ('A'..='Z').collect()),
        ("lower", "min_lower", ('a'..='z').collect()),
        ("numeric", "min_numeric", ('0'..='9').collect()),
        ("special", "min_special", special.unwrap_or("!@#$%&*()-_=+[]{}<>:?").chars().collect()),
    ];
    let allowed: Vec<char> =
        classes.iter().filter(|class| planned.flag(class.0)).flat_map(|class| class.2.clone()).collect();
    if allowed.is_empty() {
        return Err(Problem::error(Code::RandomReadError, "Every class of characters is turned off."));
    }
    let mut dice = Dice::new(world, "");
    let mut pick = |from: &[char]| from[dice.below(from.len() as u64) as usize];
    let mut picked = Vec::new();
    // A minimum counts even for a class that is turned off.
    for (_, minimum, members) in &classes {
        picked.extend((0..amount(planned, minimum)?).map(|_| pick(members)));
    }
    let rest = amount(planned, "length")?.checked_sub(picked.len());
    let rest = rest.ok_or_else(|| crash("The minimums add up to more than `length`.".into()))?;
    picked.extend((0..rest).map(|_| pick(&allowed)));
    let result: String = dice.permutation(picked.len()).into_iter().map(|at| picked[at]).collect();
    Ok(with_result(planned, &result))
}

fn with_result(object: &Value, result: &str) -> Value {
    let id = if object.get("bcrypt_hash").is_some() { "none" } else { result };
    // The shape of a bcrypt hash, with a salt that says what it is.
    let digest = BASE64.encode(&sha256(result.as_bytes())).replace('+', ".");
    let hash = format!("$2a$10$FakeHashFromPlanpad...{}", &digest[..31]);
    object.with_texts([("id", id), ("result", result), ("bcrypt_hash", &hash)])
}
