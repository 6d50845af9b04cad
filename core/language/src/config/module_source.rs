//! Module source addresses. Nothing is fetched: this only decides what an address is, or why it is none.

use super::provider_source::normal_host;
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, clean_path};

#[derive(Debug, PartialEq)]
pub enum ModuleSource {
    /// A path from the calling module's folder.
    Local(String),
    /// A registry's module, or anything else that `init` fetches, spelt as `modules.json` records it.
    Remote(String),
}

/// Only a registry's modules have versions, so with `has_version` no other form is tried.
pub fn parse(text: &str, has_version: bool, span: Span) -> Result<ModuleSource, Diagnostic> {
    let is_local = ["./", "../", ".\\", "..\\"].iter().any(|prefix| text.starts_with(prefix));
    let registry = if is_local { Err("it is a local path".to_owned()) } else { registry_address(text) };
    match registry {
        Ok(address) => Ok(ModuleSource::Remote(address)),
        Err(problem) if has_version => Err(Diagnostic::error(span, Code::InvalidRegistryModuleSourceAddress)
            .detail(format!("This call sets `version`, so its source must be a registry's address, but {problem}."))
            .hint(match is_local {
                true => "Remove `version`: a local module is always used as it is.",
                false => "For a Git repository, remove `version` and end the address with `?ref=` and a tag.",
            })),
        Err(_) if is_local => Ok(ModuleSource::Local(text.replace('\\', "/"))),
        Err(_) => remote_address(text).map(ModuleSource::Remote).map_err(|problem| problem.report(text, span)),
    }
}

enum Problem {
    Unrecognised,
    Malformed(&'static str),
}

const ESCAPES: &str = "the folder after `//` lies outside the package";

impl Problem {
    fn report(self, text: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::error(span, Code::InvalidModuleSourceAddress);
        match self {
            Problem::Malformed(problem) => error.detail(format!("This address cannot be used: {problem}.")),
            Problem::Unrecognised if text.contains("ssh://") => {
                error.detail("In an `ssh://` URL, a colon after the host starts a port number.").hint(
                    "Write `git::ssh://git@HOST/OWNER/REPO.git` with a slash, or \
                     `git@HOST:OWNER/REPO.git` without `ssh://`.",
                )
            }
            Problem::Unrecognised if text.contains("://") => {
                error.detail("This starts as a URL, but is not a well-formed one.")
            }
            Problem::Unrecognised => error
                .detail(format!(
                    "`{text}` is not a local path, a registry's address (`NAMESPACE/NAME/SYSTEM`) or a URL."
                ))
                .hint(format!("A local path starts with `./` or `../`, as in `./{text}`.")),
        }
    }
}

fn registry_address(text: &str) -> Result<String, String> {
    let (package, folder) = split_folder(text);
    if folder.starts_with("../") {
        return Err(ESCAPES.to_owned());
    }
    let (host, namespace, name, system) = match package.split('/').collect::<Vec<_>>()[..] {
        [namespace, name, system] => (ProviderSource::DEFAULT_HOST, namespace, name, system),
        [host, namespace, name, system] => (host, namespace, name, system),
        _ => {
            return Err("it is not of the form `NAMESPACE/NAME/SYSTEM`, with or without a hostname in front".to_owned());
        }
    };
    let host =
        normal_host(host).filter(|host| host.contains('.')).ok_or_else(|| format!("`{host}` is not a hostname"))?;
    if let Some(site) = ["github.com", "bitbucket.org"].iter().find(|site| **site == host || **site == namespace) {
        return Err(format!("`{site}` holds repositories and is not a registry"));
    }
    let is_name = |name: &str| {
        let inner = |c: char| c == '-' || c == '_';
        (1..=64).contains(&name.len())
            && name.trim_matches(inner) == name
            && name.chars().all(|c| c.is_ascii_alphanumeric() || inner(c))
    };
    if let Some(bad) = [namespace, name].into_iter().find(|part| !is_name(part)) {
        return Err(format!("`{bad}` is not letters and digits with dashes or underscores between them"));
    }
    if !(1..=64).contains(&system.len()) || !system.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) {
        return Err(format!("its last part, `{system}`, is not lower-case letters and digits"));
    }
    Ok(with_folder(&format!("{host}/{namespace}/{name}/{system}"), &folder))
}

fn remote_address(text: &str) -> Result<String, Problem> {
    let (package, folder) = split_folder(text);
    let (method, address) = split_method(&package);
    let expanded = if is_url(address) { address.to_owned() } else { expand_shorthand(address)? };
    let (implied_method, url) = split_method(&expanded);
    let (url, implied_folder) = split_folder(url);
    let folder = match (implied_folder.is_empty(), folder.starts_with("../")) {
        (false, false) => clean_path(&format!("{implied_folder}/{folder}")),
        _ => folder,
    };
    if folder.starts_with("../") {
        return Err(Problem::Malformed(ESCAPES));
    }
    let method = method.or(implied_method).map(|method| format!("{method}::")).unwrap_or_default();
    Ok(with_folder(&format!("{method}{url}"), &folder))
}

/// The forms that stand for a URL, in the order in which OpenTofu tries them.
fn expand_shorthand(address: &str) -> Result<String, Problem> {
    let (path, query) = address.split_at(address.find('?').unwrap_or(address.len()));
    let parts: Vec<&str> = path.split('/').collect();
    let repository = |parts: &[&str]| {
        let name = parts.join("/");
        format!("git::https://{}.git", name.strip_suffix(".git").unwrap_or(&name))
    };
    let scp = path.strip_prefix("git@").and_then(|rest| rest.split_once(':'));
    match (&parts[..], scp) {
        _ if address.is_empty() => Err(Problem::Malformed("it is empty")),
        (["github.com", _], _) => Err(Problem::Malformed("a GitHub address is `github.com/OWNER/REPOSITORY`")),
        (["github.com", _, _, folder @ ..], _) => {
            Ok(with_folder(&(repository(&parts[..3]) + query), &folder.join("/")))
        }
        (_, Some(_)) if !has_valid_escapes(query) => {
            Err(Problem::Malformed("a `%` must be followed by two hexadecimal digits"))
        }
        (_, Some((host, path))) if !host.is_empty() && !path.is_empty() => {
            Ok(format!("git::ssh://git@{host}/{}{query}", path.strip_prefix('/').unwrap_or(path)))
        }
        (["bitbucket.org", _, ..], _) => Ok(repository(&parts) + query),
        _ if address.contains(".googleapis.com/") => match parts[..] {
            [_, _, version, _, ..] => {
                Ok(format!("gcs::https://www.googleapis.com/storage/{version}/{}{query}", parts[3..].join("/")))
            }
            _ => {
                Err(Problem::Malformed("a Google Cloud Storage address is `www.googleapis.com/storage/v1/BUCKET/PATH`"))
            }
        },
        _ if address.contains(".amazonaws.com/") => {
            let key = parts[1..].join("/") + query;
            match parts[0].split('.').collect::<Vec<_>>()[..] {
                [region, _, _] => Ok(format!("s3::https://{region}.amazonaws.com/{key}")),
                [bucket, region, _, _] => Ok(format!("s3::https://{region}.amazonaws.com/{bucket}/{key}")),
                [bucket, "s3", region, _, _] => Ok(format!("s3::https://s3.{region}.amazonaws.com/{bucket}/{key}")),
                _ => Err(Problem::Malformed("an S3 address is `BUCKET.s3.REGION.amazonaws.com/KEY`")),
            }
        }
        _ if address.starts_with('/') => Ok(format!("file://{address}")),
        _ => Err(Problem::Unrecognised),
    }
}

/// `git::https://…` names the way to fetch before the address.
fn split_method(text: &str) -> (Option<&str>, &str) {
    let is_method = |method: &str| !method.is_empty() && method.chars().all(|c| c.is_ascii_alphanumeric());
    match text.split_once("::") {
        Some((method, rest)) if is_method(method) && !rest.is_empty() => (Some(method), rest),
        _ => (None, text),
    }
}

/// `PACKAGE//FOLDER?QUERY` gives `PACKAGE?QUERY` and the clean folder, which is empty if there is none.
pub(super) fn split_folder(text: &str) -> (String, String) {
    let (path, query) = text.split_at(text.find('?').unwrap_or(text.len()));
    let start = path.find("://").map_or(0, |at| at + 3);
    match path[start..].split_once("//") {
        Some((rest, "")) => (format!("{}{rest}{query}", &path[..start]), String::new()),
        Some((rest, folder)) => (format!("{}{rest}{query}", &path[..start]), clean_path(folder)),
        None => (text.to_owned(), String::new()),
    }
}

fn with_folder(package: &str, folder: &str) -> String {
    let (path, query) = package.split_at(package.find('?').unwrap_or(package.len()));
    if folder.is_empty() { package.to_owned() } else { format!("{path}//{folder}{query}") }
}

/// Whether Go would read this as a URL with a scheme. It is laxer than a browser, except about the port.
fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let path = rest.split(['?', '#']).next().unwrap_or_default();
    let authority = path.strip_prefix("//").and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let port = host.rsplit(']').next().and_then(|end| end.rsplit_once(':')).map_or("", |(_, port)| port);
    is_scheme
        && !text.contains(|c: char| c.is_ascii_control())
        && !authority.contains([' ', '\\', '^', '`', '{', '|', '}'])
        && port.chars().all(|c| c.is_ascii_digit())
        && (!path.starts_with('/') || has_valid_escapes(path))
}

fn has_valid_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    #[test]
    fn shorthands_are_spelt_out_as_the_manifest_records_them() {
        for (text, recorded) in [
            ("acme/net/aws//modules/./a", "registry.opentofu.org/acme/net/aws//modules/a"),
            ("github.com/acme/net/sub?ref=v1", "git::https://github.com/acme/net.git//sub?ref=v1"),
            ("git@example.com:acme/net.git//a", "git::ssh://git@example.com/acme/net.git//a"),
            ("git::https://example.com/net.git//a?ref=v1", "git::https://example.com/net.git//a?ref=v1"),
            ("/srv/net", "file:///srv/net"),
        ] {
            assert_eq!(parse(text, false, Span::new(FileId(0), 0, 0)), Ok(ModuleSource::Remote(recorded.into())));
        }
    }
}
