//! Reads a provider folder's `manifest.json`: what must be known about a provider before any of its tables is loaded.

use std::collections::BTreeMap;

use planpad_language::address::ProviderSource;
use planpad_language::functions::Function;
use planpad_language::value::json::Json;

use crate::hooks;

/// What holds for every version of a provider, and which versions there are.
pub struct Manifest {
    pub source: ProviderSource,
    /// Newest first. There is at least one.
    pub releases: Vec<Release>,
    /// Other providers that are served with this one's tables.
    pub stands_in_for: Vec<ProviderSource>,
    /// Its objects live in the pretend cloud, as against only in the state and the workspace's files.
    pub is_remote: bool,
    /// Settings that the real provider would take from its environment. Leaving one out gets advice.
    pub assumed: BTreeMap<String, String>,
    /// Further values that only a real account could give.
    pub fallbacks: BTreeMap<String, String>,
    pub functions: &'static [Function],
    /// The real provider has functions that are not among these.
    pub lacks_functions: bool,
}

/// One version of a provider.
pub struct Release {
    pub version: String,
    /// The name of its table's file, without `.json`. No two releases of any providers share one.
    pub table: String,
    /// Later releases of this major version added much of what the next one has.
    pub has_later: bool,
    /// Built on the first version of the SDK, whose errors are about a whole block.
    pub names_no_paths: bool,
}

/// Both serve the same providers.
const PUBLIC_HOSTS: [&str; 2] = [ProviderSource::DEFAULT_HOST, "registry.terraform.io"];
const KEYS: [&str; 9] =
    ["assumed", "fallbacks", "functions", "lacksFunctions", "objects", "rules", "source", "standsInFor", "versions"];

impl Manifest {
    /// The error says what is wrong with the manifest.
    pub fn read(json: &Json) -> Result<Manifest, String> {
        let keys = json.as_object().ok_or("it is not an object")?.keys();
        if let Some(stray) = keys.into_iter().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("`{stray}` means nothing here"));
        }
        let versions = json["versions"].as_array().filter(|versions| !versions.is_empty());
        let versions = versions.ok_or("`versions` must list at least one version")?;
        let functions = match json.get("functions") {
            Some(name) => name.as_str().and_then(hooks::functions).ok_or(format!("there are no functions {name}"))?,
            None => &[],
        };
        let others = json["standsInFor"].as_array().into_iter().flatten().map(|other| source(other.as_str()?));
        Ok(Manifest {
            source: json["source"].as_str().and_then(source).ok_or("`source` must be `[HOST/]NAMESPACE/NAME`")?,
            releases: versions.iter().map(release).collect::<Result<_, _>>()?,
            stands_in_for: others.collect::<Option<_>>().ok_or("`standsInFor` must list source addresses")?,
            is_remote: match json.get("objects").map(Json::as_str) {
                None | Some(Some("cloud")) => true,
                Some(Some("local")) => false,
                _ => return Err("`objects` must be `cloud` or `local`".to_owned()),
            },
            assumed: settings(json, "assumed")?,
            fallbacks: settings(json, "fallbacks")?,
            functions,
            lacks_functions: json["lacksFunctions"] == true,
        })
    }

    /// Whether a configuration that asks for `wanted` gets this provider, be it as a stand-in.
    pub fn serves(&self, wanted: &ProviderSource) -> bool {
        self.is(wanted) || self.stands_in_for.iter().any(|other| is_same(other, wanted))
    }

    /// Whether a configuration that asks for `wanted` means this very provider.
    pub fn is(&self, wanted: &ProviderSource) -> bool {
        is_same(&self.source, wanted)
    }

    /// Whether the public registries have it, and so have its documentation.
    pub fn is_public(&self) -> bool {
        PUBLIC_HOSTS.contains(&&*self.source.host)
    }
}

fn is_same(a: &ProviderSource, b: &ProviderSource) -> bool {
    let are_public = || PUBLIC_HOSTS.contains(&&*a.host) && PUBLIC_HOSTS.contains(&&*b.host);
    a.name == b.name && a.namespace == b.namespace && (a.host == b.host || are_public())
}

fn source(text: &str) -> Option<ProviderSource> {
    let text = text.to_lowercase();
    let parts: Vec<&str> = text.split('/').collect();
    let (host, namespace, name) = match parts[..] {
        _ if parts.contains(&"") => return None,
        [namespace, name] => (ProviderSource::DEFAULT_HOST, namespace, name),
        [host, namespace, name] => (host, namespace, name),
        _ => return None,
    };
    Some(ProviderSource { host: host.into(), namespace: namespace.into(), name: name.into() })
}

fn release(json: &Json) -> Result<Release, String> {
    let version = json["version"].as_str().ok_or("each of `versions` needs a `version`")?;
    let table = json["table"].as_str().and_then(|file| file.strip_suffix(".json"));
    let table = table.ok_or_else(|| format!("version {version} needs a `table` that ends in `.json`"))?;
    Ok(Release {
        version: version.to_owned(),
        table: table.to_owned(),
        has_later: json["hasLater"] == true,
        names_no_paths: json["namesNoPaths"] == true,
    })
}

fn settings(manifest: &Json, key: &str) -> Result<BTreeMap<String, String>, String> {
    let Some(given) = manifest.get(key) else { return Ok(BTreeMap::new()) };
    let wrong = || format!("`{key}` must be an object of strings");
    let entries = given.as_object().ok_or_else(wrong)?.iter();
    entries.map(|(name, value)| Ok((name.clone(), value.as_str().ok_or_else(wrong)?.to_owned()))).collect()
}
