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
    TerraformDeprecations in Terraform "Deprecated variables and outputs"
        "Warns in `plan`"
        "Warns in `validate` too, with other summaries"

    // Tests
    TerraformTests in Terraform "Test files"
        "Mocked values are known in a plan"
        "Mocked values are unknown in a plan, unless `override_during` says otherwise"

    // What OpenTofu has added
    EnabledArgument only OpenTofu "`enabled` in `lifecycle`"
        "Turns a resource or a module call on or off"
        "Refused: use `count`"
}
