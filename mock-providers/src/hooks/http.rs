//! hashicorp/http. It makes no request: the response is what the user sets.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::value::{Type, Value};

use super::no_result;
use crate::encoding::BASE64;
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

/// The hook `http`.
#[inline(never)]
pub fn hooks() -> LocalHooks {
    LocalHooks { remarks, amend: Some(amend), ..LocalHooks::creating(respond) }
}

/// Most uses of this provider ask one of these for the caller's address, and go on to make a network of it.
const MIRRORS: [&str; 8] = ["checkip", "icanhazip", "ident.me", "ifconfig", "ipecho", "ipify", "ipinfo", "myip"];

fn respond(_: &mut World, config: &Value) -> Outcome {
    let url = config.text("url");
    let scheme = url.split_once("://").filter(|(_, rest)| !rest.is_empty()).map(|(scheme, _)| scheme.to_lowercase());
    if !matches!(scheme.as_deref(), Some("http" | "https")) {
        return Err(Problem::error(
            Code::ErrorMakingRequest,
            "`url` must start with `http://` or `https://`, and name a host.",
        ));
    }
    let (body, media) = stand_in(config);
    let headers = Value::map(Type::String, [("Content-Type", Value::string(media))]);
    let response = config.with([("status_code", Value::number(200_i64)), ("response_headers", headers)]);
    Ok(with_body(&response.with_texts([("id", url)]), body.as_bytes()))
}

/// A body and its media type.
fn stand_in(config: &Value) -> (&'static str, &'static str) {
    let url = config.text("url");
    match (MIRRORS.iter().any(|name| url.contains(name)), url.contains("json")) {
        _ if config.text("method") == "HEAD" => ("", "text/plain"),
        (true, true) => (r#"{"ip":"203.0.113.10"}"#, "application/json"),
        (true, false) => ("203.0.113.10", "text/plain"),
        (false, _) => ("{}", "application/json"),
    }
}

fn remarks(config: &Value) -> Vec<Problem> {
    let body = match stand_in(config).0 {
        "" => "no body".to_owned(),
        body => format!("the body `{body}`"),
    };
    let meanwhile = format!("the response has the status 200 and {body}");
    vec![no_result("makes no requests", &meanwhile, "`response_body`, `status_code` or `response_headers`")]
}

/// Whichever form of the body was set gives the others.
fn amend(invented: &Value, edited: Value) -> Value {
    let set = |name| Some(edited.text(name)).filter(|text| *text != invented.text(name));
    let text = set("response_body").or(set("body")).map(|text| text.as_bytes().to_vec());
    match text.or_else(|| BASE64.decode(set("response_body_base64")?)) {
        Some(body) => with_body(&edited, &body),
        None => edited,
    }
}

fn with_body(response: &Value, body: &[u8]) -> Value {
    let text = String::from_utf8_lossy(body);
    response.with_texts([("body", &*text), ("response_body", &text), ("response_body_base64", &BASE64.encode(body))])
}
