//! The OpenTofu language: values, syntax, functions, evaluation, and the loading of a configuration.
//!
//! It also defines what a provider, a state and the pretend cloud are. It knows nothing of plans.

pub mod address;
pub mod cause;
pub mod charset;
pub mod cloud;
pub mod config;
pub mod diagnostic;
pub mod dialect;
pub mod eval;
pub mod functions;
pub mod ids;
pub mod limits;
pub mod names;
pub mod number;
pub mod order;
pub mod provider;
pub mod schema;
pub mod serialize;
pub mod source;
pub mod state;
pub mod syntax;
pub mod value;

/// The version of OpenTofu whose answers the engine gives.
pub const OPENTOFU_VERSION: &str = "1.11.5";
