//! Works out from their uses what values must be like that the configuration does not give, and makes such values up.
//!
//! Each argument wants something of its expression. `flow` and `calls` hand that on to the references inside, and
//! `sample` builds a value for what one name has gathered.
//!
//! Invariant: what it finds is only a guess. Whoever uses it says that the value is made up.

mod calls;
mod flow;
mod names;
mod sample;
mod want;

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::{Child, Condition, ModuleCall, ModuleId, Repetition, ResourceBlock};
use planpad_language::eval::iterator_of;
use planpad_language::provider::Remarks;
use planpad_language::schema::Block;
use planpad_language::syntax::{self, Body, Expr, Ident, Traversal};
use rustc_hash::FxHashMap;
pub use sample::{Knob, Sampler, Settings};
pub use want::{Encoding, Form, Want};

use self::flow::Flow;
use crate::graph::{Kind, NodeId};
use crate::program::Program;

/// Wants that one search may copy. Past that it learns nothing more, so that no configuration makes it slow.
const ROOM: usize = 300_000;

/// What one module asks of the names that it uses.
#[derive(Default)]
pub struct Uses {
    /// By address, such as `var.a` or `data.b.c`, each with one of the references to it.
    pub names: BTreeMap<Rc<str>, (Want, Traversal)>,
    /// Of the contents of files, by the end of the path, as far as that is written out.
    pub files: BTreeMap<Rc<str>, Want>,
}

/// Finds the uses of a program's modules, each once.
pub struct Finder<'p> {
    program: &'p Program,
    /// Whether what a called module does with its variables counts for the arguments of the call.
    follows_calls: bool,
    found: FxHashMap<Rc<str>, Rc<Uses>>,
    room: usize,
}

impl Uses {
    /// What is asked of the name at `address`.
    pub fn of(&self, address: &str) -> Option<&Want> {
        self.names.get(address).map(|(want, _)| want)
    }
}

impl<'p> Finder<'p> {
    /// Without `follows_calls` it is quicker, and finds the same names with fewer hints.
    pub fn new(program: &'p Program, follows_calls: bool) -> Finder<'p> {
        Finder { program, follows_calls, found: FxHashMap::default(), room: ROOM }
    }

    /// It recurses once for each level of module calls.
    pub fn uses(&mut self, id: ModuleId) -> Rc<Uses> {
        let Program { config, graph, registry, .. } = self.program;
        let (node, module) = (&config.modules[id], &config.modules[id].module);
        if let Some(known) = self.found.get(&module.folder) {
            return known.clone();
        }
        let mut called = Vec::new();
        for child in &node.children {
            called.push(match *child {
                Child::Loaded(child) => Some((child, self.follows_calls.then(|| self.uses(child)))),
                _ => None,
            });
        }
        let mut flow = Flow::new(self.program, module, &mut self.room);
        for variable in module.variables.values() {
            flow.conditions(&variable.validations);
        }
        for at in 0..module.resources.len() {
            flow.resource(graph.node(id, Kind::Resource, at), &module.resources[at]);
        }
        for (call, called) in module.calls.values().zip(called) {
            flow.module_call(call, called);
        }
        for (name, block) in &module.providers {
            let schema = registry.find(&module.provider_source(&name.local_name)).map(|found| found.config_schema());
            let base = Want { provider: Some(name.local_name.clone()), ..Want::at(block.header, Form::Any) };
            flow.body(&block.body, schema.as_ref().map(|schema| &schema.block), &base, &|_| Remarks::default());
        }
        for output in module.outputs.values() {
            flow.plain(&output.value, Form::Any);
            flow.conditions(&output.preconditions);
            flow.mentions(&output.depends_on);
        }
        module.checks.values().for_each(|check| flow.conditions(&check.asserts));
        for import in &module.imports {
            flow.repeated(import.for_each.as_deref(), |flow| flow.plain(&import.id, Form::Text));
        }
        // A local value is taken after all that use it.
        let is_own_local = |node: &&NodeId| graph.nodes[**node].module == id && graph.nodes[**node].kind == Kind::Local;
        for local in graph.order.iter().rev().filter(is_own_local) {
            let attribute = &module.locals[graph.nodes[*local].index].attribute;
            let mut want = flow.uses.of(&format!("local.{}", attribute.name.name)).cloned().unwrap_or_default();
            want.add(&Want::at(attribute.span, Form::Any));
            flow.push(&attribute.value, &want);
        }
        let uses = Rc::new(flow.uses);
        self.found.insert(module.folder.clone(), uses.clone());
        uses
    }
}

impl Flow<'_> {
    fn plain(&mut self, expr: &Expr, form: Form) {
        self.push(expr, &Want::at(expr.span, form));
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        for rule in conditions {
            let places = vec![rule.condition.span, rule.header];
            self.push(&rule.condition, &Want { form: Form::Bool, must_hold: true, places, ..Want::default() });
            self.plain(&rule.error_message, Form::Text);
        }
    }

    fn mentions(&mut self, traversals: &[Traversal]) {
        traversals.iter().for_each(|traversal| self.reference(traversal, Want::default()));
    }

    /// Takes what `inside` asks of `each.value` for the elements of `for_each`.
    fn repeated(&mut self, for_each: Option<&Expr>, inside: impl FnOnce(&mut Self)) {
        let Some(collection) = for_each else { return inside(self) };
        let each = self.with_names(&["each".into()], inside).remove(0);
        let mut want = each.of_member("value").each_in(Form::Map);
        want.places.push(collection.span);
        self.push(collection, &want);
    }

    fn instances(&mut self, repetition: &Repetition, inside: impl FnOnce(&mut Self)) {
        match repetition {
            Repetition::ForEach(collection) => return self.repeated(Some(collection), inside),
            Repetition::Count(count) => self.push(count, &Want::at(count.span, Form::Number).named("count")),
            Repetition::Enabled(condition) => self.plain(condition, Form::Bool),
            Repetition::Single => {}
        }
        inside(self);
    }

    fn resource(&mut self, id: NodeId, block: &ResourceBlock) {
        let binding = self.program.graph.binding(id);
        let base = Want { provider: Some(block.provider.name.local_name.clone()), ..Want::at(block.header, Form::Any) };
        let (mode, type_name) = (block.address.mode, &block.address.type_name);
        let remarks = |path: &[&str]| {
            binding.provider.as_ref().map(|provider| provider.remarks(mode, type_name, path)).unwrap_or_default()
        };
        self.mentions(&block.depends_on);
        self.instances(&block.repetition, |flow| {
            flow.body(&block.body, Some(&binding.schema.block), &base, &remarks);
            flow.conditions(&block.preconditions);
            let own = flow.with_names(&["self".into()], |flow| flow.conditions(&block.postconditions)).remove(0);
            flow.of_itself(block, own);
            let steps = block.provisioners.iter();
            let connections = steps.clone().flat_map(|step| &step.connection).chain(&block.connection);
            for body in steps.map(|step| &step.body).chain(connections.map(|connection| &connection.body)) {
                flow.body(body, None, &base, &|_| Remarks::default());
            }
        });
    }

    /// What a data source's postconditions ask of `self` is asked of its answer.
    fn of_itself(&mut self, block: &ResourceBlock, own: Want) {
        if block.address.mode != Mode::Data || own.members.is_empty() {
            return;
        }
        let written = Traversal { root: Ident { name: "self".into(), span: block.header }, steps: Vec::new() };
        let (asked, _) = self.uses.names.entry(block.address.to_string().into()).or_insert((Want::default(), written));
        asked.add(&if block.repetition.is_keyed() { own.each_in(Form::Collection) } else { own });
    }

    fn module_call(&mut self, call: &ModuleCall, called: Option<(ModuleId, Option<Rc<Uses>>)>) {
        let config = &self.program.config;
        self.mentions(&call.depends_on);
        self.instances(&call.repetition, |flow| {
            for argument in &call.arguments {
                let name = &argument.name.name;
                let mut want = Want::at(argument.span, Form::Any).named(name);
                if let Some((id, uses)) = &called {
                    if let Some(variable) = config.modules[*id].module.variables.get(name) {
                        want = want.typed(&variable.constraint.ty);
                        want.places.push(variable.header);
                    }
                    uses.iter().filter_map(|uses| uses.of(&format!("var.{name}"))).for_each(|inner| want.add(inner));
                }
                flow.push(&argument.value, &want);
            }
        });
    }

    /// `base` holds what is the same for all arguments. `remarks` takes the names down to an argument.
    fn body(&mut self, body: &Body, schema: Option<&Block>, base: &Want, remarks: &dyn Fn(&[&str]) -> Remarks) {
        // What the content of each `dynamic` block asks of its iterator, by the block's place.
        let mut asked: BTreeMap<_, Want> = BTreeMap::new();
        let mut collections = Vec::new();
        body.each_expression(&mut |argument, blocks| {
            let iterators: Vec<_> = blocks.iter().filter_map(|block| Some((block.span, iterator_of(block)?))).collect();
            if blocks.last().is_some_and(|block| &*block.kind.name == "dynamic") {
                return collections.extend((&*argument.name.name == "for_each").then(|| (argument.clone(), iterators)));
            }
            let mut path: Vec<&str> = blocks.iter().filter_map(|block| name_in_schema(block)).collect();
            let inner = schema.and_then(|top| path.iter().try_fold(top, |block, name| Some(block.nested(name)?.1)));
            let mut want = base.clone().named(&argument.name.name);
            want.places.push(argument.span);
            if let Some(attribute) = inner.and_then(|block| block.attribute(&argument.name.name)) {
                path.push(&argument.name.name);
                let Remarks { allowed: choices, example, .. } = remarks(&path);
                want = Want { choices, examples: example.into_iter().collect(), ..want }.typed(&attribute.ty);
            }
            self.push_under(&iterators, &argument.value, &want, &mut asked);
        });
        // An inner block's collection may come from an outer block's iterator, so the inner ones go first.
        for (argument, mut iterators) in collections.into_iter().rev() {
            let own = iterators.pop().and_then(|(place, _)| asked.remove(&place)).unwrap_or_default();
            let mut want = own.of_member("value").each_in(Form::Collection);
            want.places.push(argument.span);
            self.push_under(&iterators, &argument.value, &want, &mut asked);
        }
    }

    fn push_under<K: Ord + Copy>(
        &mut self,
        names: &[(K, Rc<str>)],
        expr: &Expr,
        want: &Want,
        to: &mut BTreeMap<K, Want>,
    ) {
        let bound: Vec<_> = names.iter().map(|(_, name)| name.clone()).collect();
        for ((key, _), found) in names.iter().zip(self.with_names(&bound, |flow| flow.push(expr, want))) {
            to.entry(*key).or_default().add(&found);
        }
    }
}

/// A `dynamic` block is named by its label, and its `content` adds no level.
fn name_in_schema(block: &syntax::Block) -> Option<&str> {
    match &*block.kind.name {
        "dynamic" => Some(&block.labels.first()?.name),
        "content" => None,
        kind => Some(kind),
    }
}
