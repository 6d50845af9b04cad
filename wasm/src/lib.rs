//! The engine for JavaScript. Converts types and decides nothing.

#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "an allocator cannot be given memory without it")]
mod allocator;
mod command;
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "`memcmp` takes pointers")]
mod compare;

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_core::serialize::compact;
use planpad_core::source::Bytes;
use planpad_core::workspace::{self, Response};
use planpad_mock_providers::Mocks;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use self::command::Command;

/// One engine with its caches and its latest analysis. `wasm/js/binding.ts` is its only caller.
///
/// Answers are JSON text: one string and the host's own parser are several times quicker than building each object
/// across the boundary.
#[wasm_bindgen]
pub struct Workspace {
    engine: workspace::Workspace,
    mocks: Rc<Mocks>,
    /// Those of the next request. They stay, so that only a file that has changed crosses the boundary.
    files: BTreeMap<String, Bytes>,
    /// These two are of the last `run`, until they are taken or the next one starts.
    text: String,
    plan: Option<workspace::KeptPlan>,
}

/// What `run` gives.
#[derive(Serialize)]
struct Answer<'r> {
    response: &'r Response,
    /// The paths of the files that were written or removed.
    wrote: Vec<&'r String>,
    #[serde(rename = "hasPlan")]
    has_plan: bool,
}

#[wasm_bindgen]
impl Workspace {
    /// `catalog` says which providers there are. See [`Mocks::new`].
    #[wasm_bindgen(constructor)]
    pub fn new(catalog: &str) -> Result<Workspace, JsError> {
        console_error_panic_hook::set_once();
        let mocks = Rc::new(Mocks::new(catalog).map_err(|problem| JsError::new(&problem))?);
        Ok(Workspace {
            engine: workspace::Workspace::new(mocks.clone()),
            mocks,
            files: BTreeMap::new(),
            text: String::new(),
            plan: None,
        })
    }

    /// The tables that the last call lacked. If there are any, its answer must be thrown away.
    #[wasm_bindgen(js_name = missingTables)]
    pub fn missing_tables(&self) -> Option<Vec<String>> {
        Some(self.mocks.take_missing()).filter(|missing| !missing.is_empty())
    }

    /// Adds a table that [`Self::missing_tables`] named, so that the call can be made again.
    #[wasm_bindgen(js_name = loadTable)]
    pub fn load_table(&self, name: &str, text: &str) -> Result<(), JsError> {
        self.mocks.load(name, text).map_err(|problem| JsError::new(&problem))
    }

    /// Sets a file for the requests that follow.
    #[wasm_bindgen(js_name = putFile)]
    pub fn put_file(&mut self, path: String, bytes: &[u8]) {
        self.files.insert(path, bytes.into());
    }

    /// Takes a file out of the requests that follow.
    #[wasm_bindgen(js_name = removeFile)]
    pub fn remove_file(&mut self, path: &str) {
        self.files.remove(path);
    }

    /// A string if the file is UTF-8, and else a `Uint8Array`. Null if there is none.
    pub fn file(&self, path: &str) -> JsValue {
        let content = |bytes: &[u8]| str::from_utf8(bytes).map_or_else(|_| bytes.to_vec().into(), JsValue::from);
        self.files.get(path).map_or(JsValue::NULL, |bytes| content(bytes))
    }

    /// Runs one command, and keeps what it wrote among the files. Throws only for a malformed request: mistakes in the
    /// files are diagnostics.
    pub fn run(&mut self, command: &Command) -> Result<String, JsValue> {
        self.plan = None;
        let mut response = self.engine.run(command.request(self.files.clone().into())?);
        // It can have megabytes, which need no escaping and parsing on the way.
        self.text = std::mem::take(&mut response.text);
        self.plan = response.plan.take();
        for (path, content) in &response.wrote {
            match content {
                Some(bytes) => self.files.insert(path.clone(), bytes.clone()),
                None => self.files.remove(path),
            };
        }
        let wrote = response.wrote.keys().collect();
        to_json(&Answer { response: &response, wrote, has_plan: self.plan.is_some() })
    }

    /// The text of the last `run`, once.
    #[wasm_bindgen(js_name = takeText)]
    pub fn take_text(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// The plan of the last `run`, once.
    #[wasm_bindgen(js_name = takePlan)]
    pub fn take_plan(&mut self) -> Option<String> {
        self.plan.take().map(|plan| plan.json())
    }

    /// Plans as far as the text allows, and keeps the result for the queries below.
    pub fn analyze(&mut self, command: &Command) -> Result<String, JsValue> {
        to_json(&self.engine.analyze(command.request(self.files.clone().into())?))
    }

    /// As `analyze`, or null if that would take more than `fuel`. It must not be called again after that.
    #[wasm_bindgen(js_name = analyzeWithin)]
    pub fn analyze_within(&mut self, command: &Command, fuel: u32) -> Result<String, JsValue> {
        to_json(&self.engine.analyze_within(command.request(self.files.clone().into())?, fuel.into()))
    }

    /// The diff lines of the entries at these positions in the latest analysis.
    pub fn diffs(&self, entries: &[u32]) -> Result<String, JsValue> {
        to_json(&entries.iter().map(|&entry| self.engine.diff(entry as usize)).collect::<Vec<_>>())
    }

    /// The latest analysis as `tofu plan` prints it, unless it has errors.
    #[wasm_bindgen(js_name = planText)]
    pub fn plan_text(&self) -> Option<String> {
        self.engine.plan_text()
    }

    /// The latest analysis as `tofu show -json` prints it, unless it has errors.
    #[wasm_bindgen(js_name = planJson)]
    pub fn plan_json(&self) -> Option<String> {
        self.engine.plan_json()
    }

    /// The state and the cloud of the latest analysis, or null if the state is damaged.
    pub fn world(&self) -> Result<String, JsValue> {
        to_json(&self.engine.world())
    }

    /// The dependency graph of the latest analysis.
    pub fn graph(&self) -> Result<String, JsValue> {
        to_json(&self.engine.graph())
    }

    /// Takes a `Query` as JSON. An error is a fault in the caller, never in the user's text.
    pub fn ask(&self, query: &str) -> Result<String, JsError> {
        Ok(self.engine.ask(serde_json::from_str(query)?)?)
    }
}

fn to_json(answer: &impl Serialize) -> Result<String, JsValue> {
    Ok(compact(answer).map_err(JsError::from)?)
}
