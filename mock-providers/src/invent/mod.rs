//! Makes up what only the cloud would know: from a rule's template if there is one, and else from the member's type.
//!
//! Invariant: nothing stays unknown, and a value that is already there changes only by a `stored` rule.

mod words;

use planpad_language::address::Mode;
use planpad_language::diagnostic::Code;
use planpad_language::provider::{ApplyRequest, Problem, World};
use planpad_language::schema::{Nesting, edit_attributes, edit_owned};
use planpad_language::source::Files;
use planpad_language::value::{Type, Value};
pub use words::{outside, steady_hex, steady_word};

use crate::cloud::{Account, fit};
use crate::model::{Member, find};
use crate::object::present;
use crate::plan::is_written;
use crate::plan::sdk::with_zeros;
use crate::provider::Context;
use crate::table::Unset;
use crate::validate;

/// When whatever a data source finds was made. An answer is the same on every run, so the clock has no part in it.
const LONG_AGO: &str = "2025-06-01T12:00:00Z";

/// What a service most likely has for a setting that nobody chose, if it is among the values allowed.
const USUAL_CHOICES: &str = "default none disabled disable off standard active available enabled";

/// The result of a create or an update.
pub fn object(cx: Context, world: &mut World, prior: &Value, planned: &Value) -> Value {
    made(cx, None, world, prior, planned)
}

/// The same in a cloud, where it can take after the objects that it names.
#[inline(never)]
pub fn applied(account: &Account, world: &mut World, request: ApplyRequest) -> Value {
    let (kind, ApplyRequest { prior, config, planned }) = (account.cx.kind, request);
    // A digest follows the content, although the plan of an update kept the old one.
    let digests = kind.members.iter().filter(|member| kind.sdk && member.computed && is_digest(member));
    let left_out = digests.filter(|member| config.get(&member.name).is_some_and(Value::is_null));
    let planned =
        left_out.fold(planned.clone(), |planned, member| planned.with_attribute(&member.name, member.unknown()));
    // The legacy SDK reads a zero for whatever the service leaves out. It keeps a null collection until a refresh.
    edit_owned(made(account.cx, Some(account), world, prior, &planned), |name, value| {
        let is_left_out = kind.sdk && value.is_null() && planned.get(name)?.is_known();
        let member = find(&kind.members, name).filter(|_| is_left_out)?;
        (member.ty.is_primitive() && is_read_back(member)).then(|| member.zero())
    })
}

/// Whether the provider sets `member` from what the service says, even if the configuration leaves it out.
pub fn is_read_back(member: &Member) -> bool {
    !member.cloud_rules.is_unread && !member.write_only && (!member.sensitive || member.cloud_rules.template.is_some())
}

/// What a data source might have found that reads no resource type.
pub fn answer(account: &Account, world: &mut World, config: &Value) -> Value {
    let cx = account.cx;
    let draft = edit_attributes(config, |name, value| {
        let member = find(&cx.kind.members, name)?;
        (member.computed && !is_written(member, value)).then(|| member.unknown())
    });
    let draft = (cx.kind.cloud.suggest)(cx, draft);
    Inventor::new(cx, Some(account), world, &draft, Purpose::Answer).finish()
}

/// The same for the unknowns in `draft`, of a type that the workspace declares.
pub fn found(cx: Context, world: &mut World, draft: &Value) -> Value {
    Inventor::new(cx, None, world, draft, Purpose::Invented).finish()
}

/// The answer of a data source, from what the objects that it found have put into `draft`.
pub fn looked_up(account: &Account, salt: &str, draft: &Value, is_invented: bool) -> Value {
    let purpose = if is_invented { Purpose::Invented } else { Purpose::Found };
    let world = &mut steady_world(&format!("{} {salt}", account.cx.kind.name));
    Inventor::new(account.cx, Some(account), world, draft, purpose).finish()
}

/// A whole object of which only `stated` is known. It depends on that and on `salt` alone.
pub fn completed(account: &Account, salt: &str, stated: &Value) -> Value {
    let drafted = |member: &Member| match (stated.get(&member.name), &member.facts.unset) {
        (Some(value), _) => fit(member, value),
        (_, Unset::Default(default)) => default.clone(),
        _ if member.computed || member.cloud_rules.template.is_some() => member.unknown(),
        _ if member.required && member.facts.allowed.is_some() => member.unknown(),
        _ => member.null(),
    };
    let members = account.cx.kind.members.iter();
    let draft = Value::object(members.map(|member| (member.name.clone(), drafted(member))).collect::<Vec<_>>());
    Inventor::new(account.cx, Some(account), &mut steady_world(salt), &draft, Purpose::Object).finish()
}

/// What the template of the member `name` gives for `object`, if that follows from what is known of it alone.
pub fn foretold(cx: Context, object: &Value, name: &str) -> Option<Value> {
    let world = &mut steady_world("");
    let mut inventor = Inventor::new(cx, None, world, object, Purpose::Foretelling);
    inventor.templated(find(&cx.kind.members, name)?).filter(|_| inventor.is_sure)
}

/// Whether the provider takes `value` for the argument `member`.
pub fn accepts(member: &Member, value: &Value) -> bool {
    value.as_str() == Some("") || validate::accepts(member, value)
}

/// What stands in for a made-up string that `member` does not accept: nothing, unless every object has one.
pub fn acceptable(member: &Member) -> Value {
    let first = member.facts.allowed.as_ref().and_then(|allowed| allowed.values.first()).cloned();
    let usable = first.or_else(|| validate::example(member).map(Value::string));
    usable.filter(|_| member.required).unwrap_or_else(|| member.zero())
}

/// Goes with every answer that is made up.
pub fn remark(mode: Mode, type_name: &str) -> Problem {
    let place = if mode == Mode::Data { ", and you can edit them in the Cloud tab" } else { "" };
    let detail = format!("The real `{type_name}` asks the cloud. These values are made up{place}.");
    Problem::advice(Code::InventedData, detail)
}

fn is_digest(member: &Member) -> bool {
    member.cloud_rules.template.as_ref().is_some_and(|text| text.starts_with("<md5:") || text.starts_with("<sha256:"))
}

fn made(cx: Context, account: Option<&Account>, world: &mut World, prior: &Value, planned: &Value) -> Value {
    let planned = if planned.is_wholly_known() { planned.clone() } else { (cx.kind.cloud.settle)(cx, planned.clone()) };
    let now = world.now.clone();
    let inventor = Inventor::new(cx, account, world, &planned, Purpose::Object);
    let made = Inventor { prior: Some(prior), now: &now, ..inventor }.finish();
    if cx.kind.sdk { with_zeros(&cx.kind.members, made, false) } else { made }
}

/// Randomness that no run's seed has a part in.
fn steady_world(salt: &str) -> World {
    let mut world = World::new(Files::default(), 0, String::new());
    world.reseed(0, salt);
    world
}

/// What the unknowns stand for, which decides how much is made up where no rule says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// What the cloud fills into an object.
    Object,
    /// What a data source tells about a real object beyond that object's own attributes.
    Found,
    /// All that it tells about an invented one.
    Invented,
    /// The same with no object behind it. Its lists are what it is asked for, so none is empty.
    Answer,
    Foretelling,
}

struct Inventor<'a> {
    cx: Context<'a>,
    account: Option<&'a Account<'a>>,
    world: &'a mut World,
    prior: Option<&'a Value>,
    draft: &'a Value,
    now: &'a str,
    purpose: Purpose,
    /// Nothing so far was random, unknown or missing.
    is_sure: bool,
    /// Top-level members by their positions in the draft, since templates name them in any order. One that is under
    /// way is null, which ends a cycle.
    done: Vec<Option<Value>>,
}

impl<'a> Inventor<'a> {
    fn new(
        cx: Context<'a>,
        account: Option<&'a Account<'a>>,
        world: &'a mut World,
        draft: &'a Value,
        purpose: Purpose,
    ) -> Inventor<'a> {
        Inventor {
            cx,
            account,
            world,
            prior: None,
            draft,
            now: LONG_AGO,
            purpose,
            is_sure: true,
            done: vec![None; draft.children().len()],
        }
    }

    fn finish(mut self) -> Value {
        // Most types store every known value as it is, and so need not look those up.
        let keeps_known = self.cx.kind.members.iter().all(|member| member.cloud_rules.stored.is_none());
        edit_attributes(self.draft, |name, value| {
            let is_final = keeps_known && value.is_wholly_known();
            if is_final { None } else { self.top(name) }
        })
    }

    fn top(&mut self, name: &str) -> Option<Value> {
        let (member, at) = (find(&self.cx.kind.members, name)?, self.draft.as_mapping()?.position(name)?);
        let drafted = &self.draft.children()[at];
        let is_applied = self.prior.is_some() && self.account.is_some();
        // Blocks that are written stay as they are.
        let is_rewritten = is_applied && member.cloud_rules.stored.is_some() && drafted.children().is_empty();
        if drafted.is_wholly_known() && !is_rewritten {
            return Some(drafted.clone());
        }
        if self.purpose == Purpose::Foretelling {
            self.is_sure &= drafted.is_known();
            return Some(drafted.clone());
        }
        if let Some(done) = &self.done[at] {
            return Some(done.clone());
        }
        self.done[at] = Some(member.null());
        let is_steady =
            || !drafted.is_known() && member.facts.unknown_when.is_empty() && !self.follows_arguments(member);
        let kept = self.prior.and_then(|prior| prior.get(name)).and_then(present).filter(|_| is_steady()).cloned();
        let stored = is_rewritten.then(|| self.stored(member)).flatten();
        let value = stored.or(kept).unwrap_or_else(|| self.fill(member, drafted));
        let value = if self.purpose == Purpose::Answer { self.not_empty(member, value, drafted) } else { value };
        self.done[at] = Some(value.clone());
        Some(value)
    }

    /// A count or a hash that an update has made unknown is due anew.
    fn follows_arguments(&self, member: &Member) -> bool {
        let template = member.cloud_rules.template.as_deref().unwrap_or_default();
        template.contains("next>") || is_digest(member)
    }

    fn not_empty(&mut self, member: &Member, value: Value, drafted: &Value) -> Value {
        let is_bare = !drafted.is_known() && !member.configurable && member.cloud_rules.template.is_none();
        match &member.ty {
            Type::List(element) | Type::Set(element) if is_bare && **element == Type::String => {
                member.collect(vec![Value::string("example")])
            }
            _ => value,
        }
    }

    fn fill(&mut self, member: &Member, value: &Value) -> Value {
        match member.nesting {
            _ if value.is_wholly_known() => value.clone(),
            _ if !value.is_known() => self.make(member),
            None => value.unknown_as_null(),
            Some(nesting) => nesting.map_objects(value, |object| {
                edit_attributes(object, |name, value| Some(self.fill(find(&member.inner, name)?, value)))
            }),
        }
    }

    fn make(&mut self, member: &Member) -> Value {
        if let Some(value) = self.templated(member) {
            return value;
        }
        if member.cloud_rules.is_unread && !member.is_block {
            return member.null();
        }
        let is_invented = matches!(self.purpose, Purpose::Invented | Purpose::Answer);
        let is_output = is_invented || !member.configurable && self.purpose != Purpose::Found;
        let is_declared = self.cx.manifest.is_none();
        match (member.nesting, &member.facts.unset, &member.facts.allowed) {
            (Some(Nesting::Single | Nesting::Group), ..) if is_output => self.element(member),
            (Some(Nesting::List), ..) if is_output || member.holds_one => member.collect(vec![self.element(member)]),
            (Some(Nesting::Set), ..) if is_invented && !is_declared && !member.configurable => {
                member.collect(vec![self.element(member)])
            }
            (None, Unset::Default(default), _) => default.clone(),
            (None, _, Some(allowed)) if member.ty.is_primitive() => {
                let is = |word: &str, value: &Value| value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word));
                let usual =
                    USUAL_CHOICES.split(' ').find_map(|word| allowed.values.iter().find(|value| is(word, value)));
                // A service mostly says nothing about a setting that does not apply, and any other pick would be a lie.
                let first = allowed.values.first().filter(|_| is_declared || member.required);
                let chosen = usual.filter(|_| !is_declared).or(first);
                chosen.filter(|value| value.ty() == member.ty).cloned().unwrap_or_else(|| member.zero())
            }
            _ if member.ty == Type::String && !member.configurable && (is_declared || member.sensitive) => {
                let start = if member.sensitive { "fake" } else { &member.name.replace('_', "-") };
                Value::string(format!("{start}-{}", self.characters(words::HEX, 8)))
            }
            _ if member.ty == Type::String && !member.configurable && is_invented => Value::string("example"),
            _ if member.ty == Type::Number && (is_declared || member.required) => {
                member.facts.range.0.clone().unwrap_or_else(|| member.zero())
            }
            _ => member.zero(),
        }
    }

    /// What the member's template gives, if it has one that fits.
    fn templated(&mut self, member: &Member) -> Option<Value> {
        self.value_of(member, member.cloud_rules.template.as_ref()?)
    }

    /// What the service stores in place of the planned value, if it is anything else.
    fn stored(&mut self, member: &Member) -> Option<Value> {
        let value = self.value_of(member, member.cloud_rules.stored.as_ref()?)?;
        let value = member.nesting.map_or(value.clone(), |nesting| {
            nesting.map_objects(&value, |element| with_zeros(&member.inner, element.clone(), true))
        });
        Some(value).filter(|value| value.as_str() != Some(""))
    }

    fn value_of(&mut self, member: &Member, template: &str) -> Option<Value> {
        let rules = &member.cloud_rules;
        let is_list_of_texts =
            matches!(&member.ty, Type::List(element) | Type::Set(element) if **element == Type::String);
        if is_list_of_texts && !template.contains('[') {
            // A real object has no more than its own attributes say.
            let count = if rules.is_guess && self.purpose == Purpose::Found { 0 } else { 1 };
            let texts = (0..count).map(|_| self.expand(member, template, false)).filter(|text| !text.is_empty());
            return Some(member.collect(texts.map(Value::string).collect()));
        }
        let text = self.expand(member, template, member.ty != Type::String);
        if text == "null" {
            return Some(member.null());
        }
        if member.nesting.is_some() {
            text.starts_with(['[', '{']).then_some(())?;
            // What the template leaves out of a block is empty.
            let json = serde_json::from_str(&text).ok()?;
            return Some(fit(member, &planpad_language::value::json::read_untyped(&json).ok()?).unknown_as_null());
        }
        member.read(&text).filter(|value| !rules.is_guess || !member.ty.is_primitive() || accepts(member, value))
    }

    fn element(&mut self, member: &Member) -> Value {
        let value = |inner: &Member| match inner.is_block && !inner.computed {
            true => (inner.name.clone(), inner.zero()),
            false => (inner.name.clone(), self.make(inner)),
        };
        Value::object(member.inner.iter().map(value).collect::<Vec<_>>())
    }
}
