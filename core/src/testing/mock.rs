//! Stands in for the provider of one mocked or overridden block: it makes up what the provider would compute.
//!
//! Invariant: it touches nothing outside the state, never asks for a replacement, and leaves nothing unknown that
//! the configuration does not.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::provider::{ApplyRequest, PlanRequest, Planned, Problem, Provider, Reply, Target, World};
use planpad_language::schema::{Attribute, Block, NestedBlock, Schema, Trust, edit_attributes};
use planpad_language::source::Files;
use planpad_language::value::{Type, Value, convert};

use super::overrides::{Values, values_of};

/// The provider of one mocked or overridden block. `values` is what the test gives for computed attributes.
pub struct StandIn {
    /// It still validates. `None` where we have no mock of it.
    pub real: Option<Rc<dyn Provider>>,
    pub schema: Rc<Schema>,
    pub values: Values,
}

impl Provider for StandIn {
    fn version(&self) -> &str {
        self.real.as_ref().map_or("", |real| real.version())
    }

    fn type_names(&self, mode: Mode) -> Vec<&str> {
        self.real.as_ref().map(|real| real.type_names(mode)).unwrap_or_default()
    }

    fn schema(&self, _: Mode, _: &str) -> Option<Rc<Schema>> {
        Some(self.schema.clone())
    }

    fn config_schema(&self) -> Rc<Schema> {
        Rc::new(Schema { version: 0, block: Block::default(), trust: self.schema.trust })
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<Problem> {
        self.real.as_ref().map(|real| real.validate(mode, type_name, config)).unwrap_or_default()
    }

    fn plan(&self, at: Target, request: PlanRequest) -> Reply<Planned> {
        let Reply { value, problems } = self.made_up(at, request.config);
        let legacy = self.schema.trust == Trust::NoSchema;
        Reply { value: value.map(|value| Planned { value, replace_paths: Vec::new(), legacy }), problems }
    }

    fn read(&self, _: Target, _: &World, prior: &Value) -> Reply<Value> {
        Reply::ok(prior.clone())
    }

    fn import(&self, _: Target, _: &World, _: &str) -> Reply<Value> {
        unsupported("imported")
    }

    fn query(&self, at: Target, mode: Mode, _: &mut World, config: &Value) -> Reply<Value> {
        if mode == Mode::Ephemeral { unsupported("ephemeral") } else { self.made_up(at, config) }
    }

    fn apply(&self, _: Target, _: &mut World, request: ApplyRequest) -> Reply<Value> {
        Reply::ok(request.planned.clone())
    }

    fn adopt(&self, _: Target, _: &ProviderSource, _: &str, _: &Value) -> Reply<Value> {
        unsupported("moved from another type")
    }
}

impl StandIn {
    fn made_up(&self, at: Target, config: &Value) -> Reply<Value> {
        // The dice depend on the type alone, so its objects all get the same strings, in every plan.
        let mut dice = World::new(Files::new(), 0, String::new());
        dice.reseed(0, at.type_name);
        let mut maker = Maker { dice, problems: Vec::new() };
        let value = if self.schema.trust == Trust::NoSchema {
            let mut attributes = Values::from([("id".into(), maker.invented(&Type::String))]);
            attributes.extend(self.values.clone().into_iter().chain(values_of(config).unwrap_or_default()));
            Value::object(attributes)
        } else {
            maker.object(&self.schema.block, config, &self.values)
        };
        Reply { value: maker.problems.is_empty().then_some(value), problems: maker.problems }
    }
}

struct Maker {
    dice: World,
    problems: Vec<Problem>,
}

impl Maker {
    fn object(&mut self, block: &Block, config: &Value, values: &Values) -> Value {
        for name in values.keys().filter(|name| block.ty().attribute(name).is_none()) {
            self.refuse_block(name, "The provider's schema has nothing of that name here.");
        }
        edit_attributes(config, |name, written| match block.attribute(name) {
            Some(attribute) => self.attribute(attribute, written, values.get(name)),
            None => self.blocks(block.block(name)?, written, values.get(name)),
        })
    }

    /// `None` keeps what is written.
    fn attribute(&mut self, attribute: &Attribute, written: &Value, given: Option<&Value>) -> Option<Value> {
        let (name, ty) = (&attribute.name, attribute.ty.without_optional());
        // `ignore_changes = all` copies in even what no configuration can set.
        let is_written = !written.is_null() && (attribute.optional || attribute.required);
        let Some(given) = given else { return (attribute.computed && !is_written).then(|| self.invented(&ty)) };
        let invalid = |detail: String| Problem::error(Code::InvalidMockOverrideField.with(&[&name]), detail);
        if is_written {
            self.problems.push(invalid(format!("The configuration sets `{name}`, so a test cannot.")));
        }
        if !attribute.computed {
            self.problems.push(Problem::error(
                Code::NonComputedFieldIsNotAllowedToBeOverridden.with(&[&name]),
                "A test can give only values that the provider would compute.",
            ));
        }
        let misfit = |problem| invalid(format!("The test's value does not fit the type of `{name}`: {problem}."));
        convert(given, &ty).map_err(|problem| self.problems.push(misfit(problem))).ok()
    }

    /// One object of values holds for every block of a type.
    fn blocks(&mut self, nested: &NestedBlock, written: &Value, given: Option<&Value>) -> Option<Value> {
        let Some(values) = given.map_or(Some(Values::new()), values_of) else {
            self.refuse_block(&nested.name, "Values for nested blocks are one object, which holds for each of them.");
            return None;
        };
        if written.is_null() || !written.is_known() || nested.nesting.objects(written).is_empty() {
            if given.is_some() {
                self.refuse_block(&nested.name, "The configuration has no such block to give these values to.");
            }
            return None;
        }
        Some(nested.nesting.map_objects(written, |object| self.object(&nested.block, object, &values)))
    }

    fn invented(&mut self, ty: &Type) -> Value {
        invented(ty, &mut self.dice, Dice::MixedCase)
    }

    fn refuse_block(&mut self, name: &str, detail: &str) {
        self.problems.push(Problem::error(Code::InvalidOverrideForBlockField.with(&[&name]), detail));
    }
}

fn unsupported(what: &str) -> Reply<Value> {
    let detail = format!("A resource that is mocked or overridden cannot be {what}. OpenTofu 1.11 crashes on this.");
    Reply::failed(Problem::error(Code::NotSupportedInTests, detail))
}

/// How a made-up string looks.
#[derive(Clone, Copy)]
pub enum Dice {
    /// From 4 to 15 letters and digits, as in OpenTofu.
    MixedCase,
    /// As in Terraform.
    EightLowercase,
}

/// A value of the type `ty` for a mock: a random string, or else zero, false or empty.
pub fn invented(ty: &Type, world: &mut World, dice: Dice) -> Value {
    const MIXED: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const LOWERCASE: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";
    match ty {
        Type::Bool => Value::bool(false),
        Type::Number => Value::number(0usize),
        Type::String => {
            let mut below = |bound: usize| (world.random() % bound as u64) as usize;
            let (alphabet, length) = match dice {
                Dice::MixedCase => (MIXED, 4 + below(12)),
                Dice::EightLowercase => (LOWERCASE, 8),
            };
            Value::string((0..length).map(|_| char::from(alphabet[below(alphabet.len())])).collect::<String>())
        }
        Type::List(element) => Value::list(Type::clone(element), Vec::new()),
        Type::Set(element) => Value::set(Type::clone(element), Vec::new()),
        Type::Map(element) => Value::map_of(Type::clone(element), Rc::default(), Vec::new()),
        Type::Object(object) => {
            Value::object(object.iter().map(|(name, ty)| (name.clone(), invented(ty, world, dice))))
        }
        Type::Tuple(_) => Value::tuple(Vec::new()),
        _ => Value::null(Type::Dynamic),
    }
}
