//! Turns the arguments of a data source into conditions on the objects of a resource type.
//!
//! Invariant: an argument that cannot be understood is listed in [`Question::ignored`], and never fails a lookup.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::functions::go::matcher::Matcher;
use planpad_language::functions::go::pattern;
use planpad_language::provider::{merged, texts};
use planpad_language::value::{Type, Value};

use super::account::{Account, Standing, is_same_name, known_by};
use super::conditions::{is_like, top};
use crate::model::{Kind, Member, find};
use crate::object::is_zero;

/// What one data source asks for.
pub struct Question<'a> {
    account: &'a Account<'a>,
    pub target: &'a Kind,
    pub conditions: Vec<Condition>,
    pub ignored: Vec<String>,
}

/// Some text at one of `paths` must pass the test for one of `values`.
pub struct Condition {
    /// As the user wrote it.
    pub name: String,
    pub paths: Vec<String>,
    pub values: Vec<String>,
    test: Test,
}

enum Test {
    Equals,
    /// Whether anything other than `false` is there.
    Flag,
    /// With `*` and `?`.
    Like,
    Matches(Option<Matcher>),
    /// The paths are of maps, and a key must be like a value.
    HasKey,
}

impl<'a> Question<'a> {
    /// The question that the data source of `account` puts with `config`.
    pub fn new(account: &'a Account<'a>, target: &'a Kind, config: &Value) -> Question<'a> {
        let mut question = Question { account, target, conditions: Vec::new(), ignored: Vec::new() };
        question.add_arguments(&account.cx.kind.members, config, "");
        for (name, template) in &account.cx.kind.cloud_rules.assumes {
            let text = account.expand(template, config);
            if !text.is_empty() && !question.conditions.iter().any(|condition| *condition.name == **name) {
                let is_flag = find(&account.cx.kind.members, name).is_some_and(|member| member.ty == Type::Bool);
                question.add(name, name, vec![text], if is_flag { Test::Flag } else { Test::Equals });
            }
        }
        question
    }

    /// The paths in the target's objects that the data source means by `name`. With none, it has no counterpart.
    pub fn paths_of(&self, name: &str) -> Vec<String> {
        let is_gathered = |name: &str| self.target.cloud_rules.gathers.iter().any(|list| *list.attribute == *name);
        let has = |path: &str| find(&self.target.members, top(path)).is_some() || is_gathered(top(path));
        // `+` marks an attribute that only the account's own objects have, such as `default`.
        let aliases = self.account.cx.kind.cloud_rules.aliases.iter().rev().filter(|(alias, _)| **alias == *name);
        for (_, paths) in aliases {
            let usable =
                paths.iter().filter_map(|path| path.strip_prefix('+').or(Some(&**path).filter(|path| has(path))));
            let usable: Vec<String> = usable.map(str::to_owned).collect();
            if !usable.is_empty() {
                return usable;
            }
        }
        let noun = |noun: &str| self.target.name.strip_suffix(noun).is_some_and(|start| start.ends_with('_'));
        // `cluster_name` is the `name` of a cluster, and the other way round.
        let short = name.rsplit_once('_').filter(|(start, _)| noun(start)).map(|(_, end)| end.to_owned());
        let long = || {
            let names = self.target.members.iter().map(|member| &*member.name);
            names
                .into_iter()
                .find(|member| member.rsplit_once('_').is_some_and(|(start, end)| end == name && noun(start)))
        };
        let mut guesses = [name.to_owned()].into_iter().chain(short).chain(long().map(str::to_owned));
        Vec::from_iter(guesses.find(|path| has(path)))
    }

    /// Whether `object` meets every condition. `None` if that depends on something that it does not state.
    pub fn is_met_by(&self, object: &Value) -> Option<bool> {
        let mut verdict = Some(true);
        for condition in &self.conditions {
            let is_unstated =
                |path: &String| object.get(top(path)).is_none() && find(&self.target.members, top(path)).is_some();
            match condition.is_met_by(self.target, object) {
                true => {}
                false if condition.paths.iter().any(is_unstated) => verdict = None,
                false => return Some(false),
            }
        }
        verdict
    }

    /// What is true of the `number`th object that answers it.
    pub fn facts(&self, number: usize) -> Value {
        let mut facts = Value::object(BTreeMap::<Rc<str>, Value>::new());
        for condition in &self.conditions {
            let Some(text) = condition.values.get(number % condition.values.len().max(1)) else { continue };
            let wanted = if text.starts_with("arn:") { "arn" } else { "" };
            let path = condition.paths.iter().find(|path| *path == wanted).unwrap_or(&condition.paths[0]);
            let text = match condition.test {
                Test::Equals => text.clone(),
                Test::Flag if path.contains('.') => continue,
                Test::Flag => text.clone(),
                Test::Like => text.replace('*', &(number + 1).to_string()).replace('?', "1"),
                Test::Matches(_) | Test::HasKey => continue,
            };
            let fact = match (find(&self.target.members, top(path)), path.split_once('.')) {
                (Some(Member { ty: Type::Map(_), .. }), Some((name, key))) => {
                    Value::object([(name, Value::object([(key, Value::string(text))]))])
                }
                (Some(Member { ty: Type::List(_) | Type::Set(_), .. }), None) => {
                    nested(path, Value::tuple(vec![Value::string(text)]))
                }
                _ => nested(path, Value::string(text)),
            };
            facts = deeply_merged(&facts, &fact);
        }
        facts
    }

    fn add_arguments(&mut self, members: &[Member], config: &Value, prefix: &str) {
        for member in members.iter().filter(|member| member.configurable && &*member.name != "timeouts") {
            let Some(value) = config.get(&member.name).filter(|value| !value.is_null() && !is_zero(value)) else {
                continue;
            };
            let name = format!("{prefix}{}", member.name);
            let is_filter = find(&member.inner, "name").is_some() && find(&member.inner, "values").is_some();
            if is_filter {
                value.children().iter().for_each(|filter| self.add_filter(filter));
            } else if member.nesting.is_some() {
                let blocks = if value.as_sequence().is_some() { value.children() } else { std::slice::from_ref(value) };
                blocks.iter().for_each(|block| self.add_arguments(&member.inner, block, &format!("{name}.")));
            } else if let Some(entries) = value.as_mapping() {
                entries.iter().for_each(|(key, entry)| self.add_entry(&name, key, owned_texts(entry, "")));
            } else {
                self.add_argument(member, &name, owned_texts(value, ""));
            }
        }
    }

    fn add_argument(&mut self, member: &Member, name: &str, values: Vec<String>) {
        let rules = &self.account.cx.kind.cloud_rules;
        // Where a request goes is no condition of its own.
        let is_place = rules.scope.iter().any(|part| part.split('|').next() == Some(name))
            && self.account.cx.settings.get(name).is_some();
        if is_place || member.ty == Type::Bool && self.paths_of(name).is_empty() {
            return;
        }
        let aliases = rules.aliases.iter().filter(|(alias, _)| **alias == *name);
        if let Some(path) = aliases.into_iter().find_map(|(_, paths)| paths[0].strip_suffix('*')) {
            return self.add(name, path, values.into_iter().map(|text| text + "*").collect(), Test::Like);
        }
        match name.rsplit_once('_') {
            Some((start, "regex")) => {
                let matcher = pattern::parse(&values.concat()).ok().and_then(|parsed| Matcher::new(&parsed.tree).ok());
                self.add(name, start, values, Test::Matches(matcher));
            }
            Some((start, "prefix")) if !self.paths_of(start).is_empty() => {
                self.add(name, start, values.into_iter().map(|text| text + "*").collect(), Test::Like);
            }
            _ if member.ty == Type::Bool => self.add(name, name, values, Test::Flag),
            _ if member.ty.is_collection() && self.paths_of(name).is_empty() => {
                self.add(name, &singular(name), values, Test::Equals);
            }
            _ => self.add(name, name, values, Test::Equals),
        }
    }

    fn add_filter(&mut self, filter: &Value) {
        let (name, values) = (texts(filter, "name").concat(), owned_texts(filter, "values"));
        match name.strip_prefix("tag:") {
            Some(key) => self.add_entry("tags", key, values),
            None if name == "tag-key" => self.add(&name, "tags", values, Test::HasKey),
            None => self.add(&name, &snake_case(&name), values, Test::Like),
        }
    }

    fn add_entry(&mut self, map: &str, key: &str, values: Vec<String>) {
        if self.is_option(map) {
            return;
        }
        let paths: Vec<String> = self.paths_of(map).iter().map(|path| format!("{path}.{key}")).collect();
        self.push(Condition { name: format!("{map}.{key}"), paths, values, test: Test::Like });
    }

    fn add(&mut self, name: &str, meaning: &str, mut values: Vec<String>, test: Test) {
        if self.is_option(name) || self.is_option(meaning) {
            return;
        }
        let paths = self.paths_of(meaning);
        // The object may name its parent in another way than the question does.
        if let (Test::Equals, Some(member)) = (&test, paths.first().and_then(|path| find(&self.target.members, path)))
            && let Some(reference) = &member.cloud_rules.reference
            && let Some(found) =
                values.first().and_then(|text| self.account.resolve(reference, text, self.account.place()))
            && let Some(kind) = (self.account.kinds)(&found.type_name)
            && found.standing == Standing::Made
        {
            values.extend(known_by(&kind, reference).into_iter().flat_map(|path| owned_texts(&found.object, path)));
            values.dedup();
        }
        self.push(Condition { name: name.to_owned(), paths, values, test });
    }

    /// An alias of nothing marks an argument that says how to answer, and not what to look for.
    fn is_option(&self, name: &str) -> bool {
        let latest = self.account.cx.kind.cloud_rules.aliases.iter().rfind(|(alias, _)| **alias == *name);
        latest.is_some_and(|(_, paths)| paths[0].is_empty())
    }

    fn push(&mut self, condition: Condition) {
        let leads_somewhere = |path: &String| {
            let Some(start) = find(&self.target.members, top(path)) else { return true };
            let mut rest = path.split('.').skip(1);
            let step =
                |outer: &'a Member, name| if outer.inner.is_empty() { Some(outer) } else { find(&outer.inner, name) };
            rest.try_fold(start, step).is_some_and(|end| end.inner.is_empty())
        };
        match condition.paths.iter().any(leads_somewhere) {
            _ if condition.values.is_empty() => {}
            true => self.conditions.push(condition),
            false => self.ignored.push(condition.name),
        }
    }
}

impl Condition {
    /// Whether it gives one value of an attribute that tells objects apart.
    pub fn is_identity(&self, target: &Kind) -> bool {
        let is_key = |path: &String| {
            ["id", "arn", "name"].contains(&path.as_str())
                || target.cloud_rules.known_by.iter().any(|key| **key == **path)
        };
        !matches!(self.test, Test::Matches(_) | Test::HasKey)
            && self.paths.iter().any(is_key)
            && !self.values.iter().any(|text| text.contains(['*', '?']))
    }

    fn is_met_by(&self, target: &Kind, object: &Value) -> bool {
        self.paths.iter().any(|path| {
            let mut found = texts(object, path);
            if let Test::HasKey = self.test {
                let keys = object.get(path).and_then(Value::as_mapping).into_iter().flat_map(|map| map.keys().iter());
                found = keys.map(|key| (&**key).into()).collect();
            } else if found.is_empty() {
                found.push("false".into());
            }
            found.iter().any(|text| self.values.iter().any(|wanted| self.passes(target, path, text, wanted)))
        })
    }

    fn passes(&self, target: &Kind, path: &str, own: &str, wanted: &str) -> bool {
        match &self.test {
            Test::Flag => (own == "false") == (wanted == "false"),
            Test::Equals => is_same_name(target, path, own, wanted),
            // Nothing there reads as `false`, which is no text for a pattern to match.
            _ if own == "false" => wanted == own,
            Test::Like | Test::HasKey => is_like(wanted, own),
            Test::Matches(matcher) => matcher
                .as_ref()
                .is_some_and(|matcher| matcher.search(own).is_ok_and(|mut found| found.advance().is_ok_and(|is| is))),
        }
    }
}

/// An object with `value` at `path`, each block on the way in a list of its own.
pub fn nested(path: &str, value: Value) -> Value {
    match path.split_once('.') {
        Some((name, rest)) => Value::object([(name, Value::tuple(vec![nested(rest, value)]))]),
        None => Value::object([(path, value)]),
    }
}

/// `policies` gives `policy`, and `addresses` gives `address`.
pub fn singular(name: &str) -> String {
    let endings = [("ies", "y"), ("sses", "ss"), ("ases", "as"), ("xes", "x"), ("s", "")];
    let found = endings.into_iter().find_map(|(many, one)| Some(format!("{}{one}", name.strip_suffix(many)?)));
    found.unwrap_or_else(|| name.to_owned())
}

fn deeply_merged(one: &Value, other: &Value) -> Value {
    match (one.children(), other.children(), other.as_mapping()) {
        (.., Some(attributes)) => {
            let both = |(name, value): (&Rc<str>, &Value)| {
                (name.clone(), one.get(name).map_or_else(|| value.clone(), |first| deeply_merged(first, value)))
            };
            merged(one, &Value::object(attributes.iter().map(both).collect::<Vec<_>>()))
        }
        ([own], [theirs], None) => Value::tuple(vec![deeply_merged(own, theirs)]),
        _ => other.clone(),
    }
}

/// `vpc-id` and `vpcId` both give `vpc_id`.
fn snake_case(name: &str) -> String {
    let mut text = String::new();
    for character in name.chars() {
        text.extend((character == '-' || character.is_ascii_uppercase() && !text.is_empty()).then_some('_'));
        text.extend((character != '-').then(|| character.to_ascii_lowercase()));
    }
    text
}

fn owned_texts(value: &Value, path: &str) -> Vec<String> {
    texts(value, path).into_iter().map(|text| text.into_owned()).collect()
}
