//! Provider names and source addresses, such as `hashicorp/random`.

use std::borrow::Cow;

use crate::address::{ProviderSource, Resource};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::source::Span;

/// Reads `TYPE`, `NAMESPACE/TYPE` or `HOSTNAME/NAMESPACE/TYPE`, and puts it in normal form.
pub fn parse(text: &str, span: Span, dialect: Dialect) -> Result<ProviderSource, Diagnostic> {
    let parts: Vec<&str> = text.split('/').collect();
    let mut from_end = parts.iter().rev().copied();
    let (Some(name), namespace, host, None, false) =
        (from_end.next(), from_end.next(), from_end.next(), from_end.next(), parts.contains(&""))
    else {
        return Err(Diagnostic::error(span, Code::InvalidProviderSourceString).detail(
            "A provider's source is `NAMESPACE/TYPE` or `HOSTNAME/NAMESPACE/TYPE`, as in `hashicorp/random`.",
        ));
    };
    let refuse =
        |code: Code, part: &str, problem: &str| Diagnostic::error(span, code).detail(format!("`{part}` {problem}."));
    let name = normal_name(name).map_err(|problem| refuse(Code::InvalidProviderType, name, problem))?;
    let owner = match namespace {
        None => "hashicorp".into(),
        Some("-") => "-".into(),
        Some(given) => normal_name(given).map_err(|problem| refuse(Code::InvalidProviderNamespace, given, problem))?,
    };
    let host = match host {
        None => dialect.registry().to_owned(),
        Some(given) => {
            normal_host(given).ok_or_else(|| refuse(Code::InvalidProviderSourceHostname, given, "is not a hostname"))?
        }
    };
    if owner == "-" && host != dialect.registry() {
        return Err(refuse(
            Code::InvalidProviderNamespace,
            "-",
            "stands for an unknown namespace only in the default registry",
        ));
    }
    if let Some(rest) =
        name.strip_prefix("terraform-").or(name.strip_prefix("opentofu-")).filter(|_| namespace.is_some())
    {
        let short = rest.strip_prefix("provider-").unwrap_or(rest);
        return Err(refuse(
            Code::InvalidProviderType,
            &name,
            "starts as a repository's name does, and a provider's may not",
        )
        .hint(format!("Did you mean `{owner}/{short}`?")));
    }
    Ok(ProviderSource { host: host.into(), namespace: owner.into(), name: name.into() }.spelled_in(dialect))
}

/// A local name must already be in normal form.
pub fn check_local_name(name: &str, span: Span) -> Result<(), Diagnostic> {
    let error = |detail: String| Diagnostic::error(span, Code::InvalidProviderLocalName).detail(detail);
    match normal_name(name) {
        Ok(normal) if normal == name => Ok(()),
        Ok(normal) => {
            Err(error("A provider's local name is written in lower case.".into()).hint(format!("Write `{normal}`.")))
        }
        Err(problem) => Err(error(format!("`{name}` cannot name a provider: it {problem}."))),
    }
}

/// The word before the first underscore of the resource's type.
pub fn implied_name(resource: &Resource) -> &str {
    let name = &resource.type_name;
    &name[..name.bytes().position(|byte| byte == b'_').unwrap_or(name.len())]
}

/// Names follow the rules for one label of a hostname. The error goes on from the name in a sentence.
pub fn normal_name(name: &str) -> Result<Cow<'_, str>, &'static str> {
    match name {
        "" => Err("is empty"),
        _ if name.bytes().all(|byte| byte.is_ascii_lowercase()) => Ok(name.into()),
        _ if name.contains("--") => Err("has two dashes in a row"),
        _ => normal_label(name).ok_or("may hold only letters and digits, with dashes between them"),
    }
}

/// In lower case, and without the default port.
pub fn normal_host(text: &str) -> Option<String> {
    let (name, port) = match text.split_once(':') {
        Some((name, port)) => (name, port.parse::<u16>().ok()?),
        None => (text, 443),
    };
    let labels = name.strip_suffix('.').unwrap_or(name).split('.');
    let labels: Vec<_> =
        labels.map(|label| normal_label(label).filter(|label| label.get(2..4) != Some("--"))).collect::<Option<_>>()?;
    Some(if port == 443 { labels.join(".") } else { format!("{}:{port}", labels.join(".")) })
}

fn normal_label(label: &str) -> Option<Cow<'_, str>> {
    let composed = crate::value::standard_form(label);
    if !composed.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || is_plain_letter(c)) {
        return None;
    }
    let label: Cow<str> = match label.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
        true => composed.chars().flat_map(char::to_lowercase).collect::<String>().into(),
        false => label.into(),
    };
    (!label.is_empty() && !label.starts_with('-') && !label.ends_with('-')).then_some(label)
}

/// Letters outside ASCII that the rules for host names only put in lower case: Latin, Greek, Cyrillic, kana, Han and
/// Hangul. Those rules rewrite or refuse many others, by tables that Planpad lacks, so it refuses them all.
fn is_plain_letter(letter: char) -> bool {
    let is_rewritten = matches!(letter, 'İ' | 'Ĳ' | 'ĳ' | 'Ŀ' | 'ŀ' | 'ŉ' | 'ſ' | 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ');
    let is_listed = matches!(letter, 'À'..='ɏ' | 'Ά'..='ώ' | 'Ѐ'..='ӿ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー')
        || matches!(letter, '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}');
    is_listed && !is_rewritten && letter.is_alphabetic()
}
