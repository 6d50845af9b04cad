//! Leads from a refusal of the cloud to the other object that it is about, and offers to add one that is missing.

use planpad_language::address::{Mode, ResourceInstance};
use planpad_language::cloud::{CLOUD_FILE, Cloud, Object, identity, place_in_file};
use planpad_language::diagnostic::{Code, Diagnostic, edit_between};
use planpad_language::provider::{Culprit, PLACEHOLDER, Problem, differing_texts};
use planpad_language::source::{Source, Span};
use planpad_language::state::State;
use planpad_language::value::Value;

use crate::graph::NodeId;
use crate::walk::Walk;

/// A request to the cloud, as far as explaining its refusal needs.
pub struct Refused<'a> {
    pub address: &'a ResourceInstance,
    /// The block, unless the request is a delete.
    pub id: Option<NodeId>,
    /// Its arguments, with their marks.
    pub config: &'a Value,
}

/// Whether the cloud gave this problem, as against the provider or the engine.
pub fn is_refusal(problem: &Problem) -> bool {
    matches!(
        problem.headline.code,
        Code::InvalidAddressRange
            | Code::InvalidZone
            | Code::NameIsTaken
            | Code::NoMatchingObject
            | Code::ObjectIsInUse
            | Code::ObjectIsProtected
            | Code::ObjectNotFound
            | Code::RequestRefused
            | Code::SeveralMatchingObjects
            | Code::WrongKindOfReference
    )
}

/// The address at which `state` has the object that `problem` blames.
pub fn owner_in<'s>(state: &'s State, problem: &Problem) -> Option<&'s ResourceInstance> {
    let Culprit::Present { type_name, object, .. } = problem.culprit.as_deref()? else { return None };
    let of_type = state.instances.iter().filter(|(address, _)| address.resource.type_name == *type_name);
    let managed = of_type.filter(|(address, _)| address.resource.mode == Mode::Managed);
    let objects = managed.flat_map(|(address, stored)| stored.objects().map(move |(_, held)| (address, &held.value)));
    // An id may be unique only within a parent, so of several objects with it, the one most alike is meant.
    let namesakes = objects.filter(|(_, held)| identity(held) == identity(object));
    namesakes.min_by_key(|(_, held)| differing_texts(held, object)).map(|(address, _)| address)
}

/// Offers the edit to `file`, which is the cloud's, that takes the missing object to exist.
pub fn offer_missing(diagnostic: Diagnostic, culprit: Option<&Culprit>, file: Option<&Source>) -> Diagnostic {
    let Some((Culprit::Missing { type_name, key, facts }, file)) = culprit.zip(file) else { return diagnostic };
    let Ok(mut cloud) = Cloud::read(file) else { return diagnostic };
    cloud.invented.entry(type_name.to_string()).or_default().insert(key.clone(), Object::of(facts));
    diagnostic.fix(format!("Add this `{type_name}` to the pretend cloud"), vec![edit_between(file, &cloud.write())])
}

/// Whether `text` has any string of `value`.
fn is_quoted_in(text: &str, value: &Value) -> bool {
    value.as_str().is_some_and(|part| !part.is_empty() && text.contains(part))
        || value.children().iter().any(|child| is_quoted_in(text, child))
}

impl Walk {
    /// The diagnostic for a refusal. `owner` has the object that it blames, if any instance does.
    pub fn refusal(&self, request: &Refused, problem: &Problem, owner: Option<&ResourceInstance>) -> Diagnostic {
        let path = problem.path.as_deref().unwrap_or_default();
        let place = request.id.map(|id| self.program.graph.binding(id).decoder.place_of(path));
        // The cloud sees no marks, so its reason may quote a sensitive argument.
        let is_secret = request.config.at(path).is_some_and(|value| value.deep_marks().is_sensitive());
        let mentions_secret =
            |(path, _): &(Vec<_>, _)| request.config.at(path).is_some_and(|value| is_quoted_in(&problem.detail, value));
        let is_secret = is_secret && !path.is_empty() || request.config.marked_paths().iter().any(mentions_secret);
        let reason = if is_secret { "The reason is not shown, as it has a sensitive value." } else { &problem.detail };
        let detail = match request.address.resource.mode {
            Mode::Managed => format!("The cloud refuses `{}`. {reason}", request.address),
            _ => format!("`{}` cannot be read. {reason}", request.address),
        };
        let mut error = Diagnostic::error(place, problem.headline.clone()).detail(detail);
        if let Some(header) = self.header_of(request.address).filter(|_| request.id.is_none()) {
            error = error.label(header, format!("`{}` is to be destroyed", request.address));
        }
        match (problem.culprit.as_deref(), owner) {
            // The new object clashes with the very one that it replaces.
            (Some(Culprit::Present { .. }), Some(owner)) if owner == request.address && request.id.is_some() => {
                let error = error.hint(
                    "`create_before_destroy` makes the new object while the old one still exists. Give the new one \
                     another name, for example with `name_prefix`, or let the old one go first.",
                );
                self.pointing_at(error, self.header_of(owner), format!("the old object of `{owner}` is in the way"))
            }
            (Some(Culprit::Present { role, .. }), Some(owner)) => {
                let place = self.header_of(owner);
                let remark = if place.is_none() { ", although no block declares it any more" } else { "" };
                self.pointing_at(error, place, format!("`{owner}` {role}{remark}"))
            }
            (Some(Culprit::Present { type_name, object, role }), None) => {
                let id = identity(object).filter(|id| !is_secret && !id.contains(PLACEHOLDER));
                let file = self.program.cx.sources.find(CLOUD_FILE).zip(identity(object));
                let place = file.map(|(file, key)| place_in_file(&file, type_name, key, &[]));
                let name = id.map_or(format!("another `{type_name}`"), |id| format!("the `{type_name}` `{id}`"));
                let error = match problem.headline.code {
                    Code::NameIsTaken => error.hint("To manage the object that exists, import it."),
                    _ => error,
                };
                self.pointing_at(error, place, format!("{name}, which this state does not have, {role}"))
            }
            (Some(Culprit::Missing { type_name, .. }), _) => error.hint(format!(
                "Since the first `{type_name}` was made here, only those in the pretend cloud exist. If this one lives \
                 elsewhere, add it there."
            )),
            (None, _) => error,
        }
    }

    fn header_of(&self, address: &ResourceInstance) -> Option<Span> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        graph.find_resource(config, &address.config_resource()).map(|id| graph.header(config, id))
    }

    fn pointing_at(&self, error: Diagnostic, place: Option<Span>, message: String) -> Diagnostic {
        let mut sentence = format!("{message}.");
        sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        match place {
            Some(place) => error.label(place, message),
            None => error.hint(sentence),
        }
    }
}
