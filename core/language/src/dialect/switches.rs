//! Every difference between the dialects. Compare cites these rows, and `docs/terraform.md` is generated from them.
//!
//! A row is a name, `only` or `in`, the dialect in which the switch is on, a subject, what OpenTofu does, and what
//! Terraform does. `only` is for what the other tool does not have at all.

use super::{Dialect, Rule};

macro_rules! switches {
    (@exclusive only) => { true };
    (@exclusive in) => { false };
    ($($name:ident $kind:tt $owner:ident $subject:literal $opentofu:literal $terraform:literal)*) => {
        /// One way in which the dialects differ. It is on in exactly one of them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Switch {
            $(#[doc = concat!($subject, ". On in ", stringify!($owner), ".")] $name,)*
        }

        impl Switch {
            /// The row of each switch, in the order of the variants.
            pub const TABLE: &[Rule] = &[$(Rule {
                switch: Switch::$name,
                name: stringify!($name),
                owner: Dialect::$owner,
                is_exclusive: switches!(@exclusive $kind),
                subject: $subject,
                in_opentofu: $opentofu,
                in_terraform: $terraform,
            },)*];
        }
    };
}

switches! {
    // What Terraform has added
    Actions only Terraform "`action` blocks, `action_trigger` and `-invoke`"
        "Refused"
        "An action runs before or after a create or an update, or alone with `-invoke`"
    QueryFiles only Terraform "`.tfquery.hcl` files"
        "Not read"
        "`validate -query` checks their `list` blocks"
    ResourceIdentity only Terraform "`identity` in `import`"
        "Refused"
        "Imports by identity instead of `id`, and keeps identities in the state"
    ConstVariables only Terraform "`const` variables"
        "Refused: any variable can be used in a module's `source`"
        "Only these can be used in a module's `source` and `version`"
    TypedOutputs only Terraform "`type` in an output"
        "Refused"
        "Converts the value, and fills in `optional` defaults"
    ConvertFunction only Terraform "`convert`"
        "No such function"
        "Converts a value to a type"

    // Deprecation
    DeprecatedVariablesInValidate in Terraform "A deprecated variable that is given a value"
        "Warns in `plan`, for null too. A blank message is refused"
        "Warns in `validate` too, but not for null"
    DeprecationNotOverridden in Terraform "`deprecated` in an override file"
        "Takes effect"
        "Ignored, as is `ignore_nested_deprecations`"
    DeprecatedValuesInValidate in Terraform "A value from a deprecated output"
        "Warns in `plan`, where it is first used. A root output may be deprecated"
        "Warns in `validate` too, unless a deprecated output passes it on. A root output cannot be deprecated"
    DeprecatedAttributeValues in Terraform "A provider's deprecated attributes and types"
        "Warns where an attribute is named"
        "Warns where the value is used, also as part of a whole resource"
    IgnoreNestedDeprecations only Terraform "`ignore_nested_deprecations` in a module call"
        "An ordinary input variable"
        "Silences the warnings on deprecated values inside the module"

    // Tests
    TestRunSettings only Terraform "`state_key`, `parallel` and the `test` block in test files"
        "Refused: each module has one state"
        "A run chooses its state by `state_key`. Runs with different states may go side by side"
    TestVariableScope in Terraform "`var` and `run` in test files"
        "`var` is the module's defaults and outside values. Only the latest run to apply each module has outputs"
        "`var` is the file's `variables` and `variable` blocks, which may use each other. Every run has outputs, also in assertions"
    TestMockRules in Terraform "Mocks and overrides in tests"
        "Mocked values are known in a plan. An override names a whole block that must exist"
        "They are unknown until apply, unless `override_during = plan`. An override may name one instance, and a mock may have a `source`"
    TestRunNamesAreUnique in Terraform "Two `run` blocks with one name"
        "Allowed"
        "An error"
    TestMissingFailureOnlyFails in Terraform "An expected failure that does not come in an apply run"
        "An error, which skips the later runs"
        "The run fails, and later runs go on"
    TestAssertionsNeedPlannedValues in Terraform "An assertion on what a run did not plan"
        "Reads the resource or the output from the state"
        "An error"
    TestFilesMayBeHidden in Terraform "A test file whose name starts with a dot"
        "Ignored"
        "Run"
    TestCleanupIgnoresPreventDestroy in Terraform "`prevent_destroy` when a test cleans up"
        "An error"
        "Ignored"

    // What OpenTofu has added
    EnabledArgument only OpenTofu "`enabled` in `lifecycle`"
        "Turns a resource or a module call on or off"
        "Refused. Use `count`"
    ProviderForEach only OpenTofu "`for_each` in a provider block"
        "Makes a configuration for each key, which resources choose with `NAME.ALIAS[KEY]`"
        "Refused"
    StateEncryption only OpenTofu "`encryption` in the `terraform` block"
        "Encrypts states and plans"
        "Refused"
    BackendVariables only OpenTofu "Variables, locals and functions in a backend"
        "Allowed"
        "Refused. Only constants are allowed"
    TofuFiles only OpenTofu "`.tofu` and `.tofutest.hcl` files"
        "Read, in place of any `.tf` or `.tftest.hcl` file of the same name"
        "Not read, and not formatted"
    TofuObject only OpenTofu "`tofu.workspace` and `tofu.applying`"
        "The same as `terraform.workspace` and `terraform.applying`"
        "Read as a resource of the type `tofu`"
    TofuFunctions only OpenTofu "`base64gunzip`, `cidrcontains` and `urldecode`"
        "Built in"
        "No such functions"
    TofuFlags only OpenTofu "`-exclude`, `-exclude-file`, `-target-file`, `-show-sensitive`, `-deprecation`, `-concise` and `-consolidate-…`"
        "Accepted"
        "Refused"

    // Settings
    RequiredVersion in Terraform "`required_version`"
        "Must allow 1.11.5"
        "Must allow 1.15.5"
    TerraformBackends in Terraform "Backends and their arguments"
        "Has more arguments for `s3`, `pg`, `http`, `gcs` and `azurerm`. `validate` does not check the type"
        "Has `oci`, and more arguments for `azurerm`, `cos` and `oss`. `validate` checks the type"
    ChildBackendWarning in OpenTofu "A backend in a called module"
        "Ignored, with a warning"
        "Ignored silently"

    // Refactoring
    RemovedDestroys in Terraform "`removed` with no `destroy` argument"
        "Warns, and forgets the objects"
        "Destroys the objects"
    TerraformRemovedBlocks in Terraform "Other rules for `removed`"
        "The last block that covers an object decides. Takes no `connection`. A subject that is still declared is reported at the `removed` block"
        "Any block with `destroy = false` wins. Takes a `connection`. A subject that is still declared is reported at that declaration"
    ForgettingIsCounted in OpenTofu "A forgotten object in a plan"
        "Shown whole, counted as `N to forget`, with a warning for each object and for unused provisioners"
        "Shown as unchanged and not counted, with one warning for all objects"
    ForgettingSkipsRefresh in Terraform "An object that is to be forgotten"
        "Refreshed first, so one that is gone just leaves the state"
        "Not refreshed"
    ImpliedModuleMoves in OpenTofu "A module call that gains or loses `count`"
        "Keeps its objects, which move to or from instance 0"
        "Destroys its objects and creates new ones, unless a `moved` block says otherwise"
    ReservedTypeNames in Terraform "An address such as `local.a` or `list.a` in `moved`, `import` or `-target`"
        "Read as a resource"
        "Refused, unless it starts with `resource.`"
    CheckedTriggerAttributes in Terraform "An attribute in `replace_triggered_by` that the schema lacks"
        "Never fires"
        "An error, once the object changes"

    // Imports
    SecretImportIds in Terraform "An import's `id`"
        "Can be empty, and then imports nothing. Cannot be sensitive or ephemeral"
        "Can be sensitive or ephemeral. Cannot be empty"
    ComputedImportKeys in OpenTofu "An instance key in an import's `to`"
        "Can be any expression that is known in the plan"
        "Must be a constant, or use only `each`"
    LenientImportForEach in Terraform "An import's `for_each`"
        "Takes a map, a tuple or a set of strings. Two elements cannot have the same target"
        "Also takes a list, any set and a sensitive value. A repeated target is imported once"
    ImportErrorsAtTarget in Terraform "Errors about an import's target"
        "Reported at the `import` block"
        "Reported at `to`, with other summaries"
    ChildImportsIgnored in Terraform "`import` in a called module"
        "Refused"
        "Ignored silently"
    ImportKeepsMarks in OpenTofu "A sensitive argument of an imported resource"
        "Hidden in the imported object too, so it is no change"
        "Becomes sensitive in an update"
    TerseGeneratedConfig in Terraform "Configuration from `-generate-config-out`"
        "Keeps empty strings, and has a comment on each write-only argument"
        "Has `null` for an optional argument that is an empty string, and no such comments"

    // Ephemeral values
    EphemeralCount in OpenTofu "An ephemeral value in `count`"
        "Allowed"
        "Refused"
    StrictEphemeralOutputs in Terraform "Ephemeral values in outputs"
        "Overlooks an ephemeral part while another part is unknown"
        "Refuses any ephemeral part, and words the error for a root output differently"
    EphemeralChanges in OpenTofu "Opening an ephemeral resource"
        "Counts as a change: it is in the plan's JSON, puts off what depends on it, and fails `-refresh-only`"
        "Is no change"
    EphemeralSchemaMarks in OpenTofu "The sensitive attributes of an ephemeral resource"
        "Are sensitive, also after `ephemeralasnull`"
        "Are only ephemeral"

    // Variables and modules
    ValueErrorsAtValue in Terraform "A value that fails its variable's type or validation"
        "Reported at the variable, except for a failed validation of a module's argument"
        "Reported where the value is written, also in a variables file"
    DroppedAttributeWarning in OpenTofu "An attribute that a variable's object type lacks"
        "Dropped, with a warning"
        "Dropped silently"
    JsonVariablesByContent in OpenTofu "A `-var-file` that holds JSON but is not named `.json`"
        "Read as JSON"
        "Read as the native syntax, which fails"
    InstancesWithoutOutputs in Terraform "The value of a repeated module that has no outputs"
        "Empty"
        "An empty object for each instance"

    // Validating, planning and applying
    TypedResourcesInValidate in Terraform "A resource without `count` or `for_each` in `validate`"
        "Its attributes have no types, so misuse is found only by `plan`"
        "Its attributes have their types"
    ForEachSetErrors in Terraform "A `for_each` set that is not of strings"
        "Always refused"
        "Refused under its own summary, unless it is empty"
    SelfReferenceInRepetition in Terraform "A resource that names itself in `count` or `for_each`"
        "Sees no instances"
        "Refused"
    InstancesDeferReads in Terraform "`depends_on` that names one instance, in a module call or of a module"
        "Does not put off reading a data source"
        "Puts it off while that dependency has changes"
    PrunedApply in OpenTofu "An apply with `-target`"
        "Selects again, so it can leave a dependency's planned change undone, or save an output that was not planned"
        "Does what the plan says"
    CreateFirstFromConfiguration in Terraform "`create_before_destroy` that is inherited from a resource with nothing to do, or from one that `-target` leaves out"
        "Not recorded in the state"
        "Recorded in the state"
    ApplyablePlans in Terraform "A refresh-only plan that only removes outputs or makes them unknown"
        "Applied"
        "Refused by `apply`. A plan's JSON has `applyable` and `complete`"

    IndentedState in Terraform "The layout of a state file"
        "One line"
        "Indented"

    // Expressions and functions
    KeysOfUnknownObjects in Terraform "A key in brackets, into an object that is not known yet"
        "Not checked, and gives a value of any type"
        "Checked against the object's type, as an attribute is"
    MarksOnUnknowns in Terraform "A sensitive value that is not known yet, in `issensitive`, `lookup`, `base64decode`, conversions and file functions"
        "The result is unknown, and not sensitive until the apply"
        "`issensitive` is already `true`, and the other results are already sensitive"
    TemplateMustBeNamed in Terraform "The arguments of `templatestring`"
        "Any string as the template. The variables cannot be sensitive as a whole"
        "Only a reference to a string as the template. The variables can be sensitive as a whole"
    TemplateResultsChecked in Terraform "A template that is only one `${…}`, in `templatefile` or `templatestring`"
        "Gives that value, of any type"
        "Cannot give null. `templatestring` converts the value to a string"
    NestedTemplates in OpenTofu "`templatefile` or `templatestring` inside a template"
        "Allowed"
        "Refused"
    ExtendedGlobs in OpenTofu "Patterns in `fileset`"
        "`[!x]` negates, and braces can hold `/` and `**`"
        "`[!x]` matches `!` or `x`, and braces stay within one name"
    TransposeBlamesCall in Terraform "`transpose` of a null"
        "\"Invalid function argument\""
        "\"Error in function call\""
    ProviderFunctionsAtCall in Terraform "A provider function that does not exist"
        "An undeclared provider is always an error, and a wrong name only in `plan`. A call can name an alias"
        "An error of the call, which `try` catches, in `validate` too. A call cannot name an alias"

    // Printing
    ListsByIndex in Terraform "A diff of lists, or of the lines of strings"
        "Lined up as sequences. An object put in front shows as an edit of each one after it"
        "Compared index by index if the lengths are equal, unless they are only reordered. An object put in front shows as added"
    MultilineElementsPaired in OpenTofu "A changed multi-line string in a list that changes length"
        "Compared line by line"
        "Removed and added whole"
    EmptyStringsAsNull in Terraform "An empty string in a resource's diff"
        "Left out as an attribute, and printed as `\"\"` in a collection"
        "Printed as `null`, and counted as an unchanged attribute, unless the block's schema is beyond the legacy SDK"
    WriteOnlyStaysUnchanged in Terraform "A write-only argument in the diff of an update"
        "Shown as changed, whenever anything beside it changes"
        "Counted as unchanged"
    SecretsHideTheirSet in Terraform "A sensitive attribute inside a set, in a replacement or a deferred read"
        "Only that attribute is hidden"
        "The whole set is hidden, as in other changes"
    DetailedConfigurationJson in OpenTofu "`configuration` in a plan's JSON"
        "Has ephemeral resources, calls of provider functions, each variable's `type` and `required`, and `ephemeral` and `deprecated`"
        "Has none of these"
    EphemeralVariablesInJson in Terraform "An ephemeral variable in a plan's JSON"
        "Left out of `variables`"
        "Listed with its default, whatever value it is given"
    TextAfterJson in OpenTofu "A string that starts with JSON and goes on"
        "Printed as that JSON"
        "Printed as a string"
    UnknownBlocksApart in Terraform "Blocks or a collection that become unknown"
        "Blocks are printed as one changed block. \"forces replacement\" stands at both ends"
        "The old blocks are printed as removed. \"forces replacement\" stands only at the end"
    TerraformSummaries in Terraform "The wording of some errors and headings"
        "Such as \"Ephemeral value used in non-ephemeral context\""
        "Such as \"Invalid use of ephemeral value\". The diagnostic's `code` is the same"
}
