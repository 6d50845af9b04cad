//! The engine with its mock providers, as the native program and the tests use it.

use std::rc::Rc;

use planpad_core::workspace::{Request, Response, Workspace};
use planpad_mock_providers::Mocks;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A workspace that reads each cloud's table from the repository when it is first needed.
pub struct Engine {
    workspace: Workspace,
    mocks: Rc<Mocks>,
}

impl Default for Engine {
    fn default() -> Engine {
        let mocks = Rc::new(Mocks::default());
        Engine { workspace: Workspace::new(mocks.clone()), mocks }
    }
}

impl Engine {
    /// Runs a command. It fails only if a table cannot be read.
    pub fn run(&mut self, request: Request) -> Outcome<Response> {
        self.with_tables(|workspace| workspace.run(request.clone()))
    }

    /// Calls again for as long as a call turns out to need a cloud's table.
    pub fn with_tables<T>(&mut self, call: impl Fn(&mut Workspace) -> T) -> Outcome<T> {
        loop {
            let response = call(&mut self.workspace);
            let missing = self.mocks.tables.take_missing();
            if missing.is_empty() {
                return Ok(response);
            }
            for name in missing {
                let path = format!("{}/../../mock-providers/tables/{name}.json", env!("CARGO_MANIFEST_DIR"));
                let text = std::fs::read_to_string(&path).map_err(|problem| format!("{path}: {problem}"))?;
                self.mocks.tables.load(name, &text).map_err(|problem| format!("{path}: {problem}"))?;
            }
        }
    }
}
