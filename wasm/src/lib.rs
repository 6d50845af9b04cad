//! The engine for JavaScript. Converts types and decides nothing.

#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "an allocator cannot be given memory without it")]
mod allocator;
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "`memcmp` takes pointers")]
mod compare;
mod files;

use std::rc::Rc;

use js_sys::{Array, JSON, Object, Reflect, TypeError};
use planpad_core::dialect::Dialect;
use planpad_core::source::Disk;
use planpad_core::workspace::{self, Request};
use planpad_mock_providers::Mocks;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// One engine with its caches and its latest analysis. `wasm/js/glue.d.ts` has its TypeScript type.
#[wasm_bindgen]
pub struct Workspace {
    engine: workspace::Workspace,
    mocks: Rc<Mocks>,
    texts: files::Texts,
    /// That of the last `run`, until the next one.
    plan: Option<workspace::KeptPlan>,
}

/// A request without its files, which are read by hand because they may be text or bytes.
#[derive(Deserialize)]
struct Command {
    args: Vec<String>,
    dialect: Option<Dialect>,
    env: Option<std::collections::BTreeMap<String, String>>,
    seed: Option<f64>,
    now: Option<String>,
    page: Option<bool>,
    disk: Option<Disk>,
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
            texts: files::Texts::default(),
            plan: None,
        })
    }

    /// The tables that the last call lacked. If there are any, its answer must be thrown away.
    #[wasm_bindgen(js_name = missingTables)]
    pub fn missing_tables(&self) -> Vec<String> {
        self.mocks.take_missing()
    }

    /// Adds a table that [`Self::missing_tables`] named, so that the call can be made again.
    #[wasm_bindgen(js_name = loadTable)]
    pub fn load_table(&self, name: &str, text: &str) -> Result<(), JsError> {
        self.mocks.load(name, text).map_err(|problem| JsError::new(&problem))
    }

    /// Runs one command. Throws only for a malformed request: mistakes in the files are diagnostics.
    pub fn run(&mut self, request: JsValue) -> Result<JsValue, JsValue> {
        self.plan = None;
        let mut response = self.engine.run(read_request(request, &mut self.texts)?);
        // It can have megabytes, which need no escaping and parsing on the way.
        let text = std::mem::take(&mut response.text);
        let result = to_js(&response)?;
        Reflect::set(&result, &"text".into(), &text.into())?;
        let wrote = response.wrote.iter().map(|(path, bytes)| {
            Array::of2(&path.into(), &bytes.as_ref().map_or(JsValue::NULL, |bytes| self.texts.written(path, bytes)))
        });
        Reflect::set(&result, &"wrote".into(), &Object::from_entries(&wrote.collect::<Array>())?.into())?;
        Reflect::set(&result, &"hasPlan".into(), &response.plan.is_some().into())?;
        self.plan = response.plan;
        Ok(result)
    }

    /// The plan of the last `run`, once. It is JSON text, because the host's parser would round large integers.
    #[wasm_bindgen(js_name = takePlan)]
    pub fn take_plan(&mut self) -> Option<String> {
        self.plan.take().map(|plan| plan.json())
    }

    /// Plans as far as the text allows, and keeps the result for the queries below.
    pub fn analyze(&mut self, request: JsValue) -> Result<JsValue, JsValue> {
        to_js(&self.engine.analyze(read_request(request, &mut self.texts)?))
    }

    /// As `analyze`, or null if that would take more than `fuel`. It must not be called again after that.
    #[wasm_bindgen(js_name = analyzeWithin)]
    pub fn analyze_within(&mut self, request: JsValue, fuel: u32) -> Result<JsValue, JsValue> {
        to_js(&self.engine.analyze_within(read_request(request, &mut self.texts)?, fuel.into()))
    }

    /// The diff lines of the entries at these positions in the latest analysis.
    pub fn diffs(&self, entries: &[u32]) -> Result<JsValue, JsValue> {
        to_js(&entries.iter().map(|&entry| self.engine.diff(entry as usize)).collect::<Vec<_>>())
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
    pub fn world(&self) -> Result<JsValue, JsValue> {
        to_js(&self.engine.world())
    }

    /// The dependency graph of the latest analysis.
    pub fn graph(&self) -> Result<JsValue, JsValue> {
        to_js(&self.engine.graph())
    }

    /// Takes a `Query` as JSON. An error is a fault in the caller, never in the user's text.
    pub fn ask(&self, query: &str) -> Result<String, JsError> {
        Ok(self.engine.ask(serde_json::from_str(query)?)?)
    }
}

fn read_request(request: JsValue, texts: &mut files::Texts) -> Result<Request, JsValue> {
    let malformed = |problem: &str| JsValue::from(TypeError::new(&format!("Malformed request: {problem}")));
    let command: Command =
        serde_wasm_bindgen::from_value(request.clone()).map_err(|problem| malformed(&problem.to_string()))?;
    let given = Reflect::get(&request, &"files".into())?
        .dyn_into::<Object>()
        .map_err(|_| malformed("`files` must be an object"))?;
    let files = texts.read(&given).ok_or_else(|| malformed("a file must be a string or a Uint8Array"))?;
    let defaults = Request::default();
    Ok(Request {
        files,
        args: command.args,
        dialect: command.dialect.unwrap_or_default(),
        env: command.env.into_iter().flatten().collect(),
        seed: command.seed.map_or(defaults.seed, |seed| seed as i64 as u64),
        now: command.now.unwrap_or(defaults.now),
        for_page: command.page.unwrap_or_default(),
        disk: command.disk,
    })
}

/// One string and the host's own parser are several times quicker than building each object across the boundary.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    JSON::parse(&serde_json::to_string(value).map_err(|problem| JsValue::from(problem.to_string()))?)
}
