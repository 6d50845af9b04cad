//! The engine with its mock providers, as the native program and the tests use it.

mod probe;

use std::rc::Rc;

use planpad_core::workspace::{Request, Response, Workspace};
use planpad_mock_providers::Mocks;
use planpad_mock_providers::folders::Folders;

/// A result with any kind of error, for failures that are only reported.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A workspace that reads each large table from its provider's folder when it is first needed.
pub struct Engine {
    workspace: Workspace,
    mocks: Rc<Mocks>,
    folders: Folders,
}

impl Default for Engine {
    /// With the providers of the repository.
    fn default() -> Engine {
        Engine::new(Folders::of_repository()).unwrap_or_else(|problem| panic!("{problem}"))
    }
}

impl Engine {
    /// With the providers in `folders`. It fails if one of them is faulty.
    pub fn new(folders: Folders) -> Outcome<Engine> {
        let mocks = Rc::new(folders.mocks()?);
        Ok(Engine { workspace: Workspace::new(mocks.clone()), mocks, folders })
    }

    /// Runs a command. It fails only if a table cannot be read.
    pub fn run(&mut self, request: Request) -> Outcome<Response> {
        self.with_tables(|workspace| workspace.run(request.clone()))
    }

    /// Calls again for as long as a call turns out to need a cloud's table.
    pub fn with_tables<T>(&mut self, call: impl Fn(&mut Workspace) -> T) -> Outcome<T> {
        loop {
            let response = call(&mut self.workspace);
            let missing = self.mocks.take_missing();
            if missing.is_empty() {
                return Ok(response);
            }
            for name in missing {
                self.folders.load(&self.mocks, &name)?;
            }
        }
    }
}
