//! Behaviour that has to be code, such as hashing, keys, files and policy documents.
//!
//! Invariant: nothing here runs unless a provider's folder names it, by `hook=NAME` in its rules or by `functions` in
//! its manifest. So any provider, and any version of one, can use any of it.

mod archive;
pub mod aws;
mod azapi;
mod azurerm;
mod azurerm_functions;
mod cloudinit;
mod evaluate;
mod external;
mod google;
mod helm;
mod http;
mod kubectl;
mod kubernetes;
mod kubernetes_functions;
mod local;
mod null;
mod points;
mod random;
mod template;
mod terraform;
mod time;
mod tls;

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::functions::{Function, terraform_provider_functions};
use planpad_language::provider::Problem;
pub use points::{CloudHooks, LocalHooks, Outcome};

/// The code of one type.
#[derive(Clone, Copy)]
pub enum Hook {
    Cloud(CloudHooks),
    Local(LocalHooks),
}

/// The hook that a rule calls `GROUP` or `GROUP.NAME`.
pub fn named(name: &str) -> Option<Hook> {
    Some(match name.split_once('.').unwrap_or((name, "")) {
        ("aws", name) => Hook::Cloud(aws::hooks(name)?),
        ("azurerm", "") => Hook::Cloud(azurerm::HOOKS),
        ("google", name) => Hook::Cloud(google::hooks(name)?),
        ("azapi", "") => Hook::Cloud(azapi::HOOKS),
        ("kubectl", name) => kubectl::hook(name)?,
        ("helm", "") => Hook::Cloud(helm::HOOKS),
        ("kubernetes", "") => Hook::Cloud(kubernetes::HOOKS),
        ("archive", "") => Hook::Local(archive::hooks()),
        ("cloudinit", "") => Hook::Local(cloudinit::hooks()),
        ("external", "") => Hook::Local(external::hooks()),
        ("http", "") => Hook::Local(http::hooks()),
        ("local", name) => Hook::Local(local::hooks(name)?),
        ("null", name) => Hook::Local(null::hooks(name)?),
        ("random", name) => Hook::Local(random::hooks(name)?),
        ("template", name) => Hook::Local(template::hooks(name)?),
        ("terraform", name) => Hook::Local(terraform::hooks(name)?),
        ("time", name) => Hook::Local(time::hooks(name)?),
        ("tls", name) => Hook::Local(tls::hooks(name)?),
        _ => return None,
    })
}

/// The functions that a manifest calls `name`.
pub fn functions(name: &str) -> Option<&'static [Function]> {
    Some(match name {
        "aws" => aws::functions::FUNCTIONS,
        "azurerm" => azurerm_functions::FUNCTIONS,
        "google" => google::functions::FUNCTIONS,
        "kubernetes" => kubernetes_functions::FUNCTIONS,
        "local" => local::FUNCTIONS,
        "terraform" => terraform_provider_functions(),
        "time" => time::functions::FUNCTIONS,
        _ => return None,
    })
}

/// `what` completes "Planpad stops at …".
fn limit(what: &str) -> Problem {
    let worded = Diagnostic::limit(None, what);
    Problem::error(worded.headline(), &worded.detail)
}

/// For an answer that stands in until the user sets one. `meanwhile` says what it is, and `names` what to set.
fn no_result(refusal: &str, meanwhile: &str, names: &str) -> Problem {
    let detail =
        format!("Planpad {refusal}, so for now {meanwhile}. Set {names} in the Cloud tab, under Data sources.");
    Problem::advice(Code::NoResultIsSet, detail)
}

/// The advice on an action, which Planpad never carries out.
pub fn not_run(type_name: &str) -> Problem {
    let detail = format!("Planpad does not carry out `{type_name}`. It takes it to succeed and to change nothing.");
    Problem::advice(Code::ActionIsNotRun, detail)
}
