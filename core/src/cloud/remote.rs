//! Stands between the engine and providers: keeps remote objects in the cloud, and plays its failures.

use std::rc::Rc;

use super::{Attributes, CLOUD_FILE, Cloud, IDENTITIES, Operation, identity};
use crate::address::{Mode, ResourceInstance};
use crate::diagnostic::{Severity, closest};
use crate::provider::{ApplyRequest, Problem, Provider, Registry, Reply, Target, World};
use crate::schema::{Schema, Trust, edit_attributes};
use crate::state::State;
use crate::value::json::{self, Json};
use crate::value::{Type, Value, convert};

/// Everything outside the engine.
#[derive(Clone)]
pub struct Remote {
    pub world: World,
    pub cloud: Cloud,
    seed: u64,
    /// The cloud as it was given or first assumed, to tell whether it must be written.
    original: Cloud,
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
    pub fn target(&self) -> Target<'a> {
        Target { type_name: &self.address.resource.type_name, provider_config: self.provider_config }
    }

    fn is_remote(&self) -> bool {
        self.provider.is_none_or(|provider| provider.is_remote())
    }
}

impl Remote {
    pub fn new(world: World, cloud: Cloud, seed: u64) -> Remote {
        Remote { world, original: cloud.clone(), cloud, seed }
    }

    /// Spells out a cloud that was only taken to match `state`, before anything looks in it or changes it.
    pub fn assume(&mut self, state: &State, registry: &dyn Registry) {
        if self.cloud.objects.is_some() {
            return;
        }
        self.cloud.objects = Some(Default::default());
        for (address, instance) in state.instances.iter().filter(|(address, _)| address.resource.mode == Mode::Managed)
        {
            if registry.find(&instance.provider.source).is_none_or(|provider| provider.is_remote()) {
                for (_, object) in instance.objects() {
                    identity(&object.value)
                        .into_iter()
                        .for_each(|id| self.cloud.put(&address.resource.type_name, id, &object.value));
                }
            }
        }
        self.original = self.cloud.clone();
    }

    /// Writes the cloud file among the world's files if the cloud has changed.
    pub fn save(&mut self) {
        if self.cloud != self.original {
            self.world.files.insert(CLOUD_FILE.to_owned(), self.cloud.write().as_bytes().into());
        }
    }

    /// The object as it is now, or null if it is gone. `prior` has no marks.
    pub fn read(&self, at: Handle, prior: &Value) -> Reply<Value> {
        let Some(id) = identity(prior).filter(|_| at.is_remote() && self.cloud.objects.is_some()) else {
            return at
                .provider
                .map_or(Reply::ok(prior.clone()), |provider| provider.read(at.target(), &self.world, prior));
        };
        let Some(attributes) = self.cloud.get(&at.address.resource.type_name, id) else {
            return Reply::ok(Value::null(prior.ty()));
        };
        match (decode(at, prior, attributes, true), at.provider) {
            (Ok(found), Some(provider)) => provider.reconcile(at.target(), prior, found),
            (Ok(found), None) => Reply::ok(found),
            (Err(problem), _) => Reply::failed(problem),
        }
    }

    /// The object with this id, or null if there is none.
    pub fn import(&self, at: Handle, id: &str) -> Reply<Value> {
        let stub = match at.provider.filter(|_| !at.is_remote()) {
            Some(provider) => provider.import(at.target(), &self.world, id),
            None => {
                let Some(attributes) = self.cloud.get(&at.address.resource.type_name, id) else {
                    return Reply::ok(Value::null(Type::Dynamic));
                };
                let empty = if at.provider.is_some() {
                    at.schema.block.empty_value()
                } else {
                    Value::object([("id", Value::null(Type::String))])
                };
                let key =
                    IDENTITIES.into_iter().find(|name| empty.get(name).is_some_and(|own| own.ty() == Type::String));
                let stub = empty.with_attribute(key.unwrap_or_default(), Value::string(id));
                return match (decode(at, &stub, attributes, false), at.provider) {
                    (Ok(found), Some(provider)) => provider.reconcile(at.target(), &empty, found),
                    (found, _) => found.into(),
                };
            }
        };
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
        let edits =
            self.cloud.data.get(&address).or_else(|| self.cloud.data.get(&at.address.config_resource().to_string()));
        let edits = edits.filter(|_| provider.invents(mode, &at.address.resource.type_name));
        let Some((invented, edits)) = reply.value.as_ref().zip(edits) else { return reply };
        if let Some(stray) = edits.keys().find(|name| invented.get(name).is_none()) {
            let names = invented.as_mapping().into_iter().flat_map(|own| own.keys().iter());
            let hint = closest(stray, names).map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
            let detail = format!("The cloud sets `{stray}` for `{address}`, which has no such attribute.{hint}");
            return Reply::failed(Problem::error("Invalid object in the cloud", detail));
        }
        let edited = decode(at, invented, edits, false).map(|edited| provider.amend(at.target(), invented, edited));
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
                "Simulated failure",
                format!("The pretend cloud was told to fail this operation on `{address}`, once."),
            )
        };
        if failure.as_ref().is_some_and(|failure| !failure.partial || operation != Operation::Create) {
            return Reply::failed(refusal());
        }
        self.world.reseed(self.seed, &format!("{address} {salt}"));
        let reply = match at.provider {
            Some(provider) => provider.apply(at.target(), &mut self.world, request),
            None if request.planned.get("id").is_some_and(|id| !id.is_known()) => {
                let id = Value::string(format!("{}{:08x}", super::INVENTED_ID, self.world.random() as u32));
                Reply::ok(request.planned.with_attribute("id", id).unknown_as_null())
            }
            None => Reply::ok(request.planned.unknown_as_null()),
        };
        if let Some(value) =
            reply.value.as_ref().filter(|value| at.is_remote() && !(value.is_null() && reply.has_errors()))
        {
            let type_name = &at.address.resource.type_name;
            identity(request.prior).into_iter().for_each(|id| self.cloud.remove(type_name, id));
            identity(value).into_iter().for_each(|id| self.cloud.put(type_name, id, value));
        }
        reply.with(failure.map(|_| refusal()))
    }
}

/// `base` with the cloud's attributes in place of its own. With `is_whole`, one that the cloud lacks is null.
fn decode(at: Handle, base: &Value, attributes: &Attributes, is_whole: bool) -> Result<Value, Problem> {
    let mut problem = None;
    let mut read = |name: &str, json: &Json, ty: &Type| {
        let value = if ty.has_dynamic() {
            json::read_untyped(json).and_then(|value| convert(&value, ty))
        } else {
            json::read_typed(json, ty)
        };
        value
            .map_err(|mismatch| problem = Some(format!("In the cloud's `{name}` for `{}`, {mismatch}.", at.address)))
            .ok()
    };
    let value = if at.schema.trust == Trust::NoSchema {
        let kept = base.as_mapping().into_iter().flat_map(|own| own.iter());
        let kept = kept.map(|(name, value)| {
            (name.clone(), if is_whole && &**name != "id" { Value::null(Type::Dynamic) } else { value.clone() })
        });
        let found: Vec<_> = attributes
            .iter()
            .filter_map(|(name, json)| Some((name.as_str().into(), read(name, json, &Type::Dynamic)?)))
            .collect();
        Value::object(kept.chain(found))
    } else {
        edit_attributes(base, |name, _| {
            let json = attributes.get(&**name).or(is_whole.then_some(&Json::Null))?;
            read(name, json, at.schema.block.ty().attribute(name)?)
        })
    };
    problem.map_or(Ok(value), |detail| Err(Problem::error("Invalid object in the cloud", detail)))
}
