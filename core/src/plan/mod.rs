//! Works out what must change for the state to match the configuration.

mod model;

pub use model::*;
