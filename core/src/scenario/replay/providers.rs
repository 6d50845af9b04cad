//! The providers that touch nothing real, and the ways in which a file can name one.
//!
//! Invariant: a local name passes only if it would be harmless with no `required_providers` at all, and an entry there
//! only if its source is harmless. So it never matters which entry is in force for which block.

use planpad_language::syntax::{Access, Attribute, Expr, ExprKind, Ident, StepKind};

use super::Concern;
use crate::scenario::plain_string;

const HARMLESS: [&str; 4] = ["random", "null", "time", "tls"];
const REGISTRIES: [&str; 3] = ["", "registry.opentofu.org/", "registry.terraform.io/"];
const BUILT_IN: &str = "terraform.io/builtin/terraform";
/// The harmless types of the providers that also have others: `terraform_remote_state` reads a backend, and
/// `tls_certificate` connects to a server.
const HARMLESS_TYPES: [&str; 6] = [
    "terraform_data",
    "tls_cert_request",
    "tls_locally_signed_cert",
    "tls_private_key",
    "tls_public_key",
    "tls_self_signed_cert",
];

/// The type of a resource, a data source or an ephemeral resource.
pub fn resource_type(Ident { name, span }: &Ident) -> Result<(), Concern> {
    let is_harmless = matches!(name.split_once('_'), Some(("random" | "null" | "time", _)));
    match is_harmless || HARMLESS_TYPES.contains(&&**name) {
        true => Ok(()),
        false => Err(Concern::new(*span, format!("uses `{name}`"))),
    }
}

/// A provider's local name.
pub fn local_name(Ident { name, span }: &Ident) -> Result<(), Concern> {
    match &**name == "terraform" || HARMLESS.contains(&&**name) {
        true => Ok(()),
        false => Err(Concern::new(*span, format!("uses the provider `{name}`"))),
    }
}

/// A reference to a provider's configuration, such as `random.other[each.key]`.
pub fn reference(expr: &Expr) -> Result<(), Concern> {
    local_name(names_in(expr).first().ok_or_else(|| unreadable(expr))?)
}

/// The address that an `import` block imports to. Its type implies a provider even with no `resource` block.
pub fn import_target(expr: &Expr) -> Result<(), Concern> {
    let names = names_in(expr);
    let mut types = names.iter().step_by(2).filter(|word| &*word.name != "module");
    resource_type(types.next().ok_or_else(|| unreadable(expr))?)
}

/// An entry of `required_providers`.
pub fn requirement(entry: &Attribute) -> Result<(), Concern> {
    let mut has_source = false;
    for item in entry.value.as_map().unwrap_or_default() {
        match plain_string(&item.key) {
            Some("version" | "configuration_aliases") => {}
            Some("source") => {
                source(plain_string(&item.value).ok_or_else(|| unreadable(&item.value))?, &item.value)?;
                has_source = true;
            }
            _ => return Err(unreadable(&item.key)),
        }
    }
    // Anything but an object or a version, such as an object in parentheses, could hide a source.
    if entry.value.as_map().is_none() && plain_string(&entry.value).is_none() {
        return Err(unreadable(&entry.value));
    }
    if has_source { Ok(()) } else { local_name(&entry.name) }
}

/// A provider as a state names it: `provider["registry.opentofu.org/hashicorp/random"]`.
pub fn stored(expr: &Expr) -> Result<(), Concern> {
    let address = expr.as_traversal().filter(|address| &*address.root.name == "provider");
    match address.as_ref().and_then(|address| address.steps.first()).map(|step| &step.kind) {
        Some(StepKind::Index(key)) => source(key.as_str().unwrap_or_default(), expr),
        _ => Err(unreadable(expr)),
    }
}

fn source(address: &str, place: &Expr) -> Result<(), Concern> {
    let lowercase = address.to_ascii_lowercase();
    let official = |registry: &&str| lowercase.strip_prefix(*registry)?.strip_prefix("hashicorp/");
    match lowercase == BUILT_IN || REGISTRIES.iter().filter_map(official).any(|name| HARMLESS.contains(&name)) {
        true => Ok(()),
        false => Err(Concern::new(place.span, format!("uses the provider `{address}`"))),
    }
}

/// The names in an address, without its keys. Empty if the expression is no address.
fn names_in(expr: &Expr) -> Vec<Ident> {
    let (mut names, steps) = match (&expr.kind, expr.as_traversal()) {
        (_, Some(traversal)) => (vec![traversal.root], traversal.steps),
        (ExprKind::JsonString(_), None) => return expr.as_native().map(|native| names_in(&native)).unwrap_or_default(),
        (ExprKind::Access(base, accesses), None) if base.as_traversal().is_some() => {
            let constant = |access: &Access| if let Access::Step(step) = access { Some(step.clone()) } else { None };
            (names_in(base), accesses.iter().filter_map(constant).collect())
        }
        _ => return Vec::new(),
    };
    for step in steps {
        if let StepKind::Attribute(name) = step.kind {
            names.push(Ident { name, span: step.span });
        }
    }
    names
}

fn unreadable(expr: &Expr) -> Concern {
    Concern::new(expr.span, "names a provider in a way that Planpad cannot check")
}
