//! Decides which files of a folder are loaded, and names those that are passed over by surprise.

use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::eval::Context;
use crate::source::{FileKind, Source, Sources, Span};
use crate::syntax::{self, Tree};

/// The configuration files directly in `folder`, by name. `None` if the workspace has no such folder.
pub fn configuration(sources: &Sources, folder: &str, advice: &mut Vec<Diagnostic>) -> Option<Vec<Rc<Source>>> {
    let mut files = Vec::new();
    let listed = directly_in(sources, folder);
    if listed.is_empty() && sources.under(folder).is_empty() {
        return None;
    }
    for source in listed {
        let name = name(&source);
        let replacement = split(name).and_then(|(_, extension)| replacement(sources, &source.path, extension));
        let reason = match (split(name), replacement) {
            // macOS leaves these beside the real files in an archive.
            _ if name.starts_with("._") => continue,
            (Some(_), _) if name.starts_with('.') => "its name starts with a dot".to_owned(),
            (Some(_), _) if !is_read(sources, &source) => "only OpenTofu reads `.tofu` files".to_owned(),
            (Some(_), Some(other)) => format!("`{}` takes its place", other.path),
            (Some(_), None) => {
                files.push(source);
                continue;
            }
            _ if split(&name.to_lowercase()).is_some() => "its extension is not in lower case".to_owned(),
            _ if name.strip_suffix(".txt").and_then(split).is_some() => "its name ends in `.txt`".to_owned(),
            _ => continue,
        };
        advice.push(ignored(sources, &source, &reason));
    }
    Some(files)
}

/// The query files directly in `folder`, by name.
pub fn queries(sources: &Sources, folder: &str) -> Vec<Rc<Source>> {
    let is_query = |source: &Rc<Source>| FileKind::Query.matches(&source.path) && !name(source).starts_with('.');
    directly_in(sources, folder)
        .iter()
        .filter(|source| is_query(source))
        .filter_map(|source| sources.find(&source.path))
        .collect()
}

/// The variables files that are read without being asked for, the one that wins last.
pub fn variables(sources: &Sources, asked_for: &[String], advice: &mut Vec<Diagnostic>) -> Vec<Rc<Source>> {
    let mut files: Vec<_> =
        ["terraform.tfvars", "terraform.tfvars.json"].iter().filter_map(|name| sources.find(name)).collect();
    for source in directly_in(sources, ".") {
        let name = source.path.strip_suffix(".json").unwrap_or(&source.path);
        if name.ends_with(".auto.tfvars") {
            files.push(source);
        } else if name != "terraform.tfvars"
            && !name.starts_with('.')
            && FileKind::Variables.matches(&name.to_lowercase())
            && !asked_for.iter().any(|path| **path == *source.path)
        {
            let reason = "only `terraform.tfvars` and `*.auto.tfvars` are read without being asked for";
            advice.push(
                ignored(sources, &source, reason).hint(format!("Rename it, or pass `-var-file={}`.", source.path)),
            );
        }
    }
    files
}

/// Parses a file at the run's expense, or refuses it once the run's work is used up.
pub fn parse(cx: &Context, source: &Source, looks_like_json: bool) -> Tree {
    let start = Span::new(source.id, 0, 0);
    let looks_like_json = looks_like_json && !source.is_json() && cx.meets(Switch::JsonVariablesByContent, start);
    let tree = cx.check_fuel(start).map(|()| syntax::parse_tree(source, looks_like_json || source.is_json()));
    let paid = tree.and_then(|tree| cx.charge(tree.fuel, start).map(|()| tree));
    paid.unwrap_or_else(|refusal| Tree::refused(source, refusal))
}

/// Whether the file is `override.tf` or ends in `_override.tf`, with any configuration extension.
pub fn is_override(source: &Source) -> bool {
    split(name(source)).is_some_and(|(stem, _)| stem == "override" || stem.ends_with("_override"))
}

/// The files of any kind in `folder` itself, by name. Only those that the language parses are sure to have been read.
pub fn directly_in(sources: &Sources, folder: &str) -> Vec<Rc<Source>> {
    let start = if folder == "." { 0 } else { folder.len() + 1 };
    sources.gaps.note_listing(folder, |_| false);
    let open = |path: &Rc<str>| {
        let kind = FileKind::of(path);
        let is_parsed = matches!(kind, Some(FileKind::Configuration | FileKind::Variables | FileKind::Test));
        let source = sources.peek(path)?;
        if is_parsed {
            sources.gaps.note_reading(path, Some(&source.bytes));
        }
        // A variables file counts as used only once its values are taken.
        if is_parsed && kind != Some(FileKind::Variables) {
            sources.usage.note_read(path);
        }
        Some(source)
    };
    sources.under(folder).iter().filter(|path| !path[start..].contains('/')).filter_map(open).collect()
}

/// The file that is read in place of the one at `path`: its namesake with `.tofu` for the `.tf` in `extension`.
pub fn replacement(sources: &Sources, path: &str, extension: &str) -> Option<Rc<Source>> {
    sources
        .find(&[path.strip_suffix(extension)?, ".tofu", extension.strip_prefix(".tf")?].concat())
        .filter(|source| is_read(sources, source))
}

/// Whether the dialect reads files with the ending that `source` has.
pub fn is_read(sources: &Sources, source: &Source) -> bool {
    !FileKind::is_for_opentofu(&source.path) || sources.meets(Switch::TofuFiles, Span::new(source.id, 0, 0))
}

/// Without its folder.
pub fn name(source: &Source) -> &str {
    source.path.rsplit('/').next().unwrap_or_default()
}

/// The stem and the extension of a configuration file's name.
fn split(name: &str) -> Option<(&str, &'static str)> {
    let extension = FileKind::Configuration.ending_of(name)?;
    Some((name.strip_suffix(extension)?, extension))
}

fn ignored(sources: &Sources, source: &Source, reason: &str) -> Diagnostic {
    Diagnostic::advice(Span::new(source.id, 0, 0), Code::FileIsNotLoaded)
        .detail(format!("{} passes over `{}`, because {reason}.", sources.dialect, source.path))
}
