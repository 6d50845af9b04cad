//! Finds what the address that `why` is given names in the plan, and answers for values and modules.

mod actions;
mod address;
mod instances;

use planpad_language::address::{InstanceKey, Mode, ModuleInstance, Resource, ResourceInstance};
use planpad_language::config::{Child, ModuleId};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::value::{PathStep, Value};
use planpad_planner::graph::{Kind, NodeId, find_module};
use planpad_planner::plan::{Action, Change, Planner};
use planpad_planner::render::path_text;
use planpad_planner::walk::FrameId;

use self::address::{EXAMPLES, invalid};
use super::site::name_of;
use super::trace::{Chain, End, Spot, Step, Tracer};
use super::words::part;

/// Of the instances of a block or a module, this many are explained.
const MOST_INSTANCES: usize = 20;

/// What the `why` command prints.
#[derive(Default)]
pub struct Answer {
    pub chains: Vec<Chain>,
    /// Sentences that are no part of a chain, such as that there is nothing to explain.
    pub remarks: Vec<String>,
}

/// Answers `why` for the address in `text`. It is an error if that is no address, or names nothing.
pub fn explain(planner: &Planner, text: &str) -> Result<Answer, Diagnostic> {
    let tracer = Tracer::new(planner);
    let (module, rest) = address::read(&tracer.cx.sources, text)?;
    let mut asker = Asker { tracer: &tracer, module, text: text.trim(), answer: Answer::default() };
    asker.ask(&rest)?;
    Ok(asker.answer)
}

struct Asker<'t, 'p> {
    tracer: &'t Tracer<'p>,
    /// A step without a key stands for every instance.
    module: ModuleInstance,
    text: &'t str,
    answer: Answer,
}

impl Asker<'_, '_> {
    fn ask(&mut self, steps: &[PathStep]) -> Result<(), Diagnostic> {
        let (config, graph) = (self.tracer.config, self.tracer.graph);
        let module = find_module(config, &self.module.path().0);
        let loaded = module.ok().map(|module| (module, &config.modules[module].module));
        let word =
            |at: usize| if let Some(PathStep::Attribute(name)) = steps.get(at) { Some(name.clone()) } else { None };
        let value = |kind, name: &str| {
            let (module, declarations) = loaded?;
            let index = match kind {
                Kind::Variable => declarations.variables.get_index_of(name),
                Kind::Local => declarations.locals.get_index_of(name),
                _ => declarations.outputs.get_index_of(name),
            };
            Some(graph.node(module, kind, index?))
        };
        let resource = |mode, at: usize| {
            word(at).zip(word(at + 1)).map(|(type_name, name)| (Resource { mode, type_name, name }, &steps[at + 2..]))
        };
        let named = match (word(0).as_deref(), word(1)) {
            _ if steps.is_empty() => return self.about_module(module),
            (Some("var"), Some(name)) => value(Kind::Variable, &name).map(|id| (id, &steps[2..])),
            (Some("local"), Some(name)) => value(Kind::Local, &name).map(|id| (id, &steps[2..])),
            (Some("output"), Some(name))
                if self.module.is_root()
                    && self.tracer.planner.previous.outputs.contains_key(&name)
                    && value(Kind::Output, &name).is_none() =>
            {
                self.answer.chains = self.tracer.about_output(&name, &[]);
                return Ok(());
            }
            (Some("output"), Some(name)) => value(Kind::Output, &name).map(|id| (id, &steps[2..])),
            _ => None,
        };
        let resource = match word(0).as_deref() {
            Some("data") => resource(Mode::Data, 1),
            Some("ephemeral") => resource(Mode::Ephemeral, 1),
            Some("action") if Mode::Action.exists_in(config.dialect) => resource(Mode::Action, 1),
            Some("resource") => resource(Mode::Managed, 1),
            _ => resource(Mode::Managed, 0),
        };
        let resource = resource.filter(|(resource, _)| {
            loaded.is_some_and(|(_, module)| module.resources.contains_key(resource))
                || !self.stored(resource).is_empty()
        });
        let output = word(0).and_then(|name| value(Kind::Output, &name)).map(|id| (id, &steps[1..]));
        match (named, resource, output) {
            (None, Some((resource, rest)), _) => self.about_resource(resource, rest),
            (Some((id, path)), ..) | (.., Some((id, path))) => self.about_value(id, path),
            _ => match (module.ok().and_then(|module| graph.call_of(config, module)), word(0)) {
                (Some(call), Some(name)) if steps.len() == 1 && self.about_repetition(call, &name)? => Ok(()),
                _ => self.about_nothing(module, steps),
            },
        }
    }

    fn about_value(&mut self, id: NodeId, path: &[PathStep]) -> Result<(), Diagnostic> {
        let tracer = self.tracer;
        for frame in self.frames(id)?.into_iter().take(MOST_INSTANCES) {
            let (spot, value) = (Spot { path: path.to_vec(), ..Spot::new(frame, id) }, tracer.walk.get(frame, id));
            value.map(|value| self.check_path(&[value], path)).transpose()?;
            let node = &tracer.graph.nodes[id];
            let chains = match frame == FrameId::ROOT && node.kind == Kind::Output {
                true => tracer.about_output(&tracer.config.root().outputs[node.index].name.name, path),
                false => tracer.about_value(&spot),
            };
            self.add(chains, &tracer.name(&spot), value.map(|value| part(value, path)));
        }
        Ok(())
    }

    fn about_module(&mut self, module: Result<ModuleId, (ModuleId, Option<usize>)>) -> Result<(), Diagnostic> {
        let tracer = self.tracer;
        let is_inside = |change: &&Change| {
            change.address.module.0.len() >= self.module.0.len()
                && self.covers(&change.address.module)
                && change.action != Action::NoOp
        };
        let mut addresses: Vec<_> =
            tracer.planner.plan.changes.iter().filter(is_inside).map(|change| change.address.clone()).collect();
        addresses.dedup();
        let call = module.ok().and_then(|module| tracer.graph.call_of(tracer.config, module));
        if addresses.is_empty() {
            let Some(call) = call else { return self.about_nothing(module, &[]) };
            if !tracer.has_failed(call)
                && !tracer.walk.frames.iter().any(|frame| module == Ok(frame.module) && self.covers(&frame.address))
            {
                let has_key = self.module.0.last().is_some_and(|(_, key)| *key != InstanceKey::None);
                return if has_key { Err(self.absent()) } else { self.about_no_instances(call) };
            }
        }
        self.each_of(&addresses, &[])?;
        let inside = module.into_iter().flat_map(|module| tracer.graph.nodes_of(module));
        let failed = call.into_iter().chain(inside).find(|&id| tracer.has_failed(id));
        self.answer.chains.extend(failed.map(|id| tracer.chain("", &mut |_| Step::Failure(id))));
        if self.answer.chains.is_empty() {
            self.answer.remarks.push(format!("There is nothing to explain: nothing in `{}` changes.", self.text));
        }
        Ok(())
    }

    /// The address is in a module that could not be loaded, or names nothing.
    fn about_nothing(
        &mut self,
        module: Result<ModuleId, (ModuleId, Option<usize>)>,
        steps: &[PathStep],
    ) -> Result<(), Diagnostic> {
        let (tracer, config) = (self.tracer, self.tracer.config);
        if let Err((parent, Some(index))) = module {
            let (id, call) =
                (tracer.graph.node(parent, Kind::Call, index), &config.modules[parent].module.calls[index]);
            self.answer.chains.push(match config.modules[parent].children[index] {
                Child::Absent => tracer.single(
                    Some(call.header),
                    End::Limit,
                    format!("`{}` comes from `{}`, which is not in the workspace", self.text, call.source),
                ),
                _ => tracer.chain("", &mut |_| Step::Failure(id)),
            });
            return Ok(());
        }
        if steps.len() == 1 && self.module.is_root() {
            return Err(invalid(format!("`{}` is only the start of an address.", self.text)).hint(EXAMPLES));
        }
        let is_named = |from: &ResourceInstance| {
            self.text.strip_prefix(&from.to_string()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        if let Some((to, from)) = tracer.planner.moves.origins.iter().find(|(_, from)| is_named(from)) {
            let message = format!("`{from}` moves to `{to}`, which is its address in this plan");
            self.answer.chains.push(tracer.single(tracer.move_of(from), End::Written, message));
            return Ok(());
        }
        let names = tracer.graph.nodes.ids().map(|id| tracer.graph.name(config, id));
        let length =
            if matches!(steps.first().and_then(name_of), Some("data" | "ephemeral" | "action")) { 3 } else { 2 };
        let given = format!("{}{}", self.module.path(), path_text(&steps[..steps.len().min(length)]));
        let error = self.absent().suggest(given.trim_start_matches('.'), None, names);
        Err(if error.hints.is_empty() { error.hint(EXAMPLES) } else { error })
    }

    /// The instances of the module of `id` that are asked about. With none, the answer says why.
    fn frames(&mut self, id: NodeId) -> Result<Vec<FrameId>, Diagnostic> {
        let (tracer, all) = (self.tracer, self.tracer.walk.frames_for(id));
        let frames: Vec<_> =
            all.iter().copied().filter(|&frame| self.covers(&tracer.walk.frames[frame].address)).collect();
        match tracer.graph.call_of(tracer.config, tracer.graph.nodes[id].module) {
            _ if !frames.is_empty() => {}
            _ if tracer.has_failed(id) => self.answer.chains.push(tracer.chain("", &mut |_| Step::Failure(id))),
            Some(call) if all.is_empty() => self.about_no_instances(call)?,
            _ => return Err(self.absent()),
        }
        Ok(frames)
    }

    /// Whether `module` is one that is asked about, or lies in one. A step that either lacks is passed over.
    fn covers(&self, module: &ModuleInstance) -> bool {
        let mut steps = self.module.0.iter().zip(module.0.iter());
        steps.all(|(step, other)| step.0 == other.0 && (step.1 == InstanceKey::None || step.1 == other.1))
    }

    /// In the state, under the address that they have after moves.
    fn stored(&self, resource: &Resource) -> Vec<ResourceInstance> {
        let is_named = |stored: &&ResourceInstance| {
            stored.module.0.len() == self.module.0.len() && self.covers(&stored.module) && stored.resource == *resource
        };
        self.tracer.planner.previous.instances.keys().filter(is_named).cloned().collect()
    }

    /// Refuses a path that none of `values` has, as far as they are known and may be shown.
    fn check_path(&self, values: &[&Value], path: &[PathStep]) -> Result<(), Diagnostic> {
        let reach = |value: &Value| {
            let is_opaque = |candidate: &Value| {
                !candidate.is_known()
                    || !candidate.marks().is_empty()
                    || candidate.as_mapping().is_some_and(|mapping| mapping.unlisted().is_some())
            };
            let missing = (0..path.len()).find(|&at| value.at(&path[..=at]).is_none());
            missing.filter(|&at| !is_opaque(&part(value, &path[..at]))).unwrap_or(path.len())
        };
        let Some((at, value)) =
            values.iter().map(|value| (reach(value), value)).max_by_key(|(at, value)| (*at, !value.is_null()))
        else {
            return Ok(());
        };
        let Some(step) = path.get(at) else { return Ok(()) };
        let holder = part(value, &path[..at]);
        let error = Diagnostic::error(None, Code::NoSuchAttribute).detail(format!(
            "In `{}`, there is nothing at `{}`.",
            self.text,
            path_text(&path[at..=at])
        ));
        Err(error.suggest(
            name_of(step).unwrap_or_default(),
            None,
            holder.as_mapping().into_iter().flat_map(|mapping| mapping.keys().iter()),
        ))
    }

    fn add(&mut self, chains: Vec<Chain>, name: &str, value: Option<Value>) {
        if chains.is_empty() {
            let words =
                match value.map(|value| Chain::default().show_value(&value).filter(|shown| shown.starts_with('`'))) {
                    Some(Some(shown)) => format!("is {shown}, which is known and not sensitive"),
                    Some(None) => "is known and not sensitive".to_owned(),
                    None => "is left out of this plan".to_owned(),
                };
            self.answer.remarks.push(format!("There is nothing to explain: {name} {words}."));
        }
        self.answer.chains.extend(chains);
    }

    fn absent(&self) -> Diagnostic {
        Diagnostic::error(None, Code::NoSuchAddress)
            .detail(format!("Neither the configuration nor the state has `{}`.", self.text))
    }
}
