//! Reduces the containers of an ECS task to what tells two definitions apart.

use planpad_language::value::json::Json;
use serde_json::json;

/// Drops whatever the service fills in by itself. In the network mode `awsvpc`, that includes each host port.
pub fn drop_defaults(containers: &mut Json, is_awsvpc: bool) {
    for container in containers.as_array_mut().into_iter().flatten().filter_map(Json::as_object_mut) {
        let mappings = container.get_mut("portMappings").and_then(Json::as_array_mut).into_iter().flatten();
        for mapping in mappings.filter_map(Json::as_object_mut) {
            let implied = if is_awsvpc { mapping.get("containerPort").cloned() } else { None };
            mapping.retain(|key, value| match key.as_str() {
                "protocol" => value != "tcp",
                "hostPort" => *value != 0 && Some(&*value) != implied.as_ref(),
                _ => true,
            });
        }
        if let Some(check) = container.get_mut("healthCheck").and_then(Json::as_object_mut) {
            let defaults = json!({ "interval": 30, "retries": 3, "timeout": 5 });
            check.retain(|key, value| defaults[key] != *value);
        }
        container.retain(|key, value| !(key == "essential" && *value == true || *value == json!([])));
    }
}
