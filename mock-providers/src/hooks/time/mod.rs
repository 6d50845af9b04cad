//! hashicorp/time, on the world's clock. `time_sleep` does not wait.

pub mod clock;
pub mod functions;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::time::{Timestamp, parse_duration};
use planpad_language::provider::{PlanRequest, Planned, Problem, World};
use planpad_language::schema::edit_attributes;
use planpad_language::value::{PathStep, Type, Value};

use self::clock::{HOUR, MINUTE, SECOND, add, add_date, now, parse};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;
use crate::plan;
use crate::provider::Context;

/// In the order of an import id.
const OFFSETS: [&str; 6] =
    ["offset_years", "offset_months", "offset_days", "offset_hours", "offset_minutes", "offset_seconds"];
const ROTATIONS: [&str; 5] =
    ["rotation_years", "rotation_months", "rotation_days", "rotation_hours", "rotation_minutes"];

/// The hook `time.NAME`.
#[inline(never)]
pub fn hooks(name: &str) -> Option<LocalHooks> {
    Some(match name {
        "offset" => LocalHooks {
            plan: plan_offset,
            create: apply_offset,
            update: |world, request| apply_offset(world, request.planned),
            import: import_offset,
            ..LocalHooks::PLAIN
        },
        "rotating" => LocalHooks {
            plan: plan_rotating,
            create: apply_rotating,
            update: |world, request| apply_rotating(world, request.planned),
            read: |world, prior| Ok((!is_due(world, prior)).then(|| prior.clone())),
            import: import_rotating,
            ..LocalHooks::PLAIN
        },
        "sleep" => LocalHooks { import: import_sleep, ..LocalHooks::creating(with_present_id) },
        "static" => LocalHooks {
            plan: plan_static,
            create: |world, planned| Ok(as_planned(planned, &with_static(planned, base(world, planned, "rfc3339")))),
            import: |_, empty, id| Ok(with_static(&imported(empty), parse_id(id, Code::ImportTimeStaticError)?)),
            ..LocalHooks::PLAIN
        },
        _ => return None,
    })
}

fn plan_static(cx: Context, request: PlanRequest) -> Outcome<Planned> {
    let mut planned = plan::plan(cx, request.prior, request.config);
    let written = request.config.text("rfc3339");
    if let Some(time) = parse(written).filter(|_| request.prior.is_null()) {
        planned.value = with_fields(&planned.value, time).with_texts([("id", written)]);
    }
    Ok(planned)
}

fn with_static(object: &Value, time: Timestamp) -> Value {
    with_fields(object, time).with_texts([("id", time.to_string()), ("rfc3339", time.to_string())])
}

fn plan_offset(cx: Context, request: PlanRequest) -> Outcome<Planned> {
    let mut planned = plan::plan(cx, request.prior, request.config);
    if let Some(base) = base_if_changed(request.prior, &planned.value, &OFFSETS, "base_rfc3339") {
        planned.value = with_offset(&planned.value, base);
    }
    Ok(planned)
}

fn apply_offset(world: &mut World, planned: &Value) -> Outcome {
    Ok(as_planned(planned, &with_offset(planned, base(world, planned, "base_rfc3339"))))
}

fn import_offset(_: &World, empty: &Value, id: &str) -> Outcome {
    let form = "`BASE,YEARS,MONTHS,DAYS,HOURS,MINUTES,SECONDS`, with at least one offset";
    let (base, object) = split_id(empty, id, &OFFSETS, form, Code::ImportTimeOffsetError)?;
    Ok(with_offset(&object, parse_id(base, Code::CreateTimeOffsetError)?))
}

/// The offsets apply in the order of their names, which matters at the end of a month.
fn with_offset(object: &Value, base: Timestamp) -> Value {
    let [years, months, days, hours, minutes, seconds] = OFFSETS.map(|name| object.integer(name).unwrap_or_default());
    let time = add(add(add_date(base, [0, 0, days]), hours, HOUR), minutes, MINUTE);
    let time = add_date(add(add_date(time, [0, months, 0]), seconds, SECOND), [years, 0, 0]);
    let texts = [("id", base), ("base_rfc3339", base), ("rfc3339", time)];
    with_fields(object, time).with_texts(texts.map(|(name, time)| (name, time.to_string())))
}

fn plan_rotating(cx: Context, request: PlanRequest) -> Outcome<Planned> {
    let mut planned = plan::plan(cx, request.prior, request.config);
    if differs(request.prior, &planned.value, &["rotation_rfc3339"]) && is_due(request.world, request.prior) {
        planned.replace_paths.push(vec![PathStep::Attribute("rotation_rfc3339".into())]);
    }
    let names = [&ROTATIONS[..], &["rotation_rfc3339"]].concat();
    if let Some(base) = base_if_changed(request.prior, &planned.value, &names, "rfc3339") {
        planned.value = with_rotation(&planned.value, base);
    }
    Ok(planned)
}

fn apply_rotating(world: &mut World, planned: &Value) -> Outcome {
    Ok(as_planned(planned, &with_rotation(planned, base(world, planned, "rfc3339"))))
}

fn import_rotating(_: &World, empty: &Value, id: &str) -> Outcome {
    let code = Code::ImportTimeRotatingError;
    let (base, object) = match id.split(',').collect::<Vec<_>>()[..] {
        [base, end] if !base.is_empty() && !end.is_empty() => {
            (base, imported(empty).with_texts([("rotation_rfc3339", parse_id(end, code)?.to_string())]))
        }
        _ => split_id(empty, id, &ROTATIONS, "`BASE,ROTATION` or `BASE,YEARS,MONTHS,DAYS,HOURS,MINUTES`", code)?,
    };
    Ok(with_rotation(&object, parse_id(base, code)?))
}

/// Rotations do not add up: of those that are set, the last by name counts. With none, it is the year 1.
fn with_rotation(object: &Value, base: Timestamp) -> Value {
    let [years, months, days, hours, minutes] = ROTATIONS.map(|name| object.integer(name).filter(|count| *count != 0));
    let candidates = [
        years.map(|years| add_date(base, [years, 0, 0])),
        parse(object.text("rotation_rfc3339")),
        months.map(|months| add_date(base, [0, months, 0])),
        minutes.map(|minutes| add(base, minutes, MINUTE)),
        hours.map(|hours| add(base, hours, HOUR)),
        days.map(|days| add_date(base, [0, 0, days])),
    ];
    let time = candidates.into_iter().flatten().next().unwrap_or(add_date(clock::from_unix(0), [-1969, 0, 0]));
    let texts = [("id", base), ("rfc3339", base), ("rotation_rfc3339", time)];
    with_fields(object, time).with_texts(texts.map(|(name, time)| (name, time.to_string())))
}

fn is_due(world: &World, object: &Value) -> bool {
    parse(object.text("rotation_rfc3339")).is_some_and(|end| now(world).instant() > end.instant())
}

fn with_present_id(world: &mut World, object: &Value) -> Outcome {
    Ok(object.with_texts([("id", now(world).to_string())]))
}

fn import_sleep(world: &World, empty: &Value, id: &str) -> Outcome {
    let parts: Vec<&str> = id.split(',').collect();
    if parts.len() != 2 || id == "," {
        return Err(malformed_id("`CREATE_DURATION,DESTROY_DURATION`, with at least one of them"));
    }
    let given = ["create_duration", "destroy_duration"].into_iter().zip(parts).filter(|(_, text)| !text.is_empty());
    if given.clone().any(|(_, text)| parse_duration(text).is_none()) {
        return Err(Problem::error(Code::ImportTimeSleepError, "The id must hold durations such as `30s`."));
    }
    Ok(imported(empty).with_texts(given).with_texts([("id", now(world).to_string())]))
}

/// The timestamp in the argument `name`, or else the present.
fn base(world: &World, planned: &Value, name: &str) -> Timestamp {
    parse(planned.text(name)).unwrap_or_else(|| now(world))
}

/// For an update that changes any of `names`, the timestamp to count from.
fn base_if_changed(prior: &Value, planned: &Value, names: &[&str], base: &str) -> Option<Timestamp> {
    differs(prior, planned, names).then(|| parse(planned.optional_text(base).unwrap_or(prior.text(base))))?
}

fn differs(prior: &Value, planned: &Value, names: &[&str]) -> bool {
    names.iter().any(|name| prior.get(name).zip(planned.get(name)).is_some_and(|(old, new)| !old.same(new)))
}

fn with_fields(object: &Value, time: Timestamp) -> Value {
    let Timestamp { year, month, day, hour, minute, second, .. } = time;
    let names = ["year", "month", "day", "hour", "minute", "second", "unix"];
    object.with(names.into_iter().zip([year, month, day, hour, minute, second, clock::unix(&time)].map(Value::number)))
}

/// `made`, with the plan's spelling of each timestamp that means the same.
fn as_planned(planned: &Value, made: &Value) -> Value {
    edit_attributes(made, |name, value| {
        let respelt = parse(planned.text(name))?.to_string();
        planned.get(name).filter(|_| value.as_str() == Some(&respelt)).cloned()
    })
}

/// An import has empty triggers and not null ones, so a configuration without any replaces it.
fn imported(empty: &Value) -> Value {
    empty.with([("triggers", Value::map_of(Type::String, Default::default(), Vec::new()))])
}

/// The first part of `id`, and an object that has the other parts as the numbers `names`.
fn split_id<'a>(empty: &Value, id: &'a str, names: &[&str], form: &str, code: Code) -> Outcome<(&'a str, Value)> {
    let (base, rest) = id.split_once(',').unwrap_or_default();
    if base.is_empty() || rest.split(',').count() != names.len() || rest.split(',').all(str::is_empty) {
        return Err(malformed_id(form));
    }
    let counts = names.iter().zip(rest.split(',')).filter(|(_, text)| !text.is_empty()).map(|(name, text)| {
        let failed = |_| Problem::error(code, format!("The part of the id for `{name}` is not a whole number."));
        Ok((*name, Value::number(text.parse::<i64>().map_err(failed)?)))
    });
    Ok((base, imported(empty).with(counts.collect::<Outcome<Vec<_>>>()?)))
}

fn parse_id(text: &str, code: Code) -> Outcome<Timestamp> {
    parse(text).ok_or_else(|| Problem::error(code, "The id must have a timestamp such as `2030-01-31T12:00:00Z`."))
}

fn malformed_id(form: &str) -> Problem {
    Problem::error(Code::UnexpectedFormatOfId, format!("The id must be {form}."))
}
