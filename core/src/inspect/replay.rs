//! Evaluates a site again, once for each of its instances, against the values that the plan left in its slots.
//!
//! Invariant: what an error or targeting kept from being planned reads as unknown, never as empty or as half done.

use std::rc::Rc;

use planpad_language::address::{InstanceKey, Reference};
use planpad_language::cause::Origin;
use planpad_language::config::Repetition;
use planpad_language::diagnostic::{Diagnostic, has_errors};
use planpad_language::eval::{self, Outcome, Phase, Probe, Scope, Sighting, Target};
use planpad_language::functions::Function;
use planpad_language::syntax::{Expr, Ident, Step, Traversal};
use planpad_language::value::{Type, Value};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::walk::{At, Each, FrameId, Status, Walk};

use super::sites::{Code, Repeat, Site};
use crate::analysis::Planned;

/// An inspection keeps no more values than this.
pub const MOST_VALUES: usize = 50_000;

/// One value, or the lack of one.
pub struct Seen {
    /// The address of the instance. Empty where there can be only one.
    pub instance: Rc<str>,
    /// `None` if there is no scope to evaluate it in.
    pub sighting: Option<Sighting>,
    pub absence: Option<Absence>,
    /// As [`Site::secret`].
    pub secret: Option<NodeId>,
    pub setting: Option<Rc<Setting>>,
}

/// What explaining a value needs.
pub struct Setting {
    pub frame: FrameId,
    pub each: Each,
    /// The block that `each` belongs to.
    pub owner: Option<NodeId>,
    pub whole: Rc<Expr>,
}

/// Why a block is evaluated for no real instance.
#[derive(Clone, Copy)]
pub enum Absence {
    /// This resource or call has none.
    None(Option<NodeId>),
    /// Its instances cannot be worked out.
    Unknown(Option<NodeId>),
}

/// Adds to `found` each value that `target` takes at `site`, up to [`MOST_VALUES`] in all.
pub fn replay(planned: &Planned, site: &Site, target: &Target, found: &mut Vec<Seen>) {
    let walk = planned.walk();
    let program = &walk.program;
    let mut add = |instance: String, absence, setting: Option<Rc<Setting>>, watch: &mut dyn FnMut(&mut Probe)| {
        let mut probe = Probe::new(target.clone(), MOST_VALUES.saturating_sub(found.len()));
        if found.len() < MOST_VALUES {
            watch(&mut probe);
        }
        let instance: Rc<str> = instance.into();
        let seen = |sighting| Seen {
            instance: instance.clone(),
            sighting,
            absence,
            secret: site.secret,
            setting: setting.clone(),
        };
        found.extend(probe.sightings.into_iter().map(Some).map(seen));
    };
    if let (Repeat::Constant, Code::Expression(expr)) = (site.repeat, &site.code) {
        return add(String::new(), None, None, &mut |probe| probe.watch(&program.cx, None, expr));
    }
    let frames: Vec<_> = walk.frames.ids().filter(|&frame| walk.frames[frame].module == site.module).collect();
    let whole = site.expression_at(target.span());
    let owner = site.node.filter(|&node| matches!(program.graph.nodes[node].kind, Kind::Resource | Kind::Call));
    for &frame in &frames {
        let (instances, absence) = instances(planned, site, frame);
        let variable = site.node.filter(|_| site.repeat == Repeat::Validation).map(|node| {
            let value = walk.unvalidated(node, frame, &mut Vec::new()).map(|(value, ..)| value);
            (node, value.unwrap_or_else(|| unplanned(walk, node)))
        });
        for each in &instances {
            let self_object = site
                .node
                .filter(|_| site.repeat == Repeat::Objects)
                .map(|node| (node, object(walk, frame, node, each)));
            let at = At {
                each: Some(each),
                self_object: self_object.as_ref().map(|(node, value)| (*node, value)),
                variable: variable.as_ref().map(|(node, value)| (*node, value)),
                ..walk.at(frame)
            };
            let scope = Slots { at, planned };
            let setting = |whole| Rc::new(Setting { frame, each: each.clone(), owner, whole });
            add(address(walk, site, frame, each, whole.is_none()), absence, whole.clone().map(setting), &mut |probe| {
                match &site.code {
                    Code::Expression(expr) => probe.watch(&program.cx, Some(&scope), expr),
                    Code::Body(decoder) => probe.watch_body(&program.cx, &scope, decoder),
                    Code::OwnBody(decoder) => probe.watch_body(&program.cx, &scope, decoder),
                    Code::Name => {
                        let slot = |node| walk.get(frame, node).cloned().unwrap_or_else(|| unplanned(walk, node));
                        let value = at.self_object.map(|(_, value)| value.clone()).or(site.node.map(slot));
                        probe.sightings.extend(value.map(|value| Outcome::Value(value).into()));
                    }
                }
            });
        }
    }
    if frames.is_empty() {
        let instance = program.config.modules[site.module].path.to_string().into();
        found.push(Seen {
            instance,
            sighting: None,
            absence: Some(no_frames(walk, site)),
            secret: None,
            setting: None,
        });
    }
}

/// A scope in which whatever the plan did not finish is unknown.
struct Slots<'w> {
    at: At<'w>,
    planned: &'w Planned,
}

impl Slots<'_> {
    /// The node that keeps `reference` from having the value of a whole plan, which would be `value`.
    fn gap(&self, reference: &Reference, value: &Value) -> Option<NodeId> {
        let (walk, frame) = (self.at.walk, self.at.frame);
        let (graph, config) = (&walk.program.graph, &walk.program.config);
        let id = graph.target(config, walk.frames[frame].module, reference)?;
        let node = &graph.nodes[id];
        let call = match node.kind {
            Kind::Output => graph.call_of(config, node.module),
            Kind::Call | Kind::CallEnd => Some(graph.node(node.module, Kind::Call, node.index)),
            _ => None,
        };
        if let Some(call) = call.filter(|&call| walk.status[call] != Status::Done) {
            return Some(call);
        }
        let origin = || value.cause().and_then(|cause| walk.program.cx.causes.root(cause));
        let lacks_instances = || {
            let expected = self.planned.planner.as_ref().and_then(|planner| planner.expansions.get(&(id, frame)));
            graph.block(config, id).repetition.is_keyed() && expected.map(Vec::len) != Some(value.children().len())
        };
        let is_partial = || node.kind == Kind::Resource && lacks_instances();
        (walk.status[id] != Status::Done && (is_partial() || matches!(origin(), Some((Origin::NotPlanned, _)))))
            .then_some(id)
    }
}

impl Scope for Slots<'_> {
    fn phase(&self) -> Phase {
        self.at.phase
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let (value, steps) = self.at.resolve(traversal, diagnostics);
        match Reference::parse(traversal).ok().and_then(|reference| self.gap(&reference, &value)) {
            Some(node) => (unplanned(self.at.walk, node).marked(value.marks()), &[]),
            None => (value, steps),
        }
    }

    fn provider_function(&self, name: &Ident, call: &mut dyn FnMut(&Function)) -> Result<(), Diagnostic> {
        self.at.provider_function(name, call)
    }
}

/// Its origin is the header of `node`, whose status says the rest.
fn unplanned(walk: &Walk, node: NodeId) -> Value {
    let program = &walk.program;
    let cause = program.cx.causes.origin(Origin::NotPlanned, program.graph.header(&program.config, node));
    Value::unknown_because(Type::Dynamic, cause)
}

/// The planned value of one instance of the resource `node`.
fn object(walk: &Walk, frame: FrameId, node: NodeId, each: &Each) -> Value {
    let found = walk.get(frame, node).and_then(|all| match &each.key {
        InstanceKey::None => Some(all).filter(|_| each.index.is_none() && each.name.is_none()),
        InstanceKey::Index(at) => all.children().get(*at),
        InstanceKey::Name(name) => all.get(name),
    });
    found.cloned().unwrap_or_else(|| unplanned(walk, node))
}

/// Where there are none, or they are not known, one stands in for them.
fn instances(planned: &Planned, site: &Site, frame: FrameId) -> (Vec<Each>, Option<Absence>) {
    let walk = planned.walk();
    let (program, cx) = (&walk.program, &walk.program.cx);
    let module = &program.config.modules[site.module].module;
    let for_each = |expr: &Option<_>| expr.clone().map_or(Repetition::Single, Repetition::ForEach);
    let repetition = match (site.repeat, site.node.map(|node| &program.graph.nodes[node])) {
        (Repeat::Import(at), _) => for_each(&module.imports[at].for_each),
        (Repeat::Instances | Repeat::Objects, Some(node)) => match node.kind {
            Kind::Resource => module.resources[node.index].repetition.clone(),
            Kind::Call => module.calls[node.index].repetition.clone(),
            Kind::Provider => for_each(&module.providers[node.index].for_each),
            _ => Repetition::Single,
        },
        _ => Repetition::Single,
    };
    let Some(expr) = repetition.expression() else { return (vec![Each::default()], None) };
    let mut errors = Vec::new();
    let value = eval::evaluate(cx, &Slots { at: walk.at(frame), planned }, expr, &mut errors);
    let instances: Option<Vec<Each>> = match repetition {
        _ if has_errors(&errors) => None,
        Repetition::Count(_) => (eval::count_of(cx, &value, expr.span).ok())
            .filter(|count| *count <= planpad_language::limits::INSTANCES)
            .map(|count| (0..count).map(|index| Each::of_key(InstanceKey::Index(index))).collect()),
        Repetition::ForEach(_) => eval::for_each_entries(cx, &value, expr.span, site.node.is_none())
            .ok()
            .map(|entries| entries.into_iter().map(Each::of_entry).collect()),
        _ => eval::is_enabled(cx, &value, expr.span).ok().map(|is_on| is_on.then(Each::default).into_iter().collect()),
    };
    let absence = match instances {
        Some(instances) if !instances.is_empty() => return (instances, None),
        Some(_) => Absence::None(site.node),
        None => Absence::Unknown(site.node),
    };
    let unknown = |ty| Some(Value::unknown_because(ty, cx.causes.origin(Origin::NotPlanned, None)));
    let stand_in = match repetition {
        Repetition::Count(_) => Each { index: unknown(Type::Number), ..Each::default() },
        Repetition::ForEach(_) => {
            Each { name: unknown(Type::String), value: unknown(Type::Dynamic), ..Each::default() }
        }
        _ => Each::default(),
    };
    (vec![stand_in], Some(absence))
}

/// Blames the outermost call that gives no instance.
fn no_frames(walk: &Walk, site: &Site) -> Absence {
    let (graph, config) = (&walk.program.graph, &walk.program.config);
    let calls = std::iter::successors(graph.call_of(config, site.module), |&call| {
        graph.call_of(config, graph.nodes[call].module)
    });
    let call = calls.into_iter().find(|&call| !walk.frames_for(call).is_empty());
    if call.is_some_and(|call| walk.status[call] == Status::Done) {
        Absence::None(call)
    } else {
        Absence::Unknown(call)
    }
}

fn address(walk: &Walk, site: &Site, frame: FrameId, each: &Each, is_elsewhere: bool) -> String {
    let (module, program) = (&walk.frames[frame].address, &walk.program);
    let is_repeated = matches!(site.repeat, Repeat::Instances | Repeat::Objects);
    // In a template, only the caller tells one value from another.
    let is_called = is_elsewhere && !matches!(site.code, Code::Name);
    match site.node.filter(|_| is_repeated || is_called) {
        Some(node) => module.qualify(format!("{}{}", program.graph.describe(&program.config, node).0, each.key)),
        None if each.key != InstanceKey::None => format!("import{}", each.key),
        None => module.to_string(),
    }
}
