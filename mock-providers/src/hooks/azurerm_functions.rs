//! The functions under `provider::azurerm::`. Like the real ones, they know an id by its type, from a list.
//!
//! The list is measured, and comes with the provider's table. Spaces part its types. A type is the keys of its ids,
//! joined by `/`, and after `providers` the namespace. `~` stands for the usual start, up to the namespace. A first
//! key `*` is any other id, whose spelling is corrected too, and `^` is one that is left as it is.

use planpad_language::functions::{CallError, Result};
use planpad_language::value::{Type, Value};

planpad_language::functions! {
    /// Corrects the case of the fixed parts of an Azure id, and leaves the names in it as they are.
    ///
    /// ```tofu
    /// > provider::azurerm::normalise_resource_id("/subscriptions/1/resourcegroups/Shop")
    /// "/subscriptions/1/resourceGroups/Shop"
    /// ```
    fn normalise_resource_id[host](
        /// The id.
        id: &str,
    ) -> String [nullable]
    where cost = SEARCH_FUEL,
    {
        let types = host.reference();
        Ok(Id::read(id, types).ok_or_else(unknown_type)?.normalised(types))
    }

    /// Takes the id of an Azure resource apart.
    ///
    /// ```tofu
    /// > provider::azurerm::parse_resource_id("/subscriptions/1/resourceGroups/shop/providers/Microsoft.Web/sites/web").resource_name
    /// "web"
    /// ```
    fn parse_resource_id[host](
        /// The id.
        id: &str,
    ) -> Value [nullable] as parts_type
    where cost = SEARCH_FUEL,
    {
        Ok(Id::read(id, host.reference()).ok_or_else(unknown_type)?.parts())
    }
}

/// For going through the list of types a few times.
const SEARCH_FUEL: usize = 2_000;

/// Longer ids are of no known type, even with a scope.
const MOST_PAIRS: usize = 24;

const USUAL_START: &str = "subscriptions/resourceGroups/providers/";

const TEXTS: [&str; 7] = [
    "full_resource_type",
    "resource_group_name",
    "resource_name",
    "resource_provider",
    "resource_scope",
    "resource_type",
    "subscription_id",
];

/// An id of a known type.
struct Id {
    /// The id that it lies under, if its type can lie under any.
    scope: String,
    corrects_scope: bool,
    /// Each key as its type spells it, with the name or the namespace after it.
    pairs: Vec<(String, String)>,
}

impl Id {
    fn read(text: &str, types: &str) -> Option<Id> {
        let segments: Vec<&str> = text.strip_prefix('/').unwrap_or(text).split('/').collect();
        let (pairs, []) = segments.as_chunks::<2>() else { return None };
        if pairs.len() > MOST_PAIRS || segments.contains(&"") {
            return None;
        }
        let keys = |pairs: &[[&str; 2]]| {
            let kept =
                pairs.iter().map(|pair| if pair[0].eq_ignore_ascii_case("providers") { &pair[..] } else { &pair[..1] });
            kept.flatten().copied().collect::<Vec<_>>().join("/")
        };
        if let Some(spelling) = spelling(types, &keys(pairs)) {
            return Some(Id { scope: String::new(), corrects_scope: false, pairs: respelt(pairs, &spelling) });
        }
        (1..pairs.len()).rev().filter(|&at| pairs[at][0].eq_ignore_ascii_case("providers")).find_map(|at| {
            let (outer, own) = pairs.split_at(at);
            let found = ["*", "^"].into_iter().find_map(|mark| spelling(types, &format!("{mark}/{}", keys(own))))?;
            spelling(types, &keys(outer))?;
            let scope = outer.iter().flatten().flat_map(|segment| ["/", segment]).collect();
            Some(Id { scope, corrects_scope: found.starts_with('*'), pairs: respelt(own, &found[2..]) })
        })
    }

    fn normalised(&self, types: &str) -> String {
        let scope = Some(&self.scope).filter(|_| self.corrects_scope).and_then(|scope| Id::read(scope, types));
        let own: String = self.pairs.iter().flat_map(|(key, name)| ["/", key, "/", name]).collect();
        scope.map_or_else(|| self.scope.clone(), |scope| scope.normalised(types)) + &own
    }

    fn parts(&self) -> Value {
        let mut full_type = String::new();
        let mut parents: Vec<(&str, Value)> = Vec::new();
        let [mut group, mut name, mut provider, mut kind, mut subscription] = [""; 5];
        for (at, (key, value)) in self.pairs.iter().enumerate() {
            let is_last = at + 1 == self.pairs.len();
            let is_usual = matches!(key.as_str(), "subscriptions" | "resourceGroups" | "providers");
            if is_last || !is_usual {
                full_type.extend(["/", key]);
            }
            kind = key;
            match key.as_str() {
                // Further in, these are keys of other things, such as the subscriptions of a topic.
                "subscriptions" if at == 0 => subscription = value,
                "resourceGroups" if at == 1 => group = value,
                "providers" if value.contains('.') => (provider, full_type) = (value, value.clone()),
                _ if is_last => name = value,
                _ if is_usual => {
                    // The real function files such a name under the key before it.
                    let earlier = parents.last().map_or("", |(key, _)| *key);
                    parents.push((earlier, Value::string(value)));
                }
                _ => parents.push((key.as_str(), Value::string(value))),
            }
        }
        let texts = [&full_type, group, name, provider, &self.scope, kind, subscription];
        let parents = ("parent_resources", Value::map(Type::String, parents));
        Value::object(TEXTS.into_iter().zip(texts.map(Value::string)).chain([parents]))
    }
}

/// The type that has these keys in any case, as the list spells it.
fn spelling(types: &str, keys: &str) -> Option<String> {
    let usual = keys.split_at_checked(USUAL_START.len()).filter(|(start, _)| start.eq_ignore_ascii_case(USUAL_START));
    let short = usual.map_or_else(|| keys.to_owned(), |(_, rest)| format!("~{rest}"));
    types.split(' ').find(|known| known.eq_ignore_ascii_case(&short)).map(|known| known.replacen('~', USUAL_START, 1))
}

fn respelt(pairs: &[[&str; 2]], spelling: &str) -> Vec<(String, String)> {
    let mut words = spelling.split('/');
    let pair = |[written, name]: &[&str; 2]| {
        let key = words.next().unwrap_or(written);
        let name = if key == "providers" { words.next().unwrap_or(name) } else { name };
        (key.to_owned(), (*name).to_owned())
    };
    pairs.iter().map(pair).collect()
}

fn unknown_type() -> CallError {
    let problem = "the id must be of a type that the provider knows, such as `/subscriptions/ID/resourceGroups/NAME`";
    CallError::Argument(0, problem.to_owned())
}

fn parts_type(_: &[Value]) -> Result<Type> {
    let texts = TEXTS.into_iter().map(|name| (name, Type::String));
    Ok(Type::object(texts.chain([("parent_resources", Type::map(Type::String))])))
}
