//! Finds the data sources whose made-up answer lacks something that the configuration needs.

use planpad_language::address::Mode;
use planpad_language::config::{ModuleId, ResourceBlock};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::value::{Type, Value};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::REMOTE_STATE;
use planpad_planner::uses::{Finder, Form, Want};

use super::needs::Need;
use crate::analysis::Planned;

/// Adds the needs of the data sources in one module.
pub fn find(planned: &Planned, module: ModuleId, errors: &[&Diagnostic], finder: &mut Finder, needs: &mut Vec<Need>) {
    let program = &planned.program;
    let node = &program.config.modules[module];
    // Finding the uses in a large downloaded module takes time, which an error in the user's own text should not cost.
    let is_in_module = |error: &&Diagnostic| {
        error.span.is_some_and(|span| program.cx.sources.get(span.file).path.starts_with(&*node.module.folder))
    };
    for (at, block) in node.module.resources.values().enumerate().filter(|(_, block)| block.address.mode == Mode::Data)
    {
        let id = program.graph.node(module, Kind::Resource, at);
        let address = node.path.qualify(&block.address);
        let written = program.config.stand_ins.value_of(&address);
        let mut want = || of_instance(finder.uses(module).of(&block.address.to_string()), block);
        let found = match &*block.address.type_name {
            "external" | "http" | "local_command" => results(want()),
            REMOTE_STATE if written.is_some() || errors.iter().any(|error| is_about_state(error, block)) => {
                Some((Type::Dynamic, want().of_member("outputs").member_of(Form::Object, "outputs")))
            }
            REMOTE_STATE => None,
            _ if errors.is_empty() || (node.is_remote && !errors.iter().any(is_in_module)) => None,
            _ => invented_answer(planned, id).and_then(|answer| lacking(&answer, want(), written, errors)),
        };
        needs.extend(found.map(|(ty, mut want)| {
            want.members.get_mut("outputs").into_iter().for_each(|outputs| outputs.form = Form::Object);
            Need::Value { address, ty, want: Want { form: Form::Object, element: None, ..want } }
        }));
    }
}

/// With `count` or `for_each`, the first step of a use picks an instance.
fn of_instance(whole: Option<&Want>, block: &ResourceBlock) -> Want {
    let whole = whole.cloned().unwrap_or_default();
    if !block.repetition.is_keyed() {
        return whole;
    }
    let mut instance = whole.of_element();
    whole.members.values().for_each(|member| instance.add(member));
    instance
}

fn is_about_state(error: &Diagnostic, block: &ResourceBlock) -> bool {
    let mut places = vec![block.header, block.body.missing_item_span()];
    block.body.each_expression(&mut |argument, _| places.push(argument.span));
    error.code == Code::UnableToFindRemoteState && is_at(error, &Want { places, ..Want::default() })
}

/// The parts of what a program or a request gives that are taken apart. Used whole, most need no stand-in.
fn results(mut want: Want) -> Option<(Type, Want)> {
    let is_taken_apart =
        |want: &Want| !want.members.is_empty() || want.decoded.as_ref().is_some_and(|(_, inner)| inner.size() > 1);
    let type_of = |name: &str| match name {
        "result" | "response_headers" => Some(Type::map(Type::String)),
        "response_body" | "body" | "stdout" => Some(Type::String),
        _ => None,
    };
    // The default result is `{}`, which a cloud takes for no policy at all.
    let is_policy = |want: &Want| want.names.iter().any(|name| name.ends_with("policy"));
    want.members.retain(|name, want| type_of(name).is_some() && (is_taken_apart(want) || is_policy(want)));
    let types: Vec<_> = want.members.keys().filter_map(|name| Some((name.clone(), type_of(name)?))).collect();
    (!types.is_empty()).then(|| (Type::object(types), want))
}

/// The answer of one instance, if the provider has made it up.
fn invented_answer(planned: &Planned, id: NodeId) -> Option<Value> {
    let (walk, graph) = (planned.walk(), &planned.program.graph);
    let block = graph.block(&planned.program.config, id);
    graph.binding(id).provider.as_ref().filter(|provider| provider.invents(Mode::Data, &block.address.type_name))?;
    let mut wholes = walk.frames_for(id).into_iter().filter_map(|frame| walk.get(frame, id));
    let answer =
        wholes.find_map(|whole| if block.repetition.is_keyed() { whole.children().first() } else { Some(whole) })?;
    // An argument is the user's own, even if it is null.
    let arguments = block.body.attribute_names();
    let is_answered = |name: &str| !arguments.iter().any(|argument| &*argument.name == name);
    let members = answer.as_mapping()?.iter().filter(|(name, _)| is_answered(name));
    Some(Value::object(members.map(|(name, value)| (name.clone(), value.clone())).collect::<Vec<_>>()))
}

/// The attributes of `answer` that fall short of their uses, if one of those uses has an error.
fn lacking(answer: &Value, mut want: Want, written: Option<&Value>, errors: &[&Diagnostic]) -> Option<(Type, Want)> {
    let is_written = |name: &str| written.is_some_and(|written| written.get(name).is_some());
    want.members
        .retain(|name, want| !is_written(name) && answer.get(name).is_some_and(|value| falls_short(value, want)));
    want.members.values().find(|want| errors.iter().any(|error| is_at(error, want)))?;
    let types = want.members.keys().filter_map(|name| Some((name.clone(), answer.get(name)?.ty())));
    Some((Type::object(types.collect::<Vec<_>>()), want))
}

fn falls_short(value: &Value, want: &Want) -> bool {
    if !value.is_known() || value.is_null() {
        return value.is_null();
    }
    // An empty list is often filtered out, or makes no instances, and the error comes a step later.
    let least = want.length.least.unwrap_or(i64::from(want.form >= Form::Collection));
    let is_short = value.as_sequence().is_some_and(|list| least > list.items().len() as i64);
    let lacks_member = |(name, want): (&std::rc::Rc<str>, &Want)| match value.get(name) {
        Some(member) => falls_short(member, want),
        None => value.as_mapping().is_some_and(|mapping| mapping.is_map()),
    };
    let lacks_in_element = |want: &Want| value.children().iter().any(|element| falls_short(element, want));
    let is_not_among =
        |choices: &[Value]| !choices.is_empty() && !choices.iter().any(|choice| choice.same(&value.unmarked_deep()));
    is_short
        || (want.must_hold && value.as_bool() == Some(false))
        || (want.decoded.is_some() && value.as_str().is_some())
        || (value.ty().is_primitive() && is_not_among(&want.choices))
        || want.members.iter().any(lacks_member)
        || want.element.as_deref().is_some_and(lacks_in_element)
}

/// Whether `error` is at a place that the value of `want` goes to.
pub fn is_at(error: &Diagnostic, want: &Want) -> bool {
    error.span.is_some_and(|span| want.places.iter().any(|place| place.contains(span) || span.contains(*place)))
}
