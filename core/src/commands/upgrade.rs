//! `0.12upgrade`: rewrites one module from the syntax of Terraform 0.11. With any error, it writes nothing.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::limits::UPGRADE_BYTES;
use planpad_language::source::{Source, Span, clean_path};
use planpad_language::syntax::{self, ExprKind};

use super::Run;
use super::flags::Flags;
use crate::upgrade::{TODO, Upgrader, is_json};

const VERSIONS: &str = "terraform {\n  required_version = \">= 0.12\"\n}\n";
const FORCE: &str = "With `-force`, what is in today's syntax stays and the rest is upgraded.";

/// Upgrades the module in the given folder, and adds a `versions.tf` unless it already asks for 0.12 or later.
pub fn upgrade(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let folder = match &flags.rest[..] {
        [] => ".".to_owned(),
        [folder] => clean_path(folder),
        _ => {
            return Err(
                Diagnostic::error(None, Code::TooManyArguments).detail("`0.12upgrade` takes one module's folder.")
            );
        }
    };
    let (cx, registry) = (run.cx.clone(), run.registry.clone());
    let upgrader = Upgrader { sources: &cx.sources, registry: &*registry, is_lenient: flags.is_on("force") };
    let (native, generated) = (upgrader.native_files(&folder), upgrader.json_files(&folder));
    if native.is_empty() && generated.is_empty() {
        let is_missing = folder != "." && cx.sources.under(&folder).is_empty();
        let code = if is_missing { Code::ModuleDirectoryNotFound } else { Code::NotModuleDirectory };
        return Err(Diagnostic::error(None, code).detail(format!("There is no `.tf` file in `{folder}`.")));
    }
    if let Some(last) =
        native.last().filter(|_| native.iter().map(|source| source.bytes.len()).sum::<usize>() > UPGRADE_BYTES)
    {
        return Err(Diagnostic::limit(
            Span::new(last.id, 0, 0),
            &format!("upgrading modules of {} MB", UPGRADE_BYTES >> 20),
        ));
    }
    let constraint = native.iter().find_map(|source| modern_constraint(source));
    if let Some(span) = constraint.filter(|_| !upgrader.is_lenient) {
        let error = Diagnostic::error(span, Code::ModuleAlreadyUpgraded);
        return Err(error.detail("This asks for version 0.12 or later, so the module has today's syntax.").hint(FORCE));
    }

    let mut texts = Vec::new();
    for file in upgrader.folder(&folder) {
        let is_valid_today = || !upgrader.is_lenient && syntax::format(&file.source).is_ok();
        let is_idle = upgrader.is_lenient && file.rewritten().is_none();
        match file.text {
            Ok(text) if text.as_bytes() == &*file.source.bytes || is_idle => {}
            Ok(text) => texts.push((file.source.path.to_string(), text)),
            Err(errors) if is_valid_today() => {
                run.diagnostics.extend(errors.into_iter().map(|error| error.hint(FORCE)))
            }
            Err(errors) => run.diagnostics.extend(errors),
        }
    }
    if run.has_errors() {
        return Ok(());
    }
    for (path, text) in texts {
        let written = cx.sources.add(&path, text.as_bytes().into());
        for (at, _) in text.match_indices(TODO) {
            let advice = Diagnostic::advice(Span::new(written.id, at, at + TODO.len()), Code::UpgradeNeedsDecision);
            run.diagnostics.push(advice.detail("The comment here says what to look at."));
        }
        run.text += &format!("Upgraded {path}\n");
        run.write(path, text);
    }
    let unused = |stem: &str, ending: &str| {
        let numbered = (1..).map(|number| format!("{stem}-{number}{ending}"));
        [format!("{stem}{ending}")]
            .into_iter()
            .chain(numbered)
            .find(|path| cx.sources.find(path).is_none())
            .unwrap_or_default()
    };
    for source in native.iter().filter(|source| is_json(source)) {
        let path = unused(source.path.trim_end_matches(".tf"), ".tf.json");
        run.text += &format!("Renamed {} to {path}, because it holds JSON\n", source.path);
        run.wrote.insert(source.path.to_string(), None);
        run.write(path, &source.bytes);
    }
    for source in generated {
        run.text += &format!("Left {} as it is: upgrade whatever generates it\n", source.path);
    }
    if constraint.is_none() {
        let path = unused(&clean_path(&format!("{folder}/versions")), ".tf");
        run.text += &format!("Wrote {path}\n");
        run.write(path, VERSIONS);
    } else if run.text.is_empty() {
        run.text = "There is nothing to upgrade.\n".to_owned();
    }
    Ok(())
}

/// A `required_version` whose lower bound is 0.12 or later.
fn modern_constraint(source: &Source) -> Option<Span> {
    let is_modern = |constraint: &str| {
        let version = constraint.trim().strip_prefix("~>").or(constraint.trim().strip_prefix('>'));
        let mut numbers =
            version.unwrap_or_default().trim_start_matches(['=', ' ', 'v']).split('.').map(str::parse::<u64>);
        (numbers.next().and_then(Result::ok), numbers.next().and_then(Result::ok)) >= (Some(0), Some(12))
    };
    let mut found = None;
    syntax::parse_file(source).0.each_expression(&mut |attribute, blocks| {
        if let ([block], ExprKind::Literal(value)) = (blocks, &attribute.value.kind)
            && (&*block.kind.name, &*attribute.name.name) == ("terraform", "required_version")
            && value.as_str().is_some_and(|text| text.split(',').any(is_modern))
        {
            found = found.or(Some(attribute.span));
        }
    });
    found
}
