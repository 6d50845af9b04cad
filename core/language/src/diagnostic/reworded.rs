//! The summaries that Terraform words differently. A kind of diagnostic has the same code in both dialects.

use std::borrow::Cow;

use super::{Code, Report};
use crate::dialect::Switch;
use crate::source::Sources;

/// A code, a part of its summary, and what Terraform has in place of that part.
const REWORDED: &[(Code, &str, &str)] = &[
    (
        Code::BothBackendAndCloudConfigurationArePresent,
        "Both a backend and a cloud configuration",
        "Conflicting 'cloud' and 'backend' configuration blocks",
    ),
    (Code::CannotFormatFile, "tofu", "terraform"),
    (Code::DataSourceAddressIsNotAllowed, "is not", "not"),
    (Code::DuplicateBackendConfiguration, "backend configuration", "'backend' configuration block"),
    (Code::DuplicateCloudConfigurations, "cloud", "HCP Terraform"),
    (
        Code::EphemeralValueUsedInNonEphemeralContext,
        "Ephemeral value used in non-ephemeral context",
        "Invalid use of ephemeral value",
    ),
    (Code::FunctionNotFoundInProvider, "Function not found in provider", "Unknown provider function"),
    (Code::InitializedWithAnotherState, "OpenTofu", "Terraform"),
    (Code::InvalidFunctionFormat, "Invalid function format", "Unknown provider function"),
    (Code::InvalidRemovedProvisionerBlock, "\"removed.provisioner\"", "provisioner"),
    (Code::JsonFlagIsRequired, "tofu", "terraform"),
    (Code::LegacyModuleCannotRepeat, "enabled ", ""),
    (Code::ModuleInstanceAddressWithKeysIsNotAllowed, "address with keys is", "keys"),
    (Code::NoTofuConfigurationFiles, "OpenTofu", "Terraform"),
    (Code::OutputDoesNotAllowEphemeralValue, "Output does not allow ephemeral value", "Ephemeral value not allowed"),
    (Code::ProviderVersionConstraintsConflict, "resolve", "query available"),
    (Code::RemovedModuleBlockStillExists, "module block", "module"),
    (Code::RemovedResourceBlockStillExists, "resource block", "resource"),
    (Code::ResourceAlreadyManagedByTofu, "OpenTofu", "Terraform"),
    (
        Code::ResourceGoingToBeRemovedFromState,
        "Resource going to be removed from the state",
        "Some objects will no longer be managed by Terraform",
    ),
    (Code::ResourceInstanceAddressWithKeysIsNotAllowed, "address with keys is", "keys"),
    (Code::UnknownCommand, "OpenTofu", "Terraform"),
    (Code::UnknownFunctionNamespace, "Unknown function namespace", "Unknown provider function"),
    (Code::UnknownFunctionProvider, "Unknown function provider", "Unknown provider function"),
    (Code::UnsupportedTofuCoreVersion, "OpenTofu", "Terraform"),
    (
        Code::VariableDoesNotAllowEphemeralValue,
        "Variable does not allow ephemeral value",
        "Ephemeral value not allowed",
    ),
];

impl Report {
    /// Its summary in the words of the dialect of `sources`.
    pub fn summary_in(&self, sources: &Sources) -> Cow<'static, str> {
        match REWORDED.iter().find(|(code, ..)| *code == self.code) {
            Some((_, old, new)) if sources.dialect.has(Switch::TerraformSummaries) => {
                self.summary.replacen(old, new, 1).into()
            }
            _ => self.summary.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_in_its_summary() {
        for (code, part, _) in REWORDED {
            assert!(Code::TABLE[*code as usize].1.contains(part), "{code:?}");
        }
    }
}
