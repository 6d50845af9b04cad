//! Holds moves against the instances that the configuration turned out to declare.

use planpad_language::address::{Address, ModuleInstance};
use planpad_language::diagnostic::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::Statement;

/// `instances` gives those of a statement's module, and `is_declared` judges an address, whole or as one instance.
pub fn validate(
    statements: &[Statement],
    instances: impl Fn(&Statement) -> Vec<ModuleInstance>,
    is_declared: impl Fn(&Address, bool) -> bool,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    type Seen<'s> = FxHashMap<(Address, bool), (Address, &'s Statement)>;
    let mut seen: [Seen; 2] = Default::default();
    for statement in statements {
        let error = |code: Code, detail: String| Diagnostic::error(statement.header, code).detail(detail);
        for module in instances(statement) {
            let absolute = |end: &Address| Address {
                module: ModuleInstance([&*module.0, &*end.module.0].concat().into()),
                resource: end.resource.clone(),
            };
            let (from, to) = (absolute(&statement.from), absolute(&statement.to));
            if from == to {
                errors
                    .push(error(Code::RedundantMoveStatement, format!("This moves `{from}` to where it already is.")));
                continue;
            }
            if is_declared(&from, statement.whole) {
                let error = error(
                    Code::MovedObjectStillExists,
                    format!("This moves `{from}` away, and the configuration still declares it."),
                );
                errors.push(error.hint(format!("Declare it as `{to}` instead.")));
            }
            for (seen, (end, other, verb)) in seen.iter_mut().zip([(&from, &to, "move to"), (&to, &from, "come from")])
            {
                let (first_other, first) =
                    seen.entry((end.clone(), statement.whole)).or_insert((other.clone(), statement));
                if first_other != other {
                    let error = error(
                        Code::AmbiguousMoveStatements,
                        format!("`{end}` cannot {verb} both `{first_other}` and `{other}`."),
                    );
                    errors.push(error.label(first.header, "the other move"));
                }
            }
        }
    }
    errors
}
