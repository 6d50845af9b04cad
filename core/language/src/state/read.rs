//! Reads a state file of version 4.
//!
//! Invariant: a damaged file gives no state at all, since a plan from half of one would create the rest again.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::attributes::{self, Dropped};
use super::place::{self, INVALID, Place, UNSUPPORTED};
use super::{Check, CheckInstance, CheckStatus, Extra, Instance, Object, Output, Rewritten, State, addresses};
use crate::address::{
    ConfigResource, InstanceKey, Mode, ModuleInstance, ProviderInstance, ProviderSource, Resource, ResourceInstance,
    too_long,
};
use crate::cause::{Causes, Origin};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::provider::Converted;
use crate::schema::{Block, Schema, Trust};
use crate::source::Source;
use crate::syntax::blame_encoding;
use crate::value::json::{Json, read_type, read_typed};
use crate::value::{Marks, Mismatch, Path, PathStep, Type, Value, normalize};

/// Finds the schema of a resource type.
pub type Schemas<'a> = dyn Fn(&ProviderSource, Mode, &str) -> Option<Rc<Schema>> + 'a;

/// As [`crate::provider::Provider::convert`], for any provider.
pub type Convert<'a> = dyn Fn(&ProviderSource, &str, u64, &Json) -> Option<Converted> + 'a;

/// `None`, beside an error, for a damaged state. An empty file is an empty state.
pub fn read(
    source: &Source,
    providers: (&Schemas, &Convert),
    causes: &Causes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<State> {
    read_outline(source, &[], providers, causes, diagnostics)
}

/// As [`read`], for the text and the objects of an [`Outline`](super::outline::Outline).
#[inline(never)]
pub(super) fn read_outline(
    source: &Source,
    left_out: &[(Rc<Schema>, Value)],
    (schemas, convert): (&Schemas, &Convert),
    causes: &Causes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<State> {
    if source.bytes.trim_ascii().is_empty() {
        return Some(State::default());
    }
    let mut reader = Reader {
        schemas,
        convert,
        causes,
        left_out,
        state: State::default(),
        drifts: BTreeMap::new(),
        seen: FxHashMap::default(),
        last_module: None,
        last_provider: None,
        module_bytes: 0,
        rewritten: Vec::new(),
    };
    let nodes = left_out.iter().map(|(_, value)| value.summary().nodes as usize).fold(0, usize::saturating_add);
    match place::parse(source, nodes).and_then(|json| reader.file(&Place::root(&json, source))) {
        Ok(()) => {
            let dropped = reader.drifts.iter().map(|(name, drift)| (name.clone(), drift.dropped.clone()));
            reader.state.dropped = Rc::new(dropped.collect());
            reader.state.rewritten = reader.rewritten.into();
            let not_upgraded = reader.drifts.iter().filter(|(_, drift)| drift.is_not_upgraded());
            reader.state.not_upgraded = not_upgraded.map(|(name, _)| name.clone()).collect();
            diagnostics.extend(reader.drifts.into_iter().filter_map(|(name, drift)| drift.advice(&name)));
            Some(reader.state)
        }
        Err(error) => {
            let hinted = error.hint("Fix the state file, or delete it to start with no objects.");
            diagnostics.push(if hinted.fatal { hinted } else { blame_encoding(hinted, source) });
            None
        }
    }
}

const METADATA: Code = Code::InvalidResourceInstanceMetadataInState;
const OBJECT_FIELDS: [&str; 9] = [
    "index_key",
    "status",
    "deposed",
    "provider",
    "schema_version",
    "attributes",
    "sensitive_attributes",
    "dependencies",
    "create_before_destroy",
];

struct Reader<'a> {
    schemas: &'a Schemas<'a>,
    convert: &'a Convert<'a>,
    causes: &'a Causes,
    left_out: &'a [(Rc<Schema>, Value)],
    state: State,
    /// By resource type.
    drifts: BTreeMap<Rc<str>, SchemaDrift>,
    /// Dependencies repeat from instance to instance.
    seen: FxHashMap<String, ConfigResource>,
    /// A file has these in order, so each is nearly always the one before it.
    last_module: Option<(String, ModuleInstance)>,
    last_provider: Option<(String, Option<ProviderInstance>)>,
    module_bytes: usize,
    rewritten: Vec<Rewritten>,
}

/// How the stored objects of one type differ from its schema.
#[derive(Default)]
struct SchemaDrift {
    /// The stored one and ours.
    versions: Option<(u64, u64)>,
    dropped: Dropped,
}

impl Reader<'_> {
    fn file(&mut self, file: &Place) -> Result<(), Diagnostic> {
        let known = ["version", "terraform_version", "serial", "lineage", "outputs", "resources", "check_results"];
        self.state.extra = Rc::new(file.extra(&known)?);
        check_version(file)?;
        self.state.serial = file.field("serial").count()?;
        self.state.lineage = file.field("lineage").text()?.to_owned();
        let outputs = file.field("outputs");
        outputs.names()?.try_for_each(|name| self.output(name, &outputs.field(name)))?;
        file.field("resources").items()?.try_for_each(|resource| self.resource(&resource))?;
        file.field("check_results").items()?.try_for_each(|check| self.check(&check))
    }

    fn output(&mut self, name: &str, output: &Place) -> Result<(), Diagnostic> {
        self.keep("outputs", || name.to_owned(), output.extra(&["value", "type", "sensitive"])?);
        let (ty, stored) = (output.field("type"), output.field("value"));
        let ty = read_type(ty.json).ok_or_else(|| {
            let detail =
                format!("The output `{name}` needs a `type` such as `\"string\"` or `[\"list\", \"number\"]`.");
            ty.error(Code::InvalidOutputValueTypeInState, detail)
        })?;
        let value = read_typed(stored.json, &ty).map_err(|mismatch| {
            let detail = format!("The output `{name}` does not have the type that is stored with it: {mismatch}.");
            stored.error(Code::InvalidOutputValueSavedInState, detail)
        })?;
        let output = Output { value: bounded(value, &stored)?, sensitive: output.field("sensitive").flag()? };
        self.state.outputs.insert(name.into(), output);
        Ok(())
    }

    fn resource(&mut self, place: &Place) -> Result<(), Diagnostic> {
        let extra = place.extra(&["module", "mode", "type", "name", "each", "provider", "instances"])?;
        let module = unless_repeated(&mut self.last_module, &place.field("module"), module_at)?;
        let mode = match place.field("mode").text()? {
            "managed" => Mode::Managed,
            "data" => Mode::Data,
            _ => {
                let detail = "A resource's `mode` must be `\"managed\"` or `\"data\"`.";
                return Err(place.field("mode").error(Code::InvalidResourceModeInState, detail));
            }
        };
        let resource = Resource { mode, type_name: name_at(place, "type")?, name: name_at(place, "name")? };
        self.keep("resources", || module.qualify(&resource), extra);
        let shared = unless_repeated(&mut self.last_provider, &place.field("provider"), provider_at)?;
        let mut schema = None;
        let module_bytes = place.field("module").text()?.len();
        for stored in place.field("instances").items()? {
            // The file has it once, and a plan has it in the address of each instance.
            self.module_bytes += module_bytes;
            if self.module_bytes > limits::MODULE_ADDRESS_BYTES {
                let what =
                    format!("{} MB of module addresses, counted for each instance", limits::MODULE_ADDRESS_BYTES >> 20);
                return Err(Diagnostic::limit(place.field("module").span(), &what));
            }
            let address =
                ResourceInstance { module: module.clone(), resource: resource.clone(), key: key_of(&stored)? };
            let Some(provider) = provider_at(&stored.field("provider"))?.or_else(|| shared.clone()) else {
                return Err(place.error(Code::ProviderFieldMissingState, format!("`{address}` names no `provider`.")));
            };
            let schema = schema.get_or_insert_with(|| (self.schemas)(&provider.source, mode, &resource.type_name));
            let object = self.object(&address, &provider.source, schema.as_ref(), &stored)?;
            self.insert(address, provider, object, &stored)?;
        }
        Ok(())
    }

    fn object(
        &mut self,
        address: &ResourceInstance,
        provider: &ProviderSource,
        schema: Option<&Rc<Schema>>,
        place: &Place,
    ) -> Result<Object, Diagnostic> {
        let mut extra = place.extra(&OBJECT_FIELDS)?;
        if extra.contains_key("attributes_flat") {
            let detail =
                format!("`{address}` is stored as Terraform 0.11 stored it, which only its real provider can read.");
            return Err(place.field("attributes_flat").error(UNSUPPORTED, detail));
        }
        let (version, stored) = (place.field("schema_version").count()?, place.field("attributes"));
        let (value, schema) = self.attributes((address, provider), schema, version, &stored, &mut extra)?;
        let mut value = bounded(value, &stored)?;

        let paths =
            place.field("sensitive_attributes").items()?.map(|path| path_at(&path)).collect::<Result<Vec<_>, _>>()?;
        if !paths.is_empty() {
            let marks = Marks::sensitive(self.causes.origin(Origin::State(address.to_string().into()), None));
            value = value.marked_at(&paths.into_iter().map(|path| (path, marks.clone())).collect::<Vec<_>>());
        }
        let tainted = match place.field("status").text()? {
            "" => false,
            "tainted" => true,
            _ => {
                return Err(place
                    .field("status")
                    .error(METADATA, "The only `status` that can be stored is `\"tainted\"`."));
            }
        };
        let dependencies =
            place.field("dependencies").items()?.map(|on| self.dependency(&on)).collect::<Result<_, _>>()?;
        let create_before_destroy = place.field("create_before_destroy").flag()?;
        Ok(Object { value, schema, tainted, dependencies, create_before_destroy, extra: Rc::new(extra) })
    }

    fn attributes(
        &mut self,
        (address, provider): (&ResourceInstance, &ProviderSource),
        schema: Option<&Rc<Schema>>,
        version: u64,
        stored: &Place,
        extra: &mut Extra,
    ) -> Result<(Value, Rc<Schema>), Diagnostic> {
        // With another schema, the position is an error, and the whole file is read.
        if let Some((own, value)) = index_of(stored.json).and_then(|at| self.left_out.get(at))
            && schema.is_some_and(|schema| Rc::ptr_eq(schema, own))
        {
            self.drifts.entry(address.resource.type_name.clone()).or_default();
            return Ok((own.block.with_absent_blocks(value), own.clone()));
        }
        let none = Json::Object(Extra::new());
        let json = if stored.object()?.is_some() { stored.json } else { &none };
        let misfit = |mismatch: Mismatch| {
            stored.error(INVALID, format!("The attributes of `{address}` do not fit its resource type: {mismatch}."))
        };
        if let Some(schema) = schema.filter(|schema| schema.trust != Trust::NoSchema) {
            let drift = self.drifts.entry(address.resource.type_name.clone()).or_default();
            // A data source's schema has no versions to tell a change by, and it is read again anyway.
            let is_data = address.resource.mode == Mode::Data;
            let is_current = is_data || version == schema.version;
            let fitting = is_current.then(|| attributes::read(json, &schema.block, is_data, &mut drift.dropped));
            let converted = match fitting {
                Some(Ok(value)) => return Ok((value, schema.clone())),
                _ => (self.convert)(provider, &address.resource.type_name, version, json),
            };
            let is_upgraded = converted.as_ref().is_some_and(|converted| converted.is_upgraded);
            if !is_current && (version > schema.version || !is_upgraded) {
                drift.versions = Some((version, schema.version));
            }
            let is_lenient = converted.is_some() || version != schema.version;
            if let (Some(converted), Some(id)) = (&converted, json["id"].as_str()) {
                // The cloud stores a value of any type without its type, so there it needs no change.
                let is_typed = |name: &str| {
                    let Type::Object(object) = schema.block.ty() else { return false };
                    object.get(name).is_some_and(Type::has_dynamic)
                };
                let all = converted.attributes.as_object().into_iter().flatten();
                let changes = all.filter(|(name, new)| json[name.as_str()] != **new && !is_typed(name));
                let changes = changes.map(|(name, new)| (name.clone(), new.clone())).collect();
                self.rewritten.push(Rewritten {
                    type_name: address.resource.type_name.clone(),
                    id: id.into(),
                    changes,
                });
            }
            let json = converted.as_ref().map_or(json, |converted| &converted.attributes);
            let value = attributes::read(json, &schema.block, is_lenient, &mut drift.dropped);
            return Ok((value.map_err(misfit)?, schema.clone()));
        }
        let schema = match schema {
            Some(schema) => schema.clone(),
            None => {
                let names = Value::object(stored.names()?.map(|name| (name, Value::bool(true))));
                Rc::new(Schema { version, block: Block::guess(&names), trust: Trust::NoSchema })
            }
        };
        let (value, others) = attributes::read_unchecked(json, &schema.block).map_err(misfit)?;
        extra.extend((version != 0).then(|| ("schema_version".to_owned(), version.into())));
        extra.extend((!others.is_empty()).then(|| ("attributes".to_owned(), others.into())));
        Ok((value, schema))
    }

    fn dependency(&mut self, place: &Place) -> Result<ConfigResource, Diagnostic> {
        if let Some(known) = self.seen.get(place.text()?) {
            return Ok(known.clone());
        }
        let found = place.address("a resource", "module.net.aws_vpc.main", addresses::dependency)?;
        self.seen.insert(place.text()?.to_owned(), found.clone());
        Ok(found)
    }

    fn insert(
        &mut self,
        address: ResourceInstance,
        provider: ProviderInstance,
        object: Object,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        if self.state.instances.len() > limits::INSTANCES {
            return Err(Diagnostic::limit(place.span(), &format!("{} instances", limits::INSTANCES)));
        }
        let new = Instance { provider, current: None, deposed: BTreeMap::new() };
        let instance = self.state.instances.entry(address.clone()).or_insert(new);
        let earlier = match place.field("deposed").text()? {
            "" => instance.current.replace(object),
            key if key.len() == 8 => instance.deposed.insert(key.into(), object),
            _ => {
                return Err(place
                    .field("deposed")
                    .error(METADATA, "The key of a deposed object has eight characters."));
            }
        };
        match earlier {
            Some(_) => {
                Err(place.error(Code::DuplicateResourceInstanceInState, format!("`{address}` is stored twice.")))
            }
            None => Ok(()),
        }
    }

    fn check(&mut self, place: &Place) -> Result<(), Diagnostic> {
        let extra = place.extra(&["object_kind", "config_addr", "status", "objects"])?;
        // Results are worked out anew by each run, so those of a later version's kinds can go.
        let kind @ ("resource" | "output" | "check" | "var") = place.field("object_kind").text()? else {
            return Ok(());
        };
        let address =
            |at: Place| at.address("a block with conditions", "output.url", |text| addresses::checkable(kind, text));
        let (module, subject, _) = address(place.field("config_addr"))?;
        let mut check = Check { subject, module: module.path(), status: status_of(place)?, instances: Vec::new() };
        self.keep("check_results", || check.address(), extra);
        for object in place.field("objects").items()? {
            let extra = object.extra(&["object_addr", "status", "failure_messages"])?;
            let (module, _, key) = address(object.field("object_addr"))?;
            let messages = object.field("failure_messages");
            let messages =
                messages.items()?.map(|message| message.text().map(str::to_owned)).collect::<Result<_, _>>()?;
            let instance = CheckInstance { module, key, status: status_of(&object)?, messages };
            self.keep("check_results", || format!("object {}", check.address_of(&instance)), extra);
            check.instances.push(instance);
        }
        self.state.checks.push(check);
        Ok(())
    }

    fn keep(&mut self, section: &str, address: impl FnOnce() -> String, extra: Extra) {
        if !extra.is_empty() {
            self.state.set_extra_of(section, &address(), extra);
        }
    }
}

impl SchemaDrift {
    /// An object is stored under an earlier schema, and what the real provider makes of it is not known.
    fn is_not_upgraded(&self) -> bool {
        self.versions.is_some_and(|(stored, ours)| stored < ours)
    }

    fn advice(self, type_name: &str) -> Option<Diagnostic> {
        let mut sentences = Vec::from_iter(self.versions.map(|(stored, ours)| {
            let consequence = match stored < ours {
                true => "It does not know how the provider upgrades that, so it reads what fits and may miss a change",
                false => "It reads what fits. The real provider refuses a state that a later version wrote",
            };
            format!(
                "The state holds `{type_name}` in version {stored} of its schema and Planpad has version {ours}. \
                 {consequence}."
            )
        }));
        if !self.dropped.is_empty() {
            let mut names: Vec<_> = self.dropped.iter().take(20).map(|name| format!("`{name}`")).collect();
            names.extend((self.dropped.len() > 20).then(|| format!("and {} more", self.dropped.len() - 20)));
            let names = names.join(", ");
            sentences.push(format!(
                "These attributes do not fit Planpad's `{type_name}`, and an apply drops them: {names}."
            ));
        }
        let advice = Diagnostic::advice(None, Code::StateFromAnotherProviderVersion);
        let advice = if self.is_not_upgraded() { advice.gap() } else { advice };
        (!sentences.is_empty()).then(|| advice.detail(sentences.join(" ")))
    }
}

fn check_version(file: &Place) -> Result<(), Diagnostic> {
    let version = file.field("version");
    let detail = match version.json.as_u64() {
        Some(4) => return Ok(()),
        Some(1..=3) => {
            "This state is from before Terraform 0.12. Planpad reads only version 4, which any apply since writes."
        }
        _ if !version.json.is_null() => "The only `version` of a state file that either tool writes is 4.",
        _ if !file.json["encrypted_data"].is_null() => {
            "This state is encrypted. `tofu state pull` prints it in the clear."
        }
        _ if !file.json["format_version"].is_null() => {
            "This is what `tofu show -json` prints. `tofu state pull` prints the state itself."
        }
        _ => "A state file must have a `version`.",
    };
    Err(version.error(UNSUPPORTED, detail))
}

fn name_at(resource: &Place, field: &str) -> Result<Rc<str>, Diagnostic> {
    let place = resource.field(field);
    match place.text()? {
        name if name.len() > limits::NAME_BYTES => Err(too_long(place.span())),
        name if crate::syntax::is_identifier(name) => Ok(name.into()),
        _ => Err(place.error(INVALID, format!("A resource needs a `{field}` of letters, digits, `_` and `-`."))),
    }
}

/// What `read` makes of the text at `place`, which is in `last` if that was the last text too.
fn unless_repeated<T: Clone>(
    last: &mut Option<(String, T)>,
    place: &Place,
    read: fn(&Place) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let text = place.text()?;
    match last {
        Some((earlier, found)) if earlier == text => Ok(found.clone()),
        _ => Ok(last.insert((text.to_owned(), read(place)?)).1.clone()),
    }
}

fn module_at(place: &Place) -> Result<ModuleInstance, Diagnostic> {
    place.address("a module instance", "module.net[0]", addresses::module)
}

fn provider_at(place: &Place) -> Result<Option<ProviderInstance>, Diagnostic> {
    if place.text()?.is_empty() {
        return Ok(None);
    }
    place.address("a provider", "provider[\"registry.opentofu.org/hashicorp/random\"]", addresses::provider).map(Some)
}

fn key_of(instance: &Place) -> Result<InstanceKey, Diagnostic> {
    let place = instance.field("index_key");
    match place.json {
        Json::Null => Ok(InstanceKey::None),
        Json::String(name) => Ok(InstanceKey::Name(normalize(name).as_ref().into())),
        other => index_of(other)
            .map(InstanceKey::Index)
            .ok_or_else(|| place.error(METADATA, "An `index_key` must be a string or a whole number from 0.")),
    }
}

fn index_of(json: &Json) -> Option<usize> {
    u32::try_from(json.as_u64()?).ok().map(|index| index as usize)
}

fn path_at(place: &Place) -> Result<Path, Diagnostic> {
    let mut path = Vec::new();
    for step in place.items()? {
        let operand = step.field("value");
        path.push(match (step.field("type").text()?, &operand.json["value"]) {
            ("get_attr", _) => PathStep::Attribute(operand.text()?.into()),
            ("index", Json::String(key)) => PathStep::Key(key.as_str().into()),
            ("index", other) => match index_of(other) {
                Some(at) => PathStep::Index(at),
                // An element of a set, whose marks are the set's own.
                None => break,
            },
            _ => {
                return Err(
                    step.error(Code::UnsupportedPathStep, "A step's `type` must be `\"get_attr\"` or `\"index\"`.")
                );
            }
        });
    }
    Ok(path)
}

fn status_of(owner: &Place) -> Result<CheckStatus, Diagnostic> {
    let name = owner.field("status").text()?;
    let known = [CheckStatus::Pass, CheckStatus::Fail, CheckStatus::Error];
    Ok(known.into_iter().find(|status| status.name() == name).unwrap_or(CheckStatus::Unknown))
}

fn bounded(value: Value, place: &Place) -> Result<Value, Diagnostic> {
    fn is_printable(value: &Value) -> bool {
        value.as_number().is_none_or(|number| number.is_printable()) && value.children().iter().all(is_printable)
    }
    let long_number = || (!is_printable(&value)).then(|| format!("numbers of {} digits", limits::NUMBER_DIGITS));
    match value.exceeded_limit().or_else(long_number) {
        Some(what) => Err(Diagnostic::limit(place.span(), &what)),
        None => Ok(value),
    }
}
