//! Arguments that a real run would know and Planpad cannot, because they come from something that has no schema.
//!
//! A plan leaves them unknown for a new object, and takes them to be unchanged for one that exists. An apply makes up
//! what is still missing. Advice says so each time.
//!
//! Invariant: a value is taken to be unchanged only while the block that it comes from has nothing to do.

use std::rc::Rc;

use planpad_language::cause::Origin;
use planpad_language::diagnostic::{Code, Diagnostic, Severity};
use planpad_language::eval::with_cause;
use planpad_language::functions::go::deflate::crc32;
use planpad_language::limits::cost;
use planpad_language::provider::Remarks;
use planpad_language::value::{Path, PathStep, Type, Value, convert};

use super::Instance;
use crate::uses::{Sampler, Settings, Want};
use crate::walk::Walk;

/// How many samples are offered to the provider for one value. If it refuses them all, the first stands.
const ATTEMPTS: usize = 16;

impl Walk {
    /// `config`, with what `prior` has in place of each value that only Planpad cannot know.
    pub(crate) fn assume_unchanged(
        &self,
        instance: Instance,
        prior: &Value,
        config: Value,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Value {
        if config.is_wholly_known() || prior.is_null() || self.program.graph.binding(instance.id).provider.is_none() {
            return config;
        }
        let mut first = None;
        let kept = self.kept(prior, &config, &mut first);
        if let Some(unknown) = first {
            let detail = format!(
                "`{}` has an argument that Planpad has no way to know, and so takes to be unchanged.",
                instance.address
            );
            diagnostics.push(self.advice_on(instance, Code::RealPlanMayDiffer, detail, &unknown));
        }
        kept
    }

    /// `config` with a made-up value for each that only Planpad cannot know, and those values.
    pub(crate) fn make_up(
        &self,
        instance: Instance,
        mut config: Value,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Value, Vec<Value>)> {
        let (graph, resource) = (&self.program.graph, &instance.address.resource);
        let mut made = Vec::new();
        let Some(provider) = &graph.binding(instance.id).provider else { return Some((config, made)) };
        let header = graph.block(&self.program.config, instance.id).header;
        while let Some((positions, path, unknown)) = self.first_unknowable(&config) {
            if made.is_empty() {
                let detail = format!(
                    "`{}` has an argument that Planpad has no way to know, even during apply. It is made up.",
                    instance.address
                );
                diagnostics.push(self.advice_on(instance, Code::InventedData, detail, &unknown));
            }
            let names: Vec<&str> = path.iter().filter_map(attribute_name).collect();
            let remarks = provider.remarks(resource.mode, &resource.type_name, &names);
            let want = self.want(instance, &names, remarks, made.len());
            let mut chosen = None;
            for attempt in 0..ATTEMPTS {
                let fuel = cost::PROVIDER_CALL + config.summary().nodes as usize * cost::CONVERTING;
                self.program.cx.charge(fuel, header).map_err(|error| diagnostics.push(error)).ok()?;
                let sample = self.sample(&names, &want, &unknown, attempt);
                let trial = replaced(&config, &positions, &sample).unmarked_deep();
                let problems = provider.validate(resource.mode, &resource.type_name, &trial);
                if problems.iter().all(|problem| problem.severity != Severity::Error) {
                    chosen = Some(sample);
                    break;
                }
            }
            let sample = chosen.unwrap_or_else(|| self.sample(&names, &want, &unknown, 0));
            config = replaced(&config, &positions, &sample);
            made.push(sample.unmarked_deep());
        }
        Some((config, made))
    }

    /// `first` gets the first unknown that has given way.
    fn kept(&self, prior: &Value, config: &Value, first: &mut Option<Value>) -> Value {
        if config.is_wholly_known() || prior.is_null() {
            return config.clone();
        }
        if let Some(cause) = config.cause() {
            let is_settled = match self.program.cx.causes.root(cause) {
                Some((Origin::NoSchema(_), place)) => place.is_none_or(|header| !self.changing.contains(&header)),
                _ => false,
            };
            if !is_settled || !can_be(prior, config) {
                return config.clone();
            }
            first.get_or_insert_with(|| config.clone());
            return prior.unmarked_deep().marked(config.marks());
        }
        if config.as_sequence().is_some_and(|sequence| sequence.is_set()) {
            // Elements have no positions, so each takes an old one that it may be, and that no other element is.
            let is_written =
                |old: &&Value| config.children().iter().any(|new| new.is_wholly_known() && can_be(old, new));
            let mut free: Vec<&Value> = prior.children().iter().filter(|old| !is_written(old)).collect();
            self.program.cx.spend(prior.children().len().saturating_mul(config.summary().nodes as usize));
            let mut continued = |element: &Value| {
                let at = free.iter().position(|old| !element.is_wholly_known() && can_be(old, element))?;
                Some(self.kept(free.remove(at), element, first))
            };
            let elements = config.children().iter().map(|element| continued(element).unwrap_or(element.clone()));
            return config.with_children(elements.collect());
        }
        let children = config.children().iter().enumerate().map(|(at, child)| match prior.at(&[config.step_to(at)]) {
            Some(before) => self.kept(before, child, first),
            None => child.clone(),
        });
        config.with_children(children.collect())
    }

    /// The positions and the path that lead to it, and the value itself.
    fn first_unknowable(&self, value: &Value) -> Option<(Vec<usize>, Path, Value)> {
        if let Some(cause) = value.cause() {
            let origin = self.program.cx.causes.root(cause);
            return matches!(origin, Some((Origin::NoSchema(_), _))).then(|| (Vec::new(), Path::new(), value.clone()));
        }
        let open = value.children().iter().enumerate().filter(|(_, child)| !child.is_wholly_known());
        open.into_iter().find_map(|(at, child)| {
            let (mut positions, mut path, unknown) = self.first_unknowable(child)?;
            positions.insert(0, at);
            path.insert(0, value.step_to(at));
            Some((positions, path, unknown))
        })
    }

    /// What the argument at `names` asks of the `number`th value that is made up for `instance`.
    fn want(&self, instance: Instance, names: &[&str], remarks: Remarks, number: usize) -> Want {
        let block = self.program.graph.block(&self.program.config, instance.id);
        // Two objects must not get one name.
        let own: Rc<str> = format!("example{:08x}", crc32(format!("{} {number}", instance.address).as_bytes())).into();
        Want {
            provider: Some(block.provider.name.local_name.clone()),
            names: names.last().map(|name| Rc::from(*name)).into_iter().collect(),
            choices: remarks.allowed,
            examples: remarks.example.into_iter().chain([own]).collect(),
            ..Want::default()
        }
    }

    /// The `attempt`th value that could stand for `unknown`.
    fn sample(&self, names: &[&str], want: &Want, unknown: &Value, attempt: usize) -> Value {
        let (ty, name) = (unknown.ty(), names.last().copied().unwrap_or_default());
        let settings =
            Settings::from([name.to_owned(), format!("{name}[0]"), format!("{name}[1]")].map(|knob| (knob, attempt)));
        let plain = match ty.element() {
            // Nothing says how many blocks there would be.
            Some(Type::Object(_)) if matches!(ty, Type::List(_) | Type::Set(_)) => Value::tuple(Vec::new()),
            _ => Sampler::new(&self.program, &settings).value(name, &ty, want),
        };
        let whole = match (unknown.bounds().prefix, plain.as_str()) {
            (Some(prefix), Some(text)) if !text.starts_with(&*prefix) => Value::string(format!("{prefix}{text}")),
            _ => plain,
        };
        convert(&whole, &ty).unwrap_or_else(|_| Value::null(ty)).marked(unknown.marks())
    }

    fn advice_on(&self, instance: Instance, code: Code, detail: String, unknown: &Value) -> Diagnostic {
        let header = self.program.graph.block(&self.program.config, instance.id).header;
        with_cause(&self.program.cx, Diagnostic::advice(header, code).detail(detail), unknown.unknown_cause())
    }
}

/// Whether `written` may turn out to be `stored`. What it leaves out, the provider may have filled in.
fn can_be(stored: &Value, written: &Value) -> bool {
    match written.as_mapping() {
        _ if written.is_null() => true,
        _ if !written.is_known() => {
            let prefix = written.bounds().prefix;
            prefix.is_none_or(|prefix| stored.as_str().is_some_and(|text| text.starts_with(&*prefix)))
        }
        Some(entries) => entries.iter().all(|(name, entry)| stored.get(name).is_some_and(|old| can_be(old, entry))),
        None if written.as_sequence().is_some() => {
            written.children().iter().all(|new| stored.children().iter().any(|old| can_be(old, new)))
        }
        None => stored.unmarked().same(&written.unmarked()),
    }
}

fn replaced(value: &Value, positions: &[usize], part: &Value) -> Value {
    let Some((&at, rest)) = positions.split_first() else { return part.clone() };
    let mut children = value.children().to_vec();
    children[at] = replaced(&children[at], rest, part);
    value.with_children(children)
}

fn attribute_name(step: &PathStep) -> Option<&str> {
    match step {
        PathStep::Attribute(name) => Some(name),
        _ => None,
    }
}
