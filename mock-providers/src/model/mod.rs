//! The one model of a type: its schema, measured facts and rules, joined into one tree so that planning looks nothing
//! up. A provider's folder, a `*.mock.hcl` file and a printed schema all end here.
//!
//! Invariant: members are in the order of the attributes of the object that they describe.

mod deprecated;
pub mod facts;
pub mod meaning;
pub mod shape;

use std::cell::OnceCell;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::names;
use planpad_language::provider::Remarks;
use planpad_language::schema::{Block, Nesting, Schema, edit_attributes};
use planpad_language::value::{Type, Value, json};

use crate::hooks::{CloudHooks, Hook, LocalHooks};
use crate::model::meaning::Meaning;
use crate::plan::Replace;
use crate::rules::{self, Line, Names, Rules, TypeWord, Word, matches};
use crate::table::{Entry, Facts, Relation, Unset};
use crate::validate::Check;

/// A resource type, a data source or an ephemeral resource.
pub struct Kind {
    pub mode: Mode,
    pub name: Rc<str>,
    pub schema: Rc<Schema>,
    /// Built on the legacy SDK, as against the plugin framework.
    pub sdk: bool,
    pub deprecated: bool,
    pub members: Vec<Member>,
    pub relations: Vec<Relation>,
    pub plan_rules: rules::plan::TypeRules,
    pub check_rules: rules::checks::TypeRules,
    pub cloud_rules: rules::cloud::TypeRules,
    /// Whether any member, at any depth, is volatile.
    pub has_volatile: bool,
    pub cloud: CloudHooks,
    /// Absent where its objects are invented.
    pub local: Option<LocalHooks>,
}

/// An attribute or a nested block.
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
    /// Leaving it out keeps what is there.
    pub kept: bool,
    /// Computed, and worked out anew by each update that leaves it out. That alone can force replacement.
    pub is_volatile: bool,
    /// Writing this value is the same as leaving it out.
    pub idle: Option<Rc<str>>,
    /// It is ignored unless this argument beside it has one of these values.
    pub only_with: Option<(Rc<str>, Names)>,
    pub meaning: Meaning,
    pub replace: Replace,
    pub plan_rules: rules::plan::MemberRules,
    pub check_rules: rules::checks::MemberRules,
    pub cloud_rules: rules::cloud::MemberRules,
    /// Made once, since most members of most objects are one of these.
    unknown: OnceCell<Value>,
    zero: OnceCell<Value>,
}

impl Kind {
    /// Applies to a table's entry those of the provider's rules that are about it.
    pub fn new(mode: Mode, name: &str, entry: Entry, rules: &Rules) -> Kind {
        let sections: Vec<_> = rules.0.iter().filter(|section| section.is_about(mode, name)).collect();
        let lines = sections.iter().flat_map(|section| &section.lines).collect();
        let builder = Builder { lines, is_data: mode != Mode::Managed, sdk: entry.sdk };
        let members = builder.members(entry.schema.block.ty(), Some(&entry.schema.block), &entry.facts, "", true);

        let latest_first = || sections.iter().rev();
        let mut schema = entry.schema;
        let trust = latest_first().filter(|section| section.names(mode, name)).find_map(|section| section.trust);
        if let Some((schema, trust)) = Rc::get_mut(&mut schema).zip(trust) {
            schema.trust = trust;
        }
        let (cloud, local) = match latest_first().find_map(|section| section.hook) {
            Some(Hook::Cloud(hooks)) => (hooks, None),
            Some(Hook::Local(hooks)) => (CloudHooks::PLAIN, Some(hooks)),
            None => (CloudHooks::PLAIN, None),
        };
        let mut kind = Kind {
            mode,
            name: name.into(),
            schema,
            sdk: entry.sdk,
            deprecated: entry.facts.deprecated,
            has_volatile: holds_volatile(&members),
            members,
            relations: entry.relations,
            plan_rules: Default::default(),
            check_rules: Default::default(),
            cloud_rules: Default::default(),
            cloud,
            local,
        };
        for word in sections.iter().flat_map(|section| &section.type_words) {
            match word {
                TypeWord::Plan(word) => word.apply(&mut kind.plan_rules),
                TypeWord::Check(word) => word.apply(&mut kind.check_rules),
                TypeWord::Cloud(word) => word.apply(&mut kind.cloud_rules),
            }
        }
        crate::validate::measured::attach(&mut kind, rules);
        kind
    }

    /// No object of this type.
    pub fn null(&self) -> Value {
        Value::null(self.schema.block.ty().clone())
    }

    /// `config` with its default for each attribute that it leaves out, at any depth.
    pub fn with_defaults(&self, config: &Value) -> Value {
        with_defaults(&self.members, config)
    }

    /// What the editor can say about a member. `path` is names from the top of the type, with no indexes.
    pub fn remarks(&self, path: &[&str]) -> Option<Remarks> {
        let top = find(&self.members, path.first()?)?;
        let member = path[1..].iter().try_fold(top, |outer, name| find(&outer.inner, name))?;
        let Member { facts, replace, ty, check_rules, .. } = member;
        let example = crate::validate::example(member).map(Into::into);
        let default = if let Unset::Default(value) = &facts.unset { Some(value.clone()) } else { None };
        // What is allowed for a map is its keys.
        let measured = facts.allowed.iter().filter(|_| !matches!(ty, Type::Map(_)));
        let mut allowed: Vec<Value> = measured.flat_map(|allowed| allowed.values.clone()).collect();
        for check in &check_rules.checks {
            if let Check::Among(choices) = check {
                allowed.extend(choices.iter().map(Value::string));
            }
        }
        let is_required = check_rules.checks.iter().any(|check| matches!(check, Check::Present));
        let is_rewritten = member.cloud_rules.stored.is_some();
        Some(Remarks { default, allowed, example, replaces: replace.summary(facts), is_required, is_rewritten })
    }
}

/// Whether any of `members`, or any inside them, is volatile.
pub fn holds_volatile(members: &[Member]) -> bool {
    members.iter().any(|member| member.is_volatile || holds_volatile(&member.inner))
}

fn with_defaults(members: &[Member], object: &Value) -> Value {
    edit_attributes(object, |name, value| {
        let member = find(members, name)?;
        match (&member.facts.unset, member.nesting) {
            (Unset::Default(default), _) if value.is_null() => Some(default.clone()),
            (_, Some(nesting)) => Some(nesting.map_objects(value, |inner| with_defaults(&member.inner, inner))),
            _ => None,
        }
    })
}

impl Member {
    /// A null of its type.
    pub fn null(&self) -> Value {
        Value::null(self.ty.clone())
    }

    /// An unknown of its type.
    pub fn unknown(&self) -> Value {
        self.unknown.get_or_init(|| Value::unknown(self.ty.clone())).clone()
    }

    /// `""`, `0`, `false` or no elements, and null for any other type.
    pub fn zero(&self) -> Value {
        let zero = || match &self.ty {
            Type::String => Value::string(""),
            Type::Number => Value::number(0_i64),
            Type::Bool => Value::bool(false),
            _ => self.collect(Vec::new()),
        };
        self.zero.get_or_init(zero).clone()
    }

    /// A list or set of `items`. A map can only be empty.
    pub fn collect(&self, items: Vec<Value>) -> Value {
        match &self.ty {
            // Blocks that hold a member of any type can differ in type.
            Type::List(element) if self.is_block && element.has_dynamic() => Value::tuple(items),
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

/// The member of this name.
pub fn find<'a>(members: &'a [Member], name: &str) -> Option<&'a Member> {
    names::position(&names::MEMBERS, members, |member| &member.name, name).map(|at| &members[at])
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
            // The schema gives no type for a list of blocks that hold a member of any type.
            let ty = &nested_block.map_or(ty.clone(), |nested| nested.nesting.around(nested.block.ty().clone()));
            let mut facts = facts.member(name).cloned().unwrap_or_default();
            if block.is_none() && configurable && self.sdk && *ty == Type::Bool {
                // Such attributes cannot be measured. Nearly all of their flags default to false.
                facts.unset = Unset::Default(Value::bool(false));
            }
            let configurable = attribute.map_or(configurable, |attribute| attribute.optional || attribute.required);
            let (nesting, inner) = match (block.and_then(|block| block.nested(name)), ty) {
                (Some((nesting, block)), _) => (Some(nesting), Some((block.ty(), Some(block)))),
                (None, Type::List(element)) if matches!(**element, Type::Object(_)) => {
                    (Some(Nesting::List), Some((&**element, None)))
                }
                (None, Type::Set(element)) if matches!(**element, Type::Object(_)) => {
                    (Some(Nesting::Set), Some((&**element, None)))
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
                holds_one: nested_block.is_some_and(|nested| nested.max_items == 1),
                configurable,
                computed: attribute.is_some_and(|attribute| attribute.computed)
                    || matches!(facts.unset, Unset::Unknown),
                required: attribute.is_some_and(|attribute| attribute.required),
                sensitive: attribute.is_some_and(|attribute| attribute.sensitive),
                write_only: attribute.is_some_and(|attribute| attribute.write_only),
                kept: false,
                is_volatile: false,
                idle: None,
                only_with: None,
                meaning: Meaning::Exact,
                replace: Replace::AsMeasured,
                plan_rules: Default::default(),
                check_rules: Default::default(),
                cloud_rules: Default::default(),
                unknown: OnceCell::new(),
                zero: OnceCell::new(),
                facts,
            };
            self.follow_rules(&mut member, &path);
            member.plan_rules.summarize(&member.inner);
            member
        };
        object.iter().map(member).collect()
    }

    fn follow_rules(&self, member: &mut Member, path: &str) {
        for line in &self.lines {
            let Some(pattern) = line.paths.iter().find(|pattern| matches(pattern, path)) else { continue };
            for word in &line.words {
                match word {
                    Word::Plan(word) => word.apply(member),
                    Word::Check(word) => word.apply(&mut member.check_rules, self.is_data),
                    Word::Cloud(word) => word.apply(member, pattern, self.is_data),
                }
            }
        }
    }
}
