//! The checks that were measured from a real provider. `docs/internals/measured-checks.md` gives their format.
//!
//! Invariant: an entry stays text until a type that needs it is first used, and a check is read once for all types.

mod combination;
mod test;
#[cfg(test)]
mod tests;
mod value;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use planpad_language::value::json::Json;

pub use self::combination::{Combination, Scope};
pub use self::value::{Said, ValueCheck};
use crate::model::{Kind, Member};
use crate::rules::{self, Rules, TypeWord};

/// The name of the sections that hold entries.
pub const SECTION: &str = "measured-checks";

/// Stands for the check that takes only the values that the table lists.
const LISTED: &str = "=";

/// One line of a file of measured checks: a type, or a check that types name.
pub struct Entry {
    key: Box<str>,
    text: Box<str>,
    check: OnceCell<Option<Rc<ValueCheck>>>,
}

/// What was measured of one member.
#[derive(Default)]
pub struct Measured {
    /// For its value, or for each of its elements.
    pub value: Option<Rc<ValueCheck>>,
    /// For each key of a map.
    pub key: Option<Rc<ValueCheck>>,
    /// It takes only the values that the table lists, and so not `""` either.
    pub is_listed: bool,
    pub combinations: Vec<Combination>,
}

impl Entry {
    /// From a key, a space and its text.
    pub fn read(line: &str) -> Option<Entry> {
        let (key, text) = line.split_once(' ')?;
        Some(Entry { key: key.into(), text: text.into(), check: OnceCell::new() })
    }

    fn check(&self) -> Option<Rc<ValueCheck>> {
        let read = || ValueCheck::read(&serde_json::from_str(&self.text).ok()?).map(Rc::new);
        let check = self.check.get_or_init(read).clone();
        debug_assert!(check.is_some(), "the measured check `{}` is faulty", self.key);
        check
    }
}

/// Gives `kind` and its members what was measured of them.
pub fn attach(kind: &mut Kind, rules: &Rules) {
    let entry = find_entry(rules, &format!("{}.{}", kind.mode.keyword(), kind.name));
    let Some(json) = entry.and_then(|entry| serde_json::from_str::<Json>(&entry.text).ok()) else { return };
    // No plan shows which library a data source is built on, but the wording of its errors does.
    kind.sdk &= json["framework"] != true;
    attach_values(&mut kind.members, &json["of"], rules);
    for (path, combination) in json["together"].as_array().into_iter().flatten().filter_map(Combination::read).flatten()
    {
        if path.is_empty() {
            kind.check_rules.combinations.push(combination);
        } else if let Some(member) = member_at(&mut kind.members, &path) {
            // The table has some of the same rules, but knows less of where they hold.
            kind.relations.retain(|relation| !combination.supersedes(&path, relation));
            combination.join(&mut member.check_rules.measured.combinations);
        }
    }
}

/// What was measured for the provider's functions to look things up in.
pub fn reference(rules: &Rules) -> Option<Arc<str>> {
    find_entry(rules, "functions").map(|entry| Arc::from(&*entry.text))
}

fn attach_values(members: &mut [Member], checks: &Json, rules: &Rules) {
    for (name, check) in checks.as_object().into_iter().flatten() {
        let Some(member) = member_at(members, name.trim_end_matches('#')) else { continue };
        let measured = &mut member.check_rules.measured;
        match check.as_str() {
            None => attach_values(&mut member.inner, check, rules),
            Some(LISTED) => measured.is_listed = true,
            Some(id) => {
                let place = if name.ends_with('#') { &mut measured.key } else { &mut measured.value };
                *place = find_entry(rules, &format!("check.{id}")).and_then(Entry::check);
            }
        }
    }
}

/// The last one wins, so that the file of an older version need only have what differs.
fn find_entry<'a>(rules: &'a Rules, key: &str) -> Option<&'a Entry> {
    let sections = rules.0.iter().rev().filter(|section| section.types == [SECTION]);
    sections.flat_map(|section| &section.type_words).find_map(|word| match word {
        TypeWord::Check(rules::checks::TypeWord::Entry(entry)) if &*entry.key == key => Some(entry),
        _ => None,
    })
}

/// `path` is names joined by dots.
fn member_at<'a>(members: &'a mut [Member], path: &str) -> Option<&'a mut Member> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let at = members.binary_search_by(|member| (*member.name).cmp(name)).ok()?;
    if rest.is_empty() { Some(&mut members[at]) } else { member_at(&mut members[at].inner, rest) }
}
