//! YAML in and out, as go-cty-yaml does it: libyaml's syntax with its own rules for scalars.

mod cursor;
pub mod kubernetes;
mod read;
mod scalar;
mod write;

use super::support::{check_printable, count_bytes};
use crate::value::Value;

/// How much YAML one unit of fuel scans.
const BYTES_PER_FUEL: usize = 2;
/// A scalar is tried as a key, a keyword, a date and a number.
const SCALAR_FUEL: usize = 12;

/// The fuel to decode `text`, in which one of a few separators follows each scalar.
pub fn cost_of_decoding(text: &str) -> usize {
    text.len() / BYTES_PER_FUEL + count_bytes(text, b"\n\r,:") * SCALAR_FUEL
}

/// Whose rules for scalars apply.
#[derive(Clone, Copy, PartialEq)]
enum Flavour {
    /// Those of `yamldecode` and `yamlencode`.
    Language,
    Kubernetes,
}

crate::functions! {
    /// Reads one YAML document. Sequences become tuples and mappings become objects.
    ///
    /// Unquoted `yes`, `no`, `on`, `off`, `y` and `n` are bools, also as keys.
    ///
    /// ```tofu
    /// > yamldecode("name: web\npublic: yes")
    /// {
    ///   "name" = "web"
    ///   "public" = true
    /// }
    /// ```
    fn yamldecode[host](
        /// The document. It may use anchors and `<<`, but no custom tags.
        text: &str,
    ) -> Value [nullable]
    where cost = cost_of_decoding(text),
    {
        read::document(text, Flavour::Language, host)
    }

    /// Writes a value as YAML in block style, with keys sorted and every string quoted.
    ///
    /// ```tofu
    /// > chomp(yamlencode({ name = "web", ports = [80] }))
    /// <<EOT
    /// "name": "web"
    /// "ports":
    /// - 80
    /// EOT
    /// ```
    fn yamlencode(
        /// Any value.
        value: &Value [null, untyped],
    ) -> Option<String> [thorough, nullable] {
        check_printable(value)?;
        value.is_wholly_known().then(|| write::document(value, Flavour::Language)).transpose()
    }
}
