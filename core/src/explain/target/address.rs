//! Reads the address that `why` is given, by its text alone.

use planpad_language::address::{InstanceKey, ModuleInstance};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::Sources;
use planpad_language::syntax;
use planpad_language::value::{Path, PathStep};
use planpad_planner::plan::path_step;

/// The module steps that it starts with, and the steps after them.
pub fn read(sources: &Sources, text: &str) -> Result<(ModuleInstance, Path), Diagnostic> {
    let (expr, errors) = syntax::parse_expression(&sources.add("<address>", text.trim().as_bytes().into()));
    let steps = expr.as_traversal().filter(|_| errors.is_empty()).and_then(|traversal| {
        std::iter::once(Some(PathStep::Attribute(traversal.root.name)))
            .chain(traversal.steps.iter().map(path_step))
            .collect::<Option<Path>>()
    });
    let steps = steps.ok_or_else(|| {
        invalid(format!("`{text}` is not an address, which is made of names, dots and constant keys."))
            .hint("A string key needs its quotes, which a shell takes away unless you write `'a.b[\"key\"]'`.")
    })?;
    let (mut module, mut rest) = (Vec::new(), &steps[..]);
    while let [PathStep::Attribute(word), PathStep::Attribute(name), after @ ..] = rest
        && &**word == "module"
    {
        let key;
        (key, rest) = split_key(after);
        module.push((name.clone(), key));
    }
    Ok((ModuleInstance(module.into()), rest.to_vec()))
}

pub const EXAMPLES: &str =
    "Addresses look like `random_pet.name.id`, `module.net.local.zones`, `var.size` and `output.url`.";

/// Takes the instance key, if there is one, off the front of `steps`.
pub fn split_key(steps: &[PathStep]) -> (InstanceKey, &[PathStep]) {
    match steps {
        [PathStep::Index(at), rest @ ..] => (InstanceKey::Index(*at), rest),
        [PathStep::Key(name), rest @ ..] => (InstanceKey::Name(name.clone()), rest),
        _ => (InstanceKey::None, steps),
    }
}

/// The error for text that is not an address.
pub fn invalid(detail: String) -> Diagnostic {
    Diagnostic::error(None, Code::InvalidAddress).detail(detail)
}
