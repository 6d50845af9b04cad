//! What can be written in a body or in an object, and what the value at a place is expected to be.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::{self, Module, Variable};
use planpad_language::dialect::Dialect;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting};
use planpad_language::source::FileKind;
use planpad_language::syntax::ExprKind;
use planpad_language::syntax::sketch::Kind;
use planpad_language::value::{Type, Value};
use planpad_planner::graph::{connection_schema, provisioner_schema};

use super::enclosing::{address_at, callee_of, module_at, resource_at, typed_of};
use super::language::{self, Entry, Role};
use super::place::{Item, Level, Place, ends_operand};
use super::project::Project;
use super::symbol::{About, Symbol, SymbolKind};
use super::typed::Typed;

/// An argument, a block, an attribute of an object or an element. It may have members of its own.
#[derive(Clone)]
pub struct Member {
    pub name: Rc<str>,
    pub about: About,
    pub is_block: bool,
    pub is_required: bool,
    pub repeats: bool,
    pub ty: Type,
    pub role: Role,
    /// The section of the language that holds its members.
    pub section: &'static str,
    /// The schema that holds its members.
    pub typed: Option<Typed>,
    /// The module whose variables are its members, or its outputs for [`Role::Outputs`].
    pub module: Option<Rc<Module>>,
}

impl Member {
    /// The innermost body around a place.
    pub fn body_at(project: &Project, place: &Place) -> Member {
        let file = match place.file.kind {
            FileKind::Configuration => Member { section: "file", ..Member::unknown() },
            FileKind::Mock => Member { section: "mock", ..Member::unknown() },
            FileKind::Query => Member { section: "query", ..Member::unknown() },
            FileKind::MockData => Member { section: "mock-data", ..Member::unknown() },
            FileKind::Test => Member { section: "test", ..Member::unknown() },
            FileKind::Variables | FileKind::State => {
                Member { module: Some(module_at(project, place)), ..Member::unknown() }
            }
        };
        place
            .blocks()
            .into_iter()
            .fold(Member { is_block: true, ..file }, |outer, block| outer.enter(project, place, block))
    }

    /// What the innermost brackets around a place in a value are expected to hold.
    pub fn value_at(project: &Project, place: &Place) -> Member {
        let statement = place.statement();
        let mut member = Member::argument_at(project, place);
        let (mut outer, mut start) = (statement, 2);
        for &level in &place.levels[place.bodies..] {
            member = match level.group.kind {
                // A default in a type, and an index in an address, are values like any other.
                Kind::OpenParenthesis if member.role == Role::Type && level.part > 0 => Member::constant(),
                _ if member.role == Role::Type => member,
                Kind::OpenBracket if ends_operand(place.sketch(), outer.before()) => member.part_of_expression(),
                _ if level.group.is_for || !is_whole_operand(outer, start) => member.part_of_expression(),
                Kind::OpenBracket => {
                    Member { ty: member.ty.members().first().cloned().unwrap_or(Type::Dynamic), ..member }
                }
                Kind::OpenBrace if level.is_at_key() || member.role == Role::Providers => member,
                Kind::OpenBrace => member.value_of(place.item(level.nodes).name()),
                _ => member.part_of_expression(),
            };
            (outer, start) = (level, if level.group.kind == Kind::OpenBrace { 2 } else { 0 });
        }
        member
    }

    /// With `only`, at most the one of that name.
    pub fn members(&self, only: Option<&str>) -> Vec<Member> {
        let wanted = |name: &str| only.is_none_or(|only| only == name);
        let entries = language::entries(self.section).into_iter().filter(|entry| wanted(entry.name));
        let mut members: Vec<Member> = entries.map(Member::of_entry).collect();
        let inner = Member {
            role: if self.role == Role::Constant { self.role } else { Role::Expression },
            ..Member::unknown()
        };
        match (&self.typed, &self.module, &self.ty) {
            // The schema of a `dynamic` block is that of its `content`.
            _ if self.section == "dynamic" => {}
            (_, _, Type::List(_) | Type::Set(_) | Type::Map(_)) if !self.is_block => {}
            (Some(typed), ..) => members.extend(typed.members(only).into_iter().map(|child| self.of_schema(child))),
            (_, Some(module), _) if self.role == Role::Outputs => {
                members.extend(module.outputs.keys().filter(|name| wanted(name)).map(|name| Member {
                    name: name.clone(),
                    about: About::Symbol(Symbol::new(module, SymbolKind::Output, name)),
                    ..Member::unknown()
                }));
            }
            (_, Some(module), _) => {
                let role = if self.section.is_empty() { Role::Constant } else { Role::Expression };
                members.extend(module.variables.iter().filter(|(name, _)| wanted(name)).map(|(name, variable)| {
                    Member {
                        name: name.clone(),
                        about: About::Symbol(Symbol::new(module, SymbolKind::Variable, name)),
                        is_required: variable.default.is_none() && !variable.broken,
                        ty: variable.constraint.ty.clone(),
                        role,
                        ..Member::unknown()
                    }
                }));
            }
            (.., Type::Object(object)) => {
                let attributes = object.iter().enumerate().filter(|(_, (name, _))| wanted(name));
                members.extend(attributes.map(|(at, (name, ty))| Member {
                    name: name.clone(),
                    about: About::Value(ty.clone()),
                    is_required: !object.is_optional(at),
                    ty: ty.clone(),
                    ..inner.clone()
                }));
            }
            _ => {}
        }
        members
    }

    /// The argument, block or attribute called `name` that can be written inside this one.
    pub fn member(&self, name: &str) -> Option<Member> {
        self.members(Some(name)).into_iter().next()
    }

    /// The body of a nested block, as far as that does not depend on its labels.
    pub fn body_of(&self, member: &Member) -> Member {
        match member.about {
            About::Language(_) if self.section == "dynamic" => Member { typed: self.typed.clone(), ..member.clone() },
            About::Language(_) => member.clone(),
            _ => Member { section: "nested", is_block: true, ..member.clone() },
        }
    }

    /// Its entry, if the language itself defines it.
    pub fn entry(&self) -> Option<&'static Entry> {
        if let About::Language(entry) = self.about { Some(entry) } else { None }
    }

    /// Empty where any value will do.
    pub fn allowed(&self, project: &Project) -> Vec<Value> {
        match &self.about {
            About::Schema(typed) => typed.remarks().allowed,
            About::Symbol(symbol) if symbol.kind == SymbolKind::Variable => {
                project.module(&symbol.folder).variables.get(&symbol.name).map(choices).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn argument_at(project: &Project, place: &Place) -> Member {
        let body = Member::body_at(project, place);
        let mut member = body.value_of(place.item(place.statement().nodes).name());
        let (module, block) = (module_at(project, place), place.blocks().pop());
        let target = || address_at(project, place, block?.argument("target")?).pop();
        match (member.role, block) {
            _ if body.section == "requirements" => (member.section, member.role) = ("requirement", Role::Constant),
            _ if place.file.kind == FileKind::Variables => member.role = Role::Constant,
            (Role::Default, Some(block)) => {
                let name = block.label(0).unwrap_or_default();
                member.ty = module.variables.get(name).map_or(Type::Dynamic, |variable| variable.constraint.ty.clone());
                member.about = About::Symbol(Symbol::new(&module, SymbolKind::Variable, name));
                member.role = Role::Constant;
            }
            (Role::Results, Some(block)) => {
                let mode = if block.name().ends_with("data") { Mode::Data } else { Mode::Managed };
                let targeted = target().and_then(|(symbol, _)| symbol.resource()).map(|resource| resource.type_name);
                let name = block.label(0).or(targeted.as_deref()).unwrap_or_default();
                member.typed = Typed::resource(project.registry, &module, mode, name, None);
            }
            (Role::Outputs, _) => {
                member.module =
                    target().and_then(|(call, _)| project.callee(&project.module(&call.folder), &call.name));
            }
            (Role::Expression, Some(block)) if body.section == "import" && &*member.name == "identity" => {
                let target = block.argument("to").and_then(|to| address_at(project, place, to).pop());
                member.ty = target.and_then(|(symbol, _)| identity_of(project, &symbol)).unwrap_or(Type::Dynamic);
            }
            (Role::Attributes, _) => member.typed = resource_at(project, place),
            (Role::Providers, Some(block)) => member.module = callee_of(project, place, block).or(Some(module)),
            _ => {}
        }
        member
    }

    fn enter(self, project: &Project, place: &Place, block: Item) -> Member {
        let Some(member) = self.member(block.name()) else {
            return match block.name() {
                // This block escapes the names of meta-arguments.
                "_" => Member { section: if self.module.is_some() { "variables" } else { "nested" }, ..self },
                _ if language::entry(self.section, "dynamic").is_some() => self.body_of(&Member::unknown()),
                _ => Member::unknown(),
            };
        };
        let mut body = self.body_of(&member);
        let (module, label) = (|| module_at(project, place), block.label(0).unwrap_or_default());
        match body.section {
            "resource" | "data" | "ephemeral" => body.typed = typed_of(project, &module(), block),
            "config" => body.typed = resource_at(project, place),
            "provider" => body.typed = Typed::provider(project.registry, &module(), label),
            "provisioner" => body.typed = provisioner_schema(label).map(Typed::built_in),
            "connection" => body.typed = Some(Typed::built_in(connection_schema())),
            "backend" => {
                body.typed = backend_schema(block.label(0).unwrap_or("cloud"), project.cx.dialect).map(Typed::built_in)
            }
            "dynamic" => body.typed = self.member(label).and_then(|made| made.typed),
            "module" => body.module = callee_of(project, place, block),
            "variables" => body.module = Some(module()),
            _ => {}
        }
        body
    }

    /// What is expected after `name =` in it.
    fn value_of(&self, name: &str) -> Member {
        match (self.member(name), &self.ty) {
            (Some(member), _) => Member { is_block: false, ..member },
            (None, Type::Map(element)) => Member { ty: (**element).clone(), ..self.clone() },
            (None, _) => self.part_of_expression(),
        }
    }

    fn part_of_expression(&self) -> Member {
        if self.role == Role::Constant { Member::constant() } else { Member::unknown() }
    }

    fn of_entry(entry: &'static Entry) -> Member {
        Member {
            name: entry.name.into(),
            about: About::Language(entry),
            is_block: entry.has("block"),
            is_required: entry.has("required"),
            repeats: entry.has("block") && !entry.has("once"),
            ty: entry.ty(),
            role: entry.role(),
            section: entry.word("block").unwrap_or_default(),
            ..Member::unknown()
        }
    }

    fn of_schema(&self, typed: Typed) -> Member {
        let repeats = |nested: &NestedBlock| !nested.nesting.is_single() && nested.max_items != 1;
        let is_block = self.is_block && (typed.nested_block().is_some() || typed.is_attribute_as_blocks());
        Member {
            name: typed.name().into(),
            is_block,
            is_required: typed.is_required() && self.role != Role::Results,
            repeats: is_block && typed.nested_block().is_none_or(repeats),
            ty: typed.ty(),
            about: About::Schema(typed.clone()),
            typed: Some(typed),
            ..Member::unknown()
        }
    }

    fn constant() -> Member {
        Member { role: Role::Constant, ..Member::unknown() }
    }

    fn unknown() -> Member {
        Member {
            name: "".into(),
            about: About::Value(Type::Dynamic),
            is_block: false,
            is_required: false,
            repeats: false,
            ty: Type::Dynamic,
            role: Role::Expression,
            section: "",
            typed: None,
            module: None,
        }
    }
}

/// The values that a validation of the form `contains([…], var.NAME)` lets through.
pub fn choices(variable: &Variable) -> Vec<Value> {
    let listed = variable.validations.iter().find_map(|validation| {
        let call = validation.condition.as_call().filter(|call| &*call.name.name == "contains")?;
        let [list, tested] = &call.arguments[..] else { return None };
        tested.as_traversal().filter(|traversal| &*traversal.root.name == "var" && traversal.steps.len() == 1)?;
        let literals = list.as_list()?.iter().map(|item| match &item.kind {
            ExprKind::Literal(value) => Some(value.clone()),
            _ => None,
        });
        literals.collect()
    });
    listed.unwrap_or_default()
}

/// Whether the node at a level is all of a value that starts at `start`, or one arm of a conditional that is.
pub fn is_whole_operand(level: Level, start: usize) -> bool {
    level.at == start || level.before().last().is_some_and(|node| matches!(node.kind, Kind::Question | Kind::Colon))
}

/// The type of the identity of the resource `symbol`, if it has one.
fn identity_of(project: &Project, symbol: &Symbol) -> Option<Type> {
    let (resource, module) = (symbol.resource()?, project.module(&symbol.folder));
    let implied = resource.type_name.split('_').next()?;
    let name = module.resources.get(&resource).map_or(implied, |block| &block.provider.name.local_name);
    Some(project.provider(&module, name)?.identity_schema(&resource.type_name)?.block.constraint())
}

fn backend_schema(kind: &str, dialect: Dialect) -> Option<Block> {
    let backend @ (_, _, nested) =
        config::backends_in(dialect).chain([&config::CLOUD]).find(|backend| backend.0 == kind)?;
    let names = config::arguments_in(backend, dialect);
    let attributes = names.into_iter().map(|name| Attribute { optional: true, ..Attribute::new(name, Type::Dynamic) });
    let block = |name: &str| NestedBlock {
        name: name.into(),
        nesting: Nesting::Single,
        block: Block::default(),
        min_items: 0,
        max_items: 1,
    };
    Some(Block::new(attributes.collect(), nested.map(block).into_iter().collect()))
}
