//! Reads a request from the host's object, which `wasm/js/request.ts` has made and checked.

use planpad_core::dialect::Dialect;
use planpad_core::order::Order;
use planpad_core::source::{Disk, Files};
use planpad_core::workspace::Request;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// All of a request but its files.
    pub type Command;
    #[wasm_bindgen(method, getter)]
    fn args(this: &Command) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn env(this: &Command) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn dialect(this: &Command) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn seed(this: &Command) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn now(this: &Command) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn page(this: &Command) -> bool;
    #[wasm_bindgen(method, getter)]
    fn disk(this: &Command) -> Option<String>;

    type TypeError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> TypeError;
}

impl Command {
    /// The error is a `TypeError`, for a dialect or a `disk` that makes no sense.
    pub fn request(&self, files: Files) -> Result<Request, JsValue> {
        let defaults = Request::default();
        let mut words = self.env().into_iter();
        let mut env: Vec<_> = std::iter::from_fn(|| words.next().zip(words.next())).collect();
        env.order();
        let dialect = self.dialect().map(|name| Dialect::deserialize(StrDeserializer::<Error>::new(&name)));
        Ok(Request {
            files,
            args: self.args(),
            dialect: dialect.transpose().map_err(|problem| malformed(&problem))?.unwrap_or_default(),
            env,
            seed: self.seed().map_or(defaults.seed, |seed| seed as i64 as u64),
            now: self.now().unwrap_or(defaults.now),
            for_page: self.page(),
            disk: self.disk().as_deref().map(read_disk).transpose()?,
        })
    }
}

/// Only the command line has a disk, so the site leaves this code for later.
#[inline(never)]
fn read_disk(json: &str) -> Result<Disk, JsValue> {
    serde_json::from_str(json).map_err(|problem| malformed(&problem))
}

fn malformed(problem: &dyn std::error::Error) -> JsValue {
    TypeError::new(&format!("Malformed request: {problem}")).into()
}
