//! The values in a state or in the cloud file, and which of them are marked.
//!
//! It reads their JSON and not a [`planpad_language::state::State`], which drops the attributes that a schema lacks: the file
//! would still hold them.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::provider::Registry;
use planpad_language::schema::{Block, Nesting, Schema};
use planpad_language::state::provider_address;
use planpad_language::value::json::{Json, read_type};

use super::secrets::overwrite;

/// The JSON of a state or of the cloud.
#[derive(Clone)]
pub enum Stored {
    State(Json),
    Cloud(Json),
}

/// A string, a number or a key.
pub struct Leaf<'a> {
    pub text: &'a str,
    pub role: Role,
    /// The address of its resource or output, without instance keys. In the cloud, the resource type.
    pub holder: &'a str,
    pub type_name: &'a str,
    /// The top-level attribute that holds it.
    pub attribute: &'a str,
    /// Tells it from every other leaf of the file.
    pub path: &'a str,
}

/// What a leaf is to the file, which decides how readily it is replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The state or the provider's schema calls it sensitive.
    Marked,
    /// It is a part of a sensitive output, which may well be a whole resource with its region and its size.
    InMarkedOutput,
    Value,
    /// A key, or a piece of the file's own bookkeeping.
    Name,
}

/// Gives new text for a leaf, or `None` to leave it.
pub type Edit<'e> = dyn FnMut(&Leaf) -> Option<String> + 'e;

impl Stored {
    /// `None` unless it is a state of version 4.
    pub fn state(content: &[u8]) -> Option<Stored> {
        let json: Json = serde_json::from_slice(content).ok()?;
        let has_sections = json["resources"].is_array() || json["outputs"].is_object();
        let is_empty = json["resources"].is_null() && json["outputs"].is_null() && json["lineage"].is_string();
        (json["version"] == 4 && (has_sections || is_empty)).then_some(Stored::State(json))
    }

    /// `None` unless it is a JSON object.
    pub fn cloud(content: &[u8]) -> Option<Stored> {
        serde_json::from_slice(content).ok().filter(Json::is_object).map(Stored::Cloud)
    }

    /// Visits every leaf. True if any was changed.
    pub fn edit(&mut self, registry: &dyn Registry, edit: &mut Edit) -> bool {
        let mut walker = Walker { registry, edit, at: Place::default(), has_changed: false };
        match self {
            Stored::State(json) => walker.state(json),
            Stored::Cloud(json) => walker.cloud(json),
        }
        walker.has_changed
    }

    /// Visits every leaf, and changes none.
    pub fn read(&mut self, registry: &dyn Registry, mut read: impl FnMut(&Leaf)) {
        self.edit(registry, &mut |leaf| {
            read(leaf);
            None
        });
    }

    /// The text of the file.
    pub fn print(&self) -> String {
        let (Stored::State(json) | Stored::Cloud(json)) = self;
        planpad_language::serialize::indented(json).unwrap_or_default() + "\n"
    }
}

impl Leaf<'_> {
    /// Whether anything calls it sensitive.
    pub fn is_marked(&self) -> bool {
        matches!(self.role, Role::Marked | Role::InMarkedOutput)
    }

    /// Where an equal text is taken for a copy, however short it is. The very shortest must be in the same attribute.
    pub fn home(&self) -> String {
        let attribute = if self.text.len() < 4 { self.attribute } else { "" };
        format!("{}.{attribute}={}", self.type_name, self.text)
    }
}

/// The schema of a type whose provider is not known, by the first word of its name.
fn implied_schema(registry: &dyn Registry, mode: Mode, type_name: &str) -> Option<Rc<Schema>> {
    registry.find(&ProviderSource::implied(type_name.split('_').next()?))?.schema(mode, type_name)
}

#[derive(Default)]
struct Place {
    holder: String,
    type_name: String,
    attribute: String,
    path: String,
}

/// What says that a value, or a part of it, is sensitive.
#[derive(Clone, Copy)]
struct Marking<'a> {
    role: Role,
    /// What is left of each of `sensitive_attributes` that leads here.
    paths: &'a [&'a [Json]],
    /// The schema of the objects here, and how they are nested.
    schema: Option<(Nesting, &'a Block)>,
}

struct Walker<'w, 'e> {
    registry: &'w dyn Registry,
    edit: &'w mut Edit<'e>,
    at: Place,
    has_changed: bool,
}

impl Walker<'_, '_> {
    fn state(&mut self, file: &mut Json) {
        for resource in items(file.get_mut("resources")) {
            self.resource(resource);
        }
        for (name, output) in entries(file.get_mut("outputs")) {
            let is_sensitive = output["sensitive"] == true;
            let Some(value) = output.get_mut("value") else { continue };
            let role = match value {
                _ if !is_sensitive => Role::Value,
                Json::Array(_) | Json::Object(_) => Role::InMarkedOutput,
                _ => Role::Marked,
            };
            let holder = format!("output.{name}");
            self.at = Place { path: holder.clone(), type_name: holder.clone(), holder, attribute: String::new() };
            self.value(value, Marking::only(role));
        }
        self.at = Place::default();
        for (_, other) in entries(Some(file)).filter(|(name, _)| !matches!(name.as_str(), "resources" | "outputs")) {
            self.value(other, Marking::only(Role::Name));
        }
    }

    fn resource(&mut self, resource: &mut Json) {
        let text = |field: &str| resource[field].as_str().unwrap_or_default().to_owned();
        let (module, type_name, provider) = (text("module"), text("type"), text("provider"));
        let (mode, keyword) = if text("mode") == "data" { (Mode::Data, "data") } else { (Mode::Managed, "") };
        let names = [module.as_str(), keyword, &type_name, &text("name")].map(str::to_owned);
        let holder = names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(".");
        for instance in items(resource.get_mut("instances")) {
            let provider = provider_address(instance["provider"].as_str().unwrap_or(&provider));
            let schema = provider.and_then(|provider| self.registry.find(&provider.source)?.schema(mode, &type_name));
            let path = format!("{holder}[{}]{}", instance["index_key"], instance["deposed"]);
            self.at = Place { holder: holder.clone(), type_name: type_name.clone(), attribute: String::new(), path };
            let listed = instance["sensitive_attributes"].as_array().cloned().unwrap_or_default();
            let paths: Vec<&[Json]> = listed.iter().filter_map(Json::as_array).map(Vec::as_slice).collect();
            for (field, value) in entries(Some(instance)) {
                match field.as_str() {
                    "attributes" | "attributes_flat" => self.object(value, &paths, schema.as_deref()),
                    "dependencies" | "provider" => {}
                    _ => self.value(value, Marking::only(Role::Name)),
                }
            }
        }
    }

    fn cloud(&mut self, file: &mut Json) {
        for section in ["objects", "invented", "deleted"] {
            for (type_name, objects) in entries(file.get_mut(section)) {
                let schema = implied_schema(self.registry, Mode::Managed, type_name);
                self.at = Place { holder: type_name.clone(), type_name: type_name.clone(), ..Place::default() };
                entries(Some(objects)).for_each(|(_, object)| self.object(object, &[], schema.as_deref()));
                self.at.attribute = "id".to_owned();
                self.keys(objects, Role::Value);
            }
        }
        for (address, object) in entries(file.get_mut("data")) {
            let type_name = address.split('.').skip_while(|word| *word != "data").nth(1).unwrap_or_default();
            let schema = implied_schema(self.registry, Mode::Data, type_name);
            self.at = Place { holder: address.clone(), type_name: type_name.to_owned(), ..Place::default() };
            self.object(object, &[], schema.as_deref());
        }
    }

    fn object(&mut self, object: &mut Json, paths: &[&[Json]], schema: Option<&Schema>) {
        let is_whole = paths.iter().any(|path| path.is_empty());
        let role = if is_whole { Role::Marked } else { Role::Value };
        let marking = Marking { role, paths, schema: schema.map(|schema| (Nesting::Single, &schema.block)) };
        for (name, value) in entries(Some(object)) {
            self.at.attribute.clone_from(name);
            self.member(value, &Json::from(name.as_str()), marking);
        }
    }

    /// Visits the member at `key` of a collection that has the marking `around`.
    fn member(&mut self, value: &mut Json, key: &Json, around: Marking) {
        let mut is_marked = false;
        let mut paths = Vec::new();
        for (step, rest) in around.paths.iter().filter_map(|path| path.split_first()) {
            let wanted = if step["type"] == "index" { &step["value"]["value"] } else { &step["value"] };
            // A step into a set names the element by its value, and a set's marks are those of the whole.
            let is_into_set = key.is_number() && !wanted.is_number();
            is_marked |= is_into_set || (wanted == key && rest.is_empty());
            paths.extend((wanted == key).then_some(rest));
        }
        let schema = match (around.schema, key.as_str()) {
            (Some((Nesting::Single | Nesting::Group, block)), Some(name)) => {
                is_marked |= block.attribute(name).is_some_and(|attribute| attribute.sensitive || attribute.write_only);
                block.nested(name)
            }
            (schema, _) => schema.map(|(_, block)| (Nesting::Single, block)),
        };
        let length = self.at.path.len();
        self.at.path.push('/');
        match key {
            Json::String(name) => self.at.path.push_str(name),
            other => self.at.path.push_str(&other.to_string()),
        }
        self.value(value, Marking { role: if is_marked { Role::Marked } else { around.role }, paths: &paths, schema });
        self.at.path.truncate(length);
    }

    fn value(&mut self, value: &mut Json, marking: Marking) {
        let edited = match value {
            Json::String(text) => self.leaf(text, marking.role),
            Json::Number(number) if marking.role != Role::Name => self.leaf(number.as_str(), marking.role),
            Json::Array(items) => {
                return items.iter_mut().enumerate().for_each(|(at, item)| self.member(item, &Json::from(at), marking));
            }
            // An attribute of any type is stored with that type beside it.
            Json::Object(pair) if pair.len() == 2 && pair.contains_key("value") && is_type(pair.get("type")) => {
                return self.value(&mut pair["value"], marking);
            }
            Json::Object(members) => {
                members.iter_mut().for_each(|(key, member)| self.member(member, &Json::from(key.as_str()), marking));
                return self.keys(value, Role::Name);
            }
            _ => None,
        };
        if let Some(text) = edited {
            overwrite(value, text);
        }
    }

    fn keys(&mut self, object: &mut Json, role: Role) {
        let Json::Object(members) = object else { return };
        let renamed: Vec<_> = members.keys().filter_map(|key| Some((self.leaf(key, role)?, key.clone()))).collect();
        for (new, old) in renamed {
            let member = members.remove(&old).unwrap_or_default();
            members.insert(new, member);
        }
    }

    fn leaf(&mut self, text: &str, role: Role) -> Option<String> {
        let Place { holder, type_name, attribute, path } = &self.at;
        let edited = (self.edit)(&Leaf { text, role, holder, type_name, attribute, path }).filter(|new| new != text);
        self.has_changed |= edited.is_some();
        edited
    }
}

impl Marking<'_> {
    fn only(role: Role) -> Marking<'static> {
        Marking { role, paths: &[], schema: None }
    }
}

fn is_type(json: Option<&Json>) -> bool {
    json.and_then(read_type).is_some()
}

fn items(json: Option<&mut Json>) -> impl Iterator<Item = &mut Json> {
    json.and_then(Json::as_array_mut).into_iter().flatten()
}

fn entries(json: Option<&mut Json>) -> impl Iterator<Item = (&String, &mut Json)> {
    json.and_then(Json::as_object_mut).into_iter().flatten()
}
