//! `fmt`: rewrites files in the canonical style.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::source::{FileKind, clean_path};
use planpad_language::syntax;

use super::Run;
use super::flags::Flags;

/// Formats each path, or else the root folder. With `-check` it writes nothing, and fails if a file would change.
pub fn fmt(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let targets = if flags.rest.is_empty() {
        vec![".".to_owned()]
    } else {
        flags.rest.iter().map(|target| clean_path(target)).collect()
    };
    let mut any_changed = false;
    for target in targets {
        let paths = files_of(run, &target, flags.is_on("recursive"))?;
        let sources: Vec<_> = paths.iter().filter_map(|path| run.cx.sources.find(path)).collect();
        for source in sources {
            let formatted = syntax::format(&source).map_err(|errors| run.diagnostics.extend(errors)).ok();
            let Some(formatted) = formatted.filter(|formatted| **formatted != *source.bytes) else { continue };
            any_changed = true;
            if !flags.is_off("list") {
                run.text += &format!("{}\n", source.path);
            }
            if !flags.is_off("write") && !flags.is_on("check") {
                run.write(&*source.path, formatted);
            } else if flags.is_off("list") && !flags.is_on("check") {
                run.text += &String::from_utf8_lossy(&formatted);
            }
        }
    }
    run.verdict = (flags.is_on("check") && any_changed).then_some(false);
    Ok(())
}

fn files_of(run: &Run, target: &str, recursive: bool) -> Result<Vec<String>, Diagnostic> {
    let is_known = |path: &str| match FileKind::of(path) {
        Some(FileKind::Query) => run.cx.dialect.has(Switch::QueryFiles),
        Some(FileKind::MockData) => run.cx.dialect.has(Switch::TestMockRules),
        _ => !FileKind::is_for_opentofu(path) || run.cx.dialect.has(Switch::TofuFiles),
    };
    let can_format = |path: &str| FileKind::of_native(path).is_some() && is_known(path);
    if run.cx.sources.peek(target).is_some() {
        let refusal =
            || Diagnostic::error(None, Code::CannotFormatFile).detail(format!("`{target}` is none of these."));
        return can_format(target).then(|| vec![target.to_owned()]).ok_or_else(refusal);
    }
    let is_hidden = |path: &str| path.split('/').any(|name| name.starts_with('.'));
    run.cx.sources.gaps.note_listing(target, |below| recursive && !is_hidden(below));
    let paths = run.cx.sources.under(target);
    if paths.is_empty() && target != "." {
        return Err(Diagnostic::error(None, Code::NoFileOrDirectory.with(&[&target]))
            .detail("The workspace has nothing at that path."));
    }
    let is_wanted = |path: &str| {
        let inside = if target == "." { path } else { &path[target.len() + 1..] };
        can_format(path) && (recursive || !inside.contains('/')) && !is_hidden(inside)
    };
    Ok(paths.iter().filter(|path| is_wanted(path)).map(|path| path.to_string()).collect())
}
