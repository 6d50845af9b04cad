//! Stands between the engine and providers: keeps remote objects in the cloud, and plays its failures.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::keys::{Keys, stored_objects};
use super::{Attributes, Cloud, IDENTITIES, INVALID_OBJECT, Object, Operation, identity};
use crate::address::{ConfigResource, Mode, ResourceInstance};
use crate::diagnostic::{Code, Severity};
use crate::provider::{
    ApplyRequest, Culprit, Effect, Filed, Problem, Provider, Registry, Reply, Sparse, Target, World,
};
use crate::schema::{Schema, edit_attributes};
use crate::source::Files;
use crate::state::State;
use crate::value::{Mismatch, PathStep, Type, Value, json};

/// Everything outside the engine.
#[derive(Clone)]
pub struct Remote {
    pub world: World,
    pub cloud: Cloud,
    /// What each refusal of this command was about, by the address of the instance that met it.
    pub missing: BTreeMap<String, Rc<Culprit>>,
    /// What the cloud's file must hold from now on, once [`Remote::save`] has found a change.
    pub saved: Option<Rc<Cloud>>,
    seed: u64,
    /// The cloud as it was given or first assumed, to tell whether it must be written.
    original: Cloud,
    /// The cloud's objects were only taken to be those of the state.
    is_assumed: bool,
    keys: Keys,
    /// The addresses of the data sources that have found what they asked for.
    found: BTreeSet<String>,
    /// What providers have made of objects that were written by hand, by type and key. It is stored with the state.
    completed: RefCell<BTreeMap<(Rc<str>, String), Value>>,
}

/// One resource instance and what serves it.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub address: &'a ResourceInstance,
    /// `None` where we have no mock. Its objects then live in the cloud just as they are written.
    pub provider: Option<&'a Rc<dyn Provider>>,
    pub provider_config: &'a Value,
    pub schema: &'a Schema,
}

impl<'a> Handle<'a> {
    /// The part of the handle that a provider is told about.
    pub fn target(&self) -> Target<'a> {
        Target { type_name: &self.address.resource.type_name, provider_config: self.provider_config }
    }

    fn is_remote(&self) -> bool {
        self.provider.is_none_or(|provider| provider.is_remote())
    }
}

impl Remote {
    /// Keeps a copy of `cloud` as it was at the start, to compare with later.
    pub fn new(mut world: World, cloud: Cloud, seed: u64) -> Remote {
        world.cloud = Rc::new(cloud.inventory());
        let (missing, saved, is_assumed, keys, found, completed) = Default::default();
        Remote { world, original: cloud.clone(), cloud, missing, saved, seed, is_assumed, keys, found, completed }
    }

    /// Whether the data source at `address` was answered by objects of the cloud, with nothing made up.
    pub fn has_found(&self, address: &str) -> bool {
        self.found.contains(address)
    }

    /// Says which resources the next requests have waited for. Only their types count as made by this apply.
    pub fn wait_for(&mut self, resources: &[ConfigResource]) {
        let managed = resources.iter().map(|other| &other.resource).filter(|other| other.mode == Mode::Managed);
        Rc::make_mut(&mut self.world.cloud).await_types(managed.map(|other| &other.type_name));
    }

    /// Has later requests accept these made-up values wherever they must name an object.
    pub fn accept_as_ids(&mut self, values: &[Value]) {
        if !values.is_empty() {
            Rc::make_mut(&mut self.world.cloud).carry_out(values.iter().cloned().map(Effect::Answer).collect());
        }
    }

    /// Spells out a cloud that was only taken to match `state`, before anything looks in it or changes it.
    pub fn assume(&mut self, state: &State, registry: &dyn Registry) {
        if self.cloud.objects.is_some() {
            return;
        }
        self.pair_with(state, registry);
        self.cloud.objects = Some(Default::default());
        let mut keys = Keys::default();
        for object in stored_objects(state, registry) {
            keys.add(&mut self.cloud, &object.address.resource.type_name, object.value);
        }
        (self.original.objects, self.is_assumed) = (self.cloud.objects.clone(), true);
        self.original.emptied.clone_from(&self.cloud.emptied);
        self.pair_with(state, registry);
    }

    /// Finds the objects of `state` in the cloud. Until the next call, only those can be read, updated or deleted.
    pub fn pair_with(&mut self, state: &State, registry: &dyn Registry) {
        if self.cloud.objects.is_some() {
            self.keys = Keys::pair(&mut self.cloud, stored_objects(state, registry));
            return;
        }
        // These can be found, but none was made here, so they say nothing about what else exists.
        let inventory = Rc::make_mut(&mut self.world.cloud);
        inventory.clear_objects();
        for object in stored_objects(state, registry) {
            inventory.insert(&object.address.resource.type_name, object.value.unmarked_deep());
        }
    }

    /// Where the cloud has or had `object`, which the state has at `address`. `None` if it has no id.
    pub fn key_of(&self, address: &ResourceInstance, object: &Value) -> Option<String> {
        self.keys.of(address, object).or_else(|| identity(object).map(str::to_owned))
    }

    /// Puts into the cloud what reads and imports have added to objects that were written by hand.
    pub fn store_completed(&mut self) {
        for ((type_name, key), object) in self.completed.take() {
            let inventory = Rc::make_mut(&mut self.world.cloud);
            inventory.remove(&type_name, &object);
            inventory.insert(&type_name, object.clone());
            inventory.forget(&type_name, &key);
            // An invented object that is imported may have been known by something other than its id.
            let id = identity(&object).filter(|_| self.cloud.forget(&type_name, &key)).map(str::to_owned);
            self.cloud.of_type_mut(&type_name).insert(id.unwrap_or(key), Object::of(&object));
        }
    }

    /// Ends a command, and sets [`Remote::saved`] if the cloud has changed.
    pub fn save(&mut self) {
        self.store_completed();
        self.keys.drop_needless_numbers(&mut self.cloud);
        Rc::make_mut(&mut self.world.cloud).finish_command();
        if self.cloud != self.original {
            // A cloud that follows the state goes on doing so until its objects change.
            let follows_state = self.is_assumed && self.cloud.objects == self.original.objects;
            let mut saved = self.cloud.clone();
            saved.objects.take_if(|_| follows_state);
            self.saved = Some(Rc::new(saved));
        }
    }

    /// The object as it is now, or null if it is gone. `prior` has no marks.
    pub fn read(&self, at: Handle, prior: &Value) -> Reply<Value> {
        if identity(prior).is_none() || !at.is_remote() || self.cloud.objects.is_none() {
            return at
                .provider
                .map_or(Reply::ok(prior.clone()), |provider| provider.read(at.target(), &self.world, prior));
        }
        let key = self.keys.of(at.address, prior);
        let Some((attributes, key)) = key.and_then(|key| Some((self.cloud.get(at.target().type_name, &key)?, key)))
        else {
            return Reply::ok(Value::null(prior.ty()));
        };
        let Some(provider) = at.provider else { return without_schema(at, prior, attributes).into() };
        let found = match attributes.read(at.schema.block.ty()) {
            Ok(found) => found,
            Err(mismatch) => return Reply::failed(misfit(at, &mismatch)),
        };
        let whole = provider.complete_refreshed(at.target(), prior, &found);
        provider.reconcile(at.target(), prior, self.keep_completed(at, key, &found, whole))
    }

    /// The object with this id, or null if there is none. `config` is that of the block that takes it, without marks.
    pub fn import(&self, at: Handle, id: &str, config: Option<&Value>) -> Reply<Value> {
        let Some(provider) = at.provider.filter(|_| !at.is_remote()) else {
            return self.import_from_cloud(at, id, config).unwrap_or_else(Reply::failed);
        };
        let stub = provider.import(at.target(), &self.world, id);
        match &stub.value {
            Some(value) if !stub.has_errors() => self.read(at, value).with(stub.problems),
            _ => stub,
        }
    }

    /// Reads a data source or opens an ephemeral resource of a provider that we have a mock of.
    pub fn query(&mut self, at: Handle, provider: &dyn Provider, config: &Value) -> Reply<Value> {
        let address = at.address.to_string();
        self.world.reseed(self.seed, &address);
        let mode = at.address.resource.mode;
        let mut reply = provider.query(at.target(), mode, &mut self.world, config);
        self.cloud.follow(Rc::make_mut(&mut self.world.cloud));
        let edits =
            self.cloud.data.get(&address).or_else(|| self.cloud.data.get(&at.address.config_resource().to_string()));
        let edits = edits.filter(|_| provider.invents(mode, &at.address.resource.type_name));
        if edits.is_some() && reply.has_errors() {
            // The user has said what the answer is, so the objects cannot refute it.
            let objects = std::mem::take(&mut self.world.cloud);
            reply = provider.query(at.target(), mode, &mut self.world, config);
            self.world.cloud = objects;
        } else if provider.is_remote()
            && !reply.problems.iter().any(|problem| problem.headline.code == Code::InventedData)
        {
            self.found.insert(address.clone());
        }
        let Some((invented, edits)) = reply.value.as_ref().zip(edits) else { return reply };
        if let Some(stray) = edits.strays(at.schema.block.ty()).first() {
            let detail = format!("In the cloud's data for `{address}`, {}", stray.complaint(at.target().type_name));
            return Reply::failed(Problem::error(INVALID_OBJECT, detail));
        }
        let edited = edits.read(at.schema.block.ty()).map_err(|mismatch| misfit(at, &mismatch)).map(|given| {
            let replacement = |name: &str| given.get(name).filter(|value| value.is_known()).map(Value::unknown_as_null);
            provider.amend(at.target(), invented, edit_attributes(invented, |name, _| replacement(name)))
        });
        // The advice was that nobody has said what the answer is.
        reply.problems.retain(|problem| problem.severity != Severity::Advice);
        Reply::from(edited).with(reply.problems)
    }

    /// `salt` sets this apply apart from earlier ones, so that a replacement gets a new id.
    pub fn apply(&mut self, at: Handle, operation: Operation, request: ApplyRequest, salt: u64) -> Reply<Value> {
        let address = at.address.to_string();
        let planned =
            self.cloud.failures.iter().position(|failure| failure.action == operation && failure.address == address);
        let failure = planned.map(|position| self.cloud.failures.remove(position));
        let refusal = || {
            Problem::error(
                Code::SimulatedFailure,
                format!("The pretend cloud was told to fail this operation on `{address}`, once."),
            )
        };
        if failure.as_ref().is_some_and(|failure| !failure.partial || operation != Operation::Create) {
            return Reply::failed(refusal());
        }
        // Root modules share the cloud, and two of them may well use the same address.
        let owner = self.world.files.root.outward(&address);
        self.world.reseed(self.seed, &format!("{owner} {salt}"));
        let reply = match at.provider {
            Some(provider) => provider.apply(at.target(), &mut self.world, request),
            None if request.planned.get("id").is_some_and(|id| !id.is_known()) => {
                let id = Value::string(format!("{}{:08x}", super::INVENTED_ID, self.world.random() as u32));
                Reply::ok(request.planned.clone().with_attribute("id", id).unknown_as_null())
            }
            None => Reply::ok(request.planned.unknown_as_null()),
        };
        let held = self.cloud.follow(Rc::make_mut(&mut self.world.cloud));
        if let Some(value) =
            reply.value.as_ref().filter(|value| at.is_remote() && !(value.is_null() && reply.has_errors()))
        {
            self.store(at, request.prior, held.as_ref().unwrap_or(value));
        }
        reply.with(failure.map(|_| refusal()))
    }

    /// Puts `object` in place of `prior`. Either can be null.
    fn store(&mut self, at: Handle, prior: &Value, object: &Value) {
        let type_name = &at.address.resource.type_name;
        let inventory = Rc::make_mut(&mut self.world.cloud);
        inventory.remove(type_name, prior);
        if let Some(id) = identity(object) {
            inventory.insert(type_name, object.clone());
            inventory.note_made(type_name);
            // Something named it before it was made.
            if self.cloud.forget(type_name, id) {
                inventory.forget(type_name, id);
            }
        }
        if let Some((key, id)) = self.keys.of(at.address, prior).zip(identity(prior)) {
            if identity(object) == Some(id) {
                self.cloud.of_type_mut(type_name).insert(key, Object::of(object));
                return;
            }
            self.keys.remove(&mut self.cloud, type_name, &key, id);
        }
        self.keys.add(&mut self.cloud, type_name, object);
    }

    fn import_from_cloud(&self, at: Handle, id: &str, config: Option<&Value>) -> Result<Reply<Value>, Problem> {
        let Some((key, attributes)) = self.find(at, id)? else {
            return Ok(Reply::ok(Value::null(Type::Dynamic)));
        };
        let Some(provider) = at.provider else {
            return Ok(without_schema(at, &Value::object([("id", Value::string(key))]), attributes).into());
        };
        let found = attributes.read(at.schema.block.ty()).map_err(|mismatch| misfit(at, &mismatch))?;
        let holder = IDENTITIES.into_iter().find(|name| at.schema.block.ty().attribute(name) == Some(&Type::String));
        let named = match holder.filter(|name| found.get(name).and_then(Value::as_str).is_none()) {
            Some(name) => found.clone().with_attribute(name, Value::string(key)),
            None => found.clone(),
        };
        // What is made up depends on the object alone, so that every plan makes up the same.
        let mut world = World::new(Files::default(), self.seed, self.world.now.clone());
        world.reseed(self.seed, &format!("{} {key}", at.target().type_name));
        let whole = provider.complete_imported(at.target(), &world, Sparse { found: &named, config });
        let whole = self.keep_completed(at, key.clone(), &found, whole);
        Ok(provider.reconcile(at.target(), &at.schema.block.empty_value(), whole))
    }

    /// The key and the attributes of the object that an import of `id` means.
    fn find(&self, at: Handle, id: &str) -> Result<Option<(&String, &Object)>, Problem> {
        let type_name = at.target().type_name;
        let invented = self.cloud.invented.get(type_name).and_then(|objects| objects.get_key_value(id));
        let Some(objects) = self.cloud.objects.as_ref().and_then(|all| all.get(type_name)) else { return Ok(invented) };
        let mut keys = self.keys.for_import(objects, type_name, id);
        if let Some(provider) = at.provider.filter(|_| keys.is_empty()) {
            let is_meant = |object: &Object| {
                provider.import_ids(at.target(), object.plain()).iter().any(|import_id| import_id == id)
            };
            keys.extend(objects.iter().filter(|(_, attributes)| is_meant(attributes)).map(|(key, _)| key));
        }
        let Some(&first) = keys.first() else { return Ok(invented) };
        if let Some(other) = keys.iter().find(|key| objects.get(**key) != objects.get(first)) {
            let detail = format!(
                "The pretend cloud has {} `{type_name}` objects with the id `{id}`. Import one by its key, such as `{first}` or `{other}`.",
                keys.len()
            );
            return Err(Problem::error(Code::AmbiguousImportId, detail));
        }
        Ok(objects.get_key_value(first))
    }

    /// Gives `whole`, and has it stored if it is more than the cloud was `found` to hold.
    fn keep_completed(&self, at: Handle, key: String, found: &Value, whole: Value) -> Value {
        let whole = at.schema.block.without_write_only(&whole);
        if !whole.same(found) {
            self.completed.borrow_mut().insert((at.address.resource.type_name.clone(), key), whole.clone());
        }
        whole
    }
}

/// The cloud's attributes as they are written. Of those that only `prior` has, all but the id are null.
fn without_schema(at: Handle, prior: &Value, attributes: &Attributes) -> Result<Value, Problem> {
    let mut members = Vec::new();
    for (name, value) in prior.as_mapping().into_iter().flat_map(|mapping| mapping.iter()) {
        members.push((name.clone(), if &**name == "id" { value.clone() } else { Value::null(Type::Dynamic) }));
    }
    for (name, json) in attributes {
        let name: Rc<str> = name.as_str().into();
        let value = json::read_untyped(json).map_err(|error| error.inside(PathStep::Attribute(name.clone())));
        members.push((name, value.map_err(|mismatch| misfit(at, &mismatch))?));
    }
    Ok(Value::object(members))
}

fn misfit(at: Handle, mismatch: &Mismatch) -> Problem {
    Problem::error(INVALID_OBJECT, format!("What the cloud holds for `{}` does not fit: {mismatch}.", at.address))
}
