//! The two tools whose answers the engine gives, and the named switches in which they differ.
//!
//! Invariant: no other code compares a [`Dialect`] with a value. It asks whether the dialect has a [`Switch`], or for
//! one of the names here.

mod switches;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
pub use switches::Switch;

/// The tool to answer as. It prints as the product's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Dialect {
    #[default]
    OpenTofu,
    Terraform,
}

/// One row of the table of differences. Its texts have code between backticks.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub switch: Switch,
    /// The switch's name, such as `EnabledArgument`.
    pub name: &'static str,
    /// The dialect in which the switch is on.
    pub owner: Dialect,
    /// Whether the other dialect has no such thing at all, as opposed to doing it differently.
    pub is_exclusive: bool,
    pub subject: &'static str,
    pub in_opentofu: &'static str,
    pub in_terraform: &'static str,
}

/// The switches of a dialect, of which one may be turned over. That shows what this one switch does to an answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switches {
    pub dialect: Dialect,
    pub flipped: Option<Switch>,
}

impl Dialect {
    /// Both dialects, the default first.
    pub const ALL: [Dialect; 2] = [Dialect::OpenTofu, Dialect::Terraform];

    /// The dialect whose [`Dialect::id`] is `id`.
    pub fn named(id: &str) -> Option<Dialect> {
        Dialect::ALL.into_iter().find(|dialect| dialect.id() == id)
    }

    /// Whether `switch` is on. Where that changes the answer for a configuration, ask `Context::meets` instead.
    pub fn has(self, switch: Switch) -> bool {
        switch.rule().owner == self
    }

    /// The dialect that this one is compared with.
    pub fn other(self) -> Dialect {
        self.pick(Dialect::Terraform, Dialect::OpenTofu)
    }

    /// Its name in requests, flags and the notation.
    pub fn id(self) -> &'static str {
        self.pick("opentofu", "terraform")
    }

    /// The product's name.
    pub fn product(self) -> &'static str {
        self.pick("OpenTofu", "Terraform")
    }

    /// The name of its program.
    pub fn program(self) -> &'static str {
        self.pick("tofu", "terraform")
    }

    /// The release whose answers the engine gives.
    pub fn version(self) -> &'static str {
        self.pick("1.11.5", "1.15.5")
    }

    /// The host of a provider or a module whose source names none.
    pub fn registry(self) -> &'static str {
        self.pick("registry.opentofu.org", "registry.terraform.io")
    }

    /// The page of its manual on a built-in function.
    pub fn function_docs(self, name: &str) -> String {
        let site = self.pick("opentofu.org/docs", "developer.hashicorp.com/terraform");
        // Both sites keep the name `index` for a folder's front page.
        format!("https://{site}/language/functions/{}", if name == "index" { "index_function" } else { name })
    }

    /// For the names that belong to a product, such as the address of its registry. Behaviour asks for a switch.
    pub(crate) fn pick<T>(self, opentofu: T, terraform: T) -> T {
        match self {
            Dialect::OpenTofu => opentofu,
            Dialect::Terraform => terraform,
        }
    }
}

impl Display for Dialect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.product())
    }
}

impl Switches {
    /// Whether `switch` is on.
    pub fn has(self, switch: Switch) -> bool {
        self.dialect.has(switch) != (self.flipped == Some(switch))
    }
}

impl From<Dialect> for Switches {
    fn from(dialect: Dialect) -> Switches {
        Switches { dialect, flipped: None }
    }
}

impl Switch {
    /// Its row of the table.
    pub fn rule(self) -> &'static Rule {
        &Switch::TABLE[self as usize]
    }
}

impl Rule {
    /// What `dialect` does about the subject.
    pub fn behaviour(&self, dialect: Dialect) -> &'static str {
        dialect.pick(self.in_opentofu, self.in_terraform)
    }
}
