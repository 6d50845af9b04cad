//! Makes up what only the cloud would know: from a rule's template if there is one, and else from the member's type.
//!
//! Invariant: no value that is already there changes, and nothing stays unknown.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Type, Value, json};

use crate::encoding::{BASE64, random_uuid};
use crate::model::{Member, find};
use crate::object::{is_empty, present};
use crate::plan::is_written;
use crate::plan::sdk::with_zeros;
use crate::provider::Context;
use crate::table::Unset;

/// The result of a create or an update.
pub fn object(cx: Context, world: &mut World, prior: &Value, planned: &Value) -> Value {
    let planned = if planned.is_wholly_known() { planned.clone() } else { (cx.kind.cloud.settle)(cx, planned.clone()) };
    let now = world.now.clone();
    let made =
        Inventor { cx, world, prior, draft: &planned, now: &now, is_data: false, done: BTreeMap::new() }.finish();
    if cx.kind.sdk { with_zeros(&cx.kind.members, &made, false) } else { made }
}

/// What a data source might have found. It is the same on every run, so the clock has no part in it.
pub fn answer(cx: Context, world: &mut World, config: &Value) -> Value {
    let draft = edit_attributes(config, |name, value| {
        let member = find(&cx.kind.members, name)?;
        (member.computed && !is_written(member, value)).then(|| member.unknown())
    });
    found(cx, world, &(cx.kind.cloud.suggest)(cx, draft))
}

/// The same, for the unknowns in `draft`.
pub fn found(cx: Context, world: &mut World, draft: &Value) -> Value {
    let (prior, now) = (&Value::null(Type::Dynamic), "2025-06-01T12:00:00Z");
    Inventor { cx, world, prior, draft, now, is_data: true, done: BTreeMap::new() }.finish()
}

/// Goes with every answer that is made up.
pub fn remark(mode: Mode, type_name: &str) -> Problem {
    let place = if mode == Mode::Data { ", and you can edit them in the Cloud tab" } else { "" };
    let detail = format!("The real `{type_name}` asks the cloud. These values are made up{place}.");
    Problem::advice(Code::InventedData, detail)
}

struct Inventor<'a> {
    cx: Context<'a>,
    world: &'a mut World,
    prior: &'a Value,
    draft: &'a Value,
    now: &'a str,
    is_data: bool,
    /// Top-level members, which templates name in any order. One that is under way is null, which ends a cycle.
    done: BTreeMap<Rc<str>, Value>,
}

impl Inventor<'_> {
    fn finish(mut self) -> Value {
        edit_attributes(self.draft, |name, _| self.top(name))
    }

    fn top(&mut self, name: &str) -> Option<Value> {
        let (member, drafted) = (find(&self.cx.kind.members, name)?, self.draft.get(name)?);
        if drafted.is_wholly_known() {
            return Some(drafted.clone());
        }
        if let Some(done) = self.done.get(name) {
            return Some(done.clone());
        }
        self.done.insert(member.name.clone(), member.null());
        let is_steady = !drafted.is_known() && member.facts.unknown_when.is_empty();
        let kept = self.prior.get(name).and_then(present).filter(|_| is_steady).cloned();
        let value = kept.unwrap_or_else(|| self.fill(member, drafted));
        self.done.insert(member.name.clone(), value.clone());
        Some(value)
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
        if let Some(value) =
            member.cloud_rules.template.as_ref().and_then(|template| member.read(&self.expand(member, template)))
        {
            return value;
        }
        let is_output = !member.configurable || self.is_data;
        match (member.nesting, &member.facts.unset, &member.facts.allowed) {
            (Some(Nesting::Single | Nesting::Group), ..) if is_output => self.element(member),
            (Some(Nesting::List), ..) if is_output || member.holds_one => member.collect(vec![self.element(member)]),
            (None, Unset::Default(default), _) => default.clone(),
            (None, _, Some(allowed)) if member.ty.is_primitive() => {
                let first = allowed.values.first().filter(|first| first.ty() == member.ty);
                first.cloned().unwrap_or_else(|| member.zero())
            }
            _ if member.ty == Type::String && !member.configurable => {
                let start = if member.sensitive { "fake" } else { &member.name.replace('_', "-") };
                Value::string(format!("{start}-{}", self.characters(HEX, 8)))
            }
            _ if member.ty == Type::Number => member.facts.range.0.clone().unwrap_or_else(|| member.zero()),
            _ => member.zero(),
        }
    }

    fn element(&mut self, member: &Member) -> Value {
        let value = |inner: &Member| match inner.is_block && !inner.computed {
            true => (inner.name.clone(), inner.zero()),
            false => (inner.name.clone(), self.make(inner)),
        };
        Value::object(member.inner.iter().map(value).collect::<Vec<_>>())
    }

    /// `<a|b>` is the first of `a` and `b` that is not empty. `<if:a>` and `<unless:a>` can end the text early.
    fn expand(&mut self, member: &Member, mut template: &str) -> String {
        let mut text = String::new();
        while let Some((before, (words, rest))) =
            template.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
        {
            if let Some((test @ ("if" | "unless"), name)) = words.split_once(':') {
                if self.attribute(name).is_some_and(|text| text != "false") != (test == "if") {
                    return text + before;
                }
                (text, template) = (text + before, rest);
                continue;
            }
            let found = words.split('|').find_map(|word| self.word(member, word).filter(|text| !text.is_empty()));
            let mut found = found.unwrap_or_default();
            if member.ty != Type::String {
                found = found.replace('\\', "\\\\").replace('"', "\\\"");
            }
            text.extend([before, &found]);
            template = rest;
        }
        text + template
    }

    fn word(&mut self, member: &Member, word: &str) -> Option<String> {
        let type_words = || self.cx.kind.name.split('_').skip(1);
        Some(match word.split_once(':').unwrap_or((word, "")) {
            ("", literal) => literal.to_owned(),
            ("hex", count) => self.characters(HEX, count.parse().ok()?),
            ("digits", count) => self.characters(b"123456789", count.parse().ok()?),
            ("upper", count) => self.characters(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", count.parse().ok()?),
            ("lower", count) => self.characters(b"abcdefghijklmnopqrstuvwxyz234567", count.parse().ok()?),
            ("last", name) => self.word(member, name)?.rsplit(['/', ':']).next()?.to_owned(),
            ("dashed", name) => self.word(member, name)?.replace('.', "-"),
            ("trimmed", name) => self.word(member, name)?.trim_start_matches('/').to_owned(),
            ("base64", text) => BASE64.encode(text.as_bytes()),
            ("uuid", _) => random_uuid(self.world),
            ("octet", _) => (self.world.random() % 250 + 4).to_string(),
            ("now", _) => self.now.to_owned(),
            ("stamp", _) => self.now.chars().filter(char::is_ascii_digit).take(14).collect(),
            ("next", _) => {
                let before = self.prior.get(&member.name).map(json::to_text).unwrap_or_default();
                before.trim_matches('"').parse::<u32>().map_or(1, |count| u64::from(count) + 1).to_string()
            }
            ("service", _) => self.attribute(word).or_else(|| Some(type_words().next()?.to_owned()))?,
            ("noun", _) => type_words().last()?.to_owned(),
            ("nouns", _) => plural(type_words().skip(usize::from(type_words().count() > 1))),
            _ => return self.attribute(word).or_else(|| self.outside(word)),
        })
    }

    /// `path` goes through the first of any blocks.
    fn attribute(&mut self, path: &str) -> Option<String> {
        let mut names = path.split('.');
        let top = names.next()?;
        // A member can name its own siblings, as long as those were written.
        let start = self.top(top).filter(|value| !value.is_null()).or_else(|| self.draft.get(top).cloned())?;
        let value = names.try_fold(start, |value, name| value.children().first()?.get(name).cloned())?;
        match value.as_str() {
            _ if value.is_null() || !value.is_wholly_known() || is_empty(&value) => None,
            Some(text) => Some(text.to_owned()),
            None => Some(json::to_text(&value)),
        }
    }

    fn outside(&self, name: &str) -> Option<String> {
        (self.cx.kind.cloud.word)(self.cx, self.draft, name)
            .or_else(|| Some(self.cx.setting(name)?.as_str()?.to_owned()))
    }

    fn characters(&mut self, alphabet: &[u8], count: usize) -> String {
        (0..count).map(|_| char::from(alphabet[(self.world.random() % alphabet.len() as u64) as usize])).collect()
    }
}

const HEX: &[u8] = b"0123456789abcdef";

/// `["url", "map"]` gives `urlMaps`.
fn plural<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for word in words {
        let (first, rest) = word.split_at(word.len().min(1));
        text += &if text.is_empty() { first.to_owned() } else { first.to_uppercase() };
        text += rest;
    }
    match text.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e'])) {
        Some(stem) => format!("{stem}ies"),
        None if text.ends_with('s') => text + "es",
        None => text + "s",
    }
}
