//! What a module's declarations say about the types of its expressions. `Dynamic` means that there is no telling.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::provider::Registry;
use planpad_language::schema::Schema;
use planpad_language::value::Type;

use super::hcl1::{Item, Kind, Node};
use super::hil::{self, Expr};

const GIVE_LISTS: &str =
    "chunklist coalescelist compact concat distinct flatten formatlist keys list matchkeys slice sort split values";
const GIVE_MAPS: &str = "map merge transpose zipmap";
const GIVE_WHOLE_NUMBERS: &str = "ceil floor index length signum";
const GIVE_FRACTIONS: &str = "abs log max min pow";
/// Local values and outputs followed from one expression.
const HOPS: usize = 8;

#[derive(Default)]
pub struct Facts {
    /// Each block's body.
    pub variables: BTreeMap<String, Node>,
    /// The types of the values that variables files and callers give.
    pub given: RefCell<Vec<(String, Type)>>,
    /// By the start of a reference: `aws_instance.web`, `data.aws_ami.ubuntu`.
    pub resources: BTreeMap<String, Resource>,
    pub modules: BTreeMap<String, Rc<Facts>>,
    /// The module sources that name a folder without `./`.
    pub bare_sources: BTreeSet<String>,
    /// By `local.NAME` and `output.NAME`.
    values: BTreeMap<String, Node>,
    known: RefCell<BTreeMap<String, Type>>,
    hops: Cell<usize>,
}

pub struct Resource {
    pub has_count: bool,
    pub schema: Option<Rc<Schema>>,
}

impl Facts {
    /// Gathers what the top-level `items` of one module declare.
    pub fn new<'a>(items: impl Iterator<Item = &'a Item>, registry: &dyn Registry) -> Facts {
        let mut facts = Facts::default();
        for item in items {
            let body = &item.value;
            match (item.name(), &item.labels()[..]) {
                ("variable", [name]) => _ = facts.variables.entry((*name).to_owned()).or_insert_with(|| body.clone()),
                ("output", [name]) => {
                    facts.values.extend(body.get("value").map(|value| (format!("output.{name}"), value.clone())))
                }
                ("locals", _) => {
                    for local in body.items() {
                        facts.values.insert(format!("local.{}", local.name()), local.value.clone());
                    }
                }
                (kind @ ("resource" | "data"), [type_name, name]) => {
                    let (mode, prefix) = if kind == "data" { (Mode::Data, "data.") } else { (Mode::Managed, "") };
                    // Both `aws.west` and `aws_instance` start with the provider's name.
                    let clues = body.get("provider").and_then(Node::as_str).into_iter().chain([*type_name]);
                    let local_names = clues.filter_map(|clue| clue.split(['.', '_']).next());
                    let mut providers = local_names.filter_map(|name| registry.find(&ProviderSource::implied(name)));
                    let schema = providers.find_map(|provider| provider.schema(mode, type_name));
                    let resource = Resource { has_count: body.get("count").is_some(), schema };
                    facts.resources.entry(format!("{prefix}{type_name}.{name}")).or_insert(resource);
                }
                _ => {}
            }
        }
        facts
    }

    /// The resource that a dotted name starts with, and how many of its parts name it.
    pub fn resource(&self, parts: &[&str]) -> Option<(&Resource, usize)> {
        let length = if parts.first() == Some(&"data") { 3 } else { 2 };
        Some((self.resources.get(&parts.get(..length)?.join("."))?, length))
    }

    /// With neither a type nor a default, a variable was a string. A collection holds strings unless a value shows
    /// otherwise.
    pub fn variable_type(&self, name: &str) -> Type {
        let Some(body) = self.variables.get(name) else { return Type::Dynamic };
        let default = body.get("default");
        let given = self.given.borrow();
        let given_shapes = given.iter().filter(|(variable, _)| variable == name).map(|(_, ty)| ty.clone());
        let shapes = default.map(shape).into_iter().chain(given_shapes);
        let mut nested = shapes.filter_map(|ty| ty.element().cloned()).filter(|element| !element.is_primitive());
        let element = match nested.next() {
            None => Type::String,
            Some(first) if nested.all(|other| other == first) => first,
            Some(_) => Type::Dynamic,
        };
        let declared = body.get("type").map(|written| match &written.kind {
            Kind::String(text) | Kind::Modern(text) => text.split('(').next().unwrap_or_default().trim(),
            _ => "",
        });
        match (declared, default.map(|default| &default.kind)) {
            (Some("list" | "set" | "tuple"), _) | (None, Some(Kind::List(_))) => Type::list(element),
            (Some("map" | "object"), _) | (None, Some(Kind::Object(_))) => Type::map(element),
            (Some("bool"), _) | (None, Some(Kind::Bool(_))) => Type::Bool,
            (Some("number"), _) | (None, Some(Kind::Number(_))) => Type::Number,
            (Some("string"), _) | (None, None | Some(Kind::String(_) | Kind::Heredoc(..))) => Type::String,
            _ => Type::Dynamic,
        }
    }

    /// The type that Terraform 0.11 gave a value.
    pub fn node_type(&self, node: &Node) -> Type {
        let around = |types: &mut dyn Iterator<Item = Type>| common(&mut types.filter(|ty| !ty.is_dynamic()));
        match &node.kind {
            Kind::Number(_) => Type::Number,
            Kind::Bool(_) => Type::Bool,
            Kind::String(text) => hil::parse(text).map_or(Type::Dynamic, |expr| self.type_of(&expr)),
            Kind::Heredoc(..) => Type::String,
            // A list that an interpolation gave was spliced into the list around it.
            Kind::List(items) => Type::list(around(&mut items.iter().map(|item| match self.node_type(item) {
                Type::List(element) | Type::Set(element) if item.as_str().is_some() => Type::clone(&element),
                ty => ty,
            }))),
            Kind::Object(items) => Type::map(around(&mut items.iter().map(|item| self.node_type(&item.value)))),
            Kind::Modern(_) => Type::Dynamic,
        }
    }

    /// The type that Terraform 0.11 gave the inside of a `${ }`.
    pub fn type_of(&self, expr: &Expr) -> Type {
        match expr {
            Expr::Text(_) | Expr::Template(_) => Type::String,
            Expr::Number(..) | Expr::Negate(_) | Expr::Binary("+" | "-" | "*" | "/" | "%", _) => Type::Number,
            Expr::Bool(_) | Expr::Not(_) | Expr::Binary(..) => Type::Bool,
            Expr::Name(name) => self.name_type(name),
            Expr::Index(name, _) => self.name_type(name).element().cloned().unwrap_or(Type::Dynamic),
            Expr::Conditional(parts) => {
                Some(self.type_of(&parts[1])).filter(|ty| !ty.is_dynamic()).unwrap_or_else(|| self.type_of(&parts[2]))
            }
            Expr::Call(name, arguments) => match name.as_str() {
                "list" => Type::list(common(&mut arguments.iter().map(|item| self.type_of(item)))),
                "chunklist" => Type::list(Type::list(Type::String)),
                "contains" => Type::Bool,
                "element" | "lookup" => arguments
                    .first()
                    .and_then(|collection| self.type_of(collection).element().cloned())
                    .filter(|ty| !ty.is_dynamic())
                    .unwrap_or(Type::String),
                _ if is_among(name, GIVE_LISTS) => Type::list(Type::String),
                _ if is_among(name, GIVE_MAPS) => Type::map(Type::String),
                _ if is_among(name, GIVE_WHOLE_NUMBERS) || is_among(name, GIVE_FRACTIONS) => Type::Number,
                _ => Type::String,
            },
        }
    }

    /// Arithmetic was on whole numbers unless an operand was a fraction. Variables and attributes were strings.
    pub fn is_fraction(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Number(_, has_point) => *has_point,
            Expr::Negate(inner) => self.is_fraction(inner),
            Expr::Binary(_, sides) => sides.iter().any(|side| self.is_fraction(side)),
            Expr::Conditional(parts) => parts[1..].iter().any(|arm| self.is_fraction(arm)),
            Expr::Call(name, _) => is_among(name, GIVE_FRACTIONS),
            Expr::Name(name) => {
                let default = name.strip_prefix("var.").and_then(|name| self.variables.get(name)?.get("default"));
                let value = default.or(self.values.get(name));
                matches!(value, Some(Node { kind: Kind::Number(digits), .. }) if digits.contains('.'))
            }
            _ => false,
        }
    }

    /// The type of a dotted reference, such as `aws_instance.web.*.id`.
    pub fn name_type(&self, name: &str) -> Type {
        let parts: Vec<_> = name.split('.').collect();
        let (ty, steps) = match &parts[..] {
            ["var", name, steps @ ..] => (self.variable_type(name), steps),
            ["local", name, steps @ ..] => (self.value_type(&format!("local.{name}")), steps),
            ["module", module, name, steps @ ..] => (
                self.modules.get(*module).map_or(Type::Dynamic, |called| called.value_type(&format!("output.{name}"))),
                steps,
            ),
            ["count", ..] => return Type::Number,
            ["path" | "terraform", ..] => return Type::String,
            _ => match self.resource(&parts).map(|(resource, length)| (&resource.schema, &parts[length..])) {
                Some((_, ["count"])) => return Type::Number,
                Some((Some(schema), steps)) => {
                    let has_key = steps.first().is_some_and(|step| is_instance_key(step));
                    (schema.block.ty().clone(), &steps[usize::from(has_key)..])
                }
                // Every resource's `id` is a string, whether or not the snippet declares the resource.
                _ => {
                    (if parts.len() > 2 && parts.last() == Some(&"id") { Type::String } else { Type::Dynamic }, &[][..])
                }
            },
        };
        let ty =
            steps.iter().fold(ty, |ty, step| ty.attribute(step).or(ty.element()).cloned().unwrap_or(Type::Dynamic));
        if parts.contains(&"*") { Type::list(ty) } else { ty }
    }

    fn value_type(&self, name: &str) -> Type {
        let known = self.known.borrow().get(name).cloned();
        let Some(node) = self.values.get(name).filter(|_| known.is_none() && self.hops.get() < HOPS) else {
            return known.unwrap_or(Type::Dynamic);
        };
        // This also ends a cycle.
        self.known.borrow_mut().insert(name.to_owned(), Type::Dynamic);
        self.hops.set(self.hops.get() + 1);
        let ty = self.node_type(node);
        self.hops.set(self.hops.get() - 1);
        self.known.borrow_mut().insert(name.to_owned(), ty.clone());
        ty
    }
}

/// The type of a constant, in which every number and bool was a string.
pub fn shape(node: &Node) -> Type {
    match &node.kind {
        Kind::List(items) => Type::list(common(&mut items.iter().map(shape))),
        Kind::Object(items) => Type::map(common(&mut items.iter().map(|item| shape(&item.value)))),
        Kind::Modern(_) => Type::Dynamic,
        _ => Type::String,
    }
}

/// Whether `name` is one of the space-separated `names`.
pub fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Whether a part of a dotted name picks instances of a resource: `0` or `*`.
pub fn is_instance_key(part: &str) -> bool {
    part == "*" || part.parse::<usize>().is_ok()
}

/// Whether Terraform 0.11 would have called it a list.
pub fn is_list(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_))
}

fn common(types: &mut dyn Iterator<Item = Type>) -> Type {
    let widened = types.map(|ty| if ty.is_primitive() { Type::String } else { ty });
    widened.reduce(|a, b| if a == b { a } else { Type::Dynamic }).unwrap_or(Type::String)
}
