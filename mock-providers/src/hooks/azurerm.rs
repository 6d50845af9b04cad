//! What the Azure provider does for every type.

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
