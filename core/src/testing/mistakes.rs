//! The mistakes that test files show without being run, for the editor.
//!
//! Invariant: whatever a run would work out counts as unknown, so each mistake is one that `test` reports too. No
//! module is loaded, which keeps it quick enough for each keystroke.

use std::rc::Rc;

use planpad_language::config::{self, InputFlag, Inputs};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::eval::{self, Context, Scope};
use planpad_language::syntax::Expr;
use planpad_language::value::{Type, Value};
use planpad_planner::walk::Walk;

use super::assertion::Results;
use super::file::{RunBlock, TestFile};
use super::file_scope::FileScope;
use super::overrides::Values;
use super::variables::Names;
use super::{DEFAULT_FOLDER, discover, variables_files};

/// The errors that are about a name, and so hold whatever the values are.
const OF_NAMES: [Code; 14] = [
    Code::CallToUnknownFunction,
    Code::InvalidReference,
    Code::MissingResourceInstanceKey,
    Code::ReferenceToCheckInInvalidContext,
    Code::ReferenceToUnavailableVariable,
    Code::ReferenceToUndeclaredInputVariable,
    Code::ReferenceToUndeclaredLocalValue,
    Code::ReferenceToUndeclaredModule,
    Code::ReferenceToUndeclaredOutputValue,
    Code::ReferenceToUndeclaredResource,
    Code::ReferenceToUndeclaredRunBlock,
    Code::ReferenceToUnknownRunBlock,
    Code::UnknownVariable,
    Code::UnsupportedAttribute,
];

/// `validation` is that of the root module, and `inputs` are those of its plan.
pub fn mistakes(validation: &Walk, mut inputs: Inputs) -> Vec<Diagnostic> {
    let (cx, mut diagnostics) = (&validation.program.cx, Vec::new());
    let sources = discover(&cx.sources, DEFAULT_FOLDER, &mut diagnostics);
    if sources.is_empty() {
        return diagnostics;
    }
    let own_files = variables_files(&cx.sources, DEFAULT_FOLDER);
    inputs.flags.extend(own_files.iter().map(|path| InputFlag::File(path.to_string())));
    let (offered, inputs) = (config::offered(cx, &inputs, &mut Vec::new()), Rc::new(inputs));
    for source in sources {
        let start = diagnostics.len();
        let file = TestFile::read(cx, &source, &mut diagnostics);
        // What could not be read may well declare a name.
        let is_whole = diagnostics.len() == start && !validation.program.config.root().incomplete;
        file.runs.iter().for_each(|run| run.validate(&mut diagnostics));
        if is_whole {
            diagnostics.extend(wrong_names(validation, &file, &offered, &inputs));
        }
    }
    diagnostics
}

#[inline(never)]
fn wrong_names(walk: &Walk, file: &TestFile, offered: &Values, inputs: &Rc<Inputs>) -> Vec<Diagnostic> {
    let (cx, root) = (&walk.program.cx, walk.program.config.root());
    let has_scope = cx.dialect.has(Switch::TestVariableScope);
    let scope = has_scope.then(|| FileScope::with_unknowns(cx, inputs.clone(), file));
    let outside = Names::new(cx, root, offered, Values::new());
    let mut names = Names { variables: unknowns(outside.variables.keys()), ..outside };
    let mut found = Vec::new();
    for run in &file.runs {
        if run.module.is_none() {
            // OpenTofu evaluates only the assignments that count for one of the module's variables.
            let used = super::variables::assignments(file, run).into_iter();
            for (_, assignment) in used.filter(|(name, _)| has_scope || root.variables.contains_key(*name)) {
                check(cx, scope.as_ref().map_or(&names as &dyn Scope, |scope| scope), &assignment.value, &mut found);
            }
            in_assertions(walk, (file, run), &names, scope.as_ref(), &mut found);
        }
        names.runs.insert(run.name.clone(), Value::unknown(Type::Dynamic));
    }
    // The file's own variables have been checked once for each run.
    let mut places = rustc_hash::FxHashSet::default();
    found.retain(|error| error.is_error() && !error.is_echo && OF_NAMES.contains(&error.code));
    found.retain(|error| places.insert(error.span));
    found
}

fn in_assertions(
    walk: &Walk,
    (file, run): (&TestFile, &RunBlock),
    outside: &Names,
    scope: Option<&FileScope>,
    found: &mut Vec<Diagnostic>,
) {
    let assigned = file.variables.iter().chain(&run.variables).map(|assignment| &assignment.name.name);
    let variables = unknowns(outside.variables.keys().chain(assigned));
    let results = Results { walk, variables: &variables, left_out: &[], file: scope };
    for assert in &run.asserts {
        if results.check_resources(assert, found) {
            check(&walk.program.cx, &results, &assert.condition, found);
            check(&walk.program.cx, &results, &assert.error_message, found);
        }
    }
}

fn check(cx: &Context, scope: &dyn Scope, expr: &Expr, found: &mut Vec<Diagnostic>) {
    eval::evaluate(cx, scope, expr, found);
}

fn unknowns<'n>(names: impl Iterator<Item = &'n Rc<str>>) -> Values {
    names.map(|name| (name.clone(), Value::unknown(Type::Dynamic))).collect()
}
