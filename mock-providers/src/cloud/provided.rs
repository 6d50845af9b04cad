//! What exists without having been made: an account's default network, or the security group of a VPC. And what a
//! service tells about an object from the others that belong to it.

use planpad_language::provider::{merged, named_identity, texts};
use planpad_language::value::{Value, json};

use super::account::{Account, Found, Standing};
use crate::model::Kind;

impl Account<'_> {
    /// The objects of `kind` that come with the account or with another object.
    pub(super) fn provided(&self, kind: &Kind) -> Vec<Found> {
        let mut objects: Vec<Value> = Vec::new();
        objects.extend(kind.cloud_rules.given.iter().filter_map(|given| self.object_from(given, self.place())));
        for (source, template) in &kind.cloud_rules.implied {
            let (parent, block) = source.split_once('.').unwrap_or((source, ""));
            for Found { object: parent, .. } in (self.kinds)(parent).map(|parent| self.all(&parent)).unwrap_or_default()
            {
                let with_one = |element: &Value| merged(&parent, &Value::object([(block, element.clone())]));
                let views = match parent.get(block) {
                    _ if block.is_empty() => vec![parent.clone()],
                    blocks => blocks.map_or(&[][..], Value::children).iter().map(with_one).collect(),
                };
                objects.extend(views.iter().filter_map(|view| self.object_from(template, view)));
            }
        }
        objects.retain(|object| named_identity(object).is_some_and(|(_, id)| !id.is_empty()));
        let found = |object| Found { type_name: kind.name.clone(), object, standing: Standing::Provided };
        objects.into_iter().map(found).collect()
    }

    /// `object` with the lists that its rules gather from other objects.
    pub(super) fn with_gathered(&self, kind: &Kind, object: &Value) -> Value {
        let mut object = object.clone();
        for gathering in &kind.cloud_rules.gathers {
            let Some((type_name, path)) = gathering.reference.split_once(':') else { continue };
            let mut all = object.get(&gathering.attribute).map_or(&[][..], Value::children).to_vec();
            let names: Vec<_> = ["id", "arn"].into_iter().flat_map(|name| texts(&object, name)).collect();
            let mut members: Vec<&Value> = match *type_name == *kind.name {
                true => vec![&object],
                false => names.iter().flat_map(|name| self.inventory.candidates(type_name, path, name)).collect(),
            };
            members.retain(|member| texts(member, path).iter().any(|text| names.contains(text)));
            for element in members.into_iter().filter_map(|member| self.object_from(&gathering.template, member)) {
                if !all.iter().any(|other| other.same(&element)) {
                    all.push(element);
                }
            }
            object = merged(&object, &Value::object([(gathering.attribute.clone(), Value::tuple(all))]));
        }
        object
    }

    /// The value that a template of JSON gives for `source`. `None` if it gives nothing.
    pub(super) fn object_from(&self, template: &str, source: &Value) -> Option<Value> {
        json::read_untyped(&serde_json::from_str(&self.expand(template, source)).ok()?).ok()
    }
}
