//! hashicorp/cloudinit: a multi-part MIME document, byte for byte as the real provider writes it.

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::deflate::{crc32, gzip};
use planpad_language::provider::{Problem, World};
use planpad_language::value::Value;

use crate::encoding::BASE64;
use crate::hooks::{LocalHooks, Outcome};
use crate::model::Kind;
use crate::object::Object;
use crate::validate;

/// The hook `cloudinit`.
#[inline(never)]
pub fn hooks() -> LocalHooks {
    LocalHooks { validate, create_fuel, ..LocalHooks::creating(render).without_update() }
}

fn validate(kind: &Kind, config: &Value) -> Vec<Problem> {
    let mut problems = validate::problems(kind, config);
    let compresses = config.get("gzip").is_some_and(|gzip| gzip.is_null() || gzip.as_bool() == Some(true));
    if compresses && config.get("base64_encode").and_then(Value::as_bool) == Some(false) {
        let detail = "Compressed output is not text, so it must be encoded. Set `gzip = false` as well.";
        problems.push(Problem::error(Code::InvalidAttributeConfiguration, detail).at_attribute("base64_encode"));
    }
    problems
}

fn create_fuel(_: &World, config: &Value) -> usize {
    let is_compressed = config.get("gzip").and_then(Value::as_bool) != Some(false);
    if is_compressed {
        500 + config.items("part").iter().map(|part| part.text("content").len()).sum::<usize>()
    } else {
        0
    }
}

fn render(_: &mut World, config: &Value) -> Outcome {
    let boundary = config.text("boundary");
    let allowed = |character: char| character.is_ascii_alphanumeric() || "'()+_,-./:=? ".contains(character);
    if boundary.len() > 70 || boundary.ends_with(' ') || !boundary.chars().all(allowed) {
        let detail = "`boundary` takes up to 70 letters, digits, spaces and any of `'()+_,-./:=?`, with no space last.";
        return Err(Problem::error(Code::CloudinitRenderFailed, detail));
    }
    // The first line alone ends without a carriage return.
    let mut document = format!("Content-Type: multipart/mixed; boundary=\"{boundary}\"\nMIME-Version: 1.0\r\n\r\n");
    for part in config.items("part") {
        let given = |name| Some(part.text(name)).filter(|text| !text.is_empty());
        let lines = [
            Some(format!("--{boundary}")),
            given("filename").map(|name| format!("Content-Disposition: attachment; filename=\"{name}\"")),
            Some("Content-Transfer-Encoding: 7bit".to_owned()),
            Some(format!("Content-Type: {}", part.text("content_type"))),
            Some("Mime-Version: 1.0".to_owned()),
            given("merge_type").map(|merge| format!("X-Merge-Type: {merge}")),
            Some(format!("\r\n{}", part.text("content"))),
        ];
        document.extend(lines.into_iter().flatten().map(|line| line + "\r\n"));
    }
    document += &format!("--{boundary}--\r\n");
    let rendered = match (config.flag("gzip"), config.flag("base64_encode")) {
        (true, _) => BASE64.encode(&gzip(document.as_bytes(), false)),
        (false, true) => BASE64.encode(document.as_bytes()),
        (false, false) => document,
    };
    Ok(config.with_texts([("id", crc32(rendered.as_bytes()).to_string()), ("rendered", rendered)]))
}
