//! The addresses of providers' documentation.

use super::{Mode, ProviderSource};
use crate::dialect::Dialect;

impl ProviderSource {
    /// Where the registry of `dialect` shows this provider's documentation of a type. `page` is that type's file name.
    pub fn docs_in(&self, dialect: Dialect, version: &str, mode: Mode, page: &str) -> String {
        let ProviderSource { namespace, name, .. } = self;
        let release = dialect.pick(
            format!("https://search.opentofu.org/provider/{namespace}/{name}/v{version}"),
            format!("https://registry.terraform.io/providers/{namespace}/{name}/{version}"),
        );
        let section = match mode {
            Mode::Managed => Some("resources"),
            Mode::Data => dialect.pick(Some("datasources"), Some("data-sources")),
            // OpenTofu's registry has no pages for these.
            Mode::Ephemeral => dialect.pick(None, Some("ephemeral-resources")),
            Mode::Action => dialect.pick(None, Some("actions")),
            Mode::List => dialect.pick(None, Some("list-resources")),
        };
        section.map_or(release.clone(), |section| format!("{release}/docs/{section}/{page}"))
    }
}
