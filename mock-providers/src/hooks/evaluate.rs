//! Evaluates a template for a provider that has the language built in, or that reads files and YAML as its functions do.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::{self, Context, Phase, Scope};
use planpad_language::provider::{Problem, World};
use planpad_language::syntax::{self, Step, Traversal};
use planpad_language::value::{Type, Value, convert};

use super::Outcome;

/// Evaluates templates against one budget of work.
pub struct Evaluator(Context);

impl Evaluator {
    /// Its functions read the files of `world`.
    pub fn new(world: &World) -> Evaluator {
        Evaluator(Context::new(&world.files, "default", 0, &world.now))
    }

    /// The work that it has done, for `Provider::fuel`.
    pub fn spent(&self) -> usize {
        usize::try_from(self.0.spent()).unwrap_or(usize::MAX)
    }

    /// `variables` is a map or an object, or null for none. A template that is one interpolation keeps its type.
    pub fn value(&self, template: &[u8], variables: &Value) -> Outcome {
        let (expr, mut diagnostics) = syntax::parse_template(&self.0.sources.add("<template>", template.into()));
        let value = eval::evaluate(&self.0, &Variables(variables), &expr, &mut diagnostics);
        match diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            Some(error) if error.fatal => Err(Problem::error(error.headline(), &error.detail)),
            Some(error) => {
                Err(Problem { missing_file: error.missing_file.clone(), ..failure(&error.summary, &error.detail) })
            }
            None => Ok(value),
        }
    }

    /// As [`Evaluator::value`], where the result must be text.
    pub fn text(&self, template: &[u8], variables: &Value) -> Outcome<String> {
        let text = convert(&self.value(template, variables)?, &Type::String).ok();
        let text = text.as_ref().and_then(Value::as_str).map(str::to_owned);
        text.ok_or_else(|| failure("invalid template result", "A template must give a string."))
    }
}

fn failure(summary: &str, detail: &str) -> Problem {
    Problem::error(Code::ProviderMessage.with(&[&format!("failed to render: {summary}")]), detail)
}

struct Variables<'a>(&'a Value);

impl Scope for Variables<'_> {
    fn phase(&self) -> Phase {
        Phase::Apply
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let name = &traversal.root.name;
        let value = self.0.get(name).cloned().unwrap_or_else(|| {
            let error = Diagnostic::error(traversal.root.span, Code::UnknownVariable);
            diagnostics.push(error.detail(format!("The template uses `{name}`, and `vars` has no such key.")));
            Value::unknown(Type::Dynamic)
        });
        (value, &traversal.steps)
    }
}
