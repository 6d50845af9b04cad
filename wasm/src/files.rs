//! Carries files across the boundary, and does not carry one again that has stayed the same.

use std::collections::HashMap;

use js_sys::{Array, Object, Uint8Array};
use planpad_core::source::{Bytes, Files};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// wasm-bindgen copies a string in a loop of JavaScript, which takes several times as long as this.
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> Uint8Array;
}

/// By path, each string that the last request held or that its answer wrote, with its bytes. Strings cannot change,
/// and the host tells at once that one is the very same. Arrays can change, so they are copied each time.
pub struct Texts {
    known: HashMap<String, (JsValue, Bytes)>,
    encoder: TextEncoder,
}

impl Default for Texts {
    fn default() -> Texts {
        Texts { known: HashMap::new(), encoder: TextEncoder::new() }
    }
}

impl Texts {
    /// `None` if a file is neither a string nor a `Uint8Array`.
    pub fn read(&mut self, given: &Object) -> Option<Files> {
        let (mut earlier, mut files) = (std::mem::take(&mut self.known), Files::new());
        for entry in Object::entries(given).iter().map(Array::<JsValue>::unchecked_from_js) {
            let (path, content) = (entry.get(0).as_string()?, entry.get(1));
            if !content.is_string() {
                files.insert(path, content.dyn_ref::<Uint8Array>()?.to_vec().into());
                continue;
            }
            let kept = earlier.remove(&path).filter(|(text, _)| *text == content).map(|(_, bytes)| bytes);
            let bytes = kept.unwrap_or_else(|| self.encoder.encode(&content).to_vec().into());
            files.insert(path.clone(), bytes.clone());
            self.known.insert(path, (content, bytes));
        }
        Some(files)
    }

    /// A file that a command wrote: a string if it is UTF-8, and else a `Uint8Array`.
    pub fn written(&mut self, path: &str, bytes: &Bytes) -> JsValue {
        let Ok(text) = str::from_utf8(bytes) else { return Uint8Array::from(&**bytes).into() };
        let text = JsValue::from(text);
        self.known.insert(path.to_owned(), (text.clone(), bytes.clone()));
        text
    }
}
