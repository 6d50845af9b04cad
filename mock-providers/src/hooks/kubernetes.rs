//! What the Kubernetes provider does for every type.

use super::CloudHooks;
use crate::object::Object;

pub const HOOKS: CloudHooks = CloudHooks {
    word: |cx, object, name| match name {
        "namespace" => Some(format!("{}/", object.items("metadata").first()?.optional_text("namespace")?)),
        "cluster" => Some(["host", "config_path", "config_context"].map(|name| cx.settings.text(name)).join(" ")),
        _ => None,
    },
    ..CloudHooks::PLAIN
};
