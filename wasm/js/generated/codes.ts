// Generated from core/language/src/diagnostic/codes.rs by `npm run generate`. Do not edit.

export const AssumedProviderSetting = (part1: string) => ({
  code: "AssumedProviderSetting",
  summary: ["Assumed ", part1, ""].join(""),
});
export const BackendConfigurationIgnored = {
  code: "BackendConfigurationIgnored",
  summary: "Backend configuration ignored",
};
export const DownloadFailed = { code: "DownloadFailed", summary: "Download failed" };
export const EngineGaveNoAnswer = { code: "EngineGaveNoAnswer", summary: "The engine gave no answer" };
export const EngineStopped = { code: "EngineStopped", summary: "The engine stopped" };
export const FailedToDownloadModule = { code: "FailedToDownloadModule", summary: "Failed to download module" };
export const FailedToLoadPlanFile = (part1: string) => ({
  code: "FailedToLoadPlanFile",
  summary: ['Failed to load "', part1, '" as a plan file'].join(""),
});
export const FailedToParseCommandLineFlags = {
  code: "FailedToParseCommandLineFlags",
  summary: "Failed to parse command-line flags",
};
export const FailedToReadFile = { code: "FailedToReadFile", summary: "Failed to read file" };
export const FailedToReadPretendLayer = {
  code: "FailedToReadPretendLayer",
  summary: "Failed to read the pretend layer",
};
export const FailedToUseFile = { code: "FailedToUseFile", summary: "Failed to use a file" };
export const FailedToWrite = { code: "FailedToWrite", summary: "Failed to write" };
export const FileThatIsNeededWasLeftOut = {
  code: "FileThatIsNeededWasLeftOut",
  summary: "A file that is needed was left out",
};
export const FolderIsTooLargeToShare = { code: "FolderIsTooLargeToShare", summary: "The folder is too large to share" };
export const InitializedWithAnotherState = {
  code: "InitializedWithAnotherState",
  summary: "OpenTofu was set up with another state",
};
export const InternalError = { code: "InternalError", summary: "Planpad internal error" };
export const InvalidChdirOption = { code: "InvalidChdirOption", summary: "Error handling -chdir option" };
export const InvalidModulePins = { code: "InvalidModulePins", summary: "Invalid module pins" };
export const InvalidOption = (part1: string) => ({
  code: "InvalidOption",
  summary: ["Invalid -", part1, " option"].join(""),
});
export const InvalidSeedOption = { code: "InvalidSeedOption", summary: "Invalid -seed option" };
export const InvalidSite = { code: "InvalidSite", summary: "Invalid site" };
export const InventedData = { code: "InventedData", summary: "Invented data" };
export const LinkIsToThisComputer = { code: "LinkIsToThisComputer", summary: "The link is to this computer" };
export const LinkMayHoldCredentials = { code: "LinkMayHoldCredentials", summary: "The link may hold credentials" };
export const ModuleDoesNotMatchPin = { code: "ModuleDoesNotMatchPin", summary: "Module does not match its pin" };
export const ModuleIsLeftOut = { code: "ModuleIsLeftOut", summary: "Module is left out" };
export const NoConfigurationFiles = { code: "NoConfigurationFiles", summary: "No configuration files" };
export const NoExamplesFound = { code: "NoExamplesFound", summary: "No examples found" };
export const NoSuchFile = { code: "NoSuchFile", summary: "No such file" };
export const NotRun = { code: "NotRun", summary: "Not run" };
export const NothingToPutBack = { code: "NothingToPutBack", summary: "Nothing to put back" };
export const OldVersionCannotBeApplied = {
  code: "OldVersionCannotBeApplied",
  summary: "The old version cannot be applied",
};
export const PlanNeedsFilesOutsideFolder = {
  code: "PlanNeedsFilesOutsideFolder",
  summary: "The plan needs files outside the folder",
};
export const PretendStatesWereMoved = { code: "PretendStatesWereMoved", summary: "Pretend states were moved" };
export const ProviderTableNotLoaded = { code: "ProviderTableNotLoaded", summary: "Provider table could not be loaded" };
export const ProvisionersAreNotRun = { code: "ProvisionersAreNotRun", summary: "Provisioners are not run" };
export const RealStateHasChanged = { code: "RealStateHasChanged", summary: "The real state has changed" };
export const ReceiverGetsDifferentResult = {
  code: "ReceiverGetsDifferentResult",
  summary: "The receiver gets a different result",
};
export const RefusingToWrite = { code: "RefusingToWrite", summary: "Refusing to write" };
export const RemoteModuleIsNotAvailable = {
  code: "RemoteModuleIsNotAvailable",
  summary: "Remote module is not available",
};
export const SavedByEarlierRelease = { code: "SavedByEarlierRelease", summary: "Saved by an earlier release" };
export const SavedPlanIsStale = { code: "SavedPlanIsStale", summary: "Saved plan is stale" };
export const StandInsAreInUse = { code: "StandInsAreInUse", summary: "Stand-ins are in use" };
export const StateCannotBeFound = { code: "StateCannotBeFound", summary: "The state cannot be found" };
export const StateHasChanged = { code: "StateHasChanged", summary: "The state has changed" };
export const StateIsPretend = { code: "StateIsPretend", summary: "The state is pretend" };
export const StateStaysInWorkspace = { code: "StateStaysInWorkspace", summary: "The state stays in the workspace" };
export const TakenToExist = { code: "TakenToExist", summary: "Taken to exist" };
export const ThisExampleIsReadOnly = { code: "ThisExampleIsReadOnly", summary: "This example is read-only" };
export const ThisLooksLikeTerraform011 = {
  code: "ThisLooksLikeTerraform011",
  summary: "This looks like Terraform 0.11",
};
export const TooManyCommandLineArguments = {
  code: "TooManyCommandLineArguments",
  summary: "Too many command line arguments",
};
export const UnfinishedCommand = { code: "UnfinishedCommand", summary: "Unfinished command" };
export const UnresolvableModuleVersionConstraint = {
  code: "UnresolvableModuleVersionConstraint",
  summary: "Unresolvable module version constraint",
};
export const VariablesWithSavedPlan = {
  code: "VariablesWithSavedPlan",
  summary: "Can't set variables when applying a saved plan",
};
