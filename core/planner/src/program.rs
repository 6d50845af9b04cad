//! A loaded configuration with its graph.

use std::rc::Rc;

use planpad_language::config::{Config, Given, Table};
use planpad_language::eval::Context;
use planpad_language::provider::Registry;

use crate::graph::Graph;

/// Everything that is fixed before a walk starts.
pub struct Program {
    pub cx: Rc<Context>,
    pub config: Config,
    pub graph: Graph,
    /// The values given for root variables.
    pub given: Table<Rc<str>, Given>,
    pub registry: Rc<dyn Registry>,
}
