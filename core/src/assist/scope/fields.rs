//! The names that can follow a dot.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::Module;
use planpad_language::order::Order;
use planpad_language::value::Type;
use planpad_planner::graph::Kind;

use super::Scope;
use crate::assist::enclosing::subject_of;
use crate::assist::language;
use crate::assist::symbol::{About, Symbol, SymbolKind};
use crate::assist::things::{Origin, Thing, open_type};
use crate::assist::typed::Typed;

/// One name that can follow a dot, and what it stands for.
pub struct Field {
    pub name: Rc<str>,
    pub about: About,
    /// For a symbol, only what its holder's value says. [`Scope::follow`] finds the rest.
    thing: Thing,
}

impl Scope<'_> {
    /// Unlike [`Scope::fields`], this also gives a symbol that is not declared.
    pub fn field(&self, thing: &Thing, name: &str) -> Option<Field> {
        let (module, kind) = match &thing.origin {
            Origin::Namespace("var") => (&self.module, SymbolKind::Variable),
            Origin::Namespace("local") => (&self.module, SymbolKind::Local),
            Origin::Namespace("module") => (&self.module, SymbolKind::Call),
            Origin::Namespace("output") => (&self.module, SymbolKind::Output),
            Origin::Namespace("run") => (&self.module, SymbolKind::Run(self.place.file.source.path.clone())),
            Origin::Outputs(module) => (module, SymbolKind::Output),
            Origin::Resources(mode, Some(type_name)) => (&self.module, SymbolKind::Resource(*mode, type_name.clone())),
            Origin::Resources(mode, None) => return Some(self.resource_type(*mode, name)),
            Origin::Splat(element) => return self.field(element, name),
            _ => return self.parts(thing, Some(name)).pop(),
        };
        // A run's name belongs to the file, whichever module the place is about.
        let folder = if matches!(kind, SymbolKind::Run(_)) { &self.place.file.folder } else { &module.folder };
        let symbol = Symbol { folder: folder.clone(), kind, name: name.into() };
        Some(Field { name: name.into(), about: About::Symbol(symbol), thing: part(thing, name) })
    }

    /// All the declared names that can follow a dot after `thing`.
    pub fn fields(&self, thing: &Thing) -> Vec<Field> {
        let module = &self.module;
        let resources = |mode: Mode| module.resources.keys().filter(move |resource| resource.mode == mode);
        let mut names: Vec<&str> = Vec::new();
        match &thing.origin {
            Origin::Namespace("var") => names.extend(module.variables.keys().map(|name| &**name)),
            Origin::Namespace("local") => names.extend(module.locals.keys().map(|name| &**name)),
            Origin::Namespace("module") => names.extend(module.calls.keys().map(|name| &**name)),
            Origin::Namespace("output") => names.extend(module.outputs.keys().map(|name| &**name)),
            Origin::Outputs(called) => names.extend(called.outputs.keys().map(|name| &**name)),
            Origin::Namespace("run") => {
                let (top, place) = (self.place.levels[0], self.place);
                let earlier = top.group.parts[..top.part].iter().map(|part| place.item(&part.nodes));
                names.extend(earlier.filter(|item| item.name() == "run").filter_map(|run| run.label(0)));
            }
            Origin::Resources(mode, Some(type_name)) => {
                names.extend(
                    resources(*mode)
                        .filter(|resource| resource.type_name == *type_name)
                        .map(|resource| &*resource.name),
                );
            }
            Origin::Resources(mode, None) => {
                names.extend(resources(*mode).map(|resource| &*resource.type_name));
                names.order();
                names.dedup();
            }
            Origin::Splat(element) => return self.fields(element),
            _ => return self.parts(thing, None),
        }
        names.into_iter().filter_map(|name| self.field(thing, name)).collect()
    }

    /// What `field` gives. For a symbol, this looks at its declaration too.
    pub fn follow(&self, field: &Field) -> Thing {
        match &field.about {
            About::Symbol(symbol) => {
                self.declared(symbol).map_or(field.thing.clone(), |declared| field.thing.clone().or(declared))
            }
            _ => field.thing.clone(),
        }
    }

    fn declared(&self, symbol: &Symbol) -> Option<Thing> {
        let (project, name) = (self.project, &*symbol.name);
        let module = project.module(&symbol.folder);
        let planned = |kind, index| project.planned(&module, kind, index).map_or_else(Thing::unknown, Thing::plain);
        let instances =
            |thing: Thing, is_keyed, origin| if is_keyed { thing.of_many(origin) } else { thing.with(origin) };
        Some(match &symbol.kind {
            SymbolKind::Variable => {
                let (index, _, variable) = module.variables.get_full(name)?;
                let default =
                    variable.default.clone().filter(|_| !variable.sensitive).map_or_else(Thing::unknown, Thing::plain);
                planned(Kind::Variable, index).or(default).or(Thing::of_type(variable.constraint.ty.without_optional()))
            }
            SymbolKind::Local => {
                let (index, _, local) = module.locals.get_full(name)?;
                planned(Kind::Local, index).or(self.local(local))
            }
            SymbolKind::Output => planned(Kind::Output, module.outputs.get_index_of(name)?),
            SymbolKind::Call => {
                let (index, _, call) = module.calls.get_full(name)?;
                let origin = Origin::Outputs(project.callee(&module, name)?);
                instances(planned(Kind::CallEnd, index), call.repetition.is_keyed(), origin)
            }
            SymbolKind::Resource(..) => {
                let (index, _, block) = module.resources.get_full(&symbol.resource()?)?;
                let origin = self.schema_of(&module, symbol).map_or(Origin::Plain, Origin::Object);
                instances(planned(Kind::Resource, index), block.repetition.is_keyed(), origin)
            }
            SymbolKind::Run(_) => {
                let mut items = self.place.sketch().root.parts.iter().map(|part| self.place.item(&part.nodes));
                let run = items.find(|item| item.name() == "run" && item.label(0) == Some(name))?;
                Thing::unknown().with(Origin::Outputs(subject_of(project, self.place, run).unwrap_or(module.clone())))
            }
            _ => return None,
        })
    }

    fn schema_of(&self, module: &Module, symbol: &Symbol) -> Option<Typed> {
        let resource = symbol.resource()?;
        let provider = module.resources.get(&resource).map(|block| &*block.provider.name.local_name);
        Typed::resource(self.project.registry, module, resource.mode, &resource.type_name, provider)
    }

    /// A type that the module does not use is not looked up, since that could load a table for nothing.
    fn resource_type(&self, mode: Mode, name: &str) -> Field {
        let used = self.module.resources.keys().find(|resource| resource.mode == mode && &*resource.type_name == name);
        let typed =
            used.and_then(|resource| self.schema_of(&self.module, &Symbol::of_resource(&self.module, resource)));
        Field {
            name: name.into(),
            about: typed.map_or(About::Value(Type::Dynamic), About::Schema),
            thing: Thing::unknown().with(Origin::Resources(mode, Some(name.into()))),
        }
    }

    /// The fields that are no symbols.
    fn parts(&self, thing: &Thing, only: Option<&str>) -> Vec<Field> {
        let wanted = |name: &str| only.is_none_or(|only| only == name);
        match &thing.origin {
            Origin::Namespace(section) | Origin::Pair(section, _) => {
                let entries = language::entries(section).into_iter().filter(|entry| wanted(entry.name));
                let field = |entry: &'static language::Entry| {
                    let thing = match &thing.origin {
                        Origin::Pair(_, element) if entry.name == "value" => (**element).clone(),
                        _ => Thing::of_type(entry.ty()),
                    };
                    Field { name: entry.name.into(), about: About::Language(entry), thing }
                };
                entries.map(field).collect()
            }
            Origin::Object(typed) => typed.members(only).into_iter().map(|member| attribute(thing, member)).collect(),
            _ => {
                let ty = thing.value.ty();
                let names = match (thing.value.as_mapping(), &ty) {
                    (Some(mapping), _) => &mapping.keys()[..],
                    (_, Type::Object(object)) => &object.names,
                    _ => &[],
                };
                let field = |name: &Rc<str>| {
                    let member = part(thing, name);
                    let thing =
                        if let Origin::Many(element) = &thing.origin { member.or((**element).clone()) } else { member };
                    Field { name: name.clone(), about: About::Value(open_type(&thing.value)), thing }
                };
                names.iter().filter(|name| wanted(name)).map(field).collect()
            }
        }
    }
}

fn attribute(object: &Thing, typed: Typed) -> Field {
    let member = part(object, typed.name()).or(Thing::of_type(typed.ty()));
    let is_single = typed.nested_block().map_or(!typed.ty().is_collection(), |block| block.nesting.is_single());
    let thing = match typed.members(None).is_empty() {
        true => member,
        false if is_single => member.with(Origin::Object(typed.clone())),
        false => member.of_many(Origin::Object(typed.clone())),
    };
    Field { name: typed.name().into(), about: About::Schema(typed), thing }
}

fn part(thing: &Thing, name: &str) -> Thing {
    match thing.value.get(name) {
        Some(value) => Thing::plain(value.clone()),
        None => Thing::of_type(thing.value.ty().attribute(name).cloned().unwrap_or(Type::Dynamic)),
    }
}
