//! Names the place where a backend keeps a state, so that one root module can find the state of another.

/// For each backend, the arguments that name its container, and those that name a state in it.
const ARGUMENTS: [(&str, &[&str], &[&str]); 10] = [
    ("azurerm", &["storage_account_name", "container_name"], &["key"]),
    ("consul", &[], &["path"]),
    ("cos", &["bucket"], &["prefix", "key"]),
    ("gcs", &["bucket"], &["prefix"]),
    ("http", &[], &["address"]),
    ("kubernetes", &["namespace"], &["secret_suffix"]),
    ("oss", &["bucket"], &["prefix", "key"]),
    ("pg", &[], &["schema_name"]),
    ("remote", &["organization"], &["name", "prefix"]),
    ("s3", &["bucket"], &["key"]),
];

/// Such as `s3://bucket/key`, and then the same with `*` for the container, which a backend's block often leaves to
/// `-backend-config`. Empty if the arguments name no state. `argument` gives the text of one by its name.
pub fn state_locations(backend: &str, argument: &dyn Fn(&str) -> Option<String>, workspace: &str) -> Vec<String> {
    let backend = if backend == "cloud" { "remote" } else { backend };
    let Some((_, container, state)) = ARGUMENTS.iter().find(|(name, ..)| *name == backend) else { return Vec::new() };
    let joined = |names: &[&str]| {
        let texts: Vec<String> = names.iter().filter_map(|name| argument(name)).collect();
        texts.iter().map(|text| text.trim_matches('/')).collect::<Vec<_>>().join("/")
    };
    let (container, state) = (joined(container), joined(state));
    let is_default = matches!(workspace, "" | "default");
    let state = match backend {
        _ if container.is_empty() && state.is_empty() => return Vec::new(),
        "http" => without_credentials(&state).to_owned(),
        "remote" if argument("name").is_some() => state,
        _ if is_default => state,
        "remote" => state + workspace,
        "s3" => format!("{}/{workspace}/{state}", argument("workspace_key_prefix").as_deref().unwrap_or("env:")),
        "azurerm" => format!("{state}env:{workspace}"),
        _ => format!("{state}#{workspace}"),
    };
    let containers = [&*container, "*"].into_iter().filter(|name| !name.is_empty());
    containers.map(|container| format!("{backend}://{container}/{}", state.trim_start_matches('/'))).collect()
}

/// What of an argument's `text` says where a state is. `None` for an argument that has no part in that.
pub(super) fn naming_text(backend: &str, name: &str, text: &str) -> Option<String> {
    let listed = ARGUMENTS.iter().filter(|(listed, ..)| *listed == backend);
    let is_naming =
        listed.flat_map(|(_, container, state)| container.iter().chain(*state)).any(|argument| *argument == name)
            || matches!((backend, name), ("local", "path" | "workspace_dir") | ("s3", "workspace_key_prefix"));
    is_naming.then(|| if backend == "http" { without_credentials(text) } else { text }.to_owned())
}

/// An address can hold a password or a token, and the files that record it may be shared.
fn without_credentials(address: &str) -> &str {
    address.split('?').next().and_then(|url| url.rsplit(['@', ':']).next()).unwrap_or_default()
}

/// The location of a state that the local backend keeps at a workspace path.
pub fn local_state_location(path: &str) -> String {
    format!("local://{path}")
}
