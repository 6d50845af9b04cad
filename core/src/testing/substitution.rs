//! Puts the mocks and overrides that `mock_data` has read into one run's configuration and graph.

use std::rc::Rc;

use planpad_language::address::{InstanceKey, Mode, ModuleInstance};
use planpad_language::config::Config;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{self, Context, Phase, Scope};
use planpad_language::syntax::{Step, Traversal};
use planpad_language::value::{Type, Value};
use planpad_planner::graph::{Graph, NodeId};

use super::file::{RunBlock, TestFile};
use super::mock_data::{Given, MockData, Replacement};
use super::substitute::Substitute;
use super::variables::failed;

/// The overrides of a run and then of its file, which is the order in which they count.
pub fn in_force<'t>(file: &'t TestFile, run: &'t RunBlock) -> impl Iterator<Item = &'t Replacement> + Clone {
    run.replacements.iter().chain(&file.replacements)
}

/// Whether an override of a module in `replacements` covers the module instance `address`.
pub fn hides<'t>(mut replacements: impl Iterator<Item = &'t Replacement>, address: &ModuleInstance) -> bool {
    replacements.any(|Replacement { target, .. }| target.contains_module(address))
}

/// Has substitutes serve the resource `id`, as far as `replacements` or its provider's `mock` concern it.
pub fn rebind<'t>(
    (cx, config): (&Context, &Config),
    graph: &mut Graph,
    id: NodeId,
    (replacements, mock): (impl Iterator<Item = &'t Replacement>, Option<&'t MockData>),
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (address, binding) = (graph.config_resource(config, id), graph.binding(id));
    let (real, schema) = (binding.provider.clone(), binding.schema.clone());
    if address.resource.mode == Mode::Action {
        return;
    }
    let mut substitute = |given: Option<&Given>, is_override: bool| {
        let values = given.map_or(Value::null(Type::Dynamic), |given| given.evaluate(cx, diagnostics));
        let is_early = given.is_some_and(|given| given.is_early);
        let (real, schema) = (real.clone(), schema.clone());
        Rc::new(Substitute { real, schema, values, is_early, is_override, salt: address.to_string() })
    };
    let all = replacements.chain(mock.into_iter().flat_map(|mock| &mock.replacements));
    let aimed = all.filter(|entry| entry.target.resource.is_some() && entry.target.covers(&address));
    // One that names an instance comes before one for the whole resource, wherever it is written.
    let (keyed, whole): (Vec<_>, Vec<_>) =
        aimed.partition(|entry| entry.target.resource.as_ref().is_some_and(|(_, key)| *key != InstanceKey::None));
    for entry in keyed.into_iter().chain(whole) {
        graph.rebind_at(id, entry.target.clone(), substitute(Some(&entry.given), true));
    }
    if let Some(mock) = mock {
        let defaults = mock.defaults.get(&(address.resource.mode, address.resource.type_name.clone()));
        graph.rebind(id, substitute(defaults, false));
    }
}

impl Given {
    /// Its values as an object. Null if it has none, or after an error.
    pub fn evaluate(&self, cx: &Context, diagnostics: &mut Vec<Diagnostic>) -> Value {
        let (start, none) = (diagnostics.len(), Value::null(Type::Dynamic));
        let Some(argument) = &self.values else { return none };
        let value = eval::evaluate(cx, &NoNames(cx), &argument.value, diagnostics).unmarked_deep();
        if !has_errors(&diagnostics[start..]) && !matches!(value.ty(), Type::Object(_)) {
            let detail = format!("`{}` must be an object, and this is {}.", argument.name.name, value.describe());
            diagnostics.push(Diagnostic::error(argument.span, Code::InvalidOutputsAttribute).detail(detail));
        }
        if has_errors(&diagnostics[start..]) { none } else { value }
    }
}

/// The values of mocks and overrides can call functions. `var` and `run` exist there, but are empty.
struct NoNames<'c>(&'c Context);

impl Scope for NoNames<'_> {
    fn phase(&self) -> Phase {
        Phase::Apply
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let is_empty = matches!(&*traversal.root.name, "var" | "run");
        let code = if is_empty { Code::UnsupportedAttribute } else { Code::UnknownVariable };
        let detail = "The values of a mock or an override can call functions, but cannot refer to anything.";
        diagnostics.push(Diagnostic::error(traversal.span(), code).detail(detail));
        (failed(self.0, traversal), &[])
    }
}
