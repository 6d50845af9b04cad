//! The function under `provider::azurerm::` that takes an id apart. It goes by the id's shape, where the real one
//! knows every type.

use planpad_language::functions::{CallError, Result};
use planpad_language::value::{Type, Value};

use super::CloudHooks;
use crate::object::Object;

/// What the Azure provider does for every type.
pub const HOOKS: CloudHooks = CloudHooks {
    word: |cx, object, name| {
        let subscription = cx.setting("subscription_id").filter(|_| name == "group")?;
        let group = object.optional_text("resource_group_name").unwrap_or("example");
        Some(format!("/subscriptions/{}/resourceGroups/{group}", subscription.as_str()?))
    },
    ..CloudHooks::PLAIN
};

planpad_language::functions! {
    /// Takes the id of an Azure resource apart.
    ///
    /// ```tofu
    /// > provider::azurerm::parse_resource_id("/subscriptions/1/resourceGroups/shop/providers/Microsoft.Web/sites/web").resource_name
    /// "web"
    /// ```
    fn parse_resource_id(
        /// The id.
        id: &str,
    ) -> Value [nullable] as parts_type {
        parse(id).ok_or_else(|| CallError::Argument(0, "an id such as `/subscriptions/ID/resourceGroups/NAME` is needed".into()))
    }
}

const TEXTS: [&str; 7] = [
    "full_resource_type",
    "resource_group_name",
    "resource_name",
    "resource_provider",
    "resource_scope",
    "resource_type",
    "subscription_id",
];

fn parse(id: &str) -> Option<Value> {
    let segments: Vec<&str> = id.strip_prefix('/')?.split('/').collect();
    let (pairs, []) = segments.as_chunks::<2>() else { return None };
    let is = |pair: &[&str; 2], key: &str| pair[0].eq_ignore_ascii_case(key);
    let last = pairs.iter().rposition(|pair| is(pair, "providers"));
    let (outer, provider, inner) = match last {
        Some(at) => (&pairs[..at], pairs[at][1], &pairs[at + 1..]),
        None => (pairs, "", &pairs[pairs.len() - 1..]),
    };
    let ([kind, name], parents) = inner.split_last().filter(|_| !segments.contains(&""))?;
    // An extension, such as a role assignment, can lie under anything, and has that as its scope.
    let is_extension = provider == "Microsoft.Authorization" || outer.iter().any(|pair| is(pair, "providers"));
    let scope: String = outer.iter().flatten().filter(|_| is_extension).flat_map(|segment| ["/", segment]).collect();
    let of = |key: &str| outer.iter().find(|pair| !is_extension && is(pair, key)).map_or("", |pair| pair[1]);
    let full: Vec<&str> = [provider].into_iter().chain(inner.iter().map(|pair| pair[0])).collect();
    let name = if last.is_some() { name } else { "" };
    let texts = [&full.join("/"), of("resourceGroups"), name, provider, &scope, kind, of("subscriptions")];
    let parents = Value::map(Type::String, parents.iter().map(|[kind, name]| (*kind, Value::string(name))));
    Some(Value::object(TEXTS.into_iter().zip(texts.map(Value::string)).chain([("parent_resources", parents)])))
}

fn parts_type(_: &[Value]) -> Result<Type> {
    let texts = TEXTS.into_iter().map(|name| (name, Type::String));
    Ok(Type::object(texts.chain([("parent_resources", Type::map(Type::String))])))
}
