//! One type's schema, measured facts and rules, joined into one tree so that planning looks nothing up.
//!
//! Invariant: members are in the order of the attributes of the object that they describe.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::provider::{Remarks, Replaces};
use planpad_language::schema::{Block, Nesting, Schema, Trust};
use planpad_language::value::{Type, Value, json};

use super::meaning::{Format, Meaning};
use super::rules::{Line, Replace, Rules, Word, matches};
use super::shape::Shape;
use super::table::{Entry, Facts, Relation, Unset};

pub struct Kind {
    pub name: Rc<str>,
    pub schema: Rc<Schema>,
    pub sdk: bool,
    pub deprecated: bool,
    pub members: Vec<Member>,
    pub relations: Vec<Relation>,
}

pub struct Member {
    pub name: Rc<str>,
    pub ty: Type,
    pub facts: Facts,
    /// For a block, a nested attribute, or an attribute that holds objects.
    pub nesting: Option<Nesting>,
    pub inner: Vec<Member>,
    pub is_block: bool,
    pub holds_one: bool,
    pub configurable: bool,
    pub required: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub kept: bool,
    pub idle: Option<&'static str>,
    pub only_with: Option<(&'static str, &'static str)>,
    pub meaning: Meaning,
    pub format: Option<Format>,
    pub shapes: Vec<Shape>,
    pub replace: Replace,
    pub template: Option<&'static str>,
}

impl Kind {
    pub fn new(mode: Mode, name: &str, entry: Entry, rules: &Rules) -> Kind {
        let is_data = mode != Mode::Managed;
        let sections = rules.about(name, is_data);
        let lines = sections.iter().flat_map(|section| &section.lines).collect();
        let builder = Builder { lines, is_data, sdk: entry.sdk };
        let members = builder.members(entry.schema.block.ty(), Some(&entry.schema.block), &entry.facts, "", true);
        let mut schema = entry.schema;
        if let Some(own) = Rc::get_mut(&mut schema).filter(|_| !is_data && sections.iter().any(|own| own.checked)) {
            own.trust = Trust::Checked;
        }
        Kind {
            name: name.into(),
            schema,
            sdk: entry.sdk,
            deprecated: entry.facts.deprecated,
            members,
            relations: entry.relations,
        }
    }

    pub fn remarks(&self, path: &[&str]) -> Option<Remarks> {
        let top = find(&self.members, path.first()?)?;
        let Member { facts, replace, ty, .. } =
            path[1..].iter().try_fold(top, |outer, name| find(&outer.inner, name))?;
        let replaces = match (replace, facts.replace_on_change, facts.replace_on_add) {
            (Replace::Always, ..) | (Replace::AsMeasured, true, true) => Replaces::Always,
            (Replace::AsMeasured, false, false) if !facts.replace_measured => Replaces::NotKnown,
            (Replace::Never, ..) | (Replace::AsMeasured, false, false) => Replaces::Never,
            _ => Replaces::Sometimes,
        };
        let default = if let Unset::Default(value) = &facts.unset { Some(value.clone()) } else { None };
        let allowed = facts
            .allowed
            .as_ref()
            .filter(|_| !matches!(ty, Type::Map(_)))
            .map(|allowed| allowed.values.clone())
            .unwrap_or_default();
        Some(Remarks { default, allowed, replaces, is_required: false })
    }
}

impl Member {
    pub fn null(&self) -> Value {
        Value::null(self.ty.clone())
    }

    pub fn unknown(&self) -> Value {
        Value::unknown(self.ty.clone())
    }

    /// `""`, `0`, `false` or no elements, and null for any other type.
    pub fn zero(&self) -> Value {
        match &self.ty {
            Type::String => Value::string(""),
            Type::Number => Value::number(0_i64),
            Type::Bool => Value::bool(false),
            _ => self.collect(Vec::new()),
        }
    }

    /// A list or set of `items`. A map can only be empty.
    pub fn collect(&self, items: Vec<Value>) -> Value {
        match &self.ty {
            Type::List(element) => Value::list((**element).clone(), items),
            Type::Set(element) => Value::set((**element).clone(), items),
            Type::Map(element) => Value::map_of((**element).clone(), Rc::default(), Vec::new()),
            _ => self.null(),
        }
    }

    /// A string stands for itself, and anything else is written as JSON.
    pub fn read(&self, text: &str) -> Option<Value> {
        match self.ty {
            Type::String => Some(Value::string(text)),
            _ => json::read_typed(&serde_json::from_str(text).ok()?, &self.ty).ok(),
        }
    }
}

pub fn find<'a>(members: &'a [Member], name: &str) -> Option<&'a Member> {
    members.binary_search_by(|own| (*own.name).cmp(name)).ok().map(|at| &members[at])
}

struct Builder<'a> {
    lines: Vec<&'a Line>,
    is_data: bool,
    sdk: bool,
}

impl Builder<'_> {
    /// `block` is absent inside a plain attribute, whose objects have a type but no schema.
    fn members(
        &self,
        ty: &Type,
        block: Option<&Block>,
        facts: &Facts,
        prefix: &str,
        configurable: bool,
    ) -> Vec<Member> {
        let Type::Object(object) = ty else { return Vec::new() };
        let member = |(name, ty): (&Rc<str>, &Type)| {
            let path = format!("{prefix}{name}");
            let attribute = block.and_then(|block| block.attribute(name));
            let nested_block = block.and_then(|block| block.block(name));
            let mut facts = facts.member(name).cloned().unwrap_or_default();
            if block.is_none() && configurable && self.sdk && *ty == Type::Bool {
                // Such attributes cannot be measured. Nearly all of their flags default to false.
                facts.unset = Unset::Default(Value::bool(false));
            }
            let configurable = attribute.map_or(configurable, |own| own.optional || own.required);
            let (nesting, inner) = match (block.and_then(|block| block.nested(name)), ty) {
                (Some((nesting, block)), _) => (Some(nesting), Some((block.ty(), Some(block)))),
                (None, Type::List(own)) if matches!(**own, Type::Object(_)) => {
                    (Some(Nesting::List), Some((&**own, None)))
                }
                (None, Type::Set(own)) if matches!(**own, Type::Object(_)) => {
                    (Some(Nesting::Set), Some((&**own, None)))
                }
                (None, Type::Object(_)) => (Some(Nesting::Single), Some((ty, None))),
                _ => (None, None),
            };
            let inner = inner.map(|(ty, block)| self.members(ty, block, &facts, &format!("{path}."), configurable));
            let mut member = Member {
                name: name.clone(),
                ty: ty.clone(),
                nesting,
                inner: inner.unwrap_or_default(),
                is_block: nested_block.is_some(),
                holds_one: nested_block.is_some_and(|own| own.max_items == 1),
                configurable,
                computed: attribute.is_some_and(|own| own.computed) || matches!(facts.unset, Unset::Unknown),
                required: attribute.is_some_and(|own| own.required),
                sensitive: attribute.is_some_and(|own| own.sensitive),
                write_only: attribute.is_some_and(|own| own.write_only),
                kept: false,
                idle: None,
                only_with: None,
                meaning: Meaning::Exact,
                format: None,
                shapes: Vec::new(),
                replace: Replace::AsMeasured,
                template: None,
                facts,
            };
            self.follow_rules(&mut member, &path);
            member
        };
        object.iter().map(member).collect()
    }

    fn follow_rules(&self, member: &mut Member, path: &str) {
        for line in &self.lines {
            let Some(pattern) = line.paths.iter().find(|pattern| matches(pattern, path)) else { continue };
            for word in &line.words {
                match *word {
                    // An argument that is left out is mostly left empty by the cloud too, whatever its name.
                    Word::Template(_) if pattern.starts_with('*') && member.configurable && !self.is_data => {}
                    Word::Template(template) => member.template = Some(template),
                    Word::Meaning(meaning) => member.meaning = meaning,
                    Word::Format(format) => member.format = Some(format),
                    Word::Shape(_) if self.is_data => {}
                    Word::Shape(rule) => member.shapes.push(Shape::new(rule)),
                    Word::Replace(replace) => member.replace = replace,
                    Word::Default(text) => member.facts.unset = member.read(text).map_or(Unset::Null, Unset::Default),
                    Word::Computed => (member.computed, member.facts.unset) = (true, Unset::Unknown),
                    Word::From(name) => member.facts.unset = Unset::Setting(name.into()),
                    Word::OnlyWith(name, values) => member.only_with = Some((name, values)),
                    Word::Steady => (member.facts.unknown_on_update, member.facts.unknown_when) = (false, Vec::new()),
                    Word::Idle(value) => member.idle = Some(value),
                    Word::Kept => member.kept = true,
                    Word::UnknownWhen(names) => member.facts.unknown_when.extend(names.split(',').map(Rc::from)),
                }
            }
        }
    }
}
