//! The strings that variables have as defaults. The scan for credentials judges each by its variable's name.

use planpad_language::syntax::{self, Shape};
use serde::Serialize;

use super::{FileVersion, plain_string};

const FILE: Shape = Shape { attributes: &[], required: &[], blocks: &[("variable", &["name"])] };
const VARIABLE: Shape = Shape { attributes: &["default"], required: &[], blocks: &[] };

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct VariableDefault {
    /// The variable's name.
    pub name: String,
    pub value: String,
    /// From 1.
    pub line: u32,
}

/// Reads the file as configuration whatever its name, and as far as its mistakes allow: a draft can leak a secret too.
pub fn defaults(file: &FileVersion) -> Vec<VariableDefault> {
    // Most large files are data, and parsing them would only delay the link.
    if !file.text.contains("variable") {
        return Vec::new();
    }
    let source = file.source();
    let (body, mut ignored) = syntax::parse_file(&source);
    let mut found = Vec::new();
    for variable in body.partial_content(FILE, &mut ignored).0.blocks {
        for default in variable.body.partial_content(VARIABLE, &mut ignored).0.attributes {
            found.extend(plain_string(&default.value).map(|value| VariableDefault {
                name: variable.labels[0].name.to_string(),
                value: value.to_owned(),
                line: source.position(default.span.start).line,
            }));
        }
    }
    found
}
