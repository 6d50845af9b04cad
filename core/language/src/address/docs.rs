//! The addresses of providers' documentation.

use super::{Mode, ProviderSource};
use crate::dialect::Dialect;

impl ProviderSource {
    /// Where the registry of `dialect` shows this provider's documentation of a type. `page` is that type's file name.
    pub fn docs_in(&self, dialect: Dialect, version: &str, mode: Mode, page: &str) -> String {
        let ProviderSource { namespace, name, .. } = self;
        let (site, before_version) = dialect
            .pick(("https://search.opentofu.org/provider/", "/v"), ("https://registry.terraform.io/providers/", "/"));
        let release = [site, namespace, "/", name, before_version, version].concat();
        let section = match mode {
            Mode::Managed => Some("resources"),
            Mode::Data => dialect.pick(Some("datasources"), Some("data-sources")),
            // OpenTofu's registry has no pages for these.
            Mode::Ephemeral => dialect.pick(None, Some("ephemeral-resources")),
            Mode::Action => dialect.pick(None, Some("actions")),
            Mode::List => dialect.pick(None, Some("list-resources")),
        };
        match section {
            Some(section) => [&release, "/docs/", section, "/", page].concat(),
            None => release,
        }
    }
}
