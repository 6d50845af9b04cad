//! Azure/azapi: the id of a resource, which follows from its parent, its type and its name.

use super::CloudHooks;
use crate::object::Object;

pub const HOOKS: CloudHooks = CloudHooks {
    word: |cx, object, name| {
        if name != "azure_id" {
            return None;
        }
        let subscription = || Some(format!("/subscriptions/{}", cx.setting("subscription_id")?.as_str()?));
        let parent = object.optional_text("parent_id").map(str::to_owned).or_else(subscription)?;
        let ty = object.text("type").split('@').next().unwrap_or_default();
        let step = match ty.split('/').collect::<Vec<_>>()[..] {
            _ if ty.eq_ignore_ascii_case("Microsoft.Resources/resourceGroups") => "resourceGroups".to_owned(),
            // The parent's id already names the namespace.
            [_, _, .., child] => child.to_owned(),
            _ => format!("providers/{ty}"),
        };
        Some(format!("{}/{step}/{}", parent.trim_end_matches('/'), object.optional_text("name")?))
    },
    ..CloudHooks::PLAIN
};
