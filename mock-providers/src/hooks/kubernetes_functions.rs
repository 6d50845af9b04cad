//! The functions under `provider::kubernetes::`.

use planpad_language::functions::yaml::cost_of_decoding;
use planpad_language::functions::yaml::kubernetes::{decode, encode};
use planpad_language::functions::{CallError, Host, Result};
use planpad_language::value::Value;

planpad_language::functions! {
    /// Reads one Kubernetes manifest from YAML. Unlike `yamldecode`, it reads `0644` as an octal number.
    ///
    /// ```tofu
    /// > provider::kubernetes::manifest_decode("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}").kind
    /// "Namespace"
    /// ```
    fn manifest_decode[host](
        /// One document, with `apiVersion`, `kind` and `metadata`.
        manifest: &str,
    ) -> Value [nullable]
    where cost = cost_of_decoding(manifest),
    {
        match <[Value; 1]>::try_from(manifests(manifest, host)?) {
            Ok([only]) => Ok(only),
            Err(all) if all.is_empty() => Err(invalid("the YAML is empty")),
            Err(_) => Err(invalid("the YAML has several manifests, which `manifest_decode_multi` can read")),
        }
    }

    /// Reads the Kubernetes manifests in YAML, and leaves out empty documents.
    ///
    /// ```tofu
    /// > provider::kubernetes::manifest_decode_multi("---\n{apiVersion: v1, kind: Namespace, metadata: {}}")[0].kind
    /// "Namespace"
    /// ```
    fn manifest_decode_multi[host](
        /// Documents, with a line `---` between them.
        manifest: &str,
    ) -> Value [nullable]
    where cost = cost_of_decoding(manifest),
    {
        manifests(manifest, host).map(Value::tuple)
    }

    /// Writes a Kubernetes manifest, or a list of them, as YAML.
    ///
    /// ```tofu
    /// > chomp(provider::kubernetes::manifest_encode({ apiVersion = "v1", kind = "Namespace", metadata = {} }))
    /// <<EOT
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {}
    /// EOT
    /// ```
    fn manifest_encode(
        /// An object with `apiVersion`, `kind` and `metadata`, or a list of such objects.
        manifest: &Value,
    ) -> Option<String> [thorough, nullable] {
        let document = |value: &Value| check(value).and_then(|()| encode(value));
        let all = || match manifest.as_sequence() {
            Some(list) => list.items().iter().map(|item| Ok(format!("---\n{}", document(item)?))).collect(),
            None => document(manifest),
        };
        manifest.is_wholly_known().then(all).transpose()
    }
}

fn manifests(text: &str, host: &mut dyn Host) -> Result<Vec<Value>> {
    let mut all = Vec::new();
    // The provider cuts the text at each `---` that starts a line, and takes the blanks on both sides with it. So a
    // block scalar at the end of a document loses its last line break.
    let pieces: Vec<&str> = text.strip_prefix("---").unwrap_or(text).split("\n---").collect();
    for (at, piece) in pieces.iter().enumerate() {
        let piece = if at > 0 || text.starts_with("---") { piece.trim_ascii_start() } else { piece };
        let piece = if at + 1 < pieces.len() { piece.trim_ascii_end() } else { piece };
        let document = decode(piece, host).map_err(|error| match error {
            CallError::Call(problem) if pieces.len() > 1 => invalid(&format!("in document {}, {problem}", at + 1)),
            CallError::Call(problem) => invalid(&problem),
            other => other,
        })?;
        if !document.is_null() && document.as_mapping().is_none_or(|mapping| !mapping.keys().is_empty()) {
            check(&document)?;
            all.push(document);
        }
    }
    Ok(all)
}

fn check(manifest: &Value) -> Result<()> {
    match ["apiVersion", "kind", "metadata"].into_iter().find(|key| manifest.get(key).is_none()) {
        Some(key) => Err(invalid(&format!("a manifest must be an object that has `{key}`"))),
        None => Ok(()),
    }
}

fn invalid(problem: &str) -> CallError {
    CallError::Argument(0, problem.to_owned())
}
