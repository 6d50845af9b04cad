//! The remote modules that a configuration lacks, and where public copies of them are.

use serde::Serialize;

use super::module_source::split_folder;
use crate::address::ProviderSource;

/// The registries whose modules are all in GitHub repositories with a name by rule.
const PUBLIC_REGISTRIES: [&str; 2] = [ProviderSource::DEFAULT_HOST, "registry.terraform.io"];

/// A call of a remote module of which the workspace has no copy, or one of another source or version.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MissingModule {
    /// The names of the calls that lead to it, with dots between them, as `modules.json` has them.
    pub key: String,
    /// Spelt as `modules.json` records it.
    pub source: String,
    /// Its `version` argument.
    pub constraint: Option<String>,
    /// Null if no public route reaches it, as with SSH, a bucket or a private registry.
    pub origin: Option<ModuleOrigin>,
}

/// The place of a module's files on GitHub.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ModuleOrigin {
    /// `OWNER/NAME`
    pub repository: String,
    /// `NAMESPACE/NAME/SYSTEM` for a registry's module, whose versions are the repository's tags.
    pub registry: Option<String>,
    /// The tag, branch or commit that a Git address asks for.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// The module's folder in the repository, which is `.` for the top.
    pub folder: String,
}

impl ModuleOrigin {
    /// `source` is a remote source in its recorded spelling.
    pub fn of(source: &str) -> Option<ModuleOrigin> {
        let (package, folder) = split_folder(source);
        let folder = if folder.is_empty() { ".".to_owned() } else { folder };
        let (address, query) = package.split_once('?').unwrap_or((&package, ""));
        if let Some(path) = address.strip_prefix("git::https://github.com/") {
            let path = path.trim_end_matches('/');
            let repository = path.strip_suffix(".git").unwrap_or(path);
            let is_name = |name: &str| {
                !name.trim_matches('.').is_empty()
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            };
            repository.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name))?;
            let reference = query.split('&').find_map(|setting| setting.strip_prefix("ref="));
            let reference = reference.map(|name| name.replace("%2F", "/").replace("%2f", "/"));
            return Some(ModuleOrigin { repository: repository.to_owned(), registry: None, reference, folder });
        }
        let [host, namespace, name, system] = address.split('/').collect::<Vec<_>>()[..] else { return None };
        PUBLIC_REGISTRIES.contains(&host).then(|| ModuleOrigin {
            repository: format!("{namespace}/terraform-{system}-{name}"),
            registry: Some(format!("{namespace}/{name}/{system}")),
            reference: None,
            folder,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_have_an_origin() {
        let place = |source| ModuleOrigin::of(source).map(|at| (at.repository, at.reference, at.folder));
        let expected = |repository: &str, reference: Option<&str>, folder: &str| {
            Some((repository.to_owned(), reference.map(str::to_owned), folder.to_owned()))
        };
        assert_eq!(place("registry.terraform.io/a/net/aws//sub"), expected("a/terraform-aws-net", None, "sub"));
        assert_eq!(place("git::https://github.com/a/b.git?depth=1&ref=v1"), expected("a/b", Some("v1"), "."));
        for private in [
            "app.terraform.io/a/net/aws",
            "git::ssh://git@github.com/a/b.git",
            "git::https://token@github.com/a/b.git",
            "git::https://github.com/../b.git",
            "git::https://github.com.example.com/a/b.git",
            "s3::https://s3.amazonaws.com/bucket/net.zip",
        ] {
            assert_eq!(place(private), None, "{private}");
        }
    }
}
