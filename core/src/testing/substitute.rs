//! Stands in for the provider of a mocked or overridden instance, by Terraform's rules.
//!
//! Unlike OpenTofu's [`super::mock::StandIn`], it fills in computed values only when an object is created, leaves them
//! unknown in the plan unless told otherwise, and passes over given values that it has no use for.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::provider::{ApplyRequest, PlanRequest, Planned, Problem, Provider, Reply, Target, World};
use planpad_language::schema::{Block, Schema, Trust, edit_attributes};
use planpad_language::source::Files;
use planpad_language::value::{Type, Value, convert, json};

use super::mock::{Dice, invented};

/// The provider of the mocked or overridden instances of one block.
pub struct Substitute {
    /// It still validates. `None` where we have no mock of it.
    pub real: Option<Rc<dyn Provider>>,
    pub schema: Rc<Schema>,
    /// What the test gives for computed attributes: an object, or null.
    pub values: Value,
    /// Computed values are known in the plan.
    pub is_early: bool,
    /// It comes from an `override_*` block, and not from a mock provider alone.
    pub is_override: bool,
    /// Sets what it makes up apart from what other blocks get.
    pub salt: String,
}

impl Provider for Substitute {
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

    fn plan(&self, _: Target, request: PlanRequest) -> Reply<Planned> {
        let planned = match request.prior.is_null() {
            true if self.is_early => self.filled(request.proposed, &mut self.fixed_dice()),
            true => Ok(self.with_unknowns(request.proposed)),
            false => Ok(request.proposed.clone()),
        };
        // Like the real stand-in, it is not held to a provider's rules on what a plan may change.
        planned.map(|value| Planned { value, replace_paths: Vec::new(), legacy: true }).into()
    }

    fn read(&self, _: Target, _: &World, prior: &Value) -> Reply<Value> {
        Reply::ok(prior.clone())
    }

    fn import(&self, _: Target, _: &World, _: &str) -> Reply<Value> {
        if !self.is_override {
            let detail = "A mock provider has no objects to import. Give this resource an `override_resource` block.";
            return Reply::failed(Problem::error(Code::InvalidImportRequest, detail));
        }
        let empty = self.schema.block.empty_value();
        self.filled(&empty, &mut self.fixed_dice()).into()
    }

    fn query(&self, _: Target, _: Mode, world: &mut World, config: &Value) -> Reply<Value> {
        self.filled(config, world).into()
    }

    fn apply(&self, _: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        if request.planned.is_null() || !request.prior.is_null() {
            return Reply::ok(request.planned.clone());
        }
        // Terraform makes up its strings anew for the apply, and then holds them against those of the plan.
        let mut text = || self.filled(request.config, world).ok().map(|object| json::to_text(&object));
        if self.is_early && self.schema.trust != Trust::NoSchema && text() != text() {
            let detail = "With `override_during = plan`, the plan and the apply make up different strings. Give every \
                          computed string a value, or use `override_during = apply` for runs that apply.";
            return Reply::failed(Problem::error(Code::ProviderProducedInconsistentFinalPlan, detail));
        }
        self.filled(request.planned, world).into()
    }

    fn adopt(&self, at: Target, from: &ProviderSource, from_type: &str, object: &Value) -> Reply<Value> {
        self.real.as_ref().map_or(Reply::ok(object.clone()), |real| real.adopt(at, from, from_type, object))
    }
}

impl Substitute {
    /// An apply plans again, and must make up the same values as the plan did.
    fn fixed_dice(&self) -> World {
        let mut dice = World::new(Files::new(), 0, String::new());
        dice.reseed(0, &self.salt);
        dice
    }

    fn with_unknowns(&self, object: &Value) -> Value {
        if self.schema.trust == Trust::NoSchema {
            let names =
                self.values.as_mapping().into_iter().flat_map(|values| values.keys().iter().map(|name| &**name));
            let unknown = |name| (Rc::from(name), Value::unknown(Type::Dynamic));
            return beside(names.chain(["id"]).map(unknown), object);
        }
        let unknown = &mut |_: &str, ty: &Type, _: Option<&Value>| Ok(Value::unknown(ty.clone()));
        each_computed(&self.schema.block, object, None, unknown).unwrap_or_else(|_| object.clone())
    }

    /// `object` with a given or made-up value for each computed attribute that has none.
    fn filled(&self, object: &Value, dice: &mut World) -> Result<Value, Problem> {
        if self.schema.trust == Trust::NoSchema {
            let given = self.values.as_mapping().into_iter().flat_map(|values| values.iter());
            let id = ("id".into(), invented(&Type::String, dice, Dice::EightLowercase));
            return Ok(beside(
                [id].into_iter().chain(given.map(|(name, value)| (name.clone(), value.clone()))),
                object,
            ));
        }
        each_computed(&self.schema.block, object, Some(&self.values), &mut |name, ty, given| match given {
            None => Ok(invented(ty, dice, Dice::EightLowercase)),
            Some(given) => convert(given, ty).map_err(|problem| {
                let detail = format!("The test's value does not fit the type of `{name}`: {problem}.");
                Problem::error(Code::FailedToComputeAttribute, detail)
            }),
        })
    }
}

/// With no schema, `extra` stands for the computed attributes. What `object` has a value for wins.
fn beside(extra: impl Iterator<Item = (Rc<str>, Value)>, object: &Value) -> Value {
    let mut attributes: std::collections::BTreeMap<_, _> = extra.collect();
    for (name, value) in object.as_mapping().into_iter().flat_map(|mapping| mapping.iter()) {
        if value.is_known() && !value.is_null() || !attributes.contains_key(name) {
            attributes.insert(name.clone(), value.clone());
        }
    }
    Value::object(attributes)
}

type Compute<'a> = dyn FnMut(&str, &Type, Option<&Value>) -> Result<Value, Problem> + 'a;

/// `object` with what `compute` gives for each computed attribute that is null or unknown, at any depth. One object of
/// `given` holds for every nested block of a type.
fn each_computed(
    block: &Block,
    object: &Value,
    given: Option<&Value>,
    compute: &mut Compute,
) -> Result<Value, Problem> {
    let mut problem = None;
    let filled = edit_attributes(object, |name, written| {
        let given = given.and_then(|given| given.get(name));
        let is_open = written.is_null() || !written.is_known();
        let outcome = match (block.attribute(name), block.nested(name)) {
            (Some(attribute), _) if attribute.computed && is_open => {
                compute(name, &attribute.ty.without_optional(), given)
            }
            (_, Some((nesting, inner))) if !is_open => Ok(nesting.map_objects(written, |object| {
                each_computed(inner, object, given, compute).unwrap_or_else(|inside| {
                    problem = Some(inside);
                    object.clone()
                })
            })),
            _ => return None,
        };
        outcome.map_err(|failure| problem = Some(failure)).ok()
    });
    problem.map_or(Ok(filled), Err)
}
