//! What the Kubernetes provider does for every type.

use super::CloudHooks;
use crate::object::Object;

pub const HOOKS: CloudHooks = CloudHooks {
    word: |_, object, name| {
        let metadata = object.items("metadata").first().filter(|_| name == "namespace")?;
        Some(format!("{}/", metadata.optional_text("namespace")?))
    },
    ..CloudHooks::PLAIN
};
